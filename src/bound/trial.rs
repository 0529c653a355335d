//! Tries terms on a sample of a paused search, to foretell how much of its work they would save.

use super::formula::Term;
use crate::exec::{Machine, Output};
use crate::search::{DEAD, Search, Space};

/// How many waiting states are tried.
const SAMPLE: usize = 256;
/// A term stays if the others leave this many times the states without it.
const TERM_GAIN: f64 = 1.1;

/// A term, with its bound for each state of the sample.
type Tried<'t> = (&'t Term, Vec<u64>);

pub struct Trial {
    sample: Vec<u64>,
    /// The bounds that the search has for them now, and the least that any state has.
    before: Vec<u64>,
    least: u64,
    growth: f64,
}

impl Trial {
    pub fn new(search: &Search, space: &Space, bound: Option<&Machine>) -> Self {
        let (sample, least) = (search.sample(SAMPLE), space.uniform_cost.map_or(0, u64::from));
        let before =
            bound.map_or_else(|| vec![least; sample.len() / space.words], |bound| run(bound, &sample));
        Self { sample, before, least, growth: growth_per_cost(search.growth()) }
    }

    /// The terms that earn their look-ups, if together they leave less than `part` of the states.
    /// `machine` gives the code of one term. Later terms are taken to be the stronger.
    pub fn select(
        &self,
        terms: &[Term],
        part: f64,
        machine: impl Fn(&[Term]) -> Machine,
    ) -> Option<Vec<Term>> {
        let mut kept: Vec<_> =
            terms.chunks(1).map(|term| (&term[0], run(&machine(term), &self.sample))).collect();
        let left = Some(self.left_by(&kept)).filter(|&left| left < part && !kept.is_empty())?;
        let mut place = 0;
        while place < kept.len() {
            let term = kept.remove(place);
            // The sample cannot show the worth of a term that keeps states out of it.
            let is_covered = kept.iter().any(|(other, _)| term.0.prunes_within(other));
            if !is_covered || self.left_by(&kept) > left * TERM_GAIN {
                kept.insert(place, term);
                place += 1;
            }
        }
        Some(kept.into_iter().map(|(term, _)| term.clone()).collect())
    }

    /// A state whose bound rises by `d` comes up when the search is `growth ^ d` times as large.
    fn left_by(&self, terms: &[Tried]) -> f64 {
        let parts = self.before.iter().enumerate().map(|(state, &old)| {
            match terms.iter().map(|(_, bounds)| bounds[state]).fold(self.least, u64::max) {
                DEAD => 0.0,
                new => self.growth.powf(old.max(self.least) as f64 - new as f64),
            }
        });
        parts.sum::<f64>() / self.before.len() as f64
    }
}

fn run(bound: &Machine, states: &[u64]) -> Vec<u64> {
    let mut output = Output::default();
    bound.run(&mut bound.scratch(), states, &mut output);
    output.rows
}

/// By what factor the states have lately grown with each unit of cost.
fn growth_per_cost(growth: &[(u64, u64)]) -> f64 {
    let Some(&(cost, states)) = growth.last() else { return 1.0 };
    let earlier = growth.iter().rev().find(|(_, earlier)| 3 * earlier <= states).unwrap_or(&growth[0]);
    match cost - earlier.0 {
        0 => 2.0,
        span => (states as f64 / earlier.1 as f64).powf(1.0 / span as f64).min(8.0),
    }
}
