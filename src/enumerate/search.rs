//! A family as a problem for the search.

use std::ops::ControlFlow;

use super::anchors::anchors;
use crate::board::{Board, Cell, Group, Symmetry};
use crate::family::{Compiled, Family, Pattern, Subgroup, Symmetric};
use crate::graph::{Colours, sorted};
use crate::progress::Progress;
use crate::search::{self, Backtrack, Batch, Estimate, Find, Generator, Invariance, Problem, Shard, Tally};
use crate::tour::{Membership, Tour, crossing_partner};

/// A board that is larger than the search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the search takes up to {} cells, within a rectangle of {}, and this board has {cells}",
    Search::MAX_CELLS,
    Search::MAX_AREA
)]
pub struct TooManyCells {
    cells: usize,
}

/// Appends what is wanted of one distinct tour, in any orientation, to a batch. It also gets the
/// tour's number of diagrams.
pub(crate) type Collector<'a, T> = Box<dyn FnMut(&Tour, u64, &mut Vec<T>) + 'a>;

/// The search for one family's tours, or one shard of them.
#[derive(Debug)]
pub struct Search {
    family: Family,
    compiled: Compiled,
    backtrack: Backtrack,
    shard: Shard,
}

impl Search {
    /// The most cells that a searched board may have.
    pub const MAX_CELLS: usize = Backtrack::MAX_VERTICES;

    /// The most cells and holes together.
    pub const MAX_AREA: usize = 1 << 16;

    /// Whether a board is within those limits.
    pub fn fits(board: &Board) -> Result<(), TooManyCells> {
        let cells = board.cell_count();
        if cells <= Self::MAX_CELLS && board.size().area() <= Self::MAX_AREA {
            Ok(())
        } else {
            Err(TooManyCells { cells })
        }
    }

    /// The search for all of `family`.
    pub fn new(family: &Family) -> Result<Self, TooManyCells> {
        Self::fits(family.board())?;
        let subgroups = if family.obstruction().is_none() { family.subgroups() } else { Vec::new() };
        let copies = match family.symmetric() {
            None => 1,
            Some(Symmetric::Any | Symmetric::HalfTurn | Symmetric::Mirror) => 2,
            Some(Symmetric::QuarterTurn | Symmetric::Direct) => 4,
            Some(Symmetric::Octonary) => 8,
        };
        Ok(Self::assemble(family, &family.symmetries(), &subgroups, |problem, _| {
            problem.is_endless = family.pattern().is_none() && search::is_endless(&problem.graph, copies);
            // Moves that are fixed far ahead of the sweep may be a dead end that shows only when it gets
            // there. Without them the first diagrams found represent their orbits, and come at once.
            problem.anchors.retain(|_| !problem.is_endless);
        }))
    }

    /// The search for the diagrams of `family` that all of `subgroup` fixes. They are told apart under
    /// its normaliser.
    pub(crate) fn fixed_by(family: &Family, subgroup: &Group) -> Result<Self, TooManyCells> {
        Self::fits(family.board())?;
        Ok(Self::assemble(
            family,
            &family.symmetries().normaliser(subgroup),
            &[subgroup[1..].to_vec()],
            |_, _| {},
        ))
    }

    /// The search for the tours that have all the moves of one of `openings`, a list that the
    /// family's symmetries map onto itself. Symmetry is broken at the `anchors`.
    pub(super) fn with_openings(family: &Family, anchors: &[Cell], openings: &[Vec<[Cell; 2]>]) -> Self {
        Self::assemble(family, &family.symmetries(), &family.subgroups(), |problem, compiled| {
            let edges = |moves: &Vec<[Cell; 2]>| {
                moves.iter().map(|cells| cells.map(|cell| compiled.vertex(cell))).collect()
            };
            problem.anchors = anchors.iter().map(|&cell| compiled.vertex(cell)).collect();
            problem.openings = openings.iter().map(edges).collect();
        })
    }

    fn assemble(
        family: &Family,
        group: &Group,
        subgroups: &[Subgroup],
        adjust: impl FnOnce(&mut Problem, &Compiled),
    ) -> Self {
        let (compiled, colours) = (family.compile(), Colours::new(family));
        let partners = (family.pattern() == Some(Pattern::Crosspatch)).then(|| {
            let edge = |cells: [Cell; 2]| sorted(cells.map(|cell| compiled.vertex(cell)));
            let pairs = family.board().moves(family.piece()).map(|cells| [cells, crossing_partner(cells)]);
            let on_board =
                pairs.filter(|[_, partner]| partner.iter().all(|&cell| family.board().contains(cell)));
            on_board.map(|pair| pair.map(edge).into()).collect()
        });
        let generator = |&g: &Symmetry| Generator {
            permutation: compiled.permutation(g),
            pivot_counts: family.pivot_counts(g, &colours).collect(),
        };
        let invariance = |subgroup: &Subgroup| Invariance {
            generators: subgroup.iter().map(generator).collect(),
            partners: Option::clone(&partners),
        };
        let mut problem = Problem {
            graph: compiled.graph.clone(),
            group: group.iter().map(|&g| compiled.permutation(g)).collect(),
            invariances: subgroups.iter().map(invariance).collect(),
            anchors: anchors(family).into_iter().map(|cell| compiled.vertex(cell)).collect(),
            openings: vec![Vec::new()],
            is_endless: false,
        };
        adjust(&mut problem, &compiled);
        Self { family: family.clone(), backtrack: Backtrack::new(problem), compiled, shard: Shard::WHOLE }
    }

    /// Only one part of the search.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The family that is searched.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// Estimates this shard's size in a few hundredths of a second, usually within a factor of two.
    pub fn estimate(&self) -> Estimate {
        self.backtrack.estimate(self.shard)
    }

    /// Finds every tour, and keeps only the totals.
    pub fn count(&self, progress: &dyn Progress) -> Tally {
        if self.family.pattern() != Some(Pattern::Vandermonde) {
            return self.backtrack.count(self.shard, progress);
        }
        let mut tally = Tally::default();
        let _ = self.run::<()>(&|| Box::new(|_, _, _| {}), progress, &mut |batch| {
            tally += batch.tally;
            ControlFlow::Continue(())
        });
        tally
    }

    /// Hands `consume` the tours in batches, in an order that depends on the family and shard alone.
    /// Each has been held to all that the family requires.
    pub(crate) fn run<'a, T: Send + 'a>(
        &'a self,
        collector: &(dyn Fn() -> Collector<'a, T> + Sync),
        progress: &dyn Progress,
        consume: &mut dyn FnMut(&mut Batch<T>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (family, membership) = (&self.family, Membership::new(&self.family));
        let of_vertices = || -> Option<search::Collector<T>> {
            let (mut collect, mut tour, membership) = (collector(), Tour::blank(family), membership.clone());
            Some(Box::new(move |mut find: Find, items: &mut Vec<T>| {
                tour.clear();
                find.trace(|circuit| {
                    tour.push_circuit(circuit.iter().map(|&vertex| self.compiled.cell(vertex)))
                });
                let is_member = membership.admits(&tour);
                // Only how a symmetry permutes the circuits is not built into the search.
                assert!(
                    is_member || family.pattern() == Some(Pattern::Vandermonde),
                    "{tour} is not one of the {family}"
                );
                if is_member {
                    collect(&tour, find.orbit_size, items);
                }
                is_member
            }))
        };
        self.backtrack.run(self.shard, &of_vertices, progress, consume)
    }
}
