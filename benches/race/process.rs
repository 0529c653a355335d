//! Timing whole processes.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// Quick commands are repeated until they have run this long, to steady their median.
const LEAST_SECONDS: f64 = 0.5;
const MOST_RUNS: usize = 41;

/// A command line, and the file on its standard input.
#[derive(Clone)]
pub struct Job {
    words: Vec<OsString>,
    stdin: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Timing {
    pub seconds: f64,
    /// Peak resident memory; 0 where the system does not tell.
    pub megabytes: f64,
    pub stdout: String,
}

impl Job {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { words: vec![program.into()], stdin: None }
    }

    pub fn arg(mut self, word: impl Into<OsString>) -> Self {
        self.words.push(word.into());
        self
    }

    /// Adds arguments that have no spaces in them.
    pub fn flags(self, flags: &str) -> Self {
        flags.split_whitespace().fold(self, Self::arg)
    }

    pub fn stdin(self, path: PathBuf) -> Self {
        Self { stdin: Some(path), ..self }
    }

    pub fn run(&self) -> Timing {
        let stdin = self.stdin.as_ref().map_or_else(Stdio::null, |path| File::open(path).unwrap().into());
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .current_dir(env!("CARGO_TARGET_TMPDIR"))
            .stdin(stdin)
            .stdout(Stdio::piped());
        // With no terminal there is no progress line to pay for.
        command.stderr(File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/stderr.log")).unwrap());
        let started = Instant::now();
        let mut child =
            command.spawn().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", self.words[0]));
        let mut stdout = String::new();
        child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        let megabytes = wait(child) / 1e6;
        Timing { seconds: started.elapsed().as_secs_f64(), megabytes, stdout }
    }
}

/// The median run of each job. They take turns, so that a busy spell of the machine slows them alike.
pub fn race<const N: usize>(jobs: [&Job; N], least_runs: usize) -> [Timing; N] {
    let mut timings: [Vec<Timing>; N] = std::array::from_fn(|_| Vec::new());
    let wants_more = |runs: &[Timing]| {
        let seconds: f64 = runs.iter().map(|run| run.seconds).sum();
        runs.len() < least_runs || runs.len() < MOST_RUNS && seconds < LEAST_SECONDS
    };
    while timings.iter().any(|runs| wants_more(runs)) {
        for (job, runs) in jobs.iter().zip(&mut timings).filter(|(_, runs)| wants_more(runs)) {
            runs.push(job.run());
        }
    }
    timings.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove((runs.len() - 1) / 2)
    })
}

/// Waits for the process, and returns its peak memory in bytes.
#[cfg(unix)]
fn wait(child: Child) -> f64 {
    // SAFETY: `rusage` is plain integers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage);
        usage
    };
    usage.ru_maxrss as f64 * if cfg!(target_os = "macos") { 1.0 } else { 1024.0 }
}

#[cfg(not(unix))]
fn wait(mut child: Child) -> f64 {
    child.wait().unwrap();
    0.0
}
