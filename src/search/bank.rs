//! Memory, shared between searches that run side by side.
//!
//! Any number of searches may be small, but only one thread at a time may hold much memory. The
//! others wait for their turn and leave it their cores. So the peak is about that of the largest
//! level, and if even the little that they hold is needed, they give it up and start again later.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use web_time::Instant;

use super::block::{self, BLOCK_BYTES, Lender, Plot, Shelf};
use super::budget::{Budget, Cutoff};

pub type Block = block::Block<Ledger>;
pub type SharedBlock = block::SharedBlock<Ledger>;

/// What all the small searches may hold between them.
const SMALL_BYTES: usize = 28 << 20;
/// The most memory that is kept for the next level.
const SPARE_BYTES: usize = 512 << 20;
/// How often a waiting thread looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);
/// How long the large search waits for the others to give up their memory.
const PATIENCE: Duration = Duration::from_secs(2);

/// Why work cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Cut(Cutoff),
    /// Another search needs this one's memory. Drop the search and start it again; its compiled rules may stay.
    Evicted,
}

impl From<Cutoff> for Halt {
    fn from(cutoff: Cutoff) -> Self {
        Self::Cut(cutoff)
    }
}

pub struct Bank {
    limit: usize,
    /// What a thread may hold out of turn.
    small: usize,
    books: Mutex<Books>,
    changed: Condvar,
}

#[derive(Default)]
struct Books {
    shelf: Shelf,
    /// The bytes that each thread's accounts hold.
    held: Vec<(ThreadId, usize)>,
    /// The thread whose turn it is, and how many of its accounts rely on that.
    turn: Option<(ThreadId, usize)>,
    /// When the levels that wait for a turn were started. The oldest goes first.
    waiting: Vec<Instant>,
    /// The thread whose turn it is needs all the memory.
    short: bool,
}

impl Books {
    fn used(&self) -> usize {
        self.held.iter().map(|(_, bytes)| bytes).sum()
    }

    fn held_by(&mut self, thread: ThreadId) -> &mut usize {
        let index = self.held.iter().position(|(holder, _)| *holder == thread).unwrap_or_else(|| {
            self.held.retain(|(_, bytes)| *bytes > 0);
            self.held.push((thread, 0));
            self.held.len() - 1
        });
        &mut self.held[index].1
    }
}

impl Bank {
    pub fn new(threads: usize, limit: usize) -> Self {
        let small = (SMALL_BYTES / threads.saturating_sub(1).max(1)).max(4 << 20).min(limit / 4 / threads);
        Self { limit, small, books: Mutex::default(), changed: Condvar::new() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, books: MutexGuard<'a, Books>) -> MutexGuard<'a, Books> {
        self.changed.wait_timeout(books, POLL).unwrap_or_else(PoisonError::into_inner).0
    }
}

/// The part of an [`Account`] that lives as long as any of its blocks.
pub struct Ledger {
    bank: Arc<Bank>,
    thread: ThreadId,
    bytes: AtomicUsize,
    has_turn: AtomicBool,
}

impl Ledger {
    fn release(&self, books: &mut Books, bytes: usize) {
        *books.held_by(self.thread) -= bytes;
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}

impl Lender for Ledger {
    fn take_back(&self, plot: Plot) {
        let mut books = self.bank.books();
        books.shelf.put(plot);
        self.release(&mut books, BLOCK_BYTES);
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        let bank = &self.bank;
        let mut books = bank.books();
        self.release(&mut books, self.bytes.load(Relaxed));
        if self.has_turn.load(Relaxed) {
            books.turn = books.turn.map(|(thread, count)| (thread, count - 1)).filter(|turn| turn.1 > 0);
            books.short &= books.turn.is_some();
            books.shelf.trim(SPARE_BYTES.min(bank.limit / 4));
        }
        if books.short || !books.waiting.is_empty() {
            bank.changed.notify_all();
        }
    }
}

/// The memory of one search. It is all given back once the account and its blocks are dropped.
pub struct Account<'a> {
    budget: &'a Budget,
    started: Instant,
    ledger: Arc<Ledger>,
    /// The bytes that it holds outside blocks.
    loose: usize,
}

impl<'a> Account<'a> {
    pub fn new(budget: &'a Budget, started: Instant) -> Self {
        let ledger = Ledger {
            bank: budget.bank.clone(),
            thread: thread::current().id(),
            bytes: AtomicUsize::new(0),
            has_turn: AtomicBool::new(false),
        };
        Self { budget, started, ledger: Arc::new(ledger), loose: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.ledger.bytes.load(Relaxed)
    }

    pub fn block(&self) -> Result<Block, Halt> {
        Ok(self.blocks(1)?.swap_remove(0))
    }

    /// All `count` blocks, or none.
    pub fn blocks(&self, count: usize) -> Result<Vec<Block>, Halt> {
        let mut books = self.claim(count.checked_mul(BLOCK_BYTES).ok_or(Cutoff::Memory)?)?;
        let plots: Vec<Plot> = (0..count).map_while(|_| books.shelf.take()).collect();
        self.ledger.release(&mut books, (count - plots.len()) * BLOCK_BYTES);
        drop(books);
        // SAFETY: the ledger holds the bank, which holds the shelf.
        let lend = |plot| unsafe { Block::new(plot, self.ledger.clone()) };
        let blocks: Vec<Block> = plots.into_iter().map(lend).collect();
        if blocks.len() == count { Ok(blocks) } else { Err(Cutoff::Memory.into()) }
    }

    /// Declares that `bytes` are held, or about to be, outside blocks.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        // Whole blocks, so that the lock is rarely needed.
        let bytes = bytes - bytes % BLOCK_BYTES;
        if bytes > self.loose {
            let mut books = self.claim(bytes - self.loose)?;
            let room = self.budget.bank.limit - books.used();
            books.shelf.trim(room);
        } else if bytes + BLOCK_BYTES < self.loose {
            self.ledger.release(&mut self.budget.bank.books(), self.loose - bytes);
        } else {
            return Ok(());
        }
        self.loose = bytes;
        Ok(())
    }

    /// Runs work that now and then tells how many bytes it takes, and is answered whether it must stop.
    /// What it told last stays held.
    pub fn meter<T>(&mut self, work: impl Fn(&dyn Fn(usize) -> bool) -> T) -> Result<T, Cutoff> {
        loop {
            let (account, halt) = (RefCell::new(&mut *self), Cell::new(None));
            let result = work(&|bytes| {
                let mut account = account.borrow_mut();
                let is_in_time = account.budget.check(account.started).map_err(Halt::from);
                halt.update(|earlier| {
                    earlier.or_else(|| is_in_time.and_then(|()| account.hold(bytes)).err())
                });
                halt.get().is_some()
            });
            let Some(halt) = halt.get() else { return Ok(result) };
            drop(result);
            self.ledger.release(&mut self.budget.bank.books(), std::mem::take(&mut self.loose));
            match halt {
                Halt::Cut(cutoff) => return Err(cutoff),
                Halt::Evicted => self.take_turn().map_err(|_| Cutoff::Cancelled)?,
            }
        }
    }

    /// Waits until this may be the one large search.
    pub fn take_turn(&self) -> Result<(), Halt> {
        self.await_turn(self.budget.bank.books(), false).map(drop)
    }

    fn claim(&self, bytes: usize) -> Result<MutexGuard<'a, Books>, Halt> {
        let (bank, thread) = (&*self.budget.bank, self.ledger.thread);
        let mut books = bank.books();
        let wanted = books.held_by(thread).saturating_add(bytes);
        if wanted > bank.limit {
            return Err(Cutoff::Memory.into());
        }
        if wanted > bank.small || books.short || bytes > bank.limit - books.used() {
            books = self.await_turn(books, true)?;
        }
        if bytes > bank.limit - books.used() {
            books = self.await_room(books, bytes)?;
        }
        *books.held_by(thread) += bytes;
        self.ledger.bytes.fetch_add(bytes, Relaxed);
        Ok(books)
    }

    fn await_turn(
        &self,
        mut books: MutexGuard<'a, Books>,
        may_be_evicted: bool,
    ) -> Result<MutexGuard<'a, Books>, Halt> {
        if self.ledger.has_turn.load(Relaxed) {
            return Ok(books);
        }
        let thread = self.ledger.thread;
        if books.turn.map_or(!books.waiting.is_empty(), |(holder, _)| holder != thread) {
            books = self.budget.step_aside(|| self.queue_up(books, may_be_evicted))?;
        }
        books.turn.get_or_insert((thread, 0)).1 += 1;
        self.ledger.has_turn.store(true, Relaxed);
        Ok(books)
    }

    fn queue_up(
        &self,
        mut books: MutexGuard<'a, Books>,
        may_be_evicted: bool,
    ) -> Result<MutexGuard<'a, Books>, Halt> {
        books.waiting.push(self.started);
        let outcome = loop {
            if books.turn.is_none() && books.waiting.iter().min() == Some(&self.started) {
                break Ok(());
            } else if self.budget.cancel.load(Relaxed) {
                break Err(Cutoff::Cancelled.into());
            } else if may_be_evicted && books.short && *books.held_by(self.ledger.thread) > 0 {
                break Err(Halt::Evicted);
            }
            books = self.budget.bank.wait(books);
        };
        let place = books.waiting.iter().position(|started| *started == self.started);
        books.waiting.swap_remove(place.expect("it joined the queue above"));
        outcome.map(|()| books)
    }

    fn await_room(
        &self,
        mut books: MutexGuard<'a, Books>,
        bytes: usize,
    ) -> Result<MutexGuard<'a, Books>, Halt> {
        let (bank, from) = (&*self.budget.bank, Instant::now());
        books.short = true;
        bank.changed.notify_all();
        while bytes > bank.limit - books.used() {
            self.budget.check(self.started)?;
            if from.elapsed() > PATIENCE {
                return Err(Cutoff::Memory.into());
            }
            books = bank.wait(books);
        }
        Ok(books)
    }
}
