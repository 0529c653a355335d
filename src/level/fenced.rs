//! Maps with fences between cells: R x C cells drawn in 2R+1 lines of 2C+1 characters.

use super::Map;
use super::alphabet::Alphabet;
use super::entry::{Shelf, quoted};
use super::line::{self, Line};
use crate::diagnostic::Diagnostic;

const LAYOUT: &str = "lines of fences and lines of cells take turns, and so do fences and cells along a line";

pub fn read(shelf: &Shelf, lines: &[Line]) -> Result<Map, Diagnostic> {
    let lines = with_borders(shelf, lines)?;
    let widths: Vec<usize> = lines.iter().map(Line::width).collect();
    let (rows, cols) = (lines.len() / 2, widths.iter().max().map_or(0, |widest| widest / 2));
    shelf.check_size(lines[0].start, rows, cols)?;
    if rows == 0 || cols == 0 {
        return Err(shelf.error(lines[0].range(), "this map has no cells").help(LAYOUT));
    }
    let mut map = Map { rows, cols, ..Map::default() };
    for (index, line) in lines.iter().enumerate() {
        if index % 2 == 0 {
            read_fences(shelf, line, &mut map)?;
        } else {
            // Spaces at the end of a line are cells as far as the lines around it reach.
            let reach = widths[index - 1].min(widths[index + 1]);
            read_cells(shelf, line, if reach == 0 { cols } else { reach / 2 }, &mut map)?;
        }
        map.fences_above.resize((index / 2 + 1) * cols, ' ');
    }
    Ok(map)
}

/// Whether the line can only be one of cells.
pub fn has_cells(alphabet: &Alphabet, line: &Line) -> bool {
    let text = line.text.trim_start();
    let is_cell = |c| alphabet.is_cell(c) && !alphabet.is_fence(c);
    !text.contains(['+', '-']) && (text.contains('|') || line.text.chars().skip(1).step_by(2).any(is_cell))
}

/// The lines without their indentation, and with the top and bottom borders if they were left blank.
fn with_borders<'a>(shelf: &Shelf, lines: &[Line<'a>]) -> Result<Vec<Line<'a>>, Diagnostic> {
    let indent = line::common_indent(lines).len();
    let marks_edge = lines.iter().any(|line| line.skip(indent).text.starts_with(['+', '|']));
    let mut lines: Vec<_> = lines.iter().map(|line| line.skip(if marks_edge { indent } else { 0 })).collect();
    if has_cells(&shelf.alphabet, &lines[0]) {
        lines.insert(0, Line::new("", lines[0].start));
    }
    let last = lines[lines.len() - 1];
    if lines.len() % 2 == 0 {
        if !has_cells(&shelf.alphabet, &last) {
            let message = "a fenced map needs an odd number of lines, so one is missing or extra";
            return Err(shelf.error(last.range(), message).help(LAYOUT));
        }
        lines.push(Line::new("", last.start));
    }
    Ok(lines)
}

fn read_fences(shelf: &Shelf, line: &Line, map: &mut Map) -> Result<(), Diagnostic> {
    for (column, (at, c)) in line.chars().enumerate() {
        let c = shelf.alphabet.normal(c);
        match column % 2 {
            0 if shelf.alphabet.is_corner(c) => {}
            0 => return Err(misplaced(shelf, at, c, "a corner")),
            _ => map.fences_above.push(fence(shelf, at, c)?),
        }
    }
    Ok(())
}

fn read_cells(shelf: &Shelf, line: &Line, reach: usize, map: &mut Map) -> Result<(), Diagnostic> {
    let (first_cell, first_fence) = (map.cells.len(), map.fences_left.len());
    let space = shelf.alphabet.is_cell(' ').then_some(' ');
    for (column, (at, c)) in line.chars().enumerate() {
        let c = shelf.alphabet.normal(c);
        match column % 2 {
            0 => map.fences_left.push(fence(shelf, at, c)?),
            _ if shelf.alphabet.is_cell(c) => map.cells.push(Some(c)),
            _ => return Err(misplaced(shelf, at, c, "a cell")),
        }
    }
    map.cells.resize(map.cells.len().max(first_cell + reach), space);
    map.cells.resize(first_cell + map.cols, None);
    map.fences_left.resize(first_fence + map.cols + 1, ' ');
    Ok(())
}

fn fence(shelf: &Shelf, at: usize, c: char) -> Result<char, Diagnostic> {
    if shelf.alphabet.is_fence(c) { Ok(c) } else { Err(misplaced(shelf, at, c, "a fence or a space")) }
}

fn misplaced(shelf: &Shelf, at: usize, c: char, wanted: &str) -> Diagnostic {
    if !shelf.alphabet.knows(c) {
        return shelf.unknown_glyph(at, c);
    }
    shelf.error(at..at + c.len_utf8(), format!("{} stands where {wanted} belongs", quoted(c))).help(LAYOUT)
}
