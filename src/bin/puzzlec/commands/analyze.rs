//! `puzzlec analyze`

use std::fmt::Write;
use std::time::Instant;

use indicatif::HumanCount;
use puzzlec::{
    Analysis, AnalyzeOptions, Budget, FirstMove, Instance, Puzzle, SolveOptions, Unanswered, analyze,
    printable,
};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::{Chosen, LevelArgs};
use crate::limits::SearchArgs;
use crate::output;
use crate::report::{self, Fault};
use crate::runner::{self, Task};

const MOST_SOLUTIONS: u64 = 100_000;
/// The most rows in the chart, and the length of its longest bar.
const CHART_ROWS: usize = 20;
const CHART_WIDTH: u64 = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    levels: LevelArgs,
    /// Play on from solved positions
    #[arg(long)]
    past_goal: bool,
    /// List this many shortest solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_SOLUTIONS))]
    solutions: Option<u64>,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let (puzzle, levels) = args.levels.load()?;
    Ok(runner::run(&Analyze { args, puzzle }, &levels, args.search.limits.threads(), &args.search.options()))
}

struct Analyze<'a> {
    args: &'a Args,
    puzzle: Puzzle,
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a Vec<String>>,
    states: u64,
    seconds: f64,
    positions: u64,
    shortest_solutions: String,
    dead_ends: u64,
    depths: &'a [u64],
    first_moves: Vec<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<&'a [Vec<String>]>,
}

#[derive(Serialize)]
struct Limit<'a> {
    status: &'a str,
    limit: &'a str,
    at_least: u64,
    states: u64,
    seconds: f64,
}

impl Task for Analyze<'_> {
    type Job = Chosen;
    type Result = Result<(String, Exit), Box<Fault>>;

    fn caption(&self, level: &Chosen) -> String {
        level.caption()
    }

    fn work(&self, level: &Chosen, options: &SolveOptions) -> Self::Result {
        let (started, Args { past_goal, solutions, json, .. }) = (Instant::now(), self.args);
        let instance =
            level.level().and_then(|level| Instance::new(&self.puzzle, &level)).map_err(Fault::from)?;
        let listed = solutions.unwrap_or(0) as usize;
        let wanted = AnalyzeOptions { past_goal: *past_goal, solutions: listed.max(usize::from(*json)) };
        let found = analyze(&instance, wanted, options);
        let seconds = Budget::time_spent(started).as_micros() as f64 / 1e6;
        match found {
            Ok(analysis) => {
                let text = match json {
                    true => report::json_line(level, to_json(&analysis, solutions.map(|_| listed), seconds)),
                    false => format!("{}: {}", level.caption(), describe(&analysis)),
                };
                Ok((text, if analysis.cost.is_some() { Exit::Done } else { Exit::No }))
            }
            Err(Unanswered::Cut { cutoff, states, at_least }) => {
                let (limit, why) = (report::limit_name(cutoff), report::cutoff(cutoff));
                let text = match json {
                    true => {
                        report::json_line(level, Limit { status: "limit", limit, at_least, states, seconds })
                    }
                    false => format!("{}: {why} after {} positions", level.caption(), HumanCount(states)),
                };
                Ok((text, Exit::Limit))
            }
            Err(Unanswered::Error(error)) => Err(Fault::of_rule(Some(&instance), *error).into()),
        }
    }

    fn report(&self, level: &Chosen, result: Self::Result) -> Exit {
        match result {
            Ok((text, exit)) => {
                output::line(text);
                exit
            }
            Err(fault) => fault.report(level, self.args.json),
        }
    }
}

fn to_json(analysis: &Analysis, listed: Option<usize>, seconds: f64) -> Json<'_> {
    let first_move =
        |FirstMove { label, cost }: &FirstMove| serde_json::json!({ "move": label, "cost": cost });
    Json {
        status: if analysis.cost.is_some() { "solved" } else { "unsolvable" },
        cost: analysis.cost,
        moves: analysis.solutions.first(),
        states: analysis.positions,
        seconds,
        positions: analysis.positions,
        shortest_solutions: analysis.shortest_solutions.to_string(),
        dead_ends: analysis.dead_ends,
        depths: &analysis.depths,
        first_moves: analysis.first_moves.iter().map(first_move).collect(),
        solutions: listed.map(|listed| &analysis.solutions[..listed.min(analysis.solutions.len())]),
    }
}

fn describe(analysis: &Analysis) -> String {
    let Analysis { positions, dead_ends, shortest_solutions: count, .. } = analysis;
    let mut text = analysis.cost.map_or("no solution".to_owned(), |cost| format!("least cost {cost}"));
    let mut row = |name: &str, value: String| text += &format!("\n  {name:<20}{value}");
    row("positions", HumanCount(*positions).to_string());
    if analysis.cost.is_some() {
        row("dead ends", format!("{} ({}%)", HumanCount(*dead_ends), 100 * dead_ends / positions));
        let endless =
            count.is_infinite().then(|| "infinite: some moves cost nothing and lead in a circle".into());
        let exact =
            || count.to_u64().map_or_else(|| count.to_string(), |count| HumanCount(count).to_string());
        row("shortest solutions", endless.unwrap_or_else(exact));
        first_moves(&analysis.first_moves).into_iter().for_each(|(name, moves)| row(name, moves));
    }
    for (number, solution) in (1..).zip(&analysis.solutions) {
        row(
            &format!("solution {number}"),
            if solution.is_empty() { "no moves".into() } else { puzzlec::written(solution) },
        );
    }
    text + "\n  positions by moves from the start\n" + &chart(&analysis.depths)
}

/// Those that keep a win alive, by the cost that it then has, and then those that do not.
fn first_moves(moves: &[FirstMove]) -> Vec<(&'static str, String)> {
    let mut moves = Vec::from_iter(moves);
    moves.sort_by_key(|first| first.cost.unwrap_or(u64::MAX));
    let rows = moves.chunk_by(|a, b| a.cost == b.cost).enumerate().map(|(index, alike)| {
        let labels = Vec::from_iter(alike.iter().map(|first| printable(&first.label))).join(" ");
        let outcome = alike[0].cost.map_or("no win left".to_owned(), |cost| format!("cost {cost}"));
        (if index == 0 { "first moves" } else { "" }, format!("{outcome}: {labels}"))
    });
    rows.collect()
}

/// A bar for each depth, or for each few if there are many.
fn chart(depths: &[u64]) -> String {
    let span = depths.len().div_ceil(CHART_ROWS);
    let rows = depths.chunks(span).zip((0..).step_by(span)).map(|(counts, first)| {
        let name = if counts.len() == 1 {
            first.to_string()
        } else {
            format!("{first}..{}", first + counts.len() - 1)
        };
        (name, counts.iter().sum::<u64>())
    });
    let rows: Vec<_> = rows.collect();
    let most = rows.iter().map(|(_, count)| *count).max().unwrap_or(1);
    let (names, counts) =
        (rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0), HumanCount(most).to_string().len());
    rows.iter().fold(String::new(), |mut text, (name, count)| {
        let bar = "#".repeat((count * CHART_WIDTH.min(most)).div_ceil(most) as usize);
        let _ = writeln!(text, "    {name:>names$}  {:>counts$}  {bar}", HumanCount(*count).to_string());
        text
    })
}
