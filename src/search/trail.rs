//! How each state was reached, without the states themselves.
//!
//! States are numbered in the order of their expansion, from 0 for the start. All that is kept of
//! one is its parent's number and which of the parent's rows it was. Following those back gives a
//! list of choices, and expanding from the start with them gives the path.

use super::bank::{Account, Halt};
use super::tape::Tape;

const CHOICE_BITS: u32 = 26;

/// A parent's number and which of its rows a state was, in one word.
pub fn link(parent: u64, choice: usize) -> u64 {
    debug_assert!(choice < 1 << CHOICE_BITS);
    parent << CHOICE_BITS | choice as u64
}

pub enum Trail {
    /// A [`link`] for each state.
    Links(Tape),
    /// Where states are expanded in the order in which they are found, two bits for each row and
    /// one for each state are enough: see [`record`].
    Records(Tape),
}

/// Appends a batch to a [`Trail::Records`]: a bit for each row that was new; then each parent's rows
/// as zeros, followed by a one; then the numbers of parents, rows and new rows.
pub fn record(fresh: &[u64], ends: &[u32], kept: usize, record: &mut Vec<u64>) {
    let (parents, rows) = (ends.len(), ends.last().map_or(0, |end| *end as usize));
    record.clear();
    record.extend_from_slice(fresh);
    record.resize(fresh.len() + (parents + rows).div_ceil(64), 0);
    let families = &mut record[fresh.len()..];
    // The word stays in a register, since reading back each write would take longer than all the rest.
    let (mut index, mut bits) = (0, 0);
    for (parent, end) in ends.iter().enumerate() {
        let at = parent + *end as usize;
        bits = std::hint::select_unpredictable(at / 64 == index, bits, 0) | 1 << (at % 64);
        index = at / 64;
        families[index] = bits;
    }
    record.extend([parents as u64, (rows as u64) << 32 | kept as u64]);
}

impl Trail {
    pub fn push(&mut self, words: &[u64], account: &Account) -> Result<(), Halt> {
        let (Self::Links(tape) | Self::Records(tape)) = self;
        tape.push(words, account)
    }

    pub fn loose_bytes(&self) -> usize {
        let (Self::Links(tape) | Self::Records(tape)) = self;
        tape.loose_bytes()
    }

    /// Which row to take at each step from the start to `state`. The trail covers `expanded` parents
    /// and `stored` states.
    pub fn choices(&self, mut state: u64, expanded: u64, stored: u64) -> Vec<usize> {
        let mut choices = Vec::new();
        let (Self::Links(tape) | Self::Records(tape)) = self;
        let mut reader = Reader { tape, end: tape.len(), expanded, stored };
        while state != 0 {
            let link = match self {
                Self::Links(tape) => tape.get(state as usize),
                Self::Records(_) => reader.link(state),
            };
            choices.push((link % (1 << CHOICE_BITS)) as usize);
            state = link >> CHOICE_BITS;
        }
        choices.reverse();
        choices
    }
}

/// Reads records backwards. Those before `end` cover `expanded` parents and `stored` states.
struct Reader<'a> {
    tape: &'a Tape,
    end: usize,
    expanded: u64,
    stored: u64,
}

impl Reader<'_> {
    /// The link of a state that came from an earlier record than the last one asked for.
    fn link(&mut self, state: u64) -> u64 {
        loop {
            let (parents, counts) = (self.tape.get(self.end - 2), self.tape.get(self.end - 1));
            let (rows, kept) = (counts >> 32, counts & u64::from(u32::MAX));
            let families = self.end - 2 - (parents + rows).div_ceil(64) as usize;
            self.end = families - rows.div_ceil(64) as usize;
            self.expanded -= parents;
            self.stored -= kept;
            if state >= self.stored {
                let row = self.find(self.end, true, (state - self.stored) as usize);
                let at = self.find(families, false, row);
                let parent = at - row;
                let first = if parent == 0 { 0 } else { self.find(families, true, parent - 1) + 1 };
                return link(self.expanded + parent as u64, at - first);
            }
        }
    }

    /// Where, in the bits from word `from` on, `value` stands after it has stood `skip` times.
    fn find(&self, from: usize, value: bool, mut skip: usize) -> usize {
        for index in 0.. {
            let bits = if value { self.tape.get(from + index) } else { !self.tape.get(from + index) };
            match skip.checked_sub(bits.count_ones() as usize) {
                Some(rest) => skip = rest,
                None => {
                    return 64 * index + (0..skip).fold(bits, |b, _| b & (b - 1)).trailing_zeros() as usize;
                }
            }
        }
        unreachable!("the loop ends only by returning")
    }
}
