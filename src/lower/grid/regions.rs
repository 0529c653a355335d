//! `flood` and `path_length`.

use crate::ir::{FALSE, Range, Spread, TRUE, Table, TableRef, UNREACHED, Val, spread};
use crate::lower::value::{Item, Items, List, Repeats, Value};
use crate::lower::world::WAYS;
use crate::lower::{Flow, Lowering};

/// What `path_length` gives when there is no way.
const NO_WAY: i64 = 1_000_000;
/// The most cells for which the distances between all pairs make one table.
const ALL_PAIRS: usize = 1024;

/// The distance of each cell from one, and last that of `outside`.
enum Distances {
    Known(TableRef),
    /// A table of all pairs, and where in it the row begins.
    Row(TableRef, Val),
    Spread(Val),
}

impl Lowering<'_> {
    pub fn flood(&mut self, list: &Value, from: Val) -> Flow<Items> {
        let open = self.open_cells(list)?;
        if self.must_search(&open, from) && self.can_fill() {
            let (inside, cells) = (self.fill(&open, from, None).words, 0..open.len() as i64);
            let cells = self.bits_as_cells(&inside, cells.filter(|&cell| open[cell as usize] != FALSE));
            return Ok(Items::new(cells, Repeats::Distinct));
        }
        let distances = self.distances(&open, from);
        let cells = open.iter().zip(0i64..).filter(|(open, _)| **open != FALSE).map(|(&open, cell)| {
            let distance = self.distance(&distances, cell.into());
            let reached = self.graph.ne(distance, UNREACHED);
            Item::new(self.graph.and(open, reached), Value::Cell(cell.into()))
        });
        Ok(Items::new(cells.collect(), Repeats::Distinct))
    }

    pub fn path_length(&mut self, from: Val, to: Val, list: &Value) -> Flow<Val> {
        let open = self.open_cells(list)?;
        let (has_arrived, distance) = if self.must_search(&open, from) && self.can_fill() {
            let filled = self.fill(&open, from, Some(to));
            (filled.has_arrived, filled.passes)
        } else {
            let distances = self.distances(&open, from);
            let distance = self.distance(&distances, to);
            (self.graph.ne(distance, UNREACHED), distance)
        };
        let length = self.graph.select(has_arrived, distance, NO_WAY);
        Ok(self.graph.narrow(length, Range::new(0, NO_WAY.max(self.outside()))))
    }

    /// For each cell, whether it is in the list.
    fn open_cells(&mut self, list: &Value) -> Flow<Vec<Val>> {
        let cells = self.outside() as usize;
        self.limit_list(cells)?;
        self.work += cells as u64;
        let items = match self.list(list)? {
            List::Tiles(kinds, tiles) => self.cells_with(kinds, &tiles)?,
            _ => self.as_cell_list(list.clone()).and_then(|cells| self.items(&cells))?.all.to_vec(),
        };
        let mut open = vec![FALSE; cells];
        for item in items {
            self.spend()?;
            let cell = item.value.scalar().unwrap_or(FALSE);
            let range = self.graph.range(cell);
            for one in range.lo.max(0)..=range.hi.min(cells as i64 - 1) {
                let here = self.graph.eq(cell, one);
                let here = self.graph.and(item.present, here);
                open[one as usize] = self.graph.or(open[one as usize], here);
            }
        }
        Ok(open)
    }

    pub(super) fn neighbours(&mut self) -> TableRef {
        let board = &self.setup.board;
        *self.board_tables.entry(("neighbours", 0, 0)).or_insert_with(|| {
            let beyond =
                |cell, way| if board.is_fenced(cell, way) { board.outside() } else { board.shift(cell, way) };
            let around =
                (0..=board.outside()).flat_map(|cell| WAYS[..4].iter().map(move |&way| beyond(cell, way)));
            self.graph.tables.add(around.collect::<Table>())
        })
    }

    /// Whether the distances cannot be worked out beforehand.
    fn must_search(&self, open: &[Val], from: Val) -> bool {
        open.iter().any(|open| open.constant().is_none())
            || from.constant().is_none() && open.len() > ALL_PAIRS
    }

    fn distances(&mut self, open: &[Val], from: Val) -> Distances {
        let (neighbours, cells) = (self.neighbours(), open.len());
        if self.must_search(open, from) {
            // A start beyond the last node reaches nothing.
            let is_outside = self.graph.eq(from, self.outside());
            let start = self.graph.select(is_outside, -1, from);
            return Distances::Spread(self.graph.spread(Spread {
                open: [open, &[FALSE]].concat(),
                neighbours,
                start,
            }));
        }
        let (around, mut queue) = (self.graph.tables.values(neighbours).clone(), Vec::new());
        let mut row = |start: i64| {
            let mut nodes: Vec<_> = open.iter().map(|&open| i64::from(open == TRUE)).collect();
            spread(&mut nodes, &around, start, &mut queue);
            nodes.into_iter().chain([UNREACHED])
        };
        if let Some(start) = from.constant() {
            return Distances::Known(self.graph.tables.add(row(start).collect::<Table>()));
        }
        let name = (
            "distances",
            self.graph.tables.add(open.iter().flat_map(|open| open.constant()).collect::<Table>()).into(),
            0,
        );
        let table = *self
            .board_tables
            .entry(name)
            .or_insert_with(|| self.graph.tables.add((0..=cells as i64).flat_map(row).collect::<Table>()));
        Distances::Row(table, self.graph.mul(from, cells as i64 + 1))
    }

    fn distance(&mut self, distances: &Distances, cell: Val) -> Val {
        match *distances {
            Distances::Known(table) => self.graph.lookup(table, cell),
            Distances::Row(table, first) => {
                let index = self.graph.add(first, cell);
                self.graph.lookup(table, index)
            }
            Distances::Spread(spread) => self.graph.distance(spread, cell, self.outside() as usize),
        }
    }
}
