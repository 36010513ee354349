//! Counts the ways in which a near profile's partial tours and a far profile's close into one circuit.
//!
//! That is the sum of u(a) v(b) over the pairings a and b that make one circuit together. If b pairs
//! end 0 with end p, then a and b do so just when the rest of b does with what is left of a once its
//! ends 0 and p are joined. Both methods here rest on that rule.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigUint;

use super::pairings::{self, Operation};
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

/// One thread's buffers. A sum of one plane's digits fits 64 bits, since it has far fewer than 2^40
/// entries; so a sum of products of two planes fits 128.
#[derive(Debug, Default)]
pub struct Joiner {
    /// The most bytes to spend on dense vectors.
    pub room: usize,
    counts: Vec<u64>,
    closings: Vec<u64>,
    spare: Vec<u64>,
    lists: Vec<Vec<Entry>>,
}

impl Joiner {
    /// Adds the tours that some near and some far vectors make.
    #[inline]
    pub fn join<'a>(
        &mut self,
        pairs: u8,
        [near, far]: [impl Iterator<Item = Vector<'a>> + Clone; 2],
        weights: Weights,
        Tally(tally): &mut Tally,
    ) {
        let far_entries: usize = far.clone().map(|vector| vector.digits.len()).sum();
        for vector in near.filter(|_| far_entries > 0) {
            let is_by_closings = self.prefers_closings(pairs, vector.len, far_entries);
            for (place, plane) in vector.planes().enumerate() {
                let mut list = self.lists.pop().unwrap_or_default();
                match is_by_closings {
                    true => self.close(pairs, entries(vector, plane)),
                    false => list.extend(entries(vector, plane).filter(|&(_, digit)| digit != 0)),
                }
                for other in far.clone() {
                    let sums = tally.entry(weights.add(vector.weight, other.weight)).or_default();
                    for (place, plane) in (place..).zip(other.planes()) {
                        let sum = match is_by_closings {
                            true => self.closed_by(entries(other, plane)),
                            false => self.by_lists(pairs, &list, entries(other, plane)),
                        };
                        add_at(sums, place, sum);
                    }
                }
                self.give_back(list);
            }
        }
    }

    fn give_back(&mut self, mut list: Vec<Entry>) {
        list.clear();
        self.lists.push(list);
    }

    /// Whether to [`close`](Self::close) a vector, rather than try each entry against each.
    #[inline]
    fn prefers_closings(&self, pairs: u8, near_entries: usize, far_entries: usize) -> bool {
        let (len, pairs) = (pairings::count(pairs), usize::from(pairs));
        let trials =
            near_entries.saturating_mul(far_entries + 2 * pairs * pairs.saturating_sub(TABULATED.into()));
        pairs <= 2 || (len <= self.room / 20 && trials >= len * pairs * pairs / 2)
    }

    /// Finds, for every pairing, how many of some near partial tours it closes into one circuit.
    #[inline]
    fn close(&mut self, pairs: u8, near: impl Iterator<Item = Entry>) {
        let len = pairings::count(pairs);
        self.counts.clear();
        self.counts.resize(len, 0);
        near.for_each(|(index, digit)| self.counts[index] += digit);
        self.closings.resize(self.closings.len().max(len), 0);
        self.spare.resize(self.spare.len().max(len / 4), 0);
        close(pairs, &self.counts, &mut self.closings, &mut self.spare);
    }

    #[inline]
    fn closed_by(&self, far: impl Iterator<Item = Entry>) -> u128 {
        far.map(|(index, digit)| u128::from(self.closings[index]) * u128::from(digit)).sum()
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
            self.close(pairs, near.iter().copied());
            return self.closed_by(far.iter().copied());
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

/// Sets each entry of `closings` to the sum of `counts` over the pairings that make one circuit
/// with that entry's pairing. Pairings with the same leading digits share the work, which comes to
/// about k² additions for each.
fn close(pairs: u8, counts: &[u64], closings: &mut [u64], spare: &mut [u64]) {
    match pairs {
        ..=1 => closings[0] = counts[0],
        2 => closings[..3].copy_from_slice(&[
            counts[1] + counts[2],
            counts[0] + counts[2],
            counts[0] + counts[1],
        ]),
        3 => close_three(counts.first_chunk().expect("three pairs have 15 pairings"), closings),
        _ => {
            let len = pairings::count(pairs - 1);
            let (joined, spare) = spare.split_at_mut(len);
            for (partner, closings) in (1..2 * pairs).zip(closings.chunks_mut(len)) {
                joined.fill(0);
                Operation::Join(0, partner).on(pairs).add(counts, joined);
                close(pairs - 1, joined, closings, spare);
            }
        }
    }
}

/// Two pairings of six ends make one circuit if they have no pair in common.
#[inline]
fn close_three(counts: &[u64; 15], closings: &mut [u64]) {
    /// Each pairing's three pairs, numbered in the order 01, 02, …, 45.
    #[rustfmt::skip]
    const PAIRS: [[usize; 3]; 15] = [
        [0, 9, 14], [0, 10, 13], [0, 11, 12], [1, 6, 14], [1, 7, 13], [1, 8, 12], [2, 5, 14], [2, 7, 11],
        [2, 8, 10], [3, 5, 13], [3, 6, 11], [3, 8, 9], [4, 5, 12], [4, 6, 10], [4, 7, 9],
    ];
    let (all, mut with_pair) = (counts.iter().sum::<u64>(), [0; 15]);
    for (pairs, count) in PAIRS.iter().zip(counts) {
        pairs.iter().for_each(|&pair| with_pair[pair] += count);
    }
    // Only the pairing itself has more than one of its pairs.
    for ((closing, pairs), count) in closings[..15].iter_mut().zip(PAIRS).zip(counts) {
        *closing = all + 2 * count - pairs.iter().map(|&pair| with_pair[pair]).sum::<u64>();
    }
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
                joiner.close(pairs, near.into_iter());
                assert_eq!(joiner.closed_by(far.into_iter()), expected);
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
