//! Writes a scene as SVG.

use std::fmt::{self, Display, Formatter};

use super::color::{Color, RIM, WALL, WHITE};
use super::{CELL, Cell, Figure, Scene, Sprite, Text, bounding_box};
use crate::diagnostic::printable;

const MARGIN: f32 = 25.0;
const GOAL_GAP: f32 = 50.0;
const GOAL_CAPTION: f32 = 50.0;
/// The tiles cover its inner half.
const RIM_WIDTH: f32 = 12.0;
/// How far a fence or an outline may reach beyond its cell.
const OVERHANG: f32 = 25.0;

/// A rectangle of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// Gives the outline of some text as path data, for a renderer that has no fonts.
pub type Lettering<'a> = &'a (dyn Fn(&Text) -> String + Sync);

/// How a scene is written as SVG.
#[derive(Clone, Copy)]
pub struct SvgOptions<'a> {
    /// Pixels to the side of a cell.
    pub cell_pixels: f32,
    pub background: Option<Color>,
    /// Draws only this part.
    pub area: Option<Area>,
    pub lettering: Option<Lettering<'a>>,
    /// Leaves out the board's tiles, for a renderer that copies each from one picture of it.
    pub omits_tiles: bool,
}

impl Default for SvgOptions<'_> {
    fn default() -> Self {
        Self { cell_pixels: 48.0, background: Some(WHITE), area: None, lettering: None, omits_tiles: false }
    }
}

impl Area {
    fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub(super) fn around_cell(row: usize, col: usize) -> Self {
        Self::new(col as f32 * CELL, row as f32 * CELL, CELL, CELL).grown(OVERHANG)
    }

    pub(super) fn around_sprite(sprite: &Sprite) -> Self {
        let ((_, (rows, cols)), side) = (bounding_box(&sprite.cells), CELL * sprite.scale);
        Self::new(sprite.x, sprite.y, cols as f32 * side, rows as f32 * side).grown(OVERHANG)
    }

    /// From left to right.
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    /// From top to bottom.
    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub(super) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// The cells, out of so many, whose drawing may reach into it.
    fn cells(self, rows: usize, cols: usize) -> impl Iterator<Item = Cell> + Clone {
        let Self { left, top, right, bottom } = self.grown(OVERHANG);
        let span =
            |from: f32, to: f32, all: usize| (from / CELL) as usize..all.min((to / CELL).ceil() as usize);
        span(top, bottom, rows).flat_map(move |row| span(left, right, cols).map(move |col| (row, col)))
    }

    fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

impl Scene {
    /// The whole picture: the board, whose corner is at 0, 0, then the goal and a margin.
    pub fn area(&self) -> Area {
        self.goal_area().into_iter().fold(self.board_area(), Area::union).grown(MARGIN)
    }

    /// Each piece is a `use` element, with its id in `data-piece` and its place in `transform`.
    pub fn to_svg(&self, options: &SvgOptions) -> String {
        Svg { scene: self, options, area: options.area.unwrap_or_else(|| self.area()) }.to_string()
    }

    fn board_area(&self) -> Area {
        Area::new(0.0, 0.0, self.cols as f32 * CELL, self.rows as f32 * CELL)
    }

    /// Path data for the edges between tiles and blank cells, as far as they show in `area`.
    fn outline(&self, area: Area) -> String {
        let has_tile = |row: usize, col: usize| {
            row < self.rows && col < self.cols && self.tiles[row * self.cols + col].is_some()
        };
        let mut data = String::new();
        for (row, col) in area.cells(self.rows + 1, self.cols + 1) {
            let neighbours = [('h', row.wrapping_sub(1), col), ('v', row, col.wrapping_sub(1))];
            for (line, other_row, other_col) in neighbours {
                if has_tile(row, col) != has_tile(other_row, other_col) {
                    data += &format!("M{} {}{line}{CELL}", col as f32 * CELL, row as f32 * CELL);
                }
            }
        }
        data
    }

    /// The goal stands to the right at half size, under its caption.
    fn goal_area(&self) -> Option<Area> {
        let goal = self.goal.as_ref()?.board_area();
        let width = (goal.width() / 2.0).max(CELL);
        Some(Area::new(self.board_area().right + GOAL_GAP, 0.0, width, GOAL_CAPTION + goal.height() / 2.0))
    }
}

struct Svg<'a> {
    scene: &'a Scene,
    options: &'a SvgOptions<'a>,
    area: Area,
}

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (Area { left, top, .. }, width, height) = (self.area, self.area.width(), self.area.height());
        let [pixels_wide, pixels_high] =
            [width, height].map(|side| (side * self.options.cell_pixels / CELL).round());
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels_wide}\" height=\"{pixels_high}\" \
             viewBox=\"{left} {top} {width} {height}\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             font-family=\"system-ui, sans-serif\" font-weight=\"bold\" text-anchor=\"middle\">"
        )?;
        if let Some(fill) = self.options.background {
            writeln!(out, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{fill}"/>"#)?;
        }
        self.board(out, self.scene, "s", self.area)?;
        if let Some((goal, area)) = self.scene.goal.as_ref().zip(self.scene.goal_area()) {
            self.goal(out, goal, area)?;
        }
        writeln!(out, "</svg>")
    }
}

impl Svg<'_> {
    fn goal(&self, out: &mut Formatter, goal: &Scene, area: Area) -> fmt::Result {
        if !area.grown(OVERHANG).meets(self.area) {
            return Ok(());
        }
        let x = area.left + area.width() / 2.0;
        self.text(out, &Text { text: "goal".into(), x, y: 20.0, size: 30.0, fill: WALL.mix(WHITE, 0.25) })?;
        let left = x - goal.board_area().width() / 4.0;
        writeln!(out, "\n<g transform=\"translate({left} {GOAL_CAPTION}) scale(0.5)\">")?;
        self.board(out, goal, "g", goal.board_area())?;
        writeln!(out, "</g>")
    }

    /// The ids of the styles begin with `prefix`.
    fn board(&self, out: &mut Formatter, scene: &Scene, prefix: &str, area: Area) -> fmt::Result {
        let is_goal = !std::ptr::eq(scene, self.scene);
        let cells = area.cells(scene.rows, scene.cols).filter(|_| is_goal || !self.options.omits_tiles);
        let tiles = cells.filter_map(|(row, col)| Some(((row, col), scene.tiles[row * scene.cols + col]?)));
        self.styles(out, scene, prefix, tiles.clone().map(|(_, style)| style))?;
        path(out, &scene.outline(area), None, Some(RIM), RIM_WIDTH)?;
        writeln!(out)?;
        let fences = scene.fences.iter().map(|fence| (fence.cell, fence.style));
        let fences = fences.filter(|&((row, col), _)| Area::around_cell(row, col).meets(area));
        for ((row, col), style) in tiles.chain(fences) {
            writeln!(
                out,
                r##"<use href="#{prefix}{style}" x="{}" y="{}"/>"##,
                col as f32 * CELL,
                row as f32 * CELL
            )?;
        }
        for sprite in scene.pieces.iter().filter(|sprite| Area::around_sprite(sprite).meets(area)) {
            let Sprite { id, style, x, y, scale, .. } = sprite;
            write!(out, r##"<use href="#{prefix}{style}" transform="translate({x} {y}) scale({scale})""##)?;
            if is_goal { writeln!(out, "/>")? } else { writeln!(out, r#" data-piece="{id}"/>"#)? }
        }
        Ok(())
    }

    fn styles(
        &self,
        out: &mut Formatter,
        scene: &Scene,
        prefix: &str,
        tiles: impl Iterator<Item = usize>,
    ) -> fmt::Result {
        let mut is_tile = vec![false; scene.styles.len()];
        tiles.for_each(|style| is_tile[style] = true);
        writeln!(out, "<defs>")?;
        for (index, style) in scene.styles.iter().enumerate() {
            write!(out, r#"<g id="{prefix}{index}"><title>{}</title>"#, escaped(&style.name))?;
            if is_tile[index] {
                // Smoothed edges would leave seams between tiles.
                write!(
                    out,
                    r#"<path d="M0 0h100v100H0z" fill="{}" shape-rendering="crispEdges"/>"#,
                    style.color
                )?;
            }
            style.figures.iter().try_for_each(|figure| self.figure(out, figure))?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</defs>")
    }

    fn figure(&self, out: &mut Formatter, figure: &Figure) -> fmt::Result {
        match figure {
            Figure::Path { data, fill, stroke, width } => path(out, data, *fill, *stroke, *width),
            Figure::Text(text) => self.text(out, text),
        }
    }

    fn text(&self, out: &mut Formatter, text: &Text) -> fmt::Result {
        let &Text { x, y, size, fill, .. } = text;
        match self.options.lettering {
            Some(outline) => path(
                out,
                &outline(text),
                Some(fill),
                Some(fill),
                size / if text.text.is_ascii() { 16.0 } else { 50.0 },
            ),
            None => {
                let text = escaped(&text.text);
                write!(
                    out,
                    r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}" fill="{fill}">{text}</text>"#
                )
            }
        }
    }
}

fn path(
    out: &mut Formatter,
    data: &str,
    fill: Option<Color>,
    stroke: Option<Color>,
    width: f32,
) -> fmt::Result {
    let fill = fill.map_or("none".into(), |fill| fill.to_string());
    write!(out, r#"<path d="{}" fill="{fill}""#, escaped(data))?;
    if let Some(stroke) = stroke {
        write!(out, r#" stroke="{stroke}" stroke-width="{width}""#)?;
    }
    write!(out, "/>")
}

fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
