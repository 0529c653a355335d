//! Keeps large tables for the next level that has the same abstract moves.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::pattern::Pattern;
use super::table::{Tables, Wanted};
use crate::ir::Code;
use crate::lower::model::Family;

/// All that a table is made from.
#[derive(PartialEq)]
pub struct Recipe {
    code: Code,
    wanted: Wanted,
    /// For each known piece, whether it is of the same family as the one before, and what decides its states.
    pieces: Vec<(bool, Family)>,
}

impl Recipe {
    pub fn new(code: &Code, pattern: &Pattern, families: &[Family], wanted: Wanted) -> Self {
        let pieces = pattern.families.iter().enumerate().map(|(piece, &family)| {
            (pattern.follows_its_like(piece), Family { members: Vec::new(), ..families[family].clone() })
        });
        Self { code: code.clone(), wanted, pieces: pieces.collect() }
    }
}

/// It only saves time: a search does not ask what it holds in choosing its bounds.
#[derive(Default)]
pub struct TableCache {
    /// The one used longest ago comes first.
    entries: Mutex<Vec<(Recipe, Tables)>>,
}

impl fmt::Debug for TableCache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("TableCache")
    }
}

impl TableCache {
    fn entries(&self) -> MutexGuard<'_, Vec<(Recipe, Tables)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, recipe: &Recipe) -> Option<Tables> {
        let mut entries = self.entries();
        let place = entries.iter().position(|(known, _)| known == recipe)?;
        entries[place..].rotate_left(1);
        entries.last().map(|(_, tables)| tables.clone())
    }

    pub(super) fn put(&self, recipe: Recipe, tables: Tables, most_bytes: usize) {
        const MOST_ENTRIES: usize = 64;
        let mut entries = self.entries();
        entries.push((recipe, tables));
        while entries.len() > MOST_ENTRIES
            || entries.iter().map(|(_, tables)| tables.bytes()).sum::<usize>() > most_bytes
        {
            entries.remove(0);
        }
    }
}
