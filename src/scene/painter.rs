//! Turns views of positions into scenes.

use rustc_hash::FxHashMap;

use super::art::{self, Details, Subject};
use super::color::{Color, FLOOR};
use super::drawn::{ground, margin, view_of_map};
use super::theme::{Theme, themes};
use super::{CELL, Fence, Scene, Sprite, Style, bounding_box};
use crate::engine::{Look, PieceView, View};
use crate::level::{Level, Map};
use crate::program::{KindId, Program};
use crate::puzzle::Puzzle;

/// Draws the positions of one level.
pub struct Painter {
    puzzle: Puzzle,
    themes: Vec<Theme>,
    /// The cells that are only there to indent the map.
    margin: Vec<bool>,
    goal: Option<Box<Scene>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Appearance {
    Kind(KindId, Details),
    Fence { is_above: bool, glyph: char },
}

/// A scene in the making.
struct Canvas<'a> {
    painter: &'a Painter,
    styles: Vec<Style>,
    known: FxHashMap<Appearance, usize>,
    /// For each kind, the last tile that was drawn and its style. It saves a look-up for most cells.
    last_tiles: Vec<Option<(Look, usize)>>,
}

impl Painter {
    /// Chooses the looks for one level.
    pub fn new(puzzle: &Puzzle, level: &Level) -> Self {
        let mut painter = Self::plain(puzzle, level);
        painter.goal = level.goal.as_ref().map(|goal| Box::new(painter.drawn(goal)));
        painter.margin = margin(&puzzle.program, &view_of_map(&puzzle.program, &level.map));
        painter
    }

    /// Draws in the level's colours, but shows every cell and no goal map.
    pub fn plain(puzzle: &Puzzle, level: &Level) -> Self {
        let themes = themes(&puzzle.program, &level.map);
        Self { puzzle: puzzle.clone(), themes, margin: Vec::new(), goal: None }
    }

    /// A map as it is drawn, with no rule run on it.
    pub fn drawn(&self, map: &Map) -> Scene {
        self.scene(&view_of_map(self.program(), map))
    }

    /// Describes the picture of one of its positions.
    pub fn scene(&self, view: &View) -> Scene {
        let mut canvas = Canvas {
            painter: self,
            styles: Vec::new(),
            known: FxHashMap::default(),
            last_tiles: vec![None; self.themes.len()],
        };
        let is_blank = |index, look: &Look| {
            self.themes[look.kind].is_void()
                || self.margin.get(index) == Some(&true) && Some(look.kind) == ground(self.program())
        };
        let tiles = view.tiles.iter().enumerate();
        let tiles = tiles.map(|(index, look)| look.filter(|look| !is_blank(index, look)));
        Scene {
            rows: view.map.rows,
            cols: view.map.cols,
            tiles: tiles.map(|look| look.map(|look| canvas.tile(look))).collect(),
            fences: canvas.fences(&view.map),
            pieces: canvas.pieces(&view.pieces),
            styles: canvas.styles,
            vars: view.vars.clone(),
            goal: self.goal.clone(),
        }
    }

    fn program(&self) -> &Program {
        &self.puzzle.program
    }

    fn ground_color(&self) -> Color {
        let theme = ground(self.program()).map(|ground| &self.themes[ground]);
        theme
            .filter(|theme| theme.icon.is_terrain && !theme.shows_glyph)
            .map_or(FLOOR, |theme| theme.colors[0])
    }

    fn draw(&self, appearance: &Appearance) -> Style {
        match *appearance {
            Appearance::Kind(id, ref details) => {
                let subject = Subject { kind: &self.program().kinds[id], theme: &self.themes[id], details };
                if subject.kind.is_piece { subject.piece() } else { subject.tile(self.ground_color()) }
            }
            Appearance::Fence { is_above, glyph } => {
                let mut gates = self.program().fences.iter().zip(0..);
                let gate = gates.find(|(fence, _)| fence.glyphs.contains(&glyph));
                art::fence(is_above, glyph, gate.map(|(fence, number)| (fence.name.as_str(), number)))
            }
        }
    }

    /// The fields that neither the glyph nor an arrow shows. A flag that is set shows its initial.
    fn badge(&self, piece: &PieceView) -> String {
        let program = self.program();
        let shown =
            program.kinds[piece.look.kind].glyph_field.as_ref().filter(|_| piece.look.glyph.is_some());
        let is_shown = |name: &String| shown.is_some_and(|&(field, _)| program.field_names[field] == *name);
        let values = piece.fields.iter().filter(|(name, _)| !is_shown(name)).filter_map(|(name, value)| {
            Some(match value.as_str() {
                "false" | "stay" => return None,
                "true" => &name[..name.ceil_char_boundary(1)],
                "up" => "↑",
                "down" => "↓",
                "left" => "←",
                "right" => "→",
                number => number,
            })
        });
        values.collect::<Vec<_>>().join(" ")
    }
}

impl Canvas<'_> {
    fn style(&mut self, appearance: Appearance) -> usize {
        *self.known.entry(appearance).or_insert_with_key(|appearance| {
            self.styles.push(self.painter.draw(appearance));
            self.styles.len() - 1
        })
    }

    fn tile(&mut self, look: Look) -> usize {
        if let Some((_, style)) = self.last_tiles[look.kind].filter(|(last, _)| *last == look) {
            return style;
        }
        let details = Details { glyph: look.glyph, facing: look.facing, ..Details::default() };
        let style = self.style(Appearance::Kind(look.kind, details));
        self.last_tiles[look.kind] = Some((look, style));
        style
    }

    fn fences(&mut self, map: &Map) -> Vec<Fence> {
        let mut fences = Vec::new();
        for (is_above, glyphs, width) in
            [(true, &map.fences_above, map.cols), (false, &map.fences_left, map.cols + 1)]
        {
            for (index, &glyph) in glyphs.iter().enumerate().filter(|&(_, &glyph)| glyph != ' ') {
                let style = self.style(Appearance::Fence { is_above, glyph });
                fences.push(Fence { cell: (index / width, index % width), is_above, style });
            }
        }
        fences
    }

    fn pieces(&mut self, pieces: &[PieceView]) -> Vec<Sprite> {
        let mut sprites: Vec<_> =
            pieces.iter().filter(|piece| !piece.cells.is_empty()).map(|piece| self.sprite(piece)).collect();
        // Large pieces go underneath, and those in one cell become neighbours.
        sprites.sort_by_key(|sprite| (usize::MAX - sprite.cells.len(), sprite.cells[0], sprite.id));
        for crowd in sprites.chunk_by_mut(|a, b| a.cells.len() == 1 && a.cells == b.cells) {
            share_cell(crowd);
        }
        sprites
    }

    fn sprite(&mut self, piece: &PieceView) -> Sprite {
        let ((top, left), _) = bounding_box(&piece.cells);
        let shape = piece.cells.iter().map(|&(row, col)| (row - top, col - left)).collect();
        let Look { kind, glyph, facing } = piece.look;
        let style = self.style(Appearance::Kind(
            kind,
            Details { glyph, facing, shape, badge: self.painter.badge(piece) },
        ));
        let (x, y) = (left as f32 * CELL, top as f32 * CELL);
        Sprite { id: piece.id, style, x, y, scale: 1.0, cells: piece.cells.clone() }
    }
}

/// Shrinks the pieces in one cell until they can all be seen: two on a diagonal, more in a grid.
fn share_cell(crowd: &mut [Sprite]) {
    let side = (crowd.len() - 1).isqrt() + 1;
    let (scale, spacing) = match crowd.len() {
        1 => return,
        2 => (0.72, side + 1),
        _ => (1.15 / side as f32, 1),
    };
    let step = CELL * (1.0 - scale) / (side - 1) as f32;
    for (sprite, place) in crowd.iter_mut().zip((0..).step_by(spacing)) {
        sprite.x += (step * (place % side) as f32).round();
        sprite.y += (step * (place / side) as f32).round();
        sprite.scale = scale;
    }
}
