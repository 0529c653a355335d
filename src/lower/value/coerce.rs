//! Takes a value as the type that is expected of it.

use super::{Choice, Dir, Value};
use crate::ir::{Range, TRUE, Val};
use crate::lower::grid::SlotId;
use crate::lower::{Flow, Lowering};

impl Lowering<'_> {
    pub fn mismatch<T>(&self, expected: &str, found: &Value) -> Flow<T> {
        Err(self.error(format!("expected {expected}, but this is {}", found.description())))
    }

    /// A list stands for its only element.
    #[inline]
    pub fn single(&mut self, value: Value) -> Flow<Value> {
        if value.is_list() { self.only_element(value) } else { Ok(value) }
    }

    fn only_element(&mut self, value: Value) -> Flow<Value> {
        if let Value::Kind(kind) = value
            && let Some(piece) = self.sole_piece(kind)
        {
            return Ok(piece);
        }
        let items = self.items(&value)?;
        let count = self.count_items(&items);
        let wrong = self.graph.ne(count, 1);
        self.fault(wrong, |this| {
            let (what, count) = (this.name_of_list(&value), this.constant(count));
            let found = if count == 0 { "is none".to_owned() } else { format!("are {count}") };
            format!("expected exactly one {what} here, but there {found}")
        })?;
        self.choose_item(&items)
    }

    fn name_of_list(&self, list: &Value) -> String {
        match list {
            Value::Kind(kind) => format!("`{}`", self.program.kinds[*kind].name),
            _ => "element".to_owned(),
        }
    }

    pub fn as_int(&mut self, value: Value) -> Flow<Val> {
        match value {
            Value::Int(value) => Ok(value),
            other => self.mismatch("an integer", &other),
        }
    }

    pub fn as_bool(&mut self, value: Value) -> Flow<Val> {
        match value {
            Value::Bool(value) => Ok(value),
            other => self.mismatch("a boolean", &other),
        }
    }

    pub fn as_dir(&mut self, value: Value) -> Flow<Dir> {
        match value {
            Value::Dir(dir) => Ok(dir),
            other => self.mismatch("a direction", &other),
        }
    }

    pub fn as_piece(&mut self, value: Value) -> Flow<Choice<SlotId>> {
        match self.single(value)? {
            Value::Piece(piece) => Ok(piece),
            other => self.mismatch("a piece", &other),
        }
    }

    /// A piece or body stands for its first cell.
    pub fn as_cell(&mut self, value: Value) -> Flow<Val> {
        match self.single(value)? {
            Value::Cell(cell) => Ok(cell),
            Value::Shifted(shifted) => Ok(shifted.first),
            Value::Piece(piece) => Ok(self.of_piece(&piece, Self::slot_at)),
            Value::Body(body) => Ok(self.first_of_body(&body, Self::slot_at)),
            other => self.mismatch("a cell", &other),
        }
    }

    /// `value` as the type of what a `var` holds.
    pub fn as_type_of(&mut self, held: &Value, value: Value) -> Flow<Value> {
        let value = self.snapshot(value)?;
        match (held, value) {
            (Value::List(_), value) if !value.is_list() => Ok(self.items(&value)?.into()),
            (Value::List(_), value) => Ok(value),
            (Value::Cell(_) | Value::Shifted(_), value @ Value::Shifted(_)) => Ok(value),
            (Value::Cell(_) | Value::Shifted(_), value) => self.as_cell(value).map(Value::Cell),
            (Value::Body(_), value) => self.as_body(value).map(Value::Body),
            (_, value) => self.single(value),
        }
    }

    /// An integer that was just computed, which must fit 32 bits.
    pub fn checked(&mut self, value: Val) -> Flow<Val> {
        self.within(value, Range::I32, |_, value| format!("{value} does not fit in 32 bits"))
    }

    pub fn within(&mut self, value: Val, range: Range, message: impl Fn(&Self, i64) -> String) -> Flow<Val> {
        if range.covers(self.graph.range(value)) {
            return Ok(value);
        }
        let beyond = if range.lo > range.hi { TRUE } else { self.graph.beyond(value, range) };
        self.fault(beyond, |this| message(this, this.constant(value)))?;
        Ok(if range == Range::I32 { self.graph.narrow(value, range) } else { self.clamped(value, range) })
    }

    /// Unlike a narrowed value, it is in range off its path too, where 0 or 1 may be joined by `or`.
    pub fn clamped(&mut self, value: Val, range: Range) -> Val {
        let at_least = self.graph.max(value, range.lo);
        self.graph.min(at_least, range.hi)
    }

    pub fn index_within(&mut self, index: Val, length: usize) -> Flow<Val> {
        let range = Range::new(0, length as i64 - 1);
        self.within(index, range, |_, index| format!("there is no index {index} among {length} elements"))
    }
}
