//! Eight lanes, with registers of their own for masks.

mod lookup;

use super::encode::{self, ALL, Assembler, Integer, Lanes, MaskOpcode, Opcode, Place, Relation, quad};
use super::steps::{Action, Class, Source, Step, Steps, Virtual};
use super::target::{Mask, Number, Operands, Rows, Target};
use super::{Area, NEXT_ROW, bytes};
use crate::exec::table::Packed;
use crate::ir::Binary;

const ABS: Opcode = quad(2, 0x1F);
const BLEND: Opcode = quad(2, 0x64);
/// Its destination is its last operand.
const COMPRESS: Opcode = quad(2, 0x8B);
const COUNT_ONES: Opcode = quad(2, 0x55);
/// Sets the first lane alone.
const LOAD_WORD: Opcode = Opcode { prefix: 2, length: 0, ..quad(1, 0x7E) };
const MAX: Opcode = quad(2, 0x3D);
const MIN: Opcode = quad(2, 0x39);
const MUL: Opcode = quad(2, 0x40);
/// Drops the first lane of its last operand, and appends the first lane of the other.
const SLIDE: Opcode = quad(3, 0x03).with(1);
const TEST: Opcode = quad(2, 0x27);
const TEST_NONE: Opcode = Opcode { prefix: 2, ..TEST };

pub struct Avx512;

impl Avx512 {
    pub fn is_available() -> bool {
        macro_rules! has {
            ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        has!("avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512vbmi", "avx512vpopcntdq", "popcnt")
    }
}

fn test(steps: &mut Steps, opcode: Opcode, a: Source, b: Source) -> Mask {
    let step = steps.vector(opcode, Some(a), b);
    steps.push(Step { result: Some(Class::Mask), ..step }).into()
}

fn masks(steps: &mut Steps, opcode: MaskOpcode, first: Option<Mask>, last: Option<Mask>) -> Mask {
    let [first, last] = [first, last].map(|mask| mask.map(|mask| mask.register));
    steps.push(Step { result: Some(Class::Mask), first, last, ..Step::new(Action::Mask(opcode)) }).into()
}

/// Lane by lane, which takes half as long as the gather instruction does on Zen 5.
fn gather(assembler: &mut Assembler, to: u8, indices: u8, table: Place) {
    let index = |lane| Place::At(Integer::Work, bytes(Area::INDICES + lane));
    assembler.vector(encode::STORE, indices, 0, index(0), ALL);
    assembler.load(Integer::Spare, table);
    assembler.load(Integer::Index, index(0));
    assembler.vector(encode::BROADCAST, to, 0, Place::Element(Integer::Index, 3), ALL);
    for lane in 1..Avx512::LANES {
        assembler.load(Integer::Index, index(lane));
        assembler.vector(LOAD_WORD, Avx512::SPARE, 0, Place::Element(Integer::Index, 3), ALL);
        assembler.vector(SLIDE, to, Avx512::SPARE, Place::Register(to), ALL);
    }
}

impl Target for Avx512 {
    const LANES: usize = 8;

    type Table = lookup::Placed;

    fn place(steps: &mut Steps, table: &Packed) -> Self::Table {
        lookup::Placed::new(table, steps)
    }

    fn look_up(steps: &mut Steps, table: Self::Table, index: Number) -> Source {
        table.read(steps, index.source)
    }

    fn abs(steps: &mut Steps, a: Source) -> Source {
        steps.unary(ABS, a)
    }

    fn count_ones(steps: &mut Steps, a: Source) -> Source {
        steps.unary(COUNT_ONES, a)
    }

    fn multiply(steps: &mut Steps, a: Number, b: Number) -> Source {
        steps.binary(MUL, a.source, b.source)
    }

    fn extreme(steps: &mut Steps, op: Binary, a: Number, b: Number) -> Source {
        steps.binary(if op == Binary::Min { MIN } else { MAX }, a.source, b.source)
    }

    fn compare(steps: &mut Steps, relation: Relation, a: Source, b: Source) -> Mask {
        test(steps, quad(3, 0x1F).with(relation as u8), a, b)
    }

    fn overlap(steps: &mut Steps, a: Source, b: Source, has_common_bit: bool) -> Mask {
        test(steps, if has_common_bit { TEST } else { TEST_NONE }, a, b)
    }

    fn uniform(steps: &mut Steps, holds: bool) -> Mask {
        masks(steps, if holds { MaskOpcode::Same } else { MaskOpcode::Xor }, None, None)
    }

    fn not(steps: &mut Steps, mask: Mask) -> Mask {
        masks(steps, MaskOpcode::Not, None, Some(mask))
    }

    fn logic(steps: &mut Steps, op: Binary, a: Mask, b: Mask) -> Mask {
        let opcode = match op {
            Binary::And => MaskOpcode::And,
            Binary::Or => MaskOpcode::Or,
            _ => MaskOpcode::Xor,
        };
        masks(steps, opcode, Some(a), Some(b))
    }

    fn upright(_: &mut Steps, mask: Mask) -> Virtual {
        mask.register
    }

    fn only(steps: &mut Steps, mask: Mask, source: Source) -> Source {
        Source::Register(steps.copy(Some(mask.register), source))
    }

    fn blend(steps: &mut Steps, mask: Mask, then: Source, otherwise: Source) -> Source {
        if otherwise == Source::Constant(0) {
            return Self::only(steps, mask, then);
        }
        let step = steps.vector(BLEND, Some(otherwise), then);
        Source::Register(steps.push(Step { mask: Some(mask.register), ..step }))
    }

    fn row_constants(steps: &mut Steps) -> u32 {
        steps.constant(NEXT_ROW.into())
    }

    fn write(assembler: &mut Assembler, action: Action, operands: Operands, rows: &Rows) {
        let Operands { to, first, last, mask } = operands;
        let (chosen, packed) = (Lanes { mask, zeroes_others: false }, Lanes { mask, zeroes_others: true });
        let spare = Place::Register(Self::SPARE);
        match action {
            Action::Mask(MaskOpcode::Not) => assembler.mask(MaskOpcode::Not, to, None, last),
            Action::Mask(opcode) => assembler.mask(opcode, to, Some(first), last),
            Action::PermuteTwo(opcode, offset) => {
                assembler.vector(encode::LOAD, to, 0, Place::At(Integer::Pool, offset), ALL);
                assembler.vector(opcode, to, first, Place::At(Integer::Pool, offset + 64), ALL);
            }
            Action::GatherWord(offset) => gather(assembler, to, first, Place::At(Integer::Pool, offset)),
            Action::Column(column) => {
                assembler.vector(COMPRESS, first, 0, spare, packed);
                assembler.vector(encode::STORE, Self::SPARE, 0, rows.area.end_of_column(column), ALL);
            }
            Action::Row => {
                let next_row = Place::Splat(Integer::Pool, rows.constants);
                assembler.vector(encode::half(COMPRESS), Self::TAGS, 0, spare, packed);
                assembler.vector(encode::half(encode::STORE), Self::SPARE, 0, rows.area.end_of_tags(), ALL);
                assembler.vector(encode::ADD_HALVES, Self::TAGS, Self::TAGS, next_row, chosen);
                assembler.mask(MaskOpcode::ToInteger, Integer::Spare as u8, None, Place::Register(mask));
                assembler.count_rows();
            }
            Action::Keep => assembler.vector(encode::LOAD, first, 0, last, chosen),
            Action::Narrow => assembler.mask(MaskOpcode::And, mask, Some(mask), last),
            _ => unreachable!("{action:?} is not for this target"),
        }
    }
}
