//! Levels as they are drawn: maps of glyphs, and the packs that hold them.

use crate::program::{Claim, Setting};
use crate::source::Place;

/// One level, with every glyph known to its puzzle.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub name: Option<String>,
    pub map: Map,
    pub goal: Option<Map>,
    /// Where it is drawn, for errors about it as a whole.
    pub(crate) place: Option<Place>,
    /// Later ones win.
    pub(crate) settings: Vec<Setting>,
    pub(crate) claims: Vec<Claim>,
}

/// A rectangle of glyphs, in reading order.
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
