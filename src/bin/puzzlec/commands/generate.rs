//! `puzzlec generate`

use std::io::{self, IsTerminal};

use indicatif::HumanCount;
use puzzlec::{Harvest, Instance, Level, Puzzle, Unanswered, Wish, generate};

use crate::exit::{Exit, Failure};
use crate::input::{Chosen, LevelArgs};
use crate::limits::{self, SearchArgs};
use crate::report::{self, Fault};
use crate::{output, progress};

#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help("Time for all the work, such as 30s or 5m [default: none]")))]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    /// How many levels to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep only levels whose shortest solution costs at least this much
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_moves: u64,
    /// Keep only levels with one shortest solution
    #[arg(long)]
    unique: bool,
    /// Give up after this many edits in a row that bring no new level and no longer solution
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1000..))]
    patience: u64,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (puzzle, chosen) = args.levels.load_one()?;
    let (level, options) = (chosen.level()?, args.search.options());
    limits::cancel_on_interrupt(&options.budget.cancel);
    let &Args { count, seed, min_moves: min_cost, unique, patience, .. } = args;
    let wish = Wish { count: count as usize, seed, min_cost, unique, patience };
    let mut printed = 0;
    let harvest = generate(&puzzle, &level, wish, &options, &mut |harvest| {
        for (level, cost) in &harvest.levels[printed..] {
            printed += 1;
            print_level(&puzzle, level, format!("Seed {seed}, level {printed}: cost {cost}"));
        }
        output::flush();
        progress::show(io::stderr().is_terminal().then(|| status(harvest, wish)));
    });
    progress::show(None);
    Ok(match harvest {
        Ok(harvest) => conclude(&harvest, wish),
        Err(unanswered) => refuse(unanswered, &puzzle, &level, &chosen),
    })
}

fn print_level(puzzle: &Puzzle, level: &Level, name: String) {
    let mut level = level.clone();
    level.name = Some(name);
    output::line(puzzle.write_level(&level));
}

fn status(Harvest { levels, edits, best_cost, .. }: &Harvest, wish: Wish) -> String {
    let wanted = output::count(wish.count, "level");
    let among = if wish.unique { " with one shortest solution" } else { "" };
    let best = match best_cost {
        0 => format!("none{among} takes a move and can be solved"),
        _ => format!("the highest cost{among} is {best_cost}"),
    };
    format!("{} of {wanted} after {} edits; {best}", levels.len(), HumanCount(*edits))
}

fn conclude(harvest: &Harvest, wish: Wish) -> Exit {
    if harvest.levels.len() == wish.count {
        return Exit::Done;
    }
    output::note(format!(
        "{}: made {}",
        harvest.cutoff.map_or("gave up", report::cutoff),
        status(harvest, wish)
    ));
    if harvest.cutoff.is_some() {
        return Exit::Limit;
    }
    output::note("Ask for less, raise --patience, or start from a larger level that has a solution.");
    Exit::No
}

/// The given level could not be solved.
fn refuse(unanswered: Unanswered, puzzle: &Puzzle, level: &Level, chosen: &Chosen) -> Exit {
    match unanswered {
        Unanswered::Cut { cutoff, .. } => {
            output::note(format!(
                "{}: {}; start from an easier level",
                chosen.caption(),
                report::cutoff(cutoff)
            ));
            Exit::Limit
        }
        Unanswered::Error(error) => {
            Fault::of_rule(Instance::new(puzzle, level).ok().as_ref(), *error).explain();
            Exit::Error
        }
    }
}
