//! Lists a family's tours, by the general search and by Jelliss's two methods.

mod anchors;
pub mod angles;
mod listing;
mod search;
pub mod slants;

pub use listing::Listing;
pub(crate) use listing::write_lines;
pub(crate) use search::Collector;
pub use search::{Search, TooManyCells};

pub use crate::search::{Estimate, Shard, ShardError, Tally};
