//! The moves that a required symmetry or pattern makes a tour take all together or not at all.

use super::graph::{Graph, MoveId, holds};
use crate::family::{Pattern, Subgroup};
use crate::tour::crossing_partner;

/// A partition of the moves into orbits, under one position of the required symmetry.
#[derive(Debug)]
pub struct Bundles {
    bundle_of: Vec<usize>,
    /// A bundle that no tour can take, because a move lacks its crossing partner, is empty.
    bundles: Vec<Vec<MoveId>>,
}

impl Bundles {
    /// The orbits of the subgroup with these `generators`.
    pub fn new(graph: &Graph, generators: &Subgroup) -> Self {
        let images: Vec<Vec<MoveId>> = generators.iter().map(|&g| graph.permutation(g)).collect();
        let crosspatch = graph.family.pattern() == Some(Pattern::Crosspatch);
        let partner = |id: MoveId| {
            let cells = crossing_partner(graph.moves[usize::from(id)].map(|vertex| graph.cell(vertex)));
            let exists = cells.iter().all(|&cell| graph.family.board().contains(cell));
            exists.then(|| graph.id(graph.vertex(cells[0]), graph.vertex(cells[1])))
        };
        let mut partition = Self { bundle_of: vec![usize::MAX; graph.moves.len()], bundles: Vec::new() };
        for seed in 0..graph.moves.len() as MoveId {
            let (mut bundle, mut reached) = (Vec::new(), vec![seed]);
            while let Some(id) = reached.pop() {
                if partition.bundle_of[usize::from(id)] == usize::MAX {
                    partition.bundle_of[usize::from(id)] = partition.bundles.len();
                    bundle.push(id);
                    reached.extend(images.iter().map(|image| image[usize::from(id)]));
                    reached.extend(crosspatch.then(|| partner(id)).flatten());
                }
            }
            if !bundle.is_empty() {
                let possible = !crosspatch || partner(seed).is_some();
                partition.bundles.push(if possible { bundle } else { Vec::new() });
            }
        }
        partition
    }

    /// Whether every move is free of the others.
    pub fn are_single(&self) -> bool {
        self.bundles.iter().all(|bundle| bundle.len() == 1)
    }

    /// The moves that go with `id`, itself included, or none if it can never be taken.
    pub fn with(&self, id: MoveId) -> &[MoveId] {
        &self.bundles[self.bundle_of[usize::from(id)]]
    }

    /// Whether a permutation of the moves keeps each in its bundle, and so fixes all these tours.
    pub fn are_fixed_by(&self, image: &[MoveId]) -> bool {
        self.bundle_of.iter().zip(image).all(|(&bundle, &image)| bundle == self.bundle_of[usize::from(image)])
    }

    /// Whether a set of moves is made of whole bundles.
    pub fn make_up(&self, moves: &[u64]) -> bool {
        self.bundles
            .iter()
            .all(|bundle| bundle.windows(2).all(|pair| holds(moves, pair[0]) == holds(moves, pair[1])))
    }

    /// How many bundles there are.
    pub fn count(&self) -> usize {
        self.bundles.len()
    }

    /// Whether a permutation of the moves takes each of these bundles into one of `other`.
    pub fn map_into(&self, other: &Self, image: &[MoveId]) -> bool {
        let home = |id: MoveId| other.bundle_of[usize::from(image[usize::from(id)])];
        self.bundles.iter().all(|bundle| bundle.windows(2).all(|pair| home(pair[0]) == home(pair[1])))
    }
}
