//! A family's cells and moves as small numbers.

use crate::board::{Cell, Symmetry};
use crate::family::Family;

/// A cell's place in the sweep order.
pub type Vertex = u8;

/// A move's place in the order by which diagrams are compared.
pub type MoveId = u16;

/// Whether a set of moves, as words of bits, has this one.
#[inline]
pub fn holds(moves: &[u64], id: MoveId) -> bool {
    moves[usize::from(id) / 64] >> (id % 64) & 1 == 1
}

/// The graph of a board of at most 256 cells.
#[derive(Debug)]
pub struct Graph {
    pub family: Family,
    pub cells: Vec<Cell>,
    pub neighbours: Vec<Vec<Vertex>>,
    pub moves: Vec<[Vertex; 2]>,
    /// The cells to finish first while symmetry is unbroken. Their moves have the least ids.
    pub leads: Vec<Vertex>,
    vertices: Vec<Vertex>,
    ids: Box<[[MoveId; 256]; 256]>,
}

impl Graph {
    pub fn new(family: &Family, leads: &[Cell]) -> Self {
        Self::in_order(family, family.board().sweep_order(), leads)
    }

    /// With `cells`, which are all the board's, for the sweep order.
    pub fn in_order(family: &Family, cells: Vec<Cell>, leads: &[Cell]) -> Self {
        let (board, size) = (family.board(), family.board().size());
        let mut vertices = vec![0; size.area()];
        for (vertex, &cell) in (0..=Vertex::MAX).zip(&cells) {
            vertices[size.index(cell)] = vertex;
        }
        let vertex = |cell: &Cell| vertices[size.index(*cell)];
        let usable = |&cell: &Cell| {
            let all = board.neighbours(family.piece(), cell);
            all.iter().filter(|&&next| !family.rules_out([cell, next])).map(vertex).collect()
        };
        let mut neighbours: Vec<Vec<Vertex>> = cells.iter().map(usable).collect();

        // The search tries neighbours in this order too, so the first diagrams that it finds are leaders.
        neighbours.iter_mut().for_each(|vertices| vertices.sort_unstable());

        let mut ids: Box<[[MoveId; 256]; 256]> = bytemuck::zeroed_box();
        let (mut moves, mut listed) = (Vec::new(), [false; 256]);
        for from in leads.iter().chain(&cells).map(vertex) {
            if std::mem::replace(&mut listed[usize::from(from)], true) {
                continue;
            }
            for &to in neighbours[usize::from(from)].iter().filter(|&&to| !listed[usize::from(to)]) {
                ids[usize::from(from)][usize::from(to)] = moves.len() as MoveId;
                ids[usize::from(to)][usize::from(from)] = moves.len() as MoveId;
                moves.push([from, to]);
            }
        }
        let leads = leads.iter().map(vertex).collect();
        Self { family: family.clone(), cells, neighbours, moves, leads, vertices, ids }
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex> + Clone + use<> {
        (0..self.cells.len()).map(|vertex| vertex as Vertex)
    }

    pub fn vertex(&self, cell: Cell) -> Vertex {
        self.vertices[self.family.board().size().index(cell)]
    }

    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.cells[usize::from(vertex)]
    }

    /// The move between two neighbours.
    #[inline(always)]
    pub fn id(&self, from: Vertex, to: Vertex) -> MoveId {
        self.ids[usize::from(from)][usize::from(to)]
    }

    /// The image of every move under a symmetry of the board.
    pub fn permutation(&self, g: Symmetry) -> Vec<MoveId> {
        let images: Vec<Vertex> = self.cells.iter().map(|&cell| self.vertex(g.apply(cell))).collect();
        self.moves
            .iter()
            .map(|&[from, to]| self.id(images[usize::from(from)], images[usize::from(to)]))
            .collect()
    }
}
