//! Resolves a level's settings and claims.

use super::scope::Binding;
use super::{Resolver, UNRESOLVED};
use crate::check::index::Target;
use crate::diagnostic::nearest;
use crate::program::{Claim, ClaimKind, ExprKind, FunctionId, LevelSource, Setting};
use crate::source::Span;
use crate::syntax::tree::{self, Name};

impl Resolver<'_> {
    pub fn level(&mut self, written: &tree::Level, keyword: Span) -> LevelSource {
        LevelSource::Inline {
            name: written.name.as_ref().map(|name| name.text.clone()),
            span: written.name.as_ref().map_or(keyword, |name| keyword.to(name.span)),
            settings: self.settings(&written.settings, false),
            claims: written.claims.iter().filter_map(|(span, claim)| self.claim(*span, claim)).collect(),
            map: written.map,
        }
    }

    /// If `pinned`, each value has the span of its param throughout.
    pub fn settings(&mut self, written: &[tree::Setting], pinned: bool) -> Vec<Setting> {
        self.reject_repeated_names(written.iter().map(|setting| &setting.name));
        written.iter().filter_map(|setting| self.in_new_frame(|this| this.setting(setting, pinned))).collect()
    }

    fn setting(&mut self, written: &tree::Setting, pinned: bool) -> Option<Setting> {
        if let Some(Binding::Declared(known)) = self.find(&written.name.text)
            && let ExprKind::Param(param) = known.meaning
        {
            self.note(written.name.span, Target::Declared(known.span));
            self.pinned = pinned.then_some(known.span);
            return Some(Setting { param, value: self.expr(&written.value) });
        }
        if self.findings.is_surely_unknown(&written.name.text) {
            self.reject_param(&written.name);
        }
        None
    }

    fn reject_param(&mut self, name: &Name) {
        let params =
            self.names.authors.iter().filter(|(_, known)| matches!(known.meaning, ExprKind::Param(_)));
        let mut params: Vec<_> = params.map(|(name, _)| name.as_str()).collect();
        params.sort_unstable();
        let help = match nearest(&name.text, params.iter().copied()) {
            Some(param) => format!("did you mean `{param}`?"),
            None if params.is_empty() => {
                format!("this puzzle has no params; declare one with `param {} = ...`", name.text)
            }
            None => format!("the params are: {}", params.join(", ")),
        };
        self.findings.reject(name.span, format!("`{}` is not a param", name.text), help);
    }

    fn claim(&mut self, span: Span, written: &tree::Claim) -> Option<Claim> {
        let kind = match written {
            tree::Claim::Cost(cost) => ClaimKind::Cost(*cost),
            tree::Claim::Unsolvable => ClaimKind::Unsolvable,
            tree::Claim::Unique => ClaimKind::Unique,
            tree::Claim::Needs(rule) => ClaimKind::Needs(self.rule_named(rule)?),
            tree::Claim::Avoids(rule) => ClaimKind::Avoids(self.rule_named(rule)?),
        };
        Some(Claim { span, kind })
    }

    fn rule_named(&mut self, name: &Name) -> Option<FunctionId> {
        match self.meaning(name) {
            ExprKind::Function(id) if !self.functions[id].is_def => return Some(id),
            ExprKind::Local(UNRESOLVED) => {}
            _ => self.findings.reject(
                name.span,
                format!("`{}` is not a rule", name.text),
                "`needs` and `avoids` name a `rule`",
            ),
        }
        None
    }
}
