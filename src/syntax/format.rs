//! The one layout of a `.pz` file.
//!
//! Only the gaps between tokens are rewritten, so texts and maps stay as they are, byte for byte. The
//! author chooses where lines break; spacing, indentation and blank lines are fixed.

use std::sync::Arc;

use super::tokens::{Token, tokens};
use super::{Rule, parse};
use crate::diagnostic::Diagnostic;
use crate::source::SourceFile;

const INDENT: &str = "  ";

/// The `text` of the file called `name`, laid out; or its syntax errors.
///
/// The file keeps its kind of line ending, and its byte-order mark if it has one.
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let syntax_errors = |text: &str| parse(&Arc::new(SourceFile::new(name, text)), 0).errors;
    let errors = syntax_errors(text);
    if !errors.is_empty() {
        return Err(errors);
    }
    let before = tokens(text);
    let formatted = Printer::new(text).print(&before);
    if !syntax_errors(&formatted).is_empty()
        || !substance(text, &before).eq(substance(&formatted, &tokens(&formatted)))
    {
        return Err(vec![Diagnostic::error(format!("{name} cannot be laid out without changing it"))]);
    }
    Ok(formatted)
}

/// All that formatting must keep: each token, where statements start, and the comments between.
fn substance<'a>(
    text: &'a str,
    tokens: &'a [Token],
) -> impl Iterator<Item = (Vec<&'a str>, Option<(Rule, bool, &'a str)>)> {
    gaps(text, tokens).map(|(gap, token)| {
        (
            lines(gap).filter_map(comment).collect(),
            token.map(|token| (token.rule, token.leads, &text[token.range.clone()])),
        )
    })
}

/// Each token with the gap before it, then the gap at the end.
fn gaps<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = (&'a str, Option<&'a Token>)> {
    let starts = std::iter::once(0).chain(tokens.iter().map(|token| token.range.end));
    let followers = tokens.iter().map(Some).chain([None]);
    starts
        .zip(followers)
        .map(|(start, token)| (&text[start..token.map_or(text.len(), |token| token.range.start)], token))
}

fn lines(gap: &str) -> impl Iterator<Item = &str> {
    gap.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}

fn comment(line: &str) -> Option<&str> {
    line.find("//").map(|start| line[start..].trim_end())
}

struct Printer<'a> {
    text: &'a str,
    newline: &'static str,
    out: String,
    previous: Option<&'a Token>,
    /// The brackets that are open, each with the indentation of its closing one.
    open: Vec<(Rule, usize)>,
    line_indent: usize,
}

impl<'a> Printer<'a> {
    fn new(text: &'a str) -> Self {
        let is_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
        Self {
            text,
            newline: if is_crlf { "\r\n" } else { "\n" },
            out: String::new(),
            previous: None,
            open: Vec::new(),
            line_indent: 0,
        }
    }

    fn print(mut self, tokens: &'a [Token]) -> String {
        for (gap, token) in gaps(self.text, tokens) {
            match (self.previous, token) {
                (Some(previous), Some(token)) if !self.breaks(previous, gap, token) => {
                    self.out.push_str(spacing(previous, gap, token))
                }
                _ => self.line_break(gap, token),
            }
            token.into_iter().for_each(|token| self.token(token));
        }
        if self.text.starts_with('\u{feff}') { format!("\u{feff}{}", self.out) } else { self.out }
    }

    fn breaks(&self, previous: &Token, gap: &str, token: &Token) -> bool {
        let is_pulled_up = token.rule == Rule::open_brace || is_else_after_block(previous, token);
        gap.contains("//")
            || gap.contains(['\n', '\r']) && !is_pulled_up
            || previous.rule == Rule::open_brace && previous.is_tall
            || token.rule == Rule::close_brace && token.is_tall
            || token.leads && self.open.is_empty()
    }

    /// Writes the comments in `gap`, and starts the line of `token`. No two lines in a row are blank.
    fn line_break(&mut self, gap: &str, token: Option<&Token>) {
        let mut lines = lines(gap).peekable();
        if self.previous.is_some()
            && let Some(trailing) = lines.next().and_then(comment)
        {
            self.out.extend(["  ", trailing]);
        }
        let is_closer = token.is_some_and(|token| closes(token.rule));
        let indent = token.map_or(0, |token| self.indent_of(token));
        let mut may_be_blank = self.previous.is_some_and(|previous| !opens(previous.rule));
        let mut blank = false;
        while let Some(line) = lines.next() {
            if let Some(comment) = comment(line) {
                self.start_line(indent + usize::from(is_closer), std::mem::take(&mut blank));
                self.out.push_str(comment);
                may_be_blank = true;
            } else {
                blank |= may_be_blank && lines.peek().is_some();
            }
        }
        self.start_line(indent, blank && token.is_some() && !is_closer);
    }

    fn start_line(&mut self, indent: usize, after_blank: bool) {
        if !self.out.is_empty() {
            self.out.push_str(&self.newline.repeat(1 + usize::from(after_blank)));
        }
        self.out.push_str(&INDENT.repeat(indent));
        self.line_indent = indent;
    }

    /// Of the statements or items in the innermost bracket.
    fn inner_indent(&self) -> usize {
        self.open.last().map_or(0, |&(_, indent)| indent + 1)
    }

    fn indent_of(&self, token: &Token) -> usize {
        if closes(token.rule) {
            return self.inner_indent().saturating_sub(1);
        }
        let in_list = self.open.last().is_some_and(|&(rule, _)| rule != Rule::open_brace);
        let is_aligned = token.leads
            || token.rule == Rule::open_brace
            || self.previous.is_some_and(|previous| {
                is_else_after_block(previous, token)
                    || in_list && (opens(previous.rule) || previous.rule == Rule::comma)
            });
        self.inner_indent() + usize::from(!is_aligned)
    }

    fn token(&mut self, token: &'a Token) {
        self.out.push_str(&self.text[token.range.clone()]);
        if opens(token.rule) {
            let indent = if token.rule == Rule::open_brace { self.inner_indent() } else { self.line_indent };
            self.open.push((token.rule, indent));
        } else if closes(token.rule) {
            self.open.pop();
        }
        self.previous = Some(token);
    }
}

fn is_else_after_block(previous: &Token, token: &Token) -> bool {
    previous.rule == Rule::close_brace && token.rule == Rule::kw_else
}

fn opens(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::open_brace | Rule::open_paren | Rule::open_call | Rule::open_bracket | Rule::open_index
    )
}

fn closes(rule: Rule) -> bool {
    matches!(rule, Rule::close_brace | Rule::close_paren | Rule::close_bracket)
}

/// What stands between two tokens on one line.
fn spacing(previous: &Token, gap: &str, token: &Token) -> &'static str {
    match (previous.rule, token.rule) {
        (Rule::open_brace, Rule::close_brace) => "",
        (Rule::open_brace | Rule::comma, _) if token.leads => " ",
        (_, Rule::close_brace) => " ",
        _ if gap.contains(';') => "; ",
        (Rule::dot | Rule::dots | Rule::negate, _) => "",
        (_, Rule::open_call | Rule::open_index | Rule::comma | Rule::colon | Rule::dot | Rule::dots) => "",
        _ if opens(previous.rule) || closes(token.rule) => "",
        _ => " ",
    }
}
