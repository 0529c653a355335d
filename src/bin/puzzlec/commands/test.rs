//! `puzzlec test`

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use puzzlec::{
    Finding, Instance, Puzzle, Solution, SolveOptions, Unanswered, Verdict, check_claims, printable,
};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::{self, ChoiceArgs, Chosen};
use crate::limits::SearchArgs;
use crate::output;
use crate::report::{self, Fault};
use crate::runner::{self, Task};
use crate::watch::{self, Watched};

#[derive(clap::Args)]
pub struct Args {
    /// .pz files, or the names of bundled games
    #[arg(required = true, value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    choice: ChoiceArgs,
    /// Run again whenever one of the files is saved
    #[arg(long, conflicts_with = "levels")]
    watch: bool,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let options = args.search.options();
    if !args.watch {
        return Ok(run_once(args, &Watched::default(), &options));
    }
    if !args.games.iter().any(|game| game.is_file()) {
        return Err(Failure::new("--watch needs a .pz file to watch"));
    }
    Ok(watch::repeat(|files, cancel| {
        let mut options = options.clone();
        options.budget.cancel = cancel.clone();
        run_once(args, files, &options)
    }))
}

fn run_once(args: &Args, files: &Watched, options: &SolveOptions) -> Exit {
    let (mut jobs, mut exit) = (Vec::new(), Exit::Done);
    for game in &args.games {
        files.add(game);
        let load = |puzzle: Puzzle| {
            let job = |level| Job { game: game.display().to_string(), puzzle: puzzle.clone(), level };
            Ok(args.choice.choose(&puzzle)?.into_iter().map(job).collect::<Vec<_>>())
        };
        match input::load_game_from(game, files).and_then(load) {
            Ok(levels) => jobs.extend(levels),
            Err(failure) => exit = failure.report(),
        }
    }
    let test = Test { args, tally: Default::default() };
    exit = exit.max(runner::run(&test, &jobs, args.search.limits.threads(), options));
    if !args.json && (exit != Exit::Error || !jobs.is_empty()) {
        output::line(test.summary());
    }
    exit
}

struct Job {
    game: String,
    puzzle: Puzzle,
    level: Chosen,
}

struct Test<'a> {
    args: &'a Args,
    /// How many claims, or levels with an error, have ended with each exit code.
    tally: [AtomicUsize; 4],
}

/// One claim's result, as it will be printed.
#[derive(Serialize)]
struct Checked {
    claim: String,
    line: usize,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<Vec<String>>,
    #[serde(skip)]
    shown: Vec<String>,
    #[serde(skip)]
    exit: Exit,
}

#[derive(Serialize)]
struct Json<'a> {
    game: &'a str,
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    claims: &'a [Checked],
}

impl Task for Test<'_> {
    type Job = Job;
    type Result = Result<Vec<Checked>, Box<Fault>>;

    fn caption(&self, job: &Job) -> String {
        match self.args.games.len() {
            1 => job.level.caption(),
            _ => format!("{}: {}", printable(&job.game), job.level.caption()),
        }
    }

    fn work(&self, Job { puzzle, level, .. }: &Job, options: &SolveOptions) -> Self::Result {
        let level = level.level().map_err(Fault::from)?;
        let instance = Instance::new(puzzle, &level).map_err(Fault::from)?;
        let verdicts = check_claims(puzzle, &level, &instance, options);
        verdicts.into_iter().map(|verdict| Checked::of(verdict, &instance)).collect()
    }

    fn report(&self, job: &Job, result: Self::Result) -> Exit {
        let (claims, fault) = (result.as_deref().unwrap_or(&[]), result.as_ref().err());
        let exits = claims.iter().map(|claim| claim.exit).chain(fault.map(|_| Exit::Error));
        for exit in exits.clone() {
            self.tally[exit as usize].fetch_add(1, Ordering::Relaxed);
        }
        let exit = exits.max().unwrap_or(Exit::Done);
        if self.args.json {
            let message = fault.map(|fault| fault.diagnostic.to_string());
            let json = Json { game: &job.game, status: status(exit), message, claims };
            output::line(report::json_line(&job.level, json));
        } else if fault.is_some() {
            output::line(format!("{}: error", self.caption(job)));
        } else if !claims.is_empty() {
            output::line(format!("{}: {}", self.caption(job), describe(claims, exit)));
        }
        fault.into_iter().for_each(|fault| fault.explain());
        exit
    }
}

impl Test<'_> {
    fn summary(&self) -> String {
        let [held, failed, errors, undecided] =
            self.tally.each_ref().map(|count| count.load(Ordering::Relaxed));
        let claims = held + failed + undecided;
        if claims + errors == 0 {
            return "No level has a claim. Add one after its name, as in `level \"First\" expect 12, unique`.".into();
        }
        let parts = [(held, "held"), (failed, "failed"), (undecided, "undecided")];
        let parts =
            parts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
        let claims = (claims > 0)
            .then(|| format!("{}: {}", output::count(claims, "claim"), Vec::from_iter(parts).join(", ")));
        let errors = (errors > 0).then(|| format!("{} with an error", output::count(errors, "level")));
        Vec::from_iter(claims.into_iter().chain(errors)).join("; ")
    }
}

impl Checked {
    fn of(Verdict { claim, finding }: Verdict, instance: &Instance) -> Result<Self, Box<Fault>> {
        let (exit, reason, examples) = match finding {
            Finding::Holds => (Exit::Done, None, Vec::new()),
            Finding::Fails { reason, examples } => (Exit::No, Some(reason), examples),
            Finding::Unanswered(Unanswered::Cut { cutoff, .. }) => {
                (Exit::Limit, Some(report::cutoff(cutoff).to_owned()), Vec::new())
            }
            Finding::Unanswered(Unanswered::Error(error)) => {
                return Err(Fault::of_rule(Some(instance), *error).into());
            }
        };
        let show = |Solution { cost, steps }: &Solution| match steps.len() {
            0 => "it is solved at the start".to_owned(),
            _ => format!("{}: {}", report::cost(*cost, steps), report::moves(steps)),
        };
        let labels = |example: Solution| example.steps.into_iter().map(|step| step.label).collect();
        Ok(Self {
            claim: claim.text().to_owned(),
            line: claim.line(),
            status: status(exit),
            reason,
            shown: examples.iter().map(show).collect(),
            examples: examples.into_iter().map(labels).collect(),
            exit,
        })
    }
}

fn status(exit: Exit) -> &'static str {
    match exit {
        Exit::Done => "held",
        Exit::No => "failed",
        Exit::Error => "error",
        Exit::Limit => "limit",
    }
}

fn describe(claims: &[Checked], exit: Exit) -> String {
    if exit == Exit::Done {
        return format!("ok ({})", Vec::from_iter(claims.iter().map(|claim| &*claim.claim)).join(", "));
    }
    let mut text =
        if claims.iter().any(|claim| claim.exit == Exit::No) { "FAILED" } else { "undecided" }.to_owned();
    for Checked { claim, line, reason, shown, exit, .. } in claims {
        let Some(reason) = reason else { continue };
        let verdict = if *exit == Exit::No { "is false" } else { "is undecided" };
        text += &format!("\n  line {line}: `expect {claim}` {verdict}: {reason}");
        text.extend(shown.iter().map(|example| format!("\n    {example}")));
    }
    text
}
