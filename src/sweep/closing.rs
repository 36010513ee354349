//! Finds, for every pairing at once, how many of some partial tours it closes into one circuit.
//!
//! Pairings with the same leading digits share the work of [the rule](super::join), which comes to about
//! k² additions for each. Every vector takes the same additions, so several go through side by side.

use std::ops::AddAssign;

use super::pairings::{self, Operation};

/// One count from each of several vectors.
#[derive(Clone, Copy, Debug)]
struct Lanes<const LANES: usize>([u64; LANES]);

impl<const LANES: usize> Default for Lanes<LANES> {
    fn default() -> Self {
        Self([0; _])
    }
}

impl<const LANES: usize> AddAssign for Lanes<LANES> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += term);
    }
}

/// The buffers for so many vectors at a time.
#[derive(Debug, Default)]
pub struct Closer<const LANES: usize> {
    counts: Vec<Lanes<LANES>>,
    closings: Vec<Lanes<LANES>>,
    spare: Vec<Lanes<LANES>>,
}

impl<const LANES: usize> Closer<LANES> {
    /// The memory that it takes for so many pairs.
    pub fn bytes(pairs: u8) -> usize {
        pairings::count(pairs).saturating_mul(18 * LANES)
    }

    /// Takes up to `LANES` vectors, each as the indices and counts of its entries.
    #[inline]
    pub fn close(&mut self, pairs: u8, vectors: impl Iterator<Item: Iterator<Item = (usize, u64)>>) {
        let len = pairings::count(pairs);
        self.counts.clear();
        self.counts.resize(len, Lanes::default());
        for (lane, entries) in (0..LANES).zip(vectors) {
            entries.for_each(|(index, count)| self.counts[index].0[lane] += count);
        }
        self.closings.resize(self.closings.len().max(len), Lanes::default());
        self.spare.resize(self.spare.len().max(len / 4 + 1), Lanes::default());
        close(pairs, &self.counts, &mut self.closings, &mut self.spare);
    }

    /// The tours that the vector in one lane makes with some entries of the other half.
    #[inline]
    pub fn closed_by(&self, lane: usize, entries: impl Iterator<Item = (usize, u64)>) -> u128 {
        entries
            .map(|(index, count)| u128::from(self.closings[index].0[lane % LANES]) * u128::from(count))
            .sum()
    }
}

fn close<const LANES: usize>(
    pairs: u8,
    counts: &[Lanes<LANES>],
    closings: &mut [Lanes<LANES>],
    spare: &mut [Lanes<LANES>],
) {
    match pairs {
        ..=1 => closings[0] = counts[0],
        3 => close_three(counts.first_chunk().expect("three pairs have 15 pairings"), closings),
        _ => {
            let len = pairings::count(pairs - 1);
            let (joined, spare) = spare.split_at_mut(len);
            for (partner, closings) in (1..2 * pairs).zip(closings.chunks_mut(len)) {
                joined.fill(Lanes::default());
                Operation::Join(0, partner).on(pairs).add(counts, joined);
                close(pairs - 1, joined, closings, spare);
            }
        }
    }
}

/// Two pairings of six ends make one circuit if they have no pair in common.
#[inline]
fn close_three<const LANES: usize>(counts: &[Lanes<LANES>; 15], closings: &mut [Lanes<LANES>]) {
    /// Each pairing's three pairs, numbered in the order 01, 02, …, 45.
    #[rustfmt::skip]
    const PAIRS: [[usize; 3]; 15] = [
        [0, 9, 14], [0, 10, 13], [0, 11, 12], [1, 6, 14], [1, 7, 13], [1, 8, 12], [2, 5, 14], [2, 7, 11],
        [2, 8, 10], [3, 5, 13], [3, 6, 11], [3, 8, 9], [4, 5, 12], [4, 6, 10], [4, 7, 9],
    ];
    let (mut all, mut with_pair) = (Lanes::default(), [Lanes::default(); 15]);
    for (pairs, &count) in PAIRS.iter().zip(counts) {
        all += count;
        pairs.iter().for_each(|&pair| with_pair[pair] += count);
    }
    // Only the pairing itself has more than one of its pairs.
    for ((closing, [a, b, c]), count) in closings[..15].iter_mut().zip(PAIRS).zip(counts) {
        closing.0 = std::array::from_fn(|lane| {
            all.0[lane] + 2 * count.0[lane]
                - with_pair[a].0[lane]
                - with_pair[b].0[lane]
                - with_pair[c].0[lane]
        });
    }
}
