//! A level's rules as a graph of packed states.

use super::{Instance, Position, Step};
use crate::diagnostic::Diagnostic;
use crate::exec::{Backend, Machine};
use crate::lower::{self, Compiled, Layout, Purpose};
use crate::optimise;
use crate::search::Space;

pub(crate) struct Graph {
    pub space: Space,
    pub start: Vec<u64>,
    pub(super) layout: Layout,
    /// The size of the rules as they were lowered.
    pub(super) nodes: usize,
}

impl Instance {
    pub(super) fn compile(
        &self,
        from: &Position,
        purpose: Purpose,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Graph, Diagnostic> {
        self.load(lower::compile(&self.setup, from, purpose, true, is_cancelled)?, from, Backend::Auto)
    }

    pub(super) fn load(
        &self,
        compiled: Compiled,
        from: &Position,
        backend: Backend,
    ) -> Result<Graph, Diagnostic> {
        let Compiled { layout, circuit, uniform_cost } = compiled;
        let (words, first_word_bits) = (layout.word_bits.len(), layout.word_bits[0]);
        let nodes = circuit.graph.nodes.len();
        let successors = if layout.optimises {
            optimise::machine(circuit, backend)
        } else {
            Machine::new(circuit.schedule(), backend)
        };
        let space = Space { words, first_word_bits, uniform_cost, successors };
        Ok(Graph {
            space,
            start: layout.pack(&self.setup, from, false).ok_or_else(disagreement)?,
            layout,
            nodes,
        })
    }

    /// The whole graph, with rows as [`Purpose::Explore`] says.
    pub(crate) fn graph(&self, is_cancelled: &dyn Fn() -> bool) -> Result<Graph, Diagnostic> {
        self.compile(&self.start, Purpose::Explore, is_cancelled)
    }

    /// The allowed moves from a position, each with the packed state that it leads to in `graph`.
    pub(crate) fn moves_in(
        &self,
        graph: &Graph,
        from: &Position,
    ) -> Result<Vec<(Step, Vec<u64>)>, Diagnostic> {
        let packed = self.moves(from)?.into_iter().map(|step| {
            graph
                .layout
                .pack(&self.setup, &step.position, false)
                .map(|state| (step, state))
                .ok_or_else(disagreement)
        });
        packed.collect()
    }
}

pub(super) fn disagreement() -> Diagnostic {
    Diagnostic::error("the compiled rules and the plain ones disagree here")
        .help("this is a fault in puzzlec, not in the puzzle; please report it with the file")
}
