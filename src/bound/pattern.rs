//! The pieces that a table knows, and how their values are numbered.

use crate::lower::model::Family;

/// A family for each known piece. Those of one family stand together, and their values are in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub families: Vec<usize>,
    /// How many of the first pieces it shares with the patterns that it may be added to.
    pub shared: usize,
}

impl Pattern {
    /// What each piece's value is multiplied by for an entry's number, and last the number of entries.
    pub fn strides(&self, families: &[Family]) -> Vec<u64> {
        let mut strides = vec![1u64];
        for &family in &self.families {
            strides.push(strides[strides.len() - 1].saturating_mul(families[family].values));
        }
        strides
    }

    pub fn entries(&self, families: &[Family]) -> u64 {
        self.strides(families)[self.families.len()]
    }

    /// How many ways there are to pick its pieces from their families.
    pub fn pick_count(&self, families: &[Family]) -> u64 {
        let runs = self.families.chunk_by(PartialEq::eq);
        runs.map(|run| choose(families[run[0]].size, run.len())).fold(1, u64::saturating_mul)
    }

    /// Each of those ways, as each piece's place in its family.
    pub fn picks(&self, families: &[Family]) -> Vec<Vec<usize>> {
        (0..self.families.len()).fold(vec![Vec::new()], |picks, piece| {
            let longer = picks.iter().flat_map(|pick: &Vec<usize>| {
                let first = if self.follows_its_like(piece) { pick[piece - 1] + 1 } else { 0 };
                (first..families[self.families[piece]].size).map(move |member| [pick, &[member][..]].concat())
            });
            longer.collect()
        })
    }

    pub fn follows_its_like(&self, piece: usize) -> bool {
        piece > 0 && self.families[piece - 1] == self.families[piece]
    }

    /// Visits the values that its pieces may have together, in the order of their entries.
    pub fn each_state(&self, families: &[Family], visit: &mut impl FnMut(&[u64])) {
        let count = self.families.len();
        self.states_below(count, families, &mut vec![0; count], &mut Vec::new(), visit);
    }

    /// With the values of the pieces from `piece` on fixed, and the places that those keep to themselves.
    fn states_below(
        &self,
        piece: usize,
        families: &[Family],
        values: &mut [u64],
        taken: &mut Vec<(i64, i64)>,
        visit: &mut impl FnMut(&[u64]),
    ) {
        let Some(next) = piece.checked_sub(1) else { return visit(values) };
        let family = &families[self.families[next]];
        let end = if piece < values.len() && self.follows_its_like(piece) {
            values[piece] + 1
        } else {
            family.values
        };
        for value in 0..end {
            let place =
                family.places.get((value >> family.attribute_bits) as usize).filter(|_| family.is_exclusive);
            if place.is_none_or(|place| !taken.contains(place)) {
                let held = taken.len();
                values[next] = value;
                taken.extend(place);
                self.states_below(next, families, values, taken, visit);
                taken.truncate(held);
            }
        }
    }
}

pub fn choose(from: usize, count: usize) -> u64 {
    (0..count).fold(1, |ways: u64, taken| {
        ways.saturating_mul(from.saturating_sub(taken) as u64) / (taken as u64 + 1)
    })
}
