//! Gives each construct its meaning, by turning a level of a checked program into IR.
//!
//! [`Lowering`] is a partial evaluator. Given a [`Position`] every value is a constant, so it plays
//! the move ([`play`]). Given a packed state that is not known yet, what cannot be worked out becomes
//! nodes of a graph, which is the level's successor function ([`compile`]).

mod compile;
mod construct;
mod control;
mod draw;
mod grid;
mod judge;
mod limits;
mod lowering;
pub mod model;
mod mould;
mod moves;
pub mod play;
mod state;
mod value;
mod view;
mod wins;
mod world;

pub use compile::{Compiled, Purpose, compile};
pub use draw::draw;
pub use judge::{Answer, judge};
pub use lowering::MustStop;
use lowering::{Flow, Lowering, Stop, outside_moves};
pub use mould::Mould;
pub use state::{Fit, Layout, Watch};
pub use view::{Look, PieceView, View, view};
pub use world::{Position, Setup, Status};

/// A list that is mostly short. Lowering makes very many, and these need no allocation.
type Few<T, const N: usize = 4> = smallvec::SmallVec<T, N>;
