//! Ways to make tours, rather than to list them all. Every tour made here is validated.

mod classic;
pub mod link;
pub mod magic;
pub mod solve;
pub mod squares_and_diamonds;
pub mod warnsdorff;

pub use classic::Classic;

use crate::board::Cell;
use crate::family::Family;
use crate::tour::{Tour, follow};

/// The tour that a construction has made.
fn validated(family: &Family, circuits: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Tour {
    Tour::new(family, circuits)
        .unwrap_or_else(|fault| panic!("a construction for the {family} went wrong: {fault}"))
}
