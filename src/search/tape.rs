//! A queue of words, which holds only the memory that it still needs.

use std::collections::VecDeque;

use super::bank::{Account, Block, Halt};
use super::block::BLOCK_WORDS;

/// The words are those of the blocks and then those of the tail, less the first `head`.
#[derive(Default)]
pub struct Tape {
    blocks: VecDeque<Block>,
    /// Shorter than a block. It grows as needed, since a search may have many short tapes.
    tail: Vec<u64>,
    head: usize,
}

impl Tape {
    pub fn len(&self) -> usize {
        self.blocks.len() * BLOCK_WORDS + self.tail.len() - self.head
    }

    /// The memory that it holds outside blocks.
    pub fn loose_bytes(&self) -> usize {
        8 * self.tail.capacity()
    }

    pub fn get(&self, index: usize) -> u64 {
        let at = self.head + index;
        self.blocks.get(at / BLOCK_WORDS).map_or(&self.tail[..], |block| &block[..])[at % BLOCK_WORDS]
    }

    pub fn push(&mut self, mut words: &[u64], account: &Account) -> Result<(), Halt> {
        while let Some((now, later)) = words.split_at_checked(BLOCK_WORDS - self.tail.len()) {
            let mut block = account.block()?;
            let (old, new) = block.split_at_mut(self.tail.len());
            old.copy_from_slice(&self.tail);
            new.copy_from_slice(now);
            self.blocks.push_back(block);
            self.tail.clear();
            words = later;
        }
        let length = self.tail.len() + words.len();
        if length > self.tail.capacity() {
            self.tail.reserve_exact(length.next_power_of_two() - self.tail.len());
        }
        self.tail.extend_from_slice(words);
        Ok(())
    }

    /// Moves the first `count` words to `into`, in place of what it held.
    pub fn pop(&mut self, count: usize, into: &mut Vec<u64>) {
        into.clear();
        while let Some(block) = self.blocks.front() {
            let wanted = count - into.len();
            if self.head + wanted < BLOCK_WORDS {
                into.extend_from_slice(&block[self.head..][..wanted]);
                self.head += wanted;
                return;
            }
            into.extend_from_slice(&block[self.head..]);
            self.blocks.pop_front();
            self.head = 0;
        }
        let wanted = count - into.len();
        into.extend_from_slice(&self.tail[self.head..][..wanted]);
        self.head += wanted;
        if self.head == self.tail.len() {
            self.tail.clear();
            self.head = 0;
        }
    }
}
