//! Narrows the moves of a position down to one, an input at a time.

use serde::{Deserialize, Serialize};

use super::choice::{Choice, Direction, Target};
use crate::engine::{Instance, View};
use crate::scene::Cell;

/// What the player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "playground", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// Moves in this direction, in rows and columns, or moves the cursor if there is nothing to steer.
    Arrow(i64, i64),
    /// Moves the cursor in any case.
    Cursor(i64, i64),
    /// Picks what is under the cursor, or lets go of what is picked. With nothing to pick, waits a turn.
    Confirm,
    /// Waits a turn if that is a move, and otherwise confirms.
    Wait,
    Cancel,
    /// Goes on to the next piece or cell that has a move.
    Next,
    Previous,
    /// A row and a column.
    Click(usize, usize),
    /// One of [`Prompt::options`], from 0.
    Option(usize),
}

/// What to show of a half-made choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "playground", derive(tsify::Tsify))]
pub struct Prompt {
    /// Where the cursor is, while it is in use.
    pub cursor: Option<Cell>,
    /// The cells of what has been picked.
    pub picked: Vec<Cell>,
    /// Whether arrows make moves.
    pub steers: bool,
    pub can_wait: bool,
    /// Whether moves take pieces or cells that the player must pick.
    pub picks: bool,
    /// The labels of the moves that no arrow tells apart, then of those that could replace the last move.
    pub options: Vec<String>,
}

/// A position and its moves.
pub struct Table {
    pub view: View,
    pub choices: Vec<Choice>,
}

pub enum Decision {
    Wait,
    /// A choice, and the longer ones that the same arrow leads on to.
    Try(usize, Vec<usize>),
    /// A choice, and those of moves declared later that the same arrow could have meant.
    Prefer(usize, Vec<usize>),
}

pub struct Controls {
    cursor: Cell,
    picked: Vec<Target>,
    /// An arrow that fits several moves.
    pending: Option<Direction>,
    /// So far each arrow has fitted one piece at most, so that none needs picking.
    arrows_pick: bool,
}

impl Controls {
    pub fn new(table: &Table) -> Self {
        let mut controls = Self { cursor: (0, 0), picked: Vec::new(), pending: None, arrows_pick: true };
        controls.arrive(table);
        if let Some(&first) = controls.pickable(table).first() {
            controls.point_at(first, table);
        }
        controls
    }

    /// Keeps hold of a piece that arrows can steer, and lets go of anything else.
    pub fn arrive(&mut self, table: &Table) {
        self.pending = None;
        self.arrows_pick &= arrows_tell_pieces_apart(table);
        let held = self.picked.first().copied().filter(|target| matches!(target, Target::Piece(_)));
        self.picked.clear();
        if let Some(piece) = held {
            self.point_at(piece, table);
        }
    }

    pub fn follow(&mut self, choice: &Choice) {
        self.picked.clone_from(&choice.targets);
        if let Some(&Target::Cell(cell)) = choice.targets.last() {
            self.cursor = cell;
        }
    }

    pub fn prompt(&self, table: &Table) -> Prompt {
        let picks = !self.arrows_pick && table.choices.iter().any(|choice| !choice.targets.is_empty());
        let is_picking =
            picks && self.open(table).any(|(_, choice)| choice.targets.len() > self.picked.len());
        Prompt {
            cursor: is_picking.then_some(self.cursor),
            picked: self
                .picked
                .iter()
                .filter(|_| picks)
                .flat_map(|target| target.cells(&table.view))
                .collect(),
            steers: self.steers(table),
            can_wait: self.can_wait(table),
            picks,
            options: self.options(table).map(|(_, choice)| choice.attempt.label.clone()).collect(),
        }
    }

    pub fn input(&mut self, input: Input, table: &Table, instance: &Instance) -> Decision {
        let option = |number| self.options(table).nth(number).map(|(index, _)| index);
        let decision = match input {
            Input::Arrow(row, col) if self.steers(table) => self.steer((row, col), table, instance),
            Input::Arrow(row, col) | Input::Cursor(row, col) => self.move_cursor((row, col), table),
            Input::Wait if self.can_wait(table) => self.steer((0, 0), table, instance),
            Input::Wait | Input::Confirm => self.confirm(table, instance),
            Input::Cancel => self.let_go(),
            Input::Next => self.cycle(1, table),
            Input::Previous => self.cycle(-1, table),
            Input::Click(row, col) => self.click((row, col), table, instance),
            Input::Option(number) => option(number).map_or(Decision::Wait, only),
        };
        if let Decision::Try(index, _) | Decision::Prefer(index, _) = decision {
            self.follow(&table.choices[index]);
            if !table.choices[index].is_allowed() {
                self.back_off(table);
            }
        }
        decision
    }

    /// After a refusal, keeps only the picks that leave something to choose.
    fn back_off(&mut self, table: &Table) {
        if self.arrows_pick || !self.steers(table) {
            self.picked.pop();
        }
    }

    /// The moves that agree with what has been picked.
    fn open<'a>(&self, table: &'a Table) -> impl Iterator<Item = (usize, &'a Choice)> {
        table.choices.iter().enumerate().filter(|(_, choice)| choice.targets.starts_with(&self.picked))
    }

    /// Those with nothing more to pick on the board.
    fn ready<'a>(&self, table: &'a Table) -> impl Iterator<Item = (usize, &'a Choice)> {
        self.open(table).filter(|(_, choice)| self.arrows_pick || choice.targets.len() == self.picked.len())
    }

    fn options<'a>(&self, table: &'a Table) -> impl Iterator<Item = (usize, &'a Choice)> {
        self.ready(table).filter(|(_, choice)| {
            choice.is_allowed()
                && if self.pending.is_some() { choice.direction == self.pending } else { !choice.has_key() }
        })
    }

    fn steers(&self, table: &Table) -> bool {
        self.ready(table).any(|(_, choice)| choice.has_key() && choice.direction != Some((0, 0)))
    }

    fn can_wait(&self, table: &Table) -> bool {
        self.ready(table).any(|(_, choice)| choice.direction == Some((0, 0)))
    }

    /// What can be picked next on the way to an allowed move, in reading order.
    fn pickable(&self, table: &Table) -> Vec<Target> {
        let allowed = self.open(table).filter(|(_, choice)| choice.is_allowed());
        let mut targets: Vec<_> =
            allowed.filter_map(|(_, choice)| choice.targets.get(self.picked.len()).copied()).collect();
        targets.dedup();
        targets.sort_by_cached_key(|&target| (target.cells(&table.view), target));
        targets.dedup();
        targets
    }

    fn steer(&mut self, direction: Direction, table: &Table, instance: &Instance) -> Decision {
        let fitting = self.ready(table).filter(|(_, choice)| choice.direction == Some(direction));
        let (allowed, refused): (Vec<_>, Vec<_>) =
            fitting.map(|(index, _)| index).partition(|&index| table.choices[index].is_allowed());
        self.pending = None;
        match allowed[..] {
            [] if self.arrows_pick && refused.len() > 1 => Decision::Wait,
            [] => refused.first().copied().map_or(Decision::Wait, only),
            [index] => only(index),
            [first, ..] if go_ever_further(&allowed, direction, table, instance) => {
                Decision::Try(first, allowed[1..].to_vec())
            }
            [first, second, ..]
                if table.choices[first].attempt.name != table.choices[second].attempt.name =>
            {
                Decision::Prefer(first, allowed[1..].to_vec())
            }
            _ => {
                self.pending = Some(direction);
                Decision::Wait
            }
        }
    }

    fn move_cursor(&mut self, (rows, cols): Direction, table: &Table) -> Decision {
        if self.pickable(table).is_empty() {
            self.let_go();
        }
        let moved = |at: usize, by: i64, count: usize| {
            at.saturating_add_signed(by as isize).min(count.saturating_sub(1))
        };
        self.cursor = (
            moved(self.cursor.0, rows, table.view.map.rows),
            moved(self.cursor.1, cols, table.view.map.cols),
        );
        Decision::Wait
    }

    fn confirm(&mut self, table: &Table, instance: &Instance) -> Decision {
        let sole_option = sole(self.options(table).map(|(index, _)| index));
        match (self.target_at(self.cursor, table), sole_option) {
            (Some(target), _) if !self.arrows_pick => self.pick(target, table),
            (_, Some(index)) => only(index),
            _ if self.picked.is_empty() => self.steer((0, 0), table, instance),
            _ => self.let_go(),
        }
    }

    fn let_go(&mut self) -> Decision {
        if self.pending.take().is_none() {
            self.picked.pop();
        }
        Decision::Wait
    }

    fn cycle(&mut self, by: isize, table: &Table) -> Decision {
        self.pending = None;
        let held = if self.pickable(table).is_empty() { self.picked.pop() } else { None };
        let (targets, current) = (self.pickable(table), held.or_else(|| self.target_at(self.cursor, table)));
        let next = match targets.iter().position(|&target| Some(target) == current) {
            Some(index) => (index as isize + by).rem_euclid(targets.len() as isize) as usize,
            None => targets
                .iter()
                .position(|target| target.cells(&table.view).first() > Some(&self.cursor))
                .unwrap_or(0),
        };
        if let Some(&target) = targets.get(next) {
            self.point_at(target, table);
        }
        Decision::Wait
    }

    /// Puts the cursor on a target, and picks it if only an arrow is then missing.
    fn point_at(&mut self, target: Target, table: &Table) {
        self.cursor = target.cells(&table.view).first().copied().unwrap_or(self.cursor);
        self.picked.push(target);
        if self.arrows_pick || !self.steers(table) {
            self.picked.pop();
        }
    }

    /// The next target on a cell; one with an allowed move if there are several.
    fn target_at(&self, cell: Cell, table: &Table) -> Option<Target> {
        let pieces = table.view.pieces.iter().filter(|piece| piece.cells.contains(&cell));
        let here: Vec<_> = pieces.map(|piece| Target::Piece(piece.id)).chain([Target::Cell(cell)]).collect();
        let next = self
            .open(table)
            .filter_map(|(_, choice)| Some((choice, *choice.targets.get(self.picked.len())?)));
        next.filter(|(_, target)| here.contains(target))
            .min_by_key(|(choice, _)| !choice.is_allowed())
            .map(|(_, target)| target)
    }

    /// Makes the move at once if nothing is left to choose.
    fn pick(&mut self, target: Target, table: &Table) -> Decision {
        self.picked.push(target);
        let open = self.open(table).filter(|(_, choice)| choice.is_allowed() || !self.arrows_pick);
        let is_complete = |choice: &Choice| choice.targets == self.picked && choice.direction.is_none();
        let chosen = sole(open).filter(|(_, choice)| self.arrows_pick || is_complete(choice));
        if self.arrows_pick {
            self.picked.pop();
        }
        chosen.map_or(Decision::Wait, |(index, _)| only(index))
    }

    /// Picks what is on the cell, or else makes the move that leads there, or else picks anew.
    fn click(&mut self, cell: Cell, table: &Table, instance: &Instance) -> Decision {
        if cell.0 >= table.view.map.rows || cell.1 >= table.view.map.cols {
            return Decision::Wait;
        }
        self.pending = None;
        let is_on_picked = self.picked.iter().any(|target| target.cells(&table.view).contains(&cell));
        if let Some(target) = self.target_at(cell, table) {
            self.cursor = cell;
            return self.pick(target, table);
        }
        if let Some(index) = self.move_onto(cell, table, instance).filter(|_| !is_on_picked) {
            return only(index);
        }
        let held = std::mem::take(&mut self.picked);
        match self.target_at(cell, table) {
            Some(target) if !is_on_picked => {
                self.cursor = cell;
                self.pick(target, table)
            }
            Some(_) => Decision::Wait,
            None => {
                self.picked = held;
                self.toward(cell, table)
                    .map_or(Decision::Wait, |direction| self.steer(direction, table, instance))
            }
        }
    }

    /// The move that brings a piece onto the cell: the picked piece's shortest, or the only such move.
    fn move_onto(&self, cell: Cell, table: &Table, instance: &Instance) -> Option<usize> {
        let picked = self.picked.first().filter(|target| matches!(target, Target::Piece(_)));
        let mut arriving = self.ready(table).filter_map(|(index, choice)| {
            let after = instance.view(&choice.step()?.position);
            let mut here = after
                .pieces
                .iter()
                .filter(|piece| piece.cells.contains(&cell))
                .map(|piece| Target::Piece(piece.id));
            let is_new = |piece: Target| !piece.cells(&table.view).contains(&cell);
            here.any(|piece| picked.is_none_or(|&picked| picked == piece) && is_new(piece)).then_some(index)
        });
        if picked.is_some() { arriving.next() } else { sole(arriving) }
    }

    /// The arrow from what was picked last to a cell in line with it.
    fn toward(&self, (row, col): Cell, table: &Table) -> Option<Direction> {
        let cells = self.picked.last()?.cells(&table.view);
        let from = cells.iter().find(|from| from.0 == row || from.1 == col)?;
        Some((row.cmp(&from.0) as i64, col.cmp(&from.1) as i64))
    }
}

fn only(index: usize) -> Decision {
    Decision::Try(index, Vec::new())
}

fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether each allowed move has a piece of its own and an arrow of its own, as around a single gap.
fn arrows_tell_pieces_apart(table: &Table) -> bool {
    let allowed: Vec<_> = table.choices.iter().filter(|choice| choice.is_allowed()).collect();
    allowed.iter().enumerate().all(|(index, choice)| {
        matches!(choice.targets[..], [Target::Piece(_)])
            && choice.has_key()
            && allowed[..index]
                .iter()
                .all(|other| other.direction != choice.direction && other.targets != choice.targets)
    })
}

/// Whether these are one move at growing distances: each takes some piece further that way than the last.
fn go_ever_further(indices: &[usize], (rows, cols): Direction, table: &Table, instance: &Instance) -> bool {
    let choices = || indices.iter().map(|&index| &table.choices[index]);
    let progress = |view: &View| -> i64 {
        let cells = view.pieces.iter().filter_map(|piece| piece.cells.first());
        cells.map(|&(row, col)| row as i64 * rows + col as i64 * cols).sum()
    };
    let after = choices().filter_map(Choice::step).map(|step| progress(&instance.view(&step.position)));
    choices().all(|choice| choice.attempt.name == table.choices[indices[0]].attempt.name)
        && std::iter::once(progress(&table.view)).chain(after).is_sorted_by(|a, b| a < b)
}
