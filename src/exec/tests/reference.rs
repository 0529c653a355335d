//! The meaning of code, one input and one instruction at a time.

use crate::exec::Output;
use crate::exec::table::padded;
use crate::ir::{Code, Instr, Operand, spread};

struct Reference<'a> {
    code: &'a Code,
    registers: Vec<i64>,
    arrays: Vec<Vec<i64>>,
    output: Output,
    emitted: u32,
}

pub fn run(code: &Code, inputs: &[u64]) -> Output {
    let arrays = code.arrays.iter().map(|&len| vec![0; padded(len)]).collect();
    let registers = vec![0; code.registers];
    let mut reference = Reference { code, registers, arrays, output: Output::default(), emitted: 0 };
    for input in inputs.chunks(code.inputs) {
        code.body.iter().for_each(|instr| reference.instr(instr, input));
        reference.output.ends.push(reference.emitted);
    }
    reference.output
}

impl Reference<'_> {
    fn get(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Reg(reg) => self.registers[reg as usize],
            Operand::Const(value) => value,
        }
    }

    fn element(&mut self, array: u32, index: Operand) -> &mut i64 {
        let index = self.get(index) as usize % self.arrays[array as usize].len();
        &mut self.arrays[array as usize][index]
    }

    fn instr(&mut self, instr: &Instr, input: &[u64]) {
        let (to, value) = match *instr {
            Instr::Input { to, word } => (to, input[word as usize] as i64),
            Instr::Unary { to, op, a } => (to, op.apply(self.get(a))),
            Instr::Binary { to, op, a, b } => (to, op.apply(self.get(a), self.get(b))),
            Instr::Select { to, when, then, otherwise } => {
                (to, self.get(if self.get(when) == 1 { then } else { otherwise }))
            }
            Instr::Lookup { to, table, index } => {
                let table = &self.code.tables[table as usize];
                (to, table.get(self.get(index) as usize % padded(table.len())).copied().unwrap_or(0))
            }
            Instr::Load { to, array, index } => (to, *self.element(array, index)),
            _ => return self.effect(instr, input),
        };
        self.registers[to as usize] = value;
    }

    fn effect(&mut self, instr: &Instr, input: &[u64]) {
        match *instr {
            Instr::Store { when, array, index, value } if self.get(when) == 1 => {
                *self.element(array, index) = self.get(value);
            }
            Instr::Spread { when, array, neighbours, start } if self.get(when) == 1 => {
                let start = self.get(start);
                let nodes = &mut self.arrays[array as usize][..self.code.arrays[array as usize]];
                spread(nodes, &self.code.tables[neighbours as usize], start, &mut Vec::new());
            }
            Instr::Loop { enter, ref carried, ref body, again } => {
                carried.iter().for_each(|carry| self.registers[carry.reg as usize] = self.get(carry.first));
                let mut going = self.get(enter) == 1;
                while going {
                    body.iter().for_each(|instr| self.instr(instr, input));
                    going = self.get(again) == 1;
                    let next: Vec<i64> = carried.iter().map(|carry| self.get(carry.next)).collect();
                    carried
                        .iter()
                        .zip(next)
                        .for_each(|(carry, next)| self.registers[carry.reg as usize] = next);
                }
            }
            Instr::Emit { when, ref row } if self.get(when) == 1 => {
                row.iter().for_each(|&word| self.output.rows.push(self.get(word) as u64));
                self.emitted += 1;
            }
            Instr::Signal { when, value } if self.get(when) == 1 => {
                self.output.signals.push((self.output.ends.len() as u32, self.get(value)));
            }
            _ => {}
        }
    }
}
