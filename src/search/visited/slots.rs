//! The slots of an open-addressing table, which grows in place one block at a time.
//!
//! The top bits of a hash pick an entry's home. It is then looked for at `home ^ 1`, `home ^ 2` and
//! so on, which tries the rest of its cache line first and never leaves its block. A slot whose
//! first word is zero is free.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::search::bank::{Halt, SharedBlock};
use crate::search::block::BLOCK_WORDS;
use crate::search::budget::Cutoff;
use crate::search::resources::Resources;

const FIRST_WORDS: usize = 512;
/// Blocks that are split between two looks at the clock.
const SPLITS_PER_CHECK: usize = 128;
const NANOS_PER_SPLIT: f32 = 40_000.0;

pub struct Slots {
    blocks: Vec<SharedBlock>,
    /// Words in a slot, a power of two.
    width: usize,
    /// Words in all, a power of two. A small table uses only the start of its block.
    words: usize,
    entries: AtomicUsize,
    /// Set once there was no memory to grow.
    capped: bool,
}

/// What a look-up needs of a table, to be kept in registers.
#[derive(Clone, Copy)]
pub struct View<'a> {
    blocks: &'a [SharedBlock],
    shift: u32,
}

impl<'a> View<'a> {
    /// The first word of the home of a hash, in a table with slots of `N` words.
    #[inline(always)]
    pub fn home<const N: usize>(self, hash: u64) -> usize {
        (hash >> self.shift) as usize & !(N - 1)
    }

    #[inline(always)]
    pub fn word(self, at: usize) -> &'a AtomicU64 {
        self.blocks[at / BLOCK_WORDS].word(at)
    }

    /// For slots that hold an entry's [`tag`] and its number counted from 1: the next slot from
    /// `step` on that is free or has this tag, and then also its number counted from 0.
    #[inline(always)]
    pub fn tagged(self, tag: u64, step: &mut usize) -> (&'a AtomicU64, Option<usize>) {
        loop {
            let slot = self.word(self.home::<1>(tag) ^ offset::<1>(*step));
            *step += 1;
            match slot.load(Relaxed) {
                0 => return (slot, None),
                held if (held ^ tag) >> 32 == 0 => return (slot, Some(held as u32 as usize - 1)),
                _ => {}
            }
        }
    }
}

/// A tag can address twice this many slots.
pub const MOST_TAGGED: usize = (1 << 31) - 1;

/// The top half of a hash.
#[inline(always)]
pub fn tag(hash: u64) -> u64 {
    hash >> 32 << 32
}

/// How far from home, in words, the probe number `step` is.
#[inline(always)]
pub fn offset<const N: usize>(step: usize) -> usize {
    assert!(step * N < BLOCK_WORDS, "the hash spreads entries evenly over the blocks");
    step * N
}

impl Slots {
    pub fn new(width: usize) -> Self {
        Self { blocks: Vec::new(), width, words: 0, entries: AtomicUsize::new(0), capped: false }
    }

    pub fn view(&self) -> View<'_> {
        View { blocks: &self.blocks, shift: 64 - self.words.ilog2() }
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn count(&self, added: usize) {
        if added > 0 {
            self.entries.fetch_add(added, Relaxed);
        }
    }

    pub fn has_room(&self, incoming: usize) -> bool {
        self.fits(self.words, incoming)
    }

    /// A table that is cheap to enlarge is kept emptier, which makes probes shorter.
    fn fits(&self, words: usize, incoming: usize) -> bool {
        let sixteenths = match words / BLOCK_WORDS {
            _ if self.capped => 14,
            0..8 => 7,
            _ => 12,
        };
        (self.entries.load(Relaxed) + incoming) * self.width < words / 16 * sixteenths
    }

    /// The size in words that it would grow to for `incoming` more entries.
    pub fn words_for(&self, incoming: usize) -> usize {
        let mut words = self.words.max(FIRST_WORDS);
        while !self.fits(words, incoming) {
            words = if words < BLOCK_WORDS { (4 * words).min(BLOCK_WORDS) } else { 2 * words };
        }
        words
    }

    /// The words of all the slots, free ones too.
    pub fn contents(&mut self) -> impl Iterator<Item = &[u64]> {
        let used = self.words.min(BLOCK_WORDS);
        self.blocks.iter_mut().map(move |block| &block.words_mut()[..used])
    }

    /// Makes room for `incoming` more entries. After a failure the table is of no more use.
    pub fn grow(
        &mut self,
        incoming: usize,
        resources: &mut Resources,
        hash: impl Fn(&[u64]) -> u64 + Sync,
    ) -> Result<(), Halt> {
        if self.has_room(incoming) {
            return Ok(());
        }
        let words = self.words_for(incoming);
        let mut spare = match resources.account.blocks(words.div_ceil(BLOCK_WORDS) - self.blocks.len()) {
            Err(Halt::Cut(Cutoff::Memory)) if !self.capped => {
                self.capped = true;
                return self.grow(incoming, resources, hash);
            }
            blocks => blocks?.into_iter().map(SharedBlock::new),
        };
        // Each old block is followed by the new ones that will take a part of its entries.
        let family = words.div_ceil(BLOCK_WORDS) / self.blocks.len().max(1);
        for old in std::mem::take(&mut self.blocks) {
            self.blocks.push(old);
            self.blocks.extend(spare.by_ref().take(family - 1));
        }
        self.blocks.extend(spare);
        let split = Split { old: self.words.min(BLOCK_WORDS), new: words };
        self.words = words;
        for blocks in self.blocks.chunks_mut(family * SPLITS_PER_CHECK) {
            resources.check()?;
            let mut families: Vec<_> = blocks.chunks_mut(family).collect();
            let hands = resources.hands(families.len() as f32 * NANOS_PER_SPLIT);
            resources.crew.each(hands, &mut families, |family| match self.width {
                1 => split.apply::<1>(family, &hash),
                _ => split.apply::<2>(family, &hash),
            });
        }
        Ok(())
    }
}

/// Spreads the entries in the first `old` words of a block over its part of a table of `new` words.
#[derive(Clone, Copy)]
struct Split {
    old: usize,
    new: usize,
}

impl Split {
    fn apply<const N: usize>(self, family: &mut [SharedBlock], hash: impl Fn(&[u64]) -> u64) {
        let mut entries = family[0].words_mut()[..self.old].as_chunks::<N>().0.to_vec();
        let mut count = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            entries[count] = entry;
            count += usize::from(entry[0] != 0);
        }
        family.iter_mut().for_each(|block| block.words_mut()[..self.new.min(BLOCK_WORDS)].fill(0));
        let view = View { blocks: family, shift: 64 - self.new.ilog2() };
        let within = family.len() * BLOCK_WORDS - 1;
        // As in a look-up, those that collide wait for the next pass, so no branch depends on data.
        let mut step = 0;
        while count > 0 {
            let (offset, waiting) = (offset::<N>(step), std::mem::take(&mut count));
            for index in 0..waiting {
                let entry = entries[index];
                let at = (view.home::<N>(hash(&entry)) & within) ^ offset;
                let taken = view.word(at).load(Relaxed) != 0;
                for (index, word) in entry.into_iter().enumerate() {
                    let slot = view.word(at | index);
                    slot.store(std::hint::select_unpredictable(taken, slot.load(Relaxed), word), Relaxed);
                }
                entries[count] = entry;
                count += usize::from(taken);
            }
            step += 1;
        }
    }
}
