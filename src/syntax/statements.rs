//! Builds blocks and statements.

use super::builder::{Builder, child, children, has};
use super::tree::{Block, Exit, Stmt, StmtKind};
use super::{Pair, Rule};
use crate::program::Operator;

impl Builder<'_> {
    /// The block directly in `parent`, or an empty one.
    pub fn block_in(&self, parent: &Pair) -> Block {
        let build = |block: &Pair| Block {
            span: self.span(block),
            statements: block.clone().into_inner().filter_map(|pair| self.statement(&pair)).collect(),
        };
        child(parent, Rule::block)
            .and_then(|block| self.nested(1, &block, || build(&block)))
            .unwrap_or_else(|| Block { span: self.end(parent), statements: Vec::new() })
    }

    fn statement(&self, pair: &Pair) -> Option<Stmt> {
        let expr = |n| self.expr_in(pair, n);
        let binder = || child(pair, Rule::binder).map(|binder| self.binder(&binder));
        let kind = match pair.as_rule() {
            Rule::effect => self.effect(pair)?,
            Rule::local => {
                StmtKind::Local { name: self.name_in(pair), mutable: has(pair, Rule::kw_var), value: expr(0) }
            }
            Rule::remove => StmtKind::Remove(expr(0)),
            Rule::spawn => StmtKind::Spawn(self.expr(&child(pair, Rule::term)?), expr(0)),
            Rule::set => StmtKind::Set(expr(0), expr(1)),
            Rule::branch => return self.branch(pair),
            Rule::for_loop => StmtKind::For(binder()?, self.block_in(pair)),
            Rule::pick => StmtKind::Pick(binder()?, self.block_in(pair), self.otherwise(pair)),
            Rule::repeat => StmtKind::Repeat(self.optional_expr(pair), self.block_in(pair)),
            Rule::while_loop => StmtKind::While(expr(0), self.block_in(pair)),
            Rule::exit => StmtKind::Exit(exit(pair), self.optional_expr(pair)),
            Rule::require => StmtKind::Require(expr(0)),
            Rule::result => StmtKind::Return(expr(0)),
            _ => self.judge_statement(pair)?,
        };
        Some(Stmt { span: self.span(pair), kind })
    }

    fn judge_statement(&self, pair: &Pair) -> Option<StmtKind> {
        Some(match pair.as_rule() {
            Rule::read => StmtKind::Read(children(pair, Rule::name).map(|name| self.name(&name)).collect()),
            Rule::map_input => StmtKind::Map {
                blank: has(pair, Rule::kw_blank),
                size: self.arguments(&child(pair, Rule::arguments)?),
            },
            Rule::answer => StmtKind::Answer {
                solved: self.expr_in(pair, 0),
                within: self.clause(pair, Rule::within),
                unsolved: self.expr_in(pair, 1),
            },
            _ => return None,
        })
    }

    fn effect(&self, pair: &Pair) -> Option<StmtKind> {
        let target = self.expr(&child(pair, Rule::subject)?);
        let operator = match pair.clone().into_inner().nth(1).map(|sign| sign.as_rule()) {
            None => return Some(StmtKind::Effect(target)),
            Some(Rule::plus_assign) => Some(Operator::Add),
            Some(Rule::minus_assign) => Some(Operator::Subtract),
            Some(_) => None,
        };
        Some(StmtKind::Assign(target, operator, self.expr_in(pair, 0)))
    }

    /// `else if` becomes an `else` block that holds an `if`.
    fn branch(&self, pair: &Pair) -> Option<Stmt> {
        let arms: Vec<_> = children(pair, Rule::arm).collect();
        let add_arm = |otherwise: Block, arm: &Pair| {
            let span = self.span(arm).to(self.end(pair));
            let kind = StmtKind::If(self.expr_in(arm, 0), self.block_in(arm), otherwise);
            Block { span, statements: vec![Stmt { span, kind }] }
        };
        self.nested(arms.len(), pair, || arms.iter().rev().fold(self.otherwise(pair), add_arm))?
            .statements
            .pop()
    }

    fn otherwise(&self, parent: &Pair) -> Block {
        child(parent, Rule::otherwise).map(|otherwise| self.block_in(&otherwise)).unwrap_or_default()
    }
}

fn exit(pair: &Pair) -> Exit {
    match pair.clone().into_inner().next().map(|word| word.as_rule()) {
        Some(Rule::kw_win) => Exit::Win,
        Some(Rule::kw_lose) => Exit::Lose,
        _ => Exit::Break,
    }
}
