//! Lists of cells as a bit for each cell of the board, so that long ones need no work for each element.

use std::sync::Arc;

use crate::ir::{FALSE, Val, WORD_BITS};
use crate::lower::state::Domain;
use crate::lower::value::{Item, Items, List, Value};
use crate::lower::{Few, Flow, Lowering};

impl Lowering<'_> {
    /// The cells that something can be on.
    pub(super) fn board_cells(&self) -> Domain {
        Domain { id: Domain::BOARD, cells: (0..self.outside() as u32).collect() }
    }

    /// The cells that a [`List::Cells`] can hold: those, and `outside`.
    fn listed_cells(&self) -> Domain {
        Domain { id: Domain::LISTED, cells: (0..=self.outside() as u32).collect() }
    }

    pub(super) fn board_words(&self) -> usize {
        (self.outside() as usize).div_ceil(WORD_BITS)
    }

    /// Leaves out the cells that are not in `domain`.
    pub(super) fn cells_as_bits(&mut self, domain: &Domain, items: &[Item]) -> Few<Val> {
        let (mut known, mut others) = (vec![FALSE; domain.cells.len()], Vec::new());
        for item in items {
            let cell = item.value.scalar().unwrap_or(FALSE);
            match cell.constant().map(|cell| domain.rank(cell)) {
                Some(Some(rank)) => known[rank] = self.graph.or(known[rank], item.present),
                Some(None) => {}
                None => others.push((item.present, cell)),
            }
        }
        let words = known.chunks(WORD_BITS).enumerate().map(|(word, known)| {
            let mut parts = vec![self.graph.pack_bits(known)];
            for &(present, cell) in &others {
                let bit = self.bit_in_word(domain, word, cell);
                parts.push(self.graph.select(present, bit, 0));
            }
            self.graph.any(&parts)
        });
        words.collect()
    }

    /// An item for each of `cells`, which is present if its bit is set.
    pub fn bits_as_cells(&mut self, words: &[Val], cells: impl Iterator<Item = i64>) -> Vec<Item> {
        let items = cells.map(|cell| {
            let bit = self.graph.and(words[cell as usize / WORD_BITS], 1 << (cell as usize % WORD_BITS));
            Item::new(self.graph.ne(bit, 0), Value::Cell(cell.into()))
        });
        items.collect()
    }

    pub fn items_of_set(&mut self, words: &[Val]) -> Flow<Vec<Item>> {
        let (board, outside) = (&self.setup.board, self.outside());
        self.limit_list(outside as usize)?;
        Ok(self.bits_as_cells(words, (0..outside).filter(|&cell| board.holds(cell)).chain([outside])))
    }

    /// The words of a [`List::Cells`] with the same elements, in whatever order.
    pub fn as_cell_set(&mut self, list: &List) -> Flow<Arc<[Val]>> {
        if let List::Cells(words) = list {
            return Ok(words.clone());
        }
        let items = self.items(&Value::List(list.clone()))?;
        if let Some(other) = items.all.iter().find(|item| !matches!(item.value, Value::Cell(_))) {
            return self.mismatch("a cell", &other.value);
        }
        self.work += self.outside() as u64;
        Ok(self.cells_as_bits(&self.listed_cells(), &items.all)[..].into())
    }

    /// A list of cells that has grown in a pass of a loop may come to hold any, so it becomes a set.
    pub fn as_set_if_grown(&mut self, before: &Value, now: Value) -> Flow<Value> {
        let has_grown = |before: &Items, now: &Items| {
            before.all.len() < now.all.len() && before.is_cell_set() && now.is_cell_set()
        };
        Ok(match (before, &now) {
            (Value::List(List::Items(before)), Value::List(list @ List::Items(items)))
                if self.optimises() && has_grown(before, items) =>
            {
                Value::List(List::Cells(self.as_cell_set(list)?))
            }
            _ => now,
        })
    }
}
