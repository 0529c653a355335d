//! Writes steps as a function that runs one group of inputs.

use super::allocate::{Allocator, Snapshot};
use super::encode::{self, ALL, Integer, Lanes, Place};
use super::steps::{Action, Step, Steps};
use super::target::{Operands, Rows, Target};
use super::{Area, SIGNAL_WORDS, bytes};

struct Writer<'a> {
    registers: Allocator<'a>,
    rows: Rows<'a>,
    /// The registers at the start of each open loop or branch, and where its body starts.
    open: Vec<(Snapshot, usize)>,
}

/// The machine code, and how many words of work area it uses.
pub fn write<T: Target>(steps: &mut Steps, area: &Area) -> (Vec<u8>, usize) {
    let rows = Rows { area, constants: T::row_constants(steps) };
    let registers = Allocator::new(steps, T::SPARE, bytes(area.slots));
    let mut writer = Writer { registers, rows, open: Vec::new() };
    let tags = Place::At(Integer::Tags, 0);
    writer.registers.assembler.vector(encode::half(encode::LOAD), T::TAGS, 0, tags, ALL);
    for (at, step) in steps.steps.iter().enumerate() {
        if writer.registers.begin(at) {
            writer.step::<T>(step);
        }
    }
    let Allocator { mut assembler, slots_end, .. } = writer.registers;
    assembler.vector(encode::half(encode::STORE), T::TAGS, 0, tags, ALL);
    assembler.finish();
    (assembler.bytes, slots_end as usize / 8)
}

impl Writer<'_> {
    fn operands(&mut self, step: &Step) -> Operands {
        let registers = &mut self.registers;
        let first = step.first.map_or(0, |value| registers.fetch(value));
        let mask = step.mask.map_or(0, |value| registers.fetch(value));
        let last = step.last.map_or(Place::Register(0), |value| match step.action {
            Action::Vector { opcode, .. } if !opcode.reads_memory(registers.assembler.lanes) => {
                Place::Register(registers.fetch(value))
            }
            _ => registers.locate(value),
        });
        // This writes to its result before it has read its operand.
        let is_early = matches!(step.action, Action::PermuteTwo(..));
        let early = is_early.then(|| registers.result());
        registers.release();
        let to = early.or_else(|| step.result.map(|_| registers.result())).unwrap_or(0);
        Operands { to, first, last, mask }
    }

    fn step<T: Target>(&mut self, step: &Step) {
        let operands @ Operands { to, first, last, mask } = self.operands(step);
        let registers = &mut self.registers;
        let assembler = &mut registers.assembler;
        match step.action {
            Action::Vector { opcode, memory, zeroes_others } => {
                assembler.vector(opcode, to, first, memory.unwrap_or(last), Lanes { mask, zeroes_others });
            }
            Action::Signal => {
                let count = Place::At(Integer::Work, 0);
                let record = |word| Place::Indexed(Integer::Spare, 3, bytes(Area::SIGNALS + word));
                assembler.test(mask);
                let skip = assembler.skip_if_none();
                assembler.load(Integer::Spare, count);
                assembler.store_lanes(mask, record(0));
                assembler.vector(encode::STORE, first, 0, record(1), ALL);
                assembler.add(count, SIGNAL_WORDS as u32);
                assembler.land(skip);
            }
            Action::Enter => {
                assembler.test(mask);
                let body = assembler.skip_if_none();
                self.open.push((registers.snapshot(), body));
            }
            Action::Close => self.close(step.mask.map(|_| mask)),
            Action::Rejoin => registers.sweep(),
            action => {
                T::write(assembler, action, operands, &self.rows);
                let changed = match action {
                    Action::Keep => step.first,
                    Action::Narrow => step.mask,
                    _ => None,
                };
                changed.into_iter().for_each(|value| registers.update(value));
            }
        }
    }

    fn close(&mut self, again: Option<u8>) {
        let (snapshot, body) = self.open.pop().expect("a loop is open");
        again.into_iter().for_each(|mask| self.registers.assembler.test(mask));
        self.registers.restore(&snapshot);
        if again.is_some() {
            self.registers.assembler.repeat_if_any(body);
        }
        self.registers.assembler.land(body);
    }
}
