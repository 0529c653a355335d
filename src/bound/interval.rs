//! Evaluates a graph with some inputs unknown. Each node becomes the two ends of what it may be, as
//! values of a new graph whose inputs are the known ones.

use rustc_hash::FxHashMap;

use crate::ir::{Binary, FALSE, Graph, NodeId, Op, Range, TableRef, Val};

/// Most of what is evaluated turns out not to be needed, so long tables are not worth combining.
const MOST_FUSED: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub lo: Val,
    pub hi: Val,
}

impl Interval {
    pub fn only(value: Val) -> Self {
        Self { lo: value, hi: value }
    }

    pub fn is_exact(self) -> bool {
        self.lo == self.hi
    }
}

impl From<Range> for Interval {
    fn from(range: Range) -> Self {
        Self { lo: range.lo.into(), hi: range.hi.into() }
    }
}

pub struct Intervals<'a> {
    pub source: &'a Graph,
    pub graph: Graph,
    /// For each node of the source.
    pub of_node: Vec<Interval>,
    tables: FxHashMap<TableRef, TableRef>,
}

impl<'a> Intervals<'a> {
    pub fn new(source: &'a Graph) -> Self {
        let mut graph = Graph::with_capacity(256);
        graph.tables.most_fused = Some(MOST_FUSED);
        Self { source, graph, of_node: Vec::new(), tables: FxHashMap::default() }
    }

    pub fn forget(&mut self) {
        self.of_node.clear();
        self.of_node.extend(self.source.nodes.iter().map(|node| Interval::from(node.range)));
    }

    pub fn of(&self, value: Val) -> Interval {
        match value {
            Val::Node(id) => self.of_node[id as usize],
            Val::Const(_) => Interval::only(value),
        }
    }

    /// Whether more is known of a value than its range.
    pub fn is_informed(&self, value: Val) -> bool {
        matches!(value, Val::Node(_)) && self.of(value) != self.source.range(value).into()
    }

    /// A node's interval, from those of its operands. Nothing is known of what a loop gives.
    pub fn evaluate(&mut self, id: NodeId) -> Interval {
        let node = self.source.nodes[id as usize];
        let found = match node.op {
            Op::Unary(op, a) => self.exact(a).map(|a| Interval::only(self.graph.unary(op, a))),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Select(when, then, otherwise) => {
                Some(self.select(self.of(when), self.of(then), self.of(otherwise)))
            }
            Op::Lookup(table, index) => {
                self.exact(index).map(|index| Interval::only(self.lookup(table, index)))
            }
            Op::Narrow(value, range) => {
                let Interval { lo, hi } = self.of(value);
                Some(Interval { lo: self.clamp(lo, range), hi: self.clamp(hi, range) })
            }
            _ => None,
        };
        found.unwrap_or(node.range.into())
    }

    fn exact(&self, value: Val) -> Option<Val> {
        Some(self.of(value)).filter(|interval| interval.is_exact()).map(|interval| interval.lo)
    }

    /// A promised range holds only where a value matters. Here it must hold everywhere, since unknown
    /// values are taken to lie in theirs.
    fn clamp(&mut self, value: Val, range: Range) -> Val {
        let above = self.graph.max(value, range.lo);
        self.graph.min(above, range.hi)
    }

    fn lookup(&mut self, table: TableRef, index: Val) -> Val {
        let values = self.source.tables.values(table);
        let own = *self.tables.entry(table).or_insert_with(|| self.graph.tables.add(values.clone()));
        let index = self.clamp(index, Range::new(0, values.len() as i64 - 1));
        self.graph.lookup(own, index)
    }

    fn select(&mut self, when: Interval, then: Interval, otherwise: Interval) -> Interval {
        let graph = &mut self.graph;
        let mut end = |op, then, otherwise| {
            let [if_must, if_may] = [when.lo, when.hi].map(|when| graph.select(when, then, otherwise));
            graph.binary(op, if_must, if_may)
        };
        Interval { lo: end(Binary::Min, then.lo, otherwise.lo), hi: end(Binary::Max, then.hi, otherwise.hi) }
    }

    fn binary(&mut self, op: Binary, a: Val, b: Val) -> Option<Interval> {
        use Binary::*;
        let (ranges, (a, b)) = ([a, b].map(|value| self.source.range(value)), (self.of(a), self.of(b)));
        let graph = &mut self.graph;
        if a.is_exact() && b.is_exact() {
            return Some(Interval::only(graph.binary(op, a.lo, b.lo)));
        }
        let within = |outer: Range| ranges.iter().all(|&range| outer.covers(range));
        let (are_bool, cannot_wrap) = (within(Range::BOOL), within(Range::I32));
        let grows_with_both = match op {
            Min | Max => true,
            And | Or => are_bool,
            Add => cannot_wrap,
            Mul => cannot_wrap && within(Range::NATURAL),
            Shl => cannot_wrap && within(Range::NATURAL) && ranges[1].hi < 32,
            _ => false,
        };
        let (lo, hi) = match op {
            _ if grows_with_both => (graph.binary(op, a.lo, b.lo), graph.binary(op, a.hi, b.hi)),
            Sub if cannot_wrap => (graph.sub(a.lo, b.hi), graph.sub(a.hi, b.lo)),
            Lt | Le => (graph.binary(op, a.hi, b.lo), graph.binary(op, a.lo, b.hi)),
            And if within(Range::NATURAL) => (FALSE, graph.min(a.hi, b.hi)),
            Eq => equal(graph, a, b),
            Ne | Xor if op == Ne || are_bool => {
                let (must, may) = equal(graph, a, b);
                (graph.not(may), graph.not(must))
            }
            _ => return None,
        };
        Some(Interval { lo, hi })
    }
}

/// Whether two values must be equal, and whether they may be.
fn equal(graph: &mut Graph, a: Interval, b: Interval) -> (Val, Val) {
    let must = [graph.le(a.hi, b.lo), graph.le(b.hi, a.lo)];
    let may = [graph.le(a.lo, b.hi), graph.le(b.lo, a.hi)];
    (graph.all(&must), graph.all(&may))
}
