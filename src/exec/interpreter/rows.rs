//! Collects a block's rows in the order of its instructions, then sorts them by input.

use super::registers::{CHUNK, File, LANES, Source};
use super::simd::Simd;
use crate::exec::Output;

pub struct Rows {
    len: usize,
    /// The lane of each row. This and the columns keep room for one more row from every lane.
    lanes: Vec<u8>,
    /// One for each word of a row.
    columns: Vec<Vec<i64>>,
    /// Rows from each lane.
    counts: [u32; LANES],
}

impl Rows {
    pub fn new(words: usize) -> Self {
        Self { len: 0, lanes: Vec::new(), columns: vec![Vec::new(); words], counts: [0; LANES] }
    }

    #[inline(always)]
    pub fn push<S: Simd, const CHUNKS: usize>(&mut self, simd: S, file: File, row: &[Source], chosen: u64) {
        if self.len + LANES > self.lanes.len() {
            self.grow();
        }
        let count = chosen.count_ones() as usize;
        let lanes = self.lanes[self.len..].first_chunk_mut().expect("there is room");
        simd.list(chosen, lanes);
        for (column, &source) in self.columns.iter_mut().zip(row) {
            let column = &mut column[self.len..][..LANES];
            if S::COMPRESSES {
                compress::<S, CHUNKS>(simd, file, source, chosen, column);
            } else {
                column
                    .iter_mut()
                    .zip(&lanes[..count])
                    .for_each(|(to, &lane)| *to = file.lane(source, lane.into()));
            }
        }
        if S::COMPRESSES {
            for (index, counts) in self.counts[..CHUNKS * CHUNK].chunks_mut(32).enumerate() {
                let chosen = (chosen >> (32 * index)) as u32;
                counts.iter_mut().enumerate().for_each(|(lane, count)| *count += chosen >> lane & 1);
            }
        } else {
            lanes[..count].iter().for_each(|&lane| self.counts[lane as usize % LANES] += 1);
        }
        self.len += count;
    }

    #[cold]
    fn grow(&mut self) {
        let room = (2 * self.lanes.len()).max(4 * LANES);
        self.lanes.resize(room, 0);
        self.columns.iter_mut().for_each(|column| column.resize(room, 0));
    }

    /// Moves the rows of a block of `inputs` to the end of `output`.
    #[inline(never)]
    pub fn drain(&mut self, inputs: usize, output: &mut Output) {
        let before = output.ends.last().copied().unwrap_or(0);
        let (mut next, mut total) = ([0; 256], 0);
        output.ends.extend(self.counts[..inputs].iter().zip(&mut next).map(|(&count, next)| {
            *next = total;
            total += count;
            before + total
        }));
        let start = output.rows.len();
        output.rows.resize(start + self.len * self.columns.len(), 0);
        self.scatter(&mut next, &mut output.rows[start..]);
        (self.len, self.counts) = (0, [0; LANES]);
    }

    /// `next` says where each lane's first row goes.
    #[inline(always)]
    fn scatter(&self, next: &mut [u32; 256], rows: &mut [u64]) {
        let places = self.lanes[..self.len].iter().map(|&lane| {
            let place = next[lane as usize];
            next[lane as usize] = place + 1;
            place as usize
        });
        match self.columns.as_slice() {
            [only] => places.zip(only).for_each(|(place, &word)| rows[place] = word as u64),
            [first, second] => {
                let rows = rows.as_chunks_mut().0;
                let pairs = first.iter().zip(second);
                places.zip(pairs).for_each(|(place, (&a, &b))| rows[place] = [a as u64, b as u64]);
            }
            columns => places.enumerate().for_each(|(index, place)| {
                let row = &mut rows[place * columns.len()..];
                row.iter_mut().zip(columns).for_each(|(to, column)| *to = column[index] as u64);
            }),
        }
    }
}

#[inline(always)]
fn compress<S: Simd, const CHUNKS: usize>(simd: S, file: File, source: Source, chosen: u64, to: &mut [i64]) {
    let mut at = 0;
    for chunk in 0..CHUNKS {
        let chosen = (chosen >> (chunk * CHUNK)) as u8;
        to[at..at + CHUNK].copy_from_slice(&simd.compress(file.read(source, chunk), chosen));
        at += chosen.count_ones() as usize;
    }
}
