//! A family as a graph. The search, the sweep and the solver see nothing else of it.

use super::Family;
use crate::board::{Cell, Direction, Size, Symmetry};
use crate::graph::{Adjacency, Graph, Indexing, Permutation, Vertex, sweep_order};

/// The moves that the piece can make on the board, less those that the restrictions exclude.
impl Adjacency for Family {
    type Vertex = Cell;

    fn vertices(&self) -> impl Iterator<Item = Cell> {
        self.board.cells()
    }

    #[inline]
    fn neighbours_of(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.board.targets(&self.piece, cell).filter(move |&next| self.restrictions.allow([cell, next]))
    }

    #[inline]
    fn slot(&self, cell: Cell) -> usize {
        self.board.size().index(cell)
    }

    fn slots(&self) -> usize {
        self.board.size().area()
    }
}

/// The moves of a family's piece, less those that the rule of four lines excludes, if the board has four.
struct Usable<'a>(&'a Family, bool);

impl Adjacency for Usable<'_> {
    type Vertex = Cell;

    fn vertices(&self) -> impl Iterator<Item = Cell> {
        self.0.vertices()
    }

    #[inline]
    fn neighbours_of(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let Self(family, has_four_lines) = *self;
        family
            .board
            .targets(&family.piece, cell)
            .filter(move |&next| !(has_four_lines && family.rules_out([cell, next])))
    }

    #[inline]
    fn slot(&self, cell: Cell) -> usize {
        self.0.slot(cell)
    }

    fn slots(&self) -> usize {
        self.0.slots()
    }
}

/// A family's graph, with the way between its vertices and the cells.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub graph: Graph,
    size: Size,
    indexing: Indexing<Cell>,
}

impl Family {
    /// The graph of the family's moves, ends and restrictions. A required symmetry or pattern ties
    /// edges together, which the search and the count each do in their own way.
    pub(crate) fn compile(&self) -> Compiled {
        self.compile_along(self.board.direction())
    }

    /// The same with these lines.
    pub(crate) fn compile_along(&self, direction: Direction) -> Compiled {
        let order = self.board.sweep_order(direction);
        let lines = order.iter().map(|&cell| direction.line(cell).into()).collect();
        self.compile_in(order, lines)
    }

    /// The same in an order that is found as for any graph, in which each cell is a line by itself.
    pub(crate) fn compile_freely(&self) -> Compiled {
        let usual = self.compile();
        let order = sweep_order(&usual.graph).into_iter().map(|vertex| usual.cell(vertex));
        self.compile_in(order.collect(), usual.graph.vertices().collect())
    }

    fn compile_in(&self, order: Vec<Cell>, lines: Vec<u32>) -> Compiled {
        let (board, has_four_lines, indexing) =
            (&self.board, self.has_four_lines(), Indexing::new(self, order));
        let sought = (self.kind, &Vec::from_iter(self.ends.cells())[..]);
        let mut graph =
            Graph::compile(&Usable(self, has_four_lines), &indexing, lines, sought, &self.restrictions);
        let cells = (0..).zip(&indexing.order).take_while(|_| has_four_lines);
        graph.barred_ends =
            cells.filter(|&(_, &cell)| self.bars_end(cell)).map(|(vertex, _)| vertex).collect();
        Compiled { graph, size: board.size(), indexing }
    }
}

impl Compiled {
    #[inline]
    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.indexing.order[vertex as usize]
    }

    /// The vertex of a cell of the board.
    pub fn vertex(&self, cell: Cell) -> Vertex {
        self.indexing.numbers[self.size.index(cell)]
    }

    /// What a symmetry of the board does to the vertices.
    pub fn permutation(&self, g: Symmetry) -> Permutation {
        self.indexing.order.iter().map(|&cell| self.vertex(g.apply(cell))).collect()
    }

    /// Whether a symmetry of the board keeps every vertex in its line, or takes the lines in reverse order.
    pub fn keeps_or_reverses_lines(&self, g: Symmetry) -> bool {
        let lines = &self.graph.lines;
        let images =
            || self.indexing.order.iter().map(|&cell| lines[self.vertex(g.apply(cell)) as usize]).zip(lines);
        images().all(|(image, &line)| image == line)
            || images().all(|(image, line)| image + line == lines[0] + lines[lines.len() - 1])
    }
}
