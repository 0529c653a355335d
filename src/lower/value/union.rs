//! `==` and `|`.

use std::collections::BTreeMap;

use super::{Item, Items, List, Repeats, Value};
use crate::ir::{FALSE, Val};
use crate::lower::{Flow, Lowering};

impl Lowering<'_> {
    pub fn equal(&mut self, a: Value, b: Value) -> Flow<Val> {
        if a.is_list() && b.is_list() {
            return self.equal_lists(&a, &b);
        }
        Ok(match (self.single(a)?, self.single(b)?) {
            (Value::Int(a), Value::Int(b)) | (Value::Bool(a), Value::Bool(b)) => self.graph.eq(a, b),
            (Value::Dir(a), Value::Dir(b)) => self.equal_dirs(a, b),
            (Value::Piece(a), Value::Piece(b)) => self.same_choice(&a, &b),
            (Value::Text(Some(a)), Value::Text(Some(b))) => self.same_choice(&a, &b),
            (Value::Text(_), Value::Text(_)) => {
                return Err(
                    self.past_limit("this compares text that depends on the position in too many ways")
                );
            }
            (a @ Value::Body(_), b @ Value::Body(_)) => self.equal_lists(&a, &b)?,
            (a, b) => {
                let (a, b) = (self.as_cell(a)?, self.as_cell(b)?);
                self.graph.eq(a, b)
            }
        })
    }

    pub fn same_choice<T: Ord>(&mut self, a: &[(Val, T)], b: &[(Val, T)]) -> Val {
        let in_b: BTreeMap<_, _> = b.iter().map(|(when, value)| (value, *when)).collect();
        let both = a.iter().filter_map(|(when, value)| Some(self.graph.and(*when, *in_b.get(value)?)));
        let both: Vec<_> = both.collect();
        self.graph.any(&both)
    }

    fn equal_lists(&mut self, a: &Value, b: &Value) -> Flow<Val> {
        let (a, b) = (self.items(a)?, self.items(b)?);
        let (count_a, count_b) = (self.count_items(&a), self.count_items(&b));
        let mut conditions = vec![self.graph.eq(count_a, count_b)];
        for (a, b) in self.packed(&a, usize::MAX)?.into_iter().zip(self.packed(&b, usize::MAX)?) {
            let equal = self.equal(a.value, b.value)?;
            conditions.push(self.graph.implies(a.present, equal));
        }
        Ok(self.graph.all(&conditions))
    }

    pub fn union(&mut self, a: &Value, b: &Value) -> Flow<Value> {
        let mut side = |value: &Value| match value {
            Value::Shifted(shifted) => Ok(List::Items(shifted.cells.clone())),
            _ => self.list(value),
        };
        let (a, b) = (side(a)?, side(b)?);
        if let (List::Tiles(kinds_a, tiles), List::Tiles(kinds_b, other)) = (&a, &b)
            && self.differs(tiles, other)? == FALSE
        {
            return Ok(Value::List(List::Tiles(kinds_a | kinds_b, tiles.clone())));
        }
        if matches!((&a, &b), (List::Cells(_), _) | (_, List::Cells(_))) {
            let (a, b) = (self.as_cell_set(&a)?, self.as_cell_set(&b)?);
            let words = a.iter().zip(b.iter()).map(|(&a, &b)| self.graph.or(a, b));
            return Ok(Value::List(List::Cells(words.collect())));
        }
        let (a, b) = (self.items(&Value::List(a))?, self.items(&Value::List(b))?);
        let both: Vec<_> = a.all.iter().chain(b.all.iter()).cloned().collect();
        self.limit_list(both.len())?;
        let items = if both.iter().all(|item| matches!(item.value, Value::Piece(_))) {
            return Ok(self.in_reading_order(&both).into());
        } else if both.iter().any(|item| matches!(item.value, Value::Cell(_))) {
            let mut cells = both;
            cells.iter_mut().for_each(|item| item.keys = item.value.scalar().into_iter().collect());
            self.without_repeats(cells, true)?
        } else {
            let in_order = [self.sorted(&a)?, self.sorted(&b)?].concat();
            self.without_repeats(in_order, false)?
        };
        Ok(Items::new(items, Repeats::Distinct).into())
    }

    /// Pieces as all the cells that they cover, in reading order. Anything else stays as it is.
    pub fn as_cell_list(&mut self, value: Value) -> Flow<Value> {
        let List::Items(items) = self.list(&value)? else { return Ok(value) };
        if !items.all.iter().any(|item| matches!(item.value, Value::Piece(_))) {
            return Ok(value);
        }
        let cells = self.footprint(Value::Body(items))?.cells;
        self.union(&cells.into(), &Items::default().into())
    }

    /// Keeps the first of equal elements. If `keyed`, any one of them will do.
    fn without_repeats(&mut self, items: Vec<Item>, keyed: bool) -> Flow<Vec<Item>> {
        let mut kept: Vec<Item> = Vec::new();
        // Constants are compared only with their equals, or long lists would take quadratic time.
        let (mut constants, mut others) = (BTreeMap::<i64, Vec<usize>>::new(), Vec::new());
        for mut item in items {
            self.spend()?;
            let constant = item.value.scalar().and_then(Val::constant);
            let rivals = match constant.map(|value| constants.entry(value).or_default()) {
                Some(equals) if keyed && others.is_empty() && !equals.is_empty() => {
                    kept[equals[0]].present = self.graph.or(kept[equals[0]].present, item.present);
                    continue;
                }
                Some(equals) => [&equals[..], &others].concat(),
                None => (0..kept.len()).collect(),
            };
            for rival in rivals {
                let equal = self.equal(kept[rival].value.clone(), item.value.clone())?;
                let taken = self.graph.and(kept[rival].present, equal);
                item.present = self.graph.and_not(item.present, taken);
            }
            constant.map_or(&mut others, |value| constants.entry(value).or_default()).push(kept.len());
            kept.push(item);
        }
        Ok(kept)
    }
}
