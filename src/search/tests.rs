//! The search against a naive Dijkstra, on random graphs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::{Budget, Cutoff, DEAD, Ending, FAULT, Request, Search, Space};
use crate::exec::{Backend, Machine};
use crate::ir::{Binary, Code, Instr, Operand};

const DEGREE: usize = 4;
const NONE: i64 = -2;

/// Node 0 is the start. A node's state is its number, spread over the words in some way.
struct Graph {
    edges: Vec<Vec<(usize, u64)>>,
    /// The cost of each node's winning move, or [`FAULT`], or [`NONE`].
    signals: Vec<i64>,
    uniform_cost: Option<u32>,
    words: usize,
    /// How many of the number's bits are in the first word, if there are more words.
    low_bits: u32,
    /// How far the number is shifted up in the first word.
    shift: u32,
}

#[derive(Default)]
struct Builder(Code);

impl Builder {
    fn set(&mut self, instr: impl FnOnce(u32) -> Instr) -> Operand {
        self.0.body.push(instr(self.0.registers as u32));
        self.0.registers += 1;
        Operand::Reg(self.0.registers as u32 - 1)
    }

    fn input(&mut self, word: usize) -> Operand {
        self.set(|to| Instr::Input { to, word: word as u32 })
    }

    fn op(&mut self, op: Binary, a: Operand, b: impl TryInto<i64>) -> Operand {
        self.join(op, a, Operand::Const(b.try_into().ok().unwrap()))
    }

    fn join(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.set(|to| Instr::Binary { to, op, a, b })
    }

    fn look_up(&mut self, values: impl Iterator<Item = i64>, index: Operand) -> Operand {
        self.0.tables.push(values.collect());
        let table = self.0.tables.len() as u32 - 1;
        self.set(|to| Instr::Lookup { to, table, index })
    }

    fn finish(self, inputs: usize, outputs: usize) -> Machine {
        Machine::new(Code { inputs, outputs, ..self.0 }, Backend::Interpreter)
    }
}

impl Graph {
    fn random(rng: &mut Rng, nodes: usize) -> Self {
        let uniform_cost = rng.bool().then(|| rng.u32(1..4));
        let costs = [0..2, 0..4, 1..10, 0..1_000_000_000][rng.usize(..4)].clone();
        let cost = |rng: &mut Rng| uniform_cost.map_or_else(|| rng.u64(costs.clone()), u64::from);
        let reach = if rng.bool() { nodes } else { 1 + nodes / 20 };
        let edges = (0..nodes).map(|from| {
            let degree = rng.usize(..=DEGREE).max(rng.usize(..=DEGREE));
            (0..degree).map(|_| ((from + rng.usize(..=reach)) % nodes, cost(rng))).collect()
        });
        let edges = edges.collect();
        let mut signals = vec![NONE; nodes];
        for _ in 0..rng.usize(..4) {
            signals[rng.usize(..nodes)] = cost(rng) as i64;
        }
        let words = [1, 1, 1, 2, 3, 9][rng.usize(..6)];
        let low_bits = if words == 1 { nodes.ilog2() + 1 } else { rng.u32(..8) };
        let shift = [0, 0, rng.u32(..12), rng.u32(..=63 - low_bits), 63 - low_bits][rng.usize(..5)];
        Self { edges, signals, uniform_cost, words, low_bits, shift }
    }

    fn state(&self, node: usize) -> Vec<u64> {
        let mut state = vec![u64::MAX; self.words];
        state[self.words - 1] = node as u64 >> self.low_bits;
        state[0] = (node as u64 % (1 << self.low_bits)) << self.shift;
        state
    }

    fn node(&self, state: &[u64]) -> usize {
        let high = if self.words == 1 { 0 } else { state[self.words - 1] << self.low_bits };
        (high | state[0] >> self.shift) as usize
    }

    fn read_node(&self, code: &mut Builder) -> Operand {
        let (first, last) = (code.input(0), code.input(self.words - 1));
        let (low, high) =
            (code.op(Binary::Shr, first, self.shift), code.op(Binary::Shl, last, self.low_bits));
        if self.words == 1 { low } else { code.join(Binary::Or, low, high) }
    }

    fn space(&self) -> Space {
        let mut code = Builder::default();
        let node = self.read_node(&mut code);
        for index in 0..DEGREE {
            let edges = || self.edges.iter().map(move |edges| edges.get(index));
            let when = code.look_up(edges().map(|edge| edge.is_some().into()), node);
            let states: Vec<_> = edges().map(|edge| self.state(edge.map_or(0, |edge| edge.0))).collect();
            let mut row: Vec<_> = (0..self.words)
                .map(|word| code.look_up(states.iter().map(|s| s[word] as i64), node))
                .collect();
            if self.uniform_cost.is_none() {
                row.push(code.look_up(edges().map(|edge| edge.map_or(0, |edge| edge.1 as i64)), node));
            }
            code.0.body.push(Instr::Emit { when, row });
        }
        let value = code.look_up(self.signals.iter().copied(), node);
        let when = code.op(Binary::Ne, value, NONE);
        code.0.body.push(Instr::Signal { when, value });
        let successors = code.finish(self.words, self.words + usize::from(self.uniform_cost.is_none()));
        let first_word_bits = self.low_bits + self.shift;
        Space { words: self.words, first_word_bits, uniform_cost: self.uniform_cost, successors }
    }

    /// A fraction of the true distance, capped: both keep it consistent.
    fn bound(&self, rng: &mut Rng) -> Machine {
        let mut reversed = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|&(to, cost)| reversed[to].push((from, cost)));
        }
        let (divisor, cap) = (rng.u64(1..4), [3, 10, DEAD - 1][rng.usize(..3)]);
        let dead = if rng.bool() { DEAD } else { cap };
        let bounds = dijkstra(&reversed, self.wins());
        let mut code = Builder::default();
        let node = self.read_node(&mut code);
        let bound =
            code.look_up(bounds.iter().map(|h| h.map_or(dead, |h| (h / divisor).min(cap)) as i64), node);
        code.0.body.push(Instr::Emit { when: Operand::Const(1), row: vec![bound] });
        code.finish(self.words, 1)
    }

    fn wins(&self) -> impl Iterator<Item = (usize, u64)> {
        self.signals.iter().enumerate().filter_map(|(node, cost)| Some((node, u64::try_from(*cost).ok()?)))
    }

    /// The last node of a path and the least that it can have cost. Panics unless it is a path from the start.
    fn walk(&self, path: &[Vec<u64>]) -> (usize, u64) {
        assert_eq!(path[0], self.state(0));
        path[1..].iter().fold((0, 0), |(from, paid), state| {
            let costs =
                self.edges[from].iter().filter(|edge| self.state(edge.0) == *state).map(|edge| edge.1);
            (self.node(state), paid + costs.min().expect("an edge"))
        })
    }
}

fn dijkstra(edges: &[Vec<(usize, u64)>], sources: impl Iterator<Item = (usize, u64)>) -> Vec<Option<u64>> {
    let mut distances = vec![None; edges.len()];
    let mut queue: BinaryHeap<_> = sources.map(|(node, cost)| Reverse((cost, node))).collect();
    while let Some(Reverse((paid, node))) = queue.pop() {
        if distances[node].is_none() {
            distances[node] = Some(paid);
            queue.extend(edges[node].iter().map(|&(to, cost)| Reverse((paid + cost, to))));
        }
    }
    distances
}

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
