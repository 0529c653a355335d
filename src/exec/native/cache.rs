//! What is known about each shape: its machine code, and whether that is worth having.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxBuildHasher;

use super::function::Function;
use super::race::Races;
use super::shape::Shape;

const MOST_SHAPES: usize = 256;
const MOST_INSTRUCTIONS: usize = 200_000;

pub struct Entry {
    shape: Shape,
    hash: u64,
    size: usize,
    /// Nanoseconds that code of this shape has spent in the interpreter.
    spent: AtomicU64,
    claimed: AtomicBool,
    function: OnceLock<Option<Function>>,
    pub races: Races,
}

impl Entry {
    /// `size` is the number of instructions.
    pub fn of(shape: Shape, size: usize) -> Arc<Self> {
        /// The most recently used comes last.
        static ENTRIES: Mutex<Vec<Arc<Entry>>> = Mutex::new(Vec::new());
        let hash = FxBuildHasher.hash_one(&shape);
        let mut entries = ENTRIES.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = match entries.iter().rposition(|entry| entry.hash == hash && entry.shape == shape) {
            Some(index) => entries.remove(index),
            None => Arc::new(Self::new(shape, hash, size)),
        };
        entries.push(entry.clone());
        let mut total: usize = entries.iter().map(|entry| entry.size).sum();
        while entries.len() > MOST_SHAPES || total > MOST_INSTRUCTIONS {
            total -= entries.remove(0).size;
        }
        entry
    }

    fn new(shape: Shape, hash: u64, size: usize) -> Self {
        let (spent, claimed, function, races) = Default::default();
        Self { shape, hash, size, spent, claimed, function, races }
    }

    /// `None` until an attempt to compile has ended.
    pub fn function(&self) -> Option<Option<&Function>> {
        self.function.get().map(Option::as_ref)
    }

    /// Waits if another thread is compiling.
    pub fn compile(&self) -> Option<&Function> {
        self.function.get_or_init(|| Function::compile(&self.shape)).as_ref()
    }

    /// Notes time in the interpreter. The thread that takes the total past `enough` compiles.
    pub fn spend(&self, nanos: u64, enough: u64) {
        if self.spent.fetch_add(nanos, Relaxed) + nanos >= enough && !self.claimed.swap(true, Relaxed) {
            self.compile();
        }
    }
}
