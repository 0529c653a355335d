//! Vector instructions on any number of registers.

use rustc_hash::FxHashMap;

use super::bytes;
use super::encode::{self, Integer, MaskOpcode, Opcode, Place};

/// A register that has yet to be given a real one. It is the number of the step that sets it.
pub type Virtual = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Vector,
    Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(Virtual),
    Constant(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    /// What it sets. A step that sets nothing has an effect instead.
    pub result: Option<Class>,
    pub first: Option<Virtual>,
    pub last: Option<Virtual>,
    pub mask: Option<Virtual>,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// `memory` takes the place of `last`.
    Vector {
        opcode: Opcode,
        memory: Option<Place>,
        zeroes_others: bool,
    },
    Mask(MaskOpcode),
    /// Element `first` of the two vectors at this offset in the pool.
    PermuteTwo(Opcode, u32),
    /// Word `first` of the table that the pool points to at this offset.
    GatherWord(u32),
    /// Likewise element `first`, of `1 << scale` bytes, in the low bits of each lane.
    Gather {
        table: u32,
        scale: u8,
    },
    /// `last` in the chosen lanes, and `first` in the others.
    Blend,
    /// Appends the chosen lanes of `first` to this column.
    Column(usize),
    /// Ends a row.
    Row,
    Signal,
    /// Skips to the matching `Close` if the mask has no lane.
    Enter,
    /// Sets the chosen lanes of `first` to those of `last`.
    Keep,
    /// Takes the lanes that `last` lacks out of the mask.
    Narrow,
    /// With a mask, goes back to the step after `Enter` if that has a lane.
    Close,
    /// Follows `Close`. What a loop reads from outside itself lasts until here.
    Rejoin,
}

impl Step {
    pub fn new(action: Action) -> Self {
        Self { action, result: None, first: None, last: None, mask: None }
    }

    pub fn operands(&self) -> [Option<Virtual>; 3] {
        [self.first, self.last, self.mask]
    }
}

pub struct Steps {
    pub lanes: usize,
    pub steps: Vec<Step>,
    /// Constants and small tables.
    pub pool: Vec<u64>,
    constants: FxHashMap<i64, u32>,
}

impl Steps {
    pub fn new(lanes: usize) -> Self {
        Self { lanes, steps: Vec::new(), pool: Vec::new(), constants: FxHashMap::default() }
    }

    pub fn push(&mut self, step: Step) -> Virtual {
        self.steps.push(step);
        self.steps.len() as Virtual - 1
    }

    /// Where the pool holds a constant.
    pub fn constant(&mut self, constant: i64) -> u32 {
        *self.constants.entry(constant).or_insert_with(|| {
            let copies = if encode::is_evex(self.lanes) { 1 } else { self.lanes };
            self.pool.extend(std::iter::repeat_n(constant as u64, copies));
            bytes(self.pool.len() - copies)
        })
    }

    /// Adds whole vectors to the pool, and gives where.
    pub fn table(&mut self, vectors: &[u8]) -> u32 {
        let start = self.pool.len().next_multiple_of(self.lanes);
        self.pool.resize(start, 0);
        self.pool.extend(vectors.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word)));
        bytes(start)
    }

    /// Reads `memory` as its last operand.
    pub fn on_memory(&mut self, opcode: Opcode, first: Option<Virtual>, memory: Place) -> Virtual {
        let action = Action::Vector { opcode, memory: Some(memory), zeroes_others: false };
        self.push(Step { result: Some(Class::Vector), first, ..Step::new(action) })
    }

    pub fn vector(&mut self, opcode: Opcode, first: Option<Source>, last: Source) -> Step {
        let first = first.map(|first| self.register(first));
        let (last, memory) = match last {
            Source::Register(last) => (Some(last), None),
            Source::Constant(_) if !opcode.reads_memory(self.lanes) => (Some(self.register(last)), None),
            Source::Constant(last) => (None, Some(Place::Splat(Integer::Pool, self.constant(last)))),
        };
        let action = Action::Vector { opcode, memory, zeroes_others: false };
        Step { action, result: Some(Class::Vector), first, last, mask: None }
    }

    pub fn register(&mut self, source: Source) -> Virtual {
        match source {
            Source::Register(register) => register,
            Source::Constant(_) => self.copy(None, source),
        }
    }

    /// With eight lanes it may have a mask, outside which it is zero.
    pub fn copy(&mut self, mask: Option<Virtual>, source: Source) -> Virtual {
        let (opcode, last, memory) = match source {
            Source::Register(last) => (encode::LOAD, Some(last), None),
            Source::Constant(last) => {
                (encode::BROADCAST, None, Some(Place::At(Integer::Pool, self.constant(last))))
            }
        };
        let action = Action::Vector { opcode, memory, zeroes_others: mask.is_some() };
        self.push(Step { action, result: Some(Class::Vector), first: None, last, mask })
    }

    pub fn unary(&mut self, opcode: Opcode, a: Source) -> Source {
        let step = self.vector(opcode, None, a);
        Source::Register(self.push(step))
    }

    pub fn binary(&mut self, opcode: Opcode, a: Source, b: Source) -> Source {
        let step = self.vector(opcode, Some(a), b);
        Source::Register(self.push(step))
    }
}
