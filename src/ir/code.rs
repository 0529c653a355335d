//! Scheduled code, the form that the back ends run.
//!
//! Code maps one row of input words to any number of output rows and signals. Every value is an
//! `i64`, a condition is 0 or 1, and every operation is total, so code may be run for an input
//! that does not need its result. Each register is set by one instruction, and is used only later
//! in the same body or in a body nested there.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// Words in an input row.
    pub inputs: usize,
    /// Words in an output row.
    pub outputs: usize,
    /// One more than the highest register.
    pub registers: usize,
    pub body: Vec<Instr>,
    pub tables: Vec<Table>,
    /// The length of each scratch array. Arrays are zero at first. They keep their contents from
    /// one input to the next, though an input may meet any one of several copies.
    pub arrays: Vec<usize>,
}

/// The signal of an input on which the program that was compiled goes wrong.
pub const FAULT: i64 = -1;

pub type Reg = u32;
pub type TableId = u32;
pub type ArrayId = u32;

/// Constants, shared between the programs that use them.
pub type Table = Arc<[i64]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand {
    Reg(Reg),
    Const(i64),
}

/// An index outside its table or array reads or writes some other element of it, or its padding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    Input {
        to: Reg,
        word: u32,
    },
    Unary {
        to: Reg,
        op: Unary,
        a: Operand,
    },
    Binary {
        to: Reg,
        op: Binary,
        a: Operand,
        b: Operand,
    },
    Select {
        to: Reg,
        when: Operand,
        then: Operand,
        otherwise: Operand,
    },
    Lookup {
        to: Reg,
        table: TableId,
        index: Operand,
    },
    Load {
        to: Reg,
        array: ArrayId,
        index: Operand,
    },
    Store {
        when: Operand,
        array: ArrayId,
        index: Operand,
        value: Operand,
    },
    /// Runs [`spread`] over the whole array.
    Spread {
        when: Operand,
        array: ArrayId,
        neighbours: TableId,
        start: Operand,
    },
    /// Sets each carried register to its first value. Then, if `enter`, runs the body and sets them
    /// all at once to their next values, for as long as `again` (read before that) holds. They keep
    /// their values afterwards. With `again` always 0 this is a plain branch.
    Loop {
        enter: Operand,
        carried: Vec<Carried>,
        body: Vec<Instr>,
        again: Operand,
    },
    Emit {
        when: Operand,
        row: Vec<Operand>,
    },
    /// Reports something rare about this input.
    Signal {
        when: Operand,
        value: Operand,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carried {
    pub reg: Reg,
    pub first: Operand,
    pub next: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Abs,
    CountOnes,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Rounds down; 0 for a divisor of 0.
    Div,
    And,
    Or,
    Xor,
    /// Both shifts take their count modulo 64 and fill with zeros.
    Shl,
    Shr,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, a: i64) -> i64 {
        match self {
            Self::Abs => a.wrapping_abs(),
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div if b == 0 => 0,
            Self::Div => a.wrapping_div(b) - i64::from(a.wrapping_rem(b) != 0 && (a < 0) != (b < 0)),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.wrapping_shl(b as u32),
            Self::Shr => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
        }
    }
}

/// What [`spread`] leaves in a node that it does not reach.
pub const UNREACHED: i64 = -1;

/// Breadth-first distances from `start`, in a graph with four neighbours to a node.
///
/// `nodes` comes in as 1 for each node that may be entered and 0 for the rest, and goes out as
/// distances. A start or neighbour that is not a node is ignored.
pub fn spread(nodes: &mut [i64], neighbours: &[i64], start: i64, queue: &mut Vec<usize>) {
    const OPEN: i64 = -2;
    nodes.iter_mut().for_each(|node| *node = if *node == 0 { UNREACHED } else { OPEN });
    queue.clear();
    if let Some(node) = nodes.get_mut(start as usize) {
        *node = 0;
        queue.push(start as usize);
    }
    let mut head = 0;
    while let Some(&from) = queue.get(head) {
        head += 1;
        for &to in &neighbours[4 * from..][..4] {
            if nodes.get(to as usize) == Some(&OPEN) {
                nodes[to as usize] = nodes[from] + 1;
                queue.push(to as usize);
            }
        }
    }
    nodes.iter_mut().for_each(|node| *node = UNREACHED.max(*node));
}
