//! Lower bounds on the cost still to pay, derived from the rules alone.
//!
//! A [`Pattern`](pattern::Pattern) is a few pieces that are known. [`abstraction`] runs the real moves
//! with all else unknown, which allows at least what the rules do. [`table`] searches that small
//! graph backwards, and [`formula`] combines the tables into code. `docs/architecture.md` says why
//! the result is never too high.

mod abstraction;
mod cache;
mod formula;
mod interval;
mod pattern;
mod plan;
mod table;
mod trial;
mod workshop;

pub use cache::TableCache;
pub use formula::{Term, formula};
pub use plan::Planner;
pub use trial::Trial;
pub use workshop::Workshop;
