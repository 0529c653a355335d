//! A graph held whole, for questions that one path does not answer.
//!
//! Its space emits a row for every allowed move: the state, then `2 * cost + won`. A node is a state
//! and whether the move to it won, and nodes are numbered breadth first from 0 for the start.

mod distances;
mod explore;
mod network;
mod solutions;

use web_time::Instant;

use self::distances::Distances;
use self::explore::Explorer;
pub use self::network::Hop;
use self::network::Network;
pub use self::solutions::Count;
use super::bank::Halt;
use super::budget::{Budget, Cutoff};
use super::resources::Resources;
use super::space::Space;

/// How much of a graph to explore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Enough to hold every shortest solution.
    Shortest,
    /// All that can be reached without moving on from a win.
    ToGoal,
    PastGoal,
}

#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub space: &'a Space,
    pub start: &'a [u64],
    pub start_is_won: bool,
    pub scope: Scope,
    /// Gives up at the first depth that brings more nodes than this.
    pub max_states: u64,
    pub budget: &'a Budget,
    pub started: Instant,
}

/// Why there is no atlas.
#[derive(Debug)]
pub enum Stop {
    Cut {
        cutoff: Cutoff,
        states: u64,
        at_least: u64,
    },
    /// The way to a state in which a rule goes wrong.
    Fault(Vec<Hop>),
}

pub struct Atlas {
    network: Network,
    distances: Distances,
    /// How many sequences of moves win at the least cost.
    pub shortest_solutions: Count,
}

impl Atlas {
    pub fn survey(survey: Survey) -> Result<Self, Stop> {
        let _seat = survey.budget.occupy();
        let mut evicted = false;
        loop {
            let resources = &mut Resources::new(survey.budget, survey.started);
            let mut explorer = Explorer::new(survey);
            let turn = if evicted { resources.account.take_turn() } else { Ok(()) };
            let fault = turn.and_then(|()| explorer.run(resources));
            let (states, at_least) = (explorer.network.nodes() as u64, explorer.at_least());
            let atlas = match fault {
                Ok(Some(node)) => return Err(Stop::Fault(explorer.network.route_to(node))),
                Ok(None) => Self::measure(explorer.network, resources),
                Err(halt) => Err(halt),
            };
            match atlas {
                Ok(atlas) => return Ok(atlas),
                Err(Halt::Cut(cutoff)) => return Err(Stop::Cut { cutoff, states, at_least }),
                Err(Halt::Evicted) => evicted = true,
            }
        }
    }

    fn measure(mut network: Network, resources: &mut Resources) -> Result<Self, Halt> {
        network.numbering.finish();
        let distances = Distances::new(&network, |node| network.is_won(node), resources)?;
        let shortest_solutions = solutions::count(&network, &distances, resources)?;
        Ok(Self { network, distances, shortest_solutions })
    }

    pub fn nodes(&self) -> u64 {
        self.network.nodes() as u64
    }

    /// How many nodes are each number of moves from the start.
    pub fn depths(&self) -> Vec<u64> {
        self.network.layers.windows(2).map(|layer| (layer[1] - layer[0]) as u64).collect()
    }

    /// How many nodes have no way to a win.
    pub fn dead_ends(&self) -> u64 {
        self.nodes() - self.distances.reached
    }

    pub fn least_cost(&self) -> Option<u64> {
        Some(self.distances.of(0)?.cost)
    }

    /// The moves from the start, each with the least cost of a solution that begins with it.
    pub fn first_moves(&self) -> impl Iterator<Item = (Hop, Option<u64>)> {
        self.network.edges(0).map(|edge| {
            let rest = self.distances.of(self.network.target(edge));
            (self.network.hop(0, edge), rest.map(|rest| self.network.cost(edge) + rest.cost))
        })
    }

    /// The shortest solutions, those of the fewest moves first. There may be no end to them.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<Hop>> {
        solutions::list(&self.network, &self.distances)
    }

    /// The greatest least cost of a win from any node, and the way to such a node.
    pub fn hardest(&self) -> Option<(u64, impl FnOnce() -> Vec<Hop>)> {
        let node = self.distances.farthest?;
        Some((self.distances.of(node)?.cost, move || self.network.route_to(node)))
    }
}
