//! One level, ready to play and to solve.

use crate::diagnostic::Diagnostic;
use crate::level::{Level, Map};
use crate::program::{FunctionId, KindId, Setting};
use crate::puzzle::Puzzle;
use crate::search::{Budget, Cutoff, Space};
use crate::source::Place;

/// A level under its puzzle's rules, with `start` run. It is `Send + Sync`, and cloning is cheap.
#[derive(Clone)]
pub struct Instance {}

/// Where everything is, between two moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Playing,
    Won,
    /// Only a start can be lost: a move that loses is refused.
    Lost,
}

impl Position {
    pub fn status(&self) -> Status {
        todo!("SCAFFOLD")
    }
}

/// A move as it is written, what it cost, and the position after it.
#[derive(Clone, Debug)]
pub struct Step {
    pub label: String,
    pub cost: u64,
    pub position: Position,
}

/// One choice of a move and its arguments, allowed or not.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub name: String,
    pub arguments: Vec<MoveArgument>,
    /// As it stood when the move ended or was refused.
    pub label: String,
    pub events: Vec<Event>,
    /// `None` if it was refused or lost; the last event then says why.
    pub result: Result<Option<Step>, Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveArgument {
    Direction {
        row: i64,
        col: i64,
    },
    Cell {
        row: usize,
        col: usize,
    },
    /// The [`PieceView::id`] of a piece.
    Piece(usize),
    Other(String),
}

/// One thing that a rule did, such as "box r2c3 moves to r2c4".
#[derive(Clone, Debug)]
pub struct Event {
    pub what: String,
    /// The move or handler, then the rules called on the way here.
    pub rules: Vec<String>,
    /// The statement, or the author's own call if the statement is in a standard rule.
    pub place: Place,
    /// If it moved a piece: that piece's [`PieceView::id`], and its new first cell.
    pub moved: Option<(usize, (usize, usize))>,
}

/// A position in plain terms, for drawing.
#[derive(Clone, Debug)]
pub struct View {
    /// The glyphs that come closest to it, with the level's fences.
    pub map: Map,
    /// Each cell's tile; `None` is `outside`.
    pub tiles: Vec<Option<Look>>,
    pub pieces: Vec<PieceView>,
    /// Each state `var` by name, with its value as text.
    pub vars: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub kind: KindId,
    pub glyph: Option<char>,
    /// The value of its `as` field, if that is a direction.
    pub facing: Option<(i64, i64)>,
}

#[derive(Clone, Debug)]
pub struct PieceView {
    /// Stays with the piece from move to move.
    pub id: usize,
    pub look: Look,
    /// Rows and columns, in reading order.
    pub cells: Vec<(usize, usize)>,
    /// Each field by name, with its value as text.
    pub fields: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Every sound shortcut.
    #[default]
    Auto,
    /// No bounds and no pruning.
    Bfs,
}

#[derive(Clone, Default)]
pub struct SolveOptions {
    pub strategy: Strategy,
    pub budget: Budget,
    /// Solutions that cost more do not count.
    pub within: Option<u64>,
    /// Gives up past this many states; unlike a timeout, at the same point on every run.
    pub max_states: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    pub states: u64,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Solved(Solution),
    Unsolvable,
    Cut { cutoff: Cutoff, at_least: u64 },
    Error(Box<RuleError>),
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub cost: u64,
    pub steps: Vec<Step>,
}

/// A rule that went wrong in the position that `steps` lead to.
#[derive(Clone, Debug)]
pub struct RuleError {
    pub diagnostic: Diagnostic,
    pub steps: Vec<Step>,
}

/// Narrows what counts as a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    Without(FunctionId),
    With(FunctionId),
}

/// A level's whole graph. Its rows are always the state and then `2 * cost + won`, for every allowed
/// move, winning ones and those that change nothing too; it signals only faults.
pub(crate) struct Graph {
    pub space: Space,
    pub start: Vec<u64>,
}

impl Instance {
    pub fn new(_puzzle: &Puzzle, _level: &Level) -> Result<Self, Diagnostic> {
        todo!("SCAFFOLD")
    }

    pub fn start(&self) -> &Position {
        todo!("SCAFFOLD")
    }

    /// The allowed moves.
    pub fn moves(&self, _from: &Position) -> Result<Vec<Step>, Diagnostic> {
        todo!("SCAFFOLD")
    }

    /// Every choice of a move, with what its rules did.
    pub fn attempts(&self, _from: &Position) -> Result<Vec<Attempt>, Diagnostic> {
        todo!("SCAFFOLD")
    }

    pub fn view(&self, _position: &Position) -> View {
        todo!("SCAFFOLD")
    }

    /// Compiles the rules without searching, to find the errors that show only then.
    pub fn check(&self) -> Result<(), Diagnostic> {
        todo!("SCAFFOLD")
    }

    pub fn solve(&self, _from: &Position, _options: &SolveOptions) -> Report {
        todo!("SCAFFOLD")
    }

    pub(crate) fn solve_watching(&self, _watch: Watch, _options: &SolveOptions) -> Report {
        todo!("SCAFFOLD")
    }

    pub(crate) fn graph(&self) -> Result<Graph, Diagnostic> {
        todo!("SCAFFOLD")
    }

    /// The allowed moves from a position, each with the packed state that it leads to in `graph`.
    pub(crate) fn moves_in(
        &self,
        _graph: &Graph,
        _from: &Position,
    ) -> Result<Vec<(Step, Vec<u64>)>, Diagnostic> {
        todo!("SCAFFOLD")
    }
}

/// One `answer` of a `judge` block: a level to solve, and how to write the result. It is `Send`.
pub struct Question {}

impl Question {
    /// Solves the level. The line to print comes with a report that is solved or unsolvable.
    pub fn answer(&self, _options: &SolveOptions) -> (Report, Option<String>) {
        todo!("SCAFFOLD")
    }
}

/// Runs the puzzle's `judge` block over `input`, and hands over each `answer` as it is reached.
pub fn judge(
    _puzzle: &Puzzle,
    _settings: &[Setting],
    _input: &str,
    _ask: &mut dyn FnMut(Question),
) -> Result<(), Diagnostic> {
    todo!("SCAFFOLD")
}
