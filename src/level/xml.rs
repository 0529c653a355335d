//! `.slc` collections: XML with a `Level` element for each level and an `L` element for each row.

use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};

use super::entry::{Body, Entry, Shelf};
use crate::diagnostic::Diagnostic;

const ENTITY: &str = "<!ENTITY";

pub fn is_xml(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    ["<?xml", "<!--", "<!DOCTYPE", "<SokobanLevels", "<Level"].iter().any(|start| text.starts_with(start))
}

pub fn read(shelf: &Arc<Shelf>) -> Result<Vec<Entry>, Diagnostic> {
    let text = &shelf.file.text;
    // A few entities could stand for gigabytes, and no collection has a use for them.
    if let Some(at) = text.find(ENTITY) {
        let error = shelf.error(at..at + ENTITY.len(), "a collection may not declare entities");
        return Err(error.help("write out the text that it stands for"));
    }
    let margin = text.find('<').unwrap_or(0);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text[margin..], options)
        .map_err(|error| Diagnostic::error(format!("{} is not well-formed XML: {error}", shelf.file.name)))?;
    let levels = document.descendants().filter(|node| node.has_tag_name("Level"));
    Ok(levels.map(|level| entry(shelf, level, margin)).collect())
}

fn entry(shelf: &Arc<Shelf>, level: Node, margin: usize) -> Entry {
    let row = |row: Node| {
        let text = row.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        (margin + row.first_child().unwrap_or(row).range().start, text)
    };
    let mut rows: Vec<_> = level.children().filter(|node| node.has_tag_name("L")).map(row).collect();
    if rows.is_empty() {
        rows.push((margin + level.range().start, String::new()));
    }
    Entry { shelf: shelf.clone(), name: level.attribute("Id").map(str::to_owned), body: Body::Decoded(rows) }
}
