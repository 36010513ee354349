//! Counts the circuits through every vertex of a graph by sweeping a frontier across it.
//!
//! The [`schedule`] orders the moves; the [`plan`] finds which [`pattern`]s of degrees matter; each
//! [`layer`] holds counts for every pairing of a pattern's loose ends ([`pairings`]); and the two
//! halves are joined at a [`meeting`]. Nothing is hashed.

mod layer;
mod meeting;
mod pairings;
mod pattern;
mod plan;
mod schedule;

use std::collections::BTreeMap;

use layer::Layer;
use num_bigint::BigUint;
use pattern::Pattern;
use plan::Plan;
pub use schedule::Schedule;

use super::graph::Weight;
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
    fn pairs(self, pattern: Pattern) -> u8 {
        if self == Self::One { pattern.pairs() } else { 0 }
    }
}

/// How the weights of a tour's moves combine.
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
    /// The frontier has more cells, or more loose ends, than can be represented.
    Width,
}

impl Budget {
    fn check_memory(self, bytes: f64) -> Result<(), Overrun> {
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
    let mut plan = Plan::new(circuits);
    progress.begin("planning", 0);
    for schedule in schedules {
        plan.add(&schedule?, budget)?;
    }
    plan.prune();

    // A layer is held until the last stage or meeting that reads it.
    let mut last_use: Vec<usize> = (0..plan.stages.len()).collect();
    plan.stages.iter().enumerate().for_each(|(index, stage)| last_use[stage.parent] = index);
    let mut meetings_at = vec![Vec::new(); plan.stages.len()];
    for (number, meeting) in plan.meetings.iter().enumerate() {
        let ready = meeting.stages[0].max(meeting.stages[1]);
        meeting.stages.iter().for_each(|&stage| last_use[stage] = last_use[stage].max(ready));
        meetings_at[ready].push(number);
    }
    let sizes: Vec<f64> = plan.stages.iter().map(|stage| plan.entries(stage)).collect();
    let pair_sizes = plan.stages.iter().zip(&sizes).map(|(stage, size)| size + sizes[stage.parent]);
    budget.check_memory(plan.bytes() as f64 + pair_sizes.fold(0.0, f64::max) * size_of::<u32>() as f64)?;
    // A meeting takes about as long as this many steps.
    let meeting_work: Vec<u64> =
        plan.meetings.iter().map(|meeting| 12 * sizes[meeting.stages[0]] as u64).collect();
    progress.begin("counting", sizes.iter().sum::<f64>() as u64 + meeting_work.iter().sum::<u64>());

    let mut censuses = vec![Census::new(); plan.meetings.len()];
    let mut store = Store { layers: BTreeMap::from([(0, Layer::start())]), spare: Vec::new() };
    for index in 1..plan.stages.len() {
        let stage = &plan.stages[index];
        let (mut layer, planes) = store.layers[&stage.parent].lay_out(stage, circuits, weights);
        store.furnish(&mut layer, planes, plan.bytes(), budget)?;
        let unused = layer.fill(&store.layers[&stage.parent], stage, weights);
        store.spare.extend(unused);
        store.layers.insert(index, layer);
        progress.advance(sizes[index] as u64);
        for &number in &meetings_at[index] {
            let meeting = &plan.meetings[number];
            censuses[number] = meeting.count(
                &plan.stages[meeting.stages[0]],
                meeting.stages.map(|stage| &store.layers[&stage]),
                weights,
            );
            progress.advance(meeting_work[number]);
        }
        let done = store.layers.extract_if(.., |&held, _| last_use[held] <= index);
        plan.discard(index);
        store.spare.extend(done.flat_map(|(_, layer)| layer.planes));
    }
    Ok(censuses)
}

/// The layers in use, and planes to use again, since fresh memory costs a fault for every page.
struct Store {
    layers: BTreeMap<usize, Layer>,
    spare: Vec<Vec<u32>>,
}

impl Store {
    /// Gives `layer` its planes, if they fit beside everything else.
    fn furnish(
        &mut self,
        layer: &mut Layer,
        planes: usize,
        other_bytes: usize,
        budget: Budget,
    ) -> Result<(), Overrun> {
        let (entries, pairs) = (layer.entries(), layer.most_pairs());
        if pairs > pairings::MAX_PAIRS {
            return Err(Overrun::Width);
        }
        let held: usize = self.layers.values().map(|layer| layer.bytes_with(layer.planes.len())).sum();
        let scratch = 3 * size_of::<u64>() * pairings::count(pairs) * rayon::current_num_threads();
        let needed = (other_bytes + held + layer.bytes_with(planes) + scratch) as f64;
        budget.check_memory(needed)?;
        if needed > 1e9 {
            crate::machine::release_freed_memory();
        }
        self.spare.sort_unstable_by_key(|plane| std::cmp::Reverse(plane.len()));
        self.spare.resize_with(planes, Vec::new);
        layer.planes = std::mem::take(&mut self.spare);
        for plane in &mut layer.planes {
            plane.truncate(entries);
            plane.shrink_to_fit();
        }
        for plane in &mut layer.planes {
            plane.try_reserve_exact(entries - plane.len()).map_err(|_| Overrun::Memory(needed))?;
            plane.resize(entries, 0);
        }
        Ok(())
    }
}
