//! The graph of values that lowering builds.
//!
//! Every node is pure, loops included, so equal nodes are stored once and unused ones cost nothing.
//! Only an [`Outlet`] has an effect. A node comes after its operands, except for a loop's phis.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Binary, Unary};
use super::range::Range;
use super::tables::{TableRef, Tables};

pub type NodeId = u32;
pub type LoopId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Val {
    Node(NodeId),
    Const(i64),
}

pub const FALSE: Val = Val::Const(0);
pub const TRUE: Val = Val::Const(1);

impl Val {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::Node(id) => Some(id),
            Self::Const(_) => None,
        }
    }

    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(value),
            Self::Node(_) => None,
        }
    }
}

impl Hash for Val {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_i64(match *self {
            Self::Node(id) => -i64::from(id) - 0x1_0000,
            Self::Const(value) => value,
        });
    }
}

impl From<i64> for Val {
    fn from(value: i64) -> Self {
        Self::Const(value)
    }
}

impl From<bool> for Val {
    fn from(value: bool) -> Self {
        Self::Const(value.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(u32),
    Unary(Unary, Val),
    Binary(Binary, Val, Val),
    Select(Val, Val, Val),
    Lookup(TableRef, Val),
    /// The same value, promised to lie in this range whenever it matters.
    Narrow(Val, Range),
    /// A carried value as a pass of its loop starts.
    Phi(LoopId, u32),
    Loop(LoopId),
    /// A carried value once its loop, the first operand, has ended.
    Exit(Val, NodeId),
    Spread(u32),
    /// What a spread found for one of its nodes.
    Distance(Val, Val),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub range: Range,
    /// The range rests on no promise, so it holds even where the value does not matter.
    pub is_sure: bool,
    /// How many loops around it it varies with.
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub enter: Val,
    pub carried: Vec<Carry>,
    pub again: Val,
}

#[derive(Clone, Copy, Debug)]
pub struct Carry {
    pub phi: NodeId,
    pub first: Val,
    pub next: Val,
}

/// The operands of [`super::spread`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spread {
    pub open: Vec<Val>,
    pub neighbours: TableRef,
    pub start: Val,
}

/// What a program gives if `when` holds: at most one row, and a signal if its own condition holds too.
#[derive(Clone, Debug)]
pub struct Outlet {
    pub when: Val,
    pub row: Option<Vec<Val>>,
    pub signal: Option<(Val, Val)>,
}

impl Outlet {
    pub fn row(when: Val, row: Vec<Val>) -> Self {
        Self { when, row: Some(row), signal: None }
    }

    pub fn signal(when: Val, value: Val) -> Self {
        Self { when, row: None, signal: Some((TRUE, value)) }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Val> {
        let signal = self.signal.iter_mut().flat_map(|(when, value)| [when, value]);
        self.row.iter_mut().flatten().chain(signal).chain([&mut self.when])
    }

    /// All that it uses but `when`.
    pub fn contents(&self) -> impl Iterator<Item = Val> {
        let signal = self.signal.into_iter().flat_map(|(when, value)| [when, value]);
        self.row.iter().flatten().copied().chain(signal)
    }
}

/// A whole program: it reads rows of `inputs` words and gives what the outlets say, in their order.
pub struct Circuit {
    pub graph: Graph,
    pub outlets: Vec<Outlet>,
    pub inputs: usize,
    pub outputs: usize,
}

impl Circuit {
    /// All that its outlets use.
    pub fn roots(&self) -> impl Iterator<Item = Val> {
        self.outlets.iter().flat_map(|outlet| outlet.contents().chain([outlet.when]))
    }
}

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub loops: Vec<Loop>,
    pub spreads: Vec<Spread>,
    pub tables: Tables,
    /// How many nodes were asked for, new or not.
    pub requests: u64,
    /// The nodes by their operations, each with its hash.
    index: HashTable<(NodeId, u32)>,
    spread_index: FxHashMap<Spread, u32>,
    /// How many loops are open.
    depth: u32,
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Self {
        let (index, tables) = (HashTable::with_capacity(nodes), Tables::with_capacity(nodes / 2));
        Self { nodes: Vec::with_capacity(nodes), index, tables, ..Self::default() }
    }

    #[inline]
    pub fn op(&self, value: Val) -> Option<Op> {
        match value {
            Val::Node(id) => Some(self.nodes[id as usize].op),
            Val::Const(_) => None,
        }
    }

    #[inline]
    pub fn range(&self, value: Val) -> Range {
        match value {
            Val::Node(id) => self.nodes[id as usize].range,
            Val::Const(value) => Range::only(value),
        }
    }

    pub fn is_sure(&self, value: Val) -> bool {
        match value {
            Val::Node(id) => self.nodes[id as usize].is_sure,
            Val::Const(_) => true,
        }
    }

    fn depth_of(&self, value: Val) -> u32 {
        match value {
            Val::Node(id) => self.nodes[id as usize].depth,
            Val::Const(_) => 0,
        }
    }

    /// Visits what must be known before `op`. For a loop, that leaves out what it carries.
    pub fn operands(&self, op: Op, mut visit: impl FnMut(Val)) {
        match op {
            Op::Input(_) | Op::Phi(..) => {}
            Op::Unary(_, a) | Op::Lookup(_, a) | Op::Narrow(a, _) | Op::Exit(a, _) => visit(a),
            Op::Binary(_, a, b) | Op::Distance(a, b) => [a, b].into_iter().for_each(visit),
            Op::Select(when, a, b) => [when, a, b].into_iter().for_each(visit),
            Op::Loop(id) => {
                let Loop { enter, again, .. } = self.loops[id as usize];
                [enter, again].into_iter().for_each(visit);
            }
            Op::Spread(id) => {
                let spread = &self.spreads[id as usize];
                spread.open.iter().copied().chain([spread.start]).for_each(visit);
            }
        }
    }

    /// The nodes that `roots` depend on, in order. `marks` is all false before and after.
    pub fn cone(&self, roots: impl IntoIterator<Item = Val>, marks: &mut Vec<bool>) -> Vec<NodeId> {
        let (mut pending, mut cone): (Vec<_>, Vec<_>) = (roots.into_iter().collect(), Vec::new());
        marks.resize(self.nodes.len(), false);
        while let Some(value) = pending.pop() {
            if let Val::Node(id) = value
                && !std::mem::replace(&mut marks[id as usize], true)
            {
                cone.push(id);
                self.operands(self.nodes[id as usize].op, |operand| pending.push(operand));
            }
        }
        cone.iter().for_each(|&id| marks[id as usize] = false);
        cone.sort_unstable();
        cone
    }

    /// The node for `op` as it stands, or the one value in `range`.
    #[inline(always)]
    pub(super) fn add_node(&mut self, op: Op, range: Range) -> Val {
        if range.lo == range.hi {
            return Val::Const(range.lo);
        }
        self.requests += 1;
        let hash = FxBuildHasher.hash_one(op) as u32;
        let known = self.index.find(whole_hash(hash), |&(id, _)| self.nodes[id as usize].op == op);
        Val::Node(known.map(|&(id, _)| id).unwrap_or_else(|| self.add_fresh(op, range, hash)))
    }

    fn add_fresh(&mut self, op: Op, range: Range, hash: u32) -> NodeId {
        let (mut depth, mut is_sure) = (0, true);
        self.operands(op, |operand| {
            depth = depth.max(self.depth_of(operand));
            is_sure &= self.is_sure(operand);
        });
        let is_sure = match op {
            Op::Narrow(..) => false,
            Op::Binary(Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le, ..) | Op::Distance(..) => true,
            Op::Binary(Binary::And, _, Val::Const(mask)) if range == Range::new(0, mask) => true,
            Op::Lookup(..) => range.covers(Range::only(0)),
            _ => is_sure,
        };
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { op, range, is_sure, depth });
        self.index.insert_unique(whole_hash(hash), (id, hash), |&(_, hash)| whole_hash(hash));
        id
    }

    fn add_unique(&mut self, op: Op, range: Range) -> NodeId {
        self.nodes.push(Node { op, range, is_sure: false, depth: self.depth });
        self.nodes.len() as NodeId - 1
    }

    pub fn input(&mut self, word: usize, range: Range) -> Val {
        self.add_node(Op::Input(word as u32), range)
    }

    pub fn open_loop(&mut self) -> LoopId {
        self.depth += 1;
        self.loops.push(Loop { enter: FALSE, carried: Vec::new(), again: FALSE });
        self.loops.len() as LoopId - 1
    }

    /// A value carried round the innermost open loop. It stays as it is until [`Self::carry`] says otherwise.
    pub fn phi(&mut self, id: LoopId, first: Val, range: Range) -> Val {
        let place = self.loops[id as usize].carried.len() as u32;
        let phi = self.add_unique(Op::Phi(id, place), range);
        self.loops[id as usize].carried.push(Carry { phi, first, next: Val::Node(phi) });
        Val::Node(phi)
    }

    pub fn carry(&mut self, phi: Val, next: Val) {
        if let Some(Op::Phi(id, place)) = self.op(phi) {
            self.loops[id as usize].carried[place as usize].next = next;
        }
    }

    pub fn is_in_loop(&self) -> bool {
        self.depth > 0
    }

    /// Whether `value` belongs to the innermost open loop, or to an earlier one at that depth.
    pub fn varies_in_loop(&self, value: Val) -> bool {
        self.depth_of(value) >= self.depth
    }

    pub fn close_loop(&mut self, id: LoopId, enter: Val, again: Val) -> Val {
        self.depth -= 1;
        let closed = &mut self.loops[id as usize];
        (closed.enter, closed.again) = (enter, again);
        Val::Node(self.add_unique(Op::Loop(id), Range::ANY))
    }

    /// What `value` is after the loop `closed`, if it is one of its phis; else `value` itself.
    pub fn exit(&mut self, closed: Val, value: Val) -> Val {
        match (self.op(closed), self.op(value), value) {
            (Some(Op::Loop(id)), Some(Op::Phi(owner, _)), Val::Node(phi)) if id == owner => {
                self.add_node(Op::Exit(closed, phi), self.range(value))
            }
            _ => value,
        }
    }

    pub fn spread(&mut self, spread: Spread) -> Val {
        let fresh = self.spreads.len() as u32;
        let id = *self.spread_index.entry(spread.clone()).or_insert(fresh);
        if id == fresh {
            self.spreads.push(spread);
        }
        self.add_node(Op::Spread(id), Range::ANY)
    }

    pub fn distance(&mut self, spread: Val, node: Val, nodes: usize) -> Val {
        self.add_node(Op::Distance(spread, node), Range::new(super::UNREACHED, nodes as i64))
    }
}

/// A hash table reads both the lowest bits of a hash and the highest.
pub(super) fn whole_hash(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}
