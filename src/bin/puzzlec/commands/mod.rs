//! The subcommands, a file for each.

mod analyze;
mod check;
mod completions;
mod fmt;
mod games;
mod generate;
mod judge;
mod lsp;
mod new;
mod play;
mod render;
mod replay;
mod solve;
mod test;

use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find a shortest solution for each level, or prove that there is none
    Solve(solve::Args),
    /// Read a contest's standard input and print its output, by the game's `judge` block
    Judge(judge::Args),
    /// Report every error and warning, without searching
    Check(check::Args),
    /// Check each level's `expect` claims, and show a counter-example for each that fails
    Test(test::Args),
    /// Explore every reachable position: count them, the dead ends and the shortest solutions
    Analyze(analyze::Args),
    /// Make new levels from a given one, and print them as a pack
    Generate(generate::Args),
    /// Play the given moves, and say whether they solve the level
    Replay(replay::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Draw a level as SVG or PNG, or its solution as an animated GIF
    Render(render::Args),
    /// Lay out .pz files in the one standard way
    Fmt(fmt::Args),
    /// Write a working puzzle file to start from
    New(new::Args),
    /// List the bundled games, or print one
    Games(games::Args),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Solve(args) => solve::run(&args),
            Self::Judge(args) => judge::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Test(args) => test::run(&args),
            Self::Analyze(args) => analyze::run(&args),
            Self::Generate(args) => generate::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Render(args) => render::run(&args),
            Self::Fmt(args) => fmt::run(&args),
            Self::New(args) => new::run(&args),
            Self::Games(args) => games::run(&args),
            Self::Lsp(args) => lsp::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
