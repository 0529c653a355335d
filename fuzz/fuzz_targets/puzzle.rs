//! Any text as a `.pz` file: through the parser, the checker, the editor services and the formatter.
#![no_main]

use puzzlec::editor::Document;
use puzzlec::{NoFiles, format};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document = Document::new("a.pz", text, &NoFiles);
    for diagnostic in document.diagnostics().iter().take(3) {
        assert!(!diagnostic.render(false).contains(|c: char| c.is_control() && c != '\n'));
        assert!(text.get(document.range_of(diagnostic)).is_some());
    }
    let cursor = text.len() * 2 / 3;
    assert!(text.get(document.completions(cursor).range).is_some());
    assert!(document.hover(cursor).is_none_or(|hover| text.get(hover.range).is_some()));

    match format("a.pz", text) {
        Ok(formatted) => assert_eq!(format("a.pz", &formatted).ok(), Some(formatted)),
        // Only a syntax error, which has a place, may stop it.
        Err(errors) => assert!(errors[0].place().is_some(), "{}", errors[0]),
    }
});
