//! Operators.

use crate::ir::{Binary, Val};
use crate::lower::value::{Dir, List, Value};
use crate::lower::{Flow, Lowering};
use crate::program::{Expr, ExprKind, Operator};

impl Lowering<'_> {
    pub(super) fn binary(&mut self, whole: &Expr, operator: Operator, a: &Expr, b: &Expr) -> Flow<Value> {
        if let Operator::And | Operator::Or = operator {
            let a = self.condition(a)?;
            if operator == Operator::And {
                return self.and_then(a, |this| this.condition(b)).map(Value::Bool);
            }
            let goes_on = self.graph.not(a);
            let b = self.when(goes_on, |this| this.condition(b))?;
            return Ok(Value::Bool(self.graph.or(a, b.unwrap_or(a))));
        }
        if operator == Operator::On {
            let thing = self.expr(a).and_then(|thing| self.single(thing))?;
            return self.is_on_any(&thing, b).map(Value::Bool);
        }
        if operator == Operator::Union {
            let (a, b) = (self.joined_operand(a)?, self.joined_operand(b)?);
            self.span = whole.span;
            return self.union(&a, &b);
        }
        let (a, b) = (self.expr(a)?, self.part(whole, b)?);
        Ok(match operator {
            Operator::Equal => Value::Bool(self.equal(a, b)?),
            Operator::NotEqual => Value::Bool(self.equal(a, b).map(|equal| self.graph.not(equal))?),
            Operator::Less => self.compare(Binary::Lt, a, b)?,
            Operator::LessOrEqual => self.compare(Binary::Le, a, b)?,
            Operator::Greater => self.compare(Binary::Lt, b, a)?,
            Operator::GreaterOrEqual => self.compare(Binary::Le, b, a)?,
            Operator::Is => Value::Bool(self.is_of_kind(a, &b)?),
            Operator::At => self.pieces_at(&a, b)?.into(),
            Operator::Range => Value::List(List::Range(self.as_int(a)?, self.as_int(b)?)),
            Operator::Add => self.added(a, b)?,
            Operator::Subtract => self.subtracted(a, b)?,
            Operator::Multiply => self.multiplied(a, b)?,
            Operator::Divide | Operator::Remainder => self.divided(operator, a, b)?,
            Operator::And | Operator::Or | Operator::On | Operator::Union => {
                unreachable!("these evaluate their own operands")
            }
        })
    }

    /// Asks of each side of a union, so that a piece is not on itself in `p on box | wall`.
    fn is_on_any(&mut self, thing: &Value, target: &Expr) -> Flow<Val> {
        if let ExprKind::Binary(Operator::Union, a, b) = &target.kind {
            let (a, b) = (self.is_on_any(thing, a)?, self.is_on_any(thing, b)?);
            return Ok(self.graph.or(a, b));
        }
        self.expr(target).and_then(|target| self.is_on(thing.clone(), &target))
    }

    fn compare(&mut self, op: Binary, a: Value, b: Value) -> Flow<Value> {
        let (a, b) = (self.as_int(a)?, self.as_int(b)?);
        Ok(Value::Bool(self.graph.binary(op, a, b)))
    }

    fn arithmetic(&mut self, op: Binary, a: Val, b: Val) -> Flow<Val> {
        let result = self.graph.binary(op, a, b);
        self.checked(result)
    }

    fn on_both_axes(&mut self, op: Binary, a: Dir, b: Dir) -> Flow<Dir> {
        Ok(Dir { row: self.arithmetic(op, a.row, b.row)?, col: self.arithmetic(op, a.col, b.col)? })
    }

    pub fn equal_dirs(&mut self, a: Dir, b: Dir) -> Val {
        let (rows, cols) = (self.graph.eq(a.row, b.row), self.graph.eq(a.col, b.col));
        self.graph.and(rows, cols)
    }

    pub(super) fn negated(&mut self, value: Value) -> Flow<Value> {
        match value {
            Value::Dir(dir) => self.on_both_axes(Binary::Sub, (0, 0).into(), dir).map(Value::Dir),
            other => self.subtracted(Value::Int(Val::Const(0)), other),
        }
    }

    fn added(&mut self, a: Value, b: Value) -> Flow<Value> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => self.arithmetic(Binary::Add, a, b).map(Value::Int),
            (Value::Dir(a), Value::Dir(b)) => self.on_both_axes(Binary::Add, a, b).map(Value::Dir),
            (Value::Dir(by), place) | (place, Value::Dir(by)) => self.shifted(place, by),
            (_, other) => self.mismatch("an integer or a direction", &other),
        }
    }

    fn subtracted(&mut self, a: Value, b: Value) -> Flow<Value> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => self.arithmetic(Binary::Sub, a, b).map(Value::Int),
            (a, by @ Value::Dir(_)) => self.negated(by).and_then(|back| self.added(a, back)),
            (a, b) => {
                let (to, from) = (self.as_cell(a)?, self.as_cell(b)?);
                self.offset_between(from, to).map(Value::Dir)
            }
        }
    }

    fn multiplied(&mut self, a: Value, b: Value) -> Flow<Value> {
        match (a, b) {
            (Value::Dir(dir), factor) | (factor, Value::Dir(dir)) => {
                let factor = self.as_int(factor)?;
                self.on_both_axes(Binary::Mul, dir, Dir { row: factor, col: factor }).map(Value::Dir)
            }
            (a, b) => {
                let (a, b) = (self.as_int(a)?, self.as_int(b)?);
                self.arithmetic(Binary::Mul, a, b).map(Value::Int)
            }
        }
    }

    fn divided(&mut self, operator: Operator, a: Value, b: Value) -> Flow<Value> {
        let (a, b) = (self.as_int(a)?, self.as_int(b)?);
        let by_zero = self.graph.eq(b, 0);
        self.fault(by_zero, |_| "division by zero".to_owned())?;
        Ok(Value::Int(match operator {
            Operator::Divide => self.arithmetic(Binary::Div, a, b)?,
            _ => self.graph.rem(a, b),
        }))
    }
}
