//! Variables, branches and loops, over conditions that may not be known.

mod branch;
mod each;
mod loops;
mod residual;
mod store;

pub use loops::Endless;
pub use store::{Key, Store};
