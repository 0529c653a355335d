//! Plays a path of packed states on the plain rules, which both checks it and gives its moves.

use std::ops::ControlFlow;

use super::compiled::{Graph, disagreement};
use super::{Instance, Outcome, Position, RuleError, Solution, Status, Step, Watch};
use crate::diagnostic::Diagnostic;
use crate::exec::{Output, Scratch};
use crate::lower::play::{self, Attempt, Hint, Player};

pub(super) struct Replay<'a> {
    instance: &'a Instance,
    graph: &'a Graph,
    from: &'a Position,
    steps: Vec<Step>,
    /// The rule that a claim is about has run.
    watched: bool,
}

impl<'a> Replay<'a> {
    pub fn new(instance: &'a Instance, graph: &'a Graph, from: &'a Position) -> Self {
        Self { instance, graph, from, steps: Vec::new(), watched: false }
    }

    /// The last state of `path` has a move that wins, at this cost in all.
    pub fn solution(mut self, path: &[Vec<u64>], cost: u64) -> Outcome {
        let won = self.follow(path).and_then(|()| {
            let rest =
                cost.checked_sub(self.steps.iter().map(|step| step.cost).sum()).ok_or_else(disagreement)?;
            let must_watch = matches!(self.graph.rules.layout.watch, Some(Watch::With(_)));
            let wins = |step: &Step, watched| {
                step.position.status() == Status::Won && step.cost == rest && watched == must_watch
            };
            self.take(&Hint::default(), &wins)?.ok_or_else(disagreement)
        });
        match won {
            Ok(()) => Outcome::Solved(Solution { cost, steps: self.steps }),
            Err(diagnostic) => self.error(diagnostic),
        }
    }

    /// A rule goes wrong in the last state of `path`.
    pub fn fault(mut self, path: &[Vec<u64>]) -> Outcome {
        let played = self.follow(path).and_then(|()| self.instance.moves(self.position()));
        // Compiled code also flags what only it has no room for.
        let diagnostic = played.err().unwrap_or_else(|| {
            Diagnostic::error("a loop here builds a longer list or spawns more than compiled rules have room for, which is past the limit")
        });
        self.error(diagnostic)
    }

    fn error(self, diagnostic: Diagnostic) -> Outcome {
        Outcome::Error(RuleError { diagnostic, steps: self.steps }.into())
    }

    fn position(&self) -> &Position {
        self.steps.last().map_or(self.from, |step| &step.position)
    }

    fn follow(&mut self, path: &[Vec<u64>]) -> Result<(), Diagnostic> {
        let (setup, layout) = (&*self.instance.setup, &self.graph.rules.layout);
        let (mut scratch, mut before) = (None, layout.pieces_in(setup, &path[0]));
        for pair in path.windows(2) {
            let cost = self.least_cost(&pair[0], &pair[1], &mut scratch);
            let after = layout.pieces_in(setup, &pair[1]);
            let leads_there = |step: &Step, watched| {
                step.position.status() == Status::Playing
                    && Some(step.cost) == cost
                    && step
                        .position
                        .pieces
                        .iter()
                        .all(|piece| after.binary_search(&(piece.kind, piece.at)).is_ok())
                    && layout.pack(setup, &step.position, watched).as_ref() == Some(&pair[1])
            };
            let hint = Hint::new(setup, &std::mem::replace(&mut before, after.clone()), after.clone());
            if !self.take(&hint, &leads_there)? && !self.take(&Hint::default(), &leads_there)? {
                return Err(disagreement());
            }
        }
        Ok(())
    }

    fn least_cost(&self, from: &[u64], to: &[u64], scratch: &mut Option<Scratch>) -> Option<u64> {
        let space = &self.graph.rules.space;
        space.uniform_cost.map(u64::from).or_else(|| {
            let mut output = Output::default();
            space.successors.run(
                scratch.get_or_insert_with(|| space.successors.scratch()),
                from,
                &mut output,
            );
            output.rows.chunks(to.len() + 1).filter(|row| row.starts_with(to)).map(|row| row[to.len()]).min()
        })
    }

    /// Makes the first move that `fits`, and gives whether there was one.
    fn take(&mut self, hint: &Hint, fits: &dyn Fn(&Step, bool) -> bool) -> Result<bool, Diagnostic> {
        let mut found = Ok(None);
        let take = &mut |attempt: Attempt| {
            let watched = match self.graph.rules.layout.watch {
                Some(Watch::Without(rule)) if attempt.called.contains(&rule) => {
                    return ControlFlow::Continue(());
                }
                Some(Watch::With(rule)) => self.watched || attempt.called.contains(&rule),
                _ => false,
            };
            found = attempt
                .result
                .map(|step| step.filter(|step| fits(step, watched)).map(|step| (step, watched)));
            if matches!(found, Ok(None)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        play::attempts(&self.instance.setup, self.position(), &mut Player { traces: false, hint, take })?;
        let Some((step, watched)) = found? else { return Ok(false) };
        self.steps.push(step);
        self.watched = watched;
        Ok(true)
    }
}
