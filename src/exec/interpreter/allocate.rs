//! Shares registers between values that are not live together, so that they all stay in cache.
//!
//! It walks backwards: a value takes a register at its last use, and frees it where it is set.

use super::flatten::{CONSTANT, Flat, NOTHING, Value};
use super::op::{Kind, Op};
use super::registers::{Layout, Source};
use crate::ir::Code;

struct Allocator<'a> {
    flat: &'a Flat,
    outputs: usize,
    layout: Layout,
    held: Vec<Option<Source>>,
    free: Vec<Source>,
    /// The operation that sets each value.
    set_at: Vec<u32>,
    /// Stands for an absent operand, and takes results that nothing reads.
    spare: Source,
}

/// The operations, the operands of their rows, and the registers that those name.
pub fn allocate(flat: &Flat, code: &Code) -> (Vec<Op<Source>>, Vec<Source>, Layout) {
    let mut allocator = Allocator::new(flat, code.outputs);
    let mut emitted = vec![allocator.spare; flat.emitted.len()];
    let mut ops: Vec<_> = (0..flat.ops.len()).rev().map(|at| allocator.op(at, &mut emitted)).collect();
    ops.reverse();
    (ops, emitted, allocator.layout)
}

impl<'a> Allocator<'a> {
    fn new(flat: &'a Flat, outputs: usize) -> Self {
        let mut set_at = vec![0; flat.registers];
        for (at, op) in flat.ops.iter().enumerate().filter(|(_, op)| op.to != NOTHING) {
            set_at[op.to as usize] = at as u32;
        }
        let mut layout = Layout::new(flat.constants.clone());
        let spare = layout.add_register();
        Self { flat, outputs, layout, held: vec![None; flat.registers], free: Vec::new(), set_at, spare }
    }

    fn op(&mut self, at: usize, emitted: &mut [Source]) -> Op<Source> {
        let op = self.flat.ops[at];
        let to = self.release(op.to);
        match op.kind {
            Kind::Repeat => self.hold_through_loop(op.detail as usize, at),
            Kind::Emit => {
                let row = &mut emitted[op.detail as usize..];
                row.iter_mut().zip(self.row(&op)).for_each(|(source, &value)| *source = self.hold(value));
            }
            _ => {}
        }
        Op { kind: op.kind, detail: op.detail, to, from: op.from.map(|value| self.hold(value)) }
    }

    /// What a loop reads from outside itself must last until its final pass.
    fn hold_through_loop(&mut self, start: usize, end: usize) {
        for op in &self.flat.ops[start..end] {
            for &value in op.from.iter().chain(self.row(op)) {
                if value & CONSTANT == 0 && (self.set_at[value as usize] as usize) < start {
                    self.hold(value);
                }
            }
        }
    }

    fn row(&self, op: &Op<Value>) -> &'a [Value] {
        if op.kind == Kind::Emit { &self.flat.emitted[op.detail as usize..][..self.outputs] } else { &[] }
    }

    #[inline]
    fn hold(&mut self, value: Value) -> Source {
        match value {
            NOTHING => self.spare,
            CONSTANT.. => self.layout.constant((value - CONSTANT) as usize),
            _ => *self.held[value as usize]
                .get_or_insert_with(|| self.free.pop().unwrap_or_else(|| self.layout.add_register())),
        }
    }

    fn release(&mut self, value: Value) -> Source {
        let held = self.held.get_mut(value as usize).and_then(Option::take);
        self.free.extend(held);
        held.unwrap_or(self.spare)
    }
}
