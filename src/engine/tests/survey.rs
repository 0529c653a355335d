//! Dijkstra's search over the plain rules, which is what everything faster is checked against.

use std::collections::{BTreeMap, HashSet};

use crate::engine::{Instance, Position, Status, Step};
use crate::program::FunctionId;

/// An endless loop takes compiled code a million passes to find, so a survey stops at this many.
const MOST_FAULTS: usize = 3;

/// The positions nearest to a level's start.
pub struct Survey {
    pub visits: Vec<Visit>,
    /// The least cost of a win, or that there is none. `None` if that is not known yet.
    pub answer: Option<Option<u64>>,
}

pub struct Visit {
    pub position: Position,
    /// The rules that ran on the way here.
    pub called: Vec<FunctionId>,
    /// Each allowed move, with the rules that it ran.
    pub moves: Vec<(Step, Vec<FunctionId>)>,
    /// Some other move goes wrong.
    pub faults: bool,
}

impl Survey {
    /// Visits at most `most` positions, and goes on past wins.
    pub fn of(instance: &Instance, most: usize) -> Self {
        let start = instance.start();
        let mut least_win = (start.status() == Status::Won).then_some(0);
        let (mut queue, mut seen, mut visits) = (BTreeMap::new(), HashSet::new(), Vec::new());
        queue.extend((start.status() == Status::Playing).then(|| ((0, 0, 0), (start.clone(), Vec::new()))));
        let mut faults = 0;
        while visits.len() < most
            && faults < MOST_FAULTS
            && let Some(((distance, ..), (position, called))) = queue.pop_first()
        {
            if !seen.insert(without_identities(&position)) {
                continue;
            }
            let visit = Visit::of(instance, position, called);
            faults += usize::from(visit.faults);
            for (place, (step, called)) in visit.moves.iter().enumerate() {
                let distance = distance + step.cost;
                if step.position.status() == Status::Won {
                    least_win = Some(distance.min(least_win.unwrap_or(u64::MAX)));
                } else {
                    let mut called = [&visit.called[..], called].concat();
                    called.sort_unstable();
                    called.dedup();
                    queue.insert((distance, visits.len(), place), (step.position.clone(), called));
                }
            }
            visits.push(visit);
        }
        let is_known = queue.keys().next().is_none_or(|next| least_win.is_some_and(|cost| cost <= next.0));
        Self { visits, answer: is_known.then_some(least_win) }
    }

    pub fn faults(&self) -> bool {
        self.visits.iter().any(|visit| visit.faults)
    }
}

impl Visit {
    fn of(instance: &Instance, position: Position, called: Vec<FunctionId>) -> Self {
        let attempts = instance.try_all(&position, false);
        let (mut faults, mut moves) = (attempts.is_err(), Vec::new());
        for attempt in attempts.unwrap_or_default() {
            faults |= attempt.result.is_err();
            moves.extend(attempt.result.ok().flatten().map(|step| (step, attempt.called)));
        }
        Self { position, called, moves, faults }
    }
}

fn without_identities(position: &Position) -> impl Eq + std::hash::Hash + use<> {
    let pieces = position.pieces.iter();
    let mut pieces: Vec<_> =
        pieces.map(|piece| (piece.kind, piece.shape, piece.at, piece.attributes.clone())).collect();
    pieces.sort_unstable();
    (pieces, position.vars.clone(), position.changes.clone())
}
