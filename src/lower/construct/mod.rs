//! Statements, expressions and calls: the walk over a checked program.

mod builtin;
mod call;
mod expr;
mod operator;
mod property;
mod stmt;
