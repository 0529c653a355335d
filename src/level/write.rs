//! Maps and levels as text that reads back the same.

use std::fmt::{self, Write};

use super::{Level, Map};
use crate::program::Program;

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_fenced = !self.fences_left.is_empty();
        for row in 0..self.rows {
            let cells = self.cells[row * self.cols..][..self.cols].iter().map(|cell| cell.unwrap_or(' '));
            let line: String = if is_fenced {
                writeln!(f, "{}", self.fence_line(row))?;
                let fences = &self.fences_left[row * (self.cols + 1)..][..=self.cols];
                fences
                    .iter()
                    .zip(cells)
                    .flat_map(|(&fence, cell)| [fence, cell])
                    .chain([fences[self.cols]])
                    .collect()
            } else {
                cells.collect()
            };
            // A fenced row of bare floor keeps its spaces, or it would end the level.
            let is_floor = is_fenced && line.trim_end().is_empty();
            writeln!(f, "{}", if is_floor { &line } else { line.trim_end() })?;
        }
        if is_fenced { writeln!(f, "{}", self.fence_line(self.rows)) } else { Ok(()) }
    }
}

impl Map {
    /// The fences above `row`, as far as there are cells on either side.
    fn fence_line(&self, row: usize) -> String {
        let rows = row.saturating_sub(1)..self.rows.min(row + 1);
        let fences = &self.fences_above[row * self.cols..][..self.cols];
        let is_drawn = |col: &usize| {
            fences[*col] != ' ' || rows.clone().any(|row| self.cells[row * self.cols + col].is_some())
        };
        let width = (0..self.cols).rfind(is_drawn).map_or(0, |last| last + 1);
        fences[..width].iter().flat_map(|&fence| ['+', fence]).chain(['+']).collect()
    }
}

/// The level as it stands in a pack.
pub fn write(program: &Program, level: &Level) -> String {
    let mut text = String::new();
    if let Some(name) = &level.name {
        let _ = writeln!(text, "; {}", name.replace(['\r', '\n'], " "));
    }
    for settings in &level.settings_text {
        let _ = writeln!(text, "with {}", settings.trim());
    }
    let _ = write!(text, "{}", with_visible_ends(program, &level.map));
    if let Some(goal) = &level.goal {
        let _ = write!(text, "=>\n{}", with_visible_ends(program, goal));
    }
    text
}

/// Spaces at the end of a row are not read, so another glyph of the same kind takes their place.
fn with_visible_ends(program: &Program, map: &Map) -> Map {
    let mut map = map.clone();
    let kind = program.kinds.iter().find(|kind| kind.glyphs.contains(&' ') && kind.glyph_field.is_none());
    let Some(&visible) = kind.and_then(|kind| kind.glyphs.iter().find(|&&glyph| glyph != ' ')) else {
        return map;
    };
    for row in map.cells.chunks_mut(map.cols.max(1)).filter(|_| !program.fenced) {
        row.iter_mut().rev().flatten().take_while(|glyph| **glyph == ' ').for_each(|glyph| *glyph = visible);
    }
    map
}
