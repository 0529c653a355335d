//! One level, ready to play and to solve. This is where lowering, execution and search meet.

mod compiled;
mod escalate;
mod judge;
mod replay;
mod report;
mod solve;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use compiled::{Graph, disagreement};
pub use judge::{Question, judge};
pub use report::{Outcome, Report, RuleError, Solution, SolveOptions, Strategy, written};

use crate::diagnostic::Diagnostic;
use crate::level::Level;
pub(crate) use crate::lower::Watch;
use crate::lower::play::{self, Hint, Player};
pub use crate::lower::play::{Attempt, Event, MoveArgument, Step};
use crate::lower::{self, Fit, Purpose, Setup};
pub use crate::lower::{Look, PieceView, Position, Status, View};
use crate::puzzle::{Common, Puzzle};

/// A level under its puzzle's rules, with `start` run. It is `Send + Sync`, and cloning is cheap.
#[derive(Clone)]
pub struct Instance {
    setup: Arc<Setup>,
    start: Arc<Position>,
    common: Arc<Common>,
}

impl Instance {
    /// Fails if a declaration or `start` goes wrong on this level.
    pub fn new(puzzle: &Puzzle, level: &Level) -> Result<Self, Diagnostic> {
        Self::started(lower::draw(&puzzle.program, level, &[])?, &puzzle.common)
    }

    fn started((setup, drawn): (Setup, Position), common: &Arc<Common>) -> Result<Self, Diagnostic> {
        Ok(Self { start: play::start(&setup, &drawn)?.into(), setup: setup.into(), common: common.clone() })
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The allowed moves.
    pub fn moves(&self, from: &Position) -> Result<Vec<Step>, Diagnostic> {
        self.try_all(from, false)?.into_iter().filter_map(|attempt| attempt.result.transpose()).collect()
    }

    /// Every choice of a move, with what its rules did.
    pub fn attempts(&self, from: &Position) -> Result<Vec<Attempt>, Diagnostic> {
        self.try_all(from, true)
    }

    fn try_all(&self, from: &Position, traces: bool) -> Result<Vec<Attempt>, Diagnostic> {
        let mut attempts = Vec::new();
        let take = &mut |attempt| {
            attempts.push(attempt);
            ControlFlow::Continue(())
        };
        play::attempts(&self.setup, from, &mut Player { traces, hint: &Hint::default(), take })?;
        Ok(attempts)
    }

    /// The position in plain terms, for drawing.
    pub fn view(&self, position: &Position) -> View {
        lower::view(&self.setup, position)
    }

    /// Compiles the rules and tries each first move, to find the errors that need no search.
    pub fn check(&self) -> Result<(), Diagnostic> {
        if self.start.status() == Status::Playing {
            self.moves(&self.start)?;
            lower::compile(&self.setup, &self.start, Purpose::Solve(None), Fit::Level, &|_| false)?;
        }
        Ok(())
    }
}
