//! Machine code, for one input at a time from Cranelift or for several from [`vector`], and
//! the choice of when to make and to use it.

mod arithmetic;
mod cache;
mod function;
mod race;
mod shape;
mod translate;
#[cfg(target_arch = "x86_64")]
pub(super) mod vector;

/// Other processors get no vector code.
#[cfg(not(target_arch = "x86_64"))]
mod vector {
    use std::sync::Arc;

    use crate::exec::{Output, table::Packed};

    pub enum Kernel {}
    pub type Scratch = ();

    impl Kernel {
        pub fn compile(_: &crate::ir::Code, _: &[Arc<Packed>]) -> Option<Self> {
            None
        }

        pub fn run(&self, _: &mut Scratch, _: &[u64], _: &mut Output) {
            match *self {}
        }
    }
}

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use web_time::Instant;

use super::interpreter::Interpreter;
use super::{Backend, Output};
use crate::ir::Code;
use cache::Entry;
use function::Function;
use race::Runner;
use shape::Data;
use vector::Kernel;

/// Longer code is always interpreted: its compile would take seconds, and could not be cancelled.
const MOST_INSTRUCTIONS: usize = 40_000;

/// How many times its own cost a compile by Cranelift waits for, if there is vector code, which it
/// seldom beats by much.
const VECTOR_PATIENCE: u64 = 16;

pub struct Native {
    /// Taken once it has run for long enough.
    code: Mutex<Option<Code>>,
    size: usize,
    /// Nanoseconds in the interpreter before that.
    spent: AtomicU64,
    warm: OnceLock<Warm>,
    backend: Backend,
}

struct Warm {
    /// Takes the interpreter's place.
    kernel: Option<Kernel>,
    entry: Arc<Entry>,
    data: Data,
}

#[derive(Default)]
pub struct Scratch {
    function: function::Scratch,
    kernel: vector::Scratch,
}

impl Native {
    /// `None` if the code is to stay in the interpreter.
    pub fn new(code: Code, backend: Backend) -> Option<Self> {
        let size = shape::count(&code.body, |_| true);
        (backend != Backend::Interpreter && size <= MOST_INSTRUCTIONS).then(|| Self {
            code: Mutex::new(Some(code)),
            size,
            spent: AtomicU64::new(0),
            warm: OnceLock::new(),
            backend,
        })
    }

    /// Adds the result for `inputs` to an empty `output`, from any back end.
    pub fn run(
        &self,
        interpreter: &Interpreter,
        scratch: &mut super::Scratch,
        inputs: &[u64],
        output: &mut Output,
    ) {
        if self.backend == Backend::Auto && self.warm.get().is_none() {
            let nanos = timed(|| interpreter.run(&mut scratch.interpreter, inputs, output));
            if self.spent.fetch_add(nanos, Relaxed) + nanos >= self.warm_up_nanos() {
                self.warm_up(interpreter);
            }
            return;
        }
        let Warm { kernel, entry, data } = self.warm_up(interpreter);
        let mut run = |function: Option<&Function>| match (function, kernel) {
            // SAFETY: the function comes from the entry for the shape that the data was split from.
            (Some(function), _) => unsafe {
                function.run(data, &mut scratch.native.function, inputs, output)
            },
            (None, Some(kernel)) => kernel.run(&mut scratch.native.kernel, inputs, output),
            (None, None) => interpreter.run(&mut scratch.interpreter, inputs, output),
        };
        if self.backend != Backend::Auto {
            return run(if self.backend == Backend::Native { entry.compile() } else { None });
        }
        let Some(function) = entry.function() else {
            let patience = if kernel.is_some() { VECTOR_PATIENCE } else { 1 };
            return entry.spend(timed(|| run(None)), patience * self.compile_nanos());
        };
        let count = inputs.len() / interpreter.inputs();
        let race = entry.races.for_batch(count);
        let runner = race.winner().unwrap_or_else(|| race.next());
        let function = function.filter(|_| runner == Runner::Scalar);
        if race.winner().is_some() || count == 0 {
            run(function);
        } else {
            race.record(runner, timed(|| run(function)) as f32 / count as f32);
        }
    }

    /// Writes the vector code, and looks the shape up.
    fn warm_up(&self, interpreter: &Interpreter) -> &Warm {
        self.warm.get_or_init(|| {
            let code = self.code.lock().ok().and_then(|mut code| code.take()).expect("it warms up once");
            let kernel = Kernel::compile(&code, interpreter.tables());
            let (shape, data) = shape::split(code, interpreter.tables().to_vec());
            Warm { kernel, entry: Entry::of(shape, self.size), data }
        })
    }

    /// An estimate.
    fn warm_up_nanos(&self) -> u64 {
        20_000 + 120 * self.size as u64
    }

    /// An estimate; register allocation makes it grow faster than the code.
    fn compile_nanos(&self) -> u64 {
        let size = self.size as u64;
        500_000 + 3_000 * size + size * size / 8
    }
}

fn timed(work: impl FnOnce()) -> u64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as u64
}
