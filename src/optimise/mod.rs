//! Passes that make a [`Circuit`] cheaper to run. Like the IR, they know nothing of puzzles.

mod arithmetic;
mod bit_tests;
mod rewrite;
mod tabulate;
mod widen;

use crate::exec::{Backend, Machine, Offer, Upgrade};
use crate::ir::Circuit;
use bit_tests::BitTests;
use rewrite::rewrite;
use tabulate::Tabulation;
use widen::widen;

/// The passes that make tables wait for at least this many inputs.
const WARM_INPUTS: u64 = 8192;

/// With any back end but [`Backend::Auto`], every pass runs at once. Rows may change places, unless it `keeps_order`.
pub fn machine(mut circuit: Circuit, keeps_order: bool, backend: Backend) -> Machine {
    let mut tests = BitTests::default();
    rewrite(&mut circuit, |graph, _, op| {
        tests.simplify(graph, op).or_else(|| arithmetic::simplify(graph, op))
    });
    if !keeps_order {
        tests.merge_outlets(&mut circuit);
    }
    if backend != Backend::Auto {
        let plan = Tabulation::plan(&circuit);
        make_tables(&mut circuit, &plan);
        return Machine::new(circuit.schedule(), backend);
    }
    let code = circuit.schedule();
    let (words, size, mut plan) = (circuit.inputs as u64, code.registers as u64, None);
    let source = move |words_run: u64| {
        let plan = plan.get_or_insert_with(|| Tabulation::plan(&circuit));
        match plan.work() / size.max(1) * words {
            due if words_run < due => Offer::After(due),
            _ if make_tables(&mut circuit, plan) => Offer::Ready(Machine::new(circuit.schedule(), backend)),
            _ => Offer::Nothing,
        }
    };
    Machine::new(code, backend).with_upgrade(Upgrade::new(WARM_INPUTS * words, Box::new(source)))
}

/// Gives whether it changed anything.
fn make_tables(circuit: &mut Circuit, plan: &Tabulation) -> bool {
    plan.apply(circuit);
    widen(circuit) || plan.work() > 0
}
