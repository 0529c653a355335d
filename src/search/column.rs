//! A growing array of numbers, kept in blocks.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use bytemuck::Pod;

use super::bank::{Account, Block, Halt};
use super::block::BLOCK_BYTES;

#[derive(Default)]
pub struct Column<T> {
    blocks: Vec<Block>,
    len: usize,
    _items: PhantomData<T>,
}

impl<T: Pod + Default> Column<T> {
    const PER_BLOCK: usize = BLOCK_BYTES / size_of::<T>();

    pub fn filled(len: usize, value: T, account: &Account) -> Result<Self, Halt> {
        let mut column = Self::default();
        column.reserve(len, account)?;
        for (block, from) in column.blocks.iter_mut().zip((0..len).step_by(Self::PER_BLOCK)) {
            bytemuck::cast_slice_mut(&mut block[..])[..Self::PER_BLOCK.min(len - from)].fill(value);
        }
        column.len = len;
        Ok(column)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn reserve(&mut self, more: usize, account: &Account) -> Result<(), Halt> {
        let missing = (self.len + more).div_ceil(Self::PER_BLOCK).saturating_sub(self.blocks.len());
        if missing > 0 {
            self.blocks.extend(account.blocks(missing)?);
        }
        Ok(())
    }

    /// Needs room from [`Self::reserve`].
    #[inline(always)]
    pub fn push(&mut self, value: T) {
        let index = self.len;
        self.len += 1;
        self[index] = value;
    }

    pub fn extend(
        &mut self,
        values: impl ExactSizeIterator<Item = T>,
        account: &Account,
    ) -> Result<(), Halt> {
        self.reserve(values.len(), account)?;
        let mut values = values;
        while values.len() > 0 {
            let block: &mut [T] = bytemuck::cast_slice_mut(&mut self.blocks[self.len / Self::PER_BLOCK][..]);
            let room = &mut block[self.len % Self::PER_BLOCK..];
            self.len += room.len().min(values.len());
            room.iter_mut().zip(&mut values).for_each(|(slot, value)| *slot = value);
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        let parts = self.blocks.iter().zip((0..self.len).step_by(Self::PER_BLOCK));
        let part = |from: usize| ..Self::PER_BLOCK.min(self.len - from);
        parts.flat_map(move |(block, from)| &bytemuck::cast_slice(&block[..])[part(from)]).copied()
    }
}

impl<T: Pod + Default> Index<usize> for Column<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        &bytemuck::cast_slice(&self.blocks[index / Self::PER_BLOCK][..])[index % Self::PER_BLOCK]
    }
}

impl<T: Pod + Default> IndexMut<usize> for Column<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        &mut bytemuck::cast_slice_mut(&mut self.blocks[index / Self::PER_BLOCK][..])[index % Self::PER_BLOCK]
    }
}
