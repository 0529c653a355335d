//! The programs and packs that the tables use, and the checking of answers.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use crate::Options;
use crate::process::{Job, Timing};

pub struct Bench {
    pub options: Options,
    wrong_runs: Cell<usize>,
}

/// A file of levels, and the least cost of each: a number, `-1` for none, or `?` if it is not known.
pub struct Pack {
    pub game: &'static str,
    pub path: PathBuf,
    pub answers: Vec<String>,
}

impl Pack {
    pub fn new(game: &'static str, path: PathBuf, answers_extension: &str) -> Self {
        let answers = read(&path.with_extension(answers_extension)).lines().map(str::to_owned).collect();
        Self { game, path, answers }
    }

    /// `path` is relative to the repository, with no extension.
    pub fn own(game: &'static str, path: &str) -> Self {
        Self::new(game, repo(path).with_extension("txt"), "answers")
    }

    pub fn solve(&self, flags: &str) -> Job {
        puzzlec().arg("solve").arg(self.game).arg("--levels").arg(&self.path).arg("--json").flags(flags)
    }

    pub fn reference(&self) -> Job {
        reference(self.game).arg(&self.path)
    }
}

impl Bench {
    pub fn new(options: Options) -> Self {
        Self { options, wrong_runs: Cell::new(0) }
    }

    pub fn wants(&self, table: &str, row: &str) -> bool {
        let (filters, name) = (&self.options.filters, format!("{table}/{row}"));
        filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
    }

    /// A pack of other people's levels, if the row is wanted and the file is there.
    pub fn public(
        &self,
        table: &str,
        row: &str,
        game: &'static str,
        file: &str,
        answers: &str,
    ) -> Option<Pack> {
        if !self.wants(table, row) {
            return None;
        }
        let path = self.options.public.as_ref().and_then(|folder| folder.join(file).canonicalize().ok());
        if path.is_none() {
            eprintln!("skipped {table}/{row}: it needs {file} in the folder that --public names");
        }
        path.map(|path| Pack::new(game, path, answers))
    }

    /// Counts it as a failure unless every run gave these answers.
    pub fn check(&self, row: &str, answers: &[String], runs: &[&Timing]) {
        for found in runs.iter().map(|run| costs(run)) {
            let differs = |&index: &usize| match (found.get(index), answers.get(index)) {
                (Some(found), Some(answer)) => found != answer && answer != "?",
                _ => true,
            };
            if let Some(index) = (0..found.len().max(answers.len())).find(differs) {
                self.wrong(row, index, found.get(index), answers.get(index));
            }
        }
    }

    pub fn wrong(&self, row: &str, index: usize, found: Option<&String>, answer: Option<&String>) {
        let [found, answer] = [found, answer].map(|text| text.map_or("nothing", String::as_str));
        println!("WRONG: {row}, level {}: {found} in place of {answer}", index + 1);
        self.wrong_runs.set(self.wrong_runs.get() + 1);
    }

    pub fn verdict(&self) -> ExitCode {
        match self.wrong_runs.get() {
            0 => ExitCode::SUCCESS,
            count => {
                println!("\nWrong answers: {count}. The times above do not count.");
                ExitCode::FAILURE
            }
        }
    }
}

/// The answers in the output of a reference solver, of `solve --json` or of `judge`.
pub fn costs(run: &Timing) -> Vec<String> {
    let cost = |line: &str| match serde_json::from_str(line).unwrap_or(serde_json::Value::Null) {
        serde_json::Value::Object(level) => match level["status"].as_str().unwrap_or_default() {
            "solved" => level["cost"].to_string(),
            "unsolvable" => "-1".to_owned(),
            status => status.to_owned(),
        },
        _ if line.starts_with("Sorry") => "-1".to_owned(),
        _ => line.to_owned(),
    };
    run.stdout.lines().map(cost).collect()
}

/// The sum of `states` in the output of `solve --json`.
pub fn states(run: &Timing) -> f64 {
    let states = |line| serde_json::from_str::<serde_json::Value>(line).ok()?["states"].as_f64();
    run.stdout.lines().filter_map(states).sum()
}

pub fn puzzlec() -> Job {
    Job::new(env!("CARGO_BIN_EXE_puzzlec"))
}

/// The solver for one game, built with `$CXX` unless that is done already.
pub fn reference(game: &str) -> Job {
    let (source, program) =
        (repo(&format!("benches/reference/{game}.cpp")), scratch(&format!("reference-{game}")));
    let changed =
        |path: &Path| fs::metadata(path).and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    if changed(&program) < changed(&source).max(changed(&source.with_file_name("common.hpp"))) {
        let mut compile = Command::new(std::env::var_os("CXX").unwrap_or("c++".into()));
        let status =
            compile.args(["-std=c++20", "-O3", "-march=native", "-o"]).arg(&program).arg(&source).status();
        assert!(
            status.is_ok_and(|status| status.success()),
            "cannot build {game}.cpp: set CXX to a C++20 compiler"
        );
    }
    Job::new(program)
}

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Writes a scratch file.
pub fn write(name: &str, text: &str) -> PathBuf {
    fs::write(scratch(name), text).unwrap();
    scratch(name)
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

/// The maps of a pack, each as its rows.
pub fn maps(pack: &Pack) -> Vec<Vec<String>> {
    let puzzle = puzzlec::Puzzle::bundled(pack.game).unwrap();
    let entries = puzzle.read_pack("pack", read(&pack.path)).unwrap();
    entries
        .iter()
        .map(|entry| entry.level().unwrap().map.to_string().lines().map(str::to_owned).collect())
        .collect()
}

/// The same levels with nothing but their rows, which is all that the reference solvers read.
pub fn plain_pack(name: &str, maps: &[Vec<String>]) -> PathBuf {
    write(name, &maps.iter().map(|rows| rows.join("\n") + "\n\n").collect::<String>())
}
