//! Makes a level's successor function.

use std::sync::Arc;

use super::control::Key;
use super::moves::Chooser;
use super::state::{Fit, Layout, Unpacked, Watch};
use super::value::{Items, Repeats, Value};
use super::wins::{self, Win};
use super::world::{Position, Setup};
use super::{Flow, Lowering, MustStop, limits, outside_moves};
use crate::diagnostic::Diagnostic;
use crate::ir::{Circuit, FALSE, FAULT, Graph, Outlet, TRUE, Val};
use crate::program::Move;

/// A move that makes more nodes than this keeps its test for a win with the rest of it.
const HEAVY_MOVE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A row for each move that leads on: the state, and its cost unless that is uniform. A move that
    /// wins signals its cost.
    Solve(Option<Watch>),
    /// A row for every allowed move: the state, and then `2 * cost + won`.
    Explore,
}

/// Either way, a state in which a rule goes wrong signals [`FAULT`].
pub struct Compiled {
    pub layout: Layout,
    pub circuit: Circuit,
    /// What every move costs, if that is the same and not 0.
    pub uniform_cost: Option<u32>,
    /// No position and no layout can change the order of the moves.
    pub has_fixed_order: bool,
}

/// One way in which a move may end.
struct MoveEnd {
    when: Val,
    wins: Val,
    cost: Val,
    /// `None` if nothing is done with it.
    state: Option<Vec<Val>>,
    /// It takes so many operations that they are best skipped where it is not allowed.
    is_heavy: bool,
}

struct Compiler<'a> {
    layout: &'a Layout,
    purpose: Purpose,
    before: Arc<Unpacked>,
    /// The goal, of the state before the move, in which it is known not to hold.
    old_goal: Val,
    /// How many nodes there were when the move began.
    nodes: usize,
    endings: Vec<MoveEnd>,
    faults: Vec<Val>,
    has_fixed_order: bool,
}

/// The code serves every position that `start` leads to.
pub fn compile(
    setup: &Setup,
    start: &Position,
    purpose: Purpose,
    fit: Fit,
    must_stop: MustStop,
) -> Result<Compiled, Diagnostic> {
    let (mut facts, mut round, mut work) = (Vec::new(), 0, 0);
    loop {
        let mut layout = Layout::new(setup, start, &facts, round, fit);
        layout.arrange(setup, if let Purpose::Solve(watch) = purpose { watch } else { None });
        if layout.word_bits.len() > limits::STATE_WORDS {
            let most = 8 * limits::STATE_WORDS;
            let message =
                format!("a position of this level takes more than {most} bytes, which is past the limit");
            return Err(Diagnostic::error(message));
        }
        let mut lowering = Lowering::new(setup, Some(&layout));
        (lowering.must_stop, lowering.work) = (must_stop, work);
        outside_moves(lowering.check_limits())?;
        let mut compiler = Compiler::new(&mut lowering, &layout, purpose);
        let lowered = lowering.each_choice(&mut compiler).and_then(|()| lowering.check_limits());
        if compiler.is_hopeless() {
            return Err(Diagnostic::error(
                "the order of these moves may differ between the levels of a mould",
            ));
        }
        // What went wrong under a layout that has proved too narrow means nothing.
        if lowering.news.is_empty() || lowering.work > limits::WORK {
            outside_moves(lowered)?;
            let has_fixed_order = compiler.has_fixed_order;
            let (circuit, uniform_cost) = compiler.finish(lowering.graph);
            return Ok(Compiled { layout, circuit, uniform_cost, has_fixed_order });
        }
        facts.extend(lowering.news);
        facts.sort_unstable();
        (round, work) = (round + 1, lowering.work);
    }
}

impl<'a> Compiler<'a> {
    fn new(lowering: &mut Lowering<'a>, layout: &'a Layout, purpose: Purpose) -> Self {
        lowering.graph = Graph::with_capacity(896);
        let words = lowering.inputs(layout);
        let before = Arc::new(lowering.unpack(layout, words));
        lowering.fill_occupied(layout);
        if purpose == Purpose::Explore {
            lowering.store.set(Key::WON_STATE, Value::Words(before.words[..].into()));
            lowering.unpacked = Some(before.clone());
        }
        let usage = lowering.program.usage();
        let is_of_position = layout.optimises() && !usage.reads_move && !usage.reads_label;
        let old_goal = is_of_position.then(|| lowering.isolate(TRUE, Lowering::goal).ok()?.result);
        let old_goal = old_goal.flatten().unwrap_or(FALSE);
        Self {
            layout,
            purpose,
            before,
            old_goal,
            nodes: 0,
            endings: Vec::new(),
            faults: Vec::new(),
            has_fixed_order: true,
        }
    }

    fn is_hopeless(&self) -> bool {
        self.layout.fit == Fit::Mould && !self.has_fixed_order
    }

    fn finish(self, mut graph: Graph) -> (Circuit, Option<u32>) {
        let mut costs = self.endings.iter().map(|ending| ending.cost);
        let first = costs.next().unwrap_or(Val::Const(1));
        let uniform = first.constant().filter(|&cost| cost > 0 && costs.all(|other| other == first));
        let has_column = uniform.is_none() || self.purpose == Purpose::Explore;
        let (mut outlets, mut light_wins) = (Vec::new(), Vec::new());
        let faults = graph.any(&self.faults);
        outlets.extend((faults != FALSE).then(|| Outlet::signal(faults, FAULT.into())));
        for MoveEnd { when, wins, cost, state, is_heavy } in self.endings {
            let mut outlet = Outlet { when, row: state, signal: None };
            let column = match self.purpose {
                Purpose::Explore => graph.sum(&[cost, cost, wins]),
                Purpose::Solve(_) if !is_heavy => {
                    light_wins.push(Win { when, wins, cost });
                    cost
                }
                Purpose::Solve(_) => {
                    outlet.signal = (wins != FALSE).then_some((wins, cost));
                    cost
                }
            };
            outlet.row.iter_mut().for_each(|row| row.extend(has_column.then_some(column)));
            outlets.extend((outlet.row.is_some() || outlet.signal.is_some()).then_some(outlet));
        }
        outlets.extend(wins::outlets(&mut graph, light_wins, self.old_goal));
        let inputs = self.layout.word_bits.len();
        let circuit = Circuit { graph, outlets, inputs, outputs: inputs + usize::from(has_column) };
        (circuit, uniform.map(|cost| cost as u32))
    }

    /// For a move that ran to its end.
    fn finished(&mut self, lowering: &mut Lowering<'a>, on_path: Val, goal: Val) {
        let (cost, state) = (lowering.read_scalar(Key::COST), lowering.pack(self.layout, &self.before));
        let [alive, watched] = [Key::ALIVE, Key::WATCHED].map(|key| lowering.flag(key));
        let graph = &mut lowering.graph;
        let goal = if goal == self.old_goal && self.purpose == Purpose::Solve(None) { FALSE } else { goal };
        let (mut when, mut wins) = (graph.and(on_path, alive), goal);
        if let Purpose::Solve(Some(Watch::With(_))) = self.purpose {
            // A win that does not count still ends the game.
            let may_go_on = graph.implies(goal, watched);
            (when, wins) = (graph.and(when, may_go_on), graph.and(goal, watched));
        } else if self.purpose != Purpose::Explore && when == TRUE {
            // A move that is always allowed often does nothing, which is cheaper to see here than in the search.
            let changes: Vec<_> =
                state.iter().zip(&self.before.words).map(|(new, old)| graph.ne(*new, *old)).collect();
            let changes = graph.any(&changes);
            when = graph.or(changes, goal);
        }
        let is_heavy = graph.nodes.len() - self.nodes > HEAVY_MOVE;
        self.endings.extend((when != FALSE).then_some(MoveEnd {
            when,
            wins,
            cost,
            state: Some(state),
            is_heavy,
        }));
    }
}

impl<'a> Chooser<'a> for Compiler<'a> {
    fn chosen(&mut self, lowering: &mut Lowering<'a>, chosen: &'a Move) -> Flow<()> {
        self.nodes = lowering.graph.nodes.len();
        let by_win = lowering.lower_choice(|lowering, on_path| {
            let goal = lowering.run_move(chosen)?;
            if lowering.news.is_empty() {
                self.finished(lowering, on_path, goal);
            }
            Ok(())
        })?;
        let state =
            (self.purpose == Purpose::Explore).then(|| lowering.store.get(Key::WON_STATE).words().to_vec());
        let is_heavy = lowering.graph.nodes.len() - self.nodes > HEAVY_MOVE;
        self.endings.extend(by_win.map(|(when, cost)| MoveEnd { when, wins: TRUE, cost, state, is_heavy }));
        Ok(())
    }

    fn lists(&mut self, arguments: &Items) {
        let is_constant = |value: &Value| match value {
            Value::Dir(dir) => dir.constant().is_some(),
            other => other.scalar().and_then(Val::constant).is_some(),
        };
        self.has_fixed_order &= arguments.repeats == Repeats::AtMostOne
            || arguments.is_in_order() && arguments.all.iter().all(|item| is_constant(&item.value));
    }

    fn admits(&mut self, _: &Lowering<'a>, _: &Value) -> bool {
        !self.is_hopeless()
    }

    fn faults(&mut self, when: Val) {
        self.faults.push(when);
    }
}
