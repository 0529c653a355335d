//! Lays the declarations of all the files in one list, each `override` in the place of what it replaces.

use rustc_hash::FxHashMap;

use super::builtins;
use super::findings::Findings;
use super::load::{Module, Role};
use crate::diagnostic::nearest;
use crate::source::Span;
use crate::syntax::tree::{Declaration, DeclarationKind};

/// A declaration that is in force, or that `inherited` can reach from one.
pub struct Entry<'a> {
    pub declaration: &'a Declaration,
    pub replaces: Option<Box<Entry<'a>>>,
    /// A bit for each file that builds on the one that first declared it.
    pub known_in: u64,
}

/// What no two declarations may share, and what `override` goes by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Value(&'a str),
    Move(&'a str),
    Fence(&'a str),
    Glyph(&'a str),
    Handler(&'a str, &'a str),
    /// `goal`, `start`, `after` or `judge`.
    Section(&'a str),
}

impl<'a> Key<'a> {
    /// With the span that names it.
    fn of(declaration: &'a Declaration) -> Option<(Self, Span)> {
        let keyword = &declaration.keyword;
        Some(match &declaration.kind {
            DeclarationKind::Move(declared) => (Key::Move(&declared.name.text), declared.name.span),
            DeclarationKind::Fence { name, .. } => (Key::Fence(&name.text), name.span),
            DeclarationKind::Composite { glyph, .. } => (Key::Glyph(&glyph.text), glyph.span),
            DeclarationKind::Handler { mover, entered, .. } => {
                (Key::Handler(&mover.kind.text, &entered.kind.text), keyword.span.to(entered.kind.span))
            }
            DeclarationKind::Goal(_)
            | DeclarationKind::Start(_)
            | DeclarationKind::After(_)
            | DeclarationKind::Judge(_) => (Key::Section(&keyword.text), keyword.span),
            _ => declaration.value_name().map(|name| (Key::Value(&name.text), name.span))?,
        })
    }

    fn may_repeat(self) -> bool {
        matches!(self, Key::Handler(..) | Key::Section("goal" | "start" | "after"))
    }

    fn describe(self) -> String {
        match self {
            Key::Value(name) | Key::Section(name) => format!("`{name}`"),
            Key::Move(name) => format!("move `{name}`"),
            Key::Fence(name) => format!("fence `{name}`"),
            Key::Glyph(glyph) => format!("glyph `{glyph}`"),
            Key::Handler(mover, entered) => format!("`when {mover} enters {entered}`"),
        }
    }
}

/// The standard rules come first, then each file after those that it builds on.
pub fn merge<'a>(modules: &'a [Module], findings: &mut Findings) -> Vec<Entry<'a>> {
    let mut merger = Merger { modules, findings, entries: Vec::new(), by_key: FxHashMap::default() };
    for module in modules {
        let dependents = modules.iter().filter(|other| other.builds_on >> module.file & 1 == 1);
        let known_in = dependents.fold(0, |files, other| files | 1 << other.file);
        for declaration in module.declarations.iter().filter(|declaration| is_given(declaration, module.role))
        {
            merger.add(Entry { declaration, replaces: None, known_in }, module.role);
        }
    }
    merger.entries.into_iter().flatten().collect()
}

fn is_given(declaration: &Declaration, role: Role) -> bool {
    match declaration.kind {
        DeclarationKind::Function(_) => true,
        DeclarationKind::Level(_) | DeclarationKind::Levels(_) | DeclarationKind::Puzzle { .. } => {
            role == Role::Root
        }
        _ => role != Role::Used,
    }
}

struct Merger<'a, 'f> {
    modules: &'a [Module],
    findings: &'f mut Findings,
    /// `None` where one has been replaced along with another.
    entries: Vec<Option<Entry<'a>>>,
    by_key: FxHashMap<Key<'a>, Vec<usize>>,
}

impl<'a> Merger<'a, '_> {
    fn add(&mut self, entry: Entry<'a>, role: Role) {
        let declaration = entry.declaration;
        let Some((key, span)) = Key::of(declaration).filter(|_| role != Role::Standard) else {
            if declaration.overrides {
                let message = format!("`{}` cannot be overridden", declaration.keyword.text);
                self.findings.reject(declaration.keyword.span, message, "remove `override`");
            }
            return self.entries.push(Some(entry));
        };
        let earlier =
            self.by_key.get(&key).and_then(|all| self.entries[*all.first()?].as_ref()).map(|e| e.declaration);
        match earlier {
            Some(earlier) if declaration.overrides && earlier.span.file != span.file => {
                self.replace(key, entry)
            }
            Some(earlier) if !key.may_repeat() => self.reject_repeat(key, span, earlier),
            _ => {
                if declaration.overrides && !earlier.is_some_and(|earlier| earlier.overrides) {
                    self.reject_override(key, span);
                }
                self.by_key.entry(key).or_default().push(self.entries.len());
                self.entries.push(Some(entry));
            }
        }
    }

    fn replace(&mut self, key: Key<'a>, new: Entry<'a>) {
        let positions = self.by_key.entry(key).or_default();
        let (place, file) = (positions[0], new.declaration.span.file);
        let Some(old) = self.entries[place].take() else { return };
        for &position in positions.iter() {
            self.entries[position].take_if(|entry| entry.declaration.span.file != file);
        }
        let (was, is) = (&old.declaration.keyword, &new.declaration.keyword);
        if was.text != is.text {
            let message = format!("a `{}` cannot take the place of a `{}`", is.text, was.text);
            let error =
                self.findings.error(is.span, message).at(self.findings.place(was.span), "what it overrides");
            self.findings.report(error);
        }
        self.entries[place] =
            Some(Entry { known_in: old.known_in | new.known_in, replaces: Some(old.into()), ..new });
    }

    fn reject_repeat(&mut self, key: Key, span: Span, earlier: &Declaration) {
        let first = Key::of(earlier).map_or(earlier.span, |(_, span)| span);
        let mut error = self.findings.repeated(span, first, format!("{} is declared twice", key.describe()));
        if first.file != span.file {
            error = error.help("to replace the inherited one, put `override` before this one");
        }
        self.findings.report(error);
    }

    fn reject_override(&mut self, key: Key<'a>, span: Span) {
        if !self.findings.all_was_read() || self.findings.is_full() {
            return;
        }
        let is_standard = |name: &str| {
            let mut standard =
                self.modules.iter().filter(|m| m.role == Role::Standard).flat_map(|m| &m.declarations);
            builtins::find(name).is_some()
                || standard.any(|d| d.value_name().is_some_and(|known| known.text == name))
        };
        let help = match key {
            Key::Value(name) if is_standard(name) => {
                "a standard name needs no `override`: your own declaration hides it".into()
            }
            _ => {
                self.similar(key).map_or("remove `override`".into(), |name| format!("did you mean `{name}`?"))
            }
        };
        self.findings.reject(span, format!("there is no inherited {} to override", key.describe()), help);
    }

    fn similar(&self, key: Key<'a>) -> Option<&'a str> {
        let (Key::Value(name) | Key::Move(name) | Key::Fence(name)) = key else { return None };
        let same_sort = self.by_key.keys().filter_map(|&other| match (key, other) {
            (Key::Value(_), Key::Value(other))
            | (Key::Move(_), Key::Move(other))
            | (Key::Fence(_), Key::Fence(other)) => Some(other),
            _ => None,
        });
        nearest(name, same_sort).filter(|&other| other != name)
    }
}
