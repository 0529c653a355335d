//! The integration tests, a module for each feature. They link into one binary to keep the build short.

mod harness;

mod analyze;
mod checking;
mod claims;
mod controls;
mod docs;
mod editor;
mod fmt;
mod generate;
mod judge;
mod levels;
mod limits;
mod lsp;
mod new;
mod painting;
mod render;
mod replay;
mod solve;
mod usage;
