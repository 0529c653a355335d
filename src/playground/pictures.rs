//! Levels as they are drawn: for painting on, and for the gallery.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::source::Source;
use super::to_js;
use crate::program::{Kind, Program};
use crate::scene::{Area, CELL, Painter, Scene, SvgOptions};
use crate::{Diagnostic, Level, Map, Puzzle};

/// A page with more SVG elements than this answers slowly.
const MOST_CELLS: usize = 64 * 64;
const MOST_BRUSHES: usize = 200;

/// A board as SVG, whose user units are those of a [`Scene`].
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    svg: String,
    view_box: [f32; 4],
    cell: f32,
    rows: usize,
    cols: usize,
}

#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum Sketch {
    Drawn { map: Picture, goal: Option<Picture>, brushes: Vec<Brush> },
    Refused { refusal: String },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Brush {
    name: String,
    glyph: char,
    is_fence: bool,
    /// Bare ground, or no fence.
    erases: bool,
    svg: String,
}

#[derive(Serialize, Tsify)]
pub struct Cover {
    title: Option<String>,
    /// The comment on its first line.
    about: Option<String>,
    svg: Option<String>,
}

#[wasm_bindgen]
impl Source {
    /// A level's maps with no rule run on them, and what can be painted there.
    pub fn sketch(&self, level: usize) -> Ts<Sketch> {
        to_js(match self.drawable_level(level) {
            Ok((puzzle, level)) => {
                let painter = Painter::plain(puzzle, &level);
                Sketch::Drawn {
                    map: Picture::of(&painter.drawn(&level.map)),
                    goal: level.goal.as_ref().map(|goal| Picture::of(&painter.drawn(goal))),
                    brushes: brushes(&puzzle.program, &level.map, &painter),
                }
            }
            Err(error) => Sketch::Refused { refusal: error.to_string() },
        })
    }

    pub fn cover(&self) -> Ts<Cover> {
        let first_line = self.document().file().text.lines().next();
        // The first level of a game tends to be too plain to stand for it.
        let last = self.document().puzzle().map_or(0, |puzzle| puzzle.levels().len().saturating_sub(1));
        let picture = self.drawable_level(last).ok().map(|(puzzle, level)| {
            Picture::of(&Painter::new(puzzle, &Level { goal: None, ..level.clone() }).drawn(&level.map))
        });
        to_js(Cover {
            title: self.document().puzzle().map(|puzzle| puzzle.title().into()),
            about: first_line.and_then(|line| line.strip_prefix("//")).map(|about| about.trim().into()),
            svg: picture.map(|picture| picture.svg),
        })
    }
}

impl Source {
    pub(super) fn drawable_level(&self, index: usize) -> Result<(&Puzzle, Level), Diagnostic> {
        let (puzzle, level) = self.level(index)?;
        if level.goal.iter().chain([&level.map]).any(|map| map.cells.len() > MOST_CELLS) {
            return Err(Diagnostic::error(format!(
                "a map of over {MOST_CELLS} cells is solved but not drawn"
            )));
        }
        Ok((puzzle, level))
    }
}

impl Picture {
    pub fn of(scene: &Scene) -> Self {
        let area = scene.area();
        let view_box = [area.left, area.top, area.width(), area.height()];
        Self { svg: svg(scene, area), view_box, cell: CELL, rows: scene.rows, cols: scene.cols }
    }
}

fn svg(scene: &Scene, area: Area) -> String {
    scene.to_svg(&SvgOptions { background: None, area: Some(area), ..SvgOptions::default() })
}

fn brushes(program: &Program, map: &Map, painter: &Painter) -> Vec<Brush> {
    let ground = program.kinds.iter().find(|kind| !kind.is_piece).and_then(|kind| map.usual_glyph(kind));
    let brush = |(name, glyph, is_fence): (String, char, bool)| {
        // A fence is shown between two half cells.
        let (cells, fences_left, left) = match is_fence {
            true => (vec![ground; 2], vec![' ', glyph, ' '], CELL / 2.0),
            false => (vec![Some(glyph)], Vec::new(), 0.0),
        };
        let sample = Map { rows: 1, cols: cells.len(), cells, fences_left, fences_above: Vec::new() };
        let svg = svg(&painter.drawn(&sample), Area { left, top: 0.0, right: left + CELL, bottom: CELL });
        Brush { name, glyph, is_fence, erases: Some(glyph) == if is_fence { Some(' ') } else { ground }, svg }
    };
    let gates =
        program.fences.iter().flat_map(|fence| fence.glyphs.iter().map(|&glyph| (&*fence.name, glyph)));
    let fences = [("fence", '|'), ("no fence", ' ')].into_iter().chain(gates).filter(|_| program.fenced);
    let kinds = program.kinds.iter().flat_map(|kind| {
        distinct_glyphs(kind, map).into_iter().map(|glyph| (kind.name.clone(), glyph, false))
    });
    let composites = program.composites.iter().map(|composite| {
        let parts: Vec<_> = composite.parts.iter().map(|part| program.sources.text(part.span)).collect();
        (parts.join(" + "), composite.glyph, false)
    });
    let fences = fences.map(|(name, glyph)| (name.into(), glyph, true));
    kinds.chain(composites).chain(fences).take(MOST_BRUSHES).map(brush).collect()
}

fn distinct_glyphs(kind: &Kind, map: &Map) -> Vec<char> {
    let are_alike = !kind.is_piece && kind.glyph_field.is_none();
    if are_alike { map.usual_glyph(kind).into_iter().collect() } else { kind.glyphs.clone() }
}
