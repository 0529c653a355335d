//! Entries of any length, stored end to end and found through [tagged](View::tagged) slots.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::key::Packing;
use super::slots::{MOST_TAGGED, Slots, View, tag};
use crate::search::bank::{Account, Halt, SharedBlock};
use crate::search::block::{BLOCK_WORDS, prefetch};
use crate::search::budget::Cutoff;

const GROUP: usize = 64;

pub struct Arena {
    blocks: Vec<SharedBlock>,
    words: usize,
    entries: AtomicUsize,
}

impl Arena {
    pub fn new(words: usize) -> Self {
        Self { blocks: Vec::new(), words, entries: AtomicUsize::new(0) }
    }

    pub fn reserve(&mut self, incoming: usize, account: &Account) -> Result<(), Halt> {
        let entries = *self.entries.get_mut() + incoming;
        if entries > MOST_TAGGED {
            return Err(Cutoff::Memory.into());
        }
        let missing = (entries * self.words).div_ceil(BLOCK_WORDS).saturating_sub(self.blocks.len());
        if missing > 0 {
            self.blocks.extend(account.blocks(missing)?.into_iter().map(SharedBlock::new));
        }
        Ok(())
    }

    pub fn look_up<const INSERT: bool>(
        &self,
        slots: &Slots,
        packing: Packing,
        rows: &[u64],
        fresh: &mut [u8],
    ) {
        let (view, mut hashes, mut added) = (slots.view(), [0; GROUP], 0);
        for (rows, fresh) in rows.chunks(GROUP * self.words).zip(fresh.chunks_mut(GROUP)) {
            for (state, hash) in rows.chunks_exact(self.words).zip(&mut hashes) {
                *hash = tag(packing.hash_state(state));
                prefetch(view.word(view.home::<1>(*hash)));
            }
            for hash in &hashes[..fresh.len()] {
                if let (_, Some(first)) = self.candidate(view, *hash, &mut 0) {
                    prefetch(self.word(first));
                    prefetch(self.word(first + self.words - 1));
                }
            }
            for ((state, hash), fresh) in rows.chunks_exact(self.words).zip(hashes).zip(fresh) {
                *fresh = self.settle::<INSERT>(view, packing, state, hash, &mut added).into();
            }
        }
        slots.count(added);
    }

    /// Whether the state is new.
    #[inline(always)]
    fn settle<const INSERT: bool>(
        &self,
        view: View,
        packing: Packing,
        state: &[u64],
        hash: u64,
        added: &mut usize,
    ) -> bool {
        let (entry, mut step) = (packing.entry(state[0]), 0);
        loop {
            let (slot, first) = self.candidate(view, hash, &mut step);
            let Some(first) = first else {
                if INSERT {
                    slot.store(hash | self.push(entry, &state[1..]), Relaxed);
                    *added += 1;
                }
                return true;
            };
            let old = self.word(first).load(Relaxed);
            let same = |(word, at): (&u64, usize)| self.word(at).load(Relaxed) == *word;
            if old ^ entry <= packing.mask && state[1..].iter().zip(first + 1..).all(same) {
                if INSERT {
                    self.word(first).store(old | entry, Relaxed);
                }
                return old | entry != old;
            }
        }
    }

    /// As [`View::tagged`], with where the entry starts.
    #[inline(always)]
    fn candidate<'a>(&self, view: View<'a>, tag: u64, step: &mut usize) -> (&'a AtomicU64, Option<usize>) {
        let (slot, number) = view.tagged(tag, step);
        (slot, number.map(|number| number * self.words))
    }

    fn push(&self, first: u64, rest: &[u64]) -> u64 {
        let number = self.entries.fetch_add(1, Relaxed);
        let at = number * self.words;
        self.word(at).store(first, Relaxed);
        rest.iter().zip(at + 1..).for_each(|(word, at)| self.word(at).store(*word, Relaxed));
        number as u64 + 1
    }

    #[inline(always)]
    fn word(&self, at: usize) -> &AtomicU64 {
        self.blocks[at / BLOCK_WORDS].word(at)
    }
}
