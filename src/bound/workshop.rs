//! Gets a pattern's tables, from the cache or by building them, within the search's budget.

use web_time::Instant;

use super::cache::{Recipe, TableCache};
use super::pattern::Pattern;
use super::table::{self, Tables, Wanted};
use crate::ir::Code;
use crate::lower::model::Family;
use crate::search::{Account, Budget, Halt};

/// Smaller tables are built again rather than kept.
const CACHED_FROM: u64 = 1 << 11;
/// The cache may take this many bytes, and this part of all memory.
const CACHE_BYTES: usize = 256 << 20;
const CACHE_SHARE: usize = 32;

pub struct Workshop<'a> {
    cache: &'a TableCache,
    budget: &'a Budget,
    started: Instant,
    account: Account<'a>,
    /// The bytes of the tables so far.
    held: usize,
}

impl<'a> Workshop<'a> {
    pub fn new(cache: &'a TableCache, budget: &'a Budget, started: Instant) -> Self {
        Self { cache, budget, started, account: Account::new(budget, started), held: 0 }
    }

    /// `code` is the pattern's abstraction.
    pub(super) fn tables(
        &mut self,
        code: Code,
        pattern: &Pattern,
        families: &[Family],
        wanted: Wanted,
    ) -> Result<Tables, Halt> {
        let recipe =
            (pattern.entries(families) >= CACHED_FROM).then(|| Recipe::new(&code, pattern, families, wanted));
        let known = recipe.as_ref().and_then(|recipe| self.cache.get(recipe));
        let is_new = known.is_none();
        let tables = known
            .map_or_else(|| table::build(code, pattern, families, wanted, &mut |bytes| self.hold(bytes)), Ok);
        self.held += tables.as_ref().map_or(0, Tables::bytes);
        let tables = self.hold(0).and(tables)?;
        if let Some(recipe) = recipe.filter(|_| is_new) {
            self.cache.put(recipe, tables.clone(), CACHE_BYTES.min(self.budget.memory() / CACHE_SHARE));
        }
        Ok(tables)
    }

    /// Declares what the work in hand takes, besides the tables so far.
    fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        self.budget.check(self.started)?;
        self.account.hold(self.held + bytes)
    }
}
