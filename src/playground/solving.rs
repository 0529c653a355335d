//! Solves one level and checks its claims.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::source::{Problem, Source};
use super::to_js;
use crate::{
    Budget, Cutoff, Diagnostic, Finding, Instance, Outcome, Progress, SolveOptions, Step, Unanswered,
    Verdict, check_claims,
};

const MEMORY: usize = 768 << 20;

#[derive(Serialize, Tsify)]
pub struct Proof {
    answer: Answer,
    /// Checked once the level is known to be solvable or not.
    claims: Vec<Claim>,
    states: u64,
    seconds: f64,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Answer {
    Solved {
        cost: u64,
        route: Route,
    },
    Unsolvable,
    Cut {
        limit: Limit,
        bound: u64,
    },
    /// The route leads to the position in which a rule goes wrong.
    Error {
        problem: Problem,
        route: Option<Route>,
    },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Limit {
    Time,
    Memory,
}

#[derive(Serialize, Tsify)]
pub struct Claim {
    text: String,
    /// What ended the check before it had an answer.
    limit: Option<Limit>,
    /// Why it is false, or the rule that went wrong.
    problem: Option<Problem>,
    /// Moves that show the problem.
    examples: Vec<Route>,
}

/// Moves from the start, each by its place among those allowed, since labels may repeat.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Route(Vec<usize>);

impl Route {
    fn of(instance: &Instance, steps: &[Step]) -> Result<Self, Diagnostic> {
        let positions = [instance.start()].into_iter().chain(steps.iter().map(|step| &step.position));
        let place = |(from, step): (_, &Step)| {
            let is_it = |other: &Step| {
                (&other.label, other.cost, &other.position) == (&step.label, step.cost, &step.position)
            };
            instance.moves(from)?.iter().position(is_it).ok_or_else(off_route)
        };
        positions.zip(steps).map(place).collect::<Result<_, _>>().map(Self)
    }

    pub fn steps(&self, instance: &Instance) -> Result<Vec<Step>, Diagnostic> {
        let mut steps: Vec<Step> = Vec::new();
        for &place in &self.0 {
            let from = steps.last().map_or(instance.start(), |last| &last.position);
            steps.push(instance.moves(from)?.into_iter().nth(place).ok_or_else(off_route)?);
        }
        Ok(steps)
    }
}

fn off_route() -> Diagnostic {
    Diagnostic::error("these moves do not fit the level")
}

#[wasm_bindgen]
impl Source {
    /// The search gets `seconds`, and the claims as many again.
    pub fn solve(
        &self,
        level: usize,
        seconds: f64,
        #[wasm_bindgen(unchecked_param_type = "(bound: number, states: number) => void")]
        on_progress: js_sys::Function,
    ) -> Ts<Proof> {
        let mut budget = Budget::new(1, MEMORY);
        budget.timeout = Duration::try_from_secs_f64(seconds).ok();
        let report = move |Progress { at_least, states, .. }| {
            let _ = on_progress.call2(&JsValue::NULL, &(at_least as f64).into(), &(states as f64).into());
        };
        budget.on_progress = Some(Arc::new(report));
        let proof = self.prove(level, SolveOptions { budget, ..SolveOptions::default() });
        to_js(proof.unwrap_or_else(|error| {
            let answer = Answer::Error { problem: self.problem(&error), route: None };
            Proof { answer, claims: Vec::new(), states: 0, seconds: 0.0 }
        }))
    }
}

impl Source {
    fn prove(&self, index: usize, mut options: SolveOptions) -> Result<Proof, Diagnostic> {
        let started = Instant::now();
        let (puzzle, level) = self.level(index)?;
        let instance = Instance::new(puzzle, &level)?;
        let report = instance.solve(instance.start(), &options);
        let seconds = started.elapsed().as_secs_f64();
        let answer = match report.outcome {
            Outcome::Solved(solution) => {
                Answer::Solved { cost: solution.cost, route: Route::of(&instance, &solution.steps)? }
            }
            Outcome::Unsolvable => Answer::Unsolvable,
            Outcome::Cut { cutoff, at_least } => Answer::Cut { limit: cutoff.into(), bound: at_least },
            Outcome::Error(error) => Answer::Error {
                problem: self.problem(&error.diagnostic),
                route: Route::of(&instance, &error.steps).ok(),
            },
        };
        // A claim's search has bounds of its own, which say nothing of the level.
        options.budget.on_progress = None;
        let verdicts = match answer {
            Answer::Solved { .. } | Answer::Unsolvable => check_claims(puzzle, &level, &instance, &options),
            Answer::Cut { .. } | Answer::Error { .. } => Vec::new(),
        };
        let claims = verdicts.iter().map(|verdict| self.claim(verdict, &instance)).collect();
        Ok(Proof { answer, claims, states: report.states, seconds })
    }

    fn claim(&self, verdict: &Verdict, instance: &Instance) -> Claim {
        let (limit, examples) = match &verdict.finding {
            Finding::Holds => (None, Vec::new()),
            Finding::Fails { examples, .. } => {
                (None, examples.iter().map(|example| &example.steps).collect())
            }
            Finding::Unanswered(Unanswered::Error(error)) => (None, vec![&error.steps]),
            &Finding::Unanswered(Unanswered::Cut { cutoff, .. }) => (Some(cutoff.into()), Vec::new()),
        };
        Claim {
            text: verdict.claim.text().into(),
            limit,
            problem: verdict.diagnostic().map(|diagnostic| self.problem(&diagnostic)),
            examples: examples.into_iter().filter_map(|steps| Route::of(instance, steps).ok()).collect(),
        }
    }
}

impl From<Cutoff> for Limit {
    /// Nothing here cancels a search: the page ends its worker.
    fn from(cutoff: Cutoff) -> Self {
        match cutoff {
            Cutoff::Time | Cutoff::Cancelled => Self::Time,
            Cutoff::Memory | Cutoff::States => Self::Memory,
        }
    }
}
