//! `puzzlec replay`

mod notation;
mod reading;

use std::path::Path;

use puzzlec::{Attempt, Event, Instance, RuleError, Status, Step, printable};
use serde::Serialize;

use self::reading::{Ending, Reading};
use crate::exit::{Exit, Failure};
use crate::input::{self, Chosen, LevelArgs};
use crate::output;
use crate::report::{self, Fault};

/// How many of the allowed moves are listed after one that is not.
const MAX_LISTED: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    /// The moves as `solve` writes them, or as LURD; `-` reads them from standard input
    #[arg(required = true)]
    moves: Vec<String>,
    /// Say which rule and line did what in each move
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Draw the board after each move
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (puzzle, level) = args.levels.load_one()?;
    let text = if args.moves == ["-"] { input::read_input(Path::new("-"))? } else { args.moves.join(" ") };
    let instance = match level.level().and_then(|level| Instance::new(&puzzle, &level)) {
        Ok(instance) => instance,
        Err(error) => return Ok(Fault::from(error).report(&level, args.json)),
    };
    let reading = reading::read(&instance, &text, args.trace)?;
    if args.trace || args.show {
        narrate(args, &instance, &reading);
    }
    if let Ending::Error(diagnostic, _) = reading.ending {
        let fault = Fault::of_rule(Some(&instance), RuleError { diagnostic, steps: reading.steps });
        return Ok(fault.report(&level, args.json));
    }
    output::line(if args.json { as_json(&level, &reading) } else { describe(&level, &instance, &reading) });
    Ok(if matches!(reading.ending, Ending::Solved) { Exit::Done } else { Exit::No })
}

fn narrate(args: &Args, instance: &Instance, reading: &Reading) {
    if args.show {
        output::line(report::board(instance, instance.start()));
    }
    let tell = |number: usize, label: &str, events: &[Event]| {
        output::line(format!("{number}. {}", printable(label)));
        events.iter().for_each(|event| output::line(format!("   {}", event_line(event))));
    };
    for (number, (step, events)) in (1..).zip(reading.steps.iter().zip(&reading.events)) {
        tell(number, &step.label, events);
        if args.show {
            output::line(report::board(instance, &step.position));
        }
    }
    if let Ending::Refused(last) | Ending::Error(_, Some(last)) = &reading.ending
        && args.trace
    {
        tell(reading.steps.len() + 1, &last.label, &last.events);
    }
}

/// `box r2c3 moves to r2c4  (go > walk, sokoban.pz:17)`
fn event_line(Event { what, rules, place, .. }: &Event) -> String {
    printable(&format!("{what}  ({}, {}:{})", rules.join(" > "), place.file.name, place.line())).into_owned()
}

fn total_cost(steps: &[Step]) -> u64 {
    steps.iter().map(|step| step.cost).sum()
}

fn describe(level: &Chosen, instance: &Instance, reading: &Reading) -> String {
    let (caption, steps) = (level.caption(), &reading.steps);
    if matches!(reading.ending, Ending::Solved) {
        return format!("{caption}: solved, {}", report::cost(total_cost(steps), steps));
    }
    let position = steps.last().map_or(instance.start(), |last| &last.position);
    let why = match position.status() {
        Status::Lost => "the level is lost at its start".to_owned(),
        _ => why_not(reading),
    };
    format!("{caption}: not solved: {why}\n{}", report::board(instance, position).trim_end())
}

fn why_not(Reading { steps, ending, .. }: &Reading) -> String {
    let (played, next) = (output::count(steps.len(), "move"), steps.len() + 1);
    match ending {
        Ending::Solved | Ending::Unfinished | Ending::Error(..) => {
            format!("the goal does not hold after {played}")
        }
        Ending::Surplus(rest) => format!("the game is won after {played}, but `{rest}` follows"),
        Ending::Refused(Attempt { label, events, .. }) => {
            let cause = events.last().map_or_default(|event| format!(": {}", event_line(event)));
            format!("move {next}, `{}`, is refused{cause}", printable(label))
        }
        Ending::Unknown { word, allowed } if allowed.is_empty() => {
            format!("move {next} is `{word}`, but no move is allowed here")
        }
        Ending::Unknown { word, allowed } => {
            let more = if allowed.len() > MAX_LISTED { " ..." } else { "" };
            let listed = allowed[..allowed.len().min(MAX_LISTED)].join(" ");
            format!("move {next}, `{word}`, is not one of {}{more}", printable(&listed))
        }
    }
}

fn as_json(level: &Chosen, reading: &Reading) -> String {
    #[derive(Serialize)]
    struct Json<'a> {
        status: &'a str,
        cost: u64,
        moves: Vec<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    }
    let message = (!matches!(reading.ending, Ending::Solved)).then(|| why_not(reading));
    let status = if message.is_none() { "solved" } else { "unsolved" };
    let moves = reading.steps.iter().map(|step| step.label.as_str()).collect();
    report::json_line(level, Json { status, cost: total_cost(&reading.steps), moves, message })
}
