//! A visited set that also numbers its states, in the order in which they come.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::hash;
use super::scan::{LINE_WORDS, Scan, with_scan};
use super::slots::{MOST_TAGGED, Slots, tag};
use crate::search::bank::Halt;
use crate::search::block::prefetch;
use crate::search::budget::Cutoff;
use crate::search::column::Column;
use crate::search::resources::Resources;

const GROUP: usize = 128;

pub struct Numbering {
    words: usize,
    slots: Slots,
    states: Column<u64>,
    count: usize,
}

/// States, and their numbers as far as those are known.
#[derive(Default)]
pub struct Lookups {
    pub states: Vec<u64>,
    pub numbers: Vec<u32>,
    /// The tag of each state that has no number yet, plus its place.
    unknown: Vec<u64>,
}

impl Numbering {
    pub fn new(words: usize) -> Self {
        Self { words, slots: Slots::new(LINE_WORDS), states: Column::default(), count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn first_word(&self, number: usize) -> u64 {
        self.states[number * self.words]
    }

    pub fn state(&self, number: usize) -> impl Iterator<Item = u64> {
        (number * self.words..(number + 1) * self.words).map(|at| self.states[at])
    }

    /// Starts on the states of `lookups`.
    pub fn prepare(&self, lookups: &mut Lookups) {
        let states = lookups.states.chunks_exact(self.words).zip(0..);
        lookups.unknown.clear();
        lookups.unknown.extend(states.map(|(state, place)| tag(hash(state[0], &state[1..])) | place));
        lookups.numbers.resize(lookups.unknown.len(), 0);
    }

    /// Fills in the numbers of those states that have one already. Any number of threads may do so.
    pub fn recognise(&self, lookups: &mut Lookups) {
        match self.words {
            1 => with_scan!(scan => self.recognise_with(scan, 1, lookups)),
            words => with_scan!(scan => self.recognise_with(scan, words, lookups)),
        }
    }

    #[inline(always)]
    fn recognise_with(
        &self,
        scan: impl Scan,
        words: usize,
        Lookups { states, numbers, unknown }: &mut Lookups,
    ) {
        let mut left = 0;
        for from in (0..unknown.len()).step_by(GROUP) {
            let group = from..unknown.len().min(from + GROUP);
            self.prefetch(scan, &unknown[group.clone()]);
            for index in group {
                let (lookup, place) = (unknown[index], unknown[index] as u32 as usize);
                let number = self.find(scan, lookup, &states[place * words..][..words]).1;
                numbers[place] = number.unwrap_or(0) as u32;
                unknown[left] = lookup;
                left += usize::from(number.is_none());
            }
        }
        unknown.truncate(left);
    }

    /// Fills in the rest of the numbers, with the next ones for states that are new.
    pub fn assign(&mut self, lookups: &mut Lookups, resources: &mut Resources) -> Result<(), Halt> {
        let (before, incoming) = (self.count, lookups.unknown.len());
        if before + incoming > MOST_TAGGED {
            return Err(Cutoff::States.into());
        }
        self.slots.grow(incoming, resources, |family| family.rehash(|[slot]| tag(*slot)))?;
        self.states.reserve(incoming * self.words, &resources.account)?;
        match self.words {
            1 => with_scan!(scan => self.assign_with(scan, 1, lookups)),
            words => with_scan!(scan => self.assign_with(scan, words, lookups)),
        }
        self.slots.count(self.count - before);
        Ok(())
    }

    #[inline(always)]
    fn assign_with(&mut self, scan: impl Scan, words: usize, lookups: &mut Lookups) {
        for group in lookups.unknown.chunks(GROUP) {
            self.prefetch(scan, group);
            for &lookup in group {
                let place = lookup as u32 as usize;
                let state = &lookups.states[place * words..][..words];
                let (slot, number) = self.find(scan, lookup, state);
                lookups.numbers[place] = number.unwrap_or(self.count) as u32;
                if number.is_none() {
                    slot.store(tag(lookup) | (self.count as u64 + 1), Relaxed);
                    state.iter().for_each(|word| self.states.push(*word));
                    self.count += 1;
                }
            }
        }
    }

    /// Frees the table, and keeps the states.
    pub fn finish(&mut self) {
        self.slots = Slots::new(LINE_WORDS);
    }

    /// Starts to fetch the lines of the table, and then the states that those point to.
    #[inline(always)]
    fn prefetch(&self, scan: impl Scan, lookups: &[u64]) {
        let view = self.slots.view();
        lookups.iter().for_each(|lookup| prefetch(view.line(tag(*lookup), 0)));
        for lookup in lookups {
            view.tagged(scan, tag(*lookup), |number| {
                prefetch(&self.states[number * self.words]);
                true
            });
        }
    }

    #[inline(always)]
    fn find(&self, scan: impl Scan, lookup: u64, state: &[u64]) -> (&AtomicU64, Option<usize>) {
        let is_it = |number: usize| {
            state.iter().zip(number * state.len()..).all(|(word, at)| self.states[at] == *word)
        };
        self.slots.view().tagged(scan, tag(lookup), is_it)
    }
}
