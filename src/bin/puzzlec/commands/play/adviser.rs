//! Solves a position on a thread of its own, while the game goes on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use puzzlec::{Cutoff, Instance, Outcome, Position, SolveOptions};

/// What a search may store unless the player asks for a hint.
pub const UNASKED_STATES: u64 = 10_000_000;

/// One search, running or ended. Dropping it cancels it.
pub struct Advice {
    outcome: Option<Outcome>,
    search: Option<JoinHandle<Outcome>>,
    cancel: Arc<AtomicBool>,
}

impl Advice {
    pub fn known(outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), search: None, cancel: Arc::default() }
    }

    pub fn seek(
        instance: &Instance,
        from: &Position,
        options: &SolveOptions,
        max_states: Option<u64>,
    ) -> Self {
        let (instance, from, cancel) = (instance.clone(), from.clone(), Arc::<AtomicBool>::default());
        let mut options = SolveOptions { max_states, ..options.clone() };
        options.budget.cancel = cancel.clone();
        let thread = std::thread::Builder::new().stack_size(puzzlec::STACK_BYTES);
        match thread.spawn(move || instance.solve(&from, &options).outcome) {
            Ok(search) => Self { outcome: None, search: Some(search), cancel },
            Err(_) => Self::known(Outcome::Cut { cutoff: Cutoff::Memory, at_least: 0 }),
        }
    }

    /// `None` while the search runs.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Whether the search has ended since the last call.
    pub fn listen(&mut self) -> bool {
        let Some(search) = self.search.take_if(|search| search.is_finished()) else { return false };
        self.outcome = Some(search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        true
    }
}

impl Drop for Advice {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
