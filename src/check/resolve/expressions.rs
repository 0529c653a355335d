//! Resolves expressions.

use super::scope::Binding;
use super::{Resolver, Signature, UNRESOLVED};
use crate::check::builtins::{self, BOARD_FIELDS, Meaning, PROPERTIES, Provided};
use crate::check::index::Target;
use crate::diagnostic::{Diagnostic, nearest};
use crate::program::{Argument, Binder, Expr, ExprKind, Fold, Property};
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind, ExprKind as Written, Name};

const UNKNOWN: ExprKind = ExprKind::Local(UNRESOLVED);

impl Resolver<'_> {
    pub fn expr(&mut self, written: &tree::Expr) -> Expr {
        let kind = match &written.kind {
            Written::Missing => UNKNOWN,
            Written::Int(value) => ExprKind::Int(*value),
            Written::Bool(value) => ExprKind::Bool(*value),
            Written::Literal(text) => ExprKind::Literal(text.clone()),
            Written::Name(name) if name.text == "inherited" && self.find("inherited").is_none() => {
                self.inherited(name)
            }
            Written::Name(name) => self.meaning(name),
            Written::Text(parts) => ExprKind::Text(self.exprs(parts)),
            Written::List(items) => ExprKind::List(self.exprs(items)),
            Written::Each(binder, body) => self.filter(binder, body.as_deref()),
            Written::If(test, yes, no) => ExprKind::If(self.boxed(test), self.boxed(yes), self.boxed(no)),
            Written::Not(operand) => ExprKind::Not(self.boxed(operand)),
            Written::Negate(operand) => ExprKind::Negate(self.boxed(operand)),
            Written::Binary(operator, left, right) => {
                ExprKind::Binary(*operator, self.boxed(left), self.boxed(right))
            }
            Written::Property(owner, name) => self.property(owner, name),
            Written::Index(list, index) => ExprKind::Index(self.boxed(list), self.boxed(index)),
            Written::Call(callee, arguments) => self.call(callee, arguments),
        };
        Expr { span: self.pinned.unwrap_or(written.span), kind }
    }

    pub fn exprs(&mut self, written: &[tree::Expr]) -> Vec<Expr> {
        written.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn optional(&mut self, written: &Option<tree::Expr>) -> Option<Expr> {
        written.as_ref().map(|expr| self.expr(expr))
    }

    fn boxed(&mut self, written: &tree::Expr) -> Box<Expr> {
        self.expr(written).into()
    }

    /// Leaves the binder's name in scope, for the code up to the end of `scope`.
    pub fn binder(&mut self, written: &tree::Binder, scope: Span) -> Binder {
        let list = self.expr(&written.list);
        let local = self.bind(&written.name, false, scope);
        Binder { local, list, filter: self.optional(&written.filter), key: self.optional(&written.key) }
    }

    fn filter(&mut self, binder: &tree::Binder, body: Option<&tree::Expr>) -> ExprKind {
        let Some(body) = body else {
            return ExprKind::Filter(self.scoped(|this| this.binder(binder, binder.span)).into());
        };
        let help = "only `all`, `any`, `no`, `count`, `sum`, `min` and `max` do; filter a list with `where`";
        self.findings.reject(body.span, "this call takes no `:` and value after its list", help);
        UNKNOWN
    }

    /// The language's own name that `written` is, unless it is hidden.
    fn provided(&self, written: &tree::Expr) -> Option<&'static Provided> {
        let Written::Name(name) = &written.kind else { return None };
        let Some(Binding::Provided(provided)) = self.find(&name.text) else { return None };
        Some(provided)
    }

    fn call(&mut self, callee: &tree::Expr, arguments: &[tree::Argument]) -> ExprKind {
        if let Some(provided @ Provided { meaning: Meaning::Fold(fold, _), .. }) = self.provided(callee)
            && let [tree::Argument { value: tree::Expr { kind: Written::Each(binder, body), span }, .. }] =
                arguments
        {
            self.note(callee.span, Target::Provided { usage: provided.usage, summary: provided.summary });
            if body.is_none() && !matches!(fold, Fold::Any | Fold::No | Fold::Count) {
                let message = format!("`{}` needs `:` and a value after its list", provided.name);
                self.findings.reject(*span, message, format!("write `{}`", provided.usage));
            }
            return self.scoped(|this| {
                ExprKind::Fold(
                    *fold,
                    this.binder(binder, *span).into(),
                    body.as_ref().map(|body| this.boxed(body)),
                )
            });
        }
        let callee = self.expr(callee);
        if arguments.is_empty() && self.signature(&callee).is_some_and(|s| s.is_def && !s.has_parameters) {
            return callee.kind;
        }
        let argument = |written: &tree::Argument| Argument {
            name: written.name.as_ref().map(|name| name.text.clone()),
            value: self.expr(&written.value),
        };
        ExprKind::Call(callee.into(), arguments.iter().map(argument).collect())
    }

    pub fn signature(&self, callee: &Expr) -> Option<Signature> {
        let ExprKind::Function(id) = callee.kind else { return None };
        Some(self.functions[id])
    }

    fn inherited(&mut self, word: &Name) -> ExprKind {
        let replaced = self.frame.replaces.and_then(|entry| match &entry.declaration.kind {
            DeclarationKind::Function(old) => Some((entry, old.name.span, Signature::of(old))),
            DeclarationKind::Move(old) => Some((
                entry,
                old.name.span,
                Signature { is_def: false, has_parameters: !old.binders.is_empty() },
            )),
            _ => None,
        });
        let Some((entry, name, signature)) = replaced else {
            if self.findings.is_surely_unknown(&word.text) {
                let help = "`inherited(...)` calls what an `override rule`, `override def` or `override move` replaces";
                self.findings.reject(word.span, "nothing is inherited here", help);
            }
            return UNKNOWN;
        };
        self.note(word.span, Target::Declared(name));
        ExprKind::Function(*self.frame.inherited.get_or_insert_with(|| {
            self.inherited.push_back(entry);
            self.functions.push(signature);
            self.functions.len() - 1
        }))
    }

    fn property(&mut self, owner: &tree::Expr, name: &Name) -> ExprKind {
        if self.provided(owner).is_some_and(|provided| provided.meaning == Meaning::Board) {
            return self.board_field(name);
        }
        let owner = self.boxed(owner);
        if let Some(&(usage, property, summary)) = PROPERTIES.iter().find(|known| known.0 == name.text) {
            self.note(name.span, Target::Provided { usage, summary });
            return ExprKind::Property(owner, property);
        }
        let Some(id) = self.field_id(name) else {
            self.reject_field(name);
            return UNKNOWN;
        };
        self.note(name.span, Target::Declared(self.fields[id].1));
        ExprKind::Property(owner, Property::Field(id))
    }

    pub fn field_id(&self, name: &Name) -> Option<usize> {
        self.fields.iter().position(|(known, _)| *known == name.text)
    }

    fn reject_field(&mut self, name: &Name) {
        if !self.findings.all_was_read() || self.findings.is_full() {
            return;
        }
        let known =
            self.fields.iter().map(|(field, _)| field.as_str()).chain(PROPERTIES.map(|known| known.0));
        let help = match name.text.as_str() {
            "x" | "y" | "column" => Some("a place has `.row` and `.col`".into()),
            "len" | "length" | "size" | "count" => Some("the length of a list is `count(list)`".into()),
            "pos" | "position" | "cell" => Some("a piece's cell is `.at`".into()),
            "move" | "go" => Some("there are no methods: move a piece with `step(p, d)`".into()),
            "kind" | "type" | "tile" => {
                Some("test a piece with `p is box`, and a cell with `c on wall`".into())
            }
            text if builtins::find(text).is_some() || self.names.standard.contains_key(text) => {
                Some(format!("there are no methods: write `{text}(p, ...)`"))
            }
            text => Some(match nearest(text, known) {
                Some(field) => format!("did you mean `.{field}`?"),
                None => format!("declare it with its piece, as in `piece hero \"@\" {{ {text}: 0..9 = 0 }}`"),
            }),
        };
        let error = self.findings.error(name.span, format!("nothing has a field `.{}`", name.text));
        self.findings.report(Diagnostic { help, ..error });
    }

    fn board_field(&mut self, name: &Name) -> ExprKind {
        let Some(&(usage, global, summary)) = BOARD_FIELDS.iter().find(|known| known.0 == name.text) else {
            let message = format!("`board` has no field `.{}`", name.text);
            self.findings.reject(name.span, message, "it has `.rows`, `.cols` and `.wraps`");
            return UNKNOWN;
        };
        self.note(name.span, Target::Provided { usage, summary });
        ExprKind::Global(global)
    }
}
