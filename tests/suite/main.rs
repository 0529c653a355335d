//! The integration tests, a module for each feature. They link into one binary to keep the build short.

mod harness;

mod checking;
mod editor;
mod fmt;
mod judge;
mod levels;
mod limits;
mod painting;
mod replay;
mod solve;
mod usage;
