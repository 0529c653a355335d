//! Checks calls: matches arguments to parameters, and follows them into rules and defs.

use super::frames::Unit;
use super::model::{Type, UNKNOWN};
use super::{Checker, Time};
use crate::diagnostic::nearest;
use crate::program::{Argument, Expr, Function, FunctionId, KindId};
use crate::source::Span;

impl Checker<'_> {
    /// `as_statement` says whether the call stands where effects are allowed and no value is wanted.
    pub fn call(&mut self, span: Span, callee: &Expr, arguments: &[Argument], as_statement: bool) -> Type {
        let target = self.unread(callee);
        let has_effects = match target {
            Type::Function(id) => self.program.functions[id].result.is_none(),
            Type::Builtin(builtin) => builtin.has_effects(),
            _ => false,
        };
        if has_effects && !as_statement {
            let message = format!("`{}` gives no value", self.source(callee));
            return self.reject(
                span,
                message,
                Some("call it as a statement; to ask whether a step is possible, use `free(p, d)`"),
            );
        }
        match target {
            Type::Function(id) => self.call_function(span, id, arguments),
            Type::Builtin(builtin) => self.call_builtin(span, builtin, arguments),
            Type::Kind(kind) => self.variant(span, kind, arguments),
            _ => self.call_other(callee, target, arguments),
        }
    }

    fn call_other(&mut self, callee: &Expr, target: Type, arguments: &[Argument]) -> Type {
        for argument in arguments {
            self.unread(&argument.value);
        }
        if target == UNKNOWN {
            return UNKNOWN;
        }
        let message =
            format!("`{}` is {}, which cannot be called", self.source(callee), target.describe(self.program));
        self.reject(callee.span, message, target.element().map(|_| "take an element with `list[i]`"))
    }

    fn variant(&mut self, span: Span, id: KindId, arguments: &[Argument]) -> Type {
        let kind = &self.program.kinds[id];
        if kind.glyph_field.is_none() {
            let help = "`KIND(VALUE)` needs a kind declared with `as FIELD`";
            return self.reject(span, format!("`{}` takes no value", kind.name), Some(help));
        }
        let [Argument { name: None, value }] = arguments else {
            return self.reject(
                span,
                format!("`{}` takes one value: that of its `as` field", kind.name),
                None,
            );
        };
        let wanted = self.inline(Unit::GlyphField(id), span);
        self.expect(value, wanted);
        Type::Variant(id)
    }

    pub fn call_function(&mut self, span: Span, id: FunctionId, arguments: &[Argument]) -> Type {
        let function = &self.program.functions[id];
        if function.result.is_none() && self.frame.in_def {
            return self.reject(
                span,
                format!("a def cannot call the rule `{}`", function.name),
                Some(super::statements::DEFS_ARE_PURE),
            );
        }
        if self.frame.time != Time::Any {
            self.reached.functions.insert(id);
        }
        match self.match_arguments(span, function, arguments) {
            Some(types) => self.inline(Unit::Function(id, types, self.frame.time), span),
            None => UNKNOWN,
        }
    }

    fn match_arguments(
        &mut self,
        span: Span,
        function: &Function,
        arguments: &[Argument],
    ) -> Option<Vec<Option<Type>>> {
        let mut types = vec![None; function.parameters.len()];
        for (position, argument) in arguments.iter().enumerate() {
            let after_named = position > 0 && arguments[position - 1].name.is_some();
            let found = self.unread(&argument.value);
            let slot =
                slot_of(function, argument, position, after_named).and_then(|slot| match types[slot] {
                    Some(_) => Err(format!("`{}` is given twice", function.parameters[slot].name)),
                    None => Ok(slot),
                });
            match slot {
                Ok(slot) => types[slot] = Some(found),
                Err(message) => return self.reject_call(argument.value.span, message, function),
            }
        }
        match function
            .parameters
            .iter()
            .zip(&types)
            .find(|(parameter, given)| given.is_none() && parameter.default.is_none())
        {
            Some((missing, _)) => self.reject_call(
                span,
                format!("`{}` needs a value for `{}`", function.name, missing.name),
                function,
            ),
            None => Some(types),
        }
    }

    fn reject_call<T>(&mut self, span: Span, message: String, function: &Function) -> Option<T> {
        let help = format!("it is declared as `{}`", function.signature(&self.program.sources));
        self.reject(span, message, Some(&help));
        None
    }

    /// The body of a rule or def, in its own frame.
    pub fn function(&mut self, id: FunctionId, arguments: &[Option<Type>], time: Time) -> Type {
        let function = &self.program.functions[id];
        self.frame.time = time;
        self.frame.in_def = function.result.is_some();
        for (local, (parameter, &given)) in function.parameters.iter().zip(arguments).enumerate() {
            let default = parameter.default.as_ref().filter(|_| given.is_none() || time == Time::Any);
            let default = default.map(|default| self.unread(default));
            self.frame.set_local(local, given.or(default).unwrap_or(UNKNOWN));
        }
        self.block(&function.body);
        function.result.as_ref().map_or(Type::Nothing, |result| self.unread(result))
    }
}

fn slot_of(
    function: &Function,
    argument: &Argument,
    position: usize,
    after_named: bool,
) -> Result<usize, String> {
    let names = || function.parameters.iter().map(|parameter| parameter.name.as_str());
    match &argument.name {
        Some(name) => names().position(|known| known == name).ok_or_else(|| {
            let guess = nearest(name, names()).map(|known| format!("; did you mean `{known}`?"));
            format!("`{}` has no parameter `{name}`{}", function.name, guess.unwrap_or_default())
        }),
        None if after_named => Err("an argument without a name cannot follow one with a name".into()),
        None if position >= function.parameters.len() => {
            Err(format!("too many arguments for `{}`", function.name))
        }
        None => Ok(position),
    }
}
