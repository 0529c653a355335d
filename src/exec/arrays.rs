//! Scratch arrays, laid end to end.

use super::table::padded;
use crate::ir::{Code, Table, spread};

/// Where each array lies in one copy of them all.
#[derive(Debug)]
pub struct Arrays {
    spans: Vec<Span>,
    tables: Vec<Table>,
    /// Words in one copy.
    pub words: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: usize,
    pub mask: usize,
    len: usize,
}

impl Span {
    #[inline(always)]
    pub fn at(self, index: i64) -> usize {
        self.start + (index as usize & self.mask)
    }
}

impl Arrays {
    pub fn new(code: &Code) -> Self {
        let mut words = 0;
        let mut place = |&len: &usize| {
            let start = words;
            words += padded(len);
            Span { start, mask: padded(len) - 1, len }
        };
        let spans: Vec<Span> = code.arrays.iter().map(&mut place).collect();
        let tables = if spans.is_empty() { Vec::new() } else { code.tables.clone() };
        Self { spans, tables, words }
    }

    #[inline(always)]
    pub fn span(&self, array: u32) -> Span {
        self.spans[array as usize]
    }

    pub fn spread(&self, copy: &mut [i64], array: u32, neighbours: u32, start: i64, queue: &mut Vec<usize>) {
        let span = self.span(array);
        spread(&mut copy[span.start..][..span.len], &self.tables[neighbours as usize], start, queue);
    }
}
