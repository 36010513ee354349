//! The counts of some consecutive patterns.
//!
//! Each pattern has a *lane* for every weight that it occurs with, and a lane is a vector with a
//! count for each pairing. A lane takes only the room that its own counts need. The long lanes have
//! small counts, and mostly fit a byte each. Any other is written in base 2^32, as one vector for
//! each digit. Sums are made in 64 bits and then carried, so nothing can overflow.

use super::pairings::{self, Operation};
use crate::count::graph::Weight;

type Small = u8;

/// One digit of every count in a lane.
#[derive(Clone, Copy, Debug)]
pub enum Digits<'a> {
    Small(&'a [Small]),
    Large(&'a [u32]),
}

/// One vector of counts, not all zero.
#[derive(Clone, Copy, Debug)]
pub struct Lane<'a> {
    pub weight: Weight,
    pub pairs: u8,
    /// The vector of each digit in turn, the least significant first.
    digits: Digits<'a>,
}

impl<'a> Lane<'a> {
    /// The vector of each digit, the least significant first.
    pub fn digits(self) -> impl Iterator<Item = Digits<'a>> {
        let (small, large) = match self.digits {
            Digits::Small(counts) => (Some(counts), &[][..]),
            Digits::Large(digits) => (None, digits),
        };
        small
            .map(Digits::Small)
            .into_iter()
            .chain(large.chunks(pairings::count(self.pairs)).map(Digits::Large))
    }
}

/// The sums that will be one lane.
#[derive(Debug, Default)]
pub struct Sums {
    /// A vector for each digit in use, and then zeros.
    cells: Vec<u64>,
    used: usize,
}

impl Sums {
    /// Adds the image of `lane` under `operation`, which has `length` entries.
    #[inline]
    pub fn add(&mut self, operation: Operation, lane: Lane, length: usize) {
        match lane.digits {
            Digits::Small(counts) => operation.apply(lane.pairs, counts, self.digit(0, length)),
            Digits::Large(mut digits) => {
                let mut start = 0;
                while let Some(digit) = digits.split_off(..pairings::count(lane.pairs)) {
                    operation.apply(lane.pairs, digit, self.digit(start, length));
                    start += length;
                }
            }
        }
    }

    #[inline]
    fn digit(&mut self, start: usize, length: usize) -> &mut [u64] {
        self.used = self.used.max(start + length);
        if self.cells.len() < self.used {
            self.cells.resize(self.used, 0);
        }
        &mut self.cells[start..start + length]
    }
}

/// Where a lane's counts are.
#[derive(Clone, Copy, Debug)]
struct Place {
    start: usize,
    weight: Weight,
    /// How many digits it has in `large`; none if it is in `small`.
    digits: u16,
    pairs: u8,
}

#[derive(Debug)]
pub struct Block {
    /// Pattern `i` has `places[first_place[i]..first_place[i + 1]]`.
    first_place: Vec<u32>,
    places: Vec<Place>,
    small: Vec<Small>,
    large: Vec<u32>,
}

impl Block {
    /// A block with no patterns yet.
    pub fn new() -> Self {
        Self { first_place: vec![0], places: Vec::new(), small: Vec::new(), large: Vec::new() }
    }

    /// The one empty partial tour.
    pub fn start() -> Self {
        let place = Place { start: 0, weight: 0, digits: 0, pairs: 0 };
        Self { first_place: vec![0, 1], places: vec![place], small: vec![1], large: Vec::new() }
    }

    #[inline]
    pub fn lanes(&self, pattern: usize) -> impl Iterator<Item = Lane<'_>> + Clone {
        let places = &self.places[self.first_place[pattern] as usize..self.first_place[pattern + 1] as usize];
        places.iter().map(|&Place { start, weight, digits, pairs }| {
            let digits = match (usize::from(digits), pairings::count(pairs)) {
                (0, length) => Digits::Small(&self.small[start..start + length]),
                (digits, length) => Digits::Large(&self.large[start..start + digits * length]),
            };
            Lane { weight, pairs, digits }
        })
    }

    /// Gives the current pattern one more lane, unless `sums` are all zero, and clears them.
    #[inline]
    pub fn push_lane(&mut self, weight: Weight, pairs: u8, sums: &mut Sums) {
        let (length, used) = (pairings::count(pairs), std::mem::take(&mut sums.used));
        let (lowest, higher) = sums.cells[..used].split_at_mut(length);
        let bits = |sums: &[u64]| sums.iter().fold(0, |bits, sum| bits | sum);
        match (bits(lowest), bits(higher)) {
            (0, 0) => {}
            (bits, 0) if bits <= Small::MAX.into() => {
                self.places.push(Place { start: self.small.len(), weight, digits: 0, pairs });
                self.small.extend(lowest.iter_mut().map(|sum| std::mem::take(sum) as Small));
            }
            _ => {
                let (start, mut digits, mut higher) = (self.large.len(), 0, higher);
                while !higher.is_empty() || bits(lowest) != 0 {
                    self.large.extend(lowest.iter().map(|&sum| sum as u32));
                    lowest.iter_mut().for_each(|sum| *sum >>= 32);
                    let next = higher.split_off_mut(..length).unwrap_or_default();
                    lowest.iter_mut().zip(next).for_each(|(carry, sum)| *carry += std::mem::take(sum));
                    digits += 1;
                }
                self.places.push(Place { start, weight, digits, pairs });
            }
        }
    }

    /// Moves on to the next pattern.
    #[inline]
    pub fn end_pattern(&mut self) {
        self.first_place.push(self.places.len() as u32);
    }

    /// The memory that the counts and their places take.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.first_place[..])
            + size_of_val(&self.places[..])
            + size_of_val(&self.small[..])
            + size_of_val(&self.large[..])
    }

    /// Moves the contents to a block of just their size, and keeps the room for the next.
    pub fn take(&mut self) -> Self {
        let Self { first_place, places, small, large } = self;
        let block = Self {
            first_place: first_place.clone(),
            places: places.clone(),
            small: small.clone(),
            large: large.clone(),
        };
        first_place.truncate(1);
        places.clear();
        small.clear();
        large.clear();
        block
    }
}
