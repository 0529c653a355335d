//! Sifts new states from old ones on several threads, with the result that one thread would get.
//!
//! Each batch deals its rows into one lane for each owner. Each owner inserts its lanes in the order
//! of the batches, and each batch then collects the verdicts. Equal states have the same owner, so
//! the first of them is always the one that is new.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bank::Halt;
use super::resources::Resources;
use super::visited::Visited;

/// Owners are numbered in bytes, and are fewer than this.
const NOBODY: u8 = u8::MAX;

/// States to be sifted, and which of them were new.
#[derive(Default)]
pub struct Sieve {
    pub states: Vec<u64>,
    /// A bit for each state.
    pub fresh: Vec<u64>,
    /// A byte for each state: its verdict, or while they are dealt its owner.
    verdicts: Vec<u8>,
    lanes: Vec<Mutex<Lane>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Lane {
    /// A bit for each state of the batch, set if it is in this lane.
    members: Vec<u64>,
    states: Vec<u64>,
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
    let owners = hands.min(visited.most_owners()).min(NOBODY.into());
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
            let Lane { states, verdicts, .. } = &mut *lock(&sieve.lanes[*owner]);
            verdicts.resize(states.len() / words, 0);
            visited.insert(states, verdicts);
        }
    });
    resources.crew.each(hands, batches, |batch| {
        batch.as_mut().collect(owners);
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
        select(&self.fresh, rows, width, kept);
    }

    pub fn loose_bytes(&self) -> usize {
        // The lanes have room for twice the states, with a verdict for each.
        self.states.capacity() * if self.lanes.is_empty() { 9 } else { 28 }
    }

    fn judge(&mut self, words: usize, judge: impl FnOnce(&[u64], &mut [u8])) {
        let count = self.states.len() / words;
        self.verdicts.resize(count.next_multiple_of(64), 0);
        judge(&self.states, &mut self.verdicts[..count]);
        self.verdicts[count..].fill(0);
        self.fresh.clear();
        self.fresh.extend(self.verdicts.as_chunks().0.iter().map(low_bits));
    }

    #[inline(always)]
    fn deal(&mut self, words: usize, owners: usize, owner: impl Fn(&[u64]) -> usize) {
        if self.lanes.len() < owners {
            self.lanes.resize_with(owners, Mutex::default);
        }
        let (count, owner_of) = (self.states.len() / words, &mut self.verdicts);
        owner_of.clear();
        owner_of.extend(self.states.chunks_exact(words).map(|state| owner(state) as u8));
        owner_of.resize(count.next_multiple_of(64), NOBODY);
        for (lane, number) in self.lanes[..owners].iter().zip(0..) {
            let Lane { members, states, .. } = &mut *lock(lane);
            members.clear();
            members.extend(
                owner_of
                    .as_chunks()
                    .0
                    .iter()
                    .map(|owners| low_bits(&owners.map(|owner| (owner == number).into()))),
            );
            select(members, &self.states, words, states);
        }
    }

    fn collect(&mut self, owners: usize) {
        self.fresh.clear();
        for lane in self.lanes[..owners].iter().map(lock) {
            let mut verdicts = &lane.verdicts[..];
            self.fresh.resize(lane.members.len(), 0);
            for (fresh, mut members) in self.fresh.iter_mut().zip(lane.members.iter().copied()) {
                let own =
                    verdicts.split_off(..members.count_ones() as usize).expect("each member has a verdict");
                for &verdict in own {
                    *fresh |= members.isolate_lowest_one() * u64::from(verdict);
                    members &= members - 1;
                }
            }
        }
    }
}

/// Packs bytes that are 0 or 1.
#[inline(always)]
fn low_bits(bytes: &[u8; 64]) -> u64 {
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight))
}

/// Replaces `kept` with the rows whose bits are set.
fn select(bits: &[u64], rows: &[u64], width: usize, kept: &mut Vec<u64>) {
    kept.resize(width * bits.iter().map(|bits| bits.count_ones() as usize).sum::<usize>(), 0);
    match width {
        1 => copy_chosen(bits, rows, 1, kept),
        2 => copy_chosen(bits, rows, 2, kept),
        _ => copy_chosen(bits, rows, width, kept),
    }
}

#[inline(always)]
fn copy_chosen(chosen: &[u64], rows: &[u64], width: usize, kept: &mut [u64]) {
    let mut kept = kept.chunks_exact_mut(width);
    for (mut bits, rows) in chosen.iter().copied().zip(rows.chunks(64 * width)) {
        while bits != 0
            && let Some(row) = kept.next()
        {
            row.copy_from_slice(&rows[bits.trailing_zeros() as usize * width..][..width]);
            bits &= bits - 1;
        }
    }
}
