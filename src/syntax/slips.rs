//! Cures for common slips: habits from other languages, and what word processors do to text.

use super::{DECLARATION_WORDS, RESERVED_WORDS, Rule};
use crate::diagnostic::nearest;

/// Where the grammar gave up.
pub struct Situation<'a> {
    pub missing: Rule,
    /// What was being read, or has just been.
    pub construct: Rule,
    /// The line up to the mistake.
    pub before: &'a str,
    pub rest: &'a str,
}

pub const KIND_OPTIONS: [&str; 7] = ["as", "solid", "rigid", "merges", "limit", "color", "icon"];
pub const BOARD_OPTIONS: [&str; 3] = ["fenced", "wraps", "folds"];
pub const CLAIMS: [&str; 4] = ["unsolvable", "unique", "needs", "avoids"];
pub const OPERATOR_WORDS: [&str; 5] = ["and", "or", "on", "is", "at"];

pub fn is_invisible(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// Advice for finding the word or sign `found` where it does not belong.
pub fn cure(situation: &Situation, found: &str) -> Option<String> {
    let fixed = for_sign(situation, found).or_else(|| for_habit(situation, found));
    fixed.map(String::from).or_else(|| for_word(situation, found))
}

fn for_sign(situation: &Situation, found: &str) -> Option<&'static str> {
    let starts_line = situation.before.trim().is_empty();
    Some(match found {
        "&&" | "&" => "write `and`",
        "||" => "write `or`",
        "!" | "~" => "write `not`",
        "?" => "choose between values with `if C then A else B`",
        "++" => "write `+= 1`",
        "*=" | "/=" => "only `+=` and `-=` have a short form: write `x = x * y`",
        "“" | "”" | "„" | "‘" | "’" | "«" | "»" => {
            "this is a typographic quote: write a straight `\"`"
        }
        "'" | "`" => "text and glyphs go in double quotes",
        "–" | "—" | "−" => "this is a dash: write a plain `-`",
        "…" => "a range has two plain dots: `1..9`",
        "≠" | "≤" | "≥" => "write `!=`, `<=` or `>=`",
        "#" if situation.construct == Rule::kind && !situation.before.contains('"') => {
            "glyphs go in double quotes: `\"#\"`"
        }
        "#" if situation.missing == Rule::no_map => "put the map between two lines of `\"\"\"`",
        "#" | "/*" => "a comment starts with `//` and runs to the end of its line",
        "-" if situation.rest.starts_with("--") && starts_line => "a comment starts with `//`",
        "}" if situation.missing == Rule::no_declaration => {
            "this `}` closes nothing: remove it, or look for a missing `{`"
        }
        "==" if situation.construct == Rule::effect || situation.missing == Rule::no_equals => {
            "`==` compares; assign with `=`"
        }
        "=" => return for_equals(situation),
        "+" | "-" | "*" | "|" | "and" | "or" if starts_line => {
            "to go on over a line break, end the line before with the operator"
        }
        _ if found.starts_with(is_invisible) => {
            "delete it, or type a plain space in its place; it may have come with pasted text"
        }
        _ => return None,
    })
}

fn for_equals(situation: &Situation) -> Option<&'static str> {
    Some(match (situation.missing, situation.construct) {
        (Rule::no_type, _) => {
            "a `var` or field needs a type, which is `bool`, `LO..HI` or `dir`: `var keys: 0..9 = 0`"
        }
        (Rule::no_to, _) => {
            "`set` changes a tile, as in `set c to floor`; a variable is assigned with just `x = 1`"
        }
        (_, Rule::kind | Rule::rule_decl | Rule::move_decl | Rule::for_loop) => return None,
        (Rule::no_expression, _) if situation.before.ends_with("..") => "a range includes both ends: `1..9`",
        (Rule::no_expression, _) => return None,
        (_, Rule::arguments) => "compare with `==`, or name an argument with `:`, as in `prefer: dirs`",
        _ => "compare with `==`",
    })
}

fn for_habit(situation: &Situation, found: &str) -> Option<&'static str> {
    let last_word = situation.before.split_whitespace().next_back().unwrap_or_default();
    Some(match (situation.missing, found) {
        _ if matches!(last_word, "elif" | "elseif" | "elsif") => "write `else if`",
        (_, "elif" | "elseif" | "elsif") => "write `else if`",
        (Rule::no_block, ":" | "then" | "do") => "a body goes in braces: `{ ... }`",
        (Rule::no_then, "{") => "an `if` that gives a value is written `if C then A else B`",
        (Rule::no_statement, "else") => "`else` follows the `}` of an `if` or a `pick`",
        (Rule::no_equals, ":") if situation.construct == Rule::local => {
            "a local has no declared type: `var n = 0`"
        }
        (Rule::no_comma_or_paren, ":") if situation.construct == Rule::parameters => {
            "parameters have no declared type"
        }
        (Rule::no_close_paren, ",") if situation.construct == Rule::group => {
            "there are no pairs: a direction is `offset(row, col)`, a place `cell(row, col)` and a list `[a, b]`"
        }
        (Rule::no_field_name, _) if found.starts_with(|c: char| c.is_ascii_digit()) => {
            "numbers are whole: there are no fractions"
        }
        (Rule::no_declaration, "fn" | "func" | "function") => {
            "a `rule` does something, and a `def` gives a value"
        }
        (Rule::no_declaration, "let" | "const") => "a constant is a `param` or a `def`",
        (Rule::no_declaration, "import" | "include") => "bring in rules with `use \"rules.pz\"`",
        (Rule::no_declaration, "win") => "say when the puzzle is solved with `goal COND`",
        (Rule::no_declaration, "lose" | "if") => {
            "statements go inside a `move`, or in `after { ... }` to run after every move"
        }
        (Rule::no_declaration, "extends") => {
            "`extends` follows the title: `puzzle \"Title\" extends \"other.pz\"`"
        }
        (Rule::no_line_end, "if") => {
            "only `win`, `lose` and `break` take `if` after them: write `if C { ... }`"
        }
        (Rule::no_line_end, _) if matches!(last_word, "const" | "int" | "local") => {
            "declare a local with `let`, or with `var` if it changes"
        }
        (Rule::no_line_end, _) if last_word == "move" => "move a piece with `step(p, d)`",
        (Rule::no_expression, "{") if situation.before.trim() == "goal" => {
            "a goal is a condition, without braces"
        }
        (Rule::no_expression, "\"\"\"") => "only a level's map goes in triple quotes",
        (Rule::no_expression | Rule::no_name | Rule::no_in, _) if RESERVED_WORDS.contains(&found) => {
            return None;
        }
        (_, "not") => "`not` goes before the whole test: `not hero on wall`",
        (_, "in") => "test a place with `X on Y`, and other values with `any(x in list: x == y)`",
        _ => return None,
    })
}

fn for_word(situation: &Situation, found: &str) -> Option<String> {
    if situation.missing == Rule::no_name && RESERVED_WORDS.contains(&found) {
        return Some(format!("`{found}` is a reserved word: choose another name"));
    }
    let (slip, candidates): (&str, &[&str]) = match (situation.missing, situation.construct) {
        (Rule::no_declaration, _) => (found, &DECLARATION_WORDS),
        (Rule::no_line_end, Rule::kind) => (found, &KIND_OPTIONS),
        (Rule::no_line_end, Rule::puzzle) => (found, &["extends"]),
        (Rule::no_line_end, Rule::effect) => {
            (situation.before.split_whitespace().next_back()?, &RESERVED_WORDS)
        }
        (Rule::no_board_option, _) => (found, &BOARD_OPTIONS),
        (Rule::no_claim, _) => (found, &CLAIMS),
        (Rule::no_map, _) => (found, &["with", "expect"]),
        (Rule::no_enters, _) => (found, &["enters"]),
        _ if found.chars().count() > 1 => (found, &OPERATOR_WORDS),
        _ => return None,
    };
    let suggestion = nearest(slip, candidates.iter().copied()).filter(|&word| word != slip);
    suggestion.map(|word| format!("did you mean `{word}`?")).or_else(|| choices(situation))
}

fn choices(situation: &Situation) -> Option<String> {
    match (situation.missing, situation.construct) {
        (Rule::no_declaration, _) => {
            Some(format!("a declaration starts with one of: {}", DECLARATION_WORDS.join(", ")))
        }
        (Rule::no_line_end, Rule::kind) => {
            Some(format!("glyphs in double quotes come first, then any of: {}", KIND_OPTIONS.join(", ")))
        }
        (Rule::no_line_end, Rule::effect) => {
            Some("a statement is a call such as `step(p, d)`, or an assignment".into())
        }
        _ => None,
    }
}
