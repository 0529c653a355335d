//! Nodes and edges, by their numbers.

use std::ops::Range;

use crate::search::bank::{Account, Halt};
use crate::search::column::Column;
use crate::search::visited::Numbering;

/// Marks a won node, in the one bit of a first word that no state uses.
pub const WON: u64 = 1 << 63;

/// One move, told by its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hop {
    pub state: Vec<u64>,
    pub won: bool,
    pub cost: u64,
    /// How many other moves with the same result come before it.
    pub twin: usize,
}

pub struct Network {
    pub numbering: Numbering,
    /// The first node at each depth, and then the number of nodes.
    pub layers: Vec<usize>,
    /// For each node that has been expanded, one past its last edge.
    pub ends: Column<u32>,
    pub targets: Column<u32>,
    pub costs: Costs,
}

/// The costs of edges. They take no room until two of them differ.
pub enum Costs {
    Same(u32),
    Each(Column<u32>),
}

impl Costs {
    /// Adds to those of the first `edges`.
    pub fn extend(&mut self, edges: usize, costs: &[u32], account: &Account) -> Result<(), Halt> {
        if let Self::Same(same) = self {
            *same = costs.first().filter(|_| edges == 0).copied().unwrap_or(*same);
            if costs.iter().fold(false, |differ, cost| differ | (cost != same)) {
                *self = Self::Each(Column::filled(edges, *same, account)?);
            }
        }
        match self {
            Self::Same(_) => Ok(()),
            Self::Each(each) => each.extend(costs.iter().copied(), account),
        }
    }

    #[inline(always)]
    pub fn of(&self, edge: usize) -> u32 {
        match self {
            Self::Same(cost) => *cost,
            Self::Each(each) => each[edge],
        }
    }
}

impl Network {
    pub fn new(words: usize) -> Self {
        let (ends, targets) = Default::default();
        Self { numbering: Numbering::new(words), layers: vec![0], ends, targets, costs: Costs::Same(1) }
    }

    pub fn nodes(&self) -> usize {
        self.numbering.len()
    }

    #[inline(always)]
    pub fn is_won(&self, node: usize) -> bool {
        self.numbering.first_word(node) & WON != 0
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> Range<usize> {
        match node {
            _ if node >= self.ends.len() => 0..0,
            0 => 0..self.ends[0] as usize,
            _ => self.ends[node - 1] as usize..self.ends[node] as usize,
        }
    }

    #[inline(always)]
    pub fn target(&self, edge: usize) -> usize {
        self.targets[edge] as usize
    }

    #[inline(always)]
    pub fn cost(&self, edge: usize) -> u64 {
        self.costs.of(edge).into()
    }

    pub fn hop(&self, from: usize, edge: usize) -> Hop {
        let (to, cost) = (self.target(edge), self.cost(edge));
        let mut state: Vec<u64> = self.numbering.state(to).collect();
        state[0] &= !WON;
        let is_twin = |other: &usize| (self.target(*other), self.cost(*other)) == (to, cost);
        Hop {
            state,
            won: self.is_won(to),
            cost,
            twin: (self.edges(from).start..edge).filter(is_twin).count(),
        }
    }

    /// A way from the start to `node` in the fewest moves.
    pub fn route_to(&self, mut node: usize) -> Vec<Hop> {
        let depth = self.layers.partition_point(|first| *first <= node) - 1;
        let mut route = Vec::new();
        for layer in self.layers[..=depth].windows(2).rev() {
            let mut edges =
                (layer[0]..layer[1]).flat_map(|from| self.edges(from).map(move |edge| (from, edge)));
            let (from, edge) =
                edges.find(|(_, edge)| self.target(*edge) == node).expect("a node has a parent");
            route.push(self.hop(from, edge));
            node = from;
        }
        route.reverse();
        route
    }
}
