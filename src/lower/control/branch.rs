//! Branches. Each side is lowered on its own, and what they wrote is joined by selects.

use std::collections::BTreeMap;

use super::store::{Key, Writes};
use crate::ir::{FALSE, TRUE, Val};
use crate::lower::value::{Dir, Value};
use crate::lower::{Few, Flow, Lowering, Stop};

pub struct Branch<T> {
    /// `None` if the move ended in it.
    pub result: Option<T>,
    pub writes: Writes,
}

impl Lowering<'_> {
    #[inline]
    pub fn decide(&mut self, condition: Val) -> Val {
        self.assumed.decide(&mut self.graph, condition)
    }

    /// A variable's value, as simple as it is on this path.
    pub fn read(&mut self, key: Key) -> Value {
        if let Some(reads) = &mut self.store.reads {
            reads.push(key);
        }
        let (assumed, graph) = (&self.assumed, &mut self.graph);
        let mut resolve = |value| assumed.resolve(graph, value);
        match *self.store.get(key) {
            ref value if assumed.mark() == 0 || key.is_fate() => value.clone(),
            Value::Int(int) => Value::Int(resolve(int)),
            Value::Cell(cell) => Value::Cell(resolve(cell)),
            Value::Dir(Dir { row, col }) => Value::Dir(Dir { row: resolve(row), col: resolve(col) }),
            Value::Words(ref words) if words.iter().any(|&word| resolve(word) != word) => {
                Value::Words(words.iter().copied().map(resolve).collect())
            }
            ref value => value.clone(),
        }
    }

    #[inline]
    pub fn read_scalar(&mut self, key: Key) -> Val {
        match (self.store.get(key), &self.store.reads) {
            (&Value::Cell(known @ Val::Const(_)) | &Value::Int(known @ Val::Const(_)), None) => known,
            _ => self.read(key).scalar().unwrap_or(FALSE),
        }
    }

    /// A variable's number, just as it was stored.
    #[inline]
    pub fn flag(&self, key: Key) -> Val {
        self.store.get(key).scalar().unwrap_or(FALSE)
    }

    /// Ends the move unless `condition` holds. What the rest of it writes then does not matter, so it
    /// needs no branch.
    pub fn require(&mut self, condition: Val) -> Flow<()> {
        let condition = self.decide(condition);
        if condition == TRUE {
            return Ok(());
        }
        let alive = self.graph.and(self.flag(Key::ALIVE), condition);
        self.store.set(Key::ALIVE, Value::Bool(alive));
        self.assumed.assume(&mut self.graph, condition, true);
        if alive == FALSE { Err(Stop::Dead) } else { Ok(()) }
    }

    /// Whether this point is reached, in a move that is still going well.
    pub fn reached(&mut self) -> Val {
        let on_path = self.graph.all(&self.path);
        let well = self.graph.and_not(self.flag(Key::ALIVE), self.flag(Key::FAULT));
        self.graph.and(on_path, well)
    }

    /// Lowers `body` as if `condition` held, and then undoes it.
    pub fn isolate<T>(&mut self, condition: Val, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Branch<T>> {
        let (mark, assumptions) = (self.store.mark(), self.assumed.mark());
        self.assumed.assume(&mut self.graph, condition, true);
        self.path.push(condition);
        let result = body(self);
        self.path.pop();
        self.assumed.forget_since(assumptions);
        let mut writes = self.store.undo(mark);
        match result {
            Ok(result) => Ok(Branch { result: Some(result), writes }),
            Err(Stop::Dead) if self.layout.is_none() => Ok(Branch { result: None, writes }),
            Err(Stop::Dead) => {
                writes.retain(|(key, _)| key.is_fate() && *key != Key::ALIVE);
                writes.insert(0, (Key::ALIVE, Value::Bool(FALSE)));
                Ok(Branch { result: None, writes })
            }
            Err(error) => Err(error),
        }
    }

    /// Keeps what an isolated branch did.
    pub fn commit<T>(&mut self, branch: Branch<T>) -> Flow<T> {
        self.store.redo(branch.writes);
        branch.result.ok_or(Stop::Dead)
    }

    /// Runs `body` if `condition` holds. Its result, if any, has meaning only then.
    pub fn when<T>(&mut self, condition: Val, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let condition = match self.decide(condition) {
            FALSE => return Ok(None),
            Val::Const(_) => return body(self).map(Some),
            condition => condition,
        };
        let branch = self.isolate(condition, body)?;
        for (key, value) in branch.writes {
            let joined = self.select(condition, value, self.store.get(key).clone())?;
            self.store.set(key, joined);
        }
        if branch.result.is_none() {
            self.assumed.assume(&mut self.graph, condition, false);
        }
        Ok(branch.result)
    }

    /// `condition and test`, where the test is only made if the condition holds.
    pub fn and_then(&mut self, condition: Val, test: impl FnOnce(&mut Self) -> Flow<Val>) -> Flow<Val> {
        let holds = self.when(condition, test)?.unwrap_or(FALSE);
        Ok(self.graph.and(condition, holds))
    }

    /// Runs `body` for the one case that holds. Gives the condition and result of each that goes on.
    pub fn switch<T>(
        &mut self,
        cases: &[Val],
        mut body: impl FnMut(&mut Self, usize) -> Flow<T>,
    ) -> Flow<Vec<(Val, T)>> {
        let decided = cases.iter().map(|&case| self.decide(case)).enumerate();
        let open: Few<_> = decided.filter(|(_, case)| *case != FALSE).collect();
        if let Some(&(index, _)) = open.iter().find(|(_, case)| *case == TRUE) {
            return Ok(vec![(TRUE, body(self, index)?)]);
        }
        let (mut results, mut ended, mut writers) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for &(index, case) in &open {
            let branch = self.isolate(case, |this| body(this, index))?;
            branch
                .writes
                .into_iter()
                .for_each(|(key, value)| writers.entry(key).or_default().push((case, value)));
            match branch.result {
                Some(result) => results.push((case, result)),
                None => ended.push(case),
            }
        }
        for (key, mut values) in writers {
            let all_write = values.len() == if key.is_fate() { open.len() } else { results.len() };
            let last =
                values.pop_if(|_| all_write).map_or_else(|| self.store.get(key).clone(), |(_, last)| last);
            let joined =
                values.into_iter().try_fold(last, |rest, (case, value)| self.select(case, value, rest))?;
            self.store.set(key, joined);
        }
        ended.into_iter().for_each(|case| self.assumed.assume(&mut self.graph, case, false));
        if results.is_empty() { Err(Stop::Dead) } else { Ok(results) }
    }

    /// Runs `body` unless a `break` is on its way out.
    pub fn unless_broken(&mut self, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let goes_on = self.graph.not(self.flag(Key::BROKE));
        let body = |this: &mut Self| {
            this.clear_break();
            body(this)
        };
        self.when(goes_on, body).map(drop)
    }

    /// Runs a loop, which is where a `break` in it stops.
    pub fn breakable(&mut self, run: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.clear_break();
        run(self)?;
        self.clear_break();
        Ok(())
    }

    pub fn clear_break(&mut self) {
        if self.flag(Key::BROKE) != FALSE {
            self.store.set(Key::BROKE, Value::Bool(FALSE));
        }
    }

    /// Runs `body`, and then drops the local `var`s that it declared.
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let locals = self.store.locals();
        let result = body(self);
        if self.store.locals() > locals {
            self.store.drop_locals_from(locals);
            let is_dropped =
                |local: &&mut Value| matches!(local, Value::Variable(Key::Local(index)) if *index >= locals);
            self.frame.iter_mut().filter(is_dropped).for_each(|local| *local = Value::Nothing);
        }
        result
    }
}
