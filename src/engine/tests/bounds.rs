//! No bound falls by more than a move costs, and so none is above the true distance.

use web_time::Instant;

use super::survey::Survey;
use crate::bound::{Planner, Term, Workshop, formula};
use crate::engine::{Instance, Status};
use crate::exec::{Backend, Machine, Output};
use crate::lower::Purpose;
use crate::lower::model::Model;
use crate::search::{Budget, DEAD, Ending, Request, Search};

/// Dearer stages take too long for a test.
const MOST_COST: u64 = 40_000;

fn terms(instance: &Instance, model: &Model) -> Vec<Term> {
    let (budget, mut terms) = (Budget::default(), Vec::new());
    let mut workshop = Workshop::new(&instance.common.tables, &budget, Instant::now());
    let Some(mut planner) = Planner::new(model) else { return terms };
    while let Some(stage) = planner.next_stage().filter(|stage| stage.cost <= MOST_COST) {
        terms.extend(planner.build(&stage, &mut workshop).unwrap());
    }
    terms
}

/// Checks every term that the planner can make, and gives whether any told two positions apart.
pub fn check(instance: &Instance, survey: &Survey) -> Result<bool, String> {
    if survey.visits.is_empty() {
        return Ok(false);
    }
    let graph = instance.compile(instance.start(), Purpose::Solve(None), &|_| false).unwrap();
    let Some(model) = Model::new(&instance.setup, &graph.rules.layout, &|_| false) else { return Ok(false) };
    let machine = |terms| {
        Machine::new(formula(terms, &model, &instance.setup, &graph.rules.layout), Backend::Interpreter)
    };
    let (terms, mut varies) = (terms(instance, &model), false);
    let moves = survey.visits.iter().flat_map(|visit| visit.moves.iter().map(move |(step, _)| (visit, step)));
    let ends = moves.clone().flat_map(|(visit, step)| [&visit.position, &step.position]);
    let states: Vec<_> =
        ends.flat_map(|end| graph.rules.layout.pack(&instance.setup, end, false).unwrap()).collect();
    for (place, machine) in terms.chunks(1).map(machine).enumerate() {
        let mut output = Output::default();
        machine.run(&mut machine.scratch(), &states, &mut output);
        for ((visit, step), bounds) in moves.clone().zip(output.rows.chunks(2)) {
            let (before, after) =
                (bounds[0], if step.position.status() == Status::Won { 0 } else { bounds[1] });
            if after != DEAD && before > step.cost + after {
                let (map, label) = (instance.view(&visit.position).map, &step.label);
                return Err(format!("bound {place} falls from {before} to {after} with {label} in\n{map}"));
            }
            varies |= before != after;
        }
    }
    if let Some(answer) = survey.answer.filter(|_| !survey.faults()) {
        let (bound, budget, started) = (Some(&machine(&terms)), &Budget::default(), Instant::now());
        let request =
            Request { space: &graph.rules.space, start: &graph.start, bound, within: None, budget, started };
        match Search::new(request).run(100_000) {
            Ending::Solved { cost, .. } if Some(cost) == answer => {}
            Ending::Unsolvable if answer.is_none() => {}
            // A bound may lead the search to positions that the survey did not get to.
            Ending::Fault { .. } | Ending::Cut(_) => {}
            other => return Err(format!("with bounds the search gives {other:?}, not {answer:?}")),
        }
    }
    Ok(varies)
}
