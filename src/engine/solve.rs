//! Finds a shortest solution.

use web_time::Instant;

use super::escalate::{FIRST_PAUSE, escalate};
use super::replay::Replay;
use super::{Graph, Instance, Outcome, Position, Report, Solution, SolveOptions, Status, Strategy, Watch};
use crate::lower::{Mould, Purpose};
use crate::search::{Account, Cutoff, Ending, Halt, Progress, Request, Search};

/// With more states than this, a level gains from rules of its own. Bounds would change what is found.
const SMALL_LEVEL: u64 = 2048;
const _: () = assert!(SMALL_LEVEL <= FIRST_PAUSE);
/// About what a solution takes for each move, besides the pieces of its position.
const STEP_BYTES: usize = 400;

impl Instance {
    /// A solution of the least cost from a position, checked on the plain rules.
    pub fn solve(&self, from: &Position, options: &SolveOptions) -> Report {
        self.search(from, None, options)
    }

    pub(crate) fn solve_watching(&self, watch: Watch, options: &SolveOptions) -> Report {
        self.search(&self.start, Some(watch), options)
    }

    fn search(&self, from: &Position, watch: Option<Watch>, options: &SolveOptions) -> Report {
        let started = Instant::now();
        match (from.status(), watch) {
            (Status::Playing, _) => {}
            (Status::Lost, _) | (_, Some(Watch::With(_))) => {
                return Report { outcome: Outcome::Unsolvable, states: 1 };
            }
            (Status::Won, _) => {
                return Report {
                    outcome: Outcome::Solved(Solution { cost: 0, steps: Vec::new() }),
                    states: 1,
                };
            }
        }
        let Some(mould) = watch.is_none().then(|| Mould::of(&self.setup, from)).flatten() else {
            return self.search_own_rules(from, watch, options, started);
        };
        let report = (self.search_shared_rules(&mould, from, options, started))
            .unwrap_or_else(|| self.search_own_rules(from, None, options, started));
        self.common.rules.record(mould, report.states < SMALL_LEVEL);
        report
    }

    /// `None` unless the search ends so soon that the level's own rules would give just this report.
    pub(super) fn search_shared_rules(
        &self,
        mould: &Mould,
        from: &Position,
        options: &SolveOptions,
        started: Instant,
    ) -> Option<Report> {
        let graph = self.load(self.common.rules.find(mould, &self.setup, from)?, from).ok()?;
        let most = options.max_states.map_or(SMALL_LEVEL, |most| most.min(SMALL_LEVEL));
        let mut search = Search::new(request(&graph, options, started));
        let (ending, progress) = (search.run(most), search.progress());
        let is_over = matches!(ending, Ending::Solved { .. } | Ending::Unsolvable) && progress.states < most;
        is_over.then(|| self.report(&graph, from, ending, progress))
    }

    pub(super) fn search_own_rules(
        &self,
        from: &Position,
        watch: Option<Watch>,
        options: &SolveOptions,
        started: Instant,
    ) -> Report {
        let mut rules = Account::new(&options.budget, started);
        let graph = match rules.meter(|must_stop| self.compile(from, Purpose::Solve(watch), must_stop)) {
            Ok(Ok(graph)) => graph,
            Ok(Err(error)) => return error.into(),
            Err(cutoff) => return Report { outcome: Outcome::Cut { cutoff, at_least: 0 }, states: 0 },
        };
        let (request, most) = (request(&graph, options, started), options.max_states.unwrap_or(u64::MAX));
        let (ending, progress) = match options.strategy {
            Strategy::Auto => escalate(self, &graph, request, most),
            Strategy::Bfs => {
                let mut search = Search::new(request);
                (search.run(most), search.progress())
            }
        };
        let mut steps = Account::new(&options.budget, started);
        self.report(&graph, from, within_memory(ending, from, &mut steps), progress)
    }

    fn report(&self, graph: &Graph, from: &Position, ending: Ending, progress: Progress) -> Report {
        let outcome = match ending {
            Ending::Solved { cost, path } => Replay::new(self, graph, from).solution(&path, cost),
            Ending::Fault { path } => Replay::new(self, graph, from).fault(&path),
            Ending::Unsolvable => Outcome::Unsolvable,
            Ending::Cut(cutoff) => Outcome::Cut { cutoff, at_least: progress.at_least },
        };
        Report { outcome, states: progress.states }
    }
}

/// Holds the memory that a solution's steps will take, or cuts it off if there is not that much.
fn within_memory(ending: Ending, from: &Position, steps: &mut Account) -> Ending {
    let Ending::Solved { path, .. } = &ending else { return ending };
    match steps.hold(path.len() * (STEP_BYTES + size_of_val(&from.pieces[..]))) {
        Err(Halt::Cut(Cutoff::Memory)) => Ending::Cut(Cutoff::Memory),
        // A solution that is found is worth more than another level's room, or a prompt end.
        Ok(()) | Err(Halt::Evicted | Halt::Cut(_)) => ending,
    }
}

fn request<'a>(graph: &'a Graph, options: &'a SolveOptions, started: Instant) -> Request<'a> {
    let SolveOptions { within, ref budget, .. } = *options;
    Request { space: &graph.rules.space, start: &graph.start, bound: None, within, budget, started }
}
