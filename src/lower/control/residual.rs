//! Makes a loop of the IR from the passes whose number depends on the position.
//!
//! A pass is lowered on the guess that nothing changes from one to the next. Whatever does change
//! is then carried round the loop, and the pass is lowered again, until the guess holds.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::loops::{Endless, Pass};
use super::store::Key;
use crate::ir::{FALSE, Graph, LoopId, Range, TRUE, Val};
use crate::lower::value::{Item, Items, List, Value};
use crate::lower::{Flow, Lowering, limits};

/// Enough for a list that grows by one element in each to reach its limit.
const MOST_GUESSES: usize = 4 * limits::GROWING_LIST;

/// A list with more keys than this gets its ranks as the only ones.
const MOST_KEYS: usize = 8;

/// With fewer operations than this for each carried value, a pass would feel a test for repeats.
const TIGHT_PASS: usize = 20;

/// Each variable that changes. Those of its numbers that vary in the loop stand for any in their range.
type Guess = BTreeMap<Key, Value>;

/// One lowering of a pass.
struct Trial {
    id: LoopId,
    starts: Guess,
    /// The phis that tell one pass from another, with their first and next values.
    state: Vec<[Val; 3]>,
    again: Val,
    /// How many operations it added.
    size: usize,
    /// What to guess next, if this guess failed.
    better: Option<Guess>,
}

impl<'a> Lowering<'a> {
    pub(super) fn residual_loop(
        &mut self,
        enter: Val,
        done: i64,
        endless: Endless,
        pass: Pass<'_, 'a>,
    ) -> Flow<()> {
        let reached = self.reached();
        let enter = self.graph.and(reached, enter);
        let (mut guess, mut spares) = (Guess::new(), Vec::new());
        let outer_spares = self.spare_slots.take();
        spares.extend(outer_spares.iter().flatten().map(|(slot, _)| *slot));
        for _ in 0..MOST_GUESSES {
            let (slots, path) = (self.slots.len(), std::mem::take(&mut self.path));
            let trial = self.try_pass(&guess, &spares, pass);
            self.path = path;
            let mut trial = trial?;
            // A pass that found no spare slot made new ones.
            spares.extend(slots..self.slots.len());
            match trial.better.take() {
                None if slots == self.slots.len() => {
                    self.spare_slots = outer_spares;
                    return self.close(trial, enter, done, endless);
                }
                better => guess = better.unwrap_or(trial.starts),
            }
            self.graph.close_loop(trial.id, FALSE, FALSE);
        }
        Err(self.past_limit("what this loop builds keeps growing"))
    }

    fn try_pass(&mut self, guess: &Guess, spares: &[usize], pass: Pass<'_, 'a>) -> Flow<Trial> {
        let (id, nodes) = (self.graph.open_loop(), self.graph.nodes.len());
        let (mut starts, mut firsts) = (Guess::new(), BTreeMap::new());
        for (&key, guessed) in guess {
            let first = self.read(key);
            let start = self.zip(guessed, &first, &mut |graph, guessed, first| {
                // An item that the first list lacks is filled in from the guess, whose phis are another trial's.
                let first = if graph.varies_in_loop(first) { graph.range(guessed).lo.into() } else { first };
                if guessed == first {
                    return first;
                }
                let phi = graph.phi(id, first, graph.range(guessed).hull(graph.range(first)));
                firsts.insert(phi, first);
                phi
            })?;
            starts.insert(key, start);
        }
        let branch = self.isolate(TRUE, |this| {
            this.store.redo(starts.clone().into_iter().collect());
            this.spare_slots = Some(spares.iter().map(|&slot| (slot, this.is_absent(slot))).collect());
            let again = pass(this)?;
            starts.keys().try_for_each(|&key| this.limit_growth(key))?;
            let well = this.graph.and_not(this.flag(Key::ALIVE), this.flag(Key::FAULT));
            Ok(this.graph.and(again, well))
        })?;
        let again = branch.result.unwrap_or(FALSE);
        let size = self.graph.nodes.len() - nodes;
        let mut trial = Trial { id, starts, state: Vec::new(), again, size, better: None };
        let (mut better, mut holds, cells) = (trial.starts.clone(), true, self.outside());
        for (key, end) in branch.writes {
            let start = trial.starts.get(&key).cloned().unwrap_or_else(|| self.read(key));
            let end = self.as_set_if_grown(&start, end)?;
            let widened = self.zip(&start, &end, &mut |graph, start, end| {
                let is_phi = firsts.contains_key(&start);
                if is_phi && graph.range(start).covers(graph.range(end)) {
                    graph.carry(start, end);
                    trial.state.extend(key.can_repeat().then_some([start, firsts[&start], end]));
                    return start;
                }
                if start == end && !graph.varies_in_loop(start) {
                    return start;
                }
                holds = false;
                graph.phi(id, start, widen(graph.range(start).hull(graph.range(end)), cells))
            })?;
            holds &= has_same_form(&start, &widened);
            better.insert(key, widened);
        }
        trial.better = (!holds).then_some(better);
        Ok(trial)
    }

    /// Keeps a list that may gain an element or a key in every pass to a fixed number of both.
    fn limit_growth(&mut self, key: Key) -> Flow<()> {
        let most = limits::GROWING_LIST;
        let Value::List(List::Items(items)) = self.store.get(key).clone() else { return Ok(()) };
        if items.all.len() <= most || items.has_identity() {
            if items.all.iter().any(|item| item.keys.len() > MOST_KEYS) {
                let ranked = items.all.iter().zip(self.ranks(&items)?);
                let ranked = ranked.map(|(item, rank)| Item { keys: vec![rank], ..item.clone() });
                self.store.set(key, Items::new(ranked.collect(), items.repeats).into());
            }
            return Ok(());
        }
        let count = self.count_items(&items);
        let too_long = self.graph.lt(most as i64, count);
        self.fault(too_long, |_| String::new())?;
        let packed = Items::new(self.packed(&items, most)?, items.repeats);
        self.store.set(key, packed.into());
        Ok(())
    }

    fn close(&mut self, trial: Trial, enter: Val, done: i64, endless: Endless) -> Flow<()> {
        let Trial { id, starts, state, mut again, size, .. } = trial;
        // Where it is an error either way, the count of passes finds an endless loop too, if slowly.
        let is_tight = self.optimises() && size < TIGHT_PASS * state.len();
        let compares = endless == Endless::Loses || !is_tight;
        let graph = &mut self.graph;
        let mut flags = [FALSE; 2];
        if endless != Endless::Impossible {
            let passes = graph.phi(id, done.into(), Range::new(0, limits::PASSES));
            let next = graph.add(passes, 1);
            graph.carry(passes, next);
            let repeats = if compares { repeats(graph, id, passes, &state) } else { FALSE };
            for (flag, found) in flags.iter_mut().zip([repeats, graph.le(limits::PASSES, next)]) {
                let ends = graph.and(again, found);
                again = graph.and_not(again, found);
                if ends != FALSE {
                    *flag = graph.phi(id, FALSE, Range::BOOL);
                    graph.carry(*flag, ends);
                }
            }
        }
        let closed = graph.close_loop(id, enter, again);
        let [repeats, overruns] = flags.map(|flag| graph.exit(closed, flag));
        for (key, start) in starts {
            let end = self.zip(&start, &start, &mut |graph, value, _| graph.exit(closed, value))?;
            self.store.set(key, end);
        }
        self.end_endless(endless, repeats, overruns)
    }
}

/// Whether what is known of a value besides its numbers has stayed the same.
fn has_same_form(start: &Value, widened: &Value) -> bool {
    match (start, widened) {
        // Text loses its alternatives, rather than gain one in every pass.
        (Value::Text(Some(_)), Value::Text(None)) => false,
        (Value::List(List::Items(a)), Value::List(List::Items(b))) | (Value::Body(a), Value::Body(b)) => {
            a.repeats == b.repeats
        }
        (Value::List(a), Value::List(b)) => discriminant(a) == discriminant(b),
        _ => discriminant(start) == discriminant(widened),
    }
}

/// Whether the next pass would start as the last one did whose number is a power of two.
fn repeats(graph: &mut Graph, id: LoopId, passes: Val, state: &[[Val; 3]]) -> Val {
    let before = graph.sub(passes, 1);
    let lower_bits = graph.and(passes, before);
    let is_checkpoint = graph.eq(lower_bits, 0);
    let same = state.iter().map(|&[phi, first, next]| {
        let saved = graph.phi(id, first, graph.range(phi));
        let checkpoint = graph.select(is_checkpoint, phi, saved);
        graph.carry(saved, checkpoint);
        graph.eq(checkpoint, next)
    });
    let same: Vec<_> = same.collect();
    graph.all(&same)
}

/// The least of a few usual ranges that holds `range`, so that guesses settle soon.
fn widen(range: Range, cells: i64) -> Range {
    let (on_board, across) = (Range::new(0, cells), Range::new(-cells, cells));
    let usual = [Range::BOOL, Range::new(-1, 1), on_board, across, Range::I32, Range::NATURAL];
    usual.into_iter().find(|usual| usual.covers(range)).unwrap_or(Range::ANY)
}
