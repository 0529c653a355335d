//! A position, unpacked, with each piece's identity.

use std::sync::Arc;

use super::setup::ShapeId;
use super::terrain::Changes;
use crate::lower::Few;
use crate::program::KindId;

/// Where everything is, between two moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub(crate) pieces: Vec<Piece>,
    /// The words of each state `var`.
    pub(crate) vars: Vec<Vec<i64>>,
    pub(crate) changes: Arc<Changes>,
    pub(crate) status: Status,
}

/// How a position stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Not solved yet.
    Playing,
    /// Solved.
    Won,
    /// Only a start can be lost: a move that loses is refused.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub id: usize,
    pub kind: KindId,
    pub shape: ShapeId,
    pub at: i64,
    /// The code of each of its kind's attributes.
    pub attributes: Few<i64, 2>,
}

impl Position {
    /// Whether it is solved.
    pub fn status(&self) -> Status {
        self.status
    }
}
