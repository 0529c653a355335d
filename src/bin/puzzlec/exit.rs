//! How a command ends.

use puzzlec::Diagnostic;

use crate::output;

/// The exit codes. The highest that applies is the one returned, so combine them with `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// A level is unsolvable, a claim fails, or the moves do not solve it.
    No = 1,
    /// Bad usage, a bad file or a rule error.
    Error = 2,
    /// A limit or Ctrl-C ended a search.
    Limit = 3,
}

/// What keeps a command from going on.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    pub fn report(self) -> Exit {
        self.0.iter().for_each(output::diagnostic);
        Exit::Error
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}
