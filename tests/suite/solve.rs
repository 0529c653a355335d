//! `solve` and `check`, from the command line to the exit code.

use std::fs;

use insta::assert_snapshot;
use puzzlec::bundled::GAMES;

use crate::harness::{Ran, Test, repo};

const MIXED_PACK: &str = "; Nudge\n#@ $.#\n\n; Stuck\n#$@.#\n\n; Typo\n#@%.#\n\n#@*#\n";

/// Its fourth move is a rule error.
const COUNTER: &str = r#"puzzle "Counter"
var steps: 0..3 = 0
tile floor "."
tile exit "G"
piece hero "@"
move go(d in [right]) {
  walk(hero, d)
  steps += 1
}
goal hero on exit
level "Far" """@....G"""
"#;

/// A hero `@` who walks to the exit `G`, with more `rules` and one level.
pub fn walking_game(rules: &str, map: &str) -> String {
    let kinds = "puzzle \"Walk\"\ntile floor \".\"\ntile exit \"G\"\npiece hero \"@\"\ngoal hero on exit";
    format!("{kinds}\nmove go(d in dirs) {{ walk(hero, d) }}\n{rules}\nlevel \"\"\"{map}\"\"\"\n")
}

/// The costs as the `.answers` files have them.
fn answers(ran: &Ran) -> String {
    let answer = |level: &serde_json::Value| match level["status"].as_str() {
        Some("solved") => format!("{}\n", level["cost"]),
        Some("unsolvable") => "-1\n".to_owned(),
        _ => format!("{level}\n"),
    };
    ran.json().iter().map(answer).collect()
}

fn solve_pack(pack: &str, flags: &[&str]) -> Ran {
    Test::new().stdin(pack).run(&[&["solve", "sokoban", "--levels", "-"], flags].concat())
}

#[test]
fn every_pack_of_cases_gives_its_answers() {
    for (game, _) in GAMES {
        let expected = fs::read_to_string(repo(&format!("tests/cases/{game}.answers"))).unwrap();
        for search in ["auto", "bfs"] {
            let pack = repo(&format!("tests/cases/{game}.txt"));
            let ran = Test::new().run(&["solve", game, "--levels", &pack, "--json", "--search", search]);
            assert_eq!(answers(&ran), expected, "{game} with {search}");
        }
    }
}

#[test]
fn level_files_give_their_answers_or_their_cause() {
    insta::glob!("../cases", "formats/*.{xsb,sok,slc,txt}", |path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let game = if name.starts_with("rush-hour") { "rush-hour" } else { "sokoban" };
        let test = Test::new().file(name, fs::read(path).unwrap());
        match fs::read_to_string(path.with_extension("answers")) {
            Ok(expected) => {
                assert_eq!(answers(&test.run(&["solve", game, "--levels", name, "--json"])), expected)
            }
            Err(_) => assert_snapshot!("refused", test.run(&["solve", game, "--levels", name]).exits(2)),
        }
    });
}

#[test]
fn bundled_games_print_the_same_on_any_number_of_threads() {
    for (game, _) in GAMES {
        let [one, three] = ["1", "3"].map(|threads| Test::new().run(&["solve", game, "--threads", threads]));
        assert_eq!(one.to_string(), three.to_string(), "{game}");
        assert_snapshot!(*game, one);
    }
}

#[test]
fn bundled_levels_are_as_they_claim() {
    let games: Vec<_> = GAMES.iter().map(|game| game.0).collect();
    let levels = Test::new().run(&[&["test", "--json"], &games[..]].concat()).exits(0).json();
    assert!(levels.len() >= 3 * games.len());
}

#[test]
fn one_bad_level_does_not_stop_the_others() {
    assert_snapshot!(solve_pack(MIXED_PACK, &[]).exits(2));
}

#[test]
fn json_has_a_line_for_each_level() {
    let mut levels = solve_pack(MIXED_PACK, &["--json"]).exits(2).json();
    for level in levels.iter_mut().filter(|level| level["status"] != "error") {
        let level = level.as_object_mut().unwrap();
        assert!(level.remove("seconds").unwrap().is_f64() && level.remove("states").unwrap().is_u64());
    }
    let expected = serde_json::json!([
        {"level": 1, "name": "Nudge", "status": "solved", "cost": 2, "moves": ["r", "R"]},
        {"level": 2, "name": "Stuck", "status": "unsolvable"},
        {"level": 3, "name": "Typo", "status": "error", "message": "line 8, column 3: `%` is not a glyph of Sokoban"},
        {"level": 4, "name": null, "status": "solved", "cost": 0, "moves": []},
    ]);
    assert_eq!(serde_json::Value::from(levels), expected);
}

#[test]
fn levels_are_chosen_by_number_range_or_name() {
    for (which, numbers, code) in [
        ("1", &[1][..], 0),
        ("stuck", &[2], 1),
        ("..2", &[1, 2], 1),
        ("3..4", &[3, 4], 2),
        ("5", &[], 2),
        ("0", &[], 2),
    ] {
        let levels = solve_pack(MIXED_PACK, &["--json", "--level", which]).exits(code).json();
        assert_eq!(levels.iter().map(|level| level["level"].as_u64().unwrap()).collect::<Vec<_>>(), numbers);
    }
    assert!(solve_pack(MIXED_PACK, &["--level", "Nugde"]).exits(2).stderr.contains("did you mean `Nudge`?"));
}

#[test]
fn set_wins_over_with_which_lasts_for_one_level() {
    let pack = "with walk_cost = 5\n#@ $.#\n\n#@ $.#\n";
    assert_eq!(answers(&solve_pack(pack, &["--json"])), "6\n2\n");
    assert_eq!(answers(&solve_pack(pack, &["--json", "--set", "walk_cost=0"])), "1\n1\n");
    assert!(solve_pack(pack, &["--set", "walk=0"]).exits(2).stderr.contains("walk_cost"));
}

#[test]
fn show_draws_each_position() {
    assert_snapshot!(solve_pack("#####\n#@$.#\n#####\n", &["--show"]).exits(0));
}

#[test]
fn a_rule_error_shows_its_line_the_moves_and_the_board() {
    assert_snapshot!(Test::new().file("counter.pz", COUNTER).run(&["solve", "counter.pz"]).exits(2));
}

#[test]
fn each_kind_of_rule_error_is_found_where_it_first_happens() {
    let seen = [
        "after { cost = 6 / (2 - hero.col) }",
        "var seen[2]: bool = false\nafter { seen[hero.col] = true }",
        "after { var n = 0; while hero.col == 2 { n = 1 - n } }",
        "after { if hero.col == 2 { set hero + up to floor } }",
        "piece crumb limit 1\nafter { spawn crumb at hero }",
        "after { if hero.col == 2 { error(\"stuck in column {hero.col}\") } }",
        "board wraps\nafter { if hero.col == 2 { let first = front_first(hero, up) } }",
    ]
    .map(|rules| {
        Test::new().file("a.pz", walking_game(rules, "@...G....")).run(&["solve", "a.pz"]).exits(2).stderr
    });
    assert_snapshot!(seen.join("\n"));
}

#[test]
fn a_rule_error_in_json_has_the_moves_that_lead_to_it() {
    let level = Test::new().file("a.pz", COUNTER).run(&["solve", "a.pz", "--json"]).exits(2).json().remove(0);
    assert_eq!(level["moves"], serde_json::json!(["right", "right", "right"]));
    assert!(level["message"].as_str().unwrap().starts_with("line 8, column 3: "), "{level}");
}

#[test]
fn a_long_pack_is_answered_in_order() {
    let pack: String = (0..2000).map(|index| format!("#@{}$.#\n\n", " ".repeat(index % 7))).collect();
    let expected: String = (0..2000).map(|index| format!("{}\n", index % 7 + 1)).collect();
    assert_eq!(answers(&solve_pack(&pack, &["--json", "--threads", "3"]).exits(0)), expected);
}

#[test]
fn paths_are_relative_to_the_file_that_names_them() {
    let test = Test::new()
        .file(
            "games/mine.pz",
            "puzzle \"Mine\" extends \"sokoban\"\nlevels \"packs/a.xsb\"\nlevel \"\"\"@$.\"\"\"",
        )
        .file("games/packs/a.xsb", "#@ $.#");
    assert_eq!(answers(&test.run(&["solve", "games/mine.pz", "--json"]).exits(0)), "2\n1\n");
}

#[test]
fn a_puzzle_file_may_be_utf16_with_crlf() {
    let text = format!("\u{feff}{}", puzzlec::bundled::game("balls").unwrap().replace('\n', "\r\n"));
    let test = Test::new().file("a.pz", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(test.run(&["solve", "a.pz"]).to_string(), test.run(&["solve", "balls"]).to_string());
}

#[test]
fn titles_and_labels_send_no_escape_codes() {
    let game = "puzzle \"\x1b[2J\" extends \"sokoban\"\noverride move go(d in dirs) { inherited(d); label = \"\x1b[1m\u{9b}\" }";
    let test = Test::new().file("a.pz", game).file("pack", "; \x1b]0;x\x07\n@$.\n\n; \x1b[31m\n@$.\x1b");
    for flag in ["--show", "--json"] {
        let seen = test.run(&["solve", "a.pz", "--levels", "pack", flag]).exits(2).to_string();
        assert!(seen.contains("[1m") && !seen.contains(['\x1b', '\x07', '\u{9b}']), "{seen}");
    }
}

#[test]
fn check_goes_through_every_file_and_level() {
    let test = Test::new().file("counter.pz", COUNTER).file(
        "twins.pz",
        "puzzle \"Twins\" extends \"sokoban\"\nrule idle { }\nlevel \"\"\"@$.@\"\"\"\nlevel \"\"\"@$.\"\"\"",
    );
    assert_snapshot!(test.run(&["check", "twins.pz", "sokobam", "counter.pz"]).exits(2));
}
