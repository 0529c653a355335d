//! The interpreter's loop. All of it is inlined into one function for each set of vector instructions.

use super::op::{Kind, Op};
use super::registers::{CHUNK, File, LANES, Source};
use super::simd::{Simd, lanes};
use super::{Interpreter, Scratch};
use crate::exec::Output;
use crate::exec::table::{Elements, Packed};
use crate::ir::{Binary, Unary};

/// Runs one block of inputs, in as few lanes as will hold it.
#[inline(always)]
pub fn run<S: Simd>(simd: S, code: &Interpreter, scratch: &mut Scratch, inputs: &[u64], output: &mut Output) {
    let count = inputs.len() / code.inputs;
    let earlier_signals = output.signals.len();
    match count.div_ceil(CHUNK) {
        0..=1 => run_ops::<S, 1>(simd, code, scratch, inputs, output),
        2..=3 => run_ops::<S, 3>(simd, code, scratch, inputs, output),
        _ => run_ops::<S, { LANES / CHUNK }>(simd, code, scratch, inputs, output),
    }
    output.signals[earlier_signals..].sort_by_key(|&(input, _)| input);
    scratch.rows.drain(count, output);
}

#[inline(always)]
fn run_ops<S: Simd, const CHUNKS: usize>(
    simd: S,
    code: &Interpreter,
    scratch: &mut Scratch,
    inputs: &[u64],
    output: &mut Output,
) {
    // SAFETY: the operations and their layout were made together.
    let file = unsafe { scratch.registers.open(&code.layout) };
    let block = Block::<S, CHUNKS> { simd, file };
    let stride = code.array_stride();
    let mut active = u64::MAX >> (LANES - inputs.len() / code.inputs);
    let mut again = 0;
    let mut ops = code.ops.iter();
    while let Some(op) = ops.next() {
        let [a, b, c] = &op.from;
        match op.kind {
            Kind::Input => block.input(op, inputs, code.inputs),
            Kind::Copy => block.map(op, |[a]| a),
            Kind::Abs => block.map(op, |[a]| Unary::Abs.apply(a)),
            Kind::CountOnes => block.map(op, |[a]| Unary::CountOnes.apply(a)),
            Kind::TrailingZeros => block.map(op, |[a]| Unary::TrailingZeros.apply(a)),
            Kind::Add => block.binary(op, Binary::Add),
            Kind::Sub => block.binary(op, Binary::Sub),
            Kind::Mul => block.binary(op, Binary::Mul),
            Kind::Div => divide(file, op, active),
            Kind::And => block.binary(op, Binary::And),
            Kind::Or => block.binary(op, Binary::Or),
            Kind::Xor => block.binary(op, Binary::Xor),
            Kind::Shl => block.binary(op, Binary::Shl),
            Kind::Shr => block.binary(op, Binary::Shr),
            Kind::Min => block.binary(op, Binary::Min),
            Kind::Max => block.binary(op, Binary::Max),
            Kind::Eq => block.binary(op, Binary::Eq),
            Kind::Ne => block.binary(op, Binary::Ne),
            Kind::Lt => block.binary(op, Binary::Lt),
            Kind::Le => block.binary(op, Binary::Le),
            Kind::ShlBy => block.by(op, Binary::Shl),
            Kind::ShrBy => block.by(op, Binary::Shr),
            Kind::Select => block.map(op, |[a, b, c]| if a != 0 { b } else { c }),
            Kind::Lookup => block.lookup(op, &code.tables[op.detail as usize]),
            Kind::Load => {
                let span = code.arrays.span(op.detail);
                for lane in lanes(active) {
                    file.set_lane(op.to, lane, scratch.arrays[lane * stride + span.at(file.lane(*a, lane))]);
                }
            }
            Kind::Store => {
                let span = code.arrays.span(op.detail);
                for lane in lanes(active & block.bits(*a)) {
                    scratch.arrays[lane * stride + span.at(file.lane(*b, lane))] = file.lane(*c, lane);
                }
            }
            Kind::Spread => {
                for lane in lanes(active & block.bits(*a)) {
                    let (copy, neighbours) = (&mut scratch.arrays[lane * stride..], file.lane(*c, 0) as u32);
                    code.arrays.spread(copy, op.detail, neighbours, file.lane(*b, lane), &mut scratch.queue);
                }
            }
            Kind::Enter => match active & block.bits(*a) {
                0 => ops = code.ops[op.detail as usize..].iter(),
                entering => scratch.outer.push(std::mem::replace(&mut active, entering)),
            },
            Kind::Again => again = active & block.bits(*a),
            Kind::Keep => block.keep(*a, *b, active),
            Kind::Repeat if again != 0 => (active, ops) = (again, code.ops[op.detail as usize..].iter()),
            Kind::Repeat | Kind::Leave => active = scratch.outer.pop().expect("a loop is open"),
            Kind::Emit => match active & block.bits(*a) {
                0 => {}
                chosen => {
                    scratch.rows.push::<S, CHUNKS>(simd, file, &code.emitted[op.detail as usize..], chosen)
                }
            },
            Kind::Signal => {
                for lane in lanes(active & block.bits(*a)) {
                    output.signals.push(((output.ends.len() + lane) as u32, file.lane(*b, lane)));
                }
            }
        }
    }
}

/// There is no vector division, so idle lanes are worth skipping.
#[inline(never)]
fn divide(file: File, op: &Op<Source>, active: u64) {
    for lane in lanes(active) {
        file.set_lane(
            op.to,
            lane,
            Binary::Div.apply(file.lane(op.from[0], lane), file.lane(op.from[1], lane)),
        );
    }
}

/// The first `CHUNKS` chunks of every register.
#[derive(Clone, Copy)]
struct Block<'a, S, const CHUNKS: usize> {
    simd: S,
    file: File<'a>,
}

impl<S: Simd, const CHUNKS: usize> Block<'_, S, CHUNKS> {
    /// Sets each lane of the result from that lane of the first `N` operands.
    #[inline(always)]
    fn map<const N: usize>(self, &Op { to, from, .. }: &Op<Source>, apply: impl Fn([i64; N]) -> i64) {
        for chunk in 0..CHUNKS {
            let mut operands = [[0; CHUNK]; N];
            for (operand, source) in operands.iter_mut().zip(from) {
                *operand = self.file.read(source, chunk);
            }
            let mut result = [0; CHUNK];
            for (lane, result) in result.iter_mut().enumerate() {
                *result = apply(std::array::from_fn(|operand| operands[operand][lane]));
            }
            self.file.write(to, chunk, result);
        }
    }

    #[inline(always)]
    fn binary(self, op: &Op<Source>, binary: Binary) {
        self.map(
            op,
            #[inline(always)]
            |[a, b]| binary.apply(a, b),
        );
    }

    #[inline(always)]
    fn by(self, op: &Op<Source>, shift: Binary) {
        let by = op.detail.into();
        self.map(
            op,
            #[inline(always)]
            |[a]| shift.apply(a, by),
        );
    }

    #[inline(always)]
    fn input(self, op: &Op<Source>, inputs: &[u64], words: usize) {
        if words == 1 && inputs.len() == CHUNKS * CHUNK {
            for (chunk, values) in inputs.as_chunks::<CHUNK>().0.iter().enumerate() {
                self.file.write(op.to, chunk, bytemuck::cast(*values));
            }
        } else {
            for (lane, &value) in inputs[op.detail as usize..].iter().step_by(words).enumerate() {
                self.file.set_lane(op.to, lane, value as i64);
            }
        }
    }

    #[inline(always)]
    fn lookup(self, op: &Op<Source>, table: &Packed) {
        match &table.elements {
            Elements::U8(table) => gather::<_, CHUNKS>(self.file, op, table),
            Elements::I8(table) => gather::<_, CHUNKS>(self.file, op, table),
            Elements::I16(table) => gather::<_, CHUNKS>(self.file, op, table),
            Elements::I32(table) => gather::<_, CHUNKS>(self.file, op, table),
            Elements::I64(table) => gather::<_, CHUNKS>(self.file, op, table),
        }
    }

    #[inline(always)]
    fn bits(self, condition: Source) -> u64 {
        let mut bits = 0;
        for chunk in 0..CHUNKS {
            bits |= u64::from(self.simd.bits(self.file.read(condition, chunk))) << (chunk * CHUNK);
        }
        bits
    }

    #[inline(always)]
    fn keep(self, to: Source, from: Source, active: u64) {
        for chunk in 0..CHUNKS {
            let (mut kept, new) = (self.file.read(to, chunk), self.file.read(from, chunk));
            for lane in 0..CHUNK {
                let taken = ((active >> (chunk * CHUNK) >> lane & 1) as i64).wrapping_neg();
                kept[lane] ^= (kept[lane] ^ new[lane]) & taken;
            }
            self.file.write(to, chunk, kept);
        }
    }
}

/// Kept out of line, and so scalar: plain loads beat the gather instructions.
#[inline(never)]
fn gather<T: Copy + Into<i64>, const CHUNKS: usize>(file: File, op: &Op<Source>, table: &[T]) {
    let (to, index) = (op.to, op.from[0]);
    let Some(mask) = table.len().checked_sub(1) else { return };
    for chunk in 0..CHUNKS {
        file.write(to, chunk, file.read(index, chunk).map(|index| table[index as usize & mask].into()));
    }
}
