//! One search's part of a [`Budget`].

use std::time::Duration;

use web_time::Instant;

use super::bank::Account;
use super::budget::{Budget, Cutoff, Progress};
use super::crew::Crew;

/// Past this many threads, the steps between the parallel phases take as long as the phases.
const MOST_HANDS: usize = 32;
/// A search starts no thread before it is this old.
const SOLO: Duration = Duration::from_millis(3);
/// The least work that is worth sharing with one more thread.
const NANOS_PER_HAND: f32 = 20_000.0;
const REPORT_EVERY: Duration = Duration::from_millis(100);

pub struct Resources<'a> {
    pub account: Account<'a>,
    pub crew: Crew,
    budget: &'a Budget,
    started: Instant,
    /// When [`Self::lap`] was last called.
    now: Instant,
    solo_until: Instant,
    next_report: Instant,
}

impl<'a> Resources<'a> {
    pub fn new(budget: &'a Budget, started: Instant) -> Self {
        let now = Instant::now();
        Self {
            account: Account::new(budget, started),
            crew: Crew::default(),
            budget,
            started,
            now,
            solo_until: now + SOLO,
            next_report: now + REPORT_EVERY,
        }
    }

    pub fn check(&self) -> Result<(), Cutoff> {
        self.budget.check(self.started)
    }

    /// As [`Self::check`], but only now and then, for the turns of a quick loop.
    #[inline(always)]
    pub fn check_at(&self, turn: usize) -> Result<(), Cutoff> {
        if turn.is_multiple_of(1 << 14) { self.check() } else { Ok(()) }
    }

    /// The time since the last call.
    pub fn lap(&mut self) -> Duration {
        let now = Instant::now();
        now.saturating_duration_since(std::mem::replace(&mut self.now, now))
    }

    /// Passes the progress on, if that is due.
    pub fn report(&mut self, progress: Progress) {
        if let Some(on_progress) = &self.budget.on_progress
            && self.now >= self.next_report
        {
            self.next_report = self.now + REPORT_EVERY;
            on_progress(progress);
        }
    }

    /// How many threads to use for work that would take one thread about `nanos`.
    pub fn hands(&self, nanos: f32) -> usize {
        // Tests share out even the least work, or small graphs would never meet the parallel code.
        let useful = match cfg!(test) {
            true => MOST_HANDS,
            false if self.now < self.solo_until => 1,
            false => (nanos / NANOS_PER_HAND) as usize,
        };
        if useful <= 1 { 1 } else { useful.min(self.budget.cores.share()).min(MOST_HANDS) }
    }
}

/// Sizes batches so that their rows stay in the cache and the clock is looked at often.
/// It changes how fast a search runs, never what it finds.
pub struct Pace {
    batch: usize,
    nanos_per_state: f32,
}

impl Pace {
    const BATCH_WORDS: f32 = 4096.0;
    const BATCH_NANOS: f32 = 1e6;
    const MOST_STATES: usize = 2048;
    const BATCHES_PER_HAND: usize = 4;

    pub fn new() -> Self {
        Self { batch: 16, nanos_per_state: 0.0 }
    }

    /// How to expand the first few of `waiting` states.
    pub fn plan(&self, waiting: usize, resources: &Resources) -> Wave {
        let hands = resources.hands(waiting as f32 * self.nanos_per_state);
        if hands == 1 {
            let states = waiting.min(self.batch);
            return Wave { hands, states, batch: states, batches: 1 };
        }
        let most = hands * Self::BATCHES_PER_HAND;
        let states = waiting.min(self.batch * most);
        let batch = states.div_ceil(states.div_ceil(self.batch).next_multiple_of(hands));
        Wave { hands, states, batch, batches: states.div_ceil(batch) }
    }

    /// Learns from a wave that emitted `words`.
    pub fn record(&mut self, wave: Wave, words: usize, took: Duration) {
        let states = wave.states as f32;
        self.nanos_per_state = took.as_secs_f32() * 1e9 * wave.hands as f32 / states;
        let fits = (Self::BATCH_WORDS * states / words as f32).min(Self::BATCH_NANOS / self.nanos_per_state);
        self.batch = (fits as usize).clamp(1, self.batch.max(4 * wave.batch).min(Self::MOST_STATES));
    }
}

/// States that are expanded at once: `batches` of `batch` each, but for the last.
#[derive(Clone, Copy)]
pub struct Wave {
    pub hands: usize,
    pub states: usize,
    pub batch: usize,
    pub batches: usize,
}
