//! Source files, and places in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A text with the name that messages call it by.
#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// Built into the binary, so not the author's to change.
    pub bundled: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// A file of the author's.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), bundled: false, line_starts: OnceLock::new() }
    }

    pub(crate) fn built_in(name: impl Into<String>, text: &str) -> Self {
        Self { bundled: true, ..Self::new(name, text) }
    }

    /// The line, from 0, that holds the byte at `offset`. LF, CRLF and a lone CR each end a line.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// The bytes of a line, without its ending. Lines past the last are empty.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.line_starts().get(line).copied().unwrap_or(self.text.len());
        let start = start_of(line);
        start..start + self.text[start..start_of(line + 1)].trim_end_matches(['\n', '\r']).len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&i: &usize| bytes[i] == b'\n' || bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|i| i + 1)).collect()
        })
    }
}

/// A range of bytes in one of a program's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    /// Whether `offset` is in it, or at its end.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<Arc<SourceFile>>,
}

impl Sources {
    pub fn file(&self, span: Span) -> &Arc<SourceFile> {
        &self.files[span.file as usize]
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file(span).clone(), range: span.range() }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.range()]
    }
}

/// A span with its file, so that it can be shown with nothing else at hand.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub range: Range<usize>,
}

impl Place {
    /// All of a text that is no file, such as the value of a flag.
    pub fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        let file = Arc::new(SourceFile::new(name, text));
        Self { range: 0..file.text.len(), file }
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        self.file.line_of(self.range.start) + 1
    }

    /// The character of that line that it starts at, from 1.
    pub fn column(&self) -> usize {
        let line_start = self.file.line_range(self.line() - 1).start;
        let before = &self.file.text[line_start..self.file.text.floor_char_boundary(self.range.start)];
        before.trim_start_matches('\u{feff}').chars().count() + 1
    }
}
