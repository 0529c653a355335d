//! The line on a terminal that shows how a long search is getting on.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{HumanCount, ProgressBar};
use puzzlec::Progress;

const DELAY: Duration = Duration::from_secs(1);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Takes the line away while `write` prints.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    match &*lock(&BAR) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Puts `message` on the line, or takes the line away.
pub fn show(message: Option<String>) {
    let mut bar = lock(&BAR);
    match message {
        Some(message) => {
            let bar = bar.get_or_insert_with(ProgressBar::new_spinner);
            bar.set_message(message);
            bar.tick();
        }
        None => bar.take().iter().for_each(ProgressBar::finish_and_clear),
    }
}

/// The searches that are running, by their job's index. Clones share them.
#[derive(Clone, Default)]
pub struct Searches(Arc<Mutex<BTreeMap<usize, Search>>>);

struct Search {
    caption: String,
    started: Instant,
    latest: Option<Progress>,
}

impl Searches {
    /// `None` unless standard error is a terminal.
    pub fn on_terminal() -> Option<Self> {
        io::stderr().is_terminal().then(Self::default)
    }

    /// Returns the callback for the job's searches.
    pub fn begin(&self, job: usize, caption: String) -> Arc<dyn Fn(Progress) + Send + Sync> {
        lock(&self.0).insert(job, Search { caption, started: Instant::now(), latest: None });
        let searches = self.clone();
        Arc::new(move |progress| {
            lock(&searches.0).entry(job).and_modify(|search| search.latest = Some(progress));
        })
    }

    pub fn end(&self, job: usize) {
        lock(&self.0).remove(&job);
    }

    /// Shows the first search that has run for long, or nothing.
    pub fn draw(&self) {
        let message =
            lock(&self.0).values().find(|search| search.started.elapsed() >= DELAY).map(Search::message);
        show(message);
    }
}

impl Search {
    fn message(&self) -> String {
        let seconds = self.started.elapsed().as_secs_f64();
        let Some(Progress { at_least, states, bytes, .. }) = self.latest else {
            return format!("{}: {seconds:.0} s", self.caption);
        };
        let (rate, memory) = (states as f64 / seconds / 1e6, ByteSize(bytes as u64));
        format!("{}: depth {at_least}, {} states, {rate:.1}M/s, {memory}", self.caption, HumanCount(states))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
