//! Picks the processor's widest vectors, and supplies the steps that compilers do not vectorise.

use super::registers::{CHUNK, Chunk};
use super::{Interpreter, Scratch, block};
use crate::exec::Output;

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Level(Instructions);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    /// The best comes first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Instructions::Avx2),
            Some(Instructions::Baseline),
        ];
        levels.into_iter().flatten().map(Self)
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Instructions::Baseline))
    }

    pub(super) fn run(self, code: &Interpreter, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
        match self.0 {
            Instructions::Baseline => block::run(Baseline, code, scratch, inputs, output),
            // SAFETY: the token is made only where its instructions were detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(token) => unsafe { token.run(code, scratch, inputs, output) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(token) => unsafe { token.run(code, scratch, inputs, output) },
        }
    }
}

pub trait Simd: Copy {
    /// Whether `compress` beats visiting the chosen lanes one by one.
    const COMPRESSES: bool = false;

    /// One bit for each lane whose condition holds.
    #[inline(always)]
    fn bits(self, conditions: Chunk) -> u8 {
        (0..CHUNK).fold(0, |bits, lane| bits | conditions[lane] << lane) as u8
    }

    /// Moves the chosen lanes to the front.
    #[inline(always)]
    fn compress(self, values: Chunk, chosen: u8) -> Chunk {
        let mut front = [0; CHUNK];
        front.iter_mut().zip(lanes(chosen.into())).for_each(|(to, lane)| *to = values[lane]);
        front
    }

    /// Writes the numbers of the chosen lanes to the front of `list`.
    #[inline(always)]
    fn list(self, chosen: u64, list: &mut [u8; 64]) {
        list.iter_mut().zip(lanes(chosen)).for_each(|(to, lane)| *to = lane as u8);
    }
}

/// The set bits of a mask.
#[inline(always)]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[derive(Clone, Copy)]
struct Baseline;

impl Simd for Baseline {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Chunk, Interpreter, Output, Scratch, Simd, block};

    /// Declares a type whose values prove that the processor has these features.
    macro_rules! token {
        ($name:ident: $($feature:tt),*) => {
            #[derive(Clone, Copy, Debug)]
            pub struct $name(());

            impl $name {
                pub fn detect() -> Option<Self> {
                    ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
                }

                $(#[target_feature(enable = $feature)])*
                pub fn run(self, code: &Interpreter, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
                    block::run(self, code, scratch, inputs, output);
                }
            }
        };
    }

    token!(Avx2: "avx2", "bmi1", "bmi2", "popcnt", "lzcnt");
    token!(Avx512: "avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512cd", "avx512vbmi", "avx512vbmi2",
        "avx512vpopcntdq", "bmi1", "bmi2", "popcnt", "lzcnt");

    // SAFETY, for each block below: `self` proves that the instructions exist, and every transmute
    // is between plain integers of one size.

    impl Simd for Avx2 {
        #[inline(always)]
        fn bits(self, conditions: Chunk) -> u8 {
            unsafe {
                let [low, high] = transmute::<Chunk, [__m256i; 2]>(conditions);
                let low = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_slli_epi64::<63>(low)));
                let high = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_slli_epi64::<63>(high)));
                (low | high << 4) as u8
            }
        }
    }

    impl Simd for Avx512 {
        const COMPRESSES: bool = true;

        #[inline(always)]
        fn bits(self, conditions: Chunk) -> u8 {
            unsafe {
                let conditions = transmute::<Chunk, __m512i>(conditions);
                _mm512_test_epi64_mask(conditions, conditions)
            }
        }

        #[inline(always)]
        fn compress(self, values: Chunk, chosen: u8) -> Chunk {
            unsafe {
                let values = transmute::<Chunk, __m512i>(values);
                transmute::<__m512i, Chunk>(_mm512_mask_compress_epi64(values, chosen, values))
            }
        }

        #[inline(always)]
        fn list(self, chosen: u64, list: &mut [u8; 64]) {
            unsafe {
                let all = transmute::<[u8; 64], __m512i>(std::array::from_fn(|lane| lane as u8));
                *list = transmute::<__m512i, [u8; 64]>(_mm512_mask_compress_epi8(all, chosen, all));
            }
        }
    }
}
