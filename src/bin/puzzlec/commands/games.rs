//! `puzzlec games`

use puzzlec::Puzzle;
use puzzlec::bundled::{self, GAMES};

use crate::exit::{Exit, Failure};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print this game's file, to see the names that a variant may use
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(GAMES.iter().map(|&(name, _)| name)), conflicts_with = "json")]
    name: Option<String>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    if let Some(text) = args.name.as_deref().and_then(bundled::game) {
        output::line(text.trim_end());
        return Ok(Exit::Done);
    }
    let width = GAMES.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, text) in GAMES {
        let about = text.lines().next().and_then(|line| line.strip_prefix("// ")).unwrap_or("");
        if let Some(puzzle) = args.json.then(|| Puzzle::bundled(name)).flatten() {
            let (title, levels) = (puzzle.title(), puzzle.levels().len());
            output::line(
                serde_json::json!({"name": name, "title": title, "about": about, "levels": levels})
                    .to_string(),
            );
        } else {
            output::line(format!("{name:width$}  {about}"));
        }
    }
    Ok(Exit::Done)
}
