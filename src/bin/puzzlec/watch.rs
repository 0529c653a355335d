//! Runs a command again whenever a file that it read is saved.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use puzzlec::Files;

use crate::exit::Exit;
use crate::input::{Disk, beside};
use crate::{limits, output};

/// Looking at a few files this often costs nothing, and works for every editor and file system.
const POLL: Duration = Duration::from_millis(100);

type Stamp = Option<(SystemTime, u64)>;

/// Reads from the disk, and remembers each file as it was.
#[derive(Default)]
pub struct Watched(Mutex<Vec<(PathBuf, Stamp)>>);

impl Watched {
    /// Call it before the file is read.
    pub fn add(&self, path: &Path) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), stamp(path)));
    }

    fn has_changed(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().any(|(path, old)| stamp(path) != *old)
    }
}

impl Files for Watched {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        self.add(&beside(from, path));
        Disk.read(from, path)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Repeats `run` until Ctrl-C, and returns its last exit code. A save also ends a run that is under
/// way, through the flag that `run` is given.
pub fn repeat(run: impl Fn(&Watched, &Arc<AtomicBool>) -> Exit) -> Exit {
    let interrupted = Arc::default();
    limits::cancel_on_interrupt(&interrupted);
    loop {
        let (files, cancel) = (Watched::default(), Arc::new(AtomicBool::new(false)));
        let exit = thread::scope(|scope| {
            scope.spawn(|| {
                while !interrupted.load(Ordering::Relaxed) && !files.has_changed() {
                    thread::sleep(POLL);
                }
                cancel.store(true, Ordering::Relaxed);
            });
            let exit = run(&files, &cancel);
            if !cancel.load(Ordering::Relaxed) {
                output::note("Waiting for a change; Ctrl-C ends.");
            }
            exit
        });
        if interrupted.load(Ordering::Relaxed) {
            return exit;
        }
        // An editor may save in several steps.
        thread::sleep(POLL);
        output::line("");
    }
}
