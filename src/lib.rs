//! Grid puzzles from their rules: load a puzzle, list its levels, step a position, solve.
#![allow(dead_code)] // SCAFFOLD

mod check;
mod diagnostic;
mod engine;
mod exec;
mod ir;
mod level;
mod lower;
mod program;
mod puzzle;
mod search;
mod source;

pub use diagnostic::Diagnostic;
pub use engine::*;
pub use level::{Level, Map};
pub use puzzle::Puzzle;
pub use search::{Budget, Cutoff, Progress};
