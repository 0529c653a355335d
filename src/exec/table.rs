//! Tables in the form that both back ends read: narrow, and padded to a power of two.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::ir::Table;

/// Tables of this many elements are packed once, however many programs use them.
const SHARED_FROM: usize = 2048;

/// A table of the smallest type that holds it. An index is masked by its length less one.
#[derive(Debug)]
pub struct Packed {
    pub elements: Elements,
    /// The bits that any element has.
    #[cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), expect(dead_code))]
    pub bits: u64,
}

#[derive(Debug)]
pub enum Elements {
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
        let elements = match magnitudes.cast_unsigned().bit_width() {
            bits if bits <= 8 && signs >= 0 => Elements::U8(narrow(values, |value| value as u8)),
            0..8 => Elements::I8(narrow(values, |value| value as i8)),
            8..16 => Elements::I16(narrow(values, |value| value as i16)),
            16..32 => Elements::I32(narrow(values, |value| value as i32)),
            _ => Elements::I64(narrow(values, |value| value)),
        };
        Self { elements, bits: signs as u64 }
    }
}

#[cfg(feature = "jit")]
impl Packed {
    /// Its bytes, and how many make an element.
    pub fn bytes(&self) -> (&[u8], usize) {
        match &self.elements {
            Elements::U8(table) => (table, 1),
            Elements::I8(table) => (bytemuck::cast_slice(table), 1),
            Elements::I16(table) => (bytemuck::cast_slice(table), 2),
            Elements::I32(table) => (bytemuck::cast_slice(table), 4),
            Elements::I64(table) => (bytemuck::cast_slice(table), 8),
        }
    }

    pub fn is_signed(&self) -> bool {
        !matches!(self.elements, Elements::U8(_))
    }

    #[cfg(target_arch = "x86_64")]
    pub fn get(&self, index: usize) -> i64 {
        match &self.elements {
            Elements::U8(table) => table[index].into(),
            Elements::I8(table) => table[index].into(),
            Elements::I16(table) => table[index].into(),
            Elements::I32(table) => table[index].into(),
            Elements::I64(table) => table[index],
        }
    }
}

fn narrow<T: Copy + Default>(values: &[i64], cast: impl Fn(i64) -> T) -> Vec<T> {
    let mut narrow = vec![T::default(); padded(values.len())];
    narrow.iter_mut().zip(values).for_each(|(to, &value)| *to = cast(value));
    narrow
}
