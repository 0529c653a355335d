//! Run-length rows, as in `.sok` files: `3#` is `###`, `2(#-)` is `#-#-`, and `|` ends a row.

use super::MAX_CELLS;
use super::alphabet::Alphabet;
use super::entry::Shelf;
use super::grid::GlyphReader;
use super::line::Line;
use crate::diagnostic::Diagnostic;

const ROW_END: char = '|';

/// Whether the line could be part of a run-length map.
pub fn is_row(alphabet: &Alphabet, text: &str) -> bool {
    let is_glyph = |c| alphabet.knows(c) || alphabet.for_letter(c).is_some();
    alphabet.allows_run_length()
        && text.chars().all(|c| is_glyph(c) || c.is_ascii_digit() || "|()".contains(c))
        && (text.contains(ROW_END)
            || alphabet.is_xsb && text.contains('#') && !text.ends_with(char::is_numeric))
}

/// Whether the map is in this notation. One stray digit or `|` is not enough: `#3#` is more likely `###`
/// with a slip of the shift key, and would silently be another level.
pub fn is_used(alphabet: &Alphabet, lines: &[Line]) -> bool {
    let codes = |line: &Line| {
        let counts = line.text.split(|c: char| !c.is_ascii_digit()).filter(|count| !count.is_empty());
        counts.count() + line.text.matches(ROW_END).count()
    };
    let is_drawn_in_full = |line: &Line| codes(line) == 0 && line.text.contains("####");
    alphabet.allows_run_length()
        && (lines[0].text.contains(ROW_END) || alphabet.is_xsb && !lines.iter().any(is_drawn_in_full))
        && lines.iter().map(codes).sum::<usize>() >= 2
}

/// The glyphs of each row.
pub fn expand(shelf: &Shelf, lines: &[Line], glyphs: &GlyphReader) -> Result<Vec<Vec<char>>, Diagnostic> {
    let mut all = Vec::new();
    for line in lines {
        expand_line(shelf, line, glyphs, &mut all)?;
        if all.last() != Some(&ROW_END) {
            all.push(ROW_END);
        }
    }
    all.pop();
    let rows = || all.split(|&c| c == ROW_END);
    shelf.check_size(lines[0].start, rows().count(), rows().map(<[char]>::len).max().unwrap_or(0))?;
    Ok(rows().map(<[char]>::to_vec).collect())
}

fn expand_line(
    shelf: &Shelf,
    line: &Line,
    glyphs: &GlyphReader,
    all: &mut Vec<char>,
) -> Result<(), Diagnostic> {
    let error = |at: usize, message: &str| Err(shelf.error(at..at + 1, message));
    let mut count: Option<usize> = None;
    // For each open group: its offset, its count, and where it starts in `all`.
    let mut groups = Vec::new();
    for (at, c) in line.chars() {
        if let Some(digit) = c.to_digit(10) {
            count = Some((count.unwrap_or(0) * 10 + digit as usize).min(2 * MAX_CELLS));
            continue;
        }
        let (times, from) = match (c, count.take()) {
            (_, Some(0)) => return error(at - 1, "a count must be at least 1"),
            (')', Some(_)) => return error(at - 1, "no glyph follows this count"),
            ('(', _) if groups.len() == 64 => return error(at, "groups nest past the limit of 64"),
            ('(', times) => {
                groups.push((at, times.unwrap_or(1), all.len()));
                continue;
            }
            (')', None) => match groups.pop() {
                Some((_, times, from)) => (times, from),
                None => return error(at, "this `)` closes no group"),
            },
            (_, times) => {
                all.push(if c == ROW_END { c } else { glyphs.read(at, c)? });
                (times.unwrap_or(1), all.len() - 1)
            }
        };
        repeat(shelf, at, all, from, times)?;
    }
    match (groups.pop(), count) {
        (Some((at, ..)), _) => error(at, "this `(` is never closed"),
        (_, Some(_)) => error(line.range().end - 1, "no glyph follows this count"),
        _ => Ok(()),
    }
}

/// Makes the end of `all`, from `from` on, stand there `times` over.
fn repeat(
    shelf: &Shelf,
    at: usize,
    all: &mut Vec<char>,
    from: usize,
    times: usize,
) -> Result<(), Diagnostic> {
    let length = all.len() - from;
    // Row ends take up at most half of a map that is within the limit.
    shelf.check_size(at, from.saturating_add(length.saturating_mul(times)) / 2, 1)?;
    (1..if length == 0 { 0 } else { times }).for_each(|_| all.extend_from_within(from..from + length));
    Ok(())
}
