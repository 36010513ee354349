//! The general search: any family on up to 256 cells.
//!
//! [`tree`] breaks the symmetry and cuts the work into units; an [`explorer`] completes each
//! unit's [`partial`] tour, with a [`scout`] to spare it long dead ends; and a [`harvest`] turns what
//! it finds into tours. A search that cannot get under way may [`restart`] in another order.

/// Calls a method of [`Search`] with the narrowest bitboards that hold its graph.
macro_rules! at_width {
    ($search:ident.$method:ident($($argument:expr),*)) => {
        match ($search.graph.cells.len(), $search.graph.moves.len(), $search.graph.neighbours.iter().map(Vec::len).max()) {
            (..=64, ..=128, Some(..=8)) => $search.$method::<1, 2, 3>($($argument),*),
            (..=64, ..=256, Some(..=16)) => $search.$method::<1, 4, 4>($($argument),*),
            (..=128, ..=256, Some(..=8)) => $search.$method::<2, 4, 3>($($argument),*),
            (..=128, ..=512, Some(..=16)) => $search.$method::<2, 8, 4>($($argument),*),
            (_, ..=1024, Some(..=16)) => $search.$method::<4, 16, 4>($($argument),*),
            _ => $search.$method::<4, 128, 6>($($argument),*),
        }
    };
}

mod bits;
mod bundles;
mod explorer;
mod graph;
mod harvest;
mod leader;
mod leads;
mod lookahead;
mod partial;
mod position;
mod restart;
mod scout;
mod tracer;
mod tree;

use std::ops::ControlFlow;

use explorer::Explorer;
use graph::{Graph, Vertex};
pub(crate) use harvest::{Batch, Encoder};
use harvest::{Buffers, Harvest};
use leader::{Group, Tie};
use leads::{is_endless, leads};
use position::Position;
use tree::{Node, Survey, Tree};

use super::Shard;
use crate::board::{Board, Cell, Symmetry};
use crate::family::{Colours, Family, Kind, Subgroup};
use crate::ordered::{self, Outlet};
use crate::progress::Progress;

/// A board that is larger than the search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the search takes up to {} cells, within a rectangle of {}, and this board has {cells}",
    Search::MAX_CELLS,
    Search::MAX_AREA
)]
pub struct TooManyCells {
    cells: usize,
}

/// Roughly how big a search is.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Distinct tours.
    pub tours: f64,
    /// Partial tours that a search without a memo would examine.
    pub nodes: f64,
}

/// What is settled before any move.
#[derive(Clone, Copy, Debug)]
struct Origin {
    position: usize,
    /// An open tour's ends, the lesser first.
    ends: Option<[Vertex; 2]>,
}

/// The search for one family's tours, or one shard of them.
#[derive(Debug)]
pub struct Search {
    graph: Graph,
    group: Group,
    positions: Vec<Position>,
    origins: Vec<Origin>,
    /// Sets of moves, no two in one tour, of which every tour sought has one.
    openings: Vec<Vec<[Vertex; 2]>>,
    shard: Shard,
    /// Whether it is too large to finish, so that breaking its symmetry early saves nothing.
    is_endless: bool,
}

impl Search {
    /// The most cells that a searched board may have.
    pub const MAX_CELLS: usize = 256;

    /// The most cells and holes together.
    pub const MAX_AREA: usize = 1 << 16;

    /// Whether a board is within those limits.
    pub fn fits(board: &Board) -> Result<(), TooManyCells> {
        let cells = board.cell_count();
        if cells <= Self::MAX_CELLS && board.size().area() <= Self::MAX_AREA {
            Ok(())
        } else {
            Err(TooManyCells { cells })
        }
    }

    /// The search for all of `family`.
    pub fn new(family: &Family) -> Result<Self, TooManyCells> {
        Self::fits(family.board())?;
        // Moves that are fixed far ahead of the sweep may be a dead end that shows only when it gets
        // there. Without them the first diagrams found are leaders, and come at once.
        let is_endless = is_endless(family);
        let leads = if is_endless { Vec::new() } else { leads(family) };
        Ok(Self { is_endless, ..Self::with_openings(family, &leads, &[Vec::new()]) })
    }

    /// The search for the diagrams of `family` that all of `subgroup` fixes. They are told apart under
    /// `group`, which must map them onto one another, and start with the identity.
    pub(crate) fn fixed_by(
        family: &Family,
        subgroup: &[Symmetry],
        group: Vec<Symmetry>,
    ) -> Result<Self, TooManyCells> {
        Self::fits(family.board())?;
        Ok(Self::assemble(Graph::new(family, &leads(family)), group, &[subgroup.to_vec()], &[Vec::new()]))
    }

    /// The search for the tours that have all the moves of one of `openings`, a list that the
    /// family's symmetries map onto itself. Symmetry is broken at the cells of `leads`.
    pub(super) fn with_openings(family: &Family, leads: &[Cell], openings: &[Vec<[Cell; 2]>]) -> Self {
        Self::on_graph(Graph::new(family, leads), openings)
    }

    fn on_graph(graph: Graph, openings: &[Vec<[Cell; 2]>]) -> Self {
        let (family, group) = (&graph.family, graph.family.symmetries().to_vec());
        let positions = if family.obstruction().is_none() { family.subgroups() } else { Vec::new() };
        Self::assemble(graph, group, &positions, openings)
    }

    fn assemble(
        graph: Graph,
        group: Vec<Symmetry>,
        positions: &[Subgroup],
        openings: &[Vec<[Cell; 2]>],
    ) -> Self {
        let group = Group::new(&graph, group);
        let positions = Position::all(&graph, &group, positions);
        let openings = openings
            .iter()
            .map(|moves| moves.iter().map(|cells| cells.map(|cell| graph.vertex(cell))).collect())
            .collect();
        let mut search = Self {
            graph,
            group,
            positions,
            origins: Vec::new(),
            openings,
            shard: Shard::WHOLE,
            is_endless: false,
        };
        let ends = search.possible_ends();
        let at = |position| ends.iter().map(move |&ends| Origin { position, ends });
        search.origins =
            (0..search.positions.len()).flat_map(at).filter(|&origin| search.suits(origin)).collect();
        search
    }

    /// Only one part of the search.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The family that is searched.
    pub fn family(&self) -> &Family {
        &self.graph.family
    }

    /// Estimates this shard's size in a few hundredths of a second, usually within a factor of two.
    pub fn estimate(&self) -> Estimate {
        let survey = at_width!(self.survey(512));
        let parts = f64::from(self.shard.parts());
        Estimate { tours: survey.tours / parts, nodes: survey.nodes() / parts }
    }

    /// Hands `consume` the tours in batches, in an order that depends on the family and shard alone.
    pub(crate) fn run<'a>(
        &self,
        encoder: &(dyn Fn() -> Option<Encoder<'a>> + Sync),
        progress: &dyn Progress,
        consume: &mut dyn FnMut(&Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let restarted = self.restart(|| {
            progress.advance(0);
            consume(&Batch::default())
        })?;
        let search = restarted.as_ref().unwrap_or(self);
        at_width!(search.run_at(encoder, progress, consume))
    }

    fn survey<const C: usize, const M: usize, const P: usize>(&self, beam: usize) -> Survey {
        Tree::<C, M, P>::new(self).survey(beam)
    }

    fn run_at<'a, const C: usize, const M: usize, const P: usize>(
        &self,
        encoder: &(dyn Fn() -> Option<Encoder<'a>> + Sync),
        progress: &dyn Progress,
        consume: &mut dyn FnMut(&Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut tree = Tree::<C, M, P>::new(self);
        let survey = tree.survey(32);
        tree.is_barren = self.is_endless || survey.is_barren();
        let parts = f64::from(self.shard.parts());
        // Units are small enough to share out and to buffer, and large enough to pay for both.
        let for_balance = if parts > 1.0 { 500.0 * parts } else { 8.0 };
        let wanted = (survey.nodes() / 1e4).min(1e5).max(for_balance);
        // But an endless search never leaves its first live unit, and refutes a dead end sooner whole.
        let depth = if self.is_endless && self.shard == Shard::WHOLE { 0 } else { survey.depth_for(wanted) };
        let units = (0..).zip(tree.units(depth)).filter(|(number, _)| self.shard.holds(*number));
        let nodes = if self.is_endless {
            f64::INFINITY
        } else {
            survey.nodes() / parts / self.positions.len().max(1) as f64
        };

        let buffers = Buffers::default();
        let hire = || {
            let (tree, mut harvest) = (&tree, Harvest::new(self, &buffers, encoder()));
            let mut memory: Option<(usize, Explorer<C, M>)> = None;
            move |(_, unit): (u64, Node<C, M, P>), outlet: &Outlet<Batch>| {
                let position = unit.origin.position;
                memory.take_if(|(earlier, _)| *earlier != position);
                let (_, explorer) = memory.get_or_insert_with(|| (position, Explorer::new(nodes)));
                for mut start in tree.starts(unit) {
                    explorer.complete(&tree.rules[position], &start.partial, &mut |found| {
                        harvest.gather(start.origin, &mut start.ties, found, M, outlet)
                    })?;
                }
                harvest.deliver(outlet)
            }
        };
        progress.begin("searching", (survey.tours / parts) as u64);
        ordered::run(units, hire, |batch| {
            progress.advance(batch.tally.distinct);
            let flow = consume(&batch);
            buffers.recycle(batch.bytes);
            flow
        })
    }

    /// The pairs of ends that no theorem rules out. Other kinds than open have the one entry `None`.
    fn possible_ends(&self) -> Vec<Option<[Vertex; 2]>> {
        let (graph, family) = (&self.graph, self.family());
        if family.kind() != Kind::Open {
            return vec![None];
        }
        let colours = Colours::new(family.board(), family.piece());
        let possible = |&ends: &[Vertex; 2]| {
            let [a, b] = ends.map(|end| graph.cell(end));
            (a != b || graph.cells.len() == 1)
                && (family.ends().allow(a, b) || family.ends().allow(b, a))
                && family.end_obstruction(&colours, &[a, b]).is_none()
        };
        let pairs =
            graph.vertices().flat_map(|a| graph.vertices().filter(move |&b| b >= a).map(move |b| [a, b]));
        pairs.filter(possible).map(Some).collect()
    }

    fn image_of_ends(&self, g: Symmetry, ends: [Vertex; 2]) -> [Vertex; 2] {
        let [a, b] = ends.map(|end| self.graph.vertex(g.apply(self.graph.cell(end))));
        [a.min(b), a.max(b)]
    }

    /// Whether the symmetries that must fix the origin's tours keep its ends, and they lead their
    /// images in that position.
    fn suits(&self, origin: Origin) -> bool {
        let Position { fixers, unsure, .. } = &self.positions[origin.position];
        origin.ends.is_none_or(|ends| {
            fixers.iter().all(|&g| self.image_of_ends(g, ends) == ends)
                && unsure.iter().all(|&g| self.image_of_ends(self.group.symmetries[g], ends) >= ends)
        })
    }

    /// The symmetries that the origin leaves unsettled.
    fn ties(&self, origin: Origin) -> impl Iterator<Item = Tie> {
        let Position { unsure, movers, .. } = &self.positions[origin.position];
        let all = unsure.iter().copied().map(Tie::rival).chain(movers.iter().copied().map(Tie::bystander));
        all.filter(move |tie| {
            origin
                .ends
                .is_none_or(|ends| self.image_of_ends(self.group.symmetries[tie.symmetry], ends) == ends)
        })
    }
}

#[cfg(test)]
impl Search {
    /// For a family written as in `board=4x5 kind=open`.
    fn of_fields(fields: &str) -> Self {
        let field = |name: &str| {
            fields.split(' ').find_map(|field| Some(field.strip_prefix(name)?.strip_prefix('=')?.into()))
        };
        Self::new(&Family::from_fields(field).unwrap()).unwrap()
    }
}
