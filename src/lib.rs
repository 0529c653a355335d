//! Grid puzzles from their rules: load a puzzle, list its levels, step a position, solve.
//!
//! A [`Puzzle`] holds checked rules and lists its levels. An [`Instance`] is one level under those
//! rules, to play or to solve. Nothing here reads a file or prints. Rules are inlined by recursion, so
//! give a thread that loads other people's puzzles a stack of [`STACK_BYTES`].
//!
//! ```
#![doc = include_str!("../examples/solve.rs")]
//! ```

mod analysis;
mod bound;
pub mod bundled;
mod check;
mod diagnostic;
pub mod editor;
mod engine;
mod exec;
mod generate;
mod ir;
mod level;
mod lower;
mod optimise;
pub mod play;
#[cfg(feature = "playground")]
mod playground;
mod program;
mod puzzle;
mod rules;
pub mod scene;
mod search;
mod source;
mod syntax;

pub use analysis::{
    Analysis, AnalyzeOptions, Finding, FirstMove, Unanswered, Verdict, analyze, check_claims,
};
pub use check::Files;
pub use diagnostic::{Diagnostic, nearest, printable};
pub use engine::{
    Attempt, Event, Instance, Look, MoveArgument, Outcome, PieceView, Position, Question, Report, RuleError,
    Solution, SolveOptions, Status, Step, Strategy, View, judge, written,
};
pub use generate::{Harvest, Wish, generate};
pub use level::{Entry, Level, MAX_FILE_BYTES, Map, Settings};
pub use puzzle::{NoFiles, Puzzle};
pub use search::{Budget, Count, Cutoff, Progress, STACK_BYTES, Seat};
pub use source::{Place, SourceFile};
pub use syntax::format;
