//! The one search: cheapest first, a wave of batches at a time.
//!
//! With one cost and no bound, successors go through the visited set at once and the queue is first
//! in, first out. Otherwise they wait in [`Buckets`]. Either way states are expanded in an order that
//! depends on the request alone, and never on how they were split into waves and batches.

use super::bank::Halt;
use super::batch::{Batch, Context};
use super::buckets::{Buckets, Rank};
use super::budget::{Cutoff, Progress};
use super::resources::{Pace, Resources, Wave};
use super::sieve::sift;
use super::space::{Ending, FAULT, Request};
use super::tape::Tape;
use super::trail::Trail;
use super::visited::Visited;
use crate::exec::Output;

/// The most words of candidates that are sifted at once, and the most in one batch.
const REFILL_WORDS: usize = 1 << 17;
const REFILL_BATCH_WORDS: usize = 1 << 13;
/// The fewest candidates that are sifted at once, if their bucket has so many.
const LEAST_TURN: usize = 64;
const NANOS_PER_SIFTED_WORD: f32 = 3.0;

/// A search that can be paused. What it finds depends on its request alone.
pub struct Search<'a> {
    request: Request<'a>,
    visited: Visited,
    /// States that are in the visited set and wait to be expanded.
    ready: Tape,
    /// The rank of the first `left` of those.
    rank: Rank,
    left: usize,
    buckets: Buckets,
    trail: Trail,
    /// The cheapest win so far: its cost, and the number of the state that has the move.
    best: Option<(u64, u64)>,
    stored: u64,
    expanded: u64,
    emitted: u64,
    growth: Vec<(u64, u64)>,
    batches: Vec<Batch>,
    pace: Pace,
    resources: Resources<'a>,
}

impl<'a> Search<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let in_order = request.space.uniform_cost.is_some() && request.bound.is_none();
        Self {
            request,
            visited: Visited::new(request.space.words, request.space.first_word_bits),
            ready: Tape::default(),
            rank: Rank::default(),
            left: 0,
            buckets: Buckets::default(),
            trail: if in_order { Trail::Records(Tape::default()) } else { Trail::Links(Tape::default()) },
            best: None,
            stored: 0,
            expanded: 0,
            emitted: 0,
            growth: Vec::new(),
            batches: vec![Batch::default()],
            pace: Pace::new(),
            resources: Resources::new(request.budget, request.started),
        }
    }

    /// Goes on until the end, or until about `states` are stored, which is [`Cutoff::States`].
    pub fn run(&mut self, states: u64) -> Ending {
        loop {
            match self.try_run(states) {
                Ok(ending) => return ending.unwrap_or(Ending::Cut(Cutoff::States)),
                Err(Halt::Cut(cutoff)) => return Ending::Cut(cutoff),
                Err(Halt::Evicted) => *self = Self::new(self.request),
            }
            if self.resources.account.take_turn().is_err() {
                return Ending::Cut(Cutoff::Cancelled);
            }
        }
    }

    /// The same, but leaves an eviction to the caller. `None` is a pause, and only that can be resumed.
    pub fn try_run(&mut self, states: u64) -> Result<Option<Ending>, Halt> {
        let _seat = self.request.budget.occupy();
        self.resources.lap();
        self.explore(states)
    }

    pub fn progress(&self) -> Progress {
        Progress { at_least: self.rank.total, states: self.stored, bytes: self.resources.account.bytes() }
    }

    /// Up to `count` states, end to end, spread evenly over those that wait to be expanded.
    pub fn sample(&self, count: usize) -> Vec<u64> {
        let words = self.request.space.words;
        let tapes =
            || std::iter::once((&self.ready, words)).chain(self.buckets.tapes().map(|t| (t, words + 1)));
        let waiting: usize = tapes().map(|(tape, width)| tape.len() / width).sum();
        let count = count.min(waiting);
        let mut picks = (0..count as u64).map(|n| (n * waiting as u64 / count as u64) as usize).peekable();
        let (mut sample, mut passed) = (Vec::new(), 0);
        for (tape, width) in tapes() {
            while let Some(pick) = picks.next_if(|pick| pick - passed < tape.len() / width) {
                sample.extend((0..words).map(|word| tape.get((pick - passed) * width + word)));
            }
            passed += tape.len() / width;
        }
        sample
    }

    /// For each value of `at_least` so far, in order, that value and how many states were stored by then.
    pub fn growth(&self) -> &[(u64, u64)] {
        &self.growth
    }

    /// `None` is a pause.
    fn explore(&mut self, limit: u64) -> Result<Option<Ending>, Halt> {
        if self.stored == 0 && !self.begin()? {
            return Ok(Some(Ending::Unsolvable));
        }
        loop {
            while self.left == 0 {
                if !self.advance()? {
                    return Ok(Some(self.conclusion()));
                }
            }
            if self.stored >= limit {
                return Ok(None);
            }
            let (end, context) = (self.expanded + self.round(limit), self.context());
            while self.expanded < end {
                self.resources.check()?;
                let wave = self.pace.plan((end - self.expanded) as usize, &self.resources);
                if let Some(ending) = self.expand(wave, context)? {
                    return Ok(Some(ending));
                }
            }
        }
    }

    /// How many states to expand before the count is next compared with `limit`.
    fn round(&self, limit: u64) -> u64 {
        let branching = self.emitted / self.expanded.max(1) + 1;
        ((limit - self.stored).max(self.stored / 16) / branching).clamp(1, self.left as u64)
    }

    fn context(&self) -> Context<'a> {
        let Request { space, bound, within, .. } = self.request;
        let ceiling = self.best.map_or(within.unwrap_or(u64::MAX), |(cost, _)| cost.saturating_sub(1));
        Context { space, bound, rank: self.rank, ceiling }
    }

    /// Stores the start, unless no win can follow from it.
    fn begin(&mut self) -> Result<bool, Halt> {
        let Request { start, bound, .. } = self.request;
        let bound = bound.map_or(0, |bound| {
            let mut output = Output::default();
            bound.run(&mut bound.scratch(), start, &mut output);
            output.rows[0]
        });
        let Some(rank) = self.context().rank_after(0, bound) else { return Ok(false) };
        self.rank = rank;
        self.visited.reserve(1, &mut self.resources)?;
        self.visited.insert(start, &mut [0]);
        self.ready.push(start, &self.resources.account)?;
        if let Trail::Links(_) = self.trail {
            self.trail.push(&[0], &self.resources.account)?;
        }
        (self.stored, self.left) = (1, 1);
        self.growth.push((rank.total, 1));
        Ok(true)
    }

    /// Makes more states ready, unless none is left that could lead to a cheaper win.
    fn advance(&mut self) -> Result<bool, Halt> {
        let Request { space, .. } = self.request;
        if let (Trail::Records(_), Some(cost)) = (&self.trail, space.uniform_cost) {
            self.left = self.ready.len() / space.words;
            let next = self.context().rank_after(cost.into(), 0).filter(|_| self.left > 0);
            return Ok(next.map(|rank| self.enter(rank)).is_some());
        }
        // Long enough to share out, and short enough that little is wasted when a win is near.
        let width = space.words + 1;
        let turn = (self.stored as usize / 64).max(LEAST_TURN).min(REFILL_WORDS.div_ceil(width));
        let next = self.buckets.after(self.rank, turn * width);
        let Some((rank, words)) = next.filter(|(rank, _)| rank.total <= self.context().ceiling) else {
            return Ok(false);
        };
        self.enter(rank);
        self.resources.check()?;
        self.refill(turn.min(words / width))?;
        Ok(true)
    }

    fn enter(&mut self, rank: Rank) {
        if rank.total > self.rank.total {
            self.growth.push((rank.total, self.stored));
        }
        self.rank = rank;
    }

    /// Sifts some candidates of the present rank.
    fn refill(&mut self, candidates: usize) -> Result<(), Halt> {
        let words = self.request.space.words;
        let width = words + 1;
        let hands = self.resources.hands((candidates * width) as f32 * NANOS_PER_SIFTED_WORD);
        let count = (candidates * width).div_ceil(REFILL_BATCH_WORDS).next_multiple_of(hands);
        let batch = candidates.div_ceil(count);
        let wave = Wave { hands, states: candidates, batch, batches: candidates.div_ceil(batch) };
        let batches = self.buckets.take_from(self.rank, |tape| load(&mut self.batches, wave, tape, width, 0));
        self.resources.crew.each(hands, batches, |batch| batch.unpack_candidates(words));
        sift(&mut self.visited, batches, hands, &mut self.resources, |batch| batch.keep_candidates(words))?;
        self.store(wave.batches)?;
        self.left = self.ready.len() / words;
        Ok(())
    }

    /// Adds what the first `count` batches kept to the ready states.
    fn store(&mut self, count: usize) -> Result<(), Halt> {
        for batch in &self.batches[..count] {
            self.ready.push(&batch.kept, &self.resources.account)?;
            self.trail.push(&batch.trail, &self.resources.account)?;
            self.stored += (batch.kept.len() / self.request.space.words) as u64;
        }
        Ok(())
    }

    fn expand(&mut self, wave: Wave, context: Context) -> Result<Option<Ending>, Halt> {
        let words = self.request.space.words;
        let (deferred, visited) = (matches!(self.trail, Trail::Links(_)), &self.visited);
        let batches = load(&mut self.batches, wave, &mut self.ready, words, self.expanded);
        self.resources.crew.each(wave.hands, batches, |batch| {
            batch.expand(&context);
            if deferred {
                batch.defer_successors(&context, visited);
            }
        });
        let decisive = batches.iter().position(|batch| batch.decisive_parent(context.rank).is_some());
        let count = decisive.map_or(wave.batches, |index| index + 1);
        let fault = self.read_signals(count);
        if deferred {
            for (rank, candidates) in self.batches[..count].iter().flat_map(|batch| batch.groups.iter()) {
                self.buckets.push(rank, candidates, &self.resources.account)?;
            }
        } else {
            let (batches, keep) =
                (&mut self.batches[..count], |batch: &mut Batch| batch.keep_successors(words));
            sift(&mut self.visited, batches, wave.hands, &mut self.resources, keep)?;
            self.store(count)?;
        }
        let rows = self.count_expansions(count);
        match fault {
            Some(state) => Ok(Some(Ending::Fault { path: self.path(state) })),
            None if decisive.is_some() => Ok(Some(self.conclusion())),
            None => self.take_stock(wave, rows).map(|()| None),
        }
    }

    /// Notes the wins of the first `count` batches, and returns the state with a fault if there is one.
    fn read_signals(&mut self, count: usize) -> Option<u64> {
        for batch in &self.batches[..count] {
            for &(parent, signal) in &batch.output.signals {
                let state = batch.first + u64::from(parent);
                if signal == FAULT {
                    return Some(state);
                }
                let cost = self.rank.paid.saturating_add(signal as u64);
                if self.best.map_or(cost <= self.request.within.unwrap_or(u64::MAX), |(best, _)| cost < best)
                {
                    self.best = Some((cost, state));
                }
            }
        }
        None
    }

    /// Returns how many rows the first `count` batches emitted.
    fn count_expansions(&mut self, count: usize) -> usize {
        let batches = &self.batches[..count];
        let parents: usize = batches.iter().map(|batch| batch.output.ends.len()).sum();
        let rows: usize = batches.iter().map(Batch::rows).sum();
        self.left -= parents;
        self.expanded += parents as u64;
        self.emitted += rows as u64;
        rows
    }

    fn take_stock(&mut self, wave: Wave, rows: usize) -> Result<(), Halt> {
        let words = (rows + wave.states / 4) * self.request.space.words;
        self.pace.record(wave, words, self.resources.lap());
        self.resources.report(self.progress());
        let batches: usize = self.batches.iter().map(Batch::loose_bytes).sum();
        let tapes = self.ready.loose_bytes() + self.trail.loose_bytes() + self.buckets.loose_bytes();
        self.resources.account.hold(batches + tapes + 16 * self.growth.capacity())
    }

    /// The ending, once no cheaper win can be found.
    fn conclusion(&self) -> Ending {
        self.best.map_or(Ending::Unsolvable, |(cost, state)| Ending::Solved { cost, path: self.path(state) })
    }

    fn path(&self, state: u64) -> Vec<Vec<u64>> {
        let Request { space, start, .. } = self.request;
        let width = space.words + usize::from(space.uniform_cost.is_none());
        let (mut scratch, mut output) = (space.successors.scratch(), Output::default());
        let mut path = vec![start.to_vec()];
        for choice in self.trail.choices(state, self.expanded, self.stored) {
            space.successors.run(&mut scratch, &path[path.len() - 1], &mut output);
            path.push(output.rows[choice * width..][..space.words].to_vec());
        }
        path
    }
}

/// Deals a wave's rows of `width` words from `tape` to batches, numbering them from `first`.
fn load<'b>(
    batches: &'b mut Vec<Batch>,
    wave: Wave,
    tape: &mut Tape,
    width: usize,
    first: u64,
) -> &'b mut [Batch] {
    if batches.len() < wave.batches {
        batches.resize_with(wave.batches, Batch::default);
    }
    for (batch, from) in batches.iter_mut().zip((0..wave.states).step_by(wave.batch)) {
        batch.first = first + from as u64;
        tape.pop(wave.batch.min(wave.states - from) * width, &mut batch.parents);
    }
    &mut batches[..wave.batches]
}
