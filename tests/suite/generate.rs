//! `puzzlec generate`

use std::collections::HashSet;

use insta::assert_snapshot;
use serde_json::Value;

use crate::harness::Test;

const ROOM: &str = "######\n#@   #\n# $  #\n#   .#\n######";

fn sokoban(flags: &[&str]) -> crate::harness::Ran {
    Test::new().stdin(ROOM).run(&[&["generate", "sokoban", "--levels=-"], flags].concat())
}

/// What `analyze` says of each level of a pack, which must have the cost that its title gives.
#[track_caller]
fn read_back(test: Test, game: &str, pack: &str) -> Vec<Value> {
    let levels = test.stdin(pack).run(&["analyze", game, "--levels=-", "--json"]).exits(0).json();
    for level in &levels {
        assert!(level["name"].as_str().unwrap().ends_with(&format!("cost {}", level["cost"])), "{level}");
    }
    levels
}

#[test]
fn levels_are_distinct_and_meet_the_request() {
    let pack = sokoban(&["--count=3", "--min-moves=10", "--unique"]).exits(0).stdout;
    let levels = read_back(Test::new(), "sokoban", &pack);
    assert_eq!(levels.len(), 3);
    assert!(
        levels.iter().all(|level| level["cost"].as_u64() >= Some(10) && level["shortest_solutions"] == "1")
    );
    let maps: HashSet<_> =
        pack.split(';').filter_map(|level| Some(level.split_once('\n')?.1.trim())).collect();
    assert_eq!(maps.len(), 3);
}

#[test]
fn the_pack_follows_from_the_seed_and_not_from_the_threads() {
    let maps = |flags: [&str; 2]| {
        let pack = sokoban(&[&["--count=2"], &flags[..]].concat()).exits(0).stdout;
        Vec::from_iter(pack.lines().filter(|line| !line.starts_with(';')).map(str::to_owned))
    };
    let first = maps(["--seed=1", "--threads=1"]);
    assert_eq!(first, maps(["--seed=1", "--threads=3"]));
    assert_ne!(first, maps(["--seed=2", "--threads=3"]));
}

#[test]
fn it_says_so_when_it_cannot_reach_the_request() {
    let test = Test::new().stdin("#####\n#@$.#\n#####");
    assert_snapshot!(test.run(&["generate", "sokoban", "--levels=-", "--min-moves=2", "--patience=1000"]));
    let ran = sokoban(&["--min-moves=999", "--timeout=100ms"]).exits(3);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("out of time"), "{ran}");
}

#[test]
fn bare_ground_keeps_the_glyph_of_the_given_level() {
    let test = Test::new().stdin("oooo\nAABo\nooBo\noooo");
    let pack = test.run(&["generate", "rush-hour", "--levels=-"]).exits(0).stdout;
    assert!(!pack.contains('.'), "{pack}");
}

#[test]
fn a_game_with_state_that_no_map_shows_gets_levels_too() {
    let test = Test::new().file("a.pz", include_str!("../workbench/orchard.pz"));
    let pack = test.run(&["generate", "a.pz", "--min-moves=7"]).exits(0).stdout;
    assert_eq!(read_back(test, "a.pz", &pack).len(), 1);
}
