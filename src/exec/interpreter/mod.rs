//! Runs each instruction over a block of inputs at once, one input to a lane.
//!
//! That shares the cost of decoding between up to 64 inputs, and leaves loops that compile to
//! vector instructions. Inside a loop or branch, a mask says which lanes take effect.

mod allocate;
mod block;
mod flatten;
mod op;
mod registers;
mod rows;
mod simd;

use std::sync::Arc;

use super::Output;
use super::arrays::Arrays;
use super::table::Packed;
use crate::ir::Code;
use op::Op;
use registers::{LANES, Layout, Registers, Source};
use rows::Rows;
pub use simd::Level;

/// Fewer lanes are used where their copies of the arrays would take more words than this.
const ARRAY_WORDS: usize = 1 << 19;

pub struct Interpreter {
    inputs: usize,
    outputs: usize,
    ops: Vec<Op<Source>>,
    /// The operands of every `Emit`, row after row.
    emitted: Vec<Source>,
    layout: Layout,
    tables: Vec<Arc<Packed>>,
    arrays: Arrays,
    lanes: usize,
    level: Level,
}

pub struct Scratch {
    registers: Registers,
    rows: Rows,
    /// One copy of the arrays for each lane.
    arrays: Vec<i64>,
    /// The lanes that were active outside each open loop.
    outer: Vec<u64>,
    queue: Vec<usize>,
}

impl Interpreter {
    pub fn new(code: &Code, level: Level) -> Self {
        let (ops, emitted, layout) = allocate::allocate(&flatten::flatten(code), code);
        let arrays = Arrays::new(code);
        let lanes = (ARRAY_WORDS / arrays.words.max(1)).clamp(1, LANES);
        let tables = code.tables.iter().map(Packed::of).collect();
        Self {
            inputs: code.inputs,
            outputs: code.outputs,
            ops,
            emitted,
            layout,
            tables,
            arrays,
            lanes,
            level,
        }
    }

    #[cfg(feature = "jit")]
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    #[cfg(feature = "jit")]
    pub fn tables(&self) -> &[Arc<Packed>] {
        &self.tables
    }

    pub fn scratch(&self) -> Scratch {
        Scratch {
            registers: Registers::new(&self.layout),
            rows: Rows::new(self.outputs),
            arrays: vec![0; self.lanes * self.array_stride()],
            outer: Vec::new(),
            queue: Vec::new(),
        }
    }

    /// Adds the result for `inputs` to an empty `output`.
    pub fn run(&self, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
        for block in inputs.chunks(self.lanes * self.inputs) {
            self.level.run(self, scratch, block, output);
        }
    }

    /// An odd number of cache lines, so that the lanes' copies of an element do not evict each other.
    fn array_stride(&self) -> usize {
        if self.arrays.words == 0 { 0 } else { self.arrays.words.next_multiple_of(16) + 8 }
    }
}
