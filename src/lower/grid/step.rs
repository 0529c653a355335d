//! `step`, and the handlers that it runs.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::pieces::{Member, SlotId};
use crate::ir::{FALSE, Range, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::value::{Choice, Dir, Item, Items, Repeats, Shifted, Value};
use crate::lower::world::UNIT;
use crate::lower::{Flow, Lowering};
use crate::program::Handler;

/// What handlers need to know of a step. A slot may be in both maps, if it may or may not be the one that stepped.
#[derive(Default)]
pub(super) struct Journeys {
    /// The first cell of each piece that may be entered, just before the step.
    before: FxHashMap<SlotId, Val>,
    /// For each slot, where it stepped from and to, if it did.
    steps: FxHashMap<SlotId, [Val; 2]>,
}

impl Journeys {
    pub fn add(&mut self, member: &Member, ends: [Val; 2]) {
        self.steps.extend(member.piece.iter().map(|&(_, slot)| (slot, ends)));
    }
}

impl<'a> Lowering<'a> {
    pub fn step(&mut self, body: &Items, by: Dir) -> Flow<()> {
        let members = self.members(body);
        let (free, stays) = (self.members_free(&members, body, by)?, self.equal_dirs(by, (0, 0).into()));
        let goes = self.graph.and_not(free, stays);
        let step = |this: &mut Self| {
            if members.iter().all(|member| this.handlers_for(member).next().is_none()) {
                return members.iter().try_for_each(|member| this.move_member(member, by).map(drop));
            }
            let mut journeys = this.journeys(&members);
            for member in &members {
                journeys.add(member, [member.at, this.move_member(member, by)?]);
            }
            this.run_handlers(body, &journeys)
        };
        self.when(goes, step).map(drop)
    }

    /// Takes a step that is known to be free, and gives where it ends.
    pub(super) fn move_member(&mut self, member: &Member, by: Dir) -> Flow<Val> {
        let to = self.shift(member.at, by);
        let to = self.graph.narrow(to, Range::new(0, self.outside() - 1));
        self.when(member.present, |this| {
            this.relocate(member, to);
            Ok(to)
        })?;
        Ok(to)
    }

    pub(super) fn handlers_for(&self, member: &Member) -> impl Iterator<Item = &'a Handler> + use<'a> {
        let kind = member.kind;
        self.program.handlers.iter().filter(move |handler| handler.mover == kind)
    }

    /// As they are before anything moves.
    pub(super) fn journeys(&mut self, members: &[Member]) -> Journeys {
        let mut journeys = Journeys::default();
        let entered =
            members.iter().flat_map(|member| self.handlers_for(member)).map(|handler| handler.entered);
        for kind in entered.collect::<BTreeSet<_>>() {
            for slot in self.slots_of(Some(kind)) {
                journeys.before.insert(slot, self.slot_at(slot));
            }
        }
        journeys
    }

    pub(super) fn run_handlers(&mut self, body: &Items, journeys: &Journeys) -> Flow<()> {
        for handler in &self.program.handlers {
            if journeys.steps.keys().all(|&slot| self.slots[slot].kind != handler.mover) {
                continue;
            }
            let movers = body.all.iter().map(|item| {
                let fits = self.is_of_kind(item.value.clone(), &Value::Kind(handler.mover))?;
                Ok(item.with_presence(self.graph.and(item.present, fits)))
            });
            let movers = Items::new(movers.collect::<Flow<_>>()?, body.repeats);
            self.each(&movers.into(), &mut |this, mover| {
                let mover = this.as_body(mover)?;
                for member in this.members(&mover).iter().filter(|member| member.kind == handler.mover) {
                    this.when(member.present, |this| this.run_handler(handler, member, journeys))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn journey(&mut self, piece: &Choice<SlotId>, journeys: &Journeys) -> [Val; 2] {
        let outside = [Val::Const(self.outside()); 2];
        [0, 1].map(|end| self.of_piece(piece, |_, slot| journeys.steps.get(&slot).unwrap_or(&outside)[end]))
    }

    fn run_handler(&mut self, handler: &'a Handler, mover: &Member, journeys: &Journeys) -> Flow<()> {
        let [origin, arrival] = self.journey(&mover.piece, journeys);
        let arrived_on = self.shape_cells(mover.shape, arrival);
        if self.program.kinds[handler.entered].is_piece {
            return self.enter_pieces(handler, mover, origin, &arrived_on, journeys);
        }
        for cell in arrived_on {
            let cannot_stay = mover.shape == UNIT && !self.program.wraps;
            let was_on = if cannot_stay { FALSE } else { self.shape_covers(mover.shape, origin, cell) };
            let (tiles, is_on) = (self.read(Key::TILES), self.still_covers(&mover.piece, cell));
            let fits = self.has_kind(&tiles, cell, self.setup.kinds[handler.entered].bit);
            let newly_on = self.graph.and_not(is_on, was_on);
            let enters = self.graph.and(newly_on, fits);
            self.when(enters, |this| this.run_body(handler, mover, Value::Cell(cell)))?;
        }
        Ok(())
    }

    fn enter_pieces(
        &mut self,
        handler: &'a Handler,
        mover: &Member,
        origin: Val,
        arrived_on: &[Val],
        journeys: &Journeys,
    ) -> Flow<()> {
        let cells = Items::new(
            arrived_on.iter().map(|&cell| Item::new(TRUE, Value::Cell(cell))).collect(),
            Repeats::Distinct,
        );
        let owners = self.items(&Value::Piece(mover.piece.clone()))?;
        let arrival = Value::Shifted(Shifted { first: arrived_on[0], cells, owners }.into());
        let (met, left) =
            (self.pieces_at(&Value::Kind(handler.entered), arrival)?, self.shape_cells(mover.shape, origin));
        self.each(&met.into(), &mut |this, other| {
            let piece = this.as_piece(other.clone())?;
            let was_on = this.of_piece(&piece, |this, slot| {
                let at = journeys.before.get(&slot).copied().unwrap_or(this.outside().into());
                let covers: Vec<_> =
                    left.iter().map(|&cell| this.shape_covers(this.slots[slot].shape, at, cell)).collect();
                this.graph.any(&covers)
            });
            let shared = arrived_on.iter().map(|&cell| {
                let both = [&mover.piece, &piece].map(|piece| this.still_covers(piece, cell));
                this.graph.all(&both)
            });
            let shared: Vec<_> = shared.collect();
            let is_on = this.graph.any(&shared);
            let enters = this.graph.and_not(is_on, was_on);
            this.when(enters, |this| this.run_body(handler, mover, other)).map(drop)
        })
    }

    fn still_covers(&mut self, piece: &Choice<SlotId>, cell: Val) -> Val {
        let at = self.of_piece(piece, Self::slot_at);
        self.of_piece(piece, |this, slot| this.shape_covers(this.slots[slot].shape, at, cell))
    }

    fn run_body(&mut self, handler: &'a Handler, mover: &Member, entered: Value) -> Flow<()> {
        let header = self.program.sources.text(handler.span);
        let name = header.split('{').next().unwrap_or_default().trim();
        self.in_frame(name, vec![Value::Piece(mover.piece.clone()), entered], |this| {
            this.block(&handler.body)
        })
    }
}
