//! Look-ups in groups, for tables whose slots hold whole states.
//!
//! Whether a state is new cannot be predicted, so no branch depends on it: it is merged into the
//! first slot that is free or has its key. A group's slots are all found before any is written, or
//! each scan would wait to learn where the write before it went. Meanwhile the next group's lines
//! are fetched. States whose first line is full wait until the rest of their group is found.

use super::scan::Scan;

const GROUP: usize = u64::BITS as usize;

pub trait Table: Copy {
    type State;
    type Home: Copy;
    type Place: Copy;

    /// Where to look for a state, which it starts to fetch.
    fn home(self, state: &Self::State) -> Self::Home;

    /// The first slot in that line that is free or has the state's key. If there is none, it starts
    /// to fetch the next line, and says so beside a place that means nothing.
    fn glance(self, scan: impl Scan, home: Self::Home) -> (Self::Place, bool);

    /// The first slot from there on that is free or has the state's key.
    fn find(self, scan: impl Scan, home: Self::Home) -> Self::Place;

    /// Whether the state is new and whether it filled a slot, or `None` if another has taken the slot.
    fn merge<const INSERT: bool>(self, state: &Self::State, place: Self::Place) -> Option<(bool, bool)>;
}

/// Returns how many slots were filled.
#[inline(always)]
pub fn look_up<T: Table, const INSERT: bool>(
    table: T,
    scan: impl Scan,
    states: &[T::State],
    fresh: &mut [u8],
) -> usize {
    let mut filled = 0;
    if states.len() < GROUP / 8 {
        for (state, fresh) in states.iter().zip(fresh) {
            filled += settle::<T, INSERT>(table, scan, state, table.find(scan, table.home(state)), fresh);
        }
        return filled;
    }
    let mut homes = [table.home(&states[0]); GROUP];
    let mut places = [table.glance(scan, homes[0]).0; GROUP];
    for (state, home) in states.iter().zip(&mut homes) {
        *home = table.home(state);
    }
    for (index, (group, fresh)) in states.chunks(GROUP).zip(fresh.chunks_mut(GROUP)).enumerate() {
        let next = states.get((index + 1) * GROUP..).unwrap_or(&[]);
        // Bits and not a list, since a store whose address waits for a line can hold up the loads after it.
        let mut crowded = 0u64;
        for (index, (home, place)) in homes[..group.len()].iter_mut().zip(&mut places).enumerate() {
            let is_full;
            (*place, is_full) = table.glance(scan, *home);
            crowded |= u64::from(is_full) << index;
            if let Some(later) = next.get(index) {
                *home = table.home(later);
            }
        }
        while let Some(index) = crowded.lowest_one().map(|index| index as usize) {
            crowded &= crowded - 1;
            places[index] = table.find(scan, table.home(&group[index]));
        }
        for ((state, place), fresh) in group.iter().zip(&places).zip(fresh) {
            filled += settle::<T, INSERT>(table, scan, state, *place, fresh);
        }
    }
    filled
}

#[inline(always)]
fn settle<T: Table, const INSERT: bool>(
    table: T,
    scan: impl Scan,
    state: &T::State,
    mut place: T::Place,
    fresh: &mut u8,
) -> usize {
    loop {
        if let Some((is_new, filled)) = table.merge::<INSERT>(state, place) {
            *fresh = is_new.into();
            return usize::from(INSERT & filled);
        }
        std::hint::cold_path();
        place = table.find(scan, table.home(state));
    }
}
