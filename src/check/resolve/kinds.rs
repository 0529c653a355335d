//! Resolves what a map is drawn with: tiles, pieces, fences and `glyph` lines.

use super::{Resolver, UNRESOLVED, field_names};
use crate::check::glyphs;
use crate::program::{Composite, Domain, Expr, ExprKind, Fence, Field, Kind, Operator, Solid};
use crate::syntax::tree::{self, ExprKind as Written, GlyphRun, KindOption, Name, Quoted};

impl Resolver<'_> {
    pub fn kind(&mut self, written: &tree::Kind) -> Kind {
        let name = &written.name;
        let mut kind = Kind {
            name: name.text.clone(),
            span: name.span,
            is_piece: written.is_piece,
            glyphs: self.cell_glyphs.take_all(&written.glyphs, &format!("`{}`", name.text), self.findings),
            glyph_field: None,
            solid: Solid::Never,
            rigid: false,
            merges: false,
            limit: None,
            fields: Vec::new(),
            color: None,
            icon: None,
        };
        self.reject_repeated_names(written.options.iter().map(|(word, _)| word));
        self.reject_repeated_names(field_names(written));
        for (word, option) in &written.options {
            self.reject_if_not_for_tiles(&kind, word, option);
            self.in_new_frame(|this| this.apply(option, &mut kind));
        }
        kind
    }

    fn reject_if_not_for_tiles(&mut self, kind: &Kind, word: &Name, option: &KindOption) {
        let (what, help) = match option {
            _ if kind.is_piece => return,
            KindOption::Fields(_) => {
                ("fields".into(), "a tile can carry one value, by its glyph: `tile door \"AB\" as id`")
            }
            KindOption::Rigid | KindOption::Merges | KindOption::Limit(_) => {
                (format!("`{}`", word.text), "what moves is a `piece`")
            }
            _ => return,
        };
        self.findings.reject(word.span, format!("a tile cannot have {what}"), help);
    }

    fn apply(&mut self, option: &KindOption, kind: &mut Kind) {
        match option {
            KindOption::GlyphField(name, list) => {
                kind.glyph_field = self.field_id(name).map(|id| (id, self.optional(list)))
            }
            KindOption::Solid(None) => kind.solid = Solid::Always,
            KindOption::Solid(Some(test)) => {
                self.bind_given("self", test.span);
                kind.solid = Solid::If(self.blocking_test(test));
            }
            KindOption::Rigid => kind.rigid = true,
            KindOption::Merges => kind.merges = true,
            KindOption::Limit(limit) => kind.limit = Some(self.expr(limit)),
            KindOption::Color(color) => kind.color = Some(color.text.clone()),
            KindOption::Icon(icon) => kind.icon = Some(icon.text.clone()),
            KindOption::Fields(fields) => {
                kind.fields = fields.iter().filter_map(|field| self.field(field)).collect()
            }
        }
    }

    fn blocking_test(&mut self, test: &tree::Expr) -> Expr {
        self.bind_given("mover", test.span);
        self.bind_given("heading", test.span);
        self.expr(test)
    }

    fn field(&mut self, written: &tree::Field) -> Option<Field> {
        Some(Field {
            id: self.field_id(&written.name)?,
            domain: self.domain(&written.domain),
            initial: self.expr(&written.initial),
        })
    }

    pub fn domain(&mut self, written: &tree::Expr) -> Domain {
        match &written.kind {
            Written::Name(name) if name.text == "bool" => Domain::Bool,
            Written::Name(name) if name.text == "dir" => Domain::Dir,
            Written::Binary(Operator::Range, low, high) => Domain::Range(self.expr(low), self.expr(high)),
            _ => {
                let message = format!("`{}` is not a type", self.findings.sources.text(written.span));
                self.findings.reject(
                    written.span,
                    message,
                    "the types are `bool`, `dir`, and a range of numbers such as `0..9`",
                );
                let unknown = Expr { span: written.span, kind: ExprKind::Local(UNRESOLVED) };
                Domain::Range(unknown.clone(), unknown)
            }
        }
    }

    pub fn fence(&mut self, name: &Name, runs: &[GlyphRun], blocks_if: &tree::Expr) -> Fence {
        let glyphs = self.fence_glyphs.take_all(runs, &format!("the fence `{}`", name.text), self.findings);
        if let Some(glyph) = glyphs.iter().find(|glyph| matches!(glyph, '|' | '-' | ' ')) {
            let help = "`|` and `-` always block, and a space never does: choose another glyph";
            self.findings.reject(name.span, format!("`{glyph}` cannot be the glyph of a fence"), help);
        }
        // A fence has no `self`, but keeps its slot.
        self.frame.new_slot();
        Fence { name: name.text.clone(), span: name.span, glyphs, blocks_if: self.blocking_test(blocks_if) }
    }

    pub fn composite(&mut self, glyph: &Quoted, parts: &[tree::Expr]) -> Option<Composite> {
        let parts = self.exprs(parts);
        let mut tiles = parts.iter().filter(|part| self.is_tile_part(part)).collect::<Vec<_>>().into_iter();
        if let Some((first, second)) = tiles.next().zip(tiles.next()) {
            self.findings.report(self.findings.repeated(second.span, first.span, "a cell has only one tile"));
        }
        let single = glyphs::single(glyph, self.findings)?;
        self.cell_glyphs.take(single, glyph.span, "a `glyph` line", self.findings);
        Some(Composite { glyph: single, parts })
    }

    fn is_tile_part(&mut self, part: &Expr) -> bool {
        let head = if let ExprKind::Call(callee, _) = &part.kind { callee } else { part };
        match head.kind {
            ExprKind::Kind(kind) => return !self.kind_is_piece[kind],
            ExprKind::Local(UNRESOLVED) => {}
            _ => self.findings.reject(
                part.span,
                "this is not a kind",
                "a `glyph` line adds up pieces and a tile: `box + target`",
            ),
        }
        false
    }
}
