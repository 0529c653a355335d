//! Collects errors and warnings, leaving out those that merely follow from an earlier one.

use super::load::Loaded;
use crate::diagnostic::Diagnostic;
use crate::source::{Place, Sources, Span};

/// No more than this many are reported in one run.
const MAX_FINDINGS: usize = 50;

pub struct Findings {
    pub sources: Sources,
    list: Vec<Diagnostic>,
    /// Code with a syntax error, about which nothing more is said.
    broken: Vec<Span>,
    /// A file is missing or a limit was passed, so any name might have been declared.
    incomplete: bool,
}

impl Findings {
    pub fn new(sources: Sources) -> Self {
        Self { sources, list: Vec::new(), broken: Vec::new(), incomplete: false }
    }

    pub fn after(loaded: &Loaded) -> Self {
        Self {
            sources: loaded.sources.clone(),
            list: loaded.errors.clone(),
            broken: loaded.unread.clone(),
            incomplete: loaded.incomplete,
        }
    }

    pub fn place(&self, span: Span) -> Place {
        self.sources.place(span)
    }

    /// An error at `span`, for the caller to add to and then [`report`](Self::report).
    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(span), "")
    }

    pub fn reject(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(self.error(span, message).help(help));
    }

    /// After this, no name is called unknown and no types are checked.
    pub fn report_limit(&mut self, span: Span, limit: String) {
        self.report(self.error(span, format!("this goes past the limit of {limit}")));
        self.incomplete = true;
    }

    /// Something at `span` that may not be repeated, and first stands at `first`.
    pub fn repeated(&self, span: Span, first: Span, message: impl Into<String>) -> Diagnostic {
        self.error(span, message).at(self.place(first), "the first is here")
    }

    pub fn report(&mut self, finding: Diagnostic) {
        let is_repeat =
            |other: &Diagnostic| other.message == finding.message && position(other) == position(&finding);
        if !self.is_full() && !self.is_in_broken_code(&finding) && !self.list.iter().any(is_repeat) {
            self.list.push(finding);
        }
    }

    fn is_in_broken_code(&self, finding: &Diagnostic) -> bool {
        let holds = |span: &Span, place: &Place| {
            self.sources.file(*span).name == place.file.name
                && (span.start as usize + 1..=span.end as usize).contains(&place.range.end)
        };
        finding.place().is_some_and(|place| self.broken.iter().any(|span| holds(span, place)))
    }

    /// Whether to say that `name` is unknown: not if code that could not be read may declare it.
    pub fn is_surely_unknown(&self, name: &str) -> bool {
        let mentions = |span: &Span| {
            let first_line = self
                .sources
                .text(*span)
                .lines()
                .map(str::trim)
                .find(|l| !l.is_empty() && !l.starts_with("//"));
            first_line.is_some_and(|line| line.contains(name))
        };
        !self.is_full() && !self.incomplete && !name.is_empty() && !self.broken.iter().any(mentions)
    }

    /// Every file was found, and read without a syntax error.
    pub fn all_was_read(&self) -> bool {
        !self.incomplete && self.broken.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|finding| !finding.is_warning)
    }

    pub fn is_full(&self) -> bool {
        self.list.len() >= MAX_FINDINGS
    }

    /// In the order of the text, file by file.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let files = &self.sources.files;
        self.list.sort_by_key(|finding| {
            finding
                .place()
                .map(|place| (files.iter().position(|file| file.name == place.file.name), place.range.start))
        });
        self.list
    }
}

fn position(finding: &Diagnostic) -> Option<(&str, usize)> {
    finding.place().map(|place| (place.file.name.as_str(), place.range.start))
}
