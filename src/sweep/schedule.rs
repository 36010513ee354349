//! The order in which the two halves of a graph are swept.
//!
//! The graph is cut into a *near* part, a *far* part, and a *seam* between them that every route
//! from one to the other passes through. One half sweeps the near part and the edges within the
//! seam; the other sweeps the far part, from the far end. On a symmetric board the second is then
//! step for step the beginning of the first, and costs nothing.

use super::Overrun;
use crate::graph::{Graph, Permutation, Vertex, Weight};

/// A place in the frontier, which a vertex has from its first edge until it retires.
pub type Slot = u8;

/// The frontier's degrees fit a word, at two bits each.
pub const MAX_SLOTS: usize = 32;

/// An edge from a step's vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub slot: Slot,
    pub weight: Weight,
    pub required: bool,
}

/// The decision of which of some edges at one vertex to take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexStep {
    pub slot: Slot,
    pub arms: Vec<Arm>,
    /// Whether these are the vertex's last edges, so that it must end with two and leave the frontier.
    pub retires: bool,
}

impl VertexStep {
    /// The step that decides nothing.
    pub const IDLE: Self = Self { slot: 0, arms: Vec::new(), retires: false };
}

/// Both halves of a sweep.
#[derive(Debug)]
pub struct Schedule {
    pub halves: [Vec<VertexStep>; 2],
    /// For each vertex of the seam, its slot in each half.
    pub seam: Vec<[Slot; 2]>,
    /// The symmetries that keep each half, as permutations of `seam`.
    pub symmetries: Vec<Vec<usize>>,
    /// The most slots in use at once.
    pub width: usize,
}

impl Schedule {
    /// The schedule of `graph`, unless it needs more than `MAX_SLOTS`. The `symmetries` are the members
    /// other than the identity of a group that keeps its lines, edges and weights.
    pub fn new(graph: &Graph, symmetries: &[Permutation]) -> Result<Self, Overrun> {
        let vertices = 0..graph.lines.len() as Vertex;
        let line = |vertex: Vertex| graph.lines[vertex as usize];
        // A vertex is far if it and all its neighbours lie at or beyond the cut.
        let neighbours =
            |vertex: Vertex| graph.neighbours(vertex).iter().copied().filter(|&to| Some(to) != graph.hub());
        let earliest: Vec<u32> = vertices
            .clone()
            .map(|vertex| neighbours(vertex).map(line).fold(line(vertex), u32::min))
            .collect();
        let cuts: Vec<u32> = (0..=graph.lines.last().map_or(0, |last| last + 1)).collect();
        let is_early = |&cut: &u32| {
            graph.lines.partition_point(|&line| line < cut)
                < earliest.iter().filter(|&&line| line >= cut).count()
        };
        let cut = cuts[cuts.partition_point(is_early)];

        let near: Vec<Vertex> = vertices.clone().filter(|&vertex| line(vertex) < cut).collect();
        let mut far: Vec<Vertex> =
            vertices.clone().filter(|&vertex| earliest[vertex as usize] >= cut).collect();
        far.sort_by_key(|&vertex| std::cmp::Reverse(line(vertex)));
        let seam: Vec<Vertex> = vertices
            .filter(|&vertex| line(vertex) >= cut && earliest[vertex as usize] < cut)
            .chain(graph.hub())
            .collect();

        let mut halves = [Half::new(graph, 1), Half::new(graph, -1)];
        halves[0].retire(&near);
        halves[1].retire(&far);
        seam.iter().for_each(|&vertex| halves[0].step(vertex, Some(&seam)));
        let slots = seam.iter().map(|&vertex| [0, 1].map(|half| halves[half].slot(vertex))).collect();
        let width = halves[0].occupants.len().max(halves[1].occupants.len());
        let on_seam =
            |g: &Permutation| seam.iter().map(|&vertex| seam.binary_search(&g.apply(vertex)).ok()).collect();
        let symmetries = symmetries.iter().filter_map(on_seam).collect();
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
    steps: Vec<VertexStep>,
    occupants: Vec<Option<Vertex>>,
    stepped: Vec<bool>,
}

impl<'a> Half<'a> {
    fn new(graph: &'a Graph, heading: i64) -> Self {
        Self { graph, heading, steps: Vec::new(), occupants: Vec::new(), stepped: vec![false; graph.len()] }
    }

    /// Retires `vertices` line by line. Within a line, the next is always one that brings the fewest
    /// new vertices into the frontier, which for the knight halves the work of the plain order.
    fn retire(&mut self, vertices: &[Vertex]) {
        for line in vertices.chunk_by(|&a, &b| self.graph.lines[a as usize] == self.graph.lines[b as usize]) {
            let mut waiting = line.to_vec();
            while let Some(next) = (0..waiting.len()).min_by_key(|&place| self.newcomers(waiting[place])) {
                if self.occupants.len() > MAX_SLOTS {
                    return;
                }
                self.step(waiting.remove(next), None);
            }
        }
    }

    fn newcomers(&self, vertex: Vertex) -> usize {
        let touched = self.graph.neighbours(vertex).iter().copied().chain([vertex]);
        touched
            .filter(|&other| !self.stepped[other as usize] && !self.occupants.contains(&Some(other)))
            .count()
    }

    /// Decides the vertex's remaining edges: those within `seam`, or else all, and then it retires.
    fn step(&mut self, vertex: Vertex, seam: Option<&[Vertex]>) {
        let undecided = |to: Vertex| {
            !self.stepped[to as usize] && seam.is_none_or(|seam| seam.binary_search(&to).is_ok())
        };
        let mut edges: Vec<_> = self.graph.arcs(vertex).filter(|edge| undecided(edge.to)).collect();
        edges.sort_by_key(|edge| {
            (self.graph.lines.get(edge.to as usize).map(|&line| self.heading * i64::from(line)), edge.to)
        });
        let slot = self.slot(vertex);
        let arms: Vec<Arm> = edges
            .iter()
            .map(|edge| Arm { slot: self.slot(edge.to), weight: edge.weight, required: edge.is_required })
            .collect();
        self.stepped[vertex as usize] = true;
        if seam.is_none() {
            self.occupants[usize::from(slot)] = None;
        }
        if seam.is_none() || !arms.is_empty() {
            self.steps.push(VertexStep { slot, arms, retires: seam.is_none() });
        }
    }

    /// The vertex's slot; the first free one if it has none yet.
    fn slot(&mut self, vertex: Vertex) -> Slot {
        let find = |occupant| self.occupants.iter().position(|&other| other == occupant);
        let slot = find(Some(vertex)).or_else(|| find(None)).unwrap_or(self.occupants.len());
        if slot <= MAX_SLOTS {
            self.occupants.resize(self.occupants.len().max(slot + 1), None);
            self.occupants[slot] = Some(vertex);
        }
        slot.min(MAX_SLOTS) as Slot
    }
}
