//! The flags that say what a search may spend, and Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};
use std::time::Duration;

use bytesize::ByteSize;
use puzzlec::{Budget, SolveOptions, Strategy};
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::exit::Exit;

const MAX_THREADS: usize = 1024;
const MIN_MEMORY: u64 = 32_000_000;
/// For a system that does not tell how much it has.
const ASSUMED_MEMORY: u64 = 2 << 30;
/// What the process needs beside its searches and its input: code, stacks and compiled rules.
const OVERHEAD: u64 = 12 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// `auto` uses every sound shortcut, `bfs` none; both give the same cost
    #[arg(long, value_enum, default_value = "auto")]
    search: Search,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Search {
    Auto,
    Bfs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct LimitArgs {
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Memory for the whole process, such as 500M or 4G [default: most of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Time for each level, such as 30s or 5m [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    timeout: Option<Duration>,
}

impl SearchArgs {
    /// See [`LimitArgs::options`].
    pub fn options(&self) -> SolveOptions {
        let strategy = match self.search {
            Search::Auto => Strategy::Auto,
            Search::Bfs => Strategy::Bfs,
        };
        SolveOptions { strategy, ..self.limits.options() }
    }
}

impl LimitArgs {
    pub fn threads(&self) -> usize {
        let all = || std::thread::available_parallelism().ok();
        self.threads.or_else(all).map_or(1, NonZeroUsize::get).min(MAX_THREADS)
    }

    /// Call it once the input is loaded, since the searches get the memory that is left.
    pub fn options(&self) -> SolveOptions {
        let memory = usize::try_from(self.search_memory()).unwrap_or(usize::MAX);
        let mut budget = Budget::new(self.threads(), memory);
        budget.timeout = self.timeout;
        SolveOptions { budget, ..SolveOptions::default() }
    }

    fn search_memory(&self) -> u64 {
        let machine = Machine::probe();
        let allowed = match self.memory {
            Some(memory) => memory.saturating_sub(machine.map_or(0, |machine| machine.in_use)),
            None => machine.map_or(ASSUMED_MEMORY, |machine| machine.available / 5 * 4),
        };
        allowed.saturating_sub(OVERHEAD)
    }
}

/// Bytes of memory, as the operating system sees them.
#[derive(Clone, Copy)]
struct Machine {
    /// By this process.
    in_use: u64,
    available: u64,
}

impl Machine {
    fn probe() -> Option<Self> {
        let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
        let process = system.process(pid)?;
        // A container's file cache gives way, so only what its processes hold counts as used.
        let container = process.cgroup_limits().or_else(|| system.cgroup_limits());
        let left = container.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
        Some(Self { in_use: process.memory(), available: system.available_memory().min(left) })
    }
}

/// From now on Ctrl-C sets `cancel`, and a second one ends the process. Only the first call counts, so that
/// `--watch` answers for the runs that it repeats.
pub fn cancel_on_interrupt(cancel: &Arc<AtomicBool>) {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // If there can be no handler, Ctrl-C still ends the process.
        let _ = flag::register_conditional_shutdown(SIGINT, Exit::Limit as i32, cancel.clone())
            .and_then(|_| flag::register(SIGINT, cancel.clone()));
    });
}

fn parse_memory(text: &str) -> Result<u64, String> {
    match text.parse::<ByteSize>() {
        Ok(size) if size.as_u64() >= MIN_MEMORY => Ok(size.as_u64()),
        Ok(_) => Err("the least is 32M; give a unit, as in 500M or 4G".to_owned()),
        Err(_) => Err("expected a size such as 500M or 4G".to_owned()),
    }
}

/// A bare number is seconds.
fn parse_timeout(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 30s or 5m".to_owned())
}
