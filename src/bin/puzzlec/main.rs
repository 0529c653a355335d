//! The `puzzlec` command.

mod commands;
mod exit;
mod input;
mod limits;
mod output;
mod progress;
mod report;
mod runner;
mod watch;

use clap::Parser;

use crate::commands::Command;
use crate::exit::Exit;

/// Shortest solutions for grid puzzles, from a few lines of rules.
#[derive(Parser)]
#[command(name = "puzzlec", version, after_help = "Try `puzzlec solve sokoban --show`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() {
    let command = Cli::parse().command;
    let exit = std::thread::scope(|scope| runner::spawn(scope, || command.run()).join());
    let exit = exit.map_or(Exit::Error, |result| result.unwrap_or_else(exit::Failure::report));
    output::exit(exit)
}
