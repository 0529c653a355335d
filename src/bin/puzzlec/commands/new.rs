//! `puzzlec new`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use puzzlec::{Level, Puzzle};

use crate::exit::{Exit, Failure};
use crate::{input, output};

/// A small game that shows each kind of declaration. It follows the `puzzle` line.
const STARTER: &str = include_str!("starter.pz");

#[derive(clap::Args)]
pub struct Args {
    /// The file to write; `.pz` is added if it is missing
    name: PathBuf,
    /// Make it a variant of this .pz file or bundled game
    #[arg(long, value_name = "GAME")]
    from: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let is_named = args.name.extension().is_some_and(|extension| extension == "pz");
    let path = if is_named { args.name.clone() } else { args.name.with_added_extension("pz") };
    let Some(stem) = path.file_stem() else { return Err(Failure::new("the new file needs a name")) };
    let header = format!("puzzle {}", quoted(&title(&stem.to_string_lossy())));
    let text = match &args.from {
        Some(game) => variant(&header, game, &path)?,
        None => format!("{header}\n{}", STARTER.split_once('\n').map_or_default(|(_, rest)| rest)),
    };
    File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
        |error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::new(format!("{} exists already, and is left as it is", path.display()))
            }
            _ => Failure::new(format!("cannot write {}: {error}", path.display())),
        },
    )?;
    output::line(format!("Wrote {0}. Try `puzzlec solve {0} --show`.", path.display()));
    Ok(Exit::Done)
}

/// `ice-cave` becomes `Ice cave`.
fn title(stem: &str) -> String {
    let mut letters = stem.chars().map(|c| if c == '-' || c == '_' || c.is_control() { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "\\{"))
}

fn variant(header: &str, game: &Path, path: &Path) -> Result<String, Failure> {
    let puzzle = input::load_game(game)?;
    let parent = if game.is_file() { path_from(path, game) } else { game.display().to_string() };
    let level = puzzle.levels().iter().find_map(|entry| entry.level().ok());
    Ok(format!(
        "{header} extends {}\n\n\
        // Everything but the levels is inherited. Add declarations here, or put `override` before\n\
        // one to replace the inherited one of that name.\n{}",
        quoted(&parent),
        level.map_or_default(|level| inline_level(&puzzle, level)),
    ))
}

/// The way to `target` from the folder that `file` will be in.
fn path_from(file: &Path, target: &Path) -> String {
    let folder = Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
    let Some((folder, target)) = folder.zip(target.canonicalize().ok()) else {
        return target.display().to_string();
    };
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(target.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}

fn inline_level(puzzle: &Puzzle, mut level: Level) -> String {
    let name = quoted(&level.name.take().unwrap_or_else(|| "First".to_owned()));
    let text = puzzle.write_level(&level);
    let settings: Vec<_> = text.lines().map_while(|line| line.strip_prefix("with ")).collect();
    let with = if settings.is_empty() { String::new() } else { format!(" with {}", settings.join(", ")) };
    let rows: String = text.lines().skip(settings.len()).map(|row| format!("  {row}\n")).collect();
    format!("\nlevel {name}{with} \"\"\"\n{rows}  \"\"\"\n")
}
