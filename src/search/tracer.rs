//! Follows sets of edges into cycles and paths.

use super::edges::{EdgeTable, VertexId, holds};
use crate::graph::{Kind, Vertex};

/// Traces one set of edges after another. They mostly differ in a few edges, and only those are read.
pub struct Tracer<'a> {
    table: &'a EdgeTable,
    edges: Vec<u64>,
    /// The exclusive or of each vertex's neighbours in `edges`.
    links: [VertexId; 256],
    vertices: [Vertex; 256],
}

/// A tour that the search has found. It is traced only if that is asked for.
pub struct Find<'a, 'b> {
    pub(super) tracer: &'a mut Tracer<'b>,
    pub(super) edges: &'a [u64],
    /// An end, if it is a path.
    pub(super) start: VertexId,
    /// The size of its orbit.
    pub orbit_size: u64,
}

impl Find<'_, '_> {
    /// Visits its cycles, or its path, each as the graph's vertices in order.
    #[inline]
    pub fn trace(&mut self, visit: impl FnMut(&[Vertex])) {
        self.tracer.load(self.edges);
        self.tracer.trace(self.start, visit);
    }
}

impl<'a> Tracer<'a> {
    pub fn new(table: &'a EdgeTable) -> Self {
        Self { table, edges: vec![0; table.edges.len().div_ceil(64)], links: [0; _], vertices: [0; _] }
    }

    /// Takes up a finished set of edges.
    #[inline]
    pub fn load(&mut self, edges: &[u64]) {
        for ((pairs, held), &word) in self.table.edges.chunks(64).zip(&mut self.edges).zip(edges) {
            let mut changed = std::mem::replace(held, word) ^ word;
            while let Some(bit) = changed.lowest_one() {
                let [from, to] = pairs[bit as usize];
                self.links[usize::from(from)] ^= to;
                self.links[usize::from(to)] ^= from;
                changed &= changed - 1;
            }
        }
    }

    /// Whether the edges, which must be a 2-factor, are just one cycle.
    #[inline]
    pub fn is_one_cycle(&self) -> bool {
        let mut forwards = arrival(self.table, &self.edges, 0);
        let (mut backwards, mut length) = ([forwards[1], forwards[0]], 2);
        loop {
            (forwards, backwards) = (advance(&self.links, forwards), advance(&self.links, backwards));
            if forwards[1] == backwards[0] || forwards[1] == backwards[1] {
                return length + usize::from(forwards[1] == backwards[1]) == self.table.order.len();
            }
            length += 2;
        }
    }

    #[inline]
    fn trace(&mut self, start: VertexId, mut visit: impl FnMut(&[Vertex])) {
        let (table, count) = (self.table, self.table.order.len());
        let (advance, arrival) = (|step| advance(&self.links, step), |at| arrival(table, &self.edges, at));
        match table.kind {
            Kind::Open => {
                let mut step = [0, start];
                for vertex in &mut self.vertices[..count] {
                    (*vertex, step) = (table.vertex(step[1]), advance(step));
                }
                visit(&self.vertices[..count]);
            }
            // Each step waits for the one before, so going both ways at once takes half the time.
            Kind::Closed => {
                let mut forwards = arrival(start);
                let mut backwards = [forwards[1], forwards[0]];
                for place in 0..count.div_ceil(2) {
                    self.vertices[place % 256] = table.vertex(forwards[1]);
                    self.vertices[(count - 1 - place) % 256] = table.vertex(backwards[1]);
                    (forwards, backwards) = (advance(forwards), advance(backwards));
                }
                visit(&self.vertices[..count]);
            }
            Kind::Pseudo => {
                let mut seen = [false; 256];
                for start in table.vertices() {
                    let (mut step, mut length) =
                        (if seen[usize::from(start)] { continue } else { arrival(start) }, 0);
                    while !std::mem::replace(&mut seen[usize::from(step[1])], true) {
                        self.vertices[length % 256] = table.vertex(step[1]);
                        (step, length) = (advance(step), length + 1);
                    }
                    visit(&self.vertices[..length]);
                }
            }
        }
    }
}

/// The step after the one from `before` to `at`.
#[inline]
fn advance(links: &[VertexId; 256], [before, at]: [VertexId; 2]) -> [VertexId; 2] {
    [at, links[usize::from(at)] ^ before]
}

/// The step to a vertex from one of its neighbours in the tour.
#[inline]
fn arrival(table: &EdgeTable, edges: &[u64], at: VertexId) -> [VertexId; 2] {
    let taken = |&&next: &&VertexId| holds(edges, table.id(at, next));
    [table.neighbours[usize::from(at)].iter().find(taken).copied().unwrap_or(at), at]
}
