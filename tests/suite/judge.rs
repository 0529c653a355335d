//! `judge` as a stand-in for contest programs.

use std::fs;

use insta::assert_snapshot;

use crate::harness::Test;

#[test]
fn contest_cases_match_byte_for_byte_however_they_are_saved() {
    insta::glob!("../cases", "judges/*.in", |path| {
        let (game, _) = path.file_name().unwrap().to_str().unwrap().split_once('-').unwrap();
        let [input, expected] =
            ["in", "out"].map(|kind| fs::read_to_string(path.with_extension(kind)).unwrap());
        let from_windows = format!("\u{feff}{}", input.replace('\n', " \r\n").trim_end());
        for input in [input, from_windows] {
            assert_eq!(Test::new().stdin(input).run(&["judge", game]).exits(0).stdout, expected);
        }
    });
}

#[test]
fn cases_before_a_mistake_in_the_input_are_answered() {
    assert_snapshot!(Test::new().stdin("2\n1 2\nBH\n1 2\nB%\n").run(&["judge", "balls"]).exits(2));
}

#[test]
fn a_game_without_a_judge_block_is_refused() {
    assert!(Test::new().run(&["judge", "sokoban"]).exits(2).stderr.contains("no `judge` block"));
}

#[test]
fn a_large_maze_is_solved() {
    // One wall across the middle, open at its far end.
    let (open, wall) = (".".repeat(500) + "\n", "#".repeat(499) + ".\n");
    let input = format!("500 500 0\n1 1\n500 1\n{}{wall}{}", open.repeat(250), open.repeat(249));
    assert_eq!(Test::new().stdin(input).run(&["judge", "robots"]).exits(0).stdout, format!("{}\n", 3 * 499));
}

#[test]
fn a_case_that_goes_wrong_or_is_cut_off_keeps_its_line() {
    let rules = "param speed = 1
        var odometer: 0..2000000000 = 0
        after { odometer += 2 / speed; require hero.col < 3 }
        judge { while more_input { read speed, n; read map(1, n); answer \"{moves}\" else \"-1\" } }";
    let test = Test::new().file("a.pz", crate::solve::walking_game(rules, "@G"));
    let failed = test.stdin("1 2 @G\n0 3 @.G\n1 3 @.G\n");
    assert_snapshot!(failed.run(&["judge", "a.pz"]).exits(2));
    let endless = failed.stdin("1 5 @...G\n");
    let cut = endless.run(&["judge", "a.pz", "--timeout", "100ms", "--search", "bfs"]).exits(3);
    assert!(cut.stdout == "?\n" && cut.stderr.starts_with("Case 1: out of time; "), "{cut}");
}
