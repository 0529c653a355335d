//! A move from beginning to end: its arguments, its body, `after`, and the goal.

use super::control::Key;
use super::value::{Item, Items, Repeats, Value};
use super::{Flow, Lowering, limits};
use crate::ir::{FALSE, TRUE, Val};
use crate::program::{Block, Move};

/// What is done with the choices of a move's arguments.
pub trait Chooser<'a> {
    /// Whether to go on to the choices that have this argument.
    fn admits(&mut self, _lowering: &Lowering<'a>, _argument: &Value) -> bool {
        true
    }

    /// Sees every value that an argument may have, before the choices with each are made.
    fn lists(&mut self, _arguments: &Items) {}

    /// Runs with the arguments bound. What it writes is undone.
    fn chosen(&mut self, lowering: &mut Lowering<'a>, chosen: &'a Move) -> Flow<()>;

    /// A rule goes wrong where this holds.
    fn faults(&mut self, _when: Val) {}
}

impl<'a> Lowering<'a> {
    pub fn each_choice(&mut self, chooser: &mut dyn Chooser<'a>) -> Flow<()> {
        let mut count = 0;
        for one in &self.program.moves {
            (self.running, self.span) = (&one.name, one.span);
            self.frame.clear();
            self.choices(one, 0, TRUE, &mut count, chooser)?;
        }
        Ok(())
    }

    /// The choices for the binders from `depth` on, in the positions where `when` holds.
    fn choices(
        &mut self,
        one: &'a Move,
        depth: usize,
        when: Val,
        count: &mut usize,
        chooser: &mut dyn Chooser<'a>,
    ) -> Flow<()> {
        let slots = self.slots.len();
        let branch = self.isolate(when, |this| {
            let Some(binder) = one.binders.get(depth) else {
                *count += 1;
                this.span = one.span;
                return chooser.chosen(this, one);
            };
            let items = this.filtered(binder).and_then(|list| this.items(&list))?;
            chooser.lists(&items);
            let items = match items.repeats == Repeats::AtMostOne && items.all.len() > 1 {
                true => [Item::new(this.count_items(&items), this.choose_item(&items)?)].into(),
                false => items.all,
            };
            if *count + items.len() > limits::MOVES {
                this.span = one.span;
                return Err(this.past_limit(format!("a position has more than {} moves", limits::MOVES)));
            }
            for item in items.iter() {
                let present = this.decide(item.present);
                if present != FALSE && chooser.admits(this, &item.value) {
                    this.bind(binder.local, item.value.clone());
                    this.choices(one, depth + 1, present, count, chooser)?;
                }
            }
            Ok(())
        })?;
        self.drop_slots_from(slots);
        if let Some((_, Value::Bool(fault))) = branch.writes.iter().find(|(key, _)| *key == Key::FAULT) {
            let on_path = self.graph.all(&self.path);
            chooser.faults(self.graph.all(&[on_path, when, *fault]));
        }
        Ok(())
    }

    /// Lowers one choice by `run`, which is told where that choice exists. If it may end with `win`, gives
    /// where it does, and its cost then.
    pub fn lower_choice(&mut self, run: impl FnOnce(&mut Self, Val) -> Flow<()>) -> Flow<Option<(Val, Val)>> {
        let on_path = self.graph.all(&self.path);
        self.relocated.clear();
        let branch = self.isolate(TRUE, |this| run(this, on_path))?;
        self.store.redo(branch.writes);
        let when = self.graph.and(on_path, self.flag(Key::WON));
        Ok((when != FALSE).then(|| (when, self.flag(Key::WON_COST))))
    }

    pub fn arguments(&self, chosen: &Move) -> Vec<Value> {
        chosen.binders.iter().map(|binder| self.frame[binder.local].clone()).collect()
    }

    /// Runs a move whose arguments are bound, and gives whether the goal then holds.
    pub fn run_move(&mut self, chosen: &'a Move) -> Flow<Val> {
        self.run_effects(chosen)?;
        self.settle()
    }

    /// A move's body, and `after`.
    pub fn run_effects(&mut self, chosen: &'a Move) -> Flow<()> {
        if self.layout.is_none() || self.program.usage().reads_label {
            let is_named = self.program.moves.len() > 1 || chosen.binders.is_empty();
            let name = is_named.then(|| Value::text(chosen.name.as_str()));
            let parts: Vec<_> = name.into_iter().chain(self.arguments(chosen)).collect();
            let label = self.joined(&parts, ":")?;
            self.store.set(Key::LABEL, Value::Text(label));
        }
        self.block(&chosen.body)?;
        self.apart("after", |this| this.blocks(&this.program.after))
    }

    /// Merges pieces, and gives whether the goal then holds.
    pub fn settle(&mut self) -> Flow<Val> {
        self.merge_pieces()?;
        self.apart("goal", Self::goal)
    }

    /// Runs `start`, and gives whether the goal then holds.
    pub fn run_start(&mut self) -> Flow<Val> {
        self.store.set(Key::LABEL, Value::text(""));
        self.blocks(&self.program.start)?;
        self.goal()
    }

    /// Runs other declarations, and keeps the move's arguments for its next choice.
    fn apart<T>(&mut self, name: &'a str, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outer = (std::mem::replace(&mut self.running, name), std::mem::take(&mut self.frame));
        let result = run(self);
        (self.running, self.frame) = outer;
        result
    }

    fn blocks(&mut self, blocks: &[Block]) -> Flow<()> {
        blocks.iter().try_for_each(|block| self.block(block))
    }

    pub fn goal(&mut self) -> Flow<Val> {
        let goals = &self.program.goals;
        let mut holds = Val::from(!goals.is_empty());
        for goal in goals {
            holds = self.and_then(holds, |this| this.condition(goal))?;
        }
        Ok(holds)
    }

    pub fn win(&mut self) -> Flow<()> {
        self.note(|_| "the move wins".to_owned());
        let (alive, cost) = (self.flag(Key::ALIVE), self.read_scalar(Key::COST));
        let won = self.graph.or(self.flag(Key::WON), alive);
        let cost = self.graph.select(self.flag(Key::WON), self.flag(Key::WON_COST), cost);
        if let Some((layout, before)) = self.layout.zip(self.unpacked.clone()) {
            let state = Value::Words(self.pack(layout, &before).into());
            let state = self.select(self.flag(Key::WON), self.store.get(Key::WON_STATE).clone(), state)?;
            self.store.set(Key::WON_STATE, state);
        }
        let is_watched = matches!(self.layout.and_then(|layout| layout.watch), Some(super::Watch::With(_)));
        let counts = self.graph.or(self.flag(Key::WON), self.flag(Key::WATCHED));
        let won = if is_watched { self.graph.and(won, counts) } else { won };
        self.store.set(Key::WON, Value::Bool(won));
        self.store.set(Key::WON_COST, Value::Int(cost));
        self.require(FALSE)
    }
}
