//! What may be typed next, found by asking the grammar what it misses.

use std::sync::Arc;

use super::builder::Builder;
use super::slips::{BOARD_OPTIONS, CLAIMS, KIND_OPTIONS, OPERATOR_WORDS};
use super::{DECLARATION_WORDS, MAX_FILE_SIZE, MAX_MISTAKES, Rule};
use crate::source::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// One of these; none in a comment, a text or a map, or where a new name goes.
    Words(&'static [&'static str]),
    Statement,
    Value,
    Field,
    Kind,
    Param,
    Rule,
}

/// A character that fits nowhere but in a comment, a text or a map.
const PROBE: char = '\u{1}';

/// What may follow `before`, which is a file up to the start of a word.
pub fn expected_after(before: &str) -> Expected {
    let file = Arc::new(SourceFile::new("", format!("{before}{PROBE}")));
    let (mut offset, mut mistakes) = (0, 0);
    while mistakes < MAX_MISTAKES && before.len() <= MAX_FILE_SIZE {
        let builder = Builder::for_next(&file, 0, offset);
        let Some(item) = builder.run_item() else { break };
        offset = builder.resume_after(&item);
        mistakes += usize::from(builder.is_broken());
        match builder.stopped_at.get().zip(builder.lacking.get()) {
            _ if offset < file.text.len() => {}
            Some((at, (missing, construct))) if at == before.len() => return expected(missing, construct),
            Some((at, _)) if at < before.len() => break,
            _ => return Expected::Words(&[]),
        }
    }
    // An earlier mistake hides the answer, and this offers the most.
    Expected::Statement
}

fn expected(missing: Rule, construct: Rule) -> Expected {
    Expected::Words(match (missing, construct) {
        (Rule::no_statement, _) => return Expected::Statement,
        (Rule::no_expression, _) => return Expected::Value,
        (Rule::no_field_name, _) => return Expected::Field,
        (Rule::no_name, Rule::handler) => return Expected::Kind,
        (Rule::no_name, Rule::setting) => return Expected::Param,
        (Rule::no_name, Rule::claim) => return Expected::Rule,
        (Rule::no_name | Rule::no_string | Rule::no_field, _) => &[],
        (Rule::no_declaration, _) => &DECLARATION_WORDS,
        (Rule::no_board_option, _) => &BOARD_OPTIONS,
        (Rule::no_claim, _) => &CLAIMS,
        (Rule::no_line_end, Rule::kind) => &KIND_OPTIONS,
        (Rule::no_line_end, Rule::puzzle) => &["extends"],
        (Rule::no_line_end, Rule::branch | Rule::pick) => &["else"],
        (Rule::no_map, _) => &["with", "expect"],
        (Rule::no_enters, _) => &["enters"],
        (Rule::no_loses, _) => &["loses"],
        (Rule::no_in, _) => &["in"],
        (Rule::no_at, _) => &["at"],
        (Rule::no_to, _) => &["to"],
        (Rule::no_block, Rule::for_loop | Rule::pick) | (_, Rule::binders) => &["where", "by"],
        _ => &OPERATOR_WORDS,
    })
}
