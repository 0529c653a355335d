//! Replaces work that depends on a few small values with one table over all of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::{build, needed, rewrite, with_operands};
use crate::exec::{Backend, Machine, Output};
use crate::ir::{
    Binary, Circuit, Code, FALSE, Graph, NodeId, Op, Outlet, Range, TRUE, Table, Val, bits_for, low_bits,
};

/// The most bits in an index, and the most entries in all tables, which should stay in the cache.
const INDEX_BITS: u32 = 17;
const MOST_ENTRIES: u64 = 1 << 20;
const MOST_LEAVES: usize = 6;
/// A table must save this many operations more than its index takes.
const LEAST_GAIN: usize = 10;
/// Larger circuits are left as they are.
const MOST_NODES: usize = 100_000;

/// The small values that a node is a function of, in order. `None` if they are too many.
type Cut = Option<Vec<NodeId>>;

#[derive(Default)]
pub struct Tabulation {
    /// Each function, from an index to its entry, with the bits of that index.
    functions: Vec<(Code, u32)>,
    /// The nodes to replace, each with its function and the leaves that make its index.
    uses: FxHashMap<NodeId, (usize, Vec<NodeId>)>,
}

impl Tabulation {
    pub fn plan(circuit: &Circuit) -> Self {
        let (graph, nodes, mut plan) = (&circuit.graph, needed(circuit), Self::default());
        if nodes.len() > MOST_NODES {
            return plan;
        }
        // Comparisons of large values make good leaves, where going down to the indices does not work.
        for stops_at_comparisons in [false, true] {
            let cuts = cuts(graph, &nodes, stops_at_comparisons);
            for id in boundaries(circuit, &nodes, &cuts) {
                if let Some(leaves) = cuts[id as usize].as_ref().filter(|_| !plan.uses.contains_key(&id)) {
                    plan.consider(graph, id, leaves);
                }
            }
        }
        plan
    }

    /// About how many operations it takes to fill the tables.
    pub fn work(&self) -> u64 {
        self.functions.iter().map(|(code, bits)| (code.registers as u64) << bits).sum()
    }

    fn consider(&mut self, graph: &Graph, id: NodeId, leaves: &[NodeId]) {
        let saved = interior(graph, id, |node| leaves.contains(&node) || self.uses.contains_key(&node));
        if saved.len() < 2 * leaves.len() + LEAST_GAIN {
            return;
        }
        let (code, bits) = function(graph, id, leaves);
        let place = self.functions.iter().position(|known| known.0 == code && known.1 == bits);
        let entries: u64 = self.functions.iter().map(|(_, bits)| 1 << bits).sum();
        if place.is_some() || entries + (1 << bits) <= MOST_ENTRIES {
            self.uses.insert(id, (place.unwrap_or(self.functions.len()), in_order_of_use(graph, id, leaves)));
            self.functions.extend(place.is_none().then_some((code, bits)));
        }
    }

    pub fn apply(&self, circuit: &mut Circuit) {
        if self.uses.is_empty() {
            return;
        }
        let tables =
            self.functions.iter().map(|(code, bits)| circuit.graph.tables.add_unshared(fill(code, *bits)));
        let tables: Vec<_> = tables.collect();
        let mut replaced = FxHashMap::default();
        rewrite(circuit, |graph, id, op| {
            let new = match self.uses.get(&id) {
                Some((function, leaves)) => {
                    let index = leaves.iter().fold(FALSE, |index, leaf| {
                        let bits = width(graph, *leaf).unwrap_or(0);
                        let leaf = replaced.get(leaf).copied().unwrap_or(Val::Node(*leaf));
                        let (higher, own) = (graph.shl(index, i64::from(bits)), graph.truncate(leaf, bits));
                        graph.or(higher, own)
                    });
                    let entry = graph.lookup(tables[*function], index);
                    // Tables of this size would crowd the cache if each use of the entry got its own.
                    graph.seal(entry, graph.range(Val::Node(id)))
                }
                None if op == graph.nodes[id as usize].op => Val::Node(id),
                None => build(graph, op),
            };
            replaced.insert(id, new);
            Some(new)
        });
    }
}

fn width(graph: &Graph, id: NodeId) -> Option<u32> {
    let range = graph.nodes[id as usize].range;
    (range.lo >= 0).then(|| bits_for(range.hi as u64 + 1)).filter(|&bits| bits <= INDEX_BITS)
}

fn cuts(graph: &Graph, nodes: &[NodeId], stops_at_comparisons: bool) -> Vec<Cut> {
    let mut cuts: Vec<Cut> = vec![None; graph.nodes.len()];
    let indices: FxHashSet<_> = nodes.iter().filter_map(|&id| graph.root(Val::Node(id))).collect();
    let is_comparison = |id: NodeId| {
        matches!(
            graph.nodes[id as usize].op,
            Op::Binary(Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le, ..)
        )
    };
    for &id in nodes {
        let node = graph.nodes[id as usize];
        let mut leaves =
            with_operands(node.op, |operand| operand).filter(|_| node.depth == 0).map(|_| Vec::new());
        graph.operands(node.op, |operand| {
            let Val::Node(operand) = operand else { return };
            let is_leaf =
                indices.contains(&Val::Node(operand)) || stops_at_comparisons && is_comparison(operand);
            match (&mut leaves, &cuts[operand as usize]) {
                (Some(leaves), Some(more)) if !is_leaf => leaves.extend(more),
                (Some(leaves), _) => leaves.push(operand),
                (None, _) => {}
            }
        });
        cuts[id as usize] = leaves.and_then(|mut leaves| {
            leaves.sort_unstable();
            leaves.dedup();
            let bits = leaves.iter().map(|&leaf| width(graph, leaf)).sum::<Option<u32>>()?;
            (leaves.len() <= MOST_LEAVES && bits <= INDEX_BITS).then_some(leaves)
        });
    }
    cuts
}

/// The nodes that something needs which could not be part of their table, in order.
fn boundaries(circuit: &Circuit, nodes: &[NodeId], cuts: &[Cut]) -> Vec<NodeId> {
    let mut used: FxHashSet<_> = circuit.roots().collect();
    for &id in nodes {
        let op = circuit.graph.nodes[id as usize].op;
        if cuts[id as usize].is_none() || matches!(op, Op::Lookup(..)) {
            circuit.graph.operands(op, |operand| _ = used.insert(operand));
        }
    }
    nodes.iter().copied().filter(|&id| used.contains(&Val::Node(id))).collect()
}

/// The nodes from which `root` is computed, down to those at which it `stops`, each after its operands.
fn interior(graph: &Graph, root: NodeId, stops: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let (mut pending, mut seen, mut nodes) = (vec![root], FxHashSet::default(), Vec::new());
    while let Some(id) = pending.pop() {
        if !stops(id) && seen.insert(id) {
            nodes.push(id);
            graph.operands(graph.nodes[id as usize].op, |operand| pending.extend(operand.node()));
        }
    }
    nodes.sort_unstable();
    nodes
}

/// An order that does not depend on where the leaves stand in the graph, so that like functions are equal.
fn in_order_of_use(graph: &Graph, root: NodeId, leaves: &[NodeId]) -> Vec<NodeId> {
    let mut uses = vec![0; leaves.len()];
    for id in interior(graph, root, |node| leaves.contains(&node)) {
        graph.operands(graph.nodes[id as usize].op, |operand| {
            leaves
                .iter()
                .zip(&mut uses)
                .for_each(|(leaf, uses)| *uses += usize::from(operand == Val::Node(*leaf)));
        });
    }
    let mut order: Vec<_> = uses.into_iter().zip(leaves.iter().copied()).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, leaf)| leaf).collect()
}

/// Code from an index to the value of `root`, and the bits of that index.
fn function(source: &Graph, root: NodeId, leaves: &[NodeId]) -> (Code, u32) {
    let widths: Vec<_> = in_order_of_use(source, root, leaves)
        .into_iter()
        .map(|leaf| (leaf, width(source, leaf).unwrap_or(0)))
        .collect();
    let (mut graph, bits) = (Graph::default(), widths.iter().map(|(_, bits)| bits).sum());
    let (index, mut below, mut copies) =
        (graph.input(0, Range::new(0, low_bits(bits))), bits, FxHashMap::default());
    for (leaf, bits) in widths {
        below -= bits;
        let field = graph.bit_field(index, i64::from(below), bits);
        copies.insert(leaf, graph.narrow(field, source.range(Val::Node(leaf))));
    }
    let value = copy(source, &mut graph, Val::Node(root), &mut copies);
    (Circuit { graph, outlets: vec![Outlet::row(TRUE, vec![value])], inputs: 1, outputs: 1 }.schedule(), bits)
}

fn copy(source: &Graph, graph: &mut Graph, root: Val, copies: &mut FxHashMap<NodeId, Val>) -> Val {
    for id in root.node().map_or_default(|root| interior(source, root, |node| copies.contains_key(&node))) {
        let op = with_operands(source.nodes[id as usize].op, |operand| {
            operand.node().map_or(operand, |id| copies[&id])
        });
        let value = match op {
            Some(Op::Lookup(table, index)) => {
                let table = graph.tables.add(source.tables.values(table).clone());
                graph.lookup(table, index)
            }
            op => op.map_or(FALSE, |op| build(graph, op)),
        };
        copies.insert(id, value);
    }
    root.node().map_or(root, |root| copies[&root])
}

fn fill(code: &Code, bits: u32) -> Table {
    let (machine, mut output) = (Machine::new(code.clone(), Backend::Interpreter), Output::default());
    machine.run(&mut machine.scratch(), &(0..1 << bits).collect::<Vec<_>>(), &mut output);
    output.rows.into_iter().map(|value| value as i64).collect()
}
