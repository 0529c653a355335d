//! `puzzlec completions`

use clap::CommandFactory;

use crate::exit::{Exit, Failure};
use crate::{Cli, output};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "puzzlec", &mut script);
    output::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}
