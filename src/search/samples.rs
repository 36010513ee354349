//! Small problems for the unit tests.

use super::problem::{Generator, Invariance, Problem};
use crate::graph::{Arc, Graph, Kind, Permutation, Vertex};

/// The generalised Petersen graph GP(n, k), and the turn of it by one place.
pub fn petersen(n: Vertex, k: Vertex, kind: Kind) -> (Graph, Permutation) {
    let edges = (0..n)
        .flat_map(|i| [[2 * i, 2 * i + 1], [2 * i, 2 * ((i + 1) % n)], [2 * i + 1, 2 * ((i + k) % n) + 1]]);
    let arcs = edges.map(|[from, to]| (from, Arc { to, weight: 0, is_required: false }));
    let mut graph = Graph::from_edges((0..2 * n).map(|vertex| vertex / 2).collect(), arcs);
    graph.kind = kind;
    (graph, (0..2 * n).map(|vertex| (vertex + 2) % (2 * n)).collect())
}

/// Some of each kind: with no symmetry, up to rotation, and with a required half turn.
pub fn problems() -> impl Iterator<Item = Problem> {
    let sorts = Kind::ALL.iter().flat_map(|&kind| [(12, 5, kind), (14, 3, kind), (18, 2, kind)]);
    sorts.flat_map(|(n, k, kind)| {
        let (graph, turn) = petersen(n, k, kind);
        let power = |by: Vertex| {
            graph.vertices().map(|vertex| turn.cycle(vertex).nth(by as usize).unwrap()).collect()
        };
        let plain = Problem::plain(graph.clone());
        let turning = Problem { group: (0..n).map(power).collect(), ..plain.clone() };
        let generators = vec![Generator { permutation: power(n / 2), pivot_counts: vec![0] }];
        let symmetric =
            Problem { invariances: vec![Invariance { generators, partners: None }], ..turning.clone() };
        [plain, turning].into_iter().chain((kind == Kind::Pseudo).then_some(symmetric))
    })
}
