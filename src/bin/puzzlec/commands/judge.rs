//! `puzzlec judge`

use std::path::Path;

use puzzlec::{Outcome, Question, SolveOptions};

use crate::exit::{Exit, Failure};
use crate::input::{self, GameArgs, SetArgs};
use crate::limits::SearchArgs;
use crate::output;
use crate::report::{self, Fault};
use crate::runner::{self, Task};

/// Holds a case's place, so that later answers are not taken for its own.
const NO_ANSWER: &str = "?";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let puzzle = input::load_game(&args.game.game)?;
    if !puzzle.has_judge() {
        let error = puzzlec::Diagnostic::error(format!("{} has no `judge` block", args.game.game.display()));
        return Err(error.help("add one to describe the contest's input, or use `puzzlec solve`").into());
    }
    let settings = args.set.read(&puzzle)?;
    let text = input::read_input(Path::new("-"))?;
    let mut cases = Vec::new();
    let read = puzzlec::judge(&puzzle, &settings, &text, &mut |case| cases.push((cases.len() + 1, case)));
    // The cases before a mistake in the input are still answered.
    let exit = runner::run(&Judge, &cases, args.search.limits.threads(), &args.search.options());
    Ok(read.map_or_else(|error| Failure::from(error).report().max(exit), |()| exit))
}

struct Judge;

impl Task for Judge {
    type Job = (usize, Question);
    /// The line to print, or why there is none.
    type Result = Result<String, Outcome>;

    fn caption(&self, (number, _): &Self::Job) -> String {
        format!("Case {number}")
    }

    fn work(&self, (_, question): &Self::Job, options: &SolveOptions) -> Self::Result {
        let (found, line) = question.answer(options);
        line.ok_or(found.outcome)
    }

    fn report(&self, job: &Self::Job, result: Self::Result) -> Exit {
        let outcome = match result {
            Ok(line) => {
                output::line(line);
                return Exit::Done;
            }
            Err(outcome) => outcome,
        };
        output::line(NO_ANSWER);
        if let Outcome::Cut { cutoff, at_least } = outcome {
            let why = report::cutoff(cutoff);
            output::note(format!("{}: {why}; any solution costs at least {at_least}", self.caption(job)));
            return Exit::Limit;
        }
        output::note(format!("{}: error", self.caption(job)));
        if let Outcome::Error(error) = outcome {
            Fault::of_rule(job.1.instance().ok().as_ref(), *error).explain();
        }
        Exit::Error
    }

    fn report_bug(&self, _: &Self::Job) {
        output::line(NO_ANSWER);
    }
}
