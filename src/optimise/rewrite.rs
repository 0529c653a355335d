//! The walk that passes share.

use crate::ir::{Circuit, Graph, NodeId, Op, Val};

/// The nodes that the outlets need, in order, less what only loops carry.
pub fn needed(circuit: &Circuit) -> Vec<NodeId> {
    circuit.graph.cone(circuit.roots(), &mut Vec::new())
}

/// Builds each needed node again from its new operands, as `rule` says if it says anything. A loop or
/// spread keeps the nodes that it had, which still have the same values.
pub fn rewrite(circuit: &mut Circuit, mut rule: impl FnMut(&mut Graph, NodeId, Op) -> Option<Val>) {
    let mut new: Vec<_> = (0..circuit.graph.nodes.len() as NodeId).map(Val::Node).collect();
    let renamed = |new: &[Val], value| if let Val::Node(id) = value { new[id as usize] } else { value };
    for id in needed(circuit) {
        let graph = &mut circuit.graph;
        let node = graph.nodes[id as usize];
        if let Some(op) = with_operands(node.op, |operand| renamed(&new, operand)).filter(|_| node.depth == 0)
        {
            let plain = |graph: &mut Graph| if op == node.op { Val::Node(id) } else { build(graph, op) };
            new[id as usize] = rule(graph, id, op).unwrap_or_else(|| plain(graph));
        }
    }
    circuit
        .outlets
        .iter_mut()
        .flat_map(|outlet| outlet.values_mut())
        .for_each(|value| *value = renamed(&new, *value));
}

/// `None` for an operation that is more than a function of its operands.
pub fn with_operands(op: Op, new: impl Fn(Val) -> Val) -> Option<Op> {
    Some(match op {
        Op::Unary(op, a) => Op::Unary(op, new(a)),
        Op::Binary(op, a, b) => Op::Binary(op, new(a), new(b)),
        Op::Select(when, a, b) => Op::Select(new(when), new(a), new(b)),
        Op::Lookup(table, index) => Op::Lookup(table, new(index)),
        Op::Narrow(a, range) => Op::Narrow(new(a), range),
        _ => return None,
    })
}

/// For an operation that [`with_operands`] gave.
pub fn build(graph: &mut Graph, op: Op) -> Val {
    match op {
        Op::Unary(op, a) => graph.unary(op, a),
        Op::Binary(op, a, b) => graph.binary(op, a, b),
        Op::Select(when, a, b) => graph.select(when, a, b),
        Op::Lookup(table, index) => graph.lookup(table, index),
        Op::Narrow(a, range) => graph.narrow(a, range),
        _ => unreachable!("only functions of their operands are built again"),
    }
}
