//! A loaded puzzle: its rules and its levels.

use std::sync::Arc;

use crate::program::Program;

/// The checked rules of one game. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) program: Arc<Program>,
}
