//! Machine code that runs eight inputs at once with AVX-512, or four with AVX2, their values in registers.
//!
//! It is written directly, since Cranelift has no vectors this wide, and that takes microseconds.
//! Rows come out in the order of the instructions, each with a tag that says where it belongs.

mod allocate;
mod avx2;
mod avx512;
mod encode;
mod select;
mod steps;
mod target;
mod write;

use std::sync::Arc;

use memmap2::{Mmap, MmapMut};

use super::shape;
use crate::exec::Output;
use crate::exec::table::Packed;
use crate::ir::{Code, Instr};
use avx2::Avx2;
use avx512::Avx512;
use encode::{Integer, Place};
use target::Target;

/// The most inputs in a group, which is also the words in a cache line.
const MOST_LANES: usize = 8;
/// The most inputs whose rows are sorted at once.
const MOST_INPUTS: usize = 128;
/// Fewer are taken where their rows might need more words than this.
const ROW_WORDS: usize = 1 << 14;
/// Code whose rows for one group might need more words than this is left to the other back ends.
const MOST_ROW_WORDS: usize = 1 << 18;
/// A tag is an input's place in its block, plus this for each of that input's earlier rows.
const NEXT_ROW: u32 = 1 << 8;
/// A byte with a bit for each lane that signals, and then every lane's value.
const SIGNAL_WORDS: usize = 1 + MOST_LANES;

/// Takes the work area, the pool, the inputs, the count of rows and the tags. Returns the new count.
type Entry = unsafe extern "sysv64" fn(*mut u64, *const u8, *const u64, usize, *mut u32) -> usize;

type Compiler = fn(&Code, &[Arc<Packed>]) -> Option<Kernel>;

pub struct Kernel {
    /// The pool, and from `entry` on the code.
    memory: Mmap,
    entry: usize,
    lanes: usize,
    inputs: usize,
    outputs: usize,
    /// Inputs in a block, a multiple of [`MOST_LANES`].
    block: usize,
    area: Area,
    work_words: usize,
    /// Keeps alive what the pool points to.
    _tables: Vec<Arc<Packed>>,
}

/// Where things are in the work area, in words. The first word says how many hold signals.
struct Area {
    tags: usize,
    columns: usize,
    column_words: usize,
    slots: usize,
}

impl Area {
    const INDICES: usize = MOST_LANES;
    const SIGNALS: usize = 2 * MOST_LANES;

    fn new(signals: usize, rows: usize, outputs: usize) -> Self {
        let tags = (Self::SIGNALS + signals * SIGNAL_WORDS).next_multiple_of(MOST_LANES);
        // An odd number of cache lines, with room for a whole vector after the last row.
        let column_words = rows.next_multiple_of(2 * MOST_LANES) + MOST_LANES;
        Self { tags, columns: outputs, column_words, slots: tags + (1 + outputs) * column_words }
    }

    fn column(&self, word: usize) -> usize {
        self.tags + (1 + word) * self.column_words
    }

    fn end_of_column(&self, word: usize) -> Place {
        Place::Indexed(Integer::Rows, 3, bytes(self.column(word)))
    }

    fn end_of_tags(&self) -> Place {
        Place::Indexed(Integer::Rows, 2, bytes(self.tags))
    }
}

fn bytes(words: usize) -> u32 {
    8 * words as u32
}

/// What a look-up in a table of this size costs at least, in other operations.
pub fn least_lookup_cost(len: usize, element_bytes: usize) -> usize {
    if Avx2::is_available() && !Avx512::is_available() { avx2::cost(len, element_bytes) } else { 0 }
}

#[derive(Default)]
pub struct Scratch {
    work: Vec<u64>,
    /// A column of [`MOST_INPUTS`] for each word.
    inputs: Vec<u64>,
}

impl Kernel {
    /// `tables` are those of `code`. `None` if the processor, the system or the code does not allow it.
    pub fn compile(code: &Code, tables: &[Arc<Packed>]) -> Option<Self> {
        Self::compilers().next()?(code, tables)
    }

    /// One for each set of instructions that this processor has, the best first.
    pub fn compilers() -> impl Iterator<Item = Compiler> {
        let all: [(bool, Compiler); 2] = [
            (Avx512::is_available(), Self::compile_for::<Avx512>),
            (Avx2::is_available(), Self::compile_for::<Avx2>),
        ];
        all.into_iter().filter_map(|(is_available, compile)| is_available.then_some(compile))
    }

    fn compile_for<T: Target>(code: &Code, tables: &[Arc<Packed>]) -> Option<Self> {
        let emits = shape::emits(&code.body);
        let words_each = (emits * (1 + code.outputs)).max(1);
        if MOST_LANES * words_each > MOST_ROW_WORDS {
            return None;
        }
        let block = (ROW_WORDS / words_each / MOST_LANES * MOST_LANES).clamp(MOST_LANES, MOST_INPUTS);
        let signals = shape::count(&code.body, |instr| matches!(instr, Instr::Signal { .. }));
        let area = Area::new(signals, block * emits, code.outputs);
        let mut steps = select::select::<T>(code, tables)?;
        let (bytes, work_words) = write::write::<T>(&mut steps, &area);
        let entry = 8 * steps.pool.len().next_multiple_of(MOST_LANES);
        let mut memory = MmapMut::map_anon(entry + bytes.len()).ok()?;
        memory[..8 * steps.pool.len()].copy_from_slice(bytemuck::cast_slice(&steps.pool));
        memory[entry..].copy_from_slice(&bytes);
        let (memory, inputs, outputs) = (memory.make_exec().ok()?, code.inputs, code.outputs);
        Some(Self {
            memory,
            entry,
            lanes: T::LANES,
            inputs,
            outputs,
            block,
            area,
            work_words,
            _tables: tables.to_vec(),
        })
    }

    /// Adds the result for `inputs` to an empty `output`.
    pub fn run(&self, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
        if scratch.work.len() < self.work_words + MOST_LANES {
            scratch.work = vec![0; self.work_words + MOST_LANES];
        }
        scratch.inputs.resize(self.inputs * MOST_INPUTS, 0);
        let to_line = scratch.work.as_ptr().addr().wrapping_neg() / 8 % MOST_LANES;
        let work = &mut scratch.work[to_line..][..self.work_words];
        for block in inputs.chunks(self.block * self.inputs) {
            let count = block.len() / self.inputs;
            self.transpose(block, &mut scratch.inputs);
            let (mut tags, mut rows) = (std::array::from_fn(|input| input as u32), 0);
            for first in (0..count).step_by(self.lanes) {
                rows = self.run_group(work, &scratch.inputs, first, rows, &mut tags);
                if work[0] != 0 {
                    take_signals(work, output.ends.len() + first, self.lanes.min(count - first), output);
                }
            }
            self.sort_rows(work, &tags, count, rows, output);
        }
    }

    /// The last group is filled with copies of the last input, on which every loop is known to end.
    fn transpose(&self, block: &[u64], columns: &mut [u64]) {
        let count = block.len() / self.inputs;
        for (word, column) in columns.as_chunks_mut::<MOST_INPUTS>().0.iter_mut().enumerate() {
            if self.inputs == 1 {
                column[..count].copy_from_slice(block);
            } else {
                column.iter_mut().zip(block.chunks_exact(self.inputs)).for_each(|(to, row)| *to = row[word]);
            }
            column[count..count.next_multiple_of(MOST_LANES)].fill(block[block.len() - self.inputs + word]);
        }
    }

    #[inline(always)]
    fn run_group(
        &self,
        work: &mut [u64],
        columns: &[u64],
        first: usize,
        rows: usize,
        tags: &mut [u32; MOST_INPUTS],
    ) -> usize {
        let (pool, tags) = (self.memory.as_ptr(), tags[first..][..self.lanes].as_mut_ptr());
        // SAFETY: `write` made a function of this type, for features that were detected. It masks the
        // index of each gather, and reads one group of each column. No loop holds an `Emit` or a
        // `Signal`, so the work area has room for the rows of a block and the signals of a group.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(pool.add(self.entry));
            entry(work.as_mut_ptr(), pool, columns[first..].as_ptr(), rows, tags)
        }
    }

    /// Appends the rows of a block of `count` inputs, in the order of those.
    fn sort_rows(
        &self,
        work: &[u64],
        last_tags: &[u32; MOST_INPUTS],
        count: usize,
        rows: usize,
        output: &mut Output,
    ) {
        let (before, start) = (output.ends.last().copied().unwrap_or(0), output.rows.len());
        let (mut starts, mut total) = ([0; MOST_INPUTS + 1], 0);
        for (end, tag) in starts[1..].iter_mut().zip(&last_tags[..count.next_multiple_of(MOST_LANES)]) {
            total += tag / NEXT_ROW;
            *end = total;
        }
        output.ends.extend(starts[1..=count].iter().map(|end| before + end));
        output.rows.resize(start + rows * self.outputs, 0);
        let tags: &[u32] = &bytemuck::cast_slice(&work[self.area.tags..])[..rows];
        let place = |tag: u32| (starts[tag as usize % MOST_INPUTS] + tag / NEXT_ROW) as usize;
        let (sorted, column) = (&mut output.rows[start..], |word| &work[self.area.column(word)..][..rows]);
        match self.outputs {
            1 => scatter(tags, column(0), place, sorted),
            2 => {
                let (sorted, pairs) = (sorted.as_chunks_mut().0, column(0).iter().zip(column(1)));
                tags.iter().zip(pairs).for_each(|(&tag, (a, b))| sorted[place(tag)] = [*a, *b]);
            }
            words => (0..words)
                .for_each(|word| scatter(tags, column(word), |tag| words * place(tag) + word, sorted)),
        }
        output.rows.truncate(start + starts[count] as usize * self.outputs);
    }
}

/// Reads several values and their places before it writes any. Where a processor may not let a load pass
/// a store to an unknown address, each would otherwise wait for the one before.
#[inline(always)]
fn scatter(tags: &[u32], values: &[u64], place: impl Fn(u32) -> usize, to: &mut [u64]) {
    let ((tags, last_tags), (values, last_values)) = (tags.as_chunks::<4>(), values.as_chunks::<4>());
    for (tags, values) in tags.iter().zip(values) {
        let (places, values) = (tags.map(&place), *values);
        // One test for all four, so that no branch stands between the stores.
        assert!(places.iter().all(|&place| place < to.len()));
        places.into_iter().zip(values).for_each(|(place, value)| to[place] = value);
    }
    last_tags.iter().zip(last_values).for_each(|(&tag, &value)| to[place(tag)] = value);
}

/// Moves the signals of a group's first `lanes` to `output`.
#[cold]
fn take_signals(work: &mut [u64], first_input: usize, lanes: usize, output: &mut Output) {
    let words = std::mem::take(&mut work[0]) as usize;
    let (records, _) = work[Area::SIGNALS..][..words].as_chunks::<SIGNAL_WORDS>();
    for lane in 0..lanes {
        let chosen = records.iter().filter(|record| record[0] >> lane & 1 == 1);
        output.signals.extend(chosen.map(|record| ((first_input + lane) as u32, record[1 + lane] as i64)));
    }
}
