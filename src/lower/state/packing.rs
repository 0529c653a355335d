//! Fills the store from a packed state, and packs it again.

use super::groups::Group;
use super::layout::{Field, Layout, Part};
use super::sorting::{Record, merge, resettle};
use crate::ir::{Binary, FALSE, Op, Range, Unary, Val, low_bits};
use crate::lower::control::Key;
use crate::lower::grid::{Slot, SlotId};
use crate::lower::value::Value;
use crate::lower::world::{Position, Setup};
use crate::lower::{Few, Lowering};

/// A state as a move found it, so that what the move leaves alone need not be packed again.
#[derive(Default)]
pub struct Unpacked {
    pub words: Vec<Val>,
    pub fields: Vec<Val>,
    /// For each slot: its first cell and attributes, and its record.
    slots: Vec<(Few<Val>, Record)>,
}

impl Unpacked {
    pub fn record(&self, slot: SlotId) -> &[Val] {
        &self.slots[slot].1
    }
}

impl Layout {
    /// `None` if the layout has no room for the position.
    pub fn pack(&self, setup: &Setup, position: &Position, watched: bool) -> Option<Vec<u64>> {
        let mut lowering = Lowering::new(setup, Some(self));
        lowering.reserve_slots(position.pieces.len() + self.groups.len());
        let words = |words: &[i64]| Value::Words(words.iter().copied().map(Val::Const).collect());
        lowering.store.set(Key::TILES, words(&self.ground.encode(setup, &position.changes)));
        lowering.store.set(Key::WATCHED, Value::Bool(watched.into()));
        position.vars.iter().for_each(|var| _ = lowering.store.add_state(words(var)));
        let owners: Vec<_> =
            position.pieces.iter().map(|piece| self.group_of(setup, piece)).collect::<Option<_>>()?;
        let mut sets = vec![0; self.groups.len()];
        for (piece, &owner) in position.pieces.iter().zip(&owners) {
            sets[owner] |= self.groups[owner].places.bit(0, piece.at);
        }
        for (group, set) in self.groups.iter().zip(sets) {
            lowering.store.add_state(if group.is_set { words(&[set]) } else { Value::Nothing });
        }
        for (piece, owner) in position.pieces.iter().zip(owners) {
            let attributes: Few<_> = setup.alike_attributes(piece).into_iter().map(Val::Const).collect();
            lowering.add_slot((piece.kind, piece.shape), owner, piece.at.into(), &attributes);
        }
        lowering
            .pack(self, &Unpacked::default())
            .into_iter()
            .map(|word| Some(word.constant()? as u64))
            .collect()
    }

    /// The kind and first cell of each piece in a packed state, sorted.
    pub fn pieces_in(&self, setup: &Setup, state: &[u64]) -> Vec<(usize, i64)> {
        let mut lowering = Lowering::new(setup, Some(self));
        lowering.unpack(self, state.iter().map(|&word| Val::Const(word as i64)).collect());
        let pieces = lowering.slots.iter().map(|slot| (slot.kind, lowering.constant(slot.from)));
        let mut pieces: Vec<_> = pieces.filter(|piece| piece.1 != lowering.outside()).collect();
        pieces.sort_unstable();
        pieces
    }
}

impl<'a> Lowering<'a> {
    pub fn unpack(&mut self, layout: &'a Layout, words: Vec<Val>) -> Unpacked {
        let field =
            |field: &Field| self.graph.bit_field(words[field.word], i64::from(field.offset), field.bits);
        let fields = layout.fields.iter().map(field).collect();
        Unpacked { words, ..self.unpack_fields(layout, fields) }
    }

    /// The words of a state that is not known.
    pub fn inputs(&mut self, layout: &Layout) -> Vec<Val> {
        let words = layout.word_bits.iter().enumerate();
        words.map(|(word, &bits)| self.graph.input(word, Range::new(0, low_bits(bits)))).collect()
    }

    pub fn unpack_fields(&mut self, layout: &'a Layout, fields: Vec<Val>) -> Unpacked {
        let pieces = layout.groups.iter().map(|group| group.size).sum();
        let mut unpacked = Unpacked { fields, words: Vec::new(), slots: Vec::with_capacity(pieces) };
        self.reserve_slots(pieces + layout.groups.len());
        (0..self.setup.vars.len() + layout.groups.len())
            .for_each(|_| _ = self.store.add_state(Value::Nothing));
        self.store.set(Key::TILES, Value::Words([].into()));
        let mut by_group = vec![0..0; layout.groups.len()];
        let mut first = 0;
        for fields in layout.fields.chunk_by(|a, b| a.part == b.part) {
            let range = first..first + fields.len();
            let words = || Value::Words(unpacked.fields[first..][..fields.len()].into());
            match fields[0].part {
                Part::Record(group) => by_group[group] = range,
                Part::Set(group) => {
                    by_group[group] = range;
                    self.store.set(self.group_key(group), words());
                }
                Part::Tiles => self.store.set(Key::TILES, words()),
                Part::Var(var) => self.store.set(Key::var(var), words()),
                Part::Watched => self.store.set(Key::WATCHED, Value::Bool(unpacked.fields[first])),
            }
            first += fields.len();
        }
        for (owner, (group, fields)) in layout.groups.iter().zip(by_group).enumerate() {
            let fields = &mut unpacked.fields[fields];
            let records =
                if group.is_set { self.members_of_set(group, fields[0]) } else { self.listed(group, fields) };
            for record in records {
                let contents = self.read_record(group, &record);
                self.add_slot((group.class.kind, group.class.shape), owner, contents[0], &contents[1..]);
                unpacked.slots.push((contents, record));
            }
        }
        unpacked
    }

    fn listed(&mut self, group: &Group, fields: &mut [Val]) -> Few<Record> {
        if group.attribute_bits() == 0 {
            let codes = Range::new(0, group.place_count() as i64 - 1);
            fields.iter_mut().for_each(|field| *field = self.graph.narrow(*field, codes));
        }
        fields.chunks(group.record_words().len()).map(Record::from).collect()
    }

    fn members_of_set(&mut self, group: &Group, mut set: Val) -> Few<Record> {
        let (places, graph) = (group.places.cells.len() as i64, &mut self.graph);
        let records = (0..group.size).map(|_| {
            // The bit past the last place is that of a removed piece.
            let bits = if group.removable { graph.or(set, 1 << places) } else { set };
            let (lowest, less) = (graph.unary(Unary::TrailingZeros, bits), graph.sub(set, 1));
            set = graph.and(set, less);
            [graph.narrow(lowest, Range::new(0, group.place_count() as i64 - 1))].into()
        });
        records.collect()
    }

    /// Gives the piece's first cell, and then its attributes.
    fn read_record(&mut self, group: &Group, record: &[Val]) -> Few<Val> {
        let mut codes = Few::new();
        for (widths, &word) in group.record_words().iter().zip(record) {
            let mut offset = widths.iter().sum::<u32>();
            for &bits in widths {
                offset -= bits;
                codes.push(self.graph.bit_field(word, i64::from(offset), bits));
            }
        }
        let (cells, outside) = (&group.places.cells, self.outside());
        let place = self.graph.narrow(codes[0], Range::new(0, group.place_count() as i64 - 1));
        let cell = |place: i64| cells.get(place as usize).map_or(outside, |&cell| cell.into());
        codes[0] = self.graph.map(("cell of", group.places.id, 0), place, cell);
        let attributes = self.setup.kinds[group.class.kind].attributes.iter().zip(&group.class.attributes);
        for (code, (attribute, fixed)) in codes[1..].iter_mut().zip(attributes) {
            let all = Range::new(0, attribute.codec.count() as i64 - 1);
            *code = fixed.map_or_else(|| self.graph.narrow(*code, all), Val::Const);
        }
        codes
    }

    fn write_record(&mut self, group: &Group, contents: &[Val]) -> Record {
        let absent = if group.removable { self.graph.eq(contents[0], self.outside()) } else { FALSE };
        let last = group.place_count() as usize - 1;
        let rank = |cell| group.places.rank(cell).unwrap_or(last) as i64;
        let mut codes: Few<_> = [self.graph.map(("rank in", group.places.id, 0), contents[0], rank)].into();
        for (&code, &bits) in contents[1..].iter().zip(&group.attribute_widths) {
            codes.push(if bits > 0 { self.graph.select(absent, 0, code) } else { FALSE });
        }
        let mut codes = codes.into_iter();
        let words = group.record_words().into_iter().map(|widths| {
            widths.into_iter().zip(&mut codes).fold(FALSE, |word, (bits, code)| {
                let shifted = self.graph.shl(word, i64::from(bits));
                self.graph.or(shifted, code)
            })
        });
        words.collect()
    }

    /// Moves need this once the state is unpacked.
    pub fn fill_occupied(&mut self, layout: &Layout) {
        let Some(domain) = &layout.occupied else { return };
        let mut words = vec![Vec::new(); domain.words()];
        for (owner, group) in
            layout.groups.iter().enumerate().filter(|(_, group)| self.setup.is_solid(group.class.kind))
        {
            if group.is_set && group.places.cells == domain.cells {
                words[0].extend_from_slice(self.store.get(self.group_key(owner)).words());
                continue;
            }
            for slot in self.slots_in(owner) {
                let bits = self.shape_bits(domain, group.class.shape, self.slots[slot].from);
                words.iter_mut().zip(bits).for_each(|(word, bits)| word.push(bits));
            }
        }
        let words = Value::Words(words.iter().map(|bits| self.graph.any(bits)).collect());
        self.store.set(Key::OCCUPIED, words);
    }

    pub fn slots_in(&self, owner: usize) -> Few<SlotId, 8> {
        (0..self.slots.len()).filter(|&slot| self.slots[slot].owner == owner).collect()
    }

    /// The state as it now is.
    pub fn pack(&mut self, layout: &Layout, before: &Unpacked) -> Vec<Val> {
        let mut slots: Few<Few<SlotId, 2>, 16> = smallvec::from_elem(Few::new(), layout.groups.len());
        self.slots.iter().enumerate().for_each(|(slot, Slot { owner, .. })| slots[*owner].push(slot));
        let mut fields = Vec::with_capacity(layout.fields.len());
        for same in layout.fields.chunk_by(|a, b| a.part == b.part) {
            match same[0].part {
                Part::Record(group) if self.is_as_unpacked(&slots[group], before) => {
                    fields.extend_from_slice(&before.fields[fields.len()..][..same.len()]);
                }
                Part::Record(group) => self.records(layout, group, &slots[group], before, &mut fields),
                Part::Set(group) => fields.extend(self.read(self.group_key(group)).words()),
                Part::Tiles => fields.extend(self.read(Key::TILES).words()),
                Part::Var(var) => fields.extend(self.read(Key::var(var)).words()),
                Part::Watched => fields.push(self.flag(Key::WATCHED)),
            }
        }
        let mut words: Vec<_> = (0..layout.word_bits.len())
            .map(|word| before.words.get(word).copied().unwrap_or(FALSE))
            .collect();
        let olds = before.fields.iter().copied().chain(std::iter::repeat(FALSE));
        let changes = layout.fields.iter().zip(olds).zip(fields).filter(|((_, old), new)| old != new);
        let changes: Few<_> = changes.map(|((field, old), new)| (*field, old, new)).collect();
        for changes in changes.chunk_by(|a, b| a.0.word == b.0.word) {
            let word = changes[0].0.word;
            words[word] = self.changed_word(words[word], layout.word_bits[word], changes);
        }
        words
    }

    fn is_as_unpacked(&mut self, slots: &[SlotId], before: &Unpacked) -> bool {
        let is_same = |&slot: &SlotId| {
            before.slots.get(slot).is_some_and(|(old, _)| {
                let kept = |place| self.flag(self.slots[slot].attribute(place)) == old[1 + place];
                self.flag(self.slots[slot].at()) == old[0] && (0..old.len() - 1).all(kept)
            })
        };
        !slots.is_empty() && slots.iter().all(is_same)
    }

    /// A slot's record, unless that is plainly as it was.
    pub fn changed_record(&mut self, group: &Group, slot: SlotId, before: &Unpacked) -> Option<Record> {
        let mut contents = self.slot_attributes(slot);
        contents.insert(0, self.slot_at(slot));
        before
            .slots
            .get(slot)
            .is_none_or(|(old, _)| *old != contents)
            .then(|| self.write_record(group, &contents))
    }

    /// Adds a group's records, in order, to `fields`.
    fn records(
        &mut self,
        layout: &Layout,
        owner: usize,
        slots: &[SlotId],
        before: &Unpacked,
        fields: &mut Vec<Val>,
    ) {
        let group = &layout.groups[owner];
        if let (&[slot], 1) = (slots, group.size) {
            let record = self.changed_record(group, slot, before);
            return fields.extend_from_slice(record.as_deref().unwrap_or_else(|| before.record(slot)));
        }
        let (mut unchanged, mut changed) = (Vec::new(), Vec::new());
        let records: Vec<_> =
            slots.iter().map(|&slot| (slot, self.changed_record(group, slot, before))).collect();
        let moves = self.relocated.iter().filter(|&&moved| moved == owner).count();
        let may_differ = records.iter().filter(|(_, record)| record.is_some()).count();
        if moves == 1 && may_differ > 2 && group.attribute_bits() == 0 && !group.is_spawned {
            let records =
                records.into_iter().map(|(slot, new)| new.unwrap_or_else(|| before.record(slot).into()));
            return fields.extend(resettle(&mut self.graph, records.collect()).into_iter().flatten());
        }
        for (slot, record) in records {
            match record {
                Some(record) => changed.push(record),
                None => unchanged.push(before.record(slot).into()),
            }
        }
        for _ in slots.len()..group.size {
            let mut removed = vec![FALSE; 1 + group.attribute_widths.len()];
            removed[0] = self.outside().into();
            changed.push(self.write_record(group, &removed));
        }
        fields.extend(merge(&mut self.graph, unchanged, changed).into_iter().take(group.size).flatten());
    }

    /// `word`, of that many bits, with new values in place of the old ones of some fields.
    fn changed_word(&mut self, word: Val, bits: u32, changes: &[(Field, Val, Val)]) -> Val {
        let (graph, mut kept, mut added) = (&mut self.graph, low_bits(bits), Few::<_>::new());
        for &(field, old, new) in changes {
            let flips = match graph.op(new) {
                Some(Op::Binary(Binary::Xor, a, b)) if a == old || b == old => {
                    Some(if a == old { b } else { a })
                }
                Some(Op::Lookup(_, index)) if index == old => Some(graph.xor(old, new)),
                _ => None,
            };
            kept &= if flips.is_some() { -1 } else { !(low_bits(field.bits) << field.offset) };
            added.push(graph.shl(flips.unwrap_or(new), i64::from(field.offset)));
        }
        let kept = graph.and(word, kept);
        added.into_iter().fold(kept, |word, bits| graph.xor(word, bits))
    }
}
