//! Comparing the board with the goal map.

use crate::ir::{FALSE, TRUE, Val};
use crate::lower::control::Key;
use crate::lower::value::Value;
use crate::lower::world::{Offset, ShapeId, UNIT};
use crate::lower::{Flow, Lowering, Stop};
use crate::program::KindId;

/// A piece or tile of the goal map.
struct Wanted {
    kind: KindId,
    variant: i64,
    shape: ShapeId,
    place: Offset,
}

impl Lowering<'_> {
    pub fn matches(&mut self, kind: &Value) -> Flow<Val> {
        let (wanted, board) = (self.wanted(kind)?, &self.setup.board);
        let mut found = vec![self.has_no_others(kind, &wanted)?];
        found
            .extend(wanted.iter().map(|one| self.is_found(one, board.cell(one.place.0, one.place.1).into())));
        Ok(self.graph.all(&found))
    }

    pub fn matches_anywhere(&mut self, kind: &Value) -> Flow<Val> {
        let (wanted, mut somewhere) = (self.wanted(kind)?, Vec::new());
        let first = &wanted[0];
        for anchor in self.items(&Value::Kind(first.kind))?.all.iter() {
            self.spend()?;
            let (at, mut found) = (self.as_cell(anchor.value.clone())?, vec![anchor.present]);
            if let Value::Piece(piece) = &anchor.value {
                found.push(self.of_piece(piece, |this, slot| this.looks_like(slot, first)));
            }
            for one in &wanted {
                let cell = self.shift(at, (one.place.0 - first.place.0, one.place.1 - first.place.1).into());
                found.push(if found.contains(&FALSE) { FALSE } else { self.is_found(one, cell) });
            }
            somewhere.push(self.graph.all(&found));
        }
        let (somewhere, no_others) = (self.graph.any(&somewhere), self.has_no_others(kind, &wanted)?);
        Ok(self.graph.and(somewhere, no_others))
    }

    /// Never empty.
    fn wanted(&mut self, which: &Value) -> Flow<Vec<Wanted>> {
        let (setup, mut wanted) = (self.setup, Vec::new());
        if let Some((board, goal)) = &setup.goal {
            wanted.extend(goal.pieces.iter().map(|piece| {
                let variant = piece.attributes[setup.kinds[piece.kind].variant_attribute];
                Wanted { kind: piece.kind, variant, shape: piece.shape, place: board.place(piece.at) }
            }));
            wanted.extend(goal.tiles.iter().zip(0..).filter_map(|(&tile, cell)| {
                let tile = setup.tile(tile)?;
                Some(Wanted {
                    kind: tile.kind,
                    variant: tile.variant as i64,
                    shape: UNIT,
                    place: board.place(cell),
                })
            }));
        }
        let name = match *which {
            Value::Kind(kind) => {
                wanted.retain(|one| one.kind == kind);
                &self.program.kinds[kind].name
            }
            Value::Pieces => {
                wanted.retain(|one| setup.program.kinds[one.kind].is_piece);
                "piece"
            }
            _ => return self.mismatch("a kind", which),
        };
        if wanted.is_empty() {
            self.fault(TRUE, |_| match setup.goal {
                Some(_) => format!("the goal map has no `{name}`"),
                None => "this level has no goal map: draw one after a line `=>`".to_owned(),
            })?;
            return Err(Stop::Dead);
        }
        Ok(wanted)
    }

    fn has_no_others(&mut self, kind: &Value, wanted: &[Wanted]) -> Flow<Val> {
        if self.program.kinds[wanted[0].kind].is_piece {
            return Ok(TRUE);
        }
        self.count(kind).map(|count| self.graph.eq(count, wanted.len() as i64))
    }

    fn looks_like(&mut self, slot: usize, wanted: &Wanted) -> Val {
        let variant =
            self.read_scalar(self.slots[slot].attribute(self.setup.kinds[wanted.kind].variant_attribute));
        if self.slots[slot].shape == wanted.shape { self.graph.eq(variant, wanted.variant) } else { FALSE }
    }

    fn is_found(&mut self, wanted: &Wanted, cell: Val) -> Val {
        if !self.program.kinds[wanted.kind].is_piece {
            let tiles = self.read(Key::TILES);
            let tile = self.tile_at(&tiles, cell);
            return self.graph.eq(tile, i64::from(self.setup.kinds[wanted.kind].first_tile) + wanted.variant);
        }
        let mut found = Vec::new();
        for slot in self.slots_of(Some(wanted.kind)) {
            let looks_right = self.looks_like(slot, wanted);
            if looks_right != FALSE {
                let (at, absent) = (self.slot_at(slot), self.is_absent(slot));
                let (here, fits) = (self.graph.eq(at, cell), self.graph.and_not(looks_right, absent));
                found.push(self.graph.and(here, fits));
            }
        }
        self.graph.any(&found)
    }
}
