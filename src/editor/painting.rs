//! Turns strokes on a level's picture into an edit of its text.

use std::ops::Range;

use serde::Deserialize;

use super::Document;
use crate::check::Files;
use crate::diagnostic::Diagnostic;
use crate::level::{self, Level, Map, Shelf};
use crate::program::{Kind, LevelSource, Program, Solid};

/// Text to put in the place of a range of the document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// One change to a map. A stroke that misses the map does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "playground", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Stroke {
    Cell {
        row: usize,
        col: usize,
        glyph: char,
    },
    /// Sets the fence above a cell. Either of `|` and `-` draws a wall, and a space opens it.
    FenceAbove {
        row: usize,
        col: usize,
        glyph: char,
    },
    FenceLeft {
        row: usize,
        col: usize,
        glyph: char,
    },
    /// Rows come and go at the bottom, inside the border if there is one.
    AddRow,
    RemoveRow,
    /// Columns come and go at the right, likewise.
    AddColumn,
    RemoveColumn,
}

impl Document {
    /// The edit that makes these strokes on the map, or the goal map, of the level declared `index`th.
    pub fn paint(
        &self,
        index: usize,
        on_goal: bool,
        strokes: &[Stroke],
        files: &dyn Files,
    ) -> Result<Edit, Diagnostic> {
        let (range, Level { mut map, mut goal, .. }) = self.drawn_level(index)?;
        let brush = Brush::new(&self.program, &map)?;
        let keeps_in_step = goal.as_ref().is_some_and(|goal| size(goal) == size(&map));
        for &stroke in strokes {
            let is_on_both = keeps_in_step && stroke.resizes();
            if !on_goal || is_on_both {
                brush.apply(stroke, &mut map);
            }
            if let Some(goal) = goal.as_mut().filter(|_| on_goal || is_on_both) {
                brush.apply(stroke, goal);
            }
        }
        let painted = Level { map, goal, ..Level::default() };
        let text = indented_like(&self.file().text[range.clone()], &level::write(&self.program, &painted));
        let edit = Edit { range, text };
        if self.reads_back(&edit, index, &painted, files) {
            Ok(edit)
        } else {
            Err(Diagnostic::error("that map cannot be written in this puzzle's glyphs"))
        }
    }

    /// The edit that adds a level at the end, with the maps of the level declared `index`th.
    pub fn copy_level(&self, index: usize) -> Result<Edit, Diagnostic> {
        let (range, _) = self.drawn_level(index)?;
        let text = &self.file().text;
        let copy = format!("\n\nlevel \"\"\"{}\"\"\"\n", &text[range]);
        Ok(Edit { range: text.trim_end().len()..text.len(), text: copy })
    }

    /// The level, and the text between its quotes.
    fn drawn_level(&self, index: usize) -> Result<(Range<usize>, Level), Diagnostic> {
        match self.program.levels.get(index).filter(|_| self.puzzle.is_some()) {
            Some(LevelSource::Inline { map, .. }) => {
                let shelf = Shelf::new(&self.program, self.file().clone());
                Ok((map.range(), level::inline_entry(&shelf, index, None).level()?))
            }
            _ => Err(Diagnostic::error("only a level drawn in a file with no errors can be painted")),
        }
    }

    /// Some maps have no text: a row of spaces at the top is no row, and three quotes end the level.
    fn reads_back(&self, edit: &Edit, index: usize, painted: &Level, files: &dyn Files) -> bool {
        let mut text = self.file().text.clone();
        text.replace_range(edit.range.clone(), &edit.text);
        let summary = |level: &Level| {
            let maps = Level { map: level.map.clone(), goal: level.goal.clone(), ..Level::default() };
            (level::write(&self.program, &maps), cell_count(&level.map), level.goal.as_ref().map(cell_count))
        };
        let read = Self::new(&self.file().name, &text, files).drawn_level(index);
        read.is_ok_and(|(_, read)| summary(&read) == summary(painted))
    }
}

impl Stroke {
    fn resizes(self) -> bool {
        matches!(self, Self::AddRow | Self::RemoveRow | Self::AddColumn | Self::RemoveColumn)
    }
}

impl Map {
    /// Of glyphs that all mean one tile, the first that this map uses.
    pub(crate) fn usual_glyph(&self, tile: &Kind) -> Option<char> {
        let is_used = |glyph: &&char| tile.glyph_field.is_none() && self.cells.contains(&Some(**glyph));
        tile.glyphs.iter().find(is_used).or(tile.glyphs.first()).copied()
    }
}

fn size(map: &Map) -> (usize, usize) {
    (map.rows, map.cols)
}

fn cell_count(map: &Map) -> usize {
    map.cells.iter().flatten().count()
}

/// Lays out `rows` between the quotes, with the indentation and the line ending of the `old` text.
fn indented_like(old: &str, rows: &str) -> String {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let last_line = old.rsplit_once('\n').map(|(_, last)| last);
    let indent = last_line.filter(|last| last.trim().is_empty()).unwrap_or("  ");
    let line = |row: &str| format!("{newline}{}{row}", if row.is_empty() { "" } else { indent });
    rows.lines().map(line).collect::<String>() + newline + indent
}

struct Brush<'a> {
    program: &'a Program,
    /// The glyph for bare ground.
    ground: char,
}

impl<'a> Brush<'a> {
    fn new(program: &'a Program, map: &Map) -> Result<Self, Diagnostic> {
        let ground = program.kinds.iter().find(|kind| !kind.is_piece).and_then(|kind| map.usual_glyph(kind));
        let ground = ground.ok_or_else(|| Diagnostic::error("the first tile needs a glyph for painting"))?;
        Ok(Self { program, ground })
    }

    fn apply(&self, stroke: Stroke, map: &mut Map) {
        let (rows, cols, is_fenced) = (map.rows, map.cols, self.program.fenced);
        match stroke {
            Stroke::Cell { row, col, glyph } if row < rows && col < cols => {
                map.cells[row * cols + col] = Some(glyph)
            }
            Stroke::FenceAbove { row, col, glyph } if is_fenced && row <= rows && col < cols => {
                map.fences_above[row * cols + col] = if glyph == '|' { '-' } else { glyph }
            }
            Stroke::FenceLeft { row, col, glyph } if is_fenced && row < rows && col <= cols => {
                map.fences_left[row * (cols + 1) + col] = if glyph == '-' { '|' } else { glyph }
            }
            Stroke::Cell { .. } | Stroke::FenceAbove { .. } | Stroke::FenceLeft { .. } => {}
            Stroke::AddRow => self.add_row(map),
            Stroke::RemoveRow => self.remove_row(map),
            Stroke::AddColumn => sideways(map, |map| self.add_row(map)),
            Stroke::RemoveColumn => sideways(map, |map| self.remove_row(map)),
        }
        // In text, `outside` can only end a row.
        for row in map.cells.chunks_mut(map.cols) {
            let inside = row.iter_mut().rev().skip_while(|cell| cell.is_none());
            inside.for_each(|cell| *cell = cell.or(Some(self.ground)));
        }
    }

    /// The new row is bare ground, but for the walls that run down through it.
    fn add_row(&self, map: &mut Map) {
        let (rows, cols, at) = (map.rows, map.cols, self.rows_inside_border(map));
        let above = &map.cells[(at - 1) * cols..][..cols];
        let continued = |glyph| if at < rows && self.is_wall(glyph) { glyph } else { self.ground };
        let cells: Vec<_> = above.iter().map(|cell| cell.map(continued)).collect();
        map.cells.splice(at * cols..at * cols, cells);
        if self.program.fenced {
            let mut sides = map.fences_left[(at - 1) * (cols + 1)..][..=cols].to_vec();
            sides[1..cols].fill(' ');
            map.fences_left.splice(at * (cols + 1)..at * (cols + 1), sides);
            map.fences_above.splice(at * cols..at * cols, vec![' '; cols]);
        }
        map.rows += 1;
    }

    fn remove_row(&self, map: &mut Map) {
        let (cols, at) = (map.cols, self.rows_inside_border(map) - 1);
        if map.rows == 1 {
            return;
        }
        map.cells.drain(at * cols..(at + 1) * cols);
        if self.program.fenced {
            map.fences_left.drain(at * (cols + 1)..(at + 1) * (cols + 1));
            map.fences_above.drain(at * cols..(at + 1) * cols);
        }
        map.rows -= 1;
    }

    /// All the rows, less a last one that is only wall.
    fn rows_inside_border(&self, map: &Map) -> usize {
        let mut last = map.cells[(map.rows - 1) * map.cols..].iter().flatten();
        map.rows - usize::from(map.rows > 1 && last.all(|&glyph| self.is_wall(glyph)))
    }

    fn is_wall(&self, glyph: char) -> bool {
        let mut tiles = self.program.kinds.iter().filter(|kind| !kind.is_piece);
        tiles.any(|kind| matches!(kind.solid, Solid::Always) && kind.glyphs.contains(&glyph))
    }
}

/// Does to the columns what `change` does to rows.
fn sideways(map: &mut Map, change: impl FnOnce(&mut Map)) {
    let mut turned = transposed(map);
    change(&mut turned);
    *map = transposed(&turned);
}

fn transposed(map: &Map) -> Map {
    fn by_column<T: Copy>(items: &[T], width: usize) -> Vec<T> {
        (0..width).flat_map(|col| items.iter().skip(col).step_by(width).copied()).collect()
    }
    Map {
        rows: map.cols,
        cols: map.rows,
        cells: by_column(&map.cells, map.cols),
        fences_above: by_column(&map.fences_left, map.cols + 1),
        fences_left: by_column(&map.fences_above, map.cols),
    }
}
