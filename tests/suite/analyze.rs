//! `puzzlec analyze`

use std::collections::{BTreeMap, HashMap};

use insta::assert_snapshot;
use puzzlec::{AnalyzeOptions, Instance, NoFiles, Puzzle, SolveOptions, Status, analyze};
use serde_json::{Value, json};

use crate::harness::{Test, repo};

const ORCHARD: &str = include_str!("../workbench/orchard.pz");

fn figures(game: &str, map: &str, more: &[&str]) -> Value {
    let args = [&["analyze", game, "--levels=-", "--json"], more].concat();
    Test::new().stdin(map).run(&args).exits(0).json().remove(0)
}

#[test]
fn the_8_puzzle_has_its_known_figures() {
    let found = figures("sliding", "123\n456\n78.\n=>\n123\n456\n78.", &["--past-goal"]);
    let depths = found["depths"].as_array().unwrap();
    assert_eq!((&found["positions"], depths.len(), &depths[31]), (&json!(181_440), 32, &json!(2)));
}

#[test]
fn classic_klotski_has_its_known_figures() {
    let map = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n=>\n....\n....\n....\n.AA.\n.AA.";
    let found = figures("klotski", map, &["--past-goal"]);
    assert_eq!((&found["positions"], &found["cost"]), (&json!(25_955), &json!(116)));
}

#[test]
fn solutions_are_counted_past_64_bits() {
    let mut rows = vec![".".repeat(41); 41];
    (rows[0], rows[40]) = (format!("S{}", &rows[0][1..]), format!("{}G", &rows[0][1..]));
    // 80 choose 40
    assert_eq!(figures("robots", &rows.join("\n"), &[])["shortest_solutions"], "107507208733336176461620");
}

#[test]
fn the_report_has_figures_first_moves_solutions_and_a_chart() {
    let pack =
        "; Room\n######\n#@   #\n# $  #\n#   .#\n######\n\n; Stuck\n#####\n#@.$#\n#####\n\n; Typo\n#@%$.#";
    assert_snapshot!(Test::new().stdin(pack).run(&["analyze", "sokoban", "--levels=-", "--solutions=2"]));
}

#[test]
fn json_adds_to_the_keys_of_solve() {
    let mut found = figures("sokoban", "#######\n# @$ .#\n#######", &["--solutions=5"]);
    assert!(found["seconds"].take().is_f64());
    assert_snapshot!(found);
}

#[test]
fn free_moves_in_a_circle_give_endless_solutions() {
    let test = Test::new().stdin("######\n# @$.#\n######");
    assert_snapshot!(test.run(&["analyze", "sokoban", "--levels=-", "--set=walk_cost=0", "--solutions=3"]));
}

#[test]
fn a_limit_gives_no_figures() {
    let test = Test::new().stdin("1234\n5678\n9ABC\nDFE.\n=>\n1234\n5678\n9ABC\nDEF.");
    for (flag, limit) in [("--timeout=30ms", "time"), ("--memory=60M", "memory")] {
        let found = test.run(&["analyze", "sliding", "--levels=-", "--json", flag]).exits(3).json().remove(0);
        assert_eq!((&found["status"], &found["limit"]), (&json!("limit"), &json!(limit)));
        assert!(found["positions"].is_null());
    }
}

#[test]
fn a_rule_error_is_shown_with_the_way_to_it() {
    let test = Test::new().file("a.pz", ORCHARD.replace("picked: 0..9", "picked: 0..2"));
    assert_snapshot!(test.run(&["analyze", "a.pz", "--set=seeds=2"]));
}

/// The least cost and how many sequences of moves have it, on the uncompiled rules. Every move must cost
/// something. `None` if it takes too many positions.
fn count_plainly(instance: &Instance) -> Option<(Option<u64>, u128)> {
    let start = instance.start();
    let mut queue = BTreeMap::from([(0, vec![(start.clone(), 1u128)])]);
    let mut seen = HashMap::new();
    while let Some((cost, arrivals)) = queue.pop_first() {
        let wins = arrivals.iter().filter(|(position, _)| position.status() == Status::Won);
        if let Some(ways) = wins.map(|(_, ways)| *ways).reduce(|a, b| a + b) {
            return Some((Some(cost), ways));
        }
        let mut layer = BTreeMap::new();
        for (position, ways) in arrivals {
            let key = format!("{position:?}");
            if position.status() == Status::Playing && *seen.entry(key.clone()).or_insert(cost) == cost {
                layer.entry(key).or_insert((position, 0)).1 += ways;
            }
        }
        (seen.len() < 150).then_some(())?;
        for (position, ways) in layer.into_values() {
            for step in instance.moves(&position).unwrap() {
                queue.entry(cost + step.cost).or_default().push((step.position, ways));
            }
        }
    }
    Some((None, 0))
}

/// Returns how many levels with a solution it compared.
fn compare_with_plain_count(puzzle: &Puzzle, levels: &[puzzlec::Entry]) -> usize {
    let compare = |entry: &puzzlec::Entry| {
        let instance = Instance::new(puzzle, &entry.level().unwrap()).unwrap();
        let options = SolveOptions { max_states: Some(2000), ..SolveOptions::default() };
        let found = match analyze(&instance, AnalyzeOptions { past_goal: false, solutions: 5 }, &options) {
            Err(puzzlec::Unanswered::Cut { .. }) => return None,
            found => found.unwrap(),
        };
        let (cost, ways) = count_plainly(&instance)?;
        let place = format!("{}:\n{}", puzzle.title(), entry.level().unwrap().map);
        assert_eq!((found.cost, found.shortest_solutions.to_string()), (cost, ways.to_string()), "{place}");
        assert_eq!(found.solutions.len() as u128, ways.min(5), "{place}");
        assert_eq!(found.depths.iter().sum::<u64>(), found.positions, "{place}");
        cost.filter(|cost| *cost > 0)
    };
    levels.iter().filter_map(compare).take(3).count()
}

#[test]
fn counts_agree_with_the_uncompiled_rules_in_every_game() {
    for &(game, _) in puzzlec::bundled::GAMES {
        let puzzle = Puzzle::bundled(game).unwrap();
        let pack = std::fs::read_to_string(repo(&format!("tests/cases/{game}.txt"))).unwrap();
        assert!(compare_with_plain_count(&puzzle, &puzzle.read_pack(game, pack).unwrap()) > 0, "{game}");
    }
    let orchard = Puzzle::load("orchard.pz", ORCHARD, &NoFiles).unwrap();
    assert_eq!(compare_with_plain_count(&orchard, orchard.levels()), 1);
}
