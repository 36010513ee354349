//! The tours that one symmetry fixes, as Hamiltonian cycles of the graph of its orbits.

use crate::graph::{Arc, Graph, Kind, Permutation, Vertex, Weight};

/// Whether [`graphs`] serves for a symmetry of this order. It needs a power of 2, where the parity
/// of a weight tells which cycles lift to one tour, and enough orbits to make a cycle.
pub fn applies(kind: Kind, vertices: usize, order: usize) -> bool {
    kind != Kind::Pseudo && order.is_power_of_two() && vertices >= 3 * order.max(4)
}

/// Graphs, each with a parity of weight, whose Hamiltonian cycles of that parity are together the tours
/// of `graph` that `g` fixes. It must keep the graph's edges, ends and required edges, and not be the identity.
pub fn graphs(graph: &Graph, g: &Permutation) -> Vec<(Graph, Weight)> {
    // A path is reversed, so it cannot have a fixed vertex as an end. No tour has an edge between two.
    let is_fixed = |vertex: &Vertex| g.apply(*vertex) == *vertex;
    if graph.ends.iter().any(is_fixed) || graph.required_edges().any(|edge| edge.iter().all(is_fixed)) {
        return Vec::new();
    }
    let orbits = VertexOrbits::new(graph, g);
    let lengths = || orbits.representatives.iter().map(|&vertex| g.cycle(vertex).count());
    let order = lengths().max().unwrap_or(1);
    let can_slide = graph.kind == Kind::Closed
        && lengths().all(|length| length == order)
        && graph.required_edges().all(|[a, b]| orbits.places[a as usize].0 != orbits.places[b as usize].0);
    can_slide
        .then(|| orbits.slid())
        .into_iter()
        .chain((order == 2).then(|| orbits.reversed()).flatten())
        .collect()
}

struct VertexOrbits<'a> {
    graph: &'a Graph,
    g: &'a Permutation,
    /// The least vertex of each orbit, in order.
    representatives: Vec<Vertex>,
    /// For each vertex, its orbit and the power of `g` that takes the representative to it.
    places: Vec<(Vertex, u32)>,
}

impl<'a> VertexOrbits<'a> {
    fn new(graph: &'a Graph, g: &'a Permutation) -> Self {
        let (mut representatives, mut places) = (Vec::new(), vec![(Vertex::MAX, 0); graph.len()]);
        for vertex in graph.vertices() {
            if places[vertex as usize].0 == Vertex::MAX {
                let orbit = representatives.len() as Vertex;
                (0..).zip(g.cycle(vertex)).for_each(|(power, image)| places[image as usize] = (orbit, power));
                representatives.push(vertex);
            }
        }
        Self { graph, g, representatives, places }
    }

    /// An edge for each orbit of edges between different orbits of vertices, weighted by `weight` of
    /// the power at its far end; and `more`.
    fn quotient(&self, weight: fn(u32) -> u32, more: Vec<(Vertex, Arc)>) -> Graph {
        let is_fixed = |vertex: Vertex| self.g.apply(vertex) == vertex;
        let edges = (0..).zip(&self.representatives).flat_map(|(from, &vertex)| {
            self.graph.arcs(vertex).filter_map(move |arc| {
                let (to, power) = self.places[arc.to as usize];
                // A fixed vertex's edges to both vertices of an orbit are one orbit of edges.
                let is_new = to > from && !(is_fixed(vertex) && (power > 0 || is_fixed(arc.to)));
                is_new.then_some((from, Arc { to, weight: weight(power), ..arc }))
            })
        });
        let lines = self.representatives.iter().map(|&vertex| self.graph.lines[vertex as usize]);
        Graph::from_edges(lines.collect(), edges.chain(more))
    }

    /// Where `g` slides the tour along itself, once round the quotient must arrive at a power of
    /// `g` that generates all the others: an odd one.
    fn slid(&self) -> (Graph, Weight) {
        (self.quotient(|power| power % 2, Vec::new()), 1)
    }

    /// Where `g` reverses the tour, half of it is a path. One end is at a *turning point*, which is
    /// a fixed vertex or an edge between the two vertices of an orbit. The other is at a second turning
    /// point if the tour is closed, and otherwise at the tour's end; an odd weight then means one of each.
    fn reversed(&self) -> Option<(Graph, Weight)> {
        let (graph, hub, mut to_hub) = (self.graph, self.representatives.len() as Vertex, Vec::new());
        let is_open = graph.kind == Kind::Open;
        for (orbit, &vertex) in (0..).zip(&self.representatives) {
            let image = self.g.apply(vertex);
            if image == vertex || graph.neighbours(vertex).contains(&image) {
                let is_required = image == vertex || graph.requires([vertex, image]);
                to_hub.push((orbit, Arc { to: hub, weight: is_open.into(), is_required }));
            }
            if is_open && image != vertex && (graph.ends.is_empty() || graph.ends.contains(&vertex)) {
                to_hub.push((orbit, Arc { to: hub, weight: 0, is_required: !graph.ends.is_empty() }));
            }
        }
        (!to_hub.is_empty()).then(|| (self.quotient(|_| 0, to_hub), Weight::from(is_open)))
    }
}
