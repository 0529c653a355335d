//! The cost from each entry of a pattern to a win, found by searching its graph backwards.

use std::collections::BTreeMap;

use super::abstraction::EDGE_BITS;
use super::pattern::Pattern;
use crate::exec::{Backend, Machine, Output};
use crate::ir::{Code, Table};
use crate::lower::model::Family;
use crate::search::Halt;

/// How many states go to the machine at once.
const BATCH: usize = 1024;
/// A longer distance counts as this one.
const FURTHEST: u32 = 1 << 24;
const UNREACHED: u32 = u32::MAX;
/// What an edge takes while a table is built, with room for a list to grow.
const EDGE_BYTES: usize = 20;

#[derive(Clone)]
pub struct Distances {
    pub values: Table,
    /// The value of the entries from which no win is left, if there are any. It is the highest.
    pub dead: Option<i64>,
    /// It says more than that a win takes a move.
    pub is_telling: bool,
}

/// One thing for the moves at their whole costs, and one for when only those that move the pattern's own
/// pieces are charged.
#[derive(Clone, Copy, PartialEq)]
pub struct ByCharge<T> {
    pub whole: T,
    pub charged: T,
}

pub type Wanted = ByCharge<bool>;
pub type Tables = ByCharge<Option<Distances>>;

impl Tables {
    /// With the narrow copy that a machine makes.
    pub fn bytes(&self) -> usize {
        self.whole.iter().chain(&self.charged).map(|table| 10 * table.values.len()).sum()
    }
}

/// Edges by the entry at one end: the other end, and `2 * cost + charged`.
#[derive(Default)]
struct Edges {
    /// Where each entry's edges begin, and then where the last one's end.
    starts: Vec<u32>,
    others: Vec<u32>,
    prices: Vec<u16>,
}

/// `hold` is told now and then how many bytes the work takes, and may end it.
pub fn build(
    code: Code,
    pattern: &Pattern,
    families: &[Family],
    wanted: Wanted,
    hold: &mut dyn FnMut(usize) -> Result<(), Halt>,
) -> Result<Tables, Halt> {
    let (forward, states) = edges(code, pattern, families, hold)?;
    let backward = forward.reversed();
    Ok(Tables {
        whole: wanted.whole.then(|| distances(&backward, &states, |price| price / 2)),
        charged: wanted.charged.then(|| distances(&backward, &states, |price| price / 2 * (price % 2))),
    })
}

/// Also gives the entries that stand for a state.
fn edges(
    code: Code,
    pattern: &Pattern,
    families: &[Family],
    hold: &mut dyn FnMut(usize) -> Result<(), Halt>,
) -> Result<(Edges, Vec<u32>), Halt> {
    let (strides, width) = (pattern.strides(families), pattern.families.len());
    let (mut rows, mut states) = (Vec::new(), Vec::new());
    pattern.each_state(families, &mut |values| {
        rows.extend(values.iter().map(|&value| value as u32));
        states.push(values.iter().zip(&strides).map(|(value, stride)| value * stride).sum::<u64>() as u32);
    });
    // A fork that no position matches may put a piece where it cannot be. Such an edge leads past the win.
    let nowhere = strides[width] + 1;
    let machine = Machine::new(code, Backend::Auto);
    let (mut scratch, mut output, mut edges) = (machine.scratch(), Output::default(), Edges::default());
    for (rows, states) in rows.chunks(BATCH * width).zip(states.chunks(BATCH)) {
        hold(edges.others.len() * EDGE_BYTES + strides[width] as usize * (28 + 4 * width))?;
        machine.run(&mut scratch, &rows.iter().map(|&value| value.into()).collect::<Vec<_>>(), &mut output);
        let first = edges.others.len() as u32;
        for (&state, &start) in states.iter().zip([0].iter().chain(&output.ends)) {
            edges.starts.resize(state as usize + 1, first + start);
        }
        edges.others.extend(output.rows.iter().map(|edge| (edge >> EDGE_BITS).min(nowhere) as u32));
        edges.prices.extend(output.rows.iter().map(|&edge| edge as u16));
    }
    edges.starts.resize(strides[width] as usize + 2, edges.others.len() as u32);
    Ok((edges, states))
}

impl Edges {
    fn reversed(self) -> Self {
        let (mut starts, count) = (vec![0; self.starts.len()], self.others.len());
        self.others.iter().for_each(|&to| starts[to as usize] += 1);
        (1..starts.len()).for_each(|entry| starts[entry] += starts[entry - 1]);
        let (mut others, mut prices) = (vec![0; count], vec![0; count]);
        for (ends, from) in self.starts.windows(2).zip(0..) {
            for edge in ends[0] as usize..ends[1] as usize {
                let place = &mut starts[self.others[edge] as usize];
                *place -= 1;
                (others[*place as usize], prices[*place as usize]) = (from, self.prices[edge]);
            }
        }
        Self { starts, others, prices }
    }
}

/// Dijkstra's search from the last entry, which stands for a win.
fn distances(backward: &Edges, states: &[u32], cost: impl Fn(u16) -> u16) -> Distances {
    let goal = backward.starts.len() - 2;
    let mut found = vec![UNREACHED; goal + 1];
    found[goal] = 0;
    let (mut queue, mut furthest) = (BTreeMap::from([(0, vec![goal as u32])]), 0);
    while let Some((distance, entries)) = queue.pop_first() {
        for entry in entries.into_iter().map(|entry| entry as usize) {
            if found[entry] < distance {
                continue;
            }
            furthest = distance;
            for edge in backward.starts[entry] as usize..backward.starts[entry + 1] as usize {
                let (from, through) =
                    (backward.others[edge], FURTHEST.min(distance + u32::from(cost(backward.prices[edge]))));
                if through < found[from as usize] {
                    found[from as usize] = through;
                    queue.entry(through).or_default().push(from);
                }
            }
        }
    }
    let dead =
        states.iter().any(|&state| found[state as usize] == UNREACHED).then_some(i64::from(furthest) + 1);
    let value = |&distance: &u32| if distance == UNREACHED { dead.unwrap_or(0) } else { distance.into() };
    let nearest = states.iter().map(|&state| found[state as usize]).min().unwrap_or(0);
    let is_telling = dead.is_some() || furthest > nearest.min(1);
    Distances { values: found[..goal].iter().map(value).collect(), dead, is_telling }
}
