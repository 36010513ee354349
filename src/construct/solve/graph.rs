//! A board of any size as lists of neighbours, and a set of moves on it.

use crate::board::Cell;
use crate::construct::follow;
use crate::family::{Colours, Family};

/// A cell's place in the sweep order.
pub type Vertex = u32;

pub struct Graph<'a> {
    pub family: &'a Family,
    pub colours: Colours,
    cells: Vec<Cell>,
    vertices: Vec<Vertex>,
    first_neighbour: Vec<usize>,
    neighbours: Vec<Vertex>,
}

impl<'a> Graph<'a> {
    pub fn new(family: &'a Family) -> Self {
        let (board, piece, size) = (family.board(), family.piece(), family.board().size());
        let cells = board.sweep_order();
        let mut vertices = vec![0; size.area()];
        (0..).zip(&cells).for_each(|(vertex, &cell)| vertices[size.index(cell)] = vertex);
        let (mut first_neighbour, mut neighbours) =
            (vec![0], Vec::with_capacity(cells.len() * piece.steps().len()));
        for &cell in &cells {
            let start = neighbours.len();
            for vertex in board.targets(piece, cell).map(|target| vertices[size.index(target)]) {
                if !board.wrap().joins_files() || !neighbours[start..].contains(&vertex) {
                    neighbours.push(vertex);
                }
            }
            first_neighbour.push(neighbours.len());
        }
        Self { family, colours: Colours::new(board, piece), cells, vertices, first_neighbour, neighbours }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.cells.len() as Vertex
    }

    pub fn vertex(&self, cell: Cell) -> Vertex {
        self.vertices[self.family.board().size().index(cell)]
    }

    #[inline]
    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.cells[vertex as usize]
    }

    #[inline]
    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[self.first_neighbour[vertex as usize]..self.first_neighbour[vertex as usize + 1]]
    }

    /// The vertices that no theorem bars from being an end, given the `other` end if it is known.
    /// Those with the fewest moves come first, since they gain most by it.
    pub fn possible_ends(&self, other: Option<Vertex>) -> Vec<Vertex> {
        let possible = |&end: &Vertex| {
            let ends = [self.cell(end), self.cell(other.unwrap_or(end))];
            Some(end) != other
                && self
                    .family
                    .end_obstruction(&self.colours, &ends[..1 + usize::from(other.is_some())])
                    .is_none()
        };
        let mut ends: Vec<Vertex> = self.vertices().filter(possible).collect();
        ends.sort_by_key(|&end| self.neighbours(end).len());
        ends
    }
}

/// A set of moves with at most two at each vertex.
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
