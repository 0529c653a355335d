//! Sifts new states from old ones on several threads, with the result that one thread would get.
//!
//! Each batch deals its rows into one lane for each owner. Each owner inserts its lanes in the order
//! of the batches, and each batch then collects the verdicts. Equal states have the same owner, so
//! the first of them is always the one that is new.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bank::Halt;
use super::resources::Resources;
use super::visited::Visited;

/// States to be sifted, and which of them were new.
#[derive(Default)]
pub struct Sieve {
    pub states: Vec<u64>,
    /// A bit for each state.
    pub fresh: Vec<u64>,
    verdicts: Vec<u8>,
    lanes: Vec<Mutex<Lane>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Lane {
    count: usize,
    states: Vec<u64>,
    places: Vec<u32>,
    verdicts: Vec<u8>,
}

fn lock(lane: &Mutex<Lane>) -> MutexGuard<'_, Lane> {
    lane.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Inserts the states of all the batches, in order, and then runs `then` on each batch.
pub fn sift<T: AsMut<Sieve> + Send>(
    visited: &mut Visited,
    batches: &mut [T],
    hands: usize,
    resources: &mut Resources,
    then: impl Fn(&mut T) + Sync,
) -> Result<(), Halt> {
    let words = visited.words();
    let incoming: usize = batches.iter_mut().map(|batch| batch.as_mut().states.len()).sum();
    visited.reserve(incoming / words, resources)?;
    let owners = hands.min(visited.most_owners());
    if owners <= 1 {
        for batch in batches {
            batch.as_mut().judge(words, |states, verdicts| visited.insert(states, verdicts));
            then(batch);
        }
        return Ok(());
    }
    let owner = visited.owner(owners);
    resources.crew.each(hands, batches, |batch| match words {
        1 => batch.as_mut().deal(1, owners, owner),
        2 => batch.as_mut().deal(2, owners, owner),
        _ => batch.as_mut().deal(words, owners, owner),
    });
    let sieves: Vec<&Sieve> = batches.iter_mut().map(|batch| &*batch.as_mut()).collect();
    resources.crew.each(owners, &mut Vec::from_iter(0..owners), |owner| {
        for sieve in &sieves {
            let Lane { count, states, verdicts, .. } = &mut *lock(&sieve.lanes[*owner]);
            verdicts.resize(*count, 0);
            visited.insert(&states[..*count * words], verdicts);
        }
    });
    resources.crew.each(hands, batches, |batch| {
        batch.as_mut().collect(words, owners);
        then(batch);
    });
    Ok(())
}

impl Sieve {
    /// Finds the states that `visited` lacks, without inserting them.
    pub fn probe(&mut self, visited: &Visited) {
        self.judge(visited.words(), |states, verdicts| visited.probe(states, verdicts));
    }

    /// Replaces `kept` with those of `rows` that stand in the places of the new states.
    pub fn select(&self, rows: &[u64], width: usize, kept: &mut Vec<u64>) {
        kept.resize(width * self.fresh.iter().map(|bits| bits.count_ones() as usize).sum::<usize>(), 0);
        match width {
            1 => select(&self.fresh, rows, 1, kept),
            2 => select(&self.fresh, rows, 2, kept),
            _ => select(&self.fresh, rows, width, kept),
        }
    }

    pub fn loose_bytes(&self) -> usize {
        // The lanes have room for twice the states, with a place and a verdict for each.
        self.states.capacity() * if self.lanes.is_empty() { 9 } else { 36 }
    }

    fn judge(&mut self, words: usize, judge: impl FnOnce(&[u64], &mut [u8])) {
        let count = self.states.len() / words;
        self.verdicts.resize(count.next_multiple_of(64), 0);
        judge(&self.states, &mut self.verdicts[..count]);
        self.verdicts[count..].fill(0);
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let pack =
            |bytes: &[u8; 64]| bytes.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight));
        self.fresh.clear();
        self.fresh.extend(self.verdicts.as_chunks().0.iter().map(pack));
    }

    #[inline(always)]
    fn deal(&mut self, words: usize, owners: usize, owner: impl Fn(&[u64]) -> usize) {
        if self.lanes.len() < owners {
            self.lanes.resize_with(owners, Mutex::default);
        }
        let mut lanes: Vec<_> = self.lanes[..owners].iter().map(lock).collect();
        lanes.iter_mut().for_each(|lane| lane.count = 0);
        for (place, state) in self.states.chunks_exact(words).enumerate() {
            let lane = &mut *lanes[owner(state)];
            let count = lane.count;
            if count == lane.places.len() {
                lane.widen(words);
            }
            lane.states[count * words..][..words].copy_from_slice(state);
            lane.places[count] = place as u32;
            lane.count = count + 1;
        }
    }

    fn collect(&mut self, words: usize, owners: usize) {
        let lanes = std::mem::take(&mut self.lanes);
        self.judge(words, |_, verdicts| {
            for lane in lanes[..owners].iter().map(lock) {
                for (place, verdict) in lane.places.iter().zip(&lane.verdicts) {
                    verdicts[*place as usize] = *verdict;
                }
            }
        });
        self.lanes = lanes;
    }
}

impl Lane {
    #[cold]
    fn widen(&mut self, words: usize) {
        self.places.resize((2 * self.count).max(1), 0);
        self.states.resize(self.places.len() * words, 0);
    }
}

#[inline(always)]
fn select(fresh: &[u64], rows: &[u64], width: usize, kept: &mut [u64]) {
    let mut kept = kept.chunks_exact_mut(width);
    for (mut bits, rows) in fresh.iter().copied().zip(rows.chunks(64 * width)) {
        while bits != 0
            && let Some(row) = kept.next()
        {
            row.copy_from_slice(&rows[bits.trailing_zeros() as usize * width..][..width]);
            bits &= bits - 1;
        }
    }
}
