//! Keeps large tables for the next level that has the same abstract moves.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::table::Pair;
use crate::ir::Code;
use crate::lower::model::Family;

/// All that a table is made from.
#[derive(PartialEq)]
pub struct Recipe {
    pub code: Code,
    pub wanted: [bool; 2],
    /// For each known piece, the piece before it that is of its family, and what decides its states.
    pub pieces: Vec<(bool, Family)>,
}

/// It only saves time: what a search finds is the same with it and without.
#[derive(Default)]
pub struct TableCache {
    /// The one used longest ago comes first.
    entries: Mutex<Vec<(Recipe, Pair)>>,
}

impl fmt::Debug for TableCache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("TableCache")
    }
}

impl TableCache {
    fn entries(&self) -> MutexGuard<'_, Vec<(Recipe, Pair)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, recipe: &Recipe) -> Option<Pair> {
        let mut entries = self.entries();
        let place = entries.iter().position(|(known, _)| known == recipe)?;
        entries[place..].rotate_left(1);
        entries.last().map(|(_, tables)| tables.clone())
    }

    pub(super) fn put(&self, recipe: Recipe, tables: Pair, most_bytes: usize) {
        const MOST_ENTRIES: usize = 64;
        let mut entries = self.entries();
        entries.push((recipe, tables));
        while entries.len() > MOST_ENTRIES
            || entries.iter().map(|(_, tables)| bytes(tables)).sum::<usize>() > most_bytes
        {
            entries.remove(0);
        }
    }
}

/// With the narrow copy that a machine makes.
pub fn bytes(tables: &Pair) -> usize {
    tables.iter().flatten().map(|table| 10 * table.values.len()).sum()
}
