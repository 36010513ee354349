//! The independent parts of a count.
//!
//! A tour's *part* is how many of its edges at each vertex of the cut are the near half's. Those
//! degrees, read in the cut's order as the digits of a number in base 3, are the part's number.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::profile::{Slot, SlotSum};
use super::transition::{Step, Transition};
use crate::graph::Vertex;

/// The most vertices in a cut.
pub const MAX_CUT: usize = 10;

/// A part's number.
pub type Part = u32;

/// A symmetry that takes each part's tours to those of another.
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// The place in the cut of each of its vertices' images.
    pub places: Vec<usize>,
    pub swaps_halves: bool,
}

#[derive(Clone, Debug)]
pub struct Parts {
    pub cut: Vec<Vertex>,
    /// The near half's edges at the cut, each from the cut's vertex.
    pub near_edges: Vec<[Vertex; 2]>,
    /// The cut's slots in each half.
    slots: Vec<[Slot; 2]>,
    symmetries: Vec<Symmetry>,
}

/// The parts that begin with the same few digits. The approach can be made for one slice alone, in less
/// memory, at the price of taking its first steps again for the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    first: Part,
    /// How many digits are not fixed.
    free: u32,
}

impl Slice {
    pub fn parts(self) -> Range<Part> {
        self.first..self.first + 3u32.pow(self.free)
    }

    /// The slices with one more digit fixed, unless this is a single part.
    fn thirds(self) -> Option<[Self; 3]> {
        let free = self.free.checked_sub(1)?;
        Some([0, 1, 2].map(|digit| Self { first: self.first + digit * 3u32.pow(free), free }))
    }
}

impl Parts {
    pub fn new(
        cut: Vec<Vertex>,
        slots: Vec<[Slot; 2]>,
        near_edges: Vec<[Vertex; 2]>,
        symmetries: Vec<Symmetry>,
    ) -> Self {
        Self { cut, near_edges, slots, symmetries }
    }

    /// The slice of them all.
    pub fn whole(&self) -> Slice {
        Slice { first: 0, free: self.cut.len() as u32 }
    }

    /// What a digit at this place in the cut is worth.
    fn unit(&self, place: usize) -> Part {
        3u32.pow((self.cut.len() - 1 - place) as u32)
    }

    /// The near half's degrees at the cut, from its last vertex to its first.
    fn digits(&self, mut part: Part) -> impl Iterator<Item = u8> {
        (0..self.cut.len()).map(move |_| {
            let digit = part % 3;
            part /= 3;
            digit as u8
        })
    }

    /// The part of a half's profile, after the approach.
    pub fn numbering(&self, half: usize) -> SlotSum {
        let digits = [[0, 1, 2], [2, 1, 0]][half];
        SlotSum::new(
            self.slots
                .iter()
                .enumerate()
                .map(|(place, slots)| (slots[half], digits.map(|digit| digit * u64::from(self.unit(place))))),
        )
    }

    /// The parts that have as many tours as this one by symmetry, itself among them, in order.
    pub fn orbit(&self, part: Part) -> Vec<Part> {
        let image = |g: &Symmetry| {
            let digits = self.digits(part).map(|digit| if g.swaps_halves { 2 - digit } else { digit });
            digits
                .zip(g.places.iter().rev())
                .map(|(digit, &place)| Part::from(digit) * self.unit(place))
                .sum()
        };
        let mut orbit = Vec::from_iter(self.symmetries.iter().map(image).chain([part]));
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }

    /// The order of the group of symmetries.
    pub fn symmetries(&self) -> usize {
        self.symmetries.len().max(1)
    }

    /// A slice's share of the work, roughly: a loose end makes a part several times as large. The shares
    /// are sums of few powers of 2, so that every machine gets the same.
    pub fn share(&self, slice: Slice) -> f64 {
        self.digits(slice.first)
            .skip(slice.free as usize)
            .map(|digit| if digit == 1 { 0.5625 } else { 0.21875 })
            .product()
    }

    pub fn share_of(&self, parts: impl Iterator<Item = Part>) -> f64 {
        parts.map(|first| self.share(Slice { first, free: 0 })).sum()
    }

    /// All the parts, in order, in slices that are single parts or are not `too_large`.
    pub fn slices(&self, too_large: impl Fn(Slice) -> bool) -> Vec<Slice> {
        let (mut slices, mut waiting) = (Vec::new(), vec![self.whole()]);
        while let Some(slice) = waiting.pop() {
            match slice.thirds().filter(|_| too_large(slice)) {
                Some(thirds) => waiting.extend(thirds.into_iter().rev()),
                None => slices.push(slice),
            }
        }
        slices
    }

    /// The shard of each part, among so many. Small slices are dealt, the largest first, to the shard that
    /// has least. A part goes with the least of its orbit, which is the one that is counted.
    pub fn deal(&self, shards: u32) -> Vec<u32> {
        let leasts = Vec::from_iter(self.whole().parts().map(|part| self.orbit(part)[0]));
        let size = |slice: Slice| {
            (self.share_of(slice.parts().filter(|&part| leasts[part as usize] == part)) * 1e15) as u64
        };
        let mut slices = self.slices(|slice| self.share(slice) > 0.25 / f64::from(shards));
        slices.sort_by_cached_key(|&slice| Reverse(size(slice)));
        let (mut loads, mut dealt) =
            (BTreeSet::from_iter((0..shards).map(|shard| (0, shard))), vec![0; leasts.len()]);
        for slice in slices {
            let (load, shard) = loads.pop_first().expect("there is a shard");
            slice.parts().for_each(|part| dealt[part as usize] = shard);
            loads.insert((load + size(slice), shard));
        }
        leasts.into_iter().map(|least| dealt[least as usize]).collect()
    }

    /// Holds a half's approach, given as its steps and their transitions, to what can end in `slice`.
    pub fn confine(&self, slice: Slice, half: usize, steps: &[Step], transitions: &mut [Transition]) {
        for (digit, slots) in self.digits(slice.first).zip(self.slots.iter().rev()).skip(slice.free as usize)
        {
            let (slot, degree, mut to_come) = (slots[half], [digit, 2 - digit][half], 0);
            for (step, transition) in steps.iter().zip(&mut *transitions).rev() {
                transition.bounds.limit(slot, usize::from(degree).saturating_sub(to_come) as u8..=degree);
                // Before this, the slot was another vertex's.
                if step.retires && step.vertex.slot == slot {
                    break;
                }
                to_come += step.edges_at(slot);
            }
        }
    }
}
