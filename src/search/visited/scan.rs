//! Looks at all the slots of a cache line at once, with the widest instructions that there are.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub const LINE_WORDS: usize = 8;
pub const LINE_HALVES: usize = 16;

pub type Line = [AtomicU64; LINE_WORDS];
pub type HalfLine = [AtomicU32; LINE_HALVES];

pub trait Scan: Copy {
    /// A bit for each word of the line that agrees with `wanted` wherever `care` is set, and a bit for
    /// each that is zero. Even words go by the first of each pair, and odd ones by the second.
    fn compare(self, line: &Line, wanted: [u64; 2], care: [u64; 2]) -> (u32, u32);

    /// A bit for each slot that is free or holds `value`.
    fn find_half(self, line: &HalfLine, value: u32) -> u32;

    /// A bit for the first word of each slot of `N` words that is free or holds the key of `entry`.
    #[inline(always)]
    fn find<const N: usize>(self, line: &Line, entry: [u64; N], key: u64) -> u32 {
        let care = [key, if N == 1 { key } else { u64::MAX }];
        let (same, free) = self.compare(line, [entry[0], entry[N - 1]], care);
        if N == 1 { same | free } else { (same & same >> 1 | free) & 0x55 }
    }
}

/// Runs `$body` with `$scan` bound to the best [`Scan`], compiled for it. What it calls must be inlined.
macro_rules! with_scan {
    ($scan:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let wide = $crate::search::visited::scan::Avx2::detect().map(|$scan| {
            $scan.run(
                #[inline(always)]
                || $body,
            )
        });
        #[cfg(not(target_arch = "x86_64"))]
        let wide = None;
        wide.unwrap_or_else(|| {
            let $scan = $crate::search::visited::scan::Portable;
            $body
        })
    }};
}
pub(super) use with_scan;

#[derive(Clone, Copy)]
pub struct Portable;

impl Scan for Portable {
    #[inline(always)]
    fn find_half(self, line: &HalfLine, value: u32) -> u32 {
        let slots = line.iter().map(|slot| slot.load(Relaxed));
        slots.rfold(0, |found, slot| found << 1 | u32::from((slot == value) | (slot == 0)))
    }

    #[inline(always)]
    fn compare(self, line: &Line, wanted: [u64; 2], care: [u64; 2]) -> (u32, u32) {
        line.iter().enumerate().fold((0, 0), |(same, free), (index, word)| {
            let word = word.load(Relaxed);
            let is_same = (word ^ wanted[index % 2]) & care[index % 2] == 0;
            (same | u32::from(is_same) << index, free | u32::from(word == 0) << index)
        })
    }
}

/// Proof that the processor has AVX2 and BMI.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_bmi = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (has_bmi && is_x86_feature_detected!("avx2")).then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the features are there.
        unsafe { enabled(work) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Scan for Avx2 {
    #[inline(always)]
    fn find_half(self, line: &HalfLine, value: u32) -> u32 {
        use std::arch::x86_64::*;
        // SAFETY: as in `compare`.
        unsafe {
            let (value, mut found) = (_mm256_set1_epi32(value as i32), 0);
            for from in [0, 8] {
                let slots = _mm256_loadu_si256(line[from..].as_ptr().cast());
                let least = _mm256_min_epu32(slots, _mm256_xor_si256(slots, value));
                let hits = _mm256_cmpeq_epi32(least, _mm256_setzero_si256());
                found |= (_mm256_movemask_ps(_mm256_castsi256_ps(hits)) as u32) << from;
            }
            found
        }
    }

    #[inline(always)]
    fn compare(self, line: &Line, wanted: [u64; 2], care: [u64; 2]) -> (u32, u32) {
        use std::arch::x86_64::*;
        // SAFETY: `self` proves that the features are there. The loads stay within the line, and while
        // any thread writes to a table, each reads only the blocks that it owns.
        unsafe {
            let key = [wanted[0] & care[0], wanted[1] & care[1]];
            let key: __m256i = std::mem::transmute([key; 2]);
            let care: __m256i = std::mem::transmute([care; 2]);
            let (low, high) =
                (_mm256_loadu_si256(line.as_ptr().cast()), _mm256_loadu_si256(line[4..].as_ptr().cast()));
            macro_rules! equal {
                ($a:expr, $b:expr) => {
                    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64($a, $b))) as u32
                };
            }
            let same =
                equal!(_mm256_and_si256(low, care), key) | equal!(_mm256_and_si256(high, care), key) << 4;
            (same, equal!(low, _mm256_setzero_si256()) | equal!(high, _mm256_setzero_si256()) << 4)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Line, Portable, Scan};

    #[test]
    fn every_scan_finds_the_same_slots() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let words = [(); 10].map(|()| rng.u64(..4) << 62 | rng.u64(..2));
            let (line, entry): (Line, _) = (std::array::from_fn(|i| words[i].into()), [words[8], words[9]]);
            let expected = (Portable.find(&line, [entry[0]], !1), Portable.find(&line, entry, !1));
            assert_eq!(
                with_scan!(scan => (scan.find(&line, [entry[0]], !1), scan.find(&line, entry, !1))),
                expected
            );
            let halves = [(); 16].map(|()| (rng.u32(..4) << 30).into());
            assert_eq!(
                with_scan!(scan => scan.find_half(&halves, 3 << 30)),
                Portable.find_half(&halves, 3 << 30)
            );
        }
    }
}
