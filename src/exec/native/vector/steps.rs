//! Vector instructions on any number of registers.

use rustc_hash::FxHashMap;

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
    Gather(u32),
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

#[derive(Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// Constants and small tables.
    pub pool: Vec<u64>,
    constants: FxHashMap<i64, u32>,
}

impl Steps {
    pub fn push(&mut self, step: Step) -> Virtual {
        self.steps.push(step);
        self.steps.len() as Virtual - 1
    }

    /// Where the pool holds a constant.
    pub fn constant(&mut self, constant: i64) -> u32 {
        *self.constants.entry(constant).or_insert_with(|| {
            self.pool.push(constant as u64);
            8 * (self.pool.len() as u32 - 1)
        })
    }

    /// Reads `memory` as its last operand.
    pub fn on_memory(&mut self, opcode: Opcode, first: Option<Virtual>, memory: Place) -> Virtual {
        let action = Action::Vector { opcode, memory: Some(memory), zeroes_others: false };
        self.push(Step { result: Some(Class::Vector), first, ..Step::new(action) })
    }

    fn vector(&mut self, opcode: Opcode, first: Option<Source>, last: Source) -> Step {
        let first = first.map(|first| self.register(first));
        let (last, memory) = match last {
            Source::Register(last) => (Some(last), None),
            Source::Constant(last) => (None, Some(Place::Splat(Integer::Pool, self.constant(last)))),
        };
        let action = Action::Vector { opcode, memory, zeroes_others: false };
        Step { action, result: Some(Class::Vector), first, last, mask: None }
    }

    pub fn register(&mut self, source: Source) -> Virtual {
        match source {
            Source::Register(register) => register,
            Source::Constant(_) => self.only(None, source),
        }
    }

    /// A copy, which is zero outside `mask`.
    pub fn only(&mut self, mask: Option<Virtual>, source: Source) -> Virtual {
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

    pub fn compare(&mut self, opcode: Opcode, a: Source, b: Source) -> Virtual {
        let step = self.vector(opcode, Some(a), b);
        self.push(Step { result: Some(Class::Mask), ..step })
    }

    pub fn blend(&mut self, mask: Virtual, then: Source, otherwise: Source) -> Source {
        if otherwise == Source::Constant(0) {
            return Source::Register(self.only(Some(mask), then));
        }
        let step = self.vector(encode::BLEND, Some(otherwise), then);
        Source::Register(self.push(Step { mask: Some(mask), ..step }))
    }

    pub fn masks(&mut self, opcode: MaskOpcode, first: Option<Virtual>, last: Option<Virtual>) -> Virtual {
        self.push(Step { result: Some(Class::Mask), first, last, ..Step::new(Action::Mask(opcode)) })
    }

    /// A mask of every lane, or of none.
    pub fn uniform(&mut self, holds: bool) -> Virtual {
        self.masks(if holds { MaskOpcode::Same } else { MaskOpcode::Xor }, None, None)
    }
}
