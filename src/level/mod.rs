//! Levels as they are drawn: maps of glyphs, and the packs that hold them.
//!
//! A file is first split into [`Entry`]s, which is quick. A map is read only when its level is wanted,
//! so a mistake in one costs no other.

mod alphabet;
mod entry;
mod fenced;
mod folded;
mod grid;
mod inline;
mod line;
mod notes;
mod pack;
mod prose;
mod run_length;
mod write;
mod xml;

pub(crate) use alphabet::Alphabet;
pub use entry::Entry;
pub(crate) use entry::Shelf;
pub(crate) use inline::entry as inline_entry;
pub(crate) use pack::read as read_pack;
pub(crate) use write::write;

use crate::diagnostic::Diagnostic;
use crate::program::{Claim, Program, Setting};
use crate::source::Place;

/// The largest pack or other input, in bytes.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The most rows times columns in a map.
pub(crate) const MAX_CELLS: usize = 4096 * 4096;
/// The most levels in a pack.
const MAX_LEVELS: usize = 2_000_000;

/// One level, with every glyph known to its puzzle.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub name: Option<String>,
    pub map: Map,
    /// The map after `=>`, which `matches` compares with.
    pub goal: Option<Map>,
    /// Where it is drawn, for errors about it as a whole.
    pub(crate) place: Option<Place>,
    /// Later ones win.
    pub(crate) settings: Vec<Setting>,
    /// The same as `P = V, ...`, to write the level back.
    pub(crate) settings_text: Vec<String>,
    pub(crate) claims: Vec<Claim>,
}

impl Level {
    /// The level with these values for its `param`s, in place of any that it had.
    pub fn with(mut self, settings: &Settings) -> Self {
        self.settings.extend_from_slice(&settings.values);
        self.settings_text.extend_from_slice(&settings.texts);
        self
    }
}

/// Values for a puzzle's `param`s, from [`Puzzle::settings`](crate::Puzzle::settings).
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) values: Vec<Setting>,
    pub(crate) texts: Vec<String>,
}

impl Settings {
    pub(crate) fn read(&mut self, program: &Program, place: &Place) -> Result<(), Diagnostic> {
        self.values.extend(crate::check::settings(program, place)?);
        self.texts.push(place.text().to_owned());
        Ok(())
    }
}

/// A rectangle of glyphs, in reading order. It displays as it is drawn, with a newline after each row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map {
    pub rows: usize,
    pub cols: usize,
    /// `None` is `outside`.
    pub cells: Vec<Option<char>>,
    /// The fence above each cell, then a row of those below the last; a space is open. Empty if not fenced.
    pub fences_above: Vec<char>,
    /// The fence to the left of each cell, with one more to end each row. Empty if not fenced.
    pub fences_left: Vec<char>,
}
