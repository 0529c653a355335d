//! The search against a naive Dijkstra, and under limits.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::graph::{Builder, Graph, dijkstra};
use crate::ir::{Binary, FAULT, Instr, Operand};
use crate::search::{Budget, Cutoff, Ending, Request, Search, Space};

fn request<'a>(space: &'a Space, start: &'a [u64], budget: &'a Budget) -> Request<'a> {
    Request { space, start, bound: None, within: None, budget, started: Instant::now() }
}

/// The ending, and the count of states and a sample at each pause and at the end.
fn run_with_pauses(request: Request, mut limit: u64) -> (Ending, Vec<(u64, Vec<u64>)>) {
    let (mut search, mut pauses) = (Search::new(request), Vec::new());
    loop {
        let ending = search.run(limit);
        let states = search.progress().states;
        if ending != Ending::Cut(Cutoff::States) {
            assert!(search.growth().windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 <= pair[1].1));
            pauses.push((states, Vec::new()));
            return (ending, pauses);
        }
        assert!((limit..2 * limit + 70).contains(&states), "paused at {states} for {limit}");
        assert!(!search.sample(3).is_empty());
        pauses.push((states, search.sample(3)));
        limit = 3 * states;
    }
}

fn check_against_dijkstra(seed: u64, nodes: usize) {
    let rng = &mut Rng::with_seed(seed);
    let graph = Graph::random(rng, nodes);
    let distances = dijkstra(&graph.edges, [(0, 0)].into_iter());
    let least = graph.wins().filter_map(|(node, cost)| Some(distances[node]? + cost)).min();
    let within = rng.choice([None, None, least, least.map(|cost| cost.saturating_sub(1))]).unwrap();
    let (space, start, bound) = (graph.space(), graph.state(0), rng.bool().then(|| graph.bound(rng)));
    let (alone, together) = (Budget::default(), Budget::new(rng.usize(2..5), usize::MAX));
    let request = |budget| Request { bound: bound.as_ref(), within, ..request(&space, &start, budget) };

    let (ending, pauses) = run_with_pauses(request(&alone), u64::MAX);
    match (&ending, least.filter(|cost| *cost <= within.unwrap_or(u64::MAX))) {
        (Ending::Solved { cost, path }, Some(least)) => {
            let (last, paid) = graph.walk(path);
            assert_eq!((*cost, paid + graph.signals[last] as u64), (least, least), "seed {seed}");
        }
        (Ending::Unsolvable, None) if bound.is_none() && within.is_none() => {
            assert_eq!(pauses[0].0, distances.iter().flatten().count() as u64, "seed {seed}");
        }
        (Ending::Unsolvable, None) => {}
        (ending, least) => panic!("seed {seed}: {ending:?} for {least:?}"),
    }
    let limit = rng.u64(1..50);
    let paused = run_with_pauses(request(&alone), limit);
    assert_eq!((&paused.0, paused.1.last()), (&ending, pauses.last()), "seed {seed}");
    if nodes > 1000 || seed.is_multiple_of(10) {
        assert_eq!(run_with_pauses(request(&together), limit), paused, "seed {seed}");
    }
}

#[test]
fn small_graphs_agree_with_dijkstra() {
    (0..1500).for_each(|seed| check_against_dijkstra(seed, 1 + seed as usize % 200));
}

#[test]
fn large_graphs_agree_with_dijkstra_on_any_number_of_threads() {
    (0..24).for_each(|seed| check_against_dijkstra(seed, 40_000));
}

#[test]
fn a_fault_before_the_cheapest_win_is_reported_by_a_cheapest_path() {
    let mut faults = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut graph = Graph::random(rng, 300);
        (0..3).for_each(|_| graph.signals[rng.usize(..300)] = FAULT);
        let distances = dijkstra(&graph.edges, [(0, 0)].into_iter());
        let nearest =
            (0..300).filter(|node| graph.signals[*node] == FAULT).filter_map(|n| distances[n]).min();
        let (space, start) = (graph.space(), graph.state(0));
        let run =
            |threads| Search::new(request(&space, &start, &Budget::new(threads, usize::MAX))).run(u64::MAX);
        match run(1) {
            Ending::Fault { path } => {
                let (last, paid) = graph.walk(&path);
                assert_eq!((graph.signals[last], Some(paid)), (FAULT, nearest), "seed {seed}");
                assert!(seed % 8 != 0 || run(3) == Ending::Fault { path });
                faults += 1;
            }
            Ending::Solved { cost, .. } => {
                let step = graph.uniform_cost.map_or(0, u64::from);
                assert!(nearest.is_none_or(|nearest| cost <= nearest + step), "seed {seed}");
            }
            ending => assert_eq!((ending, nearest), (Ending::Unsolvable, None), "seed {seed}"),
        }
    }
    assert!(faults > 50);
}

/// A binary tree whose states never share an entry, with a win at the last node of depth `depth`.
fn tree(depth: u32) -> Space {
    let mut code = Builder::default();
    let state = code.input(0);
    let left = code.op(Binary::Shl, state, 1);
    let right = code.op(Binary::Or, left, 64);
    code.0.body.extend([left, right].map(|child| Instr::Emit { when: Operand::Const(1), row: vec![child] }));
    let when = code.op(Binary::Eq, state, ((2i64 << depth) - 1) * 64);
    code.0.body.push(Instr::Signal { when, value: Operand::Const(1) });
    Space { words: 1, first_word_bits: 60, uniform_cost: Some(1), successors: code.finish(1, 1) }
}

#[test]
fn a_memory_limit_is_kept_and_leaves_a_true_bound() {
    let (space, budget) = (tree(50), Budget::new(2, 6 << 20));
    let mut search = Search::new(request(&space, &[64], &budget));
    assert_eq!(search.run(u64::MAX), Ending::Cut(Cutoff::Memory));
    let progress = search.progress();
    assert!(progress.bytes <= 6 << 20 && progress.states > 100_000, "{progress:?}");
    assert_eq!(progress.at_least, u64::from(progress.states.ilog2()));
}

#[test]
fn levels_that_fit_alone_fit_side_by_side() {
    let space = tree(15);
    let solve = |budget: &Budget| Search::new(request(&space, &[64], budget)).run(u64::MAX);
    let fits = |bytes: &usize| matches!(solve(&Budget::new(1, *bytes)), Ending::Solved { cost: 16, .. });
    let budget = Budget::new(1, (8..40).map(|quarters| quarters << 18).find(fits).unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(matches!(solve(&budget), Ending::Solved { cost: 16, .. })));
        }
    });
}

#[test]
fn a_timeout_and_a_cancellation_end_an_endless_search() {
    let (space, mut budget) = (tree(50), Budget::default());
    budget.timeout = Some(Duration::from_millis(5));
    assert_eq!(Search::new(request(&space, &[64], &budget)).run(u64::MAX), Ending::Cut(Cutoff::Time));
    let cancel = budget.cancel.clone();
    budget.timeout = None;
    budget.on_progress = Some(std::sync::Arc::new(move |_| cancel.store(true, Relaxed)));
    assert_eq!(Search::new(request(&space, &[64], &budget)).run(u64::MAX), Ending::Cut(Cutoff::Cancelled));
}
