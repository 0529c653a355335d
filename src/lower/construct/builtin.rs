//! The built-in functions.

use crate::ir::{Binary, TRUE, Unary};
use crate::lower::value::{Dir, Value};
use crate::lower::{Flow, Lowering};
use crate::program::Builtin;

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, [a, b, c]: [Value; 3]) -> Flow<Value> {
        Ok(match builtin {
            Builtin::Step => {
                let (body, by) = (self.as_body(a)?, self.as_dir(b)?);
                self.step(&body, by)?;
                Value::Nothing
            }
            Builtin::Free => {
                let (body, by) = (self.as_body(a)?, self.as_dir(b)?);
                Value::Bool(self.free(&body, by)?)
            }
            Builtin::Reach => {
                let (body, by) = (self.as_body(a)?, self.as_dir(b)?);
                Value::Int(self.reach(&body, by)?)
            }
            Builtin::Error => {
                let text = self.text_of(&a)?;
                self.fault(TRUE, |this| this.shown(&Value::Text(text)))?;
                Value::Nothing
            }
            Builtin::Offset => Value::Dir(Dir { row: self.as_int(a)?, col: self.as_int(b)? }),
            Builtin::Cell => {
                let (row, col) = (self.as_int(a)?, self.as_int(b)?);
                Value::Cell(self.cell_at(row, col))
            }
            Builtin::Reversed => self.reversed(&a)?,
            Builtin::Together => {
                let pieces = self.items(&a)?;
                Value::Body(self.in_reading_order(&pieces.all))
            }
            Builtin::Any => Value::Bool(self.has_any(&a)?),
            Builtin::No => Value::Bool(self.has_any(&a).map(|any| self.graph.not(any))?),
            Builtin::Count => Value::Int(self.count(&a)?),
            Builtin::Min | Builtin::Max => {
                let (a, b) = (self.as_int(a)?, self.as_int(b)?);
                let op = if builtin == Builtin::Min { Binary::Min } else { Binary::Max };
                Value::Int(self.graph.binary(op, a, b))
            }
            Builtin::Abs => {
                let size = self.as_int(a).map(|value| self.graph.unary(Unary::Abs, value))?;
                Value::Int(self.checked(size)?)
            }
            Builtin::Upper => self.upper(&a)?,
            Builtin::Flood => self.as_cell(b).and_then(|from| self.flood(&a, from))?.into(),
            Builtin::PathLength => {
                let (from, to) = (self.as_cell(a)?, self.as_cell(b)?);
                Value::Int(self.path_length(from, to, &c)?)
            }
            Builtin::Matches => Value::Bool(self.matches(&a)?),
            Builtin::MatchesAnywhere => Value::Bool(self.matches_anywhere(&a)?),
        })
    }
}
