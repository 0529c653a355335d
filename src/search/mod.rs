//! Shortest paths over packed states. It sees rows of words and nothing of puzzles.
//!
//! `docs/search.md` explains the design.

mod atlas;
mod bank;
mod batch;
mod block;
mod buckets;
mod budget;
mod column;
mod crew;
mod driver;
mod resources;
mod sieve;
mod space;
mod tape;
#[cfg(test)]
mod tests;
mod trail;
mod visited;

pub use atlas::{Atlas, Count, Hop, Scope, Stop, Survey};
pub use bank::{Account, Halt};
pub use budget::{Budget, Cutoff, Progress, Seat};
pub use crew::{Crew, STACK_BYTES};
pub use driver::Search;
pub use space::{DEAD, Ending, Request, Space};
