//! Small random changes to a map, which keep to the manner of the level that it all began from.
//!
//! That level's outer wall stays. So does the number of whatever it has only one of, or as many of as
//! of some other thing, such as boxes and their targets, or draws in its goal map.

use fastrand::Rng;

use super::palette::{Mark, Palette, Stack};
use super::sketch::{Piece, Sketch, flood, shifted};
use crate::level::{Level, Map};
use crate::program::{KindId, Program, Solid};

/// Edits that cannot be drawn are common on a full board, and cost next to nothing.
const ATTEMPTS: usize = 200;

pub struct Editor<'a> {
    palette: Palette<'a>,
    /// The cells that may change.
    cells: Vec<usize>,
    /// The tiles that may come and go.
    paints: Vec<Mark>,
    /// The pieces that may come and go, with their shapes.
    stock: Vec<(Mark, Vec<(isize, isize)>)>,
    /// For each kind, whether the goal map draws it.
    in_goal: Vec<bool>,
}

/// The same for maps that differ only in which letters they use for things that are alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fingerprint(Map, Vec<(Mark, Vec<usize>)>);

impl<'a> Editor<'a> {
    /// `None` if the puzzle has no glyph for bare ground.
    pub fn new(program: &'a Program, level: &Level) -> Option<Self> {
        let palette = Palette::new(program, level.map.cells.iter().flatten().copied())?;
        let mut in_goal = vec![false; program.kinds.len()];
        for (tile, piece) in
            level.goal.iter().flat_map(|goal| &goal.cells).filter_map(|cell| palette.stack((*cell)?))
        {
            in_goal[piece.unwrap_or(tile).kind] = true;
        }
        let sketch = Sketch::of(&level.map, &palette);
        let mut editor = Self { palette, cells: Vec::new(), paints: Vec::new(), stock: Vec::new(), in_goal };
        editor.cells = editor.interior(&sketch);
        editor.take_stock(&sketch);
        Some(editor)
    }

    /// A map that differs from this one, unless none can be found.
    pub fn edit(&self, map: &Map, rng: &mut Rng) -> Option<Map> {
        let sketch = Sketch::of(map, &self.palette);
        let attempt = |_| {
            let mut sketch = sketch.clone();
            match rng.u32(..12) {
                0..3 => self.move_piece(&mut sketch, rng),
                3..6 => self.add_piece(&mut sketch, rng),
                6 => self.remove_piece(&mut sketch, rng).filter(|()| rng.bool()),
                7 => Self::swap_pieces(&mut sketch, rng),
                8 => self.paint(&mut sketch, rng),
                9 | 10 => self.swap_tiles(&mut sketch, rng),
                _ => Self::toggle_fence(&mut sketch.map, rng),
            }?;
            sketch.draw(&self.palette).filter(|edited| edited != map)
        };
        (0..ATTEMPTS).find_map(attempt)
    }

    /// Draws all bare ground with one glyph, where the puzzle has several for it.
    pub fn tidy(&self, mut map: Map) -> Map {
        let Palette { ground, .. } = self.palette;
        let is_bare =
            |(tile, piece): Stack| piece.is_none() && self.palette.plain(tile) == self.palette.plain(ground);
        for glyph in map.cells.iter_mut().flatten() {
            if self.palette.stack(*glyph).is_some_and(is_bare) {
                *glyph = ground.glyph;
            }
        }
        map
    }

    pub fn fingerprint(&self, map: &Map) -> Fingerprint {
        let Sketch { mut map, tiles, pieces } = Sketch::of(map, &self.palette);
        for (cell, tile) in map.cells.iter_mut().zip(tiles) {
            *cell = tile.map(|tile| self.palette.plain(tile).glyph).or(*cell);
        }
        let plain = |mark: Mark| if self.in_goal[mark.kind] { mark } else { self.palette.plain(mark) };
        Fingerprint(map, pieces.into_iter().map(|piece| (plain(piece.mark), piece.cells)).collect())
    }

    fn is_wall(&self, kind: KindId) -> bool {
        matches!(self.palette.kinds[kind].solid, Solid::Always)
    }

    /// The open cells around the pieces, and the walls that stand between those and nothing else.
    fn interior(&self, Sketch { map, tiles, pieces }: &Sketch) -> Vec<usize> {
        let is_wall = |cell: usize| tiles[cell].is_some_and(|tile| self.is_wall(tile.kind));
        let mut open = vec![pieces.is_empty(); tiles.len()];
        let starts: Vec<usize> = pieces.iter().flat_map(|piece| &piece.cells).copied().collect();
        starts.iter().for_each(|cell| open[*cell] = true);
        flood(map, starts, |cell| {
            map.cells[cell].is_some() && !is_wall(cell) && !std::mem::replace(&mut open[cell], true)
        });
        let is_enclosed = |cell: usize| {
            let mut around = (-1..=1).flat_map(|row| (-1..=1).map(move |col| shifted(map, cell, (row, col))));
            around.all(|cell| cell.is_some_and(|cell| open[cell] || is_wall(cell)))
        };
        (0..tiles.len()).filter(|&cell| tiles[cell].is_some() && (open[cell] || is_enclosed(cell))).collect()
    }

    fn take_stock(&mut self, sketch: &Sketch) {
        let (kinds, ground) = (self.palette.kinds, self.palette.ground);
        let mut counts = vec![0; kinds.len()];
        let marks = || sketch.tiles.iter().flatten().chain(sketch.pieces.iter().map(|piece| &piece.mark));
        marks().for_each(|mark| counts[mark.kind] += 1);
        let is_scenery = |kind: KindId| kind == ground.kind || !kinds[kind].is_piece && self.is_wall(kind);
        let is_paired = |kind: KindId| {
            let pairs = |other: KindId| kinds[other].is_piece != kinds[kind].is_piece && !is_scenery(other);
            (0..kinds.len()).any(|other| pairs(other) && counts[other] == counts[kind])
        };
        let is_free = |kind: KindId| {
            let is_plentiful = counts[kind] > 1 || kinds[kind].is_piece && kinds[kind].glyphs.len() > 1;
            is_scenery(kind)
                || is_plentiful
                    && !is_paired(kind)
                    && !self.in_goal[kind]
                    && kinds[kind].glyph_field.is_none()
        };
        let mut paints = vec![ground];
        for tile in sketch.tiles.iter().flatten() {
            if is_free(tile.kind) && paints.iter().all(|paint| paint.kind != tile.kind) {
                paints.push(*tile);
            }
        }
        let free = sketch.pieces.iter().filter(|piece| is_free(piece.mark.kind));
        (self.stock, self.paints) = (free.map(|piece| (piece.mark, sketch.shape(piece))).collect(), paints);
    }

    fn in_stock(&self, piece: &Piece) -> bool {
        self.stock.iter().any(|(mark, _)| mark.kind == piece.mark.kind)
    }

    /// Cells of this shape, perhaps turned, somewhere inside.
    fn place(&self, map: &Map, shape: &[(isize, isize)], turn: bool, rng: &mut Rng) -> Option<Vec<usize>> {
        let first = *rng.choice(&self.cells)?;
        let cell =
            |&(row, col): &(isize, isize)| shifted(map, first, if turn { (col, -row) } else { (row, col) });
        shape
            .iter()
            .map(|offset| cell(offset).filter(|cell| self.cells.binary_search(cell).is_ok()))
            .collect()
    }

    /// A large piece that is one of a kind is left to the moves of the game, which keep it in its lane.
    fn move_piece(&self, sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let index = rng.choice(0..sketch.pieces.len())?;
        let (piece, kind) = (&sketch.pieces[index], sketch.pieces[index].mark.kind);
        (piece.cells.len() == 1 || self.palette.kinds[kind].glyphs.len() > 1).then_some(())?;
        let turn = !self.in_goal[kind] && rng.bool();
        sketch.pieces[index].cells = self.place(&sketch.map, &sketch.shape(piece), turn, rng)?;
        Some(())
    }

    fn add_piece(&self, sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let (Mark { kind, glyph }, shape) = rng.choice(&self.stock)?.clone();
        let is_unused = |glyph: &&char| sketch.pieces.iter().all(|piece| piece.mark.glyph != **glyph);
        let glyph = match &self.palette.kinds[kind].glyphs[..] {
            [_] => glyph,
            glyphs => *glyphs.iter().find(is_unused)?,
        };
        let cells = self.place(&sketch.map, &shape, rng.bool(), rng)?;
        sketch.pieces.push(Piece { mark: Mark { kind, glyph }, cells });
        Some(())
    }

    fn remove_piece(&self, sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let removed = sketch.pieces.remove(rng.choice(0..sketch.pieces.len())?);
        let has_kin = sketch.pieces.iter().any(|piece| piece.mark.kind == removed.mark.kind);
        (has_kin && self.in_stock(&removed)).then_some(())
    }

    fn swap_pieces(sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let pair = [rng.choice(0..sketch.pieces.len())?, rng.choice(0..sketch.pieces.len())?];
        let [a, b] = sketch.pieces.get_disjoint_mut(pair).ok()?;
        (a.cells.len() == 1 && b.cells.len() == 1).then(|| std::mem::swap(&mut a.cells, &mut b.cells))
    }

    fn paint(&self, sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let (tile, paint) = (sketch.tiles[*rng.choice(&self.cells)?].as_mut()?, *rng.choice(&self.paints)?);
        let is_paint = self.paints.iter().any(|paint| paint.kind == tile.kind);
        (is_paint && tile.kind != paint.kind).then(|| *tile = paint)
    }

    fn swap_tiles(&self, sketch: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let is_special =
            |cell: &usize| sketch.tiles[*cell].is_some_and(|tile| tile.kind != self.palette.ground.kind);
        let from = rng.choice(Vec::from_iter(self.cells.iter().copied().filter(is_special)))?;
        let to = *rng.choice(&self.cells)?;
        sketch.tiles[to]?;
        sketch.tiles.swap(from, to);
        Some(())
    }

    /// Takes away a fence between two cells, or puts one there.
    fn toggle_fence(map: &mut Map, rng: &mut Rng) -> Option<()> {
        let (cell, across) = (rng.choice(0..map.cells.len())?, rng.bool());
        map.cells[cell].and(map.cells[shifted(map, cell, if across { (-1, 0) } else { (0, -1) })?])?;
        let (fence, solid) = match across {
            true => (map.fences_above.get_mut(cell)?, '-'),
            false => (map.fences_left.get_mut(cell + cell / map.cols)?, '|'),
        };
        (*fence == ' ' || *fence == solid).then(|| *fence = if *fence == ' ' { solid } else { ' ' })
    }
}
