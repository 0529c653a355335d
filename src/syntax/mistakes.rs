//! Puts syntax errors into words, and finds where to read on after one.

use std::ops::Range;

use super::builder::{Builder, child, first_token};
use super::slips::{self, Situation};
use super::{DECLARATION_WORDS, MAX_NESTING, Pair, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::{Place, SourceFile};

/// What a `no_...` rule of the grammar stands in for. Other rules give `None`.
pub fn wanted(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::no_answer_else => "`else` and the line to print if there is no solution",
        Rule::no_at => "`at` and a cell",
        Rule::no_block => "`{`",
        Rule::no_board_option => "`fenced`, `wraps` or `folds`",
        Rule::no_claim => "a cost, `unsolvable`, `unique`, `needs` or `avoids`",
        Rule::no_close_brace | Rule::no_interpolation_end => "`}`",
        Rule::no_close_bracket => "`]`",
        Rule::no_close_paren => "`)`",
        Rule::no_close_quote => "`\"`",
        Rule::no_comma_or_bracket => "`,` or `]`",
        Rule::no_comma_or_end => "`,` or nothing more",
        Rule::no_comma_or_paren => "`,` or `)`",
        Rule::no_declaration => "a declaration",
        Rule::no_def_body => "`=` or `{`",
        Rule::no_else => "`else` and another value",
        Rule::no_enters => "`enters`",
        Rule::no_equals => "`=`",
        Rule::no_escape => "an escape",
        Rule::no_expression => "a value",
        Rule::no_field => "a field or `}`",
        Rule::no_field_name => "the name of a field",
        Rule::no_first_value => "`=` and a first value",
        Rule::no_in => "`in` and a list",
        Rule::no_line_end => "the end of the line",
        Rule::no_loses => "`loses`",
        Rule::no_map => "a map in `\"\"\"`",
        Rule::no_map_end => "`\"\"\"`",
        Rule::no_name => "a name",
        Rule::no_number => "a number",
        Rule::no_solid_if => "`solid if` and a condition",
        Rule::no_statement => "a statement",
        Rule::no_string => "text in double quotes",
        Rule::no_then => "`then`",
        Rule::no_to => "`to` and a tile",
        Rule::no_type => "`:` and a type",
        Rule::too_deep => "less nesting",
        _ => return None,
    })
}

/// An example of what a rule of the grammar reads.
fn example(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::puzzle => r#"puzzle "Title" extends "other.pz""#,
        Rule::use_file => r#"use "rules.pz""#,
        Rule::kind => r##"tile wall "#" solid"##,
        Rule::fence => r#"fence gate "=" solid if heading == up"#,
        Rule::composite => r#"glyph "*" = box + target"#,
        Rule::param => "param fuel = 10",
        Rule::state_var => "var keys: 0..9 = 0",
        Rule::field | Rule::fields => "{ lives: 0..3 = 3 }",
        Rule::def => "def twice(n) = 2 * n",
        Rule::rule_decl | Rule::parameters => "rule hop(p, d = up) { step(p, 2 * d) }",
        Rule::move_decl | Rule::binders => "move go(d in dirs) { walk(hero, d) }",
        Rule::handler => "when b: ball enters hole { remove b }",
        Rule::level => r#"level "Name" with fuel = 3 expect 12 """ ... """"#,
        Rule::levels => r#"levels "pack.txt""#,
        Rule::setting => "fuel = 3",
        Rule::local => "let ahead = hero + d",
        Rule::spawn => "spawn box at hero + d",
        Rule::set => "set hero + d to floor",
        Rule::arm => "if free(hero, d) { step(hero, d) }",
        Rule::for_loop => "for b in box { step(b, d) }",
        Rule::pick => "pick d in dirs where free(hero, d) { step(hero, d) }",
        Rule::answer => r#"answer "{moves}" else "-1""#,
        Rule::conditional | Rule::case => "if n > 0 then n else 1",
        _ => return None,
    })
}

/// The error for a `path` from the root of a parse to its first missing part.
pub fn explain(builder: &Builder, path: &[Pair]) -> Diagnostic {
    let [.., parent, missing] = path else { return Diagnostic::error("this cannot be read") };
    let start = builder.span(missing).start as usize;
    let found = first_word(missing.as_str());
    let here = Place { file: builder.file.clone(), range: start..start + found.len() };
    let opening = Place { range: opening(builder, parent), ..here.clone() };
    if let Some(error) = explain_by_rule(missing.as_rule(), &here, &opening) {
        return error;
    }
    if let Some(error) = unclosed_block(builder, path, &here) {
        return error;
    }
    let before = &builder.file.text[builder.file.line_range(here.line() - 1).start..start];
    let situation =
        Situation { missing: missing.as_rule(), construct: construct(path), before, rest: missing.as_str() };
    let wanted = wanted(missing.as_rule()).unwrap_or_default();
    let error = Diagnostic::error(format!("expected {wanted}, found {}", describe(found, missing.as_str())));
    let mut error = error.at(here.clone(), "");
    if wanted.ends_with("`)`") || wanted.ends_with("`]`") {
        error = error.at(opening, "opened here");
    }
    let example = || example(situation.construct).map(|example| format!("for example: {example}"));
    Diagnostic { help: slips::cure(&situation, found).or_else(example), ..error }
}

fn explain_by_rule(rule: Rule, here: &Place, opening: &Place) -> Option<Diagnostic> {
    let error = |message: &str, place: &Place| Diagnostic::error(message).at(place.clone(), "");
    Some(match rule {
        Rule::too_deep => {
            error(&format!("this goes past the limit of {MAX_NESTING} nested blocks and brackets"), here)
                .help("move some of it into a `rule` or a `def`")
        }
        Rule::no_close_quote => error("this text is never closed", opening).help(
            r#"end it with `"` on the same line; inside text, a quote is `\"` and a backslash is `\\`"#,
        ),
        Rule::no_escape => error("this backslash starts no escape", here)
            .help(r#"write a backslash as `\\`; the other escapes are `\"` and `\{`"#),
        Rule::no_interpolation_end => error("this `{` in the text is never closed", opening)
            .help(r"`{...}` puts a value into text; a plain brace is `\{`"),
        Rule::no_map_end => error("this map is never closed", opening).help(r#"end it with a line of `"""`"#),
        _ => return None,
    })
}

/// The quote or bracket that a pair starts with.
fn opening(builder: &Builder, pair: &Pair) -> Range<usize> {
    let start = builder.span(pair).start as usize;
    start
        ..start
            + if pair.as_rule() == Rule::map {
                3
            } else {
                pair.as_str().chars().next().map_or(0, char::len_utf8)
            }
}

/// The innermost rule around the mistake that says what was being written.
pub fn construct(path: &[Pair]) -> Rule {
    let [.., parent, missing] = path else { return Rule::item };
    if missing.as_rule() == Rule::no_line_end {
        let before = parent.clone().into_inner().take_while(|pair| pair != missing).last();
        return before.map_or(Rule::item, |before| before.as_rule());
    }
    let is_detail = |rule: &Rule| {
        matches!(
            rule,
            Rule::binder
                | Rule::party
                | Rule::parameter
                | Rule::typed_value
                | Rule::glyph_run
                | Rule::glyphs
                | Rule::extends
        )
    };
    path.iter().rev().skip(1).map(Pair::as_rule).find(|rule| !is_detail(rule)).unwrap_or(Rule::item)
}

/// A block is still open at the end of the file, or at a line that starts the next declaration.
fn unclosed_block(builder: &Builder, path: &[Pair], here: &Place) -> Option<Diagnostic> {
    let file = builder.file;
    let block = path.iter().rfind(|pair| matches!(pair.as_rule(), Rule::block | Rule::fields))?;
    let start = builder.span(path.get(1)?).start as usize;
    let next = next_declaration(file, start, here.range.start);
    let at_end = here.range.start == file.text.len() && path.iter().nth_back(1) == Some(block);
    if next > here.range.start || next == file.text.len() && !at_end {
        return None;
    }
    let culprit = misaligned(builder, block).unwrap_or_else(|| block.clone());
    let mut error =
        Diagnostic::error("this `{` is never closed").at(builder.place(&first_token(&culprit)), "");
    if !at_end {
        let line = file.line_range(file.line_of(next));
        error = error.at(Place { file: file.clone(), range: line }, "the next declaration starts here");
    }
    Some(error.help("add the missing `}`"))
}

/// The first inner block whose `}` is indented less than its `{`, and so was meant for an outer one.
fn misaligned<'t>(builder: &Builder, block: &Pair<'t>) -> Option<Pair<'t>> {
    let indent_at =
        |pair: &Pair| indent(builder.file, builder.file.line_of(builder.span(pair).start as usize));
    let closes_early =
        |inner: &Pair| child(inner, Rule::close_brace).is_some_and(|end| indent_at(&end) < indent_at(inner));
    block.clone().into_inner().flatten().rfind(|inner| inner.as_rule() == Rule::block && closes_early(inner))
}

fn indent(file: &SourceFile, line: usize) -> usize {
    file.text[file.line_range(line)].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The start of the first line that looks like a declaration, from the line of a mistake at `stop`.
/// It must come after the broken declaration at `start`, and be indented no further.
pub fn next_declaration(file: &SourceFile, start: usize, stop: usize) -> usize {
    const ONE_LINE_WORDS: [&str; 9] =
        ["puzzle", "use", "board", "tile", "piece", "fence", "glyph", "param", "var"];
    let first = file.line_of(start);
    let margin = indent(file, first);
    let opens_declaration = |line: &usize| {
        let text = file.text[file.line_range(*line)].trim_start();
        let (word, after) = text.split_at(first_word(text).len());
        let is_statement = after.starts_with(['(', '.', '['])
            || after.trim_start().starts_with(['=', '+', '-'])
            || word == "var" && !after.contains(':');
        indent(file, *line) <= margin && DECLARATION_WORDS.contains(&word) && !is_statement
    };
    // A one-line declaration has no body to skip, so even a misspelt word after it starts the next.
    let own = file.text[file.line_range(first)].trim_start();
    let is_one_line =
        ONE_LINE_WORDS.contains(&first_word(own)) && !own.contains('{') && file.line_of(stop) == first;
    let follows = |line: usize| {
        is_one_line && line == first + 1 && file.text[file.line_range(line)].starts_with(char::is_alphabetic)
    };
    let mut lines = file.line_of(stop).max(first + 1)..=file.line_of(file.text.len());
    let found = lines.find(|line| opens_declaration(line) || follows(*line));
    found.map_or(file.text.len(), |line| file.line_range(line).start)
}

/// The word, number or sign that `text` starts with; nothing at the end of a line.
fn first_word(text: &str) -> &str {
    const SIGNS: [&str; 14] =
        ["\"\"\"", "&&", "||", "==", "!=", "+=", "-=", "*=", "/=", "++", "/*", "=>", "->", ".."];
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let sign = || SIGNS.iter().find(|sign| text.starts_with(**sign)).map(|sign| sign.len());
    let single = || text.chars().next().filter(|c| !matches!(c, '\n' | '\r')).map_or(0, char::len_utf8);
    &text[..if word > 0 { word } else { sign().unwrap_or_else(single) }]
}

fn describe(found: &str, rest: &str) -> String {
    match found.chars().next() {
        None if rest.is_empty() => "the end of the input".into(),
        None => "the end of the line".into(),
        Some(c) if slips::is_invisible(c) => format!("the invisible character U+{:04X}", c as u32),
        Some(_) => format!("`{found}`"),
    }
}
