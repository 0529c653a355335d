//! The one type for errors and warnings.

use crate::source::{Place, Sources, Span};

/// An error or warning, with the places that it is about.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub is_warning: bool,
    /// Places with their captions, the main one first.
    pub labels: Vec<(Place, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_warning: false, labels: Vec::new(), help: None }
    }

    pub fn at(mut self, place: Place, caption: impl Into<String>) -> Self {
        self.labels.push((place, caption.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// An error at `span`, reached through the inlined `calls` (outermost first).
    pub(crate) fn in_calls(
        sources: &Sources,
        message: impl Into<String>,
        span: Span,
        calls: &[Span],
    ) -> Self {
        let _ = calls; // SCAFFOLD
        Self::error(message).at(sources.place(span), "")
    }
}
