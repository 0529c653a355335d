//! The language's values. Their structure is known while lowering; their numbers may not be.

mod codec;
mod coerce;
mod list;
mod order;
mod text;
mod union;
mod zip;

use std::sync::Arc;

pub use list::BySlot;

use super::control::Key;
use super::grid::SlotId;
use super::world::{Changes, KindSet, Offset};
use crate::ir::{TRUE, Val};
use crate::program::{Builtin, FunctionId, KindId};

/// Alternatives, each with its condition. Exactly one holds wherever the value matters.
pub type Choice<T> = Arc<[(Val, T)]>;

/// `None` is text that depends on the position in too many ways to list. It can still be a label.
pub type Text = Option<Choice<Arc<str>>>;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Nothing,
    Int(Val),
    Bool(Val),
    Dir(Dir),
    Cell(Val),
    Piece(Choice<SlotId>),
    Body(Items),
    Shifted(Arc<Shifted>),
    Text(Text),
    List(List),
    /// A kind's name and `pieces` are lists that stay live.
    Kind(KindId),
    Pieces,
    Function(FunctionId),
    Builtin(Builtin),
    /// How a frame holds a local `var`.
    Variable(Key),
    /// Parts of the state that rules do not see as values.
    Words(Arc<[Val]>),
    Changes(Arc<Changes>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dir {
    pub row: Val,
    pub col: Val,
}

impl Dir {
    pub fn constant(self) -> Option<Offset> {
        self.row.constant().zip(self.col.constant())
    }
}

impl From<Offset> for Dir {
    fn from((row, col): Offset) -> Self {
        Self { row: row.into(), col: col.into() }
    }
}

/// The cells that something would cover.
#[derive(Clone, Debug)]
pub struct Shifted {
    pub first: Val,
    pub cells: Items,
    /// The pieces that it is never on.
    pub owners: Items,
}

#[derive(Clone, Debug)]
pub enum List {
    Items(Items),
    /// Both ends are included.
    Range(Val, Val),
    /// The cells with tiles of these kinds, and the tiles as they were when the list was made.
    Tiles(KindSet, Arc<Value>),
    /// Distinct cells in reading order, as a bit for each cell of the board and one for `outside`.
    Cells(Arc<[Val]>),
}

/// Every element that a list may have.
#[derive(Clone, Debug, Default)]
pub struct Items {
    pub all: Arc<[Item]>,
    pub repeats: Repeats,
}

/// What is known of the elements that are present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repeats {
    #[default]
    AtMostOne,
    Distinct,
    Any,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub present: Val,
    pub value: Value,
    /// Elements are in the order of their keys and then of their items. A missing key is 0.
    pub keys: Vec<Val>,
}

impl Item {
    pub fn new(present: Val, value: Value) -> Self {
        Self { present, value, keys: Vec::new() }
    }

    pub fn with_presence(&self, present: Val) -> Self {
        Self { present, ..self.clone() }
    }
}

impl Value {
    pub fn text(text: impl Into<Arc<str>>) -> Self {
        Self::Text(Some([(TRUE, text.into())].into()))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Kind(_) | Self::Pieces)
    }

    pub fn is_mover(&self) -> bool {
        matches!(self, Self::Piece(_) | Self::Body(_))
    }

    /// The words of a part of the state; none for any other value.
    pub fn words(&self) -> &[Val] {
        match self {
            Self::Words(words) => words,
            _ => &[],
        }
    }

    /// The number in an integer, a boolean or a cell.
    pub fn scalar(&self) -> Option<Val> {
        match *self {
            Self::Int(value) | Self::Bool(value) | Self::Cell(value) => Some(value),
            _ => None,
        }
    }

    fn description(&self) -> &'static str {
        match self {
            Self::Int(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::Dir(_) => "a direction",
            Self::Cell(_) | Self::Shifted(_) => "a cell",
            Self::Piece(_) => "a piece",
            Self::Body(_) => "a body",
            Self::Text(_) => "text",
            Self::List(_) | Self::Kind(_) | Self::Pieces => "a list",
            Self::Function(_) | Self::Builtin(_) => "a rule or def",
            Self::Nothing | Self::Variable(_) | Self::Words(_) | Self::Changes(_) => "no value",
        }
    }
}

impl From<Items> for Value {
    fn from(items: Items) -> Self {
        Self::List(List::Items(items))
    }
}
