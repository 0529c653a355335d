//! Compiling takes longer than the whole search of a small level, so levels of one mould share a compile.
//!
//! Whether a level finds shared rules depends on what other threads have done. So they are made only
//! where a search with them is sure to find just what one with the level's own rules does: every move
//! costs the same, and the moves come in one order whatever the position.

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Rules;
use crate::exec::Backend;
use crate::lower::{self, Fit, Mould, Position, Purpose, Setup};

/// A mould gains a point for each small level and loses one for each other. From this many it is shared.
const WORTHWHILE: i32 = 2;
const SCORES: [i32; 2] = [-8, 16];
const MOST_MOULDS: usize = 4096;
/// Operations in the rules of one mould, and of all.
const MOST_NODES: [usize; 2] = [12_000, 80_000];
/// How often lowering may ask whether to go on, which it does once in a thousand steps of work.
const MOST_POLLS: usize = 256;
const MOST_FAILURES: i32 = 3;
const MOST_WORDS: usize = 16;

#[derive(Default)]
pub struct SharedRules(Mutex<Moulds>);

#[derive(Default)]
struct Moulds {
    entries: FxHashMap<Mould, Entry>,
    nodes: usize,
    /// Attempts to compile one that have not given rules, less those that have.
    failures: i32,
}

#[derive(Default)]
struct Entry {
    score: i32,
    /// Some thread has compiled it, failed to, or is at it now.
    is_claimed: bool,
    rules: Option<Arc<Rules>>,
}

impl SharedRules {
    fn moulds(&self) -> MutexGuard<'_, Moulds> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The rules of a level's mould, if its levels have lately been small.
    pub fn find(&self, mould: &Mould, setup: &Setup, start: &Position) -> Option<Arc<Rules>> {
        let mut moulds = self.moulds();
        let is_full = moulds.nodes > MOST_NODES[1] || moulds.failures >= MOST_FAILURES;
        let entry = moulds.entries.get_mut(mould).filter(|entry| entry.score >= WORTHWHILE)?;
        if is_full || std::mem::replace(&mut entry.is_claimed, true) {
            return entry.rules.clone();
        }
        moulds.failures += 1;
        drop(moulds);
        let rules = Arc::new(compile(setup, start)?);
        let mut moulds = self.moulds();
        moulds.nodes += rules.nodes;
        moulds.failures -= 2;
        moulds.entries.get_mut(mould)?.rules.insert(rules).clone().into()
    }

    /// Notes how a level turned out.
    pub fn record(&self, mould: Mould, is_small: bool) {
        let entries = &mut self.moulds().entries;
        if entries.len() < MOST_MOULDS || entries.contains_key(&mould) {
            let score = &mut entries.entry(mould).or_default().score;
            *score = (*score + if is_small { 1 } else { -1 }).clamp(SCORES[0], SCORES[1]);
        }
    }
}

impl std::fmt::Debug for SharedRules {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SharedRules").finish_non_exhaustive()
    }
}

fn compile(setup: &Setup, start: &Position) -> Option<Rules> {
    let polls = Cell::new(0);
    let is_too_long = |_| polls.replace(polls.get() + 1) >= MOST_POLLS;
    let compiled = lower::compile(setup, start, Purpose::Solve(None), Fit::Mould, &is_too_long).ok()?;
    let is_light =
        compiled.circuit.graph.nodes.len() <= MOST_NODES[0] && compiled.circuit.inputs <= MOST_WORDS;
    (is_light && compiled.uniform_cost.is_some()).then(|| Rules::new(compiled, Backend::Auto))
}
