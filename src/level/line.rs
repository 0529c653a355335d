//! Lines of text that remember where they stand in their file.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without the white space at its end, which editors add and remove at will.
    pub text: &'a str,
    pub start: usize,
    /// How many bytes of such white space it had.
    pub trailing: usize,
}

impl<'a> Line<'a> {
    pub fn new(raw: &'a str, start: usize) -> Self {
        // Files joined end to end have byte-order marks inside, and those from DOS end with Ctrl-Z.
        let rest = raw.trim_start_matches('\u{feff}');
        let text = rest.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a');
        Self { text, start: start + raw.len() - rest.len(), trailing: rest.len() - text.len() }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_arrow(&self) -> bool {
        self.text.trim_start() == "=>"
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn width(&self) -> usize {
        self.text.chars().count()
    }

    pub fn indent(&self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    /// The line without its first `bytes`. A blank line stays as it is.
    pub fn skip(self, bytes: usize) -> Self {
        let bytes = bytes.min(self.text.len());
        Self { text: &self.text[bytes..], start: self.start + bytes, ..self }
    }

    /// Each character with its offset in the file.
    pub fn chars(&self) -> impl Iterator<Item = (usize, char)> + use<'a> {
        let start = self.start;
        self.text.char_indices().map(move |(at, c)| (start + at, c))
    }
}

/// The lines of a part of `text`, whether they end with LF, CRLF or CR.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut next = Some(range.start);
    std::iter::from_fn(move || {
        let start = next?;
        let rest = &text[start..range.end];
        let length = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        next = length.map(|length| start + length + line_end_length(&rest[length..]));
        Some(Line::new(&rest[..length.unwrap_or(rest.len())], start))
    })
}

/// A file that was converted to CRLF twice has CR CR LF.
fn line_end_length(rest: &str) -> usize {
    ["\r\r\n", "\r\n"].iter().find(|end| rest.starts_with(**end)).map_or(1, |end| end.len())
}

/// The white space that all the lines that are not blank begin with.
pub fn common_indent<'a>(lines: &[Line<'a>]) -> &'a str {
    let shared = |a: &'a str, b: &'a str| {
        let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
        &a[..same.map(|(c, _)| c.len_utf8()).sum()]
    };
    lines.iter().filter(|line| !line.is_blank()).map(Line::indent).reduce(shared).unwrap_or("")
}

pub fn without_blank_ends<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let start = lines.iter().position(|line| !line.is_blank()).unwrap_or(0);
    let end = lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
    &lines[start..end]
}
