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
use crate::tour::Tour;

/// The tour that a construction has made.
fn validated(family: &Family, circuits: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Tour {
    Tour::new(family, circuits)
        .unwrap_or_else(|fault| panic!("a construction for the {family} went wrong: {fault}"))
}

/// The cells from `start` along the moves that `links` gives each cell, until they end or return.
fn follow<T: Copy + PartialEq>(start: T, links: impl Fn(T) -> [Option<T>; 2]) -> impl Iterator<Item = T> {
    let next = move |&(before, at): &(Option<T>, T)| {
        let onward = links(at).into_iter().flatten().find(|&next| Some(next) != before);
        onward.filter(|&next| next != start).map(|next| (Some(at), next))
    };
    std::iter::successors(Some((None, start)), next).map(|(_, at)| at)
}
