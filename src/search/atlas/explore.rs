//! Builds a [`Network`], one depth after another.

use std::ops::Range;

use super::distances::Distances;
use super::network::{Costs, Network, WON};
use super::{Scope, Survey};
use crate::exec::{Output, Scratch};
use crate::search::bank::Halt;
use crate::search::budget::{Cutoff, Progress};
use crate::search::resources::{Pace, Resources, Wave};
use crate::search::visited::{Lookups, Numbering};

pub struct Explorer<'a> {
    survey: Survey<'a>,
    pub network: Network,
    /// The fewest moves that win, once that is known.
    first_win: Option<usize>,
    /// With this many nodes, look again whether the shortest solutions are all there.
    next_look: usize,
    batches: Vec<Batch>,
    pace: Pace,
}

impl<'a> Explorer<'a> {
    pub fn new(survey: Survey<'a>) -> Self {
        let network = Network::new(survey.space.words);
        let first_win = survey.start_is_won.then_some(0);
        Self { survey, network, first_win, next_look: 0, batches: Vec::new(), pace: Pace::new() }
    }

    /// Returns the first node with a fault, if there is one.
    pub fn run(&mut self, resources: &mut Resources) -> Result<Option<usize>, Halt> {
        let mut start = Lookups::default();
        start.states = self.survey.start.to_vec();
        start.states[0] |= if self.survey.start_is_won { WON } else { 0 };
        self.network.numbering.prepare(&mut start);
        self.network.numbering.assign(&mut start, resources)?;
        while self.network.ends.len() < self.network.nodes() {
            let end = self.network.nodes();
            self.network.layers.push(end);
            if self.is_enough(resources)? {
                break;
            }
            if end as u64 > self.survey.max_states {
                return Err(Cutoff::States.into());
            }
            while self.network.ends.len() < end {
                resources.check()?;
                let wave = self.pace.plan(end - self.network.ends.len(), resources);
                if let Some(fault) = self.expand(wave, resources)? {
                    return Ok(Some(fault));
                }
            }
        }
        Ok(None)
    }

    /// No solution costs less.
    pub fn at_least(&self) -> u64 {
        let moves = self.first_win.unwrap_or(self.network.layers.len().saturating_sub(2));
        match self.network.costs {
            Costs::Same(cost) => moves as u64 * u64::from(cost),
            Costs::Each(_) => 0,
        }
    }

    /// Whether only shortest solutions are wanted, and none can pass through a node not yet expanded.
    fn is_enough(&mut self, resources: &mut Resources) -> Result<bool, Halt> {
        let (network, expanded) = (&self.network, self.network.ends.len());
        let (Scope::Shortest, Some(first_win)) = (self.survey.scope, self.first_win) else {
            return Ok(false);
        };
        if first_win == 0 || self.survey.space.uniform_cost.is_some() {
            return Ok(true);
        }
        if network.layers.len() - 2 == first_win || network.nodes() < self.next_look {
            return Ok(false);
        }
        self.next_look = 2 * network.nodes();
        let least = Distances::new(network, |node| network.is_won(node), resources)?.of(0);
        let open =
            Distances::new(network, |node| node >= expanded && !network.is_won(node), resources)?.of(0);
        Ok(open.is_none_or(|open| least.is_some_and(|least| open.cost > least.cost)))
    }

    fn expand(&mut self, wave: Wave, resources: &mut Resources) -> Result<Option<usize>, Halt> {
        let first = self.network.ends.len();
        self.batches.resize_with(self.batches.len().max(wave.batches), Batch::default);
        let batches = &mut self.batches[..wave.batches];
        for (batch, from) in batches.iter_mut().zip((0..wave.states).step_by(wave.batch)) {
            batch.nodes = first + from..first + wave.states.min(from + wave.batch);
        }
        let (survey, numbering) = (self.survey, &self.network.numbering);
        resources.crew.each(wave.hands, batches, |batch| {
            batch.expand(&survey, numbering);
            if wave.hands > 1 {
                numbering.recognise(&mut batch.successors);
            }
        });
        if let Some(fault) = batches.iter().find_map(|batch| batch.fault) {
            return Ok(Some(fault));
        }
        for batch in batches.iter_mut() {
            batch.add_to(&mut self.network, resources)?;
            self.first_win = self.first_win.or(batch.wins.then_some(self.network.layers.len() - 1));
        }
        self.take_stock(wave, resources).map(|()| None)
    }

    fn take_stock(&mut self, wave: Wave, resources: &mut Resources) -> Result<(), Halt> {
        let words: usize = self.batches[..wave.batches].iter().map(|batch| batch.output.rows.len()).sum();
        self.pace.record(wave, words + wave.states, resources.lap());
        let (at_least, states) = (self.network.layers.len() as u64 - 1, self.network.nodes() as u64);
        resources.report(Progress { at_least, states, bytes: resources.account.bytes() });
        let rows: usize = self.batches.iter().map(|batch| batch.output.rows.capacity()).sum();
        resources.account.hold(24 * rows + 8 * self.network.layers.capacity())
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Batch {
    nodes: Range<usize>,
    /// The nodes that are played on from, and their states.
    played: Vec<usize>,
    parents: Vec<u64>,
    output: Output,
    successors: Lookups,
    costs: Vec<u32>,
    /// For each node, how many edges the batch has by its end.
    ends: Vec<u32>,
    wins: bool,
    fault: Option<usize>,
    scratch: Option<Scratch>,
}

impl Batch {
    fn expand(&mut self, survey: &Survey, numbering: &Numbering) {
        let (machine, words) = (&survey.space.successors, survey.space.words);
        let plays_on =
            |node: &usize| survey.scope == Scope::PastGoal || numbering.first_word(*node) & WON == 0;
        self.played.clear();
        self.played.extend(self.nodes.clone().filter(plays_on));
        self.parents.clear();
        self.played.iter().for_each(|node| self.parents.extend(numbering.state(*node)));
        self.parents.iter_mut().step_by(words).for_each(|first| *first &= !WON);
        machine.run(self.scratch.get_or_insert_with(|| machine.scratch()), &self.parents, &mut self.output);
        self.fault = self.output.signals.first().map(|(parent, _)| self.played[*parent as usize]);
        match words {
            1 => self.read_rows(1),
            _ => self.read_rows(words),
        }
        self.read_ends();
        numbering.prepare(&mut self.successors);
    }

    #[inline(always)]
    fn read_rows(&mut self, words: usize) {
        let rows = self.output.rows.chunks_exact(words + 1);
        self.costs.resize(rows.len(), 0);
        self.successors.states.resize(rows.len() * words, 0);
        let states = self.successors.states.chunks_exact_mut(words);
        let mut wins = 0;
        for ((row, state), cost) in rows.zip(states).zip(&mut self.costs) {
            state.copy_from_slice(&row[..words]);
            state[0] |= row[words] % 2 * WON;
            *cost = (row[words] / 2) as u32;
            wins |= row[words] % 2;
        }
        self.wins = wins != 0;
    }

    fn read_ends(&mut self) {
        self.ends.clear();
        for (node, end) in self.played.iter().zip(&self.output.ends) {
            self.ends.resize(node - self.nodes.start, self.ends.last().copied().unwrap_or(0));
            self.ends.push(*end);
        }
        self.ends.resize(self.nodes.len(), self.costs.len() as u32);
    }

    fn add_to(&mut self, network: &mut Network, resources: &mut Resources) -> Result<(), Halt> {
        let before = network.targets.len();
        u32::try_from(before + self.costs.len()).map_err(|_| Cutoff::States)?;
        network.numbering.assign(&mut self.successors, resources)?;
        let account = &resources.account;
        network.costs.extend(before, &self.costs, account)?;
        network.targets.extend(self.successors.numbers.iter().copied(), account)?;
        network.ends.extend(self.ends.iter().map(|end| before as u32 + end), account)
    }
}
