//! Chooses vector instructions for code.
//!
//! A condition is written both as a vector and as a mask. Whichever nothing reads is dropped later.

use std::sync::Arc;

use super::MOST_INPUTS;
use super::encode::{self, Integer, Place, Relation};
use super::steps::{Action, Source, Step, Steps, Virtual};
use super::target::{Mask, Number, Target};
use crate::exec::table::Packed;
use crate::ir::{Binary, Carried, Code, Instr, Operand, Range, Unary};

#[derive(Clone, Copy)]
struct Value {
    vector: Source,
    /// The lanes in which it is not zero, if it is a condition.
    mask: Option<Mask>,
    /// The bits that it may have.
    bits: u64,
    /// Says more than `bits` of a number that may be negative.
    range: Range,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    /// The vector is made from the mask.
    Mask,
    /// It is zero just where these two have no bit in common.
    Overlap(Source, Source),
    ShiftedRight(Source, u32),
    Other,
}

impl Value {
    fn new(vector: Source, bits: u64) -> Self {
        let range = match vector {
            Source::Constant(constant) => Range::only(constant),
            Source::Register(_) => i64::try_from(bits).map_or(Range::ANY, |most| Range::new(0, most)),
        };
        Self { vector, mask: None, bits, range, origin: Origin::Other }
    }

    fn within(self, range: Range) -> Self {
        Self { range: Range::new(range.lo.max(self.range.lo), range.hi.min(self.range.hi)), ..self }
    }

    fn overlap(self) -> (Source, Source) {
        if let Origin::Overlap(a, b) = self.origin { (a, b) } else { (self.vector, self.vector) }
    }

    fn number(self) -> Number {
        Number { source: self.vector, bits: self.bits, range: self.range }
    }

    fn is_mask(self) -> bool {
        matches!(self.origin, Origin::Mask)
    }
}

struct Selector<'a, T: Target> {
    code: &'a Code,
    steps: Steps,
    /// Each with the bits and the range that an element may have.
    tables: Vec<(T::Table, u64, Range)>,
    values: Vec<Option<Value>>,
    /// The lanes that are in the innermost loop or branch.
    active: Option<Virtual>,
    repeats: bool,
}

/// `None` for code that has a general division or arrays, or that emits or signals in a loop.
pub fn select<T: Target>(code: &Code, tables: &[Arc<Packed>]) -> Option<Steps> {
    let mut steps = Steps::new(T::LANES);
    steps.steps.reserve(2 * code.registers);
    let tables =
        tables.iter().map(|table| (T::place(&mut steps, table), table.bits, range_of(table))).collect();
    let values = vec![None; code.registers];
    let mut selector = Selector::<T> { code, steps, tables, values, active: None, repeats: false };
    code.body.iter().try_for_each(|instr| selector.instr(instr))?;
    Some(selector.steps)
}

impl<T: Target> Selector<'_, T> {
    fn instr(&mut self, instr: &Instr) -> Option<()> {
        let (to, mut value) = match *instr {
            Instr::Input { to, word } => {
                assert!((word as usize) < self.code.inputs, "an input word is out of range");
                let column = Place::At(Integer::Inputs, word * 8 * MOST_INPUTS as u32);
                (to, Value::new(Source::Register(self.steps.on_memory(encode::LOAD, None, column)), u64::MAX))
            }
            Instr::Unary { to, op, a } => {
                let a = self.value(a);
                (to, self.unary(op, a.vector).within(Range::unary(op, a.range)))
            }
            Instr::Binary { to, op, a, b } => {
                let (a, b) = (self.value(a), self.value(b));
                (to, self.binary(op, a, b)?.within(Range::binary(op, a.range, b.range)))
            }
            Instr::Select { to, when, then, otherwise } => {
                let (when, then, otherwise) =
                    (self.mask(self.value(when)), self.value(then), self.value(otherwise));
                let vector = T::blend(&mut self.steps, when, then.vector, otherwise.vector);
                (to, Value::new(vector, then.bits | otherwise.bits).within(then.range.hull(otherwise.range)))
            }
            Instr::Lookup { to, table, index } => {
                let ((table, bits, range), index) = (self.tables[table as usize], self.value(index).number());
                (to, Value::new(T::look_up(&mut self.steps, table, index), bits).within(range))
            }
            Instr::Loop { enter, ref carried, ref body, again } => {
                return self.repeat(enter, carried, body, again);
            }
            Instr::Emit { when, ref row } => return (!self.repeats).then(|| self.emit(when, row)),
            Instr::Signal { when, value } => return (!self.repeats).then(|| self.signal(when, value)),
            Instr::Load { .. } | Instr::Store { .. } | Instr::Spread { .. } => return None,
        };
        value.mask = (value.bits <= 1).then(|| self.mask(value));
        self.values[to as usize] = Some(value);
        Some(())
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Const(constant) => Value::new(Source::Constant(constant), constant as u64),
            Operand::Reg(reg) => self.values[reg as usize].expect("a register is set before it is used"),
        }
    }

    fn mask(&mut self, value: Value) -> Mask {
        match (value.mask, value.vector, value.overlap()) {
            (Some(mask), ..) => mask,
            (_, Source::Constant(constant), _) => T::uniform(&mut self.steps, constant != 0),
            (.., (a, b)) => T::overlap(&mut self.steps, a, b, true),
        }
    }

    fn condition(&mut self, mask: Mask) -> Value {
        let vector = T::only(&mut self.steps, mask, Source::Constant(1));
        Value { vector, mask: Some(mask), bits: 1, range: Range::BOOL, origin: Origin::Mask }
    }

    fn unary(&mut self, op: Unary, a: Source) -> Value {
        match op {
            Unary::Abs => Value::new(T::abs(&mut self.steps, a), u64::MAX),
            Unary::CountOnes => Value::new(T::count_ones(&mut self.steps, a), 127),
            Unary::TrailingZeros => {
                let less = self.steps.binary(encode::SUB, a, Source::Constant(1));
                let below = self.steps.binary(encode::AND_NOT, a, less);
                self.unary(Unary::CountOnes, below)
            }
        }
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        // Only the last operand can be read from the pool.
        let swaps = matches!(a.vector, Source::Constant(_)) && !matches!(op, Sub | Div | Shl | Shr);
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let either = a.bits | b.bits;
        let is_logic = either <= 1 && (a.is_mask() || b.is_mask());
        let (opcode, bits) = match op {
            Div => return self.divide(a, b),
            Eq | Ne | Lt | Le => {
                let mask = self.compare(op, swaps, a, b);
                return Some(self.condition(mask));
            }
            And | Or | Xor if is_logic => return Some(self.logic(op, a, b)),
            And => return Some(self.and(a, b)),
            Shl | Shr => return Some(self.shift(op, a, b)),
            Mul if a.is_mask() || b.is_mask() => {
                let (when, value) = if a.is_mask() { (a, b) } else { (b, a) };
                let when = self.mask(when);
                return Some(Value::new(T::only(&mut self.steps, when, value.vector), value.bits));
            }
            Mul => {
                let bits = a.bits.checked_mul(b.bits).map_or(u64::MAX, up_to);
                return Some(Value::new(T::multiply(&mut self.steps, a.number(), b.number()), bits));
            }
            Min | Max => {
                return Some(Value::new(T::extreme(&mut self.steps, op, a.number(), b.number()), either));
            }
            Add => (encode::ADD, a.bits.checked_add(b.bits).map_or(u64::MAX, up_to)),
            Sub => (encode::SUB, u64::MAX),
            Or => (encode::OR, either),
            Xor => (encode::XOR, either),
        };
        Some(Value::new(self.steps.binary(opcode, a.vector, b.vector), bits))
    }

    /// Only a small number by a constant, as a product with the reciprocal.
    fn divide(&mut self, a: Value, b: Value) -> Option<Value> {
        let (Source::Constant(divisor @ 1..0x8000_0000), 0..0x8000_0000) = (b.vector, a.bits) else {
            return None;
        };
        let by = 31 + (divisor as u64).next_power_of_two().ilog2();
        let reciprocal = (1_u64 << by).div_ceil(divisor as u64);
        let reciprocal = self.value(Operand::Const(reciprocal as i64));
        let product = T::multiply(&mut self.steps, a.number(), reciprocal.number());
        Some(Value::new(self.steps.unary(encode::right_by(by), product), up_to(a.bits)))
    }

    fn compare(&mut self, op: Binary, swapped: bool, a: Value, b: Value) -> Mask {
        let relation = match (op, swapped) {
            (Binary::Ne, _) if b.bits == 0 => return self.mask(a),
            (Binary::Eq, _) if b.bits == 0 && a.is_mask() => {
                let mask = self.mask(a);
                return T::not(&mut self.steps, mask);
            }
            (Binary::Eq, _) if b.bits == 0 => {
                return T::overlap(&mut self.steps, a.overlap().0, a.overlap().1, false);
            }
            (Binary::Eq, _) => Relation::Equal,
            (Binary::Ne, _) => Relation::Unequal,
            (Binary::Lt, false) => Relation::Less,
            (Binary::Lt, true) => Relation::Greater,
            (_, false) => Relation::AtMost,
            (_, true) => Relation::AtLeast,
        };
        T::compare(&mut self.steps, relation, a.vector, b.vector)
    }

    fn logic(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let (first, last) = (self.mask(a), self.mask(b));
        let mask = match (op, b.vector) {
            (Binary::Xor, Source::Constant(1)) => T::not(&mut self.steps, first),
            _ => T::logic(&mut self.steps, op, first, last),
        };
        self.condition(mask)
    }

    fn and(&mut self, a: Value, b: Value) -> Value {
        let origin = match (a.origin, b.vector) {
            (_, Source::Constant(_)) if a.bits & !b.bits == 0 => return a,
            (Origin::ShiftedRight(whole, by), Source::Constant(bits)) => {
                Origin::Overlap(whole, Source::Constant(bits << by))
            }
            _ => Origin::Overlap(a.vector, b.vector),
        };
        Value { origin, ..Value::new(self.steps.binary(encode::AND, a.vector, b.vector), a.bits & b.bits) }
    }

    fn shift(&mut self, op: Binary, a: Value, by: Value) -> Value {
        let is_left = op == Binary::Shl;
        let Source::Constant(by) = by.vector else {
            let by = self.and(by, self.value(Operand::Const(63))).vector;
            let (opcode, bits) =
                if is_left { (encode::SHIFT_LEFT, u64::MAX) } else { (encode::SHIFT_RIGHT, up_to(a.bits)) };
            return Value::new(self.steps.binary(opcode, a.vector, by), bits);
        };
        let by = by as u32 % 64;
        if is_left && a.is_mask() {
            let mask = self.mask(a);
            Value::new(T::only(&mut self.steps, mask, Source::Constant(1 << by)), 1 << by)
        } else if is_left {
            Value::new(self.steps.unary(encode::left_by(by), a.vector), a.bits << by)
        } else {
            let vector = self.steps.unary(encode::right_by(by), a.vector);
            Value { origin: Origin::ShiftedRight(a.vector, by), ..Value::new(vector, a.bits >> by) }
        }
    }

    /// The active lanes in which a condition holds.
    fn chosen(&mut self, when: Operand) -> Option<Virtual> {
        let mask = self.mask(self.value(when));
        let mask = match self.active {
            None => mask,
            Some(_) if when == Operand::Const(1) => return self.active,
            Some(active) => T::logic(&mut self.steps, Binary::And, active.into(), mask),
        };
        Some(T::upright(&mut self.steps, mask))
    }

    fn emit(&mut self, when: Operand, row: &[Operand]) {
        assert_eq!(row.len(), self.code.outputs, "an emitted row has the wrong length");
        let mask = self.chosen(when);
        for (column, word) in row.iter().enumerate() {
            let first = Some(self.steps.register(self.value(*word).vector));
            self.steps.push(Step { first, mask, ..Step::new(Action::Column(column)) });
        }
        self.steps.push(Step { mask, ..Step::new(Action::Row) });
    }

    fn signal(&mut self, when: Operand, value: Operand) {
        let (mask, first) = (self.chosen(when), Some(self.steps.register(self.value(value).vector)));
        self.steps.push(Step { first, mask, ..Step::new(Action::Signal) });
    }

    fn repeat(&mut self, enter: Operand, carried: &[Carried], body: &[Instr], again: Operand) -> Option<()> {
        let repeats = again != Operand::Const(0);
        let registers: Vec<Virtual> =
            carried.iter().map(|carry| self.steps.copy(None, self.value(carry.first).vector)).collect();
        for (carry, register) in carried.iter().zip(&registers) {
            self.values[carry.reg as usize] = Some(Value::new(Source::Register(*register), u64::MAX));
        }
        let mut mask = self.chosen(enter);
        if repeats {
            // A copy, since lanes will leave it.
            mask = mask.map(|mask| T::logic(&mut self.steps, Binary::And, mask.into(), mask.into()).register);
        }
        self.steps.push(Step { mask, ..Step::new(Action::Enter) });
        let outer = (self.active, self.repeats);
        (self.active, self.repeats) = (mask, repeats || self.repeats);
        body.iter().try_for_each(|instr| self.instr(instr))?;
        (self.active, self.repeats) = outer;

        let again = self.mask(self.value(again));
        let again = T::upright(&mut self.steps, again);
        let mut keeps = Vec::new();
        for (carry, register) in carried.iter().zip(&registers) {
            let next = match self.value(carry.next).vector {
                Source::Register(next) if !registers.contains(&next) => next,
                overwritten => self.steps.copy(None, overwritten),
            };
            keeps.push(Step { first: Some(*register), last: Some(next), mask, ..Step::new(Action::Keep) });
        }
        self.steps.steps.extend(keeps);
        if repeats {
            self.steps.push(Step { last: Some(again), mask, ..Step::new(Action::Narrow) });
        }
        self.steps.push(Step { mask: mask.filter(|_| repeats), ..Step::new(Action::Close) });
        self.steps.push(Step::new(Action::Rejoin));
        Some(())
    }
}

fn range_of(table: &Packed) -> Range {
    if table.bytes().1 <= size_of::<i16>() {
        Range::new(i16::MIN.into(), i16::MAX.into())
    } else {
        Range::ANY
    }
}

/// The bits that the numbers up to `most` may have.
fn up_to(most: u64) -> u64 {
    u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0)
}
