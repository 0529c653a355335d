//! What is on what: `on`, `at`, and pieces shifted by a direction.

use std::sync::Arc;

use super::pieces::SlotId;
use crate::ir::{FALSE, Val};
use crate::lower::state::Domain;
use crate::lower::value::{BySlot, Dir, Item, Items, List, Repeats, Shifted, Value};
use crate::lower::world::{ShapeId, UNIT};
use crate::lower::{Few, Flow, Lowering};

/// A list with more cells than this for each word of the board is searched as bits.
const LONG_LIST: usize = 8;

/// Some cells, of which it is asked whether pieces are on them.
enum Region {
    Listed(Items),
    /// A bit for each cell of the board, so that many cells and many pieces need not all be compared.
    Bits(Domain, Few<Val>),
}

impl Lowering<'_> {
    pub fn shape_cells(&mut self, shape: ShapeId, at: Val) -> Few<Val> {
        let others = self.setup.shapes[shape][1..].iter().map(|&offset| self.shift(at, offset.into()));
        std::iter::once(at).chain(others).collect()
    }

    /// The cells that one cell, piece or body covers.
    pub fn footprint(&mut self, value: Value) -> Flow<Shifted> {
        let value = match self.single(value)? {
            Value::Shifted(shifted) => return Ok(Arc::unwrap_or_clone(shifted)),
            cell @ Value::Cell(first) => {
                return Ok(Shifted { first, cells: self.items(&cell)?, owners: Items::default() });
            }
            other => other,
        };
        let (first, owners, mut cells) = (self.as_cell(value.clone())?, self.as_body(value)?, Vec::new());
        for member in self.members(&owners) {
            let covered = self.shape_cells(member.shape, member.at);
            cells.extend(covered.into_iter().map(|cell| Item::new(member.present, Value::Cell(cell))));
        }
        Ok(Shifted { first, cells: Items::new(cells, Repeats::Any), owners })
    }

    pub fn shifted(&mut self, value: Value, by: Dir) -> Flow<Value> {
        let value = match self.single(value)? {
            Value::Cell(cell) => return Ok(Value::Cell(self.shift(cell, by))),
            other => other,
        };
        let Value::Piece(piece) = &value else {
            return self.footprint(value).map(|footprint| self.shifted_footprint(footprint, by));
        };
        // Once a piece of one cell has left that, it is a cell like any other.
        let at = self.of_piece(piece, Self::slot_at);
        let first = self.shift(at, by);
        let must_leave = by.constant().is_some_and(|offset| offset != (0, 0) && !self.program.wraps);
        let stays = if must_leave { FALSE } else { self.graph.eq(first, at) };
        let is_large = self.of_piece(piece, |this, slot| (this.slots[slot].shape != UNIT).into());
        let is_itself = self.graph.or(is_large, stays);
        if is_itself == FALSE {
            return Ok(Value::Cell(first));
        }
        let owners = Items::one(is_itself, value.clone());
        if is_large == FALSE {
            return Ok(Value::Shifted(
                Shifted { first, cells: self.items(&Value::Cell(first))?, owners }.into(),
            ));
        }
        // A removed piece covers nothing, but one of one cell gives `outside`, as it does above.
        let is_gone = self.graph.eq(at, self.outside());
        let lost = Item::new(self.graph.and_not(is_gone, is_large), Value::Cell(self.outside().into()));
        let Shifted { first, cells, .. } = self.footprint(value)?;
        let cells = Items::new([&cells.all[..], &[lost]].concat(), Repeats::Any);
        Ok(self.shifted_footprint(Shifted { first, cells, owners }, by))
    }

    fn shifted_footprint(&mut self, Shifted { first, cells, owners }: Shifted, by: Dir) -> Value {
        let cells = cells.all.iter().map(|item| {
            Item::new(item.present, Value::Cell(self.shift(item.value.scalar().unwrap_or(FALSE), by)))
        });
        let cells = Items::new(cells.collect(), Repeats::Any);
        Value::Shifted(Shifted { first: self.shift(first, by), cells, owners }.into())
    }

    /// Whether a shape that starts `at` covers a cell of the board.
    pub fn shape_covers(&mut self, shape: ShapeId, at: Val, cell: Val) -> Val {
        if shape == UNIT {
            return self.graph.eq(at, cell);
        }
        let mut same = self.shape_cells(shape, at);
        same.iter_mut().for_each(|own| *own = self.graph.eq(*own, cell));
        self.graph.any(&same)
    }

    /// Prepares `cells` for questions about that many pieces.
    fn region(&mut self, cells: &Items, questions: usize) -> Region {
        let (count, words) = (cells.all.len(), self.board_words());
        if self.layout.is_none() || count * questions <= (count + questions) * words {
            return Region::Listed(cells.clone());
        }
        let board = self.board_cells();
        let words = self.cells_as_bits(&board, &cells.all);
        Region::Bits(board, words)
    }

    /// Whether the piece in a slot covers a cell of `region`, and is not one of `owners`.
    fn touches(&mut self, slot: SlotId, region: &Region, owners: &BySlot) -> Val {
        let (shape, at) = (self.slots[slot].shape, self.slot_at(slot));
        let covers = match region {
            Region::Listed(cells) => {
                let covers = cells.all.iter().fold(FALSE, |earlier, item| {
                    let covers = self.shape_covers(shape, at, item.value.scalar().unwrap_or(FALSE));
                    let covers = self.graph.and(item.present, covers);
                    self.graph.or(earlier, covers)
                });
                let may_be_outside = |item: &Item| {
                    item.value.scalar().is_some_and(|cell| self.graph.range(cell).hi >= self.outside())
                };
                let both_outside =
                    if cells.all.iter().any(may_be_outside) { self.is_absent(slot) } else { FALSE };
                self.graph.and_not(covers, both_outside)
            }
            Region::Bits(board, words) => {
                let cells = self.shape_cells(shape, at);
                self.has_any_bit(words, board, &cells)
            }
        };
        self.graph.and_not(covers, owners.get(slot))
    }

    pub fn is_on(&mut self, thing: Value, target: &Value) -> Flow<Val> {
        let Shifted { cells, owners, .. } = self.footprint(thing)?;
        let targets = match *target {
            Value::Kind(kind) if self.program.kinds[kind].is_piece => {
                return Ok(self.is_on_slots(&cells, &owners, self.slots_of(Some(kind))));
            }
            Value::Pieces => return Ok(self.is_on_slots(&cells, &owners, self.slots_of(None))),
            Value::Shifted(ref shifted) => List::Items(shifted.cells.clone()),
            _ => self.list(target)?,
        };
        let mut contacts = Few::<_, 8>::new();
        if let List::Items(items) = &targets {
            let (owners, slots) = (self.by_slot(&owners.all), self.by_slot(&items.all));
            let region = self.region(&cells, slots.0.len());
            for (slot, listed) in slots.0 {
                let touches = self.touches(slot, &region, &owners);
                contacts.push(self.graph.and(listed, touches));
            }
        }
        for Item { present, value, .. } in cells.all.iter() {
            let is_among = self.is_among_cells(value.scalar().unwrap_or(FALSE), &targets);
            contacts.push(self.graph.and(*present, is_among));
        }
        Ok(self.graph.any(&contacts))
    }

    fn is_on_slots(&mut self, cells: &Items, owners: &Items, slots: Few<SlotId, 8>) -> Val {
        let (owners, region) = (self.by_slot(&owners.all), self.region(cells, slots.len()));
        let contacts: Few<_, 8> =
            slots.into_iter().map(|slot| self.touches(slot, &region, &owners)).collect();
        self.graph.any(&contacts)
    }

    fn is_among_cells(&mut self, cell: Val, list: &List) -> Val {
        let items = match list {
            List::Tiles(kinds, tiles) => return self.has_kind(tiles, cell, *kinds),
            List::Cells(words) => return self.has_bit(words, &self.board_cells(), cell),
            List::Items(items) => items,
            List::Range(..) => return FALSE,
        };
        let is_known_cell = |item: &Item| matches!(item.value, Value::Cell(Val::Const(_)));
        let is_long = items.all.len() > LONG_LIST * self.board_words() && items.all.iter().all(is_known_cell);
        if is_long && self.optimises() && cell.constant().is_none() {
            let board = self.board_cells();
            let words = self.cells_as_bits(&board, &items.all);
            return self.has_bit(&words, &board, cell);
        }
        let mut same = Few::<_>::new();
        for item in items.all.iter() {
            let Value::Cell(listed) = item.value else { continue };
            let (equal, on_board) = (self.graph.eq(cell, listed), self.graph.ne(listed, self.outside()));
            same.push(self.graph.all(&[item.present, on_board, equal]));
        }
        self.graph.any(&same)
    }

    /// The elements of a list that are on something.
    pub fn pieces_at(&mut self, list: &Value, thing: Value) -> Flow<Items> {
        let (items, footprint) = (self.items(list)?, self.footprint(thing)?);
        let (owners, mut kept) = (self.by_slot(&footprint.owners.all), Vec::new());
        let region = self.region(&footprint.cells, items.all.len());
        let mut all_solid = self.layout.is_some_and(|layout| layout.solids_stay_apart);
        for item in items.all.iter() {
            let is_on = match &item.value {
                Value::Piece(piece) => {
                    all_solid &= piece.iter().all(|&(_, slot)| self.setup.is_solid(self.slots[slot].kind));
                    self.of_piece(piece, |this, slot| this.touches(slot, &region, &owners))
                }
                cell => {
                    all_solid = false;
                    self.is_on(cell.clone(), &footprint.cells.clone().into())?
                }
            };
            kept.push(item.with_presence(self.graph.and(item.present, is_on)));
        }
        let is_alone = all_solid && footprint.cells.all.len() == 1 && items.repeats != Repeats::Any;
        Ok(Items::new(kept, if is_alone { Repeats::AtMostOne } else { items.repeats }))
    }
}
