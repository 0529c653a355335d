//! Look-ups in a table whose slots hold whole entries.
//!
//! Whether a probe hits, misses or collides cannot be predicted, so no branch depends on it: a pass
//! tries one slot for each state of a group and lists those that collided for the next pass. Equal
//! states take the same steps in the same order, so the first of them is the one that is new.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Packing;
use super::slots::{Slots, View, offset};
use crate::search::block::prefetch;

const GROUP: usize = 256;
/// Fewer states than this are not worth a pass.
const FEW: usize = 6;

pub fn look_up<const N: usize, const INSERT: bool>(
    slots: &Slots,
    packing: Packing,
    states: &[[u64; N]],
    fresh: &mut [u8],
) {
    let mut prober = Prober::<N, INSERT> { view: slots.view(), packing, added: 0 };
    if states.len() < 4 * FEW {
        for (state, fresh) in states.iter().zip(fresh) {
            let (entry, home) = prober.locate(state);
            *fresh = prober.finish(entry, home, 0).into();
        }
    } else {
        let mut group = Group { entries: [[0; N]; GROUP], probes: [0; GROUP], fresh: [0; GROUP] };
        for (states, fresh) in states.chunks(GROUP).zip(fresh.chunks_mut(GROUP)) {
            prober.group(states, &mut group);
            fresh.copy_from_slice(&group.fresh[..states.len()]);
        }
    }
    slots.count(prober.added);
}

struct Group<const N: usize> {
    entries: [[u64; N]; GROUP],
    /// For each state that is still looked for, its home times `GROUP` plus its place in the group.
    probes: [u64; GROUP],
    fresh: [u8; GROUP],
}

struct Prober<'a, const N: usize, const INSERT: bool> {
    view: View<'a>,
    packing: Packing,
    added: usize,
}

impl<const N: usize, const INSERT: bool> Prober<'_, N, INSERT> {
    #[inline(always)]
    fn locate(&self, state: &[u64; N]) -> ([u64; N], usize) {
        let mut entry = *state;
        entry[0] = self.packing.entry(state[0]);
        (entry, self.view.home::<N>(self.packing.hash_state(state)))
    }

    #[inline(always)]
    fn group(&mut self, states: &[[u64; N]], group: &mut Group<N>) {
        for (place, state) in states.iter().take(GROUP).enumerate() {
            let (entry, home) = self.locate(state);
            prefetch(self.view.word(home));
            group.entries[place] = entry;
            group.probes[place] = home as u64 * GROUP as u64 + place as u64;
        }
        let split = |probe: u64| ((probe / GROUP as u64) as usize, probe as usize % GROUP);
        let (mut waiting, mut step) = (states.len(), 0);
        while waiting >= FEW {
            let (offset, mut collided) = (offset::<N>(step), 0);
            for index in 0..waiting.min(GROUP) {
                let probe = group.probes[index];
                let (home, place) = split(probe);
                let (settled, fresh) = self.probe(group.entries[place], home ^ offset);
                group.fresh[place] = fresh.into();
                group.probes[collided % GROUP] = probe;
                collided += usize::from(!settled);
            }
            (waiting, step) = (collided, step + 1);
        }
        for index in 0..waiting {
            let (home, place) = split(group.probes[index]);
            group.fresh[place] = self.finish(group.entries[place], home, step).into();
        }
    }

    /// Probes from `step` on, and says whether the state is new.
    #[inline(always)]
    fn finish(&mut self, entry: [u64; N], home: usize, mut step: usize) -> bool {
        loop {
            if let (true, fresh) = self.probe(entry, home ^ offset::<N>(step)) {
                return fresh;
            }
            step += 1;
        }
    }

    /// Whether the entry belongs in this slot, and if so whether its state is new.
    #[inline(always)]
    fn probe(&mut self, entry: [u64; N], at: usize) -> (bool, bool) {
        let slot: [_; N] = std::array::from_fn(|index| self.view.word(at | index));
        let old = slot.map(|word| word.load(Relaxed));
        let free = old[0] == 0;
        let same = (1..N).fold(old[0] ^ entry[0] <= self.packing.mask, |same, i| same & (old[i] == entry[i]));
        let (settled, merged) = (free | same, old[0] | entry[0]);
        if INSERT {
            slot[0].store(select_unpredictable(settled, merged, old[0]), Relaxed);
            (1..N).for_each(|i| slot[i].store(select_unpredictable(free, entry[i], old[i]), Relaxed));
            self.added += usize::from(free);
        }
        (settled, merged != old[0])
    }
}
