//! Gives each construct its meaning, by turning a level of a checked program into IR.
