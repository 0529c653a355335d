//! Arithmetic on cells.

use super::by_offset;
use crate::ir::{Range, Val};
use crate::lower::value::Dir;
use crate::lower::{Flow, Lowering};

impl Lowering<'_> {
    /// The row and column of a cell, as an offset from the first. For `outside` they mean nothing.
    pub fn place_of(&mut self, cell: Val) -> Dir {
        // All steps from one cell then share its row and column.
        if let Some(&(origin, by)) = self.shifts.get(&cell) {
            let from = self.looked_up_place(origin);
            return Dir { row: self.graph.add(from.row, by.0), col: self.graph.add(from.col, by.1) };
        }
        self.looked_up_place(cell)
    }

    fn looked_up_place(&mut self, cell: Val) -> Dir {
        let board = &self.setup.board;
        let place = |cell: i64| board.place(cell.min(board.outside() - 1).max(0));
        Dir {
            row: self.graph.map(("row", 0, 0), cell, |cell| place(cell).0),
            col: self.graph.map(("col", 0, 0), cell, |cell| place(cell).1),
        }
    }

    pub fn checked_place(&mut self, cell: Val) -> Flow<Dir> {
        let is_outside = self.graph.eq(cell, self.outside());
        self.fault(is_outside, |_| "this is `outside`, which has no row, column or field".to_owned())?;
        Ok(self.place_of(cell))
    }

    pub fn must_be_on_board(&mut self, cell: Val) -> Flow<()> {
        let is_outside = self.graph.eq(cell, self.outside());
        self.fault(is_outside, |_| "nothing can be put `outside` the board".to_owned())
    }

    pub fn cell_at(&mut self, row: Val, col: Val) -> Val {
        let (board, graph) = (&self.setup.board, &mut self.graph);
        let beyond = [(row, board.rows), (col, board.cols)]
            .map(|(line, lines)| graph.beyond(line, Range::new(0, lines - 1)));
        let (beyond, first) = (graph.any(&beyond), graph.mul(row, board.cols));
        let cell = graph.add(first, col);
        let cell = graph.select(beyond, board.outside(), cell);
        let cell = graph.narrow(cell, Range::new(0, board.outside()));
        if board.is_padded() { self.shift(cell, (0, 0).into()) } else { cell }
    }

    #[inline]
    pub fn shift(&mut self, cell: Val, by: Dir) -> Val {
        match (cell, by.constant()) {
            (Val::Const(cell), Some(by)) => self.setup.board.shift(cell, by).into(),
            _ => self.shift_unknown(cell, by),
        }
    }

    fn shift_unknown(&mut self, cell: Val, by: Dir) -> Val {
        let board = &self.setup.board;
        if let Some(offset) = by.constant() {
            let shifted = self.graph.map(by_offset("shift", offset), cell, |cell| board.shift(cell, offset));
            if !board.wraps && self.graph.root(shifted).is_some() {
                self.shifts.entry(shifted).or_insert((cell, offset));
            }
            return shifted;
        }
        let place = self.place_of(cell);
        let [row, col] =
            [(place.row, by.row, board.rows), (place.col, by.col, board.cols)].map(|(line, by, lines)| {
                let line = self.graph.add(line, by);
                if board.wraps { self.graph.rem(line, lines) } else { line }
            });
        let (shifted, is_outside) = (self.cell_at(row, col), self.graph.eq(cell, board.outside()));
        self.graph.select(is_outside, board.outside(), shifted)
    }

    /// The shortest offset. Halfway round a board that wraps, it points up or left.
    pub fn offset_between(&mut self, from: Val, to: Val) -> Flow<Dir> {
        let (from, to, board) = (self.checked_place(from)?, self.checked_place(to)?, &self.setup.board);
        let [row, col] =
            [(from.row, to.row, board.rows), (from.col, to.col, board.cols)].map(|(from, to, lines)| {
                let difference = self.graph.sub(to, from);
                if !board.wraps {
                    return difference;
                }
                let from_middle = self.graph.add(difference, lines / 2 + lines);
                let wrapped = self.graph.map(("modulo", lines, 0), from_middle, |line| line % lines);
                self.graph.sub(wrapped, lines / 2)
            });
        Ok(Dir { row, col })
    }
}
