//! The shortest solutions: the walks from the start on which every move brings a win nearer by all
//! that it costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fmt;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::distances::Distances;
use super::network::{Hop, Network};
use crate::search::bank::Halt;
use crate::search::column::Column;
use crate::search::resources::Resources;

/// An exact number of solutions, however large. It displays as its digits, or as `infinite`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count(Option<BigUint>);

impl Count {
    pub(crate) const ZERO: Self = Self(Some(BigUint::ZERO));

    /// Whether a loop of moves that cost nothing lies on the way.
    pub fn is_infinite(&self) -> bool {
        self.0.is_none()
    }

    /// The number, if it is small enough.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.as_ref()?.try_into().ok()
    }

    /// How many binary digits it has.
    pub(crate) fn bits(&self) -> Option<u64> {
        self.0.as_ref().map(BigUint::bits)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(number) => number.fmt(f),
            None => f.write_str("infinite"),
        }
    }
}

/// The edges by which a shortest solution may leave `node`.
fn best_edges(network: &Network, distances: &Distances, node: usize) -> impl Iterator<Item = usize> {
    let left = distances.of(node).filter(|_| !network.is_won(node)).map(|distance| distance.cost);
    network.edges(node).filter(move |edge| {
        distances.of(network.target(*edge)).is_some_and(|rest| Some(network.cost(*edge) + rest.cost) == left)
    })
}

/// Passes counts along the best edges. A node is done once all that lead to it are, so only a thin
/// front holds numbers at any time, and a node that is never done lies on or behind a loop.
pub fn count(network: &Network, distances: &Distances, resources: &mut Resources) -> Result<Count, Halt> {
    if distances.of(0).is_none() {
        return Ok(Count::ZERO);
    }
    let (mut awaited, nodes) = arrivals(network, distances, resources)?;
    let mut ways = FxHashMap::from_iter([(0, BigUint::from(1u8))]);
    let mut ready = VecDeque::from_iter((awaited[0] == 0).then_some(0));
    let (mut total, mut done) = (BigUint::ZERO, 0);
    while let Some(node) = ready.pop_front() {
        let here = ways.remove(&node).expect("a node is ready only once it has been reached");
        if done % 1024 == 0 {
            resources.check()?;
            resources.account.hold(ways.capacity() * (96 + here.bits() as usize / 8))?;
        }
        for target in best_edges(network, distances, node).map(|edge| network.target(edge)) {
            *ways.entry(target).or_default() += &here;
            awaited[target] -= 1;
            ready.extend((awaited[target] == 0).then_some(target));
        }
        if network.is_won(node) {
            total += here;
        }
        done += 1;
    }
    Ok(Count((done == nodes).then_some(total)))
}

/// How many best edges from the start lead to each node, and how many nodes they reach.
fn arrivals(
    network: &Network,
    distances: &Distances,
    resources: &Resources,
) -> Result<(Column<u32>, usize), Halt> {
    let mut arrivals = Column::filled(network.nodes(), 0, &resources.account)?;
    let (mut queue, mut nodes) = (VecDeque::from([0]), 0);
    while let Some(node) = queue.pop_front() {
        resources.check_at(nodes)?;
        nodes += 1;
        for target in best_edges(network, distances, node).map(|edge| network.target(edge)) {
            arrivals[target] += 1;
            queue.extend((arrivals[target] == 1 && target != 0).then_some(target));
        }
    }
    Ok((arrivals, nodes))
}

/// A walk from the start: an earlier one and one more edge.
#[derive(Clone, Copy, Default)]
struct Walk {
    earlier: usize,
    edge: usize,
    node: usize,
    moves: u32,
}

/// Always extends the walk that can end in the fewest moves, the newest first, so each solution
/// costs only its own length.
pub fn list(network: &Network, distances: &Distances) -> impl Iterator<Item = Vec<Hop>> {
    let mut walks = vec![Walk::default()];
    let mut queue = BinaryHeap::from_iter(distances.of(0).map(|distance| (Reverse(distance.moves), 0)));
    std::iter::from_fn(move || {
        loop {
            let (_, index) = queue.pop()?;
            let Walk { node, moves, .. } = walks[index];
            if network.is_won(node) {
                return Some(hops(network, &walks, index));
            }
            for edge in Vec::from_iter(best_edges(network, distances, node)).into_iter().rev() {
                let node = network.target(edge);
                queue.push((Reverse(moves + 1 + distances.of(node)?.moves), walks.len()));
                walks.push(Walk { earlier: index, edge, node, moves: moves + 1 });
            }
        }
    })
}

fn hops(network: &Network, walks: &[Walk], last: usize) -> Vec<Hop> {
    let chain = std::iter::successors(Some(walks[last]), |walk| Some(walks[walk.earlier]));
    let hop = |walk: Walk| network.hop(walks[walk.earlier].node, walk.edge);
    let mut hops: Vec<Hop> = chain.take(walks[last].moves as usize).map(hop).collect();
    hops.reverse();
    hops
}
