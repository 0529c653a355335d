//! A position in plain terms, for drawing.

use std::collections::BTreeMap;

use super::Lowering;
use super::value::Value;
use super::world::{Codec, Glyph, Piece, Position, Setup, TileId};
use crate::level::Map;
use crate::program::KindId;

/// A position in plain terms, for drawing.
#[derive(Clone, Debug)]
pub struct View {
    /// The glyphs that come closest to it, with the level's fences.
    pub map: Map,
    /// Each cell's tile; `None` is `outside`.
    pub tiles: Vec<Option<Look>>,
    pub pieces: Vec<PieceView>,
    /// Each state `var` by name, with its value as text.
    pub vars: Vec<(String, String)>,
}

/// What a tile or piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Its kind's place among the puzzle's tiles and pieces, as they are declared.
    pub kind: KindId,
    pub glyph: Option<char>,
    /// The value of its `as` field, if that is a direction.
    pub facing: Option<(i64, i64)>,
}

/// One piece of a [`View`].
#[derive(Clone, Debug)]
pub struct PieceView {
    /// Stays with the piece from move to move.
    pub id: usize,
    pub look: Look,
    /// Rows and columns, in reading order.
    pub cells: Vec<(usize, usize)>,
    /// Each field by name, with its value as text.
    pub fields: Vec<(String, String)>,
}

/// Stands for a kind that has no glyph.
const UNDRAWN: char = '?';

pub fn view(setup: &Setup, position: &Position) -> View {
    let mut lowering = Lowering::at_position(setup, position);
    let tile = |cell| position.changes.get(&cell).copied().unwrap_or(setup.terrain.tile(cell));
    let tiles: Vec<_> = (0..setup.board.outside()).map(tile).collect();
    let looks: Vec<_> =
        setup.tiles.iter().map(|tile| tile.map(|tile| look(setup, tile.kind, tile.variant))).collect();
    let vars = setup.program.vars.iter().enumerate().map(|(id, var)| {
        let text = lowering.read_var(id).and_then(|value| lowering.text_of(&value));
        (var.name.clone(), lowering.shown(&Value::Text(text.unwrap_or_default())))
    });
    View {
        vars: vars.collect(),
        map: map(setup, position, &tiles, &looks),
        tiles: tiles.iter().map(|&tile| looks[tile as usize]).collect(),
        pieces: position.pieces.iter().map(|piece| piece_view(&mut lowering, piece)).collect(),
    }
}

fn look(setup: &Setup, kind: KindId, variant: usize) -> Look {
    let info = &setup.kinds[kind];
    let facing = match &info.attributes[info.variant_attribute].codec {
        Codec::Listed(values) if let Value::Dir(dir) = values[variant] => dir.constant(),
        _ => None,
    };
    Look { kind, glyph: setup.program.kinds[kind].glyphs.get(variant).copied(), facing }
}

fn piece_view(lowering: &mut Lowering, piece: &Piece) -> PieceView {
    let setup = lowering.setup;
    let mut cells: Vec<_> =
        setup.cells(piece.shape, piece.at).map(|cell| lowering.row_and_col(cell)).collect();
    cells.sort_unstable();
    let fields =
        setup.kinds[piece.kind].attributes.iter().zip(&piece.attributes).filter_map(|(attribute, &code)| {
            let value = lowering.decode(&attribute.codec, code.into()).ok()?;
            Some((setup.program.field_names[attribute.field?].clone(), lowering.shown(&value)))
        });
    PieceView {
        id: piece.id,
        look: look(setup, piece.kind, setup.variant(piece)),
        cells,
        fields: fields.collect(),
    }
}

fn map(setup: &Setup, position: &Position, tiles: &[TileId], looks: &[Option<Look>]) -> Map {
    let glyph = |look: Look| look.glyph.unwrap_or(UNDRAWN);
    let mut cells: Vec<_> = tiles.iter().map(|&tile| looks[tile as usize].map(glyph)).collect();
    let mut covered = BTreeMap::<_, Vec<_>>::new();
    for piece in &position.pieces {
        for cell in setup.cells(piece.shape, piece.at) {
            covered.entry(cell as usize).or_default().push((piece.kind, setup.variant(piece)));
        }
    }
    for (cell, mut pieces) in covered {
        pieces.sort_unstable();
        let (first, shown) = (pieces[0], Glyph { tile: setup.alike_tile(tiles[cell]), pieces });
        let exact = setup
            .program
            .composites
            .iter()
            .map(|composite| composite.glyph)
            .find(|glyph| setup.legend[glyph] == shown);
        cells[cell] = exact.or(Some(glyph(look(setup, first.0, first.1))));
    }
    let board = &setup.board;
    let (fences_above, fences_left) = (board.fences_above.clone(), board.fences_left.clone());
    Map { rows: board.rows as usize, cols: board.cols as usize, cells, fences_above, fences_left }
}
