//! Reads a map as it is drawn, for what no position shows: the goal, and the map's indentation.

use super::Cell;
use crate::engine::{Look, PieceView, View};
use crate::level::Map;
use crate::program::{Expr, ExprKind, KindId, Program, Solid};

pub fn ground(program: &Program) -> Option<KindId> {
    program.kinds.iter().position(|kind| !kind.is_piece)
}

/// A map as it is drawn, with no rule run on it.
pub fn view_of_map(program: &Program, map: &Map) -> View {
    let bare = ground(program).map(|kind| Look { kind, glyph: None, facing: None });
    let mut view = View { map: map.clone(), tiles: Vec::new(), pieces: Vec::new(), vars: Vec::new() };
    let mut is_joined = vec![false; map.cells.len()];
    for (index, &glyph) in map.cells.iter().enumerate() {
        let looks = glyph.map_or_default(|glyph| looks(program, glyph));
        let (pieces, tiles): (Vec<_>, Vec<_>) =
            looks.into_iter().partition(|look| program.kinds[look.kind].is_piece);
        view.tiles.push(glyph.and(tiles.first().copied().or(bare)));
        for look in pieces {
            let cells = if program.kinds[look.kind].rigid {
                let is_alike = |other: usize| {
                    map.cells[other].is_some_and(|other| self::looks(program, other).contains(&look))
                };
                region(map, index, &mut is_joined, is_alike)
            } else {
                vec![(index / map.cols, index % map.cols)]
            };
            view.pieces.push(PieceView { id: view.pieces.len(), look, cells, fields: Vec::new() });
        }
    }
    view
}

fn looks(program: &Program, glyph: char) -> Vec<Look> {
    if let Some(kind) = program.kinds.iter().position(|kind| kind.glyphs.contains(&glyph)) {
        return vec![Look { kind, glyph: Some(glyph), facing: None }];
    }
    let composite = program.composites.iter().filter(|composite| composite.glyph == glyph);
    let look = |kind: KindId| Look { kind, glyph: program.kinds[kind].glyphs.first().copied(), facing: None };
    composite.flat_map(|composite| &composite.parts).filter_map(kind_of).map(look).collect()
}

fn kind_of(part: &Expr) -> Option<KindId> {
    match &part.kind {
        ExprKind::Kind(kind) => Some(*kind),
        ExprKind::Call(callee, _) => kind_of(callee),
        _ => None,
    }
}

/// Marks and lists the unseen cells that are connected to `start` and belong.
fn region(map: &Map, start: usize, seen: &mut [bool], belongs: impl Fn(usize) -> bool) -> Vec<Cell> {
    let (mut cells, mut open) = (Vec::new(), vec![(start / map.cols, start % map.cols)]);
    while let Some((row, col)) = open.pop() {
        if row < map.rows && col < map.cols && !seen[row * map.cols + col] && belongs(row * map.cols + col) {
            seen[row * map.cols + col] = true;
            cells.push((row, col));
            open.extend([
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ]);
        }
    }
    cells.sort_unstable();
    cells
}

/// Bare ground that is open to the edge of the map, and walled off from everything in play.
pub fn margin(program: &Program, view: &View) -> Vec<bool> {
    let map = &view.map;
    let is_open = |index: usize| {
        view.tiles[index].is_some_and(|look| !matches!(program.kinds[look.kind].solid, Solid::Always))
    };
    let is_indent = |&(row, col): &Cell| {
        map.cells[row * map.cols + col].is_some_and(|glyph| " -_".contains(glyph))
            && view.tiles[row * map.cols + col].map(|look| look.kind) == ground(program)
    };
    let is_at_edge = |&(row, col): &Cell| {
        let index = row * map.cols + col;
        row == 0
            || col == 0
            || row + 1 == map.rows
            || col + 1 == map.cols
            || [index - 1, index + 1, index - map.cols, index + map.cols]
                .iter()
                .any(|&other| map.cells[other].is_none())
    };
    let (mut seen, mut margin) = (vec![false; map.cells.len()], vec![false; map.cells.len()]);
    for start in 0..map.cells.len() {
        let cells = region(map, start, &mut seen, is_open);
        if !program.fenced && cells.iter().all(is_indent) && cells.iter().any(is_at_edge) {
            cells.iter().for_each(|&(row, col)| margin[row * map.cols + col] = true);
        }
    }
    margin
}
