//! The integration tests, a module for each feature. They link into one binary to keep the build short.

mod harness;

mod levels;
mod usage;
