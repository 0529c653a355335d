//! What a search is asked, and what it answers.

use super::budget::{Budget, Cutoff};
use crate::exec::Machine;
pub use crate::ir::FAULT;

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

/// The bound of a state from which no win is left.
pub const DEAD: u64 = u32::MAX as u64;

#[derive(Clone, Copy)]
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

#[derive(Clone, Debug, PartialEq, Eq)]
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
