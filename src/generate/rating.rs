//! Measures a drawn map: whether it can be solved, and how hard that is.

use crate::analysis::{Territory, Unanswered};
use crate::engine::{Instance, Outcome, SolveOptions, View};
use crate::level::{Level, Map};
use crate::puzzle::Puzzle;
use crate::search::Scope;

/// A map with a solution.
#[derive(Clone)]
pub struct Rated {
    pub map: Map,
    pub cost: u64,
    /// 0 for one shortest solution, or if that does not matter; else about the logarithm of how many.
    pub ambiguity: u64,
}

pub struct Rater<'a> {
    pub puzzle: &'a Puzzle,
    /// Gives each map its goal map and its settings.
    pub template: &'a Level,
    pub unique: bool,
    /// Whether levels are likely to be small enough to explore whole.
    pub explores: bool,
    pub options: SolveOptions,
}

impl Rater<'_> {
    pub fn level(&self, map: Map) -> Level {
        Level { name: None, map, claims: Vec::new(), ..self.template.clone() }
    }

    /// Rates the hardest position that can be reached from `map`, or failing that the map itself.
    /// `None` if there is no solution, or none that costs `at_least`, or a rule goes wrong.
    pub fn rate_hardest(&self, map: Map, at_least: u64) -> Option<Rated> {
        let instance = self.instance(&map)?;
        let territory =
            match self.explores.then(|| Territory::explore(&instance, Scope::ToGoal, &self.options)) {
                None | Some(Err(Unanswered::Cut { .. })) => return self.rate(map, &instance),
                Some(explored) => explored.ok()??,
            };
        let (cost, route) = territory.atlas.hardest().filter(|(cost, _)| *cost >= at_least)?;
        let own = self.summary(map, &territory)?;
        if cost == own.cost {
            return Some(own);
        }
        let hardest = instance.view(&territory.position_after(&route()).ok()?);
        let rated = self.instance(&hardest.map).and_then(|drawn| {
            // A map may not show all of a position, and then what it does show is rated afresh.
            match !self.unique && is_same(&drawn.view(drawn.start()), &hardest) {
                true => Some(Rated { map: hardest.map, cost, ambiguity: 0 }),
                false => self.rate(hardest.map, &drawn),
            }
        });
        let is_better = |rated: &Rated| rated.cost > own.cost && (rated.ambiguity == 0 || own.ambiguity > 0);
        Some(rated.filter(is_better).unwrap_or(own))
    }

    /// Whether the level, written to a pack and read back, is solved at the cost that was found.
    pub fn confirms(&self, rated: &Rated) -> bool {
        let text =
            self.puzzle.write_level(&Level { name: Some("1".into()), ..self.level(rated.map.clone()) });
        // It has been solved within the limit on states, so this is short, and must outlast a timeout.
        let mut options = SolveOptions { max_states: None, ..self.options.clone() };
        (options.budget.timeout, options.budget.cancel) = Default::default();
        let solve = || {
            let [entry] = &self.puzzle.read_pack("", text).ok()?[..] else { return None };
            let instance = Instance::new(self.puzzle, &entry.level().ok()?).ok()?;
            Some(instance.solve(instance.start(), &options).outcome)
        };
        matches!(solve(), Some(Outcome::Solved(solution)) if solution.cost == rated.cost)
    }

    fn instance(&self, map: &Map) -> Option<Instance> {
        Instance::new(self.puzzle, &self.level(map.clone())).ok()
    }

    fn rate(&self, map: Map, instance: &Instance) -> Option<Rated> {
        if self.unique {
            return self.summary(map, &Territory::explore(instance, Scope::Shortest, &self.options).ok()??);
        }
        match instance.solve(instance.start(), &self.options).outcome {
            Outcome::Solved(solution) => Some(Rated { map, cost: solution.cost, ambiguity: 0 }),
            _ => None,
        }
    }

    fn summary(&self, map: Map, territory: &Territory) -> Option<Rated> {
        let cost = territory.atlas.least_cost()?;
        let bits = territory.atlas.shortest_solutions.bits();
        Some(Rated {
            map,
            cost,
            ambiguity: if self.unique { bits.map_or(cost + 1, |bits| bits - 1) } else { 0 },
        })
    }
}

fn is_same(a: &View, b: &View) -> bool {
    let [these, those] = [a, b].map(|view| {
        let mut pieces =
            Vec::from_iter(view.pieces.iter().map(|p| (&p.cells, p.look.kind, p.look.glyph, &p.fields)));
        pieces.sort_unstable();
        pieces
    });
    (&a.tiles, &a.vars, these) == (&b.tiles, &b.vars, those)
}
