//! Describes the name under the cursor.

use std::ops::Range;

use super::Document;
use crate::check::index::Target;
use crate::source::{SourceFile, Span};

/// The most of a declaration's line that is shown, in bytes.
const LONGEST_HEADING: usize = 200;

/// What a name is. Both texts are plain, not markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The name.
    pub range: Range<usize>,
    /// How it is declared, as in `rule walk(p, d)`.
    pub code: String,
    /// The comment above that declaration, or after it; perhaps empty.
    pub comment: String,
}

impl Document {
    /// What the name at `offset` is, if there is one.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (name, target) = self.reference_at(offset)?;
        let (code, comment) = match target {
            Target::Declared(span) => self.describe(span),
            Target::Local(span) => (self.describe(span).0, String::new()),
            Target::Provided { usage, summary } => (usage.into(), summary.into()),
            Target::File(file) => {
                let file = &self.program.sources.files[file as usize];
                (file.name.clone(), comment_lines(file, 0..).join("\n"))
            }
        };
        Some(Hover { range: name.range(), code, comment })
    }

    /// The heading and the comment of the declaration whose name is at `span`.
    pub(super) fn describe(&self, span: Span) -> (String, String) {
        let file = self.program.sources.file(span);
        let line = file.line_of(span.start as usize);
        let (code, trailing) = split_comment(&file.text[file.line_range(line)]);
        let mut comment = comment_lines(file, (0..line).rev());
        comment.reverse();
        comment.extend(trailing);
        let code = code.trim();
        let heading = if code.starts_with("rule") || code.starts_with("override rule") {
            code.split('{').next()
        } else {
            code.strip_suffix('{')
        };
        let heading = heading.unwrap_or(code).trim_end();
        (heading[..heading.floor_char_boundary(LONGEST_HEADING)].into(), comment.join("\n"))
    }
}

/// The comments on these lines, up to the first line that is not one.
fn comment_lines(file: &SourceFile, lines: impl Iterator<Item = usize>) -> Vec<&str> {
    let comment = |line| {
        file.text[file.line_range(line)].trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix("//")
    };
    lines.map_while(comment).map(str::trim).collect()
}

fn split_comment(line: &str) -> (&str, Option<&str>) {
    let is_outside_text = |&(at, _): &(usize, &str)| line[..at].matches('"').count().is_multiple_of(2);
    let head = &line[..line.floor_char_boundary(LONGEST_HEADING)];
    head.match_indices("//")
        .find(is_outside_text)
        .map_or((line, None), |(at, _)| (&line[..at], Some(line[at + 2..].trim())))
}
