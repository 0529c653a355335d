//! The default strategy: search plainly, and pay for better bounds as the search shows that it needs them.
//!
//! Every choice here depends on counts of states, never on time, so that the result does not either.

use super::Instance;
use super::compiled::Graph;
use crate::bound::{Planner, Term, Trial, Workshop, formula};
use crate::exec::{Backend, Machine};
use crate::lower::model::Model;
use crate::search::{Account, Cutoff, Ending, Halt, Progress, Request, Search};

/// No bound is looked for before this many states, and those that pay for a model of the rules.
pub(super) const FIRST_PAUSE: u64 = 16_384;
/// A stage is built once the search has stored this many times its cost: if it has a bound, which makes
/// each state dearer; for the smallest patterns; and for larger ones where those did not help.
const PATIENCE: [f64; 3] = [0.2, 1.0, 8.0];
/// New bounds are taken if they are expected to leave less than this part of the states: where there were
/// none, and where there were some.
const WORTHWHILE: [f64; 2] = [0.3, 0.85];
/// A bound that rules nothing out only slows a search that must see every state. So once this part of
/// all that there can be is stored, a plain search takes over.
const LOST_CAUSE: f64 = 1.0 / 48.0;

struct Escalation<'a> {
    instance: &'a Instance,
    graph: &'a Graph,
    request: Request<'a>,
    most: u64,
    /// What the searches that are over had come to.
    past: Progress,
    /// How many states a search may store before a plain one is tried.
    lost_cause: Option<u64>,
}

/// The bounds of one level so far, and the means to make more.
struct Climb<'a> {
    model: &'a Model,
    planner: Planner<'a>,
    workshop: Workshop<'a>,
    terms: Vec<Term>,
}

/// Why a level's work stops.
enum Stop {
    Ended(Ending),
    /// A larger level needs the memory.
    Evicted,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Cut(cutoff) => Self::Ended(Ending::Cut(cutoff)),
            Halt::Evicted => Self::Evicted,
        }
    }
}

/// Gives up past `most` states in all.
pub(super) fn escalate(
    instance: &Instance,
    graph: &Graph,
    request: Request,
    most: u64,
) -> (Ending, Progress) {
    let turn = Account::new(request.budget, request.started);
    loop {
        let past = Progress { at_least: 0, states: 0, bytes: 0 };
        let mut escalation = Escalation { instance, graph, request, most, past, lost_cause: None };
        match escalation.run() {
            Stop::Ended(ending) => return (ending, escalation.past),
            Stop::Evicted if turn.take_turn().is_ok() => {}
            Stop::Evicted => return (Ending::Cut(Cutoff::Cancelled), escalation.past),
        }
    }
}

impl Escalation<'_> {
    fn run(&mut self) -> Stop {
        let (Request { budget, started, .. }, setup) = (self.request, &self.instance.setup);
        let mut search = Search::new(self.request);
        if let Err(stop) = self.advance(
            &mut search,
            FIRST_PAUSE + Model::cost(setup, &self.graph.rules.layout, self.graph.rules.nodes),
        ) {
            return stop;
        }
        let mut account = Account::new(budget, started);
        let model =
            account.meter(|must_stop| Model::new(setup, &self.graph.rules.layout, must_stop)).unwrap_or(None);
        let Some((model, planner)) = model.as_ref().and_then(|model| Some((model, Planner::new(model)?)))
        else {
            return self.finish(&mut search);
        };
        let workshop = Workshop::new(&self.instance.common.tables, budget, started);
        let mut climb = Climb { model, planner, workshop, terms: Vec::new() };
        let mut next = self.improve(search, None, &mut climb);
        loop {
            next = match next {
                Ok(bound) => self.improve(
                    Search::new(Request { bound: Some(&bound), ..self.request }),
                    Some(&bound),
                    &mut climb,
                ),
                Err(stop) => return stop,
            };
        }
    }

    /// Goes on with a search until there is a better bound with which to start again.
    fn improve(
        &mut self,
        mut search: Search,
        bound: Option<&Machine>,
        climb: &mut Climb,
    ) -> Result<Machine, Stop> {
        let (model, setup, layout) = (climb.model, &self.instance.setup, &self.graph.rules.layout);
        let machine = |terms: &[Term], backend| Machine::new(formula(terms, model, setup, layout), backend);
        while let Some(stage) = climb.planner.next_stage() {
            let patience = PATIENCE[if bound.is_some() { 0 } else { 1 + usize::from(stage.is_later) }];
            self.advance(&mut search, (stage.cost as f64 * patience) as u64)?;
            match climb.planner.build(&stage, &mut climb.workshop) {
                Ok(terms) => climb.terms.extend(terms),
                Err(Halt::Cut(Cutoff::Memory)) => break,
                Err(halt) => {
                    self.retire(&search);
                    return Err(halt.into());
                }
            }
            let (trial, part) = (
                Trial::new(&search, &self.graph.rules.space, bound),
                WORTHWHILE[usize::from(bound.is_some())],
            );
            if let Some(terms) = trial.select(&climb.terms, part, |term| machine(term, Backend::Interpreter))
            {
                let is_blunt = !terms.iter().any(Term::prunes);
                self.lost_cause = is_blunt.then(|| (climb.planner.states() * LOST_CAUSE) as u64);
                self.retire(&search);
                return Ok(machine(&terms, Backend::Auto));
            }
        }
        Err(self.finish(&mut search))
    }

    /// Runs a search until it has stored that many states.
    fn advance(&mut self, search: &mut Search, states: u64) -> Result<(), Stop> {
        if let Some(limit) = self.lost_cause.take_if(|limit| *limit < states) {
            self.advance(search, limit)?;
            self.try_plainly((2.0 * limit as f64 / LOST_CAUSE) as u64)
                .inspect_err(|_| self.retire(search))?;
        }
        let left = self.most.saturating_sub(self.past.states);
        let stop = match search.try_run(states.min(left)) {
            Ok(None) if states < left => return Ok(()),
            Ok(ending) => Stop::Ended(ending.unwrap_or(Ending::Cut(Cutoff::States))),
            Err(halt) => halt.into(),
        };
        self.retire(search);
        Err(stop)
    }

    /// The count of all states is only a guess, so this may give up too.
    fn try_plainly(&mut self, states: u64) -> Result<(), Stop> {
        let mut plain = Search::new(self.request);
        match self.advance(&mut plain, states) {
            Err(Stop::Ended(Ending::Cut(Cutoff::Memory))) => Ok(()),
            result => result.inspect(|()| self.retire(&plain)),
        }
    }

    fn finish(&mut self, search: &mut Search) -> Stop {
        self.advance(search, u64::MAX).err().unwrap_or(Stop::Ended(Ending::Cut(Cutoff::States)))
    }

    fn retire(&mut self, search: &Search) {
        let progress = search.progress();
        self.past.states += progress.states;
        self.past.at_least = self.past.at_least.max(progress.at_least);
    }
}
