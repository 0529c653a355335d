//! Packs written out as the contests' standard input.

use std::fmt::Write;

use crate::process::Job;
use crate::setup::{self, Pack};

/// That contest has one case to a run. This reads case after case, as the reference solver does.
const ROBOTS_IN_ONE_RUN: &str = r#"puzzle "Robots" extends "robots"
override judge {
  while more_input {
    read rows, cols, robots
    read r, c; spawn hero at cell(r - 1, c - 1)
    read r, c; set cell(r - 1, c - 1) to exit
    repeat robots { read r, c; spawn robot at cell(r - 1, c - 1) }
    read map(rows, cols)
    answer "{moves}" else "-1"
  }
}
"#;

/// `puzzlec judge` on all the levels of a pack for `balls` or `robots`.
pub fn judge(pack: &Pack) -> Job {
    let maps = setup::maps(pack);
    let (game, input) = match pack.game {
        "balls" => (
            "balls".into(),
            format!("{}\n{}", maps.len(), maps.iter().map(|map| balls_case(map)).collect::<String>()),
        ),
        _ => (
            setup::write("many-robots.pz", ROBOTS_IN_ONE_RUN),
            maps.iter().map(|map| robots_case(map)).collect(),
        ),
    };
    setup::puzzlec().arg("judge").arg(game).stdin(setup::write("judge.in", &input))
}

fn balls_case(rows: &[String]) -> String {
    format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}

pub fn robots_case(rows: &[String]) -> String {
    let places = |glyphs: &str| {
        let mut found = String::new();
        for (row, text) in rows.iter().enumerate() {
            for (col, _) in text.match_indices(|glyph| glyphs.contains(glyph)) {
                writeln!(found, "{} {}", row + 1, col + 1).unwrap();
            }
        }
        found
    };
    let (hero, exit, robots) = (places("S"), places("Gr"), places("Rr"));
    let ground = rows.join("\n").replace(['S', 'G', 'R', 'r'], ".");
    format!("{} {} {}\n{hero}{exit}{robots}{ground}\n", rows.len(), rows[0].len(), robots.lines().count())
}
