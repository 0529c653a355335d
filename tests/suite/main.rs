//! The integration tests, a module for each feature. They link into one binary to keep the build short.

mod harness;

mod checking;
mod editor;
mod fmt;
mod levels;
mod painting;
mod usage;
