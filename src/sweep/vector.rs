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

    /// Each plane with the same one of `sums`, whose planes have `len` entries.
    #[inline(always)]
    fn planes_with(self, mut sums: &mut [u32], len: usize) -> impl Iterator<Item = (&'a [u32], &mut [u32])> {
        self.planes().zip(std::iter::from_fn(move || sums.split_off_mut(..len)))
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
    /// While sums are made, this ends with some zeros that are not yet in use.
    pub digits: Vec<u32>,
    carries: Vec<u32>,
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

    /// Makes a vector of the indices that have been added since the last, and of the digits up to `end`.
    #[inline]
    pub fn end_vector(&mut self, weight: Weight, len: usize, end: usize) {
        let len = len.try_into().expect("no memory holds so long a vector");
        self.extents.push(Extent { weight, len, indices: self.indices.len(), digits: end });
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
        let start = self.extents[self.extents.len() - 1].digits;
        let entries = terms.iter().map(|term| term.vector.len).sum();
        let mut sum = Sum {
            digits: &mut self.digits,
            carries: &mut self.carries,
            start,
            end: start,
            len: pairings::count(pairs),
        };
        if entries >= sum.len / DENSE_SHARE {
            sum.add_densely(terms);
        } else {
            sum.len = entries;
            sum.add_sparsely(terms, numbering, &mut self.indices);
        }
        let Sum { end, len, .. } = sum;
        if end > start {
            self.end_vector(terms[0].vector.weight, len, end);
        }
    }
}

/// The planes of a vector that is being made, which are followed by zeros or by nothing.
struct Sum<'a> {
    digits: &'a mut Vec<u32>,
    carries: &'a mut Vec<u32>,
    start: usize,
    end: usize,
    len: usize,
}

impl Sum<'_> {
    #[inline(never)]
    fn add_densely(&mut self, terms: &[Term]) {
        let len = self.len;
        self.add_all(terms, |Term { vector, map }, sums| match (vector.is_dense(), map) {
            // The planes lie alike in both, so they are added as one.
            (true, Map::Identity) => map.add(vector.digits, sums),
            (true, _) => vector.planes_with(sums, len).for_each(|(plane, sums)| map.add(plane, sums)),
            (false, _) => vector.planes_with(sums, len).for_each(|(plane, sums)| {
                map.each_image(vector.indices.iter().copied(), |place, image| sums[image] += plane[place])
            }),
        });
    }

    /// The planes are made with room for every entry of every term, and then closed up.
    #[inline(never)]
    fn add_sparsely(&mut self, terms: &[Term], numbering: &mut Numbering, indices: &mut Vec<usize>) {
        if let &[term @ Term { vector, map }] = terms
            && map.is_one_to_one()
            && !vector.is_dense()
        {
            indices.extend(vector.indices.iter().map(|&index| map.image(index).unwrap_or_default()));
            return self
                .add_all(&[term], |_, sums| sums[..vector.digits.len()].copy_from_slice(vector.digits));
        }
        numbering.reset(self.len);
        let len = self.len;
        self.add_all(terms, |Term { vector, map }, sums| {
            for (plane, sums) in vector.planes_with(sums, len) {
                map.each_image(
                    (0..vector.len).map(|place| vector.index(place)),
                    #[inline(always)]
                    |place, image| {
                        if plane[place] != 0 {
                            sums[numbering.number(image as u64)] += plane[place];
                        }
                    },
                )
            }
        });
        self.shorten(numbering.words().len());
        indices.extend(numbering.words().iter().map(|&index| index as usize));
    }

    /// `add` adds a term to the planes of the sum, which are at least as many.
    #[inline(always)]
    fn add_all(&mut self, terms: &[Term], mut add: impl FnMut(Term, &mut [u32])) {
        for terms in terms.chunks(TERMS_BETWEEN_CARRIES) {
            for &term in terms {
                let Vector { len, digits, .. } = term.vector;
                // Most have one plane, which spares the division.
                self.extend_to(
                    self.start + if digits.len() == len { self.len } else { digits.len() / len * self.len },
                );
                add(term, &mut self.digits[self.start..self.end]);
            }
            self.carry();
        }
    }

    /// Adds planes of zeros, if the sum ends before `end`.
    #[inline(always)]
    fn extend_to(&mut self, end: usize) {
        /// Most vectors are short, so zeros are written for many at once.
        const AHEAD: usize = 512;
        self.end = self.end.max(end);
        if self.digits.len() < self.end {
            self.digits.resize(self.end + AHEAD, 0);
        }
    }

    /// Brings every digit below the base, and drops any leading planes of zeros. All the planes are
    /// carried at once, which seldom makes a digit reach the base again.
    #[inline(always)]
    fn carry(&mut self) {
        let bits = |digits: &[u32]| digits.iter().fold(0, |bits, digit| bits | digit);
        while bits(&self.digits[self.start..self.end]) >> DIGIT_BITS != 0 {
            self.carries.clear();
            self.carries.extend(
                self.digits[self.start..self.end]
                    .iter_mut()
                    .map(|digit| std::mem::replace(digit, *digit & ((1 << DIGIT_BITS) - 1)) >> DIGIT_BITS),
            );
            self.extend_to(self.end + self.len);
            Map::Identity.add(self.carries, &mut self.digits[self.start + self.len..]);
        }
        while self.end > self.start && bits(&self.digits[self.end - self.len..self.end]) == 0 {
            self.end -= self.len;
        }
    }

    /// Closes the planes up, where only their first `len` entries are in use.
    #[inline]
    fn shorten(&mut self, len: usize) {
        let (mut from, mut to) = (self.start + self.len, self.start + len);
        if from < self.end {
            while from < self.end {
                self.digits.copy_within(from..from + len, to);
                (from, to) = (from + self.len, to + len);
            }
            self.digits[to..self.end].fill(0);
        }
        (self.end, self.len) = (to, len);
    }
}
