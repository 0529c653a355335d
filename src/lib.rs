//! Grid puzzles from their rules: load a puzzle, list its levels, step a position, solve.
#![allow(dead_code)] // SCAFFOLD

pub mod bundled;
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

pub use check::Files;
pub use diagnostic::{Diagnostic, printable};
pub use engine::*;
pub use level::{Level, Map};
pub use puzzle::Puzzle;
pub use search::{Budget, Cutoff, Progress};
pub use source::{Place, SourceFile};
