//! Stands in for a contest's program.

use std::sync::Arc;

use super::{Instance, Outcome, Report, SolveOptions, written};

use crate::diagnostic::Diagnostic;
use crate::level::Settings;
use crate::lower::{self, Answer};
use crate::puzzle::{Common, Puzzle};

/// One `answer` of a `judge` block: a level to solve, and how to write the result. It is `Send`.
pub struct Question(Answer, Arc<Common>);

/// Runs the puzzle's `judge` block over `input`, and hands over each `answer` as it is reached.
pub fn judge(
    puzzle: &Puzzle,
    settings: &Settings,
    input: &str,
    ask: &mut dyn FnMut(Question),
) -> Result<(), Diagnostic> {
    lower::judge(&puzzle.program, &settings.values, input, &mut |answer| {
        ask(Question(answer, puzzle.common.clone()))
    })
}

impl Question {
    /// Solves the level. The line to print comes with a report that is solved or unsolvable.
    pub fn answer(&self, options: &SolveOptions) -> (Report, Option<String>) {
        self.try_answer(options).unwrap_or_else(|error| (error.into(), None))
    }

    /// Its level, ready to play.
    pub fn instance(&self) -> Result<Instance, Diagnostic> {
        let Self(answer, common) = self;
        Instance::started(lower::draw(answer.program(), &answer.level(), &answer.additions)?, common)
    }

    fn try_answer(&self, options: &SolveOptions) -> Result<(Report, Option<String>), Diagnostic> {
        let (answer, instance) = (&self.0, self.instance()?);
        let report = match answer.within.map(u64::try_from).transpose() {
            Ok(within) => instance.solve(instance.start(), &SolveOptions { within, ..options.clone() }),
            Err(_) => Report { outcome: Outcome::Unsolvable, states: 0 },
        };
        let line = match &report.outcome {
            Outcome::Solved(found) => {
                Some(answer.line(Some((found.cost, written(found.steps.iter().map(|step| &step.label)))))?)
            }
            Outcome::Unsolvable => Some(answer.line(None)?),
            Outcome::Cut { .. } | Outcome::Error(_) => None,
        };
        Ok((report, line))
    }
}
