//! The tours that one symmetry fixes, as circuits of the graph of its orbits.

use super::graph::{Graph, Vertex, Weight};
use crate::board::{Cell, Symmetry};
use crate::family::{Family, Kind};

/// Whether [`graphs`] serves for a symmetry of this order. It needs a power of 2, where the parity
/// of a weight tells which circuits lift to one tour, and enough orbits to make a circuit.
pub fn applies(family: &Family, order: usize) -> bool {
    family.kind() != Kind::Pseudo
        && order.is_power_of_two()
        && family.board().cell_count() >= 3 * order.max(4)
}

/// Graphs, each with a parity of weight, whose circuits of that parity are together the family's
/// diagrams that `g` fixes. It must be one of the family's symmetries, and not the identity.
pub fn graphs(family: &Family, g: Symmetry) -> Vec<(Graph, Weight)> {
    // An open tour is reversed, so it cannot have a fixed cell as an end.
    if family.ends().cells().any(|end| g.apply(end) == end) {
        return Vec::new();
    }
    let orbits = Orbits::new(family, g);
    let lengths = || orbits.leaders.iter().map(|&cell| g.orbit(cell).count());
    let order = lengths().max().unwrap_or(1);
    let slid =
        (family.kind() == Kind::Closed && lengths().all(|length| length == order)).then(|| orbits.slid());
    slid.into_iter().chain((order == 2).then(|| orbits.reversed()).flatten()).collect()
}

struct Orbits<'a> {
    family: &'a Family,
    g: Symmetry,
    /// The first cell of each orbit, in sweep order.
    leaders: Vec<Cell>,
    /// For each cell, its orbit and the power of `g` that takes the leader to it.
    places: Vec<Option<(Vertex, u32)>>,
}

impl<'a> Orbits<'a> {
    fn new(family: &'a Family, g: Symmetry) -> Self {
        let size = family.board().size();
        let (mut leaders, mut places) = (Vec::new(), vec![None; size.area()]);
        for cell in family.board().sweep_order() {
            if places[size.index(cell)].is_none() {
                (0..)
                    .zip(g.orbit(cell))
                    .for_each(|(power, image)| places[size.index(image)] = Some((leaders.len(), power)));
                leaders.push(cell);
            }
        }
        Self { family, g, leaders, places }
    }

    /// An edge for each orbit of moves between different orbits of cells, weighted by `weight` of
    /// the power at its far end.
    fn graph(&self, weight: fn(u32) -> u32) -> Graph {
        let (board, piece) = (self.family.board(), self.family.piece());
        let is_fixed = |cell: Cell| self.g.apply(cell) == cell;
        let mut graph = Graph::new(board, &self.leaders);
        for (from, &leader) in self.leaders.iter().enumerate() {
            for cell in board.neighbours(piece, leader) {
                let (to, power) = self.places[board.size().index(cell)].expect("every cell has an orbit");
                // A fixed cell's moves to both cells of an orbit are one orbit of moves.
                if to > from && !(is_fixed(leader) && (power > 0 || is_fixed(cell))) {
                    graph.join([from, to], weight(power), false);
                }
            }
        }
        graph
    }

    /// Where `g` slides the tour along itself, once round the quotient must arrive at a power of
    /// `g` that generates all the others: an odd one.
    fn slid(&self) -> (Graph, Weight) {
        (self.graph(|power| power % 2), 1)
    }

    /// Where `g` reverses the tour, half of it is a path. One end is at a *turning point*, which is
    /// a fixed cell or a move between the two cells of an orbit. The other is at a second turning
    /// point if the tour is closed, and otherwise at the tour's end; an odd weight then means one of each.
    fn reversed(&self) -> Option<(Graph, Weight)> {
        let (board, ends) = (self.family.board(), self.family.ends());
        let open = self.family.kind() == Kind::Open;
        let mut graph = self.graph(|_| 0);
        for (vertex, &cell) in self.leaders.iter().enumerate() {
            let image = self.g.apply(cell);
            if image == cell || board.step_between(self.family.piece(), cell, image).is_some() {
                graph.join_hub(vertex, open.into(), image == cell);
            }
            if open && image != cell && (ends.are_free() || ends.cells().any(|end| end == cell)) {
                graph.join_hub(vertex, 0, !ends.are_free());
            }
        }
        graph.hub().map(|_| (graph, Weight::from(open)))
    }
}
