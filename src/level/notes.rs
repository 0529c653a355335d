//! The text around a pack's maps, and which level each title belongs to.

/// The longest line of prose that passes for the title of a map further down.
const MAX_LOOSE_TITLE: usize = 60;

/// The fields that level collections commonly have. Others are told from rows like any prose.
const FIELDS: [&str; 14] = [
    "title",
    "name",
    "author",
    "collection",
    "set",
    "comment",
    "comments",
    "comment-end",
    "comment_end",
    "date",
    "copyright",
    "email",
    "homepage",
    "description",
];
const SOLUTION_HEADINGS: [&str; 5] = ["solution", "best solution", "saved game", "savegame", "snapshot"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note<'a> {
    /// After `;`.
    Comment(&'a str),
    /// After `Title:`.
    Title(&'a str),
    Prose(&'a str),
    /// Moves may follow.
    SolutionHeading,
    /// `Comment:` alone, which `Comment-End:` closes.
    OpenComment,
    /// Anything that never names a level.
    Other,
}

impl<'a> Note<'a> {
    /// The note on a trimmed line that says what it is.
    pub fn marked(text: &'a str) -> Option<Self> {
        if let Some(comment) = text.strip_prefix(';').or_else(|| text.strip_prefix("//")) {
            return Some(Self::Comment(comment.trim_start_matches(';').trim()));
        }
        if text.starts_with("::") {
            return Some(Self::Other);
        }
        if SOLUTION_HEADINGS.iter().any(|heading| starts_with_word(text, heading)) {
            return Some(Self::SolutionHeading);
        }
        let (key, value) = text.split_once(':')?;
        let field = FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(key.trim_end()))?;
        Some(match (field, value.trim()) {
            ("title" | "name", title) if !title.is_empty() => Self::Title(title),
            ("comment", "") => Self::OpenComment,
            _ => Self::Other,
        })
    }

    fn heading(&self) -> Option<&'a str> {
        match *self {
            Self::Comment(text) | Self::Prose(text) if text.contains(char::is_alphanumeric) => Some(text),
            _ => None,
        }
    }
}

pub fn starts_with_word(text: &str, word: &str) -> bool {
    let Some((start, rest)) = text.split_at_checked(word.len()) else { return false };
    start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric)
}

/// A line of a saved solution, perhaps in run-length notation.
pub fn is_moves(text: &str) -> bool {
    text.contains(char::is_alphabetic) && text.chars().all(|c| "lurdLURD0123456789()[]* ".contains(c))
}

/// The name that a level has so far.
#[derive(Default)]
pub struct Naming<'a> {
    name: Option<&'a str>,
    /// A quoted line under the name.
    subtitle: Option<&'a str>,
    /// It came from a `Title:` line that touches the map.
    is_firm: bool,
    /// It is a bare line right above the map.
    pub is_bare: bool,
}

impl Naming<'_> {
    pub fn text(&self) -> Option<String> {
        self.name.map(|name| self.subtitle.map_or_else(|| name.to_owned(), |more| format!("{name} {more}")))
    }
}

/// The notes between two maps, in paragraphs. Only the first and the last can name a level by position.
#[derive(Default)]
pub struct Gap<'a> {
    first: Paragraph<'a>,
    last: Option<Paragraph<'a>>,
    /// A `Title:` in neither of the two.
    middle_title: Option<&'a str>,
    ends_blank: bool,
}

#[derive(Default)]
struct Paragraph<'a> {
    titles: Vec<&'a str>,
    /// The first two lines that could be a name, or the last one if there are more, as in a file's header.
    headings: Vec<Note<'a>>,
    heading_count: usize,
    has_solution: bool,
}

impl<'a> Gap<'a> {
    pub fn blank(&mut self) {
        self.ends_blank = true;
    }

    pub fn push(&mut self, note: Note<'a>) {
        if std::mem::take(&mut self.ends_blank) {
            let ended = self.last.replace(Paragraph::default());
            self.middle_title = self.middle_title.or(ended.and_then(|ended| ended.titles.first().copied()));
        }
        self.last.as_mut().unwrap_or(&mut self.first).push(note);
    }

    /// Shares the titles out between the map above, if any, and the one below, whose name is returned.
    pub fn settle(mut self, above: Option<&mut Naming<'a>>, has_below: bool) -> Naming<'a> {
        let touches_below = has_below && !self.ends_blank;
        let mut loose_title = self.middle_title;
        if let Some(above) = above {
            let is_shared = self.last.is_none() && touches_below;
            self.first.name_above(above, is_shared);
            if let Some(last) = self.last.as_mut().filter(|_| !touches_below && above.name.is_none()) {
                above.name = loose_title.take().or_else(|| last.titles.pop());
            } else if above.name.is_none() {
                above.name = loose_title.take();
            }
        }
        let below = self.last.unwrap_or(self.first).name_below(touches_below);
        Naming { name: below.name.or(loose_title), ..below }
    }
}

impl<'a> Paragraph<'a> {
    fn push(&mut self, note: Note<'a>) {
        match note {
            Note::Title(title) if self.titles.len() < 2 => self.titles.push(title),
            Note::SolutionHeading => self.has_solution = true,
            Note::Prose(_) if self.has_solution => {}
            _ if note.heading().is_some() => {
                self.heading_count += 1;
                if self.heading_count > 2 {
                    self.headings.clear();
                }
                self.headings.push(note);
            }
            _ => {}
        }
    }

    /// For a paragraph that touches the map above, and also the one below if `is_shared`.
    fn name_above(&mut self, above: &mut Naming<'a>, is_shared: bool) {
        let is_for_below = is_shared && above.is_firm;
        if !self.titles.is_empty() && !is_for_below {
            *above = Naming { name: Some(self.titles.remove(0)), is_firm: true, ..Naming::default() };
        }
        if !is_shared {
            above.name = above.name.or(self.headings.first().and_then(Note::heading));
            *self = Self::default();
        }
    }

    fn name_below(self, touches: bool) -> Naming<'a> {
        if let Some(&title) = self.titles.last() {
            return Naming { name: Some(title), is_firm: touches, ..Naming::default() };
        }
        let heading = |index: usize| self.headings.get(index).and_then(Note::heading);
        let is_loose_title = |name: &&str| self.heading_count <= 2 && name.len() <= MAX_LOOSE_TITLE;
        Naming {
            name: heading(0).filter(|name| touches || is_loose_title(name)),
            subtitle: heading(1).filter(|more| more.starts_with(['\'', '"'])),
            is_firm: false,
            is_bare: touches && matches!(self.headings.last(), Some(Note::Prose(_))),
        }
    }
}
