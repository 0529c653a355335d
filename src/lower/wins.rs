//! Wins are rare, so all moves' tests for one stand together, behind a cheaper test that mostly fails.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::ir::{Binary, FALSE, Graph, Op, Outlet, TRUE, Unary, Val, bits_for, low_bits};

/// Goals with more parts than this, over all moves, are not taken apart.
const MOST_PARTS: usize = 1 << 20;

pub struct Win {
    pub when: Val,
    pub wins: Val,
    pub cost: Val,
}

/// `old_goal` is the goal, of the state before the move.
pub fn outlets(graph: &mut Graph, mut wins: Vec<Win>, old_goal: Val) -> Vec<Outlet> {
    wins.retain(|win| win.wins != FALSE);
    let is_near =
        few_parts_fail(graph, &wins, old_goal).or_else(|| count_is_near(graph, &wins)).unwrap_or(TRUE);
    let mut by_cost = BTreeMap::<_, Vec<_>>::new();
    wins.iter().for_each(|win| by_cost.entry(win.cost).or_default().push(graph.and(win.when, win.wins)));
    let outlets = by_cost.into_iter().map(|(cost, wins)| {
        let any = wins.into_iter().fold(FALSE, |earlier, wins| graph.or(earlier, wins));
        Outlet { when: is_near, row: None, signal: Some((any, cost)) }
    });
    outlets.collect()
}

/// The parts of the goal that a winning move leaves alone must hold already.
fn few_parts_fail(graph: &mut Graph, wins: &[Win], old_goal: Val) -> Option<Val> {
    let parts = Some(graph.conjuncts(old_goal)).filter(|parts| parts.len() * wins.len() <= MOST_PARTS)?;
    let is_old: FxHashSet<_> = parts.iter().collect();
    let kept =
        wins.iter().map(|win| graph.conjuncts(win.wins).iter().filter(|part| is_old.contains(part)).count());
    let (fewest, holding) = (kept.min().filter(|&fewest| fewest > 1)?, graph.sum(&parts));
    Some(graph.le(fewest as i64, holding))
}

/// Where each move wins by leaving a word with some number of bits, and clears only a few of them.
fn count_is_near(graph: &mut Graph, wins: &[Win]) -> Option<Val> {
    let limits = wins.iter().map(|win| {
        let Op::Binary(Binary::Eq, count, Val::Const(mut most)) = graph.op(win.wins)? else { return None };
        let Op::Unary(Unary::CountOnes, mut word) = graph.op(count)? else { return None };
        while let Some(Op::Binary(op @ (Binary::And | Binary::Or), earlier, Val::Const(mask))) =
            graph.op(word)
        {
            let bits = Some(graph.range(earlier)).filter(|range| range.lo >= 0 && graph.is_sure(earlier))?.hi;
            let cleared = if op == Binary::And { !mask & low_bits(bits_for(bits as u64 + 1)) } else { 0 };
            (word, most) = (earlier, most + i64::from(cleared.count_ones()));
        }
        Some((word, most))
    });
    let limits: Vec<_> = limits.collect::<Option<_>>()?;
    let &(word, most) =
        limits.iter().max().filter(|(word, _)| limits.iter().all(|other| other.0 == *word))?;
    let count = graph.unary(Unary::CountOnes, word);
    Some(graph.le(count, most))
}
