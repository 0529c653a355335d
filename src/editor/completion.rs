//! Offers the words that fit at the cursor.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Document;
use crate::check::builtins::{BOARD_FIELDS, Meaning, PROPERTIES, PROVIDED};
use crate::program::ExprKind;
use crate::syntax::{self, Expected};

const STATEMENT_WORDS: [&str; 19] = [
    "answer", "blank", "break", "else", "for", "if", "let", "lose", "pick", "read", "remove", "repeat",
    "require", "return", "set", "spawn", "var", "while", "win",
];
const VALUE_WORDS: [&str; 4] = ["false", "if", "not", "true"];

/// Everything that fits at a place. The editor narrows it down by what has been typed.
#[derive(Clone, Debug)]
pub struct Completions {
    /// The start of the word being typed, which an item replaces.
    pub range: Range<usize>,
    pub items: Vec<Completion>,
}

/// One word to offer. Its texts are plain, not markup.
#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// How it is declared or used; perhaps empty.
    pub code: String,
    /// What it is for; perhaps empty.
    pub comment: String,
}

/// What a completion names, for its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    /// A tile or a piece.
    Kind,
    Constant,
    Variable,
    Field,
    /// A def, or a built-in function that gives a value.
    Function,
    /// A rule, or a built-in function that has an effect.
    Rule,
}

impl Completion {
    fn new(kind: CompletionKind, label: &str, code: &str, comment: &str) -> Self {
        Self { label: label.into(), kind, code: code.into(), comment: comment.into() }
    }
}

impl Document {
    /// What may be typed at `offset`: nothing in a comment, a text or a map.
    pub fn completions(&self, offset: usize) -> Completions {
        let text = &self.file().text;
        let end = text.floor_char_boundary(offset);
        let before = text[..end].trim_end_matches(is_word_character);
        let is_number = text[before.len()..end].starts_with(|c: char| c.is_ascii_digit());
        let expected = if is_number { Expected::Words(&[]) } else { syntax::expected_after(before) };
        Completions { range: before.len()..end, items: self.fitting(expected, before) }
    }

    fn fitting(&self, expected: Expected, before: &str) -> Vec<Completion> {
        let names = |keep: &dyn Fn(CompletionKind) -> bool| {
            self.names(before.len()).filter(|item| keep(item.kind)).collect::<Vec<_>>()
        };
        let (mut items, words) = match expected {
            Expected::Words(words) => (Vec::new(), words),
            Expected::Statement => (names(&|_| true), &STATEMENT_WORDS[..]),
            Expected::Value => (names(&|_| true), &VALUE_WORDS[..]),
            Expected::Field => (self.fields(before), &[][..]),
            Expected::Kind => (names(&|kind| kind == CompletionKind::Kind), &[][..]),
            Expected::Rule => {
                (self.declared().filter(|item| item.kind == CompletionKind::Rule).collect(), &[][..])
            }
            Expected::Param => {
                (self.declared().filter(|item| item.kind == CompletionKind::Constant).collect(), &[][..])
            }
        };
        items.extend(words.iter().map(|word| Completion::new(CompletionKind::Keyword, word, "", "")));
        items.sort_by(|a, b| a.label.cmp(&b.label));
        items
    }

    /// The names in scope at `offset`, less those that others hide.
    fn names(&self, offset: usize) -> impl Iterator<Item = Completion> {
        let in_scope = self.index.locals.iter().filter(move |local| local.scope.touches(offset));
        let locals = in_scope.map(|local| Completion::new(CompletionKind::Variable, &local.name, "", ""));
        let provided = PROVIDED.iter().map(|provided| {
            Completion::new(kind_of(provided.meaning), provided.name, provided.usage, provided.summary)
        });
        let mut seen = FxHashSet::default();
        locals
            .chain(self.declared())
            .chain(provided)
            .filter(move |item| !item.label.is_empty() && seen.insert(item.label.clone()))
    }

    fn declared(&self) -> impl Iterator<Item = Completion> {
        let names = &self.program.names;
        let standard = names.standard.iter().filter(|(name, _)| !names.authors.contains_key(*name));
        names.authors.iter().chain(standard).map(|(name, definition)| {
            let kind = match definition.meaning {
                ExprKind::Kind(_) => CompletionKind::Kind,
                ExprKind::Param(_) => CompletionKind::Constant,
                ExprKind::Function(id) if self.program.functions[id].result.is_none() => CompletionKind::Rule,
                ExprKind::Function(_) => CompletionKind::Function,
                _ => CompletionKind::Variable,
            };
            let (code, comment) = self.describe(definition.span);
            Completion { label: name.clone(), kind, code, comment }
        })
    }

    fn fields(&self, before: &str) -> Vec<Completion> {
        let field = |name: &str, comment: &str| Completion::new(CompletionKind::Field, name, "", comment);
        let owner = before.trim_end().trim_end_matches('.');
        if &owner[owner.trim_end_matches(is_word_character).len()..] == "board" {
            return BOARD_FIELDS.map(|(name, _, comment)| field(name, comment)).into();
        }
        let declared = self.program.field_names.iter().map(|name| field(name, ""));
        declared.chain(PROPERTIES.map(|(name, _, comment)| field(name, comment))).collect()
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn kind_of(meaning: Meaning) -> CompletionKind {
    match meaning {
        Meaning::Function(builtin) if builtin.has_effects() => CompletionKind::Rule,
        Meaning::Function(_) | Meaning::Fold(..) => CompletionKind::Function,
        Meaning::Dir(..) | Meaning::Global(_) | Meaning::Board => CompletionKind::Constant,
    }
}
