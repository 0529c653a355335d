//! Pieces. Each lives in a slot for the length of a move, and a value names one slot or a choice of them.

use std::collections::BTreeMap;

use crate::ir::{Binary, FALSE, Op, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::state::Group;
use crate::lower::value::{Choice, Item, Items, Repeats, Value};
use crate::lower::world::ShapeId;
use crate::lower::{Few, Flow, Lowering};
use crate::program::KindId;

pub type SlotId = usize;

#[derive(Clone)]
pub struct Slot {
    pub kind: KindId,
    pub shape: ShapeId,
    /// The piece's identity in a known position; else its group in the layout.
    pub owner: usize,
    /// Where it was when the move began.
    pub from: Val,
    pub may_be_absent: bool,
    /// Its first cell in the store's state, where its attributes follow.
    stored: usize,
    itself: Choice<SlotId>,
}

impl Slot {
    pub fn at(&self) -> Key {
        Key::State(self.stored)
    }

    pub fn attribute(&self, place: usize) -> Key {
        Key::State(self.stored + 1 + place)
    }

    pub fn piece(&self) -> Value {
        Value::Piece(self.itself.clone())
    }
}

/// One piece of a body, from among slots that have all but their place and attributes in common.
pub struct Member {
    /// Whether it is in the body and on the board.
    pub present: Val,
    pub piece: Choice<SlotId>,
    pub at: Val,
    pub kind: KindId,
    pub shape: ShapeId,
    pub owner: usize,
}

impl<'a> Lowering<'a> {
    pub fn add_slot(
        &mut self,
        (kind, shape): (KindId, ShapeId),
        owner: usize,
        at: Val,
        attributes: &[Val],
    ) -> SlotId {
        let stored = self.store.add_state(Value::Cell(at));
        attributes.iter().for_each(|&code| _ = self.store.add_state(Value::Int(code)));
        let may_be_absent =
            at == self.outside().into() || self.group(owner).is_none_or(|group| group.removable);
        let itself = [(TRUE, self.slots.len())].into();
        self.slots.push(Slot { kind, shape, owner, from: at, may_be_absent, stored, itself });
        self.slots.len() - 1
    }

    pub fn reserve_slots(&mut self, count: usize) {
        self.slots.reserve(count);
        self.store.reserve_state(2 * count);
    }

    pub fn drop_slots_from(&mut self, first: SlotId) {
        if let Some(slot) = self.slots.get(first) {
            self.store.drop_state_from(slot.stored);
            self.slots.truncate(first);
        }
    }

    pub fn group(&self, owner: usize) -> Option<&'a Group> {
        self.layout.map(|layout| &layout.groups[owner])
    }

    pub fn slot_at(&mut self, slot: SlotId) -> Val {
        self.read_scalar(self.slots[slot].at())
    }

    pub fn slot_from(&mut self, slot: SlotId) -> Val {
        self.slots[slot].from
    }

    pub fn slot_attributes(&mut self, slot: SlotId) -> Few<Val> {
        let count = self.setup.kinds[self.slots[slot].kind].attributes.len();
        (0..count).map(|place| self.read_scalar(self.slots[slot].attribute(place))).collect()
    }

    pub fn is_absent(&mut self, slot: SlotId) -> Val {
        if !self.slots[slot].may_be_absent {
            return FALSE;
        }
        let at = self.slot_at(slot);
        self.graph.eq(at, self.outside())
    }

    pub fn is_present(&mut self, piece: &[(Val, SlotId)]) -> Val {
        if piece.iter().all(|&(_, slot)| !self.slots[slot].may_be_absent) {
            return TRUE;
        }
        let at = self.of_piece(piece, Self::slot_at);
        self.graph.ne(at, self.outside())
    }

    /// A number that each slot has, for the one that `piece` is.
    pub fn of_piece(&mut self, piece: &[(Val, SlotId)], mut of: impl FnMut(&mut Self, SlotId) -> Val) -> Val {
        let chosen = piece.iter().fold(None, |rest, &(when, slot)| {
            let value = of(self, slot);
            let value = self.given(when, value, 3).unwrap_or(value);
            Some(rest.map_or(value, |rest| self.graph.select(when, value, rest)))
        });
        chosen.unwrap_or(FALSE)
    }

    /// What `value` is where `condition` holds. A piece that was picked by its cell is then at that
    /// cell, whichever slot it is in.
    fn given(&self, condition: Val, value: Val, depth: u32) -> Option<Val> {
        match (self.graph.op(condition)?, self.graph.op(value)) {
            (_, Some(Op::Select(when, then, _))) if when == condition => Some(then),
            (Op::Binary(Binary::Eq, a, b), _) if a == value || b == value => {
                Some(if a == value { b } else { a })
            }
            (Op::Binary(Binary::And, a, b), _) if depth > 0 => {
                self.given(a, value, depth - 1).or_else(|| self.given(b, value, depth - 1))
            }
            _ => None,
        }
    }

    /// Stores `value` under the key of the slot that `piece` is.
    pub fn write_slots(
        &mut self,
        piece: &[(Val, SlotId)],
        key: impl Fn(&Slot) -> Key,
        wrap: fn(Val) -> Value,
        value: Val,
    ) {
        for &(when, slot) in piece {
            let key = key(&self.slots[slot]);
            let new = if piece.len() > 1 { self.graph.select(when, value, self.flag(key)) } else { value };
            self.store.set(key, wrap(new));
        }
    }

    /// Splits a choice of slots by what they have in common. Each part comes with its condition.
    fn split<T: Ord>(
        &mut self,
        piece: &Choice<SlotId>,
        by: impl Fn(&Slot) -> T,
    ) -> Few<(Val, Choice<SlotId>), 1> {
        if piece.iter().all(|&(_, slot)| by(&self.slots[slot]) == by(&self.slots[piece[0].1])) {
            return [(TRUE, piece.clone())].into();
        }
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        piece
            .iter()
            .for_each(|&(when, slot)| parts.entry(by(&self.slots[slot])).or_default().push((when, slot)));
        let parts = parts.into_values().map(|part| match part[..] {
            [(when, slot)] => (when, self.slots[slot].itself.clone()),
            _ => (self.graph.any(&part.iter().map(|(when, _)| *when).collect::<Vec<_>>()), part.into()),
        });
        parts.collect()
    }

    pub fn for_each_kind<T>(
        &mut self,
        piece: &Choice<SlotId>,
        mut body: impl FnMut(&mut Self, KindId, &Choice<SlotId>) -> Flow<T>,
    ) -> Flow<Vec<(Val, T)>> {
        let (cases, parts): (Vec<_>, Vec<_>) = self.split(piece, |slot| slot.kind).into_iter().unzip();
        self.switch(&cases, |this, case| body(this, this.slots[parts[case][0].1].kind, &parts[case]))
    }

    /// A piece is a body of one.
    pub fn as_body(&mut self, value: Value) -> Flow<Items> {
        match value {
            Value::Body(body) => Ok(body),
            other => Ok(Items::one(TRUE, Value::Piece(self.as_piece(other)?))),
        }
    }

    pub fn members(&mut self, body: &Items) -> Few<Member, 1> {
        let mut members = Few::new();
        for item in body.all.iter() {
            let Value::Piece(piece) = &item.value else { continue };
            for (when, piece) in
                self.split(piece, |slot| slot.owner).into_iter().filter(|part| !part.1.is_empty())
            {
                let (on_board, at) = (self.is_present(&piece), self.of_piece(&piece, Self::slot_at));
                let present = self.graph.all(&[item.present, when, on_board]);
                let Slot { kind, shape, owner, .. } = self.slots[piece[0].1];
                members.extend((present != FALSE).then_some(Member {
                    present,
                    piece,
                    at,
                    kind,
                    shape,
                    owner,
                }));
            }
        }
        members
    }

    /// The first of the cells that `of` gives for a body's pieces.
    pub fn first_of_body(&mut self, body: &Items, of: fn(&mut Self, SlotId) -> Val) -> Val {
        let outside = Val::Const(self.outside());
        let cells = self.by_slot(&body.all).0.into_iter().map(|(slot, present)| {
            let cell = of(self, slot);
            self.graph.select(present, cell, outside)
        });
        let cells: Vec<_> = cells.collect();
        self.graph.reduce(Binary::Min, outside, &cells)
    }

    pub fn slots_of(&self, kind: Option<KindId>) -> Few<SlotId, 8> {
        (0..self.slots.len()).filter(|&slot| kind.is_none_or(|kind| self.slots[slot].kind == kind)).collect()
    }

    /// The one piece of a kind, if it is sure to be the only one and to be on the board.
    pub fn sole_piece(&mut self, kind: KindId) -> Option<Value> {
        let [slot] = self.slots_of(Some(kind))[..] else { return None };
        (self.is_absent(slot) == FALSE).then(|| self.slots[slot].piece())
    }

    /// The pieces on the board: of one kind, or all.
    pub fn pieces_of(&mut self, kind: Option<KindId>) -> Items {
        let slots = self.slots_of(kind).into_iter().map(|slot| {
            let absent = self.is_absent(slot);
            (slot, self.graph.not(absent))
        });
        let slots: Few<_, 8> = slots.collect();
        self.slots_in_order(&slots)
    }

    /// The pieces of `items`, once each.
    pub fn in_reading_order(&mut self, items: &[Item]) -> Items {
        let slots = self.by_slot(items);
        self.slots_in_order(&slots.0)
    }

    fn slots_in_order(&mut self, slots: &[(SlotId, Val)]) -> Items {
        let is_sorted = slots.len() < 2 || self.are_as_unpacked(slots) || self.are_known_to_ascend(slots);
        let items = slots.iter().map(|&(slot, present)| {
            let keys = if is_sorted { Vec::new() } else { self.reading_keys(slot) };
            Item { present, value: self.slots[slot].piece(), keys }
        });
        Items::new(items.collect(), Repeats::Distinct)
    }

    /// A group is packed in reading order, so its slots stay in it until one of them changes.
    fn are_as_unpacked(&mut self, slots: &[(SlotId, Val)]) -> bool {
        let owner = self.slots[slots[0].0].owner;
        let is_plain = self.group(owner).is_some_and(|group| group.attribute_bits() == 0);
        is_plain
            && slots.iter().all(|&(slot, _)| {
                self.slots[slot].owner == owner && self.slot_at(slot) == self.slots[slot].from
            })
    }

    fn are_known_to_ascend(&mut self, slots: &[(SlotId, Val)]) -> bool {
        let mut present = slots.iter().filter(|(_, present)| *present != FALSE);
        present
            .try_fold(-1, |last, &(slot, _)| self.slot_at(slot).constant().filter(|&at| at > last))
            .is_some()
    }

    fn reading_keys(&mut self, slot: SlotId) -> Vec<Val> {
        let Slot { kind, shape, owner, .. } = self.slots[slot];
        let at = match self.group(owner).map(|group| &group.places.cells[..]) {
            Some(&[only]) => Val::Const(only.into()),
            _ => self.slot_at(slot),
        };
        if self.layout.is_some_and(|layout| layout.solids_stay_apart)
            && self.slots.iter().all(|slot| self.setup.is_solid(slot.kind))
        {
            return vec![at];
        }
        let mut keys = vec![at, Val::Const(kind as i64), Val::Const(shape as i64)];
        keys.extend(self.alike_attributes(slot));
        keys
    }

    /// A piece's attributes, less what no rule can see.
    pub fn alike_attributes(&mut self, slot: SlotId) -> Few<Val> {
        let (info, mut codes) = (&self.setup.kinds[self.slots[slot].kind], self.slot_attributes(slot));
        if let Val::Const(variant) = &mut codes[info.variant_attribute] {
            *variant = info.alike_variant[*variant as usize] as i64;
        }
        codes
    }

    pub fn is_of_kind(&mut self, thing: Value, kind: &Value) -> Flow<Val> {
        match (self.single(thing)?, kind) {
            (Value::Piece(piece), &Value::Kind(kind)) => {
                Ok(self.of_piece(&piece, |this, slot| (this.slots[slot].kind == kind).into()))
            }
            (cell, _) => self.is_on(cell, kind),
        }
    }

    /// How a label writes a piece: as its glyph if no other has that, else as its cell.
    pub fn piece_name(&self, slot: SlotId) -> String {
        let cell = |slot: SlotId| self.constant(self.flag(self.slots[slot].at()));
        let glyph = self.glyph_of(slot);
        let mut others =
            (0..self.slots.len()).filter(|&other| other != slot && cell(other) != self.outside());
        match glyph {
            Some(glyph)
                if !glyph.is_whitespace() && others.all(|other| self.glyph_of(other) != Some(glyph)) =>
            {
                glyph.to_string()
            }
            _ => self.setup.board.name(cell(slot)),
        }
    }

    fn glyph_of(&self, slot: SlotId) -> Option<char> {
        let slot = &self.slots[slot];
        let variant = self.flag(slot.attribute(self.setup.kinds[slot.kind].variant_attribute));
        self.program.kinds[slot.kind].glyphs.get(self.constant(variant) as usize).copied()
    }

    /// How a trace writes a piece.
    pub fn describe(&self, slot: SlotId) -> String {
        let Slot { kind, .. } = self.slots[slot];
        let cell = self.constant(self.flag(self.slots[slot].at()));
        format!("{} {}", self.program.kinds[kind].name, self.setup.board.name(cell))
    }
}
