//! A problem in the form that the search works on.

use super::edges::{EdgeTable, VertexId};
use super::position::Position;
use super::problem::Problem;
use super::representative::{EdgeGroup, Tie};
use crate::graph::{Colours, Graph, Kind, Permutation, Vertex, sorted};

/// What is settled before any edge is chosen.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub position: usize,
    /// A path's ends, the lesser first.
    pub ends: Option<[VertexId; 2]>,
}

/// A problem with its tables, for one order of its vertices.
#[derive(Debug)]
pub struct Backtrack {
    pub problem: Problem,
    pub table: EdgeTable,
    pub group: EdgeGroup,
    pub positions: Vec<Position>,
    /// The roots of the search, in order.
    pub origins: Vec<Origin>,
    /// The problem's openings, each with the required edges.
    pub openings: Vec<Vec<[VertexId; 2]>>,
}

impl Backtrack {
    /// The most vertices that a graph may have.
    pub const MAX_VERTICES: usize = 256;
    /// The most edges. No piece has so many moves on 256 cells.
    pub const MAX_EDGES: usize = 8192;

    /// Whether a graph is within those limits.
    pub fn takes(graph: &Graph) -> bool {
        graph.len() <= Self::MAX_VERTICES && graph.edges().count() <= Self::MAX_EDGES
    }

    pub fn new(problem: Problem) -> Self {
        let order = problem.graph.vertices().collect();
        Self::in_order(problem, order)
    }

    pub fn in_order(problem: Problem, order: Vec<Vertex>) -> Self {
        let table = EdgeTable::new(&problem.graph, order, &problem.anchors);
        let group = EdgeGroup::new(&table, &problem.group);
        let positions = Position::all(&table, &group, &problem);
        let with_required = |opening: &Vec<[Vertex; 2]>| {
            let edges = opening.iter().copied().chain(problem.graph.required_edges());
            edges.map(|edge| table.find(edge).map(|_| table.places(edge))).collect()
        };
        let openings = problem.openings.iter().filter_map(with_required).collect();
        let mut search = Self { problem, table, group, positions, origins: Vec::new(), openings };
        let ends = search.possible_ends();
        let at = |position| ends.iter().map(move |&ends| Origin { position, ends });
        search.origins =
            (0..search.positions.len()).flat_map(at).filter(|&origin| search.suits(origin)).collect();
        search
    }

    /// The pairs of ends that no theorem rules out. Other kinds than open have the one entry `None`.
    fn possible_ends(&self) -> Vec<Option<[VertexId; 2]>> {
        let (table, graph) = (&self.table, &self.problem.graph);
        if graph.kind != Kind::Open {
            return vec![None];
        }
        let colours = Colours::new(graph);
        let possible = |&[a, b]: &[VertexId; 2]| match a == b {
            true => graph.len() == 1,
            false => graph.may_end_at(&colours, &[a, b].map(|end| table.vertex(end))),
        };
        let pairs =
            table.vertices().flat_map(|a| table.vertices().filter(move |&b| b >= a).map(move |b| [a, b]));
        pairs.filter(possible).map(Some).collect()
    }

    fn image_of_ends(&self, g: &Permutation, ends: [VertexId; 2]) -> [VertexId; 2] {
        sorted(self.table.places(ends.map(|end| g.apply(self.table.vertex(end)))))
    }

    /// Whether the symmetries that must fix the origin's tours keep its ends, and those are the least
    /// of their images in that position. So paths are compared by their ends before their edges.
    fn suits(&self, origin: Origin) -> bool {
        let Position { fixers, normaliser, .. } = &self.positions[origin.position];
        origin.ends.is_none_or(|ends| {
            fixers.iter().all(|g| self.image_of_ends(g, ends) == ends)
                && normaliser.iter().all(|&g| self.image_of_ends(&self.problem.group[g], ends) >= ends)
        })
    }

    /// The symmetries that the origin leaves unsettled.
    pub fn ties(&self, origin: Origin) -> impl Iterator<Item = Tie> {
        let Position { normaliser, movers, .. } = &self.positions[origin.position];
        let all =
            normaliser.iter().copied().map(Tie::rival).chain(movers.iter().copied().map(Tie::bystander));
        all.filter(move |tie| {
            origin.ends.is_none_or(|ends| self.image_of_ends(&self.problem.group[tie.symmetry], ends) == ends)
        })
    }
}
