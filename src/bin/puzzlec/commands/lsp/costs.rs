//! Solves the levels of open files in the background, on one core and under a limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use lsp_types::Uri;
use puzzlec::editor::OwnLevel;
use puzzlec::{Budget, SolveOptions};

use super::Event;

const TIME_FOR_A_LEVEL: Duration = Duration::from_secs(2);
const MEMORY: usize = 256 << 20;

/// The levels of one revision of a file.
pub struct Job {
    pub uri: Uri,
    pub revision: u64,
    pub levels: Vec<OwnLevel>,
    /// Set when the file changes.
    pub cancel: Arc<AtomicBool>,
}

pub fn solve_all(jobs: &Receiver<Job>, events: &Sender<Event>) {
    for Job { uri, revision, levels, cancel } in jobs {
        let mut budget = Budget::new(1, MEMORY);
        (budget.timeout, budget.cancel) = (Some(TIME_FOR_A_LEVEL), cancel.clone());
        let options = SolveOptions { budget, ..SolveOptions::default() };
        for level in levels.iter().take_while(|_| !cancel.load(Ordering::Relaxed)) {
            // The server outlives this thread.
            let _ =
                events.send(Event::Solved { uri: uri.clone(), revision, assessment: level.assess(&options) });
        }
    }
}
