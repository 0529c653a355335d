//! Runs of free steps, worked out without a loop over their cells.

use super::pieces::Member;
use crate::ir::{Binary, FALSE, Range, TRUE, Val, bits_for, low_bits};
use crate::lower::control::{Endless, Key};
use crate::lower::state::Layout;
use crate::lower::value::{Dir, Items, Value};
use crate::lower::world::{KindSet, Offset, UNIT, WAYS};
use crate::lower::{Flow, Lowering};
use crate::program::{Builtin, Expr, ExprKind, Operator, Stmt, StmtKind};

/// The longest run that is tested step by step in straight code.
const UNROLLED_RUN: i64 = 32;
/// Among more pieces than this, testing each cell on the way is cheaper than measuring to each piece.
const MOST_OBSTACLES: usize = 40;
/// The most cells on one run whose tiles may call for a handler.
const MOST_STOPS: usize = 8;

/// The most sorts of piece that may be the one that glides, since each has its own copy of the code.
const MOST_SORTS: usize = 8;

/// A loop that does nothing but step one piece of one cell for as long as it is free.
pub struct Glide<'a> {
    /// Whether the piece is of this sort.
    pub applies: Val,
    body: Items,
    run: Run<'a>,
    /// Each cell ahead whose tile may call for a handler, as a table by the cell before it.
    next_stop: Vec<i64>,
}

/// A straight way over a board on which only walls and pieces block.
#[derive(Clone, Copy)]
struct Run<'a> {
    layout: &'a Layout,
    by: Offset,
    /// What a step adds to a cell's number.
    stride: i64,
}

impl<'a> Lowering<'a> {
    fn as_run(&self, members: &[Member], by: Dir) -> Option<Run<'a>> {
        let layout = self.layout.filter(|layout| !layout.ground.walls_change && layout.optimises())?;
        let by = by.constant().filter(|by| WAYS[..4].contains(by))?;
        let is_plain = members.len() == 1 && !self.program.wraps && !self.has_conditional_solids();
        let is_crowded = layout.occupied.is_some() && self.slots.len() > MOST_OBSTACLES;
        (is_plain && !is_crowded).then_some(Run { layout, by, stride: by.0 * self.setup.board.cols + by.1 })
    }

    /// How many steps the walls allow.
    fn room(&mut self, member: &Member, run: Run) -> Val {
        let (setup, key) = (self.setup, ("room", run.by.0 * 2 + run.by.1, member.shape as i64));
        let table = *self.board_tables.entry(key).or_insert_with(|| {
            let rooms = against(run.stride, setup.board.outside(), 0, |cell, rooms| {
                let may_step = run.layout.ground.may_step(setup, member.shape, cell, run.by);
                if may_step { rooms[(cell + run.stride) as usize] + 1 } else { 0 }
            });
            self.graph.tables.add(rooms)
        });
        self.graph.lookup(table, member.at)
    }

    /// For each cell of the pieces that `counts` picks, how many cells lie between it and the member.
    /// It is more than the board has room for unless that cell is straight ahead.
    fn gaps(&mut self, member: &Member, run: Run, counts: impl Fn(usize) -> bool) -> Vec<Val> {
        let board = &self.setup.board;
        let along = |this: &mut Self, cell: Val| match run.by.0 {
            0 => cell,
            _ => this.graph.map(("by columns", 0, 0), cell, |cell| {
                let (row, col) = board.place(cell);
                if cell < board.outside() { col * board.rows + row } else { cell }
            }),
        };
        let own = along(self, member.at);
        let (ahead, far) =
            (self.graph.add(own, run.stride.signum()), low_bits(bits_for(board.outside() as u64) + 2));
        let mut gaps = Vec::new();
        for slot in (0..self.slots.len()).filter(|&slot| member.piece[..] != [(TRUE, slot)]) {
            if !counts(self.slots[slot].kind) {
                continue;
            }
            let at = self.slot_at(slot);
            for cell in self.shape_cells(self.slots[slot].shape, at) {
                let other = along(self, cell);
                let gap =
                    if run.stride > 0 { self.graph.sub(other, ahead) } else { self.graph.sub(ahead, other) };
                gaps.push(self.graph.and(gap, far));
            }
        }
        gaps
    }

    /// How many steps in a row are free, for a piece of one cell.
    fn clear_steps(&mut self, member: &Member, run: Run) -> Val {
        let setup = self.setup;
        self.expect_steps(member, run.by.into());
        let (room, gaps) = (self.room(member, run), self.gaps(member, run, |kind| setup.is_solid(kind)));
        let nearest = self.graph.reduce(Binary::Min, room, &gaps);
        self.graph.min(room, nearest)
    }

    pub fn reach(&mut self, body: &Items, by: Dir) -> Flow<Val> {
        let members = self.members(body);
        if let Some(run) = self.as_run(&members, by) {
            let member = &members[0];
            if member.shape == UNIT {
                let steps = self.clear_steps(member, run);
                return Ok(self.graph.select(member.present, steps, 0));
            }
            let room = self.room(member, run);
            if self.graph.range(room).hi <= UNROLLED_RUN {
                return self.reach_unrolled(body, by, self.graph.range(room).hi);
            }
        }
        let stays = self.equal_dirs(by, (0, 0).into());
        self.rehearse(|this| {
            let steps = this.store.add_local(Value::Int(Val::Const(0)));
            this.iterate(Endless::Impossible, &mut |this| {
                let free = this.free(body, by)?;
                this.and_then(free, |this| {
                    let taken = this.flag(steps);
                    let too_many = this.graph.le(this.outside(), taken);
                    let endless = this.graph.or(stays, too_many);
                    this.fault(endless, |_| "these steps never end, so they cannot be counted".to_owned())?;
                    let taken = this.graph.add(taken, 1);
                    let taken = this.graph.narrow(taken, Range::new(0, this.outside()));
                    this.store.set(steps, Value::Int(taken));
                    this.advance(body, by).map(|()| TRUE)
                })
            })?;
            Ok(this.flag(steps))
        })
    }

    /// As a chain of selects, `n <= reach` is just what the first `n` steps will ask, so they need not.
    fn reach_unrolled(&mut self, body: &Items, by: Dir, most: i64) -> Flow<Val> {
        let step =
            |this: &mut Self| this.free(body, by).and_then(|free| this.advance(body, by).map(|()| free));
        let frees: Vec<_> = self.rehearse(|this| (0..most.max(1)).map(|_| step(this)).collect())?;
        let steps = frees.iter().enumerate().rev();
        Ok(steps.fold(Val::Const(frees.len() as i64), |more, (taken, &free)| {
            self.graph.select(free, more, taken as i64)
        }))
    }

    fn advance(&mut self, body: &Items, by: Dir) -> Flow<()> {
        self.members(body).iter().try_for_each(|member| self.move_member(member, by).map(drop))
    }

    /// Runs `body` for its result, and keeps nothing of it but its faults.
    fn rehearse<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let events = self.events.take();
        let branch = self.isolate(TRUE, body);
        self.events = events;
        let mut branch = branch?;
        branch.writes.retain(|(key, _)| key.is_fate());
        self.commit(branch)
    }

    /// Recognises `repeat { step(P, D) }` and `while free(P, D) { step(P, D) }`, whose condition may
    /// also have parts that stepping cannot change. Gives a glide for each sort of piece that P may be.
    pub fn as_glides(&mut self, stmt: &Stmt) -> Option<Vec<Glide<'a>>> {
        let (condition, pass) = match &stmt.kind {
            StmtKind::While(condition, pass) => (Some(condition), pass),
            StmtKind::RepeatUntilStill(pass) => (None, pass),
            _ => return None,
        };
        let [Stmt { kind: StmtKind::Call(call), .. }] = &pass[..] else { return None };
        let [piece, by] = arguments_of(call, Builtin::Step).filter(|_| self.layout.is_some())?;
        let (piece, Value::Dir(by)) = (self.fixed_value(piece)?, self.fixed_value(by)?) else { return None };
        let body = self.fixed_body(&piece)?;
        if condition.is_some_and(|condition| self.asks_only_if_free(condition, &body, by) != Some(true)) {
            return None;
        }
        let members =
            Some(self.members(&body)).filter(|members| (1..=MOST_SORTS).contains(&members.len()))?;
        let glides = members.iter().map(|member| {
            let run = self.as_run(std::slice::from_ref(member), by).filter(|_| member.shape == UNIT)?;
            // Handlers that move it some other way could make the two kinds of loop end differently.
            let is_exact = condition.is_some() || self.handlers_for(member).next().is_none();
            let next_stop = self.stops(member, run).filter(|_| is_exact)?;
            let is_whole = matches!(&body.all[0].value, Value::Piece(piece) if *piece == member.piece);
            let applies = if is_whole { TRUE } else { member.present };
            Some(Glide {
                applies,
                body: Items::one(TRUE, Value::Piece(member.piece.clone())),
                run,
                next_stop,
            })
        });
        glides.collect()
    }

    /// The value of a name or literal that no statement can change.
    fn fixed_value(&mut self, expr: &Expr) -> Option<Value> {
        match expr.kind {
            ExprKind::Local(local) if matches!(self.frame.get(local), Some(Value::Variable(_))) => None,
            ExprKind::Local(_)
            | ExprKind::Kind(_)
            | ExprKind::Dir(..)
            | ExprKind::Int(_)
            | ExprKind::Bool(_) => self.expr(expr).ok(),
            _ => None,
        }
    }

    /// The piece that `value` stands for, if that is sure to stay the same.
    fn fixed_body(&mut self, value: &Value) -> Option<Items> {
        let is_fixed = match *value {
            Value::Kind(kind) => {
                matches!(self.slots_of(Some(kind))[..], [slot] if !self.slots[slot].may_be_absent)
            }
            _ => true,
        };
        let items = self.items(value).ok().filter(|_| is_fixed)?;
        matches!(&items.all[..], [item] if item.present == TRUE && matches!(item.value, Value::Piece(_)))
            .then_some(items)
    }

    /// `None` if a part of the condition is neither that test nor sure to hold.
    fn asks_only_if_free(&mut self, condition: &Expr, body: &Items, by: Dir) -> Option<bool> {
        match &condition.kind {
            ExprKind::Binary(Operator::And, a, b) => {
                Some(self.asks_only_if_free(a, body, by)? | self.asks_only_if_free(b, body, by)?)
            }
            ExprKind::Binary(Operator::Equal | Operator::NotEqual, a, b) => {
                let (Value::Dir(_), Value::Dir(_)) = (self.fixed_value(a)?, self.fixed_value(b)?) else {
                    return None;
                };
                (self.condition(condition).ok()? == TRUE).then_some(false)
            }
            _ => {
                let [piece, towards] = arguments_of(condition, Builtin::Free)?;
                let (piece, Value::Dir(towards)) = (self.fixed_value(piece)?, self.fixed_value(towards)?)
                else {
                    return None;
                };
                let asked = self.fixed_body(&piece)?;
                (towards == by && self.by_slot(&asked.all) == self.by_slot(&body.all)).then_some(true)
            }
        }
    }

    fn handled_tiles(&self, member: &Member) -> KindSet {
        self.handlers_for(member).fold(0, |kinds, handler| kinds | self.setup.kinds[handler.entered].bit)
    }

    /// For each cell, the next one that the walls let it reach whose tile may call for a handler.
    fn stops(&mut self, member: &Member, run: Run) -> Option<Vec<i64>> {
        let (setup, kinds, outside) = (self.setup, self.handled_tiles(member), self.outside());
        if kinds == 0 {
            return Some(Vec::new());
        }
        let ground = &run.layout.ground;
        let next = against(run.stride, outside, outside, |cell, next| match cell + run.stride {
            _ if !ground.may_step(setup, UNIT, cell, run.by) => outside,
            ahead if ground.tiles_at(ahead).any(|tile| setup.is_among(tile, kinds)) => ahead,
            ahead => next[ahead as usize],
        });
        let is_short = |cell: i64| (0..=MOST_STOPS).fold(cell, |cell, _| next[cell as usize]) == outside;
        (0..outside).all(is_short).then_some(next)
    }

    /// Goes to where it is blocked or a handler is due, and runs that. Gives whether it may go on.
    pub fn glide(&mut self, glide: &Glide) -> Flow<Val> {
        let (run, members) = (glide.run, self.members(&glide.body));
        let [member] = &members[..] else { return Ok(FALSE) };
        let (clear, mut journeys) = (self.clear_steps(member, run), self.journeys(&members));
        let handled: Vec<_> = self.handlers_for(member).map(|handler| handler.entered).collect();
        let gaps = self.gaps(member, run, |kind| handled.contains(&kind));
        let gap = self.graph.reduce(Binary::Min, self.outside().into(), &gaps);
        let (to_piece, to_tile) = (self.graph.add(gap, 1), self.steps_to_tile(member, glide));
        let steps =
            [clear, to_tile, to_piece].into_iter().reduce(|a, b| self.graph.min(a, b)).unwrap_or(clear);
        let distance = self.graph.mul(steps, run.stride.abs());
        let to = if run.stride > 0 {
            self.graph.add(member.at, distance)
        } else {
            self.graph.sub(member.at, distance)
        };
        let to = self.graph.narrow(to, Range::new(0, self.graph.range(member.at).hi.max(self.outside() - 1)));
        self.relocate(member, to);
        let (tiles, has_moved) = (self.read(Key::TILES), self.graph.ne(steps, 0));
        let due = [self.has_kind(&tiles, to, self.handled_tiles(member)), self.graph.eq(steps, to_piece)];
        let due = self.graph.any(&due);
        let due = self.graph.and(has_moved, due);
        self.and_then(due, |this| {
            let origin = this.shift(to, (-run.by.0, -run.by.1).into());
            journeys.add(member, [origin, to]);
            this.run_handlers(&glide.body, &journeys)?;
            this.free(&glide.body, run.by.into())
        })
    }

    /// How many steps lead to the first tile that has a handler; more than there is room for if none.
    fn steps_to_tile(&mut self, member: &Member, glide: &Glide) -> Val {
        let (mut stops, outside) = (Vec::new(), Val::Const(self.outside()));
        if glide.next_stop.is_empty() {
            return outside;
        }
        let (tiles, table) = (self.read(Key::TILES), self.graph.tables.add(&glide.next_stop[..]));
        let mut cell = self.graph.lookup(table, member.at);
        while cell != outside && stops.len() < MOST_STOPS {
            let distance = self.graph.sub(cell, member.at);
            stops.push((
                self.has_kind(&tiles, cell, self.handled_tiles(member)),
                self.graph.div(distance, glide.run.stride),
            ));
            cell = self.graph.lookup(table, cell);
        }
        let steps = stops
            .into_iter()
            .rev()
            .fold(outside, |further, (is_due, steps)| self.graph.select(is_due, steps, further));
        self.graph.narrow(steps, Range::new(0, self.outside()))
    }
}

fn arguments_of(call: &Expr, builtin: Builtin) -> Option<[&Expr; 2]> {
    match &call.kind {
        ExprKind::Call(callee, arguments) if matches!(callee.kind, ExprKind::Builtin(called) if called == builtin) => {
            Some([&arguments.first()?.value, &arguments.get(1)?.value])
        }
        _ => None,
    }
}

/// A table over the cells and `outside`, filled against the stride so that each entry can use the next.
fn against(stride: i64, outside: i64, last: i64, entry: impl Fn(i64, &[i64]) -> i64) -> Vec<i64> {
    let mut table = vec![last; outside as usize + 1];
    for place in 0..outside {
        let cell = if stride > 0 { outside - 1 - place } else { place };
        table[cell as usize] = entry(cell, &table);
    }
    table
}
