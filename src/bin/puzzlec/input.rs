//! Reading what the command line names: games, packs and the levels chosen from them.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use puzzlec::{
    Diagnostic, Entry, Files, Level, MAX_FILE_BYTES, Puzzle, Settings, bundled, nearest, printable,
};

use crate::exit::Failure;
use crate::output;

/// A game, and which of its levels to work on.
#[derive(clap::Args)]
pub struct LevelArgs {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub choice: ChoiceArgs,
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// A .pz file, or the name of a bundled game
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub game: PathBuf,
}

#[derive(clap::Args)]
pub struct ChoiceArgs {
    /// Take the levels from this file (`-` is standard input) in place of the game's own
    #[arg(long, value_name = "PACK")]
    pub levels: Option<PathBuf>,
    /// Only this level: a name, a number from 1, or a range such as 3..7
    #[arg(long, value_name = "WHICH")]
    pub level: Option<String>,
    #[command(flatten)]
    pub set: SetArgs,
}

#[derive(clap::Args)]
pub struct SetArgs {
    /// Give a `param` a value; may be repeated
    #[arg(long, value_name = "P=V")]
    set: Vec<String>,
}

/// A level that the command line chose.
pub struct Chosen {
    /// Its place in the whole pack, from 1.
    pub number: usize,
    entry: Entry,
    settings: Settings,
}

impl Chosen {
    pub fn name(&self) -> Option<&str> {
        self.entry.name()
    }

    /// The level, with `--set` applied.
    pub fn level(&self) -> Result<Level, Diagnostic> {
        Ok(self.entry.level()?.with(&self.settings))
    }

    /// `Level 2 (Walled in)`.
    pub fn caption(&self) -> String {
        let plain = format!("Level {}", self.number);
        match self.name().filter(|&name| name != plain && name != &plain["Level ".len()..]) {
            Some(name) => format!("{plain} ({})", printable(name)),
            None => plain,
        }
    }
}

impl LevelArgs {
    /// The game and at least one level.
    pub fn load(&self) -> Result<(Puzzle, Vec<Chosen>), Failure> {
        let puzzle = load_game(&self.game.game)?;
        let levels = self.choice.choose(&puzzle)?;
        if levels.is_empty() {
            let error = Diagnostic::error(format!("{} has no levels", self.game.game.display()));
            return Err(error.help("add a `level` to it, or name a pack with --levels").into());
        }
        Ok((puzzle, levels))
    }

    /// For a command that works on one level: the first of those chosen.
    pub fn load_one(&self) -> Result<(Puzzle, Chosen), Failure> {
        let (puzzle, mut levels) = self.load()?;
        if levels.len() > 1 && self.choice.level.is_some() {
            return Err(Failure::new(format!(
                "--level chooses {} levels, and this command takes one",
                levels.len()
            )));
        }
        Ok((puzzle, levels.swap_remove(0)))
    }
}

impl ChoiceArgs {
    pub fn choose(&self, puzzle: &Puzzle) -> Result<Vec<Chosen>, Failure> {
        let settings = self.set.read(puzzle)?;
        let entries = match &self.levels {
            Some(path) => puzzle.read_pack(&display_name(path), read_input(path)?)?,
            None => puzzle.levels().to_vec(),
        };
        let wanted = match &self.level {
            Some(which) => Some(select(&entries, which)?),
            None => None,
        };
        let is_wanted =
            |index: &usize| wanted.as_ref().is_none_or(|wanted| wanted.binary_search(index).is_ok());
        let chosen = entries.into_iter().enumerate().filter(|(index, _)| is_wanted(index));
        Ok(chosen
            .map(|(index, entry)| Chosen { number: index + 1, entry, settings: settings.clone() })
            .collect())
    }
}

impl SetArgs {
    pub fn read(&self, puzzle: &Puzzle) -> Result<Settings, Diagnostic> {
        puzzle.settings("--set", &self.set)
    }
}

/// The indices that `--level` means, in order. A number is a place in the pack before it is a name.
fn select(entries: &[Entry], which: &str) -> Result<Vec<usize>, Diagnostic> {
    let range = parse_range(which, entries.len());
    if let Some(range) = range.filter(|range| !range.is_empty() && range.end <= entries.len()) {
        return Ok(range.collect());
    }
    let named = |is_it: &dyn Fn(&str) -> bool| {
        let found: Vec<_> =
            (0..entries.len()).filter(|&index| entries[index].name().is_some_and(is_it)).collect();
        Some(found).filter(|found| !found.is_empty())
    };
    let lower = which.to_lowercase();
    let is_quoted_part = |name: &str| name.split(['\'', '"']).any(|part| part.trim().to_lowercase() == lower);
    let found = named(&|name| name == which)
        .or_else(|| named(&|name| name.to_lowercase() == lower))
        .or_else(|| named(&is_quoted_part).filter(|_| !which.is_empty()));
    found.ok_or_else(|| {
        let error = Diagnostic::error(format!("there is no level `{which}`"));
        match nearest(which, entries.iter().filter_map(Entry::name))
            .filter(|_| which.contains(char::is_alphabetic))
        {
            Some(name) => error.help(format!("did you mean `{name}`?")),
            None => {
                error.help(format!("there are {}, numbered from 1", output::count(entries.len(), "level")))
            }
        }
    })
}

/// `3`, `3..7`, `3..` or `..7`, counted from 1 with both ends, as indices.
fn parse_range(which: &str, count: usize) -> Option<Range<usize>> {
    let number =
        |text: &str, default| if text.is_empty() { default } else { text.trim().parse::<usize>().ok() };
    let (first, last) = match which.split_once("..") {
        Some((first, last)) => (number(first, Some(1))?, number(last, Some(count))?),
        None => (number(which, None)?, number(which, None)?),
    };
    Some(first.checked_sub(1)?..last)
}

/// The puzzle in a file or, if there is no such file, the bundled game of that name.
pub fn load_game(game: &Path) -> Result<Puzzle, Failure> {
    load_game_from(game, &Disk)
}

/// As [`load_game`], with the files that it names read through `files`.
pub fn load_game_from(game: &Path, files: &dyn Files) -> Result<Puzzle, Failure> {
    let name = game.to_string_lossy();
    if !game.is_file()
        && let Some(puzzle) = Puzzle::bundled(&name)
    {
        return Ok(puzzle);
    }
    let text = read_text(game).map_err(|why| {
        let error = Diagnostic::error(format!("cannot read {name}: {why}"));
        let stem = game.file_stem().unwrap_or_default().to_string_lossy();
        match nearest(&stem, bundled::GAMES.iter().map(|&(name, _)| name)) {
            Some(bundled) => error.help(format!("the bundled game is called `{bundled}`")),
            None => error.help("give the path of a .pz file, or one of the names that `puzzlec games` lists"),
        }
    })?;
    Ok(Puzzle::load(&name, &text, files)?)
}

/// Finds the files that a puzzle names beside the file that names them.
pub struct Disk;

pub fn beside(file: &str, path: &str) -> PathBuf {
    Path::new(file).parent().unwrap_or(Path::new("")).join(path)
}

impl Files for Disk {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let path = beside(from, path);
        Ok((path.display().to_string(), read_text(&path).map_err(|error| error.to_string())?))
    }
}

/// The text of a file, or of standard input for `-`.
pub fn read_input(path: &Path) -> Result<String, Failure> {
    read_bytes(path).map(|bytes| decode(&bytes))
}

/// Like [`read_input`], but not decoded.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if path == "-" { read_all(io::stdin()) } else { File::open(path).and_then(read_all) };
    bytes.map_err(|why| Failure::new(format!("cannot read {}: {why}", display_name(path))))
}

pub fn display_name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read_all(File::open(path)?)?))
}

fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 16);
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
