//! Checks compiled rules and the solver against a survey of the plain rules.

use std::collections::BTreeSet;

use super::survey::{Survey, Visit};
use crate::engine::{Graph, Instance, Outcome, Position, SolveOptions, Status, Strategy, Watch};
use crate::exec::{Backend, Output};
use crate::ir::FAULT;
use crate::lower::{self, Fit, Purpose};
use crate::rules::Rules;

/// One way to compile and run a level's rules.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub purpose: Purpose,
    pub fit: Fit,
    pub backend: Backend,
}

/// Says what differs, if the code does not give just the plain rules' moves in every position visited.
/// Else gives how many operations were lowered.
pub fn successors(instance: &Instance, survey: &Survey, build: Build) -> Result<usize, String> {
    if survey.visits.is_empty() {
        return Ok(0);
    }
    let graph = lower::compile(&instance.setup, instance.start(), build.purpose, build.fit, &|_| false)
        .and_then(|compiled| instance.load(Rules::new(compiled, build.backend).into(), instance.start()))
        .map_err(|error| format!("{build:?} does not compile: {error}"))?;
    let (mut comparisons, mut states) = (Vec::new(), Vec::new());
    for visit in &survey.visits {
        let watched = match build.purpose {
            Purpose::Solve(Some(Watch::Without(rule))) if visit.called.contains(&rule) => continue,
            Purpose::Solve(Some(Watch::With(rule))) => visit.called.contains(&rule),
            _ => false,
        };
        let comparison = Comparison { instance, graph: &graph, visit, watched };
        states.push(comparison.pack(&visit.position, watched)?);
        comparisons.push(comparison);
    }
    let (machine, mut all) = (&graph.rules.space.successors, Output::default());
    machine.run(&mut machine.scratch(), &states.concat(), &mut all);
    let width = all.rows.len() / all.ends.last().map_or(1, |&rows| rows.max(1) as usize);
    for (number, (comparison, state)) in comparisons.iter().zip(&states).enumerate() {
        let first = number.checked_sub(1).map_or(0, |before| all.ends[before]);
        let output = Output {
            rows: all.rows[first as usize * width..all.ends[number] as usize * width].to_vec(),
            signals: all.signals.iter().copied().filter(|signal| signal.0 as usize == number).collect(),
            ends: Vec::new(),
        };
        let (visit, compared) = (comparison.visit, comparison.compare(build.purpose, state, &output));
        compared.map_err(|what| {
            let labels: Vec<_> = visit.moves.iter().map(|(step, _)| &step.label).collect();
            let (position, map) = (&visit.position, instance.view(&visit.position).map);
            format!("{build:?}: {what}\nin position {number}, with moves {labels:?}\n{map}{position:?}")
        })?;
    }
    Ok(graph.rules.nodes)
}

struct Comparison<'a> {
    instance: &'a Instance,
    graph: &'a Graph,
    visit: &'a Visit,
    /// The rule of a [`Watch::With`] has run on the way here.
    watched: bool,
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, plain: T, compiled: T) -> Result<(), String> {
    if plain == compiled { Ok(()) } else { Err(format!("{what}: plain {plain:?}, compiled {compiled:?}")) }
}

impl Comparison<'_> {
    fn pack(&self, position: &Position, watched: bool) -> Result<Vec<u64>, String> {
        let state = self.graph.rules.layout.pack(&self.instance.setup, position, watched);
        state.ok_or_else(|| format!("the layout has no room for {position:?}"))
    }

    fn compare(&self, purpose: Purpose, state: &[u64], output: &Output) -> Result<(), String> {
        let faults = output.signals.iter().any(|&(_, signal)| signal == FAULT);
        // A move that has run a forbidden rule is given up before it can go wrong.
        let may_miss_faults = matches!(purpose, Purpose::Solve(Some(Watch::Without(_))));
        if faults || !may_miss_faults {
            same("a rule goes wrong", self.visit.faults, faults)?;
        }
        match purpose {
            _ if self.visit.faults => Ok(()),
            Purpose::Explore => self.compare_all_moves(output),
            Purpose::Solve(watch) => self.compare_useful_moves(watch, state, output),
        }
    }

    fn compare_all_moves(&self, output: &Output) -> Result<(), String> {
        let mut plain = Vec::new();
        for (step, _) in &self.visit.moves {
            let column = 2 * step.cost + u64::from(step.position.status() == Status::Won);
            plain.push([self.pack(&step.position, false)?, vec![column]].concat());
        }
        let mut compiled: Vec<_> =
            output.rows.chunks(self.graph.rules.space.words + 1).map(Vec::from).collect();
        plain.sort_unstable();
        compiled.sort_unstable();
        same("rows", plain, compiled)
    }

    /// The code need not give a row for a move that wins or that changes nothing.
    fn compare_useful_moves(
        &self,
        watch: Option<Watch>,
        state: &[u64],
        output: &Output,
    ) -> Result<(), String> {
        let (mut plain, mut optional, mut wins) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (step, called) in &self.visit.moves {
            let is_won = step.position.status() == Status::Won;
            let watched = match watch {
                Some(Watch::Without(rule)) if called.contains(&rule) => continue,
                Some(Watch::With(rule)) if self.watched || called.contains(&rule) => true,
                Some(Watch::With(_)) if is_won => continue,
                _ => false,
            };
            let row = (self.pack(&step.position, watched)?, step.cost);
            wins.extend(is_won.then_some(step.cost as i64));
            if is_won || row.0 == state {
                optional.insert(row)
            } else {
                plain.insert(row)
            };
        }
        same("the costs of wins", wins, output.signals.iter().map(|&(_, cost)| cost).collect())?;
        let (words, uniform) = (self.graph.rules.space.words, self.graph.rules.space.uniform_cost);
        let rows = output.rows.chunks(words + usize::from(uniform.is_none()));
        let rows = rows.map(|row| (row[..words].to_vec(), uniform.map_or_else(|| row[words], u64::from)));
        let compiled = rows.filter(|row| plain.contains(row) || !optional.contains(row)).collect();
        same("rows", plain, compiled)
    }
}

/// Says what differs, if a strategy does not give the survey's answer or a true error.
pub fn answers(instance: &Instance, survey: &Survey) -> Result<(), String> {
    let Some(answer) = survey.answer else { return Ok(()) };
    for strategy in [Strategy::Bfs, Strategy::Auto] {
        let options = SolveOptions { strategy, ..SolveOptions::default() };
        let cost = match instance.solve(instance.start(), &options).outcome {
            Outcome::Solved(solution) => Some(solution.cost),
            Outcome::Unsolvable if strategy == Strategy::Bfs && survey.faults() => {
                return Err("a search of every position missed a rule error".to_owned());
            }
            Outcome::Unsolvable => None,
            Outcome::Error(error) => {
                let end = error.steps.last().map_or(instance.start(), |step| &step.position);
                let plain = instance.moves(end).err().map(|error| error.message);
                same("the error", plain, Some(error.diagnostic.message))?;
                continue;
            }
            Outcome::Cut { cutoff, .. } => return Err(format!("{strategy:?} is cut off: {cutoff:?}")),
        };
        same(&format!("the least cost by {strategy:?}"), answer, cost)?;
    }
    Ok(())
}
