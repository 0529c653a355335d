//! Between the library's offsets, in bytes, and the page's, in UTF-16 units.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, Serialize, Tsify)]
pub struct TextRange {
    pub from: usize,
    pub to: usize,
}

/// Both offsets of the start, and of the end of each character outside ASCII.
#[derive(Clone)]
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    pub fn of(text: &str) -> Self {
        let (mut marks, mut units) = (vec![(0, 0)], 0);
        for (at, c) in text.char_indices() {
            units += c.len_utf16();
            if !c.is_ascii() {
                marks.push((at + c.len_utf8(), units));
            }
        }
        Self(marks)
    }

    pub fn range(&self, bytes: &Range<usize>) -> TextRange {
        TextRange { from: self.units(bytes.start), to: self.units(bytes.end) }
    }

    pub fn bytes(&self, units: usize) -> usize {
        let mark = self.0[self.0.partition_point(|mark| mark.1 <= units) - 1];
        mark.0 + (units - mark.1)
    }

    fn units(&self, bytes: usize) -> usize {
        let mark = self.0[self.0.partition_point(|mark| mark.0 <= bytes) - 1];
        mark.1 + (bytes - mark.0)
    }
}
