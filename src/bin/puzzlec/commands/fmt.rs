//! `puzzlec fmt`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use puzzlec::Diagnostic;
use tempfile::NamedTempFile;

use crate::exit::{Exit, Failure};
use crate::{input, output};

#[derive(clap::Args)]
pub struct Args {
    /// .pz files; `-` formats standard input to standard output
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let exits = args.files.iter().map(|path| format(path, args.check).unwrap_or_else(Failure::report));
    Ok(exits.fold(Exit::Done, Exit::max))
}

fn format(path: &Path, only_check: bool) -> Result<Exit, Failure> {
    let name = input::display_name(path);
    let text = read_exactly(path, &name)?;
    let formatted = puzzlec::format(&name, &text)?;
    let unwritable = |why: io::Error| Failure::new(format!("cannot write {name}: {why}"));
    if only_check && formatted != text {
        output::line(format!("{name} is not formatted"));
        return Ok(Exit::No);
    } else if !only_check && path == "-" {
        // This is the file itself, so none of it may be made printable.
        output::flush();
        io::stdout().write_all(formatted.as_bytes()).map_err(unwritable)?;
    } else if formatted != text {
        replace(path, &formatted).map_err(unwritable)?;
        output::line(format!("formatted {name}"));
    }
    Ok(Exit::Done)
}

/// Decoding must lose nothing, since the text is written back.
fn read_exactly(path: &Path, name: &str) -> Result<String, Failure> {
    String::from_utf8(input::read_bytes(path)?).map_err(|_| {
        Diagnostic::error(format!("{name} is not UTF-8, so it was left as it is"))
            .help("save it as UTF-8")
            .into()
    })
}

/// Puts the whole new text in the file's place, or leaves the old one. A link stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
