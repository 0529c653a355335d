//! Questions about a whole level: what can be reached, and whether its author's claims hold.

mod claims;
mod territory;

pub use self::claims::{Finding, Verdict, check_claims};
pub(crate) use self::territory::Territory;
use crate::diagnostic::Diagnostic;
use crate::engine::{Instance, RuleError, Solution, SolveOptions};
use crate::search::{Count, Cutoff, Scope};

/// What [`analyze`] is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnalyzeOptions {
    /// Plays on from solved positions.
    pub past_goal: bool,
    /// How many shortest solutions to list.
    pub solutions: usize,
}

/// Everything that can be reached in a level.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The start and the solved ones included.
    pub positions: u64,
    /// How many positions are each number of moves from the start.
    pub depths: Vec<u64>,
    /// Positions from which no win is left.
    pub dead_ends: u64,
    /// The least cost of a solution.
    pub cost: Option<u64>,
    /// How many sequences of moves solve it at that cost.
    pub shortest_solutions: Count,
    /// The moves of as many of them as were asked for, those of the fewest moves first.
    pub solutions: Vec<Vec<String>>,
    pub first_moves: Vec<FirstMove>,
}

/// A move that is allowed at the start.
#[derive(Clone, Debug)]
pub struct FirstMove {
    pub label: String,
    /// The least cost of a solution that begins with it, if any does.
    pub cost: Option<u64>,
}

/// Why a question has no answer.
#[derive(Clone, Debug)]
pub enum Unanswered {
    Cut { cutoff: Cutoff, states: u64, at_least: u64 },
    Error(Box<RuleError>),
}

impl From<Diagnostic> for Unanswered {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(Box::new(RuleError { diagnostic, steps: Vec::new() }))
    }
}

/// Explores every position that can be reached. It meets every rule error that play could.
pub fn analyze(
    instance: &Instance,
    wanted: AnalyzeOptions,
    options: &SolveOptions,
) -> Result<Analysis, Unanswered> {
    let scope = if wanted.past_goal { Scope::PastGoal } else { Scope::ToGoal };
    let Some(territory) = Territory::explore(instance, scope, options)? else { return Ok(lost_at_once()) };
    let atlas = &territory.atlas;
    let labels =
        |found: Result<Solution, Unanswered>| Ok(found?.steps.into_iter().map(|step| step.label).collect());
    Ok(Analysis {
        positions: atlas.nodes(),
        depths: atlas.depths(),
        dead_ends: atlas.dead_ends(),
        cost: atlas.least_cost(),
        shortest_solutions: atlas.shortest_solutions.clone(),
        solutions: territory
            .solutions()
            .take(wanted.solutions)
            .map(labels)
            .collect::<Result<_, Unanswered>>()?,
        first_moves: territory.first_moves()?,
    })
}

fn lost_at_once() -> Analysis {
    Analysis {
        positions: 1,
        depths: vec![1],
        dead_ends: 1,
        cost: None,
        shortest_solutions: Count::ZERO,
        solutions: Vec::new(),
        first_moves: Vec::new(),
    }
}
