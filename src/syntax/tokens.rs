//! A file as a flat list of tokens, with what the formatter needs to know of its structure.

use std::ops::Range;

use super::builder::is_token;
use super::{Pair, Rule, run_grammar};

#[derive(Clone, Debug)]
pub struct Token {
    pub rule: Rule,
    pub range: Range<usize>,
    /// It is the first of a declaration, a statement or a field.
    pub leads: bool,
    /// It is a brace of a block that takes several lines.
    pub is_tall: bool,
}

/// The tokens of a text with no syntax error. White space, comments and `;` lie between them.
pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(item) = run_grammar(Rule::item, &text[offset..]).filter(|item| !item.as_str().is_empty()) {
        collect(&item, offset, true, &mut tokens);
        offset += item.as_span().end();
    }
    tokens
}

fn collect(pair: &Pair, offset: usize, leads: bool, tokens: &mut Vec<Token>) {
    let (rule, first) = (pair.as_rule(), tokens.len());
    if is_token(pair) {
        let range = offset + pair.as_span().start()..offset + pair.as_span().end();
        return tokens.extend((rule != Rule::EOI).then_some(Token { rule, range, leads, is_tall: false }));
    }
    let is_block = matches!(rule, Rule::block | Rule::fields);
    for (position, inner) in pair.clone().into_inner().enumerate() {
        let leads = if position == 0 { leads } else { is_block && !is_token(&inner) };
        collect(&inner, offset, leads, tokens);
    }
    if is_block
        && pair.as_str().contains(['\n', '\r'])
        && let [open, .., close] = &mut tokens[first..]
    {
        (open.is_tall, close.is_tall) = (true, true);
    }
}
