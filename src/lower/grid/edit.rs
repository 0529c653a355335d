//! Moving, removing, spawning and merging pieces.

use super::pieces::{Member, Slot, SlotId};
use crate::ir::{FALSE, Range, TRUE, Val};
use crate::lower::state::Fact;
use crate::lower::value::{Choice, Value};
use crate::lower::world::UNIT;
use crate::lower::{Few, Flow, Lowering, Stop, limits};
use crate::program::KindId;

impl Lowering<'_> {
    /// Every change of a piece's place goes through here.
    pub(super) fn relocate(&mut self, member: &Member, to: Val) {
        let (slot, board) = (member.piece[0].1, &self.setup.board);
        match to.constant().filter(|&to| to != board.outside()) {
            Some(to) => self.note_move(Some((member.owner, to)), |this| {
                format!("{} moves to {}", this.describe(slot), board.name(to))
            }),
            None => self.note(|this| format!("{} is removed", this.describe(slot))),
        }
        self.update_bit_sets(member, to);
        self.write_slots(&member.piece, Slot::at, Value::Cell, to);
    }

    /// `P.at = C`.
    pub fn put_piece(&mut self, piece: &Choice<SlotId>, to: Val) -> Flow<()> {
        let present = self.is_present(piece);
        let absent = self.graph.not(present);
        self.fault(absent, |_| "this piece has been removed, so it cannot be moved".to_owned())?;
        self.for_members(Value::Piece(piece.clone()), |this, member| {
            this.shape_cells(member.shape, to)
                .into_iter()
                .try_for_each(|cell| this.must_be_on_board(cell))?;
            if let Some(group) = this.group(member.owner).filter(|group| !group.roams) {
                this.learn(Fact::Roams(group.example));
            }
            let to = this.graph.narrow(to, Range::new(0, this.outside() - 1));
            this.relocate(member, to);
            Ok(())
        })
    }

    pub fn remove(&mut self, what: Value) -> Flow<()> {
        self.for_members(what, |this, member| {
            if let Some(group) = this.group(member.owner).filter(|group| !group.removable) {
                this.learn(Fact::Removed(group.example));
            }
            this.relocate(member, this.outside().into());
            Ok(())
        })
    }

    fn for_members(&mut self, body: Value, act: impl Fn(&mut Self, &Member) -> Flow<()>) -> Flow<()> {
        let body = self.as_body(body)?;
        self.members(&body)
            .iter()
            .try_for_each(|member| self.when(member.present, |this| act(this, member)).map(drop))
    }

    pub fn spawn(&mut self, kind: KindId, variant: Val, at: Val) -> Flow<()> {
        let (info, name) = (self.kind_info(kind)?, &self.program.kinds[kind].name);
        if let Some(limit) = info.limit {
            let count = self.count(&Value::Kind(kind))?;
            let is_full = self.graph.le(limit as i64, count);
            self.fault(is_full, |_| format!("this would make more than {limit} of `{name}`, its `limit`"))?;
        }
        let slot = self.vacant_slot(kind)?;
        let at = self.graph.narrow(at, Range::new(0, self.outside() - 1));
        self.write_slots(&slot, Slot::at, Value::Cell, at);
        for (place, attribute) in info.attributes.iter().enumerate() {
            let code = if place == info.variant_attribute { variant } else { attribute.initial.into() };
            self.write_slots(&slot, |slot| slot.attribute(place), Value::Int, code);
        }
        let moved = (self.slots[slot[0].1].owner, self.constant(at));
        self.note_move(Some(moved), |this| format!("{} is spawned", this.describe(slot[0].1)));
        Ok(())
    }

    /// A slot that no value can name yet, so that a removed piece stays removed.
    fn vacant_slot(&mut self, kind: KindId) -> Flow<Choice<SlotId>> {
        let Some(layout) = self.layout else {
            let id = self.slots.iter().map(|slot| slot.owner + 1).max().unwrap_or(0);
            return Ok([(TRUE, self.new_slot(kind, id)?)].into());
        };
        let Some(group) = layout.spawning_group(kind) else {
            self.learn(Fact::Spawned(kind));
            return Err(Stop::Dead);
        };
        let Some(spares) = self.spare_slots.clone() else {
            return Ok([(TRUE, self.new_slot(kind, group)?)].into());
        };
        let (mut choice, mut found) = (Vec::new(), FALSE);
        for (slot, was_absent) in spares {
            if self.slots[slot].kind == kind {
                let is_absent = self.is_absent(slot);
                let is_vacant = self.graph.and(was_absent, is_absent);
                choice.push((self.graph.and_not(is_vacant, found), slot));
                found = self.graph.or(found, is_vacant);
            }
        }
        if choice.is_empty() {
            // Room for all that a pass starts with, and as many again. The loop is then lowered afresh.
            (0..2 * layout.groups[group].size).try_for_each(|_| self.new_slot(kind, group).map(drop))?;
            return Err(Stop::Dead);
        }
        let is_full = self.graph.not(found);
        self.fault(is_full, |_| String::new())?;
        Ok(choice.into())
    }

    fn new_slot(&mut self, kind: KindId, owner: usize) -> Flow<SlotId> {
        if self.slots.len() >= 2 * limits::PIECES {
            return Err(self.past_limit(format!("one move spawns more than {} pieces", limits::PIECES)));
        }
        let attributes = vec![FALSE; self.setup.kinds[kind].attributes.len()];
        Ok(self.add_slot((kind, UNIT), owner, self.outside().into(), &attributes))
    }

    /// Of alike pieces in one place whose kind `merges`, keeps the first.
    pub fn merge_pieces(&mut self) -> Flow<()> {
        for (id, kind) in self.program.kinds.iter().enumerate().filter(|(_, kind)| kind.merges) {
            self.span = kind.span;
            let pieces = self.slots_of(Some(id)).into_iter().map(|slot| {
                let mut looks = self.alike_attributes(slot);
                looks.extend([Val::Const(self.slots[slot].shape as i64), self.slot_at(slot)]);
                (slot, looks)
            });
            let pieces: Vec<_> = pieces.collect();
            for (place, (slot, looks)) in pieces.iter().enumerate() {
                self.spend()?;
                let is_doubled = self.is_doubled(*slot, looks, &pieces[..place]);
                let piece = self.slots[*slot].piece();
                self.when(is_doubled, |this| this.remove(piece))?;
            }
        }
        Ok(())
    }

    fn is_doubled(&mut self, slot: SlotId, looks: &[Val], earlier: &[(SlotId, Few<Val>)]) -> Val {
        let mut doubles = Few::<_, 8>::new();
        // Pieces of different groups are unlike, or can never meet.
        for (other, other_looks) in earlier {
            if self.layout.is_none() || self.slots[*other].owner == self.slots[slot].owner {
                let same = looks.iter().zip(other_looks).fold(TRUE, |same, (a, b)| {
                    let equal = self.graph.eq(*a, *b);
                    self.graph.and(same, equal)
                });
                doubles.push(same);
            }
        }
        self.graph.any(&doubles)
    }
}
