//! Joins tests of the bits of one word into one test, and outlets that exclude each other into one outlet.

use rustc_hash::FxHashMap;

use crate::ir::{Binary, Circuit, FALSE, Graph, Op, Outlet, TRUE, Val};

/// How many earlier outlets one is tried against.
const NEARBY_OUTLETS: usize = 16;

/// `applies and word & mask == wanted`. Either `mask` is a constant and `applies` is true, or both are
/// look-ups by `root` and `wanted` is 0.
#[derive(Clone, Copy)]
struct Test {
    word: Val,
    mask: Val,
    wanted: i64,
    applies: Val,
    root: Option<Val>,
}

#[derive(Default)]
pub struct BitTests {
    /// The conditions made here.
    made: FxHashMap<Val, Test>,
}

impl BitTests {
    pub fn simplify(&mut self, graph: &mut Graph, op: Op) -> Option<Val> {
        let Op::Binary(Binary::And, a, b) = op else { return None };
        if !graph.is_bool(a) || !graph.is_bool(b) {
            return None;
        }
        self.join(graph, a, b).or_else(|| {
            [(a, b), (b, a)].into_iter().find_map(|(both, other)| {
                let Op::Binary(Binary::And, p, q) = graph.op(both)? else { return None };
                let (rest, joined) =
                    [(p, q), (q, p)].into_iter().find_map(|(p, q)| Some((p, self.join(graph, q, other)?)))?;
                graph.is_bool(rest).then(|| graph.and(rest, joined))
            })
        })
    }

    fn test(&self, graph: &Graph, condition: Val) -> Option<Test> {
        if let Some(&test) = self.made.get(&condition) {
            return Some(test);
        }
        let (masked, is_set) = match graph.op(condition)? {
            Op::Binary(op @ (Binary::Eq | Binary::Ne), masked, FALSE) => (masked, op == Binary::Ne),
            Op::Binary(Binary::And, _, TRUE) => (condition, true),
            _ => return None,
        };
        let Op::Binary(Binary::And, word, mask) = graph.op(masked)? else { return None };
        let (word, mask) = if graph.root(word).is_some() { (mask, word) } else { (word, mask) };
        let Val::Const(bits) = mask else {
            let fits = !is_set && graph.range(mask).lo >= 0 && graph.range(mask).hi < 1 << 62;
            return Some(Test {
                word,
                mask,
                wanted: 0,
                applies: TRUE,
                root: Some(graph.root(mask).filter(|_| fits)?),
            });
        };
        let (word, flipped) = match graph.op(word) {
            Some(Op::Binary(Binary::Xor, word, Val::Const(flipped))) => (word, flipped & bits),
            _ => (word, 0),
        };
        let wanted = flipped ^ if is_set { bits } else { 0 };
        (!is_set || bits.count_ones() == 1).then_some(Test { word, mask, wanted, applies: TRUE, root: None })
    }

    /// Both conditions as one test.
    fn join(&mut self, graph: &mut Graph, a: Val, b: Val) -> Option<Val> {
        let joined = match (self.test(graph, a), self.test(graph, b)) {
            (Some(a), Some(b)) if (a.word, a.root) == (b.word, b.root) => {
                let shared = a.mask.constant().zip(b.mask.constant()).map_or(0, |(a, b)| a & b);
                if (a.wanted ^ b.wanted) & shared != 0 {
                    return Some(FALSE);
                }
                let (mask, applies) = (graph.or(a.mask, b.mask), graph.and(a.applies, b.applies));
                Test { mask, applies, wanted: a.wanted | b.wanted, ..a }
            }
            (Some(test), None) if test.root.is_some() && test.root == graph.root(b) => {
                Test { applies: graph.and(test.applies, b), ..test }
            }
            (None, Some(test)) if test.root.is_some() && test.root == graph.root(a) => {
                Test { applies: graph.and(test.applies, a), ..test }
            }
            _ => return None,
        };
        Some(self.condition(graph, joined))
    }

    fn condition(&mut self, graph: &mut Graph, test: Test) -> Val {
        let Test { mut word, mut mask, .. } = test;
        if test.applies != TRUE {
            // Where the test does not apply, it asks for a bit that is always set to be clear.
            let highest = graph.range(word).hi.max(graph.range(mask).hi).clamp(1, (1 << 62) - 1);
            let sentinel = 2i64 << highest.ilog2();
            (word, mask) = (graph.or(word, sentinel), graph.select(test.applies, mask, sentinel));
        }
        let masked = graph.and(word, mask);
        let condition = graph.eq(masked, test.wanted);
        if condition.constant().is_none() {
            self.made.entry(condition).or_insert(test);
        }
        condition
    }

    /// Two outlets that are look-ups by one index, and apply at different entries, need only one set of tables.
    pub fn merge_outlets(&mut self, circuit: &mut Circuit) {
        let mut kept: Vec<Outlet> = Vec::new();
        for outlet in std::mem::take(&mut circuit.outlets) {
            let mut nearby = kept.iter_mut().rev().take(NEARBY_OUTLETS);
            let merged = nearby.find_map(|earlier| {
                self.merged(&mut circuit.graph, earlier, &outlet).map(|both| *earlier = both)
            });
            kept.extend(merged.is_none().then_some(outlet));
        }
        circuit.outlets = kept;
    }

    fn merged(&mut self, graph: &mut Graph, first: &Outlet, second: &Outlet) -> Option<Outlet> {
        let (a, b) = (*self.made.get(&first.when)?, *self.made.get(&second.when)?);
        let are_alike = (a.word, a.root) == (b.word, b.root)
            && a.root.is_some()
            && first.signal.or(second.signal).is_none();
        if !are_alike || graph.and(a.applies, b.applies) != FALSE {
            return None;
        }
        let words = first.row.as_ref()?.iter().zip(second.row.as_ref()?).map(|(&p, &q)| {
            let flips = |word| match graph.op(word)? {
                Op::Binary(Binary::Xor, old, bits) | Op::Binary(Binary::Xor, bits, old)
                    if graph.root(bits) == a.root =>
                {
                    Some((old, bits))
                }
                _ => None,
            };
            let Some(((old, p), (_, q))) = flips(p).zip(flips(q)).filter(|(p, q)| p.0 == q.0) else {
                return (p == q).then_some(p);
            };
            let bits = graph.select(a.applies, p, q);
            Some(graph.xor(old, bits))
        });
        let row = words.collect::<Option<_>>()?;
        let (mask, applies) = (graph.select(a.applies, a.mask, b.mask), graph.or(a.applies, b.applies));
        Some(Outlet::row(self.condition(graph, Test { mask, applies, ..a }), row))
    }
}
