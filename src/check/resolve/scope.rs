//! What a name means at a point in the code.

use rustc_hash::FxHashMap;

use super::{Resolver, UNRESOLVED};
use crate::check::builtins::{self, PROVIDED, Provided};
use crate::check::index::{LocalScope, Target};
use crate::check::load::STANDARD_FILE;
use crate::check::merge::Entry;
use crate::diagnostic::{Diagnostic, nearest};
use crate::program::{Definition, ExprKind, FunctionId, LocalId};
use crate::source::Span;
use crate::syntax::tree::Name;

/// The declaration being resolved.
#[derive(Default)]
pub struct Frame<'a> {
    pub file: u32,
    /// For each name, the locals in scope, innermost last.
    locals: FxHashMap<String, Vec<Local>>,
    /// Their names, in the order bound.
    bound: Vec<String>,
    slots: usize,
    pub loops: usize,
    pub in_judge: bool,
    pub replaces: Option<&'a Entry<'a>>,
    /// The function that `replaces` became, once `inherited` has been used.
    pub inherited: Option<FunctionId>,
}

impl<'a> Frame<'a> {
    pub fn of(entry: &'a Entry<'a>) -> Self {
        Self { file: entry.declaration.span.file, replaces: entry.replaces.as_deref(), ..Self::default() }
    }

    pub fn new_slot(&mut self) -> LocalId {
        super::next(&mut self.slots)
    }
}

#[derive(Clone, Copy)]
pub struct Local {
    pub id: LocalId,
    pub mutable: bool,
    pub span: Span,
}

pub enum Binding<'a> {
    Local(Local),
    Declared(&'a Definition),
    Provided(&'static Provided),
}

impl<'a> Resolver<'a> {
    /// Runs `inner` with locals of its own, counted from 0.
    pub fn in_new_frame<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.frame = Frame { file: self.frame.file, ..Frame::default() };
        inner(self)
    }

    /// Runs `inner`, and forgets the locals that it binds.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.bound.len();
        let result = inner(self);
        for name in self.frame.bound.drain(outer..) {
            self.frame.locals.entry(name).or_default().pop();
        }
        result
    }

    /// Binds a new local, which the code from its name to the end of `scope` can see.
    pub fn bind(&mut self, name: &Name, mutable: bool, scope: Span) -> LocalId {
        let id = self.frame.new_slot();
        self.bind_slot(name, Local { id, mutable, span: name.span }, scope);
        id
    }

    pub fn bind_slot(&mut self, name: &Name, local: Local, scope: Span) {
        self.frame.locals.entry(name.text.clone()).or_default().push(local);
        self.frame.bound.push(name.text.clone());
        if name.span.file == 0 {
            self.index.locals.push(LocalScope { name: name.text.clone(), scope: name.span.to(scope) });
        }
    }

    /// Binds a local that the language names, such as `mover`.
    pub fn bind_given(&mut self, name: &str, scope: Span) -> LocalId {
        self.bind(&Name { text: name.into(), span: Span { end: scope.start, ..scope } }, false, scope)
    }

    pub fn find(&self, name: &str) -> Option<Binding<'a>> {
        if let Some(&local) = self.frame.locals.get(name).and_then(|all| all.last()) {
            return Some(Binding::Local(local));
        }
        let authors = self.names.authors.get(name).filter(|_| self.frame.file != STANDARD_FILE);
        let hiding = authors.filter(|definition| definition.hides_in >> self.frame.file & 1 == 1);
        (hiding.or(self.names.standard.get(name)).map(Binding::Declared))
            .or_else(|| builtins::find(name).map(Binding::Provided))
            .or(authors.map(Binding::Declared))
    }

    /// Like [`find`](Self::find), but notes the use, or reports that the name is unknown.
    pub fn look_up(&mut self, name: &Name) -> Option<Binding<'a>> {
        let binding = self.find(&name.text);
        match &binding {
            Some(Binding::Local(local)) => self.note(name.span, Target::Local(local.span)),
            Some(Binding::Declared(definition)) => self.note(name.span, Target::Declared(definition.span)),
            Some(Binding::Provided(Provided { usage, summary, .. })) => {
                self.note(name.span, Target::Provided { usage, summary })
            }
            None if self.findings.is_surely_unknown(&name.text) => {
                let error = self.findings.error(name.span, format!("unknown name `{}`", name.text));
                self.findings.report(Diagnostic { help: self.advice(&name.text), ..error });
            }
            None => {}
        }
        binding
    }

    /// What a name stands for in an expression.
    pub fn meaning(&mut self, name: &Name) -> ExprKind {
        let meaning = match self.look_up(name) {
            Some(Binding::Local(local)) => Some(ExprKind::Local(local.id)),
            Some(Binding::Declared(definition)) => Some(definition.meaning.clone()),
            Some(Binding::Provided(provided)) => provided.meaning.value().or_else(|| {
                let help = if provided.usage == provided.name {
                    "it has `.rows`, `.cols` and `.wraps`".into()
                } else {
                    format!("write `{}`", provided.usage)
                };
                self.findings.reject(name.span, format!("`{}` cannot be used this way", name.text), help);
                None
            }),
            None => None,
        };
        meaning.unwrap_or(ExprKind::Local(UNRESOLVED))
    }

    pub fn note(&mut self, span: Span, target: Target) {
        if span.file == 0 {
            self.index.references.push((span, target));
        }
    }

    /// A variant's author cannot see what the game that it extends calls things.
    fn kinds_by_name(&self) -> Option<String> {
        const MOST_LISTED: usize = 12;
        let kinds = self
            .names
            .authors
            .iter()
            .filter(|(_, definition)| matches!(definition.meaning, ExprKind::Kind(_)));
        let is_inherited = kinds.clone().any(|(_, definition)| definition.span.file != 0);
        let mut names: Vec<_> = kinds.map(|(name, _)| format!("`{name}`")).collect();
        names.sort_unstable();
        (is_inherited && names.len() <= MOST_LISTED)
            .then(|| format!("the tiles and pieces are {}", names.join(", ")))
    }

    fn advice(&self, unknown: &str) -> Option<String> {
        if self.moves.contains(&unknown) {
            let help = "that is a move, which only the player makes; put its body in a `rule`, and name that";
            return Some(help.into());
        }
        let declared = self.names.authors.keys().chain(self.names.standard.keys());
        let known = self.frame.bound.iter().chain(declared).map(String::as_str);
        let known = known.chain(PROVIDED.iter().map(|provided| provided.name)).chain(["true", "false"]);
        habit(unknown).map(String::from).or_else(|| {
            if self.fields.iter().any(|(field, _)| field == unknown) {
                return Some(format!("`{unknown}` is a field: say whose, as in `p.{unknown}`"));
            }
            nearest(unknown, known)
                .map(|name| format!("did you mean `{name}`?"))
                .or_else(|| self.kinds_by_name())
        })
    }
}

/// What to write for a name that belongs elsewhere in the language, or to another language.
fn habit(name: &str) -> Option<&'static str> {
    Some(match name {
        "opposite" | "reverse" => "the opposite of a direction `d` is `-d`",
        "self" | "mover" | "heading" => {
            "`self`, `mover` and `heading` exist only in `solid if`, and a fence has no `self`"
        }
        "moves" | "solution" => "`moves` and `solution` exist only in the first text of an `answer`",
        "len" | "length" | "size" => "the length of a list is `count(list)`",
        "null" | "nil" | "none" | "None" => "nothing is null: what may be absent is a list, perhaps empty",
        "north" | "south" | "east" | "west" => "the directions are `up`, `down`, `left`, `right` and `stay`",
        "directions" => "the four directions are `dirs`; with `stay`, they are `ways`",
        "range" => "a range is `1..n`, with both ends",
        "continue" => "there is no `continue`: filter the loop with `where`, or use `if`",
        "rows" | "cols" => "the level's size is `board.rows` by `board.cols`",
        "distance" => "measure with `manhattan(a, b)`, `chebyshev(a, b)` or `path_length(a, b, cells)`",
        "move" => "move a piece with `step(p, d)`, or with `walk(p, d)` if the step must succeed",
        _ => return None,
    })
}
