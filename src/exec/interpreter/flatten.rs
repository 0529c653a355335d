//! Turns nested code into a list of operations with jumps.

use rustc_hash::FxHashMap;

use super::op::{Kind, Op};
use crate::ir::{Binary, Carried, Code, Instr, Operand};

/// A register of the code, then one of the temporaries added here, then a constant.
pub type Value = u32;

pub const NOTHING: Value = Value::MAX;
/// Set in a value that is an index into the constants.
pub const CONSTANT: Value = 1 << 31;

#[derive(Default)]
pub struct Flat {
    pub ops: Vec<Op<Value>>,
    pub emitted: Vec<Value>,
    pub constants: Vec<i64>,
    pub registers: usize,
    known: FxHashMap<i64, Value>,
}

pub fn flatten(code: &Code) -> Flat {
    let mut flat = Flat { registers: code.registers, ..Flat::default() };
    flat.ops.reserve(code.registers + 16);
    flat.known.reserve(48);
    flat.body(&code.body, code);
    flat
}

impl Flat {
    fn body(&mut self, body: &[Instr], code: &Code) {
        body.iter().for_each(|instr| self.instr(instr, code));
    }

    fn instr(&mut self, instr: &Instr, code: &Code) {
        match *instr {
            Instr::Input { to, word } => self.push(Kind::Input, word, to, []),
            Instr::Unary { to, op, a } => self.push(op.into(), 0, to, [a]),
            Instr::Binary { to, op, a, b } => match (op, b) {
                (Binary::Shl, Operand::Const(by)) => self.push(Kind::ShlBy, by as u32, to, [a]),
                (Binary::Shr, Operand::Const(by)) => self.push(Kind::ShrBy, by as u32, to, [a]),
                _ => self.push(op.into(), 0, to, [a, b]),
            },
            Instr::Select { to, when, then, otherwise } => {
                self.push(Kind::Select, 0, to, [when, then, otherwise]);
            }
            Instr::Lookup { to, table, index } => self.push(Kind::Lookup, table, to, [index]),
            Instr::Load { to, array, index } => self.push(Kind::Load, array, to, [index]),
            Instr::Store { when, array, index, value } => {
                self.push(Kind::Store, array, NOTHING, [when, index, value]);
            }
            Instr::Spread { when, array, neighbours, start } => {
                self.push(Kind::Spread, array, NOTHING, [when, start, Operand::Const(neighbours.into())]);
            }
            Instr::Loop { enter, ref carried, ref body, again } => {
                self.repeat(enter, carried, body, again, code)
            }
            Instr::Emit { when, ref row } => {
                assert_eq!(row.len(), code.outputs, "an emitted row has the wrong length");
                self.push(Kind::Emit, self.emitted.len() as u32, NOTHING, [when]);
                for &word in row {
                    let value = self.value(word);
                    self.emitted.push(value);
                }
            }
            Instr::Signal { when, value } => self.push(Kind::Signal, 0, NOTHING, [when, value]),
        }
    }

    fn repeat(&mut self, enter: Operand, carried: &[Carried], body: &[Instr], again: Operand, code: &Code) {
        for carry in carried {
            self.push(Kind::Copy, 0, carry.reg, [carry.first]);
        }
        let head = self.ops.len();
        self.push(Kind::Enter, 0, NOTHING, [enter]);
        self.body(body, code);
        if again == Operand::Const(0) {
            self.carry(carried);
            self.push(Kind::Leave, 0, NOTHING, []);
        } else {
            self.push(Kind::Again, 0, NOTHING, [again]);
            self.carry(carried);
            self.push(Kind::Repeat, head as u32 + 1, NOTHING, []);
        }
        self.ops[head].detail = self.ops.len() as u32;
    }

    /// Sets the carried registers as if all at once.
    fn carry(&mut self, carried: &[Carried]) {
        let mut set: Vec<Operand> = carried.iter().map(|carry| Operand::Reg(carry.reg)).collect();
        set.sort_unstable();
        let moves: Vec<[Operand; 2]> = (carried.iter())
            .filter(|carry| carry.next != Operand::Reg(carry.reg))
            .map(|carry| {
                let overwritten = set.binary_search(&carry.next).is_ok();
                [Operand::Reg(carry.reg), if overwritten { self.saved(carry.next) } else { carry.next }]
            })
            .collect();
        moves.into_iter().for_each(|operands| self.push(Kind::Keep, 0, NOTHING, operands));
    }

    fn saved(&mut self, operand: Operand) -> Operand {
        let to = self.registers as Value;
        self.registers += 1;
        self.push(Kind::Copy, 0, to, [operand]);
        Operand::Reg(to)
    }

    fn push<const N: usize>(&mut self, kind: Kind, detail: u32, to: Value, operands: [Operand; N]) {
        let mut from = [NOTHING; _];
        from.iter_mut().zip(operands).for_each(|(value, operand)| *value = self.value(operand));
        self.ops.push(Op { kind, detail, to, from });
    }

    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => reg,
            Operand::Const(constant) => *self.known.entry(constant).or_insert_with(|| {
                self.constants.push(constant);
                CONSTANT | (self.constants.len() - 1) as Value
            }),
        }
    }
}
