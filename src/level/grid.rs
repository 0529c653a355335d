//! From the lines of one map to its cells.

use super::alphabet::Alphabet;
use super::entry::Shelf;
use super::line::{self, Line};
use super::{Map, fenced, folded, run_length};
use crate::diagnostic::Diagnostic;

/// Reads a map in any notation. The first and last of `lines` are not blank.
pub fn read(shelf: &Shelf, lines: &[Line]) -> Result<Map, Diagnostic> {
    if shelf.alphabet.is_fenced() {
        return fenced::read(shelf, lines);
    }
    if let [line] = lines
        && let Some(map) = folded::read(shelf, line)
    {
        return map;
    }
    let margin = margin(&shelf.alphabet, lines);
    let lines: Vec<_> = lines.iter().map(|line| line.skip(margin)).collect();
    let glyphs = GlyphReader::new(shelf, &lines);
    if run_length::is_used(&shelf.alphabet, &lines) {
        let rows = run_length::expand(shelf, &lines, &glyphs)?;
        return pad(shelf, lines[0].start, &rows, Vec::len, |row, cells| {
            cells.extend(row.iter().copied().map(Some));
            Ok(())
        });
    }
    pad(shelf, lines[0].start, &lines, Line::width, |line, cells| {
        line.chars().try_for_each(|(at, c)| glyphs.read(at, c).map(|glyph| cells.push(Some(glyph))))
    })
}

/// How many bytes at the start of each line are indentation and not cells.
fn margin(alphabet: &Alphabet, lines: &[Line]) -> usize {
    let indent = line::common_indent(lines);
    indent.len() - indent.trim_start_matches(|c| !alphabet.knows(c)).len()
}

/// Lays out the cells that `push` gives for each row, with `outside` after the short ones.
fn pad<Row>(
    shelf: &Shelf,
    at: usize,
    rows: &[Row],
    width: impl Fn(&Row) -> usize,
    push: impl Fn(&Row, &mut Vec<Option<char>>) -> Result<(), Diagnostic>,
) -> Result<Map, Diagnostic> {
    let cols = rows.iter().map(width).max().unwrap_or(0);
    shelf.check_size(at, rows.len(), cols)?;
    if cols == 0 {
        return Err(shelf.error(at..at, "this map has no cells"));
    }
    let mut cells = Vec::with_capacity(rows.len() * cols);
    for (index, row) in rows.iter().enumerate() {
        push(row, &mut cells)?;
        cells.resize((index + 1) * cols, None);
    }
    Ok(Map { rows: rows.len(), cols, cells, ..Map::default() })
}

/// Turns the characters of one map into glyphs.
pub struct GlyphReader<'a> {
    shelf: &'a Shelf,
    /// A `.sok` letter in a map that also has the usual signs is more likely a slip of the finger.
    allows_letters: bool,
}

impl<'a> GlyphReader<'a> {
    pub fn new(shelf: &'a Shelf, lines: &[Line]) -> Self {
        let has_signs = || lines.iter().any(|line| line.text.contains(Alphabet::has_letter));
        Self { shelf, allows_letters: shelf.alphabet.is_xsb && !has_signs() }
    }

    pub fn read(&self, at: usize, c: char) -> Result<char, Diagnostic> {
        let alphabet = &self.shelf.alphabet;
        if alphabet.is_cell(alphabet.normal(c)) {
            return Ok(alphabet.normal(c));
        }
        alphabet.for_letter(c).filter(|_| self.allows_letters).ok_or_else(|| self.shelf.unknown_glyph(at, c))
    }
}
