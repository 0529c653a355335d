//! Source files, and places in them.

use std::sync::Arc;

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// Built into the binary, so not the author's to change.
    pub bundled: bool,
}

/// A range of bytes in one of a program's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<Arc<SourceFile>>,
}

/// A span with its file, so that it can be shown with nothing else at hand.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub range: std::ops::Range<usize>,
}

impl Sources {
    pub fn place(&self, span: Span) -> Place {
        Place { file: self.files[span.file as usize].clone(), range: span.start as usize..span.end as usize }
    }
}
