//! A table whose slots hold whole [entries](super::key) of one or two words.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Packing;
use super::pipeline::{self, Table};
use super::scan::{LINE_WORDS, Line, Scan, with_scan};
use super::slots::{Slots, View, prefetch_next_if};
use crate::search::block::prefetch;

pub fn look_up<const N: usize, const INSERT: bool>(
    slots: &Slots,
    packing: Packing,
    rows: &[u64],
    fresh: &mut [u8],
) {
    let (table, states) = (Lookup::<N> { view: slots.view(), packing }, rows.as_chunks().0);
    slots.count(with_scan!(scan => pipeline::look_up::<_, INSERT>(table, scan, states, fresh)));
}

#[derive(Clone, Copy)]
struct Lookup<'a, const N: usize> {
    view: View<'a>,
    packing: Packing,
}

impl<'a, const N: usize> Table for Lookup<'a, N> {
    type State = [u64; N];
    /// The key and its line.
    type Home = ([u64; N], &'a Line);
    type Place = &'a [AtomicU64; N];

    #[inline(always)]
    fn home(self, state: &[u64; N]) -> Self::Home {
        let (mut key, line) = (*state, self.view.line(self.packing.hash_state(state), 0));
        key[0] = self.packing.key(state[0]);
        prefetch(line);
        (key, line)
    }

    #[inline(always)]
    fn glance(self, scan: impl Scan, (key, line): Self::Home) -> (Self::Place, bool) {
        let found = scan.find(line, key, !self.packing.mask);
        prefetch_next_if(found == 0, line);
        (&line.as_chunks().0[found.trailing_zeros() as usize % LINE_WORDS / N], found == 0)
    }

    #[inline(always)]
    fn find(self, scan: impl Scan, (key, mut line): Self::Home) -> Self::Place {
        let (mut found, mut step) = (scan.find(line, key, !self.packing.mask), 0);
        while found == 0 {
            step += 1;
            line = self.view.line(self.packing.hash(&key), step);
            found = scan.find(line, key, !self.packing.mask);
        }
        &line.as_chunks().0[found.trailing_zeros() as usize % LINE_WORDS / N]
    }

    #[inline(always)]
    fn merge<const INSERT: bool>(self, state: &[u64; N], slot: Self::Place) -> Option<(bool, bool)> {
        let (mut entry, old) = (*state, slot[0].load(Relaxed));
        entry[0] = self.packing.entry(state[0]);
        let first = (old ^ entry[0]) & !self.packing.mask;
        let differences = (1..N).fold(first, |bits, index| bits | (slot[index].load(Relaxed) ^ entry[index]));
        entry[0] |= old;
        if INSERT {
            (differences.min(old) == 0).then_some(())?;
            slot.iter().zip(entry).for_each(|(word, value)| word.store(value, Relaxed));
        }
        Some((entry[0] != old, old == 0))
    }
}
