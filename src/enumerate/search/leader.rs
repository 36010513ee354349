//! Keeps one diagram of each tour: its *leader*.
//!
//! Two diagrams are compared move by move in the order of ids, and the one that has the first move
//! in which they differ is ahead. A leader has no image that is ahead of it. A partial tour settles
//! most of these comparisons early; the symmetries that it leaves unsettled are its *ties*.

use super::graph::{Graph, MoveId, holds};
use crate::board::Symmetry;

/// A symmetry whose image agrees with the diagram on every move before `next`.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub symmetry: usize,
    next: MoveId,
    /// Whether the image competes with the diagram. If not, it matters only whether they are the same.
    is_rival: bool,
}

impl Tie {
    /// With an image that may be the leader.
    pub fn rival(symmetry: usize) -> Self {
        Self { symmetry, next: 0, is_rival: true }
    }

    /// With an image that is never ahead.
    pub fn bystander(symmetry: usize) -> Self {
        Self { symmetry, next: 0, is_rival: false }
    }
}

enum Standing {
    Ahead,
    Behind,
    Tied(Tie),
}

/// A family's symmetries, and what each does to the moves.
#[derive(Debug)]
pub struct Group {
    pub symmetries: Vec<Symmetry>,
    pub images: Vec<Vec<MoveId>>,
}

impl Group {
    pub fn new(graph: &Graph, symmetries: Vec<Symmetry>) -> Self {
        Self { images: symmetries.iter().map(|&g| graph.permutation(g)).collect(), symmetries }
    }

    /// The ties that remain once the `decided` moves are known, unless an image is ahead.
    pub fn narrow(&self, ties: &[Tie], moves: &[u64], decided: impl Fn(MoveId) -> bool) -> Option<Vec<Tie>> {
        let mut remaining = Vec::new();
        for &tie in ties {
            match self.compare(tie, moves, &decided) {
                Standing::Ahead => {}
                Standing::Behind => return None,
                Standing::Tied(tie) => remaining.push(tie),
            }
        }
        Some(remaining)
    }

    /// How many of `ties` fix a whole diagram, unless an image is ahead. That image's tie goes to
    /// the front, since it is likely to be ahead of the next diagram too.
    #[inline]
    pub fn fixing(&self, ties: &mut [Tie], moves: &[u64]) -> Option<usize> {
        let mut fixing = 0;
        for index in 0..ties.len() {
            match self.compare(ties[index], moves, &|_| true) {
                Standing::Ahead => {}
                Standing::Tied(_) => fixing += 1,
                Standing::Behind => {
                    ties.swap(index, index / 2);
                    ties.swap(index / 2, 0);
                    return None;
                }
            }
        }
        Some(fixing)
    }

    /// Whether the symmetry at `index` gives an image of a whole diagram that is ahead of it.
    pub fn puts_ahead(&self, index: usize, moves: &[u64]) -> bool {
        matches!(self.compare(Tie::rival(index), moves, &|_| true), Standing::Behind)
    }

    /// That image.
    pub fn image(&self, index: usize, moves: &[u64]) -> Vec<u64> {
        let word =
            |ids: &[MoveId]| ids.iter().rev().fold(0, |word, &id| word << 1 | u64::from(holds(moves, id)));
        self.images[index].chunks(64).map(word).collect()
    }

    #[inline]
    fn compare(&self, tie: Tie, moves: &[u64], decided: &impl Fn(MoveId) -> bool) -> Standing {
        let mut next = tie.next;
        for &image in &self.images[tie.symmetry][usize::from(next)..] {
            if !(decided(next) && decided(image)) {
                break;
            }
            let ours = holds(moves, next);
            if ours != holds(moves, image) {
                return if ours || !tie.is_rival { Standing::Ahead } else { Standing::Behind };
            }
            next += 1;
        }
        Standing::Tied(Tie { next, ..tie })
    }
}
