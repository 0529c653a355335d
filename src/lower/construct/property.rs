//! `.row`, `.at`, fields and the rest of what follows a dot.

use crate::ir::{Binary, FALSE, Range, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::draw::Unset;
use crate::lower::grid::SlotId;
use crate::lower::state::Fact;
use crate::lower::value::{Choice, Item, Items, Repeats, Value};
use crate::lower::world::{Attribute, KindSet};
use crate::lower::{Flow, Lowering, Stop};
use crate::program::{FieldId, KindId, Property};

impl<'a> Lowering<'a> {
    pub(super) fn property(&mut self, owner: Value, property: Property) -> Flow<Value> {
        Ok(match (property, owner) {
            (Property::Row, Value::Dir(dir)) => Value::Int(dir.row),
            (Property::Col, Value::Dir(dir)) => Value::Int(dir.col),
            (Property::Row | Property::Col, owner) => {
                let place = self.as_cell(owner).and_then(|cell| self.checked_place(cell))?;
                Value::Int(if property == Property::Row { place.row } else { place.col })
            }
            (Property::At, owner) => Value::Cell(self.as_cell(owner)?),
            (Property::From, Value::Piece(piece)) => Value::Cell(self.of_piece(&piece, Self::slot_from)),
            (Property::From, owner) => {
                Value::Cell(self.as_body(owner).map(|body| self.first_of_body(&body, Self::slot_from))?)
            }
            (Property::Cells, owner) => self.cells_of(owner)?,
            (Property::Width | Property::Height, owner) => {
                Value::Int(self.extent(owner, property == Property::Height)?)
            }
            (Property::Field(field), Value::Piece(piece)) => self.read_field(&piece, field)?,
            (Property::Field(field), owner) => {
                self.as_cell(owner).and_then(|cell| self.tile_field(cell, field))?
            }
        })
    }

    fn cells_of(&mut self, owner: Value) -> Flow<Value> {
        let is_piece = matches!(owner, Value::Piece(_));
        let cells = self.footprint(owner)?.cells;
        if is_piece && !self.program.wraps {
            return Ok(Items::new(cells.all.to_vec(), Repeats::Distinct).into());
        }
        self.union(&cells.into(), &Items::default().into())
    }

    fn extent(&mut self, owner: Value, is_height: bool) -> Flow<Val> {
        if let Value::Piece(piece) = &owner {
            return Ok(self.of_piece(piece, |this, slot| {
                let offsets = this.setup.shapes[this.slots[slot].shape].iter();
                let lines = offsets.map(|&(row, col)| Range::only(if is_height { row } else { col }));
                Val::Const(lines.fold(Range::only(0), Range::hull).count() as i64)
            }));
        }
        let (mut lines, limit) = ([Vec::new(), Vec::new()], self.outside());
        for Item { present, value, .. } in self.footprint(owner)?.cells.all.iter() {
            let cell = value.scalar().unwrap_or(FALSE);
            let (place, inside) = (self.place_of(cell), self.graph.ne(cell, limit));
            let (line, counts) =
                (if is_height { place.row } else { place.col }, self.graph.and(*present, inside));
            let end = self.graph.add(line, 1);
            lines[0].push(self.graph.select(counts, line, limit));
            lines[1].push(self.graph.select(counts, end, 0));
        }
        let first = self.graph.reduce(Binary::Min, FALSE, &lines[0]);
        let end = self.graph.reduce(Binary::Max, FALSE, &lines[1]);
        let extent = self.graph.sub(end, first);
        Ok(self.graph.max(extent, 0))
    }

    /// The place of a field among a kind's attributes. It is a fault if the kind lacks it.
    fn attribute(&mut self, kind: KindId, field: FieldId) -> Flow<(usize, &'a Attribute)> {
        let mut attributes = self.kind_info(kind)?.attributes.iter().enumerate();
        if let Some(found) = attributes.find(|(_, attribute)| attribute.field == Some(field)) {
            return Ok(found);
        }
        let (kind, field) = (&self.program.kinds[kind].name, &self.program.field_names[field]);
        self.fault(TRUE, |_| format!("`{kind}` has no field `{field}`"))?;
        Err(Stop::Dead)
    }

    fn read_field(&mut self, piece: &Choice<SlotId>, field: FieldId) -> Flow<Value> {
        let values = self.for_each_kind(piece, |this, kind, piece| {
            let (place, attribute) = this.attribute(kind, field)?;
            this.must_be_set(Unset::Field(kind, place))?;
            let code = this.of_piece(piece, |this, slot| this.read_scalar(this.slots[slot].attribute(place)));
            this.decode(&attribute.codec, code)
        })?;
        self.choose(values)
    }

    pub(super) fn write_field(&mut self, piece: &Choice<SlotId>, field: FieldId, value: &Value) -> Flow<()> {
        let name = &self.program.field_names[field];
        let write = |this: &mut Self, kind, piece: &Choice<SlotId>| {
            let (place, attribute) = this.attribute(kind, field)?;
            let code = this.encode(&attribute.codec, value.clone(), name)?;
            this.note(|this| {
                format!("{name} of {} becomes {}", this.describe(piece[0].1), this.shown(value))
            });
            if this.layout.is_some_and(|layout| !layout.stores(kind, place)) {
                this.learn(Fact::Assigned(kind, place));
            }
            this.write_slots(piece, |slot| slot.attribute(place), Value::Int, code);
            Ok(())
        };
        self.for_each_kind(piece, write).map(drop)
    }

    fn tile_field(&mut self, cell: Val, field: FieldId) -> Flow<Value> {
        self.checked_place(cell)?;
        let (setup, tiles) = (self.setup, self.read(Key::TILES));
        let has_field = |kind: &KindId| {
            setup.kinds[*kind].bit != 0 && setup.kinds[*kind].attributes[0].field == Some(field)
        };
        let kinds: Vec<_> = (0..setup.kinds.len()).filter(has_field).collect();
        let with_field: KindSet = kinds.iter().map(|&kind| setup.kinds[kind].bit).sum();
        let (has, tile) = (self.has_kind(&tiles, cell, with_field), self.tile_at(&tiles, cell));
        let lacks = self.graph.not(has);
        self.fault(lacks, |this| {
            let kind =
                setup.tile(this.constant(tile) as u32).map_or("", |tile| &this.program.kinds[tile.kind].name);
            let (cell, field) = (setup.board.name(this.constant(cell)), &this.program.field_names[field]);
            format!("{cell} is `{kind}`, which has no field `{field}`")
        })?;
        let mut values = Vec::new();
        for info in kinds.into_iter().map(|kind| &setup.kinds[kind]) {
            let (codec, variant) =
                (&info.attributes[0].codec, self.graph.sub(tile, i64::from(info.first_tile)));
            let variant = self.clamped(variant, Range::new(0, codec.count() as i64 - 1));
            values.push((self.has_kind(&tiles, cell, info.bit), self.decode(codec, variant)?));
        }
        self.choose(values)
    }
}
