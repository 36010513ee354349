//! The counts of some consecutive profiles.
//!
//! Each profile has a *lane* for every weight that it occurs with, and a lane is a vector with a
//! count for each pairing. A lane takes only the room that its own counts need. The long lanes have
//! small counts, and mostly fit a byte each. Any other is written in base 2^32, as one vector for
//! each digit. Sums are made in 64 bits and then carried, so nothing can overflow.

use super::pairings::{self, Operation};
use crate::graph::Weight;

/// Vectors of digits, each with one for every count of a lane, and the least significant first.
#[derive(Clone, Copy, Debug)]
pub enum Digits<'a> {
    /// Just one vector.
    Small(&'a [u8]),
    Large(&'a [u32]),
}

/// One vector of counts.
#[derive(Clone, Copy, Debug)]
pub struct Lane<'a> {
    pub weight: Weight,
    pub pairs: u8,
    /// How many vectors `digits` has.
    depth: u16,
    digits: Digits<'a>,
}

impl<'a> Lane<'a> {
    /// The vectors of digits one by one.
    pub fn digits(self) -> impl Iterator<Item = Digits<'a>> {
        let length = pairings::count(self.pairs);
        (0..usize::from(self.depth)).map(move |place| match self.digits {
            Digits::Large(digits) => Digits::Large(&digits[place * length..][..length]),
            small => small,
        })
    }
}

/// The sums that will be one lane.
#[derive(Debug, Default)]
pub struct Accumulator {
    /// A vector for each digit in use, and then zeros.
    cells: Vec<u64>,
    used: usize,
}

impl Accumulator {
    /// Adds the image of `lane` under `operation`, which has `length` entries.
    #[inline]
    pub fn add(&mut self, operation: Operation, lane: Lane, length: usize) {
        self.used = self.used.max(usize::from(lane.depth) * length);
        if self.cells.len() < self.used {
            self.cells.resize(self.used, 0);
        }
        match lane.digits {
            Digits::Small(counts) => operation.apply(lane.pairs, counts, &mut self.cells),
            Digits::Large(digits) => operation.apply_to_each(lane.pairs, digits, &mut self.cells, length),
        }
    }
}

/// Where a lane's counts are.
#[derive(Clone, Copy, Debug)]
struct Place {
    start: usize,
    weight: Weight,
    pairs: u8,
    is_small: bool,
    depth: u16,
}

#[derive(Debug)]
pub struct Block {
    /// Profile `i` has `places[first_place[i]..first_place[i + 1]]`.
    first_place: Vec<u32>,
    places: Vec<Place>,
    small: Vec<u8>,
    large: Vec<u32>,
}

impl Block {
    /// A block with no profiles yet.
    pub fn new() -> Self {
        Self { first_place: vec![0], places: Vec::new(), small: Vec::new(), large: Vec::new() }
    }

    /// The one empty partial tour.
    pub fn start() -> Self {
        let place = Place { start: 0, weight: 0, pairs: 0, is_small: true, depth: 1 };
        Self { first_place: vec![0, 1], places: vec![place], small: vec![1], large: Vec::new() }
    }

    #[inline]
    pub fn lanes(&self, profile: usize) -> impl Iterator<Item = Lane<'_>> + Clone {
        let places = &self.places[self.first_place[profile] as usize..self.first_place[profile + 1] as usize];
        places.iter().map(|&Place { start, weight, pairs, is_small, depth }| {
            let span = start..start + usize::from(depth) * pairings::count(pairs);
            let digits =
                if is_small { Digits::Small(&self.small[span]) } else { Digits::Large(&self.large[span]) };
            Lane { weight, pairs, depth, digits }
        })
    }

    /// Gives the current profile one more lane, unless its counts are small and all zero, and clears `sums`.
    #[inline]
    pub fn push_lane(&mut self, weight: Weight, pairs: u8, sums: &mut Accumulator) {
        let (length, sums) = (pairings::count(pairs), &mut sums.cells[..std::mem::take(&mut sums.used)]);
        let bits = |sums: &[u64]| sums.iter().fold(0, |bits, sum| bits | sum);
        match (sums.len() == length).then(|| bits(sums)) {
            Some(0) => {}
            Some(..=0xff) => {
                self.places.push(Place { start: self.small.len(), weight, pairs, is_small: true, depth: 1 });
                self.small.extend(sums.iter_mut().map(|sum| std::mem::take(sum) as u8));
            }
            _ => {
                let (start, highest) = (self.large.len(), sums.len() - length);
                (0..highest).for_each(|entry| sums[entry + length] += sums[entry] >> 32);
                self.large.extend(sums.iter().map(|&sum| sum as u32));
                if bits(&sums[highest..]) >> 32 != 0 {
                    self.large.extend(sums[highest..].iter().map(|&sum| (sum >> 32) as u32));
                }
                sums.fill(0);
                let depth = ((self.large.len() - start) / length).try_into().expect("no board is so long");
                self.places.push(Place { start, weight, pairs, is_small: false, depth });
            }
        }
    }

    /// Moves on to the next profile.
    #[inline]
    pub fn end_profile(&mut self) {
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
