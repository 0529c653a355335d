//! `puzzlec solve`

use std::time::Instant;

use puzzlec::{Budget, Instance, Outcome, Puzzle, Report, Solution, SolveOptions, printable};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::{Chosen, LevelArgs};
use crate::limits::SearchArgs;
use crate::output;
use crate::report::{self, Fault};
use crate::runner::{self, Task};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    /// Draw the board after each move
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (puzzle, levels) = args.levels.load()?;
    Ok(runner::run(&Solve { args, puzzle }, &levels, args.search.limits.threads(), &args.search.options()))
}

struct Solve<'a> {
    args: &'a Args,
    puzzle: Puzzle,
}

/// A result as it will be printed. It may have to wait for its turn, so it holds no positions.
struct Answer {
    text: String,
    exit: Exit,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Status<'a> {
    Solved { cost: u64, moves: Vec<&'a str>, states: u64, seconds: f64 },
    Unsolvable { states: u64, seconds: f64 },
    Limit { limit: &'a str, at_least: u64, states: u64, seconds: f64 },
}

impl Task for Solve<'_> {
    type Job = Chosen;
    type Result = Result<Answer, Box<Fault>>;

    fn caption(&self, level: &Chosen) -> String {
        level.caption()
    }

    fn work(&self, level: &Chosen, options: &SolveOptions) -> Self::Result {
        let started = Instant::now();
        let instance =
            level.level().and_then(|level| Instance::new(&self.puzzle, &level)).map_err(Fault::from)?;
        let found = instance.solve(instance.start(), options);
        let (states, seconds) = (found.states, Budget::time_spent(started).as_micros() as f64 / 1e6);
        let (status, exit) = match &found.outcome {
            Outcome::Solved(Solution { cost, steps }) => {
                let moves = steps.iter().map(|step| step.label.as_str()).collect();
                (Status::Solved { cost: *cost, moves, states, seconds }, Exit::Done)
            }
            Outcome::Unsolvable => (Status::Unsolvable { states, seconds }, Exit::No),
            &Outcome::Cut { cutoff, at_least } => {
                (Status::Limit { limit: report::limit_name(cutoff), at_least, states, seconds }, Exit::Limit)
            }
            Outcome::Error(error) => return Err(Fault::of_rule(Some(&instance), (**error).clone()).into()),
        };
        let text = match self.args.json {
            true => report::json_line(level, status),
            false => format!("{}: {}", level.caption(), self.describe(&instance, &found)),
        };
        Ok(Answer { text, exit })
    }

    fn report(&self, level: &Chosen, result: Self::Result) -> Exit {
        match result {
            Ok(answer) => {
                output::line(answer.text);
                answer.exit
            }
            Err(fault) => fault.report(level, self.args.json),
        }
    }
}

impl Solve<'_> {
    fn describe(&self, instance: &Instance, Report { outcome, states }: &Report) -> String {
        let mut text = match outcome {
            Outcome::Solved(Solution { steps, .. }) if steps.is_empty() => "0 moves".to_owned(),
            Outcome::Solved(Solution { cost, steps }) => {
                format!("{}\n{}", report::cost(*cost, steps), report::moves(steps))
            }
            Outcome::Cut { cutoff, .. } if *states == 0 => {
                format!("{} before the search began", report::cutoff(*cutoff))
            }
            Outcome::Cut { cutoff, at_least } => {
                format!("{}; any solution costs at least {at_least}", report::cutoff(*cutoff))
            }
            Outcome::Unsolvable | Outcome::Error(_) => "no solution".to_owned(),
        };
        if self.args.show {
            text += &format!("\n\n{}", report::board(instance, instance.start()));
            let steps = if let Outcome::Solved(solution) = outcome { &solution.steps[..] } else { &[] };
            for (number, step) in (1..).zip(steps) {
                text += &format!(
                    "\n{number}. {}\n{}",
                    printable(&step.label),
                    report::board(instance, &step.position)
                );
            }
        }
        text
    }
}
