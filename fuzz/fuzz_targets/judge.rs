//! Any text as a contest's input. The cases are read, not solved.
#![no_main]

use std::sync::LazyLock;

use puzzlec::{Puzzle, Settings};

static GAMES: LazyLock<[Puzzle; 2]> =
    LazyLock::new(|| ["robots", "balls"].map(|name| Puzzle::bundled(name).unwrap()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    for puzzle in &*GAMES {
        if let Err(error) = puzzlec::judge(puzzle, &Settings::default(), text, &mut drop) {
            assert!(!error.render(false).contains(|c: char| c.is_control() && c != '\n'));
        }
    }
});
