//! The intermediate representation: integers, tables and loops, with nothing of puzzles.
//!
//! Lowering builds a [`Graph`], which simplifies as it grows; [`Circuit::schedule`] turns it into [`Code`].

mod assume;
mod bits;
mod build;
mod code;
mod graph;
mod range;
mod schedule;
mod tables;

pub use assume::Assumptions;
pub use code::*;
pub use graph::{Circuit, FALSE, Graph, LoopId, NodeId, Op, Outlet, Spread, TRUE, Val};
pub use range::{Range, WORD_BITS, bits_for, low_bits};
pub use tables::{FunctionKey, TableRef};
