//! Compiled rules that are ready to search with: one level's own, or those that many small levels share.

mod shared;

pub use shared::SharedRules;

use crate::exec::{Backend, Machine};
use crate::lower::{Compiled, Layout};
use crate::optimise;
use crate::search::Space;

pub struct Rules {
    pub space: Space,
    pub layout: Layout,
    /// Their size as they were lowered.
    pub nodes: usize,
}

impl Rules {
    pub fn new(compiled: Compiled, backend: Backend) -> Self {
        let Compiled { layout, circuit, uniform_cost, has_fixed_order } = compiled;
        let (words, first_word_bits) = (layout.word_bits.len(), layout.word_bits[0]);
        let nodes = circuit.graph.nodes.len();
        let successors = if layout.optimises() {
            optimise::machine(circuit, has_fixed_order, backend)
        } else {
            Machine::new(circuit.schedule(), backend)
        };
        Self { space: Space { words, first_word_bits, uniform_cost, successors }, layout, nodes }
    }
}
