//! Resolves each declaration into its place in the program.

use super::scope::{Frame, Local};
use super::{Resolver, UNRESOLVED};
use crate::check::index::Target;
use crate::check::merge::Entry;
use crate::program::{
    Expr, ExprKind, Function, Handler, KindId, LevelSource, Move, Param, Parameter, Program, StateVar,
};
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind as Declared, Name};

/// The side of the square that `board folds` makes.
const MAX_FOLD: i32 = 4096;
/// The parameters of a rule or def, or the arguments of a move.
const MAX_PARAMETERS: usize = 64;

impl<'a> Resolver<'a> {
    pub fn declare_all(&mut self, entries: &'a [Entry<'a>], program: &mut Program) {
        self.title(entries, program);
        for entry in entries {
            self.frame = Frame::of(entry);
            if let Some(name) = entry.declaration.value_name() {
                self.note(name.span, Target::Declared(name.span));
            }
            self.declare(entry.declaration, program);
        }
        while let Some(entry) = self.inherited.pop_front() {
            self.frame = Frame::of(entry);
            match &entry.declaration.kind {
                Declared::Move(old) => program.functions.push(self.replaced_move(old)),
                _ => self.declare(entry.declaration, program),
            }
        }
    }

    fn title(&mut self, entries: &[Entry], program: &mut Program) {
        let mut titles = entries.iter().filter_map(|entry| match &entry.declaration.kind {
            Declared::Puzzle { title, .. } => Some(title),
            _ => None,
        });
        let first = titles.next();
        let file_name = program.sources.files[0].name.rsplit(['/', '\\']).next().unwrap_or_default();
        program.title = first.map_or(file_name.trim_end_matches(".pz"), |title| &title.text).into();
        if let Some((first, second)) = first.zip(titles.next()) {
            self.findings.report(self.findings.repeated(
                second.span,
                first.span,
                "a file holds only one `puzzle`",
            ));
        }
    }

    fn declare(&mut self, declaration: &tree::Declaration, program: &mut Program) {
        match &declaration.kind {
            Declared::Puzzle { .. } | Declared::Use(_) => {}
            Declared::Fenced => program.fenced = true,
            Declared::Wraps => program.wraps = true,
            Declared::Folds(size) => program.folds = self.fold_size(size),
            Declared::EndlessLoses => program.endless_loses = true,
            Declared::Kind(kind) => program.kinds.push(self.kind(kind)),
            Declared::Fence { name, glyphs, blocks_if } => {
                program.fences.push(self.fence(name, glyphs, blocks_if))
            }
            Declared::Composite { glyph, parts } => program.composites.extend(self.composite(glyph, parts)),
            Declared::Param { name, value } => {
                program.params.push(Param {
                    name: name.text.clone(),
                    span: name.span,
                    value: self.expr(value),
                });
            }
            Declared::Var { field, length } => program.vars.push(self.state_var(field, length)),
            Declared::Function(function) => program.functions.push(self.function(function)),
            Declared::Move(written) => program.moves.push(self.move_declaration(written)),
            Declared::Handler { mover, entered, body } => {
                program.handlers.extend(self.handler(declaration.keyword.span, mover, entered, body));
            }
            Declared::Start(body) => program.start.push(self.block(body)),
            Declared::After(body) => program.after.push(self.block(body)),
            Declared::Goal(test) => program.goals.push(self.expr(test)),
            Declared::Judge(body) => {
                self.frame.in_judge = true;
                program.judge = Some(self.block(body));
            }
            Declared::Level(level) => program.levels.push(self.level(level, declaration.keyword.span)),
            Declared::Levels(path) => {
                program.levels.push(LevelSource::Pack { path: path.text.clone(), span: path.span })
            }
        }
    }

    fn fold_size(&mut self, size: &tree::Expr) -> Option<usize> {
        let tree::ExprKind::Int(side @ 1..=MAX_FOLD) = size.kind else {
            self.findings.report(
                self.findings.error(size.span, format!("a board folds to a side of 1 to {MAX_FOLD}")),
            );
            return None;
        };
        Some(side as usize)
    }

    fn state_var(&mut self, field: &tree::Field, length: &Option<tree::Expr>) -> StateVar {
        StateVar {
            name: field.name.text.clone(),
            span: field.name.span,
            length: self.optional(length),
            domain: self.domain(&field.domain),
            initial: self.expr(&field.initial),
        }
    }

    fn function(&mut self, written: &tree::Function) -> Function {
        let scope = written.body.span;
        let parameters = self
            .parameters(written.parameters.iter().map(|(name, default)| (name, default)).collect(), scope);
        let (statements, result) = match written.body.statements.split_last() {
            Some((tree::Stmt { kind: tree::StmtKind::Return(value), .. }, rest)) if written.is_def => {
                (rest, Some(value))
            }
            _ => (&written.body.statements[..], None),
        };
        let body = self.statements(statements, scope);
        let result = result
            .map(|value| self.expr(value))
            .or_else(|| written.is_def.then(|| self.no_result(&written.name)));
        Function { name: written.name.text.clone(), span: written.name.span, parameters, body, result }
    }

    fn no_result(&mut self, def: &Name) -> Expr {
        let help = "a `def` gives a value; what only has effects is a `rule`";
        self.findings.reject(def.span, format!("`{}` does not end with `return`", def.text), help);
        Expr { span: def.span, kind: ExprKind::Local(UNRESOLVED) }
    }

    /// They take the first slots, ahead of any that their defaults need.
    fn parameters(&mut self, written: Vec<(&Name, &Option<tree::Expr>)>, scope: Span) -> Vec<Parameter> {
        self.check_parameter_names(written.iter().map(|(name, _)| *name));
        let slots: Vec<_> = written.iter().map(|_| self.frame.new_slot()).collect();
        let parameter = |((name, default), id): ((&Name, _), _)| {
            let default = self.optional(default);
            self.bind_slot(name, Local { id, mutable: false, span: name.span }, scope);
            Parameter { name: name.text.clone(), default }
        };
        written.into_iter().zip(slots).map(parameter).collect()
    }

    fn check_parameter_names<'n>(&mut self, mut names: impl Iterator<Item = &'n Name>) {
        self.reject_repeated_names(names.by_ref().take(MAX_PARAMETERS));
        if let Some(extra) = names.next() {
            self.findings.report_limit(extra.span, format!("{MAX_PARAMETERS} parameters"));
        }
    }

    pub fn reject_repeated_names<'n>(&mut self, names: impl Iterator<Item = &'n Name>) {
        let mut seen = rustc_hash::FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.findings.report(self.findings.repeated(
                    name.span,
                    first,
                    format!("`{}` is given twice", name.text),
                ));
            }
        }
    }

    fn move_declaration(&mut self, written: &tree::Move) -> Move {
        self.check_parameter_names(written.binders.iter().map(|binder| &binder.name));
        let binders = written.binders.iter().map(|binder| self.binder(binder, written.body.span)).collect();
        Move {
            name: written.name.text.clone(),
            span: written.name.span,
            binders,
            body: self.block(&written.body),
        }
    }

    fn replaced_move(&mut self, written: &tree::Move) -> Function {
        let names = written.binders.iter().map(|binder| (&binder.name, &None)).collect();
        let parameters = self.parameters(names, written.body.span);
        let body = self.block(&written.body);
        Function { name: written.name.text.clone(), span: written.name.span, parameters, body, result: None }
    }

    fn handler(
        &mut self,
        keyword: Span,
        mover: &tree::Party,
        entered: &tree::Party,
        body: &tree::Block,
    ) -> Option<Handler> {
        let kinds = (self.kind_named(&mover.kind), self.kind_named(&entered.kind));
        if kinds.0.is_some_and(|kind| !self.kind_is_piece[kind]) {
            let help = "the piece that steps comes first: `when ball enters hole`";
            self.findings.reject(
                mover.kind.span,
                format!("`{}` is a tile, which never steps", mover.kind.text),
                help,
            );
        }
        self.reject_repeated_names(mover.name.iter().chain(&entered.name));
        for party in [mover, entered] {
            match &party.name {
                Some(name) => self.bind(name, false, body.span),
                None => self.frame.new_slot(),
            };
        }
        let body = self.block(body);
        Some(Handler { span: keyword.to(entered.kind.span), mover: kinds.0?, entered: kinds.1?, body })
    }

    fn kind_named(&mut self, name: &Name) -> Option<KindId> {
        match self.meaning(name) {
            ExprKind::Kind(kind) => return Some(kind),
            ExprKind::Local(UNRESOLVED) => {}
            _ => self.findings.reject(
                name.span,
                format!("`{}` is not a kind", name.text),
                "name one `piece` or `tile`",
            ),
        }
        None
    }
}
