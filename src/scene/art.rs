//! Draws one tile, fence or piece.

use std::collections::HashSet;

use super::color::{Color, INK, STRONG, WALL, WHITE};
use super::icons::{self, Icon};
use super::theme::Theme;
use super::{CELL, Cell, Figure, Style, Text};
use crate::program::{Kind, Solid};

/// All that the drawing of a tile or piece depends on, besides its kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Details {
    pub glyph: Option<char>,
    pub facing: Option<(i64, i64)>,
    /// A piece's cells, counted from the corner of its bounding box.
    pub shape: Vec<Cell>,
    /// The values of a piece's fields.
    pub badge: String,
}

pub struct Subject<'a> {
    pub kind: &'a Kind,
    pub theme: &'a Theme,
    pub details: &'a Details,
}

impl Subject<'_> {
    /// `ground` is the colour of bare ground.
    pub fn tile(&self, ground: Color) -> Style {
        let (icon, color) = (self.theme.icon, self.color());
        let fill = match icon {
            Icon { is_terrain: true, .. } => color,
            Icon { is_untinted: true, .. } => ground,
            _ => ground.mix(color, if icon.is(&icons::MARK) { 0.4 } else { 0.25 }),
        };
        let mut figures = Vec::new();
        if !icon.is(&icons::SOLID) && !icon.is(&icons::VOID) {
            figures.push(stroked("M1 1h98v98H1z".into(), fill.mix(fill.ink(), 0.07), 2.0));
        }
        figures.extend(icon.figures(color));
        figures.extend(self.lettering(icon, if icon.is(&icons::MARK) { fill } else { color }));
        let is_bare = icon.is_blank() && self.label(icon).is_none() && self.details.facing.is_none();
        let is_solid = !matches!(self.kind.solid, Solid::Never);
        // Without colour, only its glyph tells a second kind of wall from the first.
        let is_other_wall = is_solid && color != WALL && self.glyph() != Some('#');
        let symbol = if is_bare && !is_other_wall { String::new() } else { self.symbol() };
        let stands_out = !icon.is_terrain && (icon.is_untinted || is_solid);
        Style {
            name: self.kind.name.clone(),
            color: fill,
            emblem: stands_out.then_some(color),
            symbol,
            figures,
            is_wall: is_solid,
        }
    }

    pub fn piece(&self) -> Style {
        let (icon, color, shape) = (self.theme.icon, self.color(), &self.details.shape);
        let mut figures = Vec::new();
        if shape.len() > 1 || icon.is(&icons::BLOCK) || icon.is_terrain {
            figures.extend(block(shape, color));
            figures.extend(self.block_lettering(color));
        } else {
            figures.extend(icon.figures(color));
            figures.extend(self.lettering(icon, color));
        }
        if !self.details.badge.is_empty() {
            let (row, col) = shape.last().copied().unwrap_or_default();
            figures.extend(badge(&self.details.badge, col as f32 * CELL + 97.0, row as f32 * CELL + 80.0));
        }
        Style {
            name: self.kind.name.clone(),
            color,
            emblem: None,
            symbol: self.symbol(),
            figures,
            is_wall: false,
        }
    }

    fn color(&self) -> Color {
        let index = self.kind.glyphs.iter().position(|&glyph| Some(glyph) == self.details.glyph);
        self.theme.colors[index.unwrap_or(0) % self.theme.colors.len()]
    }

    fn glyph(&self) -> Option<char> {
        self.details.glyph.or(self.kind.glyphs.first().copied())
    }

    fn initial(&self) -> String {
        self.kind.name.chars().take(1).flat_map(char::to_uppercase).collect()
    }

    fn symbol(&self) -> String {
        match (self.details.facing.and_then(arrow_symbol), &self.theme.text, self.glyph()) {
            (Some(arrow), ..) => arrow.into(),
            (None, Some(text), _) if !self.theme.shows_glyph => text.clone(),
            (None, _, Some(glyph)) if !glyph.is_whitespace() => glyph.into(),
            _ => self.initial(),
        }
    }

    /// What to write on the icon, if it needs anything.
    fn label(&self, icon: &Icon) -> Option<String> {
        let glyph = self.glyph().filter(|glyph| !glyph.is_whitespace());
        match &self.theme.text {
            Some(text) => Some(text.clone()),
            None if self.theme.shows_glyph && self.details.facing.is_none() => glyph.map(String::from),
            None if icon.is_generic() || self.kind.rigid => {
                let telling = glyph.filter(|glyph| !glyph.is_ascii_punctuation());
                Some(telling.map_or_else(|| self.initial(), String::from))
            }
            None => None,
        }
    }

    fn lettering(&self, icon: &Icon, beneath: Color) -> Vec<Figure> {
        let facing = self.details.facing.filter(|&facing| facing != (0, 0));
        let is_plain =
            self.theme.text.is_none() && (icon.is_generic() || icon.is_blank() || icon.is(&icons::BLOCK));
        if let Some(facing) = facing.filter(|_| is_plain) {
            return vec![arrow(facing, (50.0, 50.0), beneath.ink())];
        }
        let mut figures: Vec<_> = facing.map(pointer).into_iter().collect();
        match (self.label(icon), icon.letter) {
            (Some(label), Some((x, y, size))) => figures.push(text(label, x, y, size, beneath.ink())),
            (Some(label), None) => figures.extend(badge(&label, 97.0, 20.0)),
            (None, _) => {}
        }
        if self.theme.text.is_some() && self.theme.shows_glyph && facing.is_none() {
            figures.extend(self.glyph().iter().flat_map(|glyph| badge(&glyph.to_string(), 97.0, 20.0)));
        }
        figures
    }

    fn block_lettering(&self, color: Color) -> Option<Figure> {
        let (x, y) = middle(&self.details.shape);
        match self.details.facing.filter(|&facing| facing != (0, 0)) {
            Some(facing) => Some(arrow(facing, (x, y), color.ink())),
            None => self.label(&icons::BLOCK).map(|label| text(label, x, y, 46.0, color.ink())),
        }
    }
}

/// `gate` is the name and number of a kind of fence that blocks only sometimes.
pub fn fence(is_above: bool, glyph: char, gate: Option<(&str, usize)>) -> Style {
    let Some((name, number)) = gate else {
        let figures = vec![stroked(if is_above { "M0 0h100" } else { "M0 0v100" }.into(), WALL, 12.0)];
        return Style {
            name: "fence".into(),
            color: WALL,
            emblem: None,
            symbol: String::new(),
            figures,
            is_wall: false,
        };
    };
    let color = STRONG[(number + 3) % STRONG.len()];
    let (data, x, y) = if is_above { ("M10 0h80", 50.0, 0.0) } else { ("M0 10v80", 0.0, 50.0) };
    let figures = vec![
        stroked(data.into(), color, 9.0),
        stroked(format!("M{x} {y}h0.1"), color, 30.0),
        text(glyph.into(), x, y, 24.0, color.ink()),
    ];
    Style { name: name.into(), color, emblem: None, symbol: glyph.into(), figures, is_wall: false }
}

/// A core for each cell and bridges between them, swollen by two round strokes.
fn block(shape: &[Cell], color: Color) -> [Figure; 2] {
    let cells: HashSet<Cell> = shape.iter().copied().collect();
    let mut data = String::new();
    for &(row, col) in shape {
        let (right, below) = (cells.contains(&(row, col + 1)), cells.contains(&(row + 1, col)));
        let (width, height) = (if right { 164 } else { 64 }, if below { 164 } else { 64 });
        let mut rectangle = |w, h| data += &format!("M{} {}h{w}v{h}h-{w}z", 100 * col + 18, 100 * row + 18);
        if right && below && !cells.contains(&(row + 1, col + 1)) {
            rectangle(width, 64);
            rectangle(64, height);
        } else {
            rectangle(width, height);
        }
    }
    [(color.darker(), 28.0), (color, 20.0)].map(|(color, width)| Figure::Path {
        data: data.clone(),
        fill: Some(color),
        stroke: Some(color),
        width,
    })
}

/// The middle of a rectangle; in any other shape, of the cell nearest to its centre of mass.
fn middle(shape: &[Cell]) -> (f32, f32) {
    let centre = |&(row, col): &Cell| ((col as f32 + 0.5) * CELL, (row as f32 + 0.5) * CELL);
    let (x, y) = shape.iter().map(centre).fold((0.0, 0.0), |sum, at| (sum.0 + at.0, sum.1 + at.1));
    let mean = (x / shape.len() as f32, y / shape.len() as f32);
    let (_, (rows, cols)) = super::bounding_box(shape);
    let distance = |at: &(f32, f32)| (at.0 - mean.0).hypot(at.1 - mean.1);
    let nearest = shape.iter().map(centre).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|_| rows * cols != shape.len()).unwrap_or(mean)
}

fn stroked(data: String, color: Color, width: f32) -> Figure {
    Figure::Path { data, fill: None, stroke: Some(color), width }
}

fn text(text: String, x: f32, y: f32, size: f32, fill: Color) -> Figure {
    let size = match text.chars().filter(char::is_ascii).count() {
        0 | 1 => size,
        letters => (size * 1.8 / letters as f32).round(),
    };
    Figure::Text(Text { text, x, y, size, fill })
}

/// Small text on a pill that ends at `right`.
fn badge(label: &str, right: f32, y: f32) -> [Figure; 3] {
    const MOST_LETTERS: usize = 5;
    let label: String = label.chars().take(MOST_LETTERS).collect();
    let length = 15.0 * (label.chars().count() - 1) as f32 + 0.1;
    let pill = format!("M{} {y}h-{length}", right - 17.0);
    let letters = Text { text: label, x: (right - 17.0 - length / 2.0).round(), y, size: 25.0, fill: INK };
    [stroked(pill.clone(), INK, 34.0), stroked(pill, WHITE, 29.0), Figure::Text(letters)]
}

/// A polygon that is drawn pointing right, turned about `centre`.
fn turned(points: &[(f32, f32)], (row, col): (i64, i64), centre: (f32, f32)) -> String {
    let (sin, cos) = (row as f32).atan2(col as f32).sin_cos();
    let place = |&(x, y): &(f32, f32)| {
        format!("{:.0} {:.0}", centre.0 + x * cos - y * sin, centre.1 + x * sin + y * cos)
    };
    format!("M{}z", points.iter().map(place).collect::<Vec<_>>().join("L"))
}

fn arrow(facing: (i64, i64), centre: (f32, f32), color: Color) -> Figure {
    let points =
        [(22.0, 0.0), (2.0, 18.0), (2.0, 5.0), (-20.0, 5.0), (-20.0, -5.0), (2.0, -5.0), (2.0, -18.0)];
    Figure::Path { data: turned(&points, facing, centre), fill: Some(color), stroke: Some(color), width: 3.0 }
}

/// Shows a direction at the edge of a cell whose middle is taken.
fn pointer(facing: (i64, i64)) -> Figure {
    let data = turned(&[(49.0, 0.0), (33.0, 13.0), (33.0, -13.0)], facing, (50.0, 50.0));
    Figure::Path { data, fill: Some(INK), stroke: Some(WHITE), width: 2.0 }
}

/// The arrow for a direction in rows and columns; `None` for `stay`.
pub fn arrow_symbol((row, col): (i64, i64)) -> Option<char> {
    let arrows =
        [[Some('↖'), Some('↑'), Some('↗')], [Some('←'), None, Some('→')], [Some('↙'), Some('↓'), Some('↘')]];
    arrows[(row.signum() + 1) as usize][(col.signum() + 1) as usize]
}
