//! Draws a diagnostic with miette.
//!
//! miette draws from one source. So the lines that a diagnostic points at, in whatever files, are cut
//! out, made printable and laid end to end, each remembering where it came from.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Diagnostic, printable};
use crate::source::Place;

/// How much of a long line is shown before a place, and in all, in bytes.
const SHOWN_BEFORE: usize = 80;
const SHOWN: usize = 160;
/// Messages quote the author's names and texts, which may be of any length.
const LONGEST_MESSAGE_LINE: usize = 600;

pub fn render(diagnostic: &Diagnostic, coloured: bool) -> String {
    let mut theme = if coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.characters.error = "error:".into();
    theme.characters.warning = "warning:".into();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    let mut out = String::new();
    if handler.render_report(&mut out, &Report::new(diagnostic)).is_err() {
        return format!("{diagnostic}\n");
    }
    out.trim().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Vec<Excerpt>,
    labels: Vec<LabeledSpan>,
}

/// One line, or the part of it around a place.
#[derive(Debug)]
struct Excerpt {
    /// The first place shown in it.
    place: Place,
    /// The bytes of the file that it shows.
    shown: Range<usize>,
    prefix: &'static str,
    text: String,
    /// Where it starts in the source that miette sees.
    base: usize,
}

impl<'a> Report<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        let mut report = Self { diagnostic, excerpts: Vec::new(), labels: Vec::new() };
        for (place, caption) in &diagnostic.labels {
            let span = report.excerpt_for(place).span_of(place);
            let caption = (!caption.is_empty()).then(|| tidy(caption));
            report.labels.push(LabeledSpan::new_with_span(caption, span));
        }
        report
    }

    fn excerpt_for(&mut self, place: &Place) -> &Excerpt {
        let index = self.excerpts.iter().position(|excerpt| excerpt.shows(place)).unwrap_or_else(|| {
            let base = self.excerpts.last().map_or(0, |last| last.end() + 1);
            self.excerpts.push(Excerpt::new(place, base));
            self.excerpts.len() - 1
        });
        &self.excerpts[index]
    }
}

impl Excerpt {
    fn new(place: &Place, base: usize) -> Self {
        let source = &place.file.text;
        let line = place.file.line_range(place.line() - 1);
        let wanted = place.range.start.min(line.end).saturating_sub(SHOWN_BEFORE).max(line.start);
        let start = if line.len() <= SHOWN { line.start } else { source.floor_char_boundary(wanted) };
        let end = source.floor_char_boundary(line.end.min(start + SHOWN));
        let prefix = if start > line.start { "…" } else { "" };
        // The space gives a place at the end of the line something to point at.
        let suffix = if end < line.end { "…" } else { " " };
        let text = format!("{prefix}{}{suffix}", printable(&source[start..end]));
        Self { place: place.clone(), shown: start..end, prefix, text, base }
    }

    fn end(&self) -> usize {
        self.base + self.text.len()
    }

    fn shows(&self, place: &Place) -> bool {
        Arc::ptr_eq(&self.place.file, &place.file)
            && (self.shown.start..=self.shown.end).contains(&place.range.start)
    }

    fn span_of(&self, place: &Place) -> SourceSpan {
        let source = &self.place.file.text;
        let moved = |offset: usize| {
            let offset = source.floor_char_boundary(offset.clamp(self.shown.start, self.shown.end));
            self.base + self.prefix.len() + printable(&source[self.shown.start..offset]).len()
        };
        (moved(place.range.start)..moved(place.range.end)).into()
    }
}

impl SourceCode for Report<'_> {
    /// Fails for a span across two excerpts, which keeps miette from merging them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |e: &&Excerpt| e.base <= span.offset() && span.offset() + span.len() <= e.end();
        let excerpt = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            printable(&excerpt.place.file.name).into_owned(),
            excerpt.text.as_bytes(),
            (excerpt.base..excerpt.end()).into(),
            excerpt.place.line() - 1,
            excerpt.place.column() - 1,
            1,
        )))
    }
}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<Severity> {
        Some(if self.diagnostic.is_warning { Severity::Warning } else { Severity::Error })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(tidy(self.diagnostic.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&tidy(&self.diagnostic.message))
    }
}

impl std::error::Error for Report<'_> {}

fn tidy(text: &str) -> String {
    let tidy_line = |line: &str| {
        let kept = line.floor_char_boundary(LONGEST_MESSAGE_LINE);
        format!("{}{}", printable(&line[..kept]), if kept < line.len() { "…" } else { "" })
    };
    text.lines().map(tidy_line).collect::<Vec<_>>().join("\n")
}
