//! One version of the text in the editor, and what the editor asks of it.

use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::offsets::{Offsets, TextRange};
use super::to_js;
use crate::editor::{CompletionKind, Document, Edit, Stroke};
use crate::program::LevelSource;
use crate::{Diagnostic, Files, Level, Place, Puzzle, scene};

const FILE_NAME: &str = "playground.pz";
const MOST_LEVELS: usize = 1000;
const MOST_PROBLEMS: usize = 100;

struct OneFile;

impl Files for OneFile {
    fn read(&self, _from: &str, _path: &str) -> Result<(String, String), String> {
        Err("the playground has only this file and the bundled games".into())
    }
}

/// A checked text. Cloning is cheap.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Source {
    document: Rc<Document>,
    offsets: Rc<Offsets>,
}

#[derive(Serialize, Tsify)]
pub struct Outline {
    problems: Vec<Problem>,
    /// Absent if the rules have an error.
    puzzle: Option<PuzzleOutline>,
}

#[derive(Serialize, Tsify)]
pub struct PuzzleOutline {
    title: String,
    levels: Vec<LevelOutline>,
}

#[derive(Serialize, Tsify)]
pub struct LevelOutline {
    name: Option<String>,
    /// From the word `level` to the quotes that open its map.
    heading: TextRange,
    map: TextRange,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    range: TextRange,
    line: usize,
    is_warning: bool,
    message: String,
    /// Its help, and the other places that it is about.
    notes: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Suggestions {
    from: usize,
    items: Vec<Suggestion>,
}

#[derive(Serialize, Tsify)]
pub struct Suggestion {
    label: String,
    kind: String,
    code: String,
    comment: String,
}

#[derive(Serialize, Tsify)]
pub struct Description {
    range: TextRange,
    code: String,
    comment: String,
}

/// An edit of the text, or why there is none.
#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum Change {
    Made { from: usize, to: usize, insert: String },
    Refused { refusal: String },
}

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Self {
        Self { document: Document::new(FILE_NAME, text, &OneFile).into(), offsets: Offsets::of(text).into() }
    }

    pub fn outline(&self) -> Ts<Outline> {
        let puzzle = self.document.puzzle();
        let more: Vec<_> = puzzle
            .into_iter()
            .flat_map(|puzzle| scene::warnings(puzzle).into_iter().chain(surplus(puzzle)))
            .collect();
        let diagnostics = more.iter().chain(self.document.diagnostics()).take(MOST_PROBLEMS);
        to_js(Outline {
            problems: diagnostics.map(|found| self.problem(found)).collect(),
            puzzle: puzzle.map(|puzzle| self.outline_of(puzzle)),
        })
    }

    pub fn complete(&self, at: usize) -> Ts<Suggestions> {
        let found = self.document.completions(self.offsets.bytes(at));
        let items = found.items.into_iter().map(|item| Suggestion {
            label: item.label,
            kind: icon(item.kind).into(),
            code: item.code,
            comment: item.comment,
        });
        to_js(Suggestions { from: self.offsets.range(&found.range).from, items: items.collect() })
    }

    pub fn describe(&self, at: usize) -> Option<Ts<Description>> {
        let hover = self.document.hover(self.offsets.bytes(at))?;
        let range = self.offsets.range(&hover.range);
        Some(to_js(Description { range, code: hover.code, comment: hover.comment }))
    }

    /// Where the name at `at` is declared, if that is in this text.
    pub fn definition(&self, at: usize) -> Option<Ts<TextRange>> {
        self.own_range(&self.document.definition(self.offsets.bytes(at))?).map(to_js)
    }

    pub fn format(&self) -> Ts<Change> {
        let text = &self.document.file().text;
        let formatted = crate::format(FILE_NAME, text).map_err(|mut errors| errors.remove(0));
        self.change(formatted.map(|formatted| Edit { range: 0..text.len(), text: formatted }))
    }

    pub fn paint(
        &self,
        level: usize,
        on_goal: bool,
        strokes: Vec<Ts<Stroke>>,
    ) -> Result<Ts<Change>, JsError> {
        let strokes = strokes.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
        Ok(self.change(self.document.paint(level, on_goal, &strokes, &OneFile)))
    }

    #[wasm_bindgen(js_name = copyLevel)]
    pub fn copy_level(&self, level: usize) -> Ts<Change> {
        self.change(self.document.copy_level(level))
    }
}

impl Source {
    pub(super) fn document(&self) -> &Document {
        &self.document
    }

    pub(super) fn level(&self, index: usize) -> Result<(&Puzzle, Level), Diagnostic> {
        let found = self.document.puzzle().and_then(|puzzle| Some((puzzle, puzzle.levels().get(index)?)));
        let (puzzle, entry) = found.ok_or_else(|| Diagnostic::error("there is no such level"))?;
        Ok((puzzle, entry.level()?))
    }

    pub(super) fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let range = self.document.range_of(diagnostic);
        let is_elsewhere = |place: &Place| self.own_range(place).is_none() || place.range != range;
        let others =
            diagnostic.labels.iter().filter(|(place, caption)| !caption.is_empty() && is_elsewhere(place));
        let others = others.map(|(place, caption)| format!("{}: {caption}", self.whereabouts(place)));
        Problem {
            line: self.document.file().line_of(range.start) + 1,
            is_warning: diagnostic.is_warning,
            message: diagnostic.message.clone(),
            notes: diagnostic.help.iter().cloned().chain(others).collect(),
            range: self.offsets.range(&range),
        }
    }

    /// `None` for a place in a bundled file.
    pub(super) fn own_range(&self, place: &Place) -> Option<TextRange> {
        Arc::ptr_eq(&place.file, self.document.file()).then(|| self.offsets.range(&place.range))
    }

    /// `line 12`, or `balls.pz:12` in a bundled file.
    pub(super) fn whereabouts(&self, place: &Place) -> String {
        match self.own_range(place) {
            Some(_) => format!("line {}", place.line()),
            None => format!("{}:{}", place.file.name, place.line()),
        }
    }

    fn outline_of(&self, puzzle: &Puzzle) -> PuzzleOutline {
        let levels = puzzle.program.levels.iter().take(MOST_LEVELS).filter_map(|level| {
            let LevelSource::Inline { name, span, map, .. } = level else { return None };
            let heading = self.offsets.range(&(span.start as usize..map.start as usize));
            Some(LevelOutline { name: name.clone(), heading, map: self.offsets.range(&map.range()) })
        });
        PuzzleOutline { title: puzzle.title().into(), levels: levels.collect() }
    }

    fn change(&self, edit: Result<Edit, Diagnostic>) -> Ts<Change> {
        to_js(match edit {
            Ok(edit) => {
                let TextRange { from, to } = self.offsets.range(&edit.range);
                Change::Made { from, to, insert: edit.text }
            }
            Err(error) => Change::Refused { refusal: error.to_string() },
        })
    }
}

fn surplus(puzzle: &Puzzle) -> Option<Diagnostic> {
    let (LevelSource::Inline { span, .. } | LevelSource::Pack { span, .. }) =
        puzzle.program.levels.get(MOST_LEVELS)?;
    let warning = Diagnostic::warning(format!("the playground shows only the first {MOST_LEVELS} levels"));
    Some(warning.at(puzzle.program.sources.place(*span), "").help("`puzzlec solve` takes them all"))
}

/// CodeMirror's name for it.
fn icon(kind: CompletionKind) -> &'static str {
    match kind {
        CompletionKind::Keyword => "keyword",
        CompletionKind::Kind => "class",
        CompletionKind::Constant => "constant",
        CompletionKind::Variable => "variable",
        CompletionKind::Field => "property",
        CompletionKind::Function => "function",
        CompletionKind::Rule => "method",
    }
}
