//! Statements.

use crate::ir::{FALSE, Range, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::value::{List, Value};
use crate::lower::{Flow, Lowering};
use crate::program::{Binder, Expr, ExprKind, Global, LocalId, Property, Stmt, StmtKind};

impl Lowering<'_> {
    pub fn block(&mut self, block: &[Stmt]) -> Flow<()> {
        self.scoped(|this| this.statements(block))
    }

    pub(super) fn statements(&mut self, block: &[Stmt]) -> Flow<()> {
        for (place, stmt) in block.iter().enumerate() {
            if self.flag(Key::BROKE) != FALSE {
                return self.unless_broken(|this| this.block(&block[place..]));
            }
            self.statement(stmt)?;
        }
        Ok(())
    }

    pub fn bind(&mut self, local: LocalId, value: Value) {
        super::call::put(&mut self.frame, local, value);
    }

    fn statement(&mut self, stmt: &Stmt) -> Flow<()> {
        self.span = stmt.span;
        self.spend()?;
        match &stmt.kind {
            StmtKind::Call(call) => match self.expr(call)? {
                rule @ Value::Function(_) => self.call(rule, &[]).map(drop),
                _ => Ok(()),
            },
            StmtKind::Let(local, value) => {
                let value = self.expr(value).and_then(|value| self.snapshot(value))?;
                self.bind(*local, value);
                Ok(())
            }
            StmtKind::Var(local, value) => {
                let value = self.expr(value).and_then(|value| self.snapshot(value))?;
                let key = self.store.add_local(value);
                self.bind(*local, Value::Variable(key));
                Ok(())
            }
            StmtKind::Assign(target, value) => {
                let value = self.joined_operand(value)?;
                self.assign(stmt, target, value)
            }
            StmtKind::Remove(piece) => {
                let piece = self.expr(piece)?;
                self.at(stmt).remove(piece)
            }
            StmtKind::Spawn(what, cell) | StmtKind::Set(cell, what) => self.put(stmt, what, cell),
            StmtKind::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            StmtKind::For(binder, body) => {
                let list = self.filtered(binder)?;
                self.at(stmt).each(&list, &mut |this, element| this.bound_block(binder, element, body))
            }
            StmtKind::Pick(binder, then, otherwise) => {
                let list = self.filtered(binder)?;
                let then = &mut |this: &mut Self, element| this.bound_block(binder, element, then);
                self.at(stmt).pick(&list, then, &mut |this| this.block(otherwise))
            }
            StmtKind::RepeatTimes(times, body) => {
                let times = self.int(times)?;
                let range = Range::new(0, Range::I32.hi);
                let times = self.within(times, range, |_, times| format!("cannot repeat {times} times"))?;
                let passes = Value::List(List::Range(Val::Const(1), times));
                self.at(stmt).each(&passes, &mut |this, _| this.block(body))
            }
            StmtKind::RepeatUntilStill(_) | StmtKind::While(..) => self.open_loop(stmt),
            StmtKind::Break => {
                self.store.set(Key::BROKE, Value::Bool(TRUE));
                Ok(())
            }
            StmtKind::Require(condition) => {
                let condition = self.condition(condition)?;
                self.at(stmt).refuse_unless(condition, "`require` refuses the move")
            }
            StmtKind::Lose => self.refuse_unless(FALSE, "the move loses"),
            StmtKind::Win => self.win(),
            StmtKind::Judge(judge) => self.judge_statement(judge),
        }
    }

    /// Points errors back at the statement, once its parts are evaluated.
    fn at(&mut self, stmt: &Stmt) -> &mut Self {
        self.span = stmt.span;
        self
    }

    fn bound_block(&mut self, binder: &Binder, element: Value, body: &[Stmt]) -> Flow<()> {
        self.bind(binder.local, element);
        self.block(body)
    }

    fn refuse_unless(&mut self, condition: Val, why: &str) -> Flow<()> {
        if condition == FALSE {
            self.note(|_| why.to_owned());
        }
        self.require(condition)
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Flow<()> {
        let condition = self.condition(condition)?;
        if otherwise.is_empty() {
            return self.when(condition, |this| this.block(then)).map(drop);
        }
        let cases = [condition, self.graph.not(condition)];
        self.switch(&cases, |this, case| this.block([then, otherwise][case])).map(drop)
    }

    fn open_loop(&mut self, stmt: &Stmt) -> Flow<()> {
        let endless = self.endless();
        if let Some(glides) = self.as_glides(stmt) {
            return glides.iter().try_for_each(|glide| {
                self.when(glide.applies, |this| this.at(stmt).iterate(endless, &mut |this| this.glide(glide)))
                    .map(drop)
            });
        }
        self.at(stmt).iterate(endless, &mut |this| match &stmt.kind {
            StmtKind::While(condition, body) => {
                let holds = this.condition(condition)?;
                this.and_then(holds, |this| this.block(body).map(|()| TRUE))
            }
            StmtKind::RepeatUntilStill(body) => this.changes(|this| this.block(body)),
            _ => Ok(FALSE),
        })
    }

    /// `spawn` and `set`.
    fn put(&mut self, stmt: &Stmt, what: &Expr, cell: &Expr) -> Flow<()> {
        let (kind, value) = self.kind_with_value(what)?;
        let cell = self.cell(cell)?;
        self.at(stmt).must_be_on_board(cell)?;
        if self.contest.is_some() {
            return self.note_addition(kind, value, cell);
        }
        let variant = self.variant(kind, value)?;
        if self.program.kinds[kind].is_piece {
            self.spawn(kind, variant, cell)
        } else {
            self.set_tile(cell, kind, variant)
        }
    }

    fn assign(&mut self, stmt: &Stmt, target: &Expr, value: Value) -> Flow<()> {
        match &target.kind {
            ExprKind::Local(local) => {
                let Some(&Value::Variable(key)) = self.frame.get(*local) else {
                    return Err(self.at(stmt).error("only a `var` can be assigned"));
                };
                let value = self.as_type_of(&self.store.get(key).clone(), value)?;
                self.store.set(key, value);
            }
            ExprKind::Global(Global::Cost) => {
                let (cost, range) = (self.as_int(value)?, Range::new(0, Range::I32.hi));
                let cost =
                    self.at(stmt).within(cost, range, |_, cost| format!("a move cannot cost {cost}"))?;
                self.store.set(Key::COST, Value::Int(cost));
            }
            ExprKind::Global(Global::Label) => {
                let label = self.text_of(&value)?;
                self.store.set(Key::LABEL, Value::Text(label));
            }
            ExprKind::Var(var) => self.at(stmt).write_var(*var, value)?,
            ExprKind::Index(array, index) if let ExprKind::Var(var) = array.kind => {
                let index = self.int(index)?;
                self.at(stmt).write_element(var, index, value)?;
            }
            ExprKind::Property(piece, Property::At) => {
                let (cell, piece) = (self.as_cell(value)?, self.expr(piece)?);
                let piece = self.as_piece(piece)?;
                self.at(stmt).put_piece(&piece, cell)?;
            }
            ExprKind::Property(piece, Property::Field(field)) => {
                let piece = self.expr(piece).and_then(|piece| self.as_piece(piece))?;
                self.at(stmt).write_field(&piece, *field, &value)?;
            }
            _ => return Err(self.at(stmt).error("this cannot be assigned")),
        }
        Ok(())
    }
}
