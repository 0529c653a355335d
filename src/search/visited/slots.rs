//! The slots of an open-addressing table, which grows in place one block at a time.
//!
//! The top bits of a hash pick a cache line, which fills from the front. If that is full, an entry is
//! in `line ^ 1`, `line ^ 2` and so on, so it never leaves its block. A slot whose first word is zero
//! is free.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use bytemuck::Pod;

use super::scan::{HalfLine, LINE_WORDS, Line, Scan};
use crate::search::bank::{Halt, SharedBlock};
use crate::search::block::{BLOCK_WORDS, prefetch};
use crate::search::budget::Cutoff;
use crate::search::resources::Resources;

pub const BLOCK_LINES: usize = BLOCK_WORDS / LINE_WORDS;
const FIRST_WORDS: usize = 512;
/// Blocks that are split between two looks at the clock.
const SPLITS_PER_CHECK: usize = 128;
const NANOS_PER_SPLIT: f32 = 40_000.0;

pub struct Slots {
    blocks: Vec<SharedBlock>,
    /// Slots in a line.
    per_line: usize,
    /// Words in all, a power of two. A small table uses only the start of its block.
    words: usize,
    least_words: usize,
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
    /// The line to look in after `step` full ones.
    #[inline(always)]
    pub fn line(self, hash: u64, step: usize) -> &'a Line {
        let line = probe((hash >> self.shift) as usize, step);
        &self.blocks[line / BLOCK_LINES].words().as_chunks().0[line % BLOCK_LINES]
    }

    /// As [`Self::line`], in a table of half words.
    #[inline(always)]
    pub fn halves(self, hash: u64, step: usize) -> &'a HalfLine {
        self.halves_at(probe((hash >> self.shift) as usize, step))
    }

    #[inline(always)]
    pub fn halves_at(self, line: usize) -> &'a HalfLine {
        &self.blocks[line / BLOCK_LINES].halves().as_chunks().0[line % BLOCK_LINES]
    }

    /// How many bits of a hash pick its line.
    pub fn line_bits(self) -> u32 {
        64 - self.shift
    }

    /// For slots that hold an entry's [`tag`] and its number counted from 1: the slot of the entry
    /// that `is_it` accepts and its number counted from 0, or else the slot that it would get.
    #[inline(always)]
    pub fn tagged(
        self,
        scan: impl Scan,
        tag: u64,
        is_it: impl Fn(usize) -> bool,
    ) -> (&'a AtomicU64, Option<usize>) {
        let mut step = 0;
        loop {
            let line = self.line(tag, step);
            let mut found = scan.find(line, [tag], self::tag(u64::MAX));
            while found != 0 {
                let slot = &line[found.trailing_zeros() as usize % LINE_WORDS];
                let number = (slot.load(Relaxed) as u32 as usize).checked_sub(1);
                if number.is_none_or(&is_it) {
                    return (slot, number);
                }
                found &= found - 1;
            }
            step += 1;
        }
    }
}

#[inline(always)]
fn probe(home: usize, step: usize) -> usize {
    assert!(step < BLOCK_LINES, "the hash spreads entries evenly over the blocks");
    home ^ step
}

/// Starts to fetch the second line of a probe, without a branch. Blocks are aligned, so it is the
/// other of a pair.
#[inline(always)]
pub fn prefetch_next_if<T>(is_full: bool, first: &T) {
    prefetch(std::ptr::from_ref(first).map_addr(|address| address ^ (usize::from(is_full) * size_of::<T>())));
}

fn line_bits(words: usize) -> u32 {
    (words / LINE_WORDS).max(1).ilog2()
}

/// The most entries that tagged slots can number.
pub const MOST_TAGGED: usize = u32::MAX as usize - 1;

/// The top half of a hash.
#[inline(always)]
pub fn tag(hash: u64) -> u64 {
    hash >> 32 << 32
}

impl Slots {
    pub fn new(per_line: usize) -> Self {
        let entries = AtomicUsize::new(0);
        Self { blocks: Vec::new(), per_line, words: 0, least_words: FIRST_WORDS, entries, capped: false }
    }

    /// The same, with `words` for its first size.
    pub fn at_least(self, words: usize) -> Self {
        Self { least_words: words, ..self }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn entries(&self) -> usize {
        self.entries.load(Relaxed)
    }

    pub fn view(&self) -> View<'_> {
        View { blocks: &self.blocks, shift: 64 - line_bits(self.words) }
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
        self.entries() + incoming < words / LINE_WORDS * self.per_line / 16 * sixteenths
    }

    /// The size in words that it would grow to for `incoming` more entries.
    pub fn words_for(&self, incoming: usize) -> usize {
        let mut words = self.words.max(self.least_words);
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

    /// Makes room for `incoming` more entries, with `split` to move each block's. After a failure the
    /// table is of no more use.
    pub fn grow(
        &mut self,
        incoming: usize,
        resources: &mut Resources,
        split: impl Fn(Family) + Sync,
    ) -> Result<(), Halt> {
        if self.has_room(incoming) {
            return Ok(());
        }
        let words = self.words_for(incoming);
        let mut spare = match resources.account.blocks(words.div_ceil(BLOCK_WORDS) - self.blocks.len()) {
            Err(Halt::Cut(Cutoff::Memory)) if !self.capped => {
                self.capped = true;
                return self.grow(incoming, resources, split);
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
        let old_words = std::mem::replace(&mut self.words, words);
        let (old_line_bits, line_bits) = (line_bits(old_words), line_bits(words));
        let mut families: Vec<_> = self.blocks.chunks_mut(family).enumerate().collect();
        for families in families.chunks_mut(SPLITS_PER_CHECK) {
            resources.check()?;
            let hands = resources.hands(families.len() as f32 * NANOS_PER_SPLIT);
            resources.crew.each(hands, families, |(index, blocks)| {
                split(Family {
                    blocks,
                    index: *index,
                    old_words,
                    old_line_bits,
                    line_bits,
                    filled: Vec::new(),
                });
            });
        }
        Ok(())
    }
}

/// One block of a table that grows, and the new blocks that will take a part of its entries.
pub struct Family<'a> {
    blocks: &'a mut [SharedBlock],
    /// The old block's place in the old table.
    pub index: usize,
    old_words: usize,
    pub old_line_bits: u32,
    pub line_bits: u32,
    /// How much of each line is in use.
    filled: Vec<u8>,
}

impl Family<'_> {
    /// The old block's slots, until [`Self::clear`].
    pub fn old(&mut self) -> &[u64] {
        &self.blocks[0].words_mut()[..self.old_words.min(BLOCK_WORDS)]
    }

    pub fn clear(&mut self) {
        let lines = BLOCK_LINES.min(1 << self.line_bits);
        self.blocks.iter_mut().for_each(|block| block.words_mut()[..lines * LINE_WORDS].fill(0));
        self.filled = vec![0; lines * self.blocks.len()];
    }

    /// The next free slot of `width` for a hash and how many full lines came first, if fewer than `steps`.
    #[inline(always)]
    pub fn place<T: Pod>(&mut self, hash: u64, width: usize, steps: usize) -> Option<(&mut [T], usize)> {
        let length = size_of::<Line>() / size_of::<T>();
        let home = (hash >> (64 - self.line_bits)) as usize & (self.filled.len() - 1);
        let step = (0..steps).find(|step| usize::from(self.filled[home ^ step]) < length)?;
        let line = home ^ step;
        let at = line % BLOCK_LINES * length + usize::from(self.filled[line]);
        self.filled[line] += width as u8;
        let block: &mut [T] = bytemuck::cast_slice_mut(self.blocks[line / BLOCK_LINES].words_mut());
        Some((&mut block[at..][..width], step))
    }

    /// Moves entries of `N` words by their `hash`.
    #[inline(always)]
    pub fn rehash<const N: usize>(mut self, hash: impl Fn(&[u64; N]) -> u64) {
        let old = self.old().as_chunks::<N>().0;
        let (mut entries, mut count) = (vec![[0; N]; old.len()], 0);
        for entry in old {
            entries[count] = *entry;
            count += usize::from(entry[0] != 0);
        }
        self.clear();
        for entry in &entries[..count] {
            let (slot, _) = self.place(hash(entry), N, BLOCK_LINES).expect("they fitted one block before");
            slot.copy_from_slice(entry);
        }
    }
}
