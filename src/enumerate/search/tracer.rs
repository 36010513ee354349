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

    /// The tour of a finished set of moves. An open tour must have an end at `start`.
    pub fn trace(&mut self, moves: &[u64], start: Vertex) -> &Tour {
        let graph = self.graph;
        for ((pairs, held), &word) in graph.moves.chunks(64).zip(&mut self.moves).zip(moves) {
            let mut changed = std::mem::replace(held, word) ^ word;
            while changed != 0 {
                let [from, to] = pairs[changed.trailing_zeros() as usize];
                self.links[usize::from(from)] ^= to;
                self.links[usize::from(to)] ^= from;
                changed &= changed - 1;
            }
        }
        let (links, count) = (&self.links, graph.cells.len());
        let advance = |[before, at]: [Vertex; 2]| [at, links[usize::from(at)] ^ before];
        // Arriving at a cell from one of its neighbours in the tour.
        let arrival = |at: Vertex| {
            let taken = |&&next: &&Vertex| holds(moves, graph.id(at, next));
            [graph.neighbours[usize::from(at)].iter().find(taken).copied().unwrap_or(at), at]
        };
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
