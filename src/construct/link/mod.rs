//! Tours made by deleting some moves of a pseudotour and joining up the loose ends.

mod closing;
mod demands;
mod relink;
mod simple;

use std::collections::HashSet;
use std::ops::ControlFlow;

pub use closing::close;
pub(crate) use relink::Relinker;
use simple::Polygons;

use crate::board::Cell;
use crate::family::{Family, Kind, Subgroup};
use crate::tour::{Canonicaliser, Membership, Tour};
use crate::words::roughly;

/// Why a pseudotour was not linked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum LinkError {
    #[error("linking takes a pseudotour of up to {most} circuits, and this one has {0}", most = Linker::MAX_CIRCUITS)]
    TooManyCircuits(usize),
    #[error("the linkings have too many states to count")]
    TooManyToCount,
    #[error(
        "gave up after millions of dead ends in a row: there may be more linkings, and open ones are easier to find"
    )]
    GaveUp,
    #[error("there are about {} ways to delete two moves from each circuit, which is too many to try", roughly(*.0))]
    TooManyDeletions(f64),
}

/// A tour, and how it differs from what it was made from.
#[derive(Clone, Copy, Debug)]
pub struct Linking<'a> {
    /// The tour.
    pub tour: &'a Tour,
    /// The moves that it lacks.
    pub deleted: &'a [[Cell; 2]],
    /// The moves that it adds.
    pub inserted: &'a [[Cell; 2]],
    /// The cells of its linkage polygon, along which moves are deleted and inserted in turn.
    /// A double linking has none.
    pub polygon: &'a [Cell],
}

/// How many moves each circuit loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cuts {
    /// One: a simple linking.
    #[default]
    Simple = 1,
    /// Two: a double linking. With a required symmetry, they are deleted symmetrically.
    Double = 2,
}

/// Distinct tours, by a hash as long as an id's and more.
#[derive(Clone, Debug, Default)]
pub struct Seen(HashSet<[u8; 16]>);

impl Seen {
    fn insert(&mut self, canonical: &Tour) -> bool {
        let hash = blake3::hash(canonical.to_string().as_bytes());
        self.0.insert(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

/// The linkings of one pseudotour.
///
/// ```
/// use tourcat::Kind;
/// use tourcat::construct::Classic;
/// use tourcat::construct::link::{Cuts, Linker};
/// let (family, pseudotour) = Classic::Collini.pseudotour();
/// assert_eq!(Linker::new(&family.whole(Kind::Closed), &pseudotour, Cuts::Simple)?.count()?, 3776);
/// # Ok::<(), tourcat::construct::link::LinkError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Linker<'a> {
    family: &'a Family,
    pseudotour: &'a Tour,
    cuts: Cuts,
}

impl<'a> Linker<'a> {
    /// The most circuits that a pseudotour may have.
    pub const MAX_CIRCUITS: usize = 128;

    /// For the linkings that are in `family`, whose board and piece must be the pseudotour's and
    /// whose kind must be closed or open.
    pub fn new(family: &'a Family, pseudotour: &'a Tour, cuts: Cuts) -> Result<Self, LinkError> {
        assert!(
            family.kind() != Kind::Pseudo && pseudotour.kind() == Kind::Pseudo,
            "a pseudotour is linked into tours"
        );
        match pseudotour.circuits().len() {
            ..=Self::MAX_CIRCUITS => Ok(Self { family, pseudotour, cuts }),
            circuits => Err(LinkError::TooManyCircuits(circuits)),
        }
    }

    /// Visits each linking once, in a fixed order.
    pub fn visit<B>(
        &self,
        mut visit: impl FnMut(Linking) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, LinkError> {
        let membership = Membership::new(self.family);
        let admitted = |linking: Linking| {
            if membership.admits(linking.tour) { visit(linking) } else { ControlFlow::Continue(()) }
        };
        let shares_symmetry =
            |subgroup: &Subgroup| !subgroup.is_empty() && self.pseudotour.is_invariant(subgroup);
        let relinker = || Relinker::new(self.family, self.pseudotour, self.cuts);
        Ok(match self.cuts {
            _ if self.family.obstruction().is_some() => ControlFlow::Continue(()),
            Cuts::Double => relinker()?.visit(admitted),
            // Then the deleted moves are symmetric too, and there are far fewer such sets than polygons.
            Cuts::Simple
                if self.family.subgroups().iter().all(shares_symmetry)
                    && let Ok(relinker) = relinker() =>
            {
                relinker.visit(admitted)
            }
            Cuts::Simple => Polygons::new(self.family, self.pseudotour).visit(admitted)?,
        })
    }

    /// Visits the first linking of each distinct tour that is not among `seen`, and adds it there.
    pub fn visit_distinct<B>(
        &self,
        seen: &mut Seen,
        mut visit: impl FnMut(Linking) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, LinkError> {
        let mut canonicaliser = Canonicaliser::new(self.family);
        self.visit(|linking| {
            if seen.insert(canonicaliser.canonical(linking.tour)) {
                visit(linking)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// The number of linkings as diagrams, and of distinct tours among them.
    pub fn tally(&self) -> Result<(u64, usize), LinkError> {
        let (mut canonicaliser, mut seen, mut diagrams) =
            (Canonicaliser::new(self.family), Seen::default(), 0);
        let _: ControlFlow<!> = self.visit(|linking| {
            seen.insert(canonicaliser.canonical(linking.tour));
            diagrams += 1;
            ControlFlow::Continue(())
        })?;
        Ok((diagrams, seen.0.len()))
    }

    /// The number of linkings, as diagrams.
    pub fn count(&self) -> Result<u128, LinkError> {
        if self.cuts == Cuts::Simple
            && self.family.symmetric().is_none()
            && self.family.obstruction().is_none()
        {
            return Polygons::new(self.family, self.pseudotour).count();
        }
        let mut count = 0;
        let _: ControlFlow<!> = self.visit(|_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }
}

/// The moves along a polygon that begin at its even places, and those at its odd places.
fn alternate(polygon: &[Cell], closed: bool, moves: &mut [Vec<[Cell; 2]>; 2]) {
    moves.iter_mut().for_each(Vec::clear);
    let closing = closed.then(|| [polygon[polygon.len() - 1], polygon[0]]);
    polygon
        .array_windows()
        .copied()
        .chain(closing)
        .enumerate()
        .for_each(|(place, cells)| moves[place % 2].push(cells));
}
