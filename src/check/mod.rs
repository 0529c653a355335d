//! From source text to a checked [`Program`].
//!
//! `load` parses a file and those it names, `merge` applies `override`, `resolve` binds every name,
//! `types` checks how values are used, and `lints` looks for likely slips.

pub mod builtins;
mod findings;
mod glyphs;
pub mod index;
mod lints;
mod load;
mod merge;
mod resolve;
mod types;

use std::sync::Arc;

use self::findings::Findings;
use self::index::{Index, Target};
use crate::diagnostic::Diagnostic;
use crate::program::{Program, Setting};
use crate::source::{Place, SourceFile};
use crate::syntax::{self, tree::Declaration};

/// Where the files that a puzzle names come from. The library itself reads none.
pub trait Files {
    /// The name and text of `path`, as written in the file named `from`; or why there is none.
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String>;
}

/// The program with its warnings, or all its errors and warnings.
pub type Checked = Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>>;

/// Checks the puzzle in `text`, which becomes file 0 of the program's sources.
pub fn check(name: &str, text: &str, files: &dyn Files) -> Checked {
    analyze(SourceFile::new(name, text), files).into_checked()
}

/// All that is known of a file, however wrong it is. With errors, the program is fit only for looking at.
pub struct Analysis {
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
    /// It holds only rules and defs, for other files to `use`.
    pub is_library: bool,
}

impl Analysis {
    pub fn into_checked(mut self) -> Checked {
        if self.is_library {
            let name = &self.program.sources.files[0].name;
            let error = Diagnostic::error(format!("{name} holds only rules and defs, and no puzzle"));
            self.diagnostics
                .push(error.help("name it in a puzzle's `use` line, and give that puzzle instead"));
        }
        let is_sound = self.diagnostics.iter().all(|diagnostic| diagnostic.is_warning);
        if is_sound { Ok((self.program, self.diagnostics)) } else { Err(self.diagnostics) }
    }
}

pub fn analyze(root: SourceFile, files: &dyn Files) -> Analysis {
    let loaded = load::load(root, files);
    let mut findings = Findings::after(&loaded);
    let merged = merge::merge(&loaded.modules, &mut findings);
    let (mut program, mut index) = resolve::resolve(merged, &mut findings);
    let own_links = loaded.links.iter().filter(|(path, _)| path.file == 0);
    index.references.extend(own_links.map(|&(path, file)| (path, Target::File(file))));
    let root = loaded.modules.last().map_or(&[][..], |module| &module.declarations);
    let is_library = !root.is_empty() && root.iter().all(Declaration::suits_a_library);
    if findings.all_was_read() {
        let reached = types::check(&program, &mut findings);
        if !is_library {
            let title = root.first().map(|first| first.keyword.span).unwrap_or_default();
            lints::check(&program, &reached, title, &mut findings);
        }
        program.coercions = reached.coercions;
    }
    Analysis { program, diagnostics: findings.finish(), index, is_library }
}

/// Reads `P = V, ...` from a pack or the command line. Errors point into `place`.
pub fn settings(program: &Program, place: &Place) -> Result<Vec<Setting>, Diagnostic> {
    let mut sources = program.sources.clone();
    sources.files.push(Arc::clone(&place.file));
    let written = syntax::parse_settings(place, program.sources.files.len() as u32)?;
    let mut findings = Findings::new(sources);
    let settings = resolve::settings(program, &written, false, &mut findings);
    types::check_settings(program, &settings, &mut findings);
    // The program does not hold the text of `place`, so what it keeps must point at the params.
    let settings = resolve::settings(program, &written, true, &mut findings);
    findings.finish().into_iter().next().map_or(Ok(settings), Err)
}
