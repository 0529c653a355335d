//! The levels drawn in a document, and what solving one says about it.

use std::ops::Range;

use super::Document;
use crate::diagnostic::Diagnostic;
use crate::engine::{Instance, Outcome, SolveOptions};
use crate::level::{self, Level, Shelf};
use crate::program::{ClaimKind, LevelSource};
use crate::puzzle::Puzzle;
use crate::source::Place;

/// A level drawn in a document. It is `Send`, so that it can be solved in the background.
#[derive(Clone, Debug)]
pub struct OwnLevel {
    /// From the word `level` to the quotes that open its map.
    pub heading: Range<usize>,
    puzzle: Puzzle,
    level: Level,
}

/// What solving a level showed.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// A few words to show beside it, such as `shortest: 12`.
    pub summary: String,
    /// A rule that went wrong, or an `expect` that the answer contradicts.
    pub problem: Option<Diagnostic>,
}

impl Document {
    pub(super) fn read_levels(&mut self, puzzle: Puzzle) {
        let shelf = Shelf::new(&self.program, self.file().clone());
        for (index, source) in self.program.levels.iter().enumerate() {
            let LevelSource::Inline { name, span, map, .. } = source else { continue };
            let heading = span.start as usize..map.start as usize;
            match level::inline_entry(&shelf, index, name.clone()).level() {
                Ok(level) => self.levels.push(OwnLevel { heading, puzzle: puzzle.clone(), level }),
                Err(error) => self.diagnostics.push(error),
            }
        }
        self.puzzle = Some(puzzle);
    }
}

impl OwnLevel {
    /// Solves it within the limits of `options`.
    pub fn assess(&self, options: &SolveOptions) -> Assessment {
        let instance = match Instance::new(&self.puzzle, &self.level) {
            Ok(instance) => instance,
            Err(error) => return self.failed(error),
        };
        match instance.solve(instance.start(), options).outcome {
            Outcome::Solved(solution) => {
                self.settled(format!("shortest: {}", solution.cost), Some(solution.cost))
            }
            Outcome::Unsolvable => self.settled("unsolvable".into(), None),
            Outcome::Cut { at_least, .. } => {
                Assessment { summary: format!("at least {at_least}, search stopped"), problem: None }
            }
            Outcome::Error(error) => self.failed(error.diagnostic),
        }
    }

    fn failed(&self, error: Diagnostic) -> Assessment {
        let level = Place { file: self.puzzle.program.sources.files[0].clone(), range: self.heading.clone() };
        Assessment { summary: "error".into(), problem: Some(error.at(level, "in this level")) }
    }

    fn settled(&self, summary: String, cost: Option<u64>) -> Assessment {
        let contradicted = self.level.claims.iter().find(|claim| match claim.kind {
            ClaimKind::Cost(claimed) => cost != Some(claimed),
            ClaimKind::Unsolvable => cost.is_some(),
            _ => false,
        });
        let truth = cost
            .map_or("this level is unsolvable".into(), |cost| format!("the shortest solution costs {cost}"));
        let problem = contradicted
            .map(|claim| Diagnostic::warning(truth).at(self.puzzle.program.sources.place(claim.span), ""));
        Assessment { summary, problem }
    }
}
