//! Follows sets of moves into tours.

use super::graph::{Graph, Vertex, holds};
use crate::family::Kind;
use crate::tour::Tour;

/// Traces one set of moves after another. They mostly differ in a few moves, and only those are read.
pub struct Tracer<'a> {
    graph: &'a Graph,
    moves: Vec<u64>,
    /// The exclusive or of each cell's neighbours in `moves`.
    links: [Vertex; 256],
    cells: [Vertex; 256],
    tour: Tour,
}

impl<'a> Tracer<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let moves = vec![0; graph.moves.len().div_ceil(64)];
        Self { graph, moves, links: [0; _], cells: [0; _], tour: Tour::blank(&graph.family) }
    }

    /// Takes up a finished set of moves.
    #[inline]
    pub fn load(&mut self, moves: &[u64]) {
        for ((pairs, held), &word) in self.graph.moves.chunks(64).zip(&mut self.moves).zip(moves) {
            let mut changed = std::mem::replace(held, word) ^ word;
            while let Some(bit) = changed.lowest_one() {
                let [from, to] = pairs[bit as usize];
                self.links[usize::from(from)] ^= to;
                self.links[usize::from(to)] ^= from;
                changed &= changed - 1;
            }
        }
    }

    /// Whether the moves, which must be circuits, are just one.
    #[inline]
    pub fn is_one_circuit(&self) -> bool {
        let mut forwards = arrival(self.graph, &self.moves, 0);
        let (mut backwards, mut length) = ([forwards[1], forwards[0]], 2);
        loop {
            (forwards, backwards) = (advance(&self.links, forwards), advance(&self.links, backwards));
            if forwards[1] == backwards[0] || forwards[1] == backwards[1] {
                return length + usize::from(forwards[1] == backwards[1]) == self.graph.cells.len();
            }
            length += 2;
        }
    }

    /// The tour of the moves. An open tour must have an end at `start`.
    pub fn trace(&mut self, start: Vertex) -> &Tour {
        let (graph, count) = (self.graph, self.graph.cells.len());
        let (advance, arrival) = (|step| advance(&self.links, step), |at| arrival(graph, &self.moves, at));
        self.tour.clear();
        match graph.family.kind() {
            Kind::Open => {
                let steps =
                    (0..count).scan([0, start], |step, _| Some(std::mem::replace(step, advance(*step))[1]));
                self.tour.push_circuit(steps.map(|vertex| graph.cell(vertex)));
            }
            // Each step waits for the one before, so going both ways at once takes half the time.
            Kind::Closed => {
                let mut forwards = arrival(start);
                let mut backwards = [forwards[1], forwards[0]];
                for place in 0..count.div_ceil(2) {
                    (self.cells[place % 256], self.cells[(count - 1 - place) % 256]) =
                        (forwards[1], backwards[1]);
                    (forwards, backwards) = (advance(forwards), advance(backwards));
                }
                self.tour.push_circuit(self.cells[..count].iter().map(|&vertex| graph.cell(vertex)));
            }
            Kind::Pseudo => {
                let mut seen = [false; 256];
                for start in graph.vertices() {
                    if !seen[usize::from(start)] {
                        let steps = std::iter::successors(Some(arrival(start)), |&step| Some(advance(step)));
                        let circuit =
                            steps.take_while(|&[_, at]| !std::mem::replace(&mut seen[usize::from(at)], true));
                        self.tour.push_circuit(circuit.map(|[_, at]| graph.cell(at)));
                    }
                }
            }
        }
        &self.tour
    }
}

/// The step after the one from `before` to `at`.
#[inline]
fn advance(links: &[Vertex; 256], [before, at]: [Vertex; 2]) -> [Vertex; 2] {
    [at, links[usize::from(at)] ^ before]
}

/// The step to a cell from one of its neighbours in the tour.
#[inline]
fn arrival(graph: &Graph, moves: &[u64], at: Vertex) -> [Vertex; 2] {
    let taken = |&&next: &&Vertex| holds(moves, graph.id(at, next));
    [graph.neighbours[usize::from(at)].iter().find(taken).copied().unwrap_or(at), at]
}
