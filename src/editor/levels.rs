//! The levels drawn in a document, and what solving one says about it.

use std::ops::Range;

use super::Document;
use crate::analysis::{Verdict, check_claims};
use crate::diagnostic::Diagnostic;
use crate::engine::{Instance, Outcome, SolveOptions};
use crate::level::{self, Level, Shelf};
use crate::program::LevelSource;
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
    /// A rule that went wrong, or the claims that are false.
    pub problems: Vec<Diagnostic>,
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
    /// Solves it and checks its claims, each within the limits of `options`.
    pub fn assess(&self, options: &SolveOptions) -> Assessment {
        let instance = match Instance::new(&self.puzzle, &self.level) {
            Ok(instance) => instance,
            Err(error) => return self.failed(error),
        };
        let summary = match instance.solve(instance.start(), options).outcome {
            Outcome::Solved(solution) => format!("shortest: {}", solution.cost),
            Outcome::Unsolvable => "unsolvable".into(),
            Outcome::Cut { at_least, .. } => {
                return Assessment {
                    summary: format!("at least {at_least}, search stopped"),
                    problems: Vec::new(),
                };
            }
            Outcome::Error(error) => return self.failed(error.diagnostic),
        };
        let verdicts = check_claims(&self.puzzle, &self.level, &instance, options);
        Assessment { summary, problems: verdicts.iter().filter_map(Verdict::diagnostic).collect() }
    }

    fn failed(&self, error: Diagnostic) -> Assessment {
        let level = Place { file: self.puzzle.program.sources.files[0].clone(), range: self.heading.clone() };
        Assessment { summary: "error".into(), problems: vec![error.at(level, "in this level")] }
    }
}
