//! What an editor asks of a `.pz` file, however half-typed. All positions are byte offsets in its text.
//!
//! ```
//! use puzzlec::{NoFiles, editor::Document};
//!
//! let text = "tile floor \".\"\npiece hero \"@\"\nmove go(d in dirs) { wal";
//! let document = Document::new("maze.pz", text, &NoFiles);
//! assert_eq!(document.diagnostics()[0].message, "this `{` is never closed");
//! assert!(document.completions(text.len()).items.iter().any(|item| item.label == "walk"));
//! ```

mod completion;
mod hover;
mod levels;
mod painting;

use std::ops::Range;
use std::sync::Arc;

pub use self::completion::{Completion, CompletionKind, Completions};
pub use self::hover::Hover;
pub use self::levels::{Assessment, OwnLevel};
pub use self::painting::{Edit, Stroke};
use crate::check::index::{Index, Target};
use crate::check::{self, Analysis, Files};
use crate::diagnostic::Diagnostic;
use crate::program::Program;
use crate::puzzle::Puzzle;
use crate::source::{Place, SourceFile, Span};

/// One version of a file, checked. Make a new one after each edit.
pub struct Document {
    program: Arc<Program>,
    index: Index,
    diagnostics: Vec<Diagnostic>,
    puzzle: Option<Puzzle>,
    levels: Vec<OwnLevel>,
}

impl Document {
    /// Checks the `text` of the file called `name`, and reads the maps in it. It solves nothing.
    pub fn new(name: &str, text: &str, files: &dyn Files) -> Self {
        let Analysis { program, diagnostics, index, is_library } =
            check::analyze(SourceFile::new(name, text), files);
        let mut document =
            Self { program: program.into(), index, diagnostics, puzzle: None, levels: Vec::new() };
        if !is_library && document.diagnostics.iter().all(|diagnostic| diagnostic.is_warning) {
            match Puzzle::of(document.program.clone(), document.diagnostics.clone(), files) {
                Ok(puzzle) => document.read_levels(puzzle),
                Err(diagnostics) => document.diagnostics = diagnostics,
            }
        }
        document
    }

    /// The text that it is about.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.program.sources.files[0]
    }

    /// Every error and warning that needs no search. Some may lie in other files: see [`Self::range_of`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The puzzle, unless its rules have an error.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.puzzle.as_ref()
    }

    /// The levels drawn in this file that have no error.
    pub fn levels(&self) -> &[OwnLevel] {
        &self.levels
    }

    /// Where in this file to show a diagnostic: at its first place here, or else at the path of the
    /// file that it is in, or else at the start.
    pub fn range_of(&self, diagnostic: &Diagnostic) -> Range<usize> {
        let places = || diagnostic.labels.iter().map(|(place, _)| place);
        let own =
            places().find(|place| Arc::ptr_eq(&place.file, self.file())).map(|place| place.range.clone());
        let leads_there = |target: &Target| match *target {
            Target::File(file) => {
                places().any(|place| Arc::ptr_eq(&place.file, &self.program.sources.files[file as usize]))
            }
            _ => false,
        };
        let path = || {
            self.index.references.iter().find(|(_, target)| leads_there(target)).map(|(span, _)| span.range())
        };
        own.or_else(path).unwrap_or(0..0)
    }

    /// Where the name or path at `offset` is declared, which may be in another file or a bundled one.
    pub fn definition(&self, offset: usize) -> Option<Place> {
        let span = match self.reference_at(offset)?.1 {
            Target::Declared(span) | Target::Local(span) => span,
            Target::File(file) => Span { file, start: 0, end: 0 },
            Target::Provided { .. } => return None,
        };
        Some(self.program.sources.place(span))
    }

    /// A cursor just after a name is still on it.
    fn reference_at(&self, offset: usize) -> Option<(Span, Target)> {
        let touching =
            self.index.references.iter().filter(|(span, _)| span.start < span.end && span.touches(offset));
        touching.max_by_key(|(span, _)| span.start).copied()
    }
}
