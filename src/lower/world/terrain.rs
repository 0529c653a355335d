//! The tile of every cell.

use std::collections::BTreeMap;
use std::sync::OnceLock;

/// A place in [`super::Setup::tiles`].
pub type TileId = u32;

/// The tile of `outside`.
pub const NO_TILE: TileId = 0;

/// Tile kinds, by their [`super::KindInfo::bit`].
pub type KindSet = u128;

/// The cells whose tiles are no longer as drawn.
pub type Changes = BTreeMap<i64, TileId>;

#[derive(Debug, Default)]
pub struct Terrain {
    tiles: Vec<TileId>,
    cells_by_tile: OnceLock<BTreeMap<TileId, Vec<u32>>>,
}

impl Terrain {
    pub fn new(tiles: Vec<TileId>) -> Self {
        Self { tiles, cells_by_tile: OnceLock::new() }
    }

    pub fn changed(&self, changes: &Changes, rename: impl Fn(TileId) -> TileId) -> Self {
        let mut tiles = self.tiles.clone();
        changes.iter().for_each(|(&cell, &tile)| tiles[cell as usize] = tile);
        Self::new(tiles.into_iter().map(rename).collect())
    }

    /// Whether the level's map is yet to be read.
    pub fn is_blank(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn tile(&self, cell: i64) -> TileId {
        self.tiles.get(cell as usize).copied().unwrap_or(NO_TILE)
    }

    /// Each tile that occurs, with its cells in reading order.
    pub fn cells_by_tile(&self) -> &BTreeMap<TileId, Vec<u32>> {
        self.cells_by_tile.get_or_init(|| {
            let mut cells = BTreeMap::<_, Vec<_>>::new();
            for (&tile, cell) in self.tiles.iter().zip(0..).filter(|(tile, _)| **tile != NO_TILE) {
                cells.entry(tile).or_default().push(cell);
            }
            cells
        })
    }
}
