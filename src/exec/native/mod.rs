//! Machine code from Cranelift, and the choice of when to make and to use it.

mod arithmetic;
mod cache;
mod function;
mod race;
mod shape;
mod translate;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use web_time::Instant;

use super::interpreter::Interpreter;
use super::{Backend, Output};
use crate::ir::Code;
use cache::Entry;
use function::Function;
pub use function::Scratch;
use race::Runner;
use shape::Data;

/// Longer code is always interpreted: its compile would take seconds, and could not be cancelled.
const MOST_INSTRUCTIONS: usize = 40_000;

/// About what it takes to look one instruction up in the cache.
const LOOKUP_NANOS: u64 = 50;

pub struct Native {
    /// Taken when it is looked up.
    code: Mutex<Option<Code>>,
    size: usize,
    /// Nanoseconds in the interpreter before that.
    spent: AtomicU64,
    found: OnceLock<(Arc<Entry>, Data)>,
    is_forced: bool,
}

impl Native {
    /// `None` if the code is to stay in the interpreter.
    pub fn new(code: Code, backend: Backend) -> Option<Self> {
        let size = shape::count(&code.body, |_| true);
        (backend != Backend::Interpreter && size <= MOST_INSTRUCTIONS).then(|| Self {
            code: Mutex::new(Some(code)),
            size,
            spent: AtomicU64::new(0),
            found: OnceLock::new(),
            is_forced: backend == Backend::Native,
        })
    }

    /// Adds the result for `inputs` to an empty `output`, from either back end.
    pub fn run(
        &self,
        interpreter: &Interpreter,
        scratch: &mut super::Scratch,
        inputs: &[u64],
        output: &mut Output,
    ) {
        let mut run = |function: Option<&Function>| match function.zip(self.found.get()) {
            // SAFETY: the function comes from the entry for the shape that the data was split from.
            Some((function, (_, data))) => unsafe { function.run(data, &mut scratch.native, inputs, output) },
            None => interpreter.run(&mut scratch.interpreter, inputs, output),
        };
        if self.is_forced {
            return run(self.entry(interpreter).compile());
        }
        let Some((entry, _)) = self.found.get() else {
            return self.warm_up(interpreter, timed(|| run(None)));
        };
        let Some(function) = entry.function() else {
            return entry.spend(timed(|| run(None)), self.compile_nanos());
        };
        let count = inputs.len() / interpreter.inputs();
        let race = entry.races.for_batch(count);
        let runner = race.winner().unwrap_or_else(|| race.next());
        let function = function.filter(|_| runner == Runner::Native);
        if race.winner().is_some() || count == 0 {
            run(function);
        } else {
            race.record(runner, timed(|| run(function)) as f32 / count as f32);
        }
    }

    /// Code that runs only briefly is not even looked up.
    fn warm_up(&self, interpreter: &Interpreter, nanos: u64) {
        if self.spent.fetch_add(nanos, Relaxed) + nanos >= LOOKUP_NANOS * self.size as u64 {
            self.entry(interpreter).spend(self.spent.swap(0, Relaxed), self.compile_nanos());
        }
    }

    fn entry(&self, interpreter: &Interpreter) -> &Entry {
        let (entry, _) = self.found.get_or_init(|| {
            let code = self.code.lock().ok().and_then(|mut code| code.take()).expect("it is looked up once");
            let (shape, data) = shape::split(code, interpreter.tables().to_vec());
            (Entry::of(shape, self.size), data)
        });
        entry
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
