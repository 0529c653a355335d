//! The set of states seen so far. States are compared exactly, never by hash alone.
//!
//! Threads may insert at the same time, so long as each keeps to the states that it
//! [owns](Visited::owner). Which rows come out as new depends only on their order.

mod compact;
mod flat;
mod inline;
mod key;
mod numbering;
mod pipeline;
mod scan;
mod slots;
mod wide;

use self::compact::Compact;
use self::flat::Flat;
use self::key::{Packing, mix};
pub use self::numbering::{Lookups, Numbering};
use self::scan::LINE_WORDS;
use self::slots::{Slots, tag};
use self::wide::Arena;
use super::bank::Halt;
use super::budget::Cutoff;
use super::resources::Resources;

/// A table of fewer words is in the cache anyway, and too young to judge its entries by.
const LEAST_COMPACT_WORDS: usize = if cfg!(test) { 1 << 14 } else { 1 << 18 };

pub struct Visited {
    words: usize,
    first_word_bits: u32,
    packing: Packing,
    store: Store,
}

enum Store {
    /// A bit for each value of a one-word state.
    Flat(Flat),
    /// Entries of one or two words, in the table itself.
    Inline(Slots),
    /// Half a word for each one-word state.
    Compact(Compact),
    /// Longer entries, which the table points to.
    Wide(Slots, Arena),
}

impl Visited {
    pub fn new(words: usize, first_word_bits: u32) -> Self {
        let store = match words {
            1 | 2 => Store::Inline(Slots::new(LINE_WORDS / words)),
            _ => Store::Wide(Slots::new(LINE_WORDS), Arena::new(words)),
        };
        Self { words, first_word_bits, packing: Packing::new(first_word_bits), store }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// Makes room for `incoming` more states.
    pub fn reserve(&mut self, incoming: usize, resources: &mut Resources) -> Result<(), Halt> {
        if self.words == 1 && self.slots().is_some_and(|slots| !slots.has_room(incoming)) {
            self.change_store(incoming, resources)?;
        }
        let packing = self.packing;
        match &mut self.store {
            Store::Flat(_) => Ok(()),
            Store::Inline(slots) if self.words == 1 => {
                slots.grow(incoming, resources, |family| family.rehash::<1>(|entry| packing.hash(entry)))
            }
            Store::Inline(slots) => {
                slots.grow(incoming, resources, |family| family.rehash::<2>(|entry| packing.hash(entry)))
            }
            Store::Compact(compact) => compact.grow(incoming, resources),
            Store::Wide(slots, arena) => {
                arena.reserve(incoming, &resources.account)?;
                slots.grow(incoming, resources, |family| family.rehash(|[slot]| tag(*slot)))
            }
        }
    }

    /// Moves the states of a full table to another kind of store, if that will be smaller.
    fn change_store(&mut self, incoming: usize, resources: &mut Resources) -> Result<(), Halt> {
        let words = self.slots().map_or(0, |slots| slots.words_for(incoming));
        let store = match Flat::instead_of(words, self.first_word_bits, resources)? {
            Some(flat) => Store::Flat(flat),
            None => match self.compact(incoming, resources) {
                Ok(Some(compact)) => Store::Compact(compact),
                Ok(None) | Err(Halt::Cut(Cutoff::Memory)) => return Ok(()),
                Err(halt) => return Err(halt),
            },
        };
        let old = std::mem::replace(&mut self.store, store);
        let take = |states: &[u64]| {
            self.insert(states, &mut vec![0; states.len()]);
            Ok(resources.check()?)
        };
        match old {
            Store::Inline(mut slots) => slots.contents().try_for_each(|entries| {
                take(&Vec::from_iter(entries.iter().flat_map(|entry| self.packing.states(*entry))))
            }),
            Store::Compact(compact) => compact.states(take),
            Store::Flat(_) | Store::Wide(..) => unreachable!("neither is a table of one-word states"),
        }
    }

    /// An empty compact table with room for all, if the entries so far hold too few states each.
    fn compact(&mut self, incoming: usize, resources: &mut Resources) -> Result<Option<Compact>, Halt> {
        let Store::Inline(slots) = &mut self.store else { return Ok(None) };
        let compact = Compact::new(self.first_word_bits, slots.words())
            .filter(|_| slots.words() >= LEAST_COMPACT_WORDS);
        let Some(mut compact) = compact else { return Ok(None) };
        let mask = self.packing.mask;
        let states: usize =
            slots.contents().flatten().map(|entry| (entry & mask).count_ones() as usize).sum();
        if states > slots.entries() / 2 * 3 {
            return Ok(None);
        }
        compact.grow(states + incoming, resources).map(|()| Some(compact))
    }

    fn slots(&self) -> Option<&Slots> {
        match &self.store {
            Store::Flat(_) => None,
            Store::Inline(slots) | Store::Wide(slots, _) => Some(slots),
            Store::Compact(compact) => Some(compact.slots()),
        }
    }

    /// Inserts `rows` in order, and sets `fresh` to 1 for each that was new and to 0 for the rest.
    pub fn insert(&self, rows: &[u64], fresh: &mut [u8]) {
        self.look_up::<true>(rows, fresh);
    }

    /// Sets `fresh` to 1 for each row that is not in the set and to 0 for the rest.
    pub fn probe(&self, rows: &[u64], fresh: &mut [u8]) {
        self.look_up::<false>(rows, fresh);
    }

    fn look_up<const INSERT: bool>(&self, rows: &[u64], fresh: &mut [u8]) {
        debug_assert!(rows.iter().step_by(self.words).all(|word| word >> self.first_word_bits == 0));
        match &self.store {
            Store::Flat(flat) => flat.look_up::<INSERT>(rows, fresh),
            Store::Inline(slots) if self.words == 1 => {
                inline::look_up::<1, INSERT>(slots, self.packing, rows, fresh);
            }
            Store::Inline(slots) => inline::look_up::<2, INSERT>(slots, self.packing, rows, fresh),
            Store::Compact(compact) => compact.look_up::<INSERT>(rows, fresh),
            Store::Wide(slots, arena) => arena.look_up::<INSERT>(slots, self.packing, rows, fresh),
        }
    }

    /// How many threads can insert at once.
    pub fn most_owners(&self) -> usize {
        match &self.store {
            Store::Flat(flat) => flat.blocks(),
            _ => self.slots().map_or(1, Slots::blocks),
        }
    }

    /// Which of `owners` threads may insert a state. It holds until the next [`Self::reserve`].
    pub fn owner(&self, owners: usize) -> impl Fn(&[u64]) -> usize + Copy + Sync + use<> {
        // Tables go by the top bits of the hash, which pick the block, and a bitset by cache line.
        let bits = self.most_owners().next_power_of_two().ilog2().clamp(1, 16);
        let (packing, flat) = (self.packing, matches!(self.store, Store::Flat(_)));
        let scramble = if let Store::Compact(compact) = &self.store { Some(compact.hasher()) } else { None };
        move |state| {
            let hash = match scramble {
                Some(scramble) => scramble.apply(state[0]),
                None if flat => mix(state[0] >> 9),
                None => packing.hash_state(state),
            };
            ((hash >> (64 - bits)) as usize * owners) >> bits
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use rustc_hash::FxHashSet;
    use web_time::Instant;

    use super::{Store, Visited};
    use crate::search::Budget;
    use crate::search::resources::Resources;

    /// Feeds a set of one-word states until it is out of memory or has had `count`, checking every
    /// answer. Returns the kinds of store that it went through.
    fn stores_used(
        bits: u32,
        memory: usize,
        count: usize,
        state: impl Fn(&mut Rng) -> u64,
    ) -> Vec<&'static str> {
        let budget = Budget::new(1, memory);
        let (resources, rng) = (&mut Resources::new(&budget, Instant::now()), &mut Rng::with_seed(0));
        let (mut visited, mut plain, mut all) = (Visited::new(1, bits), FxHashSet::default(), vec![0]);
        let mut stores = Vec::new();
        while all.len() < count && visited.reserve(300, resources).is_ok() {
            let rows: Vec<u64> = (0..rng.usize(..300))
                .map(|_| if rng.bool() { state(rng) } else { all[rng.usize(..all.len())] })
                .collect();
            let mut fresh = vec![2; rows.len()];
            visited.probe(&rows, &mut fresh);
            assert!(rows.iter().zip(&fresh).all(|(row, fresh)| *fresh == u8::from(!plain.contains(row))));
            visited.insert(&rows, &mut fresh);
            assert!(rows.iter().zip(&fresh).all(|(row, fresh)| *fresh == u8::from(plain.insert(*row))));
            all.extend(rows);
            stores.push(match visited.store {
                Store::Flat(_) => "flat",
                Store::Inline(_) => "inline",
                Store::Compact(_) => "compact",
                Store::Wide(..) => "wide",
            });
            stores.dedup();
        }
        let mut fresh = vec![2; all.len()];
        visited.probe(&all, &mut fresh);
        assert!(!fresh.contains(&1), "a state was lost");
        stores
    }

    #[test]
    fn each_kind_of_store_is_exact_and_hands_on_all_its_states() {
        let most = usize::MAX;
        assert_eq!(stores_used(63, most, 100_000, |rng| rng.u64(..1 << 63)), ["inline"]);
        assert_eq!(
            stores_used(36, most, 200_000, |rng| rng.u64(..1 << 12) << 24 | rng.u64(..32)),
            ["inline"]
        );
        assert_eq!(stores_used(26, most, 3_400_000, |rng| rng.u64(..1 << 26)), ["inline", "compact", "flat"]);
        assert_eq!(stores_used(40, 3 << 20, most, |rng| rng.u64(..1 << 40)), ["inline", "compact"]);
    }
}
