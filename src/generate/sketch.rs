//! A map taken apart into tiles and pieces.

use super::palette::{Mark, Palette};
use crate::level::Map;

#[derive(Clone)]
pub struct Sketch {
    /// Its fences count, and those cells that have no tile below.
    pub map: Map,
    /// `None` for `outside`, and for a glyph that cannot be taken apart.
    pub tiles: Vec<Option<Mark>>,
    /// In reading order, until they are edited.
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub struct Piece {
    pub mark: Mark,
    pub cells: Vec<usize>,
}

impl Sketch {
    pub fn of(map: &Map, palette: &Palette) -> Self {
        let stacks: Vec<_> = map.cells.iter().map(|cell| palette.stack((*cell)?)).collect();
        let mut marks: Vec<_> = stacks.iter().map(|stack| stack.and_then(|stack| stack.1)).collect();
        let mut pieces = Vec::new();
        for cell in 0..marks.len() {
            let Some(mark) = marks[cell].take() else { continue };
            let rigid = palette.kinds[mark.kind].rigid;
            let joins = |cell: usize| rigid && marks[cell].take_if(|other| *other == mark).is_some();
            pieces.push(Piece { mark, cells: flood(map, vec![cell], joins) });
        }
        Self {
            map: map.clone(),
            tiles: stacks.iter().map(|stack| stack.map(|stack| stack.0)).collect(),
            pieces,
        }
    }

    /// `None` if pieces overlap, or one stands on a tile where the puzzle has no glyph for it.
    pub fn draw(&self, palette: &Palette) -> Option<Map> {
        let mut marks = vec![None; self.tiles.len()];
        for piece in &self.pieces {
            for &cell in &piece.cells {
                self.tiles[cell]?;
                marks[cell].replace(piece.mark).is_none().then_some(())?;
            }
        }
        let mut map = self.map.clone();
        for ((cell, tile), piece) in map.cells.iter_mut().zip(&self.tiles).zip(marks) {
            if let Some(tile) = tile {
                *cell = Some(palette.glyph((*tile, piece))?);
            }
        }
        Some(map)
    }

    /// The rows and columns of a piece's cells, from its first.
    pub fn shape(&self, piece: &Piece) -> Vec<(isize, isize)> {
        let place = |cell: usize| ((cell / self.map.cols) as isize, (cell % self.map.cols) as isize);
        let first = place(piece.cells[0]);
        piece.cells.iter().map(|cell| place(*cell)).map(|(row, col)| (row - first.0, col - first.1)).collect()
    }
}

/// The cell at an offset from another, if it is within the map's rectangle.
pub fn shifted(map: &Map, cell: usize, (rows, cols): (isize, isize)) -> Option<usize> {
    let row = (cell / map.cols).checked_add_signed(rows).filter(|row| *row < map.rows)?;
    let col = (cell % map.cols).checked_add_signed(cols).filter(|col| *col < map.cols)?;
    Some(row * map.cols + col)
}

/// `cells`, and all that are connected to them through cells that `joins` accepts, once each.
pub fn flood(map: &Map, mut cells: Vec<usize>, mut joins: impl FnMut(usize) -> bool) -> Vec<usize> {
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        let around =
            [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().filter_map(|step| shifted(map, cell, step));
        cells.extend(around.filter(|cell| joins(*cell)));
        next += 1;
    }
    cells
}
