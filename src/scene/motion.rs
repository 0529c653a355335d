//! The frames between two positions.

use rustc_hash::FxHashMap;

use super::{Area, CELL, Cell, Scene, Sprite};
use crate::engine::{Event, Instance, Position, Step};

/// A step longer than this many cells is a jump, which takes no longer than a step.
const LONGEST_STEP: f32 = 2.3;

/// One move, as pieces that travel along paths. They all start and arrive together.
#[derive(Clone, Debug)]
pub struct Motion {
    before: Scene,
    /// For each piece of `before`.
    journeys: Vec<Journey>,
}

#[derive(Clone, Debug)]
struct Journey {
    /// Its `x` and `y`, from start to end.
    path: Vec<(f32, f32)>,
    /// 0 if the move removes it.
    last_scale: f32,
}

impl Motion {
    /// Takes the pieces' paths from the `events` of the move. Without them a piece goes in a straight
    /// line, and one that is removed vanishes where it stood.
    pub fn new(before: &Scene, after: &Scene, events: &[Event]) -> Self {
        let stops = events.iter().filter_map(|event| event.moved);
        let mut routes = FxHashMap::<usize, Vec<Cell>>::default();
        stops.for_each(|(id, cell)| routes.entry(id).or_default().push(cell));
        let arrivals: FxHashMap<_, _> = after.pieces.iter().map(|sprite| (sprite.id, sprite)).collect();
        let journey = |sprite: &Sprite| {
            Journey::new(
                sprite,
                routes.get(&sprite.id).map_or(&[], Vec::as_slice),
                arrivals.get(&sprite.id).copied(),
            )
        };
        Self { journeys: before.pieces.iter().map(journey).collect(), before: before.clone() }
    }

    /// Runs the moves from a position again, to find the events of `step`.
    pub fn of_step(instance: &Instance, from: &Position, step: &Step, before: &Scene, after: &Scene) -> Self {
        let attempts = instance.attempts(from).unwrap_or_default();
        let made = attempts.iter().find(|attempt| attempt.makes(step));
        Self::new(before, after, made.map_or(&[], |attempt| &attempt.events))
    }

    /// How many cells the pieces that move go, on average; 0 if none does.
    pub fn distance(&self) -> f32 {
        let lengths =
            self.journeys.iter().map(|journey| journey.legs().map(|(_, _, cells)| cells).sum::<f32>());
        let (total, movers) = lengths
            .filter(|&length| length > 0.0)
            .fold((0.0, 0.0), |(total, movers), length| (total + length, movers + 1.0));
        total / f32::max(movers, 1.0)
    }

    /// The scene at a time from 0 to 1. Tiles change, and new pieces appear, only once it is over.
    pub fn at(&self, time: f32) -> Scene {
        let mut scene = self.before.clone();
        for (sprite, journey) in scene.pieces.iter_mut().zip(&self.journeys) {
            (sprite.x, sprite.y) = journey.place(time);
            if journey.last_scale == 0.0 {
                shrink(sprite, (3.0 * (1.0 - time)).min(1.0));
            } else {
                sprite.scale += (journey.last_scale - sprite.scale) * time;
            }
        }
        scene
    }
}

impl Journey {
    fn new(from: &Sprite, route: &[Cell], to: Option<&Sprite>) -> Self {
        let (row, col) = from.cells[0];
        let shifted = |cell: &Cell| {
            (from.x + (cell.1 as f32 - col as f32) * CELL, from.y + (cell.0 as f32 - row as f32) * CELL)
        };
        let route = match (route.split_last(), to) {
            (Some((last, earlier)), Some(to)) if *last == to.cells[0] => earlier,
            _ => route,
        };
        let mut path = vec![(from.x, from.y)];
        path.extend(route.iter().map(shifted).chain(to.map(|to| (to.x, to.y))));
        path.dedup();
        Self { path, last_scale: to.map_or(0.0, |to| to.scale) }
    }

    /// Each leg's start, end, and length in cells.
    fn legs(&self) -> impl Iterator<Item = ((f32, f32), (f32, f32), f32)> {
        self.path.windows(2).map(|leg| {
            let cells = (leg[1].0 - leg[0].0).hypot(leg[1].1 - leg[0].1) / CELL;
            (leg[0], leg[1], if cells > LONGEST_STEP { 1.0 } else { cells })
        })
    }

    fn place(&self, time: f32) -> (f32, f32) {
        let mut left = time * self.legs().map(|(_, _, cells)| cells).sum::<f32>();
        for (from, to, cells) in self.legs() {
            if left < cells {
                let between = |from: f32, to: f32| (from + (to - from) * left / cells).round();
                return (between(from.0, to.0), between(from.1, to.1));
            }
            left -= cells;
        }
        self.path[self.path.len() - 1]
    }
}

/// Toward its middle.
fn shrink(sprite: &mut Sprite, factor: f32) {
    let (_, (rows, cols)) = super::bounding_box(&sprite.cells);
    let lost = sprite.scale * (1.0 - factor) * CELL / 2.0;
    sprite.x += lost * cols as f32;
    sprite.y += lost * rows as f32;
    sprite.scale *= factor;
}

impl Scene {
    /// The part of the picture that differs from an earlier scene of the same level.
    pub fn change_from(&self, earlier: &Self) -> Option<Area> {
        let earlier_styles = Vec::from_iter(
            self.styles.iter().map(|style| earlier.styles.iter().position(|then| then == style)),
        );
        let is_same = |now: usize, then: usize| {
            earlier_styles[now] == Some(then) || self.styles[now] == earlier.styles[then]
        };
        let mut areas = Vec::new();
        for (index, (&now, &then)) in self.tiles.iter().zip(&earlier.tiles).enumerate() {
            if !now.zip(then).map_or(now == then, |(now, then)| is_same(now, then)) {
                areas.push(Area::around_cell(index / self.cols, index % self.cols));
            }
        }
        let mut gone: FxHashMap<_, _> = earlier.pieces.iter().map(|sprite| (sprite.id, sprite)).collect();
        for now in &self.pieces {
            let then = gone.remove(&now.id);
            if !then.is_some_and(|then| {
                (now.x, now.y, now.scale) == (then.x, then.y, then.scale) && is_same(now.style, then.style)
            }) {
                areas.extend(then.into_iter().chain([now]).map(Area::around_sprite));
            }
        }
        areas.into_iter().chain(gone.into_values().map(Area::around_sprite)).reduce(Area::union)
    }
}
