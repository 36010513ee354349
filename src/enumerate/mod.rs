//! The searches that list a family's tours. They know nothing of SQLite, files or terminals.

pub mod angles;
mod listing;
mod search;
mod shard;
pub mod slants;

use std::ops::AddAssign;

pub use listing::Listing;
pub(crate) use search::Encoder;
pub use search::{Estimate, Search, TooManyCells};
pub use shard::{Shard, ShardError};

/// A number of tours under both conventions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Tours that differ under the family's symmetries.
    pub distinct: u64,
    /// Sets of moves on the fixed board, undirected.
    pub diagrams: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.distinct += other.distinct;
        self.diagrams += other.diagrams;
    }
}
