//! Runs the tables of `tests/reference`, which say what each form of the language means.
//!
//! A table is a list of puzzles, each after a line `=== title`; a line `--- name` starts a file that it may
//! name. A line `QUESTION ==> ANSWER` asks about the puzzle:
//!
//! | question | answer |
//! |---|---|
//! | `> STATEMENTS; EXPR` | The value, after a move that runs the statements. Or `refused`, or `won`. |
//! | `> map STATEMENTS` | The map after that move, with `/` between rows. |
//! | `> moves` | The label and cost of each move from the start. |
//! | `> solve` | The least cost of each level. |
//! | `> judge INPUT` | The lines that are printed. |
//!
//! Any answer may be an error: its message, and the text that it points at.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::survey::Survey;
use crate::{Diagnostic, Files, Instance, Outcome, Puzzle, Settings, SolveOptions, Status};

struct Folder<'a>(BTreeMap<&'a str, &'a str>);

impl Files for Folder<'_> {
    fn read(&self, _from: &str, path: &str) -> Result<(String, String), String> {
        self.0.get(path).map(|text| (path.to_owned(), (*text).to_owned())).ok_or("no such file".to_owned())
    }
}

fn answer(files: &str, question: &str) -> Result<String, Diagnostic> {
    let mut files = files.split("\n--- ");
    let main = files.next().unwrap();
    let folder = Folder(files.map(|file| file.split_once('\n').unwrap()).collect());
    let load = |more: &str| {
        Puzzle::load("main.pz", &format!("{main}\n{more}"), &folder)
            .map_err(|errors| errors.into_iter().find(|error| !error.is_warning).unwrap())
    };
    let (verb, rest) = question.split_once(' ').unwrap_or((question, ""));
    match verb {
        "judge" => judged(&load("")?, rest),
        "solve" => solved(&load("")?),
        "moves" => {
            let instance = first_level(&load("")?)?;
            let moves = instance.moves(instance.start())?;
            Ok(moves.iter().map(|step| format!("{}={}", step.label, step.cost)).collect::<Vec<_>>().join(" "))
        }
        "map" => probed(&load(&format!("move probe {{ {rest} }}"))?, true),
        _ => {
            let (statements, value) = question.rsplit_once("; ").unwrap_or(("", question));
            probed(
                &load(&format!("move probe {{ {statements}\nlet shown = {value}\nlabel = \"{{shown}}\" }}"))?,
                false,
            )
        }
    }
}

/// Its compiled rules are checked on the way.
fn first_level(puzzle: &Puzzle) -> Result<Instance, Diagnostic> {
    let instance = Instance::new(puzzle, &puzzle.levels()[0].level()?)?;
    super::check(&instance, &Survey::of(&instance, 1), None).map_err(Diagnostic::error)?;
    Ok(instance)
}

fn probed(puzzle: &Puzzle, shows_map: bool) -> Result<String, Diagnostic> {
    let instance = first_level(puzzle)?;
    Ok(match instance.attempts(instance.start())?.pop().unwrap().result? {
        None => "refused".to_owned(),
        Some(step) if shows_map => {
            instance.view(&step.position).map.to_string().trim_end().replace('\n', "/")
        }
        Some(step) if step.position.status() == Status::Won => "won".to_owned(),
        Some(step) => step.label,
    })
}

fn solved(puzzle: &Puzzle) -> Result<String, Diagnostic> {
    let costs = puzzle.levels().iter().map(|entry| {
        let instance = Instance::new(puzzle, &entry.level()?)?;
        match instance.solve(instance.start(), &SolveOptions::default()).outcome {
            Outcome::Solved(solution) => Ok(solution.cost.to_string()),
            Outcome::Error(error) => Err(error.diagnostic),
            other => Ok(format!("{other:?}").to_lowercase()),
        }
    });
    Ok(costs.collect::<Result<Vec<_>, _>>()?.join(", "))
}

fn judged(puzzle: &Puzzle, input: &str) -> Result<String, Diagnostic> {
    let mut answers = Vec::new();
    let ask = &mut |question: crate::Question| answers.push(question.answer(&SolveOptions::default()));
    crate::judge(puzzle, &Settings::default(), input, ask)?;
    let lines = answers.into_iter().map(|(report, line)| match report.outcome {
        Outcome::Error(error) => Err(error.diagnostic),
        _ => Ok(line.unwrap()),
    });
    Ok(lines.collect::<Result<Vec<_>, _>>()?.join(" / "))
}

fn run_table(name: &str) {
    let (table, mut cases) = (super::read(format!("tests/reference/{name}.txt")), Vec::new());
    for puzzle in format!("\n{table}").split("\n=== ").skip(1) {
        let (title, text) = puzzle.split_once('\n').unwrap();
        let (questions, files): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("> "));
        cases.extend(questions.iter().map(|line| (title.to_owned(), files.join("\n"), line[2..].to_owned())));
    }
    assert!(!cases.is_empty());
    let wrong = cases.par_iter().filter_map(|(title, files, line)| {
        let (question, expected) = line.split_once(" ==> ").unwrap();
        let found = answer(files, question.trim()).unwrap_or_else(|error| {
            let place = error.place().map_or_default(|place| place.text().lines().next().unwrap_or_default());
            format!("error at `{place}`: {}", error.message)
        });
        (found != expected).then(|| format!("{title}: {question}\n  expected {expected}\n     found {found}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn expressions() {
    run_table("expressions");
}

#[test]
fn statements() {
    run_table("statements");
}

#[test]
fn declarations() {
    run_table("declarations");
}

#[test]
fn errors() {
    run_table("errors");
}

#[test]
fn judges() {
    run_table("judges");
}
