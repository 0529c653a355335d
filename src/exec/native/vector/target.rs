//! What differs between the sets of vector instructions, apart from how they are encoded.

use super::Area;
use super::encode::{Assembler, Place, Relation};
use super::steps::{Action, Source, Steps, Virtual};
use crate::exec::table::Packed;
use crate::ir::{Binary, Range};

/// The lanes in which a condition holds.
#[derive(Clone, Copy)]
pub struct Mask {
    pub register: Virtual,
    /// The register has just the other lanes.
    pub is_inverted: bool,
}

impl From<Virtual> for Mask {
    fn from(register: Virtual) -> Self {
        Self { register, is_inverted: false }
    }
}

#[derive(Clone, Copy)]
pub struct Number {
    pub source: Source,
    /// The bits that it may have, in any lane.
    pub bits: u64,
    /// What it may be, in any lane.
    pub range: Range,
}

/// The real registers of one step, 0 for those that it lacks.
#[derive(Clone, Copy)]
pub struct Operands {
    pub to: u8,
    pub first: u8,
    pub last: Place,
    pub mask: u8,
}

/// Where rows go.
pub struct Rows<'a> {
    pub area: &'a Area,
    /// What [`Target::row_constants`] gave.
    pub constants: u32,
}

pub trait Target {
    /// Inputs in a group. There are four times as many vector registers.
    const LANES: usize;
    /// For the steps that need one more register.
    const SPARE: u8 = 4 * Self::LANES as u8 - 2;
    /// Holds the tag that each lane's next row will get.
    const TAGS: u8 = Self::SPARE + 1;

    /// A table as the code finds it.
    type Table: Copy;

    /// The table must outlive the code.
    fn place(steps: &mut Steps, table: &Packed) -> Self::Table;
    fn look_up(steps: &mut Steps, table: Self::Table, index: Number) -> Source;

    fn abs(steps: &mut Steps, a: Source) -> Source;
    fn count_ones(steps: &mut Steps, a: Source) -> Source;
    fn multiply(steps: &mut Steps, a: Number, b: Number) -> Source;
    /// `op` is `Min` or `Max`.
    fn extreme(steps: &mut Steps, op: Binary, a: Number, b: Number) -> Source;

    fn compare(steps: &mut Steps, relation: Relation, a: Source, b: Source) -> Mask;
    /// The lanes in which `a` and `b` have a bit in common, or else those in which they have none.
    fn overlap(steps: &mut Steps, a: Source, b: Source, has_common_bit: bool) -> Mask;
    /// A mask of every lane, or of none.
    fn uniform(steps: &mut Steps, holds: bool) -> Mask;
    fn not(steps: &mut Steps, mask: Mask) -> Mask;
    /// `op` is `And`, `Or` or `Xor`. The result has a register of its own.
    fn logic(steps: &mut Steps, op: Binary, a: Mask, b: Mask) -> Mask;
    /// A register that has just the mask's lanes.
    fn upright(steps: &mut Steps, mask: Mask) -> Virtual;

    /// `source`, but zero outside `mask`.
    fn only(steps: &mut Steps, mask: Mask, source: Source) -> Source;
    fn blend(steps: &mut Steps, mask: Mask, then: Source, otherwise: Source) -> Source;

    /// Puts in the pool what rows need, and gives where.
    fn row_constants(steps: &mut Steps) -> u32;
    /// Writes an action that is not the same for every target.
    fn write(assembler: &mut Assembler, action: Action, operands: Operands, rows: &Rows);
}
