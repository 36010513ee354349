//! Joins the two halves of a sweep at the seam.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::block::{Digits, Lane};
use super::degrees::Degrees;
use super::layer::Layer;
use super::pairings::{self, Operation};
use super::schedule::{Schedule, Slot};
use super::{Census, Circuits, Weights};

/// A profile of each half, by index, that together give every vertex of the seam two edges.
#[derive(Clone, Copy, Debug)]
struct Match {
    profiles: [usize; 2],
    /// How many matches it stands for, by symmetry.
    images: u32,
}

/// A thread takes on this many of the far half's profiles at a time.
const CHUNK: usize = 512;

/// The last stages of the two halves, the near one first.
#[derive(Debug)]
pub struct Meeting {
    pub stages: [usize; 2],
    /// Whether no vertex of a half has retired.
    fresh: [bool; 2],
    circuits: Circuits,
    /// The seam's slots in each half, in the order of the far half's.
    seam: Vec<[Slot; 2]>,
    /// For each symmetry, the near slot of the image of each vertex of `seam`.
    images: Vec<Vec<Slot>>,
}

impl Meeting {
    pub fn new(schedule: &Schedule, stages: [usize; 2], fresh: [bool; 2], circuits: Circuits) -> Self {
        let mut order: Vec<usize> = (0..schedule.seam.len()).collect();
        order.sort_unstable_by_key(|&vertex| schedule.seam[vertex][1]);
        let image =
            |images: &Vec<usize>| order.iter().map(|&vertex| schedule.seam[images[vertex]][0]).collect();
        let seam = order.iter().map(|&vertex| schedule.seam[vertex]).collect();
        Self { stages, fresh, circuits, seam, images: schedule.symmetries.iter().map(image).collect() }
    }

    /// Which of the profiles of each half have a match.
    pub fn needs(&self, profiles: [&[Degrees]; 2]) -> [Vec<Degrees>; 2] {
        let indices = (0..profiles[1].len()).into_par_iter().with_min_len(8 * CHUNK);
        let matches: Vec<Match> = indices.filter_map(|far| self.matching(profiles, far)).collect();
        [0, 1].map(|half| {
            let mut needed = vec![false; profiles[half].len()];
            matches.iter().for_each(|pair| needed[pair.profiles[half]] = true);
            profiles[half]
                .iter()
                .zip(needed)
                .filter_map(|(&profile, needed)| needed.then_some(profile))
                .collect()
        })
    }

    /// The match of one of the far half's profiles, unless it has none or an image stands for it.
    fn matching(&self, profiles: [&[Degrees]; 2], far: usize) -> Option<Match> {
        let profile = profiles[1][far];
        let degrees = || self.seam.iter().map(|&[_, far]| 2 - profile.degree(far));
        let wanted = Degrees::from_degrees(self.seam.iter().map(|&[near, _]| near).zip(degrees()));
        let mut fixing = 1;
        for slots in &self.images {
            let image = Degrees::from_degrees(slots.iter().copied().zip(degrees()));
            fixing += u32::from(image == wanted);
            if image < wanted {
                return None;
            }
        }
        // With no loose ends, one half must be the whole circuit and the other nothing.
        let is_empty = |half: usize, profile: Degrees| self.fresh[half] && profile == Degrees::default();
        if self.circuits == Circuits::One
            && !profile.has_ends()
            && is_empty(0, wanted) == is_empty(1, profile)
        {
            return None;
        }
        let near = profiles[0].binary_search(&wanted).ok()?;
        Some(Match { profiles: [near, far], images: (self.images.len() as u32 + 1) / fixing })
    }

    /// The number of tours of each weight.
    pub fn count(&self, layers: [&Layer; 2], weights: Weights) -> Census {
        let profiles = layers.map(Layer::profiles);
        let task = |buffers: &mut JoinBuffers, first: usize| {
            let mut totals: BTreeMap<_, Total> = BTreeMap::new();
            let chunk = first..profiles[1].len().min(first + CHUNK);
            for Match { profiles: [near, far], images } in
                chunk.filter_map(|far| self.matching(profiles, far))
            {
                for lane in layers[0].lanes(near) {
                    for (place, digits) in lane.digits().enumerate() {
                        let closings = self.closings(profiles[0][near], lane.pairs, digits, buffers);
                        for other in layers[1].lanes(far) {
                            let total = totals.entry(weights.add(lane.weight, other.weight)).or_default();
                            total.add(place, closings, other, images);
                        }
                    }
                }
            }
            totals.into_iter().map(|(weight, total)| (weight, total.value())).collect::<Census>()
        };
        let tasks = (0..profiles[1].len()).into_par_iter().step_by(CHUNK);
        tasks.map_init(JoinBuffers::default, task).reduce(Census::new, |mut all, more| {
            more.into_iter().for_each(|(weight, count)| *all.entry(weight).or_default() += count);
            all
        })
    }

    /// For each pairing of the far half, how many of one near lane's partial tours close it. With
    /// 32-bit digits and at most `MAX_PAIRS` pairs, a closing is below 2^60 and its sum of products
    /// with the far half below 2^122.
    fn closings<'a>(
        &self,
        profile: Degrees,
        pairs: u8,
        digits: Digits,
        buffers: &'a mut JoinBuffers,
    ) -> &'a [u64] {
        let (JoinBuffers { counts, spare, closings, ends }, length) = (buffers, pairings::count(pairs));
        counts.clear();
        match digits {
            Digits::Small(digits) => counts.extend(digits.iter().map(|&digit| u64::from(digit))),
            Digits::Large(digits) => counts.extend(digits.iter().map(|&digit| u64::from(digit))),
        }
        // Put the near half's ends in the far half's order, as in an insertion sort.
        ends.clear();
        let loose = self.seam.iter().filter(|slots| pairs > 1 && profile.degree(slots[0]) == 1);
        ends.extend(loose.map(|slots| profile.end(slots[0])));
        for (to, &end) in (0..).zip(ends.iter()) {
            let from = to + ends[usize::from(to)..].iter().filter(|&&other| other < end).count() as u8;
            if from != to {
                spare.clear();
                spare.resize(length, 0);
                Operation::Renumber { from, to }.apply(pairs, counts, spare);
                std::mem::swap(counts, spare);
            }
        }
        spare.resize(length, 0);
        closings.resize(length, 0);
        pairings::close(pairs, counts, closings, spare);
        closings
    }
}

/// A number in base 2^32 whose digits have not been carried.
#[derive(Default)]
struct Total(Vec<u128>);

impl Total {
    /// Adds `times` the scalar product of `lane` and `closings`, which are the digits at `place`.
    fn add(&mut self, place: usize, closings: &[u64], lane: Lane, times: u32) {
        fn product<T: Copy + Into<u128>>(closings: &[u64], digits: &[T]) -> u128 {
            closings.iter().zip(digits).map(|(&closing, &digit)| u128::from(closing) * digit.into()).sum()
        }
        for (place, digits) in (place..).zip(lane.digits()) {
            let sum = match digits {
                Digits::Small(digits) => product(closings, digits),
                Digits::Large(digits) => product(closings, digits),
            };
            self.0.resize(self.0.len().max(place + 3), 0);
            // Split at 64 bits, so that no number of such terms can overflow.
            self.0[place] += u128::from(sum as u64) * u128::from(times);
            self.0[place + 2] += (sum >> 64) * u128::from(times);
        }
    }

    fn value(self) -> BigUint {
        self.0.into_iter().rev().fold(BigUint::ZERO, |value, digit| (value << 32) + digit)
    }
}

/// One thread's buffers.
#[derive(Default)]
struct JoinBuffers {
    counts: Vec<u64>,
    spare: Vec<u64>,
    closings: Vec<u64>,
    ends: Vec<u8>,
}
