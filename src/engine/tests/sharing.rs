//! Rules that were compiled for one level of a mould give, for another, just what its own rules do.

use fastrand::Rng;
use web_time::Instant;

use crate::engine::{Instance, Outcome, Report, SolveOptions, Status};
use crate::lower::Mould;
use crate::{Level, Puzzle};

/// Solves copies of a level with some cells swapped. Gives how many were solved with shared rules.
pub fn check(puzzle: &Puzzle, level: &Level, copies: u64) -> Result<usize, String> {
    let (options, mut shared) = (SolveOptions { max_states: Some(600), ..SolveOptions::default() }, 0);
    for seed in 0..copies {
        let level = shuffled(level, &mut Rng::with_seed(seed));
        let Ok(instance) = Instance::new(puzzle, &level) else { continue };
        let start = instance.start();
        let Some(mould) = Mould::of(&instance.setup, start).filter(|_| start.status() == Status::Playing)
        else {
            continue;
        };
        if let Some(report) = instance.search_shared_rules(&mould, start, &options, Instant::now()) {
            let own = instance.search_own_rules(start, None, &options, Instant::now());
            if summary(&report) != summary(&own) {
                return Err(format!("shared {}, own {}\n{}", summary(&report), summary(&own), level.map));
            }
            shared += 1;
        }
        puzzle.common.rules.record(mould, true);
    }
    Ok(shared)
}

fn shuffled(level: &Level, rng: &mut Rng) -> Level {
    let mut level = level.clone();
    let cells = &mut level.map.cells;
    for _ in 0..4 {
        let [a, b] = [(); 2].map(|()| rng.usize(..cells.len()));
        if cells[a].and(cells[b]).is_some() {
            cells.swap(a, b);
        }
    }
    level
}

fn summary(Report { outcome, states }: &Report) -> String {
    match outcome {
        Outcome::Solved(found) => {
            format!(
                "{states} {} {:?}",
                found.cost,
                Vec::from_iter(found.steps.iter().map(|step| &step.label))
            )
        }
        other => format!("{states} {other:?}"),
    }
}

#[test]
fn small_levels_of_the_bundled_games_share_their_rules() {
    for name in ["balls", "bloxorz", "keys", "lights-out", "robots", "sokoban", "theseus", "tilt"] {
        let puzzle = Puzzle::bundled(name).unwrap();
        let pack = puzzle.read_pack(name, super::read(format!("tests/cases/{name}.txt"))).unwrap();
        let levels = pack.iter().step_by(5).map(|entry| entry.level().unwrap());
        let shared =
            levels.map(|level| check(&puzzle, &level, 8).unwrap_or_else(|what| panic!("{name}: {what}")));
        assert!(shared.sum::<usize>() > 0, "{name}");
    }
}
