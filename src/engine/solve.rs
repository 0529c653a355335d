//! Finds a shortest solution.

use web_time::Instant;

use super::escalate::escalate;
use super::replay::Replay;
use super::{Instance, Outcome, Position, Report, Solution, SolveOptions, Status, Strategy, Watch};
use crate::lower::Purpose;
use crate::search::{Ending, Request, Search};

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
        let SolveOptions { within, ref budget, .. } = *options;
        let compiled = self.compile(from, Purpose::Solve(watch), &|| budget.check(started).is_err());
        let graph = match (compiled, budget.check(started)) {
            (Ok(graph), _) => graph,
            (Err(_), Err(cutoff)) => {
                return Report { outcome: Outcome::Cut { cutoff, at_least: 0 }, states: 0 };
            }
            (Err(error), Ok(())) => return error.into(),
        };
        let request =
            Request { space: &graph.space, start: &graph.start, bound: None, within, budget, started };
        let most = options.max_states.unwrap_or(u64::MAX);
        let (ending, progress) = match options.strategy {
            Strategy::Auto => escalate(self, &graph, request, most),
            Strategy::Bfs => {
                let mut search = Search::new(request);
                (search.run(most), search.progress())
            }
        };
        let outcome = match ending {
            Ending::Solved { cost, path } => Replay::new(self, &graph, from).solution(&path, cost),
            Ending::Fault { path } => Replay::new(self, &graph, from).fault(&path),
            Ending::Unsolvable => Outcome::Unsolvable,
            Ending::Cut(cutoff) => Outcome::Cut { cutoff, at_least: progress.at_least },
        };
        Report { outcome, states: progress.states }
    }
}
