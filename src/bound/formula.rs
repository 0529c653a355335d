//! Combines tables into code that gives a state's bound.

use super::pattern::Pattern;
use super::table::Distances;
use crate::ir::{Binary, Circuit, Code, FALSE, Graph, Outlet, Val};
use crate::lower::model::{Family, Model};
use crate::lower::{Layout, Setup};
use crate::search::DEAD;

/// A lower bound that is consistent on its own. Each table is looked up for every pick of its pieces.
#[derive(Clone)]
pub struct Term {
    pub(super) tables: Vec<(Pattern, Distances)>,
    /// If the values add up: how many of them may count the same move. Else the highest is taken.
    pub(super) divisor: Option<u64>,
}

impl Term {
    /// Whether `other` rules out all the states that it does.
    pub fn prunes_within(&self, other: &Self) -> bool {
        let knows = |whole: &Pattern, part: &Pattern| {
            let mut rest = whole.families.iter();
            part.families.iter().all(|family| rest.any(|known| known == family))
        };
        let mut pruning = self.tables.iter().filter(|(_, distances)| distances.dead.is_some());
        pruning.all(|(part, _)| other.tables.iter().any(|(whole, _)| knows(whole, part)))
    }

    /// Whether it rules some states out.
    pub fn prunes(&self) -> bool {
        self.tables.iter().any(|(_, distances)| distances.dead.is_some())
    }
}

/// Code that gives the highest of the terms for a packed state, or [`DEAD`].
pub fn formula(terms: &[Term], model: &Model, setup: &Setup, layout: &Layout) -> Code {
    let (mut graph, members) = Model::members_in(setup, layout);
    let (mut bounds, mut deaths) = (Vec::new(), Vec::new());
    for term in terms {
        let (mut values, mut highest) = (Vec::new(), Vec::new());
        for (pattern, distances) in &term.tables {
            let found = look_up(&mut graph, pattern, distances, &model.families, &members);
            highest.push(graph.reduce(Binary::Max, FALSE, &found));
            deaths.extend(distances.dead.map(|dead| graph.eq(highest[highest.len() - 1], dead)));
            values.extend(found);
        }
        bounds.push(match term.divisor {
            Some(divisor) => {
                values.push(Val::Const(divisor as i64 - 1));
                let sum = graph.sum(&values);
                graph.div(sum, divisor as i64)
            }
            None => graph.reduce(Binary::Max, FALSE, &highest),
        });
    }
    let (bound, is_dead) = (graph.reduce(Binary::Max, FALSE, &bounds), graph.any(&deaths));
    let bound = graph.min(bound, DEAD as i64 - 1);
    let bound = graph.select(is_dead, DEAD as i64, bound);
    let outlets = vec![Outlet::row(true.into(), vec![bound])];
    Circuit { graph, outlets, inputs: layout.word_bits.len(), outputs: 1 }.schedule()
}

fn look_up(
    graph: &mut Graph,
    pattern: &Pattern,
    distances: &Distances,
    families: &[Family],
    members: &[Vec<Val>],
) -> Vec<Val> {
    let (table, strides) = (graph.tables.add_unshared(distances.values.clone()), pattern.strides(families));
    let values = pattern.picks(families).into_iter().map(|pick| {
        let pieces = pattern.families.iter().zip(pick).zip(&strides);
        let entry = pieces.fold(FALSE, |entry, ((&family, member), &stride)| {
            let part = graph.mul(members[family][member], stride as i64);
            graph.add(entry, part)
        });
        graph.lookup(table, entry)
    });
    values.collect()
}
