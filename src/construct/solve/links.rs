//! A set of edges that is being made into a tour.

use crate::graph::{Graph, Vertex, follow};

/// A set of edges with at most two at each vertex.
pub struct Links(Vec<[Vertex; 2]>);

const NONE: Vertex = Vertex::MAX;

impl Links {
    pub fn new(graph: &Graph) -> Self {
        Self(vec![[NONE; 2]; graph.len()])
    }

    #[inline]
    pub fn of(&self, vertex: Vertex) -> [Option<Vertex>; 2] {
        let [a, b] = self.0[vertex as usize];
        [(a != NONE).then_some(a), (b != NONE).then_some(b)]
    }

    #[inline]
    pub fn has(&self, a: Vertex, b: Vertex) -> bool {
        self.0[a as usize].contains(&b)
    }

    #[inline]
    pub fn add(&mut self, a: Vertex, b: Vertex) {
        self.replace(a, NONE, b);
        self.replace(b, NONE, a);
    }

    #[inline]
    pub fn remove(&mut self, a: Vertex, b: Vertex) {
        self.replace(a, b, NONE);
        self.replace(b, a, NONE);
    }

    #[inline]
    fn replace(&mut self, at: Vertex, old: Vertex, new: Vertex) {
        let links = &mut self.0[at as usize];
        links[usize::from(links[0] != old)] = new;
    }

    /// The circuit through `start`, or the path from it.
    pub fn walk(&self, start: Vertex) -> impl Iterator<Item = Vertex> {
        follow(start, |vertex| self.of(vertex))
    }
}
