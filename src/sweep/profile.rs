//! The degrees of the frontier's vertices.

use std::ops::{BitAnd, BitOr, Not, RangeInclusive};

/// A place in the frontier, which a vertex has from its first edge until it retires.
pub type Slot = u8;

/// The frontier's degrees fit a word, at two bits each.
pub const MAX_SLOTS: usize = 32;

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A set of slots. Each has both its bits, so that the set is a mask for a [`Profile`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slots(u64);

impl Slots {
    #[inline]
    pub fn of(slot: Slot) -> Self {
        Self(3 << (2 * slot))
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize / 2
    }

    pub fn contains(self, slot: Slot) -> bool {
        self.includes(Self::of(slot))
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    pub fn iter(self) -> impl Iterator<Item = Slot> {
        let rest = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
        std::iter::successors(Some(self.0 & LOW_BITS), rest)
            .map_while(|bits| bits.lowest_one().map(|bit| bit as Slot / 2))
    }
}

impl FromIterator<Slot> for Slots {
    fn from_iter<All: IntoIterator<Item = Slot>>(slots: All) -> Self {
        slots.into_iter().fold(Self::default(), |set, slot| set | Self::of(slot))
    }
}

impl BitOr for Slots {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Slots {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Slots {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// How many edges each slot's vertex has so far. A vertex with one is a *loose end*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile(pub u64);

impl Profile {
    /// The profile in which only this slot has edges.
    #[inline]
    pub fn with(slot: Slot, degree: u8) -> Self {
        Self(u64::from(degree) << (2 * slot))
    }

    #[inline]
    pub fn degree(self, slot: Slot) -> u8 {
        (self.0 >> (2 * slot) & 3) as u8
    }

    #[inline]
    pub fn within(self, slots: Slots) -> Self {
        Self(self.0 & slots.0)
    }

    /// The number of loose ends.
    #[inline]
    pub fn ends(self) -> u8 {
        (self.0 & LOW_BITS).count_ones() as u8
    }

    #[inline]
    pub fn has_ends(self) -> bool {
        self.0 & LOW_BITS != 0
    }
}

/// The degrees that some slots may not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// A slot's low bit bars degree 1, and its high bit degree 2.
    barred: u64,
    /// A slot's low bit bars degree 0.
    nonzero: u64,
}

impl Bounds {
    /// Holds one more slot to these degrees.
    pub fn limit(&mut self, slot: Slot, degrees: RangeInclusive<u8>) {
        let bars = |degree: u8| u64::from(!degrees.contains(&degree));
        self.barred |= (bars(1) | bars(2) << 1) << (2 * slot);
        self.nonzero |= bars(0) << (2 * slot);
    }

    #[inline]
    pub fn allow(self, Profile(degrees): Profile) -> bool {
        (degrees & self.barred) | (self.nonzero & !(degrees | degrees >> 1)) == 0
    }
}

/// A function of profiles that is a sum of one term for each slot, tabulated for four slots at a time.
#[derive(Clone, Debug)]
pub struct SlotSum(Vec<[u64; 256]>);

impl SlotSum {
    /// From the terms of some slots, for degrees 0, 1 and 2.
    pub fn new(terms: impl Iterator<Item = (Slot, [u64; 3])>) -> Self {
        let mut tables = Vec::new();
        for (slot, [none, one, two]) in terms {
            let (table, shift) = (usize::from(slot / 4), 2 * (slot % 4));
            tables.resize(tables.len().max(table + 1), [0; 256]);
            for (byte, sum) in tables[table].iter_mut().enumerate() {
                *sum += [none, one, two, 0][byte >> shift & 3];
            }
        }
        Self(tables)
    }

    #[inline]
    pub fn of(&self, profile: Profile) -> u64 {
        self.0.iter().zip(profile.0.to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum()
    }
}
