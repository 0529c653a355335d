//! Binders, and the statements and folds that go through their elements.

use rustc_hash::FxHashMap;

use super::store::Key;
use crate::ir::{Binary, FALSE, Range, TRUE, Val};
use crate::lower::value::{Item, Items, List, Repeats, Value};
use crate::lower::{Few, Flow, Lowering};
use crate::program::{Binder, Expr, Fold};

/// A range that may be longer than this gets a loop.
const UNROLLED_RANGE: i64 = 16;
/// A fold's body is small, and gains more from knowing its element.
const UNROLLED_FOLD: i64 = 4096;
/// A longer list whose order is not known gets a loop, since unrolled code grows with its square.
const UNROLLED_SORT: usize = 16;
/// The most elements for which a `pick` has a copy of its body each.
const COPIED_PICK: usize = 9;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, Value) -> Flow<()>;

impl<'a> Lowering<'a> {
    /// The elements that pass the binder's filter, in the order of its key.
    pub fn filtered(&mut self, binder: &Binder) -> Flow<Value> {
        let list = self.expr(&binder.list)?;
        if binder.filter.is_none() && binder.key.is_none() {
            return self.snapshot(list);
        }
        let (items, mut kept) = (self.items(&list)?, Vec::new());
        for item in items.all.iter() {
            self.bind(binder.local, item.value.clone());
            let present = self.passes(binder, item.present)?;
            let key = match &binder.key {
                Some(key) => self.when(present, |this| this.sort_key(key))?,
                None => None,
            };
            if present != FALSE {
                let keys = key.into_iter().chain(item.keys.iter().copied()).collect();
                kept.push(Item { present, value: item.value.clone(), keys });
            }
        }
        Ok(Items::new(kept, items.repeats).into())
    }

    fn passes(&mut self, binder: &Binder, present: Val) -> Flow<Val> {
        binder
            .filter
            .as_ref()
            .map_or(Ok(present), |filter| self.and_then(present, |this| this.condition(filter)))
    }

    fn sort_key(&mut self, key: &Expr) -> Flow<Val> {
        match self.expr(key)? {
            Value::Int(key) | Value::Bool(key) => Ok(key),
            other => self.as_cell(other),
        }
    }

    /// Runs `body` for each element in turn, but for pieces that were removed meanwhile.
    pub fn each(&mut self, list: &Value, body: Body<'_, 'a>) -> Flow<()> {
        if let Value::List(List::Range(lo, hi)) = *list
            && self.longest(lo, hi) > UNROLLED_RANGE
        {
            return self.count_through(lo, hi, &mut |this, number| body(this, Value::Int(number)));
        }
        let (items, span) = (self.items(list)?, self.span);
        self.breakable(|this| {
            if items.repeats == Repeats::AtMostOne && items.all.len() > 1 {
                let only = Item::new(this.count_items(&items), this.choose_item(&items)?);
                return this.visit(&only, body);
            }
            if !items.is_in_order() && !this.order_matters.contains(&span) {
                if this.visit_in_any_order(&items, body)? {
                    return Ok(());
                }
                this.order_matters.insert(span);
            }
            let longest = if this.optimises() { UNROLLED_SORT } else { 1 };
            if !items.is_in_order() && items.all.len() > longest {
                return this.visit_in_a_loop(&items, body);
            }
            let sorted = if items.is_in_order() { items.all.clone() } else { this.sorted(&items)?.into() };
            sorted.iter().try_for_each(|item| this.visit(item, body))
        })
    }

    fn visit(&mut self, item: &Item, body: Body<'_, 'a>) -> Flow<()> {
        self.spend()?;
        self.unless_broken(|this| {
            let remains = this.and_then(item.present, |this| match &item.value {
                Value::Piece(piece) => Ok(this.is_present(piece)),
                _ => Ok(TRUE),
            })?;
            this.when(remains, |this| body(this, item.value.clone())).map(drop)
        })
    }

    /// Each pass takes the first of the elements that are left.
    fn visit_in_a_loop(&mut self, items: &Items, body: Body<'_, 'a>) -> Flow<()> {
        let any = self.graph.any(&items.presences());
        let run = |this: &mut Self| {
            let left = this.store.add_local(Value::Words(items.presences()[..].into()));
            this.compiled_loop(&mut |this| {
                let presences = this.store.get(left).words().iter();
                let all = items.all.iter().zip(presences).map(|(item, &present)| item.with_presence(present));
                let rest = Items { all: all.collect(), repeats: items.repeats };
                let (firsts, _) = this.firsts(&rest);
                let pairs = || firsts.iter().copied().zip(rest.all.iter());
                let later: Vec<_> =
                    pairs().map(|(first, item)| this.graph.and_not(item.present, first)).collect();
                this.store.set(left, Value::Words(later[..].into()));
                let element =
                    this.choose(pairs().map(|(first, item)| (first, item.value.clone())).collect())?;
                this.visit(&Item::new(TRUE, element), body)?;
                Ok(this.graph.any(&later))
            })
        };
        self.when(any, |this| this.scoped(run)).map(drop)
    }

    /// Saves sorting the items, if it turns out that no pass can affect another. Else does nothing.
    fn visit_in_any_order(&mut self, items: &Items, body: Body<'_, 'a>) -> Flow<bool> {
        let (outer_reads, slots) = (self.store.reads.take(), self.slots.len());
        let mut uses = Uses::default();
        let trial = self.isolate(TRUE, |this| {
            for (place, item) in items.all.iter().enumerate() {
                this.store.reads = Some(Vec::new());
                let pass = this.isolate(TRUE, |this| this.visit(item, body))?;
                let reads = this.store.reads.take().unwrap_or_default();
                let locals = this.store.locals();
                let shared =
                    reads.into_iter().filter(|key| !matches!(*key, Key::Local(index) if index >= locals));
                let independent = uses.add(place, shared, pass.writes.iter().map(|(key, _)| *key));
                if !independent || pass.result.is_none() || this.slots.len() > slots {
                    return Ok(false);
                }
                this.commit(pass)?;
            }
            Ok(true)
        });
        self.store.reads = outer_reads.map(|reads| reads.into_iter().chain(uses.keys.into_keys()).collect());
        match trial? {
            trial if trial.result == Some(true) => self.commit(trial),
            _ => {
                self.drop_slots_from(slots);
                Ok(false)
            }
        }
    }

    /// Runs `then` for the first element, or `otherwise` if there is none.
    pub fn pick(
        &mut self,
        list: &Value,
        then: Body<'_, 'a>,
        otherwise: &mut dyn FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let items = self.items(list)?;
        let (mut cases, any) = self.firsts(&items);
        let mut values: Vec<_> = items.all.iter().map(|item| item.value.clone()).collect();
        // A body is much simpler for a direction that is known.
        if values.len() > COPIED_PICK || values.len() > 1 && !matches!(values[0], Value::Dir(_)) {
            values = vec![self.choose(cases.into_iter().zip(values).collect())?];
            cases = vec![any];
        }
        cases.push(self.graph.not(any));
        let run = |this: &mut Self, case: usize| match values.get(case) {
            Some(value) => then(this, value.clone()),
            None => otherwise(this),
        };
        self.switch(&cases, run).map(drop)
    }

    pub fn fold(&mut self, fold: Fold, binder: &Binder, body: Option<&Expr>) -> Flow<Value> {
        let span = self.span;
        let (op, neutral) = match fold {
            Fold::All => (Binary::And, TRUE),
            Fold::Any | Fold::No => (Binary::Or, FALSE),
            Fold::Count | Fold::Sum => (Binary::Add, FALSE),
            Fold::Min => (Binary::Min, Val::Const(Range::I32.hi)),
            Fold::Max => (Binary::Max, Val::Const(Range::I32.lo)),
        };
        // Whether an element counts, and what it adds.
        let term = |this: &mut Self, item: &Item| {
            this.bind(binder.local, item.value.clone());
            let counts = this.passes(binder, item.present)?;
            let value = this.when(counts, |this| match body {
                Some(body) => this.expr(body).map(|value| value.scalar().unwrap_or(neutral)),
                None => Ok(item
                    .value
                    .scalar()
                    .filter(|_| op != Binary::Or && fold != Fold::Count)
                    .unwrap_or(TRUE)),
            })?;
            Ok([counts, this.graph.select(counts, value.unwrap_or(neutral), neutral)])
        };
        let list = self.expr(&binder.list)?;
        let [any, total] = self.reduce(&list, [(Binary::Or, FALSE), (op, neutral)], term)?;
        self.span = span;
        Ok(match fold {
            Fold::All | Fold::Any => Value::Bool(total),
            Fold::No => Value::Bool(self.graph.not(total)),
            Fold::Count | Fold::Sum => Value::Int(self.checked(total)?),
            Fold::Min | Fold::Max => {
                let empty = self.graph.not(any);
                self.fault(empty, |_| "an empty list has no least or greatest value".to_owned())?;
                Value::Int(total)
            }
        })
    }

    /// Joins the terms of all elements, column by column, each by its operation from its neutral value.
    fn reduce(
        &mut self,
        list: &Value,
        columns: [(Binary, Val); 2],
        term: impl Fn(&mut Self, &Item) -> Flow<[Val; 2]>,
    ) -> Flow<[Val; 2]> {
        if let Value::List(List::Range(lo, hi)) = *list
            && self.longest(lo, hi) > UNROLLED_FOLD
        {
            return self.scoped(|this| {
                let totals = columns.map(|(_, neutral)| this.store.add_local(Value::Int(neutral)));
                this.count_through(lo, hi, &mut |this, number| {
                    let terms = term(this, &Item::new(TRUE, Value::Int(number)))?;
                    for ((key, (op, _)), term) in totals.into_iter().zip(columns).zip(terms) {
                        let total = this.graph.binary(op, this.flag(key), term);
                        this.store.set(key, Value::Int(total));
                    }
                    Ok(())
                })?;
                Ok(totals.map(|key| this.flag(key)))
            });
        }
        let terms = self.items(list)?.all.iter().map(|item| term(self, item)).collect::<Flow<Vec<_>>>()?;
        Ok([0, 1].map(|column| {
            let values: Few<_, 8> = terms.iter().map(|terms| terms[column]).collect();
            self.graph.reduce(columns[column].0, columns[column].1, &values)
        }))
    }
}

/// Which pass of a loop used each key.
#[derive(Default)]
struct Uses {
    /// The pass, unless there are several, and whether the key was written.
    keys: FxHashMap<Key, (Option<usize>, bool)>,
    /// The one way in which passes may end the move. With two, it would matter which came first.
    fate: Option<Key>,
}

impl Uses {
    /// Gives whether the passes are still independent.
    fn add(
        &mut self,
        pass: usize,
        reads: impl Iterator<Item = Key>,
        writes: impl Iterator<Item = Key>,
    ) -> bool {
        let mut uses = reads.map(|key| (key, false)).chain(writes.map(|key| (key, true)));
        uses.all(|(key, writes)| match key {
            Key::ALIVE | Key::FAULT => !writes || *self.fate.get_or_insert(key) == key,
            Key::Fate(_) | Key::BROKE => !writes,
            _ => {
                let (user, written) = self.keys.entry(key).or_insert((Some(pass), false));
                (*user, *written) = (user.filter(|&user| user == pass), *written || writes);
                user.is_some() || !*written
            }
        })
    }
}
