mod random;
mod reference;

use fastrand::Rng;

use super::interpreter::{Interpreter, Level};
use super::{Backend, Machine, Output};
use crate::ir::{
    Binary, Carried, Code, Instr,
    Operand::{Const, Reg},
};

fn inputs(rng: &mut Rng, code: &Code, count: usize) -> Vec<u64> {
    (0..count * code.inputs).map(|_| random::number(rng) as u64).collect()
}

#[test]
fn the_interpreter_agrees_with_the_reference_at_every_vector_width() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let code = random::code(rng);
        for level in Level::available() {
            let interpreter = Interpreter::new(&code, level);
            let mut scratch = interpreter.scratch();
            for count in [1, 8, 0, 19, 170] {
                let (inputs, mut output) = (inputs(rng, &code, count), Output::default());
                interpreter.run(&mut scratch, &inputs, &mut output);
                assert_eq!(output, reference::run(&code, &inputs), "seed {seed}, {level:?}, {count} inputs");
            }
        }
    }
}

fn check(machine: &Machine, code: &Code, rng: &mut Rng, counts: impl IntoIterator<Item = usize>) {
    let (mut scratch, mut output) = (machine.scratch(), Output::default());
    for count in counts {
        let inputs = inputs(rng, code, count);
        machine.run(&mut scratch, &inputs, &mut output);
        assert_eq!(output, reference::run(code, &inputs), "{count} inputs to {code:#?}");
    }
}

#[test]
fn machine_code_agrees_with_the_reference_and_again_with_other_tables() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut code = random::code(rng);
        for _ in 0..2 {
            check(&Machine::new(code.clone(), Backend::Native), &code, rng, [1, 0, 170, 9]);
            code.tables.iter_mut().for_each(|table| *table = table.iter().rev().copied().collect());
        }
    }
}

#[test]
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
fn vector_code_agrees_with_the_reference_at_every_width() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let code = random::plain_code(rng);
        let tables = Vec::from_iter(code.tables.iter().map(super::table::Packed::of));
        for compile in super::native::vector::Kernel::compilers() {
            let (kernel, mut scratch) = (compile(&code, &tables).unwrap(), Default::default());
            for count in [1, 0, 139, 8] {
                let (inputs, mut output) = (inputs(rng, &code, count), Output::default());
                kernel.run(&mut scratch, &inputs, &mut output);
                assert_eq!(output, reference::run(&code, &inputs), "seed {seed}, {count} inputs");
            }
        }
    }
}

#[test]
fn threads_get_the_same_results_while_the_back_end_changes() {
    let code = random::code(&mut Rng::with_seed(7));
    let machine = Machine::new(code.clone(), Backend::Auto);
    std::thread::scope(|scope| {
        for seed in 0..3 {
            let (machine, code) = (&machine, &code);
            scope.spawn(move || check(machine, code, &mut Rng::with_seed(seed), (0..2000).map(|n| n % 90)));
        }
    });
}

/// Counts down from its input, and emits and signals each number plus `base`.
fn countdown(base: i64) -> Code {
    let body = vec![
        Instr::Binary { to: 2, op: Binary::Add, a: Reg(1), b: Const(base) },
        Instr::Emit { when: Const(1), row: vec![Reg(2)] },
        Instr::Signal { when: Const(1), value: Reg(2) },
        Instr::Binary { to: 3, op: Binary::Sub, a: Reg(1), b: Const(1) },
        Instr::Binary { to: 4, op: Binary::Lt, a: Const(0), b: Reg(3) },
    ];
    let carried = vec![Carried { reg: 1, first: Reg(0), next: Reg(3) }];
    let body =
        vec![Instr::Input { to: 0, word: 0 }, Instr::Loop { enter: Const(1), carried, body, again: Reg(4) }];
    Code { inputs: 1, outputs: 1, registers: 5, body, ..Code::default() }
}

#[test]
fn a_loop_may_emit_any_number_of_rows_and_large_constants_stay_with_their_code() {
    for backend in [Backend::Interpreter, Backend::Native, Backend::Vector] {
        for base in [123_456_789, 987_654_321] {
            let (machine, mut output) = (Machine::new(countdown(base), backend), Output::default());
            machine.run(&mut machine.scratch(), &[2, 50_000, 1], &mut output);
            assert_eq!(output.ends, [2, 50_002, 50_003]);
            assert!(output == reference::run(&countdown(base), &[2, 50_000, 1]));
        }
    }
}
