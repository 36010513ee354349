//! The places on the board that a required symmetry may have.
//!
//! Positions that a symmetry maps onto one another have the same tours, so only one of them is
//! searched, and a tour's leader is chosen among its diagrams in that position.

use super::bundles::Bundles;
use super::graph::{Graph, MoveId};
use super::leader::Group;
use crate::board::Symmetry;
use crate::family::{Colours, Subgroup};

/// One position of the required symmetry. A family that requires none has one.
#[derive(Debug)]
pub struct Position {
    pub bundles: Bundles,
    pub pivots: Vec<Pivots>,
    /// Symmetries that fix all these tours. If just one end is required, they may not be the family's.
    pub fixers: Vec<Symmetry>,
    /// The family's symmetries, by index, that keep the position but need not fix its tours.
    pub unsure: Vec<usize>,
    /// Those that take it to another.
    pub movers: Vec<usize>,
}

impl Position {
    /// One position for each of `subgroups` that may have tours that no earlier one has.
    pub fn all(graph: &Graph, group: &Group, subgroups: &[Subgroup]) -> Vec<Self> {
        let mut all: Vec<_> =
            subgroups.iter().map(|subgroup| (Bundles::new(graph, subgroup), subgroup)).collect();
        all.sort_by_key(|(bundles, _)| std::cmp::Reverse(bundles.count()));
        let mut kept: Vec<Self> = Vec::new();
        for (bundles, subgroup) in all {
            let covers =
                |finer: &Self| group.images.iter().any(|image| finer.bundles.map_into(&bundles, image));
            if !kept.iter().any(covers) {
                kept.push(Self::new(graph, group, bundles, subgroup));
            }
        }
        kept
    }

    fn new(graph: &Graph, group: &Group, bundles: Bundles, generators: &Subgroup) -> Self {
        let (mut fixers, mut unsure, mut movers) = (generators.clone(), Vec::new(), Vec::new());
        for (index, image) in group.images.iter().enumerate() {
            match bundles.map_into(&bundles, image) {
                true if bundles.are_fixed_by(image) => fixers.push(group.symmetries[index]),
                true => unsure.push(index),
                false => movers.push(index),
            }
        }
        let pivots = generators.iter().filter(|g| !g.is_identity()).map(|&g| Pivots::new(graph, g)).collect();
        Self { bundles, pivots, fixers, unsure, movers }
    }

    /// Whether a diagram with more symmetry than was asked stands for its tour: it may have an image
    /// in an `earlier` position, or one here that only a mover gives.
    pub fn owns(&self, earlier: &[Self], group: &Group, moves: &[u64]) -> bool {
        let is_earlier = |position: &Self| {
            (0..group.images.len()).any(|g| position.bundles.make_up(&group.image(g, moves)))
        };
        let is_rival =
            |&g: &usize| group.puts_ahead(g, moves) && self.bundles.make_up(&group.image(g, moves));
        !earlier.iter().any(is_earlier) && !self.movers.iter().any(is_rival)
    }
}

/// The moves whose cells one symmetry exchanges, and how many of them a tour may have.
#[derive(Debug)]
pub struct Pivots {
    moves: Vec<MoveId>,
    counts: Vec<usize>,
}

impl Pivots {
    fn new(graph: &Graph, g: Symmetry) -> Self {
        let family = &graph.family;
        let is_pivot = |&id: &MoveId| {
            let [a, b] = graph.moves[usize::from(id)].map(|end| graph.cell(end));
            g.apply(a) == b && g.apply(b) == a
        };
        Self {
            moves: (0..graph.moves.len() as MoveId).filter(is_pivot).collect(),
            counts: family.pivot_counts(g, &Colours::new(family.board(), family.piece())).collect(),
        }
    }

    /// Whether a tour can have those that are taken, and none but those that are possible besides.
    pub fn allow(&self, is_taken: impl Fn(MoveId) -> bool, is_possible: impl Fn(MoveId) -> bool) -> bool {
        let least = self.moves.iter().filter(|&&id| is_taken(id)).count();
        let most = self.moves.iter().filter(|&&id| is_taken(id) || is_possible(id)).count();
        self.counts.iter().any(|count| (least..=most).contains(count))
    }
}
