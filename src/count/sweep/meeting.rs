//! Joins the two halves of a sweep at the seam.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::layer::{Lane, Layer};
use super::pairings::{self, Operation};
use super::pattern::Pattern;
use super::plan::Stage;
use super::schedule::{Schedule, Slot};
use super::{Census, Circuits, Weights};

/// A pattern of each half that together give every cell of the seam two moves.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub patterns: [u32; 2],
    /// How many matches it stands for, by symmetry.
    images: u32,
}

/// The last stages of the two halves, and their matches.
#[derive(Debug)]
pub struct Meeting {
    pub stages: [usize; 2],
    pub matches: Vec<Match>,
    /// The seam's slots in each half, in the order of the far half's.
    seam: Vec<[Slot; 2]>,
}

impl Meeting {
    pub fn new(schedule: &Schedule, stages: [usize; 2], all: &[Stage], circuits: Circuits) -> Self {
        let [near, far] = stages.map(|stage| &all[stage]);
        let seam = &schedule.seam;
        let matching = |(index, &pattern): (usize, &Pattern)| {
            let wanted =
                Pattern::from_degrees(seam.iter().map(|&[near, far]| (near, 2 - pattern.degree(far))));
            let mut fixing = 1;
            for images in &schedule.symmetries {
                let image = Pattern::from_degrees(
                    seam.iter().zip(images).map(|(cell, &image)| (seam[image][0], wanted.degree(cell[0]))),
                );
                fixing += u32::from(image == wanted);
                if image < wanted {
                    return None;
                }
            }
            // With no loose ends, one half must be the whole circuit and the other nothing.
            let is_empty = |stage: &Stage, pattern: Pattern| stage.fresh && pattern == Pattern::default();
            if circuits == Circuits::One
                && pattern.pairs() == 0
                && is_empty(near, wanted) == is_empty(far, pattern)
            {
                return None;
            }
            let partner = near.patterns.binary_search(&wanted).ok()?;
            Some(Match {
                patterns: [partner as u32, index as u32],
                images: (schedule.symmetries.len() as u32 + 1) / fixing,
            })
        };
        let matches =
            far.patterns.par_iter().enumerate().with_min_len(1 << 12).filter_map(matching).collect();
        let mut seam = seam.clone();
        seam.sort_unstable_by_key(|slots| slots[1]);
        Self { stages, matches, seam }
    }

    /// The number of tours of each weight. `near` is the near half's last stage.
    pub fn count(&self, near: &Stage, layers: [&Layer; 2], weights: Weights) -> Census {
        let task = |matches: &[Match]| {
            let (mut room, mut sums) = (Room::default(), BTreeMap::new());
            for pair in matches {
                let [near_lanes, far_lanes] =
                    [0, 1].map(|half| layers[half].lanes(pair.patterns[half] as usize));
                for &lane in near_lanes {
                    for (near_digit, plane) in layers[0].planes.iter().enumerate() {
                        let Some(closings) =
                            self.closings(near.patterns[pair.patterns[0] as usize], lane, plane, &mut room)
                        else {
                            continue;
                        };
                        for other in far_lanes {
                            let digits: &mut Vec<u128> =
                                sums.entry(weights.add(lane.weight, other.weight)).or_default();
                            digits.resize(layers[0].planes.len() + layers[1].planes.len() + 2, 0);
                            for (far_digit, plane) in layers[1].planes.iter().enumerate() {
                                let products = closings.iter().zip(&plane[other.span()]);
                                let sum: u128 = products
                                    .map(|(&closing, &count)| u128::from(closing) * u128::from(count))
                                    .sum();
                                // Split at 64 bits, so that no number of such terms can overflow.
                                digits[near_digit + far_digit] +=
                                    u128::from(sum as u64) * u128::from(pair.images);
                                digits[near_digit + far_digit + 2] += (sum >> 64) * u128::from(pair.images);
                            }
                        }
                    }
                }
            }
            let value = |digits: Vec<u128>| {
                digits.into_iter().rev().fold(BigUint::ZERO, |value, digit| (value << 32) + digit)
            };
            sums.into_iter().map(|(weight, digits)| (weight, value(digits))).collect::<Census>()
        };
        self.matches.par_chunks(256).map(task).reduce(Census::new, |mut all, more| {
            more.into_iter().for_each(|(weight, count)| *all.entry(weight).or_default() += count);
            all
        })
    }

    /// For each pairing of the far half, how many of one near lane's partial tours close it, or
    /// `None` if there are none. With 32-bit digits and at most `MAX_PAIRS` pairs, a closing is
    /// below 2^60 and its sum of products with the far half below 2^122.
    fn closings<'a>(
        &self,
        pattern: Pattern,
        lane: Lane,
        plane: &[u32],
        room: &'a mut Room,
    ) -> Option<&'a [u64]> {
        let digits = &plane[lane.span()];
        digits.iter().any(|&digit| digit != 0).then_some(())?;
        let Room { counts, spare, closings, ends } = room;
        counts.clear();
        counts.extend(digits.iter().map(|&digit| u64::from(digit)));
        // Put the near half's ends in the far half's order, as in an insertion sort.
        ends.clear();
        let loose = self.seam.iter().filter(|slots| lane.pairs > 1 && pattern.degree(slots[0]) == 1);
        ends.extend(loose.map(|slots| pattern.end(slots[0])));
        for (to, &end) in (0..).zip(ends.iter()) {
            let from = to + ends[usize::from(to)..].iter().filter(|&&other| other < end).count() as u8;
            if from != to {
                spare.clear();
                spare.resize(digits.len(), 0);
                Operation::Renumber { from, to }.apply(lane.pairs, counts, spare);
                std::mem::swap(counts, spare);
            }
        }
        spare.resize(digits.len(), 0);
        closings.resize(digits.len(), 0);
        pairings::close(lane.pairs, counts, closings, spare);
        Some(closings)
    }
}

/// One thread's buffers.
#[derive(Default)]
struct Room {
    counts: Vec<u64>,
    spare: Vec<u64>,
    closings: Vec<u64>,
    ends: Vec<u8>,
}
