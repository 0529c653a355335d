//! Turns a level's glyphs and its program's constants into a [`Setup`] and a first position.

mod declarations;
mod first_values;
mod maps;

use std::sync::Arc;

pub use first_values::Unset;

use super::value::Value;
use super::world::{Board, Changes, Piece, Position, Setup, Status, Terrain, TileId, UNIT};
use super::{Flow, Lowering, limits, outside_moves};
use crate::diagnostic::Diagnostic;
use crate::level::Level;
use crate::program::{KindId, Program};
use crate::source::Span;

/// A piece or tile that a judge's input puts on the map.
#[derive(Clone)]
pub struct Addition {
    pub span: Span,
    pub kind: KindId,
    pub value: Option<Value>,
    pub row: i64,
    pub col: i64,
}

/// Gives the level as it is drawn, before `start` has run.
pub fn draw(
    program: &Arc<Program>,
    level: &Level,
    additions: &[Addition],
) -> Result<(Setup, Position), Diagnostic> {
    let mut setup = Setup::new(program, Board::new(&level.map, program.wraps), level.settings.clone());
    declarations::declare(&mut setup)?;
    let (mut drawing, goal) = maps::read(&mut setup, level);
    setup.goal = goal;
    for addition in additions {
        let (cell, variant) = outside_moves(Lowering::new(&setup, None).locate(addition))?;
        if program.kinds[addition.kind].is_piece {
            drawing.pieces.push(maps::piece(&setup, (addition.kind, variant), UNIT, cell));
        } else {
            drawing.tiles[cell as usize] = setup.kinds[addition.kind].first_tile + variant as TileId;
        }
    }
    setup.terrain = Terrain::new(drawing.tiles).into();
    let mut pieces = drawing.pieces;
    check_counts(&setup, &pieces).map_err(|error| match &level.place {
        Some(place) => error.at(place.clone(), "in this level"),
        None => error,
    })?;
    pieces.iter_mut().enumerate().for_each(|(id, piece)| piece.id = id);
    let vars = setup.vars.iter().map(|var| var.word_bits().map(|_| 0).collect()).collect();
    let mut position = Position { pieces, vars, changes: Changes::new().into(), status: Status::Playing };
    first_values::set(&mut setup, &mut position)?;
    Ok((setup, position))
}

fn check_counts(setup: &Setup, pieces: &[Piece]) -> Result<(), Diagnostic> {
    if pieces.len() > limits::PIECES {
        let most = limits::PIECES;
        return Err(Diagnostic::error(format!(
            "this level has more than {most} pieces, which is past the limit"
        )));
    }
    for (id, (kind, info)) in setup.program.kinds.iter().zip(&setup.kinds).enumerate() {
        let count = pieces.iter().filter(|piece| piece.kind == id).count();
        if let Some(limit) = info.limit.filter(|&limit| count > limit) {
            let message =
                format!("this level has {count} of `{}`, more than its `limit` of {limit}", kind.name);
            return Err(Diagnostic::error(message).at(setup.program.sources.place(kind.span), ""));
        }
    }
    Ok(())
}

impl Lowering<'_> {
    /// Gives its cell and its variant.
    fn locate(&mut self, addition: &Addition) -> Flow<(i64, usize)> {
        let (&Addition { kind, row, col, .. }, board) = (addition, &self.setup.board);
        self.span = addition.span;
        let cell = board.cell(row, col);
        if cell == board.outside() {
            let (rows, cols) = (board.rows, board.cols);
            return Err(self.error(format!("r{row}c{col} is outside this map of {rows} by {cols} cells")));
        }
        let variant = self.variant(kind, addition.value.clone())?;
        Ok((cell, self.constant(variant) as usize))
    }
}
