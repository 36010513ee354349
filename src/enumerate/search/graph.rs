//! A family's cells and moves as small numbers.

use crate::board::{Cell, Symmetry};
use crate::family::{Family, Kind};
use crate::tour::Tour;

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
        let (board, size) = (family.board(), family.board().size());
        let cells = board.sweep_order();
        let mut vertices = vec![0; size.area()];
        for (vertex, &cell) in (0..=Vertex::MAX).zip(&cells) {
            vertices[size.index(cell)] = vertex;
        }
        let vertex = |cell: &Cell| vertices[size.index(*cell)];
        let neighbours: Vec<Vec<Vertex>> = cells
            .iter()
            .map(|&cell| board.neighbours(family.piece(), cell).iter().map(vertex).collect())
            .collect();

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

    /// Follows a finished set of moves into `tour`; an open tour from `start`.
    pub fn trace(&self, moves: &[u64], start: Vertex, tour: &mut Tour) {
        // For each cell, the exclusive or of its neighbours; and above that, the last one seen.
        let mut links = [0u16; 256];
        for (pairs, &(mut word)) in self.moves.chunks(64).zip(moves) {
            while word != 0 {
                let [from, to] = pairs[word.trailing_zeros() as usize];
                for (at, next) in [(usize::from(from), to), (usize::from(to), from)] {
                    links[at] = (links[at] & 0xff) ^ u16::from_le_bytes([next, next]);
                }
                word &= word - 1;
            }
        }
        let links = &links;
        let walk = |start: Vertex| {
            let [both, one] = links[usize::from(start)].to_le_bytes();
            let (mut before, mut at) = (both ^ one, start);
            (0..self.cells.len()).map(move |_| {
                (before, at) = (at, links[usize::from(at)] as Vertex ^ before);
                before
            })
        };
        tour.clear();
        if self.family.kind() != Kind::Pseudo {
            return tour.push_circuit(walk(start).map(|vertex| self.cell(vertex)));
        }
        let mut seen = [false; 256];
        for start in self.vertices() {
            if !seen[usize::from(start)] {
                let circuit =
                    walk(start).take_while(|&at| !std::mem::replace(&mut seen[usize::from(at)], true));
                tour.push_circuit(circuit.map(|vertex| self.cell(vertex)));
            }
        }
    }
}
