//! `replay` and `new`.

use insta::assert_snapshot;
use puzzlec::bundled::GAMES;

use crate::harness::{Ran, Test};

fn replay(moves: &str, flags: &[&str]) -> Ran {
    let test = Test::new().file("room", "#######\n#@  $.#\n#     #\n#######\n");
    test.run(&[&["replay", "sokoban", moves, "--levels", "room"], flags].concat())
}

#[test]
fn what_solve_prints_replays_in_every_game() {
    for (game, _) in GAMES {
        let solved = Test::new().run(&["solve", game, "--level", "2"]).exits(0).stdout;
        let (verdict, moves) = solved.split_once('\n').unwrap();
        let replayed = Test::new().stdin(moves).run(&["replay", game, "-", "--level", "2"]).exits(0).stdout;
        assert_eq!(replayed.trim_end(), verdict.replace("): ", "): solved, "));
    }
}

#[test]
fn lurd_is_read_as_other_programs_write_it() {
    for moves in ["rrR", "r r R", "RRR", "rrr", "2rR", "r\r\nrR", "r,r,R", r#"["r","r","R"]"#] {
        assert_eq!(replay(moves, &[]).exits(0).stdout, "Level 1: solved, 3 moves\n", "{moves}");
    }
    Test::new().file("pack", "S.\n#G").run(&["replay", "robots", "RD", "--levels", "pack"]).exits(0);
}

#[test]
fn moves_that_do_not_solve_say_why() {
    let seen = ["rr", "ru", "rx", "rrRl"].map(|moves| replay(moves, &[]).exits(1).stdout);
    assert_snapshot!(seen.concat());
    let refused = replay("ru", &["--json"]).exits(1).json().remove(0);
    assert_eq!((&refused["status"], &refused["moves"]), (&"unsolved".into(), &serde_json::json!(["r"])));
}

#[test]
fn trace_says_which_line_did_what() {
    assert_snapshot!(replay("drrruu", &["--trace"]).exits(1));
}

#[test]
fn trace_follows_handlers_and_ends_with_the_line_that_loses() {
    let traced = |game, map, moves| {
        Test::new().file("pack", map).run(&["replay", game, moves, "--levels", "pack", "--trace"]).to_string()
    };
    let seen =
        [traced("keys", "@aAb", "rrr"), traced("tilt", "B.H", "right"), traced("robots", "S..R.G", "rr")];
    assert_snapshot!(seen.join("\n"));
}

#[test]
fn a_rule_error_ends_the_replay() {
    let game = crate::solve::walking_game("after { cost = 6 / (2 - hero.col) }", "@...G");
    assert_snapshot!(
        Test::new().file("a.pz", game).run(&["replay", "a.pz", "rrrr", "--trace", "--show"]).exits(2)
    );
}

#[test]
fn moves_that_share_a_label_are_told_apart_by_what_follows() {
    let game = r#"puzzle "Same" extends "sokoban"
        override move go(d in dirs) { inherited(d); label = "go" }
        level """.$--@--""""#;
    let test = Test::new().file("a.pz", game);
    test.run(&["replay", "a.pz", "go", "gogo"]).exits(0);
    test.run(&["replay", "a.pz", "go go"]).exits(1);
}

#[test]
fn new_writes_a_game_that_works_and_overwrites_nothing() {
    let test = Test::new();
    test.run(&["new", "my-game"]).exits(0);
    assert_eq!(test.run(&["check", "my-game.pz"]).to_string(), "my-game.pz: ok, 1 level\n--- exit 0");
    assert_eq!(test.run(&["solve", "my-game.pz", "--json"]).exits(0).json()[0]["cost"], 6);
    let test = test.file("my-game.pz", "mine");
    test.run(&["new", "my-game.pz"]).exits(2);
    assert_eq!(std::fs::read_to_string(test.path("my-game.pz")).unwrap(), "mine");
}

#[test]
fn a_new_variant_plays_like_its_game() {
    let test = Test::new().file("variants/keep", "");
    for (game, _) in GAMES {
        test.run(&["new", game, "--from", game]).exits(0);
        let variant = format!("variants/{game}.pz");
        test.run(&["new", &variant, "--from", &format!("{game}.pz")]).exits(0);
        assert_eq!(test.run(&["solve", &variant]).stdout, test.run(&["solve", game, "--level", "1"]).stdout);
    }
}
