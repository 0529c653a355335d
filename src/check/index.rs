//! Where names are used and what they refer to, for editors.

use crate::source::Span;

#[derive(Debug, Default)]
pub struct Index {
    /// Each use or declaration of a name in the file being checked.
    pub references: Vec<(Span, Target)>,
    pub locals: Vec<LocalScope>,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// The name in a declaration.
    Declared(Span),
    /// The name where a local is bound.
    Local(Span),
    /// The file that a path names.
    File(u32),
    /// A name of the language's own: how it is used, and what it means.
    Provided { usage: &'static str, summary: &'static str },
}

/// A local, and the code that can see it.
#[derive(Debug)]
pub struct LocalScope {
    pub name: String,
    pub scope: Span,
}
