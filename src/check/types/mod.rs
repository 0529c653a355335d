//! Checks how values are used.
//!
//! Parameters have no declared types, so a rule or def is checked once for each set of argument types
//! that it is called with. Following calls in this way also finds recursion, how large the code grows
//! when it is inlined, and what can never run.

mod calls;
mod coercions;
mod expressions;
mod frames;
mod model;
mod operators;
mod provided;
mod statements;

use rustc_hash::{FxHashMap, FxHashSet};

use self::frames::{Frame, Summary, Unit};
use self::model::{BOOL, INT, Item, Kinds, MAX_KINDS, Type, UNKNOWN};
use super::findings::Findings;
use super::load::STANDARD_FILE;
use crate::program::{
    Block, Coercion, Domain, Expr, FunctionId, KindId, LevelSource, Move, Program, Setting, StateVar,
};
use crate::source::Span;

/// What the moves and the other parts that really run can reach.
#[derive(Default)]
pub struct Reached {
    pub functions: FxHashSet<FunctionId>,
    pub handlers: FxHashSet<usize>,
    pub wins: Vec<Span>,
    pub coercions: FxHashMap<Span, Coercion>,
}

/// When code runs, which decides what it may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Time {
    /// Not known: a rule or handler is being checked by itself.
    Any,
    /// Before there is a position.
    Constant,
    /// A position is looked at outside any move.
    Query,
    Start,
    Move,
    Judge,
}

struct Checker<'a> {
    program: &'a Program,
    findings: &'a mut Findings,
    frame: Frame,
    /// The frames that wait for this one, outermost first.
    callers: Vec<Frame>,
    known: FxHashMap<Unit, Summary>,
    /// How many nodes, through all the calls, lie above the one being checked.
    depth: usize,
    visited: usize,
    /// A limit was passed, so nothing more is checked.
    gave_up: bool,
    reached: Reached,
    /// All that each operand was taken as, in any call; `None` is a body or a list of pieces.
    joins: FxHashSet<(Span, Option<Coercion>)>,
}

pub fn check(program: &Program, findings: &mut Findings) -> Reached {
    if let Some(kind) = program.kinds.get(MAX_KINDS) {
        findings.report(
            findings.error(kind.span, format!("this goes past the limit of {MAX_KINDS} tiles and pieces")),
        );
        return Reached::default();
    }
    let mut checker = Checker::new(program, findings);
    checker.each_by_itself();
    checker.board();
    checker.play();
    for level in &program.levels {
        if let LevelSource::Inline { settings, .. } = level {
            checker.settings(settings);
        }
    }
    checker.reached
}

pub fn check_settings(program: &Program, settings: &[Setting], findings: &mut Findings) {
    Checker::new(program, findings).settings(settings);
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program, findings: &'a mut Findings) -> Self {
        Self {
            program,
            findings,
            frame: Frame::default(),
            callers: Vec::new(),
            known: FxHashMap::default(),
            depth: 0,
            visited: 0,
            gave_up: false,
            reached: Reached::default(),
            joins: FxHashSet::default(),
        }
    }

    /// What is wrong whatever the call is thus found first, and reported without one.
    fn each_by_itself(&mut self) {
        let program = self.program;
        for (id, function) in
            program.functions.iter().enumerate().filter(|(_, f)| f.span.file != STANDARD_FILE)
        {
            let arguments = vec![Some(UNKNOWN); function.parameters.len()];
            self.root(Unit::Function(id, arguments, Time::Any), function.span);
        }
        for (id, handler) in program.handlers.iter().enumerate() {
            self.root(Unit::Handler(id, Time::Any), handler.span);
        }
    }

    fn board(&mut self) {
        let program = self.program;
        for (id, param) in program.params.iter().enumerate() {
            self.root(Unit::Param(id), param.span);
        }
        program.vars.iter().for_each(|var| self.state_var(var));
        (0..program.kinds.len()).for_each(|kind| self.kind(kind));
        self.root(Unit::Blocking, Span::default());
        for part in program.composites.iter().flat_map(|composite| &composite.parts) {
            self.part(Time::Constant, part.span, |this| this.unread(part));
        }
    }

    fn play(&mut self) {
        let program = self.program;
        program.start.iter().for_each(|body| self.section(Time::Start, body));
        program.moves.iter().for_each(|declared| self.move_declaration(declared));
        program.after.iter().for_each(|body| self.section(Time::Move, body));
        program.goals.iter().for_each(|goal| self.lone(Time::Query, goal, BOOL));
        program.judge.iter().for_each(|body| self.section(Time::Judge, body));
    }

    fn section(&mut self, time: Time, body: &Block) {
        if let Some(first) = body.first() {
            self.part(time, first.span, |this| this.block(body));
        }
    }

    /// An expression that is a part by itself.
    fn lone(&mut self, time: Time, expr: &Expr, wanted: Type) {
        self.part(time, expr.span, |this| this.expect(expr, wanted));
    }

    fn move_declaration(&mut self, declared: &Move) {
        self.part(Time::Move, declared.span, |this| {
            this.frame.time = Time::Query;
            for binder in &declared.binders {
                this.binder(binder);
            }
            this.frame.time = Time::Move;
            this.block(&declared.body);
        });
    }

    fn state_var(&mut self, var: &StateVar) {
        var.length.iter().for_each(|length| self.lone(Time::Constant, length, INT));
        self.domain(&var.domain);
        self.part(Time::Query, var.span, |this| {
            let (found, item) = (this.expr(&var.initial), item_of(&var.domain));
            let is_list = var.length.is_some() && matches!(found, Type::List(_));
            this.convert(&var.initial, found, if is_list { Type::List(item) } else { Type::One(item) });
        });
    }

    fn domain(&mut self, domain: &Domain) {
        if let Domain::Range(low, high) = domain {
            self.lone(Time::Constant, low, INT);
            self.lone(Time::Constant, high, INT);
        }
    }

    fn kind(&mut self, id: KindId) {
        let kind = &self.program.kinds[id];
        self.root(Unit::GlyphField(id), kind.span);
        kind.limit.iter().for_each(|limit| self.lone(Time::Constant, limit, INT));
        for field in &kind.fields {
            self.domain(&field.domain);
            self.lone(Time::Query, &field.initial, Type::One(item_of(&field.domain)));
        }
    }

    fn settings(&mut self, settings: &[Setting]) {
        for Setting { param, value } in settings {
            let wanted = self.root(Unit::Param(*param), value.span);
            self.lone(Time::Constant, value, wanted);
        }
    }

    fn all_pieces(&self) -> Kinds {
        Kinds::of((0..self.program.kinds.len()).filter(|&kind| self.program.kinds[kind].is_piece))
    }
}

fn item_of(domain: &Domain) -> Item {
    match domain {
        Domain::Bool => Item::Bool,
        Domain::Range(..) => Item::Int,
        Domain::Dir => Item::Dir,
    }
}
