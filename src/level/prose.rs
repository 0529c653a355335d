//! Telling a title or a note from a map row with a mistake in it.
//!
//! Taking a row for a title would silently solve a different level, while taking a title for a row is an
//! error with an easy cure. So every doubt goes to the row.

use super::alphabet::Alphabet;

/// The map rows right above and below a line.
#[derive(Clone, Copy, Default)]
pub struct Neighbours<'a> {
    pub above: Option<&'a str>,
    pub below: Option<&'a str>,
    /// The level above had a bare title, so a word between two maps is likely the next one.
    pub expects_title: bool,
}

impl Neighbours<'_> {
    fn widths(&self) -> impl Iterator<Item = usize> {
        [self.above, self.below].into_iter().flatten().map(|row| row.trim_start().chars().count())
    }

    fn any(&self) -> bool {
        self.above.is_some() || self.below.is_some()
    }

    fn has_width(&self, width: usize) -> bool {
        self.widths().any(|other| other == width)
    }
}

/// Whether `text`, which is trimmed and has characters that are not glyphs, is meant as a row.
pub fn is_mistyped_row(alphabet: &Alphabet, text: &str, around: Neighbours) -> bool {
    if alphabet.is_xsb && !around.any() && is_numbering(text) {
        return false;
    }
    let tally = Tally::of(alphabet, text);
    if tally.unknown <= 1 && tally.glyphs > 0 {
        return true;
    }
    if !around.any() {
        return tally.glyphs > tally.unknown && !has_word(text) || tally.marks > 3 * tally.unknown;
    }
    if tally.letters <= tally.marks || begins_as_row(alphabet, text, around) {
        return true;
    }
    if tally.unknown >= 2 && reads_as_words(text) {
        return false;
    }
    let is_between = around.above.is_some() && around.below.is_some();
    let is_framed = text.starts_with(|c| is_mark(alphabet, c)) && text.ends_with(|c| is_mark(alphabet, c));
    is_framed
        || is_between && (!around.expects_title || tally.glyphs >= tally.unknown)
        || around.has_width(tally.width) && fits_as_row(alphabet, text, &tally)
        || is_one_character(text) && !text.starts_with(char::is_numeric)
}

/// Whether a line that starts with `;` is a row whose first glyph was mistyped.
pub fn is_mistyped_comment(alphabet: &Alphabet, text: &str, around: Neighbours) -> bool {
    let rest = &text[1..];
    let is_inside = around.above.is_some() && around.below.is_some();
    let is_visible =
        rest.starts_with(|c: char| c != ' ') || is_inside && rest.contains(|c| is_mark(alphabet, c));
    is_visible && rest.chars().all(|c| alphabet.knows(c)) && around.has_width(text.chars().count())
}

/// A line of dashes or the like, drawn under a heading or between levels.
pub fn is_ruler(text: &str) -> bool {
    text.len() >= 3 && text.starts_with(['-', '=']) && is_one_character(text)
}

struct Tally {
    width: usize,
    /// Known to the puzzle, spaces aside.
    glyphs: usize,
    /// Those of the glyphs that are not letters or digits.
    marks: usize,
    unknown: usize,
    /// Letters and digits, known or not.
    letters: usize,
}

impl Tally {
    fn of(alphabet: &Alphabet, text: &str) -> Self {
        let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|&c| test(c)).count();
        Self {
            width: count(&|_| true),
            glyphs: count(&|c| alphabet.knows(c) && !c.is_whitespace()),
            marks: count(&|c| is_mark(alphabet, c)),
            unknown: count(&|c| !alphabet.knows(c)),
            letters: count(&char::is_alphanumeric),
        }
    }
}

fn is_mark(alphabet: &Alphabet, c: char) -> bool {
    alphabet.knows(c) && !c.is_alphanumeric() && !c.is_whitespace()
}

/// A row with a remark after it.
fn begins_as_row(alphabet: &Alphabet, text: &str, around: Neighbours) -> bool {
    let rest = text.trim_start_matches(|c| alphabet.knows(c));
    let start = text[..text.len() - rest.len()].trim_end();
    let has_remark = rest.trim_start().starts_with([';', '/', '<', '(']);
    start.chars().filter(|&c| is_mark(alphabet, c)).count() >= 2
        || around.has_width(start.chars().count()) && (has_remark || start.contains(|c| is_mark(alphabet, c)))
}

/// For a line as wide as the map: half of it is glyphs, or all of it but for the case, or it is a wall.
fn fits_as_row(alphabet: &Alphabet, text: &str, tally: &Tally) -> bool {
    let in_some_case =
        |c: char| alphabet.knows(c.to_ascii_uppercase()) || alphabet.knows(c.to_ascii_lowercase());
    tally.glyphs * 2 >= tally.width
        || tally.marks > 0 && !has_word(text)
        || text.chars().all(in_some_case) && !is_capitalised(text)
        || is_one_character(text)
}

/// `#12` or `12.`, which no XSB level of one row looks like.
fn is_numbering(text: &str) -> bool {
    text.strip_prefix('#').or(text.strip_suffix('.')).is_some_and(|number| number.parse::<u32>().is_ok())
}

fn is_one_character(text: &str) -> bool {
    text.chars().next().is_some_and(|first| text.chars().all(|c| c == first))
}

/// Two or more words or numbers, as in `Level 2`.
fn reads_as_words(text: &str) -> bool {
    text.contains(' ') && has_word(text)
}

fn has_word(text: &str) -> bool {
    let is_word = |word: &str| {
        let same_case = !word.contains(char::is_lowercase) || !word.contains(char::is_uppercase);
        word.chars().count() >= 3
            && word.chars().all(char::is_alphabetic)
            && (same_case || is_capitalised(word))
            && !is_one_character(word)
    };
    text.split_whitespace().any(|word| is_word(word.trim_matches(|c| ".,:!?'\"()[]".contains(c))))
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
}
