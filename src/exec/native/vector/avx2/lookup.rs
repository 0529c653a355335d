//! Reads tables: a tiny one by permuting a vector, and any other lane by lane.

use super::{Avx2, PERMUTE_HALVES, SHUFFLE_BYTES, byte_table, load};
use crate::exec::native::vector::encode::{self, ALL, Assembler, Integer, Opcode, Place, quad};
use crate::exec::native::vector::steps::{Action, Class, Source, Step, Steps};
use crate::exec::native::vector::target::{Number, Target};
use crate::exec::table::Packed;

/// Loads an element of 1, 2, 4 or 8 bytes into every place of that size.
const BROADCAST: [Opcode; 4] = [quad(2, 0x78), quad(2, 0x79), quad(2, 0x58), quad(2, 0x59)];
/// Its immediate has a bit for each half of a lane that is taken from the last operand.
const BLEND_HALVES: Opcode = quad(3, 0x02);

/// These three write to their last operand: the upper two lanes, and the low half of lane 0 or 1.
const UPPER_LANES: Opcode = quad(3, 0x39).with(1);
const LANE_0: Opcode = encode::half(quad(1, 0x7E));
const LANE_1: Opcode = encode::half(quad(3, 0x16)).with(2);

#[derive(Clone, Copy)]
pub struct Placed {
    form: Form,
    len: usize,
    /// The logarithm of an element's size in bytes, as the form holds it.
    scale: u8,
    is_signed: bool,
}

#[derive(Clone, Copy)]
enum Form {
    /// These two say where the pool holds it.
    Bytes(u32),
    Halves(u32),
    /// Where the pool holds its address.
    Gathered(u32),
}

/// What a look-up costs at least, in other operations.
pub fn cost(len: usize, element_bytes: usize) -> usize {
    if is_permuted(len, element_bytes) { 2 } else { 12 }
}

fn is_permuted(len: usize, element_bytes: usize) -> bool {
    len <= 16 && element_bytes == 1 || len <= 8 && element_bytes <= 4
}

impl Placed {
    pub fn new(table: &Packed, steps: &mut Steps) -> Self {
        let (bytes, element_bytes) = table.bytes();
        let len = bytes.len() / element_bytes;
        let (form, size) = if !is_permuted(len, element_bytes) {
            (Form::Gathered(steps.constant(bytes.as_ptr().expose_provenance() as i64)), element_bytes)
        } else if element_bytes == 1 {
            (Form::Bytes(byte_table(steps, std::array::from_fn(|index| bytes[index % len]))), 1)
        } else {
            let halves: [u32; 8] = std::array::from_fn(|index| table.get(index % len) as u32);
            (Form::Halves(steps.table(bytemuck::cast_slice(&halves))), 4)
        };
        Self { form, len, scale: size.ilog2() as u8, is_signed: (table.bits as i64) < 0 }
    }

    pub fn read(self, steps: &mut Steps, index: Number) -> Source {
        let last = self.len as u64 - 1;
        let index = match index.bits & !last {
            0 => index.source,
            _ => steps.binary(encode::AND, index.source, Source::Constant(last as i64)),
        };
        let index = steps.register(index);
        let element = match self.form {
            Form::Bytes(offset) => {
                let table = load(steps, offset);
                steps.binary(SHUFFLE_BYTES, table, Source::Register(index))
            }
            Form::Halves(offset) => Source::Register(steps.on_memory(
                PERMUTE_HALVES,
                Some(index),
                Place::At(Integer::Pool, offset),
            )),
            Form::Gathered(table) => {
                let step = Step::new(Action::Gather { table, scale: self.scale });
                Source::Register(steps.push(Step { result: Some(Class::Vector), first: Some(index), ..step }))
            }
        };
        self.extended(steps, element)
    }

    /// Makes a whole lane of the element in its low bits.
    fn extended(self, steps: &mut Steps, element: Source) -> Source {
        let bits = 8 << self.scale;
        if bits == 64 {
            return element;
        }
        let element = steps.binary(encode::AND, element, Source::Constant((1 << bits) - 1));
        if !self.is_signed {
            return element;
        }
        let sign = Source::Constant(1 << (bits - 1));
        let raised = steps.binary(encode::XOR, element, sign);
        steps.binary(encode::SUB, raised, sign)
    }
}

/// On Zen 3 the gather instruction takes a third longer, and passing the indices through memory three times as long.
pub fn gather(assembler: &mut Assembler, to: u8, indices: u8, table: u32, scale: u8) {
    let (spare, broadcast) = (Avx2::SPARE, BROADCAST[usize::from(scale)]);
    let integer = |register: Integer| Place::Register(register as u8);
    assembler.load(Integer::Spare, Place::At(Integer::Pool, table));
    assembler.vector(UPPER_LANES, indices, 0, Place::Register(spare), ALL);
    assembler.vector(LANE_0, spare, 0, integer(Integer::ThirdIndex), ALL);
    assembler.vector(LANE_1, spare, 0, integer(Integer::FourthIndex), ALL);
    assembler.vector(LANE_0, indices, 0, integer(Integer::Index), ALL);
    assembler.vector(broadcast, spare, 0, Place::Element(Integer::Index, scale), ALL);
    assembler.vector(LANE_1, indices, 0, integer(Integer::Index), ALL);
    assembler.vector(broadcast, to, 0, Place::Element(Integer::Index, scale), ALL);
    let keep = |lane: u8| BLEND_HALVES.with(3 << (2 * lane));
    assembler.vector(keep(0), to, to, Place::Register(spare), ALL);
    for (lane, index) in [(2, Integer::ThirdIndex), (3, Integer::FourthIndex)] {
        assembler.vector(broadcast, spare, 0, Place::Element(index, scale), ALL);
        assembler.vector(keep(lane), to, to, Place::Register(spare), ALL);
    }
}
