//! Plays moves in a known position, with labels, traces and each piece's identity.

use std::ops::ControlFlow;

use super::control::Key;
use super::moves::Chooser;
use super::value::Value;
use super::world::{Offset, Piece, Position, Setup, Status};
use super::{Few, Flow, Lowering, Stop, outside_moves};
use crate::diagnostic::Diagnostic;
use crate::ir::{TRUE, Val};
use crate::program::{FunctionId, KindId, Move};
use crate::source::Place;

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
    pub(crate) called: Vec<FunctionId>,
}

/// An argument of a move, as a player would point it out.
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
    /// The [`PieceView::id`](super::PieceView::id) of a piece.
    Piece(usize),
    Other(String),
}

/// One thing that a rule did, such as "box r2c3 moves to r2c4".
#[derive(Clone, Debug)]
pub struct Event {
    pub what: String,
    /// The move, then the handlers and rules called on the way here.
    pub rules: Vec<String>,
    /// The statement, or the author's own call if the statement is in a standard rule.
    pub place: Place,
    /// If it moved a piece: that piece's [`PieceView::id`](super::PieceView::id), and its new first cell.
    pub moved: Option<(usize, (usize, usize))>,
}

/// Narrows the moves that are tried to those that a change of position suggests. The default tries all.
#[derive(Default)]
pub struct Hint {
    /// No argument is one of these pieces, each named by its kind and first cell.
    unmoved: Vec<(KindId, i64)>,
    /// Each direction points this way.
    heading: Option<Offset>,
}

impl Hint {
    /// From the pieces before and after a move, both sorted.
    pub fn new(setup: &Setup, before: &[(KindId, i64)], after: Vec<(KindId, i64)>) -> Self {
        let left = before.iter().find(|piece| after.binary_search(piece).is_err());
        let arrived = after.iter().find(|piece| before.binary_search(piece).is_err());
        let heading = left.zip(arrived).map(|(from, to)| {
            let (from, to) = (setup.board.place(from.1), setup.board.place(to.1));
            ((to.0 - from.0).signum(), (to.1 - from.1).signum())
        });
        Self { unmoved: after, heading }
    }

    fn admits(&self, lowering: &Lowering, argument: &Value) -> bool {
        match argument {
            Value::Piece(piece) => {
                let slot = &lowering.slots[piece[0].1];
                self.unmoved.binary_search(&(slot.kind, lowering.constant(slot.from))).is_err()
            }
            Value::Dir(dir) => self.heading.is_none_or(|heading| dir.constant() == Some(heading)),
            _ => true,
        }
    }
}

/// Which attempts to make, and what to do with each.
pub struct Player<'p> {
    pub traces: bool,
    pub hint: &'p Hint,
    pub take: &'p mut dyn FnMut(Attempt) -> ControlFlow<()>,
}

struct Playing<'p, 'q> {
    player: &'q mut Player<'p>,
    is_done: bool,
}

/// An error is one in the moves' binders: one in a body is its attempt's result.
pub fn attempts(setup: &Setup, from: &Position, player: &mut Player) -> Result<(), Diagnostic> {
    outside_moves(Lowering::at_position(setup, from).each_choice(&mut Playing { player, is_done: false }))
}

/// Runs `start` on the level as it is drawn.
pub fn start(setup: &Setup, drawn: &Position) -> Result<Position, Diagnostic> {
    let mut lowering = Lowering::at_position(setup, drawn);
    let goal = lowering.run_start();
    let status = lowering.status(goal)?;
    Ok(lowering.position(status))
}

impl<'a> Chooser<'a> for Playing<'_, '_> {
    fn admits(&mut self, lowering: &Lowering<'a>, argument: &Value) -> bool {
        !self.is_done && self.player.hint.admits(lowering, argument)
    }

    fn chosen(&mut self, lowering: &mut Lowering<'a>, chosen: &'a Move) -> Flow<()> {
        if self.is_done {
            return Ok(());
        }
        let arguments = if self.player.traces { lowering.arguments(chosen) } else { Vec::new() };
        let arguments = arguments.iter().map(|argument| lowering.move_argument(argument)).collect();
        lowering.forget_work();
        lowering.events = self.player.traces.then(Vec::new);
        lowering.called.clear();
        let goal = lowering.run_move(chosen);
        let label = lowering.shown(lowering.store.get(Key::LABEL));
        let result = lowering.status(goal).map(|status| {
            let cost = lowering.constant(lowering.flag(Key::COST)) as u64;
            (status != Status::Lost).then(|| Step {
                label: label.clone(),
                cost,
                position: lowering.position(status),
            })
        });
        let (events, called) =
            (lowering.events.take().unwrap_or_default(), std::mem::take(&mut lowering.called));
        let attempt = Attempt { name: chosen.name.clone(), arguments, label, events, result, called };
        self.is_done = (self.player.take)(attempt).is_break();
        Ok(())
    }
}

impl<'a> Lowering<'a> {
    pub fn at_position(setup: &'a Setup, position: &Position) -> Self {
        let mut lowering = Self::new(setup, None);
        let constants = |values: &[i64]| values.iter().copied().map(Val::Const).collect::<Few<_>>();
        lowering.reserve_slots(position.pieces.len());
        lowering.store.set(Key::TILES, Value::Changes(position.changes.clone()));
        position
            .vars
            .iter()
            .for_each(|words| _ = lowering.store.add_state(Value::Words(constants(words)[..].into())));
        // Pieces that come to be alike in a move keep the order that they began it in, as compiled ones do.
        let mut pieces: Few<_, 16> = position.pieces.iter().collect();
        pieces.sort_by(|a, b| {
            a.at.cmp(&b.at).then_with(|| setup.alike_attributes(a).cmp(&setup.alike_attributes(b)))
        });
        for piece in pieces {
            lowering.add_slot(
                (piece.kind, piece.shape),
                piece.id,
                piece.at.into(),
                &constants(&piece.attributes),
            );
        }
        lowering
    }

    pub fn position(&self, status: Status) -> Position {
        let number = |key| self.constant(self.flag(key));
        let pieces = self.slots.iter().filter(|slot| number(slot.at()) != self.outside()).map(|slot| {
            let attributes =
                (0..self.setup.kinds[slot.kind].attributes.len()).map(|place| number(slot.attribute(place)));
            Piece {
                id: slot.owner,
                kind: slot.kind,
                shape: slot.shape,
                at: number(slot.at()),
                attributes: attributes.collect(),
            }
        });
        let mut pieces = Vec::from_iter(pieces);
        pieces.sort_unstable_by_key(|piece| piece.id);
        let words =
            |var| self.store.get(Key::var(var)).words().iter().map(|&word| self.constant(word)).collect();
        let changes = match self.store.get(Key::TILES) {
            Value::Changes(changes) => changes.clone(),
            _ => Default::default(),
        };
        Position { pieces, vars: (0..self.setup.vars.len()).map(words).collect(), changes, status }
    }

    fn status(&self, goal: Flow<Val>) -> Result<Status, Diagnostic> {
        match goal {
            Ok(TRUE) => Ok(Status::Won),
            Ok(_) => Ok(Status::Playing),
            Err(Stop::Dead) => Ok(if self.flag(Key::WON) == TRUE { Status::Won } else { Status::Lost }),
            Err(Stop::Error(error)) => Err(*error),
        }
    }

    pub fn row_and_col(&self, cell: i64) -> (usize, usize) {
        let (row, col) = self.setup.board.place(cell);
        (row as usize, col as usize)
    }

    fn move_argument(&self, argument: &Value) -> MoveArgument {
        match *argument {
            Value::Dir(dir) => {
                MoveArgument::Direction { row: self.constant(dir.row), col: self.constant(dir.col) }
            }
            Value::Cell(Val::Const(cell)) if cell != self.outside() => {
                let (row, col) = self.row_and_col(cell);
                MoveArgument::Cell { row, col }
            }
            Value::Piece(ref piece) => MoveArgument::Piece(self.slots[piece[0].1].owner),
            _ => MoveArgument::Other(self.shown(argument)),
        }
    }

    pub fn event(&self, what: String, moved: Option<(usize, i64)>) -> Event {
        let rules = [self.running].into_iter().chain(self.calls.iter().map(|(_, name)| *name));
        Event {
            what,
            rules: rules.map(str::to_owned).collect(),
            place: self.diagnostic("").labels.swap_remove(0).0,
            moved: moved.map(|(piece, cell)| (piece, self.row_and_col(cell))),
        }
    }
}
