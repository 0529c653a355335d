//! Finds the type of an expression.

use super::frames::Unit;
use super::model::{BOOL, CELL, DIR, INT, Item, Kinds, TEXT, Type, UNKNOWN};
use super::{Checker, Time, item_of};
use crate::program::{Binder, Expr, ExprKind, FieldId, Fold, Global, KindId, Property, VarId};
use crate::source::Span;

impl Checker<'_> {
    /// The type of a value that is used here and now, so that a kind's name is read as its list.
    pub fn expr(&mut self, expr: &Expr) -> Type {
        let found = self.unread(expr);
        if let Type::Kind(_) = found {
            self.read_state(expr.span);
        }
        found.settled(self.program)
    }

    /// The type of an expression, where a kind's name stays a name.
    pub fn unread(&mut self, expr: &Expr) -> Type {
        self.visit(expr.span, |this| this.infer(expr))
    }

    fn infer(&mut self, expr: &Expr) -> Type {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(_) => INT,
            ExprKind::Bool(_) => BOOL,
            ExprKind::Dir(..) => DIR,
            ExprKind::Literal(_) => TEXT,
            ExprKind::Text(parts) => self.text(parts),
            ExprKind::Local(id) => self.frame.local(*id).unwrap_or(UNKNOWN),
            ExprKind::Param(id) => self.inline(Unit::Param(*id), span),
            ExprKind::Var(id) => self.var(*id, span),
            ExprKind::Kind(id) => Type::Kind(*id),
            ExprKind::Function(id) if self.program.functions[*id].is_value() => {
                self.call_function(span, *id, &[])
            }
            ExprKind::Function(id) => Type::Function(*id),
            ExprKind::Builtin(builtin) => Type::Builtin(*builtin),
            ExprKind::Global(global) => self.global(*global, span),
            ExprKind::List(items) => self.list_literal(items),
            ExprKind::Filter(binder) => Type::List(self.binder(binder)),
            ExprKind::Fold(fold, binder, body) => self.fold(*fold, binder, body.as_deref()),
            ExprKind::If(test, yes, no) => self.conditional(test, yes, no),
            ExprKind::Not(operand) => self.expected(operand, BOOL),
            ExprKind::Negate(operand) => self.negation(operand),
            ExprKind::Binary(operator, left, right) => self.binary(span, *operator, left, right),
            ExprKind::Property(owner, property) => self.property(span, owner, *property),
            ExprKind::Index(list, index) => self.index(list, index),
            ExprKind::Call(callee, arguments) => self.call(span, callee, arguments, false),
        }
    }

    pub fn source(&self, expr: &Expr) -> String {
        self.findings.sources.text(expr.span).into()
    }

    pub fn expect(&mut self, expr: &Expr, wanted: Type) {
        let found = self.expr(expr);
        self.convert(expr, found, wanted);
    }

    fn expected(&mut self, expr: &Expr, wanted: Type) -> Type {
        self.expect(expr, wanted);
        wanted
    }

    pub fn convert(&mut self, expr: &Expr, found: Type, wanted: Type) {
        if wanted.holding(found).is_none() {
            self.mismatch(expr, &wanted.describe(self.program), found);
        }
    }

    pub fn mismatch(&mut self, expr: &Expr, wanted: &str, found: Type) -> Type {
        let message = format!("expected {wanted}, found {}", found.describe(self.program));
        self.reject(expr.span, message, advice(wanted, found))
    }

    /// Any value that can be stored or written out.
    pub fn data(&mut self, expr: &Expr) -> Type {
        let found = self.expr(expr);
        if found.is_data() { found } else { self.mismatch(expr, "a value", found) }
    }

    pub fn list(&mut self, expr: &Expr) -> Item {
        let found = self.expr(expr);
        found.element().unwrap_or_else(|| {
            self.mismatch(expr, "a list", found);
            Item::Unknown
        })
    }

    pub fn pieces(&mut self, expr: &Expr) -> Kinds {
        let found = self.expr(expr);
        found.piece().unwrap_or_else(|| {
            self.mismatch(expr, "a list of pieces", found);
            Kinds::default()
        })
    }

    pub fn kind_name(&mut self, expr: &Expr) -> Option<KindId> {
        match self.unread(expr) {
            Type::Kind(kind) => return Some(kind),
            UNKNOWN => UNKNOWN,
            found => self.mismatch(expr, "the name of a kind", found),
        };
        None
    }

    pub fn read_state(&mut self, span: Span) {
        let (message, help) = match self.frame.time {
            Time::Constant => (
                "a constant cannot depend on the position",
                "params, types, array lengths, limits and `as` lists are fixed before play; a `def` may look at the board",
            ),
            Time::Judge => (
                "`judge` has no position to look at",
                "it reads input and builds levels; `answer` solves them",
            ),
            _ => return,
        };
        self.reject(span, message, Some(help));
    }

    fn text(&mut self, parts: &[Expr]) -> Type {
        for part in parts {
            self.data(part);
        }
        TEXT
    }

    fn var(&mut self, id: VarId, span: Span) -> Type {
        self.read_state(span);
        let var = &self.program.vars[id];
        if var.length.is_some() { Type::List(item_of(&var.domain)) } else { Type::One(item_of(&var.domain)) }
    }

    fn global(&mut self, global: Global, span: Span) -> Type {
        let time = self.frame.time;
        // A rule or handler that moves use may also run in `start`.
        let in_move = matches!(time, Time::Any | Time::Move) || time == Time::Start && self.frame.is_called();
        match global {
            Global::Pieces => {
                self.read_state(span);
                Type::List(Item::Piece(self.all_pieces()))
            }
            Global::Cells => Type::List(Item::Cell),
            Global::Outside => CELL,
            Global::Rows | Global::Cols => INT,
            Global::Wraps => BOOL,
            Global::Cost if in_move => INT,
            Global::Label if in_move => TEXT,
            Global::Cost | Global::Label => {
                let message = format!("`{}` exists only during a move", self.findings.sources.text(span));
                self.reject(
                    span,
                    message,
                    Some("a move's body, its rules and handlers, and `after` can use it"),
                )
            }
            Global::MoreInput if matches!(time, Time::Any | Time::Judge) => BOOL,
            Global::MoreInput => self.reject(span, "`more_input` exists only in `judge`", None),
        }
    }

    fn list_literal(&mut self, items: &[Expr]) -> Type {
        let mut all = Item::Unknown;
        for item in items {
            let found = self.data(item);
            match found.single().map(|single| all.join(single)) {
                Some(Some(joined)) => all = joined,
                Some(None) => {
                    return self.mismatch(
                        item,
                        &format!("{} like those before it", Type::One(all).describe(self.program)),
                        found,
                    );
                }
                None => return self.reject(item.span, "lists do not nest", Some("join two lists with `|`")),
            }
        }
        Type::List(all)
    }

    pub fn binder(&mut self, binder: &Binder) -> Item {
        let item = self.list(&binder.list);
        self.frame.set_local(binder.local, Type::One(item));
        binder.filter.iter().for_each(|filter| self.expect(filter, BOOL));
        binder.key.iter().for_each(|key| self.expect(key, INT));
        item
    }

    fn fold(&mut self, fold: Fold, binder: &Binder, body: Option<&Expr>) -> Type {
        self.binder(binder);
        let (takes, gives) = match fold {
            Fold::All | Fold::Any | Fold::No => (BOOL, BOOL),
            Fold::Count => (BOOL, INT),
            Fold::Sum | Fold::Min | Fold::Max => (INT, INT),
        };
        body.iter().for_each(|body| self.expect(body, takes));
        gives
    }

    fn conditional(&mut self, test: &Expr, yes: &Expr, no: &Expr) -> Type {
        self.expect(test, BOOL);
        let (first, second) = (self.data(yes), self.data(no));
        let Some(joined) = first.join(second) else {
            return self.mismatch(no, &format!("{} as after `then`", first.describe(self.program)), second);
        };
        self.joins_in(yes, first, joined);
        self.joins_in(no, second, joined);
        joined
    }

    fn negation(&mut self, operand: &Expr) -> Type {
        match self.expr(operand) {
            found @ (INT | DIR | UNKNOWN) => found,
            found => self.mismatch(operand, "a number or a direction", found),
        }
    }

    fn index(&mut self, list: &Expr, index: &Expr) -> Type {
        let found = self.expr(list);
        self.expect(index, INT);
        match found.element() {
            Some(item) => Type::One(item),
            None if found == TEXT => TEXT,
            None => self.mismatch(list, "a list or text", found),
        }
    }

    fn property(&mut self, span: Span, owner: &Expr, property: Property) -> Type {
        let found = self.expr(owner);
        let has_shape = found.mover().is_some() || found == Type::Shifted;
        let (fits, wanted, result) = match property {
            Property::Field(id) => return self.field(span, owner, found, id),
            Property::At => (has_shape, "a piece", CELL),
            Property::From => (found.piece().is_some(), "a piece", CELL),
            Property::Cells => (found.is_place(), "a piece or body", Type::List(Item::Cell)),
            Property::Width | Property::Height => (has_shape, "a piece or body", INT),
            Property::Row | Property::Col => {
                (found.is_place() || found == DIR, "a cell, piece or direction", INT)
            }
        };
        if fits { result } else { self.mismatch(owner, wanted, found) }
    }

    fn field(&mut self, span: Span, owner: &Expr, found: Type, id: FieldId) -> Type {
        self.read_state(span);
        let kinds = &self.program.kinds;
        let candidates = match found.single() {
            Some(Item::Unknown) => return UNKNOWN,
            Some(Item::Piece(candidates)) => candidates,
            Some(Item::Cell) => Kinds::of((0..kinds.len()).filter(|&kind| !kinds[kind].is_piece)),
            _ => return self.mismatch(owner, "a piece or cell", found),
        };
        let types: Vec<_> = (0..kinds.len())
            .filter(|&kind| candidates.has(kind))
            .filter_map(|kind| self.field_type(kind, id, span))
            .collect();
        let name = &self.program.field_names[id];
        match types.first() {
            // With no call to go by, not all the kinds are known.
            None if candidates.is_empty() || self.frame.time == Time::Any => UNKNOWN,
            None => self.reject_field(span, owner, found, id),
            Some(&first) if types.iter().all(|&other| first.join(other).is_some()) => first,
            Some(_) => self.reject(
                span,
                format!("`.{name}` has different types in the kinds that this may be"),
                Some("give the fields different names"),
            ),
        }
    }

    fn field_type(&mut self, kind: KindId, id: FieldId, span: Span) -> Option<Type> {
        let declared = &self.program.kinds[kind];
        if declared.glyph_field.as_ref().is_some_and(|(field, _)| *field == id) {
            return Some(self.inline(Unit::GlyphField(kind), span));
        }
        declared.fields.iter().find(|field| field.id == id).map(|field| Type::One(item_of(&field.domain)))
    }

    fn reject_field(&mut self, span: Span, owner: &Expr, found: Type, id: FieldId) -> Type {
        let (name, written) = (&self.program.field_names[id], self.source(owner));
        let holder = (0..self.program.kinds.len()).find(|&kind| self.field_type(kind, id, span).is_some());
        let help =
            holder.map(|kind| &self.program.kinds[kind]).map(|kind| match (kind.is_piece, found.piece()) {
                (false, _) => format!("it belongs to the tile `{}`: write `{written}.at.{name}`", kind.name),
                (true, None) => {
                    format!("it belongs to the piece `{0}`: find that with `{0} at {written}`", kind.name)
                }
                (true, Some(_)) => format!("it belongs to `{}`", kind.name),
            });
        self.reject(span, format!("`{written}` has no field `.{name}`"), help.as_deref())
    }
}

/// The usual cure for finding one type where another is wanted.
fn advice(wanted: &str, found: Type) -> Option<&'static str> {
    Some(match (wanted, found) {
        (_, Type::Function(_) | Type::Builtin(_)) => "call it, with its arguments in brackets",
        (_, Type::Variant(_)) => {
            "`KIND(VALUE)` is only for `spawn`, `set` and `glyph`; filter a list with `(x in KIND where ...)`"
        }
        ("a condition", Type::List(_)) => {
            "ask whether a list is empty with `any(list)` or `no(list)`, and where something is with `on`"
        }
        ("a condition", INT) => "a condition is `true` or `false`; compare a number, as in `n != 0`",
        ("a number", Type::List(_)) => "the length of a list is `count(list)`",
        ("a number", BOOL) => "turn it into a number with `if C then 1 else 0`",
        ("a direction", Type::List(Item::Dir)) => {
            "take one at a time with `for d in ...`, or with `move go(d in ...)`"
        }
        ("a list", BOOL) => "to test each element, give it a name: `any(b in box: b on target)`",
        ("a list", INT) => "count with a range, as in `1..n`",
        ("a list" | "a list of cells", Type::One(_) | Type::Shifted) => "a list of one is `[x]`",
        ("text", _) => "put a value into text with `\"{x}\"`",
        ("a piece" | "a piece or body", Type::List(Item::Cell)) => {
            "a tile never moves: change it with `set c to TILE`, or declare it as a `piece`"
        }
        ("a piece" | "a piece or body", CELL | Type::Shifted) => "the pieces on a cell are `pieces at c`",
        _ => return None,
    })
}
