//! How values are written, and what can be done with text.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::zip::MOST_TEXTS;
use super::{Choice, Dir, Text, Value};
use crate::ir::{FALSE, TRUE, Val};
use crate::lower::world::Offset;
use crate::lower::{Few, Flow, Lowering, limits};

fn direction_name(offset: Offset) -> String {
    let name = match offset {
        (0, 0) => "stay",
        (-1, 0) => "up",
        (1, 0) => "down",
        (0, -1) => "left",
        (0, 1) => "right",
        (-1, -1) => "up-left",
        (-1, 1) => "up-right",
        (1, -1) => "down-left",
        (1, 1) => "down-right",
        (row, col) => return format!("({row},{col})"),
    };
    name.to_owned()
}

impl Lowering<'_> {
    /// A value as it is written, if that is the same in every position.
    pub fn known_text(&self, value: &Value) -> Option<String> {
        Some(match value {
            Value::Int(value) => value.constant()?.to_string(),
            Value::Bool(value) => (value.constant()? != 0).to_string(),
            Value::Dir(dir) => direction_name(dir.constant()?),
            Value::Cell(cell) => self.setup.board.name(cell.constant()?),
            Value::Shifted(shifted) => self.setup.board.name(shifted.first.constant()?),
            Value::Text(Some(texts)) if texts.len() == 1 => texts[0].1.to_string(),
            Value::Piece(piece) if self.layout.is_none() => self.piece_name(piece[0].1),
            _ => return None,
        })
    }

    /// For a message, which is only shown when every value is known.
    pub fn shown(&self, value: &Value) -> String {
        self.known_text(value).unwrap_or_else(|| value.description().to_owned())
    }

    pub fn text_of(&mut self, value: &Value) -> Flow<Text> {
        if let Some(text) = self.known_text(value) {
            return Ok(Some([(TRUE, text.into())].into()));
        }
        let cases = match *value {
            Value::Text(ref text) => return Ok(text.clone()),
            Value::Int(int) => {
                self.cases(int).map(|cases| cases.into_iter().map(|(w, n)| (w, n.to_string())).collect())
            }
            Value::Bool(holds) => {
                Some(vec![(holds, true.to_string()), (self.graph.not(holds), false.to_string())])
            }
            Value::Dir(dir) => self.direction_cases(dir).map(|cases| {
                cases.into_iter().map(|(when, offset)| (when, direction_name(offset))).collect()
            }),
            Value::List(_) | Value::Kind(_) | Value::Pieces | Value::Body(_) => {
                let items = self.items(value)?;
                if !items.is_in_order() || items.all.iter().any(|item| item.present != TRUE) {
                    return Ok(None);
                }
                let elements: Vec<_> = items.all.iter().map(|item| item.value.clone()).collect();
                return self.joined(&elements, ",");
            }
            _ => None,
        };
        Ok(cases.and_then(|cases| self.alternatives(cases)))
    }

    /// Each value that a number may have, with its condition, unless there are many.
    fn cases(&mut self, value: Val) -> Option<Vec<(Val, i64)>> {
        let range = self.graph.range(value);
        let cases = (range.count() <= MOST_TEXTS as u64).then_some(range.lo..=range.hi)?;
        Some(cases.map(|one| (self.graph.eq(value, one), one)).filter(|(when, _)| *when != FALSE).collect())
    }

    pub fn direction_cases(&mut self, dir: Dir) -> Option<Vec<(Val, Offset)>> {
        let (rows, cols) = (self.cases(dir.row)?, self.cases(dir.col)?);
        let pairs = rows.iter().flat_map(|row| cols.iter().map(move |col| (row, col)));
        let pairs = (rows.len() * cols.len() <= MOST_TEXTS).then_some(pairs)?;
        let cases = pairs.map(|(row, col)| (self.graph.and(row.0, col.0), (row.1, col.1)));
        Some(cases.filter(|(when, _)| *when != FALSE).collect())
    }

    fn alternatives(&mut self, cases: Vec<(Val, String)>) -> Text {
        let mut texts = BTreeMap::new();
        for (when, text) in cases.into_iter().filter(|(when, _)| *when != FALSE) {
            let earlier = texts.entry(text).or_insert(FALSE);
            *earlier = self.graph.or(*earlier, when);
        }
        let few = (1..=MOST_TEXTS).contains(&texts.len());
        few.then(|| texts.into_iter().map(|(text, when)| (when, text.into())).collect())
    }

    pub fn joined(&mut self, parts: &[Value], separator: &str) -> Flow<Text> {
        let known = parts.iter().map(|part| self.known_text(part)).collect::<Option<Few<_>>>();
        if let Some(known) =
            known.filter(|known| known.iter().map(String::len).sum::<usize>() <= limits::TEXT)
        {
            return Ok(Some([(TRUE, known.join(separator).into())].into()));
        }
        let mut joined = vec![(TRUE, String::new())];
        for (place, part) in parts.iter().enumerate() {
            let Some(texts) = self.text_of(part)?.filter(|texts| texts.len() * joined.len() <= MOST_TEXTS)
            else {
                return Ok(None);
            };
            let separator = if place > 0 { separator } else { "" };
            let starts = std::mem::take(&mut joined);
            for (start, &(also, ref end)) in
                starts.iter().flat_map(|start| texts.iter().map(move |end| (start, end)))
            {
                if start.1.len() + end.len() > limits::TEXT {
                    return Err(self.past_limit(format!("this text is longer than {} bytes", limits::TEXT)));
                }
                joined.push((self.graph.and(start.0, also), [&start.1, separator, end].concat()));
            }
        }
        Ok(self.alternatives(joined))
    }

    pub fn upper(&mut self, text: &Value) -> Flow<Value> {
        let texts = self.text_of(text)?;
        let upper =
            texts.map(|texts| texts.iter().map(|(when, text)| (*when, text.to_uppercase())).collect());
        Ok(Value::Text(upper.and_then(|upper| self.alternatives(upper))))
    }

    pub fn letter(&mut self, texts: Option<Choice<Arc<str>>>, index: Val) -> Flow<Value> {
        let Some(texts) = texts else { return Ok(Value::Text(None)) };
        let mut letters = Vec::new();
        for (when, text) in texts.iter() {
            let Some(index) = self.when(*when, |this| this.index_within(index, text.chars().count()))? else {
                continue;
            };
            let range = self.graph.range(index);
            for (letter, place) in text.chars().zip(0..=range.hi).skip(range.lo as usize) {
                let here = self.graph.eq(index, place);
                letters.push((self.graph.and(*when, here), letter.to_string()));
            }
        }
        Ok(Value::Text(self.alternatives(letters)))
    }
}
