//! How a position is packed into words, in one canonical form.
//!
//! A [`Layout`] stores only what the rules were seen to change. It starts from no [`Fact`]s at all, and
//! the moves are lowered again with each layout until they show nothing that it does not allow for.

mod bit_sets;
mod domain;
mod ground;
mod groups;
mod layout;
mod packing;
mod sorting;

pub use domain::Domain;
pub use ground::Ground;
pub use groups::Group;
pub use layout::{Fact, Fit, Layout, Part, Watch, solids_are_apart};
pub use packing::Unpacked;
