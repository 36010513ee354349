//! The counts of one stage.
//!
//! Each pattern has a *lane* for every weight that it occurs with, and a lane is a vector with a
//! count for each pairing. A count is written in base 2^32, one digit in each *plane*. Sums are made
//! in 64 bits and then carried, and a plane is added when one is needed, so nothing can overflow.

use std::ops::Range;

use rayon::prelude::*;

use super::pairings;
use super::plan::Stage;
use super::{Circuits, Weights};
use crate::count::graph::Weight;

/// One vector of counts.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    start: usize,
    pub weight: Weight,
    pub pairs: u8,
}

impl Lane {
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.start..self.start + pairings::count(self.pairs)
    }
}

/// A thread takes on this much at a time, counting entries and a toll for each lane.
const TASK_SIZE: usize = 1 << 16;
const LANE_TOLL: usize = 32;

/// The most that a step can multiply the largest count by, for each of its choices: a `Join` sends
/// 2k-2 pairings to one.
const FAN_IN: u64 = 2 * pairings::MAX_PAIRS as u64;

#[derive(Debug)]
pub struct Layer {
    first_lane: Vec<usize>,
    lanes: Vec<Lane>,
    /// The least significant first.
    pub planes: Vec<Vec<u32>>,
    /// At least the greatest digit in the last plane.
    top: u32,
}

impl Layer {
    /// The one empty partial tour.
    pub fn start() -> Self {
        Self {
            first_lane: vec![0, 1],
            lanes: vec![Lane { start: 0, weight: 0, pairs: 0 }],
            planes: vec![vec![1]],
            top: 1,
        }
    }

    #[inline]
    pub fn lanes(&self, pattern: usize) -> &[Lane] {
        &self.lanes[self.first_lane[pattern]..self.first_lane[pattern + 1]]
    }

    /// The length of each plane.
    pub fn entries(&self) -> usize {
        self.lanes.last().map_or(0, |lane| lane.span().end)
    }

    /// The memory that the layer takes once it has `planes` planes.
    pub fn bytes_with(&self, planes: usize) -> usize {
        planes * self.entries() * size_of::<u32>()
            + size_of_val(&self.lanes[..])
            + size_of_val(&self.first_lane[..])
    }

    /// The most pairs in any lane.
    pub fn most_pairs(&self) -> u8 {
        self.lanes.iter().map(|lane| lane.pairs).max().unwrap_or(0)
    }

    /// The lanes of the next stage, with no planes yet, and how many planes it may need.
    pub fn lay_out(&self, stage: &Stage, circuits: Circuits, weights: Weights) -> (Self, usize) {
        let mut next = Self {
            first_lane: vec![0],
            lanes: Vec::with_capacity(stage.patterns.len()),
            planes: Vec::new(),
            top: 0,
        };
        let (mut start, mut found) = (0usize, vec![0]);
        for (index, &pattern) in stage.patterns.iter().enumerate() {
            if weights != Weights::Unused {
                found.clear();
                for inflow in stage.inflows(index) {
                    let added = stage.weights[usize::from(inflow.choice)];
                    found.extend(
                        self.lanes(inflow.source as usize).iter().map(|lane| weights.add(lane.weight, added)),
                    );
                }
                found.sort_unstable();
                found.dedup();
            }
            let pairs = circuits.pairs(pattern);
            for &weight in &found {
                next.lanes.push(Lane { start, weight, pairs });
                start += pairings::count(pairs);
            }
            next.first_lane.push(next.lanes.len());
        }
        let may_carry = (u64::from(self.top) + 1) * FAN_IN * stage.weights.len() as u64 > 1 << 32;
        (next, self.planes.len() + usize::from(may_carry))
    }

    /// Computes this layer, whose planes have their length and any contents, from the one before.
    /// It returns a last plane that turned out not to be needed.
    pub fn fill(&mut self, before: &Self, stage: &Stage, weights: Weights) -> Option<Vec<u32>> {
        let mut planes = std::mem::take(&mut self.planes);
        let mut rests: Vec<&mut [u32]> = planes.iter_mut().map(Vec::as_mut_slice).collect();
        let (mut tasks, mut first) = (Vec::new(), 0);
        let start = |pattern: usize| {
            self.lanes.get(self.first_lane[pattern]).map_or(self.entries(), |lane| lane.start)
        };
        for end in 1..=stage.patterns.len() {
            let entries = start(end) - start(first);
            if end == stage.patterns.len() || (entries + LANE_TOLL * (end - first)) * rests.len() >= TASK_SIZE
            {
                let parts = rests
                    .iter_mut()
                    .map(|rest| rest.split_off_mut(..entries).expect("a plane holds every lane"));
                tasks.push((first..end, parts.collect::<Vec<_>>()));
                first = end;
            }
        }
        let run = |sums: &mut Vec<u64>, (patterns, mut parts): (Range<usize>, Vec<&mut [u32]>)| {
            let (base, mut tops) = (start(patterns.start), [0; 2]);
            for pattern in patterns {
                for &lane in self.lanes(pattern) {
                    let span = lane.span();
                    sums.resize(sums.len().max(span.len()), 0);
                    let sums = &mut sums[..span.len()];
                    let last = parts.len() - 1;
                    for (plane, part) in parts.iter_mut().enumerate() {
                        before.gather(plane, stage, pattern, lane.weight, weights, sums);
                        let digits = carry(sums, &mut part[span.start - base..span.end - base]);
                        if let Some(top) = tops.get_mut(last - plane) {
                            *top |= digits;
                        }
                    }
                }
            }
            tops
        };
        let [last, next_to_last] = tasks
            .into_par_iter()
            .map_init(Vec::new, run)
            .reduce(|| [0; 2], |a, b| [a[0] | b[0], a[1] | b[1]]);
        let unused = if last == 0 && planes.len() > before.planes.len() { planes.pop() } else { None };
        (self.top, self.planes) = (if unused.is_some() { next_to_last } else { last }, planes);
        unused
    }

    /// Adds one plane of all that flows from this layer into one lane of the next.
    #[inline]
    fn gather(
        &self,
        plane: usize,
        stage: &Stage,
        pattern: usize,
        weight: Weight,
        weights: Weights,
        sums: &mut [u64],
    ) {
        let Some(digits) = self.planes.get(plane) else { return };
        for inflow in stage.inflows(pattern) {
            let added = stage.weights[usize::from(inflow.choice)];
            if let Some(lane) = self
                .lanes(inflow.source as usize)
                .iter()
                .find(|lane| weights.add(lane.weight, added) == weight)
            {
                inflow.operation.apply(lane.pairs, &digits[lane.span()], sums);
            }
        }
    }
}

/// Moves the low digit of each sum into `digits`, and returns their bitwise or. After the last
/// plane the sums are all zero again.
#[inline]
fn carry(sums: &mut [u64], digits: &mut [u32]) -> u32 {
    sums.iter_mut().zip(digits).fold(0, |any, (sum, digit)| {
        (*digit, *sum) = (*sum as u32, *sum >> 32);
        any | *digit
    })
}
