//! Lines up two values of one type, number by number. Branches, loops and tests for change all use it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::order::{first_difference, key};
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

    /// Whether its elements are distinct cells in reading order.
    pub fn is_cell_set(&self) -> bool {
        let cells = || self.all.iter().map(|item| item.value.scalar().and_then(Val::constant));
        let is_ascending = || self.is_in_order() && cells().is_sorted_by(|a, b| a.is_some() && a < b);
        self.all.iter().all(|item| matches!(item.value, Value::Cell(_)))
            && match self.repeats {
                Repeats::AtMostOne => true,
                Repeats::Distinct => self.all.iter().all(Item::is_own_key) || is_ascending(),
                Repeats::Any => false,
            }
    }
}

impl Item {
    fn is_own_key(&self) -> bool {
        self.value.scalar().is_some_and(|cell| self.keys == [cell])
    }
}

impl List {
    fn is_cell_set(&self) -> bool {
        match self {
            Self::Items(items) => items.is_cell_set(),
            Self::Tiles(..) | Self::Cells(_) => true,
            Self::Range(..) => false,
        }
    }
}

impl Lowering<'_> {
    pub fn select(&mut self, when: Val, then: Value, otherwise: Value) -> Flow<Value> {
        self.zip(&then, &otherwise, &mut |graph, then, otherwise| graph.select(when, then, otherwise))
    }

    pub fn differs(&mut self, a: &Value, b: &Value) -> Flow<Val> {
        match (a, b) {
            (Value::Changes(a), Value::Changes(b)) => return Ok((a != b).into()),
            (Value::List(List::Range(..)), Value::List(List::Range(..)))
            | (Value::List(List::Cells(_)), Value::List(List::Cells(_))) => {}
            (Value::List(List::Tiles(kinds, _)), Value::List(List::Tiles(other, _)))
                if kinds == other && self.layout.is_some() => {}
            (Value::List(_) | Value::Body(_), Value::List(_) | Value::Body(_)) => {
                return self.lists_differ(a, b);
            }
            _ => {}
        }
        let mut differences = Vec::new();
        self.zip(a, b, &mut |graph, a, b| {
            differences.push(graph.ne(a, b));
            a
        })?;
        Ok(self.graph.any(&differences))
    }

    /// Equal lists may have different items and keys, so those are compared only where that is exact.
    fn lists_differ(&mut self, a: &Value, b: &Value) -> Flow<Val> {
        let (a, b) = (self.items(a)?, self.items(b)?);
        let (pairs, has_identity) = self.paired(&a, &b);
        if has_identity && pairs.iter().all(|(a, b)| first_difference(&a.keys, &b.keys).is_none()) {
            let differences: Vec<_> =
                pairs.iter().map(|(a, b)| self.graph.ne(a.present, b.present)).collect();
            return Ok(self.graph.any(&differences));
        }
        self.equal(a.into(), b.into()).map(|equal| self.graph.not(equal))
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
            (a @ List::Cells(_), b) | (a, b @ List::Cells(_)) if a.is_cell_set() && b.is_cell_set() => {
                let (a, b) = (self.as_cell_set(&a)?, self.as_cell_set(&b)?);
                List::Cells(a.iter().zip(b.iter()).map(|(&a, &b)| join(&mut self.graph, a, b)).collect())
            }
            (a, b) => {
                let (a, b) = (self.items(&Value::List(a))?, self.items(&Value::List(b))?);
                List::Items(self.zip_items(&a, &b, join)?)
            }
        }))
    }

    /// The items of both lists, in pairs; and whether each pair is one piece or cell.
    fn paired(&mut self, a: &Items, b: &Items) -> (Vec<(Item, Item)>, bool) {
        let all = |test: fn(&Value) -> bool| a.all.iter().chain(b.all.iter()).all(|item| test(&item.value));
        let is_long = a.all.len().max(b.all.len()) > SHORT_LIST;
        let has_identity = a.repeats.max(b.repeats) != Repeats::Any
            && (all(|value| matches!(value, Value::Piece(_)))
                || is_long && all(|value| matches!(value, Value::Cell(_))));
        let [mut left, mut right] = [a, b].map(|items| match has_identity {
            true => self.by_identity(items),
            false => (0..).zip(items.all.iter().cloned()).collect(),
        });
        pad(&mut left, &right);
        pad(&mut right, &left);
        let stays_sorted =
            !has_identity && !(a.is_in_order() && b.is_in_order()) && a.is_cell_set() && b.is_cell_set();
        let pairs = left.into_values().zip(right.into_values()).map(|(mut left, mut right)| {
            if stays_sorted {
                [&mut left, &mut right]
                    .into_iter()
                    .for_each(|item| item.keys = Vec::from_iter(item.value.scalar()));
            } else if a.repeats == Repeats::AtMostOne {
                // One element has no order, so it may as well have the other list's keys.
                left.keys.clone_from(&right.keys);
            } else if b.repeats == Repeats::AtMostOne {
                right.keys.clone_from(&left.keys);
            }
            (left, right)
        });
        (pairs.collect(), has_identity)
    }

    fn zip_items(&mut self, a: &Items, b: &Items, join: Join) -> Flow<Items> {
        let (repeats, (pairs, _)) = (a.repeats.max(b.repeats), self.paired(a, b));
        let mut items = Vec::with_capacity(pairs.len());
        for (a, b) in pairs {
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
    /// Items that are so already stay as they are, or a loop's lists would never settle.
    fn by_identity(&mut self, items: &Items) -> BTreeMap<i64, Item> {
        let identities: Vec<_> = items.all.iter().map(|item| self.identities(&item.value)).collect();
        let is_ascending = identities.iter().flatten().is_sorted_by(|a, b| a.1 < b.1);
        let needs_no_keys = items.repeats == Repeats::AtMostOne || items.all.iter().all(Item::is_own_key);
        let width = items.all.iter().map(|item| item.keys.len()).max().unwrap_or(0);
        let mut by_identity = BTreeMap::<i64, Item>::new();
        for ((item, identities), place) in items.all.iter().zip(identities).zip(0..) {
            let mut keys = if needs_no_keys { Vec::new() } else { item.keys.clone() };
            if !needs_no_keys && !is_ascending {
                keys.resize(width, FALSE);
                keys.push(Val::Const(place));
            }
            for (when, identity, value) in identities {
                let present = self.graph.and(item.present, when);
                let first = || Item { present: FALSE, value, keys: keys.clone() };
                let entry = by_identity.entry(identity).or_insert_with(first);
                for (held, &key) in entry.keys.iter_mut().zip(&keys) {
                    *held = self.graph.select(present, key, *held);
                }
                entry.present = self.graph.or(entry.present, present);
            }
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
