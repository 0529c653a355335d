//! Sets of cells, numbered from 0.

pub use crate::ir::WORD_BITS;
use crate::ir::low_bits;

#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// Tells the tables of one domain in a layout from those of another.
    pub id: i64,
    /// In reading order.
    pub cells: Vec<u32>,
}

impl Domain {
    pub const CHANGING: i64 = -1;
    pub const OCCUPIED: i64 = -2;
    pub const BOARD: i64 = -3;
    pub const LISTED: i64 = -4;

    pub fn new(id: i64, mut cells: Vec<u32>) -> Self {
        cells.sort_unstable();
        cells.dedup();
        Self { id, cells }
    }

    pub fn rank(&self, cell: i64) -> Option<usize> {
        match self.cells.get(cell as usize) {
            Some(&same) if i64::from(same) == cell => Some(cell as usize),
            _ => self.cells.binary_search(&u32::try_from(cell).ok()?).ok(),
        }
    }

    /// How many words hold a bit for each cell.
    pub fn words(&self) -> usize {
        self.cells.len().div_ceil(WORD_BITS)
    }

    /// A cell's bit in one of those words, or 0.
    pub fn bit(&self, word: usize, cell: i64) -> i64 {
        self.rank(cell).filter(|rank| rank / WORD_BITS == word).map_or(0, |rank| 1 << (rank % WORD_BITS))
    }

    /// The bits of that word that stand for a cell.
    pub fn mask(&self, word: usize) -> i64 {
        low_bits((self.cells.len() - word * WORD_BITS).min(WORD_BITS) as u32)
    }
}
