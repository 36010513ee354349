//! The degrees of the frontier's vertices, and how a step changes them.

use std::hint::select_unpredictable as select;

use super::pairings::Operation;
use super::schedule::{Arm, Slot, VertexStep};
use crate::graph::Weight;

/// A *profile* of degrees: how many edges each slot's vertex has so far, at two bits a slot.
/// Vertices with one are loose ends, numbered in the order of their slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Degrees(u64);

/// A set of them, in order.
pub type DegreeSet = std::sync::Arc<Vec<Degrees>>;

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

impl Degrees {
    /// Above every profile, since no degree is 3.
    pub const LIMIT: Self = Self(u64::MAX);

    pub fn from_degrees(degrees: impl Iterator<Item = (Slot, u8)>) -> Self {
        Self(degrees.map(|(slot, degree)| u64::from(degree) << (2 * slot)).sum())
    }

    #[inline]
    pub fn degree(self, slot: Slot) -> u8 {
        (self.0 >> (2 * slot) & 3) as u8
    }

    /// Half the number of loose ends.
    #[inline]
    pub fn pairs(self) -> u8 {
        (self.0 & LOW_BITS).count_ones() as u8 / 2
    }

    #[inline]
    pub fn has_ends(self) -> bool {
        self.0 & LOW_BITS != 0
    }

    /// The number of the loose end in `slot`.
    #[inline]
    pub fn end(self, slot: Slot) -> u8 {
        (self.0 & LOW_BITS & ((1 << (2 * slot)) - 1)).count_ones() as u8
    }
}

/// One way to take a step: the vertex's degree before it, and the edges that it adds.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// A profile allows the choice if it has `expected` under `mask`.
    mask: u64,
    expected: u64,
    /// Adding this to profiles keeps them in order.
    change: u64,
    /// The ends of the path of one or two edges that it adds.
    link: Option<[Slot; 2]>,
    pub weight: Weight,
}

impl Choice {
    pub fn all(step: &VertexStep) -> Vec<Self> {
        let arms = &step.arms;
        let singles = arms.iter().map(|&arm| vec![arm]);
        let doubles = (0..arms.len()).flat_map(|i| (0..i).map(move |j| vec![arms[j], arms[i]]));
        let required = |arms: &[Arm]| arms.iter().filter(|arm| arm.required).count();
        let taken = std::iter::once(Vec::new()).chain(singles).chain(doubles);
        taken
            .filter(|taken| required(taken) == required(arms))
            .filter_map(|taken| Self::new(step, &taken))
            .collect()
    }

    fn new(step: &VertexStep, taken: &[Arm]) -> Option<Self> {
        let at = |slot: Slot, bits: u64| bits << (2 * slot);
        let link = match *taken {
            [a] => Some([step.slot, a.slot]),
            [a, b] if a.slot == b.slot => return None,
            [a, b] => Some([a.slot, b.slot]),
            _ => None,
        };
        // A vertex has room for an edge if its high bit is clear, and for two if both are.
        let added = taken.len() as u64;
        let (own_mask, expected) = if step.retires { (3, 2 - added) } else { ([0, 2, 3][taken.len()], 0) };
        let own_change =
            if step.retires { at(step.slot, expected).wrapping_neg() } else { at(step.slot, added) };
        Some(Self {
            mask: taken.iter().fold(at(step.slot, own_mask), |mask, arm| mask | at(arm.slot, 2)),
            expected: at(step.slot, expected),
            change: taken.iter().fold(own_change, |change, arm| change.wrapping_add(at(arm.slot, 1))),
            link,
            weight: taken.iter().map(|arm| arm.weight).sum(),
        })
    }

    /// Whether the choice adds an edge.
    #[inline]
    pub fn moves(&self) -> bool {
        self.link.is_some()
    }

    #[inline]
    pub fn allows(&self, before: Degrees) -> bool {
        before.0 & self.mask == self.expected
    }

    #[inline]
    pub fn after(&self, before: Degrees) -> Degrees {
        Degrees(before.0.wrapping_add(self.change))
    }

    /// Whether `before` comes to less than `bound`. Unlike [`Self::after`], it keeps the order of
    /// the profiles that do not allow the choice too.
    #[inline]
    pub fn is_short_of(&self, before: Degrees, bound: Degrees) -> bool {
        let added = self.expected.wrapping_add(self.change);
        u128::from(before.0) + u128::from(added) < u128::from(bound.0) + u128::from(self.expected)
    }

    /// The profile that the choice takes to `after`, if there is one; and otherwise one that does
    /// not allow it, since a degree that goes below 0 becomes 2 or 3.
    #[inline]
    pub fn before(&self, after: Degrees) -> Degrees {
        Degrees(after.0.wrapping_sub(self.change))
    }

    /// What the choice does to the pairings of a profile that allows it.
    #[inline]
    pub fn operation(&self, before: Degrees) -> Operation {
        let Some([a, b]) = self.link else { return Operation::Copy };
        let (low, high) = (a.min(b), a.max(b));
        // Every outcome is made and one selected, since a branch on the degrees is often mispredicted.
        let (i, j) = (before.end(low), before.end(high));
        let [low_is_end, high_is_end] = [low, high].map(|slot| before.degree(slot) == 1);
        // The last two ends close the one circuit.
        let join = select(self.after(before).has_ends(), Operation::Join(i, j), Operation::Copy);
        select(
            low_is_end,
            select(high_is_end, join, Operation::Renumber { from: i, to: j.wrapping_sub(1) }),
            select(high_is_end, Operation::Renumber { from: j, to: i }, Operation::Insert(i, j + 1)),
        )
    }
}
