//! Passes that make a [`Circuit`] cheaper to run. Like the IR, they know nothing of puzzles.

mod arithmetic;
mod bit_tests;
mod rewrite;
mod tabulate;

use crate::exec::{Backend, Machine, Offer, Upgrade};
use crate::ir::Circuit;
use bit_tests::BitTests;
use rewrite::rewrite;
use tabulate::Tabulation;

/// Tables are not even planned before this many inputs have been run.
const WARM_INPUTS: u64 = 4096;

/// With any back end but [`Backend::Auto`], every pass runs at once.
pub fn machine(mut circuit: Circuit, backend: Backend) -> Machine {
    let mut tests = BitTests::default();
    rewrite(&mut circuit, |graph, _, op| {
        tests.simplify(graph, op).or_else(|| arithmetic::simplify(graph, op))
    });
    tests.merge_outlets(&mut circuit);
    if backend != Backend::Auto {
        Tabulation::plan(&circuit).apply(&mut circuit);
        return Machine::new(circuit.schedule(), backend);
    }
    let code = circuit.schedule();
    if std::env::var("PZD").is_ok() {
        eprintln!(
            "regs {} tables {:?}\n{:?}",
            code.registers,
            code.tables.iter().map(|t| t.len()).collect::<Vec<_>>(),
            code.body
        );
    }
    let (words, size, mut plan) = (circuit.inputs as u64, code.registers as u64, None);
    let source = move |words_run: u64| {
        let plan = plan.get_or_insert_with(|| Tabulation::plan(&circuit));
        let due = plan.work() / size.max(1) * words;
        match plan.work() {
            0 => Offer::Nothing,
            _ if words_run < due => Offer::After(due),
            _ => {
                plan.apply(&mut circuit);
                let code = circuit.schedule();
                if std::env::var("PZD").is_ok() {
                    eprintln!(
                        "regs {} tables {:?}\n{:?}",
                        code.registers,
                        code.tables.iter().map(|t| t.len()).collect::<Vec<_>>(),
                        code.body
                    );
                }
                Offer::Ready(Machine::new(circuit.schedule(), backend))
            }
        }
    };
    Machine::new(code, backend).with_upgrade(Upgrade::new(WARM_INPUTS * words, Box::new(source)))
}
