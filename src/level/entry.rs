//! A level that has been found in a file and not yet read.

use std::ops::Range;
use std::sync::Arc;

use super::alphabet::Alphabet;
use super::line::{self, Line};
use super::{Level, MAX_CELLS, Map, Settings, grid, inline};
use crate::diagnostic::Diagnostic;
use crate::program::Program;
use crate::source::{Place, SourceFile};

/// One level of a puzzle file or a pack. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) shelf: Arc<Shelf>,
    pub(super) name: Option<String>,
    pub(super) body: Body,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    /// An index into the program's `levels`.
    Inline(usize),
    /// The lines of the map and its goal map, and what follows `with` on each line before them.
    Text { rows: Range<usize>, with: Vec<Range<usize>> },
    /// Rows that had to be decoded, each with its offset in the file.
    Decoded(Vec<(usize, String)>),
}

/// A file of levels, with the puzzle that gives them meaning.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub(super) program: Arc<Program>,
    pub(super) file: Arc<SourceFile>,
    pub(super) alphabet: Alphabet,
}

impl Entry {
    /// The level's title, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Reads the level's maps and settings.
    pub fn level(&self) -> Result<Level, Diagnostic> {
        let shelf = &*self.shelf;
        let level = match &self.body {
            Body::Inline(index) => inline::level(shelf, *index)?,
            Body::Text { rows, with } => {
                let settings = shelf.settings(with)?;
                shelf.level(&shelf.lines(rows.clone())?, rows.start)?.with(&settings)
            }
            Body::Decoded(rows) => {
                let lines: Vec<_> = rows.iter().map(|(start, text)| Line::new(text, *start)).collect();
                shelf.level(&lines, lines.first().map_or(0, |line| line.start))?
            }
        };
        Ok(Level { name: self.name.clone(), ..level })
    }
}

impl Shelf {
    pub(crate) fn new(program: &Arc<Program>, file: Arc<SourceFile>) -> Arc<Self> {
        Arc::new(Self { program: program.clone(), file, alphabet: Alphabet::of(program) })
    }

    pub(super) fn place(&self, range: Range<usize>) -> Place {
        // Offsets in decoded rows are only close.
        let bound = |offset| self.file.text.floor_char_boundary(offset);
        Place { file: self.file.clone(), range: bound(range.start)..bound(range.end) }
    }

    pub(super) fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(range), "")
    }

    pub(super) fn unknown_glyph(&self, at: usize, c: char) -> Diagnostic {
        let message = format!("{} is not a glyph of {}", quoted(c), self.program.title);
        let is_pack = !self.program.sources.files.iter().any(|file| Arc::ptr_eq(file, &self.file));
        let cure =
            if is_pack && c.is_alphanumeric() { "\nif this line is a title, start it with `; `" } else { "" };
        self.error(at..at + c.len_utf8(), message)
            .help(format!("its glyphs are {}{cure}", self.alphabet.listing()))
    }

    /// Refuses a map of more than [`MAX_CELLS`].
    pub(super) fn check_size(&self, at: usize, rows: usize, cols: usize) -> Result<(), Diagnostic> {
        if rows.saturating_mul(cols.max(1)) <= MAX_CELLS {
            return Ok(());
        }
        Err(self.error(at..at, format!("this map is over the limit of {MAX_CELLS} cells (4096 x 4096)")))
    }

    pub(super) fn lines(&self, range: Range<usize>) -> Result<Vec<Line<'_>>, Diagnostic> {
        let lines: Vec<_> = line::lines(&self.file.text, range.clone()).take(MAX_CELLS + 1).collect();
        self.check_size(range.start, lines.len(), 1)?;
        Ok(lines)
    }

    fn settings(&self, with: &[Range<usize>]) -> Result<Settings, Diagnostic> {
        let mut settings = Settings::default();
        with.iter().try_for_each(|range| settings.read(&self.program, &self.place(range.clone())))?;
        Ok(settings)
    }

    /// The level that `lines` draw. They begin at offset `at`.
    pub(super) fn level(&self, lines: &[Line], at: usize) -> Result<Level, Diagnostic> {
        let mut arrows = (0..lines.len()).filter(|&index| lines[index].is_arrow());
        let arrow = arrows.next();
        if let Some(second) = arrows.next() {
            return Err(self.error(lines[second].range(), "a level has only one goal map"));
        }
        let map = self.map(&lines[..arrow.unwrap_or(lines.len())], at..at, "this level has no map")?;
        let goal = arrow.map(|i| self.map(&lines[i + 1..], lines[i].range(), "no goal map follows `=>`"));
        let place = lines.iter().find(|line| !line.is_blank()).map(|line| self.place(line.range()));
        Ok(Level { map, goal: goal.transpose()?, place, ..Level::default() })
    }

    fn map(&self, lines: &[Line], at: Range<usize>, if_empty: &str) -> Result<Map, Diagnostic> {
        match line::without_blank_ends(lines) {
            [] => Err(self.error(at, if_empty)),
            lines => grid::read(self, lines),
        }
    }
}

/// A character as a message shows it, by its number if it cannot be seen.
pub(super) fn quoted(c: char) -> String {
    match c {
        ' ' => "a space".to_owned(),
        '\t' => "a tab".to_owned(),
        _ if c.is_ascii_graphic() => format!("`{c}`"),
        _ if c.escape_debug().len() == 1 => format!("`{c}` (U+{:04X})", c as u32),
        _ => format!("the character U+{:04X}", c as u32),
    }
}
