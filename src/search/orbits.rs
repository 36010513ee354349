//! The edges that a required symmetry makes a tour take all together or not at all.

use super::edges::{EdgeId, EdgeTable, holds};
use super::problem::Invariance;
use crate::graph::{orbit, sorted};

/// A partition of the edges into orbits. No tour can take an edge whose orbit has a pair of
/// vertices that is no edge; those edges are in orbit [`BARRED`], which is listed as empty.
#[derive(Debug)]
pub struct EdgeOrbits {
    orbit_of: Vec<usize>,
    orbits: Vec<Vec<EdgeId>>,
}

const BARRED: usize = 0;

impl EdgeOrbits {
    pub fn new(table: &EdgeTable, Invariance { generators, partners }: &Invariance) -> Self {
        let mut partition = Self { orbit_of: vec![usize::MAX; table.edges.len()], orbits: vec![Vec::new()] };
        for seed in 0..table.edges.len() as EdgeId {
            if partition.orbit_of[usize::from(seed)] != usize::MAX {
                continue;
            }
            let pairs = orbit([sorted(table.ends(seed))], |pair| {
                let partner = partners.as_ref().and_then(|partners| partners.get(&pair).copied());
                generators
                    .iter()
                    .map(move |generator| generator.permutation.apply_to_pair(pair))
                    .chain(partner)
            });
            let edges: Vec<EdgeId> = pairs.iter().filter_map(|&pair| table.find(pair)).collect();
            let is_partnered =
                partners.as_ref().is_none_or(|partners| pairs.iter().all(|pair| partners.contains_key(pair)));
            let number =
                if edges.len() == pairs.len() && is_partnered { partition.orbits.len() } else { BARRED };
            edges.iter().for_each(|&id| partition.orbit_of[usize::from(id)] = number);
            partition.orbits.extend((number != BARRED).then_some(edges));
        }
        partition
    }

    /// Whether every edge is an orbit by itself.
    pub fn are_single(&self) -> bool {
        self.count() == self.orbit_of.len()
    }

    /// How many orbits a tour can take.
    pub fn count(&self) -> usize {
        self.orbits.len() - 1
    }

    /// The edges that go with `id`, itself included, or none if it can never be taken.
    pub fn with(&self, id: EdgeId) -> &[EdgeId] {
        &self.orbits[self.orbit_of[usize::from(id)]]
    }

    /// Whether a permutation of the edges keeps each in its orbit, and so fixes every union of orbits.
    pub fn are_fixed_by(&self, image: &[EdgeId]) -> bool {
        self.orbit_of.iter().zip(image).all(|(&orbit, &image)| orbit == self.orbit_of[usize::from(image)])
    }

    /// Whether a set of edges is a union of orbits that can be taken.
    pub fn make_up(&self, edges: &[u64]) -> bool {
        let is_whole =
            |id: EdgeId| !self.with(id).is_empty() && self.with(id).iter().all(|&other| holds(edges, other));
        (0..self.orbit_of.len() as EdgeId).filter(|&id| holds(edges, id)).all(is_whole)
    }

    /// Whether a permutation of the edges takes each of these orbits into one of `other`, and barred
    /// edges to barred edges. Then each union of those is the image of a union of these.
    pub fn map_into(&self, other: &Self, image: &[EdgeId]) -> bool {
        let home = |id: EdgeId| other.orbit_of[usize::from(image[usize::from(id)])];
        self.orbits.iter().all(|orbit| orbit.array_windows().all(|&[a, b]| home(a) == home(b)))
            && (0..).zip(&self.orbit_of).all(|(id, &orbit)| orbit != BARRED || home(id) == BARRED)
    }
}
