//! The graphs that the engines work on, which know nothing of boards.
//!
//! A question about tours is *compiled* into a [`Graph`] by [`Graph::compile`], and nowhere else. A
//! forbidden edge is simply not there, so no engine can overlook it.

mod colours;
mod obstruction;
mod order;
mod permutation;
mod restrictions;

use std::ops::Range;

pub use colours::Colours;
pub use obstruction::{Obstruction, end_obstruction, obstruction};
pub use order::sweep_order;
pub use permutation::{Permutation, orbit};
pub use restrictions::Restrictions;

use crate::words::keywords;

keywords! {
    /// How the moves cover the board.
    pub enum Kind {
        /// One circuit through every cell: a Hamiltonian cycle.
        Closed = "closed",
        /// One path through every cell, re-entrant or not: a Hamiltonian path.
        Open = "open",
        /// Two or more circuits that together cover every cell: a 2-factor that is not connected.
        Pseudo = "pseudo",
    }
}

/// A vertex, by its place in the order of the sweep.
pub type Vertex = u32;

/// What an edge adds to its tour's entry in a census.
pub type Weight = u32;

/// An edge's two ends with the lesser first, which is how it is named.
#[inline]
pub fn sorted<V: Ord>([a, b]: [V; 2]) -> [V; 2] {
    if a <= b { [a, b] } else { [b, a] }
}

/// Some vertices and their neighbours, which need not be tabulated.
pub trait Adjacency {
    type Vertex: Copy + Ord;

    /// In order. There is at least one.
    fn vertices(&self) -> impl Iterator<Item = Self::Vertex>;

    /// One may come more than once.
    fn neighbours_of(&self, vertex: Self::Vertex) -> impl Iterator<Item = Self::Vertex>;

    /// The vertex's place in a table of [`slots`](Self::slots) entries.
    fn slot(&self, vertex: Self::Vertex) -> usize;

    fn slots(&self) -> usize;
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub to: Vertex,
    pub weight: Weight,
    pub is_required: bool,
}

/// A graph in the order in which it is to be swept, with what is sought in it.
#[derive(Clone, Debug)]
pub struct Graph {
    pub kind: Kind,
    /// The vertices at which every path must end.
    pub ends: Vec<Vertex>,
    /// Those at which a theorem says that none does, in order. It is only a hint.
    pub barred_ends: Vec<Vertex>,
    /// The vertices come in *lines*, such as a board's files, within which the sweep may choose its
    /// own order. Each has its line here, but for a [hub](Self::hub).
    pub lines: Vec<u32>,
    /// The arcs of vertex `v` have the places `first[v]..first[v + 1]` in the tables that follow.
    first: Vec<u32>,
    targets: Vec<Vertex>,
    /// Each of these is empty if it would be all zero.
    weights: Vec<Weight>,
    required: Vec<bool>,
}

/// How the vertices of an [`Adjacency`] are numbered in its compiled graph.
#[derive(Clone, Debug)]
pub struct Indexing<V> {
    pub order: Vec<V>,
    /// The inverse of `order`, by [`Adjacency::slot`].
    pub numbers: Vec<Vertex>,
}

impl<V: Copy> Indexing<V> {
    /// `order` has every vertex once.
    pub fn new(source: &impl Adjacency<Vertex = V>, order: Vec<V>) -> Self {
        let mut numbers = vec![0; source.slots()];
        (0..).zip(&order).for_each(|(number, &vertex)| numbers[source.slot(vertex)] = number);
        Self { order, numbers }
    }
}

impl Graph {
    /// The graph of `source`, less the edges that the `restrictions` exclude. If a required edge is
    /// not there, no edge is.
    pub fn compile<A: Adjacency>(
        source: &A,
        indexing: &Indexing<A::Vertex>,
        lines: Vec<u32>,
        (kind, ends): (Kind, &[A::Vertex]),
        restrictions: &Restrictions<A::Vertex>,
    ) -> Self {
        let number = |vertex: A::Vertex| indexing.numbers[source.slot(vertex)];
        let is_there = |&[a, b]: &[A::Vertex; 2]| {
            restrictions.allow([a, b]) && source.neighbours_of(a).any(|next| next == b)
        };
        let (is_possible, count) = (restrictions.required().iter().all(is_there), indexing.order.len());
        let degree = source.neighbours_of(indexing.order[count / 2]).count().min(8);
        let (mut first, mut targets) = (Vec::with_capacity(count + 1), Vec::with_capacity(count * degree));
        let mut required = Vec::new();
        for &vertex in &indexing.order {
            let start = targets.len();
            first.push(start as u32);
            for next in
                source.neighbours_of(vertex).filter(|&next| is_possible && restrictions.allow([vertex, next]))
            {
                if !targets[start..].contains(&number(next)) {
                    targets.push(number(next));
                    required.extend(
                        (!restrictions.required().is_empty()).then(|| restrictions.require([vertex, next])),
                    );
                }
            }
        }
        first.push(targets.len() as u32);
        let ends = ends.iter().map(|&end| number(end)).collect();
        Self { kind, ends, barred_ends: Vec::new(), lines, first, targets, weights: Vec::new(), required }
    }

    /// A graph in which Hamiltonian cycles are sought. Each edge is given as a vertex and its arc.
    /// Edges may be parallel, and may lead to a hub.
    pub fn from_edges(lines: Vec<u32>, edges: impl Iterator<Item = (Vertex, Arc)>) -> Self {
        let mut arcs: Vec<(Vertex, Arc)> =
            edges.flat_map(|(from, arc)| [(from, arc), (arc.to, Arc { to: from, ..arc })]).collect();
        arcs.sort_by_key(|&(from, _)| from);
        let count = arcs.last().map_or(0, |&(last, _)| last + 1).max(lines.len() as Vertex);
        Self {
            kind: Kind::Closed,
            ends: Vec::new(),
            barred_ends: Vec::new(),
            lines,
            first: (0..=count)
                .map(|vertex| arcs.partition_point(|&(from, _)| from < vertex) as u32)
                .collect(),
            targets: arcs.iter().map(|(_, arc)| arc.to).collect(),
            weights: arcs.iter().map(|(_, arc)| arc.weight).collect(),
            required: arcs.iter().map(|(_, arc)| arc.is_required).collect(),
        }
    }

    /// The same graph with a weight on each edge.
    pub fn weighted(self, weight: impl Fn([Vertex; 2]) -> Weight) -> Self {
        let weights = self
            .vertices()
            .flat_map(|from| self.neighbours(from).iter().map(move |&to| [from, to]))
            .map(weight);
        Self { weights: weights.collect(), ..self }
    }

    /// The graph whose Hamiltonian cycles are this one's Hamiltonian paths: it has a *hub*, one more
    /// vertex that is joined to each at which a path may end.
    pub fn with_hub(&self) -> Self {
        let colours = Colours::new(self);
        let to_hub = |vertex: Vertex| {
            let is_required = self.ends.contains(&vertex);
            let ends = Vec::from_iter(self.ends.iter().copied().chain([vertex]));
            (is_required || self.may_end_at(&colours, &ends))
                .then_some((vertex, Arc { to: self.vertices().end, weight: 0, is_required }))
        };
        let mut graph =
            Self::from_edges(self.lines.clone(), self.edges().chain(self.vertices().filter_map(to_hub)));
        // A hub with no edge is there all the same.
        graph.first.resize(self.len() + 2, graph.targets.len() as u32);
        graph
    }

    /// The last vertex, if it is in no line.
    pub fn hub(&self) -> Option<Vertex> {
        (self.len() > self.lines.len()).then_some(self.lines.len() as Vertex)
    }

    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    pub fn vertices(&self) -> Range<Vertex> {
        0..self.len() as Vertex
    }

    #[inline]
    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        &self.targets[self.places(vertex)]
    }

    #[inline]
    pub fn arcs(&self, vertex: Vertex) -> impl Iterator<Item = Arc> + Clone {
        self.places(vertex).map(|place| Arc {
            to: self.targets[place],
            weight: self.weights.get(place).copied().unwrap_or(0),
            is_required: self.required.get(place) == Some(&true),
        })
    }

    /// Each edge once, from its lesser end.
    pub fn edges(&self) -> impl Iterator<Item = (Vertex, Arc)> {
        self.vertices()
            .flat_map(|from| self.arcs(from).filter(move |arc| arc.to > from).map(move |arc| (from, arc)))
    }

    /// The edges that every tour has.
    pub fn required_edges(&self) -> impl Iterator<Item = [Vertex; 2]> {
        let edges = self.edges().take_while(|_| !self.required.is_empty());
        edges.filter(|(_, arc)| arc.is_required).map(|(from, arc)| [from, arc.to])
    }

    #[inline]
    pub fn requires(&self, [from, to]: [Vertex; 2]) -> bool {
        !self.required.is_empty() && self.arcs(from).any(|arc| arc.to == to && arc.is_required)
    }

    /// Whether no theorem bars a path from having all of `ends` among its ends.
    #[inline]
    pub fn may_end_at(&self, colours: &Colours, ends: &[Vertex]) -> bool {
        let is_free = |&end: &Vertex| {
            self.barred_ends.binary_search(&end).is_err()
                && (self.required.is_empty() || self.arcs(end).filter(|arc| arc.is_required).count() < 2)
        };
        let more = ends.iter().filter(|end| !self.ends.contains(end)).count();
        self.ends.len() + more <= 2
            && end_obstruction(self, colours, ends).is_none()
            && ends.iter().all(is_free)
    }

    #[inline]
    fn places(&self, vertex: Vertex) -> Range<usize> {
        self.first[vertex as usize] as usize..self.first[vertex as usize + 1] as usize
    }
}

impl Adjacency for Graph {
    type Vertex = Vertex;

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        Graph::vertices(self)
    }

    #[inline]
    fn neighbours_of(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.neighbours(vertex).iter().copied()
    }

    #[inline]
    fn slot(&self, vertex: Vertex) -> usize {
        vertex as usize
    }

    fn slots(&self) -> usize {
        self.len()
    }
}

/// The vertices from `start` along the edges that `links` gives each, until they end or return.
pub fn follow<V: Copy + PartialEq>(start: V, links: impl Fn(V) -> [Option<V>; 2]) -> impl Iterator<Item = V> {
    let next = move |&(before, at): &(Option<V>, V)| {
        let onward = links(at).into_iter().flatten().find(|&next| Some(next) != before);
        onward.filter(|&next| next != start).map(|next| (Some(at), next))
    };
    std::iter::successors(Some((None, start)), next).map(|(_, at)| at)
}
