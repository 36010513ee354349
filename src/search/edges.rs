//! A graph's vertices and edges as small numbers.

use crate::graph::{Graph, Kind, Permutation, Vertex};

/// A vertex's place in the order of the search.
pub type VertexId = u8;

/// An edge's place in the order by which tours are compared.
pub type EdgeId = u16;

/// Whether a set of edges, as words of bits, has this one.
#[inline]
pub fn holds(edges: &[u64], id: EdgeId) -> bool {
    edges[usize::from(id) / 64] >> (id % 64) & 1 == 1
}

/// The tables for a graph of at most 256 vertices.
#[derive(Debug)]
pub struct EdgeTable {
    pub kind: Kind,
    /// The graph's own number for each vertex.
    pub order: Vec<Vertex>,
    pub neighbours: Vec<Vec<VertexId>>,
    pub edges: Vec<[VertexId; 2]>,
    /// The vertices to finish first while symmetry is unbroken. Their edges have the least ids.
    pub anchors: Vec<VertexId>,
    places: [VertexId; 256],
    ids: Box<[[EdgeId; 256]; 256]>,
}

impl EdgeTable {
    /// For a search of all the graph's vertices in this `order`.
    pub fn new(graph: &Graph, order: Vec<Vertex>, anchors: &[Vertex]) -> Self {
        let mut places = [0; 256];
        (0..=VertexId::MAX).zip(&order).for_each(|(place, &vertex)| places[vertex as usize] = place);
        let place = |vertex: &Vertex| places[*vertex as usize];
        let mut neighbours: Vec<Vec<VertexId>> =
            order.iter().map(|&vertex| graph.neighbours(vertex).iter().map(place).collect()).collect();
        // The search tries neighbours in this order too, so the first tours that it finds represent their orbits.
        neighbours.iter_mut().for_each(|vertices| vertices.sort_unstable());

        let mut ids: Box<[[EdgeId; 256]; 256]> = bytemuck::zeroed_box();
        let (mut edges, mut listed) = (Vec::new(), [false; 256]);
        for from in anchors.iter().chain(&order).map(place) {
            if std::mem::replace(&mut listed[usize::from(from)], true) {
                continue;
            }
            for &to in neighbours[usize::from(from)].iter().filter(|&&to| !listed[usize::from(to)]) {
                ids[usize::from(from)][usize::from(to)] = edges.len() as EdgeId;
                ids[usize::from(to)][usize::from(from)] = edges.len() as EdgeId;
                edges.push([from, to]);
            }
        }
        let anchors = anchors.iter().map(place).collect();
        Self { kind: graph.kind, order, neighbours, edges, anchors, places, ids }
    }

    pub fn vertices(&self) -> impl Iterator<Item = VertexId> + Clone + use<> {
        (0..self.order.len()).map(|vertex| vertex as VertexId)
    }

    pub fn places(&self, pair: [Vertex; 2]) -> [VertexId; 2] {
        pair.map(|vertex| self.places[vertex as usize])
    }

    #[inline]
    pub fn vertex(&self, place: VertexId) -> Vertex {
        self.order[usize::from(place)]
    }

    /// The edge between two neighbours.
    #[inline(always)]
    pub fn id(&self, from: VertexId, to: VertexId) -> EdgeId {
        self.ids[usize::from(from)][usize::from(to)]
    }

    /// The edge between two of the graph's vertices, if there is one.
    pub fn find(&self, pair: [Vertex; 2]) -> Option<EdgeId> {
        let [from, to] = self.places(pair);
        self.neighbours[usize::from(from)].binary_search(&to).is_ok().then(|| self.id(from, to))
    }

    /// An edge's ends in the graph.
    pub fn ends(&self, id: EdgeId) -> [Vertex; 2] {
        self.edges[usize::from(id)].map(|place| self.vertex(place))
    }

    /// The image of every edge under an automorphism.
    pub fn images(&self, g: &Permutation) -> Vec<EdgeId> {
        let image = |edge: &[VertexId; 2]| {
            let [from, to] = self.places(edge.map(|place| g.apply(self.vertex(place))));
            self.id(from, to)
        };
        self.edges.iter().map(image).collect()
    }
}
