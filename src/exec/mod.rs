//! Runs [`Code`]: in an interpreter at once, and as machine code once that pays.

mod arrays;
mod interpreter;
#[cfg(feature = "jit")]
mod native;
mod table;
#[cfg(test)]
mod tests;
mod upgrade;

use crate::ir::Code;
use interpreter::{Interpreter, Level};
pub use upgrade::{Offer, Upgrade};

/// What a look-up in a table of this size costs here at least, in other operations.
pub fn least_lookup_cost(len: usize, element_bytes: usize) -> usize {
    cfg_select! {
        all(feature = "jit", target_arch = "x86_64") => native::vector::least_lookup_cost(len, element_bytes),
        _ => {
            let _ = (len, element_bytes);
            0
        }
    }
}

/// Code that is ready to run, from any number of threads.
pub struct Machine {
    interpreter: Interpreter,
    #[cfg(feature = "jit")]
    native: Option<native::Native>,
    upgrade: Option<Box<Upgrade>>,
}

/// One thread's registers and arrays for one machine.
pub struct Scratch {
    interpreter: interpreter::Scratch,
    #[cfg(feature = "jit")]
    native: native::Scratch,
    upgraded: Option<Box<Scratch>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(test), allow(dead_code, reason = "only tests force a kind of machine code"))]
pub enum Backend {
    /// The interpreter first, then whichever is faster.
    #[default]
    Auto,
    Interpreter,
    /// Cranelift's machine code from the first input, where it can be had.
    Native,
    /// Vector machine code from the first input, where it can be had.
    Vector,
}

/// What a run gave, in the order of its inputs and then of its instructions, on every back end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// Emitted rows, end to end.
    pub rows: Vec<u64>,
    /// For each input, how many rows have been emitted once it is done.
    pub ends: Vec<u32>,
    /// Each signal's input, counted from 0, and value.
    pub signals: Vec<(u32, i64)>,
}

impl Machine {
    #[cfg_attr(not(feature = "jit"), expect(unused_variables))]
    pub fn new(code: Code, backend: Backend) -> Self {
        assert!(code.inputs > 0, "an input row has at least one word");
        Self {
            interpreter: Interpreter::new(&code, Level::best()),
            #[cfg(feature = "jit")]
            native: native::Native::new(code, backend),
            upgrade: None,
        }
    }

    pub fn with_upgrade(self, upgrade: Upgrade) -> Self {
        Self { upgrade: Some(upgrade.into()), ..self }
    }

    pub fn scratch(&self) -> Scratch {
        Scratch {
            interpreter: self.interpreter.scratch(),
            #[cfg(feature = "jit")]
            native: native::Scratch::default(),
            upgraded: None,
        }
    }

    /// Replaces `output` with the result for `inputs`, which are rows end to end.
    pub fn run(&self, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
        if let Some(better) = self.upgrade.as_ref().and_then(|upgrade| upgrade.after(inputs.len())) {
            return better.run(
                scratch.upgraded.get_or_insert_with(|| better.scratch().into()),
                inputs,
                output,
            );
        }
        output.rows.clear();
        output.ends.clear();
        output.signals.clear();
        #[cfg(feature = "jit")]
        if let Some(native) = &self.native {
            return native.run(&self.interpreter, scratch, inputs, output);
        }
        self.interpreter.run(&mut scratch.interpreter, inputs, output);
    }
}
