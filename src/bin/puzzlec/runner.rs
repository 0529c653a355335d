//! Runs levels side by side, and hands over their results in order.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use puzzlec::{STACK_BYTES, SolveOptions};

use crate::exit::Exit;
use crate::progress::Searches;
use crate::{limits, output};

/// How often results and progress are shown.
const TICK: Duration = Duration::from_millis(25);

/// Starts a thread on which puzzles may be loaded and solved.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> ScopedJoinHandle<'scope, T> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap_or_else(|error| {
        output::note(format!("error: cannot start a thread: {error}"));
        output::exit(Exit::Error)
    })
}

/// What a command does with each of its jobs.
pub trait Task: Sync {
    type Job: Sync;
    type Result: Send;

    /// How the progress line names the job.
    fn caption(&self, job: &Self::Job) -> String;

    /// Runs on any thread, beside other jobs.
    fn work(&self, job: &Self::Job, options: &SolveOptions) -> Self::Result;

    /// Prints the result. It is called for one job at a time, in order.
    fn report(&self, job: &Self::Job, result: Self::Result) -> Exit;

    /// Takes the place of `report` if `work` panicked, for output in which each job must have its line.
    fn report_bug(&self, _job: &Self::Job) {}
}

/// Does `task` for all the jobs, or until Ctrl-C, and returns the highest exit code.
pub fn run<T: Task>(task: &T, jobs: &[T::Job], threads: usize, options: &SolveOptions) -> Exit {
    limits::cancel_on_interrupt(&options.budget.cancel);
    let run = Run {
        task,
        jobs,
        options,
        workers: threads.min(jobs.len()),
        searches: Searches::on_terminal(),
        started: AtomicUsize::new(0),
        queue: Mutex::new(Queue { reported: 0, waiting: BTreeMap::new(), exit: Exit::Done }),
    };
    run.until_done();
    let Queue { reported, exit, .. } = run.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    if reported == jobs.len() {
        return exit;
    }
    output::note(format!("interrupted: {} not started", output::count(jobs.len() - reported, "level")));
    Exit::Limit
}

struct Run<'a, T: Task> {
    task: &'a T,
    jobs: &'a [T::Job],
    options: &'a SolveOptions,
    workers: usize,
    searches: Option<Searches>,
    started: AtomicUsize,
    queue: Mutex<Queue<T::Result>>,
}

struct Queue<R> {
    reported: usize,
    /// `None` for a job that panicked.
    waiting: BTreeMap<usize, Option<R>>,
    exit: Exit,
}

impl<T: Task> Run<'_, T> {
    fn until_done(&self) {
        // Nothing is sent: the channel closes when the last worker ends.
        let (alive, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for alive in vec![alive; self.workers] {
                spawn(scope, move || {
                    let _alive = alive;
                    self.take_jobs();
                });
            }
            let mut is_running = true;
            while is_running {
                is_running = ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
                self.searches.iter().for_each(Searches::draw);
                output::flush();
            }
        });
    }

    fn take_jobs(&self) {
        let _core = self.options.budget.occupy();
        while !self.options.budget.cancel.load(Ordering::Relaxed) {
            let index = self.started.fetch_add(1, Ordering::Relaxed);
            if index >= self.jobs.len() {
                return;
            }
            self.deliver(index, self.work(index));
        }
    }

    /// A bug that one job brings out must not cost the results of the others.
    fn work(&self, index: usize) -> Option<T::Result> {
        let job = &self.jobs[index];
        let work = |options| panic::catch_unwind(AssertUnwindSafe(|| self.task.work(job, options))).ok();
        let Some(searches) = &self.searches else { return work(self.options) };
        let mut options = self.options.clone();
        options.budget.on_progress = Some(searches.begin(index, self.task.caption(job)));
        let result = work(&options);
        searches.end(index);
        result
    }

    fn deliver(&self, index: usize, result: Option<T::Result>) {
        let queue = &mut *self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        queue.waiting.insert(index, result);
        while let Some(result) = queue.waiting.remove(&queue.reported) {
            queue.exit = queue.exit.max(self.report(&self.jobs[queue.reported], result));
            queue.reported += 1;
        }
    }

    fn report(&self, job: &T::Job, result: Option<T::Result>) -> Exit {
        let Some(result) = result else {
            output::note(format!("error: {} ran into a bug in puzzlec", self.task.caption(job)));
            self.task.report_bug(job);
            return Exit::Error;
        };
        self.task.report(job, result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Halve(Mutex<Vec<u32>>);

    impl Task for Halve {
        type Job = u32;
        type Result = u32;

        fn caption(&self, job: &u32) -> String {
            job.to_string()
        }

        fn work(&self, job: &u32, _: &SolveOptions) -> u32 {
            assert!(job.is_multiple_of(2));
            job / 2
        }

        fn report(&self, _: &u32, half: u32) -> Exit {
            self.0.lock().unwrap().push(half);
            Exit::Done
        }
    }

    #[test]
    fn a_panic_costs_only_its_own_job() {
        let task = Halve(Mutex::default());
        assert_eq!(run(&task, &[2, 3, 4], 1, &SolveOptions::default()), Exit::Error);
        assert_eq!(*task.0.lock().unwrap(), [1, 2]);
    }
}
