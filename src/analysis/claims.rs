//! Checks what a level's `expect` says of it.

use web_time::Instant;

use super::{Territory, Unanswered};
use crate::diagnostic::Diagnostic;
use crate::engine::{Instance, Outcome, Report, Solution, SolveOptions, Watch};
use crate::level::Level;
use crate::program::{ClaimKind, FunctionId};
use crate::puzzle::Puzzle;
use crate::search::Scope;
use crate::source::Place;

/// Once a cost is known to be too low, the true one is worth this many more states, and as many again.
const EXTRA_STATES: u64 = 5_000_000;

/// One claim, and what was found.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The claim as it is written.
    pub claim: Place,
    pub finding: Finding,
}

/// Whether a claim is true.
#[derive(Clone, Debug)]
pub enum Finding {
    Holds,
    /// What is so instead, as in "the level has no solution", and any solutions that show it.
    Fails {
        reason: String,
        examples: Vec<Solution>,
    },
    Unanswered(Unanswered),
}

impl Verdict {
    /// A failed claim or a rule error, as an editor would show it.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        match &self.finding {
            Finding::Holds | Finding::Unanswered(Unanswered::Cut { .. }) => None,
            Finding::Unanswered(Unanswered::Error(error)) => Some(error.diagnostic.clone()),
            Finding::Fails { reason, examples } => {
                let error = Diagnostic::error(reason).at(self.claim.clone(), "this claim is false");
                let labels =
                    |example: &Solution| Vec::from_iter(example.steps.iter().map(|s| &*s.label)).join(" ");
                let examples: Vec<_> =
                    examples.iter().map(labels).filter(|moves| !moves.is_empty()).collect();
                Some(if examples.is_empty() {
                    error
                } else {
                    error.help(format!("try {}", examples.join("\nand ")))
                })
            }
        }
    }
}

/// Checks each claim of `level`, in order, on its `instance`. The timeout is for all of them together,
/// and a rule error ends the list.
pub fn check_claims(
    puzzle: &Puzzle,
    level: &Level,
    instance: &Instance,
    options: &SolveOptions,
) -> Vec<Verdict> {
    let checker = Checker { puzzle, instance, options, started: Instant::now() };
    let mut verdicts = Vec::new();
    for claim in &level.claims {
        let finding = checker.check(claim.kind).unwrap_or_else(Finding::Unanswered);
        let is_error = matches!(finding, Finding::Unanswered(Unanswered::Error(_)));
        verdicts.push(Verdict { claim: puzzle.program.sources.place(claim.span), finding });
        if is_error {
            break;
        }
    }
    verdicts
}

struct Checker<'a> {
    puzzle: &'a Puzzle,
    instance: &'a Instance,
    options: &'a SolveOptions,
    started: Instant,
}

impl Checker<'_> {
    fn check(&self, claim: ClaimKind) -> Result<Finding, Unanswered> {
        match claim {
            ClaimKind::Cost(cost) => self.costs(cost),
            ClaimKind::Unsolvable => {
                Ok(refuted_by(solution(self.solve(&self.options()))?, "the level has a solution"))
            }
            ClaimKind::Unique => self.is_unique(),
            ClaimKind::Needs(rule) => self.has_none(Watch::Without(rule), "never runs", rule),
            ClaimKind::Avoids(rule) => self.has_none(Watch::With(rule), "runs", rule),
        }
    }

    fn costs(&self, claimed: u64) -> Result<Finding, Unanswered> {
        let mut report = self.solve(&SolveOptions { within: Some(claimed), ..self.options() });
        if let Outcome::Unsolvable = report.outcome {
            let most = (2 * report.states + EXTRA_STATES).min(self.options.max_states.unwrap_or(u64::MAX));
            report = self.solve(&SolveOptions { max_states: Some(most), ..self.options() });
            if let Outcome::Cut { .. } = report.outcome {
                return Ok(fails(format!("no solution costs {claimed} or less"), Vec::new()));
            }
        }
        Ok(match solution(report)? {
            Some(found) if found.cost == claimed => Finding::Holds,
            Some(found) => fails(format!("the least cost is {}", found.cost), vec![found]),
            None => fails("the level has no solution", Vec::new()),
        })
    }

    fn is_unique(&self) -> Result<Finding, Unanswered> {
        let options = self.options();
        let territory = Territory::explore(self.instance, Scope::Shortest, &options)?;
        let Some(territory) = territory.filter(|territory| territory.atlas.least_cost().is_some()) else {
            return Ok(fails("the level has no solution", Vec::new()));
        };
        let reason = match &territory.atlas.shortest_solutions {
            count if count.to_u64() == Some(1) => return Ok(Finding::Holds),
            count if count.is_infinite() => "moves that cost nothing give endless shortest solutions".into(),
            count => format!("there are {count} shortest solutions"),
        };
        Ok(fails(reason, territory.solutions().take(2).collect::<Result<_, _>>()?))
    }

    fn has_none(&self, watch: Watch, verb: &str, rule: FunctionId) -> Result<Finding, Unanswered> {
        let name = &self.puzzle.program.functions[rule].name;
        let found = solution(self.instance.solve_watching(watch, &self.options()))?;
        Ok(refuted_by(found, format!("there is a solution that {verb} `{name}`")))
    }

    fn solve(&self, options: &SolveOptions) -> Report {
        self.instance.solve(self.instance.start(), options)
    }

    fn options(&self) -> SolveOptions {
        SolveOptions { budget: self.options.budget.rest(self.started), within: None, ..self.options.clone() }
    }
}

fn solution(Report { outcome, states, .. }: Report) -> Result<Option<Solution>, Unanswered> {
    match outcome {
        Outcome::Solved(solution) => Ok(Some(solution)),
        Outcome::Unsolvable => Ok(None),
        Outcome::Cut { cutoff, at_least } => Err(Unanswered::Cut { cutoff, states, at_least }),
        Outcome::Error(error) => Err(Unanswered::Error(error)),
    }
}

fn refuted_by(solution: Option<Solution>, reason: impl Into<String>) -> Finding {
    solution.map_or(Finding::Holds, |solution| fails(reason, vec![solution]))
}

fn fails(reason: impl Into<String>, examples: Vec<Solution>) -> Finding {
    Finding::Fails { reason: reason.into(), examples }
}
