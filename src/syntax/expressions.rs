//! Builds expressions, giving operators their precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::builder::{Builder, child, children, literal_text};
use super::tree::{Argument, Binder, Expr, ExprKind};
use super::{Pair, Rule};
use crate::diagnostic::Diagnostic;
use crate::program::Operator;

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    let order =
        infix(Rule::less) | infix(Rule::less_or_equal) | infix(Rule::greater) | infix(Rule::greater_or_equal);
    PrattParser::new()
        .op(infix(Rule::kw_or))
        .op(infix(Rule::kw_and))
        .op(Op::prefix(Rule::kw_not))
        .op(infix(Rule::equal) | infix(Rule::not_equal) | order | infix(Rule::kw_on) | infix(Rule::kw_is))
        .op(infix(Rule::bar))
        .op(infix(Rule::kw_at))
        .op(infix(Rule::dots))
        .op(infix(Rule::plus) | infix(Rule::minus))
        .op(infix(Rule::times) | infix(Rule::divide) | infix(Rule::remainder))
        .op(Op::prefix(Rule::negate))
        .op(Op::postfix(Rule::property) | Op::postfix(Rule::index) | Op::postfix(Rule::arguments))
});

fn operator(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::kw_or => Operator::Or,
        Rule::kw_and => Operator::And,
        Rule::equal => Operator::Equal,
        Rule::not_equal => Operator::NotEqual,
        Rule::less => Operator::Less,
        Rule::less_or_equal => Operator::LessOrEqual,
        Rule::greater => Operator::Greater,
        Rule::greater_or_equal => Operator::GreaterOrEqual,
        Rule::kw_on => Operator::On,
        Rule::kw_is => Operator::Is,
        Rule::bar => Operator::Union,
        Rule::kw_at => Operator::At,
        Rule::dots => Operator::Range,
        Rule::plus => Operator::Add,
        Rule::minus => Operator::Subtract,
        Rule::times => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::remainder => Operator::Remainder,
        _ => return None,
    })
}

/// No tree that precedence makes of a chain is higher than this.
fn height(chain: &Pair) -> usize {
    let (mut infixes, mut around_operand, mut most_around) = (0, 0, 0);
    for part in chain.clone().into_inner() {
        match part.as_rule() {
            rule if operator(rule).is_some() => (infixes, around_operand) = (infixes + 1, 0),
            // These take in what follows them, so they may stack up along the chain.
            Rule::kw_not => infixes += 1,
            _ => around_operand += 1,
        }
        most_around = most_around.max(around_operand);
    }
    infixes + most_around
}

impl Builder<'_> {
    /// The `n`th expression directly in `parent`.
    pub fn expr_in(&self, parent: &Pair, n: usize) -> Expr {
        children(parent, Rule::expr).nth(n).map_or_else(|| self.missing(parent), |expr| self.expr(&expr))
    }

    /// The expression of an optional clause, such as `where COND`.
    pub fn clause(&self, parent: &Pair, clause: Rule) -> Option<Expr> {
        child(parent, clause).map(|clause| self.expr_in(&clause, 0))
    }

    pub fn optional_expr(&self, parent: &Pair) -> Option<Expr> {
        child(parent, Rule::expr).map(|expr| self.expr(&expr))
    }

    pub fn missing(&self, parent: &Pair) -> Expr {
        Expr { span: self.end(parent), kind: ExprKind::Missing }
    }

    /// An `expr` or a `term`.
    pub fn expr(&self, chain: &Pair) -> Expr {
        self.nested(height(chain), chain, || self.chain(chain)).unwrap_or_else(|| self.missing(chain))
    }

    fn chain(&self, chain: &Pair) -> Expr {
        PRECEDENCE
            .map_primary(|pair| self.primary(&pair))
            .map_prefix(|sign, operand: Expr| {
                let make = if sign.as_rule() == Rule::kw_not { ExprKind::Not } else { ExprKind::Negate };
                Expr { span: self.span(&sign).to(operand.span), kind: make(operand.into()) }
            })
            .map_postfix(|operand, suffix| self.postfix(operand, &suffix))
            .map_infix(|left, sign, right| Expr {
                span: left.span.to(right.span),
                kind: operator(sign.as_rule()).map_or(ExprKind::Missing, |operator| {
                    ExprKind::Binary(operator, left.into(), right.into())
                }),
            })
            .parse(chain.clone().into_inner())
    }

    fn postfix(&self, operand: Expr, suffix: &Pair) -> Expr {
        let span = operand.span.to(self.span(suffix));
        let kind = match suffix.as_rule() {
            Rule::property => ExprKind::Property(operand.into(), self.name_in(suffix)),
            Rule::index => ExprKind::Index(operand.into(), self.expr_in(suffix, 0).into()),
            _ => ExprKind::Call(operand.into(), self.arguments(suffix)),
        };
        Expr { span, kind }
    }

    fn primary(&self, pair: &Pair) -> Expr {
        let kind = match pair.as_rule() {
            Rule::integer => ExprKind::Int(self.integer(pair, i32::MAX)),
            Rule::kw_true => ExprKind::Bool(true),
            Rule::kw_false => ExprKind::Bool(false),
            Rule::name => ExprKind::Name(self.name(pair)),
            Rule::text => ExprKind::Text(self.text_parts(pair)),
            Rule::list => ExprKind::List(children(pair, Rule::expr).map(|item| self.expr(&item)).collect()),
            Rule::group => self.each(pair).unwrap_or_else(|| self.expr_in(pair, 0)).kind,
            Rule::conditional => self.conditional(pair).kind,
            _ => ExprKind::Missing,
        };
        Expr { span: self.span(pair), kind }
    }

    pub fn integer<T: std::str::FromStr + std::fmt::Display>(&self, digits: &Pair, largest: T) -> T {
        digits.as_str().parse().unwrap_or_else(|_| {
            let error = Diagnostic::error("this number is too large").at(self.place(digits), "");
            self.report(error.help(format!("the largest is {largest}")));
            largest
        })
    }

    fn text_parts(&self, text: &Pair) -> Vec<Expr> {
        let mut parts: Vec<Expr> = Vec::new();
        for part in text.clone().into_inner() {
            match (literal_text(&part), parts.last_mut()) {
                (Some(more), Some(Expr { kind: ExprKind::Literal(so_far), span })) => {
                    so_far.push_str(more);
                    *span = span.to(self.span(&part));
                }
                (Some(text), _) => {
                    parts.push(Expr { span: self.span(&part), kind: ExprKind::Literal(text.into()) })
                }
                (None, _) => parts.push(self.expr_in(&part, 0)),
            }
        }
        parts
    }

    fn conditional(&self, pair: &Pair) -> Expr {
        let cases: Vec<_> = children(pair, Rule::case).collect();
        let add_case = |otherwise: Expr, case: &Pair| Expr {
            span: self.span(case).to(otherwise.span),
            kind: ExprKind::If(self.expr_in(case, 0).into(), self.expr_in(case, 1).into(), otherwise.into()),
        };
        self.nested(cases.len(), pair, || cases.iter().rev().fold(self.expr_in(pair, 0), add_case))
            .unwrap_or_else(|| self.missing(pair))
    }

    pub fn arguments(&self, list: &Pair) -> Vec<Argument> {
        let argument = |pair: Pair| Argument {
            name: child(&pair, Rule::name).map(|name| self.name(&name)),
            value: self.each(&pair).unwrap_or_else(|| self.expr_in(&pair, 0)),
        };
        children(list, Rule::argument).map(argument).collect()
    }

    /// The `BINDER [: E]` in `parent`, if it holds one.
    fn each(&self, parent: &Pair) -> Option<Expr> {
        let binder = self.binder(&child(parent, Rule::binder)?);
        let kind = ExprKind::Each(binder.into(), self.optional_expr(parent).map(Box::new));
        Some(Expr { span: self.span(parent), kind })
    }

    pub fn binder(&self, pair: &Pair) -> Binder {
        Binder {
            span: self.span(pair),
            name: self.name_in(pair),
            list: self.expr_in(pair, 0),
            filter: self.clause(pair, Rule::filter),
            key: self.clause(pair, Rule::key),
        }
    }
}
