//! Turns the syntax tree into a [`Program`], in which every name is an index.

mod declarations;
mod expressions;
mod kinds;
mod levels;
mod scope;
mod statements;

use std::collections::VecDeque;

use self::scope::Frame;
use super::builtins;
use super::findings::Findings;
use super::glyphs::Glyphs;
use super::index::Index;
use super::load::STANDARD_FILE;
use super::merge::Entry;
use crate::program::{Definition, ExprKind, LocalId, Names, Program, Setting};
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind, KindOption};

/// Stands in, as a local, for whatever could not be resolved. A program with one has an error.
pub const UNRESOLVED: LocalId = LocalId::MAX;

/// The different names of fields in one puzzle.
const MAX_FIELDS: usize = 1000;

/// What must be known of every declaration before any body is read.
#[derive(Default)]
struct Outline {
    names: Names,
    /// Each with where it is first declared.
    fields: Vec<(String, Span)>,
    kind_is_piece: Vec<bool>,
    functions: Vec<Signature>,
    params: usize,
    vars: usize,
}

#[derive(Clone, Copy)]
struct Signature {
    is_def: bool,
    has_parameters: bool,
}

struct Resolver<'a> {
    names: &'a Names,
    fields: Vec<(String, Span)>,
    kind_is_piece: Vec<bool>,
    functions: Vec<Signature>,
    moves: Vec<&'a str>,
    findings: &'a mut Findings,
    index: Index,
    frame: Frame<'a>,
    /// Replaced declarations that `inherited` reaches. They follow the others among the functions.
    inherited: VecDeque<&'a Entry<'a>>,
    cell_glyphs: Glyphs,
    fence_glyphs: Glyphs,
    /// The span to give every expression in place of its own.
    pinned: Option<Span>,
}

pub fn resolve(entries: Vec<Entry>, findings: &mut Findings) -> (Program, Index) {
    let mut outline = Outline::default();
    entries.iter().for_each(|entry| outline.add(entry, findings));
    let Outline { names, fields, kind_is_piece, functions, .. } = outline;
    let field_names = fields.iter().map(|(name, _)| name.clone()).collect();
    let mut program = Program { sources: findings.sources.clone(), field_names, ..Program::default() };
    let moves = entries.iter().filter_map(|entry| match &entry.declaration.kind {
        DeclarationKind::Move(written) => Some(written.name.text.as_str()),
        _ => None,
    });
    let moves = moves.collect();
    let mut resolver =
        Resolver { fields, kind_is_piece, moves, ..Resolver::new(&names, functions, findings) };
    resolver.declare_all(&entries, &mut program);
    let index = resolver.index;
    (Program { names, ..program }, index)
}

/// Settings from outside the program. If `pinned`, each has the span of its param throughout.
pub fn settings(
    program: &Program,
    written: &[tree::Setting],
    pinned: bool,
    findings: &mut Findings,
) -> Vec<Setting> {
    let functions = program.functions.iter();
    let functions =
        functions.map(|f| Signature { is_def: f.result.is_some(), has_parameters: !f.parameters.is_empty() });
    Resolver::new(&program.names, functions.collect(), findings).settings(written, pinned)
}

impl<'a> Resolver<'a> {
    fn new(names: &'a Names, functions: Vec<Signature>, findings: &'a mut Findings) -> Self {
        Self {
            names,
            fields: Vec::new(),
            kind_is_piece: Vec::new(),
            functions,
            moves: Vec::new(),
            findings,
            index: Index::default(),
            frame: Frame::default(),
            inherited: VecDeque::new(),
            cell_glyphs: Glyphs::default(),
            fence_glyphs: Glyphs::default(),
            pinned: None,
        }
    }
}

impl Outline {
    fn add(&mut self, entry: &Entry, findings: &mut Findings) {
        let Some(name) = entry.declaration.value_name() else { return };
        let meaning = match &entry.declaration.kind {
            DeclarationKind::Kind(kind) => {
                field_names(kind).for_each(|field| self.add_field(field, findings));
                self.kind_is_piece.push(kind.is_piece);
                ExprKind::Kind(self.kind_is_piece.len() - 1)
            }
            DeclarationKind::Function(function) => {
                self.functions.push(Signature::of(function));
                ExprKind::Function(self.functions.len() - 1)
            }
            DeclarationKind::Param { .. } => ExprKind::Param(next(&mut self.params)),
            _ => ExprKind::Var(next(&mut self.vars)),
        };
        let table =
            if name.span.file == STANDARD_FILE { &mut self.names.standard } else { &mut self.names.authors };
        table.insert(name.text.clone(), Definition { meaning, span: name.span, hides_in: entry.known_in });
    }

    fn add_field(&mut self, name: &tree::Name, findings: &mut Findings) {
        if builtins::property(&name.text).is_some() {
            findings.reject(
                name.span,
                format!("`.{}` is built in", name.text),
                "choose another name for this field",
            );
        } else if self.fields.len() >= MAX_FIELDS {
            findings.report(
                findings.error(name.span, format!("this goes past the limit of {MAX_FIELDS} fields")),
            );
        } else if !self.fields.iter().any(|(known, _)| *known == name.text) {
            self.fields.push((name.text.clone(), name.span));
        }
    }
}

impl Signature {
    fn of(function: &tree::Function) -> Self {
        Self { is_def: function.is_def, has_parameters: !function.parameters.is_empty() }
    }
}

fn next(counter: &mut usize) -> usize {
    std::mem::replace(counter, *counter + 1)
}

fn field_names(kind: &tree::Kind) -> impl Iterator<Item = &tree::Name> {
    kind.options.iter().flat_map(|(_, option)| match option {
        KindOption::GlyphField(name, _) => vec![name],
        KindOption::Fields(fields) => fields.iter().map(|field| &field.name).collect(),
        _ => Vec::new(),
    })
}
