//! Conditions that are known to hold on the path being lowered, and what follows from them.

use rustc_hash::FxHashMap;

use super::code::Binary;
use super::graph::{FALSE, Graph, Op, TRUE, Val};

/// How far into a condition its parts are looked for.
const DEPTH: u32 = 6;

#[derive(Default)]
pub struct Assumptions {
    known: FxHashMap<Subject, Val>,
    undo: Vec<(Subject, Option<Val>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    /// Gives the condition's truth.
    Condition(Val),
    /// Gives one look-up by this index that says all that is known of it.
    Index(Val),
}

impl Assumptions {
    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for (subject, earlier) in self.undo.drain(mark..).rev() {
            match earlier {
                Some(earlier) => self.known.insert(subject, earlier),
                None => self.known.remove(&subject),
            };
        }
    }

    fn note(&mut self, subject: Subject, value: Val) {
        self.undo.push((subject, self.known.insert(subject, value)));
    }

    pub fn assume(&mut self, graph: &mut Graph, condition: Val, holds: bool) {
        self.assume_parts(graph, condition, holds, DEPTH);
    }

    fn assume_parts(&mut self, graph: &mut Graph, condition: Val, holds: bool, depth: u32) {
        let Some(op) = graph.op(condition).filter(|_| depth > 0 && graph.is_bool(condition)) else { return };
        self.note(Subject::Condition(condition), holds.into());
        match op {
            Op::Binary(join @ (Binary::And | Binary::Or), a, b) if holds == (join == Binary::And) => {
                self.assume_parts(graph, a, holds, depth - 1);
                self.assume_parts(graph, b, holds, depth - 1);
            }
            Op::Binary(Binary::Xor, negated, TRUE) => self.assume_parts(graph, negated, !holds, depth),
            Op::Binary(Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le, ..) => {
                self.note(Subject::Condition(graph.not(condition)), (!holds).into());
            }
            Op::Lookup(_, index) => {
                let earlier = self.known.get(&Subject::Index(index)).copied().unwrap_or(TRUE);
                let news = graph.eq(condition, holds);
                self.note(Subject::Index(index), graph.and(earlier, news));
            }
            _ => {}
        }
    }

    /// `condition` without the parts of it that are known.
    #[inline]
    pub fn decide(&self, graph: &mut Graph, condition: Val) -> Val {
        if self.undo.is_empty() { condition } else { self.decide_parts(graph, condition, DEPTH) }
    }

    fn decide_parts(&self, graph: &mut Graph, condition: Val, depth: u32) -> Val {
        let Some(op) = graph.op(condition).filter(|_| depth > 0) else { return condition };
        if let Some(&truth) = self.known.get(&Subject::Condition(condition)) {
            return truth;
        }
        match op {
            Op::Binary(join @ (Binary::And | Binary::Or | Binary::Xor), a, b) if graph.is_bool(condition) => {
                let parts = [a, b].map(|part| self.decide_parts(graph, part, depth - 1));
                if parts == [a, b] { condition } else { graph.binary(join, parts[0], parts[1]) }
            }
            Op::Lookup(_, index) if graph.is_bool(condition) => {
                let Some(&known) = self.known.get(&Subject::Index(index)) else { return condition };
                match graph.and(known, condition) {
                    FALSE => FALSE,
                    both if both == known => TRUE,
                    _ => condition,
                }
            }
            _ => condition,
        }
    }

    /// `value` without the selects around it whose conditions are known.
    pub fn resolve(&self, graph: &mut Graph, mut value: Val) -> Val {
        while let Some(Op::Select(when, then, otherwise)) = graph.op(value) {
            value = match self.decide(graph, when) {
                TRUE => then,
                FALSE => otherwise,
                _ => break,
            };
        }
        value
    }
}
