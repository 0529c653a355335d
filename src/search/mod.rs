//! Shortest paths over packed states. It sees rows of words and nothing of puzzles.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::exec::{Backend, Machine};

/// A graph, as code that maps a state to its successors.
pub struct Space {
    /// Words in a state, at least one.
    pub words: usize,
    /// How many low bits of the first word are in use, at most 63. The lowest change most often.
    pub first_word_bits: u32,
    /// What every move costs, if all cost the same and that is not 0.
    pub uniform_cost: Option<u32>,
    /// Emits a row for each move that does not win: the state, then its cost unless that is uniform.
    /// Signals the cost of each move that wins, and [`FAULT`] if a rule goes wrong in this state.
    pub successors: Machine,
}

pub const FAULT: i64 = -1;

/// The bound of a state from which no win is left.
pub const DEAD: u64 = u32::MAX as u64;

/// What one search may spend, and how it is watched. Clones share their memory and their threads.
#[derive(Clone, Default)]
pub struct Budget {
    pub timeout: Option<Duration>,
    /// Set from outside to end the search.
    pub cancel: Arc<AtomicBool>,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Budget {
    /// Searches under clones of the result use `threads` cores and `memory` bytes between them.
    pub fn new(_threads: usize, _memory: usize) -> Self {
        todo!("SCAFFOLD")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// No solution costs less.
    pub at_least: u64,
    pub states: u64,
    pub bytes: usize,
}

/// Why a search ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutoff {
    Time,
    Memory,
    Cancelled,
    /// As many states as the caller allowed.
    States,
}

pub struct Request<'a> {
    pub space: &'a Space,
    pub start: &'a [u64],
    /// Emits one word for each state: a consistent lower bound on the cost still to pay, or [`DEAD`].
    pub bound: Option<&'a Machine>,
    /// Solutions that cost more do not count.
    pub within: Option<u64>,
    pub budget: &'a Budget,
    /// When the level's clock started, for the timeout.
    pub started: web_time::Instant,
}

pub enum Ending {
    /// The states from the start to the one that has the winning move.
    Solved {
        cost: u64,
        path: Vec<Vec<u64>>,
    },
    Unsolvable,
    /// The states from the start to one in which a rule goes wrong.
    Fault {
        path: Vec<Vec<u64>>,
    },
    Cut(Cutoff),
}

/// A search that can be paused. What it finds depends on its request alone.
pub struct Search<'a> {
    request: Request<'a>,
}

impl<'a> Search<'a> {
    pub fn new(request: Request<'a>) -> Self {
        Self { request }
    }

    /// Goes on until the end, or until about `states` are stored in all, which is [`Cutoff::States`].
    pub fn run(&mut self, _states: u64) -> Ending {
        let _ = Backend::Auto;
        todo!("SCAFFOLD")
    }

    pub fn progress(&self) -> Progress {
        todo!("SCAFFOLD")
    }

    /// Up to `count` states, end to end, spread evenly over those that wait to be expanded.
    pub fn sample(&self, _count: usize) -> Vec<u64> {
        todo!("SCAFFOLD")
    }

    /// For each value of `at_least` so far, in order, that value and how many states were stored by then.
    pub fn growth(&self) -> &[(u64, u64)] {
        todo!("SCAFFOLD")
    }
}
