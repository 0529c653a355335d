//! Builds declarations.

use super::builder::{Builder, child, children, first_token, has};
use super::tree::{
    Block, Claim, Declaration, DeclarationKind, Expr, ExprKind, Field, Function, GlyphRun, Kind, KindOption,
    Level, Move, Name, Party, Setting, Stmt, StmtKind,
};
use super::{Pair, Rule};
use crate::source::Span;

impl Builder<'_> {
    /// The declaration in an `item`, unless none could be made out.
    pub fn item(&self, item: &Pair) -> Option<Declaration> {
        let whole = item.clone().into_inner().next()?;
        let overrides = whole.as_rule() == Rule::replacement;
        let pair = if overrides { whole.clone().into_inner().nth(1)? } else { whole.clone() };
        let kind = self.declaration(&pair)?;
        let keyword = self.name(&first_token(&pair));
        Some(Declaration { span: self.span(&whole), keyword, overrides, broken: self.is_broken(), kind })
    }

    fn declaration(&self, pair: &Pair) -> Option<DeclarationKind> {
        Some(match pair.as_rule() {
            Rule::puzzle => DeclarationKind::Puzzle {
                title: self.quoted_in(pair),
                extends: child(pair, Rule::extends).map(|extends| self.quoted_in(&extends)),
            },
            Rule::use_file => DeclarationKind::Use(self.quoted_in(pair)),
            Rule::board => self.board(pair)?,
            Rule::endless => DeclarationKind::EndlessLoses,
            Rule::kind => DeclarationKind::Kind(self.kind(pair).into()),
            Rule::fence => DeclarationKind::Fence {
                name: self.name_in(pair),
                glyphs: self.glyphs(pair),
                blocks_if: self.expr_in(pair, 0),
            },
            Rule::composite => DeclarationKind::Composite {
                glyph: self.quoted_in(pair),
                parts: children(pair, Rule::term).map(|part| self.expr(&part)).collect(),
            },
            Rule::param => DeclarationKind::Param { name: self.name_in(pair), value: self.expr_in(pair, 0) },
            Rule::state_var => {
                DeclarationKind::Var { field: self.field(pair)?, length: self.clause(pair, Rule::index) }
            }
            Rule::def | Rule::rule_decl => DeclarationKind::Function(self.function(pair)),
            Rule::move_decl => DeclarationKind::Move(self.move_declaration(pair)),
            Rule::handler => self.handler(pair)?,
            Rule::start => DeclarationKind::Start(self.block_in(pair)),
            Rule::after => DeclarationKind::After(self.block_in(pair)),
            Rule::goal => DeclarationKind::Goal(self.expr_in(pair, 0)),
            Rule::judge => DeclarationKind::Judge(self.block_in(pair)),
            Rule::level => DeclarationKind::Level(self.level(pair)),
            Rule::levels => DeclarationKind::Levels(self.quoted_in(pair)),
            _ => return None,
        })
    }

    fn board(&self, pair: &Pair) -> Option<DeclarationKind> {
        if let Some(size) = child(pair, Rule::integer) {
            let kind = ExprKind::Int(self.integer(&size, i32::MAX));
            return Some(DeclarationKind::Folds(Expr { span: self.span(&size), kind }));
        }
        match pair.clone().into_inner().nth(1)?.as_rule() {
            Rule::kw_fenced => Some(DeclarationKind::Fenced),
            Rule::kw_wraps => Some(DeclarationKind::Wraps),
            _ => None,
        }
    }

    fn kind(&self, pair: &Pair) -> Kind {
        let option = |option: Pair| Some((self.name(&first_token(&option)), self.kind_option(&option)?));
        Kind {
            name: self.name_in(pair),
            is_piece: has(pair, Rule::kw_piece),
            glyphs: self.glyphs(pair),
            options: pair.clone().into_inner().filter_map(option).collect(),
        }
    }

    fn kind_option(&self, pair: &Pair) -> Option<KindOption> {
        Some(match pair.as_rule() {
            Rule::glyph_field => KindOption::GlyphField(self.name_in(pair), self.optional_expr(pair)),
            Rule::solid => KindOption::Solid(self.optional_expr(pair)),
            Rule::kw_rigid => KindOption::Rigid,
            Rule::kw_merges => KindOption::Merges,
            Rule::limit => KindOption::Limit(self.expr_in(pair, 0)),
            Rule::color => KindOption::Color(self.quoted_in(pair)),
            Rule::icon => KindOption::Icon(self.quoted_in(pair)),
            Rule::fields => {
                KindOption::Fields(children(pair, Rule::field).filter_map(|f| self.field(&f)).collect())
            }
            _ => return None,
        })
    }

    fn glyphs(&self, parent: &Pair) -> Vec<GlyphRun> {
        let run = |run: Pair| GlyphRun {
            first: self.quoted_in(&run),
            last: children(&run, Rule::string).nth(1).map(|last| self.quoted(&last)),
        };
        grandchildren(parent, Rule::glyphs, Rule::glyph_run).map(run).collect()
    }

    fn field(&self, pair: &Pair) -> Option<Field> {
        let typed = child(pair, Rule::typed_value)?;
        Some(Field {
            name: self.name_in(pair),
            domain: self.expr_in(&typed, 0),
            initial: self.expr_in(&typed, 1),
        })
    }

    fn function(&self, pair: &Pair) -> Function {
        let returning = |value: Expr| {
            let span = value.span;
            Block { span, statements: vec![Stmt { span, kind: StmtKind::Return(value) }] }
        };
        Function {
            name: self.name_in(pair),
            is_def: pair.as_rule() == Rule::def,
            parameters: grandchildren(pair, Rule::parameters, Rule::parameter)
                .map(|parameter| (self.name_in(&parameter), self.optional_expr(&parameter)))
                .collect(),
            body: self.optional_expr(pair).map_or_else(|| self.block_in(pair), returning),
        }
    }

    fn move_declaration(&self, pair: &Pair) -> Move {
        Move {
            name: self.name_in(pair),
            binders: grandchildren(pair, Rule::binders, Rule::binder)
                .map(|binder| self.binder(&binder))
                .collect(),
            body: self.block_in(pair),
        }
    }

    fn handler(&self, pair: &Pair) -> Option<DeclarationKind> {
        let mut parties = children(pair, Rule::party).map(|party| {
            let mut names: Vec<Name> = children(&party, Rule::name).map(|name| self.name(&name)).collect();
            Party { kind: names.pop().unwrap_or_else(|| self.name_in(&party)), name: names.pop() }
        });
        Some(DeclarationKind::Handler {
            mover: parties.next()?,
            entered: parties.next()?,
            body: self.block_in(pair),
        })
    }

    fn level(&self, pair: &Pair) -> Level {
        let rows = grandchildren(pair, Rule::map, Rule::map_rows).next();
        Level {
            name: child(pair, Rule::string).map(|name| self.quoted(&name)),
            settings: self.settings(pair),
            claims: children(pair, Rule::claim).filter_map(|claim| self.claim(&claim)).collect(),
            map: rows.map_or_else(|| self.end(pair), |rows| self.span(&rows)),
        }
    }

    pub fn settings(&self, parent: &Pair) -> Vec<Setting> {
        let setting = |pair: Pair| Setting { name: self.name_in(&pair), value: self.expr_in(&pair, 0) };
        children(parent, Rule::setting).map(setting).collect()
    }

    fn claim(&self, pair: &Pair) -> Option<(Span, Claim)> {
        let word = first_token(pair);
        let claim = match word.as_rule() {
            Rule::integer => Claim::Cost(self.integer(&word, u64::MAX)),
            Rule::kw_unsolvable => Claim::Unsolvable,
            Rule::kw_unique => Claim::Unique,
            Rule::kw_needs => Claim::Needs(self.name_in(pair)),
            Rule::kw_avoids => Claim::Avoids(self.name_in(pair)),
            _ => return None,
        };
        Some((self.span(pair), claim))
    }
}

fn grandchildren<'t>(
    parent: &Pair<'t>,
    outer: Rule,
    inner: Rule,
) -> impl Iterator<Item = Pair<'t>> + use<'t> {
    children(parent, outer).flat_map(move |list| children(&list, inner))
}
