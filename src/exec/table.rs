//! Tables in the form that both back ends read: narrow, and padded to a power of two.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::ir::Table;

/// Tables of this many elements are packed once, however many programs use them.
const SHARED_FROM: usize = 2048;

/// A table of the smallest type that holds it. An index is masked by its length less one.
#[derive(Debug)]
pub enum Packed {
    U8(Vec<u8>),
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
}

/// The length of a table or array with its padding.
pub fn padded(len: usize) -> usize {
    len.next_power_of_two()
}

impl Packed {
    pub fn of(table: &Table) -> Arc<Self> {
        if table.len() < SHARED_FROM { Arc::new(Self::new(table)) } else { Self::shared(table) }
    }

    fn shared(table: &Table) -> Arc<Self> {
        // The weak reference keeps the address from passing to another table.
        type Known = (Weak<[i64]>, Arc<Packed>);
        static KNOWN: Mutex<Vec<Known>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(source, _)| source.strong_count() > 0);
        if let Some((_, packed)) = known.iter().find(|(source, _)| std::ptr::eq(source.as_ptr(), &**table)) {
            return packed.clone();
        }
        drop(known);
        let packed = Arc::new(Self::new(table));
        KNOWN.lock().unwrap_or_else(PoisonError::into_inner).push((Arc::downgrade(table), packed.clone()));
        packed
    }

    fn new(values: &[i64]) -> Self {
        let (signs, magnitudes) =
            values.iter().fold((0, 0), |(signs, all), &value| (signs | value, all | (value ^ (value >> 63))));
        match i64::BITS - magnitudes.leading_zeros() {
            bits if bits <= 8 && signs >= 0 => Self::U8(narrow(values, |value| value as u8)),
            0..8 => Self::I8(narrow(values, |value| value as i8)),
            8..16 => Self::I16(narrow(values, |value| value as i16)),
            16..32 => Self::I32(narrow(values, |value| value as i32)),
            _ => Self::I64(narrow(values, |value| value)),
        }
    }
}

fn narrow<T: Copy + Default>(values: &[i64], cast: impl Fn(i64) -> T) -> Vec<T> {
    let mut narrow = vec![T::default(); padded(values.len())];
    narrow.iter_mut().zip(values).for_each(|(to, &value)| *to = cast(value));
    narrow
}
