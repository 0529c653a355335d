//! What a position looks like, for every picture of it: files, the terminal and the browser.
//!
//! A [`Painter`] turns a position into a [`Scene`]. Lengths are in units of which a cell has
//! [`CELL`] to a side, with `x` to the right and `y` downwards.

mod art;
mod color;
mod drawn;
mod icons;
mod motion;
mod painter;
mod svg;
mod theme;

use serde::Serialize;

pub use art::arrow_symbol;
pub use color::Color;
pub use motion::Motion;
pub use painter::Painter;
pub use svg::{Area, Lettering, SvgOptions};
pub use theme::warnings;

/// The side of a cell.
pub const CELL: f32 = 100.0;

/// A row and a column.
pub type Cell = (usize, usize);

/// One position, drawn in the order tiles, fences, pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scene {
    pub rows: usize,
    pub cols: usize,
    /// Each distinct appearance, once. Tiles, fences and pieces refer to them by index.
    pub styles: Vec<Style>,
    /// The style of each cell in reading order; `None` is left blank.
    pub tiles: Vec<Option<usize>>,
    pub fences: Vec<Fence>,
    pub pieces: Vec<Sprite>,
    /// Each state `var` by name, with its value as text.
    pub vars: Vec<(String, String)>,
    /// The level's goal map.
    pub goal: Option<Box<Scene>>,
}

/// How one tile, fence or piece is drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Style {
    /// The name of its kind.
    pub name: String,
    /// What a tile fills its cell with, or the main colour of a fence or piece.
    pub color: Color,
    /// The colour of what lies on a tile, if that must stand out where the figures cannot be drawn.
    pub emblem: Option<Color>,
    /// What stands for the figures where there is only text. It may be empty.
    pub symbol: String,
    /// Drawn in order, from the top left corner of the cell or of the piece's bounding box.
    pub figures: Vec<Figure>,
    /// It is a tile that may block.
    pub is_wall: bool,
}

/// One shape or piece of text in a drawing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Figure {
    /// SVG path data. The stroke, with round caps and joins, is drawn over the fill.
    Path {
        data: String,
        fill: Option<Color>,
        stroke: Option<Color>,
        width: f32,
    },
    Text(Text),
}

/// Bold text, centred on a point.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Text {
    pub text: String,
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub fill: Color,
}

/// A fence along the top or left side of a cell, which may be one past the last row or column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fence {
    pub cell: Cell,
    pub is_above: bool,
    pub style: usize,
}

/// A piece, with its style's figures scaled and then moved to `x` and `y`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sprite {
    /// Stays with the piece from move to move.
    pub id: usize,
    pub style: usize,
    pub x: f32,
    pub y: f32,
    /// Less than 1 where pieces share a cell.
    pub scale: f32,
    /// The cells that it is on, in reading order.
    pub cells: Vec<Cell>,
}

/// The top left cell of the box around `cells`, and its rows and columns.
fn bounding_box(cells: &[Cell]) -> (Cell, (usize, usize)) {
    let (rows, cols) = (cells.iter().map(|cell| cell.0), cells.iter().map(|cell| cell.1));
    let (top, left) = (rows.clone().min().unwrap_or(0), cols.clone().min().unwrap_or(0));
    ((top, left), (rows.max().unwrap_or(0) + 1 - top, cols.max().unwrap_or(0) + 1 - left))
}
