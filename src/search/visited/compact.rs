//! A table of half a word to a state, for one-word states that seldom share a key.
//!
//! The hash is one-to-one, and its top bits are given by the line that a state is in. So a slot
//! needs only the other bits, and how many full lines came before. That is still exact.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::pipeline::{self, Table};
use super::scan::{HalfLine, LINE_HALVES, Scan, with_scan};
use super::slots::{BLOCK_LINES, Family, Slots, View, prefetch_next_if};
use crate::search::bank::Halt;
use crate::search::block::prefetch;
use crate::search::resources::Resources;

/// A slot's low bits count the lines tried, from 1.
const STEP_BITS: u32 = 3;
const STEPS: usize = (1 << STEP_BITS) - 1;

pub struct Compact {
    slots: Slots,
    scramble: Scramble,
    /// The hashes of the few states that found all their lines full.
    overflow: Mutex<FxHashSet<u64>>,
}

impl Compact {
    /// `None` unless states of `bits` fit the slots of a table of `words`.
    pub fn new(bits: u32, words: usize) -> Option<Self> {
        let rest = bits.checked_sub((2 * words / LINE_HALVES).checked_ilog2()?)?;
        let slots = Slots::new(LINE_HALVES).at_least(words);
        (rest + STEP_BITS <= 32).then(|| Self {
            slots,
            scramble: Scramble { bits },
            overflow: Mutex::default(),
        })
    }

    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    pub fn hasher(&self) -> Scramble {
        self.scramble
    }

    pub fn grow(&mut self, incoming: usize, resources: &mut Resources) -> Result<(), Halt> {
        if self.slots.has_room(incoming) {
            return Ok(());
        }
        self.slots.grow(incoming, resources, |family| split(family, &self.overflow))?;
        let hashes = std::mem::take(self.overflow.get_mut().unwrap_or_else(PoisonError::into_inner));
        let states: Vec<u64> = hashes.into_iter().map(|hash| self.scramble.undo(hash)).collect();
        self.look_up::<true>(&states, &mut vec![0; states.len()]);
        Ok(())
    }

    pub fn look_up<const INSERT: bool>(&self, states: &[u64], fresh: &mut [u8]) {
        let (view, scramble, overflow) = (self.slots.view(), self.scramble, &self.overflow);
        let layout = Layout { line_bits: view.line_bits() };
        let table = Lookup { view, layout, scramble, overflow };
        self.slots.count(with_scan!(scan => pipeline::look_up::<_, INSERT>(table, scan, states, fresh)));
    }

    /// Hands over all the states, a block's worth at a time.
    pub fn states(&self, mut take: impl FnMut(&[u64]) -> Result<(), Halt>) -> Result<(), Halt> {
        let view = self.slots.view();
        let layout = Layout { line_bits: view.line_bits() };
        let state = |hash: u64| self.scramble.undo(hash);
        for first in (0..1 << view.line_bits()).step_by(BLOCK_LINES) {
            let slots = (first..first + BLOCK_LINES)
                .flat_map(|line| view.halves_at(line).iter().map(move |slot| (line, slot.load(Relaxed))));
            take(&Vec::from_iter(
                slots.filter(|(_, slot)| *slot != 0).map(|(line, slot)| state(layout.hash(line, slot))),
            ))?;
        }
        take(&Vec::from_iter(lock(&self.overflow).iter().copied().map(state)))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A one-to-one map from states of `bits` to the top `bits` of a word.
#[derive(Clone, Copy)]
pub struct Scramble {
    bits: u32,
}

impl Scramble {
    /// Odd factors, each with its inverse.
    const FIRST: (u64, u64) = (0xFF51_AFD7_ED55_8CCD, 0x4F74_430C_22A5_4005);
    const SECOND: (u64, u64) = (0xC4CE_B9FE_1A85_EC53, 0x9CB4_B2F8_1293_37DB);

    #[inline(always)]
    pub fn apply(self, state: u64) -> u64 {
        self.fold(state.wrapping_mul(Self::FIRST.0 << (64 - self.bits))).wrapping_mul(Self::SECOND.0)
    }

    fn undo(self, hash: u64) -> u64 {
        self.fold(hash.wrapping_mul(Self::SECOND.1)).wrapping_mul(Self::FIRST.1) >> (64 - self.bits)
    }

    /// Its own inverse.
    #[inline(always)]
    fn fold(self, word: u64) -> u64 {
        word ^ (word >> self.bits.div_ceil(2) & u64::MAX << (64 - self.bits))
    }
}

/// How a hash is shared between the number of a line and a slot.
#[derive(Clone, Copy)]
struct Layout {
    line_bits: u32,
}

impl Layout {
    #[inline(always)]
    fn slot(self, hash: u64, step: usize) -> u32 {
        (hash >> (32 - self.line_bits)) as u32 | (step as u32 + 1)
    }

    #[inline(always)]
    fn hash(self, line: usize, slot: u32) -> u64 {
        let home = line ^ (slot as usize & STEPS).wrapping_sub(1);
        ((home as u64) << 32 | u64::from(slot & !(STEPS as u32))) << (32 - self.line_bits)
    }
}

#[derive(Clone, Copy)]
struct Lookup<'a> {
    view: View<'a>,
    layout: Layout,
    scramble: Scramble,
    overflow: &'a Mutex<FxHashSet<u64>>,
}

impl<'a> Table for Lookup<'a> {
    type State = u64;
    /// The hash and its line.
    type Home = (u64, &'a HalfLine);
    /// The slot, unless the lines are full, and what it holds for this state.
    type Place = (Option<&'a AtomicU32>, u32);

    #[inline(always)]
    fn home(self, state: &u64) -> Self::Home {
        let hash = self.scramble.apply(*state);
        let line = self.view.halves(hash, 0);
        prefetch(line);
        (hash, line)
    }

    #[inline(always)]
    fn glance(self, scan: impl Scan, (hash, line): Self::Home) -> (Self::Place, bool) {
        let value = self.layout.slot(hash, 0);
        let found = scan.find_half(line, value);
        prefetch_next_if(found == 0, line);
        ((Some(&line[found.trailing_zeros() as usize % LINE_HALVES]), value), found == 0)
    }

    #[inline(always)]
    fn find(self, scan: impl Scan, (hash, mut line): Self::Home) -> Self::Place {
        let mut step = 0;
        loop {
            let value = self.layout.slot(hash, step);
            let found = scan.find_half(line, value);
            if found != 0 {
                return (Some(&line[found.trailing_zeros() as usize % LINE_HALVES]), value);
            }
            step += 1;
            if step == STEPS {
                return (None, 0);
            }
            line = self.view.halves(hash, step);
        }
    }

    #[inline(always)]
    fn merge<const INSERT: bool>(self, state: &u64, (slot, value): Self::Place) -> Option<(bool, bool)> {
        let Some(slot) = slot else { return Some((self.in_overflow::<INSERT>(*state), false)) };
        let old = slot.load(Relaxed);
        if INSERT {
            (old.min(old ^ value) == 0).then(|| slot.store(value, Relaxed))?;
        }
        Some((old == 0, old == 0))
    }
}

impl Lookup<'_> {
    /// Whether the state is new.
    #[cold]
    fn in_overflow<const INSERT: bool>(self, state: u64) -> bool {
        let (hash, mut overflow) = (self.scramble.apply(state), lock(self.overflow));
        if INSERT { overflow.insert(hash) } else { !overflow.contains(&hash) }
    }
}

fn split(mut family: Family, overflow: &Mutex<FxHashSet<u64>>) {
    let (old, new) = (Layout { line_bits: family.old_line_bits }, Layout { line_bits: family.line_bits });
    let first = family.index * BLOCK_LINES;
    let slots: &[u32] = bytemuck::cast_slice(family.old());
    let (mut hashes, mut count) = (vec![0; slots.len()], 0);
    for (at, slot) in slots.iter().enumerate() {
        hashes[count] = old.hash(first + at / LINE_HALVES, *slot);
        count += usize::from(*slot != 0);
    }
    family.clear();
    for &hash in &hashes[..count] {
        match family.place::<u32>(hash, 1, STEPS) {
            Some((slot, step)) => slot[0] = new.slot(hash, step),
            None => drop(lock(overflow).insert(hash)),
        }
    }
}
