//! Finding the moves that a text means.
//!
//! Two moves may share a label, and labels may be run together, so every reading is followed, left to right.
//! One that solves the level wins; failing that, the one that got furthest.

use std::collections::BTreeMap;

use puzzlec::{Attempt, Diagnostic, Event, Instance, Position, Status, Step, printable};

use super::notation;

/// The most positions that one start of the text may lead to.
const MAX_READINGS: usize = 4096;
const MAX_QUOTED: usize = 24;

pub struct Reading {
    pub steps: Vec<Step>,
    /// For each step; empty unless they were asked for.
    pub events: Vec<Vec<Event>>,
    pub ending: Ending,
}

pub enum Ending {
    Solved,
    Unfinished,
    /// The level was won, and the text goes on with this.
    Surplus(String),
    Refused(Attempt),
    Unknown {
        word: String,
        allowed: Vec<String>,
    },
    Error(Diagnostic, Option<Attempt>),
}

pub fn read(instance: &Instance, text: &str, keeps_events: bool) -> Result<Reading, Diagnostic> {
    let follow =
        |text| Reader { instance, keeps_events, nodes: Vec::new(), waiting: BTreeMap::new() }.follow(text);
    let reading = follow(text)?;
    match (&reading.ending, &notation::expand_counts(text)) {
        (Ending::Unknown { .. }, Some(expanded)) => follow(expanded),
        _ => Ok(reading),
    }
}

/// A move of some reading. `None` in place of a node's index is the start.
struct Node {
    parent: Option<usize>,
    step: Step,
    events: Vec<Event>,
    total_cost: u64,
}

struct Reader<'a> {
    instance: &'a Instance,
    keeps_events: bool,
    nodes: Vec<Node>,
    /// The readings to go on with, by how many bytes of the text they have used.
    waiting: BTreeMap<usize, Vec<Option<usize>>>,
}

impl Reader<'_> {
    fn follow(mut self, text: &str) -> Result<Reading, Diagnostic> {
        self.waiting.insert(0, vec![None]);
        let mut best: Option<(_, Option<usize>, Ending)> = None;
        while let Some((used, nodes)) = self.waiting.pop_first() {
            if nodes.len() > MAX_READINGS {
                return Err(Diagnostic::error(format!(
                    "these moves can be read in over {MAX_READINGS} ways"
                ))
                .help("give the game's moves labels that tell them apart"));
            }
            for node in nodes {
                let Some(ending) = self.advance(node, text, used) else { continue };
                let rank = (matches!(ending, Ending::Solved), used, std::cmp::Reverse(self.total_cost(node)));
                if best.as_ref().is_none_or(|(best, ..)| rank > *best) {
                    best = Some((rank, node, ending));
                }
            }
        }
        let (_, last, ending) = best.expect("every move uses some of the text, so some reading ends");
        Ok(self.into_reading(last, ending))
    }

    /// Queues each move that the text may go on with, or says why there is none.
    fn advance(&mut self, node: Option<usize>, text: &str, used: usize) -> Option<Ending> {
        let rest = text[used..].trim_start_matches(notation::is_separator);
        match (self.position(node).status(), rest.is_empty()) {
            (Status::Won, true) => return Some(Ending::Solved),
            (Status::Won, false) => return Some(Ending::Surplus(first_word(rest))),
            (Status::Lost, _) | (_, true) => return Some(Ending::Unfinished),
            (Status::Playing, false) => {}
        }
        let attempts = match self.instance.attempts(self.position(node)) {
            Ok(attempts) => attempts,
            Err(error) => return Some(Ending::Error(error, None)),
        };
        let mut meant = match meant(attempts, text[used..].trim_start(), rest) {
            Ok(meant) => meant,
            Err(allowed) => return Some(Ending::Unknown { word: first_word(rest), allowed }),
        };
        if !meant.iter().any(|(attempt, _)| is_allowed(attempt)) {
            let (attempt, _) = meant.swap_remove(0);
            return Some(match attempt.result.clone() {
                Err(error) => Ending::Error(error, Some(attempt)),
                Ok(_) => Ending::Refused(attempt),
            });
        }
        for (attempt, left) in meant {
            if let Ok(Some(step)) = attempt.result {
                self.queue(text.len() - left, node, step, attempt.events);
            }
        }
        None
    }

    fn queue(&mut self, used: usize, parent: Option<usize>, step: Step, events: Vec<Event>) {
        let events = if self.keeps_events { events } else { Vec::new() };
        let node = Node { parent, total_cost: self.total_cost(parent) + step.cost, step, events };
        let rivals = self.waiting.entry(used).or_default();
        match rivals.iter().flatten().find(|&&rival| self.nodes[rival].step.position == node.step.position) {
            Some(&rival) if node.total_cost < self.nodes[rival].total_cost => self.nodes[rival] = node,
            None if rivals.len() <= MAX_READINGS => {
                rivals.push(Some(self.nodes.len()));
                self.nodes.push(node);
            }
            _ => {}
        }
    }

    fn position(&self, node: Option<usize>) -> &Position {
        node.map_or(self.instance.start(), |node| &self.nodes[node].step.position)
    }

    fn total_cost(&self, node: Option<usize>) -> u64 {
        node.map_or(0, |node| self.nodes[node].total_cost)
    }

    fn into_reading(self, last: Option<usize>, ending: Ending) -> Reading {
        let path: Vec<_> = std::iter::successors(last, |&node| self.nodes[node].parent).collect();
        let nodes = path.iter().rev().map(|&node| &self.nodes[node]);
        let (steps, events) = nodes.map(|node| (node.step.clone(), node.events.clone())).unzip();
        Reading { steps, events, ending }
    }
}

/// The attempts that the text may start with, each with how many bytes it leaves, the longest label first;
/// or else the labels of the allowed moves. `raw` is `rest` with the separators before it, which may be a label's.
fn meant(attempts: Vec<Attempt>, raw: &str, rest: &str) -> Result<Vec<(Attempt, usize)>, Vec<String>> {
    let by_label = |attempt: &Attempt| {
        let label = printable(attempt.label.trim());
        let after = rest.strip_prefix(&*label).or_else(|| raw.strip_prefix(&*label));
        after.filter(|_| !label.is_empty()).map(str::len)
    };
    let by_letter =
        |attempt: &Attempt| notation::starts_with_letter_for(rest, &attempt.label).then(|| rest.len() - 1);
    let has_label = attempts.iter().any(|attempt| by_label(attempt).is_some());
    let left = |attempt: &Attempt| if has_label { by_label(attempt) } else { by_letter(attempt) };
    if attempts.iter().all(|attempt| left(attempt).is_none()) {
        return Err(attempts.into_iter().filter(is_allowed).map(|attempt| attempt.label).collect());
    }
    let mut meant: Vec<_> =
        attempts.into_iter().filter_map(|attempt| left(&attempt).map(|left| (attempt, left))).collect();
    meant.sort_by_key(|&(_, left)| left);
    Ok(meant)
}

fn is_allowed(attempt: &Attempt) -> bool {
    matches!(attempt.result, Ok(Some(_)))
}

fn first_word(text: &str) -> String {
    let word: String = text.chars().take_while(|&c| !notation::is_separator(c)).take(MAX_QUOTED).collect();
    printable(&word).into_owned()
}
