//! The register file, read without bounds checks.
//!
//! A register is a run of chunks. A constant is one chunk that is read again and again, so each
//! operation needs only one form.

use std::marker::PhantomData;

pub const LANES: usize = 64;
pub const CHUNK: usize = 8;

/// One more than a register needs, so that registers fall in different cache sets.
const REGISTER_CHUNKS: usize = LANES / CHUNK + 1;
const CHUNK_BYTES: usize = size_of::<Aligned>();

pub type Chunk = [i64; CHUNK];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Chunk);

/// A byte offset into the file, plus 1 for a register. Only a [`Layout`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Source(u32);

/// The constants come first, then the registers.
#[derive(Debug)]
pub struct Layout {
    constants: Vec<i64>,
    chunks: usize,
}

impl Layout {
    pub fn new(constants: Vec<i64>) -> Self {
        Self { chunks: constants.len(), constants }
    }

    pub fn constant(&self, index: usize) -> Source {
        assert!(index < self.constants.len());
        Source((index * CHUNK_BYTES) as u32)
    }

    pub fn add_register(&mut self) -> Source {
        let offset = u32::try_from(self.chunks * CHUNK_BYTES).expect("the registers fit in 4 GB");
        self.chunks += REGISTER_CHUNKS;
        Source(offset + 1)
    }
}

pub struct Registers(Vec<Aligned>);

impl Registers {
    pub fn new(layout: &Layout) -> Self {
        let mut chunks = Vec::with_capacity(layout.chunks);
        chunks.extend(layout.constants.iter().map(|&constant| Aligned([constant; CHUNK])));
        chunks.resize(layout.chunks, Aligned([0; CHUNK]));
        Self(chunks)
    }

    /// # Safety
    /// Every [`Source`] given to the result must come from `layout`.
    #[inline(always)]
    pub unsafe fn open(&mut self, layout: &Layout) -> File<'_> {
        assert_eq!(self.0.len(), layout.chunks, "the scratch belongs to another machine");
        File { base: self.0.as_mut_ptr(), registers: PhantomData }
    }
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    base: *mut Aligned,
    registers: PhantomData<&'a mut Registers>,
}

impl File<'_> {
    #[inline(always)]
    pub fn read(self, source: Source, chunk: usize) -> Chunk {
        // SAFETY: see `chunk`. No reference into the file is ever held.
        unsafe { (*self.chunk(source, chunk)).0 }
    }

    #[inline(always)]
    pub fn write(self, to: Source, chunk: usize, values: Chunk) {
        // SAFETY: as for `read`.
        unsafe { (*self.chunk(to, chunk)).0 = values }
    }

    #[inline(always)]
    pub fn lane(self, source: Source, lane: usize) -> i64 {
        // SAFETY: as for `read`.
        unsafe { (*self.chunk(source, lane / CHUNK)).0[lane % CHUNK] }
    }

    #[inline(always)]
    pub fn set_lane(self, to: Source, lane: usize, value: i64) {
        // SAFETY: as for `read`.
        unsafe { (*self.chunk(to, lane / CHUNK)).0[lane % CHUNK] = value }
    }

    /// Lies in the file, since the layout left room for every chunk of each source that it made.
    #[inline(always)]
    fn chunk(self, Source(source): Source, chunk: usize) -> *mut Aligned {
        let (offset, step) = (source as usize & !1, (source as usize & 1) * CHUNK_BYTES);
        self.base.wrapping_byte_add(offset + chunk % (LANES / CHUNK) * step)
    }
}
