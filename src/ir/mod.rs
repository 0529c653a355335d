//! The intermediate representation: integers, tables and loops, with nothing of puzzles.

mod code;

pub use code::*;
