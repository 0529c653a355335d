//! The set of states seen so far. States are compared exactly, never by hash alone.
//!
//! Threads may insert at the same time, so long as each keeps to the states that it
//! [owns](Visited::owner). Which rows come out as new depends only on their order.

mod flat;
mod inline;
mod key;
mod numbering;
mod slots;
mod wide;

use self::flat::Flat;
use self::key::{Packing, mix};
pub use self::numbering::{Lookups, Numbering};
use self::slots::Slots;
use self::wide::Arena;
use super::bank::Halt;
use super::resources::Resources;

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
    /// Longer entries, which the table points to.
    Wide(Slots, Arena),
}

impl Visited {
    pub fn new(words: usize, first_word_bits: u32) -> Self {
        let store = match words {
            1 | 2 => Store::Inline(Slots::new(words)),
            _ => Store::Wide(Slots::new(1), Arena::new(words)),
        };
        Self { words, first_word_bits, packing: Packing::new(first_word_bits), store }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// Makes room for `incoming` more states.
    pub fn reserve(&mut self, incoming: usize, resources: &mut Resources) -> Result<(), Halt> {
        let packing = self.packing;
        match &mut self.store {
            Store::Flat(_) => Ok(()),
            Store::Inline(slots) if slots.has_room(incoming) => Ok(()),
            Store::Inline(slots) if self.words == 2 => {
                slots.grow(incoming, resources, |entry| packing.hash(entry))
            }
            Store::Inline(slots) => {
                if let Some(flat) = Flat::replace(slots, incoming, self.first_word_bits, packing, resources)?
                {
                    self.store = Store::Flat(flat);
                    return Ok(());
                }
                slots.grow(incoming, resources, |entry| packing.hash(entry))
            }
            Store::Wide(slots, arena) => {
                arena.reserve(incoming, &resources.account)?;
                slots.grow(incoming, resources, |slot| slot[0])
            }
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
                inline::look_up::<1, INSERT>(slots, self.packing, rows.as_chunks().0, fresh);
            }
            Store::Inline(slots) => {
                inline::look_up::<2, INSERT>(slots, self.packing, rows.as_chunks().0, fresh)
            }
            Store::Wide(slots, arena) => arena.look_up::<INSERT>(slots, self.packing, rows, fresh),
        }
    }

    /// How many threads can insert at once.
    pub fn most_owners(&self) -> usize {
        match &self.store {
            Store::Flat(flat) => flat.blocks(),
            Store::Inline(slots) | Store::Wide(slots, _) => slots.blocks(),
        }
    }

    /// Which of `owners` threads may insert a state. It holds until the next [`Self::reserve`].
    pub fn owner(&self, owners: usize) -> impl Fn(&[u64]) -> usize + Copy + Sync + use<> {
        // Tables go by the top bits of the hash, which pick the block, and a bitset by cache line.
        let bits = self.most_owners().next_power_of_two().ilog2().clamp(1, 16);
        let (packing, flat) = (self.packing, matches!(self.store, Store::Flat(_)));
        move |state| {
            let hash = if flat { mix(state[0] >> 9) } else { packing.hash_state(state) };
            ((hash >> (64 - bits)) as usize * owners) >> bits
        }
    }
}
