//! Vectors indexed by the pairings of 2k loose ends, and what an edge does to them.
//!
//! The ends are numbered from 0. A pairing's index is a number in mixed radix: the leading digit
//! is the partner of end 0, less one, and the rest is the index of the pairing of the other ends,
//! renumbered. So a vector is 2k-1 blocks, each a vector for k-1 pairs, and every operation is a
//! few smaller operations on blocks. Small ones are done from tables, which fit in the cache.

use std::sync::OnceLock;

/// The most pairs that a vector may have; it then has 654,729,075 entries.
pub const MAX_PAIRS: u8 = 10;

/// Operations on up to this many pairs have a table.
const TABULATED: u8 = 5;

/// The number of pairings of `2 * pairs` ends, (2k-1)!!.
#[inline]
pub const fn count(pairs: u8) -> usize {
    const COUNTS: [usize; 17] = {
        let (mut counts, mut k) = ([1; 17], 1);
        while k < counts.len() {
            counts[k] = counts[k - 1] * (2 * k - 1);
            k += 1;
        }
        counts
    };
    COUNTS[pairs as usize]
}

/// A map from pairings to pairings. Where two ends are named, the lesser is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))] // So that it moves as one word.
pub enum Operation {
    /// Nothing changes.
    Copy,
    /// A new pair appears, with these numbers among the new ends.
    Insert(u8, u8),
    /// The reverse: it keeps only the pairings that have this pair, and removes it.
    Extract(u8, u8),
    /// One end gets a new number, and the others close up round it.
    Renumber { from: u8, to: u8 },
    /// Two ends are joined, so that their partners become a pair. If they were a pair, that would
    /// close a circuit, and the pairing is dropped.
    Join(u8, u8),
}

impl Operation {
    /// Adds the image of `source` to `target`. `pairs` is the number in the source, but for
    /// `Extract` the number in the target.
    #[inline]
    pub fn apply<T: Copy + Into<u64>>(self, pairs: u8, source: &[T], target: &mut [u64]) {
        if self.is_copy() {
            add(&source[..count(pairs)], target);
        } else if pairs <= TABULATED {
            add_by_table(self.table(pairs), source, target);
        } else {
            self.apply_by_blocks(pairs, source, target);
        }
    }

    /// The same for several vectors, one after another. Those of `targets` have `length` entries.
    #[inline]
    pub fn apply_to_each(self, pairs: u8, mut sources: &[u32], mut targets: &mut [u64], length: usize) {
        if self.is_copy() {
            return add(sources, targets);
        }
        let table = (pairs <= TABULATED).then(|| self.table(pairs));
        while let Some((source, target)) =
            sources.split_off(..count(pairs)).zip(targets.split_off_mut(..length))
        {
            match table {
                Some(table) => add_by_table(table, source, target),
                None => self.apply_by_blocks(pairs, source, target),
            }
        }
    }

    fn apply_by_blocks<T: Copy + Into<u64>>(self, pairs: u8, source: &[T], target: &mut [u64]) {
        self.split(pairs, &mut |part, pairs, from, to| part.apply(pairs, &source[from..], &mut target[to..]));
    }

    #[inline]
    fn is_copy(self) -> bool {
        match self {
            Self::Copy => true,
            Self::Renumber { from, to } => from == to,
            _ => false,
        }
    }

    /// Each source index with its target index.
    #[inline(always)]
    fn table(self, pairs: u8) -> &'static [(u16, u16)] {
        const ENDS: usize = 2 * TABULATED as usize + 2;
        type Tables = [[[[OnceLock<Box<[(u16, u16)]>>; ENDS]; ENDS]; 4]; TABULATED as usize + 1];
        static TABLES: Tables = [const { [const { [const { [const { OnceLock::new() }; _] }; _] }; _] }; _];
        let (kind, a, b) = match self {
            Self::Copy => unreachable!("a copy needs no table"),
            Self::Insert(a, b) => (0, a, b),
            Self::Extract(a, b) => (1, a, b),
            Self::Renumber { from, to } => (2, from, to),
            Self::Join(a, b) => (3, a, b),
        };
        TABLES[usize::from(pairs)][kind][usize::from(a)][usize::from(b)].get_or_init(|| {
            let mut table = Vec::new();
            self.split(pairs, &mut |part, pairs, from, to| {
                let shift = |(a, b): (u16, u16)| (a + from as u16, b + to as u16);
                match part.is_copy() {
                    true => table.extend((0..count(pairs) as u16).map(|index| shift((index, index)))),
                    false => table.extend(part.table(pairs).iter().copied().map(shift)),
                }
            });
            table.into()
        })
    }

    /// Visits the smaller operations that make up this one: each with its number of pairs, and its
    /// offsets in the source and the target.
    fn split(self, pairs: u8, part: &mut dyn FnMut(Self, u8, usize, usize)) {
        let fewer = pairs.saturating_sub(1);
        let block = |partner: u8, pairs: u8| usize::from(partner - 1) * count(pairs);
        // An end's number once end 0 and its partner are gone.
        let within = |end: u8, partner: u8| end - 1 - u8::from(partner < end);
        let ordered = |make: fn(u8, u8) -> Self, a: u8, b: u8| make(a.min(b), a.max(b));
        let partners = 1..2 * pairs;
        match self {
            Self::Copy => part(self, pairs, 0, 0),
            Self::Insert(0, j) => part(Self::Copy, pairs, 0, block(j, pairs)),
            Self::Insert(i, j) => partners.for_each(|old| {
                let past_i = old + u8::from(old >= i);
                let new = past_i + u8::from(past_i >= j);
                part(
                    Self::Insert(within(i, new), within(j, new)),
                    fewer,
                    block(old, fewer),
                    block(new, pairs),
                );
            }),
            Self::Extract(i, j) => {
                Self::Insert(i, j).split(pairs, &mut |insertion, pairs, from, to| match insertion {
                    Self::Insert(i, j) => part(Self::Extract(i, j), pairs, to, from),
                    copy => part(copy, pairs, to, from),
                })
            }
            Self::Renumber { from, to } => {
                let renumbered = |end: u8| {
                    let closed_up = end - u8::from(end > from);
                    closed_up + u8::from(closed_up >= to)
                };
                // The partner is that of end 0 or, if `from` becomes end 0, that of `from`.
                for partner in (0..2 * pairs).filter(|&end| end != if to == 0 { from } else { 0 }) {
                    let new = if partner == from { to } else { renumbered(partner) };
                    match (from, to) {
                        (0, _) => part(ordered(Self::Insert, to, new), fewer, block(partner, fewer), 0),
                        (_, 0) => part(ordered(Self::Extract, from, partner), fewer, 0, block(new, fewer)),
                        _ if partner == from => part(Self::Copy, fewer, block(from, fewer), block(to, fewer)),
                        _ => {
                            let inner = Self::Renumber { from: within(from, partner), to: within(to, new) };
                            part(inner, fewer, block(partner, fewer), block(new, fewer));
                        }
                    }
                }
            }
            Self::Join(i, j) => {
                let closed_up = |end: u8| end - u8::from(end > i) - u8::from(end > j);
                for partner in partners.filter(|&partner| (0, partner) != (i, j)) {
                    let source = block(partner, fewer);
                    // Where end 0's pair has a joined end, its free end stands in for the other one.
                    let stand_in = |joined: u8, free: u8| Self::Renumber {
                        from: within(joined, partner),
                        to: closed_up(free),
                    };
                    match i {
                        0 => part(stand_in(j, partner), fewer, source, 0),
                        _ if partner == i || partner == j => {
                            part(stand_in(i + j - partner, 0), fewer, source, 0)
                        }
                        _ => part(
                            Self::Join(within(i, partner), within(j, partner)),
                            fewer,
                            source,
                            block(closed_up(partner), fewer - 1),
                        ),
                    }
                }
            }
        }
    }
}

#[inline]
fn add<T: Copy + Into<u64>>(source: &[T], target: &mut [u64]) {
    target[..source.len()].iter_mut().zip(source).for_each(|(sum, &term)| *sum += term.into());
}

#[inline]
fn add_by_table<T: Copy + Into<u64>>(table: &[(u16, u16)], source: &[T], target: &mut [u64]) {
    table.iter().for_each(|&(from, to)| target[usize::from(to)] += source[usize::from(from)].into());
}

/// Sets each entry of `closings` to the sum of `counts` over the pairings that make one circuit
/// with that entry's pairing. It joins that pairing's pairs one at a time, so pairings with the
/// same leading digits share the work. `spare` must be as long as `counts`.
pub fn close(pairs: u8, counts: &[u64], closings: &mut [u64], spare: &mut [u64]) {
    if pairs <= 1 {
        closings[0] = counts[0];
    } else if pairs == 3 {
        let counts: &[u64; 15] = counts.first_chunk().expect("three pairs have 15 pairings");
        for (closing, others) in closings.iter_mut().zip(CIRCUITS_OF_THREE) {
            *closing = others.iter().map(|&other| counts[other]).sum();
        }
    } else {
        let block = count(pairs - 1);
        let (joined, spare) = spare.split_at_mut(block);
        for (partner, closings) in (1..2 * pairs).zip(closings.chunks_mut(block)) {
            joined.fill(0);
            Operation::Join(0, partner).apply(pairs, counts, joined);
            close(pairs - 1, joined, closings, spare);
        }
    }
}

/// For each pairing of six ends, the eight that close it into one circuit: those with no pair in
/// common with it.
const CIRCUITS_OF_THREE: [[usize; 8]; 15] = {
    const fn pairs(index: usize) -> u64 {
        let (mut free, mut pairs) = (0b11_1111u32, 0);
        let (digits, mut place) = ([index / 3, index % 3, 0], 0);
        while place < 3 {
            let first = free.trailing_zeros();
            free &= free - 1;
            let (mut later, mut skipped) = (free, 0);
            while skipped < digits[place] {
                (later, skipped) = (later & (later - 1), skipped + 1);
            }
            free ^= 1 << later.trailing_zeros();
            pairs |= 1 << (6 * first + later.trailing_zeros());
            place += 1;
        }
        pairs
    }
    let (mut table, mut filled, mut both) = ([[0; 8]; 15], [0; 15], 0);
    while both < 15 * 15 {
        let (one, other) = (both / 15, both % 15);
        if pairs(one) & pairs(other) == 0 {
            table[one][filled[one]] = other;
            filled[one] += 1;
        }
        both += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    /// The partner of each end, in the pairing with this index.
    fn unrank(pairs: u8, mut index: usize) -> Vec<u8> {
        let (mut free, mut partners): (Vec<u8>, _) =
            ((0..2 * pairs).collect(), vec![0; 2 * usize::from(pairs)]);
        for left in (0..pairs).rev() {
            let (a, b) = (free.remove(0), free.remove(index / count(left)));
            (partners[usize::from(a)], partners[usize::from(b)]) = (b, a);
            index %= count(left);
        }
        partners
    }

    /// The pairing that `operation` makes, worked out on labelled ends.
    fn slowly(operation: Operation, partners: &[u8]) -> Option<Vec<u8>> {
        let mut labels: Vec<u8> = (0..).zip(partners).map(|(end, &partner)| partner.min(end)).collect();
        match operation {
            Operation::Insert(i, j) => [i, j].into_iter().for_each(|end| labels.insert(end.into(), 99)),
            Operation::Renumber { from, to } => {
                let label = labels.remove(from.into());
                labels.insert(to.into(), label);
            }
            Operation::Join(i, j) => {
                let (b, a) = (labels.remove(j.into()), labels.remove(i.into()));
                *labels.iter_mut().find(|label| **label == a)? = b;
            }
            _ => unreachable!(),
        }
        let partner =
            |end: usize| (0..labels.len()).find(|&other| other != end && labels[other] == labels[end]);
        (0..labels.len()).map(|end| partner(end).map(|other| other as u8)).collect()
    }

    #[test]
    fn operations_agree_with_labelled_ends() {
        for pairs in [2, 3, TABULATED + 1] {
            let ends = 2 * pairs;
            for (a, b) in (0..ends).flat_map(|a| (0..ends).map(move |b| (a, b))) {
                let mut operations = vec![(Operation::Renumber { from: a, to: b }, pairs)];
                if a < b {
                    operations.extend([
                        (Operation::Join(a, b), pairs - 1),
                        (Operation::Insert(a, b + 2), pairs + 1),
                    ]);
                }
                for (operation, new_pairs) in operations {
                    let index = (usize::from(a) * 7919 + usize::from(b) * 104_729) % count(pairs);
                    let (mut source, mut target) = (vec![0u32; count(pairs)], vec![0; count(new_pairs)]);
                    source[index] = 1;
                    operation.apply(pairs, &source, &mut target);
                    let made = target.iter().position(|&sum| sum == 1).map(|index| unrank(new_pairs, index));
                    assert_eq!(
                        made,
                        slowly(operation, &unrank(pairs, index)),
                        "{operation:?} on {pairs} pairs"
                    );
                }
            }
        }
    }

    #[test]
    fn closings_count_single_circuits() {
        for pairs in 1..=4 {
            let all: Vec<Vec<u8>> = (0..count(pairs)).map(|index| unrank(pairs, index)).collect();
            let counts: Vec<u64> = (1..=all.len() as u64).map(|n| n * n).collect();
            let (mut closings, mut spare) = (vec![0; all.len()], vec![0; all.len()]);
            close(pairs, &counts, &mut closings, &mut spare);
            for (one, closing) in all.iter().zip(closings) {
                let one_circuit = |other: &[u8]| {
                    let next =
                        |&end: &u8| Some(other[usize::from(one[usize::from(end)])]).filter(|&end| end != 0);
                    std::iter::successors(Some(0), next).count() == usize::from(pairs)
                };
                assert_eq!(
                    closing,
                    all.iter()
                        .zip(&counts)
                        .filter(|(other, _)| one_circuit(other))
                        .map(|(_, n)| n)
                        .sum::<u64>()
                );
            }
        }
    }
}
