//! The plain rules, the compiled ones on each back end, and the solver all agree.
//!
//! `PUZZLEC_SEEDS=1000..50000` tries other random puzzles, and `PUZZLEC_GAMES=folder` other games.

mod agreement;
mod bounds;
mod naive;
pub mod random;
mod reference;
mod sharing;
pub mod survey;

use std::path::Path;

use rayon::prelude::*;

use self::agreement::Build;
use self::survey::Survey;
use super::{Instance, Watch};
use crate::exec::Backend;
use crate::lower::{Fit, Purpose};
use crate::{NoFiles, Puzzle, bundled};

/// A file, by its path in the repository.
fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Rules that lower to more operations than this are checked only as the solver builds them, to keep the tests quick.
const LARGE: usize = 25_000;
const MOST_POLLS: usize = 1000;

/// Every build runs on the interpreter. Machine code is slower to start, so `turn` picks one for that.
/// Gives whether the level has a lower bound that says something.
fn check(instance: &Instance, survey: &Survey, turn: Option<usize>) -> Result<bool, String> {
    let check =
        |(purpose, fit), backend| agreement::successors(instance, survey, Build { purpose, fit, backend });
    let (solve, explore) = (Purpose::Solve(None), Purpose::Explore);
    let builds = [(solve, Fit::Level), (explore, Fit::Plain), (explore, Fit::Level), (solve, Fit::Plain)];
    if check(builds[0], Backend::Interpreter)? > LARGE {
        return Ok(false);
    }
    for &build in &builds[1..] {
        check(build, Backend::Interpreter)?;
    }
    if let Some(turn) = turn {
        check(builds[turn % 4], Backend::Native)?;
        check(builds[turn / 4 % 4], Backend::Vector)?;
    }
    if let Some(rule) = instance.setup.program.functions.iter().position(|rule| rule.name == "extra") {
        for watch in [Watch::With(rule), Watch::Without(rule)] {
            check((Purpose::Solve(Some(watch)), Fit::Level), Backend::Interpreter)?;
        }
    }
    agreement::answers(instance, survey)?;
    bounds::check(instance, survey)
}

/// What a random puzzle turned out to be like.
#[derive(Default)]
struct Character {
    is_large: bool,
    takes_moves: bool,
    is_unsolvable: bool,
    faults: bool,
    has_bound: bool,
    shares_rules: bool,
    failed: bool,
}

/// Handlers inside loops inside loops now and then make rules that take many seconds to compile.
fn is_huge(instance: &Instance) -> bool {
    let polls = std::cell::Cell::new(0);
    let is_over = |_| polls.replace(polls.get() + 1) > MOST_POLLS;
    instance.compile(&instance.start, Purpose::Solve(None), &is_over).is_err() && is_over(0)
}

fn try_seed(seed: u64) -> Character {
    let (puzzle, level) = random::puzzle(seed);
    let Ok(instance) = Instance::new(&puzzle, &level) else { return Character::default() };
    if is_huge(&instance) {
        return Character::default();
    }
    let survey = Survey::of(&instance, 120);
    let mut checked = check(&instance, &survey, Some(seed as usize));
    // A hint is a search from the middle of a game, for which states are packed in another way.
    if let Some(visit) = survey.visits.last().filter(|_| seed.is_multiple_of(4)) {
        let later = Instance { start: visit.position.clone().into(), ..instance };
        checked = check(&later, &Survey::of(&later, 20), None).and(checked);
    }
    let shared = sharing::check(&puzzle, &level, 6);
    let checked = shared.clone().and(checked);
    Character {
        shares_rules: shared.is_ok_and(|count| count > 0),
        is_large: survey.visits.len() >= 10,
        takes_moves: survey.answer.flatten().is_some_and(|cost| cost > 0),
        is_unsolvable: survey.answer == Some(None),
        faults: survey.faults(),
        has_bound: checked == Ok(true),
        failed: checked
            .inspect_err(|what| println!("seed {seed}: {what}\n{}", random::source(seed)))
            .is_err(),
    }
}

#[test]
fn random_puzzles_mean_the_same_however_they_are_run() {
    let seeds = std::env::var("PUZZLEC_SEEDS").unwrap_or("0..120".to_owned());
    let (first, end) = seeds.split_once("..").expect("PUZZLEC_SEEDS is FIRST..END");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    if seeds.end == seeds.start + 1 {
        println!("{}", random::source(seeds.start));
    }
    let tried = seeds.into_par_iter().map(|seed| {
        std::panic::catch_unwind(|| try_seed(seed)).unwrap_or_else(|_| {
            println!("seed {seed}: panics\n{}", random::source(seed));
            Character { failed: true, ..Character::default() }
        })
    });
    let all: Vec<_> = tried.collect();
    let percent = |has: fn(&Character) -> bool| 100 * all.iter().filter(|one| has(one)).count() / all.len();
    let shares = [
        ("have ten positions or more", percent(|one| one.is_large), 45),
        ("take moves to solve", percent(|one| one.takes_moves), 25),
        ("are unsolvable", percent(|one| one.is_unsolvable), 10),
        ("have a lower bound", percent(|one| one.has_bound), 15),
        ("share their rules", percent(|one| one.shares_rules), 10),
        ("have a rule error", percent(|one| one.faults), 3),
        ("have none", percent(|one| !one.faults), 70),
    ];
    shares.iter().for_each(|(what, share, _)| println!("{share}% {what}"));
    assert_eq!(all.iter().filter(|one| one.failed).count(), 0, "these puzzles are printed above");
    assert!(all.len() < 100 || shares.iter().all(|(_, share, least)| share >= least), "they test too little");
}

#[test]
fn so_do_the_bundled_games() {
    bundled::GAMES.par_iter().for_each(|(name, _)| {
        let puzzle = Puzzle::bundled(name).unwrap();
        let pack = puzzle.read_pack(name, read(format!("tests/cases/{name}.txt"))).unwrap();
        for (turn, entry) in pack.iter().step_by(11).enumerate() {
            let instance = Instance::new(&puzzle, &entry.level().unwrap()).unwrap();
            check(&instance, &Survey::of(&instance, 60), Some(turn))
                .unwrap_or_else(|what| panic!("{name}, level {}: {what}", 11 * turn + 1));
        }
    });
}

#[test]
fn so_do_the_games_that_use_the_rest_of_the_language() {
    let folder = std::env::var("PUZZLEC_GAMES").unwrap_or("tests/games".to_owned());
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.par_iter().for_each(|path| {
        let name = path.display().to_string();
        let puzzle = Puzzle::load(&name, &read(path), &NoFiles).unwrap();
        for (turn, entry) in puzzle.levels().iter().enumerate() {
            let instance = Instance::new(&puzzle, &entry.level().unwrap()).unwrap();
            check(&instance, &Survey::of(&instance, 50), Some(turn))
                .unwrap_or_else(|what| panic!("{name}, level {}: {what}", turn + 1));
        }
    });
}
