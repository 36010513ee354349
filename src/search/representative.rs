//! Keeps one tour of each orbit: its *representative*.
//!
//! Sets of edges are ordered by their first difference: of two sets, the *greater* is the one that has
//! the least edge in which they differ. An orbit's representative is its greatest member. Edges are
//! decided roughly in order, so a partial tour settles most comparisons with its images early. The
//! symmetries that it leaves unsettled are its *ties*.

use super::edges::{EdgeId, EdgeTable, holds};
use crate::graph::Permutation;

/// A symmetry whose image agrees with the tour on every edge before `next`.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub symmetry: usize,
    next: EdgeId,
    /// Whether the image competes with the tour. If not, it matters only whether they are the same.
    is_rival: bool,
}

impl Tie {
    /// With an image that may be the representative.
    pub fn rival(symmetry: usize) -> Self {
        Self { symmetry, next: 0, is_rival: true }
    }

    /// With an image that does not compete.
    pub fn bystander(symmetry: usize) -> Self {
        Self { symmetry, next: 0, is_rival: false }
    }
}

/// How a tour compares with one of its images.
enum Standing {
    Greater,
    Less,
    Tied(Tie),
}

/// What each member of a group does to the edges.
#[derive(Debug)]
pub struct EdgeGroup {
    pub images: Vec<Vec<EdgeId>>,
}

impl EdgeGroup {
    pub fn new(table: &EdgeTable, group: &[Permutation]) -> Self {
        Self { images: group.iter().map(|g| table.images(g)).collect() }
    }

    /// The ties that remain once the `decided` edges are known, unless an image is greater.
    pub fn narrow(&self, ties: &[Tie], edges: &[u64], decided: impl Fn(EdgeId) -> bool) -> Option<Vec<Tie>> {
        let mut remaining = Vec::new();
        for &tie in ties {
            match self.compare(tie, edges, &decided) {
                Standing::Greater => {}
                Standing::Less => return None,
                Standing::Tied(tie) => remaining.push(tie),
            }
        }
        Some(remaining)
    }

    /// How many of `ties` fix a whole tour, unless an image is greater. That image's tie goes to
    /// the front, since it is likely to be greater than the next tour too.
    #[inline(always)]
    pub fn fixing(&self, ties: &mut [Tie], edges: &[u64]) -> Option<usize> {
        let mut fixing = 0;
        for index in 0..ties.len() {
            match self.compare(ties[index], edges, &|_| true) {
                Standing::Greater => {}
                Standing::Tied(_) => fixing += 1,
                Standing::Less => {
                    ties.swap(index, index / 2);
                    ties.swap(index / 2, 0);
                    return None;
                }
            }
        }
        Some(fixing)
    }

    /// Whether the symmetry at `index` gives an image of a whole tour that is greater than it.
    pub fn makes_greater(&self, index: usize, edges: &[u64]) -> bool {
        matches!(self.compare(Tie::rival(index), edges, &|_| true), Standing::Less)
    }

    /// That image.
    pub fn image(&self, index: usize, edges: &[u64]) -> Vec<u64> {
        let word =
            |ids: &[EdgeId]| ids.iter().rev().fold(0, |word, &id| word << 1 | u64::from(holds(edges, id)));
        self.images[index].chunks(64).map(word).collect()
    }

    #[inline]
    fn compare(&self, tie: Tie, edges: &[u64], decided: &impl Fn(EdgeId) -> bool) -> Standing {
        let mut next = tie.next;
        for &image in &self.images[tie.symmetry][usize::from(next)..] {
            if !(decided(next) && decided(image)) {
                break;
            }
            let ours = holds(edges, next);
            if ours != holds(edges, image) {
                return if ours || !tie.is_rival { Standing::Greater } else { Standing::Less };
            }
            next += 1;
        }
        Standing::Tied(Tie { next, ..tie })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each orbit of subsets of a hexagon's six edges, under its twelve symmetries, has one
    /// representative. They are the 13 bracelets of six beads in two colours.
    #[test]
    fn each_orbit_has_one_representative() {
        let turned = |by: EdgeId, sign: EdgeId| (0..6).map(|edge| (sign * edge + by) % 6).collect();
        let group = EdgeGroup { images: (0..6).flat_map(|by| [turned(by, 1), turned(by, 5)]).collect() };
        let ties: Vec<Tie> = (0..12).map(Tie::rival).collect();
        let orbit_size = |set: u64| {
            let stabiliser = group.fixing(&mut ties.clone(), &[set]);
            // Deciding just the first edges never loses a representative.
            assert!(
                stabiliser.is_none()
                    || (0..6).all(|known| group.narrow(&ties, &[set], |id| id < known).is_some())
            );
            stabiliser.map(|order| 12 / order)
        };
        let sizes: Vec<usize> = (0..64).filter_map(orbit_size).collect();
        assert_eq!((sizes.len(), sizes.iter().sum()), (13, 64));
    }
}
