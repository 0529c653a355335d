//! `puzzlec new`

use insta::assert_snapshot;

use crate::harness::Test;

#[test]
fn new_writes_a_game_and_variants_that_work_and_overwrites_nothing() {
    let test = Test::new();
    let runs: [&[&str]; 6] = [
        &["new", "pits"],
        &["new", "pits.pz", "--from=sokoban"],
        &["new", "more-pits", "--from=pits.pz"],
        &["test", "pits.pz"],
        &["solve", "more-pits.pz"],
        &["fmt", "--check", "pits.pz", "more-pits.pz"],
    ];
    let seen = runs.map(|args| format!("$ {}\n{}", args.join(" "), test.run(args)));
    assert_snapshot!(
        seen.join("\n\n") + "\n\n" + &std::fs::read_to_string(test.path("more-pits.pz")).unwrap()
    );
}
