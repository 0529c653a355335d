//! One thread's task: a few states, their successors, and what becomes of those.

use super::buckets::{Groups, Rank};
use super::sieve::Sieve;
use super::space::{DEAD, FAULT, Space};
use super::trail;
use super::visited::Visited;
use crate::exec::{Machine, Output, Scratch};

#[derive(Default)]
#[repr(align(128))]
pub struct Batch {
    /// The number of the first parent.
    pub first: u64,
    pub parents: Vec<u64>,
    /// Its rows move to the sieve.
    pub output: Output,
    pub sieve: Sieve,
    /// The states that were new.
    pub kept: Vec<u64>,
    /// What the trail needs to know of them.
    pub trail: Vec<u64>,
    pub groups: Groups,
    links: Vec<u64>,
    costs: Vec<u64>,
    kept_costs: Vec<u64>,
    bounds: Output,
    scratch: Option<Scratch>,
    bound_scratch: Option<Scratch>,
}

impl AsMut<Sieve> for Batch {
    fn as_mut(&mut self) -> &mut Sieve {
        &mut self.sieve
    }
}

/// What is the same for every parent of a wave.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub space: &'a Space,
    pub bound: Option<&'a Machine>,
    pub rank: Rank,
    /// Successors with a higher total are of no interest.
    pub ceiling: u64,
}

impl Context<'_> {
    /// The rank of a successor, unless it can be dropped. A win is a move, so it costs what moves do.
    pub fn rank_after(&self, cost: u64, bound: u64) -> Option<Rank> {
        let paid = self.rank.paid.saturating_add(cost);
        let total = paid.saturating_add(bound.max(self.space.uniform_cost.map_or(0, u64::from)));
        (bound != DEAD && total <= self.ceiling).then_some(Rank { total: total.max(self.rank.total), paid })
    }
}

impl Batch {
    /// Leaves the parents' successors in the sieve, up to the first parent that ends the search.
    pub fn expand(&mut self, context: &Context) {
        let Space { words, successors, uniform_cost, .. } = context.space;
        let scratch = self.scratch.get_or_insert_with(|| successors.scratch());
        std::mem::swap(&mut self.output.rows, &mut self.sieve.states);
        successors.run(scratch, &self.parents, &mut self.output);
        if let Some(last) = self.decisive_parent(context.rank) {
            self.output.signals.retain(|(parent, _)| *parent <= last);
            self.output.ends.truncate(last as usize);
            self.output.rows.truncate(self.rows() * (words + usize::from(uniform_cost.is_none())));
        }
        if uniform_cost.is_some() {
            std::mem::swap(&mut self.output.rows, &mut self.sieve.states);
        } else {
            unzip(&self.output.rows, *words, &mut self.sieve.states, &mut self.costs);
        }
    }

    /// The first parent that has a fault, or a win that no other can beat.
    pub fn decisive_parent(&self, rank: Rank) -> Option<u32> {
        let decides = |signal: i64| signal == FAULT || rank.paid.saturating_add(signal as u64) <= rank.total;
        self.output.signals.iter().find(|(_, signal)| decides(*signal)).map(|(parent, _)| *parent)
    }

    pub fn rows(&self) -> usize {
        self.output.ends.last().map_or(0, |end| *end as usize)
    }

    /// Picks out the successors that the sieve found new.
    pub fn keep_successors(&mut self, words: usize) {
        self.sieve.select(&self.sieve.states, words, &mut self.kept);
        trail::record(&self.sieve.fresh, &self.output.ends, self.kept.len() / words, &mut self.trail);
    }

    /// Groups by rank the successors that may still matter.
    pub fn defer_successors(&mut self, context: &Context, visited: &Visited) {
        let words = context.space.words;
        self.sieve.probe(visited);
        self.sieve.select(&self.sieve.states, words, &mut self.kept);
        self.link_rows();
        self.sieve.select(&self.links, 1, &mut self.trail);
        match context.space.uniform_cost {
            Some(cost) => self.kept_costs.resize(self.trail.len(), cost.into()),
            None => self.sieve.select(&self.costs, 1, &mut self.kept_costs),
        }
        match context.bound {
            Some(bound) => {
                let scratch = self.bound_scratch.get_or_insert_with(|| bound.scratch());
                bound.run(scratch, &self.kept, &mut self.bounds);
                assert_eq!(self.bounds.rows.len(), self.trail.len(), "a bound emits one word for each state");
            }
            None => self.bounds.rows.resize(self.trail.len(), 0),
        }
        self.group(context);
    }

    /// Moves the candidates in `parents` to the sieve.
    pub fn unpack_candidates(&mut self, words: usize) {
        unzip(&self.parents, words, &mut self.sieve.states, &mut self.links);
    }

    /// Picks out the candidates that the sieve found new.
    pub fn keep_candidates(&mut self, words: usize) {
        self.sieve.select(&self.sieve.states, words, &mut self.kept);
        self.sieve.select(&self.links, 1, &mut self.trail);
    }

    /// About what it holds. The buffers not counted are no larger than those that count twice.
    pub fn loose_bytes(&self) -> usize {
        let twice = self.kept.capacity() + self.links.capacity() + self.costs.capacity();
        8 * (self.parents.capacity() + self.output.rows.capacity() + 2 * twice) + self.sieve.loose_bytes()
    }

    /// Writes a whole run of links for each parent, since a loop of its own length would be mispredicted.
    fn link_rows(&mut self) {
        const RUN: usize = 8;
        self.links.resize(self.rows() + RUN, 0);
        let mut start = 0;
        for (end, parent) in self.output.ends.iter().map(|end| *end as usize).zip(self.first..) {
            let mut link = trail::link(parent, 0);
            loop {
                self.links[start..][..RUN]
                    .copy_from_slice(&std::array::from_fn::<_, RUN, _>(|row| link + row as u64));
                (start, link) = (start + RUN, link + RUN as u64);
                if start >= end {
                    break;
                }
            }
            start = end;
        }
    }

    fn group(&mut self, context: &Context) {
        let outlooks = self.kept_costs.iter().copied().zip(self.bounds.rows.iter().copied());
        let (links, rank) = (self.trail.iter().copied(), |(cost, bound)| context.rank_after(cost, bound));
        match context.space.words {
            1 => {
                self.groups.fill(self.kept.iter().zip(links).map(|(a, link)| [*a, link]).zip(outlooks), rank)
            }
            2 => {
                let candidates =
                    self.kept.as_chunks().0.iter().zip(links).map(|([a, b], link)| [*a, *b, link]);
                self.groups.fill(candidates.zip(outlooks), rank);
            }
            words => {
                let states = self.kept.chunks_exact(words).zip(links);
                let candidates = states.map(|(state, link)| state.iter().copied().chain([link]));
                self.groups.fill(candidates.zip(outlooks), rank);
            }
        }
    }
}

/// Splits rows of a state and one more word.
pub fn unzip(rows: &[u64], words: usize, states: &mut Vec<u64>, extras: &mut Vec<u64>) {
    #[inline(always)]
    fn split(rows: &[u64], words: usize, states: &mut [u64], extras: &mut [u64]) {
        for ((row, state), extra) in
            rows.chunks_exact(words + 1).zip(states.chunks_exact_mut(words)).zip(extras)
        {
            state.copy_from_slice(&row[..words]);
            *extra = row[words];
        }
    }
    extras.resize(rows.len() / (words + 1), 0);
    states.resize(extras.len() * words, 0);
    match words {
        1 => split(rows, 1, states, extras),
        2 => split(rows, 2, states, extras),
        _ => split(rows, words, states, extras),
    }
}
