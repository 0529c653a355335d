//! The default strategy: search plainly, and pay for better bounds as the search shows that it needs them.
//!
//! Every choice here depends on counts of states, never on time, so that the result does not either.

use super::Instance;
use super::explore::Graph;
use crate::bound::{Planner, Term, Workshop, formula};
use crate::exec::{Backend, Machine, Output};
use crate::lower::model::Model;
use crate::search::{Account, Cutoff, DEAD, Ending, Halt, Progress, Request, Search};

/// No bound is looked for before this many states, and those that pay for a model of the rules.
const FIRST_PAUSE: u64 = 2048;
/// A stage is built once the search has stored this many times its cost: if it has a bound, which makes
/// each state dearer; if no table has been made yet; and if those that were made did not help.
const PATIENCE: [f64; 3] = [0.2, 1.0, 8.0];
/// A bound that rules nothing out only slows a search that must see every state. So once this part of
/// all that there can be is stored, a plain search takes over.
const LOST_CAUSE: f64 = 1.0 / 48.0;
/// How many waiting states a bound is tried on.
const SAMPLE: usize = 256;
/// New bounds are taken if they are expected to leave less than this part of the states: where there were
/// none, which make each state dearer, and where there were some.
const WORTHWHILE: [f64; 2] = [0.3, 0.85];
/// A term stays if the others leave this many times the states without it.
const TERM_GAIN: f64 = 1.1;

struct Escalation<'a> {
    instance: &'a Instance,
    graph: &'a Graph,
    request: Request<'a>,
    most: u64,
    /// What the searches that were given up had come to.
    past: Progress,
    /// How many states a search may store before a plain one is tried.
    lost_cause: Option<u64>,
}

/// Gives up past `most` states in all.
pub(super) fn escalate(
    instance: &Instance,
    graph: &Graph,
    request: Request,
    most: u64,
) -> (Ending, Progress) {
    let mut turn = None;
    loop {
        let past = Progress { at_least: 0, states: 0, bytes: 0 };
        let mut escalation = Escalation { instance, graph, request, most, past, lost_cause: None };
        match escalation.run() {
            Ok(ending) => return (ending, escalation.past),
            Err(Halt::Cut(cutoff)) => return (Ending::Cut(cutoff), escalation.past),
            Err(Halt::Evicted)
                if turn.insert(Account::new(request.budget, request.started)).take_turn().is_ok() => {}
            Err(Halt::Evicted) => return (Ending::Cut(Cutoff::Cancelled), escalation.past),
        }
    }
}

impl Escalation<'_> {
    fn run(&mut self) -> Result<Ending, Halt> {
        let Request { budget, started, .. } = self.request;
        let mut search = Search::new(self.request);
        if let Some(ending) = self.advance(
            &mut search,
            FIRST_PAUSE + Model::cost(&self.instance.setup, &self.graph.layout, self.graph.nodes),
        ) {
            return Ok(ending);
        }
        let model = Model::new(&self.instance.setup, &self.graph.layout);
        let Some((model, planner)) = model.as_ref().and_then(|model| Some((model, Planner::new(model)?)))
        else {
            return Ok(self.finish(&mut search));
        };
        let check = &|| Ok(budget.check(started)?);
        let (cache, account) = (&*self.instance.tables, Account::new(budget, started));
        let workshop = Workshop { cache, account, memory: budget.memory(), check, held: 0 };
        let mut climb = Climb { model, planner, workshop, terms: Vec::new() };
        let mut next = self.improve(search, None, &mut climb)?;
        loop {
            let bound = match next {
                Next::Ended(ending) => return Ok(ending),
                Next::Restart(bound) => bound,
            };
            next = self.improve(
                Search::new(Request { bound: Some(&bound), ..self.request }),
                Some(&bound),
                &mut climb,
            )?;
        }
    }

    /// Goes on with a search until it ends, or there is a bound with which to start again.
    fn improve(
        &mut self,
        mut search: Search,
        bound: Option<&Machine>,
        climb: &mut Climb,
    ) -> Result<Next, Halt> {
        while let Some(stage) = climb.planner.next_stage() {
            let patience =
                PATIENCE[if bound.is_some() { 0 } else { 1 + usize::from(!climb.terms.is_empty()) }];
            if let Some(ending) = self.advance(&mut search, (stage.cost as f64 * patience) as u64) {
                return Ok(Next::Ended(ending));
            }
            match climb.planner.build(&stage, &mut climb.workshop) {
                Ok(terms) => climb.terms.extend(terms),
                Err(Halt::Cut(Cutoff::Memory)) => {
                    climb.workshop.account.hold(climb.workshop.held)?;
                    break;
                }
                Err(halt) => {
                    self.retire(&search);
                    return Err(halt);
                }
            }
            if let Some(better) = self.better_bound(&search, bound, climb) {
                let is_blunt = !climb.terms.iter().any(Term::prunes);
                self.lost_cause = is_blunt.then(|| (climb.planner.states() * LOST_CAUSE) as u64);
                self.retire(&search);
                return Ok(Next::Restart(better));
            }
        }
        Ok(Next::Ended(self.finish(&mut search)))
    }

    /// Runs a search until it has stored that many states, and gives its ending if it has one by then.
    fn advance(&mut self, search: &mut Search, states: u64) -> Option<Ending> {
        if let Some(limit) = self.lost_cause.take_if(|limit| *limit < states)
            && let Some(ending) = self.advance(search, limit).or_else(|| self.try_plainly(search, limit))
        {
            return Some(ending);
        }
        let left = self.most.saturating_sub(self.past.states);
        let ending = search.run(states.min(left));
        (ending != Ending::Cut(Cutoff::States) || states >= left).then(|| {
            self.retire(search);
            ending
        })
    }

    /// The count of all states is a guess, so this may give up and leave the level to `paused`.
    fn try_plainly(&mut self, paused: &Search, limit: u64) -> Option<Ending> {
        let mut plain = Search::new(self.request);
        let ending = self.advance(&mut plain, (2.0 * limit as f64 / LOST_CAUSE) as u64);
        match ending {
            None => self.retire(&plain),
            Some(Ending::Cut(Cutoff::Memory)) => return None,
            Some(_) => self.retire(paused),
        }
        ending
    }

    fn finish(&mut self, search: &mut Search) -> Ending {
        self.advance(search, u64::MAX).unwrap_or(Ending::Cut(Cutoff::States))
    }

    fn retire(&mut self, search: &Search) {
        let progress = search.progress();
        self.past.states += progress.states;
        self.past.at_least = self.past.at_least.max(progress.at_least);
    }

    fn machine(&self, terms: &[Term], model: &Model, backend: Backend) -> Machine {
        Machine::new(formula(terms, model, &self.instance.setup, &self.graph.layout), backend)
    }

    /// Tries the terms on the states that wait to be expanded, and keeps those that earn their look-ups.
    fn better_bound(&self, search: &Search, bound: Option<&Machine>, climb: &Climb) -> Option<Machine> {
        let sample = search.sample(SAMPLE);
        let bounds_by = |machine: &Machine| {
            let mut output = Output::default();
            machine.run(&mut machine.scratch(), &sample, &mut output);
            output.rows
        };
        let least = self.graph.space.uniform_cost.map_or(0, u64::from);
        let before = bound.map_or_else(|| vec![least; sample.len() / self.graph.space.words], bounds_by);
        let growth = growth_per_cost(search.growth());
        // A state whose bound rises by `d` comes up when the search is `growth ^ d` times as large.
        let left_by = |terms: &[(&Term, Vec<u64>)]| {
            let parts = before.iter().enumerate().map(|(state, &old)| {
                match terms.iter().map(|(_, bounds)| bounds[state]).fold(least, u64::max) {
                    DEAD => 0.0,
                    new => growth.powf(old.max(least) as f64 - new as f64),
                }
            });
            parts.sum::<f64>() / before.len().max(1) as f64
        };
        let alone =
            |term| bounds_by(&self.machine(std::slice::from_ref(term), climb.model, Backend::Interpreter));
        let mut kept: Vec<_> = climb.terms.iter().map(|term| (term, alone(term))).collect();
        let left = left_by(&kept);
        if left >= WORTHWHILE[usize::from(bound.is_some())] || kept.is_empty() {
            return None;
        }
        // The newest terms are the strongest, so the older ones go first.
        let mut place = 0;
        while place < kept.len() && kept.len() > 1 {
            let term = kept.remove(place);
            // The sample cannot show the worth of a term that keeps states out of it.
            let is_covered = kept.iter().any(|(other, _)| term.0.prunes_within(other));
            if !is_covered || left_by(&kept) > left * TERM_GAIN {
                kept.insert(place, term);
                place += 1;
            }
        }
        let terms: Vec<_> = kept.into_iter().map(|(term, _)| term.clone()).collect();
        Some(self.machine(&terms, climb.model, Backend::Auto))
    }
}

/// The bounds of one level so far, and the means to make more.
struct Climb<'a> {
    model: &'a Model,
    planner: Planner<'a>,
    workshop: Workshop<'a>,
    terms: Vec<Term>,
}

enum Next {
    Ended(Ending),
    Restart(Machine),
}

/// By what factor the states have lately grown with each unit of cost.
fn growth_per_cost(growth: &[(u64, u64)]) -> f64 {
    let Some(&(cost, states)) = growth.last() else { return 1.0 };
    let earlier = growth.iter().rev().find(|(_, earlier)| 3 * earlier <= states).unwrap_or(&growth[0]);
    if earlier.0 == cost {
        2.0
    } else {
        (states as f64 / earlier.1 as f64).powf(1.0 / (cost - earlier.0) as f64).min(8.0)
    }
}
