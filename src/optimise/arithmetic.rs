//! Simplifications that would hide a condition's parts from lowering, so they wait until it is done.

use crate::ir::{Binary, Graph, Op, Range, Unary, Val};

pub fn simplify(graph: &mut Graph, op: Op) -> Option<Val> {
    match op {
        Op::Select(when, then, otherwise) => select(graph, when, then, otherwise),
        Op::Binary(Binary::Sub, a, b) => difference(graph, a, b),
        Op::Binary(op @ (Binary::Lt | Binary::Le), a, b) => comparison(graph, op, a, b),
        _ => None,
    }
}

fn select(graph: &mut Graph, when: Val, then: Val, otherwise: Val) -> Option<Val> {
    let (inner, value) = match (graph.op(when), graph.op(then)) {
        (Some(Op::Binary(op @ (Binary::Eq | Binary::Ne), a, b)), _)
            if [[a, b], [b, a]].contains(&[then, otherwise]) =>
        {
            return Some(if op == Binary::Eq { otherwise } else { then });
        }
        (_, Some(Op::Select(inner, value, same))) if same == otherwise => (inner, value),
        (_, Some(Op::Select(inner, same, value))) if same == otherwise => (graph.not(inner), value),
        _ => return None,
    };
    let both = graph.and(when, inner);
    Some(graph.select(both, value, otherwise))
}

/// Look-ups in tables that differ only by a constant share one look-up, and so one difference.
fn difference(graph: &mut Graph, a: Val, b: Val) -> Option<Val> {
    let are_small = [a, b].iter().all(|&value| Range::I32.covers(graph.range(value)));
    (graph.root(a)? != graph.root(b)? && are_small).then(|| {
        let (least_a, least_b) = (graph.range(a).lo, graph.range(b).lo);
        let (a, b) = (graph.sub(a, least_a), graph.sub(b, least_b));
        let difference = graph.sub(a, b);
        graph.add(difference, least_a - least_b)
    })
}

/// Drops a term that both sides have, and compares two distances from one value without them.
fn comparison(graph: &mut Graph, op: Binary, a: Val, b: Val) -> Option<Val> {
    let small = |graph: &Graph, value: Val| graph.op(value).filter(|_| Range::I32.covers(graph.range(value)));
    let plus_constant = |graph: &Graph, value: Val| match small(graph, value) {
        Some(Op::Binary(Binary::Add, rest, Val::Const(constant))) => (rest, constant),
        _ => (value, 0),
    };
    match (small(graph, a)?, small(graph, b)?) {
        (Op::Binary(Binary::Add, p, q), Op::Binary(Binary::Add, r, s)) => {
            let orders = [(p, q, r, s), (p, q, s, r), (q, p, r, s), (q, p, s, r)];
            let (shared, a, _, b) = orders.into_iter().find(|order| order.0 == order.2)?;
            Range::I32
                .covers(graph.range(shared))
                .then(|| comparison(graph, op, a, b).unwrap_or_else(|| graph.binary(op, a, b)))
        }
        (Op::Unary(Unary::Abs, a), Op::Unary(Unary::Abs, b)) => {
            let ((value, p), (other, q)) = (plus_constant(graph, a), plus_constant(graph, b));
            // |x + p| < |x + q| where x is on the side of the midpoint that -p is on.
            let (twice_middle, is_strict) = (-(p + q), i64::from(op == Binary::Lt));
            (value == other && p != q && p.abs().max(q.abs()) < 1 << 32).then(|| match p > q {
                true => graph.le(value, (twice_middle - is_strict).div_euclid(2)),
                false => graph.le((twice_middle + is_strict + 1).div_euclid(2), value),
            })
        }
        _ => None,
    }
}
