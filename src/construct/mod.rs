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
use crate::graph::follow;
use crate::tour::{Membership, Tour};

/// The tour that a construction has made, which must be one of the family's in every respect.
fn validated(family: &Family, circuits: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Tour {
    let tour = candidate(family, circuits);
    assert!(Membership::new(family).admits(&tour), "a construction went outside the {family}");
    tour
}

/// A tour of the family's board, piece and kind, which has yet to be held to its other requirements.
fn candidate(family: &Family, circuits: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Tour {
    Tour::new(family, circuits)
        .unwrap_or_else(|fault| panic!("a construction for the {family} went wrong: {fault}"))
}
