//! Enters the code that a call, a step or a name leads to: once each, and never in a circle.

use super::model::{BOOL, CELL, DIR, INT, Item, Type, UNKNOWN};
use super::{Checker, Time};
use crate::diagnostic::Diagnostic;
use crate::program::{Expr, FunctionId, KindId, LocalId, ParamId, Solid};
use crate::source::Span;

/// The statements and expressions of one move or other part, once its calls are inlined.
const MAX_INLINED_SIZE: usize = 1_000_000;
/// The height of that inlined tree. Later stages recurse over it.
const MAX_INLINED_DEPTH: usize = 300;
/// The levels that a call counts for.
const CALL_DEPTH: usize = 4;
/// The nodes checked in all: each rule counts once for each set of argument types.
const MAX_VISITED: usize = 5_000_000;

/// Code that is inlined where it is used, with all that its check depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// An argument is `None` where the default applies.
    Function(FunctionId, Vec<Option<Type>>, Time),
    Handler(usize, Time),
    /// Every `solid if`, which any step may have to test.
    Blocking,
    Param(ParamId),
    GlyphField(KindId),
}

#[derive(Clone, Copy)]
pub struct Summary {
    result: Type,
    size: usize,
    height: usize,
}

pub struct Frame {
    unit: Option<Unit>,
    /// The code that led here; for a part that nothing calls, its own name.
    site: Span,
    pub time: Time,
    pub in_def: bool,
    locals: Vec<Type>,
    /// A local `var` turned out to hold more than it began with, so the frame must be checked again.
    pub widened: bool,
    errors: Vec<Diagnostic>,
    size: usize,
    deepest: usize,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            unit: None,
            site: Span::default(),
            time: Time::Any,
            in_def: false,
            locals: Vec::new(),
            widened: false,
            errors: Vec::new(),
            size: 0,
            deepest: 0,
        }
    }
}

impl Frame {
    pub fn local(&self, id: LocalId) -> Option<Type> {
        self.locals.get(id).copied().filter(|&known| known != Type::Nothing)
    }

    pub fn set_local(&mut self, id: LocalId, value: Type) {
        if id >= self.locals.len() {
            self.locals.resize(id + 1, Type::Nothing);
        }
        self.locals[id] = value;
    }

    pub fn is_called(&self) -> bool {
        self.unit.is_some()
    }
}

impl Checker<'_> {
    /// Checks a part that nothing calls, such as a move.
    pub fn part<T>(&mut self, time: Time, name: Span, check: impl Fn(&mut Self) -> T) {
        self.in_frame(Frame { site: name, time, ..Frame::default() }, &|this| {
            check(this);
            Type::Nothing
        });
    }

    /// Checks a unit with no call leading to it.
    pub fn root(&mut self, unit: Unit, name: Span) -> Type {
        self.summary(unit, name).result
    }

    /// Checks a unit as inlined at `site`.
    pub fn inline(&mut self, unit: Unit, site: Span) -> Type {
        self.depth += CALL_DEPTH;
        let Summary { result, size, height } = self.summary(unit, site);
        self.grow(size, height, site);
        self.depth -= CALL_DEPTH;
        result
    }

    fn summary(&mut self, unit: Unit, site: Span) -> Summary {
        if let Some(&known) = self.known.get(&unit) {
            return known;
        }
        if self.is_circle(&unit, site) || self.gave_up {
            return Summary { result: UNKNOWN, size: 0, height: 0 };
        }
        let frame = Frame { unit: Some(unit.clone()), site, ..Frame::default() };
        let summary = self.in_frame(frame, &|this| this.unit(&unit));
        self.known.insert(unit, summary);
        summary
    }

    fn in_frame(&mut self, frame: Frame, check: &dyn Fn(&mut Self) -> Type) -> Summary {
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let mut result = check(self);
        while std::mem::take(&mut self.frame.widened) && !self.gave_up {
            self.frame.errors.clear();
            self.frame.size = 0;
            result = check(self);
        }
        let done = std::mem::replace(&mut self.frame, self.callers.pop().unwrap_or_default());
        done.errors.into_iter().for_each(|error| self.findings.report(error));
        Summary { result, size: done.size, height: done.deepest.saturating_sub(self.depth) }
    }

    fn unit(&mut self, unit: &Unit) -> Type {
        match *unit {
            Unit::Function(id, ref arguments, time) => return self.function(id, arguments, time),
            Unit::Param(id) => return self.param(&self.program.params[id].value),
            Unit::GlyphField(kind) => return self.glyph_field(kind),
            Unit::Handler(id, time) => self.handler(id, time),
            Unit::Blocking => self.blocking(),
        }
        Type::Nothing
    }

    fn handler(&mut self, id: usize, time: Time) {
        let handler = &self.program.handlers[id];
        self.frame.time = time;
        self.frame.set_local(0, self.one_of(handler.mover));
        self.frame.set_local(1, self.one_of(handler.entered));
        if time != Time::Any {
            self.reached.handlers.insert(id);
        }
        self.block(&handler.body);
    }

    fn one_of(&self, kind: KindId) -> Type {
        Type::Kind(kind).settled(self.program).single().map_or(UNKNOWN, Type::One)
    }

    fn blocking(&mut self) {
        let program = self.program;
        self.frame.time = Time::Query;
        for (id, kind) in program.kinds.iter().enumerate() {
            if let Solid::If(test) = &kind.solid {
                self.blocking_test(test, self.one_of(id));
            }
        }
        program.fences.iter().for_each(|fence| self.blocking_test(&fence.blocks_if, CELL));
    }

    fn blocking_test(&mut self, test: &Expr, blocker: Type) {
        self.frame.locals = vec![blocker, Type::One(Item::Piece(self.all_pieces())), DIR];
        self.expect(test, BOOL);
    }

    fn param(&mut self, value: &Expr) -> Type {
        self.frame.time = Time::Constant;
        self.data(value)
    }

    fn glyph_field(&mut self, kind: KindId) -> Type {
        self.frame.time = Time::Constant;
        match &self.program.kinds[kind].glyph_field {
            Some((_, Some(list))) => Type::One(self.list(list)),
            _ => INT,
        }
    }

    /// Checks one node of the tree, unless that would pass a limit.
    pub fn visit(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Type) -> Type {
        self.depth += 1;
        self.visited += 1;
        self.grow(1, 0, span);
        let result = if self.gave_up { UNKNOWN } else { check(self) };
        self.depth -= 1;
        result
    }

    fn grow(&mut self, size: usize, height: usize, span: Span) {
        self.frame.size += size;
        self.frame.deepest = self.frame.deepest.max(self.depth + height);
        if self.frame.deepest > MAX_INLINED_DEPTH {
            self.give_up(span, MAX_INLINED_DEPTH, "levels of nesting");
        } else if self.frame.size > MAX_INLINED_SIZE {
            self.give_up(span, MAX_INLINED_SIZE, "operations");
        } else if self.visited > MAX_VISITED {
            self.give_up(span, MAX_VISITED, "operations in one puzzle");
        }
    }

    #[cold]
    fn give_up(&mut self, span: Span, limit: usize, what: &str) {
        if !std::mem::replace(&mut self.gave_up, true) {
            let message =
                format!("with its rules and defs inlined, this goes past the limit of {limit} {what}");
            let error = Diagnostic::in_calls(&self.findings.sources, message, span, &self.calls());
            self.findings.report(
                error.help("each call is replaced by the code that it calls; repeat things with a loop"),
            );
        }
    }

    fn is_circle(&mut self, unit: &Unit, site: Span) -> bool {
        let frames = || self.callers.iter().chain([&self.frame]);
        let Some(first) = frames().position(|frame| frame.unit.as_ref() == Some(unit)) else { return false };
        let units: Vec<_> = frames().skip(first).filter_map(|frame| frame.unit.as_ref()).collect();
        let culprit =
            units.iter().find(|unit| matches!(unit, Unit::Handler(..) | Unit::Blocking)).unwrap_or(&unit);
        let (message, help) = self.describe_circle(culprit);
        // Wherever a circle is entered, it is reported at the same place, and so only once.
        let sources = &self.findings.sources;
        let mut sites: Vec<_> = frames().skip(first + 1).map(|frame| frame.site).chain([site]).collect();
        sites.sort_by_key(|&site| (sources.file(site).bundled, site));
        let error = Diagnostic::in_calls(sources, message, sites[0], &[]).help(help);
        let others = sites[1..].iter().filter(|&&site| !sources.file(site).bundled).take(3);
        let error = others.fold(error, |error, &site| error.at(sources.place(site), "by way of this"));
        self.findings.report(error);
        true
    }

    fn describe_circle(&self, unit: &Unit) -> (String, &'static str) {
        let program = self.program;
        let in_terms_of_itself = |name: &str| {
            (
                format!("`{name}` is defined in terms of itself"),
                "give it a value that does not lead back to it",
            )
        };
        match *unit {
            Unit::Function(id, ..) => (
                format!("`{}` calls itself", program.functions[id].name),
                "rules and defs are inlined, so they cannot recurse: use `while` or `repeat`",
            ),
            Unit::Handler(id, _) => (
                format!(
                    "this step can set off `{}` from within itself",
                    program.sources.text(program.handlers[id].span)
                ),
                "handlers cannot recurse: keep a piece going with `while` in the move, or use `p.at = c`, which runs no handlers",
            ),
            Unit::Blocking => (
                "`solid if` cannot ask what is free".into(),
                "`free` and `reach` test every `solid if`, this one too: test the cell itself, as in `self + heading on wall`",
            ),
            Unit::Param(id) => in_terms_of_itself(&program.params[id].name),
            Unit::GlyphField(kind) => in_terms_of_itself(&program.kinds[kind].name),
        }
    }

    /// The calls that lead to this frame from a declaration, outermost first.
    fn calls(&self) -> Vec<Span> {
        let frames: Vec<_> = self.callers.iter().chain([&self.frame]).collect();
        // The first frame is empty and the second is a root. A handler or constant is the same for any caller.
        let called =
            frames.iter().skip(2).rev().take_while(|frame| matches!(frame.unit, Some(Unit::Function(..))));
        let mut calls: Vec<_> = called.map(|frame| frame.site).collect();
        calls.reverse();
        calls
    }

    pub fn report(&mut self, error: Diagnostic) {
        const KEPT_IN_A_FRAME: usize = 50;
        if !self.gave_up && self.frame.errors.len() < KEPT_IN_A_FRAME {
            let error = error.through(&self.findings.sources, &self.calls());
            self.frame.errors.push(error);
        }
    }

    /// Reports an error, and gives the type that lets checking go on quietly.
    pub fn reject(&mut self, span: Span, message: impl Into<String>, help: Option<&str>) -> Type {
        self.report(Diagnostic { help: help.map(String::from), ..self.findings.error(span, message) });
        UNKNOWN
    }
}
