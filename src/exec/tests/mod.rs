mod random;
mod reference;

use fastrand::Rng;

use super::Output;
use super::interpreter::{Interpreter, Level};
use crate::ir::Code;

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
