//! From source text to a checked [`Program`].

use crate::diagnostic::Diagnostic;
use crate::program::{Program, Setting};

/// Where the files that a puzzle names come from. The library itself reads none.
pub trait Files {
    /// The name and text of `path`, as written in the file named `from`; or why there is none.
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String>;
}

/// The program with its warnings, or all its errors and warnings.
pub fn check(
    _name: &str,
    _text: &str,
    _files: &dyn Files,
) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
    todo!("SCAFFOLD")
}

/// Reads `P = V, ...` from a pack or the command line. Errors point into `place`.
pub fn settings(_program: &Program, _place: &crate::source::Place) -> Result<Vec<Setting>, Diagnostic> {
    todo!("SCAFFOLD")
}
