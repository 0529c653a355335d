//! Splitting a pack into its levels.

use std::ops::Range;
use std::sync::Arc;

use super::entry::{Body, Entry, Shelf};
use super::line::{self, Line};
use super::notes::{self, Gap, Naming, Note};
use super::prose::{self, Neighbours};
use super::{MAX_FILE_BYTES, MAX_LEVELS, fenced, folded, run_length, xml};
use crate::diagnostic::Diagnostic;

/// The levels of a file, of which there is at least one.
pub fn read(shelf: &Arc<Shelf>) -> Result<Vec<Entry>, Diagnostic> {
    let (name, text) = (&shelf.file.name, &shelf.file.text);
    if text.len() > MAX_FILE_BYTES {
        return Err(Diagnostic::error(format!("{name} is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let entries = if xml::is_xml(text) { xml::read(shelf)? } else { Splitter::new(shelf).run() };
    match entries.len() {
        0 if text.contains('\0') => Err(Diagnostic::error(format!("{name} is not a text file"))
            .help("save it as UTF-8, or as UTF-16 with a byte-order mark")),
        0 => Err(Diagnostic::error(format!("{name} has no level of {}", shelf.program.title))
            .help(format!("a map is rows of the glyphs {}", shelf.alphabet.listing()))),
        1..=MAX_LEVELS => Ok(entries),
        _ => Err(Diagnostic::error(format!("{name} is over the limit of {MAX_LEVELS} levels"))),
    }
}

/// What a line is for.
#[derive(Clone, Copy, PartialEq)]
enum Role<'a> {
    Blank,
    Row,
    /// A whole map.
    Folded,
    Arrow,
    With,
    Note(Note<'a>),
    /// Prose or a mistyped row: its neighbours decide.
    Unclear,
}

/// The level whose lines are being gathered, or whose closing notes may still name it.
struct Draft<'a> {
    rows: Range<usize>,
    with: Vec<Range<usize>>,
    naming: Naming<'a>,
}

struct Splitter<'a> {
    shelf: &'a Arc<Shelf>,
    entries: Vec<Entry>,
    draft: Option<Draft<'a>>,
    gap: Gap<'a>,
    with: Vec<Range<usize>>,
    /// The line before this one.
    previous: (Role<'a>, &'a str),
    /// The last line that was not blank was `=>`.
    awaits_goal: bool,
    /// A `Comment:` block lasts up to this offset.
    comment_end: usize,
    has_comment_ends: bool,
}

impl<'a> Splitter<'a> {
    fn new(shelf: &'a Arc<Shelf>) -> Self {
        Self {
            shelf,
            entries: Vec::new(),
            draft: None,
            gap: Gap::default(),
            with: Vec::new(),
            previous: (Role::Blank, ""),
            awaits_goal: false,
            comment_end: 0,
            has_comment_ends: true,
        }
    }

    fn run(mut self) -> Vec<Entry> {
        let shelf = self.shelf;
        let text = &shelf.file.text;
        let mut lines =
            line::lines(text, 0..text.len()).map(|line| (role_alone(shelf, &line), line)).peekable();
        let mut last_row = None;
        while let Some((role, line)) = lines.next().filter(|_| self.entries.len() <= MAX_LEVELS) {
            let below = lines.peek().filter(|(role, _)| *role == Role::Row).map(|(_, line)| *line);
            let role = self.role_among(role, &line, last_row, below);
            self.take(role, &line);
            self.previous = (role, line.text);
            last_row = (role == Role::Row).then_some(line);
        }
        self.finish()
    }

    fn role_among(
        &self,
        role: Role<'a>,
        line: &Line<'a>,
        above: Option<Line<'a>>,
        below: Option<Line<'a>>,
    ) -> Role<'a> {
        let (alphabet, text) = (&self.shelf.alphabet, line.text.trim_start());
        let expects_title = self.draft.as_ref().is_some_and(|draft| draft.naming.is_bare);
        let around =
            Neighbours { above: above.map(|row| row.text), below: below.map(|row| row.text), expects_title };
        let is_alone = above.is_none() && below.is_none();
        let is_underline = matches!(self.previous.0, Role::Note(Note::Prose(_))) && text.starts_with('=');
        match role {
            _ if line.start < self.comment_end => Role::Note(Note::Other),
            Role::Blank if self.is_empty_row(line, above, below) => Role::Row,
            Role::Row | Role::Unclear if self.is_in_solution() && notes::is_moves(text) => {
                Role::Note(Note::SolutionHeading)
            }
            Role::Row if is_alone && prose::is_ruler(text) && alphabet.has_pieces => Role::Blank,
            Role::Unclear if is_underline && prose::is_ruler(text) => Role::Note(Note::Other),
            Role::Row | Role::Unclear
                if self.previous.0 == Role::Folded && folded::board(self.shelf, line).is_some() =>
            {
                Role::Folded
            }
            Role::Unclear if prose::is_mistyped_row(alphabet, text, around) => Role::Row,
            Role::Unclear => Role::Note(Note::Prose(text)),
            Role::Note(_) if text.starts_with(';') && prose::is_mistyped_comment(alphabet, text, around) => {
                Role::Row
            }
            _ => role,
        }
    }

    fn is_in_solution(&self) -> bool {
        self.previous.0 == Role::Note(Note::SolutionHeading)
    }

    /// Inside a fenced map, a line of open fences with no corners or of bare floor is all spaces.
    fn is_empty_row(&self, line: &Line, above: Option<Line>, below: Option<Line>) -> bool {
        let alphabet = &self.shelf.alphabet;
        let Some((above, below)) = above.zip(below).filter(|_| alphabet.is_fenced()) else { return false };
        match (fenced::has_cells(alphabet, &above), fenced::has_cells(alphabet, &below)) {
            (true, true) => true,
            (false, false) => line.trailing + 1 >= above.width() && above.text.trim_start().contains(' '),
            _ => false,
        }
    }

    fn take(&mut self, role: Role<'a>, line: &Line<'a>) {
        match role {
            Role::Blank => return self.gap.blank(),
            Role::Arrow => self.extend_or_start(self.draft.is_some(), line),
            Role::Row => self.extend_or_start(self.awaits_goal || self.previous.0 == Role::Row, line),
            Role::Folded => self.extend_or_start(self.awaits_goal, line),
            Role::With => self.with.push(line.skip(line.indent().len() + "with".len()).range()),
            Role::Note(Note::OpenComment) => self.open_comment(line),
            Role::Note(note) => self.gap.push(note),
            Role::Unclear => unreachable!("the neighbours have decided"),
        }
        self.awaits_goal = role == Role::Arrow;
    }

    fn extend_or_start(&mut self, extends: bool, line: &Line) {
        match &mut self.draft {
            Some(draft) if extends => {
                draft.rows.end = line.range().end;
                self.gap = Gap::default();
            }
            _ => self.start(line.range()),
        }
    }

    fn start(&mut self, rows: Range<usize>) {
        let naming = self.close(true);
        self.draft = Some(Draft { rows, with: std::mem::take(&mut self.with), naming });
    }

    /// Files the draft, and returns the name for the next.
    fn close(&mut self, has_next: bool) -> Naming<'a> {
        let next = std::mem::take(&mut self.gap)
            .settle(self.draft.as_mut().map(|draft| &mut draft.naming), has_next);
        if let Some(Draft { rows, with, naming }) = self.draft.take() {
            self.entries.push(Entry {
                shelf: self.shelf.clone(),
                name: naming.text(),
                body: Body::Text { rows, with },
            });
        }
        next
    }

    /// A block with no end of its own is just the one line.
    fn open_comment(&mut self, line: &Line) {
        self.gap.push(Note::Other);
        if !self.has_comment_ends {
            return;
        }
        let text = &self.shelf.file.text;
        let is_end = |line: &Line| {
            ["comment-end", "comment_end"]
                .iter()
                .any(|end| notes::starts_with_word(line.text.trim_start(), end))
        };
        let is_start = |line: &Line| Note::marked(line.text.trim_start()) == Some(Note::OpenComment);
        match line::lines(text, line.range().end..text.len()).find(|line| is_end(line) || is_start(line)) {
            Some(end) if is_end(&end) => self.comment_end = end.start,
            found => self.has_comment_ends = found.is_some(),
        }
    }

    fn finish(mut self) -> Vec<Entry> {
        // A `with` line that no map follows becomes a level with no map, and so an error.
        if let Some(with) = self.with.last() {
            self.start(with.end..with.end);
        }
        self.close(false);
        self.entries
    }
}

/// What a line is for, as far as it shows by itself.
fn role_alone<'a>(shelf: &Shelf, line: &Line<'a>) -> Role<'a> {
    let (alphabet, text) = (&shelf.alphabet, line.text.trim_start());
    let is_row = || {
        let is_glyph = |c| alphabet.knows(c) || alphabet.for_letter(c).is_some();
        text.chars().all(|c| alphabet.knows(c))
            || alphabet.is_xsb && text.contains(['#', '-', '_']) && text.chars().all(is_glyph)
    };
    let is_comment =
        text.starts_with(';') && !alphabet.knows(';') || text.starts_with("; ") && !alphabet.knows(' ');
    if text.is_empty() {
        Role::Blank
    } else if line.is_arrow() {
        Role::Arrow
    } else if !is_comment && !text.starts_with("//") && folded::is_whole(shelf, line) {
        Role::Folded
    } else if is_row() {
        Role::Row
    } else if is_with(shelf, text) {
        Role::With
    } else if let Some(note) = Note::marked(text) {
        Role::Note(note)
    } else if run_length::is_row(alphabet, text) {
        Role::Row
    } else {
        Role::Unclear
    }
}

/// `with NAME =`, or `with` and a `param`'s name however it goes on; not "with thanks to".
fn is_with(shelf: &Shelf, text: &str) -> bool {
    let Some(rest) = text.get("with".len()..).filter(|_| notes::starts_with_word(text, "with")) else {
        return false;
    };
    let rest = rest.trim_start();
    let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let name = &rest[..rest.len() - after_name.len()];
    after_name.trim_start().starts_with('=') || shelf.program.params.iter().any(|param| param.name == name)
}
