//! Swaps in code that gives the same results faster, once making it is worth while.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::Machine;

#[allow(clippy::large_enum_variant, reason = "an offer is returned once and never stored")]
pub enum Offer {
    Ready(Machine),
    /// Ask again once this many words of input have been run in all.
    After(u64),
    Nothing,
}

type Source = Box<dyn FnMut(u64) -> Offer + Send>;

pub struct Upgrade {
    /// It is told how many words of input have been run.
    source: Mutex<Source>,
    words: AtomicU64,
    due: AtomicU64,
    better: OnceLock<Machine>,
}

impl Upgrade {
    pub fn new(due: u64, source: Source) -> Self {
        Self { source: source.into(), words: AtomicU64::new(0), due: due.into(), better: OnceLock::new() }
    }

    /// Counts more input, and gives the better machine if there is one by now.
    pub(super) fn after(&self, words: usize) -> Option<&Machine> {
        if self.due.load(Relaxed) < u64::MAX {
            let words = self.words.fetch_add(words as u64, Relaxed) + words as u64;
            // Other threads go on with the old code meanwhile.
            if let Some(Ok(mut source)) = (words >= self.due.load(Relaxed)).then(|| self.source.try_lock()) {
                let offer =
                    if words >= self.due.load(Relaxed) { source(words) } else { return self.better.get() };
                self.due.store(if let Offer::After(due) = offer { due } else { u64::MAX }, Relaxed);
                if let Offer::Ready(machine) = offer {
                    return Some(self.better.get_or_init(|| machine));
                }
            }
        }
        self.better.get()
    }
}
