//! A bit for every value that a state can have.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::bank::{Halt, SharedBlock};
use crate::search::block::{BLOCK_WORDS, prefetch};
use crate::search::budget::Cutoff;
use crate::search::resources::Resources;

/// A bitset of this many words is quick enough to clear that it may replace a much smaller table.
const CHEAP_WORDS: u64 = 1 << 19;
/// With this many blocks or fewer, it stays in the cache.
const CACHED_BLOCKS: usize = 4;
const AHEAD: usize = 32;

pub struct Flat {
    blocks: Vec<SharedBlock>,
}

impl Flat {
    /// An empty set, if there is memory for one and it serves better than a table of `table_words`.
    pub fn instead_of(table_words: usize, bits: u32, resources: &Resources) -> Result<Option<Self>, Halt> {
        let (words, table) = ((1u64 << bits).div_ceil(64), table_words as u64);
        if words > table.max(CHEAP_WORDS.min(8 * table)) {
            return Ok(None);
        }
        let mut blocks: Vec<_> = match resources.account.blocks((words as usize).div_ceil(BLOCK_WORDS)) {
            Err(Halt::Cut(Cutoff::Memory)) => return Ok(None),
            blocks => blocks?.into_iter().map(SharedBlock::new).collect(),
        };
        for block in &mut blocks {
            resources.check()?;
            block.words_mut()[..BLOCK_WORDS.min(words as usize)].fill(0);
        }
        Ok(Some(Self { blocks }))
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn look_up<const INSERT: bool>(&self, states: &[u64], fresh: &mut [u8]) {
        let blocks = &self.blocks[..];
        let ahead = if blocks.len() > CACHED_BLOCKS { states.get(AHEAD..).unwrap_or(&[]) } else { &[] };
        for (index, (state, fresh)) in states.iter().zip(fresh).enumerate() {
            if let Some(later) = ahead.get(index) {
                prefetch(word(blocks, *later));
            }
            let (word, bit) = (word(blocks, *state), 1 << (state % 64));
            let old = word.load(Relaxed);
            *fresh = u8::from(old & bit == 0);
            if INSERT {
                word.store(old | bit, Relaxed);
            }
        }
    }
}

#[inline(always)]
fn word(blocks: &[SharedBlock], state: u64) -> &AtomicU64 {
    let at = (state / 64) as usize;
    &blocks[at / BLOCK_WORDS].words()[at % BLOCK_WORDS]
}
