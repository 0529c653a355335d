//! The order of a list's elements, which may depend on the position.

use std::cmp::Ordering;

use super::{Item, Items, Repeats, Value};
use crate::ir::{FALSE, TRUE, Val};
use crate::lower::{Few, Flow, Lowering, Stop, limits};

pub(super) fn key(keys: &[Val], place: usize) -> Val {
    keys.get(place).copied().unwrap_or(Val::Const(0))
}

/// The first keys that are not one and the same.
pub(super) fn first_difference(a: &[Val], b: &[Val]) -> Option<(Val, Val)> {
    (0..a.len().max(b.len())).map(|place| (key(a, place), key(b, place))).find(|(a, b)| a != b)
}

impl Items {
    /// Drops the items that are never present. If their order is plain, puts them in it and drops the keys.
    pub fn new(mut all: Vec<Item>, repeats: Repeats) -> Self {
        all.retain(|item| item.present != FALSE);
        let repeats = if all.len() > 1 { repeats } else { Repeats::AtMostOne };
        let has_keys = all.iter().any(|item| !item.keys.is_empty());
        if has_keys && (repeats == Repeats::AtMostOne || Self::put_in_order(&mut all)) {
            all.iter_mut().for_each(|item| item.keys = Vec::new());
        }
        Self { all: all.into(), repeats }
    }

    /// `present` is not plainly false.
    pub fn one(present: Val, value: Value) -> Self {
        Self { all: [Item::new(present, value)].into(), repeats: Repeats::AtMostOne }
    }

    fn put_in_order(all: &mut [Item]) -> bool {
        if all.iter().any(|item| key(&item.keys, 0).constant().is_none()) {
            return false;
        }
        let order = |a: &Item, b: &Item| {
            first_difference(&a.keys, &b.keys).map_or(Ordering::Equal, |(a, b)| a.cmp(&b))
        };
        let mut sorted: Few<_, 8> = all.iter().collect();
        sorted.sort_by(|a, b| order(a, b));
        let is_plain = sorted.windows(2).all(|pair| {
            matches!(
                first_difference(&pair[0].keys, &pair[1].keys),
                None | Some((Val::Const(_), Val::Const(_)))
            )
        });
        drop(sorted);
        if is_plain {
            all.sort_by(order);
        }
        is_plain
    }

    /// Whether the elements come in the order of the items.
    pub fn is_in_order(&self) -> bool {
        self.all.iter().all(|item| item.keys.is_empty())
    }

    pub fn presences(&self) -> Few<Val, 8> {
        self.all.iter().map(|item| item.present).collect()
    }
}

impl Lowering<'_> {
    fn precedes(&mut self, a: &[Val], b: &[Val]) -> Val {
        (0..a.len().max(b.len())).rev().fold(FALSE, |later, place| {
            let (a, b) = (key(a, place), key(b, place));
            match later {
                TRUE => self.graph.le(a, b),
                _ => {
                    let (less, equal) = (self.graph.lt(a, b), self.graph.eq(a, b));
                    let on_tie = self.graph.and(equal, later);
                    self.graph.or(less, on_tie)
                }
            }
        })
    }

    /// For each item, how many elements come before it.
    pub fn ranks(&mut self, items: &Items) -> Flow<Vec<Val>> {
        if items.is_in_order() {
            let mut count = Val::Const(0);
            let ranks = items.all.iter().map(|item| {
                let next = self.graph.add(count, item.present);
                std::mem::replace(&mut count, next)
            });
            return Ok(ranks.collect());
        }
        if items.all.len() > limits::SORTED_LIST {
            let most = limits::SORTED_LIST;
            return Err(self.past_limit(format!("this sorts more than {most} elements in every position")));
        }
        let mut earlier = vec![Vec::new(); items.all.len()];
        for (j, second) in items.all.iter().enumerate() {
            self.spend()?;
            for (i, first) in items.all[..j].iter().enumerate() {
                let swapped = self.precedes(&second.keys, &first.keys);
                earlier[i].push(self.graph.and(second.present, swapped));
                earlier[j].push(self.graph.and_not(first.present, swapped));
            }
        }
        Ok(earlier.iter().map(|earlier| self.graph.sum(earlier)).collect())
    }

    pub fn ranked(&mut self, items: &Items, ranks: &[Val], rank: Val) -> Flow<Value> {
        let cases = items.all.iter().zip(ranks).map(|(item, &own)| {
            let here = self.graph.eq(own, rank);
            (self.graph.and(item.present, here), item.value.clone())
        });
        let cases = cases.collect();
        self.choose(cases)
    }

    /// The same elements, as items in their order.
    pub fn sorted(&mut self, items: &Items) -> Flow<Vec<Item>> {
        if items.is_in_order() { Ok(items.all.to_vec()) } else { self.packed(items, items.all.len()) }
    }

    /// The first `most` elements as items in their order, with those that are present at the front.
    pub fn packed(&mut self, items: &Items, most: usize) -> Flow<Vec<Item>> {
        let (ranks, count) = (self.ranks(items)?, self.count_items(items));
        let mut packed = Vec::new();
        for rank in 0..most.min(items.all.len()) as i64 {
            self.spend()?;
            match self.ranked(items, &ranks, rank.into()) {
                Ok(value) => packed.push(Item::new(self.graph.lt(rank, count), value)),
                Err(Stop::Dead) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(packed)
    }

    /// For each item, whether it is the first element; and whether there is one.
    pub fn firsts(&mut self, items: &Items) -> (Vec<Val>, Val) {
        let presences = items.presences();
        let any = self.graph.any(&presences);
        if items.repeats == Repeats::AtMostOne {
            return (presences.into_vec(), any);
        }
        let (mut seen, mut least, mut firsts) = (FALSE, Vec::new(), Vec::new());
        for item in items.all.iter() {
            let precedes = self.precedes(&item.keys, &least);
            let leads = self.graph.implies(seen, precedes);
            let leads = self.graph.and(item.present, leads);
            let takes_over = if seen == FALSE { TRUE } else { leads };
            least = (0..least.len().max(item.keys.len()))
                .map(|place| self.graph.select(takes_over, key(&item.keys, place), key(&least, place)))
                .collect();
            seen = self.graph.or(seen, item.present);
            firsts.push(leads);
        }
        if !items.is_in_order() {
            let mut overtaken = FALSE;
            for first in firsts.iter_mut().rev() {
                (*first, overtaken) =
                    (self.graph.and_not(*first, overtaken), self.graph.or(overtaken, *first));
            }
        }
        (firsts, any)
    }

    pub fn reversed(&mut self, list: &Value) -> Flow<Value> {
        let items = self.items(list)?;
        let reversed = items.all.iter().rev().map(|item| Item {
            present: item.present,
            value: item.value.clone(),
            keys: item.keys.iter().map(|&key| self.graph.sub(0, key)).collect(),
        });
        Ok(Items::new(reversed.collect(), items.repeats).into())
    }
}
