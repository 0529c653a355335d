//! What a program's text shows that its rules may look at.

use super::*;

#[derive(Debug, Default)]
pub struct Usage {
    /// The kinds that `matches` is called with by name.
    matched: Vec<KindId>,
    /// It is also used in some way that hides which kind it gets.
    matches_unknown: bool,
    pub reads_label: bool,
    /// It reads `.from` or `cost`, which are part of a move and not of a position.
    pub reads_move: bool,
}

impl Program {
    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| {
            let mut usage = Usage::default();
            let rules = self.functions.iter().map(|function| &function.body);
            let bodies =
                self.moves.iter().map(|one| &one.body).chain(self.handlers.iter().map(|one| &one.body));
            rules.chain(bodies).chain(&self.start).chain(&self.after).for_each(|block| usage.block(block));
            self.moves.iter().flat_map(|one| &one.binders).for_each(|binder| usage.binder(binder));
            for function in &self.functions {
                let defaults = function.parameters.iter().flat_map(|parameter| &parameter.default);
                usage.exprs(defaults.chain(&function.result));
            }
            for kind in &self.kinds {
                if let Solid::If(condition) = &kind.solid {
                    usage.expr(condition);
                }
            }
            usage.exprs(self.fences.iter().map(|fence| &fence.blocks_if).chain(&self.goals));
            usage
        })
    }
}

impl Usage {
    /// Whether the kind may be compared with the goal map, which tells its glyphs apart.
    pub fn matches(&self, kind: KindId) -> bool {
        self.matches_unknown || self.matched.contains(&kind)
    }

    fn block(&mut self, block: &[Stmt]) {
        use StmtKind::*;
        for stmt in block {
            match &stmt.kind {
                Call(a) | Let(_, a) | Var(_, a) | Remove(a) | Require(a) => self.expr(a),
                Assign(Expr { kind: ExprKind::Global(_), .. }, a) => self.expr(a),
                Assign(a, b) | Spawn(a, b) | Set(a, b) => self.exprs([a, b]),
                If(a, ..) | RepeatTimes(a, _) | While(a, _) => self.expr(a),
                For(binder, _) | Pick(binder, ..) => self.binder(binder),
                RepeatUntilStill(_) | Break | Win | Lose | Judge(_) => {}
            }
            match &stmt.kind {
                If(_, a, b) | Pick(_, a, b) => [a, b].into_iter().for_each(|block| self.block(block)),
                For(_, a) | RepeatTimes(_, a) | RepeatUntilStill(a) | While(_, a) => self.block(a),
                _ => {}
            }
        }
    }

    fn binder(&mut self, binder: &Binder) {
        self.exprs([&binder.list].into_iter().chain(&binder.filter).chain(&binder.key));
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        use ExprKind::*;
        let is_matches = |expr: &Expr| {
            matches!(expr.kind, Builtin(super::Builtin::Matches | super::Builtin::MatchesAnywhere))
        };
        match &expr.kind {
            Call(callee, arguments) => match &arguments[..] {
                [Argument { value: Expr { kind: Kind(kind), .. }, .. }] if is_matches(callee) => {
                    self.matched.push(*kind);
                }
                _ => self.exprs(arguments.iter().map(|argument| &argument.value).chain([&**callee])),
            },
            Builtin(_) => self.matches_unknown |= is_matches(expr),
            Global(global) => {
                self.reads_label |= *global == super::Global::Label;
                self.reads_move |= *global == super::Global::Cost;
            }
            Text(parts) | List(parts) => self.exprs(parts),
            Filter(binder) => self.binder(binder),
            Fold(_, binder, body) => {
                self.binder(binder);
                self.exprs(body.as_deref());
            }
            If(a, b, c) => self.exprs([&**a, b, c]),
            Binary(_, a, b) | Index(a, b) => self.exprs([&**a, b]),
            Not(a) | Negate(a) => self.expr(a),
            Property(a, property) => {
                self.reads_move |= *property == super::Property::From;
                self.expr(a);
            }
            Int(_) | Bool(_) | Dir(..) | Literal(_) | Local(_) | Param(_) | Var(_) | Kind(_)
            | Function(_) => {}
        }
    }
}
