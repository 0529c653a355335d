//! Blocks of one size, from which every large structure of a search is built.
//!
//! One size means that what a queue gives back a table can use, in this level or the next, with no
//! page fault and no fragmentation. Blocks are cut from slabs of one huge page each.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub const BLOCK_WORDS: usize = 1 << 14;
pub const BLOCK_BYTES: usize = 8 * BLOCK_WORDS;
const SLAB_BLOCKS: usize = 16;
const SLAB_BYTES: usize = SLAB_BLOCKS * BLOCK_BYTES;

/// The sole right to one block of a slab.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Plot(NonNull<[AtomicU64; BLOCK_WORDS]>);

// SAFETY: a plot owns plain memory, as a `Box` would.
unsafe impl Send for Plot {}
// SAFETY: likewise.
unsafe impl Sync for Plot {}

/// Owns the [`Shelf`] that a block came from, and takes the block back.
pub trait Lender: Send + Sync {
    fn take_back(&self, plot: Plot);
}

/// Words that hold whatever their last user left in them.
pub struct Block<L: Lender> {
    plot: Plot,
    lender: Arc<L>,
}

impl<L: Lender> Block<L> {
    /// # Safety
    /// `lender` must keep alive the shelf that `plot` came from.
    pub unsafe fn new(plot: Plot, lender: Arc<L>) -> Self {
        Self { plot, lender }
    }
}

impl<L: Lender> Deref for Block<L> {
    type Target = [u64; BLOCK_WORDS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        // SAFETY: the slab is initialised and outlives the block, and only `SharedBlock`, which
        // hides this method, writes through a shared reference.
        unsafe { self.plot.0.cast().as_ref() }
    }
}

impl<L: Lender> DerefMut for Block<L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        // SAFETY: as above, and no other plot overlaps this one.
        unsafe { self.plot.0.cast().as_mut() }
    }
}

impl<L: Lender> Drop for Block<L> {
    fn drop(&mut self) {
        self.lender.take_back(Plot(self.plot.0));
    }
}

/// A block that several threads write at once, each to its own words.
pub struct SharedBlock<L: Lender>(Block<L>);

impl<L: Lender> SharedBlock<L> {
    pub fn new(block: Block<L>) -> Self {
        Self(block)
    }

    #[inline(always)]
    pub fn words(&self) -> &[AtomicU64; BLOCK_WORDS] {
        // SAFETY: plain references to the words need `&mut self`, so none is alive.
        unsafe { self.0.plot.0.as_ref() }
    }

    /// The same memory in half words. A table uses only one of the two.
    #[inline(always)]
    pub fn halves(&self) -> &[AtomicU32; 2 * BLOCK_WORDS] {
        // SAFETY: as above.
        unsafe { self.0.plot.0.cast().as_ref() }
    }

    pub fn words_mut(&mut self) -> &mut [u64; BLOCK_WORDS] {
        &mut self.0
    }
}

/// Starts to fetch the cache line that holds `value`.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    let _ = value;
}

/// The slabs, and those of their blocks that are not in use.
#[derive(Default)]
pub struct Shelf {
    slabs: Vec<Slab>,
    free: Vec<Plot>,
}

impl Shelf {
    /// `None` if the system has no more memory to give.
    pub fn take(&mut self) -> Option<Plot> {
        if self.free.is_empty() {
            let slab = Slab::new()?;
            // SAFETY: each offset is inside the slab.
            self.free.extend((0..SLAB_BLOCKS).rev().map(|index| Plot(unsafe { slab.first.0.add(index) })));
            self.slabs.push(slab);
        }
        self.free.pop()
    }

    pub fn put(&mut self, plot: Plot) {
        self.free.push(plot);
    }

    pub fn free_bytes(&self) -> usize {
        self.free.len() * BLOCK_BYTES
    }

    /// Returns unused slabs to the system, until about `keep` bytes are left free.
    pub fn trim(&mut self, keep: usize) {
        let mut excess = self.free_bytes().saturating_sub(keep) / SLAB_BYTES;
        if excess == 0 {
            return;
        }
        self.free.sort_unstable();
        self.slabs.sort_unstable_by(|a, b| b.first.cmp(&a.first));
        let mut kept = Vec::new();
        self.slabs.retain(|slab| {
            let from = self.free.partition_point(|plot| *plot < slab.first);
            let release = excess > 0 && self.free.len() - from == SLAB_BLOCKS;
            excess -= usize::from(release);
            kept.extend(self.free.drain(from..).filter(|_| !release));
            !release
        });
        self.free = kept;
    }
}

struct Slab {
    first: Plot,
    #[cfg(not(target_arch = "wasm32"))]
    _memory: memmap2::MmapMut,
    #[cfg(target_arch = "wasm32")]
    _memory: Vec<AtomicU64>,
}

impl Slab {
    #[cfg(not(target_arch = "wasm32"))]
    fn new() -> Option<Self> {
        // A huge page must be aligned. The rest of the mapping is never touched, so it costs nothing.
        let slack = if cfg!(target_os = "linux") { SLAB_BYTES } else { 0 };
        let mut memory = memmap2::MmapMut::map_anon(SLAB_BYTES + slack).ok()?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let offset = memory.as_ptr().addr().wrapping_neg() % slack.max(1);
        let first = Plot(NonNull::from(&mut memory[offset..]).cast());
        Some(Self { first, _memory: memory })
    }

    #[cfg(target_arch = "wasm32")]
    fn new() -> Option<Self> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(SLAB_BYTES / 8).ok()?;
        memory.resize_with(SLAB_BYTES / 8, AtomicU64::default);
        Some(Self { first: Plot(NonNull::new(memory.as_mut_ptr())?.cast()), _memory: memory })
    }
}
