//! The positions that a required symmetry may have, and which of them answers for each tour.
//!
//! The group permutes the positions, and those of one orbit have the same tours up to symmetry. So one
//! of each orbit is searched. A tour may have several positions. It is then reported from the first
//! that any of its images has, and by the greatest of its images in that position.

use super::edges::{EdgeId, EdgeTable};
use super::orbits::EdgeOrbits;
use super::problem::{Generator, Invariance, Problem};
use super::representative::EdgeGroup;
use crate::graph::Permutation;

/// One position of the required symmetry. A problem that requires none has one.
#[derive(Debug)]
pub struct Position {
    pub orbits: EdgeOrbits,
    pub pivots: Vec<Pivots>,
    /// Permutations that fix all its tours.
    pub fixers: Vec<Permutation>,
    /// The other members of the group that keep the position, by index. They permute its tours.
    pub normaliser: Vec<usize>,
    /// The members that take it to another position.
    pub movers: Vec<usize>,
    /// Whether its symmetry lies outside the group, because it does not keep the restrictions.
    pub is_foreign: bool,
}

impl Position {
    /// A position for each invariance that may have tours that no earlier one has.
    pub fn all(table: &EdgeTable, group: &EdgeGroup, problem: &Problem) -> Vec<Self> {
        let mut all: Vec<_> = problem
            .invariances
            .iter()
            .map(|invariance| (EdgeOrbits::new(table, invariance), invariance))
            .collect();
        all.sort_by_key(|(orbits, _)| std::cmp::Reverse(orbits.count()));
        let mut kept: Vec<Self> = Vec::new();
        for (orbits, invariance) in all {
            let covers =
                |finer: &Self| group.images.iter().any(|image| finer.orbits.map_into(&orbits, image));
            if !kept.iter().any(covers) {
                kept.push(Self::new(table, group, problem, orbits, invariance));
            }
        }
        kept
    }

    fn new(
        table: &EdgeTable,
        group: &EdgeGroup,
        problem: &Problem,
        orbits: EdgeOrbits,
        invariance: &Invariance,
    ) -> Self {
        let mut fixers: Vec<Permutation> =
            invariance.generators.iter().map(|g| g.permutation.clone()).collect();
        let is_foreign = fixers.iter().any(|g| !problem.group.contains(g));
        let (mut normaliser, mut movers) = (Vec::new(), Vec::new());
        for (index, image) in group.images.iter().enumerate() {
            match orbits.map_into(&orbits, image) {
                true if orbits.are_fixed_by(image) => fixers.push(problem.group[index].clone()),
                true => normaliser.push(index),
                false => movers.push(index),
            }
        }
        let pivots = invariance.generators.iter().map(|g| Pivots::new(table, g)).collect();
        Self { orbits, pivots, fixers, normaliser, movers, is_foreign }
    }

    /// Whether a tour of this position, which no member of the normaliser makes greater, is to be
    /// reported from here. It is not if one of its images has an `earlier` position, or if a mover
    /// makes a greater tour that has this position too.
    pub fn reports(&self, earlier: &[Self], group: &EdgeGroup, edges: &[u64]) -> bool {
        let is_earlier = |position: &Self| {
            (0..group.images.len()).any(|g| position.orbits.make_up(&group.image(g, edges)))
        };
        let is_greater =
            |&g: &usize| group.makes_greater(g, edges) && self.orbits.make_up(&group.image(g, edges));
        !earlier.iter().any(is_earlier) && !self.movers.iter().any(is_greater)
    }
}

/// The edges whose ends one symmetry exchanges, and how many of them a tour may have.
#[derive(Debug)]
pub struct Pivots {
    edges: Vec<EdgeId>,
    counts: Vec<usize>,
}

impl Pivots {
    fn new(table: &EdgeTable, Generator { permutation: g, pivot_counts }: &Generator) -> Self {
        let is_pivot = |&id: &EdgeId| {
            let [a, b] = table.ends(id);
            g.apply(a) == b && g.apply(b) == a
        };
        Self {
            edges: (0..table.edges.len() as EdgeId).filter(is_pivot).collect(),
            counts: pivot_counts.clone(),
        }
    }

    /// Whether a tour can have those that are taken, and none but those that are possible besides.
    pub fn allow(&self, is_taken: impl Fn(EdgeId) -> bool, is_possible: impl Fn(EdgeId) -> bool) -> bool {
        let least = self.edges.iter().filter(|&&id| is_taken(id)).count();
        let most = self.edges.iter().filter(|&&id| is_taken(id) || is_possible(id)).count();
        self.counts.iter().any(|count| (least..=most).contains(count))
    }
}
