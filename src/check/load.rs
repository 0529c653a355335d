//! Parses a file, the standard rules, and every file that `extends` and `use` lead to.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Files;
use crate::bundled;
use crate::diagnostic::{Diagnostic, nearest};
use crate::source::{SourceFile, Sources, Span};
use crate::syntax::tree::{Declaration, DeclarationKind, Quoted};
use crate::syntax::{self, MAX_FILE_SIZE};

/// The files of one puzzle, the standard rules among them. Sets of files are the bits of a `u64`.
const MAX_FILES: usize = 64;
pub const STANDARD_FILE: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The file being checked.
    Root,
    /// Gives all but its levels.
    Extended,
    /// Gives its rules and defs.
    Used,
    Standard,
}

pub struct Module {
    pub file: u32,
    pub role: Role,
    pub declarations: Vec<Declaration>,
    /// A bit for itself and for each file that it builds on, however indirectly.
    pub builds_on: u64,
}

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    /// Each comes after those that it builds on.
    pub modules: Vec<Module>,
    /// Each path after `extends` or `use`, with the file that it names.
    pub links: Vec<(Span, u32)>,
    pub errors: Vec<Diagnostic>,
    /// The code that has syntax errors.
    pub unread: Vec<Span>,
    /// Some file, or the end of one, could not be read at all.
    pub incomplete: bool,
}

pub fn load(root: SourceFile, files: &dyn Files) -> Loaded {
    let mut loader = Loader { files, loaded: Loaded::default() };
    let root = loader.add(root);
    let standard = loader.add(SourceFile::built_in("std.pz", bundled::STANDARD_RULES));
    loader.parse(standard, Role::Standard);
    loader.parse(root, Role::Root);
    loader.loaded
}

fn bundled_name(game: &str) -> String {
    format!("{}.pz (bundled)", game.trim_suffix(".pz"))
}

struct Loader<'a> {
    files: &'a dyn Files,
    loaded: Loaded,
}

impl Loader<'_> {
    fn add(&mut self, file: SourceFile) -> u32 {
        self.loaded.sources.files.push(Arc::new(file));
        self.loaded.sources.files.len() as u32 - 1
    }

    /// Returns the files that it builds on.
    fn parse(&mut self, file: u32, role: Role) -> u64 {
        let source = &self.loaded.sources.files[file as usize];
        let parsed = syntax::parse(source, file);
        self.loaded.incomplete |= parsed.stopped_early || parsed.declarations.iter().any(names_unknown_file);
        self.loaded.errors.extend(parsed.errors);
        self.loaded.unread.extend(parsed.unread);
        let mut builds_on = 1 << file;
        for (path, role) in named_files(&parsed.declarations, role) {
            builds_on |= self.follow(path, role).unwrap_or_else(|error| {
                self.loaded.errors.push(error);
                self.loaded.incomplete = true;
                0
            });
        }
        self.loaded.modules.push(Module { file, role, declarations: parsed.declarations, builds_on });
        builds_on
    }

    fn follow(&mut self, path: &Quoted, role: Role) -> Result<u64, Diagnostic> {
        let place = self.loaded.sources.place(path.span);
        let error = |message: String| Diagnostic::error(message).at(place.clone(), "");
        let file = self.find(&place.file, &path.text).map_err(|why| Diagnostic {
            help: nearest(&path.text, bundled::GAMES.iter().map(|game| game.0))
                .map(|game| format!("did you mean the bundled game `{game}`?")),
            ..error(format!("cannot read `{}`: {why}", path.text))
        })?;
        let sources = &self.loaded.sources.files;
        if let Some(known) = sources.iter().position(|known| is_same(known, &file)) {
            self.loaded.links.push((path.span, known as u32));
            let finished = self.loaded.modules.iter().find(|module| module.file as usize == known);
            return finished.map(|module| module.builds_on).ok_or_else(|| {
                error(format!("`{}` leads back to this file", path.text))
                    .help("files cannot extend or use each other in a circle")
            });
        }
        if sources.len() >= MAX_FILES {
            return Err(error(format!("this goes past the limit of {MAX_FILES} files in one puzzle")));
        }
        if sources.iter().map(|known| known.text.len()).sum::<usize>() > 2 * MAX_FILE_SIZE {
            return Err(error(format!(
                "this goes past the limit of {} MB of files in one puzzle",
                MAX_FILE_SIZE >> 19
            )));
        }
        let index = self.add(file);
        self.loaded.links.push((path.span, index));
        Ok(self.parse(index, role))
    }

    /// A game's bare name means the bundled game. With `.pz`, a file of that name comes first.
    fn find(&self, from: &SourceFile, path: &str) -> Result<SourceFile, String> {
        let game = bundled::game(path).map(|text| SourceFile::built_in(bundled_name(path), text));
        match game {
            Some(game) if from.bundled || !path.ends_with(".pz") => Ok(game),
            _ => match self.files.read(&from.name, path) {
                Ok((name, text)) => Ok(SourceFile::new(name, text)),
                Err(why) => game.ok_or(why),
            },
        }
    }
}

/// The extended file comes first, so that a file which is also used is loaded whole.
fn named_files(declarations: &[Declaration], role: Role) -> Vec<(&Quoted, Role)> {
    let whole = || declarations.iter().filter(|declaration| !declaration.broken);
    let extended = whole().find_map(|declaration| match &declaration.kind {
        DeclarationKind::Puzzle { extends: Some(path), .. } => {
            Some((path, if role == Role::Used { role } else { Role::Extended }))
        }
        _ => None,
    });
    let used = whole().filter_map(|declaration| match &declaration.kind {
        DeclarationKind::Use(path) => Some((path, Role::Used)),
        _ => None,
    });
    extended.into_iter().chain(used).collect()
}

fn names_unknown_file(declaration: &Declaration) -> bool {
    declaration.broken && matches!(declaration.kind, DeclarationKind::Puzzle { .. } | DeclarationKind::Use(_))
}

/// Two ways to one file may spell its path differently, as `lib/../a.pz` and `./a.pz` do.
fn is_same(a: &SourceFile, b: &SourceFile) -> bool {
    a.bundled == b.bundled && a.text == b.text && shortened(&a.name) == shortened(&b.name)
}

fn shortened(path: &str) -> PathBuf {
    let mut short = PathBuf::new();
    for part in Path::new(path).components().filter(|&part| part != Component::CurDir) {
        if part != Component::ParentDir || short.file_name().is_none() || !short.pop() {
            short.push(part);
        }
    }
    short
}
