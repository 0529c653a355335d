//! Puts the nodes that outlets need in order, as [`Code`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Binary, Carried, Code, Instr, Operand, Reg, TableId};
use super::graph::{Carry, Circuit, Graph, LoopId, NodeId, Op, Outlet, Val};
use super::tables::TableRef;

/// An outlet with more work than this of its own is worth a branch, which may be mispredicted.
const BRANCH_COST: usize = 40;

/// Which outlet needs a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum User {
    None,
    Only(u32),
    Several,
}

struct Scheduler<'a> {
    graph: &'a Graph,
    users: Vec<User>,
    placed: Vec<Option<Operand>>,
    tables: FxHashMap<TableRef, TableId>,
    code: Code,
}

impl Circuit {
    pub fn schedule(&self) -> Code {
        let Self { ref graph, ref outlets, inputs, outputs } = *self;
        let mut scheduler = Scheduler {
            graph,
            users: vec![User::None; graph.nodes.len()],
            placed: vec![None; graph.nodes.len()],
            tables: FxHashMap::default(),
            code: Code { inputs, outputs, ..Code::default() },
        };
        for (outlet, place) in outlets.iter().zip(0..) {
            scheduler.mark([outlet.when], User::Several);
            scheduler.mark(outlet.contents(), User::Only(place));
        }
        let mut own_work = vec![0; outlets.len()];
        for (node, user) in graph.nodes.iter().zip(&scheduler.users) {
            if let User::Only(place) = *user {
                own_work[place as usize] += match node.op {
                    Op::Loop(_) | Op::Spread(_) => BRANCH_COST,
                    _ => 1,
                };
            }
        }
        let mut body = Vec::new();
        for ((outlet, work), place) in outlets.iter().zip(own_work).zip(0..) {
            scheduler.outlet(outlet, place, work > BRANCH_COST, &mut body);
        }
        Code { body, ..scheduler.code }
    }
}

impl Scheduler<'_> {
    fn mark(&mut self, values: impl IntoIterator<Item = Val>, user: User) {
        let mut stack: Vec<_> = values.into_iter().map(|value| (value, user)).collect();
        while let Some((value, user)) = stack.pop() {
            let Val::Node(id) = value else { continue };
            let user = match self.users[id as usize] {
                User::None => user,
                earlier if earlier == user || earlier == User::Several => continue,
                _ => User::Several,
            };
            self.users[id as usize] = user;
            match self.graph.nodes[id as usize].op {
                Op::Exit(closed, phi) => stack.extend([(closed, user), (Val::Node(phi), user)]),
                Op::Phi(id, place) => {
                    let Carry { first, next, .. } = self.graph.loops[id as usize].carried[place as usize];
                    stack.extend([(first, user), (next, user)]);
                }
                op => self.graph.operands(op, |operand| stack.push((operand, user))),
            }
        }
    }

    fn outlet(&mut self, outlet: &Outlet, place: u32, branches: bool, body: &mut Vec<Instr>) {
        let when = self.need(outlet.when, body);
        if !branches || matches!(when, Operand::Const(_)) {
            return self.effects(outlet, when, body);
        }
        for shared in self.frontier(outlet.contents(), |id| self.users[id as usize] == User::Only(place)) {
            self.need(shared, body);
        }
        let mut inner = Vec::new();
        self.effects(outlet, Operand::Const(1), &mut inner);
        body.push(Instr::Loop { enter: when, carried: Vec::new(), body: inner, again: Operand::Const(0) });
    }

    fn effects(&mut self, outlet: &Outlet, when: Operand, body: &mut Vec<Instr>) {
        if let Some(row) = &outlet.row {
            let row = row.iter().map(|&word| self.need(word, body)).collect();
            body.push(Instr::Emit { when, row });
        }
        if let Some((also, value)) = outlet.signal {
            let (also, value) = (self.need(also, body), self.need(value, body));
            let when = match (when, also) {
                (Operand::Const(1), only) | (only, Operand::Const(1)) => only,
                (a, b) => self.push(body, |to| Instr::Binary { to, op: Binary::And, a, b }),
            };
            body.push(Instr::Signal { when, value });
        }
    }

    fn live_carries(&self, id: LoopId) -> Vec<Carry> {
        let carried = self.graph.loops[id as usize].carried.iter().copied();
        carried.filter(|carry| self.users[carry.phi as usize] != User::None).collect()
    }

    /// All that `op` uses, with what a loop uses inside.
    fn uses(&self, op: Op, into: &mut Vec<Val>) {
        self.graph.operands(op, |operand| into.push(operand));
        if let Op::Loop(id) = op {
            into.extend(self.live_carries(id).iter().flat_map(|carry| [carry.first, carry.next]));
        }
    }

    /// The nodes that are not `inside` but are used by `values`, through nodes that are.
    fn frontier(&self, values: impl IntoIterator<Item = Val>, inside: impl Fn(NodeId) -> bool) -> Vec<Val> {
        let mut stack: Vec<_> = values.into_iter().collect();
        let (mut seen, mut frontier) = (FxHashSet::default(), Vec::new());
        while let Some(value) = stack.pop() {
            match value {
                Val::Node(id) if !seen.insert(id) => {}
                Val::Node(id) if inside(id) => self.before(id, &mut stack),
                Val::Node(_) => frontier.push(value),
                Val::Const(_) => {}
            }
        }
        frontier
    }

    /// What must be placed before a node: for a loop, all that it uses from outside itself.
    fn before(&self, id: NodeId, into: &mut Vec<Val>) {
        let node = self.graph.nodes[id as usize];
        if !matches!(node.op, Op::Loop(_)) {
            return self.uses(node.op, into);
        }
        let mut used = Vec::new();
        self.uses(node.op, &mut used);
        into.extend(self.frontier(used, |id| self.graph.nodes[id as usize].depth > node.depth));
    }

    /// Places `value` and all that it needs. Chains are too long to recurse over.
    fn need(&mut self, value: Val, body: &mut Vec<Instr>) -> Operand {
        let (mut stack, mut before) = (vec![(value, false)], Vec::new());
        while let Some((value, ready)) = stack.pop() {
            match value {
                Val::Node(id) if self.placed[id as usize].is_some() => {}
                Val::Node(id) if ready => self.placed[id as usize] = Some(self.place(id, body)),
                Val::Node(id) => {
                    stack.push((value, true));
                    self.before(id, &mut before);
                    stack.extend(before.drain(..).rev().map(|operand| (operand, false)));
                }
                Val::Const(_) => {}
            }
        }
        self.operand(value)
    }

    fn operand(&self, value: Val) -> Operand {
        match value {
            Val::Const(value) => Operand::Const(value),
            Val::Node(id) => self.placed[id as usize].expect("operands are placed first"),
        }
    }

    fn register(&mut self) -> Reg {
        self.code.registers += 1;
        self.code.registers as Reg - 1
    }

    fn push(&mut self, body: &mut Vec<Instr>, instr: impl FnOnce(Reg) -> Instr) -> Operand {
        let to = self.register();
        body.push(instr(to));
        Operand::Reg(to)
    }

    fn table(&mut self, table: TableRef) -> TableId {
        *self.tables.entry(table).or_insert_with(|| {
            self.code.tables.push(self.graph.tables.values(table).clone());
            self.code.tables.len() as TableId - 1
        })
    }

    fn place(&mut self, id: NodeId, body: &mut Vec<Instr>) -> Operand {
        match self.graph.nodes[id as usize].op {
            Op::Input(word) => self.push(body, |to| Instr::Input { to, word }),
            Op::Unary(op, a) => {
                let a = self.operand(a);
                self.push(body, |to| Instr::Unary { to, op, a })
            }
            Op::Binary(op, a, b) => {
                let [a, b] = [a, b].map(|value| self.operand(value));
                self.push(body, |to| Instr::Binary { to, op, a, b })
            }
            Op::Select(when, then, otherwise) => {
                let [when, then, otherwise] = [when, then, otherwise].map(|value| self.operand(value));
                self.push(body, |to| Instr::Select { to, when, then, otherwise })
            }
            Op::Lookup(table, index) => {
                let (table, index) = (self.table(table), self.operand(index));
                self.push(body, |to| Instr::Lookup { to, table, index })
            }
            Op::Narrow(value, _) => self.operand(value),
            Op::Exit(_, phi) => self.operand(Val::Node(phi)),
            Op::Phi(..) => unreachable!("a phi is placed by its loop"),
            Op::Loop(id) => self.place_loop(id, body),
            Op::Spread(id) => self.place_spread(id, body),
            Op::Distance(spread, index) => {
                let Operand::Const(array) = self.operand(spread) else {
                    unreachable!("a spread is an array")
                };
                let index = self.operand(index);
                self.push(body, |to| Instr::Load { to, array: array as u32, index })
            }
        }
    }

    fn place_loop(&mut self, id: LoopId, body: &mut Vec<Instr>) -> Operand {
        let carries = self.live_carries(id);
        let registers: Vec<_> = carries.iter().map(|_| self.register()).collect();
        for (carry, &reg) in carries.iter().zip(&registers) {
            self.placed[carry.phi as usize] = Some(Operand::Reg(reg));
        }
        let mut inner = Vec::new();
        let carried = (carries.iter().zip(registers))
            .map(|(carry, reg)| Carried {
                reg,
                first: self.operand(carry.first),
                next: self.need(carry.next, &mut inner),
            })
            .collect();
        let source = &self.graph.loops[id as usize];
        let again = self.need(source.again, &mut inner);
        body.push(Instr::Loop { enter: self.operand(source.enter), carried, body: inner, again });
        Operand::Const(0)
    }

    /// Gives the number of the array that holds the result.
    fn place_spread(&mut self, id: u32, body: &mut Vec<Instr>) -> Operand {
        let spread = &self.graph.spreads[id as usize];
        let (array, when) = (self.code.arrays.len() as u32, Operand::Const(1));
        self.code.arrays.push(spread.open.len());
        for (&open, index) in spread.open.iter().zip(0..) {
            body.push(Instr::Store { when, array, index: Operand::Const(index), value: self.operand(open) });
        }
        let neighbours = self.table(spread.neighbours);
        body.push(Instr::Spread { when, array, neighbours, start: self.operand(spread.start) });
        Operand::Const(array.into())
    }
}
