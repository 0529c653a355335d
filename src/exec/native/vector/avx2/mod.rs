//! Four lanes. A mask is a vector with every bit set in its lanes, and is inverted only on paper.

mod lookup;

pub use lookup::cost;

use super::NEXT_ROW;
use super::encode::{self, ALL, Assembler, Integer, Opcode, Place, Relation, quad};
use super::steps::{Action, Class, Source, Step, Steps, Virtual};
use super::target::{Mask, Number, Operands, Rows, Target};
use crate::exec::table::Packed;
use crate::ir::{Binary, Range};

const ADD_BYTES: Opcode = quad(1, 0xFC);
const EQUAL: Opcode = quad(2, 0x29);
const GREATER: Opcode = quad(2, 0x37);
/// These two work on each half of a lane. Where the upper half is only the sign, that does for the whole.
const MAX_HALVES: Opcode = quad(2, 0x3D);
const MIN_HALVES: Opcode = quad(2, 0x39);
/// Multiplies the lower halves, as natural numbers.
const MUL_HALVES: Opcode = quad(1, 0xF4);
/// The first operand says which half of a lane of the last goes to each.
const PERMUTE_HALVES: Opcode = quad(2, 0x36);
/// The last operand says which of the four tags in the first goes to each place.
const PERMUTE_TAGS: Opcode = encode::half(quad(2, 0x0C));
/// The last operand says which of sixteen bytes of the first goes to each.
const SHUFFLE_BYTES: Opcode = quad(2, 0x00);
/// Against zero, it adds up each lane's bytes.
const SUM_BYTES: Opcode = quad(1, 0xF6);

const ZERO: Source = Source::Constant(0);
const ONES: Source = Source::Constant(-1);

/// For each mask, the pool has a line: how to bring its lanes to the front, the same for their tags,
/// and what to add to those.
const LINE_SHIFT: u8 = 6;
const TAG_ORDER: u32 = 32;
const TAG_STEPS: u32 = 48;

pub struct Avx2;

impl Avx2 {
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
    }
}

fn mask(steps: &mut Steps, opcode: Opcode, a: Source, b: Source, is_inverted: bool) -> Mask {
    let step = steps.vector(opcode, Some(a), b);
    Mask { register: steps.push(step), is_inverted }
}

fn blend_by(mask: u8) -> Opcode {
    quad(3, 0x4C).with(mask << 4)
}

/// Puts sixteen bytes in both halves of a vector in the pool, and gives where.
fn byte_table(steps: &mut Steps, bytes: [u8; 16]) -> u32 {
    steps.table(bytemuck::cast_slice(&[bytes; 2]))
}

fn load(steps: &mut Steps, offset: u32) -> Source {
    Source::Register(steps.on_memory(encode::LOAD, None, Place::At(Integer::Pool, offset)))
}

/// Leaves in [`Integer::Spare`] where the mask's line is.
fn find_line(assembler: &mut Assembler, mask: u8) {
    assembler.lanes_to(Integer::Spare, mask);
    assembler.shift_spare(LINE_SHIFT);
}

impl Target for Avx2 {
    const LANES: usize = 4;

    type Table = lookup::Placed;

    fn place(steps: &mut Steps, table: &Packed) -> Self::Table {
        lookup::Placed::new(table, steps)
    }

    fn look_up(steps: &mut Steps, table: Self::Table, index: Number) -> Source {
        table.read(steps, index)
    }

    fn abs(steps: &mut Steps, a: Source) -> Source {
        let sign = steps.binary(GREATER, ZERO, a);
        let flipped = steps.binary(encode::XOR, a, sign);
        steps.binary(encode::SUB, flipped, sign)
    }

    fn count_ones(steps: &mut Steps, a: Source) -> Source {
        let counts = byte_table(steps, std::array::from_fn(|nibble| nibble.count_ones() as u8));
        let counts = load(steps, counts);
        let [low, high] = [a, steps.unary(encode::right_by(4), a)].map(|bytes| {
            let nibbles = steps.binary(encode::AND, bytes, Source::Constant(0x0F0F_0F0F_0F0F_0F0F));
            steps.binary(SHUFFLE_BYTES, counts, nibbles)
        });
        let bytes = steps.binary(ADD_BYTES, low, high);
        steps.binary(SUM_BYTES, bytes, ZERO)
    }

    fn multiply(steps: &mut Steps, a: Number, b: Number) -> Source {
        let mut product = steps.binary(MUL_HALVES, a.source, b.source);
        for (long, other) in [(a, b), (b, a)].into_iter().filter(|(long, _)| long.bits > u32::MAX.into()) {
            let high = steps.unary(encode::right_by(32), long.source);
            let part = steps.binary(MUL_HALVES, high, other.source);
            let part = steps.unary(encode::left_by(32), part);
            product = steps.binary(encode::ADD, product, part);
        }
        product
    }

    fn extreme(steps: &mut Steps, op: Binary, a: Number, b: Number) -> Source {
        let is_min = op == Binary::Min;
        if Range::I32.covers(a.range.hull(b.range)) {
            return steps.binary(if is_min { MIN_HALVES } else { MAX_HALVES }, a.source, b.source);
        }
        let takes_last = mask(steps, GREATER, a.source, b.source, !is_min);
        Self::blend(steps, takes_last, b.source, a.source)
    }

    fn compare(steps: &mut Steps, relation: Relation, a: Source, b: Source) -> Mask {
        use Relation::*;
        match (relation, b) {
            (Equal | Unequal, _) => mask(steps, EQUAL, a, b, relation == Unequal),
            (Greater | AtMost, _) => mask(steps, GREATER, a, b, relation == AtMost),
            // This way round, the constant needs no register.
            (_, Source::Constant(b)) if b > i64::MIN => {
                mask(steps, GREATER, a, Source::Constant(b - 1), relation == Less)
            }
            _ => mask(steps, GREATER, b, a, relation == AtLeast),
        }
    }

    fn overlap(steps: &mut Steps, a: Source, b: Source, has_common_bit: bool) -> Mask {
        let common = if a == b { a } else { steps.binary(encode::AND, a, b) };
        mask(steps, EQUAL, common, ZERO, has_common_bit)
    }

    fn uniform(steps: &mut Steps, holds: bool) -> Mask {
        steps.register(if holds { ONES } else { ZERO }).into()
    }

    fn not(_: &mut Steps, mask: Mask) -> Mask {
        Mask { is_inverted: !mask.is_inverted, ..mask }
    }

    fn logic(steps: &mut Steps, op: Binary, a: Mask, b: Mask) -> Mask {
        let is_or = op == Binary::Or;
        // An `or` is the inverse of the `and` of the inverses.
        let (opcode, first, last, is_inverted) = match (a.is_inverted != is_or, b.is_inverted != is_or) {
            _ if op == Binary::Xor => (encode::XOR, a, b, a.is_inverted != b.is_inverted),
            (false, false) => (encode::AND, a, b, is_or),
            (true, false) => (encode::AND_NOT, a, b, is_or),
            (false, true) => (encode::AND_NOT, b, a, is_or),
            (true, true) => (encode::OR, a, b, !is_or),
        };
        mask(steps, opcode, Source::Register(first.register), Source::Register(last.register), is_inverted)
    }

    fn upright(steps: &mut Steps, given: Mask) -> Virtual {
        match given.is_inverted {
            true => mask(steps, encode::XOR, Source::Register(given.register), ONES, false).register,
            false => given.register,
        }
    }

    fn only(steps: &mut Steps, mask: Mask, source: Source) -> Source {
        let opcode = if mask.is_inverted { encode::AND_NOT } else { encode::AND };
        steps.binary(opcode, Source::Register(mask.register), source)
    }

    fn blend(steps: &mut Steps, mask: Mask, then: Source, otherwise: Source) -> Source {
        let (then, otherwise) = if mask.is_inverted { (otherwise, then) } else { (then, otherwise) };
        let mask = Mask::from(mask.register);
        match (then, otherwise) {
            (_, ZERO) => Self::only(steps, mask, then),
            (ZERO, _) => Self::only(steps, Mask { is_inverted: true, ..mask }, otherwise),
            _ => {
                let [first, last] = [otherwise, then].map(|source| Some(steps.register(source)));
                let step = Step { result: Some(Class::Vector), first, last, ..Step::new(Action::Blend) };
                Source::Register(steps.push(Step { mask: Some(mask.register), ..step }))
            }
        }
    }

    fn row_constants(steps: &mut Steps) -> u32 {
        let lines: [[u32; 16]; 16] = std::array::from_fn(|mask| {
            let mut line = [0; 16];
            for (place, lane) in (0..4).filter(|lane| mask >> lane & 1 == 1).enumerate() {
                line[2 * place..][..2].copy_from_slice(&[2 * lane, 2 * lane + 1]);
                line[TAG_ORDER as usize / 4 + place] = lane;
                line[(TAG_STEPS / 4 + lane) as usize] = NEXT_ROW;
            }
            line
        });
        steps.table(bytemuck::cast_slice(&lines))
    }

    fn write(assembler: &mut Assembler, action: Action, operands: Operands, rows: &Rows) {
        let Operands { to, first, last, mask } = operands;
        let line = |offset| Place::InPool(rows.constants + offset);
        match action {
            Action::Blend => assembler.vector(blend_by(mask), to, first, last, ALL),
            Action::Gather { table, scale } => lookup::gather(assembler, to, first, table, scale),
            Action::Column(column) => {
                if column == 0 {
                    find_line(assembler, mask);
                }
                assembler.vector(encode::LOAD, Self::SPARE, 0, line(0), ALL);
                assembler.vector(PERMUTE_HALVES, Self::SPARE, Self::SPARE, Place::Register(first), ALL);
                assembler.vector(encode::STORE, Self::SPARE, 0, rows.area.end_of_column(column), ALL);
            }
            Action::Row => {
                // Nothing between a row's columns and its end uses an integer register.
                if rows.area.columns == 0 {
                    find_line(assembler, mask);
                }
                assembler.vector(PERMUTE_TAGS, Self::SPARE, Self::TAGS, line(TAG_ORDER), ALL);
                assembler.vector(encode::half(encode::STORE), Self::SPARE, 0, rows.area.end_of_tags(), ALL);
                assembler.vector(encode::ADD_HALVES, Self::TAGS, Self::TAGS, line(TAG_STEPS), ALL);
                assembler.count_rows();
            }
            Action::Keep => assembler.vector(blend_by(mask), first, first, last, ALL),
            Action::Narrow => assembler.vector(encode::AND, mask, mask, last, ALL),
            _ => unreachable!("{action:?} is not for this target"),
        }
    }
}
