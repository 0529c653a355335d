//! Owns one piece of machine code, and calls it.
//!
//! The code stores a row at every `Emit`, and moves past it only if the condition holds. It checks
//! for room once for each input and each pass of a loop; if room runs out, the batch is run again.

use std::sync::Mutex;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::shape::{self, Data, Shape};
use super::translate::translate;
use crate::exec::Output;
use crate::exec::arrays::Arrays;

/// What the machine code is given, and where it leaves its counts.
#[repr(C)]
pub struct Frame<'a> {
    pub inputs: *const u64,
    pub inputs_end: *const u64,
    pub ends: *mut u32,
    pub data: *const u64,
    pub rows: *mut u64,
    /// The code stops once it has got this far. There is room beyond it for a row from each `Emit`.
    pub rows_limit: *mut u64,
    /// Pairs of an input's place in `ends` and a value. Those that do not fit overwrite the last.
    pub signals: *mut [u64; 2],
    pub last_signal: usize,
    pub signal_count: usize,
    pub arrays: *mut i64,
    pub spread: unsafe extern "C" fn(&mut Frame, u64, u64, i64),
    layout: &'a Arrays,
    queue: &'a mut Vec<usize>,
}

/// Returns where the next row would go.
type Entry = unsafe extern "C" fn(&mut Frame) -> *mut u64;

pub struct Function {
    entry: Entry,
    inputs: usize,
    outputs: usize,
    emits: usize,
    /// The mutex only makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

#[derive(Default)]
pub struct Scratch {
    arrays: Vec<i64>,
    signals: Vec<[u64; 2]>,
    queue: Vec<usize>,
    /// Words of output to make room for, for each input.
    room: usize,
}

impl Function {
    /// `None` where Cranelift does not know the processor, or may not make memory executable.
    pub fn compile(shape: &Shape) -> Option<Self> {
        let mut module = module()?;
        let mut context = module.make_context();
        translate(shape, &mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `translate` gave the function this signature, in the platform's C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        let (emits, module) = (shape::emits(&shape.body), Mutex::new(Some(module)));
        Some(Self { entry, inputs: shape.inputs, outputs: shape.outputs, emits, module })
    }

    /// Adds the result for `inputs` to an empty `output`.
    ///
    /// # Safety
    /// `data` must have been split from code of the shape that was compiled.
    pub unsafe fn run(&self, data: &Data, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
        let count = inputs.len() / self.inputs;
        if count == 0 {
            return;
        }
        scratch.arrays.resize(data.arrays.words, 0);
        scratch.signals.resize(scratch.signals.len().max(64), [0; 2]);
        scratch.room = scratch.room.max(self.emits.clamp(1, 8) * self.stride());
        // SAFETY: the caller's promise, and the scratch has just been sized.
        while !unsafe { self.try_run(data, scratch, &inputs[..count * self.inputs], output) } {}
    }

    /// Rows with no words still take one each, so that they can be counted.
    fn stride(&self) -> usize {
        self.outputs.max(1)
    }

    /// Whether there was room for everything. If not, there will be more next time.
    unsafe fn try_run(
        &self,
        data: &Data,
        scratch: &mut Scratch,
        inputs: &[u64],
        output: &mut Output,
    ) -> bool {
        let (count, margin) = (inputs.len() / self.inputs, self.emits * self.stride());
        output.ends.reserve(count);
        output.rows.reserve(count * scratch.room + 1 + margin);
        let limit = output.rows.capacity() - margin;
        let (rows, ends) = (output.rows.as_mut_ptr(), output.ends.as_mut_ptr());
        let mut frame = Frame {
            inputs: inputs.as_ptr(),
            inputs_end: inputs.as_ptr_range().end,
            ends,
            data: data.words.as_ptr(),
            rows,
            rows_limit: rows.wrapping_add(limit),
            signals: scratch.signals.as_mut_ptr(),
            last_signal: scratch.signals.len() - 1,
            signal_count: 0,
            arrays: scratch.arrays.as_mut_ptr(),
            spread,
            layout: &data.arrays,
            queue: &mut scratch.queue,
        };
        // SAFETY: the code masks every index, and keeps to the limits that the frame states.
        let written = unsafe { (self.entry)(&mut frame).offset_from_unsigned(rows) };
        let signal_count = frame.signal_count;
        if written >= limit {
            scratch.room = (2 * limit).div_ceil(count);
            return false;
        }
        let Some(signals) = scratch.signals.get(..signal_count) else {
            scratch.signals.resize(2 * signal_count, [0; 2]);
            return false;
        };
        let input = |end: u64| ((end as usize - ends.addr()) / size_of::<u32>()) as u32;
        output.signals.extend(signals.iter().map(|&[end, value]| (input(end), value as i64)));
        // SAFETY: the code got through every input, so it wrote each end, and each row that it passed.
        unsafe {
            output.ends.set_len(count);
            output.rows.set_len(if self.outputs == 0 { 0 } else { written });
        }
        true
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is called only through `&self`, so nothing is running it.
            unsafe { module.free_memory() }
        }
    }
}

fn module() -> Option<JITModule> {
    let mut flags = settings::builder();
    let verify = if cfg!(test) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", verify),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    let is_supported = isa.pointer_bits() == 64 && cfg!(target_endian = "little");
    is_supported.then(|| JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))
}

unsafe extern "C" fn spread(frame: &mut Frame, array: u64, neighbours: u64, start: i64) {
    // SAFETY: `run` gave the frame one whole copy of the arrays, and the machine code is waiting.
    let copy = unsafe { std::slice::from_raw_parts_mut(frame.arrays, frame.layout.words) };
    frame.layout.spread(copy, array as u32, neighbours as u32, start, frame.queue);
}
