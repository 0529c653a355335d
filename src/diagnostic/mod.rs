//! The one type for errors and warnings.

mod render;

use std::borrow::Cow;
use std::fmt;

use crate::source::{Place, Sources, Span};

/// An error or warning, with the places that it is about.
///
/// [`Display`](fmt::Display) gives one line, as in "line 31, column 3: ...", and
/// [`render`](Self::render) the full form with its source lines.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub is_warning: bool,
    /// Places with their captions, the main one first.
    pub labels: Vec<(Place, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_warning: false, labels: Vec::new(), help: None }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::error(message) }
    }

    /// Adds a place. The first is the main one.
    pub fn at(mut self, place: Place, caption: impl Into<String>) -> Self {
        self.labels.push((place, caption.into()));
        self
    }

    /// Says how to cure it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The main place, if it has any.
    pub fn place(&self) -> Option<&Place> {
        self.labels.first().map(|(place, _)| place)
    }

    /// An error at `span`, reached through the inlined `calls` (outermost first).
    pub(crate) fn in_calls(
        sources: &Sources,
        message: impl Into<String>,
        span: Span,
        calls: &[Span],
    ) -> Self {
        Self::error(message).at(sources.place(span), "").through(sources, calls)
    }

    /// Adds the `calls` (outermost first) that lead to the main place. If that place is in a bundled
    /// file, the author's innermost call goes before it.
    pub(crate) fn through(mut self, sources: &Sources, calls: &[Span]) -> Self {
        const CALLS_SHOWN: usize = 3;
        let mut own = calls.iter().rev().filter(|&&call| !sources.file(call).bundled);
        if let Some((place, caption)) = self.labels.first_mut()
            && place.file.bundled
            && let Some(&call) = own.next().or(calls.first())
        {
            if caption.is_empty() {
                *caption = "it goes wrong here".into();
            }
            self.labels.insert(0, (sources.place(call), "in this call".into()));
        }
        own.take(CALLS_SHOWN).fold(self, |all, &call| all.at(sources.place(call), "called from here"))
    }

    /// The message, the source lines with their captions, and the help. It ends with a newline.
    pub fn render(&self, coloured: bool) -> String {
        render::render(self, coloured)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(out, "line {}, column {}: ", place.line(), place.column())?;
        }
        out.write_str(&printable(&self.message.replace('\n', " ")))
    }
}

impl std::error::Error for Diagnostic {}

/// The text with a visible stand-in for each character that a terminal would obey instead of show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c) == c) { text.into() } else { text.chars().map(stand_in).collect() }
}

fn stand_in(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' => ' ',
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        // The other controls, line separators, and marks that reorder text.
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}

/// The candidate that `name` is most likely a slip for; of equally likely ones, the first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let name = name.to_lowercase();
    let allowed = name.chars().count().clamp(3, LONGEST_COMPARED) / 3;
    candidates
        .into_iter()
        .filter(|other| other.len() <= LONGEST_COMPARED && other.len().abs_diff(name.len()) <= allowed + 1)
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other))
        .filter(|&(distance, other)| distance <= allowed && distance < other.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}
