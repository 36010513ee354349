//! Numbered parts of a search.

use std::fmt;
use std::str::FromStr;

use crate::random::Random;

/// Part `I` of `N`, counted from 0 and written `I/N`. The parts are disjoint and about equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    parts: u32,
}

/// A shard that is misspelt or out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N, with N from 1 to {} and I from 0 to N-1, as in 0/8", Shard::MAX_PARTS)]
pub struct ShardError;

impl Shard {
    /// The most parts that a search may be cut into.
    pub const MAX_PARTS: u32 = 10_000;
    /// The only part of one.
    pub const WHOLE: Self = Self { index: 0, parts: 1 };

    /// Part `index` of `parts`.
    pub fn new(index: u32, parts: u32) -> Result<Self, ShardError> {
        if index < parts && parts <= Self::MAX_PARTS { Ok(Self { index, parts }) } else { Err(ShardError) }
    }

    /// Which part this is, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn parts(self) -> u32 {
        self.parts
    }

    /// Deals the units of work round the parts, starting each round at a random part so that no
    /// rhythm in their sizes favours one.
    pub(super) fn holds(self, unit: u64) -> bool {
        let parts = u64::from(self.parts);
        (unit + Random::new(unit / parts).word() % parts) % parts == u64::from(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.parts)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, parts) = text.split_once('/').ok_or(ShardError)?;
        let number = |text: &str| text.trim().parse().map_err(|_| ShardError);
        Self::new(number(index)?, number(parts)?)
    }
}
