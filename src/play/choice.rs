//! A move's arguments, sorted by how a player gives them.

use crate::engine::{Attempt, MoveArgument, Step, View};
use crate::scene::Cell;

/// Rows and columns.
pub type Direction = (i64, i64);

/// An argument that is picked on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Piece(usize),
    Cell(Cell),
}

impl Target {
    pub fn cells(self, view: &View) -> Vec<Cell> {
        match self {
            Self::Piece(id) => view
                .pieces
                .iter()
                .filter(|piece| piece.id == id)
                .flat_map(|piece| piece.cells.clone())
                .collect(),
            Self::Cell(cell) => vec![cell],
        }
    }
}

pub struct Choice {
    pub attempt: Attempt,
    pub targets: Vec<Target>,
    pub direction: Option<Direction>,
}

impl Choice {
    pub fn new(attempt: Attempt) -> Self {
        let (mut targets, mut direction) = (Vec::new(), None);
        for argument in &attempt.arguments {
            match *argument {
                MoveArgument::Piece(id) => targets.push(Target::Piece(id)),
                MoveArgument::Cell { row, col } => targets.push(Target::Cell((row, col))),
                MoveArgument::Direction { row, col } => direction = direction.or(Some((row, col))),
                MoveArgument::Other(_) => {}
            }
        }
        Self { attempt, targets, direction }
    }

    pub fn step(&self) -> Option<&Step> {
        self.attempt.result.as_ref().ok()?.as_ref()
    }

    pub fn is_allowed(&self) -> bool {
        self.step().is_some()
    }

    /// Whether an arrow key, or the key for waiting, stands for its direction.
    pub fn has_key(&self) -> bool {
        self.direction.is_some_and(|(row, col)| row.abs() + col.abs() <= 1)
    }
}

impl Attempt {
    /// Whether this is the move that `step` records.
    pub fn makes(&self, step: &Step) -> bool {
        matches!(&self.result, Ok(Some(own)) if own.label == step.label && own.position == step.position)
    }
}
