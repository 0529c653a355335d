//! Packs conditions into the bits of a word. Conditions that are alike are worked out all at once.

use smallvec::SmallVec;

use super::code::{Binary, Unary};
use super::graph::{FALSE, Graph, Op, TRUE, Val};
use super::range::Range;

/// How many `and`s and `or`s deep conditions are taken apart.
const DEPTH: u32 = 7;
/// Fewer conditions of a form gain nothing from being worked out together.
const FEWEST_ALIKE: usize = 3;
/// The values for which a comparison with a constant becomes a table.
const TABLED: Range = Range::new(0, 4096);

/// A condition, and its place in the word.
type Bit = (Val, i64);

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A bit of this word, which lies that far below its new place.
    BitOf(Val, i64),
    /// A function of this small value.
    Function(Val),
    Logic(Binary),
    Opaque(Val),
}

impl Graph {
    /// Bit `n` is condition `n`.
    pub fn pack_bits(&mut self, conditions: &[Val]) -> Val {
        self.pack(conditions.iter().copied().zip(0..).collect(), DEPTH).0
    }

    /// Also gives how many parts the word was put together from.
    fn pack(&mut self, bits: Vec<Bit>, depth: u32) -> (Val, usize) {
        let mut groups = Vec::<(Form, Vec<Bit>)>::new();
        for bit in bits.into_iter().filter(|bit| bit.0 != FALSE) {
            let form = self.form(bit, depth);
            match groups.iter_mut().find(|group| group.0 == form) {
                Some(group) => group.1.push(bit),
                None => groups.push((form, vec![bit])),
            }
        }
        let (mut words, mut parts) = (Vec::new(), 0);
        for (form, bits) in groups {
            let together = (bits.len() >= FEWEST_ALIKE).then(|| self.pack_alike(form, &bits, depth));
            if let Some((word, count)) = together.filter(|&(_, count)| count <= bits.len()) {
                words.push(word);
                parts += count;
            } else {
                words.extend(bits.iter().map(|&(condition, place)| self.spread_over(condition, 1 << place)));
                parts += bits.len();
            }
        }
        (self.any(&words), parts)
    }

    fn form(&self, (condition, place): Bit, depth: u32) -> Form {
        use Binary::*;
        if let Some((word, own)) = self.tested_bit(condition) {
            return Form::BitOf(word, place - own);
        }
        match self.op(condition) {
            Some(Op::Lookup(_, index)) => Form::Function(index),
            Some(Op::Binary(Eq, masked, FALSE)) if self.masked_bit(masked).is_some() && depth > 0 => {
                Form::Logic(Xor)
            }
            Some(Op::Binary(Eq | Ne, value, Val::Const(_))) if TABLED.covers(self.range(value)) => {
                Form::Function(value)
            }
            Some(Op::Binary(op @ (And | Or | Xor), a, b))
                if self.is_bool(a) && self.is_bool(b) && depth > 0 =>
            {
                Form::Logic(op)
            }
            _ => Form::Opaque(condition),
        }
    }

    /// The word and the place of the bit that `condition` is, if it is one.
    fn tested_bit(&self, condition: Val) -> Option<(Val, i64)> {
        match self.op(condition)? {
            Op::Binary(Binary::Ne, masked, FALSE) => self.masked_bit(masked),
            _ => self.masked_bit(condition),
        }
    }

    fn masked_bit(&self, masked: Val) -> Option<(Val, i64)> {
        match self.op(masked)? {
            Op::Binary(Binary::And, word, Val::Const(bit)) if bit > 0 && bit.count_ones() == 1 => {
                Some((word, bit.ilog2().into()))
            }
            _ => None,
        }
    }

    fn pack_alike(&mut self, form: Form, bits: &[Bit], depth: u32) -> (Val, usize) {
        let mask = bits.iter().fold(0, |mask, (_, place)| mask | 1 << place);
        match form {
            _ if bits.iter().all(|bit| bit.0 == bits[0].0) => (self.spread_over(bits[0].0, mask), 1),
            Form::Opaque(condition) => (self.spread_over(condition, mask), 1),
            Form::BitOf(word, by) => (self.moved_bits(word, by, mask), 1),
            Form::Function(index) => (self.tabled_bits(index, bits), 1),
            Form::Logic(op) => {
                let (left, right) = bits
                    .iter()
                    .map(|&(condition, place)| match self.op(condition) {
                        Some(Op::Binary(own, a, b)) if own == op => ((a, place), (b, place)),
                        _ => ((self.not(condition), place), (TRUE, place)),
                    })
                    .unzip();
                let [(left, some), (right, more)] = [left, right].map(|bits| self.pack(bits, depth - 1));
                (self.binary(op, left, right), some + more)
            }
        }
    }

    /// `mask` if the condition holds, else 0; and no other bit even where it breaks a promise.
    fn spread_over(&mut self, condition: Val, mask: i64) -> Val {
        if mask == 1 { self.truncate(condition, 1) } else { self.select(condition, mask, 0) }
    }

    /// Moves a word's bits up, or down if `by` is negative, and keeps those that land in `mask`.
    pub fn moved_bits(&mut self, word: Val, by: i64, mask: impl Into<Val>) -> Val {
        let moved = if by < 0 { self.shr(word, -by) } else { self.shl(word, by) };
        self.and(moved, mask)
    }

    pub fn share_a_bit(&mut self, words: &[Val], others: &[Val]) -> Val {
        let shared = words.iter().zip(others).map(|(&word, &other)| self.and(word, other));
        let shared: SmallVec<_, 4> = shared.collect();
        self.has_a_bit(&shared)
    }

    pub fn has_a_bit(&mut self, words: &[Val]) -> Val {
        let bits = self.any(words);
        self.ne(bits, 0)
    }

    pub fn count_bits(&mut self, words: &[Val]) -> Val {
        let counts: Vec<_> = words.iter().map(|&word| self.unary(Unary::CountOnes, word)).collect();
        self.sum(&counts)
    }

    fn tabled_bits(&mut self, index: Val, bits: &[Bit]) -> Val {
        let length = |&(condition, _): &Bit| match self.op(condition) {
            Some(Op::Lookup(table, _)) => self.tables.values(table).len(),
            _ => self.range(index).hi as usize + 1,
        };
        let holds = |condition, at: usize| match self.op(condition) {
            Some(Op::Lookup(table, _)) => self.tables.values(table).get(at).copied().unwrap_or(0),
            Some(Op::Binary(op, _, Val::Const(other))) => op.apply(at as i64, other),
            _ => unreachable!("a function is a look-up or a comparison"),
        };
        let word = |at| bits.iter().fold(0, |word, &(condition, place)| word | holds(condition, at) << place);
        let words = Vec::from_fn(bits.iter().map(length).max().unwrap_or(1), word);
        let table = self.tables.add(words);
        self.lookup(table, index)
    }
}
