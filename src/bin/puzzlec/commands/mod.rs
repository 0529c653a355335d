//! The subcommands, a file for each.

mod check;
mod completions;
mod games;
mod judge;
mod new;
mod play;
mod render;
mod replay;
mod solve;

use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find a shortest solution for each level, or prove that there is none
    Solve(solve::Args),
    /// Read a contest's standard input and print its output, by the game's `judge` block
    Judge(judge::Args),
    /// Report every error and warning, without searching
    Check(check::Args),
    /// Play the given moves, and say whether they solve the level
    Replay(replay::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Draw a level as SVG or PNG, or its solution as an animated GIF
    Render(render::Args),
    /// Write a working puzzle file to start from
    New(new::Args),
    /// List the bundled games
    Games(games::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Solve(args) => solve::run(&args),
            Self::Judge(args) => judge::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Render(args) => render::run(&args),
            Self::New(args) => new::run(&args),
            Self::Games(args) => games::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
