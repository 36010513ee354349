//! The graph whose circuits a sweep counts.

use crate::board::{Board, Cell, Symmetry};
use crate::family::{Family, Kind};

/// A cell's place in the sweep order; or the hub, which comes last.
pub type Vertex = usize;

/// What a move adds to its tour's entry in a census.
pub type Weight = u32;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: Vertex,
    pub weight: Weight,
    pub required: bool,
}

/// Vertices in lines, and perhaps a *hub*: one more vertex, joined to every cell at which a path
/// may end, so that paths are counted as circuits through it.
#[derive(Debug)]
pub struct Graph {
    /// The line of each vertex but the hub, in order.
    pub lines: Vec<u32>,
    pub edges: Vec<Vec<Edge>>,
    /// The permutations other than the identity of a group that keeps the lines, edges and weights.
    pub symmetries: Vec<Vec<Vertex>>,
}

impl Graph {
    /// A vertex for each of `cells`, which are in sweep order, and no edges.
    pub fn new(board: &Board, cells: &[Cell]) -> Self {
        let lines = cells.iter().map(|&cell| line(board, cell)).collect();
        Self { lines, edges: vec![Vec::new(); cells.len()], symmetries: Vec::new() }
    }

    /// The graph of a family, with `weight` on each move. `symmetries` must keep the weights.
    pub fn of_family(family: &Family, weight: impl Fn([Cell; 2]) -> Weight, symmetries: &[Symmetry]) -> Self {
        let (board, size) = (family.board(), family.board().size());
        let cells = board.sweep_order();
        let mut vertices = vec![0; size.area()];
        cells.iter().enumerate().for_each(|(vertex, &cell)| vertices[size.index(cell)] = vertex);
        let vertex = |cell: Cell| vertices[size.index(cell)];

        let mut graph = Self::new(board, &cells);
        board.moves(family.piece()).for_each(|cells| graph.join(cells.map(vertex), weight(cells), false));
        for &cell in cells.iter().filter(|_| family.kind() == Kind::Open) {
            let required = family.ends().cells().any(|end| end == cell);
            if required || family.ends().cells().count() < 2 {
                graph.join_hub(vertex(cell), 0, required);
            }
        }
        let keeps_lines = |g: &&Symmetry| {
            !g.is_identity() && cells.iter().all(|&cell| line(board, g.apply(cell)) == line(board, cell))
        };
        graph.symmetries = symmetries
            .iter()
            .filter(keeps_lines)
            .map(|g| cells.iter().map(|&cell| vertex(g.apply(cell))).collect())
            .collect();
        graph
    }

    pub fn hub(&self) -> Option<Vertex> {
        (self.edges.len() > self.lines.len()).then_some(self.lines.len())
    }

    pub fn join(&mut self, [a, b]: [Vertex; 2], weight: Weight, required: bool) {
        self.edges[a].push(Edge { to: b, weight, required });
        self.edges[b].push(Edge { to: a, weight, required });
    }

    pub fn join_hub(&mut self, vertex: Vertex, weight: Weight, required: bool) {
        self.edges.resize(self.lines.len() + 1, Vec::new());
        self.join([vertex, self.lines.len()], weight, required);
    }
}

fn line(board: &Board, cell: Cell) -> u32 {
    if board.sweeps_by_files() { cell.file() } else { cell.rank() }.into()
}
