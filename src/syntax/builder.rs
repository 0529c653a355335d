//! What building any part of the tree needs: spans, children, and the first mistake.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::tree::{Name, Quoted};
use super::{MAX_CHAIN, MAX_DECLARATION_SIZE, Pair, Rule, mistakes, run_grammar};
use crate::diagnostic::Diagnostic;
use crate::source::{Place, SourceFile, Span};

/// Builds the tree of one declaration. Only its first mistake is kept, as the rest tend to follow from it.
pub struct Builder<'a> {
    pub file: &'a Arc<SourceFile>,
    index: u32,
    /// Where in the file the parsed text starts.
    offset: usize,
    height: Cell<usize>,
    /// Where the grammar gave up, if it did.
    pub stopped_at: Cell<Option<usize>>,
    /// What it found missing there, and in which construct.
    pub lacking: Cell<Option<(Rule, Rule)>>,
    mistake: RefCell<Option<Diagnostic>>,
}

impl<'a> Builder<'a> {
    /// For the first declaration at or after `offset`.
    pub fn for_next(file: &'a Arc<SourceFile>, index: u32, offset: usize) -> Self {
        let trivia = run_grammar(Rule::trivia, &file.text[offset..]).map_or(0, |pair| pair.as_span().end());
        Self::new(file, index, offset + trivia)
    }

    pub fn run_item(&self) -> Option<Pair<'a>> {
        self.run(Rule::item, &self.file.text[self.offset..])
    }

    pub fn new(file: &'a Arc<SourceFile>, index: u32, offset: usize) -> Self {
        Self {
            file,
            index,
            offset,
            height: 0.into(),
            stopped_at: None.into(),
            lacking: None.into(),
            mistake: None.into(),
        }
    }

    /// Parses the start of `text`, and notes what the grammar found missing.
    pub fn run<'t>(&self, rule: Rule, text: &'t str) -> Option<Pair<'t>> {
        let path = match parse_within_limit(rule, text) {
            Ok(path) => path,
            Err(message) => {
                let here = Place { file: self.file.clone(), range: self.offset..self.offset };
                self.report(Diagnostic::error(message).at(here, ""));
                return None;
            }
        };
        if let [_, .., missing] = &path[..] {
            self.stopped_at.set(Some(self.offset + missing.as_span().start()));
            self.lacking.set(Some((missing.as_rule(), mistakes::construct(&path))));
            self.report(mistakes::explain(self, &path));
        }
        path.into_iter().next()
    }

    pub fn report(&self, mistake: Diagnostic) {
        self.mistake.borrow_mut().get_or_insert(mistake);
    }

    pub fn is_broken(&self) -> bool {
        self.mistake.borrow().is_some()
    }

    pub fn into_mistake(self) -> Option<Diagnostic> {
        self.mistake.into_inner()
    }

    /// Where the declaration after `item` may start.
    pub fn resume_after(&self, item: &Pair) -> usize {
        match (self.stopped_at.get(), item.clone().into_inner().next()) {
            (Some(stop), Some(first)) => {
                mistakes::next_declaration(self.file, self.offset + first.as_span().start(), stop)
            }
            _ => self.offset + item.as_span().end(),
        }
    }

    /// From a pair's first token to its last, or to where the grammar gave up.
    pub fn span(&self, pair: &Pair) -> Span {
        let stop = self.stopped_at.get().unwrap_or(usize::MAX);
        let at = |position: usize| (self.offset + position).min(stop) as u32;
        Span {
            file: self.index,
            start: at(pair.as_span().start()),
            end: at(last_token(pair).as_span().end()),
        }
    }

    pub fn place(&self, pair: &Pair) -> Place {
        Place { file: self.file.clone(), range: self.span(pair).range() }
    }

    /// The empty span at the end of a pair.
    pub fn end(&self, pair: &Pair) -> Span {
        let span = self.span(pair);
        Span { start: span.end, ..span }
    }

    pub fn name(&self, token: &Pair) -> Name {
        Name { text: token.as_str().into(), span: self.span(token) }
    }

    /// The first name or word in `parent`.
    pub fn name_in(&self, parent: &Pair) -> Name {
        let found = child(parent, Rule::name).or_else(|| child(parent, Rule::word));
        found.map_or_else(|| Name { text: String::new(), span: self.end(parent) }, |name| self.name(&name))
    }

    pub fn quoted(&self, string: &Pair) -> Quoted {
        let text = string.clone().into_inner().filter_map(|part| literal_text(&part)).collect();
        Quoted { text, span: self.span(string) }
    }

    /// The first string in `parent`.
    pub fn quoted_in(&self, parent: &Pair) -> Quoted {
        let absent = || Quoted { text: String::new(), span: self.end(parent) };
        child(parent, Rule::string).map_or_else(absent, |string| self.quoted(&string))
    }

    /// Builds something `levels` higher up the tree, unless the tree would grow too high to walk.
    pub fn nested<T>(&self, levels: usize, pair: &Pair, build: impl FnOnce() -> T) -> Option<T> {
        let outer = self.height.get();
        if outer + levels > MAX_CHAIN {
            self.report(
                Diagnostic::error(format!(
                    "this goes past the limit of {MAX_CHAIN} chained operators or branches"
                ))
                .at(self.place(pair), "")
                .help("give parts of it names with `let` or `def`"),
            );
            return None;
        }
        self.height.set(outer + levels);
        let built = build();
        self.height.set(outer);
        Some(built)
    }
}

pub fn child<'t>(parent: &Pair<'t>, rule: Rule) -> Option<Pair<'t>> {
    children(parent, rule).next()
}

pub fn children<'t>(parent: &Pair<'t>, rule: Rule) -> impl Iterator<Item = Pair<'t>> + use<'t> {
    parent.clone().into_inner().filter(move |pair| pair.as_rule() == rule)
}

pub fn has(parent: &Pair, rule: Rule) -> bool {
    child(parent, rule).is_some()
}

/// Strings, texts and maps are single tokens, though they have parts.
pub fn is_token(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::string | Rule::text | Rule::map) || pair.clone().into_inner().is_empty()
}

pub fn first_token<'t>(pair: &Pair<'t>) -> Pair<'t> {
    let first = pair.clone().into_inner().next().filter(|_| !is_token(pair));
    first.map_or_else(|| pair.clone(), |first| first_token(&first))
}

fn last_token<'t>(pair: &Pair<'t>) -> Pair<'t> {
    let last = pair.clone().into_inner().next_back().filter(|_| !is_token(pair));
    last.map_or_else(|| pair.clone(), |last| last_token(&last))
}

/// What a part of a string or text stands for, unless it is interpolated.
pub fn literal_text<'t>(part: &Pair<'t>) -> Option<&'t str> {
    match part.as_rule() {
        Rule::plain | Rule::brace => Some(part.as_str()),
        Rule::escape => Some(&part.as_str()[1..]),
        _ => None,
    }
}

/// The root of the parse, then the pairs down to the first missing part if there is one. The grammar is
/// shown no more than a declaration may hold, so that a huge one costs nothing to refuse.
fn parse_within_limit(rule: Rule, text: &str) -> Result<Vec<Pair<'_>>, String> {
    /// A word that the limit cuts in two looks like a mistake just before it.
    const LONGEST_KEYWORD: usize = 16;
    let parse = |text| {
        // The grammar accepts any text, so only pest's own guard on the stack can refuse it.
        let mut path = vec![run_grammar(rule, text).ok_or("there is too little stack to read this")?];
        find_missing(&mut path);
        Ok(path)
    };
    let shown = &text[..text.floor_char_boundary(MAX_DECLARATION_SIZE)];
    let path: Vec<Pair> = parse(shown)?;
    let reached =
        if let [_, .., missing] = &path[..] { missing.as_span().start() } else { path[0].as_span().end() };
    if shown.len() == text.len() || reached + LONGEST_KEYWORD < shown.len() {
        Ok(path)
    } else if path[0].clone().into_inner().flatten().any(|pair| pair.as_rule() == Rule::map) {
        parse(text)
    } else {
        Err(format!("this declaration is longer than the limit of {} KB", MAX_DECLARATION_SIZE >> 10))
    }
}

/// Extends `path` down to the first pair that stands for something missing, if there is one.
fn find_missing(path: &mut Vec<Pair>) -> bool {
    let Some(last) = path.last().cloned() else { return false };
    mistakes::wanted(last.as_rule()).is_some()
        || last.into_inner().any(|inner| {
            path.push(inner);
            find_missing(path) || path.pop().is_none()
        })
}
