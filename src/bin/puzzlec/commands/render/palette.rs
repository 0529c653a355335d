//! One palette for a whole GIF. Flat colours are kept exactly, so nothing flickers.

use resvg::tiny_skia::{Pixmap, PremultipliedColorU8};
use rustc_hash::FxHashMap;

/// The index that lets the frame before show through.
pub const TRANSPARENT: u8 = 255;

type Rgb = [u8; 3];

pub struct Palette(Vec<Rgb>);

impl Palette {
    /// `wanted` come first, then the commonest colours of the samples that are not near one already taken.
    pub fn new(wanted: impl IntoIterator<Item = Rgb>, samples: impl IntoIterator<Item = Pixmap>) -> Self {
        let mut counts: FxHashMap<Rgb, u64> = wanted.into_iter().map(|color| (color, 1 << 40)).collect();
        for sample in samples {
            for run in sample.pixels().chunk_by(PartialEq::eq) {
                *counts.entry(rgb(run[0])).or_default() += run.len() as u64;
            }
        }
        let mut common: Vec<_> = counts.into_iter().map(|(color, count)| (count, color)).collect();
        common.sort_unstable_by(|a, b| b.cmp(a));
        let mut colors: Vec<Rgb> = Vec::new();
        for (rank, &(_, color)) in common.iter().enumerate() {
            let is_distinct = rank < 64 || colors.iter().all(|&taken| distance(taken, color) > 150);
            if is_distinct && colors.len() < TRANSPARENT.into() {
                colors.push(color);
            }
        }
        Self(colors)
    }

    /// Red, green and blue for all 256 indices.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.iter().flatten().copied().chain(std::iter::repeat(0)).take(3 * 256).collect()
    }

    pub fn indices(&self, pixmap: &Pixmap) -> Vec<u8> {
        let (mut known, mut indices) = (FxHashMap::default(), Vec::with_capacity(pixmap.pixels().len()));
        for run in pixmap.pixels().chunk_by(PartialEq::eq) {
            let index = *known.entry(rgb(run[0])).or_insert_with_key(|&color| self.nearest(color));
            indices.resize(indices.len() + run.len(), index);
        }
        indices
    }

    fn nearest(&self, color: Rgb) -> u8 {
        (0..self.0.len()).min_by_key(|&index| distance(self.0[index], color)).unwrap_or(0) as u8
    }
}

fn rgb(opaque: PremultipliedColorU8) -> Rgb {
    [opaque.red(), opaque.green(), opaque.blue()]
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
