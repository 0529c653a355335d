//! Finds the tiles and pieces that maps show.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::level::{Level, Map};
use crate::lower::limits;
use crate::lower::world::{Board, Drawing, NO_TILE, Piece, Setup, Shape, ShapeId, WAYS};
use crate::program::KindId;

/// A kind and its variant.
type Look = (KindId, usize);

/// A piece whose shape has no number yet.
struct Figure {
    look: Look,
    at: i64,
    shape: Shape,
}

/// Gives the level's map and its goal map, and notes the shapes of both.
pub fn read(setup: &mut Setup, level: &Level) -> (Drawing, Option<(Board, Drawing)>) {
    let (own, wanted) =
        (figures(setup, &level.map), level.goal.as_ref().map(|goal| (goal, figures(setup, goal))));
    let all = own.iter().chain(wanted.iter().flat_map(|(_, figures)| figures));
    let shapes: BTreeSet<_> = all.map(|figure| &figure.shape).chain(&setup.shapes).collect();
    setup.shapes = shapes.into_iter().cloned().collect();
    let goal = wanted.map(|(map, figures)| (Board::new(map, false), drawing(setup, map, figures)));
    (drawing(setup, &level.map, own), goal)
}

/// With its fields still unset.
pub fn piece(setup: &Setup, (kind, variant): Look, shape: ShapeId, at: i64) -> Piece {
    let mut attributes = smallvec::from_elem(0, setup.kinds[kind].attributes.len());
    attributes[setup.kinds[kind].variant_attribute] = variant as i64;
    Piece { id: 0, kind, shape, at, attributes }
}

fn drawing(setup: &Setup, map: &Map, figures: Vec<Figure>) -> Drawing {
    // A judge's blank map has no glyphs that the legend knows.
    let tile = |glyph| setup.legend.get(&glyph).map_or(setup.ground(), |glyph| glyph.tile);
    let pieces = figures.iter().map(|figure| {
        piece(setup, figure.look, setup.shapes.partition_point(|shape| *shape < figure.shape), figure.at)
    });
    Drawing {
        tiles: map.cells.iter().map(|cell| cell.map_or(NO_TILE, tile)).collect(),
        pieces: pieces.collect(),
    }
}

/// Stops just past the limit on pieces.
fn figures(setup: &Setup, map: &Map) -> Vec<Figure> {
    let board = Board::bare(map.rows as i64, map.cols as i64);
    let looks_at = |cell: i64| {
        let glyph =
            map.cells.get(cell as usize).copied().flatten().and_then(|glyph| setup.legend.get(&glyph));
        glyph.map_or(&[][..], |glyph| &glyph.pieces)
    };
    let (mut figures, mut taken) = (Vec::new(), FxHashSet::default());
    for (at, &look) in (0..board.outside()).flat_map(|at| looks_at(at).iter().map(move |look| (at, look))) {
        let is_rigid = setup.program.kinds[look.0].rigid;
        if is_rigid && !taken.insert((at, look)) {
            continue;
        }
        let (mut cells, mut done) = (vec![at], 0);
        while is_rigid && done < cells.len() {
            let around = WAYS.map(|way| board.shift(cells[done], way));
            cells.extend(
                around
                    .into_iter()
                    .filter(|&cell| looks_at(cell).contains(&look) && taken.insert((cell, look))),
            );
            done += 1;
        }
        cells.sort_unstable();
        let (row, col) = board.place(at);
        let shape =
            cells.into_iter().map(|cell| board.place(cell)).map(|place| (place.0 - row, place.1 - col));
        figures.push(Figure { look, at, shape: shape.collect() });
        if figures.len() > limits::PIECES {
            break;
        }
    }
    figures
}
