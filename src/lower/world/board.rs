//! The grid's geometry. Cells are numbered in reading order, and `outside` comes after the last.

use crate::level::Map;

/// Rows and columns.
pub type Offset = (i64, i64);

/// Up, down, left, right and stay.
pub const WAYS: [Offset; 5] = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    pub rows: i64,
    pub cols: i64,
    pub wraps: bool,
    /// Which cells of the rectangle are `outside`; empty if none is.
    padding: Vec<bool>,
    pub fences_above: Vec<char>,
    pub fences_left: Vec<char>,
}

impl Board {
    pub fn new(map: &Map, wraps: bool) -> Self {
        let is_padded = map.cells.contains(&None);
        Self {
            rows: map.rows as i64,
            cols: map.cols as i64,
            wraps,
            padding: if is_padded { map.cells.iter().map(Option::is_none).collect() } else { Vec::new() },
            fences_above: map.fences_above.clone(),
            fences_left: map.fences_left.clone(),
        }
    }

    pub fn bare(rows: i64, cols: i64) -> Self {
        Self { rows, cols, ..Self::default() }
    }

    pub fn outside(&self) -> i64 {
        self.rows * self.cols
    }

    pub fn is_padded(&self) -> bool {
        !self.padding.is_empty()
    }

    #[inline]
    pub fn holds(&self, cell: i64) -> bool {
        (0..self.outside()).contains(&cell) && self.padding.get(cell as usize) != Some(&true)
    }

    #[inline]
    pub fn place(&self, cell: i64) -> Offset {
        (cell / self.cols.max(1), cell % self.cols.max(1))
    }

    #[inline]
    pub fn cell(&self, row: i64, col: i64) -> i64 {
        let inside = (0..self.rows).contains(&row) && (0..self.cols).contains(&col);
        if inside && self.holds(row * self.cols + col) { row * self.cols + col } else { self.outside() }
    }

    #[inline]
    pub fn shift(&self, cell: i64, by: Offset) -> i64 {
        if !self.holds(cell) {
            return self.outside();
        }
        if by == (0, 0) {
            return cell;
        }
        let (row, col) = self.place(cell);
        let (row, col) = (row + by.0, col + by.1);
        if self.wraps {
            self.cell(row.rem_euclid(self.rows), col.rem_euclid(self.cols))
        } else {
            self.cell(row, col)
        }
    }

    /// Whether a step crosses a fence with one of these glyphs. A wrapped edge has one on each side.
    pub fn crosses(&self, from: i64, by: Offset, glyphs: &[char]) -> bool {
        if self.fences_left.is_empty() || !self.holds(from) {
            return false;
        }
        let has_fence = |cell: i64, towards: Offset| {
            let (row, col) = self.place(cell);
            glyphs.contains(&match towards {
                (-1 | 1, 0) => self.fences_above[(cell + towards.0.max(0) * self.cols) as usize],
                (0, -1 | 1) => self.fences_left[(row * (self.cols + 1) + col + towards.1.max(0)) as usize],
                _ => return false,
            })
        };
        let beyond = || Some(self.shift(from, by)).filter(|&to| self.holds(to));
        has_fence(from, by) || self.wraps && beyond().is_some_and(|to| has_fence(to, (-by.0, -by.1)))
    }

    /// Whether a step crosses a fence that always blocks.
    pub fn is_fenced(&self, from: i64, by: Offset) -> bool {
        !self.fences_left.is_empty() && self.crosses(from, by, &['|', '-'])
    }

    pub fn name(&self, cell: i64) -> String {
        let (row, col) = self.place(cell);
        if self.holds(cell) { format!("r{row}c{col}") } else { "outside".to_owned() }
    }
}
