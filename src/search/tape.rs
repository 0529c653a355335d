//! A queue of words, which holds only the memory that it still needs.

use std::collections::VecDeque;

use super::bank::{Account, Block, Halt};
use super::block::BLOCK_WORDS;

/// A search may have many short tapes, so each is kept outside blocks until it has this many words.
const SHORT_WORDS: usize = BLOCK_WORDS / 2;

/// The words are those from `head` to `end`, of the blocks or, if there are none, of `short`.
#[derive(Default)]
pub struct Tape {
    blocks: VecDeque<Block>,
    short: Vec<u64>,
    head: usize,
    end: usize,
}

impl Tape {
    pub fn len(&self) -> usize {
        self.end - self.head
    }

    /// The memory that it holds outside blocks.
    pub fn loose_bytes(&self) -> usize {
        8 * self.short.capacity()
    }

    pub fn get(&self, index: usize) -> u64 {
        let at = self.head + index;
        self.blocks.get(at / BLOCK_WORDS).map_or(&self.short[..], |block| &block[..])[at % BLOCK_WORDS]
    }

    pub fn push(&mut self, mut words: &[u64], account: &Account) -> Result<(), Halt> {
        if self.blocks.is_empty() {
            if self.end + words.len() <= SHORT_WORDS {
                self.short.extend_from_slice(words);
                self.end += words.len();
                return Ok(());
            }
            let mut block = account.block()?;
            block[..self.end].copy_from_slice(&std::mem::take(&mut self.short));
            self.blocks.push_back(block);
        }
        while !words.is_empty() {
            if self.end == self.blocks.len() * BLOCK_WORDS {
                self.blocks.push_back(account.block()?);
            }
            let room = &mut self.blocks[self.end / BLOCK_WORDS][self.end % BLOCK_WORDS..];
            let (now, later) = words.split_at(words.len().min(room.len()));
            room[..now.len()].copy_from_slice(now);
            (self.end, words) = (self.end + now.len(), later);
        }
        Ok(())
    }

    /// Moves the first `count` words to `into`, in place of what it held.
    pub fn pop(&mut self, count: usize, into: &mut Vec<u64>) {
        assert!(count <= self.len());
        into.clear();
        while into.len() < count {
            let rest = &self.blocks.front().map_or(&self.short[..], |block| &block[..])[self.head..];
            let now = &rest[..rest.len().min(count - into.len())];
            into.extend_from_slice(now);
            self.head += now.len();
            if self.head == BLOCK_WORDS {
                self.blocks.pop_front();
                (self.head, self.end) = (0, self.end - BLOCK_WORDS);
            }
        }
        if self.head == self.end {
            self.short.clear();
            (self.head, self.end) = (0, 0);
        }
    }
}
