//! A level being played, and how keys and clicks choose its moves. Front ends only draw it.
//!
//! A move's arguments say how it is chosen. Pieces and cells are picked in order, with a cursor or a
//! click. The first direction is an arrow. A distance grows as the same arrow is pressed again.
//! An arrow that fits several declared moves makes the first, and the others are offered in its place.
//! Whatever else is left to choose is offered as a numbered list.

mod choice;
mod controls;

use crate::diagnostic::Diagnostic;
use crate::engine::{Attempt, Instance, Position, Status, Step, View};
use crate::scene::Cell;
use choice::Choice;
use controls::{Controls, Decision, Table};
pub use controls::{Input, Prompt};

/// A level in play: the moves so far, and the half-made choice of the next.
pub struct Session {
    instance: Instance,
    steps: Vec<Step>,
    /// Moves that were undone, the next to redo last.
    undone: Vec<Step>,
    table: Table,
    controls: Controls,
    /// The arrow of the last move, and the longer moves that further presses would put in its place.
    longer: Option<(Input, Vec<Attempt>)>,
    /// The other moves that the last arrow could have meant.
    rivals: Vec<Attempt>,
}

/// What an input led to.
#[derive(Clone, Debug)]
pub enum Reaction {
    /// At most the cursor or the selection changed.
    Nothing,
    /// This move was made. If it is a longer form or a rival of the last one, it has taken that one's place.
    Moved(Attempt),
    /// The move is not allowed, loses or goes wrong. Its events and result say why.
    Refused(Attempt),
}

impl Session {
    /// At the level's start. Fails if the moves there cannot be listed.
    pub fn new(instance: Instance) -> Result<Self, Diagnostic> {
        let table = table(&instance, instance.start())?;
        let controls = Controls::new(&table);
        Ok(Self {
            instance,
            steps: Vec::new(),
            undone: Vec::new(),
            table,
            controls,
            longer: None,
            rivals: Vec::new(),
        })
    }

    /// The level being played.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Where the moves so far have led.
    pub fn position(&self) -> &Position {
        self.steps.last().map_or(self.instance.start(), |step| &step.position)
    }

    /// That position, for drawing.
    pub fn view(&self) -> &View {
        &self.table.view
    }

    /// The moves so far.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What the moves so far have cost.
    pub fn cost(&self) -> u64 {
        self.steps.iter().map(|step| step.cost).sum()
    }

    /// What the player may do next.
    pub fn prompt(&self) -> Prompt {
        let mut prompt = self.controls.prompt(&self.table);
        prompt.options.extend(self.rivals.iter().map(|rival| format!("{} instead", rival.label)));
        prompt
    }

    /// Acts on a key or a click.
    pub fn input(&mut self, input: Input) -> Result<Reaction, Diagnostic> {
        if let Input::Option(number) = input
            && let Some(index) = number.checked_sub(self.controls.prompt(&self.table).options.len())
            && let Some(rival) = self.rivals.get(index).cloned()
        {
            self.steps.pop();
            return self.make(rival);
        }
        if let Some((arrow, mut longer)) = self.longer.take()
            && arrow == input
            && !longer.is_empty()
        {
            self.steps.pop();
            let attempt = longer.remove(0);
            self.longer = Some((arrow, longer));
            return self.make(attempt);
        }
        let attempt = |index: usize| self.table.choices[index].attempt.clone();
        match self.controls.input(input, &self.table, &self.instance) {
            Decision::Wait => Ok(Reaction::Nothing),
            Decision::Try(first, longer) => {
                self.longer = Some((input, longer.into_iter().map(attempt).collect()));
                self.make(attempt(first))
            }
            Decision::Prefer(first, rivals) => {
                let rivals = rivals.into_iter().map(attempt).collect();
                let reaction = self.make(attempt(first));
                self.rivals = rivals;
                reaction
            }
        }
    }

    /// Makes a move from this position, such as the first of a solution.
    pub fn play(&mut self, step: &Step) -> Result<Reaction, Diagnostic> {
        self.longer = None;
        let Some(choice) = self.table.choice_of(step) else {
            return Ok(Reaction::Nothing);
        };
        self.controls.follow(choice);
        self.make(choice.attempt.clone())
    }

    /// The cells of the pieces and cells that a move from this position takes as arguments.
    pub fn cells_of(&self, step: &Step) -> Vec<Cell> {
        self.table
            .choice_of(step)
            .iter()
            .flat_map(|choice| &choice.targets)
            .flat_map(|target| target.cells(self.view()))
            .collect()
    }

    /// The direction that a move from this position takes as an argument, in rows and columns.
    pub fn direction_of(&self, step: &Step) -> Option<(i64, i64)> {
        self.table.choice_of(step)?.direction
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Result<(), Diagnostic> {
        self.undone.extend(self.steps.pop());
        self.jump()
    }

    /// Makes the last move that was taken back, if there is one.
    pub fn redo(&mut self) -> Result<(), Diagnostic> {
        self.steps.extend(self.undone.pop());
        self.jump()
    }

    /// Undoes every move; they can be redone.
    pub fn restart(&mut self) -> Result<(), Diagnostic> {
        self.undone.extend(self.steps.drain(..).rev());
        self.jump()
    }

    fn make(&mut self, attempt: Attempt) -> Result<Reaction, Diagnostic> {
        let Ok(Some(step)) = &attempt.result else { return Ok(Reaction::Refused(attempt)) };
        self.steps.push(step.clone());
        self.undone.clear();
        self.arrive()?;
        Ok(Reaction::Moved(attempt))
    }

    fn jump(&mut self) -> Result<(), Diagnostic> {
        self.longer = None;
        self.arrive()
    }

    fn arrive(&mut self) -> Result<(), Diagnostic> {
        self.rivals.clear();
        self.table = table(&self.instance, self.position())?;
        self.controls.arrive(&self.table);
        Ok(())
    }
}

impl Table {
    fn choice_of(&self, step: &Step) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.attempt.makes(step))
    }
}

fn table(instance: &Instance, position: &Position) -> Result<Table, Diagnostic> {
    let attempts =
        if position.status() == Status::Playing { instance.attempts(position)? } else { Vec::new() };
    Ok(Table { view: instance.view(position), choices: attempts.into_iter().map(Choice::new).collect() })
}
