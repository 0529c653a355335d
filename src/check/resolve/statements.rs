//! Resolves statements, and sees that each stands where it may.

use super::scope::Binding;
use super::{Resolver, UNRESOLVED};
use crate::check::load::STANDARD_FILE;
use crate::program::{Block, Expr, ExprKind, Global, JudgeStmt, Operator, Property, Stmt, StmtKind};
use crate::source::Span;
use crate::syntax::tree::{self, Exit, ExprKind as WrittenExpr, Name, StmtKind as Written};

impl Resolver<'_> {
    pub fn block(&mut self, written: &tree::Block) -> Block {
        self.scoped(|this| this.statements(&written.statements, written.span))
    }

    /// Leaves their locals in scope.
    pub fn statements(&mut self, written: &[tree::Stmt], scope: Span) -> Block {
        written.iter().map(|stmt| Stmt { span: stmt.span, kind: self.statement(stmt, scope) }).collect()
    }

    fn statement(&mut self, written: &tree::Stmt, scope: Span) -> StmtKind {
        let span = written.span;
        match &written.kind {
            Written::Effect(call) => self.effect(call),
            Written::Local { name, mutable, value } => {
                let value = self.expr(value);
                let make = if *mutable { StmtKind::Var } else { StmtKind::Let };
                make(self.bind(name, *mutable, scope), value)
            }
            Written::Assign(target, operator, value) => self.assignment(target, *operator, value),
            Written::Remove(piece) => StmtKind::Remove(self.expr(piece)),
            Written::Spawn(kind, cell) => StmtKind::Spawn(self.expr(kind), self.expr(cell)),
            Written::Set(cell, tile) => StmtKind::Set(self.expr(cell), self.expr(tile)),
            Written::If(test, yes, no) => StmtKind::If(self.expr(test), self.block(yes), self.block(no)),
            Written::For(binder, body) => {
                self.scoped(|this| StmtKind::For(this.binder(binder, span), this.loop_body(body)))
            }
            Written::Pick(binder, body, otherwise) => {
                let (binder, body) = self.scoped(|this| (this.binder(binder, body.span), this.block(body)));
                StmtKind::Pick(binder, body, self.block(otherwise))
            }
            Written::Repeat(Some(times), body) => {
                StmtKind::RepeatTimes(self.expr(times), self.loop_body(body))
            }
            Written::Repeat(None, body) => StmtKind::RepeatUntilStill(self.loop_body(body)),
            Written::While(test, body) => StmtKind::While(self.expr(test), self.loop_body(body)),
            Written::Exit(exit, test) => self.exit(*exit, test, span),
            Written::Require(test) => StmtKind::Require(self.expr(test)),
            Written::Return(value) => {
                let help = "a rule returns nothing; a def can choose with `return if C then A else B`";
                self.findings.reject(span, "`return` can only be the last statement of a `def`", help);
                StmtKind::Let(self.frame.new_slot(), self.expr(value))
            }
            Written::Read(names) => self.in_judge(span, |this| {
                JudgeStmt::Read(names.iter().map(|name| this.read_target(name, scope)).collect())
            }),
            Written::Map { blank, size } => self.in_judge(span, |this| this.map(*blank, size, span)),
            Written::Answer { solved, within, unsolved } => {
                self.in_judge(span, |this| this.answer(solved, within, unsolved))
            }
        }
    }

    fn loop_body(&mut self, written: &tree::Block) -> Block {
        self.frame.loops += 1;
        let body = self.block(written);
        self.frame.loops -= 1;
        body
    }

    /// A rule with no parameters may be called by its bare name.
    fn effect(&mut self, written: &tree::Expr) -> StmtKind {
        let call = self.expr(written);
        let needs_parentheses = match call.kind {
            ExprKind::Function(id) => !self.functions[id].is_def,
            ExprKind::Local(_) | ExprKind::Builtin(_) => true,
            _ => false,
        };
        let called =
            |callee: Expr| Expr { span: callee.span, kind: ExprKind::Call(callee.into(), Vec::new()) };
        StmtKind::Call(if needs_parentheses { called(call) } else { call })
    }

    fn exit(&mut self, exit: Exit, test: &Option<tree::Expr>, span: Span) -> StmtKind {
        let kind = match exit {
            Exit::Win => StmtKind::Win,
            Exit::Lose => StmtKind::Lose,
            Exit::Break => StmtKind::Break,
        };
        if matches!(exit, Exit::Break) && self.frame.loops == 0 {
            self.findings.reject(
                span,
                "`break` is outside any loop",
                "it leaves a `for`, `repeat` or `while` of the same rule",
            );
        }
        match self.optional(test) {
            Some(test) => StmtKind::If(test, vec![Stmt { span, kind }], Vec::new()),
            None => kind,
        }
    }

    fn assignment(
        &mut self,
        written: &tree::Expr,
        operator: Option<Operator>,
        value: &tree::Expr,
    ) -> StmtKind {
        let mut target = self.expr(written);
        if let Some(help) = self.why_fixed(written, &target) {
            let message = format!("`{}` cannot be assigned", self.findings.sources.text(written.span));
            self.findings.reject(written.span, message, help);
            target.kind = ExprKind::Local(UNRESOLVED);
        }
        let mut value = self.expr(value);
        if let Some(operator) = operator {
            let span = target.span.to(value.span);
            value = Expr { span, kind: ExprKind::Binary(operator, target.clone().into(), value.into()) };
        }
        StmtKind::Assign(target, value)
    }

    fn why_fixed(&self, written: &tree::Expr, target: &Expr) -> Option<&'static str> {
        Some(match &target.kind {
            ExprKind::Var(_)
            | ExprKind::Local(UNRESOLVED)
            | ExprKind::Global(Global::Cost | Global::Label) => return None,
            ExprKind::Property(_, Property::At | Property::Field(_)) => return None,
            ExprKind::Index(array, _)
                if matches!(array.kind, ExprKind::Var(_) | ExprKind::Local(UNRESOLVED)) =>
            {
                return None;
            }
            ExprKind::Local(_) => match &written.kind {
                WrittenExpr::Name(name) if matches!(self.find(&name.text), Some(Binding::Local(local)) if local.mutable) =>
                {
                    return None;
                }
                _ => "only a local declared with `var` can change",
            },
            ExprKind::Param(_) => "a `param` is a constant; what changes during play is a `var`",
            ExprKind::Index(..) => "only an array, `var NAME[N]: TYPE = ...`, has elements that can change",
            ExprKind::Property(..) => "move a piece with `step(p, d)`, or put it somewhere with `p.at = c`",
            ExprKind::Kind(_) => {
                "put a piece somewhere with `p.at = c`, and change a tile with `set c to TILE`"
            }
            _ => "only a `var`, a field, `.at`, `cost` and `label` can",
        })
    }

    fn in_judge(&mut self, span: Span, resolve: impl FnOnce(&mut Self) -> JudgeStmt) -> StmtKind {
        if !self.frame.in_judge {
            self.findings.reject(
                span,
                "this statement belongs in `judge`",
                "`read`, `blank` and `answer` describe a contest's input and output",
            );
        }
        StmtKind::Judge(resolve(self))
    }

    fn read_target(&mut self, name: &Name, scope: Span) -> Expr {
        let kind = match self.find(&name.text) {
            Some(Binding::Local(local)) if local.mutable => self.meaning(name),
            Some(Binding::Declared(known)) if matches!(known.meaning, ExprKind::Param(_)) => {
                self.meaning(name)
            }
            Some(Binding::Declared(known)) if known.span.file == STANDARD_FILE => {
                ExprKind::Local(self.bind(name, true, scope))
            }
            Some(Binding::Provided(_)) | None => ExprKind::Local(self.bind(name, true, scope)),
            Some(_) => {
                let help = "`read` fills a new name, a local `var` or a `param`";
                self.findings.reject(
                    name.span,
                    format!("`{}` already means something else", name.text),
                    help,
                );
                ExprKind::Local(self.bind(name, true, scope))
            }
        };
        Expr { span: name.span, kind }
    }

    fn map(&mut self, blank: bool, size: &[tree::Argument], span: Span) -> JudgeStmt {
        let [tree::Argument { name: None, value: rows }, tree::Argument { name: None, value: cols }] = size
        else {
            self.findings.reject(span, "a map's size is two numbers", "write `map(rows, cols)`");
            return JudgeStmt::Read(Vec::new());
        };
        JudgeStmt::Map { blank, rows: self.expr(rows), cols: self.expr(cols) }
    }

    fn answer(
        &mut self,
        solved: &tree::Expr,
        within: &Option<tree::Expr>,
        unsolved: &tree::Expr,
    ) -> JudgeStmt {
        let (moves, solution, solved) = self.scoped(|this| {
            (
                this.bind_given("moves", solved.span),
                this.bind_given("solution", solved.span),
                this.expr(solved),
            )
        });
        JudgeStmt::Answer {
            moves,
            solution,
            solved,
            within: self.optional(within),
            unsolved: self.expr(unsolved),
        }
    }
}
