//! Levels drawn between triple quotes in a puzzle file.

use std::sync::Arc;

use super::Level;
use super::entry::{Body, Entry, Shelf};
use super::line::Line;
use crate::diagnostic::Diagnostic;
use crate::program::{LevelSource, Program, Setting};

/// The entry for the inline level at `index` in the program's `levels`.
pub fn entry(shelf: &Arc<Shelf>, index: usize, name: Option<String>) -> Entry {
    Entry { shelf: shelf.clone(), name, body: Body::Inline(index) }
}

pub fn level(shelf: &Shelf, index: usize) -> Result<Level, Diagnostic> {
    let program = &*shelf.program;
    let LevelSource::Inline { span, settings, claims, map, .. } = &program.levels[index] else {
        unreachable!("an inline entry is made only for an inline level")
    };
    let range = map.range();
    let lines = without_indent(shelf, shelf.lines(range.clone())?)?;
    Ok(Level {
        place: Some(program.sources.place(*span)),
        settings: settings.clone(),
        settings_text: settings.iter().map(|setting| as_text(program, setting)).collect(),
        claims: claims.clone(),
        ..shelf.level(&lines, range.start)?
    })
}

/// Strips the closing quotes' indentation, if they stand on a line of their own.
fn without_indent<'a>(shelf: &'a Shelf, mut lines: Vec<Line<'a>>) -> Result<Vec<Line<'a>>, Diagnostic> {
    let Some(last) = lines.last().filter(|last| last.is_blank()) else { return Ok(lines) };
    let indent = &shelf.file.text[last.start..last.start + last.trailing];
    for line in lines.iter_mut().skip(1).filter(|line| !line.is_blank()) {
        if !line.text.starts_with(indent) {
            let error = shelf.error(line.range(), "this row is not indented like the closing quotes");
            return Err(error
                .help("start every row with the same spaces or tabs as the line of the closing `\"\"\"`"));
        }
        *line = line.skip(indent.len());
    }
    Ok(lines)
}

fn as_text(program: &Program, setting: &Setting) -> String {
    let value = program.sources.text(setting.value.span).replace(['\r', '\n'], " ");
    format!("{} = {value}", program.params[setting.param].name)
}
