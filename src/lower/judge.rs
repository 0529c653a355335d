//! Runs a `judge` block over a contest's input.

use std::sync::Arc;

use super::control::Key;
use super::draw::Addition;
use super::value::Value;
use super::world::{Board, Setup};
use super::{Flow, Lowering, Stop, outside_moves};
use crate::diagnostic::Diagnostic;
use crate::ir::Val;
use crate::level::{Alphabet, Level, MAX_CELLS, Map};
use crate::program::{Expr, ExprKind, JudgeStmt, KindId, LocalId, Program, Setting};
use crate::source::{Place, SourceFile};

/// Cells are named before their map is read, so the block runs on a board this many cells each way.
const SIDE: i64 = MAX_CELLS as i64;
/// A glyph that no puzzle has, which stands for the ground.
const BLANK: char = '\0';

/// What a `judge` block has read so far.
pub struct Contest<'a> {
    /// The params that were read.
    pub settings: Vec<Setting>,
    size: (i64, i64),
    reading: Option<Reading<'a>>,
}

struct Reading<'a> {
    input: Arc<SourceFile>,
    alphabet: Alphabet,
    setup: &'a Arc<Setup>,
    map: Option<Arc<Map>>,
    additions: Vec<Addition>,
    ask: &'a mut dyn FnMut(Answer),
}

/// One `answer`: a level, and what to print once it is solved.
pub struct Answer {
    /// Many answers may wait at once, so they share it, and a blank one has no cells yet.
    map: Arc<Map>,
    settings: Vec<Setting>,
    pub additions: Vec<Addition>,
    pub within: Option<i64>,
    /// The block's own board and settings, and its locals as they were.
    setup: Arc<Setup>,
    frame: Vec<Value>,
    results: [LocalId; 2],
    texts: [Expr; 2],
}

pub fn judge(
    program: &Arc<Program>,
    settings: &[Setting],
    input: &str,
    ask: &mut dyn FnMut(Answer),
) -> Result<(), Diagnostic> {
    let block =
        program.judge.as_ref().ok_or_else(|| Diagnostic::error("this puzzle has no `judge` block"))?;
    let setup = Arc::new(Setup::new(program, Board::bare(SIDE, SIDE), settings.to_vec()));
    let (input, alphabet) = (SourceFile::new("input", input).into(), Alphabet::of(program));
    let reading = Reading { input, alphabet, setup: &setup, map: None, additions: Vec::new(), ask };
    let mut lowering = Lowering::new(&setup, None);
    lowering.contest = Some(Contest { settings: Vec::new(), size: (0, 0), reading: Some(reading) });
    outside_moves(lowering.block(block))
}

impl Answer {
    pub fn program(&self) -> &Arc<Program> {
        &self.setup.program
    }

    pub fn level(&self) -> Level {
        let mut map = Map::clone(&self.map);
        map.cells.resize(map.rows * map.cols, Some(BLANK));
        Level { map, settings: self.settings.clone(), ..Level::default() }
    }

    /// The line for a solution of that cost and text, or for none.
    pub fn line(&self, solution: Option<(u64, String)>) -> Result<String, Diagnostic> {
        let mut lowering = Lowering::new(&self.setup, None);
        let size = (self.map.rows as i64, self.map.cols as i64);
        lowering.contest = Some(Contest { settings: self.settings.clone(), size, reading: None });
        lowering.frame = self.frame.clone();
        let text = &self.texts[usize::from(solution.is_none())];
        if let Some((cost, moves)) = solution {
            lowering.bind(self.results[0], Value::Int(Val::Const(cost as i64)));
            lowering.bind(self.results[1], Value::text(moves));
        }
        let text = outside_moves(lowering.expr(text).and_then(|text| lowering.text_of(&text)))?;
        Ok(lowering.shown(&Value::Text(text)))
    }
}

impl<'a> Lowering<'a> {
    /// The board's rows and columns.
    pub fn size(&self) -> (i64, i64) {
        self.contest.as_ref().map_or((self.setup.board.rows, self.setup.board.cols), |contest| contest.size)
    }

    fn reading(&mut self) -> Flow<&mut Reading<'a>> {
        self.contest.as_mut().and_then(|contest| contest.reading.as_mut()).ok_or(Stop::Dead)
    }

    /// The input, and where in it the next token starts.
    fn unread(&mut self) -> Flow<(Arc<SourceFile>, usize)> {
        let (read, input) = (self.constant(self.flag(Key::INPUT)) as usize, self.reading()?.input.clone());
        let next = input.text.len() - input.text[read..].trim_start().len();
        Ok((input, next))
    }

    fn read_to(&mut self, offset: usize) {
        self.store.set(Key::INPUT, Value::Int(Val::Const(offset as i64)));
        // The input's length bounds how often this happens.
        self.forget_work();
    }

    pub fn has_more_input(&mut self) -> bool {
        self.unread().is_ok_and(|(input, next)| next < input.text.len())
    }

    fn bad_input(&self, file: Arc<SourceFile>, range: std::ops::Range<usize>, message: String) -> Stop {
        let end = file.text.trim_end().len();
        let place = Place { range: if range.is_empty() { end..end } else { range }, file };
        let error =
            Diagnostic::error(message).at(place, "").at(self.program.sources.place(self.span), "read here");
        Stop::Error(error.into())
    }

    pub fn judge_statement(&mut self, statement: &JudgeStmt) -> Flow<()> {
        match statement {
            JudgeStmt::Read(targets) => targets.iter().try_for_each(|target| self.read_into(target)),
            JudgeStmt::Map { blank, rows, cols } => {
                let span = self.span;
                let (rows, cols) = (self.int(rows)?, self.int(cols)?);
                self.span = span;
                self.read_map(*blank, self.constant(rows), self.constant(cols))
            }
            JudgeStmt::Answer { moves, solution, solved, within, unsolved } => {
                let span = self.span;
                let within =
                    within.as_ref().map(|most| self.int(most)).transpose()?.map(|most| self.constant(most));
                self.span = span;
                self.answer(within, [*moves, *solution], [solved.clone(), unsolved.clone()])
            }
        }
    }

    fn read_into(&mut self, target: &Expr) -> Flow<()> {
        self.span = target.span;
        let (input, next) = self.unread()?;
        let token = input.text[next..].split(char::is_whitespace).next().unwrap_or_default();
        let (range, name) = (next..next + token.len(), self.program.sources.text(target.span));
        let Ok(number) = token.parse::<i32>() else {
            let message = match token {
                "" => format!("the input ends before `{name}` is read"),
                _ => format!("expected an integer of 32 bits for `{name}`"),
            };
            return Err(self.bad_input(input, range, message));
        };
        self.read_to(range.end);
        match (&target.kind, &mut self.contest) {
            (&ExprKind::Param(param), Some(contest)) => {
                contest.settings.retain(|setting| setting.param != param);
                contest
                    .settings
                    .push(Setting { param, value: Expr { span: target.span, kind: ExprKind::Int(number) } });
            }
            (&ExprKind::Local(local), _) => {
                let number = Value::Int(Val::Const(number.into()));
                match self.frame.get(local) {
                    Some(&Value::Variable(key)) => self.store.set(key, number),
                    _ => {
                        let key = self.store.add_local(number);
                        self.bind(local, Value::Variable(key));
                    }
                }
            }
            _ => return Err(self.error("this cannot be read into")),
        }
        Ok(())
    }

    fn read_map(&mut self, blank: bool, rows: i64, cols: i64) -> Flow<()> {
        if rows < 1 || cols < 1 {
            return Err(self.error(format!("a map cannot be {rows} by {cols} cells")));
        }
        if rows * cols > MAX_CELLS as i64 {
            return Err(self.past_limit(format!("a map of {rows} by {cols} has more than {MAX_CELLS} cells")));
        }
        let cells = if blank { Vec::new() } else { self.read_glyphs((rows * cols) as usize)? };
        let map = Map { rows: rows as usize, cols: cols as usize, cells, ..Map::default() };
        self.reading()?.map = Some(map.into());
        self.contest.iter_mut().for_each(|contest| contest.size = (rows, cols));
        Ok(())
    }

    fn read_glyphs(&mut self, count: usize) -> Flow<Vec<Option<char>>> {
        let ((input, next), title) = (self.unread()?, &self.program.title);
        let (mut cells, mut end) = (Vec::new(), next);
        for (at, glyph) in input.text[next..].char_indices().filter(|(_, c)| !c.is_whitespace()).take(count) {
            end = next + at + glyph.len_utf8();
            if !self.reading()?.alphabet.is_cell(glyph) {
                return Err(self.bad_input(
                    input.clone(),
                    next + at..end,
                    format!("`{glyph}` is not a glyph of {title}"),
                ));
            }
            cells.push(Some(glyph));
        }
        if cells.len() < count {
            let message = format!("the input ends after {} of this map's {count} cells", cells.len());
            return Err(self.bad_input(input, end..end, message));
        }
        self.read_to(end);
        Ok(cells)
    }

    pub fn note_addition(&mut self, kind: KindId, value: Option<Value>, cell: Val) -> Flow<()> {
        let ((row, col), span) = (self.setup.board.place(self.constant(cell)), self.span);
        self.reading()?.additions.push(Addition { span, kind, value, row, col });
        Ok(())
    }

    fn answer(&mut self, within: Option<i64>, results: [LocalId; 2], texts: [Expr; 2]) -> Flow<()> {
        let Some(map) = self.reading()?.map.clone() else {
            return Err(self.error("there is no map yet: `read map` or `blank map` comes first"));
        };
        let frame = self.frame.iter().map(|local| match local {
            Value::Variable(key) => self.store.get(*key).clone(),
            value => value.clone(),
        });
        let frame = frame.collect();
        let read = self.contest.iter().flat_map(|contest| &contest.settings);
        let settings = read.chain(&self.setup.settings).cloned().collect();
        let reading = self.reading()?;
        let (setup, additions) = (reading.setup.clone(), std::mem::take(&mut reading.additions));
        (reading.ask)(Answer { map, settings, additions, within, setup, frame, results, texts });
        Ok(())
    }
}
