//! Standard output and standard error. Whatever passes through here cannot send escape codes.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use puzzlec::{Diagnostic, printable};

use crate::exit::Exit;
use crate::progress;

/// Past this many diagnostics, each gets one line in place of a snippet.
const MAX_SNIPPETS: usize = 50;
const BUFFER_BYTES: usize = 1 << 16;

/// Results that wait for the next [`flush`]: a write for each would cost as much as a small level does.
static PENDING: Mutex<String> = Mutex::new(String::new());

/// Writes text to standard output. A long command calls [`flush`] when the user should see it.
pub fn print(text: &str) {
    let mut pending = PENDING.lock().unwrap_or_else(PoisonError::into_inner);
    push_printable(&mut pending, text);
    if pending.len() > BUFFER_BYTES {
        write_out(&mut pending);
    }
}

pub fn line(text: impl AsRef<str>) {
    print(text.as_ref());
    print("\n");
}

pub fn flush() {
    write_out(&mut PENDING.lock().unwrap_or_else(PoisonError::into_inner));
}

fn write_out(pending: &mut String) {
    if pending.is_empty() {
        return;
    }
    let mut stdout = io::stdout();
    match progress::suspend(|| stdout.write_all(pending.as_bytes()).and_then(|()| stdout.flush())) {
        Ok(()) => pending.clear(),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(Exit::Done as i32),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
            std::process::exit(Exit::Error as i32)
        }
    }
}

/// Writes a line to standard error.
pub fn note(text: impl AsRef<str>) {
    let mut safe = String::new();
    push_printable(&mut safe, text.as_ref());
    write_error(&safe);
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    static SHOWN: AtomicUsize = AtomicUsize::new(0);
    if SHOWN.fetch_add(1, Ordering::Relaxed) < MAX_SNIPPETS {
        let color =
            io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|flag| flag.is_empty());
        write_error(diagnostic.render(color).trim_end());
    } else {
        note(format!("{}: {diagnostic}", if diagnostic.is_warning { "warning" } else { "error" }));
    }
}

fn write_error(text: &str) {
    flush();
    // There is nowhere left to report a failure.
    let _ = progress::suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// Adds `text` to `out` with its lines and tabs, and nothing else that a terminal would obey.
fn push_printable(out: &mut String, text: &str) {
    for part in text.split_inclusive(['\n', '\t']) {
        let inner = part.trim_end_matches(['\n', '\t']);
        out.extend([&printable(inner), &part[inner.len()..]]);
    }
}

/// `1 move`, `2 moves`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Ends the process, without the time that freeing its memory would take.
pub fn exit(exit: Exit) -> ! {
    flush();
    std::process::exit(exit as i32)
}
