//! Everything that a move can assign, with a trail by which a branch is undone.

use crate::ir::{FALSE, TRUE, Val};
use crate::lower::value::Value;
use crate::program::VarId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// How the move has fared. Unlike the rest, this still matters once the move has ended.
    Fate(usize),
    State(usize),
    Local(usize),
}

impl Key {
    /// The move has not been refused, lost or won.
    pub const ALIVE: Self = Self::Fate(0);
    pub const FAULT: Self = Self::Fate(1);
    /// A `win` ran; the cost then, and the packed state if that is wanted.
    pub const WON: Self = Self::Fate(2);
    pub const WON_COST: Self = Self::Fate(3);
    pub const WON_STATE: Self = Self::Fate(4);

    pub const TILES: Self = Self::State(0);
    /// A bit for each cell that a solid piece covers, if the layout keeps those.
    pub const OCCUPIED: Self = Self::State(1);
    /// The rule that a claim is about has run.
    pub const WATCHED: Self = Self::State(2);
    /// How much of a judge's input has been read.
    pub const INPUT: Self = Self::State(3);

    pub const COST: Self = Self::Local(0);
    pub const LABEL: Self = Self::Local(1);
    /// A `break` ran, and its loop has not ended yet.
    pub const BROKE: Self = Self::Local(2);

    pub fn var(var: VarId) -> Self {
        Self::State(4 + var)
    }

    pub fn is_fate(self) -> bool {
        matches!(self, Self::Fate(_))
    }
}

/// The last value written to each key, in the order of the keys.
pub type Writes = Vec<(Key, Value)>;

pub struct Store {
    fate: Vec<Value>,
    state: Vec<Value>,
    locals: Vec<Value>,
    trail: Vec<(Key, Value)>,
    open_marks: usize,
    /// The keys that were read, while someone wants to know.
    pub reads: Option<Vec<Key>>,
}

pub struct Mark {
    trail: usize,
    locals: usize,
}

impl Store {
    pub fn new() -> Self {
        let (no, one) = (Value::Bool(FALSE), Value::Int(Val::Const(1)));
        Self {
            fate: vec![Value::Bool(TRUE), no.clone(), no.clone(), one.clone(), Value::Nothing],
            state: vec![Value::Nothing, Value::Nothing, no.clone(), Value::Int(Val::Const(0))],
            locals: vec![one, Value::Text(None), no],
            trail: Vec::with_capacity(16),
            open_marks: 0,
            reads: None,
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> &Value {
        match key {
            Key::Fate(index) => &self.fate[index],
            Key::State(index) => &self.state[index],
            Key::Local(index) => &self.locals[index],
        }
    }

    fn replace(&mut self, key: Key, value: Value) -> Value {
        let place = match key {
            Key::Fate(index) => &mut self.fate[index],
            Key::State(index) => &mut self.state[index],
            Key::Local(index) => &mut self.locals[index],
        };
        std::mem::replace(place, value)
    }

    pub fn set(&mut self, key: Key, value: Value) {
        let old = self.replace(key, value);
        if self.open_marks > 0 {
            self.trail.push((key, old));
        }
    }

    pub fn reserve_state(&mut self, more: usize) {
        self.state.reserve(more);
    }

    /// Gives its index, for [`Key::State`].
    pub fn add_state(&mut self, value: Value) -> usize {
        self.state.push(value);
        self.state.len() - 1
    }

    pub fn drop_state_from(&mut self, index: usize) {
        self.state.truncate(index);
    }

    pub fn add_local(&mut self, value: Value) -> Key {
        self.locals.push(value);
        Key::Local(self.locals.len() - 1)
    }

    pub fn locals(&self) -> usize {
        self.locals.len()
    }

    pub fn drop_locals_from(&mut self, index: usize) {
        self.locals.truncate(index);
    }

    pub fn mark(&mut self) -> Mark {
        self.open_marks += 1;
        Mark { trail: self.trail.len(), locals: self.locals.len() }
    }

    /// Goes back to the mark, and gives what was written since to all that is older than it.
    pub fn undo(&mut self, mark: Mark) -> Writes {
        self.open_marks -= 1;
        self.locals.truncate(mark.locals);
        let mut writes = Writes::new();
        while self.trail.len() > mark.trail {
            match self.trail.pop() {
                Some((Key::Local(index), _)) if index >= mark.locals => {}
                Some((key, old)) => writes.push((key, self.replace(key, old))),
                None => {}
            }
        }
        writes.sort_by_key(|(key, _)| *key);
        writes.dedup_by_key(|(key, _)| *key);
        writes
    }

    pub fn redo(&mut self, writes: Writes) {
        writes.into_iter().for_each(|(key, value)| self.set(key, value));
    }
}
