//! Checks statements, and that each runs only when it may.

use super::model::{BOOL, CELL, INT, Item, TEXT, Type, UNKNOWN};
use super::{Checker, Time};
use crate::check::resolve::UNRESOLVED;
use crate::program::{Block, Expr, ExprKind, JudgeStmt, KindId, LocalId, Property, Stmt, StmtKind};
use crate::source::Span;

pub const DEFS_ARE_PURE: &str = "a `def` only computes a value; what has effects is a `rule`";

impl Checker<'_> {
    pub fn block(&mut self, block: &Block) {
        for statement in block {
            self.visit(statement.span, |this| {
                this.statement(statement);
                Type::Nothing
            });
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Call(call) => self.call_statement(call),
            StmtKind::Let(local, value) => {
                let found = self.expr(value);
                self.frame.set_local(*local, found);
            }
            StmtKind::Var(local, value) => self.declare_var(*local, value),
            StmtKind::Assign(target, value) => self.assignment(span, target, value),
            StmtKind::Remove(piece) => self.remove(span, piece),
            StmtKind::Spawn(kind, cell) => self.spawn(span, kind, cell),
            StmtKind::Set(cell, tile) => self.set(span, cell, tile),
            StmtKind::If(test, yes, no) => self.guarded(test, BOOL, &[yes, no]),
            StmtKind::While(test, body) => self.guarded(test, BOOL, &[body]),
            StmtKind::RepeatTimes(times, body) => self.guarded(times, INT, &[body]),
            StmtKind::RepeatUntilStill(body) => self.block(body),
            StmtKind::For(binder, body) => {
                self.binder(binder);
                self.block(body);
            }
            StmtKind::Pick(binder, body, otherwise) => {
                self.binder(binder);
                self.block(body);
                self.block(otherwise);
            }
            StmtKind::Break => {}
            StmtKind::Require(test) => {
                self.play_only(span, "require");
                self.expect(test, BOOL);
            }
            StmtKind::Win => self.win(span),
            StmtKind::Lose => self.play_only(span, "lose"),
            StmtKind::Judge(statement) => self.judge_statement(statement),
        }
    }

    fn guarded(&mut self, head: &Expr, wanted: Type, blocks: &[&Block]) {
        self.expect(head, wanted);
        blocks.iter().for_each(|block| self.block(block));
    }

    /// Something that a def may not do.
    fn effect(&mut self, span: Span, word: &str) {
        if self.frame.in_def {
            self.reject(span, format!("a def cannot use `{word}`"), Some(DEFS_ARE_PURE));
        }
    }

    /// Something that neither a def nor `judge` may do.
    pub fn play_only(&mut self, span: Span, word: &str) {
        self.effect(span, word);
        if self.frame.time == Time::Judge {
            let help = "it builds a level with `spawn` and `set`; rules run in `start` and in moves";
            self.reject(span, format!("`judge` cannot use `{word}`"), Some(help));
        }
    }

    fn win(&mut self, span: Span) {
        self.play_only(span, "win");
        if self.frame.time != Time::Any {
            self.reached.wins.push(span);
        }
    }

    fn call_statement(&mut self, call: &Expr) {
        let found = match &call.kind {
            ExprKind::Call(callee, arguments) => self.call(call.span, callee, arguments, true),
            _ => self.unread(call),
        };
        if !matches!(found, Type::Nothing | UNKNOWN) {
            let help = if found == BOOL {
                "to insist on it, put `require` before it"
            } else {
                "a statement calls a rule, or assigns something"
            };
            self.reject(
                call.span,
                format!("this gives {}, and does nothing with it", found.describe(self.program)),
                Some(help),
            );
        }
    }

    /// On a second pass, it keeps what it was found to hold later.
    fn declare_var(&mut self, local: LocalId, value: &Expr) {
        let found = self.data(value);
        let before = self.frame.local(local).filter(|&before| before != UNKNOWN);
        self.frame.set_local(local, before.and_then(|before| before.holding(found)).unwrap_or(found));
    }

    fn assignment(&mut self, span: Span, target: &Expr, value: &Expr) {
        match &target.kind {
            ExprKind::Local(UNRESOLVED) => return,
            ExprKind::Local(local) => return self.assign_local(*local, target, value),
            ExprKind::Property(owner, Property::At) => {
                let found = self.expr(owner);
                if found.piece().is_none() {
                    self.mismatch(owner, "a piece", found);
                }
            }
            ExprKind::Property(owner, Property::Field(_))
                if matches!(self.expr(owner), CELL | Type::List(Item::Cell)) =>
            {
                let help = "put another tile there: `set c to TILE(VALUE)`";
                self.reject(target.span, "a tile's field cannot be assigned", Some(help));
                return;
            }
            _ => {}
        }
        if self.frame.in_def {
            self.reject(span, format!("a def cannot change `{}`", self.source(target)), Some(DEFS_ARE_PURE));
        }
        let wanted = self.expr(target);
        self.expect(value, wanted);
    }

    fn assign_local(&mut self, local: LocalId, target: &Expr, value: &Expr) {
        let (held, found) = (self.frame.local(local).unwrap_or(UNKNOWN), self.expr(value));
        let Some(wider) = held.holding(found) else {
            let describe = |of: Type| of.describe(self.program);
            let message = format!(
                "`{}` holds {}, so it cannot be given {}",
                self.source(target),
                describe(held),
                describe(found)
            );
            let help = match held.single() {
                Some(Item::Piece(_)) if found.is_place() && found.piece().is_none() => {
                    "to follow cells, start from one: `var c = p.at`"
                }
                _ => "a `var` keeps the type of its first value",
            };
            self.reject(value.span, message, Some(help));
            return;
        };
        self.joins_in(value, found, wider);
        self.frame.widened |= wider != held;
        self.frame.set_local(local, wider);
    }

    fn remove(&mut self, span: Span, piece: &Expr) {
        self.play_only(span, "remove");
        let found = self.expr(piece);
        if found.piece().is_none() {
            self.mismatch(piece, "a piece", found);
        }
    }

    fn spawn(&mut self, span: Span, kind: &Expr, cell: &Expr) {
        self.effect(span, "spawn");
        self.expect(cell, CELL);
        let Some(kind) = self.placed_kind(kind, true).map(|id| &self.program.kinds[id]) else { return };
        if self.frame.time == Time::Move && kind.limit.is_none() {
            let error =
                self.findings.error(span, format!("a move can spawn `{}`, so it needs a limit", kind.name));
            let error = error.at(self.findings.place(kind.span), "declared here");
            self.report(
                error.help("add the most that can exist at once to its declaration, as in `limit 8`"),
            );
        }
    }

    fn set(&mut self, span: Span, cell: &Expr, tile: &Expr) {
        self.effect(span, "set");
        self.expect(cell, CELL);
        self.placed_kind(tile, false);
    }

    /// The kind in `spawn` or `set`.
    fn placed_kind(&mut self, expr: &Expr, wants_piece: bool) -> Option<KindId> {
        let wanted = if wants_piece { "the name of a piece kind" } else { "the name of a tile" };
        let found = self.unread(expr);
        let help = match found {
            Type::Kind(id) | Type::Variant(id) if self.program.kinds[id].is_piece == wants_piece => {
                return Some(id);
            }
            Type::Kind(_) | Type::Variant(_) => {
                "a piece is placed with `spawn KIND at c`, and a tile with `set c to TILE`"
            }
            UNKNOWN => return None,
            _ => "write `NAME` or `NAME(VALUE)`; choose between kinds with an `if` statement",
        };
        self.reject(
            expr.span,
            format!("expected {wanted}, found {}", found.describe(self.program)),
            Some(help),
        );
        None
    }

    fn judge_statement(&mut self, statement: &JudgeStmt) {
        match statement {
            JudgeStmt::Read(targets) => targets.iter().for_each(|target| self.read(target)),
            JudgeStmt::Map { rows, cols, .. } => {
                [rows, cols].into_iter().for_each(|size| self.expect(size, INT))
            }
            JudgeStmt::Answer { moves, solution, solved, within, unsolved } => {
                self.frame.set_local(*moves, INT);
                self.frame.set_local(*solution, TEXT);
                [solved, unsolved].into_iter().for_each(|line| self.expect(line, TEXT));
                within.iter().for_each(|most| self.expect(most, INT));
            }
        }
    }

    fn read(&mut self, target: &Expr) {
        match target.kind {
            ExprKind::Local(local) if self.frame.local(local).is_none() => self.frame.set_local(local, INT),
            _ => self.expect(target, INT),
        }
    }
}
