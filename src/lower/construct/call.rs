//! Calls of rules and defs, which are inlined.

use crate::ir::{FALSE, TRUE};
use crate::lower::control::Key;
use crate::lower::value::Value;
use crate::lower::{Flow, Lowering, Watch, limits};
use crate::program::{Argument, FunctionId, LocalId};

impl<'a> Lowering<'a> {
    /// Runs a part of another declaration, whose first locals are `frame`.
    pub fn in_frame<T>(
        &mut self,
        name: &'a str,
        frame: Vec<Value>,
        run: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        if self.calls.len() >= limits::CALL_DEPTH {
            return Err(
                self.past_limit(format!("calls are nested more than {} deep here", limits::CALL_DEPTH))
            );
        }
        let (span, outer) = (self.span, std::mem::replace(&mut self.frame, frame));
        self.calls.push((span, name));
        let result = self.scoped(run);
        self.calls.pop();
        (self.span, self.frame) = (span, outer);
        result
    }

    pub(super) fn call(&mut self, callee: Value, arguments: &[Argument]) -> Flow<Value> {
        let span = self.span;
        if let Value::Builtin(builtin) = callee {
            let mut values: [Value; 3] = Default::default();
            for (value, argument) in values.iter_mut().zip(arguments) {
                *value = self.expr(&argument.value)?;
            }
            self.span = span;
            return self.builtin(builtin, values);
        }
        let mut frame = Vec::with_capacity(arguments.len() + 4);
        for (place, argument) in arguments.iter().enumerate() {
            let named = match (&callee, &argument.name) {
                (&Value::Function(id), Some(name)) => {
                    self.program.functions[id].parameters.iter().position(|parameter| parameter.name == *name)
                }
                _ => None,
            };
            let place = named.unwrap_or(place);
            let value = self.expr(&argument.value)?;
            put(&mut frame, place, value);
        }
        self.span = span;
        match callee {
            Value::Function(id) => self.inline(id, frame),

            other => self.mismatch("a rule or def", &other),
        }
    }

    fn inline(&mut self, id: FunctionId, frame: Vec<Value>) -> Flow<Value> {
        let function = &self.program.functions[id];
        self.record_call(id)?;
        self.in_frame(&function.name, frame, |this| {
            for (local, parameter) in function.parameters.iter().enumerate() {
                if let (None | Some(Value::Nothing), Some(default)) =
                    (this.frame.get(local), &parameter.default)
                {
                    let value = this.expr(default)?;
                    this.bind(local, value);
                }
            }
            this.statements(&function.body)?;
            function.result.as_ref().map_or(Ok(Value::Nothing), |result| this.expr(result))
        })
    }

    fn record_call(&mut self, id: FunctionId) -> Flow<()> {
        match self.layout.map(|layout| layout.watch) {
            None if !self.called.contains(&id) => self.called.push(id),
            Some(Some(Watch::With(watched))) if watched == id => {
                self.store.set(Key::WATCHED, Value::Bool(TRUE))
            }
            Some(Some(Watch::Without(watched))) if watched == id => self.require(FALSE)?,
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn put(frame: &mut Vec<Value>, local: LocalId, value: Value) {
    while frame.len() < local {
        frame.push(Value::Nothing);
    }
    match frame.get_mut(local) {
        Some(place) => *place = value,
        None => frame.push(value),
    }
}
