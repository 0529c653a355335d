//! Entries of any length, stored end to end and found through [tagged](View::tagged) slots.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::key::Packing;
use super::scan::{Scan, with_scan};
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
        let words = entries.checked_mul(self.words).ok_or(Cutoff::Memory)?;
        let missing = words.div_ceil(BLOCK_WORDS).saturating_sub(self.blocks.len());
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
        let (view, mut added) = (slots.view(), 0);
        for (rows, fresh) in rows.chunks(GROUP * self.words).zip(fresh.chunks_mut(GROUP)) {
            added += with_scan!(scan => self.group::<INSERT>(scan, view, packing, rows, fresh));
        }
        slots.count(added);
    }

    /// Fetches the lines, then the entries, and then compares. Returns how many entries were added.
    #[inline(always)]
    fn group<const INSERT: bool>(
        &self,
        scan: impl Scan,
        view: View,
        packing: Packing,
        rows: &[u64],
        fresh: &mut [u8],
    ) -> usize {
        let (mut tags, mut added) = ([0; GROUP], 0);
        for (state, its_tag) in rows.chunks_exact(self.words).zip(&mut tags) {
            *its_tag = tag(packing.hash_state(state));
            prefetch(view.line(*its_tag, 0));
        }
        for tag in &tags[..fresh.len()] {
            let first = view.tagged(scan, *tag, |_| true).1.unwrap_or(0) * self.words;
            prefetch(self.word(first));
            prefetch(self.word(first + self.words - 1));
        }
        for ((state, tag), fresh) in rows.chunks_exact(self.words).zip(tags).zip(fresh) {
            let (entry, rest) = (packing.entry(state[0]), &state[1..]);
            let (slot, number) = view.tagged(scan, tag, |number| self.has_key(number, entry, rest, packing));
            let first = number.map(|number| self.word(number * self.words));
            let old = first.map_or(0, |first| first.load(Relaxed));
            *fresh = u8::from(old | entry != old);
            match first {
                _ if !INSERT => {}
                Some(first) => first.store(old | entry, Relaxed),
                None => {
                    slot.store(tag | self.push(entry, rest), Relaxed);
                    added += 1;
                }
            }
        }
        added
    }

    #[inline(always)]
    fn has_key(&self, number: usize, first: u64, rest: &[u64], packing: Packing) -> bool {
        let at = number * self.words;
        let same = |(word, at): (&u64, usize)| self.word(at).load(Relaxed) == *word;
        self.word(at).load(Relaxed) ^ first <= packing.mask && rest.iter().zip(at + 1..).all(same)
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
        &self.blocks[at / BLOCK_WORDS].words()[at % BLOCK_WORDS]
    }
}
