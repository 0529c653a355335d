//! Interval arithmetic: what values an operation can give.

use super::code::{Binary, Unary};

/// The bits of a word that are used. The sign bit stays clear, so that ranges say something about words.
pub const WORD_BITS: usize = 63;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub lo: i64,
    pub hi: i64,
}

impl Range {
    pub const BOOL: Self = Self::new(0, 1);
    pub const I32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const NATURAL: Self = Self::new(0, i64::MAX);
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(lo: i64, hi: i64) -> Self {
        Self { lo, hi }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub fn covers(self, other: Self) -> bool {
        self.lo <= other.lo && other.hi <= self.hi
    }

    /// How many values it holds, at most `u64::MAX`.
    pub fn count(self) -> u64 {
        self.hi.abs_diff(self.lo).saturating_add(1)
    }

    pub fn unary(op: Unary, a: Self) -> Self {
        match op {
            Unary::Abs if a.lo == i64::MIN => Self::ANY,
            Unary::Abs => Self::new(a.lo.max(-a.hi).max(0), a.hi.max(-a.lo)),
            Unary::CountOnes if a.lo >= 0 => Self::new(0, smear(a.hi).count_ones().into()),
            Unary::CountOnes | Unary::TrailingZeros => Self::new(0, 64),
        }
    }

    #[inline]
    pub fn binary(op: Binary, a: Self, b: Self) -> Self {
        let natural = a.lo >= 0 && b.lo >= 0;
        let shifts = a.lo >= 0 && Self::new(0, 63).covers(b);
        let truth = |always: bool, never: bool| Self::new(always.into(), (!never).into());
        let (apart, same) = (a.hi < b.lo || b.hi < a.lo, a.lo == a.hi && a == b);
        match op {
            Binary::Add => Self::corners(a, b, |x, y| x + y),
            Binary::Sub => Self::corners(a, b, |x, y| x - y),
            Binary::Mul => Self::corners(a, b, |x, y| x * y),
            Binary::Div if b.lo > 0 => Self::corners(a, b, i128::div_euclid),
            Binary::Div => Self::corners(a, Self::new(-1, 1), |x, y| x * y),
            Binary::And if natural => Self::new(0, a.hi.min(b.hi)),
            Binary::And if a.lo >= 0 => Self::new(0, a.hi),
            Binary::And if b.lo >= 0 => Self::new(0, b.hi),
            Binary::Or if natural => Self::new(a.lo.max(b.lo), smear(a.hi | b.hi)),
            Binary::Xor if natural => Self::new(0, smear(a.hi | b.hi)),
            Binary::Shl if shifts => Self::corners(a, b, |x, y| x << y),
            Binary::Shr if shifts => Self::corners(a, b, |x, y| x >> y),
            Binary::Shr if a.lo >= 0 => Self::new(0, a.hi),
            Binary::And | Binary::Or | Binary::Xor | Binary::Shl | Binary::Shr => Self::ANY,
            Binary::Min => Self::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            Binary::Max => Self::new(a.lo.max(b.lo), a.hi.max(b.hi)),
            Binary::Eq => truth(same, apart),
            Binary::Ne => truth(apart, same),
            Binary::Lt => truth(a.hi < b.lo, a.lo >= b.hi),
            Binary::Le => truth(a.hi <= b.lo, a.lo > b.hi),
        }
    }

    /// For an operation whose extremes lie at the ends of its operands. One that may wrap gives anything.
    fn corners(a: Self, b: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let [p, q, r, s] =
            [(a.lo, b.lo), (a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)].map(|(x, y)| op(x.into(), y.into()));
        match (p.min(q).min(r).min(s).try_into(), p.max(q).max(r).max(s).try_into()) {
            (Ok(lo), Ok(hi)) => Self::new(lo, hi),
            _ => Self::ANY,
        }
    }
}

/// Sets every bit below the highest.
pub(super) fn smear(natural: i64) -> i64 {
    i64::MAX >> (natural.leading_zeros() - 1)
}

/// How many bits tell `count` values apart.
pub fn bits_for(count: u64) -> u32 {
    count.saturating_sub(1).bit_width()
}

/// The lowest `bits` bits, of at most 63.
pub fn low_bits(bits: u32) -> i64 {
    ((1u64 << bits) - 1) as i64
}
