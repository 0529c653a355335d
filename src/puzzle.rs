//! A loaded puzzle: its rules and its levels.

use std::sync::Arc;

use crate::bound::TableCache;
use crate::bundled;
use crate::check::{self, Files};
use crate::diagnostic::Diagnostic;
use crate::level::{self, Entry, Level, Settings, Shelf};
use crate::program::{LevelSource, Program};
use crate::rules::SharedRules;
use crate::source::{Place, SourceFile};

/// The checked rules of one game, with its own levels. Cloning is cheap.
///
/// ```
/// use puzzlec::{Instance, Outcome, Puzzle, SolveOptions};
///
/// let puzzle = Puzzle::bundled("sokoban").unwrap();
/// let pack = puzzle.read_pack("mine.xsb", "#@$ .#".into()).unwrap();
/// let instance = Instance::new(&puzzle, &pack[0].level().unwrap()).unwrap();
/// let report = instance.solve(instance.start(), &SolveOptions::default());
/// std::assert_matches!(report.outcome, Outcome::Solved(solution) if solution.cost == 2);
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) program: Arc<Program>,
    warnings: Arc<[Diagnostic]>,
    levels: Arc<[Entry]>,
    pub(crate) common: Arc<Common>,
}

/// What one level built and others may use.
#[derive(Debug, Default)]
pub(crate) struct Common {
    pub tables: TableCache,
    pub rules: SharedRules,
}

/// For a puzzle that names no file but the bundled games.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _from: &str, _path: &str) -> Result<(String, String), String> {
        Err("there are no files here".to_owned())
    }
}

impl Puzzle {
    /// Checks the `text` of the file called `name`. A failure lists every error and warning.
    pub fn load(name: &str, text: &str, files: &dyn Files) -> Result<Self, Vec<Diagnostic>> {
        let (program, warnings) = check::check(name, text, files)?;
        Self::of(program.into(), warnings, files)
    }

    pub(crate) fn of(
        program: Arc<Program>,
        mut warnings: Vec<Diagnostic>,
        files: &dyn Files,
    ) -> Result<Self, Vec<Diagnostic>> {
        match own_levels(&program, files) {
            Ok(levels) => {
                Ok(Self { program, warnings: warnings.into(), levels: levels.into(), common: Arc::default() })
            }
            Err(error) => {
                warnings.push(error);
                Err(warnings)
            }
        }
    }

    /// The bundled game of that name, such as `sokoban`.
    pub fn bundled(name: &str) -> Option<Self> {
        let text = bundled::game(name)?;
        Some(Self::load(&format!("{name}.pz"), text, &NoFiles).expect("the bundled games are tested"))
    }

    /// As its `puzzle` line gives it.
    pub fn title(&self) -> &str {
        &self.program.title
    }

    /// Whether it describes a contest's input, for [`judge`](crate::judge).
    pub fn has_judge(&self) -> bool {
        self.program.judge.is_some()
    }

    /// Likely slips, which do not keep the puzzle from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The levels in the puzzle's file and in the packs that it names.
    pub fn levels(&self) -> &[Entry] {
        &self.levels
    }

    /// Finds the levels in the `text` of a pack called `name`. It is an error if there is none.
    pub fn read_pack(&self, name: &str, text: String) -> Result<Vec<Entry>, Diagnostic> {
        level::read_pack(&Shelf::new(&self.program, SourceFile::new(name, text).into()))
    }

    /// The level as it stands in a pack, which [`Puzzle::read_pack`] reads back.
    pub fn write_level(&self, level: &Level) -> String {
        level::write(&self.program, level)
    }

    /// Reads texts of the form `P = V, ...`, for [`Level::with`]. Errors call them `origin`.
    pub fn settings(&self, origin: &str, texts: &[String]) -> Result<Settings, Diagnostic> {
        let mut settings = Settings::default();
        for text in texts {
            settings.read(&self.program, &Place::whole(origin, text))?;
        }
        Ok(settings)
    }
}

fn own_levels(program: &Arc<Program>, files: &dyn Files) -> Result<Vec<Entry>, Diagnostic> {
    let mut entries = Vec::new();
    // Levels are never inherited, so all the inline ones are in one file.
    let mut own_file = None;
    for (index, source) in program.levels.iter().enumerate() {
        match source {
            LevelSource::Inline { name, map, .. } => {
                let shelf =
                    own_file.get_or_insert_with(|| Shelf::new(program, program.sources.place(*map).file));
                entries.push(level::inline_entry(shelf, index, name.clone()));
            }
            LevelSource::Pack { path, span } => {
                let place = program.sources.place(*span);
                let unreadable =
                    |why| Diagnostic::error(format!("cannot read {path}: {why}")).at(place.clone(), "");
                let (name, text) = files.read(&place.file.name, path).map_err(unreadable)?;
                entries.extend(level::read_pack(&Shelf::new(program, SourceFile::new(name, text).into()))?);
            }
        }
    }
    Ok(entries)
}
