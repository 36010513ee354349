//! The counts of a profile while it is worked on.
//!
//! A profile has a *vector* for every weight that it occurs with, which has a count for each pairing
//! of its loose ends. A *dense* vector lists every count in order. A *sparse* one lists those that are
//! not zero, with their indices. Counts are written in base 2^24, as one *plane* for each digit. That
//! leaves a byte of each word to make sums in before they are carried, so nothing can overflow.

use super::numbering::Numbering;
use super::pairings::{self, Map};
use crate::graph::Weight;

pub const DIGIT_BITS: u32 = 24;

/// A term adds at most 30 digits to one, so this many and the digit itself stay below 2^32.
const TERMS_BETWEEN_CARRIES: usize = 8;

/// A sum is made dense if its terms have as many entries as this share of its pairings.
const DENSE_SHARE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Vector<'a> {
    pub weight: Weight,
    /// The number of entries, which is not 0.
    pub len: usize,
    /// Those of a sparse vector, in no order. A dense one has none.
    pub indices: &'a [usize],
    /// The planes, with the least significant first.
    pub digits: &'a [u32],
}

impl<'a> Vector<'a> {
    #[inline]
    pub fn is_dense(self) -> bool {
        self.indices.is_empty()
    }

    #[inline]
    pub fn planes(self) -> impl Iterator<Item = &'a [u32]> + Clone {
        // Unlike `chunks`, this takes no division.
        let mut rest = self.digits;
        std::iter::from_fn(move || rest.split_off(..self.len))
    }

    /// The index of the pairing that has the entry at this place.
    #[inline]
    pub fn index(self, place: usize) -> usize {
        self.indices.get(place).copied().unwrap_or(place)
    }

    #[inline]
    pub fn is_zero_at(self, place: usize) -> bool {
        self.planes().all(|plane| plane[place] == 0)
    }
}

/// A vector that flows into a profile, with the weight that it arrives with.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub vector: Vector<'a>,
    pub map: &'static Map,
}

/// Where a vector ends in the tables of [`Vectors`].
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    weight: Weight,
    len: u32,
    indices: usize,
    digits: usize,
}

/// The vectors of some profiles, which are added one after another.
#[derive(Debug, Default)]
pub struct Vectors {
    /// Profile `i` has the vectors from `extents[first[i]]` to `extents[first[i + 1]]`.
    first: Vec<u32>,
    extents: Vec<Extent>,
    pub indices: Vec<usize>,
    pub digits: Vec<u32>,
}

impl Vectors {
    pub fn clear(&mut self) {
        self.first.clear();
        self.first.push(0);
        self.extents.clear();
        self.extents.push(Extent::default());
        self.indices.clear();
        self.digits.clear();
    }

    #[inline]
    pub fn of(&self, profile: usize) -> impl ExactSizeIterator<Item = Vector<'_>> + Clone {
        self.extents[self.first[profile] as usize..=self.first[profile + 1] as usize].array_windows().map(
            |[before, own]| Vector {
                weight: own.weight,
                len: own.len as usize,
                indices: &self.indices[before.indices..own.indices],
                digits: &self.digits[before.digits..own.digits],
            },
        )
    }

    /// Makes a vector of the indices and digits that have been added since the last.
    #[inline]
    pub fn end_vector(&mut self, weight: Weight, len: usize) {
        let len = len.try_into().expect("no memory holds so long a vector");
        self.extents.push(Extent { weight, len, indices: self.indices.len(), digits: self.digits.len() });
    }

    /// Moves on to the next profile.
    #[inline]
    pub fn end_profile(&mut self) {
        self.first.push(self.extents.len() as u32 - 1);
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.extents[..]) + size_of_val(&self.indices[..]) + size_of_val(&self.digits[..])
    }

    /// Gives the current profile the sum of `terms`, which have one weight, unless that is zero.
    #[inline]
    pub fn push_sum(&mut self, terms: &[Term], pairs: u8, numbering: &mut Numbering) {
        let (start, entries) = (self.digits.len(), terms.iter().map(|term| term.vector.len).sum());
        let len = match entries >= pairings::count(pairs) / DENSE_SHARE {
            true => self.add_densely(terms, pairings::count(pairs)),
            false => self.add_sparsely(terms, entries, numbering),
        };
        if self.digits.len() > start {
            self.end_vector(terms[0].vector.weight, len);
        }
    }

    #[inline]
    fn add_densely(&mut self, terms: &[Term], len: usize) -> usize {
        let start = self.digits.len();
        for terms in terms.chunks(TERMS_BETWEEN_CARRIES) {
            for &Term { vector, map } in terms {
                for (place, plane) in vector.planes().enumerate() {
                    let sums = self.plane(start + place * len, len);
                    if vector.is_dense() {
                        map.add(plane, sums);
                        continue;
                    }
                    for (&index, &digit) in vector.indices.iter().zip(plane) {
                        map.image(index).into_iter().for_each(|image| sums[image] += digit);
                    }
                }
            }
            self.carry(start, len);
        }
        len
    }

    /// The planes are first made with room for all the terms' `entries`, and then closed up.
    #[inline]
    fn add_sparsely(&mut self, terms: &[Term], entries: usize, numbering: &mut Numbering) -> usize {
        let start = self.digits.len();
        numbering.reset(entries);
        for terms in terms.chunks(TERMS_BETWEEN_CARRIES) {
            for &Term { vector, map } in terms {
                for (place, plane) in vector.planes().enumerate() {
                    let sums = self.plane(start + place * entries, entries);
                    for (place, &digit) in plane.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
                        if let Some(image) = map.image(vector.index(place)) {
                            sums[numbering.number(image as u64)] += digit;
                        }
                    }
                }
            }
            self.carry(start, entries);
        }
        let (len, mut from, mut to) = (numbering.words().len(), start + entries, start);
        to += len;
        while from < self.digits.len() {
            self.digits.copy_within(from..from + len, to);
            (from, to) = (from + entries, to + len);
        }
        self.digits.truncate(to);
        self.indices.extend(numbering.words().iter().map(|&index| index as usize));
        len
    }

    /// The plane that begins at `start`, which is added if it is not there yet.
    #[inline]
    fn plane(&mut self, start: usize, len: usize) -> &mut [u32] {
        if self.digits.len() == start {
            self.digits.resize(start + len, 0);
        }
        &mut self.digits[start..start + len]
    }

    /// Brings every digit of the last vector below the base, and drops its leading planes of zeros.
    #[inline]
    fn carry(&mut self, start: usize, len: usize) {
        let (mut plane, mut end) = (start, start);
        while plane < self.digits.len() {
            let bits = self.digits[plane..plane + len].iter().fold(0, |bits, digit| bits | digit);
            if bits >> DIGIT_BITS != 0 {
                self.plane(plane + len, len);
                let (digits, higher) = self.digits[plane..].split_at_mut(len);
                for (digit, higher) in digits.iter_mut().zip(higher) {
                    *higher += *digit >> DIGIT_BITS;
                    *digit &= (1 << DIGIT_BITS) - 1;
                }
            }
            plane += len;
            end = if bits == 0 { end } else { plane };
        }
        self.digits.truncate(end);
    }
}
