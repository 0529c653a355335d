//! Random code that ends, and whose results do not depend on which copy of the arrays it meets.

use fastrand::Rng;

use crate::exec::table::padded;
use crate::ir::{Binary, Carried, Code, Instr, Operand, Reg, Table, Unary};
use Binary::{Add, And, Div, Eq, Le, Lt, Max, Min, Mul, Ne, Or, Shl, Shr, Sub, Xor};
use Operand::Const;

const NODES: usize = 6;

struct Writer<'a> {
    rng: &'a mut Rng,
    code: Code,
    values: Vec<Operand>,
    conditions: Vec<Operand>,
    is_plain: bool,
    /// Inside a loop that may run more than once.
    repeats: bool,
}

pub fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..8) {
        0 => [i64::MIN, i64::MAX, -1, 0, 1 << 31, 1 << 32, 63, 64][rng.usize(..8)],
        1 => rng.i64(..),
        2 => rng.i64(..) >> rng.u8(..64),
        3 => (1_i64 << rng.u8(..63)) - rng.i64(0..2),
        _ => rng.i64(-2..9),
    }
}

pub fn table(rng: &mut Rng) -> Table {
    let (bits, signed) = ([1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64][rng.usize(..11)], rng.bool());
    let len = [0, 1, 5, 16, 17, 64, 100, 200, 256, 300, 5000][rng.usize(..11)];
    let mut element =
        || if signed { rng.i64(..) >> (64 - bits) } else { (rng.u64(..) >> (64 - bits)) as i64 };
    (0..len).map(|_| element()).collect()
}

pub fn code(rng: &mut Rng) -> Code {
    write(rng, false, 60)
}

/// Code with no arrays, no general division and no effect in a loop, and with more values than registers.
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
pub fn plain_code(rng: &mut Rng) -> Code {
    let most = [30, 100, 400][rng.usize(..3)];
    write(rng, true, most)
}

fn write(rng: &mut Rng, is_plain: bool, most: usize) -> Code {
    let mut tables = vec![(0..4 * NODES).map(|_| rng.i64(-1..=NODES as i64)).collect()];
    tables.extend((0..7).map(|_| table(rng)));
    let outputs = [0, 1, 1, 2, 3, 9, 20][rng.usize(..7)];
    let arrays = if is_plain { Vec::new() } else { vec![NODES, 3] };
    let code = Code { inputs: rng.usize(1..4), outputs, tables, arrays, ..Code::default() };
    let mut writer =
        Writer { rng, code, values: Vec::new(), conditions: vec![Const(1)], is_plain, repeats: false };
    writer.prologue();
    writer.statements(most, 0);
    writer.code
}

impl Writer<'_> {
    fn prologue(&mut self) {
        for word in 0..self.code.inputs as u32 {
            self.define(|to| Instr::Input { to, word });
        }
        for array in 0..self.code.arrays.len() as u32 {
            for index in 0..padded(self.code.arrays[array as usize]) as i64 {
                let value = self.value();
                self.code.body.push(Instr::Store { when: Const(1), array, index: Const(index), value });
            }
        }
    }

    fn statements(&mut self, most: usize, depth: usize) {
        for _ in 0..self.rng.usize(most / 3..=most) {
            match self.rng.u8(..20) {
                0 if depth < 3 => self.repeat(depth),
                0..6 if !(self.is_plain && self.repeats) => self.effect(),
                0..10 => self.test(),
                _ => self.compute(),
            }
        }
    }

    fn compute(&mut self) {
        let (a, b, when) = (self.value(), self.value(), self.condition());
        let op = [Unary::Abs, Unary::CountOnes, Unary::TrailingZeros][self.rng.usize(..3)];
        let binary =
            [Add, Sub, Mul, Div, And, And, Or, Or, Xor, Shl, Shr, Shr, Min, Max][self.rng.usize(..14)];
        let (table, array) = (self.rng.u32(..8), self.rng.u32(..2));
        match self.rng.u8(..12) {
            0 => self.define(|to| Instr::Unary { to, op, a }),
            1 | 2 => self.define(|to| Instr::Select { to, when, then: a, otherwise: b }),
            3 | 4 => self.define(|to| Instr::Lookup { to, table, index: a }),
            5 if !self.is_plain => self.define(|to| Instr::Load { to, array, index: a }),
            _ if self.is_plain && binary == Div => {
                let (small, shift) = (self.binary(Shr, a, Const(33)), self.rng.u8(..30));
                let divisor = Const(self.rng.i64(1..=i64::from(i32::MAX >> shift)));
                self.binary(Div, small, divisor)
            }
            6 => self.binary(Mul, when, b),
            _ => self.binary(binary, a, b),
        };
    }

    fn test(&mut self) {
        let (op, a, b) = match self.rng.usize(..9) {
            which @ 0..4 => ([Eq, Ne, Lt, Le][which], self.value(), self.value()),
            which @ 4..7 => ([And, Or, Xor][which - 4], self.condition(), self.condition()),
            7 => (And, self.value(), Const(1)),
            _ => ([Eq, Ne][self.rng.usize(..2)], self.value(), Const(0)),
        };
        let condition = self.binary(op, a, b);
        self.conditions.push(condition);
    }

    fn effect(&mut self) {
        let (when, index, value) = (self.condition(), self.value(), self.value());
        let instr = match self.rng.u8(if self.is_plain { 3..8 } else { 0..8 }) {
            0 | 1 => Instr::Store { when, array: self.rng.u32(..2), index, value },
            2 => Instr::Spread { when, array: 0, neighbours: 0, start: index },
            3 | 4 => Instr::Signal { when, value },
            _ => Instr::Emit { when, row: (0..self.code.outputs).map(|_| self.value()).collect() },
        };
        self.code.body.push(instr);
    }

    fn repeat(&mut self, depth: usize) {
        let (enter, seed) = (self.condition(), self.value());
        let passes = self.binary(And, seed, Const(3));
        let mut firsts = vec![passes];
        firsts.extend((0..self.rng.usize(..4)).map(|_| self.value()));
        let mut carried: Vec<_> =
            firsts.into_iter().map(|first| Carried { reg: self.register(), first, next: first }).collect();
        self.values.extend(carried.iter().map(|carry| Operand::Reg(carry.reg)));
        let (values, conditions) = (self.values.len(), self.conditions.len());
        let outer = std::mem::take(&mut self.code.body);

        let (is_branch, repeats) = (self.rng.bool(), self.repeats);
        self.repeats |= !is_branch;
        self.statements(if self.is_plain && depth == 0 { 40 } else { 12 }, depth + 1);
        self.repeats = repeats;
        carried.iter_mut().for_each(|carry| carry.next = self.value());
        let left = Operand::Reg(carried[0].reg);
        carried[0].next = self.binary(Sub, left, Const(1));
        let again = if is_branch { Const(0) } else { self.binary(Lt, Const(0), left) };

        let body = std::mem::replace(&mut self.code.body, outer);
        self.code.body.push(Instr::Loop { enter, carried, body, again });
        self.values.truncate(values);
        self.conditions.truncate(conditions);
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.define(|to| Instr::Binary { to, op, a, b })
    }

    fn define(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Operand {
        let to = self.register();
        self.code.body.push(instr(to));
        self.values.push(Operand::Reg(to));
        Operand::Reg(to)
    }

    fn register(&mut self) -> Reg {
        self.code.registers += 1;
        self.code.registers as Reg - 1
    }

    fn value(&mut self) -> Operand {
        if self.rng.u8(..5) == 0 { Const(number(self.rng)) } else { recent(self.rng, &self.values) }
    }

    fn condition(&mut self) -> Operand {
        if self.rng.u8(..30) == 0 { Const(0) } else { recent(self.rng, &self.conditions) }
    }
}

/// Favours the last few, so that there are chains to fuse.
fn recent(rng: &mut Rng, operands: &[Operand]) -> Operand {
    let reach = if rng.bool() { operands.len().min(2) } else { operands.len() };
    operands[operands.len() - 1 - rng.usize(..reach)]
}
