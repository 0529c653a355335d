//! The names that the language itself provides, with what an editor shows for each.

use crate::program::{Builtin, ExprKind, Fold, Global, Property};

pub struct Provided {
    pub name: &'static str,
    pub meaning: Meaning,
    pub usage: &'static str,
    pub summary: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Dir(i32, i32),
    Global(Global),
    Function(Builtin),
    /// It takes a binder, and perhaps plain arguments instead.
    Fold(Fold, Option<Builtin>),
    /// `board`, which has only fields.
    Board,
}

impl Meaning {
    /// What the bare name stands for, if it can stand alone.
    pub fn value(self) -> Option<ExprKind> {
        match self {
            Meaning::Dir(row, col) => Some(ExprKind::Dir(row, col)),
            Meaning::Global(global) => Some(ExprKind::Global(global)),
            Meaning::Function(builtin) | Meaning::Fold(_, Some(builtin)) => Some(ExprKind::Builtin(builtin)),
            Meaning::Fold(_, None) | Meaning::Board => None,
        }
    }
}

const fn value(name: &'static str, meaning: Meaning, summary: &'static str) -> Provided {
    Provided { name, meaning, usage: name, summary }
}

const fn function(
    name: &'static str,
    builtin: Builtin,
    usage: &'static str,
    summary: &'static str,
) -> Provided {
    Provided { name, meaning: Meaning::Function(builtin), usage, summary }
}

const fn fold(
    name: &'static str,
    fold: Fold,
    plain: Option<Builtin>,
    usage: &'static str,
    summary: &'static str,
) -> Provided {
    Provided { name, meaning: Meaning::Fold(fold, plain), usage, summary }
}

#[rustfmt::skip]
pub const PROVIDED: &[Provided] = &[
    value("up", Meaning::Dir(-1, 0), "The direction to the row above."),
    value("down", Meaning::Dir(1, 0), "The direction to the row below."),
    value("left", Meaning::Dir(0, -1), "The direction to the column before."),
    value("right", Meaning::Dir(0, 1), "The direction to the next column."),
    value("stay", Meaning::Dir(0, 0), "The direction that goes nowhere."),
    value("pieces", Meaning::Global(Global::Pieces), "Every piece, in reading order."),
    value("cells", Meaning::Global(Global::Cells), "Every cell, in reading order."),
    value("outside", Meaning::Global(Global::Outside), "The cell that stands for all that is off the board."),
    value("cost", Meaning::Global(Global::Cost), "What this move costs: at first 1, and never negative."),
    value("label", Meaning::Global(Global::Label), "How this move is written in a solution."),
    value("more_input", Meaning::Global(Global::MoreInput), "In `judge`: true until the input ends."),
    value("board", Meaning::Board, "Has `.rows`, `.cols` and `.wraps`."),
    function("step", Builtin::Step, "step(piece, direction)", "Moves a piece or body if nothing blocks it, then runs the `when` handlers."),
    function("error", Builtin::Error, "error(text)", "Stops with an error."),
    function("offset", Builtin::Offset, "offset(rows, cols)", "The direction that goes so far down and right."),
    function("cell", Builtin::Cell, "cell(row, col)", "The cell there, counting from 0 at the top left."),
    function("reversed", Builtin::Reversed, "reversed(list)", "The list, last element first."),
    function("together", Builtin::Together, "together(pieces)", "Those pieces as one body, which steps as a whole or not at all."),
    function("free", Builtin::Free, "free(piece, direction)", "Nothing blocks that step."),
    function("reach", Builtin::Reach, "reach(piece, direction)", "How many such steps in a row are free."),
    function("abs", Builtin::Abs, "abs(number)", "The number without its sign."),
    function("upper", Builtin::Upper, "upper(text)", "The text in capitals."),
    function("flood", Builtin::Flood, "flood(cells, start)", "Those of the cells that are connected to `start`."),
    function("path_length", Builtin::PathLength, "path_length(from, to, cells)", "The fewest steps over those cells, or 1000000 if there is no way."),
    function("matches", Builtin::Matches, "matches(kind)", "The kind stands where the goal map shows it."),
    function("matches_anywhere", Builtin::MatchesAnywhere, "matches_anywhere(kind)", "The kind stands as the goal map shows it, under one common shift."),
    fold("all", Fold::All, None, "all(x in list: condition)", "The condition holds for every element."),
    fold("any", Fold::Any, Some(Builtin::Any), "any(x in list: condition)", "It holds for some element. `any(list)`: the list is not empty."),
    fold("no", Fold::No, Some(Builtin::No), "no(x in list: condition)", "It holds for no element. `no(list)`: the list is empty."),
    fold("count", Fold::Count, Some(Builtin::Count), "count(x in list: condition)", "For how many elements it holds. `count(list)`: the list's length."),
    fold("sum", Fold::Sum, None, "sum(x in list: number)", "The total over all the elements."),
    fold("min", Fold::Min, Some(Builtin::Min), "min(x in list: number)", "The least over all the elements. `min(a, b)`: the lesser of two."),
    fold("max", Fold::Max, Some(Builtin::Max), "max(x in list: number)", "The greatest over all the elements. `max(a, b)`: the greater of two."),
];

/// The fields that no kind declares.
pub const PROPERTIES: [(&str, Property, &str); 7] = [
    ("at", Property::At, "A piece's first cell."),
    ("from", Property::From, "Where a piece was when the move began."),
    ("cells", Property::Cells, "All the cells of a piece or body."),
    ("row", Property::Row, "The row of a cell or piece, or how far down a direction goes."),
    ("col", Property::Col, "The column of a cell or piece, or how far right a direction goes."),
    ("width", Property::Width, "How many columns a piece spans."),
    ("height", Property::Height, "How many rows a piece spans."),
];

pub const BOARD_FIELDS: [(&str, Global, &str); 3] = [
    ("rows", Global::Rows, "How many rows the level has."),
    ("cols", Global::Cols, "How many columns the level has."),
    ("wraps", Global::Wraps, "Whether opposite edges join."),
];

pub fn find(name: &str) -> Option<&'static Provided> {
    PROVIDED.iter().find(|provided| provided.name == name)
}

pub fn property(name: &str) -> Option<Property> {
    PROPERTIES.iter().find(|known| known.0 == name).map(|known| known.1)
}
