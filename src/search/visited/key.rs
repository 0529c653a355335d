//! Table entries that stand for several states.
//!
//! The bits that a state's first word does not use hold a mask. The state's lowest bits pick one bit
//! of the mask, and the rest is the entry's key. States that differ only in where the most mobile
//! piece is thus share an entry, and an entry is never larger than one state, nor ever zero.

#[derive(Clone, Copy)]
pub struct Packing {
    /// The bits of a state that pick a bit of the mask.
    low: u64,
    /// Multiplying by this moves the key above the mask.
    lift: u64,
    /// The bits of an entry that are its mask.
    pub mask: u64,
}

impl Packing {
    pub fn new(first_word_bits: u32) -> Self {
        let fits = |low: &u32| first_word_bits + (1 << low) - low <= 64;
        let low = (0..=5).rev().find(fits).expect("a state's first word has at most 63 bits");
        Self { low: (1 << low) - 1, lift: 1 << ((1 << low) - low), mask: (1 << (1 << low)) - 1 }
    }

    /// The first word of the entry that holds only this state.
    #[inline(always)]
    pub fn entry(self, first_word: u64) -> u64 {
        self.key(first_word) | 1 << (first_word & self.low)
    }

    #[inline(always)]
    pub fn key(self, first_word: u64) -> u64 {
        (first_word & !self.low).wrapping_mul(self.lift)
    }

    /// The first words of the states that an entry holds.
    pub fn states(self, entry: u64) -> impl Iterator<Item = u64> {
        let (key, mut bits) = ((entry & !self.mask) >> self.lift.ilog2(), entry & self.mask);
        std::iter::from_fn(move || {
            let low = bits.trailing_zeros();
            bits &= bits.checked_sub(1)?;
            Some(key | u64::from(low))
        })
    }

    #[inline(always)]
    pub fn hash(self, entry: &[u64]) -> u64 {
        hash(entry[0] & !self.mask, &entry[1..])
    }

    /// The hash of the entry that holds a state.
    #[inline(always)]
    pub fn hash_state(self, state: &[u64]) -> u64 {
        hash(self.key(state[0]), &state[1..])
    }
}

#[inline(always)]
pub fn hash(first: u64, rest: &[u64]) -> u64 {
    mix(rest.iter().fold(first, |hash, word| fold(hash ^ 0xA076_1D64_78BD_642F).wrapping_add(*word)))
}

#[inline(always)]
fn fold(word: u64) -> u64 {
    let product = u128::from(word) * 0xD6E8_FEB8_6659_FD93;
    product as u64 ^ (product >> 64) as u64
}

/// The top bits of the result depend on every bit of `word`.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    fold(word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
