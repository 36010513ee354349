//! Counts the Hamiltonian cycles or the 2-factors of a graph by sweeping a frontier across it.
//!
//! The [`schedule`] orders the edges. The [`plan`] finds which profiles of [`degrees`] matter, one
//! [`transition`] at a time. Each [`layer`] holds, in [`block`]s, a count for every pairing of a
//! profile's loose ends ([`pairings`]). The two halves are joined at a [`meeting`].

mod block;
mod degrees;
mod layer;
mod meeting;
mod pairings;

mod plan;
pub mod quotient;
mod schedule;
mod transition;

use std::collections::BTreeMap;

use degrees::Degrees;
use layer::{Layer, Meter, Workspaces};
use meeting::Meeting;
use num_bigint::BigUint;
use plan::{Plan, Planner};
pub use schedule::{MAX_SLOTS, Schedule};

use crate::graph::Weight;
use crate::progress::Progress;

/// A count for each total weight that occurs.
pub type Census = BTreeMap<Weight, BigUint>;

/// How many circuits may cover the vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Circuits {
    One,
    /// Then it does not matter how the loose ends are paired.
    Any,
}

impl Circuits {
    /// The number of pairs whose pairing is tracked.
    #[inline]
    fn pairs(self, profile: Degrees) -> u8 {
        if self == Self::One { profile.pairs() } else { 0 }
    }
}

/// How the weights of a tour's edges combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// They are all 0.
    Unused,
    Sum,
    Parity,
}

impl Weights {
    #[inline]
    fn add(self, a: Weight, b: Weight) -> Weight {
        if self == Self::Parity { (a + b) % 2 } else { a + b }
    }
}

/// What a sweep may spend.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: u64,
    /// Held against a guess, and only while planning.
    pub seconds: f64,
}

/// Why a sweep was given up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    /// It needs at least this many bytes.
    Memory(f64),
    Time,
    /// The frontier has more vertices, or more loose ends, than can be represented.
    Width,
}

impl Budget {
    fn check_memory(self, bytes: f64) -> Result<(), Overrun> {
        // The program itself takes some, and the allocator keeps some freed blocks.
        let bytes = bytes + 8e6 + (bytes / 10.0).min(1e8);
        if bytes <= self.bytes as f64 { Ok(()) } else { Err(Overrun::Memory(bytes)) }
    }

    fn check_time(self, seconds: f64) -> Result<(), Overrun> {
        if seconds <= self.seconds { Ok(()) } else { Err(Overrun::Time) }
    }
}

/// The census of each schedule, from one sweep as far as they begin alike.
pub fn count(
    schedules: impl Iterator<Item = Result<Schedule, Overrun>>,
    circuits: Circuits,
    weights: Weights,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<Census>, Overrun> {
    let mut planner = Planner::new(circuits, budget);
    progress.begin("planning", 0);
    for schedule in schedules {
        planner.add(&schedule?)?;
    }
    let Plan { stages, meetings, bytes } = planner.prune()?;

    // A layer is held until the last stage or meeting that reads it.
    let mut last_use: Vec<usize> = (0..stages.len()).collect();
    stages.iter().enumerate().for_each(|(index, stage)| last_use[stage.parent] = index);
    let mut meetings_at = vec![Vec::new(); stages.len()];
    for (number, meeting) in meetings.iter().enumerate() {
        let ready = meeting.stages[0].max(meeting.stages[1]);
        meeting.stages.iter().for_each(|&stage| last_use[stage] = last_use[stage].max(ready));
        meetings_at[ready].push(number);
    }
    let two_layers = stages.iter().map(|stage| stage.entries + stages[stage.parent].entries);
    budget.check_memory(bytes as f64 + two_layers.fold(0.0, f64::max))?;
    // A meeting takes about as long as this many steps.
    let work_of = |meeting: &Meeting| 12 * stages[meeting.stages[0]].entries as u64;
    let steps = stages.iter().map(|stage| stage.entries as u64);
    progress.begin("counting", steps.chain(meetings.iter().map(work_of)).sum());

    let workspaces = Workspaces::new();
    let mut censuses = vec![Census::new(); meetings.len()];
    let mut layers = BTreeMap::from([(0, Layer::start(stages[0].profiles.clone()))]);
    for (index, stage) in stages.iter().enumerate().skip(1) {
        let held = bytes + layers.values().map(Layer::bytes).sum::<usize>();
        let layer =
            layers[&stage.parent].next(stage, circuits, weights, &Meter::new(held, budget), &workspaces)?;
        layers.insert(index, layer);
        progress.advance(stage.entries as u64);
        for &number in &meetings_at[index] {
            let meeting = &meetings[number];
            censuses[number] = meeting.count(meeting.stages.map(|stage| &layers[&stage]), weights);
            progress.advance(work_of(meeting));
        }
        layers.retain(|&held, _| last_use[held] > index);
    }
    Ok(censuses)
}
