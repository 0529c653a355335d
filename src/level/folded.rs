//! Square maps on one line (`board folds N`), bare or among the fields of a database row.

use super::Map;
use super::entry::Shelf;
use super::grid::GlyphReader;
use super::line::Line;
use crate::diagnostic::Diagnostic;

/// The folded map on this line, if it is meant to have one.
pub fn read(shelf: &Shelf, line: &Line) -> Option<Result<Map, Diagnostic>> {
    let (side, board) = (shelf.program.folds?, board(shelf, line)?);
    if board.width() != side * side {
        let message =
            format!("a map on one line needs {} glyphs, and this has {}", side * side, board.width());
        return Some(Err(shelf.error(board.range(), message)));
    }
    let glyphs = GlyphReader::new(shelf, &[board]);
    let cells: Result<_, _> = board.chars().map(|(at, c)| glyphs.read(at, c).map(Some)).collect();
    Some(cells.map(|cells| Map { rows: side, cols: side, cells, ..Map::default() }))
}

/// Whether the line is a level by itself even among others, and so not a row of a wide map.
pub fn is_whole(shelf: &Shelf, line: &Line) -> bool {
    let whole =
        |side: usize, board: Line| board.width() == side * side || board.text != line.text.trim_start();
    shelf.program.folds.zip(board(shelf, line)).is_some_and(|(side, board)| whole(side, board))
}

/// The field that is about as long as a folded map and mostly glyphs.
pub fn board<'a>(shelf: &Shelf, line: &Line<'a>) -> Option<Line<'a>> {
    let (side, alphabet) = (shelf.program.folds.filter(|_| !shelf.alphabet.is_fenced())?, &shelf.alphabet);
    let separates = |c: char| (c.is_whitespace() || ",;\"".contains(c)) && !alphabet.is_cell(c);
    let mut start = line.start;
    let fields = line.text.split_inclusive(separates).map(|field| {
        start += field.len();
        Line::new(field.trim_end_matches(separates), start - field.len())
    });
    let miss = |field: &Line| field.width().abs_diff(side.saturating_mul(side));
    let is_glyphs =
        |field: &Line| field.text.chars().filter(|&c| alphabet.is_cell(c)).count() * 2 > field.width();
    fields.filter(|field| miss(field) <= side / 2 && is_glyphs(field)).min_by_key(miss)
}
