//! Races `puzzlec` against solvers written for one game each, as whole processes, and checks every answer.
//!
//! `cargo bench` runs it all. `cargo bench -- large/sokoban small` runs the rows whose `TABLE/ROW` contains
//! one of the words, and `cargo bench -- --help` lists the options.

mod contest;
mod mechanics;
mod planner;
mod process;
mod setup;
mod table;
mod tables;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
struct Options {
    /// Run only the rows whose TABLE/ROW contains one of these; the tables are large, small, others, public,
    /// records and planner
    filters: Vec<String>,
    /// A folder with microban.xsb, boxoban.txt, korf100.txt, ricochet.txt, rush-hour.txt and their answers
    #[arg(long, value_name = "FOLDER")]
    public: Option<PathBuf>,
    /// The path of fast-downward.py
    #[arg(long, value_name = "FILE")]
    fast_downward: Option<PathBuf>,
    /// Time each command at least this often, and take the median
    #[arg(long, default_value_t = 1)]
    runs: usize,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.bench {
        return ExitCode::SUCCESS;
    }
    let bench = setup::Bench::new(options);
    println!(
        "A ratio is the other side's figure over ours, so more is better. Times are wall-clock medians."
    );
    println!("Cores: {}", std::thread::available_parallelism().map_or(1, usize::from));
    for table in
        [tables::large, tables::small, mechanics::others, tables::public, tables::records, planner::table]
    {
        table(&bench);
    }
    bench.verdict()
}
