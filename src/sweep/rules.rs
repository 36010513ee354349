//! What a sweep counts, and why it may stop.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::profile::Profile;
use crate::graph::Weight;

/// A count for each total weight that occurs.
pub type Census = BTreeMap<Weight, BigUint>;

pub fn add_census(sum: &mut Census, more: impl IntoIterator<Item = (Weight, BigUint)>) {
    more.into_iter().for_each(|(weight, count)| *sum.entry(weight).or_default() += count);
}

/// How many circuits may cover the vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Circuits {
    One,
    /// Then it does not matter how the loose ends are paired.
    Any,
}

/// How the weights of a tour's edges combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// They are all 0.
    Unused,
    Sum,
    Parity,
}

impl Weights {
    #[inline]
    pub fn add(self, a: Weight, b: Weight) -> Weight {
        if self == Self::Parity { (a + b) % 2 } else { a + b }
    }
}

/// What a state records beside its profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub circuits: Circuits,
    pub weights: Weights,
}

impl Rules {
    /// Whether the same steps give the same layer by both. Steps that suit unused weights have none.
    pub fn agree_with(self, other: Self) -> bool {
        self.circuits == other.circuits
            && (self.weights == other.weights || [self.weights, other.weights].contains(&Weights::Unused))
    }

    /// The number of pairs whose pairing is tracked.
    #[inline]
    pub fn pairs(self, profile: Profile) -> u8 {
        if self.circuits == Circuits::One { profile.ends() / 2 } else { 0 }
    }
}

/// Why a sweep was given up.
#[derive(Clone, Debug, PartialEq)]
pub enum Overrun {
    /// One step on a handful of profiles does not fit the memory.
    Memory,
    /// The frontier has more vertices than there are slots.
    Width,
    /// The scratch folder failed, for this reason.
    Scratch(String),
}
