//! The interpreter's instructions: flat, of one size, and decoded by a single jump.

use crate::ir::{Binary, Unary};

/// `S` names a value: first as the code does, then by its place among the registers.
#[derive(Clone, Copy, Debug)]
pub struct Op<S> {
    pub kind: Kind,
    /// What it is depends on the kind.
    pub detail: u32,
    pub to: S,
    pub from: [S; 3],
}

/// The operands are called `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Reads word `detail`.
    Input,
    Copy,
    Abs,
    CountOnes,
    TrailingZeros,
    Add,
    Sub,
    Mul,
    Div,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    /// Shifts by `detail`; many processors can only shift all lanes alike.
    ShlBy,
    ShrBy,
    Select,
    /// Element `a` of table `detail`.
    Lookup,
    /// Element `a` of array `detail`.
    Load,
    /// Where `a`, sets element `b` of array `detail` to `c`.
    Store,
    /// Where `a`, spreads from `b` over array `detail`, with the neighbours in table `c`.
    Spread,
    /// Narrows the active lanes to those where `a`, or jumps to `detail` if that leaves none.
    Enter,
    /// Notes the lanes where `a`, for the next `Repeat`.
    Again,
    /// Sets `a` to `b` in the active lanes.
    Keep,
    /// Jumps to `detail` with the noted lanes, or ends the loop if there are none.
    Repeat,
    /// Ends a branch.
    Leave,
    /// Where `a`, emits the row whose operands start at `detail`.
    Emit,
    /// Where `a`, signals `b`.
    Signal,
}

impl From<Unary> for Kind {
    fn from(op: Unary) -> Self {
        match op {
            Unary::Abs => Self::Abs,
            Unary::CountOnes => Self::CountOnes,
            Unary::TrailingZeros => Self::TrailingZeros,
        }
    }
}

impl From<Binary> for Kind {
    fn from(op: Binary) -> Self {
        match op {
            Binary::Add => Self::Add,
            Binary::Sub => Self::Sub,
            Binary::Mul => Self::Mul,
            Binary::Div => Self::Div,
            Binary::And => Self::And,
            Binary::Or => Self::Or,
            Binary::Xor => Self::Xor,
            Binary::Shl => Self::Shl,
            Binary::Shr => Self::Shr,
            Binary::Min => Self::Min,
            Binary::Max => Self::Max,
            Binary::Eq => Self::Eq,
            Binary::Ne => Self::Ne,
            Binary::Lt => Self::Lt,
            Binary::Le => Self::Le,
        }
    }
}
