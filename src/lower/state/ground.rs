//! Which tiles each cell may come to have, and how those that change are stored.
//!
//! A cell's *alphabet* is the tiles that it may have, and its *code* is the place of its tile there.
//! Each *plane* holds one bit of the code of every cell that changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::domain::{Domain, WORD_BITS};
use super::layout::Fact;
use crate::ir::bits_for;
use crate::lower::world::{Changes, KindSet, NO_TILE, Offset, Setup, ShapeId, Terrain, TileId};
use crate::program::KindId;

/// For each code, the cells at which it stands for certain kinds of tile.
type CodeMasks = Arc<[(usize, Vec<i64>)]>;

pub struct Ground {
    /// As the search starts, with alike tiles made the same.
    pub terrain: Arc<Terrain>,
    pub changing: Domain,
    pub walls_change: bool,
    /// Learning one cell at a time is exact, but may take a round for each cell.
    pub learns_cell_by_cell: bool,
    /// Any cell of that kind may get that tile.
    pub turns: Vec<(KindId, TileId)>,
    /// First that of each tile, then those of single cells.
    alphabets: Vec<Vec<TileId>>,
    /// The kinds in each alphabet; `None` for that of `outside`.
    kinds: Vec<Option<KindSet>>,
    /// For each cell, unless all have that of their tile.
    own_alphabets: Vec<u32>,
    /// How many of the changing cells each plane reaches to.
    plane_lengths: Vec<usize>,
    solid: KindSet,
    masks: Mutex<FxHashMap<KindSet, CodeMasks>>,
}

impl Ground {
    pub fn new(setup: &Setup, changes: &Changes, facts: &[Fact], learns_cell_by_cell: bool) -> Self {
        let is_plain = (0..setup.tiles.len() as TileId).all(|tile| setup.alike_tile(tile) == tile);
        let terrain = match is_plain && changes.is_empty() {
            true => setup.terrain.clone(),
            false => setup.terrain.changed(changes, |tile| setup.alike_tile(tile)).into(),
        };
        let (mut turns, mut by_cell) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for fact in facts {
            match *fact {
                Fact::KindBecomes(kind, tile) => turns.push((kind, tile)),
                Fact::CellBecomes(cell, tile) => {
                    by_cell.entry(cell).or_insert(vec![terrain.tile(cell)]).push(tile)
                }
                _ => {}
            }
        }
        let mut alphabets: Vec<_> =
            (0..setup.tiles.len() as TileId).map(|tile| closure(setup, vec![tile], &turns)).collect();
        let mut own_alphabets = Vec::new();
        if !by_cell.is_empty() {
            own_alphabets.extend((0..setup.board.outside()).map(|cell| terrain.tile(cell)));
        }
        let singled_out = by_cell.keys().map(|&cell| cell as u32).collect();
        for (cell, tiles) in by_cell {
            let alphabet = closure(setup, tiles, &turns);
            let place = alphabets.iter().position(|known| *known == alphabet).unwrap_or(alphabets.len());
            alphabets.extend((place == alphabets.len()).then_some(alphabet));
            own_alphabets[cell as usize] = place as u32;
        }
        let kinds = alphabets.iter().map(|alphabet| {
            alphabet.iter().try_fold(0, |kinds, &tile| Some(kinds | setup.kinds[setup.tile(tile)?.kind].bit))
        });
        let mut ground = Self {
            kinds: kinds.collect(),
            own_alphabets,
            terrain,
            changing: Domain::default(),
            walls_change: false,
            learns_cell_by_cell,
            turns,
            alphabets,
            plane_lengths: Vec::new(),
            solid: setup.solid_tiles(),
            masks: Mutex::default(),
        };
        ground.find_changing_cells(setup, singled_out);
        ground
    }

    fn find_changing_cells(&mut self, setup: &Setup, mut cells: Vec<u32>) {
        if !self.turns.is_empty() {
            let drawn = self.terrain.cells_by_tile().iter();
            cells.extend(drawn.filter(|(tile, _)| self.changes_all(**tile)).flat_map(|(_, cells)| cells));
        }
        self.changing = Domain::new(Domain::CHANGING, cells);
        for (rank, &cell) in self.changing.cells.iter().enumerate() {
            let alphabet = &self.alphabets[self.alphabet(cell.into())];
            let walls = alphabet.iter().filter(|&&tile| setup.is_among(tile, self.solid)).count();
            self.walls_change |= (1..alphabet.len()).contains(&walls);
            let planes = bits_for(alphabet.len() as u64) as usize;
            self.plane_lengths.resize(planes.max(self.plane_lengths.len()), 0);
            self.plane_lengths[..planes].fill(rank + 1);
        }
    }

    pub fn alphabet(&self, cell: i64) -> usize {
        self.own_alphabets.get(cell as usize).copied().unwrap_or_else(|| self.terrain.tile(cell)) as usize
    }

    pub fn tiles_at(&self, cell: i64) -> impl Iterator<Item = TileId> + use<'_> {
        self.alphabets[self.alphabet(cell)].iter().copied()
    }

    #[inline]
    pub fn is_always(&self, cell: i64, kinds: KindSet) -> bool {
        self.kinds[self.alphabet(cell)].is_some_and(|own| own & !kinds == 0)
    }

    /// Whether every cell that starts with this tile may change.
    pub fn changes_all(&self, tile: TileId) -> bool {
        self.alphabets[tile as usize].len() > 1
    }

    /// Whether neither the edge, a fence nor a lasting wall keeps a shape from that step.
    pub fn may_step(&self, setup: &Setup, shape: ShapeId, at: i64, by: Offset) -> bool {
        let board = &setup.board;
        setup.cells(shape, at).all(|from| {
            let to = board.shift(from, by);
            to != board.outside() && !board.is_fenced(from, by) && !self.is_always(to, self.solid)
        })
    }

    /// Where a cell's alphabet begins among all [`Self::letter`]s.
    pub fn alphabet_start(&self, cell: i64) -> usize {
        self.alphabet(cell) << self.plane_lengths.len()
    }

    pub fn letter(&self, place: usize) -> TileId {
        let planes = self.plane_lengths.len();
        let alphabet = self.alphabets.get(place >> planes);
        alphabet.and_then(|alphabet| alphabet.get(place % (1 << planes))).copied().unwrap_or(NO_TILE)
    }

    pub fn code(&self, alphabet: usize, tile: TileId) -> i64 {
        self.alphabets.get(alphabet).and_then(|alphabet| alphabet.binary_search(&tile).ok()).unwrap_or(0)
            as i64
    }

    /// Leaves out the cells that are always of these kinds.
    pub fn code_masks(&self, setup: &Setup, kinds: KindSet) -> CodeMasks {
        let mut known = self.masks.lock().unwrap_or_else(PoisonError::into_inner);
        let masks = known.entry(kinds).or_insert_with(|| {
            let mut masks = BTreeMap::new();
            let cells = self.changing.cells.iter().map(|&cell| i64::from(cell)).enumerate();
            for (rank, cell) in cells.filter(|&(_, cell)| !self.is_always(cell, kinds)) {
                for (code, _) in
                    self.tiles_at(cell).enumerate().filter(|&(_, tile)| setup.is_among(tile, kinds))
                {
                    let mask = masks.entry(code).or_insert_with(|| vec![0; self.changing.words()]);
                    mask[rank / WORD_BITS] |= 1 << (rank % WORD_BITS);
                }
            }
            masks.into_iter().collect()
        });
        masks.clone()
    }

    pub fn plane_widths(&self, plane: usize) -> impl Iterator<Item = u32> + use<> {
        let length = self.plane_lengths[plane];
        (0..length).step_by(WORD_BITS).map(move |first| (length - first).min(WORD_BITS) as u32)
    }

    /// The bits in each word of each plane.
    pub fn widths(&self) -> impl Iterator<Item = u32> {
        (0..self.plane_lengths.len()).flat_map(|plane| self.plane_widths(plane))
    }

    /// Splits the words of all planes.
    pub fn planes<'w, T>(&self, mut words: &'w [T]) -> impl Iterator<Item = &'w [T]> + use<'_, 'w, T> {
        self.plane_lengths.iter().map_while(move |length| words.split_off(..length.div_ceil(WORD_BITS)))
    }

    /// The words of all planes, for a known position.
    pub fn encode(&self, setup: &Setup, changes: &Changes) -> Vec<i64> {
        let codes = self.changing.cells.iter().map(|&cell| i64::from(cell)).map(|cell| {
            let tile = changes.get(&cell).copied().unwrap_or(setup.terrain.tile(cell));
            self.code(self.alphabet(cell), setup.alike_tile(tile))
        });
        let codes: Vec<_> = codes.collect();
        let planes = self.plane_lengths.iter().enumerate().flat_map(|(plane, &length)| {
            let word =
                move |codes: &[i64]| codes.iter().rev().fold(0, |word, code| word << 1 | code >> plane & 1);
            codes[..length].chunks(WORD_BITS).map(word)
        });
        planes.collect()
    }
}

/// All that these tiles may turn into, in order.
fn closure(setup: &Setup, mut pending: Vec<TileId>, turns: &[(KindId, TileId)]) -> Vec<TileId> {
    let mut tiles = BTreeSet::new();
    while let Some(tile) = pending.pop() {
        if tiles.insert(tile) {
            let kind = setup.tile(tile).map(|tile| tile.kind);
            pending.extend(turns.iter().filter(|turn| Some(turn.0) == kind).map(|turn| turn.1));
        }
    }
    tiles.into_iter().collect()
}
