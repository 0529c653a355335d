//! Microban against Fast Downward, a general planner, with pattern databases.

use std::fmt::Write;

use crate::process::{Job, race};
use crate::setup::{self, Bench};
use crate::table::Figure::{Ratio, Seconds};
use crate::table::Table;

/// Levels on which the reference solver stores 1 to 10 million states.
const LEVELS: [usize; 4] = [36, 97, 129, 134];

/// Boxes have no names, so that swapping two makes no new state for the planner either.
const DOMAIN: &str = "(define (domain sokoban) (:requirements :strips)
  (:predicates (player ?c) (box ?c) (clear ?c) (next ?a ?b) (line ?a ?b ?c))
  (:action walk :parameters (?a ?b)
    :precondition (and (player ?a) (next ?a ?b) (clear ?b))
    :effect (and (not (player ?a)) (player ?b)))
  (:action push :parameters (?a ?b ?c)
    :precondition (and (player ?a) (line ?a ?b ?c) (box ?b) (clear ?c))
    :effect (and (not (player ?a)) (player ?b) (not (box ?b)) (clear ?b) (box ?c) (not (clear ?c)))))";

pub fn table(bench: &Bench) {
    let mut table =
        Table::new("Microban against Fast Downward", &["planner", "astar(ipdb())", "puzzlec", "speed"]);
    for number in LEVELS {
        let name = format!("microban {number}");
        let Some(pack) = bench.public("planner", &name, "sokoban", "microban.xsb", "answers") else {
            continue;
        };
        let Some(planner) = bench.options.fast_downward.as_ref().and_then(|path| path.canonicalize().ok())
        else {
            return eprintln!("skipped planner: it needs --fast-downward");
        };
        let problem = setup::write("problem.pddl", &problem(&setup::maps(&pack)[number - 1]));
        let theirs = Job::new("python3").arg(planner).arg(setup::write("domain.pddl", DOMAIN)).arg(problem);
        let jobs = [theirs.flags("--search astar(ipdb())"), pack.solve(&format!("--level {number}"))];
        let [mut theirs, ours] = race(jobs.each_ref(), bench.options.runs);
        let cost = theirs.stdout.lines().find_map(|line| line.split_once("Plan cost: "));
        theirs.stdout = cost.map_or_default(|(_, cost)| cost).to_owned();
        bench.check(&name, &pack.answers[number - 1..number], &[&theirs, &ours]);
        table.row(
            &name,
            [Seconds(theirs.seconds), Seconds(ours.seconds), Ratio(theirs.seconds / ours.seconds)],
        );
    }
    table.sum_up();
}

fn problem(rows: &[String]) -> String {
    let glyph = |(row, col): (isize, isize)| {
        let glyph = rows.get(usize::try_from(row).ok()?)?.chars().nth(usize::try_from(col).ok()?)?;
        (glyph != '#').then_some(glyph)
    };
    let name = |(row, col): (isize, isize)| format!("r{row}c{col}");
    let (mut objects, mut facts, mut goal) = (String::new(), String::new(), String::new());
    let cells = (0..).zip(rows).flat_map(|(row, text)| (0..text.len() as isize).map(move |col| (row, col)));
    for (cell, drawn) in cells.filter_map(|cell| Some((cell, glyph(cell)?))) {
        let here = name(cell);
        write!(objects, " {here}").unwrap();
        write!(facts, " ({} {here})", if "$*".contains(drawn) { "box" } else { "clear" }).unwrap();
        if "@+".contains(drawn) {
            write!(facts, " (player {here})").unwrap();
        }
        if ".*+".contains(drawn) {
            write!(goal, " (box {here})").unwrap();
        }
        for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            let [next, beyond] = [1, 2].map(|far| (cell.0 + far * down, cell.1 + far * right));
            if glyph(next).is_some() {
                write!(facts, " (next {here} {})", name(next)).unwrap();
            }
            if glyph(next).and(glyph(beyond)).is_some() {
                write!(facts, " (line {here} {} {})", name(next), name(beyond)).unwrap();
            }
        }
    }
    format!(
        "(define (problem level) (:domain sokoban) (:objects{objects}) (:init{facts}) (:goal (and{goal})))"
    )
}
