//! The moves as a pattern sees them.
//!
//! Where a known piece's new value depends on something unknown, the move forks: once for each value
//! that the unknown may have. A move is kept if it may be allowed, at the least that it may cost.

use std::collections::BTreeMap;

use super::interval::{Interval, Intervals};
use super::pattern::Pattern;
use crate::ir::{Binary, Circuit, Code, FALSE, NodeId, Op, Outlet, Range, TRUE, Val};
use crate::lower::model::{Model, Transition};

/// The most values that one fork tries, and the most forks of one move.
const MOST_FORKS: u64 = 96;
/// The most nodes that are evaluated for one pattern.
const MOST_WORK: usize = 1 << 23;
/// A move that costs more counts as costing this.
pub const MOST_COST: i64 = (1 << (EDGE_BITS - 1)) - 1;
/// An edge is the entry that it leads to, shifted by this, plus `2 * cost + charged`.
pub const EDGE_BITS: u32 = 16;

/// A model, with the nodes that each transition needs, in order.
pub struct Cones<'a> {
    pub model: &'a Model,
    cones: Vec<Vec<NodeId>>,
    all: Vec<NodeId>,
}

impl<'a> Cones<'a> {
    /// `None` if they are too large to be worth having.
    pub fn new(model: &'a Model) -> Option<Self> {
        let (mut marks, mut work) = (Vec::new(), 0);
        let roots = |transition: &'a Transition| {
            let changes = transition.changes.iter().flatten().map(|change| change.2);
            [transition.when, transition.wins, transition.cost].into_iter().chain(changes)
        };
        let cones = model.transitions.iter().map(|transition| {
            let cone = model.graph.cone(roots(transition), &mut marks);
            work += cone.len();
            (work <= MOST_WORK).then_some(cone)
        });
        let cones = cones.collect::<Option<_>>()?;
        Some(Self {
            model,
            cones,
            all: model.graph.cone(model.transitions.iter().flat_map(roots), &mut marks),
        })
    }

    pub fn size(&self) -> usize {
        self.all.len()
    }
}

struct Abstraction<'a> {
    pattern: &'a Pattern,
    strides: Vec<u64>,
    /// For each known piece: its input here, and the bits of its value that are not its place.
    inputs: Vec<(Val, u32)>,
    intervals: Intervals<'a>,
    /// The nodes whose values forks have fixed.
    pinned: Vec<NodeId>,
    forks: u64,
    work: usize,
    /// Each edge, with the condition under which there may be one.
    edges: BTreeMap<Val, Val>,
}

/// Code from the values of a pattern's pieces to a row for each edge. A win leads to the entry past
/// the last. `None` if the known pieces' moves depend on too much that is unknown.
pub fn abstraction(cones: &Cones, pattern: &Pattern) -> Option<Code> {
    let (families, mut intervals) = (&cones.model.families, Intervals::new(&cones.model.graph));
    let inputs =
        pattern.families.iter().map(|&family| &families[family]).enumerate().map(|(piece, family)| {
            (intervals.graph.input(piece, Range::new(0, family.values as i64 - 1)), family.attribute_bits)
        });
    let (inputs, strides) = (inputs.collect(), pattern.strides(families));
    let mut this = Abstraction {
        pattern,
        strides,
        inputs,
        intervals,
        pinned: Vec::new(),
        forks: 0,
        work: 0,
        edges: BTreeMap::new(),
    };
    // A family's members are in order, so a known piece may be any one of them.
    for pick in pattern.picks(families) {
        let known: Vec<_> = pattern
            .families
            .iter()
            .zip(pick)
            .map(|(&family, member)| families[family].members[member])
            .collect();
        this.know(&known, &cones.all);
        for (transition, cone) in cones.model.transitions.iter().zip(&cones.cones) {
            let changed = |piece: &Val| transition.changes.iter().flatten().find(|change| change.1 == *piece);
            let after: Vec<_> =
                known.iter().map(|piece| changed(piece).map_or(*piece, |change| change.2)).collect();
            this.forks = 0;
            this.explore(transition, cone, &after, TRUE)?;
        }
    }
    let outlets: Vec<_> = this.edges.into_iter().map(|(edge, when)| Outlet::row(when, vec![edge])).collect();
    Some(
        Circuit { graph: this.intervals.graph, outlets, inputs: pattern.families.len(), outputs: 1 }
            .schedule(),
    )
}

impl Abstraction<'_> {
    fn know(&mut self, known: &[Val], nodes: &[NodeId]) {
        self.intervals.forget();
        for (&piece, &(input, _)) in known.iter().zip(&self.inputs) {
            if let Val::Node(id) = piece {
                self.intervals.of_node[id as usize] = Interval::only(input);
            }
        }
        self.propagate(nodes);
    }

    /// Evaluates again those of `nodes` of whose operands something is known. Gives whether the pinned
    /// ones among them can still have their values.
    fn propagate(&mut self, nodes: &[NodeId]) -> Val {
        self.work += nodes.len();
        let (source, mut possible) = (self.intervals.source, Vec::new());
        for &id in nodes {
            let mut is_informed = false;
            source.operands(source.nodes[id as usize].op, |operand| {
                is_informed |= self.intervals.is_informed(operand)
            });
            let Some(found) = is_informed.then(|| self.intervals.evaluate(id)) else { continue };
            let Intervals { graph, of_node, .. } = &mut self.intervals;
            let held = &mut of_node[id as usize];
            if self.pinned.contains(&id) {
                possible.extend([graph.le(found.lo, held.lo), graph.le(held.lo, found.hi)]);
            } else {
                *held = found;
            }
        }
        self.intervals.graph.all(&possible)
    }

    /// Adds the edges of a transition, where the forks so far are possible under `guard`.
    fn explore(&mut self, transition: &Transition, cone: &[NodeId], after: &[Val], guard: Val) -> Option<()> {
        let may_happen = self.intervals.of(transition.when).hi;
        let guard = self.intervals.graph.and(guard, may_happen);
        if guard == FALSE {
            return Some(());
        }
        let Some(&unsure) = after.iter().find(|&&value| !self.intervals.of(value).is_exact()) else {
            self.add_edges(transition, after, guard);
            return (self.work <= MOST_WORK).then_some(());
        };
        let fork = self.cause_of(unsure)?;
        let (Interval { lo, hi }, later) =
            (self.intervals.of_node[fork as usize], &cone[cone.partition_point(|&id| id < fork)..]);
        let range = Range::new(self.intervals.graph.range(lo).lo, self.intervals.graph.range(hi).hi);
        self.forks = Some(self.forks.saturating_add(range.count())).filter(|&forks| forks <= MOST_FORKS)?;
        let saved: Vec<_> = later.iter().map(|&id| self.intervals.of_node[id as usize]).collect();
        self.pinned.push(fork);
        for value in range.lo..=range.hi {
            self.intervals.of_node[fork as usize] = Interval::only(value.into());
            let (possible, graph) = (self.propagate(later), &mut self.intervals.graph);
            let guard = [guard, graph.le(lo, value), graph.le(value, hi), possible];
            let guard = graph.all(&guard);
            self.explore(transition, cone, after, guard)?;
            later
                .iter()
                .zip(&saved)
                .for_each(|(&id, &earlier)| self.intervals.of_node[id as usize] = earlier);
        }
        self.pinned.pop();
        Some(())
    }

    /// The node to fork on, to learn more of a value that is not exact.
    fn cause_of(&self, mut value: Val) -> Option<NodeId> {
        let (source, is_unsure) =
            (self.intervals.source, |value: &Val| !self.intervals.of(*value).is_exact());
        loop {
            let (Val::Node(id), op) = (value, source.op(value)?) else { return None };
            let mut operands = Vec::new();
            match op {
                _ if source.is_bool(value) => return Some(id),
                Op::Binary(Binary::Min | Binary::Max, _, Val::Node(_)) => return Some(id),
                Op::Input(_) | Op::Phi(..) | Op::Exit(..) | Op::Distance(..) => return Some(id),
                _ => source.operands(op, |operand| operands.push(operand)),
            }
            value = operands.into_iter().find(is_unsure)?;
        }
    }

    fn add_edges(&mut self, transition: &Transition, after: &[Val], when: Val) {
        let (cost, wins) = (self.intervals.of(transition.cost).lo, self.intervals.of(transition.wins).hi);
        let mut values: Vec<_> = after.iter().map(|&value| self.intervals.of(value).lo).collect();
        let graph = &mut self.intervals.graph;
        let (mut changes, mut moves) = (Vec::new(), Vec::new());
        for (piece, (&value, &(input, attribute_bits))) in values.iter().zip(&self.inputs).enumerate() {
            let places = [value, input].map(|value| graph.shr(value, i64::from(attribute_bits)));
            changes.push(graph.ne(value, input));
            moves.extend((piece >= self.pattern.shared).then(|| graph.ne(places[0], places[1])));
        }
        for last in 1..values.len() {
            for piece in (1..=last).rev().take_while(|&piece| self.pattern.follows_its_like(piece)) {
                let (a, b) = (values[piece - 1], values[piece]);
                (values[piece - 1], values[piece]) = (graph.min(a, b), graph.max(a, b));
            }
        }
        let (cost, charged) = (graph.min(cost, MOST_COST), graph.any(&moves));
        let (cost, changes) = (graph.max(cost, 0), graph.any(&changes));
        let price = graph.sum(&[cost, cost, charged]);
        let parts: Vec<_> = values
            .iter()
            .zip(&self.strides)
            .map(|(&value, &stride)| graph.mul(value, stride as i64))
            .collect();
        let (entry, goal) = (graph.sum(&parts), Val::Const(self.strides[values.len()] as i64));
        for (target, also) in [(entry, changes), (goal, wins)] {
            let (shifted, when) = (graph.shl(target, i64::from(EDGE_BITS)), graph.and(when, also));
            if when != FALSE {
                let earlier = self.edges.entry(graph.add(shifted, price)).or_insert(FALSE);
                *earlier = graph.or(*earlier, when);
            }
        }
    }
}
