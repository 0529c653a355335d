//! `puzzlec check`

use std::path::{Path, PathBuf};

use puzzlec::{Diagnostic, Instance, Puzzle};
use rustc_hash::FxHashSet;

use crate::exit::{Exit, Failure};
use crate::input::{self, ChoiceArgs, Chosen};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// .pz files, or names of bundled games
    #[arg(required = true, value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let exits = args.games.iter().map(|game| check(game, &args.choice).unwrap_or_else(Failure::report));
    Ok(exits.fold(Exit::Done, Exit::max))
}

fn check(game: &Path, choice: &ChoiceArgs) -> Result<Exit, Failure> {
    let puzzle = input::load_game(game)?;
    let warnings = [puzzle.warnings(), &puzzlec::scene::warnings(&puzzle)].concat();
    warnings.iter().for_each(output::diagnostic);
    let levels = choice.choose(&puzzle)?;
    // A mistake in the rules would show once for every level.
    let mut seen = FxHashSet::default();
    let mut bad_levels = 0;
    for level in &levels {
        let Err(error) = compile(&puzzle, level) else { continue };
        bad_levels += 1;
        if seen.insert(error.to_string()) {
            output::diagnostic(&error);
            output::note(format!("This happens in {}.", level.caption()));
        }
    }
    let mut summary = output::count(levels.len(), "level");
    if !warnings.is_empty() {
        summary += &format!(", {}", output::count(warnings.len(), "warning"));
    }
    let verdict = if bad_levels == 0 { "ok,".to_owned() } else { format!("errors in {bad_levels} of") };
    output::line(format!("{}: {verdict} {summary}", game.display()));
    Ok(if bad_levels == 0 { Exit::Done } else { Exit::Error })
}

fn compile(puzzle: &Puzzle, level: &Chosen) -> Result<(), Diagnostic> {
    Instance::new(puzzle, &level.level()?)?.check()
}
