//! What the search is asked.

use std::collections::BTreeMap;

use crate::graph::{Graph, Kind, Permutation, Vertex};

/// One tour from each orbit under `group`, of those of `graph` that have one of the `invariances`.
#[derive(Clone, Debug)]
pub struct Problem {
    pub graph: Graph,
    /// Automorphisms that keep the required ends and edges, and permute the invariances. The
    /// identity is first.
    pub group: Vec<Permutation>,
    pub invariances: Vec<Invariance>,
    /// Whole orbits of vertices, whose edges are decided first in order to break the symmetry.
    pub anchors: Vec<Vertex>,
    /// Sets of edges, no two in one tour, of which every tour sought has one. The group permutes them.
    pub openings: Vec<Vec<[Vertex; 2]>>,
    /// Whether it is too large to finish, so that breaking its symmetry early saves nothing.
    pub is_endless: bool,
}

/// A symmetry that a tour may be required to have. The default requires nothing.
#[derive(Clone, Debug, Default)]
pub struct Invariance {
    pub generators: Vec<Generator>,
    /// If this is given, a tour may have an edge only together with its partner. One that is not
    /// listed cannot be taken. Each has its lesser end first.
    pub partners: Option<BTreeMap<[Vertex; 2], [Vertex; 2]>>,
}

/// A permutation that must map the tour onto itself. It need not keep the graph's restrictions.
#[derive(Clone, Debug)]
pub struct Generator {
    pub permutation: Permutation,
    /// How many *pivots*, or edges whose ends it exchanges, such a tour may have.
    pub pivot_counts: Vec<usize>,
}

impl Problem {
    /// Every tour of a graph, with no symmetry.
    pub fn plain(graph: Graph) -> Self {
        Self {
            group: vec![graph.vertices().collect()],
            invariances: vec![Invariance::default()],
            anchors: Vec::new(),
            openings: vec![Vec::new()],
            is_endless: is_endless(&graph, 1),
            graph,
        }
    }
}

/// Whether no search of a graph's tours will ever be finished, if each is so many `copies` of one part.
///
/// It goes by Bethe's approximation to the number of 2-factors, in which a vertex of degree d
/// contributes (d - 1)(1 - 2/d)^(d/2 - 1), times the choices of ends. That overestimates the tours.
/// Sampling the search tree can miss them altogether where they are rare, and this cannot.
pub fn is_endless(graph: &Graph, copies: i32) -> bool {
    const ENDLESS: f64 = 1e19;
    let factor = |vertex: Vertex| {
        let degree = graph.neighbours(vertex).len().max(2) as f64;
        (degree - 1.0) * (1.0 - 2.0 / degree).powf(degree / 2.0 - 1.0)
    };
    let free_ends = if graph.kind == Kind::Open { 2 - graph.ends.len() as i32 } else { 0 };
    (graph.len() as f64).powi(free_ends) * graph.vertices().map(factor).product::<f64>()
        > ENDLESS.powi(copies)
}
