//! Checks calls of the built-in functions.

use super::Checker;
use super::frames::Unit;
use super::model::{BOOL, CELL, DIR, INT, Item, Kinds, TEXT, Type};
use crate::check::builtins::{Meaning, PROVIDED};
use crate::program::{Argument, Builtin, Expr};
use crate::source::Span;

impl Checker<'_> {
    pub fn call_builtin(&mut self, span: Span, builtin: Builtin, arguments: &[Argument]) -> Type {
        if let Some(named) = arguments.iter().find(|argument| argument.name.is_some()) {
            return self.reject(named.value.span, "a built-in function takes no argument by name", None);
        }
        let values: Vec<&Expr> = arguments.iter().map(|argument| &argument.value).collect();
        match (builtin, &values[..]) {
            (Builtin::Step, [mover, heading]) => self.step(span, mover, heading),
            (Builtin::Free | Builtin::Reach, [mover, heading]) => {
                self.try_step(span, mover, heading);
                if builtin == Builtin::Free { BOOL } else { INT }
            }
            (Builtin::Error, [_]) => self.takes(&values, &[TEXT], Type::Nothing),
            (Builtin::Upper, [_]) => self.takes(&values, &[TEXT], TEXT),
            (Builtin::Offset, [_, _]) => self.takes(&values, &[INT, INT], DIR),
            (Builtin::Cell, [_, _]) => self.takes(&values, &[INT, INT], CELL),
            (Builtin::Min | Builtin::Max, [_, _]) | (Builtin::Abs, [_]) => {
                self.takes(&values, &[INT, INT], INT)
            }
            (Builtin::Flood, [cells, start]) => self.flood(cells, start),
            (Builtin::PathLength, [_, _, _]) => self.takes(&values, &[CELL, CELL, CELLS], INT),
            (Builtin::Reversed, [list]) => Type::List(self.list(list)),
            (Builtin::Together, [pieces]) => Type::Body(self.pieces(pieces)),
            (Builtin::Any | Builtin::No | Builtin::Count, [list]) => {
                self.list(list);
                if builtin == Builtin::Count { INT } else { BOOL }
            }
            (Builtin::Matches | Builtin::MatchesAnywhere, [kind]) => {
                self.read_state(span);
                self.kind_name(kind);
                BOOL
            }
            _ => self.reject_count(span, builtin, values.len()),
        }
    }

    fn takes(&mut self, values: &[&Expr], wanted: &[Type], result: Type) -> Type {
        values.iter().zip(wanted).for_each(|(value, &wanted)| self.expect(value, wanted));
        result
    }

    fn flood(&mut self, cells: &Expr, start: &Expr) -> Type {
        let found = self.expr(cells);
        if found.element().is_none() && found.is_place() {
            let help = "write `flood(CELLS, START)`: the cells that it may spread over, then where it starts";
            return self.reject(cells.span, "`flood` takes a list of cells first", Some(help));
        }
        self.convert(cells, found, CELLS);
        self.takes(&[start], &[CELL], CELLS)
    }

    fn reject_count(&mut self, span: Span, builtin: Builtin, given: usize) -> Type {
        let is_it = |meaning| matches!(meaning, Meaning::Function(known) | Meaning::Fold(_, Some(known)) if known == builtin);
        let Some(provided) = PROVIDED.iter().find(|provided| is_it(provided.meaning)) else {
            return Type::Nothing;
        };
        let message = format!(
            "`{}` does not take {given} argument{}",
            provided.name,
            if given == 1 { "" } else { "s" }
        );
        self.reject(span, message, Some(&format!("`{}`: {}", provided.usage, provided.summary)))
    }

    /// What `free` does, and `step` does first.
    fn try_step(&mut self, span: Span, mover: &Expr, heading: &Expr) -> Kinds {
        let found = self.expr(mover);
        if found.mover().is_none() {
            self.mismatch(mover, "a piece or body", found);
        }
        self.expect(heading, DIR);
        self.inline(Unit::Blocking, span);
        found.mover().unwrap_or_default()
    }

    fn step(&mut self, span: Span, mover: &Expr, heading: &Expr) -> Type {
        self.play_only(span, "step");
        let kinds = self.try_step(span, mover, heading);
        for (id, _) in
            self.program.handlers.iter().enumerate().filter(|(_, handler)| kinds.has(handler.mover))
        {
            self.visit(span, |this| this.inline(Unit::Handler(id, this.frame.time), span));
        }
        Type::Nothing
    }
}

const CELLS: Type = Type::List(Item::Cell);
