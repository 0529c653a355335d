//! Random graphs as code, and naive answers about them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::exec::{Backend, Machine};
use crate::ir::{Binary, Code, Instr, Operand};
use crate::search::{DEAD, Space};

pub const DEGREE: usize = 4;
pub const NONE: i64 = -2;

/// Node 0 is the start. A node's state is its number, spread over the words in some way.
pub struct Graph {
    pub edges: Vec<Vec<(usize, u64)>>,
    /// The cost of each node's winning move, or a fault, or [`NONE`].
    pub signals: Vec<i64>,
    pub uniform_cost: Option<u32>,
    words: usize,
    /// How many of the number's bits are in the first word, if there are more words.
    low_bits: u32,
    /// How far the number is shifted up in the first word.
    shift: u32,
}

#[derive(Default)]
pub struct Builder(pub Code);

impl Builder {
    pub fn set(&mut self, instr: impl FnOnce(u32) -> Instr) -> Operand {
        self.0.body.push(instr(self.0.registers as u32));
        self.0.registers += 1;
        Operand::Reg(self.0.registers as u32 - 1)
    }

    pub fn input(&mut self, word: usize) -> Operand {
        self.set(|to| Instr::Input { to, word: word as u32 })
    }

    pub fn op(&mut self, op: Binary, a: Operand, b: impl TryInto<i64>) -> Operand {
        self.join(op, a, Operand::Const(b.try_into().ok().unwrap()))
    }

    pub fn join(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.set(|to| Instr::Binary { to, op, a, b })
    }

    pub fn look_up(&mut self, values: impl Iterator<Item = i64>, index: Operand) -> Operand {
        self.0.tables.push(values.collect());
        let table = self.0.tables.len() as u32 - 1;
        self.set(|to| Instr::Lookup { to, table, index })
    }

    pub fn finish(self, inputs: usize, outputs: usize) -> Machine {
        Machine::new(Code { inputs, outputs, ..self.0 }, Backend::Interpreter)
    }
}

impl Graph {
    pub fn random(rng: &mut Rng, nodes: usize) -> Self {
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

    pub fn state(&self, node: usize) -> Vec<u64> {
        let mut state = vec![u64::MAX; self.words];
        state[self.words - 1] = node as u64 >> self.low_bits;
        state[0] = (node as u64 % (1 << self.low_bits)) << self.shift;
        state
    }

    pub fn node(&self, state: &[u64]) -> usize {
        let high = if self.words == 1 { 0 } else { state[self.words - 1] << self.low_bits };
        (high | state[0] >> self.shift) as usize
    }

    pub fn read_node(&self, code: &mut Builder) -> Operand {
        let (first, last) = (code.input(0), code.input(self.words - 1));
        let (low, high) =
            (code.op(Binary::Shr, first, self.shift), code.op(Binary::Shl, last, self.low_bits));
        if self.words == 1 { low } else { code.join(Binary::Or, low, high) }
    }

    pub fn space(&self) -> Space {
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
    pub fn bound(&self, rng: &mut Rng) -> Machine {
        let (divisor, cap) = (rng.u64(1..4), [3, 10, DEAD - 1][rng.usize(..3)]);
        let dead = if rng.bool() { DEAD } else { cap };
        let bounds = dijkstra(&reversed(&self.edges), self.wins());
        let mut code = Builder::default();
        let node = self.read_node(&mut code);
        let bound =
            code.look_up(bounds.iter().map(|h| h.map_or(dead, |h| (h / divisor).min(cap)) as i64), node);
        code.0.body.push(Instr::Emit { when: Operand::Const(1), row: vec![bound] });
        code.finish(self.words, 1)
    }

    pub fn wins(&self) -> impl Iterator<Item = (usize, u64)> {
        self.signals.iter().enumerate().filter_map(|(node, cost)| Some((node, u64::try_from(*cost).ok()?)))
    }

    /// The last node of a path and the least that it can have cost. Panics unless it is a path from the start.
    pub fn walk(&self, path: &[Vec<u64>]) -> (usize, u64) {
        assert_eq!(path[0], self.state(0));
        path[1..].iter().fold((0, 0), |(from, paid), state| {
            let costs =
                self.edges[from].iter().filter(|edge| self.state(edge.0) == *state).map(|edge| edge.1);
            (self.node(state), paid + costs.min().expect("an edge"))
        })
    }
}

pub fn reversed(edges: &[Vec<(usize, u64)>]) -> Vec<Vec<(usize, u64)>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, edges) in edges.iter().enumerate() {
        edges.iter().for_each(|&(to, cost)| reversed[to].push((from, cost)));
    }
    reversed
}

pub fn dijkstra(
    edges: &[Vec<(usize, u64)>],
    sources: impl Iterator<Item = (usize, u64)>,
) -> Vec<Option<u64>> {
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
