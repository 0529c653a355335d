//! Reading and setting tiles. A known position holds its changes; compiled code holds bit planes.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::ir::{FALSE, TRUE, Val, WORD_BITS};
use crate::lower::control::Key;
use crate::lower::state::{Fact, Ground};
use crate::lower::value::{Item, Value};
use crate::lower::world::{Changes, KindSet, Terrain, TileId};
use crate::lower::{Few, Flow, Lowering};
use crate::program::KindId;

impl<'a> Lowering<'a> {
    fn ground(&self) -> Option<&'a Ground> {
        self.layout.map(|layout| &*layout.ground)
    }

    fn terrain(&self) -> &'a Terrain {
        self.ground().map_or(&self.setup.terrain, |ground| &ground.terrain)
    }

    fn known_tile(&self, tiles: &Value, cell: Val) -> TileId {
        let cell = self.constant(cell);
        changes(tiles).and_then(|changes| changes.get(&cell).copied()).unwrap_or(self.terrain().tile(cell))
    }

    pub fn tile_at(&mut self, tiles: &Value, cell: Val) -> Val {
        let Some(ground) = self.ground() else { return Val::Const(self.known_tile(tiles, cell).into()) };
        let mut place = self.graph.map(("alphabet", 0, 0), cell, |cell| ground.alphabet_start(cell) as i64);
        for (plane, words) in ground.planes(tiles.words()).enumerate() {
            let bit = self.has_bit(words, &ground.changing, cell);
            let weight = self.graph.shl(bit, plane as i64);
            place = self.graph.add(place, weight);
        }
        self.graph.map(("letter", 0, 0), place, |place| ground.letter(place as usize).into())
    }

    /// Whether a cell's tile is of one of these kinds.
    pub fn has_kind(&mut self, tiles: &Value, cell: Val, kinds: KindSet) -> Val {
        let setup = self.setup;
        let Some(ground) = self.ground() else {
            return setup.is_among(self.known_tile(tiles, cell), kinds).into();
        };
        let key = ("always of a kind", kinds as i64, (kinds >> 64) as i64);
        let always = self.graph.map(key, cell, |cell| ground.is_always(cell, kinds).into());
        if ground.changing.cells.is_empty() {
            return always;
        }
        let word = cell.constant().map(|cell| ground.changing.rank(cell).map_or(0, |rank| rank / WORD_BITS));
        let words = self.changing_with(ground, tiles, kinds, word);
        let now = self.has_bit(&words, &ground.changing, cell);
        self.graph.or(always, now)
    }

    /// A bit for each cell that is sometimes of these kinds, set if it is now. If `only` one word is wanted,
    /// the others are left 0.
    fn changing_with(
        &mut self,
        ground: &Ground,
        tiles: &Value,
        kinds: KindSet,
        only: Option<usize>,
    ) -> Few<Val> {
        let (planes, masks) =
            (ground.planes(tiles.words()).collect::<Few<_>>(), ground.code_masks(self.setup, kinds));
        let mut words: Few<_> = smallvec::from_elem(FALSE, planes.first().map_or(0, |plane| plane.len()));
        let wanted = only.map_or(0..words.len(), |word| word..word + 1);
        for (code, mask) in masks.iter() {
            for place in wanted.clone().filter(|&place| mask[place] != 0) {
                let having_code =
                    planes.iter().enumerate().fold(Val::Const(mask[place]), |cells, (bit, plane)| {
                        let set = plane.get(place).map_or(FALSE, |&set| self.graph.and(cells, set));
                        if code >> bit & 1 == 1 { set } else { self.graph.xor(cells, set) }
                    });
                words[place] = self.graph.or(words[place], having_code);
            }
        }
        words
    }

    /// The cells that always have one of these kinds of tile, by tile; in a known position, as drawn.
    fn steady_cells(&self, kinds: KindSet) -> impl Iterator<Item = &'a Vec<u32>> + use<'a> {
        let (setup, ground) = (self.setup, self.ground());
        let is_steady = move |tile: TileId| {
            setup.is_among(tile, kinds) && ground.is_none_or(|ground| !ground.changes_all(tile))
        };
        self.terrain()
            .cells_by_tile()
            .iter()
            .filter(move |(tile, _)| is_steady(**tile))
            .map(|(_, cells)| cells)
    }

    /// The cells whose tiles need not be as drawn.
    fn unsteady_cells(&self, tiles: &Value) -> Vec<u32> {
        match self.ground() {
            Some(ground) => ground.changing.cells.clone(),
            None => changes(tiles).into_iter().flatten().map(|(&cell, _)| cell as u32).collect(),
        }
    }

    pub fn cells_with(&mut self, kinds: KindSet, tiles: &Value) -> Flow<Vec<Item>> {
        self.limit_list(self.steady_cells(kinds).map(Vec::len).sum())?;
        let mut cells = self.unsteady_cells(tiles);
        cells.extend(self.steady_cells(kinds).flatten());
        cells.sort_unstable();
        cells.dedup();
        let cells = cells.into_iter().map(|cell| Val::Const(cell.into()));
        Ok(cells.map(|cell| Item::new(self.has_kind(tiles, cell, kinds), Value::Cell(cell))).collect())
    }

    /// How many cells are sure to have one of these kinds, and a bit for each other one that has.
    fn census(&mut self, kinds: KindSet, tiles: &Value) -> (i64, Few<Val>) {
        let (setup, terrain, ground) = (self.setup, self.terrain(), self.ground());
        let drawn = terrain.cells_by_tile().iter().filter(|(tile, _)| setup.is_among(**tile, kinds));
        let mut sure: i64 = drawn.map(|(_, cells)| cells.len() as i64).sum();
        for cell in self.unsteady_cells(tiles).into_iter().map(i64::from) {
            let is_sure = match ground {
                Some(ground) => ground.is_always(cell, kinds),
                None => setup.is_among(self.known_tile(tiles, cell.into()), kinds),
            };
            sure += i64::from(is_sure) - i64::from(setup.is_among(terrain.tile(cell), kinds));
        }
        (sure, ground.map_or_else(Few::new, |ground| self.changing_with(ground, tiles, kinds, None)))
    }

    pub fn count_tiles(&mut self, kinds: KindSet, tiles: &Value) -> Val {
        let (sure, words) = self.census(kinds, tiles);
        let others = self.graph.count_bits(&words);
        self.graph.add(others, sure)
    }

    pub fn has_tile(&mut self, kinds: KindSet, tiles: &Value) -> Val {
        let (sure, words) = self.census(kinds, tiles);
        if sure > 0 { TRUE } else { self.graph.has_a_bit(&words) }
    }

    pub fn set_tile(&mut self, cell: Val, kind: KindId, variant: Val) -> Flow<()> {
        let (setup, tiles) = (self.setup, self.read(Key::TILES));
        let tile = self.graph.add(variant, i64::from(self.kind_info(kind)?.first_tile));
        let Some(ground) = self.ground() else {
            self.set_known_tile(self.constant(cell), self.constant(tile) as TileId, &tiles);
            return Ok(());
        };
        self.expect_tiles(ground, &tiles, cell, tile);
        let code_in = |alphabet: usize, tile: i64| ground.code(alphabet, setup.alike_tile(tile as TileId));
        let code = match tile {
            Val::Const(tile) => {
                self.graph.map(("code", tile, 0), cell, |cell| code_in(ground.alphabet(cell), tile))
            }
            _ => {
                let count = setup.tiles.len() as i64;
                let first =
                    self.graph.map(("codes", 0, 0), cell, |cell| ground.alphabet(cell) as i64 * count);
                let place = self.graph.add(first, tile);
                self.graph
                    .map(("any code", 0, 0), place, |place| code_in((place / count) as usize, place % count))
            }
        };
        let mut words = Vec::new();
        for (plane, old) in ground.planes(tiles.words()).enumerate() {
            let is_set = self.graph.bit_field(code, plane as i64, 1);
            for (place, (&old, width)) in old.iter().zip(ground.plane_widths(plane)).enumerate() {
                let (bit, all) =
                    (self.bit_in_word(&ground.changing, place, cell), crate::ir::low_bits(width));
                if bit == FALSE {
                    words.push(old);
                    continue;
                }
                let bit = self.graph.and(bit, all);
                let (others, new_bit) = (self.graph.xor(bit, all), self.graph.select(is_set, bit, 0));
                let kept = if is_set == TRUE { old } else { self.graph.and(old, others) };
                words.push(self.graph.or(kept, new_bit));
            }
        }
        self.work += words.len() as u64;
        self.store.set(Key::TILES, Value::Words(words.into()));
        Ok(())
    }

    fn set_known_tile(&mut self, cell: i64, tile: TileId, tiles: &Value) {
        let setup = self.setup;
        if self.known_tile(tiles, cell.into()) == tile {
            return;
        }
        let name = setup.tile(tile).map_or("", |tile| &setup.program.kinds[tile.kind].name);
        self.note(|_| format!("{} becomes {name}", setup.board.name(cell)));
        let mut changes = changes(tiles).cloned().unwrap_or_default();
        if tile == setup.terrain.tile(cell) {
            changes.remove(&cell)
        } else {
            changes.insert(cell, tile)
        };
        self.store.set(Key::TILES, Value::Changes(Arc::new(changes)));
    }

    /// Tells the layout which tiles may turn into which.
    fn expect_tiles(&mut self, ground: &Ground, tiles: &Value, cell: Val, tile: Val) {
        let (setup, range) = (self.setup, self.graph.range(tile));
        let news = (range.lo..=range.hi).map(|tile| setup.alike_tile(tile as TileId));
        let is_new = |tile: &TileId| {
            cell.constant().is_none_or(|cell| ground.tiles_at(cell).all(|known| known != *tile))
        };
        let news: BTreeSet<_> = news.filter(is_new).collect();
        if let Some(cell) = cell.constant().filter(|_| news.is_empty() || ground.learns_cell_by_cell) {
            return news.into_iter().for_each(|tile| self.learn(Fact::CellBecomes(cell, tile)));
        }
        let kinds = (0..setup.kinds.len()).filter(|&kind| setup.kinds[kind].bit != 0).map(|kind| {
            let has_kind = self.has_kind(tiles, cell, setup.kinds[kind].bit);
            (kind, self.decide(has_kind))
        });
        let kinds: Vec<_> = kinds.collect();
        let is_known = kinds.iter().any(|(_, has_kind)| *has_kind == TRUE);
        for (kind, _) in kinds
            .into_iter()
            .filter(|(_, has_kind)| if is_known { *has_kind == TRUE } else { *has_kind != FALSE })
        {
            news.iter()
                .filter(|&&tile| !ground.turns.contains(&(kind, tile)))
                .for_each(|&tile| self.learn(Fact::KindBecomes(kind, tile)));
        }
    }
}

fn changes(tiles: &Value) -> Option<&Changes> {
    match tiles {
        Value::Changes(changes) => Some(changes),
        _ => None,
    }
}
