//! A level's rules as a graph of packed states.

use std::sync::Arc;

use super::{Instance, Position, Step};
use crate::diagnostic::Diagnostic;
use crate::exec::Backend;
use crate::lower::{self, Fit, MustStop, Purpose};
use crate::rules::Rules;

pub(crate) struct Graph {
    pub rules: Arc<Rules>,
    pub start: Vec<u64>,
}

impl Instance {
    pub(super) fn compile(
        &self,
        from: &Position,
        purpose: Purpose,
        must_stop: MustStop,
    ) -> Result<Graph, Diagnostic> {
        let compiled = lower::compile(&self.setup, from, purpose, Fit::Level, must_stop)?;
        self.load(Rules::new(compiled, Backend::Auto).into(), from)
    }

    pub(super) fn load(&self, rules: Arc<Rules>, from: &Position) -> Result<Graph, Diagnostic> {
        Ok(Graph { start: rules.layout.pack(&self.setup, from, false).ok_or_else(disagreement)?, rules })
    }

    /// The whole graph, with rows as [`Purpose::Explore`] says.
    pub(crate) fn graph(&self, must_stop: MustStop) -> Result<Graph, Diagnostic> {
        self.compile(&self.start, Purpose::Explore, must_stop)
    }

    /// The allowed moves from a position, each with the packed state that it leads to in `graph`.
    pub(crate) fn moves_in(
        &self,
        graph: &Graph,
        from: &Position,
    ) -> Result<Vec<(Step, Vec<u64>)>, Diagnostic> {
        let packed = self.moves(from)?.into_iter().map(|step| {
            graph
                .rules
                .layout
                .pack(&self.setup, &step.position, false)
                .map(|state| (step, state))
                .ok_or_else(disagreement)
        });
        packed.collect()
    }
}

pub(crate) fn disagreement() -> Diagnostic {
    Diagnostic::error("the compiled rules and the plain ones disagree here")
        .help("this is a fault in puzzlec, not in the puzzle; please report it with the file")
}
