//! Any text as a pack of levels, for games with each kind of map.
#![no_main]

use std::sync::LazyLock;

use puzzlec::Puzzle;

static GAMES: LazyLock<[Puzzle; 4]> = LazyLock::new(|| {
    ["sokoban", "rush-hour", "ricochet", "sliding"].map(|name| Puzzle::bundled(name).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for puzzle in &*GAMES {
        let entries = puzzle.read_pack("pack.txt", text.into());
        let levels = entries
            .map_or_else(|error| vec![Err(error)], |all| all.iter().map(|entry| entry.level()).collect());
        if let Some(Err(error)) = levels.iter().find(|level| level.is_err()) {
            assert!(!error.render(false).contains(|c: char| c.is_control() && c != '\n'));
        }
    }
});
