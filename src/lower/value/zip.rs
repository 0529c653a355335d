//! Lines up two values of one type, number by number. Branches, loops and tests for change all use it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::order::key;
use super::{Choice, Dir, Item, Items, List, Repeats, Shifted, Value};
use crate::ir::{FALSE, Graph, TRUE, Val};
use crate::lower::{Flow, Lowering};

/// The most alternatives that a text keeps.
pub(super) const MOST_TEXTS: usize = 256;
/// Longer lists of cells line up cell by cell, which cannot grow past the board.
const SHORT_LIST: usize = 8;

pub type Join<'j> = &'j mut dyn FnMut(&mut Graph, Val, Val) -> Val;

impl Items {
    /// Whether its elements are distinct pieces or cells, of which there are only so many.
    pub fn has_identity(&self) -> bool {
        let is_place = |item: &Item| matches!(item.value, Value::Piece(_) | Value::Cell(_));
        self.repeats != Repeats::Any && self.all.iter().all(is_place)
    }
}

impl Lowering<'_> {
    pub fn select(&mut self, when: Val, then: Value, otherwise: Value) -> Flow<Value> {
        self.zip(&then, &otherwise, &mut |graph, then, otherwise| graph.select(when, then, otherwise))
    }

    pub fn differs(&mut self, a: &Value, b: &Value) -> Flow<Val> {
        if let (Value::Changes(a), Value::Changes(b)) = (a, b) {
            return Ok((a != b).into());
        }
        let mut differences = Vec::new();
        self.zip(a, b, &mut |graph, a, b| {
            differences.push(graph.ne(a, b));
            a
        })?;
        Ok(self.graph.any(&differences))
    }

    /// A value with the structure of both, each of whose numbers is `join` of theirs.
    pub fn zip(&mut self, a: &Value, b: &Value, join: Join) -> Flow<Value> {
        use Value::*;
        let graph = &mut self.graph;
        Ok(match (a, b) {
            (Int(a), Int(b)) => Int(join(graph, *a, *b)),
            (Bool(a), Bool(b)) => Bool(join(graph, *a, *b)),
            (Cell(a), Cell(b)) => Cell(join(graph, *a, *b)),
            (Dir(a), Dir(b)) => {
                Dir(self::Dir { row: join(graph, a.row, b.row), col: join(graph, a.col, b.col) })
            }
            (Words(a), Words(b)) => Words(a.iter().zip(b.iter()).map(|(a, b)| join(graph, *a, *b)).collect()),
            (Piece(a), Piece(b)) => Piece(zip_choices(graph, a, b, join)),
            (Text(Some(a)), Text(Some(b))) if a.len() + b.len() <= MOST_TEXTS => {
                Text(Some(zip_choices(graph, a, b, join)))
            }
            (Text(_), Text(_)) => Text(None),
            (Body(a), Body(b)) => Body(self.zip_items(a, b, join)?),
            (Function(f), Function(g)) if f == g => a.clone(),
            _ if a.is_list() || b.is_list() => self.zip_lists(a, b, join)?,
            (Body(_), Piece(_)) | (Piece(_), Body(_)) => {
                let (a, b) = (self.as_body(a.clone())?, self.as_body(b.clone())?);
                Body(self.zip_items(&a, &b, join)?)
            }
            (Cell(_) | Shifted(_) | Piece(_) | Body(_), _) => self.zip_places(a, b, join)?,
            _ => return self.mismatch(&format!("{} on every path", a.description()), b),
        })
    }

    fn zip_places(&mut self, a: &Value, b: &Value, join: Join) -> Flow<Value> {
        let (a, b) = (self.footprint(a.clone())?, self.footprint(b.clone())?);
        Ok(Value::Shifted(Arc::new(Shifted {
            first: join(&mut self.graph, a.first, b.first),
            cells: self.zip_items(&a.cells, &b.cells, join)?,
            owners: self.zip_items(&a.owners, &b.owners, join)?,
        })))
    }

    fn zip_lists(&mut self, a: &Value, b: &Value, join: Join) -> Flow<Value> {
        Ok(Value::List(match (self.list(a)?, self.list(b)?) {
            (List::Range(lo, hi), List::Range(other_lo, other_hi)) => {
                List::Range(join(&mut self.graph, lo, other_lo), join(&mut self.graph, hi, other_hi))
            }
            (List::Tiles(kinds, a), List::Tiles(other, b)) if kinds == other && self.layout.is_some() => {
                List::Tiles(kinds, self.zip(&a, &b, join)?.into())
            }
            (a, b) => {
                let (a, b) = (self.items(&Value::List(a))?, self.items(&Value::List(b))?);
                List::Items(self.zip_items(&a, &b, join)?)
            }
        }))
    }

    fn zip_items(&mut self, a: &Items, b: &Items, join: Join) -> Flow<Items> {
        let repeats = a.repeats.max(b.repeats);
        let all = |test: fn(&Value) -> bool| a.all.iter().chain(b.all.iter()).all(|item| test(&item.value));
        let is_long = a.all.len().max(b.all.len()) > SHORT_LIST;
        let has_identity = all(|value| matches!(value, Value::Piece(_)))
            || is_long && all(|value| matches!(value, Value::Cell(_)));
        let [mut a, mut b] = [a, b].map(|items| match repeats != Repeats::Any && has_identity {
            true => self.by_identity(items),
            false => (0..).zip(items.all.iter().cloned()).collect(),
        });
        pad(&mut a, &b);
        pad(&mut b, &a);
        let mut items = Vec::with_capacity(a.len());
        for (a, b) in a.values().zip(b.values()) {
            let keys = (0..a.keys.len().max(b.keys.len()))
                .map(|place| join(&mut self.graph, key(&a.keys, place), key(&b.keys, place)))
                .collect();
            let present = join(&mut self.graph, a.present, b.present);
            items.push(Item { present, value: self.zip(&a.value, &b.value, join)?, keys });
        }
        items.retain(|item| item.present != FALSE);
        Ok(Items { all: items.into(), repeats })
    }

    /// The same distinct pieces or cells, as one item for each slot or cell that may be among them.
    fn by_identity(&mut self, items: &Items) -> BTreeMap<i64, Item> {
        let mut by_identity = BTreeMap::<i64, Item>::new();
        let mut is_ascending = items.is_in_order();
        for (item, place) in items.all.iter().zip(0i64..) {
            let highest = by_identity.last_key_value().map(|(identity, _)| *identity);
            for (when, identity, value) in self.identities(&item.value) {
                is_ascending &= highest < Some(identity);
                let is_own_key = item.keys.len() == 1 && Some(item.keys[0]) == item.value.scalar();
                let mut keys = if is_own_key { vec![Val::Const(identity)] } else { item.keys.clone() };
                keys.push(if is_own_key { FALSE } else { place.into() });
                let present = self.graph.and(item.present, when);
                let entry = by_identity.entry(identity).or_insert_with(|| Item {
                    present: FALSE,
                    value,
                    keys: keys.clone(),
                });
                entry.keys = (0..keys.len().max(entry.keys.len()))
                    .map(|place| self.graph.select(present, key(&keys, place), key(&entry.keys, place)))
                    .collect();
                entry.present = self.graph.or(entry.present, present);
            }
        }
        let is_by_cell = by_identity.iter().all(|(&cell, item)| item.keys == [Val::Const(cell), FALSE]);
        if is_ascending || is_by_cell || items.repeats == Repeats::AtMostOne {
            by_identity.values_mut().for_each(|item| item.keys.clear());
        }
        by_identity
    }

    /// Each piece or cell that `value` may be, with its condition and its number.
    fn identities(&mut self, value: &Value) -> Vec<(Val, i64, Value)> {
        if let Value::Piece(piece) = value {
            return piece.iter().map(|&(when, slot)| (when, slot as i64, self.slots[slot].piece())).collect();
        }
        let cell = value.scalar().unwrap_or(TRUE);
        let range = self.graph.range(cell);
        (range.lo..=range.hi).map(|one| (self.graph.eq(cell, one), one, Value::Cell(one.into()))).collect()
    }
}

fn zip_choices<T: Ord + Clone>(graph: &mut Graph, a: &[(Val, T)], b: &[(Val, T)], join: Join) -> Choice<T> {
    let mut both = BTreeMap::new();
    for (side, choice) in [a, b].into_iter().enumerate() {
        choice.iter().for_each(|(when, value)| both.entry(value).or_insert([FALSE; 2])[side] = *when);
    }
    let joined = both.into_iter().map(|(value, [a, b])| (join(graph, a, b), value.clone()));
    joined.filter(|(when, _)| *when != FALSE).collect()
}

/// Gives `items` an absent copy of each of `others` that it lacks.
fn pad(items: &mut BTreeMap<i64, Item>, others: &BTreeMap<i64, Item>) {
    for (&place, other) in others {
        items.entry(place).or_insert_with(|| other.with_presence(FALSE));
    }
}
