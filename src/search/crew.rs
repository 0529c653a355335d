//! Threads that help with phases of work a few microseconds long.
//!
//! The leader never waits for a helper to wake, only for a task that a helper has begun, and each
//! helper is offered the same tasks from phase to phase, so that their data stays in its cache.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, RwLock, TryLockError};
use std::thread::{self, JoinHandle};

/// How often a thread looks for news before it offers its core, and before a helper goes to sleep.
const SPINS: u32 = 200;
const YIELDS: u32 = 500;

/// The stack that a thread needs to load and solve the most deeply nested puzzle that is allowed. Only
/// the part that is used costs memory.
pub const STACK_BYTES: usize = 256 << 20;

type Job<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
pub struct Crew {
    board: Option<Arc<Board>>,
    helpers: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Board {
    /// The job and how many hands it is for. A helper holds the read lock while it works.
    job: RwLock<Option<(Job<'static>, usize)>>,
    /// Changes with each job.
    edition: AtomicUsize,
    dismissed: AtomicBool,
}

impl Crew {
    /// Runs `work` on every task, on up to `hands` threads.
    #[inline]
    pub fn each<T: Send>(&mut self, hands: usize, tasks: &mut [T], work: impl Fn(&mut T) + Sync) {
        let hands = hands.min(tasks.len());
        if hands <= 1 {
            return tasks.iter_mut().for_each(work);
        }
        let shares = tasks.chunks_mut(tasks.len().div_ceil(hands));
        let shares: Vec<_> = shares.map(|share| Mutex::new(share.iter_mut())).collect();
        let unfinished = AtomicUsize::new(0);
        self.run(shares.len(), &|hand| {
            unfinished.fetch_add(1, Relaxed);
            for (distance, share) in shares.iter().cycle().skip(hand).take(shares.len()).enumerate() {
                let claim = || {
                    let mut share = share.lock().ok()?;
                    if distance == 0 { share.next() } else { share.next_back() }
                };
                std::iter::from_fn(claim).for_each(&work);
            }
            unfinished.fetch_sub(1, Relaxed);
        });
        assert_eq!(unfinished.into_inner(), 0, "a search thread panicked");
    }

    fn run(&mut self, hands: usize, job: Job) {
        let board = self.board.get_or_insert_default();
        while self.helpers.len() + 1 < hands {
            let (board, hand) = (board.clone(), self.helpers.len() + 1);
            // If the system refuses a thread, the others take its tasks.
            let Ok(helper) = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || board.serve(hand))
            else {
                break;
            };
            self.helpers.push(helper);
        }
        let _withdraw = Withdraw(board);
        // SAFETY: helpers use the job only under the read lock, and `_withdraw` removes it under the
        // write lock before this function returns or unwinds.
        board.post(Some((unsafe { std::mem::transmute::<Job, Job<'static>>(job) }, hands)));
        board.edition.fetch_add(1, Release);
        self.helpers.iter().take(hands - 1).for_each(|helper| helper.thread().unpark());
        job(0);
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        if let Some(board) = &self.board {
            board.dismissed.store(true, Release);
        }
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
    }
}

struct Withdraw<'a>(&'a Board);

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        self.0.post(None);
    }
}

impl Board {
    fn post(&self, job: Option<(Job<'static>, usize)>) {
        for tries in 0..SPINS + YIELDS {
            match self.job.try_write() {
                Ok(mut posted) => return *posted = job,
                Err(TryLockError::Poisoned(_)) => break,
                Err(TryLockError::WouldBlock) => relax(tries),
            }
        }
        *self.job.write().unwrap_or_else(std::sync::PoisonError::into_inner) = job;
    }

    fn serve(&self, hand: usize) {
        let (mut seen, mut idle) = (0, 0);
        while !self.dismissed.load(Acquire) {
            let edition = self.edition.load(Acquire);
            if std::mem::replace(&mut seen, edition) != edition
                && let Ok(posted) = self.job.try_read()
                && let Some((job, hands)) = *posted
                && hand < hands
            {
                job(hand);
                idle = 0;
            } else if idle < SPINS + YIELDS {
                relax(idle);
                idle += 1;
            } else {
                thread::park();
                idle = 0;
            }
        }
    }
}

fn relax(tries: u32) {
    if tries < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}
