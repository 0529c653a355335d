//! Making lists, and taking elements from them.

use super::{Item, Items, List, Repeats, Value};
use crate::ir::{FALSE, Range, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::grid::SlotId;
use crate::lower::{Few, Flow, Lowering, Stop, limits};

/// Slots in order, each with a condition.
#[derive(PartialEq)]
pub struct BySlot(pub Few<(SlotId, Val)>);

impl BySlot {
    /// False for a slot that is not here.
    pub fn get(&self, slot: SlotId) -> Val {
        self.0.binary_search_by_key(&slot, |entry| entry.0).map_or(FALSE, |place| self.0[place].1)
    }
}

impl Lowering<'_> {
    /// A list that no longer follows the board, as `let` and `var` hold.
    pub fn snapshot(&mut self, value: Value) -> Flow<Value> {
        Ok(match value {
            Value::Kind(_) | Value::Pieces => Value::List(self.list(&value)?),
            other => other,
        })
    }

    /// Anything but a list counts as a list of one.
    pub fn list(&mut self, value: &Value) -> Flow<List> {
        Ok(match value {
            Value::List(list) => list.clone(),
            Value::Pieces => List::Items(self.pieces_of(None)),
            &Value::Kind(kind) if self.program.kinds[kind].is_piece => {
                List::Items(self.pieces_of(Some(kind)))
            }
            &Value::Kind(kind) => List::Tiles(self.kind_info(kind)?.bit, self.read(Key::TILES).into()),
            Value::Body(pieces) => List::Items(pieces.clone()),
            one => List::Items(Items::one(TRUE, one.clone())),
        })
    }

    pub fn items(&mut self, value: &Value) -> Flow<Items> {
        let items = match self.list(value)? {
            List::Items(items) => return Ok(items),
            List::Range(lo, hi) => self.range_items(lo, hi)?,
            List::Tiles(kinds, tiles) => self.cells_with(kinds, &tiles)?,
            List::Cells(words) => self.items_of_set(&words)?,
        };
        Ok(Items::new(items, Repeats::Distinct))
    }

    /// The most elements that a range may have.
    pub fn longest(&mut self, lo: Val, hi: Val) -> i64 {
        let span = self.graph.sub(hi, lo);
        self.graph.range(span).hi.saturating_add(1).max(0)
    }

    fn range_items(&mut self, lo: Val, hi: Val) -> Flow<Vec<Item>> {
        let longest = self.longest(lo, hi);
        self.limit_list(longest as usize)?;
        let items = (0..longest).map(|place| {
            let element = self.graph.add(lo, place);
            let present = self.graph.le(element, hi);
            Item::new(present, Value::Int(self.graph.narrow(element, Range::I32)))
        });
        Ok(items.collect())
    }

    pub fn limit_list(&self, length: usize) -> Flow<()> {
        if length <= limits::LIST {
            return Ok(());
        }
        Err(self.past_limit(format!("this list could have more than {} elements", limits::LIST)))
    }

    pub fn literal(&mut self, elements: Vec<Value>) -> Flow<Value> {
        let mut elements = elements.into_iter().map(|one| self.single(one)).collect::<Flow<Vec<_>>>()?;
        if elements.iter().any(|one| matches!(one, Value::Cell(_) | Value::Shifted(_) | Value::Body(_))) {
            elements =
                elements.into_iter().map(|one| self.as_cell(one).map(Value::Cell)).collect::<Flow<_>>()?;
        }
        Ok(Items::new(elements.into_iter().map(|one| Item::new(TRUE, one)).collect(), Repeats::Any).into())
    }

    pub fn count(&mut self, list: &Value) -> Flow<Val> {
        Ok(match self.list(list)? {
            List::Items(items) => self.count_items(&items),
            List::Tiles(kinds, tiles) => self.count_tiles(kinds, &tiles),
            List::Cells(words) => self.graph.count_bits(&words),
            List::Range(lo, hi) => {
                let end = self.graph.add(hi, 1);
                let length = self.graph.sub(end, lo);
                let length = self.graph.max(length, 0);
                self.checked(length)?
            }
        })
    }

    pub fn count_items(&mut self, items: &Items) -> Val {
        match items.repeats {
            Repeats::AtMostOne => self.graph.any(&items.presences()),
            _ => self.graph.sum(&items.presences()),
        }
    }

    pub fn has_any(&mut self, list: &Value) -> Flow<Val> {
        Ok(match self.list(list)? {
            List::Items(items) => self.graph.any(&items.presences()),
            List::Tiles(kinds, tiles) => self.has_tile(kinds, &tiles),
            List::Cells(words) => self.graph.has_a_bit(&words),
            List::Range(lo, hi) => self.graph.le(lo, hi),
        })
    }

    pub fn element(&mut self, list: &Value, index: Val) -> Flow<Value> {
        let count = self.count(list)?;
        let (below, above) = (self.graph.lt(index, 0), self.graph.le(count, index));
        let beyond = self.graph.or(below, above);
        self.fault(beyond, |this| {
            format!("there is no index {} among {} elements", this.constant(index), this.constant(count))
        })?;
        if let Value::List(List::Range(lo, _)) = *list {
            let element = self.graph.add(lo, index);
            return Ok(Value::Int(self.graph.narrow(element, Range::I32)));
        }
        let items = self.items(list)?;
        let ranks = self.ranks(&items)?;
        self.ranked(&items, &ranks, index)
    }

    /// The element of a list that is known to have just one.
    pub fn choose_item(&mut self, items: &Items) -> Flow<Value> {
        match &*items.all {
            [only] => Ok(only.value.clone()),
            all => self.choose(all.iter().map(|item| (item.present, item.value.clone())).collect()),
        }
    }

    /// The value whose condition holds, given that just one does.
    pub fn choose(&mut self, mut cases: Vec<(Val, Value)>) -> Flow<Value> {
        cases.retain(|(when, _)| *when != FALSE);
        if let Some(certain) = cases.iter().position(|(when, _)| *when == TRUE) {
            return Ok(cases.swap_remove(certain).1);
        }
        if cases.len() > 1 && cases.iter().all(|(_, value)| matches!(value, Value::Piece(_))) {
            let items: Vec<_> = cases.into_iter().map(|(when, value)| Item::new(when, value)).collect();
            return Ok(Value::Piece(
                self.by_slot(&items).0.into_iter().map(|(slot, when)| (when, slot)).collect(),
            ));
        }
        let (_, last) = cases.pop().ok_or(Stop::Dead)?;
        cases.into_iter().try_fold(last, |rest, (when, value)| self.select(when, value, rest))
    }

    /// For each slot, when one of `items` is present and is its piece.
    pub fn by_slot(&mut self, items: &[Item]) -> BySlot {
        let mut slots = Few::new();
        for item in items {
            let Value::Piece(piece) = &item.value else { continue };
            piece.iter().for_each(|&(when, slot)| slots.push((slot, self.graph.and(item.present, when))));
        }
        if slots.len() > 1 {
            slots.sort_by_key(|entry| entry.0);
            slots.dedup_by(|later, earlier| {
                let is_same = later.0 == earlier.0;
                earlier.1 = if is_same { self.graph.or(earlier.1, later.1) } else { earlier.1 };
                is_same
            });
        }
        BySlot(slots)
    }
}
