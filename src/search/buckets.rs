//! Candidates that wait for their turn, when moves differ in cost or there is a bound.
//!
//! A candidate is a state and then its [link](super::trail::link). It goes through the visited set
//! only when its turn comes. With a consistent bound, the first copy of a state to get there is a
//! cheapest one, so the set needs no costs.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

use super::bank::{Account, Halt};
use super::tape::Tape;

/// What a bucket costs besides its words, in the map's half-full nodes and in the allocator.
const BUCKET_BYTES: usize = 2 * size_of::<(Rank, Tape)>() + 16;

/// Where a state stands in the queue: least `total` first, and among those the deepest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rank {
    /// No solution through the state costs less.
    pub total: u64,
    /// What it cost to reach.
    pub paid: u64,
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.total.cmp(&other.total).then(other.paid.cmp(&self.paid))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Default)]
pub struct Buckets {
    /// None is empty.
    tapes: BTreeMap<Rank, Tape>,
    loose_bytes: usize,
}

impl Buckets {
    /// How many turns' worth of candidates a sweep starts with, at most.
    const SWEEP_TURNS: usize = 8;

    pub fn push(&mut self, rank: Rank, candidates: &[u64], account: &Account) -> Result<(), Halt> {
        let tape = self.tapes.entry(rank).or_default();
        self.loose_bytes -= tape.loose_bytes();
        let pushed = tape.push(candidates, account);
        self.loose_bytes += tape.loose_bytes();
        pushed
    }

    /// The bucket whose turn follows that of `last`, and how many words it holds. A turn takes at
    /// most `turn` words.
    ///
    /// Among buckets of the least total, turns sweep from shallow to deep, so that the successors
    /// of one bucket join the next and batches stay long. Each sweep starts as deep as will give it
    /// enough work, which reaches a win without going through the whole of the last total.
    pub fn after(&self, last: Rank, turn: usize) -> Option<(Rank, usize)> {
        let sized = |(rank, tape): (&Rank, &Tape)| (*rank, tape.len());
        if let Some(deeper) = self.tapes.range(..last).next_back() {
            return Some(sized(deeper));
        }
        let mut buckets = self.tapes.iter().map(sized);
        let (mut start, mut words) = (buckets.next()?, 0);
        for bucket in buckets {
            words += start.1;
            if bucket.0.total > start.0.total || start.1 >= turn || words >= Self::SWEEP_TURNS * turn {
                break;
            }
            start = bucket;
        }
        Some(start)
    }

    /// Lets `take` pop candidates from a bucket that exists.
    pub fn take_from<T>(&mut self, rank: Rank, take: impl FnOnce(&mut Tape) -> T) -> T {
        let Entry::Occupied(mut bucket) = self.tapes.entry(rank) else { unreachable!("it was chosen") };
        let taken = take(bucket.get_mut());
        if bucket.get().len() == 0 {
            self.loose_bytes -= bucket.remove().loose_bytes();
        }
        taken
    }

    pub fn tapes(&self) -> impl Iterator<Item = &Tape> {
        self.tapes.values()
    }

    pub fn loose_bytes(&self) -> usize {
        self.loose_bytes + self.tapes.len() * BUCKET_BYTES
    }
}

/// One batch's candidates, grouped by rank so that each group joins its bucket in one piece.
#[derive(Default)]
pub struct Groups {
    /// Those that `by_rank` does not name are empty, and kept for their memory.
    groups: Vec<(Option<Rank>, Vec<u64>)>,
    /// Candidates that are dropped have a group too, which spares an unpredictable branch.
    by_rank: FxHashMap<Option<Rank>, usize>,
}

/// A successor's cost and its bound.
pub type Outlook = (u64, u64);

impl Groups {
    /// Groups past these give their memory back, or a mix of costs would leave every one of them large.
    const KEPT: usize = 16;
    const GUESSES: usize = 32;

    /// Replaces the groups with candidates, each of them some words and its outlook.
    #[inline(always)]
    pub fn fill<C: IntoIterator<Item = u64>>(
        &mut self,
        candidates: impl Iterator<Item = (C, Outlook)>,
        rank: impl Fn(Outlook) -> Option<Rank>,
    ) {
        self.groups.truncate(Self::KEPT);
        self.groups.iter_mut().for_each(|(_, candidates)| candidates.clear());
        self.by_rank.clear();
        // A batch has few outlooks, so the group of each is nearly always here. No cost is this high.
        let mut guesses = [((u64::MAX, 0), 0); Self::GUESSES];
        for (candidate, outlook @ (cost, bound)) in candidates {
            let guess = &mut guesses[(bound ^ cost << 3 ^ cost >> 2) as usize % Self::GUESSES];
            if guess.0 != outlook {
                *guess = (outlook, self.find(rank(outlook)));
            }
            self.groups[guess.1].1.extend(candidate);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Rank, &[u64])> {
        let groups = self.groups[..self.by_rank.len()].iter();
        groups.filter_map(|(rank, candidates)| Some(((*rank)?, &candidates[..])))
    }

    #[cold]
    fn find(&mut self, rank: Option<Rank>) -> usize {
        let unused = self.by_rank.len();
        let index = *self.by_rank.entry(rank).or_insert(unused);
        if index == self.groups.len() {
            self.groups.push((rank, Vec::new()));
        }
        self.groups[index].0 = rank;
        index
    }
}
