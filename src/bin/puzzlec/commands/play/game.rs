//! The state of `play`: the level in hand, what the solver knows of it, and what to tell the player.

use std::collections::BTreeMap;

use puzzlec::play::{Input, Reaction, Session};
use puzzlec::scene::{Cell, Painter, Scene, arrow_symbol};
use puzzlec::{Attempt, Cutoff, Diagnostic, Instance, Outcome, Puzzle, Solution, SolveOptions, Status, Step};

use super::adviser::{Advice, UNASKED_STATES};
use crate::input::Chosen;
use crate::report;

/// How many options have a key at a time.
const OPTION_KEYS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Input(Input),
    /// One of the listed options, or with `0` the next page of them.
    Digit(char),
    Undo,
    Redo,
    Restart,
    Hint,
    NextLevel,
    PreviousLevel,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Plain,
    Good,
    Bad,
}

pub struct Game {
    pub puzzle: Puzzle,
    pub levels: Vec<Chosen>,
    pub index: usize,
    /// A level with an error can still be passed over.
    pub round: Result<Round, Diagnostic>,
    options: SolveOptions,
    /// The cost and text of the player's best solution to each level.
    solved: BTreeMap<usize, (u64, String)>,
}

/// One level in play.
pub struct Round {
    pub session: Session,
    painter: Painter,
    options: SolveOptions,
    from_start: Advice,
    /// `None` at the start.
    from_here: Option<Advice>,
    wants_hint: bool,
    /// Why the last move was refused.
    refusal: Option<String>,
    page: usize,
}

impl Game {
    /// Fails if no level can be played.
    pub fn new(puzzle: Puzzle, levels: Vec<Chosen>, options: SolveOptions) -> Result<Self, Diagnostic> {
        let round = Round::new(&puzzle, &levels[0], &options);
        match round {
            Err(error) if levels.len() == 1 => Err(error),
            _ => Ok(Self { puzzle, levels, index: 0, round, options, solved: BTreeMap::new() }),
        }
    }

    pub fn act(&mut self, action: Action) {
        let is_won = self.round.as_ref().is_ok_and(Round::is_won);
        match action {
            Action::PreviousLevel => self.open(self.index + self.levels.len() - 1),
            Action::NextLevel => self.open(self.index + 1),
            Action::Input(Input::Confirm) if is_won => self.open(self.index + 1),
            _ => self.round.iter_mut().for_each(|round| round.act(action)),
        }
        self.note_win();
    }

    /// Whether the solver has something new to say.
    pub fn listen(&mut self) -> bool {
        self.round.as_mut().is_ok_and(|round| {
            round.from_start.listen() | round.from_here.as_mut().is_some_and(Advice::listen)
        })
    }

    #[cfg(test)]
    pub fn is_thinking(&self) -> bool {
        self.round
            .as_ref()
            .is_ok_and(|round| round.from_start.outcome().and(round.advice().outcome()).is_none())
    }

    /// The player's solutions, as `replay` takes them.
    pub fn summary(&self) -> Vec<String> {
        self.solved
            .iter()
            .map(|(&index, (_, text))| format!("{}: {text}", self.levels[index].caption()))
            .collect()
    }

    fn open(&mut self, index: usize) {
        self.index = index % self.levels.len();
        self.round = Round::new(&self.puzzle, &self.levels[self.index], &self.options);
    }

    fn note_win(&mut self) {
        let Some(round) = self.round.as_ref().ok().filter(|round| round.is_won()) else { return };
        let (cost, steps) = (round.session.cost(), round.session.steps());
        if !steps.is_empty() && self.solved.get(&self.index).is_none_or(|&(least, _)| cost < least) {
            self.solved.insert(
                self.index,
                (cost, format!("{}\n{}", report::cost(cost, steps), report::moves(steps))),
            );
        }
    }
}

impl Round {
    fn new(puzzle: &Puzzle, chosen: &Chosen, options: &SolveOptions) -> Result<Self, Diagnostic> {
        let level = chosen.level()?;
        let instance = Instance::new(puzzle, &level)?;
        Ok(Self {
            from_start: Advice::seek(&instance, instance.start(), options, Some(UNASKED_STATES)),
            session: Session::new(instance)?,
            painter: Painter::new(puzzle, &level),
            options: options.clone(),
            from_here: None,
            wants_hint: false,
            refusal: None,
            page: 0,
        })
    }

    pub fn scene(&self) -> Scene {
        self.painter.scene(self.session.view())
    }

    fn is_won(&self) -> bool {
        self.session.position().status() == Status::Won
    }

    fn act(&mut self, action: Action) {
        let before = self.session.position().clone();
        self.refusal = match self.react(action) {
            Ok(Reaction::Refused(attempt)) => Some(refusal(&attempt)),
            Ok(_) => None,
            Err(error) => Some(format!("Error: {error}")),
        };
        if *self.session.position() != before {
            (self.wants_hint, self.page) = (false, 0);
            self.from_here = self.reconsider();
        }
    }

    fn react(&mut self, action: Action) -> Result<Reaction, Diagnostic> {
        match action {
            Action::Input(input) => return self.session.input(input),
            Action::Digit('0') => self.page += 1,
            Action::Digit(digit) => {
                if let Some(&(_, index, _)) = self.options().iter().find(|&&(key, ..)| key == digit) {
                    return self.session.input(Input::Option(index));
                }
            }
            Action::Hint => match self.hint().cloned() {
                Some(step) => return self.session.play(&step),
                None => self.ask_for_hint(),
            },
            Action::Undo => self.session.undo()?,
            Action::Redo => self.session.redo()?,
            Action::Restart => self.session.restart()?,
            Action::NextLevel | Action::PreviousLevel | Action::Quit => {}
        }
        Ok(Reaction::Nothing)
    }

    /// Searches again, unless the player is at the start or has followed the last advice.
    fn reconsider(&self) -> Option<Advice> {
        let (instance, position) = (self.session.instance(), self.session.position());
        if position == instance.start() {
            return None;
        }
        if let Some(Outcome::Solved(Solution { steps, .. })) = self.advice().outcome()
            && let Some(reached) = steps.iter().position(|step| step.position == *position)
        {
            let steps = steps[reached + 1..].to_vec();
            return Some(Advice::known(Outcome::Solved(Solution {
                cost: steps.iter().map(|step| step.cost).sum(),
                steps,
            })));
        }
        Some(Advice::seek(instance, position, &self.options, Some(UNASKED_STATES)))
    }

    fn advice(&self) -> &Advice {
        self.from_here.as_ref().unwrap_or(&self.from_start)
    }

    /// Lifts the limit on states from a search that has not yet found an answer.
    fn ask_for_hint(&mut self) {
        let is_open = matches!(self.advice().outcome(), None | Some(Outcome::Cut { .. }));
        if is_open && !self.wants_hint {
            let advice = Advice::seek(self.session.instance(), self.session.position(), &self.options, None);
            *self.from_here.as_mut().unwrap_or(&mut self.from_start) = advice;
        }
        self.wants_hint = true;
    }

    fn hint(&self) -> Option<&Step> {
        match self.advice().outcome() {
            Some(Outcome::Solved(solution)) if self.wants_hint => solution.steps.first(),
            _ => None,
        }
    }

    pub fn hinted_cells(&self) -> Vec<Cell> {
        self.hint().map_or_default(|step| self.session.cells_of(step))
    }

    /// The options on this page, each with its key, its index and its label. A label that is a digit is its own key.
    pub fn options(&self) -> Vec<(char, usize, String)> {
        let labels = self.session.prompt().options;
        let own_key = |label: &String| label.parse::<char>().ok().filter(|key| ('1'..='9').contains(key));
        let have_keys = labels.iter().map(own_key).is_sorted_by(|a, b| a.is_some() && a < b);
        let page = self.page % labels.len().div_ceil(OPTION_KEYS).max(1);
        let listed = ('1'..='9').zip(labels.into_iter().enumerate().skip(page * OPTION_KEYS));
        listed
            .map(|(key, (index, label))| (own_key(&label).filter(|_| have_keys).unwrap_or(key), index, label))
            .collect()
    }

    /// `3 moves, best 12`.
    pub fn score(&self) -> String {
        let best = match self.from_start.outcome() {
            Some(Outcome::Solved(solution)) => format!("best {}", solution.cost),
            Some(Outcome::Unsolvable) => "no solution".to_owned(),
            Some(Outcome::Cut { at_least, .. }) => format!("best at least {at_least}"),
            Some(Outcome::Error(_)) => "best unknown".to_owned(),
            None => "best ...".to_owned(),
        };
        format!("{}, {best}", report::cost(self.session.cost(), self.session.steps()))
    }

    /// `has_next` says whether there is another level to go on to.
    pub fn notice(&self, has_next: bool) -> (Mood, String) {
        if self.is_won() {
            return (
                Mood::Good,
                self.praise() + if has_next { " Press Enter for the next level." } else { "" },
            );
        }
        match (&self.refusal, self.advice().outcome()) {
            (Some(refusal), _) => (Mood::Bad, refusal.clone()),
            (_, Some(Outcome::Unsolvable)) if self.from_here.is_none() => {
                (Mood::Bad, "This level has no solution.".into())
            }
            (_, Some(Outcome::Unsolvable)) => {
                (Mood::Bad, "No win is left. Undo with u, or restart with r.".into())
            }
            (_, Some(Outcome::Error(error))) => {
                (Mood::Bad, format!("A rule goes wrong further on: {}", error.diagnostic))
            }
            _ if !self.wants_hint => (Mood::Plain, String::new()),
            (_, None) => (Mood::Plain, "Thinking ...".into()),
            (_, Some(&Outcome::Cut { cutoff, .. })) => (Mood::Bad, no_hint(cutoff)),
            (_, Some(Outcome::Solved(Solution { cost, steps }))) => {
                let first = steps.first().map(|step| self.describe(step)).unwrap_or_default();
                let rest = report::cost(*cost, steps);
                (Mood::Good, format!("Hint: {first} ({rest} to go). Press h again to play it."))
            }
        }
    }

    /// With its arrow, since a label such as `u` could be taken for a key.
    fn describe(&self, step: &Step) -> String {
        match self.session.direction_of(step).and_then(arrow_symbol) {
            Some(arrow) => format!("{arrow} {}", step.label),
            None => step.label.clone(),
        }
    }

    fn praise(&self) -> String {
        let how = match self.from_start.outcome() {
            Some(Outcome::Solved(best)) if best.cost == self.session.cost() => {
                ", and nothing is shorter".to_owned()
            }
            Some(Outcome::Solved(best)) => {
                format!(", {} over the best", self.session.cost().saturating_sub(best.cost))
            }
            _ => String::new(),
        };
        format!("Solved{how}!")
    }
}

fn no_hint(cutoff: Cutoff) -> String {
    format!("No hint: {}.", report::cutoff(cutoff))
}

fn refusal(attempt: &Attempt) -> String {
    match (&attempt.result, attempt.events.last()) {
        (Err(error), _) => format!("{} goes wrong: {error}", attempt.label),
        (_, Some(event)) => format!("{}: {} (line {})", attempt.label, event.what, event.place.line()),
        (_, None) => format!("{} is not allowed", attempt.label),
    }
}
