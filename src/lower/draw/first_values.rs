//! Gives fields and `var`s their first values, which may depend on the level and on one another.

use crate::diagnostic::Diagnostic;
use crate::lower::world::{Position, Setup, Status};
use crate::lower::{Flow, Lowering, Stop, outside_moves};
use crate::program::{Expr, Field, KindId, Program, VarId};

/// Something that has no value yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unset {
    /// A kind, and the place of the field among its attributes.
    Field(KindId, usize),
    Var(VarId),
}

pub fn set(setup: &mut Setup, position: &mut Position) -> Result<(), Diagnostic> {
    let program = setup.program.clone();
    let fields = program.kinds.iter().enumerate().flat_map(|(id, kind)| {
        (0..kind.fields.len())
            .map(move |place| Unset::Field(id, place + usize::from(kind.glyph_field.is_some())))
    });
    let mut unset: Vec<_> = fields.chain((0..program.vars.len()).map(Unset::Var)).collect();
    // Each waits for the one after it.
    let mut waiting = Vec::new();
    while let Some(next) = waiting.pop().or(unset.first().copied()) {
        let mut lowering = Lowering::at_position(setup, position);
        lowering.unset.clone_from(&unset);
        let (result, awaited) = (lowering.first_value(next), lowering.awaited);
        match (result, awaited, next) {
            (Err(Stop::Error(error)), ..) => return Err(*error),
            (_, Some(awaited), _) => {
                waiting.push(next);
                if waiting.contains(&awaited) {
                    let (name, value) = declaration(&program, awaited);
                    let message = format!("the first value of `{name}` depends on itself");
                    return Err(Diagnostic::error(message).at(program.sources.place(value.span), ""));
                }
                waiting.push(awaited);
                continue;
            }
            (code, _, Unset::Field(kind, place)) => {
                let code = outside_moves(code)?;
                setup.kinds[kind].attributes[place].initial = code;
                let pieces = position.pieces.iter_mut().filter(|piece| piece.kind == kind);
                pieces.for_each(|piece| piece.attributes[place] = code);
            }
            (_, _, Unset::Var(_)) => position.vars = lowering.position(Status::Playing).vars,
        }
        unset.retain(|&other| other != next);
    }
    Ok(())
}

fn declaration(program: &Program, unset: Unset) -> (&str, &Expr) {
    match unset {
        Unset::Field(kind, place) => {
            let kind = &program.kinds[kind];
            let Field { id, initial, .. } = &kind.fields[place - usize::from(kind.glyph_field.is_some())];
            (&program.field_names[*id], initial)
        }
        Unset::Var(var) => (&program.vars[var].name, &program.vars[var].initial),
    }
}

impl Lowering<'_> {
    /// Ends the evaluation of a first value, if it reads something that must get its own before.
    pub fn must_be_set(&mut self, read: Unset) -> Flow<()> {
        if self.unset.contains(&read) {
            self.awaited = Some(read);
            return Err(Stop::Dead);
        }
        Ok(())
    }

    /// Writes a `var`, or gives a field's code.
    fn first_value(&mut self, unset: Unset) -> Flow<i64> {
        let (name, initial) = declaration(self.program, unset);
        let value = self.expr(initial)?;
        match unset {
            Unset::Field(kind, place) => {
                let code = self.encode(&self.setup.kinds[kind].attributes[place].codec, value, name)?;
                Ok(self.constant(code))
            }
            Unset::Var(var) => self.write_var(var, value).map(|()| 0),
        }
    }
}
