//! The evaluator's own state, and how it reports what went wrong.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::control::{Key, Store};
use super::draw::Unset;
use super::grid::{Fill, Filled, Slot};
use super::judge::Contest;
use super::limits;
use super::play::Event;
use super::state::{Fact, Layout, Unpacked};
use super::value::Value;
use super::world::{KindInfo, Offset, Setup};
use crate::diagnostic::Diagnostic;
use crate::ir::{Assumptions, FALSE, FunctionKey, Graph, TRUE, TableRef, Val};
use crate::program::{FunctionId, KindId, Program};
use crate::source::Span;

const WORK_BETWEEN_POLLS: u64 = 1024;
const ENTRIES_BETWEEN_POLLS: usize = 1 << 16;
/// About what compiled rules take, with the copies that the passes and the back ends make.
const BYTES_PER_NODE: usize = 200;
const BYTES_PER_ENTRY: usize = 10;
/// For the layout, and for the tables that are made before the next poll.
const BYTES_PER_CELL: usize = 40;
/// Rules that take less count as part of the program, so that small levels never wait for memory.
const UNCOUNTED_BYTES: usize = 4 << 20;

/// Is told now and then how many bytes the rules take. If it says so, lowering ends with an error.
pub type MustStop<'a> = &'a dyn Fn(usize) -> bool;

/// Why the rest of a path is not lowered.
pub enum Stop {
    /// The move has ended here, in every position that takes this path.
    Dead,
    /// A rule error in a known position, or rules that cannot be compiled.
    Error(Box<Diagnostic>),
}

pub type Flow<T> = Result<T, Stop>;

/// Takes the result of code that is not part of a move, and so cannot end one.
pub fn outside_moves<T>(flow: Flow<T>) -> Result<T, Diagnostic> {
    flow.map_err(|stop| match stop {
        Stop::Error(error) => *error,
        Stop::Dead => Diagnostic::error("only a move can be refused, won or lost"),
    })
}

pub struct Lowering<'a> {
    pub setup: &'a Setup,
    pub program: &'a Program,
    /// How the state is packed. With none, the position is known and nothing is optimised.
    pub layout: Option<&'a Layout>,
    pub graph: Graph,
    pub store: Store,
    pub slots: Vec<Slot>,
    pub frame: Vec<Value>,
    /// The state that the move began in, if the state in which it wins is wanted.
    pub unpacked: Option<Arc<Unpacked>>,

    /// The conditions of the branches taken since the innermost compiled loop began.
    pub path: Vec<Val>,
    pub assumed: Assumptions,
    /// For a compiled loop: the slots that its passes may spawn into, and when each is free.
    pub spare_slots: Option<Vec<(usize, Val)>>,
    /// `for` loops whose passes were seen to affect each other.
    pub order_matters: FxHashSet<Span>,
    /// Tables over the whole board.
    pub board_tables: FxHashMap<FunctionKey, TableRef>,
    pub fills: FxHashMap<Fill, Filled>,
    /// For a cell that is a fixed offset from another unless it is `outside`: that one, and the offset.
    pub shifts: FxHashMap<Val, (Val, Offset)>,
    /// What the rules were seen to do that the layout does not allow for.
    pub news: FxHashSet<Fact>,

    /// The group of the piece, for each place in the move being compiled that moves one.
    pub relocated: Vec<usize>,

    /// What is being evaluated, the move or block that it is part of, and the calls that lead there, each with the name of what it calls.
    pub span: Span,
    pub running: &'a str,
    pub calls: Vec<(Span, &'a str)>,
    pub work: u64,
    /// The work and the entries of tables at which `must_stop` is asked next.
    next_poll: (u64, usize),
    pub must_stop: MustStop<'a>,
    /// The rules and defs called so far, in a known position.
    pub called: Vec<FunctionId>,
    pub events: Option<Vec<Event>>,
    pub contest: Option<Contest<'a>>,
    /// While first values are worked out: what has none yet, and the one of those that was read.
    pub unset: Vec<Unset>,
    pub awaited: Option<Unset>,
}

impl<'a> Lowering<'a> {
    /// With no pieces yet, which is enough for constants.
    pub fn new(setup: &'a Setup, layout: Option<&'a Layout>) -> Self {
        Self {
            setup,
            program: &setup.program,
            layout,
            graph: Graph::default(),
            store: Store::new(),
            slots: Vec::new(),
            frame: Vec::new(),
            unpacked: None,
            path: Vec::new(),
            assumed: Assumptions::default(),
            spare_slots: None,
            order_matters: FxHashSet::default(),
            board_tables: FxHashMap::default(),
            fills: FxHashMap::default(),
            shifts: FxHashMap::default(),
            news: FxHashSet::default(),
            relocated: Vec::new(),
            span: Span::default(),
            running: "start",
            calls: Vec::new(),
            work: 0,
            next_poll: (WORK_BETWEEN_POLLS, ENTRIES_BETWEEN_POLLS),
            must_stop: &|_| false,
            called: Vec::new(),
            events: None,
            contest: None,
            unset: Vec::new(),
            awaited: None,
        }
    }

    pub fn optimises(&self) -> bool {
        self.layout.is_some_and(Layout::optimises)
    }

    pub fn outside(&self) -> i64 {
        self.setup.board.outside()
    }

    pub fn kind_info(&self, kind: KindId) -> Flow<&'a KindInfo> {
        self.setup.kinds.get(kind).ok_or_else(|| self.no_position())
    }

    /// For a message or an event, which are only made when every value is known.
    pub fn constant(&self, value: Val) -> i64 {
        value.constant().unwrap_or_default()
    }

    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        let calls: Vec<_> = self.calls.iter().map(|(span, _)| *span).collect();
        Diagnostic::in_calls(&self.program.sources, message, self.span, &calls)
    }

    pub fn error(&self, message: impl Into<String>) -> Stop {
        Stop::Error(self.diagnostic(message).into())
    }

    pub fn past_limit(&self, what: impl std::fmt::Display) -> Stop {
        self.error(format!("{what}, which is past the limit"))
    }

    pub fn no_position(&self) -> Stop {
        self.error("this needs a position, and there is none yet")
    }

    /// A rule error if `bad` holds. Compiled code only flags it: playing the move then tells which it was.
    pub fn fault(&mut self, bad: Val, message: impl FnOnce(&Self) -> String) -> Flow<()> {
        let bad = self.decide(bad);
        if bad == FALSE {
            return Ok(());
        }
        if self.layout.is_none() {
            return Err(self.error(message(self)));
        }
        let met = self.graph.and(self.flag(Key::ALIVE), bad);
        let faulted = self.graph.or(self.flag(Key::FAULT), met);
        self.store.set(Key::FAULT, Value::Bool(faulted));
        if bad == TRUE {
            return self.require(FALSE);
        }
        self.assumed.assume(&mut self.graph, bad, false);
        Ok(())
    }

    /// Counts a unit of work, so that rules that are too large end in an error and not a hang.
    #[inline]
    pub fn spend(&mut self) -> Flow<()> {
        self.work += 1 + std::mem::take(&mut self.graph.requests);
        if self.work < self.next_poll.0 && self.graph.tables.size() < self.next_poll.1 {
            Ok(())
        } else {
            self.check_limits()
        }
    }

    /// The limit on work is for each move on its own.
    pub fn forget_work(&mut self) {
        (self.work, self.next_poll.0) = (0, WORK_BETWEEN_POLLS);
    }

    #[cold]
    pub fn check_limits(&mut self) -> Flow<()> {
        let (nodes, entries) = (self.graph.nodes.len(), self.graph.tables.size());
        let bytes =
            [(nodes, BYTES_PER_NODE), (entries, BYTES_PER_ENTRY), (self.outside() as usize, BYTES_PER_CELL)];
        let bytes = bytes.into_iter().fold(0usize, |sum, (count, each)| sum.saturating_add(count * each));
        if (self.must_stop)(bytes.saturating_sub(UNCOUNTED_BYTES)) {
            return Err(self.error("this was interrupted"));
        }
        let (most, what) = if self.work > limits::WORK {
            (limits::WORK as usize, "steps of work")
        } else if nodes > limits::NODES {
            (limits::NODES, "operations")
        } else if entries > limits::TABLE_ENTRIES {
            (limits::TABLE_ENTRIES, "table entries")
        } else {
            self.next_poll = (self.work + WORK_BETWEEN_POLLS, entries + ENTRIES_BETWEEN_POLLS);
            return Ok(());
        };
        Err(self.past_limit(format!("on this level the rules take more than {most} {what}")))
    }

    /// Records what a rule did, if a trace is wanted.
    pub fn note(&mut self, what: impl FnOnce(&Self) -> String) {
        self.note_move(None, what);
    }

    pub fn note_move(&mut self, moved: Option<(usize, i64)>, what: impl FnOnce(&Self) -> String) {
        if self.events.is_some() {
            let event = self.event(what(self), moved);
            self.events.get_or_insert_default().push(event);
        }
    }

    pub fn learn(&mut self, fact: Fact) {
        self.news.insert(fact);
    }
}
