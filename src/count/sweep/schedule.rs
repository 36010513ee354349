//! The order in which the two halves of a graph are swept.
//!
//! The graph is cut into a *near* part, a *far* part, and a *seam* between them that every route
//! from one to the other passes through. One half sweeps the near part and the moves within the
//! seam; the other sweeps the far part, from the far end. On a symmetric board the second is then
//! step for step the beginning of the first, and costs nothing.

use super::Overrun;
use crate::count::graph::{Graph, Vertex, Weight};

/// A place in the frontier, which a cell has from its first move until it retires.
pub type Slot = u8;

/// The frontier's degrees fit a word, at two bits each.
pub const MAX_SLOTS: usize = 32;

/// A move from a step's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub slot: Slot,
    pub weight: Weight,
    pub required: bool,
}

/// The decision of which of some moves at one cell to take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub slot: Slot,
    pub arms: Vec<Arm>,
    /// Whether these are the cell's last moves, so that it must end with two and leave the frontier.
    pub retires: bool,
}

impl Step {
    /// The step that decides nothing.
    pub const IDLE: Self = Self { slot: 0, arms: Vec::new(), retires: false };
}

/// Both halves of a sweep.
#[derive(Debug)]
pub struct Schedule {
    pub halves: [Vec<Step>; 2],
    /// For each cell of the seam, its slot in each half.
    pub seam: Vec<[Slot; 2]>,
    /// The symmetries that keep each half, as permutations of `seam`.
    pub symmetries: Vec<Vec<usize>>,
    /// The most slots in use at once.
    pub width: usize,
}

impl Schedule {
    /// The schedule of `graph`, unless it needs more than `MAX_SLOTS`.
    pub fn new(graph: &Graph) -> Result<Self, Overrun> {
        let cells = 0..graph.lines.len();
        let line = |cell: Vertex| graph.lines[cell];
        // A cell is far if it and all its neighbours lie at or beyond the cut.
        let neighbours =
            |cell: Vertex| graph.edges[cell].iter().map(|edge| edge.to).filter(|&to| Some(to) != graph.hub());
        let earliest: Vec<u32> =
            cells.clone().map(|cell| neighbours(cell).map(line).fold(line(cell), u32::min)).collect();
        let cuts: Vec<u32> = (0..=graph.lines.last().map_or(0, |last| last + 1)).collect();
        let is_early = |&cut: &u32| {
            graph.lines.partition_point(|&line| line < cut)
                < earliest.iter().filter(|&&line| line >= cut).count()
        };
        let cut = cuts[cuts.partition_point(is_early)];

        let near: Vec<Vertex> = cells.clone().filter(|&cell| line(cell) < cut).collect();
        let mut far: Vec<Vertex> = cells.clone().filter(|&cell| earliest[cell] >= cut).collect();
        far.sort_by_key(|&cell| std::cmp::Reverse(line(cell)));
        let seam: Vec<Vertex> =
            cells.filter(|&cell| line(cell) >= cut && earliest[cell] < cut).chain(graph.hub()).collect();

        let mut halves = [Half::new(graph, 1), Half::new(graph, -1)];
        halves[0].retire(&near);
        halves[1].retire(&far);
        seam.iter().for_each(|&cell| halves[0].step(cell, Some(&seam)));
        let slots = seam.iter().map(|&cell| [0, 1].map(|half| halves[half].slot(cell))).collect();
        let width = halves[0].occupants.len().max(halves[1].occupants.len());
        let on_seam = |images: &Vec<Vertex>| {
            seam.iter().map(|&cell| seam.binary_search(images.get(cell).unwrap_or(&cell)).ok()).collect()
        };
        let symmetries = graph.symmetries.iter().filter_map(on_seam).collect();
        if width > MAX_SLOTS {
            Err(Overrun::Width)
        } else {
            Ok(Self { halves: halves.map(|half| half.steps), seam: slots, symmetries, width })
        }
    }
}

struct Half<'a> {
    graph: &'a Graph,
    /// 1 from the near end, -1 from the far.
    heading: i64,
    steps: Vec<Step>,
    occupants: Vec<Option<Vertex>>,
    stepped: Vec<bool>,
}

impl<'a> Half<'a> {
    fn new(graph: &'a Graph, heading: i64) -> Self {
        Self {
            graph,
            heading,
            steps: Vec::new(),
            occupants: Vec::new(),
            stepped: vec![false; graph.edges.len()],
        }
    }

    /// Retires `cells` line by line. Within a line, the next is always one that brings the fewest
    /// new cells into the frontier, which for the knight halves the work of the plain order.
    fn retire(&mut self, cells: &[Vertex]) {
        for line in cells.chunk_by(|&a, &b| self.graph.lines[a] == self.graph.lines[b]) {
            let mut waiting = line.to_vec();
            while let Some(next) = (0..waiting.len()).min_by_key(|&place| self.newcomers(waiting[place])) {
                if self.occupants.len() > MAX_SLOTS {
                    return;
                }
                self.step(waiting.remove(next), None);
            }
        }
    }

    fn newcomers(&self, cell: Vertex) -> usize {
        let touched = self.graph.edges[cell].iter().map(|edge| edge.to).chain([cell]);
        touched.filter(|&other| !self.stepped[other] && !self.occupants.contains(&Some(other))).count()
    }

    /// Decides the cell's remaining moves: those within `seam`, or else all, and then it retires.
    fn step(&mut self, cell: Vertex, seam: Option<&[Vertex]>) {
        let undecided =
            |to: Vertex| !self.stepped[to] && seam.is_none_or(|seam| seam.binary_search(&to).is_ok());
        let mut edges: Vec<_> = self.graph.edges[cell].iter().filter(|edge| undecided(edge.to)).collect();
        edges.sort_by_key(|edge| {
            (self.graph.lines.get(edge.to).map(|&line| self.heading * i64::from(line)), edge.to)
        });
        let slot = self.slot(cell);
        let arms: Vec<Arm> = edges
            .iter()
            .map(|edge| Arm { slot: self.slot(edge.to), weight: edge.weight, required: edge.required })
            .collect();
        self.stepped[cell] = true;
        if seam.is_none() {
            self.occupants[usize::from(slot)] = None;
        }
        if seam.is_none() || !arms.is_empty() {
            self.steps.push(Step { slot, arms, retires: seam.is_none() });
        }
    }

    /// The cell's slot; the first free one if it has none yet.
    fn slot(&mut self, cell: Vertex) -> Slot {
        let find = |occupant| self.occupants.iter().position(|&other| other == occupant);
        let slot = find(Some(cell)).or_else(|| find(None)).unwrap_or(self.occupants.len());
        if slot <= MAX_SLOTS {
            self.occupants.resize(self.occupants.len().max(slot + 1), None);
            self.occupants[slot] = Some(cell);
        }
        slot.min(MAX_SLOTS) as Slot
    }
}
