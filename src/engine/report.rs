//! What a search for a solution is asked, and what it answers.

use super::Step;
use crate::diagnostic::{Diagnostic, printable};
use crate::search::{Budget, Cutoff};

/// How to search. Both ways give the same cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Every sound shortcut.
    #[default]
    Auto,
    /// No bounds and no pruning.
    Bfs,
}

/// The default is one thread and no limit.
#[derive(Clone, Default)]
pub struct SolveOptions {
    pub strategy: Strategy,
    /// Threads, memory and time.
    pub budget: Budget,
    /// Solutions that cost more do not count.
    pub within: Option<u64>,
    /// Gives up past this many states; unlike a timeout, at the same point on every run.
    pub max_states: Option<u64>,
}

/// How a search ended, and how many states it stored.
#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    pub states: u64,
}

/// How a search ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    Solved(Solution),
    /// It is proved that there is no solution, or none [`within`](SolveOptions::within) the cost asked for.
    Unsolvable,
    /// A limit ended it. No solution costs less than `at_least`.
    Cut {
        cutoff: Cutoff,
        at_least: u64,
    },
    /// A rule went wrong, or the level is past a limit.
    Error(Box<RuleError>),
}

/// Moves that win at the least cost.
#[derive(Clone, Debug)]
pub struct Solution {
    pub cost: u64,
    pub steps: Vec<Step>,
}

/// A rule that went wrong in the position that `steps` lead to.
#[derive(Clone, Debug)]
pub struct RuleError {
    pub diagnostic: Diagnostic,
    pub steps: Vec<Step>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { outcome: Outcome::Error(RuleError { diagnostic, steps: Vec::new() }.into()), states: 0 }
    }
}

/// The labels of moves on one line. Labels of one letter stand with no space between them.
pub fn written<'a>(labels: impl IntoIterator<Item = &'a String>) -> String {
    let labels: Vec<_> = labels.into_iter().map(|label| printable(label)).collect();
    labels.join(if labels.iter().all(|label| label.chars().count() == 1) { "" } else { " " })
}
