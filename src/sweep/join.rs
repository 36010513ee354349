//! Counts the ways in which a near profile's partial tours and a far profile's close into one circuit.
//!
//! That is the sum of u(a) v(b) over the pairings a and b that make one circuit together. If b pairs
//! end 0 with end p, then a and b do so just when the rest of b does with what is left of a once its
//! ends 0 and p are joined. Both methods here rest on that rule.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigUint;

use super::closing::Closer;
use super::pairings::{self, Operation, Reversal};
use super::rules::{Census, Weights};
use super::vector::{DIGIT_BITS, Vector};
use crate::graph::Weight;

/// Up to this many pairs, a table tells which pairings make one circuit.
const TABULATED: u8 = 5;

/// The index of a pairing, and one digit of its count.
type Entry = (usize, u64);

/// A sum for each weight, as digits that have not been carried.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<Weight, Vec<u128>>);

impl Tally {
    pub fn into_census(self) -> Census {
        let value =
            |sums: Vec<u128>| sums.into_iter().rfold(BigUint::ZERO, |value, sum| (value << DIGIT_BITS) + sum);
        self.0.into_iter().map(|(weight, sums)| (weight, value(sums))).collect()
    }
}

/// Adds to the digit at `place`, and carries only what does not fit.
#[inline]
fn add_at(sums: &mut Vec<u128>, mut place: usize, mut term: u128) {
    let mut overflows = term != 0;
    while overflows {
        sums.resize(sums.len().max(place + 1), 0);
        (sums[place], overflows) = sums[place].overflowing_add(term);
        (place, term) = (place + (u128::BITS / DIGIT_BITS) as usize, 1 << (u128::BITS % DIGIT_BITS));
    }
}

/// The vectors of a near profile and of the far one that it meets.
#[derive(Clone, Copy, Debug)]
pub struct Match<Vectors> {
    /// From the near half's numbering of the ends to the far half's.
    pub reversal: Reversal,
    pub near: Vectors,
    pub far: Vectors,
}

/// One plane of a near vector, with the far vectors that it meets.
struct Job<'a, Vectors> {
    vector: Vector<'a>,
    reversal: Reversal,
    place: usize,
    plane: &'a [u32],
    far: Vectors,
}

impl<'a, Vectors: Iterator<Item = Vector<'a>> + Clone> Job<'a, Vectors> {
    /// In the far half's numbering.
    #[inline]
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let image = self.reversal.images();
        // A zero is cheaper to keep than to test for, unless its index has to be worked out.
        let is_kept = |&(_, digit): &Entry| self.reversal.pairs <= TABULATED || digit != 0;
        entries(self.vector, self.plane).filter(is_kept).map(move |(index, digit)| (image(index), digit))
    }

    /// Adds what `tours` gives for each plane of each far vector.
    #[inline]
    fn settle(
        &self,
        weights: Weights,
        Tally(tally): &mut Tally,
        mut tours: impl FnMut(Vector, &[u32]) -> u128,
    ) {
        for far in self.far.clone() {
            let sums = tally.entry(weights.add(self.vector.weight, far.weight)).or_default();
            (self.place..)
                .zip(far.planes())
                .for_each(|(place, plane)| add_at(sums, place, tours(far, plane)));
        }
    }
}

/// How many vectors are closed side by side.
const LANES: usize = 8;

/// One thread's buffers. A sum of one plane's digits fits 64 bits, since it has far fewer than 2^38
/// entries; so a sum of products of two planes fits 128.
#[derive(Debug, Default)]
pub struct Joiner {
    /// The most bytes to spend on dense vectors.
    pub room: usize,
    one: Closer<1>,
    several: Closer<LANES>,
    lists: Vec<Vec<Entry>>,
}

impl Joiner {
    /// Adds the tours of some matches. It is quickest if those with as many pairs come together.
    #[inline]
    pub fn join<'a, Vectors: Iterator<Item = Vector<'a>> + Clone>(
        &mut self,
        matches: impl Iterator<Item = Match<Vectors>>,
        weights: Weights,
        tally: &mut Tally,
    ) {
        let (mut waiting, mut their_pairs) = (Vec::with_capacity(LANES), 0);
        for Match { reversal: reversal @ Reversal { pairs, .. }, near, far } in matches {
            let far_entries: usize = far.clone().map(|vector| vector.digits.len()).sum();
            for vector in near.filter(|_| far_entries > 0) {
                let is_by_closings = self.prefers_closings(pairs, vector.len, far_entries);
                for (place, plane) in vector.planes().enumerate() {
                    let job = Job { vector, reversal, place, plane, far: far.clone() };
                    if is_by_closings {
                        if pairs != their_pairs || waiting.len() == LANES {
                            self.by_closings(
                                std::mem::replace(&mut their_pairs, pairs),
                                &mut waiting,
                                weights,
                                tally,
                            );
                        }
                        waiting.push(job);
                    } else {
                        let mut list = self.lists.pop().unwrap_or_default();
                        list.extend(job.entries().filter(|&(_, digit)| digit != 0));
                        job.settle(weights, tally, |far, plane| {
                            self.by_lists(pairs, &list, entries(far, plane))
                        });
                        self.give_back(list);
                    }
                }
            }
        }
        self.by_closings(their_pairs, &mut waiting, weights, tally);
    }

    fn by_closings<'a, Vectors: Iterator<Item = Vector<'a>> + Clone>(
        &mut self,
        pairs: u8,
        jobs: &mut Vec<Job<'a, Vectors>>,
        weights: Weights,
        tally: &mut Tally,
    ) {
        if jobs.len() > 2 && Closer::<LANES>::bytes(pairs) <= self.room {
            self.several.close(pairs, jobs.iter().map(Job::entries));
            for (lane, job) in jobs.drain(..).enumerate() {
                job.settle(weights, tally, |far, plane| self.several.closed_by(lane, entries(far, plane)));
            }
        }
        for job in jobs.drain(..) {
            self.one.close(pairs, [job.entries()].into_iter());
            job.settle(weights, tally, |far, plane| self.one.closed_by(0, entries(far, plane)));
        }
    }

    fn give_back(&mut self, mut list: Vec<Entry>) {
        list.clear();
        self.lists.push(list);
    }

    /// Whether to use a [`Closer`], rather than try each entry against each.
    #[inline]
    fn prefers_closings(&self, pairs: u8, near_entries: usize, far_entries: usize) -> bool {
        let k = usize::from(pairs);
        let trials = near_entries.saturating_mul(far_entries + 2 * k * k.saturating_sub(TABULATED.into()));
        pairs <= 2 || (Closer::<1>::bytes(pairs) <= self.room && trials >= pairings::count(pairs) * k * k / 4)
    }

    /// The sum for two lists of entries, in which an index may come more than once.
    #[inline]
    fn by_lists(&mut self, pairs: u8, near: &[Entry], far: impl Iterator<Item = Entry>) -> u128 {
        let far = far.filter(|&(_, digit)| digit != 0);
        if pairs <= TABULATED {
            return by_table(pairs, near, far);
        }
        let mut sorted = self.lists.pop().unwrap_or_default();
        sorted.extend(far);
        sorted.sort_unstable_by_key(|&(index, _)| index);
        let sum = self.by_leading_pairs(pairs, near, &mut sorted);
        self.give_back(sorted);
        sum
    }

    /// The same where `far` is in order. It is used up.
    fn by_leading_pairs(&mut self, pairs: u8, near: &[Entry], mut far: &mut [Entry]) -> u128 {
        if near.is_empty() {
            return 0;
        } else if self.prefers_closings(pairs, near.len(), far.len()) {
            self.one.close(pairs, [near.iter().copied()].into_iter());
            return self.one.closed_by(0, far.iter().copied());
        } else if pairs <= TABULATED {
            return by_table(pairs, near, far.iter().copied());
        }
        let (len, mut joined, mut sum) =
            (pairings::count(pairs - 1), self.lists.pop().unwrap_or_default(), 0);
        while let Some(leading) = far.first().map(|&(index, _)| index / len) {
            let block;
            (block, far) = far.split_at_mut(far.partition_point(|&(index, _)| index < (leading + 1) * len));
            block.iter_mut().for_each(|(index, _)| *index -= leading * len);
            let map = Operation::Join(0, leading as u8 + 1).on(pairs);
            joined.clear();
            joined.extend(near.iter().filter_map(|&(index, digit)| Some((map.image(index)?, digit))));
            sum += self.by_leading_pairs(pairs - 1, &joined, block);
        }
        self.give_back(joined);
        sum
    }
}

#[inline]
fn entries(vector: Vector, plane: &[u32]) -> impl Iterator<Item = Entry> {
    plane.iter().enumerate().map(move |(place, &digit)| (vector.index(place), digit.into()))
}

#[inline]
fn by_table(pairs: u8, near: &[Entry], far: impl Iterator<Item = Entry>) -> u128 {
    let table = circuits(pairs);
    let closing = |row: &Row| {
        near.iter().map(|&(a, digit)| (row[a / 64 % row.len()] >> (a % 64) & 1) * digit).sum::<u64>()
    };
    far.map(|(b, digit)| u128::from(closing(&table[b])) * u128::from(digit)).sum()
}

/// A bit for each pairing.
type Row = [u64; pairings::count(TABULATED).next_power_of_two() / 64];

/// For each pairing, those that make one circuit with it.
#[inline]
fn circuits(pairs: u8) -> &'static [Row] {
    static TABLES: [OnceLock<Box<[Row]>>; TABULATED as usize + 1] = [const { OnceLock::new() }; _];
    let row = |b: usize| {
        let mut row = Row::default();
        let Some(len) = (pairs > 1).then(|| pairings::count(pairs - 1)) else { return row.map(|_| 1) };
        let (map, rest) = (Operation::Join(0, (b / len) as u8 + 1).on(pairs), &circuits(pairs - 1)[b % len]);
        for a in 0..pairings::count(pairs) {
            row[a / 64] |= map.image(a).map_or(0, |left| rest[left / 64] >> (left % 64) & 1) << (a % 64);
        }
        row
    };
    TABLES[usize::from(pairs)].get_or_init(|| (0..pairings::count(pairs)).map(row).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::sweep::pairings::tests::partners;

    fn is_one_circuit(pairs: u8, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|index| partners(pairs, index));
        let next = |&end: &u8| Some(b[usize::from(a[usize::from(end)])]).filter(|&end| end != 0);
        std::iter::successors(Some(0), next).count() == usize::from(pairs)
    }

    #[test]
    fn both_methods_count_single_circuits() {
        let mut random = Random::new(0);
        for pairs in [1, 2, 3, 4, 5, 6, 7, 11] {
            let mut list = || {
                Vec::from_iter((0..30).map(|_| (random.below(pairings::count(pairs)), random.word() >> 40)))
            };
            let (near, far) = (list(), list());
            let products =
                near.iter().flat_map(|&(a, u)| far.iter().map(move |&(b, v)| (a, b, u128::from(u * v))));
            let expected: u128 =
                products.filter(|&(a, b, _)| is_one_circuit(pairs, a, b)).map(|(.., uv)| uv).sum();
            let mut joiner = Joiner::default();
            assert!(expected > 0);
            assert_eq!(joiner.by_lists(pairs, &near, far.iter().copied()), expected);
            if pairs <= 7 {
                joiner.several.close(pairs, [far.clone(), near].into_iter().map(Vec::into_iter));
                assert_eq!(joiner.several.closed_by(1, far.into_iter()), expected);
            }
        }
    }

    #[test]
    fn a_tally_carries_past_128_bits() {
        let mut sums = Vec::new();
        (0..3).for_each(|_| add_at(&mut sums, 1, u128::MAX));
        assert_eq!(
            Tally([(0, sums)].into()).into_census()[&0],
            (BigUint::from(u128::MAX) * 3u8) << DIGIT_BITS
        );
    }
}
