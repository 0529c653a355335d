//! How the commands write moves, cut-off searches and errors.

use puzzlec::{Cutoff, Diagnostic, Instance, Position, RuleError, Step, written};
use serde::Serialize;

use crate::exit::Exit;
use crate::input::Chosen;
use crate::output;

/// One level's line of `--json`: its number and name, then the fields of `rest`.
pub fn json_line(level: &Chosen, rest: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Line<'a, T> {
        level: usize,
        name: Option<&'a str>,
        #[serde(flatten)]
        rest: T,
    }
    serde_json::to_string(&Line { level: level.number, name: level.name(), rest }).expect("keys are text")
}

/// The moves on one line.
pub fn moves(steps: &[Step]) -> String {
    written(steps.iter().map(|step| &step.label))
}

/// `3 moves`, or `cost 1 in 3 moves` where they differ.
pub fn cost(cost: u64, steps: &[Step]) -> String {
    let moves = output::count(steps.len(), "move");
    if cost == steps.len() as u64 { moves } else { format!("cost {cost} in {moves}") }
}

/// The board, indented, with the values of the puzzle's `var`s under it.
pub fn board(instance: &Instance, position: &Position) -> String {
    let view = instance.view(position);
    let vars = view.vars.iter().map(|(name, value)| format!("{name} = {value}"));
    let map = view.map.to_string();
    map.lines().map(str::to_owned).chain(vars).map(|line| format!("  {line}\n")).collect()
}

/// The value of `limit` in JSON.
pub fn limit_name(cutoff: Cutoff) -> &'static str {
    match cutoff {
        Cutoff::Time => "time",
        Cutoff::Memory => "memory",
        Cutoff::Cancelled => "interrupt",
        Cutoff::States => "states",
    }
}

/// Why a search ended, for people.
pub fn cutoff(cutoff: Cutoff) -> &'static str {
    match cutoff {
        Cutoff::Time => "out of time",
        Cutoff::Memory => "out of memory",
        Cutoff::Cancelled => "interrupted",
        Cutoff::States => "too many states",
    }
}

/// A board of more bytes would scroll an error out of sight.
const LARGEST_BOARD: usize = 10_000;

/// An error in a level or in its rules, ready to print.
pub struct Fault {
    pub diagnostic: Diagnostic,
    /// The moves that lead to a rule error.
    pub steps: Vec<Step>,
    board: Option<String>,
}

impl Fault {
    pub fn of_rule(instance: Option<&Instance>, RuleError { diagnostic, steps }: RuleError) -> Self {
        let position = |instance: &Instance| {
            let board = board(instance, steps.last().map_or(instance.start(), |last| &last.position));
            if board.len() > LARGEST_BOARD { "  (the board is too large to show)".to_owned() } else { board }
        };
        Self { diagnostic, board: instance.map(position), steps }
    }

    /// Writes the line, the moves that lead there and the board to standard error.
    pub fn explain(&self) {
        output::diagnostic(&self.diagnostic);
        let when = match self.steps.len() {
            0 if self.board.is_none() => return,
            0 => "This happens on the first move.".to_owned(),
            count => format!("This happens after {}: {}", output::count(count, "move"), moves(&self.steps)),
        };
        output::note(format!("{when}\n{}", self.board.as_deref().unwrap_or("")).trim_end());
    }

    /// Prints it as the result for `level`, as a line of JSON or for people.
    pub fn report(&self, level: &Chosen, json: bool) -> Exit {
        #[derive(Serialize)]
        struct Json<'a> {
            status: &'a str,
            message: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            moves: Option<Vec<&'a str>>,
        }
        if json {
            let moves =
                self.board.as_ref().map(|_| self.steps.iter().map(|step| step.label.as_str()).collect());
            output::line(json_line(
                level,
                Json { status: "error", message: self.diagnostic.to_string(), moves },
            ));
        } else {
            output::line(format!("{}: error", level.caption()));
        }
        self.explain();
        Exit::Error
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, steps: Vec::new(), board: None }
    }
}
