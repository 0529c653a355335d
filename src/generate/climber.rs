//! One walk from map to map that prefers longer solutions.

use fastrand::Rng;

use super::editor::Editor;
use super::rating::{Rated, Rater};
use crate::level::Map;

/// How many moves of a solution it is worth to halve the number of shortest ones.
const AMBIGUITY_WEIGHT: i64 = 2;

pub struct Climber {
    rng: Rng,
    map: Map,
    score: i64,
    /// The best that it has stood on, of those that have one shortest solution if that is asked for.
    pub best: Option<Rated>,
    pub steps: u64,
}

impl Climber {
    pub fn new(map: Map, rng: Rng) -> Self {
        Self { rng, map, score: i64::MIN, best: None, steps: 0 }
    }

    /// Tries one edit, or a few at once, and moves on to the result unless it is much worse.
    pub fn step(&mut self, editor: &Editor, rater: &Rater) {
        self.steps += 1;
        let edits = 1 + self.rng.u64(..).trailing_zeros();
        let Some(map) = (0..edits).try_fold(self.map.clone(), |map, _| editor.edit(&map, &mut self.rng))
        else {
            return;
        };
        // Each further step down is a third as likely. Whole numbers give the same walk on every machine.
        let drops = std::iter::repeat_with(|| self.rng.u32(..3)).take_while(|roll| *roll == 0).count() as i64;
        let floor = self.score.saturating_sub(drops * (1 + self.score.max(0) / 32));
        let Some(rated) = rater.rate_hardest(map, floor.max(1) as u64) else { return };
        let score = rated.cost as i64 - AMBIGUITY_WEIGHT * rated.ambiguity as i64;
        if score >= floor {
            (self.map, self.score) = (rated.map.clone(), score);
        }
        if rated.ambiguity == 0 && rated.cost > self.best.as_ref().map_or(0, |best| best.cost) {
            self.best = Some(rated);
        }
    }
}
