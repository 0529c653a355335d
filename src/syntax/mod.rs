//! From text to a syntax tree, by the grammar in `grammar/puzzle.pest`.

mod builder;
mod declarations;
mod expected;
mod expressions;
mod format;
mod mistakes;
mod slips;
mod statements;
mod tokens;
pub mod tree;

use std::sync::Arc;

use pest::Parser as _;

use self::builder::Builder;
pub use self::expected::{Expected, expected_after};
pub use self::format::format;
use self::grammar::{Grammar, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::{Place, SourceFile, Span};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/puzzle.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The size of a `.pz` file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;
/// The size of its declarations, not counting levels' maps.
const MAX_CODE_SIZE: usize = 2 << 20;
/// The size of one declaration in bytes, not counting a level's map.
const MAX_DECLARATION_SIZE: usize = 256 << 10;
/// Blocks and brackets inside one another. The grammar's `too_deep` enforces it.
const MAX_NESTING: usize = 48;
/// The height of the tree: chained operators and `else if`s, with all that they are nested in.
const MAX_CHAIN: usize = 200;
/// After this many, the rest of a file is not read.
const MAX_MISTAKES: usize = 20;

/// The words that open a declaration.
pub const DECLARATION_WORDS: [&str; 21] = [
    "puzzle", "use", "board", "tile", "piece", "fence", "glyph", "param", "var", "def", "rule", "move",
    "when", "start", "after", "goal", "endless", "level", "levels", "judge", "override",
];

/// The words that cannot be names.
pub const RESERVED_WORDS: [&str; 28] = [
    "and", "at", "break", "by", "else", "false", "for", "if", "in", "is", "let", "lose", "not", "on", "or",
    "pick", "remove", "repeat", "require", "return", "set", "spawn", "then", "true", "var", "where", "while",
    "win",
];

/// What could be read of a file, and its syntax errors.
#[derive(Debug, Default)]
pub struct Parsed {
    pub declarations: Vec<tree::Declaration>,
    pub errors: Vec<Diagnostic>,
    /// Each declaration with a mistake, with what was skipped after it.
    pub unread: Vec<Span>,
    /// The file is too large, or has too many mistakes, to be read to its end.
    pub stopped_early: bool,
    code_size: usize,
}

/// Reads a file whose spans will carry the number `index`. After a declaration with a mistake, it goes
/// on from the next line that opens another.
pub fn parse(file: &Arc<SourceFile>, index: u32) -> Parsed {
    let mut parsed = Parsed::default();
    let mut offset = 0;
    while offset < file.text.len() && !parsed.stopped_early {
        offset = parsed.read_declaration(file, index, offset).unwrap_or_else(|error| {
            parsed.errors.extend(error);
            parsed.stopped_early = true;
            offset
        });
    }
    parsed
}

impl Parsed {
    /// Returns where the next one may start; or, if reading must end here, any error that says why.
    fn read_declaration(
        &mut self,
        file: &Arc<SourceFile>,
        index: u32,
        offset: usize,
    ) -> Result<usize, Option<Diagnostic>> {
        self.check_limits(file)?;
        let builder = Builder::for_next(file, index, offset);
        let Some(item) = builder.run_item() else { return Err(builder.into_mistake()) };
        let declaration = builder.item(&item);
        self.code_size += declaration.as_ref().map_or(0, tree::Declaration::code_size);
        self.declarations.extend(declaration);
        let next = builder.resume_after(&item);
        let end = next.max(builder.stopped_at.get().unwrap_or(next));
        if let Some(mistake) = builder.into_mistake() {
            self.errors.push(mistake);
            self.unread.push(Span { file: index, start: offset as u32, end: end as u32 });
        }
        Ok(next)
    }

    fn check_limits(&self, file: &SourceFile) -> Result<(), Option<Diagnostic>> {
        let message = if file.text.len() > MAX_FILE_SIZE {
            format!("{} is larger than the limit of {} MB", file.name, MAX_FILE_SIZE >> 20)
        } else if self.code_size > MAX_CODE_SIZE {
            format!("{} has more than the limit of {} MB of code", file.name, MAX_CODE_SIZE >> 20)
        } else {
            return if self.errors.len() < MAX_MISTAKES { Ok(()) } else { Err(None) };
        };
        Err(Some(
            Diagnostic::error(message).help("keep large sets of levels in a pack: `levels \"pack.txt\"`"),
        ))
    }
}

/// Reads `P = V, ...`. The spans count from the start of `place.file`, as file number `index`.
pub fn parse_settings(place: &Place, index: u32) -> Result<Vec<tree::Setting>, Diagnostic> {
    let builder = Builder::new(&place.file, index, place.range.start);
    let settings = builder.run(Rule::settings, place.text()).map_or_default(|pair| builder.settings(&pair));
    builder.into_mistake().map_or(Ok(settings), Err)
}

fn run_grammar(rule: Rule, text: &str) -> Option<Pair<'_>> {
    Grammar::parse(rule, text).ok()?.next()
}
