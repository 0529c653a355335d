//! Writes steps as a function that runs one group of inputs.

use super::allocate::{Allocator, Snapshot};
use super::encode::{self, Assembler, Integer, Lanes, MaskOpcode, Place};
use super::steps::{Action, Step, Steps};
use super::{Area, LANES, NEXT_ROW, SIGNAL_WORDS};

const SPARE: u8 = 30;
/// Holds the tag that each lane's next row will get.
const TAGS: u8 = 31;
const ALL: Lanes = Lanes { mask: 0, zeroes_others: false };

struct Writer<'a> {
    registers: Allocator<'a>,
    area: &'a Area,
    next_row: Place,
    /// The registers at the start of each open loop or branch, and where its body starts.
    open: Vec<(Snapshot, usize)>,
}

/// The machine code, and how many words of work area it uses.
pub fn write(steps: &mut Steps, area: &Area) -> (Vec<u8>, usize) {
    let next_row = Place::Splat(Integer::Pool, steps.constant(NEXT_ROW.into()));
    let registers = Allocator::new(&steps.steps, bytes(area.slots));
    let mut writer = Writer { registers, area, next_row, open: Vec::new() };
    let tags = Place::At(Integer::Tags, 0);
    writer.registers.assembler.vector(encode::half(encode::LOAD), TAGS, 0, tags, ALL);
    for (at, step) in steps.steps.iter().enumerate() {
        if writer.registers.begin(at) {
            writer.step(step);
        }
    }
    let Allocator { mut assembler, slots_end, .. } = writer.registers;
    assembler.vector(encode::half(encode::STORE), TAGS, 0, tags, ALL);
    assembler.finish();
    (assembler.bytes, slots_end as usize / 8)
}

fn bytes(words: usize) -> u32 {
    8 * words as u32
}

/// Lane by lane, which takes half as long as the gather instruction does on Zen 5.
fn gather(assembler: &mut Assembler, to: u8, indices: u8, table: Place) {
    let index = |lane| Place::At(Integer::Work, bytes(Area::INDICES + lane));
    assembler.vector(encode::STORE, indices, 0, index(0), ALL);
    assembler.load(Integer::Spare, table);
    assembler.load(Integer::Index, index(0));
    assembler.vector(encode::BROADCAST, to, 0, Place::Element, ALL);
    for lane in 1..LANES {
        assembler.load(Integer::Index, index(lane));
        assembler.vector(encode::LOAD_WORD, SPARE, 0, Place::Element, ALL);
        assembler.vector(encode::SLIDE, to, SPARE, Place::Register(to), ALL);
    }
}

impl Writer<'_> {
    fn step(&mut self, step: &Step) {
        let registers = &mut self.registers;
        let first = step.first.map(|value| registers.fetch(value));
        let mask = step.mask.map_or(0, |value| registers.fetch(value));
        let last = step.last.map(|value| registers.locate(value));
        // This writes to its result before it has read its operand.
        let is_early = matches!(step.action, Action::PermuteTwo(..));
        let early = is_early.then(|| registers.result());
        registers.release();
        let to = early.or_else(|| step.result.map(|_| registers.result())).unwrap_or(0);

        let (assembler, chosen) = (&mut registers.assembler, Lanes { mask, zeroes_others: false });
        let (a, b) = (first.unwrap_or(0), last.unwrap_or(Place::Register(0)));
        match step.action {
            Action::Vector { opcode, memory, zeroes_others } => {
                assembler.vector(opcode, to, a, memory.unwrap_or(b), Lanes { mask, zeroes_others });
            }
            Action::Mask(MaskOpcode::Not) => assembler.mask(MaskOpcode::Not, to, None, b),
            Action::Mask(opcode) => assembler.mask(opcode, to, Some(a), b),
            Action::PermuteTwo(opcode, offset) => {
                assembler.vector(encode::LOAD, to, 0, Place::At(Integer::Pool, offset), ALL);
                assembler.vector(opcode, to, a, Place::At(Integer::Pool, offset + 64), ALL);
            }
            Action::Gather(offset) => gather(assembler, to, a, Place::At(Integer::Pool, offset)),
            Action::Column(column) => {
                let end = Place::Indexed(Integer::Rows, 3, bytes(self.area.column(column)));
                assembler.vector(
                    encode::COMPRESS,
                    a,
                    0,
                    Place::Register(SPARE),
                    Lanes { mask, zeroes_others: true },
                );
                assembler.vector(encode::STORE, SPARE, 0, end, ALL);
            }
            Action::Row => {
                let (end, front) =
                    (Place::Indexed(Integer::Rows, 2, bytes(self.area.tags)), Place::Register(SPARE));
                assembler.vector(
                    encode::half(encode::COMPRESS),
                    TAGS,
                    0,
                    front,
                    Lanes { mask, zeroes_others: true },
                );
                assembler.vector(encode::half(encode::STORE), SPARE, 0, end, ALL);
                assembler.vector(encode::ADD_HALVES, TAGS, TAGS, self.next_row, chosen);
                assembler.count_rows(mask);
            }
            Action::Signal => {
                let count = Place::At(Integer::Work, 0);
                let record = |word| Place::Indexed(Integer::Spare, 3, bytes(Area::SIGNALS + word));
                assembler.test(mask);
                let skip = assembler.skip_if_none();
                assembler.load(Integer::Spare, count);
                assembler.mask(MaskOpcode::Store, mask, None, record(0));
                assembler.vector(encode::STORE, a, 0, record(1), ALL);
                assembler.add(count, SIGNAL_WORDS as u32);
                assembler.land(skip);
            }
            Action::Enter => {
                assembler.test(mask);
                let body = assembler.skip_if_none();
                self.open.push((registers.snapshot(), body));
            }
            Action::Keep => {
                assembler.vector(encode::LOAD, a, 0, b, chosen);
                step.first.into_iter().for_each(|value| registers.update(value));
            }
            Action::Narrow => {
                assembler.mask(MaskOpcode::And, mask, Some(mask), b);
                step.mask.into_iter().for_each(|value| registers.update(value));
            }
            Action::Close => self.close(step.mask.map(|_| mask)),
            Action::Rejoin => registers.sweep(),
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
