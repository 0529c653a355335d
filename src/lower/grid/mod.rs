//! Cells, tiles and pieces: what the built-in functions and operators do on the board.

mod cell_sets;
mod cells;
mod contact;
mod edit;
mod fills;
mod free;
mod glide;
mod matches;
mod pieces;
mod regions;
mod step;
mod tiles;

pub use fills::{Fill, Filled};
pub use pieces::{Member, Slot, SlotId};

use super::world::Offset;

/// Names a function of a cell that takes an offset, so that its table is made once.
fn by_offset(name: &'static str, offset: Offset) -> crate::ir::FunctionKey {
    (name, offset.0, offset.1)
}
