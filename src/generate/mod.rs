//! New levels from a given one, by random edits that climb toward longer solutions.
//!
//! Several [`Climber`]s walk on their own, in rounds. All that they do follows from the seed and from
//! counts of states, never from a clock or a thread, so the same request gives the same levels.

mod climber;
mod editor;
mod palette;
mod rating;
mod sketch;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use web_time::Instant;

use self::climber::Climber;
use self::editor::{Editor, Fingerprint};
use self::rating::{Rated, Rater};
use crate::analysis::{Territory, Unanswered};
use crate::diagnostic::Diagnostic;
use crate::engine::{Instance, Outcome, SolveOptions};
use crate::level::Level;
use crate::puzzle::Puzzle;
use crate::search::{Crew, Cutoff, Scope};

const CLIMBERS: std::ops::RangeInclusive<usize> = 8..=64;
const STEPS_PER_ROUND: u64 = 8;
/// A climber leaves the given level this far behind before its best is taken, unless time is up.
const LEAST_STEPS: u64 = 48;
/// An edited level may need this many states, or [`GROWTH`] times as many as the given one.
const LEAST_STATES: u64 = 100_000;
const GROWTH: u64 = 4;

/// What [`generate`] is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub count: usize,
    pub seed: u64,
    /// The least that a shortest solution may cost.
    pub min_cost: u64,
    /// Only levels with one shortest solution.
    pub unique: bool,
    /// Gives up after this many edits in a row that bring no new level and no longer solution.
    pub patience: u64,
}

/// The levels that [`generate`] has made.
#[derive(Clone, Debug, Default)]
pub struct Harvest {
    /// Each with its least cost, in the order found. They differ from each other and from the given one.
    pub levels: Vec<(Level, u64)>,
    pub edits: u64,
    /// The highest least cost of any level so far that met the rest of the wish.
    pub best_cost: u64,
    /// Set if the timeout, which is for all the work, or a cancellation ended it.
    pub cutoff: Option<Cutoff>,
}

/// Makes up to `wish.count` levels like `level`, on all the budget's threads, calling `watch` as it goes.
/// It fails if that level is faulty.
pub fn generate(
    puzzle: &Puzzle,
    level: &Level,
    wish: Wish,
    options: &SolveOptions,
    watch: &mut dyn FnMut(&Harvest),
) -> Result<Harvest, Unanswered> {
    let started = Instant::now();
    let rater = rater(puzzle, level, wish, options)?;
    let editor = Editor::new(&puzzle.program, level)
        .ok_or_else(|| Diagnostic::error("levels cannot be edited, since the first tile has no glyph"))?;
    let seen = FxHashSet::from_iter([editor.fingerprint(&level.map)]);
    let (rng, harvest) = (Rng::with_seed(wish.seed), Harvest::default());
    let mut farm = Farm { wish, editor, rater, rng, seen, harvest, last_gain: 0 };
    let mut climbers: Vec<_> =
        (0..wish.count.clamp(*CLIMBERS.start(), *CLIMBERS.end())).map(|_| farm.climber()).collect();
    let mut crew = Crew::default();
    while !farm.is_done() {
        farm.rater.options.budget = options.budget.rest(started);
        crew.each(options.budget.threads(), &mut climbers, |climber| {
            let _seat = options.budget.occupy();
            let steps = (0..STEPS_PER_ROUND).take_while(|_| options.budget.check(started).is_ok());
            steps.for_each(|_| climber.step(&farm.editor, &farm.rater));
        });
        farm.harvest.cutoff = options.budget.check(started).err();
        climbers.iter_mut().for_each(|climber| farm.reap(climber));
        farm.harvest.cutoff.take_if(|_| farm.harvest.levels.len() == wish.count);
        watch(&farm.harvest);
    }
    Ok(farm.harvest)
}

/// Takes the measure of the given level, to know how large the edited ones may get.
fn rater<'a>(
    puzzle: &'a Puzzle,
    level: &'a Level,
    wish: Wish,
    options: &SolveOptions,
) -> Result<Rater<'a>, Unanswered> {
    let instance = Instance::new(puzzle, level)?;
    let report = instance.solve(instance.start(), options);
    let states = report.states;
    match report.outcome {
        Outcome::Error(error) => return Err(Unanswered::Error(error)),
        Outcome::Cut { cutoff, at_least } => return Err(Unanswered::Cut { cutoff, states, at_least }),
        Outcome::Solved(_) | Outcome::Unsolvable => {}
    }
    let max_states = options.max_states.or(Some(LEAST_STATES.max(GROWTH * states)));
    let options = SolveOptions { max_states, ..options.clone() };
    let explores = Territory::explore(&instance, Scope::ToGoal, &options).is_ok();
    Ok(Rater { puzzle, template: level, unique: wish.unique, explores, options })
}

struct Farm<'a> {
    wish: Wish,
    editor: Editor<'a>,
    rater: Rater<'a>,
    rng: Rng,
    seen: FxHashSet<Fingerprint>,
    harvest: Harvest,
    /// How many edits had been tried when something last got better.
    last_gain: u64,
}

impl Farm<'_> {
    fn climber(&mut self) -> Climber {
        Climber::new(self.rater.template.map.clone(), self.rng.fork())
    }

    fn is_done(&self) -> bool {
        let Harvest { levels, edits, cutoff, .. } = &self.harvest;
        levels.len() >= self.wish.count || cutoff.is_some() || edits - self.last_gain >= self.wish.patience
    }

    /// Takes a climber's level if it meets the wish, and sends a new one up, so that levels are unrelated.
    fn reap(&mut self, climber: &mut Climber) {
        let harvest = &mut self.harvest;
        harvest.edits += STEPS_PER_ROUND;
        if let Some(best) = climber.best.as_ref().filter(|best| best.cost > harvest.best_cost) {
            (harvest.best_cost, self.last_gain) = (best.cost, harvest.edits);
        }
        let is_ripe = climber.steps >= LEAST_STEPS || harvest.cutoff.is_some();
        let is_wanted = is_ripe && harvest.levels.len() < self.wish.count;
        let Some(best) = climber.best.take_if(|best| is_wanted && best.cost >= self.wish.min_cost) else {
            return;
        };
        let best = Rated { map: self.editor.tidy(best.map), ..best };
        if self.seen.insert(self.editor.fingerprint(&best.map)) && self.rater.confirms(&best) {
            harvest.levels.push((self.rater.level(best.map), best.cost));
            self.last_gain = harvest.edits;
            *climber = self.climber();
        }
    }
}
