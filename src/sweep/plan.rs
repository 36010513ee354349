//! What a sweep will take, and how its parts are gathered into slices.

use std::ops::Range;

use super::engine::Shares;
use super::forecast::{Load, loads};
use super::rules::{Circuits, Rules, Weights};
use super::schedule::Schedule;
use super::transition::{Step, Transition};
use crate::graph::Kind;

/// A frontier of up to this many slots is never slow or large.
const NARROW: usize = 13;

/// What overflows the memory is written and read a few times, here on a solid-state disk.
const SECONDS_A_DISK_BYTE: f64 = 3e-9;

/// What some work takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    pub memory_bytes: f64,
    pub disk_bytes: f64,
}

impl Cost {
    /// The cost of this and then that.
    pub fn then(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            memory_bytes: self.memory_bytes.max(other.memory_bytes),
            disk_bytes: self.disk_bytes.max(other.disk_bytes),
        }
    }
}

/// One way through a schedule, with the load of each half's steps.
#[derive(Debug)]
pub struct Run {
    pub rules: Rules,
    loads: [Vec<Load>; 2],
}

/// A schedule with what is to be counted by it.
#[derive(Debug)]
pub struct Plan {
    pub schedule: Schedule,
    /// The count is that of the first, less that of any second: pseudotours are the 2-factors less the
    /// Hamiltonian cycles.
    pub runs: Vec<Run>,
    /// How many steps the two trunks have in common.
    pub shared: usize,
}

/// How many steps two sequences begin alike with.
pub fn common_steps(a: &[Step], b: &[Step]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

impl Plan {
    /// Until it is [foreseen](Self::foresee), every step is taken to cost the same.
    pub fn new(schedule: Schedule, kind: Kind, weights: Weights) -> Self {
        let circuits: &[_] =
            if kind == Kind::Pseudo { &[Circuits::Any, Circuits::One] } else { &[Circuits::One] };
        let flat = Load { seconds: 1e-5, joining: 1e-5, ..Load::default() };
        let loads = || schedule.halves.each_ref().map(|half| vec![flat; half.steps.len()]);
        let runs = circuits
            .iter()
            .map(|&circuits| Run { rules: Rules { circuits, weights }, loads: loads() })
            .collect();
        let [near, far] = schedule.halves.each_ref().map(|half| &half.steps[..half.approach.start]);
        Self { shared: common_steps(near, far), schedule, runs }
    }

    /// Whether the halves are alike to the end of their approaches.
    pub fn has_one_approach(&self) -> bool {
        let [near, far] = self
            .schedule
            .halves
            .each_ref()
            .map(|half| (half.approach.start, &half.steps[self.shared..half.approach.end]));
        near == far
    }

    pub fn is_narrow(&self) -> bool {
        self.schedule.width <= NARROW
    }

    pub fn foresee(&mut self) {
        let size = if self.is_narrow() { 20 } else { 4 * self.schedule.width };
        for run in &mut self.runs {
            let half = |half| loads(&self.schedule, half, run.rules, size);
            run.loads = rayon::join(|| half(0), || half(1)).into();
        }
    }

    /// Some steps of a half, whose work is `share` of what is foreseen. Work is in one thread's microseconds.
    pub fn transitions(&self, run: &Run, half: usize, steps: Range<usize>, share: f64) -> Vec<Transition> {
        let transition = |step: usize| {
            Transition::new(
                &self.schedule.halves[half].steps[step],
                run.rules.circuits,
                1e6 * share * run.loads[half][step].seconds,
            )
        };
        steps.map(transition).collect()
    }

    /// One thread's seconds for both halves' steps in some `stretch`.
    fn seconds(&self, run: &Run, stretch: impl Fn(usize, Range<usize>) -> Range<usize>) -> f64 {
        let loads =
            |half: usize| &run.loads[half][stretch(half, self.schedule.halves[half].approach.clone())];
        (0..2).flat_map(loads).map(|load| load.seconds).sum()
    }

    pub fn trunk_seconds(&self, run: &Run) -> f64 {
        self.seconds(run, |half, approach| half * self.shared..approach.start)
    }

    /// For all the parts. Only some profiles have a match, and only those are counted.
    pub fn finish_seconds(&self, run: &Run) -> f64 {
        let joining = run.loads.iter().map(|loads| loads.last().map_or(0.0, |load| load.joining));
        0.5 * (self.seconds(run, |half, approach| approach.end..run.loads[half].len())
            + joining.fold(f64::MAX, f64::min))
    }

    /// One thread's seconds for the approach and finish of all the parts.
    pub fn parts_seconds(&self) -> f64 {
        self.runs.iter().map(|run| self.seconds(run, |_, approach| approach) + self.finish_seconds(run)).sum()
    }

    /// The bytes of the two trunks, and of the two whole approaches.
    pub fn bytes(&self) -> [f64; 2] {
        let run = &self.runs[self.runs.len() - 1];
        let after =
            |half: usize, steps: usize| run.loads[half][..steps].last().map_or(0.0, |load| load.bytes);
        let [near, far] = self.schedule.halves.each_ref().map(|half| half.approach.clone());
        let far_trunk = if self.has_one_approach() { 0.0 } else { after(1, far.start) };
        [after(0, near.start) + far_trunk, after(0, near.end) + after(1, far.end)]
    }

    /// The largest share of the parts for one slice, given the bytes of the trunks and of the whole approaches.
    /// Every slice reads the trunks, so slices that are much smaller than those would be slower than the disk.
    pub fn largest_slice(&self, trunks: f64, approaches: f64, shares: Shares) -> f64 {
        let spare = 0.7 * (shares.layers as f64 - trunks);
        let share =
            (8.0 * trunks).clamp(1.5e8, 4e9).min(spare).max(0.5 * trunks).max(1e6) / approaches.max(1.0);
        // The whole has only one part of each orbit.
        if share * self.schedule.parts.symmetries() as f64 >= 1.0 { 1.0 } else { share }
    }

    /// The cost of the trunks, and of all the parts once those are made.
    pub fn costs(&self, shares: Shares) -> [Cost; 2] {
        let ([trunks, approaches], threads) = (self.bytes(), shares.threads as f64);
        // A step holds the largest profile with its sources, which together take three to six times as much.
        let heaviest = self.runs.iter().flat_map(|run| run.loads.iter().flatten()).map(|load| load.heaviest);
        let least = Shares::memory_for(3.5 * heaviest.fold(0.0, f64::max));
        let cost = |seconds: f64, bytes: f64| {
            let workers = threads * (4.0 * shares.group as f64).min(2e7 + bytes / 12.0).min(2.0 * bytes);
            let in_memory = bytes.min(shares.layers as f64);
            Cost {
                seconds: seconds / threads + (bytes - in_memory) * SECONDS_A_DISK_BYTE,
                memory_bytes: least.max(Shares::OVERHEAD as f64 + workers + in_memory),
                disk_bytes: bytes - in_memory,
            }
        };
        let parts = &self.schedule.parts;
        let (order, most) = (parts.symmetries() as f64, self.largest_slice(trunks, approaches, shares));
        let slices = parts.slices(|slice| parts.share(slice) > most);
        let approach: f64 = self.runs.iter().map(|run| self.seconds(run, |_, approach| approach)).sum();
        let (again, bytes) = match slices.len() {
            1 if self.has_one_approach() => (0.0, trunks.max(1.5 * approaches / order)),
            1 => (0.5, trunks + approaches / order),
            count => (
                (count as f64).powf(0.45) - 1.0,
                trunks + approaches * slices.iter().map(|&slice| parts.share(slice)).fold(0.0, f64::max),
            ),
        };
        [
            cost(self.runs.iter().map(|run| self.trunk_seconds(run)).sum(), trunks),
            cost((self.parts_seconds() + again * approach) / order, bytes),
        ]
    }
}
