//! The pairings of 2k loose ends, and what an edge does to them.
//!
//! The ends are numbered from 0. A pairing's index is a number in mixed radix: the leading digit
//! is the partner of end 0, less one, and the rest is the index of the pairing of the other ends,
//! renumbered. So a vector is 2k-1 blocks, each a vector for k-1 pairs, and an operation on it is a
//! smaller operation on each block. Small ones are done from tables, which fit in the cache.

use std::ops::AddAssign;
use std::sync::OnceLock;

use super::profile::MAX_SLOTS;

const MAX_PAIRS: usize = MAX_SLOTS / 2;

/// An operation has a table if neither side has more pairs than this.
const TABULATED: u8 = 6;

/// A table's entry for a pairing that is dropped.
const DROPPED: u16 = u16::MAX;

/// The number of pairings of `2 * pairs` ends, (2k-1)!!.
#[inline]
pub const fn count(pairs: u8) -> usize {
    const COUNTS: [usize; MAX_PAIRS + 1] = {
        let (mut counts, mut k) = ([1; _], 1);
        while k <= MAX_PAIRS {
            counts[k] = counts[k - 1] * (2 * k - 1);
            k += 1;
        }
        counts
    };
    COUNTS[pairs as usize]
}

/// A map from pairings to pairings. Where two ends are named, the lesser is first. Its layout makes it
/// one word, which can be chosen and looked up with no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8, align(4))]
pub enum Operation {
    /// A new pair appears, with these numbers among the new ends.
    Insert(u8, u8),
    /// One end gets a new number, and the others close up round it.
    Renumber { from: u8, to: u8 },
    /// Two ends are joined, so that their partners become a pair. If they were a pair, that would
    /// close a circuit, and the pairing is dropped.
    Join(u8, u8),
}

/// An operation on a given number of pairs, as a map of indices.
#[derive(Debug)]
pub enum Map {
    Identity,
    Table(Table),
    /// The source's blocks have this length. Each has a map, unless it is dropped.
    Blocks(usize, Box<[Option<(&'static Map, Landing)>]>),
}

#[derive(Debug)]
pub struct Table {
    images: Box<[u16]>,
    /// The pairings that go to each target in turn. An insertion has none, since it misses most targets.
    sources: Box<[u16]>,
    /// How many go to each.
    fan_in: usize,
}

/// Where the image of a block goes.
#[derive(Clone, Debug)]
pub enum Landing {
    At(usize),
    /// Its own blocks, which have this length, go to these places.
    Scattered(usize, Box<[usize]>),
}

impl Operation {
    /// Nothing changes.
    pub const COPY: Self = Self::Renumber { from: 0, to: 0 };

    /// The operation on a source with so many pairs.
    #[inline(always)]
    pub fn on(self, pairs: u8) -> &'static Map {
        type Lazy = OnceLock<Box<Map>>;
        static MAPS: [OnceLock<Box<[Lazy]>>; MAX_PAIRS + 1] = [const { OnceLock::new() }; _];
        let (Self::Insert(a, b) | Self::Renumber { from: a, to: b } | Self::Join(a, b)) = self;
        let kind = usize::from(matches!(self, Self::Renumber { .. }))
            + 2 * usize::from(matches!(self, Self::Join(..)));
        let ends = 2 * usize::from(pairs) + 2;
        let maps =
            MAPS[usize::from(pairs)].get_or_init(|| (0..3 * ends * ends).map(|_| OnceLock::new()).collect());
        maps[(kind * ends + usize::from(a)) * ends + usize::from(b)].get_or_init(|| self.map(pairs).into())
    }

    #[cold]
    fn map(self, pairs: u8) -> Map {
        let (fan_in, most_pairs) = match self {
            Self::Renumber { from, to } if from == to || pairs == 1 => return Map::Identity,
            _ if pairs == 0 => return Map::Identity,
            Self::Insert(..) => (0, pairs + 1),
            Self::Renumber { .. } => (1, pairs),
            Self::Join(..) => (2 * usize::from(pairs) - 2, pairs),
        };
        let block =
            |partner| self.on_block(pairs, partner).map(|(inner, landing)| (inner.on(pairs - 1), landing));
        let map = Map::Blocks(count(pairs - 1), (1..2 * pairs).map(block).collect());
        if most_pairs > TABULATED {
            return map;
        }
        let mut images = Vec::with_capacity(count(pairs));
        map.each_image(0..count(pairs), |index, image| {
            images.resize(index, DROPPED);
            images.push(image as u16);
        });
        images.resize(count(pairs), DROPPED);
        let kept = || (0..).zip(&images).filter(|&(_, &image)| image != DROPPED && fan_in > 0);
        let (mut sources, mut filled) = (vec![0; kept().count()], vec![0u8; count(pairs)]);
        for (index, &image) in kept() {
            let filled = &mut filled[usize::from(image)];
            sources[usize::from(image) * fan_in + usize::from(*filled)] = index;
            *filled += 1;
        }
        Map::Table(Table { images: images.into(), sources: sources.into(), fan_in })
    }

    /// What becomes of the other ends when end 0 has this `partner`.
    fn on_block(self, pairs: u8, partner: u8) -> Option<(Self, Landing)> {
        let block = |partner: u8, pairs: u8| usize::from(partner - 1) * count(pairs);
        // An end's number once end 0 and its partner are gone.
        let within = |end: u8, partner: u8| end - 1 - u8::from(partner < end);
        let (inner, offset) = match self {
            Self::Insert(0, j) => (Self::COPY, block(j, pairs) + block(partner, pairs - 1)),
            Self::Insert(i, j) => {
                let past_i = partner + u8::from(partner >= i);
                let new = past_i + u8::from(past_i >= j);
                (Self::Insert(within(i, new), within(j, new)), block(new, pairs))
            }
            Self::Renumber { from, to } if from == partner => (Self::COPY, block(to.max(1), pairs - 1)),
            Self::Renumber { from, to } => {
                let closed_up = partner - u8::from(partner > from);
                let new = closed_up + u8::from(closed_up >= to);
                match (from, to) {
                    (0, _) => (Self::Insert(to.min(new), to.max(new)), 0),
                    // The pair of `from` comes to lead, and the pair that led comes second.
                    (_, 0) => {
                        let place = |other: u8| {
                            let leading = other + 1 + u8::from(other + 1 >= new);
                            block(leading, pairs - 1) + block(within(new, leading), pairs - 2)
                        };
                        let landing =
                            Landing::Scattered(count(pairs - 2), (1..2 * pairs - 2).map(place).collect());
                        return Some((Self::Renumber { from: within(from, partner), to }, landing));
                    }
                    _ => (
                        Self::Renumber { from: within(from, partner), to: within(to, new) },
                        block(new, pairs - 1),
                    ),
                }
            }
            Self::Join(0, j) if j == partner => return None,
            Self::Join(i, j) => {
                let closed_up = |end: u8| end - u8::from(end > i) - u8::from(end > j);
                // Where end 0's pair has a joined end, its free end stands in for the other joined one.
                let stand_in = |joined: u8, free: u8| Self::Renumber {
                    from: within(joined, partner),
                    to: closed_up(free),
                };
                match i {
                    0 => (stand_in(j, partner), 0),
                    _ if partner == i || partner == j => (stand_in(i + j - partner, 0), 0),
                    _ => (
                        Self::Join(within(i, partner), within(j, partner)),
                        block(closed_up(partner), pairs - 2),
                    ),
                }
            }
        };
        Some((inner, Landing::At(offset)))
    }
}

impl Map {
    /// Whether it is known to drop no pairing and to merge no two.
    #[inline]
    pub fn is_one_to_one(&self) -> bool {
        matches!(self, Self::Identity | Self::Table(Table { fan_in: ..=1, .. }))
    }

    /// The index of a pairing's image, unless it is dropped.
    #[inline]
    pub fn image(&self, index: usize) -> Option<usize> {
        match self {
            Self::Identity => Some(index),
            Self::Table(table) => table.image(index),
            Self::Blocks(length, blocks) => Self::image_in_block(&blocks[index / length], index % length),
        }
    }

    /// Visits the place and the image of each of some indices that is not dropped.
    #[inline(always)]
    pub fn each_image(&self, indices: impl Iterator<Item = usize>, mut visit: impl FnMut(usize, usize)) {
        let indices = indices.enumerate();
        match self {
            Self::Identity => indices.for_each(|(place, index)| visit(place, index)),
            Self::Table(table) => indices.for_each(|(place, index)| {
                table.image(index).into_iter().for_each(|image| visit(place, image))
            }),
            Self::Blocks(..) => indices.for_each(|(place, index)| {
                self.image(index).into_iter().for_each(|image| visit(place, image))
            }),
        }
    }

    fn image_in_block(block: &Option<(&Self, Landing)>, index: usize) -> Option<usize> {
        let (inner, landing) = block.as_ref()?;
        inner.image(index).map(|image| match landing {
            Landing::At(offset) => offset + image,
            Landing::Scattered(length, places) => places[image / length] + image % length,
        })
    }

    /// Adds the image of the vector `source` to the start of `target`. At most 2k-2 entries go to one.
    #[inline]
    pub fn add<T: Copy + Default + AddAssign>(&self, source: &[T], target: &mut [T]) {
        match self {
            Self::Identity => {
                target[..source.len()].iter_mut().zip(source).for_each(|(sum, &term)| *sum += term)
            }
            Self::Table(table) => table.add(source, target),
            Self::Blocks(..) => self.add_by_blocks(source, target),
        }
    }

    fn add_by_blocks<T: Copy + Default + AddAssign>(&self, source: &[T], target: &mut [T]) {
        let Self::Blocks(length, blocks) = self else { return };
        for (source, block) in source.chunks(*length).zip(blocks) {
            match block {
                None => {}
                Some((inner, Landing::At(offset))) => inner.add(source, &mut target[*offset..]),
                Some((inner, Landing::Scattered(length, places))) => {
                    let mut image = vec![T::default(); source.len()];
                    inner.add(source, &mut image);
                    for (piece, &place) in image.chunks(*length).zip(places) {
                        Self::Identity.add(piece, &mut target[place..]);
                    }
                }
            }
        }
    }
}

/// The renumbering of the ends in the reverse order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reversal {
    pub pairs: u8,
    /// Whether the last end is left out, and stays last.
    pub spares_last: bool,
}

impl Reversal {
    /// The map of indices.
    #[inline]
    pub fn images(self) -> impl Fn(usize) -> usize {
        static TABLES: [[OnceLock<Box<[u16]>>; 2]; TABULATED as usize + 1] =
            [const { [const { OnceLock::new() }; _] }; _];
        let tabulate = || (0..count(self.pairs)).map(|index| self.image(index) as u16).collect();
        let table = TABLES
            .get(usize::from(self.pairs))
            .map(|tables| &tables[usize::from(self.spares_last)].get_or_init(tabulate)[..]);
        move |index| table.map_or_else(|| self.image(index), |table| table[index].into())
    }

    /// It reverses the other pairs, and puts the leading one back.
    fn image(self, index: usize) -> usize {
        let Some(pairs @ 1..) = self.pairs.checked_sub(1) else { return 0 };
        let (partner, rest) = ((index / count(pairs)) as u8 + 1, index % count(pairs));
        let highest = 2 * pairs + 1 - u8::from(self.spares_last);
        let (insertion, spares_last) = match highest.checked_sub(partner) {
            Some(new) => (Operation::Insert(new, highest), self.spares_last),
            None => (Operation::Insert(highest, partner), false),
        };
        insertion
            .on(pairs)
            .image(Self { pairs, spares_last }.images()(rest))
            .expect("an insertion drops nothing")
    }
}

impl Table {
    #[inline]
    fn image(&self, index: usize) -> Option<usize> {
        (self.images[index] != DROPPED).then_some(self.images[index].into())
    }

    #[inline]
    fn add<T: Copy + AddAssign>(&self, source: &[T], target: &mut [T]) {
        match self.fan_in {
            0 => {
                self.images.iter().zip(source).for_each(|(&image, &term)| target[usize::from(image)] += term)
            }
            1 => self.gather::<T, 1>(source, target),
            2 => self.gather::<T, 2>(source, target),
            4 => self.gather::<T, 4>(source, target),
            6 => self.gather::<T, 6>(source, target),
            8 => self.gather::<T, 8>(source, target),
            _ => self.gather::<T, { 2 * TABULATED as usize - 2 }>(source, target),
        }
    }

    /// Each sum is made in a register, which is twice as quick as adding each term where it goes.
    #[inline]
    fn gather<T: Copy + AddAssign, const FAN_IN: usize>(&self, source: &[T], target: &mut [T]) {
        for (indices, sum) in self.sources.as_chunks::<FAN_IN>().0.iter().zip(target) {
            let mut total = *sum;
            indices.iter().for_each(|&index| total += source[usize::from(index)]);
            *sum = total;
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// The partner of each end, in the pairing with this index.
    pub fn partners(pairs: u8, mut index: usize) -> Vec<u8> {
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
        }
        let partner =
            |end: usize| (0..labels.len()).find(|&other| other != end && labels[other] == labels[end]);
        (0..labels.len()).map(|end| partner(end).map(|other| other as u8)).collect()
    }

    #[test]
    fn a_reversal_renumbers_the_ends() {
        for (pairs, spares_last) in (1..=9).flat_map(|pairs| [(pairs, false), (pairs, true)]) {
            let new = |end: u8| (2 * pairs - 1 - u8::from(spares_last)).checked_sub(end).unwrap_or(end);
            for index in (0..count(pairs)).step_by(count(pairs) / 100 + 1) {
                let [before, after] = [index, Reversal { pairs, spares_last }.images()(index)]
                    .map(|index| partners(pairs, index));
                assert!((0..).zip(before).all(|(end, partner)| after[usize::from(new(end))] == new(partner)));
            }
        }
    }

    #[test]
    fn operations_agree_with_labelled_ends() {
        for pairs in [2, 3, TABULATED, TABULATED + 1, 12] {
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
                    let index = (usize::from(a) * 7_919_000_003 + usize::from(b) * 104_729) % count(pairs);
                    let image = operation.on(pairs).image(index);
                    let made = image.map(|image| partners(new_pairs, image));
                    assert_eq!(
                        made,
                        slowly(operation, &partners(pairs, index)),
                        "{operation:?} on {pairs} pairs"
                    );
                    if pairs.max(new_pairs) <= TABULATED + 1 {
                        let (mut source, mut target) = (vec![0u8; count(pairs)], vec![0; count(new_pairs)]);
                        source[index] = 1;
                        operation.on(pairs).add(&source, &mut target);
                        assert_eq!(target.iter().position(|&sum| sum == 1), image);
                    }
                }
            }
        }
    }
}
