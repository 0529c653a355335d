//! What levels must have in common for one compile to serve them all.

use super::Few;
use super::state::solids_are_apart;
use super::world::{Board, Drawing, Position, Setup, Shape, ShapeId};
use crate::program::{ExprKind, KindId, ParamId};

/// A mould's code has every cell's tile in its state, which is too slow on a larger board.
const MOST_CELLS: i64 = 256;

/// All that lowering reads of a level, but for its tiles, its `var`s and where its pieces stand.
#[derive(PartialEq, Eq, Hash)]
pub struct Mould {
    board: Board,
    settings: Vec<(ParamId, i32)>,
    first_values: Vec<i64>,
    shapes: Vec<Shape>,
    pieces: Vec<(KindId, ShapeId, Few<i64, 2>)>,
    solids_are_apart: bool,
    goal: Option<(Board, Drawing)>,
}

impl Mould {
    /// `None` for a level that is always compiled on its own.
    pub fn of(setup: &Setup, start: &Position) -> Option<Self> {
        if setup.board.outside() > MOST_CELLS {
            return None;
        }
        let settings = setup.settings.iter().map(|setting| match setting.value.kind {
            ExprKind::Int(value) => Some((setting.param, value)),
            ExprKind::Bool(value) => Some((setting.param, value.into())),
            _ => None,
        });
        let attributes = setup.kinds.iter().flat_map(|kind| &kind.attributes);
        let pieces =
            start.pieces.iter().map(|piece| (piece.kind, piece.shape, setup.alike_attributes(piece)));
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_unstable();
        Some(Self {
            settings: settings.collect::<Option<_>>()?,
            board: setup.board.clone(),
            first_values: attributes.map(|attribute| attribute.initial).collect(),
            shapes: setup.shapes.clone(),
            pieces,
            solids_are_apart: solids_are_apart(setup, &start.pieces),
            goal: setup.goal.clone(),
        })
    }
}
