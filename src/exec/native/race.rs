//! Times the two back ends on real batches, turn about, and keeps the faster.
//!
//! Lanes gain most from long batches, so each range of batch sizes has its own race.

use std::sync::{Mutex, OnceLock, PoisonError};

/// Batches in a row for one back end, so that most of them find the caches warm.
const TURN: usize = 8;
const TURNS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    /// Cranelift's code.
    Scalar,
    /// The vector code, or else the interpreter.
    Lanes,
}

#[derive(Default)]
pub struct Races([Race; 5]);

#[derive(Default)]
pub struct Race {
    winner: OnceLock<Runner>,
    /// Nanoseconds for an input, in each batch of each runner.
    times: Mutex<[Vec<f32>; 2]>,
}

impl Races {
    pub fn for_batch(&self, inputs: usize) -> &Race {
        &self.0[(inputs.max(1).ilog2() as usize / 2).min(self.0.len() - 1)]
    }
}

impl Race {
    pub fn winner(&self) -> Option<Runner> {
        self.winner.get().copied()
    }

    pub fn next(&self) -> Runner {
        let [scalar, lanes] = &*self.times.lock().unwrap_or_else(PoisonError::into_inner);
        if scalar.len() / TURN <= lanes.len() / TURN { Runner::Scalar } else { Runner::Lanes }
    }

    pub fn record(&self, runner: Runner, nanos_each: f32) {
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        times[runner as usize].push(nanos_each);
        if times.iter().all(|times| times.len() >= TURN * TURNS / 2) {
            let [scalar, lanes] = times.each_mut().map(|times| median(times));
            self.winner.get_or_init(|| if scalar <= lanes { Runner::Scalar } else { Runner::Lanes });
        }
    }
}

/// Unlike the mean, it ignores the batches in which the thread lost its core.
fn median(times: &mut [f32]) -> f32 {
    *times.select_nth_unstable_by(times.len() / 2, f32::total_cmp).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_faster_runner_wins_despite_one_long_pause() {
        for faster in [Runner::Scalar, Runner::Lanes] {
            let race = Race::default();
            race.record(faster, 1e9);
            while race.winner().is_none() {
                let runner = race.next();
                race.record(runner, if runner == faster { 4.0 } else { 5.0 });
            }
            assert_eq!(race.winner(), Some(faster));
        }
    }
}
