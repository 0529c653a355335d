//! Expressions.

use crate::ir::Val;
use crate::lower::control::Key;
use crate::lower::value::{Item, Items, List, Repeats, Value};
use crate::lower::world::KindSet;
use crate::lower::{Flow, Lowering};
use crate::program::{Coercion, Expr, ExprKind, Global, KindId, ParamId};

impl Lowering<'_> {
    /// Afterwards errors point at the expression, since a coercion of its value often comes next.
    pub fn expr(&mut self, expr: &Expr) -> Flow<Value> {
        self.span = expr.span;
        self.spend()?;
        let value = self.evaluate(expr);
        self.span = expr.span;
        value
    }

    pub fn condition(&mut self, expr: &Expr) -> Flow<Val> {
        self.expr(expr).and_then(|value| self.as_bool(value))
    }

    pub fn int(&mut self, expr: &Expr) -> Flow<Val> {
        self.expr(expr).and_then(|value| self.as_int(value))
    }

    pub fn cell(&mut self, expr: &Expr) -> Flow<Val> {
        self.expr(expr).and_then(|value| self.as_cell(value))
    }

    /// Evaluates an operand of `if`, `|` or an assignment, as the type that the checker gave the result.
    pub(super) fn joined_operand(&mut self, operand: &Expr) -> Flow<Value> {
        let value = self.expr(operand)?;
        match (self.program.coercions.get(&operand.span), value) {
            (Some(Coercion::Piece), value) if value.is_list() => self.single(value),
            (Some(Coercion::Cell), value) if value.is_list() || value.is_mover() => {
                self.as_cell(value).map(Value::Cell)
            }
            (Some(Coercion::Cells), value) => self.as_cell_list(value),
            (_, value) => Ok(value),
        }
    }

    /// Evaluates a part of `whole`, and points errors back at that.
    pub(super) fn part(&mut self, whole: &Expr, part: &Expr) -> Flow<Value> {
        let value = self.expr(part);
        self.span = whole.span;
        value
    }

    fn parts(&mut self, whole: &Expr, parts: &[Expr]) -> Flow<Vec<Value>> {
        parts.iter().map(|part| self.part(whole, part)).collect()
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow<Value> {
        Ok(match &expr.kind {
            &ExprKind::Int(value) => Value::Int(Val::Const(value.into())),
            &ExprKind::Bool(value) => Value::Bool(value.into()),
            &ExprKind::Dir(row, col) => Value::Dir((row.into(), col.into()).into()),
            ExprKind::Literal(text) => Value::text(text.as_str()),
            ExprKind::Text(parts) => {
                Value::Text(self.parts(expr, parts).and_then(|parts| self.joined(&parts, ""))?)
            }
            &ExprKind::Local(local) => match self.frame.get(local).cloned().unwrap_or_default() {
                Value::Variable(key) => self.read(key),
                value => value,
            },
            &ExprKind::Param(param) => self.param(param)?,
            &ExprKind::Var(var) => self.read_var(var)?,
            &ExprKind::Kind(kind) => Value::Kind(kind),
            &ExprKind::Function(id) => match &self.program.functions[id] {
                def if def.parameters.is_empty() && def.result.is_some() => {
                    self.call(Value::Function(id), &[])?
                }
                _ => Value::Function(id),
            },
            &ExprKind::Builtin(builtin) => Value::Builtin(builtin),
            &ExprKind::Global(global) => self.global(global)?,
            ExprKind::List(elements) => {
                self.parts(expr, elements).and_then(|elements| self.literal(elements))?
            }
            ExprKind::Filter(binder) => self.filtered(binder)?,
            ExprKind::Fold(fold, binder, body) => self.fold(*fold, binder, body.as_deref())?,
            ExprKind::If(condition, then, otherwise) => self.conditional(condition, [then, otherwise])?,
            ExprKind::Not(condition) => {
                Value::Bool(self.condition(condition).map(|holds| self.graph.not(holds))?)
            }
            ExprKind::Negate(operand) => {
                self.part(expr, operand).and_then(|operand| self.negated(operand))?
            }
            ExprKind::Binary(operator, a, b) => self.binary(expr, *operator, a, b)?,
            ExprKind::Property(owner, property) => {
                let owner = self.expr(owner).and_then(|owner| self.single(owner))?;
                self.span = expr.span;
                self.property(owner, *property)?
            }
            ExprKind::Index(list, index) => self.index(expr, list, index)?,
            ExprKind::Call(callee, arguments) => {
                let callee = match callee.kind {
                    ExprKind::Function(id) => Value::Function(id),
                    _ => self.part(expr, callee)?,
                };
                self.call(callee, arguments)?
            }
        })
    }

    fn global(&mut self, global: Global) -> Flow<Value> {
        let board = &self.setup.board;
        Ok(match global {
            Global::Pieces => Value::Pieces,
            Global::Cells if self.setup.terrain.is_blank() => self.bare_cells()?.into(),
            Global::Cells => {
                Value::List(List::Tiles(KindSet::MAX, self.store.get(Key::TILES).clone().into()))
            }
            Global::Outside => Value::Cell(board.outside().into()),
            Global::Rows => Value::Int(self.size().0.into()),
            Global::Cols => Value::Int(self.size().1.into()),
            Global::Wraps => Value::Bool(self.program.wraps.into()),
            Global::Cost => self.read(Key::COST),
            Global::Label => self.read(Key::LABEL),
            Global::MoreInput => Value::Bool(self.has_more_input().into()),
        })
    }

    /// `cells` in a constant or a `judge`, where there are no tiles to go by.
    fn bare_cells(&mut self) -> Flow<Items> {
        let ((rows, cols), board) = (self.size(), &self.setup.board);
        self.limit_list((rows * cols) as usize)?;
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| board.cell(row, col)));
        let cells = cells.map(|cell| Item::new((cell != board.outside()).into(), Value::Cell(cell.into())));
        Ok(Items::new(cells.collect(), Repeats::Distinct))
    }

    fn param(&mut self, param: ParamId) -> Flow<Value> {
        let (setup, declared) = (self.setup, &self.program.params[param]);
        if let Some(value) = setup.params[param].get() {
            return Ok(value.clone());
        }
        let read = self.contest.iter().flat_map(|contest| &contest.settings);
        let setting = read.chain(&setup.settings).rfind(|setting| setting.param == param);
        let source = setting.map_or(&declared.value, |setting| &setting.value).clone();
        let value = self.in_frame(&declared.name, Vec::new(), |this| this.expr(&source))?;
        // A judge's input may change a param.
        if self.contest.is_none() && self.layout.is_none() {
            setup.params[param].get_or_init(|| value.clone());
        }
        Ok(value)
    }

    fn conditional(&mut self, condition: &Expr, arms: [&Expr; 2]) -> Flow<Value> {
        let condition = self.condition(condition)?;
        let cases = [condition, self.graph.not(condition)];
        let arms = self.switch(&cases, |this, case| this.joined_operand(arms[case]))?;
        self.choose(arms)
    }

    fn index(&mut self, whole: &Expr, list: &Expr, index: &Expr) -> Flow<Value> {
        let array = match list.kind {
            ExprKind::Var(var) => Err(var),
            _ => Ok(self.expr(list)?),
        };
        let index = self.int(index)?;
        self.span = whole.span;
        match array {
            Err(var) => self.read_element(var, index),
            Ok(Value::Text(text)) => self.letter(text, index),
            Ok(list) => self.element(&list, index),
        }
    }

    /// `KIND` or `KIND(VALUE)`.
    pub fn kind_with_value(&mut self, what: &Expr) -> Flow<(KindId, Option<Value>)> {
        let (name, value) = match &what.kind {
            ExprKind::Call(name, arguments) => (&**name, arguments.first()),
            _ => (what, None),
        };
        match self.expr(name)? {
            Value::Kind(kind) => Ok((kind, value.map(|argument| self.expr(&argument.value)).transpose()?)),
            other => self.mismatch("a kind", &other),
        }
    }

    /// Which of a kind's variants has that `as` value; the first, if none is given.
    pub fn variant(&mut self, kind: KindId, value: Option<Value>) -> Flow<Val> {
        let info = self.kind_info(kind)?;
        let (codec, name) = (&info.attributes[info.variant_attribute].codec, &self.program.kinds[kind].name);
        value.map_or(Ok(Val::Const(0)), |value| self.encode(codec, value, name))
    }
}
