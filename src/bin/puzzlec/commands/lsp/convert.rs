//! Between the library's terms and the protocol's: bytes and UTF-16 positions, paths and URIs.

use std::path::Path;
use std::sync::Arc;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use puzzlec::editor::Document;
use puzzlec::{Diagnostic, Place, SourceFile, printable};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

fn position(file: &SourceFile, offset: usize) -> Position {
    let line = file.line_of(offset);
    let before = &file.text[file.line_range(line).start..file.text.floor_char_boundary(offset)];
    Position::new(line as u32, before.encode_utf16().count() as u32)
}

pub fn range(file: &SourceFile, bytes: &std::ops::Range<usize>) -> Range {
    Range::new(position(file, bytes.start), position(file, bytes.end))
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset(file: &SourceFile, position: Position) -> usize {
    let line = file.line_range(position.line as usize);
    let mut units = 0;
    let past = file.text[line.clone()].char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > position.character as usize
    });
    past.map_or(line.end, |(at, _)| line.start + at)
}

/// The path of a `file:` URI, and any other URI as it is.
pub fn name_of(uri: &Uri) -> String {
    let Some(rest) = uri.as_str().strip_prefix("file://") else { return uri.as_str().into() };
    let path = percent_decode_str(rest).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.into(),
        Some(_) => path.into(),
        None => format!("//{path}"),
    }
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?;
    let path = if cfg!(windows) {
        format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"))
    } else {
        path.into()
    };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS)).parse().ok()
}

pub fn diagnostic(
    found: &Diagnostic,
    document: &Document,
    locate: impl Fn(&Place) -> Option<Location>,
) -> lsp_types::Diagnostic {
    let shown_at = document.range_of(found);
    let is_shown = |place: &Place| Arc::ptr_eq(&place.file, document.file()) && place.range == shown_at;
    let related = found.labels.iter().filter(|(place, _)| !is_shown(place)).filter_map(|(place, caption)| {
        let message = printable(if caption.is_empty() { &found.message } else { caption }).into();
        Some(DiagnosticRelatedInformation { location: locate(place)?, message })
    });
    let lines = found.message.lines().chain(found.help.iter().flat_map(|help| help.lines()));
    lsp_types::Diagnostic {
        range: range(document.file(), &shown_at),
        severity: Some(if found.is_warning {
            DiagnosticSeverity::WARNING
        } else {
            DiagnosticSeverity::ERROR
        }),
        source: Some("puzzlec".into()),
        message: lines.map(printable).collect::<Vec<_>>().join("\n"),
        related_information: Some(related.collect()),
        ..lsp_types::Diagnostic::default()
    }
}
