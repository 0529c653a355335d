//! Adds operations to a graph, each in the simplest form that is quick to find.

use super::code::{Binary, Unary};
use super::graph::{FALSE, Graph, Op, TRUE, Val};
use super::range::{Range, low_bits, smear};

/// How deep a comparison with a constant is pushed into a chain of selects.
const PUSH_DEPTH: u32 = 32;

macro_rules! binary_methods {
    ($($name:ident: $op:ident),*) => {$(
        #[inline]
        pub fn $name(&mut self, a: impl Into<Val>, b: impl Into<Val>) -> Val {
            self.binary(Binary::$op, a.into(), b.into())
        }
    )*};
}

impl Graph {
    binary_methods!(add: Add, sub: Sub, mul: Mul, div: Div, and: And, or: Or, xor: Xor, shl: Shl, shr: Shr);
    binary_methods!(min: Min, max: Max, eq: Eq, ne: Ne, lt: Lt, le: Le);

    pub fn unary(&mut self, op: Unary, a: Val) -> Val {
        match a {
            Val::Const(a) => Val::Const(op.apply(a)),
            _ if op == Unary::Abs && self.range(a).lo >= 0 => a,
            _ => self
                .fuse(("unary", op as i64, 0), [a, FALSE, FALSE], |[a, ..]| op.apply(a))
                .unwrap_or_else(|| self.add_node(Op::Unary(op, a), Range::unary(op, self.range(a)))),
        }
    }

    #[inline]
    pub fn binary(&mut self, op: Binary, a: Val, b: Val) -> Val {
        match (a, b) {
            (Val::Const(a), Val::Const(b)) => Val::Const(op.apply(a, b)),
            // Most conditions are joined with one that is known, so this case comes before all the others.
            (value, FALSE) | (FALSE, value) if op == Binary::Or => value,
            (value, TRUE) | (TRUE, value) if op == Binary::And && self.is_bool(value) => value,
            _ => self.simplified(op, a, b, PUSH_DEPTH),
        }
    }

    fn simplified(&mut self, op: Binary, a: Val, b: Val, depth: u32) -> Val {
        use Binary::*;
        let commutes = matches!(op, Add | Mul | And | Or | Xor | Min | Max | Eq | Ne);
        // Constants sort last.
        let (a, b) = if commutes && b < a { (b, a) } else { (a, b) };
        let range = Range::binary(op, self.range(a), self.range(b));
        if range.lo == range.hi {
            return Val::Const(range.lo);
        }
        self.identity(op, a, b)
            .or_else(|| self.fuse(("binary", op as i64, 0), [a, b, FALSE], |[a, b, _]| op.apply(a, b)))
            .or_else(|| self.regrouped(op, a, b))
            .or_else(|| self.compared_in_arms(op, a, b, depth))
            .unwrap_or_else(|| self.add_node(Op::Binary(op, a, b), range))
    }

    fn identity(&mut self, op: Binary, a: Val, b: Val) -> Option<Val> {
        use Binary::*;
        let (of_a, of_b) = (self.range(a), self.range(b));
        let is_bool = Range::BOOL.covers(of_a) && self.is_sure(a);
        Some(match (op, b.constant()) {
            (And | Or | Min | Max, _) if a == b => a,
            (Sub | Xor | Ne | Lt, _) if a == b => FALSE,
            (Eq | Le, _) if a == b => TRUE,
            (Add | Sub | Or | Xor | Shl | Shr, Some(0)) | (Mul | Div, Some(1)) => a,
            (Sub, Some(constant)) => self.add(a, constant.wrapping_neg()),
            (Mul, Some(factor)) if factor > 0 && factor.count_ones() == 1 => {
                self.shl(a, factor.ilog2() as i64)
            }
            (Div, Some(by)) if of_a.lo >= 0 && by > 0 && by.count_ones() == 1 => {
                self.shr(a, by.ilog2() as i64)
            }
            (And, Some(mask)) if of_a.lo >= 0 && smear(of_a.hi) & !mask == 0 => a,
            (Min, _) if of_a.hi <= of_b.lo => a,
            (Min, _) if of_b.hi <= of_a.lo => b,
            (Max, _) if of_a.lo >= of_b.hi => a,
            (Max, _) if of_b.lo >= of_a.hi => b,
            (Eq, Some(1)) | (Ne, Some(0)) if is_bool => a,
            (Eq, Some(0)) | (Ne, Some(1)) if is_bool => self.not(a),
            (Xor, Some(1)) => match self.op(a)? {
                Op::Binary(Eq, x, y) => self.ne(x, y),
                Op::Binary(Ne, x, y) => self.eq(x, y),
                Op::Binary(Lt, x, y) => self.le(y, x),
                Op::Binary(Le, x, y) => self.lt(y, x),
                _ => return None,
            },
            (And, None) if self.are_opposite(a, b) => FALSE,
            (Or, None) if self.are_opposite(a, b) => TRUE,
            _ => return None,
        })
    }

    /// Whether one condition is plainly the negation of the other.
    fn are_opposite(&self, a: Val, b: Val) -> bool {
        use Binary::*;
        let negates = |a, b| match (self.op(a), self.op(b)) {
            (Some(Op::Binary(Xor, x, TRUE)), _) => x == b && self.is_bool(b),
            (Some(Op::Binary(Eq, x, y)), Some(Op::Binary(Ne, p, q))) => (x, y) == (p, q),
            (Some(Op::Binary(Lt, x, y)), Some(Op::Binary(Le, p, q))) => (x, y) == (q, p),
            _ => false,
        };
        negates(a, b) || negates(b, a)
    }

    /// `(x op y) op z` as `x op (y op z)`, where that makes one operation of two.
    fn regrouped(&mut self, op: Binary, a: Val, b: Val) -> Option<Val> {
        use Binary::*;
        if !matches!(op, Add | And | Or | Xor) {
            return None;
        }
        for (inner, z) in [(a, b), (b, a)] {
            let Some(Op::Binary(inner_op, x, y)) = self.op(inner) else { continue };
            for (x, y) in [(x, y), (y, x)] {
                let constants = y.constant().is_some() && z.constant().is_some();
                // Conditions keep their parts, by which assumptions know them.
                let tables = op == Xor && self.root(y).is_some() && self.root(y) == self.root(z);
                if inner_op == op && (constants || tables || y == z && op != Add) {
                    let joined = self.binary(op, y, z);
                    return Some(self.binary(op, x, joined));
                }
            }
        }
        None
    }

    /// Compares a constant with each arm of a select, if one of those is a constant too.
    fn compared_in_arms(&mut self, op: Binary, a: Val, b: Val, depth: u32) -> Option<Val> {
        use Binary::*;
        let flipped = a.constant().is_some();
        let (select, constant) = if flipped { (b, a) } else { (a, b) };
        let Op::Select(when, then, otherwise) = self.op(select)? else { return None };
        if !matches!(op, Eq | Ne | Lt | Le) || depth == 0 {
            return None;
        }
        constant.constant().and(then.constant().or(otherwise.constant()))?;
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let (a, b) = if flipped { (constant, arm) } else { (arm, constant) };
            self.simplified(op, a, b, depth - 1)
        });
        Some(self.select(when, then, otherwise))
    }

    pub fn is_bool(&self, value: Val) -> bool {
        Range::BOOL.covers(self.range(value))
    }

    #[inline]
    pub fn not(&mut self, condition: Val) -> Val {
        self.xor(condition, TRUE)
    }

    pub fn and_not(&mut self, a: Val, b: Val) -> Val {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn implies(&mut self, a: Val, b: Val) -> Val {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    #[inline]
    pub fn select(&mut self, when: Val, then: impl Into<Val>, otherwise: impl Into<Val>) -> Val {
        match (when, then.into(), otherwise.into()) {
            (FALSE, _, otherwise) => otherwise,
            (Val::Const(_), then, _) => then,
            (_, then, otherwise) if then == otherwise => then,
            (_, then, otherwise) => self.simplified_select(when, then, otherwise),
        }
    }

    fn simplified_select(&mut self, when: Val, then: Val, otherwise: Val) -> Val {
        let arm = |value, holds| match self.op(value) {
            Some(Op::Select(inner, a, b)) if inner == when => [b, a][usize::from(holds)],
            Some(Op::Select(inner, a, b)) if self.are_opposite(inner, when) => [a, b][usize::from(holds)],
            _ if value == when => Val::from(holds),
            _ => value,
        };
        let (then, otherwise) = (arm(then, true), arm(otherwise, false));
        if let Some(Op::Binary(Binary::Xor, negated, TRUE)) = self.op(when) {
            return self.select(negated, otherwise, then);
        }
        match (then, otherwise) {
            _ if then == otherwise => then,
            (TRUE, other) if self.is_bool(other) && self.is_sure(other) => self.or(when, other),
            (other, FALSE) if self.is_bool(other) => self.and(when, other),
            (FALSE, other) if self.is_bool(other) => self.and_not(other, when),
            (other, TRUE) if self.is_bool(other) && self.is_sure(other) => self.implies(when, other),
            _ => self
                .fuse(("select", 0, 0), [when, then, otherwise], |[when, a, b]| if when != 0 { a } else { b })
                .unwrap_or_else(|| {
                    let range = self.range(then).hull(self.range(otherwise));
                    self.add_node(Op::Select(when, then, otherwise), range)
                }),
        }
    }

    /// Promises that `value` lies in `range` wherever its result is used.
    pub fn narrow(&mut self, value: Val, range: Range) -> Val {
        let known = self.range(value);
        let clamp = |end: i64| end.clamp(range.lo, range.hi);
        if range.covers(known) {
            return value;
        }
        let narrowed = Range::new(clamp(known.lo), clamp(known.hi));
        self.fuse(("narrow", range.lo, range.hi), [value, FALSE, FALSE], |[value, ..]| clamp(value))
            .unwrap_or_else(|| self.add_node(Op::Narrow(value, narrowed), narrowed))
    }

    /// The same promise, by a node that no table is fused through.
    pub fn seal(&mut self, value: Val, range: Range) -> Val {
        self.add_node(Op::Narrow(value, range), range)
    }

    /// Whether `value` lies outside `range`.
    pub fn beyond(&mut self, value: Val, range: Range) -> Val {
        let (below, above) = (self.lt(value, range.lo), self.lt(range.hi, value));
        self.or(below, above)
    }

    /// The remainder that goes with rounding down.
    pub fn rem(&mut self, a: Val, b: impl Into<Val>) -> Val {
        let b = b.into();
        let quotient = self.div(a, b);
        let multiple = self.mul(quotient, b);
        let rest = self.sub(a, multiple);
        let divisor = self.range(b);
        self.narrow(rest, Range::new((divisor.lo + 1).min(0), (divisor.hi - 1).max(0)))
    }

    /// The low bits of a value, even where it breaks a promise.
    pub fn truncate(&mut self, value: Val, bits: u32) -> Val {
        let all = Range::new(0, low_bits(bits));
        let value = if let Some(Op::Narrow(inner, _)) = self.op(value) { inner } else { value };
        if self.is_sure(value) && all.covers(self.range(value)) {
            return value;
        }
        self.add_node(Op::Binary(Binary::And, value, all.hi.into()), all)
    }

    pub fn bit_field(&mut self, word: Val, offset: impl Into<Val>, bits: u32) -> Val {
        let shifted = self.shr(word, offset);
        self.and(shifted, low_bits(bits))
    }

    /// Joins `values` as a balanced tree, most of which is shared when only one of them differs.
    pub fn reduce(&mut self, op: Binary, empty: Val, values: &[Val]) -> Val {
        match *values {
            [] => empty,
            [only] => only,
            [a, b] => self.binary(op, a, b),
            _ => {
                let (left, right) = values.split_at(values.len() / 2);
                let (left, right) = (self.reduce(op, empty, left), self.reduce(op, empty, right));
                self.binary(op, left, right)
            }
        }
    }

    pub fn all(&mut self, conditions: &[Val]) -> Val {
        self.reduce(Binary::And, TRUE, conditions)
    }

    pub fn any(&mut self, conditions: &[Val]) -> Val {
        self.reduce(Binary::Or, FALSE, conditions)
    }

    pub fn sum(&mut self, values: &[Val]) -> Val {
        self.reduce(Binary::Add, FALSE, values)
    }

    /// The parts of a condition that is a conjunction, or else itself.
    pub fn conjuncts(&self, condition: Val) -> Vec<Val> {
        let (mut pending, mut parts) = (vec![condition], Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(part) = pending.pop() {
            match self.op(part) {
                _ if !seen.insert(part) => {}
                Some(Op::Binary(Binary::And, a, b)) if self.is_bool(a) && self.is_bool(b) => {
                    pending.extend([b, a])
                }
                _ => parts.push(part),
            }
        }
        parts
    }

    /// The element of `values` at `index`, which is taken to be in bounds.
    pub fn nth(&mut self, values: &[Val], index: Val) -> Val {
        let Range { lo, hi } = self.range(index);
        let [lo, hi] = [lo, hi].map(|end| end.clamp(0, values.len() as i64 - 1));
        (lo..hi).fold(values[hi as usize], |rest, place| {
            let here = self.eq(index, place);
            self.select(here, values[place as usize], rest)
        })
    }
}
