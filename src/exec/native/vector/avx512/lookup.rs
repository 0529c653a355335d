//! Reads tables: a small one by permuting its vectors, and a large one by gathering.

use super::Avx512;
use crate::exec::native::vector::encode::{self, Integer, Opcode, Place, narrow, quad};
use crate::exec::native::vector::steps::{Action, Class, Source, Step, Steps, Virtual};
use crate::exec::native::vector::target::Target;
use crate::exec::table::Packed;

/// Picks elements of 1, 2, 4 or 8 bytes from one vector, and from two.
const PERMUTE: [Opcode; 4] = [narrow(quad(2, 0x8D)), quad(2, 0x8D), narrow(quad(2, 0x36)), quad(2, 0x36)];
const PERMUTE_TWO: [Opcode; 4] = [narrow(quad(2, 0x7D)), quad(2, 0x7D), narrow(quad(2, 0x7E)), quad(2, 0x7E)];
const ROTATE_RIGHT: Opcode = quad(2, 0x14);

const fn signed_right_by(by: u32) -> Opcode {
    encode::shift(0x72, 4, by)
}

const VECTOR_BYTES: usize = 64;
/// Past this, choosing between all of a table's vectors takes longer than a gather.
const MOST_PERMUTED_BYTES: usize = 16 * VECTOR_BYTES;

#[derive(Clone, Copy)]
pub struct Placed {
    /// Where the pool holds it or, if it is gathered, its address.
    offset: u32,
    bytes: usize,
    /// The logarithm of an element's size in bytes.
    scale: u32,
    /// The bits that an element may have.
    bits: u64,
}

impl Placed {
    pub fn new(table: &Packed, steps: &mut Steps) -> Self {
        let (bytes, element_bytes) = table.bytes();
        let bits = table.bits;
        let (scale, len) = (element_bytes.ilog2(), bytes.len() / element_bytes);
        if bytes.len() > MOST_PERMUTED_BYTES {
            let offset = steps.constant(bytes.as_ptr().expose_provenance() as i64);
            return Self { offset, bytes: bytes.len(), scale, bits };
        }
        let start = steps.pool.len().next_multiple_of(VECTOR_BYTES / 8);
        steps.pool.resize(start, 0);
        // A table is repeated to fill its vector, since that many bits of an index count.
        let scale = if len <= 8 {
            steps.pool.extend((0..8).map(|index| table.get(index % len) as u64));
            3
        } else {
            steps.pool.resize(start + bytes.len().max(VECTOR_BYTES) / 8, 0);
            let room: &mut [u8] = bytemuck::cast_slice_mut(&mut steps.pool[start..]);
            room.chunks_mut(bytes.len()).for_each(|copy| copy.copy_from_slice(bytes));
            scale
        };
        let bytes = 8 * (steps.pool.len() - start);
        Self { offset: 8 * start as u32, bytes, scale, bits }
    }

    pub fn read(self, steps: &mut Steps, index: Source) -> Source {
        let index = steps.register(index);
        let element = if self.bytes > MOST_PERMUTED_BYTES {
            self.gather(steps, Source::Register(index))
        } else {
            self.permute(steps, index)
        };
        match 64 - (8 << self.scale) {
            0 => element,
            spare if (self.bits as i64) < 0 => {
                let raised = steps.unary(encode::left_by(spare), element);
                steps.unary(signed_right_by(spare), raised)
            }
            spare => steps.binary(encode::AND, element, Source::Constant((u64::MAX >> spare) as i64)),
        }
    }

    /// Leaves the element in the low bits of each lane.
    fn permute(self, steps: &mut Steps, index: Virtual) -> Source {
        let scale = self.scale as usize;
        if self.bytes == VECTOR_BYTES {
            let table = Place::At(Integer::Pool, self.offset);
            return Source::Register(steps.on_memory(PERMUTE[scale], Some(index), table));
        }
        let mut parts: Vec<Source> = (0..self.bytes as u32)
            .step_by(2 * VECTOR_BYTES)
            .map(|from| Step::new(Action::PermuteTwo(PERMUTE_TWO[scale], self.offset + from)))
            .map(|step| {
                Source::Register(steps.push(Step { result: Some(Class::Vector), first: Some(index), ..step }))
            })
            .collect();
        let mut bit = (2 * VECTOR_BYTES as i64) >> scale;
        while parts.len() > 1 {
            let is_upper = Avx512::overlap(steps, Source::Register(index), Source::Constant(bit), true);
            parts = parts.chunks(2).map(|pair| Avx512::blend(steps, is_upper, pair[1], pair[0])).collect();
            bit *= 2;
        }
        parts[0]
    }

    /// As [`Self::permute`]. It reads the whole word that holds the element, and so never past the table.
    fn gather(self, steps: &mut Steps, index: Source) -> Source {
        let is_narrow = self.scale < 3;
        let word = if is_narrow { steps.unary(encode::right_by(3 - self.scale), index) } else { index };
        let word = steps.binary(encode::AND, word, Source::Constant(self.bytes as i64 / 8 - 1));
        let first = Some(steps.register(word));
        let step = Step { result: Some(Class::Vector), first, ..Step::new(Action::GatherWord(self.offset)) };
        let word = Source::Register(steps.push(step));
        if !is_narrow {
            return word;
        }
        let place = steps.unary(encode::left_by(3 + self.scale), index);
        steps.binary(ROTATE_RIGHT, word, place)
    }
}
