//! Splits code into its shape, which is compiled, and its data, which is read at run time.
//!
//! Programs that differ only in their tables and their large constants then share machine code.

use std::sync::Arc;

use crate::exec::arrays::Arrays;
use crate::exec::table::Packed;
use crate::ir::{Code, Instr, Operand, Reg};

/// Larger tables are pointed to from the data, not copied into it.
const INLINE_BYTES: usize = 8192;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub inputs: usize,
    pub outputs: usize,
    /// Register `registers + n` stands for word `n` of the data.
    pub registers: usize,
    pub body: Vec<Instr>,
    pub tables: Vec<TableShape>,
    /// Each array's first word and index mask.
    pub arrays: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableShape {
    pub element_bytes: usize,
    pub signed: bool,
    pub mask: usize,
    /// The word of the data where the table starts or, unless `inline`, that points to it.
    pub word: usize,
    pub inline: bool,
}

pub struct Data {
    pub words: Vec<u64>,
    pub arrays: Arrays,
    /// Keeps alive what `words` points to.
    _tables: Vec<Arc<Packed>>,
}

/// `tables` are those of `code`.
pub fn split(mut code: Code, tables: Vec<Arc<Packed>>) -> (Shape, Data) {
    let mut words = Vec::new();
    visit_operands(&mut code.body, &mut |operand| match *operand {
        Operand::Const(constant) if is_data(constant) => {
            *operand = Operand::Reg((code.registers + words.len()) as Reg);
            words.push(constant as u64);
        }
        Operand::Reg(reg) => assert!((reg as usize) < code.registers, "a register is out of range"),
        Operand::Const(_) => {}
    });
    let arrays = Arrays::new(&code);
    let shape = Shape {
        inputs: code.inputs,
        outputs: code.outputs,
        registers: code.registers,
        tables: tables.iter().map(|table| place(table, &mut words)).collect(),
        arrays: (0..code.arrays.len() as u32)
            .map(|id| (arrays.span(id).start, arrays.span(id).mask))
            .collect(),
        body: code.body,
    };
    (shape, Data { words, arrays, _tables: tables })
}

/// Small numbers and field masks are better as immediates, and seldom depend on the level.
fn is_data(constant: i64) -> bool {
    let is_one_run = |bits: i64| bits & bits.wrapping_add(bits.isolate_lowest_one()) == 0;
    let is_field_mask = i32::try_from(constant).is_ok() && (is_one_run(constant) || is_one_run(!constant));
    i16::try_from(constant).is_err() && !is_field_mask
}

fn place(table: &Packed, words: &mut Vec<u64>) -> TableShape {
    let (bytes, element_bytes) = table.bytes();
    let (word, inline) = (words.len(), bytes.len() <= INLINE_BYTES);
    if inline {
        words.resize(word + bytes.len().div_ceil(8), 0);
        bytemuck::cast_slice_mut(&mut words[word..])[..bytes.len()].copy_from_slice(bytes);
    } else {
        words.push(bytes.as_ptr().expose_provenance() as u64);
    }
    let signed = table.is_signed();
    TableShape { element_bytes, signed, mask: bytes.len() / element_bytes - 1, word, inline }
}

fn visit_operands(body: &mut [Instr], visit: &mut impl FnMut(&mut Operand)) {
    for instr in body {
        match instr {
            Instr::Input { .. } => {}
            Instr::Unary { a, .. } | Instr::Lookup { index: a, .. } | Instr::Load { index: a, .. } => {
                visit(a)
            }
            Instr::Binary { a, b, .. }
            | Instr::Spread { when: a, start: b, .. }
            | Instr::Signal { when: a, value: b } => [a, b].into_iter().for_each(&mut *visit),
            Instr::Select { when, then: a, otherwise: b, .. }
            | Instr::Store { when, index: a, value: b, .. } => {
                [when, a, b].into_iter().for_each(&mut *visit);
            }
            Instr::Emit { when, row } => row.iter_mut().chain([when]).for_each(&mut *visit),
            Instr::Loop { enter, carried, body, again } => {
                let carried = carried.iter_mut().flat_map(|carry| [&mut carry.first, &mut carry.next]);
                carried.chain([enter, again]).for_each(&mut *visit);
                visit_operands(body, visit);
            }
        }
    }
}

/// How many instructions pass the test, nested ones included.
pub fn count(body: &[Instr], test: fn(&Instr) -> bool) -> usize {
    let within = |instr: &Instr| if let Instr::Loop { body, .. } = instr { count(body, test) } else { 0 };
    body.iter().map(|instr| usize::from(test(instr)) + within(instr)).sum()
}

pub fn emits(body: &[Instr]) -> usize {
    count(body, |instr| matches!(instr, Instr::Emit { .. }))
}
