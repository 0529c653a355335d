//! `puzzlec test`

use std::io::{BufRead, BufReader};

use insta::assert_snapshot;

use crate::harness::{Test, repo};

const CLAIMS: &str = include_str!("../workbench/claims.pz");

fn sokoban(level: &str) -> String {
    format!(
        "puzzle \"Variant\" extends \"sokoban\"\nlevel {level} \"\"\"\n  #######\n  #@ $ .#\n  #######\n  \"\"\"\n"
    )
}

#[test]
fn every_claim_of_the_bundled_games_holds() {
    let games: Vec<_> =
        puzzlec::bundled::GAMES.iter().map(|(name, _)| repo(&format!("puzzles/{name}.pz"))).collect();
    let args: Vec<_> = ["test", "--json"].into_iter().chain(games.iter().map(String::as_str)).collect();
    let levels = Test::new().run(&args).exits(0).json();
    for game in &games {
        assert!(
            levels.iter().any(|level| level["game"] == *game && level["claims"][0].is_object()),
            "{game}"
        );
    }
}

#[test]
fn each_false_claim_has_a_counter_example() {
    assert_snapshot!(Test::new().file("a.pz", CLAIMS).run(&["test", "a.pz"]));
}

#[test]
fn json_has_a_line_for_each_level() {
    assert_snapshot!(Test::new().file("a.pz", CLAIMS).run(&["test", "a.pz", "--json", "--level=7.."]).stdout);
}

#[test]
fn the_exit_code_is_that_of_the_worst_claim() {
    let test = Test::new().file("a.pz", CLAIMS);
    for (levels, code) in [("1", 0), ("8", 0), ("1..2", 1), ("1..9", 2)] {
        test.run(&["test", "a.pz", "--level", levels]).exits(code);
    }
}

#[test]
fn a_file_that_does_not_load_does_not_stop_the_others() {
    let test = Test::new().file("a.pz", "goal (").file("b.pz", sokoban("expect 3, unique"));
    assert_snapshot!(test.run(&["test", "a.pz", "b.pz"]).exits(2).stdout);
}

#[test]
fn free_moves_make_no_solution_unique() {
    let test = Test::new().file("a.pz", sokoban("with walk_cost = 0 expect 2, unique"));
    assert_snapshot!(test.run(&["test", "a.pz"]));
}

#[test]
fn a_claim_that_a_limit_cuts_off_neither_holds_nor_fails() {
    let rules = "puzzle \"Count\"\ntile floor \".\"\nvar n: 0..2000000000 = 0\nvar m: 0..2000000000 = 0\n\
                 rule flip { m += 1 }\nmove a { n += 1 }\nmove b { flip }\ngoal n - m == 1000000 and m == 1000000\n\
                 level expect unsolvable, unique, needs flip \"\"\"\n  .\n  \"\"\"\n";
    assert_snapshot!(Test::new().file("a.pz", rules).run(&["test", "a.pz", "--timeout=30ms"]));
}

#[test]
fn watch_runs_again_when_a_file_that_the_game_extends_is_saved() {
    let base = "puzzle \"Base\" extends \"sokoban\"\n";
    let test =
        Test::new().file("base.pz", base).file("a.pz", sokoban("expect 3").replace("sokoban", "base.pz"));
    let mut watcher = test.command(&["test", "a.pz", "--watch"]).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.find(|line| line.contains("claim"));
    std::fs::write(test.path("base.pz"), format!("{base}override param walk_cost = 0\n")).unwrap();
    let second = lines.find(|line| line.starts_with("1 claim"));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!([first.unwrap(), second.unwrap()], ["1 claim: 1 held", "1 claim: 1 failed"]);
}
