//! How far each node is from a goal, by a search along the edges turned round.

use std::collections::BTreeMap;
use std::ops::Range;

use super::network::{Costs, Network};
use crate::search::bank::Halt;
use crate::search::column::Column;
use crate::search::resources::Resources;

const UNREACHED: u32 = u32::MAX;

/// The least cost, and the fewest moves at that cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    pub cost: u64,
    pub moves: u32,
}

pub struct Distances {
    moves: Column<u32>,
    /// Empty if every move costs `each`.
    costs: Column<u64>,
    each: u64,
    pub reached: u64,
    pub farthest: Option<usize>,
}

impl Distances {
    pub fn new(
        network: &Network,
        is_goal: impl Fn(usize) -> bool,
        resources: &mut Resources,
    ) -> Result<Self, Halt> {
        let mut goals = Column::default();
        for node in (0..network.nodes()).filter(|node| is_goal(*node)) {
            goals.extend([node as u32].into_iter(), &resources.account)?;
        }
        let mut distances =
            Self { moves: Column::default(), costs: Column::default(), each: 0, reached: 0, farthest: None };
        if goals.len() > 0 {
            let reversed = Reversed::new(network, resources)?;
            distances.moves = Column::filled(network.nodes(), UNREACHED, &resources.account)?;
            goals.iter().for_each(|goal| distances.moves[goal as usize] = 0);
            match reversed.costs {
                Costs::Same(cost) => distances.breadth_first(&reversed, goals, cost, resources)?,
                Costs::Each(_) => distances.cheapest_first(&reversed, goals.iter().collect(), resources)?,
            }
        }
        Ok(distances)
    }

    #[inline]
    pub fn of(&self, node: usize) -> Option<Distance> {
        let moves = (self.moves.len() > 0).then(|| self.moves[node]).filter(|moves| *moves != UNREACHED)?;
        let cost = if self.costs.len() == 0 { u64::from(moves) * self.each } else { self.costs[node] };
        Some(Distance { cost, moves })
    }

    fn breadth_first(
        &mut self,
        reversed: &Reversed,
        mut queue: Column<u32>,
        cost: u32,
        resources: &Resources,
    ) -> Result<(), Halt> {
        queue.reserve(self.moves.len() - queue.len(), &resources.account)?;
        let mut head = 0;
        while head < queue.len() {
            resources.check_at(head)?;
            let node = queue[head] as usize;
            let moves = self.moves[node] + 1;
            for source in reversed.edges(node).map(|edge| reversed.sources[edge]) {
                if self.moves[source as usize] == UNREACHED {
                    self.moves[source as usize] = moves;
                    queue.push(source);
                }
            }
            head += 1;
        }
        (self.each, self.reached, self.farthest) = (cost.into(), head as u64, Some(queue[head - 1] as usize));
        Ok(())
    }

    fn cheapest_first(
        &mut self,
        reversed: &Reversed,
        goals: Vec<u32>,
        resources: &mut Resources,
    ) -> Result<(), Halt> {
        self.costs = Column::filled(self.moves.len(), 0, &resources.account)?;
        let mut waiting = goals.len();
        let mut queue = BTreeMap::from([(Distance { cost: 0, moves: 0 }, goals)]);
        while let Some((distance, nodes)) = queue.pop_first() {
            resources.account.hold(8 * waiting + 128 * queue.len())?;
            waiting -= nodes.len();
            for node in nodes.into_iter().map(|node| node as usize) {
                if self.of(node) != Some(distance) {
                    continue;
                }
                resources.check_at(self.reached as usize)?;
                (self.reached, self.farthest) = (self.reached + 1, Some(node));
                for edge in reversed.edges(node) {
                    let source = reversed.sources[edge] as usize;
                    let cost = distance.cost + u64::from(reversed.costs.of(edge));
                    let through = Distance { cost, moves: distance.moves + 1 };
                    if self.of(source).is_none_or(|known| through < known) {
                        (self.costs[source], self.moves[source]) = (through.cost, through.moves);
                        queue.entry(through).or_default().push(source as u32);
                        waiting += 1;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The edges, sorted by the node that they lead to.
struct Reversed {
    /// Each node's first edge, and then the number of edges.
    starts: Column<u32>,
    sources: Column<u32>,
    costs: Costs,
}

impl Reversed {
    fn new(network: &Network, resources: &Resources) -> Result<Self, Halt> {
        let (account, edges) = (&resources.account, network.targets.len());
        let mut starts = Self::ends(network, resources)?;
        let mut sources = Column::filled(edges, 0, account)?;
        let mut costs = match network.costs {
            Costs::Same(cost) => Costs::Same(cost),
            Costs::Each(_) => Costs::Each(Column::filled(edges, 0, account)?),
        };
        for node in 0..network.ends.len() {
            resources.check_at(node)?;
            for edge in network.edges(node) {
                let start = &mut starts[network.target(edge)];
                *start -= 1;
                sources[*start as usize] = node as u32;
                if let Costs::Each(costs) = &mut costs {
                    costs[*start as usize] = network.costs.of(edge);
                }
            }
        }
        Ok(Self { starts, sources, costs })
    }

    /// For each node and one more, how many edges lead to it or to an earlier one.
    fn ends(network: &Network, resources: &Resources) -> Result<Column<u32>, Halt> {
        let mut ends = Column::filled(network.nodes() + 1, 0, &resources.account)?;
        network.targets.iter().enumerate().try_for_each(|(edge, target)| {
            ends[target as usize] += 1;
            resources.check_at(edge)
        })?;
        let mut total = 0;
        for node in 0..ends.len() {
            total += ends[node];
            ends[node] = total;
        }
        Ok(ends)
    }

    #[inline(always)]
    fn edges(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }
}
