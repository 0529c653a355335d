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
mod moves;
pub mod play;
mod state;
mod value;
mod world;

pub use compile::{Compiled, Purpose, Watch, compile};
pub use draw::{Addition, draw};
pub use judge::{Answer, judge};
use lowering::{Flow, Lowering, Stop};
pub use state::Layout;
pub use world::{Piece, Position, Setup, Status};
