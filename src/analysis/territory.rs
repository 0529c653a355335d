//! A level's atlas, and the way from its packed states back to moves as they are written.

use web_time::Instant;

use super::{FirstMove, Unanswered};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Graph, Instance, Position, RuleError, Solution, SolveOptions, Status, Step};
use crate::search::{Account, Atlas, Budget, Hop, Scope, Stop, Survey};

pub struct Territory<'a> {
    pub atlas: Atlas,
    guide: Guide<'a>,
    budget: &'a Budget,
    started: Instant,
    /// Holds the memory of the compiled rules.
    _rules: Account<'a>,
}

impl<'a> Territory<'a> {
    /// `None` if the level is lost before the first move.
    pub fn explore(
        instance: &'a Instance,
        scope: Scope,
        options: &'a SolveOptions,
    ) -> Result<Option<Self>, Unanswered> {
        let (started, status, budget) = (Instant::now(), instance.start().status(), &options.budget);
        if status == Status::Lost {
            return Ok(None);
        }
        let mut rules = Account::new(budget, started);
        let graph = rules.meter(|must_stop| instance.graph(must_stop));
        let graph = graph.map_err(|cutoff| Unanswered::Cut { cutoff, states: 0, at_least: 0 })?;
        let guide = Guide { instance, graph: graph? };
        let (space, start) = (&guide.graph.rules.space, &guide.graph.start);
        let (start_is_won, max_states) = (status == Status::Won, options.max_states.unwrap_or(u64::MAX));
        match Atlas::survey(Survey { space, start, start_is_won, scope, max_states, budget, started }) {
            Ok(atlas) => Ok(Some(Self { atlas, guide, budget, started, _rules: rules })),
            Err(Stop::Cut { cutoff, states, at_least }) => Err(Unanswered::Cut { cutoff, states, at_least }),
            Err(Stop::Fault(route)) => {
                let steps = guide.follow(&route, Vec::new())?;
                guide.moves_after(&steps)?;
                Err(disagreement(steps))
            }
        }
    }

    /// The shortest solutions. There may be no end to them.
    pub fn solutions(&self) -> impl Iterator<Item = Result<Solution, Unanswered>> {
        // One solution mostly begins like the one before, so only the rest of it is played.
        let mut last: (Vec<Hop>, Vec<Step>) = Default::default();
        let solution = move |route: Vec<Hop>| {
            let (states, cost) = (self.atlas.nodes(), route.iter().map(|hop| hop.cost).sum());
            self.budget.check(self.started).map_err(|cutoff| Unanswered::Cut {
                cutoff,
                states,
                at_least: cost,
            })?;
            let (earlier, mut steps) = std::mem::take(&mut last);
            steps.truncate(earlier.iter().zip(&route).take_while(|(a, b)| a == b).count());
            let steps = self.guide.follow(&route, steps)?;
            last = (route, steps.clone());
            Ok(Solution { cost, steps })
        };
        self.atlas.solutions().map(solution)
    }

    /// The allowed moves at the start, in the order of the rules.
    pub fn first_moves(&self) -> Result<Vec<FirstMove>, Unanswered> {
        let hops: Vec<_> = self.atlas.first_moves().collect();
        if hops.is_empty() {
            return Ok(Vec::new());
        }
        let first_move = |choice: (Step, Vec<u64>)| {
            let found = hops.iter().find(|(hop, _)| is_move(hop, &choice));
            Ok(FirstMove { cost: found.ok_or_else(|| disagreement(Vec::new()))?.1, label: choice.0.label })
        };
        self.guide.moves_after(&[])?.into_iter().map(first_move).collect()
    }

    pub fn position_after(&self, route: &[Hop]) -> Result<Position, Unanswered> {
        Ok(self.guide.position_after(&self.guide.follow(route, Vec::new())?).clone())
    }
}

/// Plays routes on the unoptimised rules.
struct Guide<'a> {
    instance: &'a Instance,
    graph: Graph,
}

impl Guide<'_> {
    /// `steps` are the part of the route that has been played already.
    fn follow(&self, route: &[Hop], mut steps: Vec<Step>) -> Result<Vec<Step>, Unanswered> {
        for hop in &route[steps.len()..] {
            match self.moves_after(&steps)?.into_iter().filter(|choice| is_move(hop, choice)).nth(hop.twin) {
                Some((step, _)) => steps.push(step),
                None => return Err(disagreement(steps)),
            }
        }
        Ok(steps)
    }

    fn moves_after(&self, steps: &[Step]) -> Result<Vec<(Step, Vec<u64>)>, Unanswered> {
        self.instance
            .moves_in(&self.graph, self.position_after(steps))
            .map_err(|error| failure(error, steps.to_vec()))
    }

    fn position_after<'s>(&'s self, steps: &'s [Step]) -> &'s Position {
        steps.last().map_or(self.instance.start(), |last| &last.position)
    }
}

fn is_move(hop: &Hop, (step, state): &(Step, Vec<u64>)) -> bool {
    (hop.cost, hop.won) == (step.cost, step.position.status() == Status::Won) && hop.state == *state
}

fn failure(diagnostic: Diagnostic, steps: Vec<Step>) -> Unanswered {
    Unanswered::Error(Box::new(RuleError { diagnostic, steps }))
}

fn disagreement(steps: Vec<Step>) -> Unanswered {
    failure(engine::disagreement(), steps)
}
