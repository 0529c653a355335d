//! Sorting networks, which put a group's records in order with no branch.

use crate::ir::{FALSE, Graph, Val, bits_for};
use crate::lower::Few;

/// Words that are compared first to last.
pub type Record = Few<Val, 1>;

/// Merges `changed` into `sorted`.
pub fn merge(graph: &mut Graph, mut sorted: Vec<Record>, changed: Vec<Record>) -> Vec<Record> {
    let total = sorted.len() + changed.len();
    if changed.len() > bits_for(total as u64) as usize {
        sorted.extend(changed);
        batcher(total, |low, high| order(graph, &mut sorted, low, high));
        return sorted;
    }
    for record in changed {
        sorted.push(record);
        (1..sorted.len()).rev().for_each(|high| order(graph, &mut sorted, high - 1, high));
    }
    sorted
}

/// Sorts records of which all but one, which may be any, are in order.
pub fn resettle(graph: &mut Graph, mut records: Vec<Record>) -> Vec<Record> {
    let count = records.len();
    (1..count).chain((1..count - 1).rev()).for_each(|high| order(graph, &mut records, high - 1, high));
    records
}

/// Visits the comparisons of Batcher's merge exchange (Knuth, algorithm 5.2.2M).
fn batcher(count: usize, mut compare: impl FnMut(usize, usize)) {
    let top = count.next_power_of_two() / 2;
    let mut p = top;
    while p > 0 {
        let (mut q, mut r, mut distance) = (top, 0, p);
        loop {
            (0..count - distance).filter(|low| low & p == r).for_each(|low| compare(low, low + distance));
            if q == p {
                break;
            }
            (distance, q, r) = (q - p, q / 2, p);
        }
        p /= 2;
    }
}

fn order(graph: &mut Graph, records: &mut [Record], low: usize, high: usize) {
    let Ok([low, high]) = records.get_disjoint_mut([low, high]) else { return };
    if let ([a], [b]) = (&mut low[..], &mut high[..]) {
        (*a, *b) = (graph.min(*a, *b), graph.max(*a, *b));
        return;
    }
    let swaps = low.iter().zip(high.iter()).rev().fold(FALSE, |later, (&a, &b)| {
        let (equal, greater) = (graph.eq(a, b), graph.lt(b, a));
        graph.select(equal, later, greater)
    });
    for (a, b) in low.iter_mut().zip(high) {
        (*a, *b) = (graph.select(swaps, *b, *a), graph.select(swaps, *a, *b));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_network_sorts_every_list_of_bits() {
        for count in 0..12 {
            for bits in 0..1u32 << count {
                let mut list: Vec<_> = (0..count).map(|place| bits >> place & 1).collect();
                super::batcher(count, |a, b| {
                    (list[a], list[b]) = (list[a].min(list[b]), list[a].max(list[b]))
                });
                assert!(list.is_sorted(), "{bits:b}");
            }
        }
    }
}
