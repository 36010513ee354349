//! Writes the steps of one half of a sweep, and keeps track of its frontier.

use super::profile::{Bounds, MAX_SLOTS, Slot, Slots};
use super::rules::Overrun;
use super::transition::{Arm, Port, Step};
use crate::graph::{Arc, Graph, Vertex};

/// What both halves agree on.
pub struct Ground<'a> {
    pub graph: &'a Graph,
    /// The token, 0 or 1, that an edge takes, if any do.
    pub token: Option<&'a dyn Fn([Vertex; 2]) -> Option<Slot>>,
}

/// Whether a half takes the vertices in their order, as the near one does, or in the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Forwards,
    Backwards,
}

/// A vertex's edges that the half has not decided, and may never.
#[derive(Clone, Copy, Debug)]
struct Undecided {
    all: u32,
    required: u32,
}

pub struct Half<'a> {
    ground: &'a Ground<'a>,
    heading: Heading,
    pub steps: Vec<Step>,
    pub width: usize,
    frontier: Slots,
    /// The rank of each slot's vertex.
    ranks: [Vertex; MAX_SLOTS],
    slots: Vec<Option<Slot>>,
    is_retired: Vec<bool>,
    undecided: Vec<Undecided>,
    pub is_fresh: bool,
}

impl<'a> Half<'a> {
    pub fn new(ground: &'a Ground<'a>, heading: Heading) -> Self {
        let graph = ground.graph;
        let undecided = |vertex| Undecided {
            all: graph.neighbours(vertex).len() as u32,
            required: graph.arcs(vertex).filter(|arc| arc.is_required).count() as u32,
        };
        Self {
            ground,
            heading,
            steps: Vec::new(),
            width: 0,
            frontier: ground.token.iter().flat_map(|_| [0, 1]).collect(),
            ranks: [Vertex::MAX; _],
            slots: vec![None; graph.len()],
            is_retired: vec![false; graph.len()],
            undecided: graph.vertices().map(undecided).collect(),
            is_fresh: true,
        }
    }

    /// The loose ends are numbered in the order in which the half comes to them, with any hub last. Halves
    /// that a half turn exchanges are then alike.
    fn rank(&self, vertex: Vertex) -> Vertex {
        match (self.ground.graph.lines.len() as Vertex).checked_sub(vertex + 1) {
            Some(from_end) if self.heading == Heading::Backwards => from_end,
            _ => vertex,
        }
    }

    pub fn has(&self, vertex: Vertex) -> bool {
        self.slots[vertex as usize].is_some()
    }

    /// Retires some vertices. The next is always one that brings the fewest new vertices into the
    /// frontier, which for the knight takes the cells of a line by colour, and halves the work.
    pub fn retire(&mut self, vertices: impl Iterator<Item = Vertex>) -> Result<(), Overrun> {
        let mut waiting = Vec::from_iter(vertices);
        while let Some(next) = (0..waiting.len()).min_by_key(|&place| self.newcomers(waiting[place])) {
            let vertex = waiting.remove(next);
            let arcs = self.ground.graph.arcs(vertex).filter(|arc| !self.is_retired[arc.to as usize]);
            self.step(vertex, arcs.collect(), true)?;
        }
        Ok(())
    }

    pub fn newcomers(&self, vertex: Vertex) -> usize {
        self.ground
            .graph
            .neighbours(vertex)
            .iter()
            .chain([&vertex])
            .filter(|&&other| !self.has(other))
            .count()
    }

    /// Decides some edges within the seam, in as few steps as a greedy choice of vertices gives.
    pub fn decide(&mut self, mut edges: Vec<(Vertex, Arc)>) -> Result<(), Overrun> {
        let ends = |&(from, arc): &(Vertex, Arc)| [from, arc.to];
        let degree = |edges: &[_], vertex| edges.iter().flat_map(ends).filter(|&end| end == vertex).count();
        while let Some(vertex) =
            edges.iter().flat_map(ends).max_by_key(|&end| (degree(&edges, end), self.rank(end)))
        {
            let at_vertex = edges.extract_if(.., |edge| ends(edge).contains(&vertex));
            let arcs =
                at_vertex.map(|(from, arc)| Arc { to: if from == vertex { arc.to } else { from }, ..arc });
            self.step(vertex, arcs.collect(), false)?;
        }
        Ok(())
    }

    fn step(&mut self, vertex: Vertex, mut arcs: Vec<Arc>, retires: bool) -> Result<(), Overrun> {
        // In this order, halves that are images of each other have equal steps.
        arcs.sort_by_key(|arc| self.rank(arc.to));
        let own = self.slot(vertex)?;
        for arc in &arcs {
            self.slot(arc.to)?;
            for end in [vertex, arc.to] {
                let undecided = &mut self.undecided[end as usize];
                *undecided = Undecided {
                    all: undecided.all - 1,
                    required: undecided.required - u32::from(arc.is_required),
                };
            }
        }
        let mut bounds = Bounds::default();
        for end in arcs.iter().map(|arc| arc.to).chain((!retires).then_some(vertex)) {
            let Undecided { all, required } = self.undecided[end as usize];
            bounds
                .limit(self.slot(end)?, 2u32.saturating_sub(all) as u8..=2u32.saturating_sub(required) as u8);
        }
        let arm = |arc: &Arc| Arm {
            to: self.port(arc.to),
            weight: arc.weight,
            is_required: arc.is_required,
            token: self.ground.token.and_then(|token| token([vertex, arc.to])),
        };
        let (port, arms, is_fresh) = (self.port(vertex), arcs.iter().map(arm).collect(), self.is_fresh);
        if retires {
            (self.frontier, self.is_retired[vertex as usize], self.is_fresh) =
                (self.frontier & !Slots::of(own), true, false);
        }
        self.steps.push(Step { vertex: port, arms, retires, is_fresh, bounds, frontier: self.frontier });
        Ok(())
    }

    fn port(&self, vertex: Vertex) -> Port {
        let slot = self.slots[vertex as usize].expect("it is in the frontier");
        let is_earlier = |&other: &Slot| self.ranks[usize::from(other)] < self.ranks[usize::from(slot)];
        Port { slot, earlier: self.frontier.iter().filter(is_earlier).collect() }
    }

    /// The vertex's slot; the first free one if it has none yet.
    pub fn slot(&mut self, vertex: Vertex) -> Result<Slot, Overrun> {
        if let Some(slot) = self.slots[vertex as usize] {
            return Ok(slot);
        }
        let slot = (!self.frontier).iter().next().ok_or(Overrun::Width)?;
        (self.slots[vertex as usize], self.ranks[usize::from(slot)]) = (Some(slot), self.rank(vertex));
        self.frontier = self.frontier | Slots::of(slot);
        self.width = self.width.max(self.frontier.len());
        Ok(slot)
    }
}
