//! Chooses patterns, in stages of growing size, and decides which tables may be added.

use super::abstraction::{Cones, abstraction};
use super::formula::Term;
use super::pattern::{Pattern, choose};
use super::table::{Distances, Wanted};
use super::workshop::Workshop;
use crate::ir::{FALSE, Val};
use crate::lower::model::{Family, Model};
use crate::search::Halt;

/// The most entries in one table, and the most look-ups for one pattern.
const MOST_ENTRIES: u64 = 1 << 22;
const MOST_PICKS: u64 = 128;
/// The most pieces in a pattern besides the shared ones.
const MOST_PIECES: usize = 6;

/// Patterns whose tables are built together.
pub struct Stage {
    /// Each is a set of patterns with no piece in common but the shared ones, or a single pattern.
    partitions: Vec<Vec<Pattern>>,
    /// About how many states a plain search stores in the time that it takes.
    pub cost: u64,
    /// Its patterns know more than the shared pieces, and smaller ones that did so came before it.
    pub is_later: bool,
}

pub struct Planner<'a> {
    cones: Cones<'a>,
    families: &'a [Family],
    /// Lone pieces that most moves move, such as a player. Every pattern knows them.
    shared: Vec<usize>,
    /// The other families that are worth knowing, and those of them of which a move moves one piece at most.
    own: Vec<usize>,
    additive: Vec<usize>,
    /// The lone pieces among them that have somewhere to go, each with that place.
    homes: Vec<(usize, (i64, i64))>,
    /// How many pieces besides the shared ones the next stage's patterns have.
    pieces: usize,
    /// The most values in the code of an abstraction so far, which foretells those of the next.
    longest: usize,
}

impl<'a> Planner<'a> {
    pub fn new(model: &'a Model) -> Option<Self> {
        let (families, cones) = (&model.families[..], Cones::new(model)?);
        let moves: Vec<_> =
            model.transitions.iter().filter_map(|transition| transition.changes.as_ref()).collect();
        let mut movers = vec![0; families.len()];
        moves.iter().copied().flatten().for_each(|change| movers[change.0] += 1);
        let known = (0..families.len()).filter(|&family| !families[family].members.is_empty());
        let (shared, mut own): (Vec<_>, Vec<_>) =
            known.partition(|&family| families[family].size == 1 && 2 * movers[family] > moves.len());
        if shared.is_empty() {
            let wins =
                model.transitions.iter().map(|one| if one.changes.is_none() { one.when } else { FALSE });
            let asked = model.graph.cone(wins.chain([model.goal]), &mut Vec::new());
            let is_asked = |member: &Val| matches!(member, Val::Node(id) if asked.binary_search(id).is_ok());
            own.retain(|&family| families[family].members.iter().any(is_asked));
        }
        let additive = additive(model, &own);
        let pieces = usize::from(shared.is_empty());
        Some(Self { cones, families, shared, own, additive, homes: Vec::new(), pieces, longest: 0 })
    }

    /// About how many states there can be.
    pub fn states(&self) -> f64 {
        let (mut states, mut placed) = (2f64.powi(self.cones.model.other_bits as i32), 0);
        for family in self.families {
            for member in 0..family.size {
                let taken = if family.is_exclusive { placed } else { 0 };
                states *= (family.values.saturating_sub(taken).max(family.values.min(2))) as f64
                    / (member + 1) as f64;
                placed += u64::from(family.is_exclusive);
            }
        }
        states
    }

    pub fn next_stage(&mut self) -> Option<Stage> {
        while self.pieces <= MOST_PIECES {
            let mut partitions = self.partitions(self.pieces);
            self.pieces += 1;
            partitions.retain(|patterns| {
                !patterns.is_empty() && patterns.iter().all(|pattern| self.is_practical(pattern))
            });
            partitions.dedup();
            if !partitions.is_empty() {
                let cost = partitions.iter().flatten().map(|pattern| self.cost(pattern)).sum();
                return Some(Stage { partitions, cost, is_later: self.pieces > 2 });
            }
        }
        None
    }

    fn pattern(&self, own: impl IntoIterator<Item = usize>) -> Pattern {
        Pattern { families: self.shared.iter().copied().chain(own).collect(), shared: self.shared.len() }
    }

    fn partitions(&self, pieces: usize) -> Vec<Vec<Pattern>> {
        if pieces == 0 {
            return self
                .shared
                .iter()
                .map(|&family| vec![Pattern { families: vec![family], shared: 1 }])
                .collect();
        }
        if pieces == 1 {
            let (added, apart): (Vec<_>, Vec<_>) =
                self.own.iter().partition(|family| self.additive.contains(family));
            let apart = apart.into_iter().map(|family| vec![self.pattern([family])]);
            return apart.chain([added.into_iter().map(|family| self.pattern([family])).collect()]).collect();
        }
        let alike = self
            .own
            .iter()
            .filter(|&&family| self.families[family].size >= pieces && !self.families[family].merges);
        let mut partitions: Vec<_> = alike.map(|&family| vec![self.pattern(vec![family; pieces])]).collect();
        // Larger clusters are worth their cost only if there are fewer of them.
        if self.homes.len().div_ceil(pieces) < self.homes.len().div_ceil(pieces - 1) {
            let by_columns: Vec<_> =
                self.homes.iter().map(|&(family, (row, col))| (family, (col, row))).collect();
            for homes in [&self.homes, &by_columns] {
                partitions
                    .push(clusters(homes, pieces).into_iter().map(|cluster| self.pattern(cluster)).collect());
            }
        }
        partitions
    }

    fn is_practical(&self, pattern: &Pattern) -> bool {
        let mobile: usize =
            self.families.iter().filter(|family| family.values > 1).map(|family| family.size).sum();
        let is_everything = pattern.families.len() == mobile && self.cones.model.other_bits == 0;
        !is_everything
            && pattern.entries(self.families) <= MOST_ENTRIES
            && pattern.pick_count(self.families) <= MOST_PICKS
    }

    fn cost(&self, pattern: &Pattern) -> u64 {
        let orders: u64 =
            pattern.families.chunk_by(PartialEq::eq).flat_map(|run| 1..=run.len() as u64).product();
        let nodes = self.cones.size() as u64 * pattern.pick_count(self.families);
        nodes + (1 + self.longest as u64 / 50) * pattern.entries(self.families) / orders
    }

    /// Leaves out the patterns that the abstraction cannot follow.
    pub fn build(&mut self, stage: &Stage, workshop: &mut Workshop) -> Result<Vec<Term>, Halt> {
        let (mut terms, mut is_followed) = (Vec::new(), false);
        for patterns in &stage.partitions {
            let last = &patterns[0].families[patterns[0].families.len() - 1];
            let is_several = patterns.len() > 1 || self.families[*last].size > 1;
            let adds = is_several && self.additive.contains(last);
            // With nothing shared, the moves that a sum leaves out of one table do nothing in it.
            let wanted = Wanted { whole: !adds || !self.shared.is_empty(), charged: adds };
            let (mut whole, mut charged) = (Vec::new(), Vec::new());
            for pattern in patterns {
                let Some(code) = abstraction(&self.cones, pattern) else { continue };
                (self.longest, is_followed) = (self.longest.max(code.registers), true);
                let tables = workshop.tables(code, pattern, self.families, wanted)?;
                for (list, table) in [(&mut whole, tables.whole), (&mut charged, tables.charged)] {
                    list.extend(table.filter(|table| table.is_telling).map(|table| (pattern.clone(), table)));
                }
            }
            if patterns[0].families.len() == self.shared.len() + 1 && adds {
                self.homes =
                    charged.iter().filter_map(|(pattern, table)| self.home(pattern, table)).collect();
            }
            // A piece is in this many of the picks from its family.
            let alike = patterns[0].families.iter().filter(|family| *family == last).count();
            let divisor = Some(choose(self.families[*last].size - 1, alike - 1));
            terms.extend([Term { tables: whole, divisor: None }, Term { tables: charged, divisor }]);
        }
        // More pieces only fork more.
        if !is_followed && self.pieces > 1 {
            self.pieces = MOST_PIECES + 1;
        }
        terms.retain(|term| !term.tables.is_empty());
        Ok(terms)
    }

    /// For the pattern of one lone piece: the place from which it has least far to go.
    fn home(&self, pattern: &Pattern, table: &Distances) -> Option<(usize, (i64, i64))> {
        let (index, strides) = (pattern.families[pattern.shared], pattern.strides(self.families));
        let family = Some(&self.families[index]).filter(|family| family.size == 1)?;
        let nearest = (0..table.values.len()).min_by_key(|&entry| table.values[entry])? as u64;
        let place = (nearest / strides[pattern.shared]) >> family.attribute_bits;
        Some((index, *family.places.get(place as usize)?))
    }
}

/// Families of which no move moves more than one piece between them.
fn additive(model: &Model, candidates: &[usize]) -> Vec<usize> {
    // For each transition: how many of their pieces it may change, and how often it moves one.
    let (mut counts, mut additive) = (vec![(0, 0); model.transitions.len()], Vec::new());
    for &family in candidates.iter().filter(|&&family| !model.families[family].merges) {
        let with_it = model.transitions.iter().zip(&counts).map(|(transition, (changed, moved))| {
            let changes = transition.changes.iter().flatten().filter(|change| change.0 == family).count();
            (
                changed + changes,
                moved + transition.relocations.iter().filter(|&&other| other == family).count(),
            )
        });
        let with_it: Vec<_> = with_it.collect();
        if with_it.iter().all(|&(changed, moved)| changed <= 1 || moved <= 1) {
            counts = with_it;
            additive.push(family);
        }
    }
    additive
}

/// Splits pieces into clusters whose homes are close, since those get in each other's way most.
fn clusters(homes: &[(usize, (i64, i64))], size: usize) -> Vec<Vec<usize>> {
    let mut rest = homes.to_vec();
    rest.sort_by_key(|&(_, home)| home);
    let mut clusters = Vec::new();
    while !rest.is_empty() {
        let mut cluster = vec![rest.remove(0)];
        while cluster.len() < size && !rest.is_empty() {
            let spread = |&place: &usize| {
                let (row, col) = rest[place].1;
                cluster.iter().map(|(_, home)| home.0.abs_diff(row) + home.1.abs_diff(col)).sum::<u64>()
            };
            cluster.push(rest.remove((0..rest.len()).min_by_key(spread).unwrap_or(0)));
        }
        clusters.push(cluster.into_iter().map(|(family, _)| family).collect());
    }
    clusters
}
