//! Fields and state `var`s hold their values as small numbers.

use std::sync::Arc;

use super::{Dir, Value};
use crate::ir::{Range, TRUE, Val, low_bits};
use crate::lower::control::Key;
use crate::lower::draw::Unset;
use crate::lower::world::{Codec, VarInfo};
use crate::lower::{Flow, Lowering};
use crate::program::VarId;

impl Lowering<'_> {
    /// `name` is what the value is for.
    pub fn encode(&mut self, codec: &Codec, value: Value, name: &str) -> Flow<Val> {
        match codec {
            Codec::Bool => self.as_bool(value),
            &Codec::Range(range @ Range { lo, hi }) => {
                let value = self.as_int(value)?;
                let message = |_: &Self, value| format!("`{name}` is {lo}..{hi}, so it cannot be {value}");
                let value = self.within(value, range, message)?;
                Ok(self.graph.sub(value, lo))
            }
            Codec::Listed(values) => {
                let (mut code, mut found) = (Val::Const(0), Vec::new());
                for (place, listed) in values.iter().enumerate().rev() {
                    let equal = self.equal(listed.clone(), value.clone())?;
                    code = self.graph.select(equal, place as i64, code);
                    found.push(equal);
                }
                let found = self.graph.any(&found);
                let missing = self.graph.not(found);
                let shown = self.shown(&value);
                self.fault(missing, |_| format!("{shown} is not one of the values of `{name}`"))?;
                Ok(code)
            }
        }
    }

    pub fn decode(&mut self, codec: &Codec, code: Val) -> Flow<Value> {
        let values = match codec {
            Codec::Bool => return Ok(Value::Bool(code)),
            Codec::Range(range) => return Ok(Value::Int(self.graph.add(code, range.lo))),
            Codec::Listed(values) => values,
        };
        if let Some(value) = code.constant().and_then(|code| values.get(code as usize)) {
            return Ok(value.clone());
        }
        // As tables, what is made of the value fuses with them.
        let mut column = |part: fn(&Value) -> Option<Val>| {
            let column = values.iter().map(|value| part(value)?.constant()).collect::<Option<Vec<_>>>()?;
            let table = self.graph.tables.add(column);
            Some(self.graph.lookup(table, code))
        };
        let rows = column(|value| if let Value::Dir(dir) = value { Some(dir.row) } else { None });
        let cols = column(|value| if let Value::Dir(dir) = value { Some(dir.col) } else { None });
        let ints = column(|value| if let Value::Int(int) = value { Some(*int) } else { None });
        match (rows.zip(cols), ints) {
            (Some((row, col)), _) => Ok(Value::Dir(Dir { row, col })),
            (_, Some(int)) => Ok(Value::Int(int)),
            _ => {
                let cases =
                    values.iter().zip(0i64..).map(|(value, n)| (self.graph.eq(code, n), value.clone()));
                let cases = cases.collect();
                self.choose(cases)
            }
        }
    }

    /// Which word of a `var` holds an element, and where in it.
    fn element_place(&mut self, info: &VarInfo, index: Val) -> Flow<(Val, Val)> {
        let index = self.index_within(index, info.length)?;
        let word = self.graph.div(index, info.per_word() as i64);
        let place = self.graph.rem(index, info.per_word() as i64);
        Ok((word, self.graph.mul(place, i64::from(info.bits()))))
    }

    fn var_info(&self, var: VarId) -> Flow<VarInfo> {
        self.setup.vars.get(var).cloned().ok_or_else(|| self.no_position())
    }

    pub fn read_element(&mut self, var: VarId, index: Val) -> Flow<Value> {
        self.must_be_set(Unset::Var(var))?;
        let info = self.var_info(var)?;
        let (word, offset) = self.element_place(&info, index)?;
        let words = self.read(Key::var(var));
        let word = self.graph.nth(words.words(), word);
        let code = self.graph.bit_field(word, offset, info.bits());
        let code = self.graph.narrow(code, Range::new(0, info.codec.count() as i64 - 1));
        self.decode(&info.codec, code)
    }

    pub fn write_element(&mut self, var: VarId, index: Val, value: Value) -> Flow<()> {
        let (info, name) = (self.var_info(var)?, &self.program.vars[var].name);
        let (word, offset) = self.element_place(&info, index)?;
        let code = self.encode(&info.codec, value.clone(), name)?;
        let (mask, code) = (self.graph.shl(low_bits(info.bits()), offset), self.graph.shl(code, offset));
        let held = self.read(Key::var(var));
        let words = (held.words().iter().zip(info.word_bits()).zip(0i64..)).map(|((&old, bits), place)| {
            let others = self.graph.xor(mask, low_bits(bits));
            let kept = self.graph.and(old, others);
            let (new, here) = (self.graph.or(kept, code), self.graph.eq(word, place));
            let new = self.graph.narrow(new, Range::new(0, low_bits(bits)));
            self.graph.select(here, new, old)
        });
        let words: Arc<[Val]> = words.collect();
        self.store.set(Key::var(var), Value::Words(words));
        self.note(|this| match this.program.vars[var].length {
            Some(_) => format!("{name}[{}] becomes {}", this.constant(index), this.shown(&value)),
            None => format!("{name} becomes {}", this.shown(&value)),
        });
        Ok(())
    }

    /// A scalar's value, or a copy of an array.
    pub fn read_var(&mut self, var: VarId) -> Flow<Value> {
        if self.program.vars[var].length.is_none() {
            return self.read_element(var, Val::Const(0));
        }
        let elements =
            (0..self.var_info(var)?.length).map(|index| self.read_element(var, Val::Const(index as i64)));
        let elements = elements.collect::<Flow<_>>()?;
        self.literal(elements)
    }

    /// Sets every element to `value`, or each to its own if that is a list.
    pub fn write_var(&mut self, var: VarId, value: Value) -> Flow<()> {
        let length = self.var_info(var)?.length as i64;
        if !value.is_list() {
            return (0..length).try_for_each(|index| self.write_element(var, index.into(), value.clone()));
        }
        let items = self.items(&value)?;
        let (count, name) = (self.count_items(&items), &self.program.vars[var].name);
        self.within(count, Range::only(length), |_, count| {
            format!("`{name}` has {length} elements, but this list has {count}")
        })?;
        let is_full = items.all.iter().all(|item| item.present == TRUE);
        let sorted = if is_full { self.sorted(&items)? } else { self.packed(&items, length as usize)? };
        let mut elements = sorted.into_iter().zip(0..length);
        elements.try_for_each(|(item, index)| self.write_element(var, index.into(), item.value))
    }
}
