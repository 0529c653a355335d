//! `flood` and `path_length` on a small board: a set of cells grows by a step in each pass, a word at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::ir::{FALSE, Range, TRUE, Val, WORD_BITS};
use crate::lower::value::{Item, Value};
use crate::lower::{Few, Lowering};

/// A pass takes time for every word, so on a larger board a queue of cells is faster.
const MOST_WORDS: usize = 8;

#[derive(Clone)]
pub struct Filled {
    /// A bit for each open cell that was reached.
    pub words: Arc<[Val]>,
    pub has_arrived: Val,
    pub passes: Val,
}

/// The open cells, the first one and the one to stop at, each as words.
pub type Fill = [Few<Val>; 3];

impl Lowering<'_> {
    pub(super) fn can_fill(&self) -> bool {
        self.optimises() && self.board_words() <= MOST_WORDS
    }

    /// Spreads over the cells that are `open`, until it reaches `to` or no more.
    pub(super) fn fill(&mut self, open: &[Val], from: Val, to: Option<Val>) -> Filled {
        let (board, words) = (self.board_cells(), open.chunks(WORD_BITS));
        let words = words.map(|open| self.graph.pack_bits(open)).collect();
        let [from, to] = [Some(from), to].map(|cell| {
            self.cells_as_bits(&board, cell.map(|cell| Item::new(TRUE, Value::Cell(cell))).as_slice())
        });
        // Unlike other nodes, a loop is not found again by its operands.
        let fill = [words, from, to];
        if let Some(filled) = self.fills.get(&fill) {
            return filled.clone();
        }
        let filled = self.fill_afresh(&fill, open);
        if !self.graph.is_in_loop() {
            self.fills.insert(fill, filled.clone());
        }
        filled
    }

    /// Steps that move bits alike. By the words that they leave and enter and how far they move, where they land.
    fn hops(&mut self, open: &[Val]) -> BTreeMap<(usize, usize, i64), i64> {
        let (neighbours, mut hops) = (self.neighbours(), BTreeMap::new());
        let (around, _) = self.graph.tables.values(neighbours).as_chunks::<4>();
        for (from, around) in around.iter().enumerate() {
            let around = around.iter().map(|&to| to as usize);
            for to in around.filter(|&to| open.get(to).is_some_and(|open| *open != FALSE)) {
                let by = (to % WORD_BITS) as i64 - (from % WORD_BITS) as i64;
                *hops.entry((from / WORD_BITS, to / WORD_BITS, by)).or_default() |= 1 << (to % WORD_BITS);
            }
        }
        hops
    }

    fn fill_afresh(&mut self, [open, from, to]: &Fill, open_cells: &[Val]) -> Filled {
        let (hops, counts) = (self.hops(open_cells), Range::new(0, self.outside()));
        let graph = &mut self.graph;
        let id = graph.open_loop();
        let reached: Few<_> = from.iter().map(|&first| graph.phi(id, first, Range::NATURAL)).collect();
        let mut next = reached.clone();
        for ((left, entered, by), landings) in hops {
            let landings = graph.and(open[entered], landings);
            let arrivals = graph.moved_bits(reached[left], by, landings);
            next[entered] = graph.or(next[entered], arrivals);
        }
        let passes = graph.phi(id, FALSE, counts);
        let one_more = graph.add(passes, 1);
        graph.carry(passes, one_more);
        let mut gains = Few::<_>::new();
        for (&reached, &next) in reached.iter().zip(&next) {
            graph.carry(reached, next);
            gains.push(graph.xor(reached, next));
        }
        let (has_grown, is_there) = (graph.has_a_bit(&gains), graph.share_a_bit(&next, to));
        let (again, starts_there) = (graph.and_not(has_grown, is_there), graph.share_a_bit(from, to));
        let enter = graph.not(starts_there);
        let closed = graph.close_loop(id, enter, again);
        let reached: Few<_> = reached.iter().map(|&word| graph.exit(closed, word)).collect();
        let words = reached.iter().zip(open).map(|(&reached, &open)| graph.and(reached, open)).collect();
        Filled { has_arrived: graph.share_a_bit(&reached, to), passes: graph.exit(closed, passes), words }
    }
}
