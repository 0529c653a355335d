//! What searches may spend: time, cores and memory.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use web_time::Instant;

use super::bank::Bank;

/// What one search may spend, and how it is watched. Clones share their memory and their threads.
///
/// The default is one thread and no limit.
#[derive(Clone)]
pub struct Budget {
    /// Time for each level, not counting what it spends waiting for a larger one to finish.
    pub timeout: Option<Duration>,
    /// Set from outside to end the search.
    pub cancel: Arc<AtomicBool>,
    /// Called about ten times a second.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub(super) cores: Arc<Cores>,
    pub(super) bank: Arc<Bank>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// No solution costs less.
    pub at_least: u64,
    pub states: u64,
    pub bytes: usize,
}

/// Why a search ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutoff {
    Time,
    Memory,
    Cancelled,
    /// As many states as the caller allowed.
    States,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(1, usize::MAX)
    }
}

impl Budget {
    /// Searches under clones of the result use `threads` cores and `memory` bytes between them.
    pub fn new(threads: usize, memory: usize) -> Self {
        let threads = if cfg!(target_arch = "wasm32") { 1 } else { threads.max(1) };
        Self {
            timeout: None,
            cancel: Arc::default(),
            on_progress: None,
            cores: Arc::new(Cores { total: threads, busy: AtomicUsize::new(0) }),
            bank: Arc::new(Bank::new(threads, memory)),
        }
    }

    /// How many cores the searches share.
    pub fn threads(&self) -> usize {
        self.cores.total
    }

    pub(crate) fn memory(&self) -> usize {
        self.bank.limit()
    }

    /// Counts the calling thread as busy until the result is dropped, so that searches on other
    /// threads leave its core alone. A thread that solves levels side by side with others holds one.
    pub fn occupy(&self) -> Seat {
        if SEATS.replace(SEATS.get() + 1) == 0 {
            self.cores.busy.fetch_add(1, Relaxed);
        }
        Seat { cores: self.cores.clone(), _this_thread: PhantomData }
    }

    /// The time since `started`, less what this thread has spent waiting for a larger level.
    pub fn time_spent(started: Instant) -> Duration {
        let waited = WAITS.with_borrow(|waits| {
            waits.iter().rev().take_while(|(from, _)| *from >= started).map(|(_, length)| *length).sum()
        });
        started.elapsed().saturating_sub(waited)
    }

    /// Fails if work that began at `started` is cancelled or out of time.
    pub fn check(&self, started: Instant) -> Result<(), Cutoff> {
        if self.cancel.load(Relaxed) {
            Err(Cutoff::Cancelled)
        } else if self.timeout.is_some_and(|timeout| Self::time_spent(started) >= timeout) {
            Err(Cutoff::Time)
        } else {
            Ok(())
        }
    }

    /// The same, with only the time that is left to work that began at `started`.
    pub(crate) fn rest(&self, started: Instant) -> Self {
        let timeout = self.timeout.map(|timeout| timeout.saturating_sub(Self::time_spent(started)));
        Self { timeout, ..self.clone() }
    }

    /// Runs `wait` with this thread's core given up and its level's clock stopped.
    pub(super) fn step_aside<T>(&self, wait: impl FnOnce() -> T) -> T {
        let (from, seated) = (Instant::now(), usize::from(SEATS.get() > 0));
        self.cores.busy.fetch_sub(seated, Relaxed);
        let result = wait();
        self.cores.busy.fetch_add(seated, Relaxed);
        WAITS.with_borrow_mut(|waits| waits.push((from, from.elapsed())));
        result
    }
}

thread_local! {
    /// How many [`Seat`]s this thread holds.
    static SEATS: Cell<usize> = const { Cell::new(0) };
    /// When each of this thread's waits began, and how long it was.
    static WAITS: RefCell<Vec<(Instant, Duration)>> = const { RefCell::new(Vec::new()) };
}

/// A thread's hold on a core: see [`Budget::occupy`].
pub struct Seat {
    cores: Arc<Cores>,
    _this_thread: PhantomData<*const ()>,
}

impl Drop for Seat {
    fn drop(&mut self) {
        if SEATS.replace(SEATS.get() - 1) == 1 {
            self.cores.busy.fetch_sub(1, Relaxed);
        }
    }
}

pub(super) struct Cores {
    total: usize,
    busy: AtomicUsize,
}

impl Cores {
    /// How many threads a busy thread may set to work, itself included.
    pub fn share(&self) -> usize {
        (self.total / self.busy.load(Relaxed).max(1)).max(1)
    }
}
