//! Loops that run until a condition ends them. Passes are run one by one for as long as it is known
//! that another follows; what is left becomes a loop of the IR.

use std::collections::BTreeMap;

use super::store::{Key, Writes};
use crate::ir::{FALSE, TRUE, Val};
use crate::lower::value::Value;
use crate::lower::{Flow, Lowering, limits};

/// The most passes that are laid out one after another in compiled code.
const UNROLLED_PASSES: i64 = 32;

/// How many passes of a counted loop are played at a time.
const STRETCH: usize = 1024;

/// One pass of a loop. It gives whether another follows.
pub type Pass<'p, 'a> = &'p mut dyn FnMut(&mut Lowering<'a>) -> Flow<Val>;

/// What it means if a loop never ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Endless {
    Impossible,
    Error,
    Loses,
}

impl Key {
    /// Whether it is part of what an endless loop repeats.
    pub(super) fn can_repeat(self) -> bool {
        !self.is_fate() && ![Key::COST, Key::LABEL, Key::BROKE].contains(&self)
    }
}

impl<'a> Lowering<'a> {
    /// What the file says of its own endless loops.
    pub fn endless(&self) -> Endless {
        if self.program.endless_loses && self.contest.is_none() { Endless::Loses } else { Endless::Error }
    }

    /// Runs one pass, in which a `break` means that no other follows.
    fn run_pass(&mut self, pass: Pass<'_, 'a>) -> Flow<Val> {
        let span = self.span;
        let again = self.scoped(|this| pass(this))?;
        let again = self.graph.and_not(again, self.flag(Key::BROKE));
        self.clear_break();
        self.span = span;
        Ok(self.decide(again))
    }

    /// A loop that is sure to end, with no pass laid out before it.
    pub(super) fn compiled_loop(&mut self, pass: Pass<'_, 'a>) -> Flow<()> {
        self.residual_loop(TRUE, 0, Endless::Impossible, &mut |this| this.run_pass(pass))
    }

    pub fn iterate(&mut self, endless: Endless, pass: Pass<'_, 'a>) -> Flow<()> {
        let pass: Pass = &mut |this| this.run_pass(pass);
        self.clear_break();
        if self.layout.is_none() {
            return self.play_passes(endless, pass);
        }
        let (mut again, mut passes) = (TRUE, 0);
        while again == TRUE && passes < UNROLLED_PASSES {
            (again, passes) = (pass(self)?, passes + 1);
        }
        if again == FALSE { Ok(()) } else { self.residual_loop(again, passes, endless, pass) }
    }

    /// Finds a repeat as Brent does: by comparing with the last pass whose number is a power of two.
    fn play_passes(&mut self, endless: Endless, pass: Pass<'_, 'a>) -> Flow<()> {
        if endless == Endless::Impossible {
            // Committing a stretch of passes leaves only its last writes on the trail.
            let mut stretch = |this: &mut Self| {
                (0..STRETCH).try_fold(TRUE, |again, _| if again == TRUE { pass(this) } else { Ok(again) })
            };
            while self.isolate(TRUE, &mut stretch).and_then(|branch| self.commit(branch))? == TRUE {}
            return Ok(());
        }
        let (mut checkpoint, mut passes) = (BTreeMap::new(), 0i64);
        loop {
            if passes.count_ones() == 1 {
                checkpoint.clear();
            }
            let branch = self.isolate(TRUE, &mut *pass)?;
            for (key, _) in branch.writes.iter().filter(|(key, _)| key.can_repeat()) {
                checkpoint.entry(*key).or_insert_with(|| self.store.get(*key).clone());
            }
            let has_read = branch.writes.iter().any(|(key, _)| *key == Key::INPUT);
            if self.commit(branch)? == FALSE {
                return Ok(());
            }
            passes = if has_read { 1 } else { passes + 1 };
            let earlier: Writes = checkpoint.iter().map(|(key, value)| (*key, value.clone())).collect();
            let has_changed = self.would_change(&earlier)?;
            let repeats = self.graph.not(has_changed);
            self.end_endless(endless, repeats, (passes >= limits::PASSES).into())?;
        }
    }

    pub(super) fn end_endless(&mut self, endless: Endless, repeats: Val, overruns: Val) -> Flow<()> {
        if endless == Endless::Loses {
            if repeats == TRUE {
                self.note(|_| "this loop never ends, so the move is lost".to_owned());
            }
            let ends = self.graph.not(repeats);
            self.require(ends)?;
        } else {
            self.fault(repeats, |_| {
                "this loop never ends: a pass starts just as an earlier one did".to_owned()
            })?;
        }
        self.fault(overruns, |_| "this loop has run a million passes in one move".to_owned())
    }

    fn would_change(&mut self, writes: &Writes) -> Flow<Val> {
        let mut changes = Vec::new();
        for (key, value) in writes {
            if key.can_repeat() || *key == Key::COST {
                let held = self.store.get(*key).clone();
                changes.push(self.differs(&held, value)?);
            }
        }
        Ok(self.graph.any(&changes))
    }

    /// Runs `body`, and gives whether it changed anything.
    pub fn changes(&mut self, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<Val> {
        let branch = self.isolate(TRUE, body)?;
        let changed = self.would_change(&branch.writes)?;
        self.commit(branch).map(|()| changed)
    }

    /// Runs `body` for each number from `lo` to `hi`, in a loop.
    pub fn count_through(
        &mut self,
        lo: Val,
        hi: Val,
        body: &mut dyn FnMut(&mut Self, Val) -> Flow<()>,
    ) -> Flow<()> {
        let span = self.graph.sub(hi, lo);
        let (too_many, most) = (self.graph.le(limits::COUNTED_PASSES, span), limits::COUNTED_PASSES);
        self.fault(too_many, |_| format!("this loop has more than {most} passes, which is past the limit"))?;
        let (any, range) = (self.graph.le(lo, hi), self.graph.range(lo).hull(self.graph.range(hi)));
        let run = |this: &mut Self| {
            let counter = this.store.add_local(Value::Int(lo));
            this.iterate(Endless::Impossible, &mut |this| {
                this.spend()?;
                let number = this.read_scalar(counter);
                let number = this.graph.narrow(number, range);
                body(this, number)?;
                let next = this.graph.add(number, 1);
                this.store.set(counter, Value::Int(next));
                Ok(this.graph.le(next, hi))
            })
        };
        self.when(any, |this| this.scoped(run)).map(drop)
    }
}
