//! A partial tour on bitboards, and the edges that it forces.
//!
//! The edges chosen so far form disjoint *segments*. A vertex is *bare*, the *end* of a segment, or
//! *finished*, by whether it has no, one or two edges; bare vertices and ends are *open*. The *mate*
//! of an end is the vertex that it must not be joined to: the other end of its segment, since that would
//! close a short cycle, or in a 2-factor merely its one neighbour. Any other vertex is its own
//! mate. The *options* of an open vertex are its open neighbours, less its mate, and its *slack* is
//! how many more options it has than it needs. A vertex with no slack is *forced*.
//!
//! A Hamiltonian path is sought as a cycle whose ends are already joined.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::edges::{EdgeTable, VertexId};
use super::orbits::EdgeOrbits;
use super::position::{Pivots, Position};
use crate::graph::Kind;

/// What stays the same while a partial tour of `C` words of vertices grows.
#[derive(Debug)]
pub struct Rules<'a, const C: usize> {
    pub table: &'a EdgeTable,
    neighbours: Box<[Bits<C>; 256]>,
    pub pivots: &'a [Pivots],
    /// `None` when every edge stands alone.
    orbits: Option<&'a EdgeOrbits>,
    /// Whether the tour must be one cycle or path, rather than any 2-factor.
    pub is_connected: bool,
}

impl<'a, const C: usize> Rules<'a, C> {
    pub fn new(table: &'a EdgeTable, Position { orbits, pivots, .. }: &'a Position) -> Self {
        let mut neighbours = Box::new([Bits::EMPTY; 256]);
        for (set, list) in neighbours.iter_mut().zip(&table.neighbours) {
            list.iter().for_each(|&vertex| set.insert(vertex));
        }
        let orbits = Some(orbits).filter(|orbits| !orbits.are_single());
        Self { table, neighbours, pivots, orbits, is_connected: table.kind != Kind::Pseudo }
    }

    #[inline(always)]
    fn neighbours(&self, vertex: VertexId) -> Bits<C> {
        self.neighbours[usize::from(vertex)]
    }
}

/// All that decides how a partial tour can be completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remainder<const C: usize> {
    pub open: Bits<C>,
    pub ends: Bits<C>,
    /// The mates of the ends in order, a byte each. A large graph leaves out each pair's second.
    pub mates: u128,
}

/// A partial tour: `C` words of vertices, `M` words of edges, and slacks below `2^P`.
#[derive(Clone, Copy, Debug)]
pub struct Partial<const C: usize, const M: usize, const P: usize> {
    pub chosen: Bits<M>,
    pub open: Bits<C>,
    pub ends: Bits<C>,
    /// Bit `p` of every open vertex's slack, so that all vertices are counted down at once.
    slack: [Bits<C>; P],
    mates: [[VertexId; 64]; C],
}

impl<const C: usize, const M: usize, const P: usize> Partial<C, M, P> {
    /// The forced edges of the empty tour, with these ends if it is open.
    #[inline(never)]
    pub fn root(rules: &Rules<C>, ends: Option<[VertexId; 2]>) -> Option<Self> {
        let mates = std::array::from_fn(|word| std::array::from_fn(|bit| (64 * word + bit) as VertexId));
        let mut root = Self {
            chosen: Bits::EMPTY,
            open: Bits::EMPTY,
            ends: Bits::EMPTY,
            slack: [Bits::EMPTY; P],
            mates,
        };
        for (vertex, neighbours) in rules.table.vertices().zip(&rules.table.neighbours) {
            let joined = ends.iter().flatten().filter(|&&end| end == vertex).count();
            let slack = (neighbours.len() + joined).checked_sub(2)?;
            for (bit, plane) in root.slack.iter_mut().enumerate() {
                *plane = *plane | Bits::single(vertex).when(slack >> bit & 1 == 1);
            }
            root.open = root.open | Bits::single(vertex).when(joined < 2);
            root.ends = root.ends | Bits::single(vertex).when(joined == 1);
        }
        if let Some([first, last]) = ends {
            let lost = root.pair(rules, first, last);
            root.count_down(lost).is_empty().then_some(())?;
        }
        root.settle(rules).then_some(root)
    }

    /// With one more edge, and all that it forces.
    #[inline(never)]
    pub fn with_edge(mut self, rules: &Rules<C>, [from, to]: [VertexId; 2]) -> Option<Self> {
        (self.ensure(rules, from, to) && self.settle(rules)).then_some(self)
    }

    /// The vertex to branch on, unless the tour is complete: the first open one in the sweep. That
    /// keeps the open vertices together, so that remainders recur.
    #[inline(always)]
    pub fn next_vertex(&self) -> Option<VertexId> {
        self.open.first()
    }

    /// Visits every way to finish the open `vertex` that its forced edges do not refute.
    #[inline(always)]
    pub fn branch<B>(
        &self,
        rules: &Rules<C>,
        vertex: VertexId,
        mut visit: impl FnMut(&Self) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut options = self.options(rules, vertex);
        while let Some(first) = options.next() {
            let seconds = if self.ends.has(vertex) { Bits::single(first) } else { options };
            let mut half = *self;
            if seconds.is_empty() || !half.take(rules, vertex, first) {
                continue;
            }
            for second in seconds {
                let mut child = half;
                if child.ensure(rules, vertex, second) && child.settle(rules) {
                    visit(&child)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The remainder, if its mates fit.
    #[inline(always)]
    pub fn remainder(&self) -> Option<Remainder<C>> {
        let (mut mates, mut count) = (1u128, 0);
        for end in self.ends {
            let mate = Some(self.mate(end)).filter(|&mate| self.open.has(mate)).unwrap_or(end);
            // A graph of one word seldom has so many ends that halving them repays the test.
            if C == 1 || mate >= end {
                (mates, count) = (mates << 8 | u128::from(mate), count + 1);
            }
        }
        // The leading 1 tells lists of different lengths apart, and on one word they have one length.
        (count < 16 + usize::from(C == 1)).then_some(Remainder { open: self.open, ends: self.ends, mates })
    }

    #[inline(always)]
    pub fn mate(&self, vertex: VertexId) -> VertexId {
        self.mates[usize::from(vertex) / 64 % C][usize::from(vertex) % 64]
    }

    #[inline(always)]
    fn set_mate(&mut self, vertex: VertexId, mate: VertexId) {
        self.mates[usize::from(vertex) / 64 % C][usize::from(vertex) % 64] = mate;
    }

    #[inline(always)]
    pub fn options(&self, rules: &Rules<C>, vertex: VertexId) -> Bits<C> {
        rules.neighbours(vertex) & self.open & !Bits::single(self.mate(vertex))
    }

    #[inline(always)]
    fn is_option(&self, rules: &Rules<C>, from: VertexId, to: VertexId) -> bool {
        self.options(rules, from).when(self.open.has(from)).has(to)
    }

    /// Takes forced edges until there are none. Like the methods below, it returns false when no
    /// tour can follow, and `self` is then meaningless.
    #[inline(always)]
    fn settle(&mut self, rules: &Rules<C>) -> bool {
        while let Some(vertex) = self.slack.iter().fold(self.open, |forced, &plane| forced & !plane).first() {
            if !self.options(rules, vertex).first().is_some_and(|to| self.take(rules, vertex, to)) {
                return false;
            }
        }
        true
    }

    /// Takes an edge between neighbours, unless it is taken already.
    #[inline(always)]
    fn ensure(&mut self, rules: &Rules<C>, from: VertexId, to: VertexId) -> bool {
        self.chosen.has(rules.table.id(from, to))
            || (self.is_option(rules, from, to) && self.take(rules, from, to))
    }

    /// Takes an option, and the rest of its orbit.
    #[inline(always)]
    fn take(&mut self, rules: &Rules<C>, from: VertexId, to: VertexId) -> bool {
        match rules.orbits {
            None => self.link(rules, from, to),
            Some(orbits) => {
                // The copy lets the caller's state stay in registers on the plain path.
                let mut copy = *self;
                let alive = copy.link_orbit(rules, orbits, from, to);
                *self = copy;
                alive
            }
        }
    }

    #[inline(never)]
    fn link_orbit(&mut self, rules: &Rules<C>, orbits: &EdgeOrbits, from: VertexId, to: VertexId) -> bool {
        let orbit = orbits.with(rules.table.id(from, to));
        !orbit.is_empty()
            && orbit.iter().all(|&id| {
                let [from, to] = rules.table.edges[usize::from(id)];
                self.is_option(rules, from, to) && self.link(rules, from, to)
            })
    }

    /// Takes one option.
    #[inline(always)]
    fn link(&mut self, rules: &Rules<C>, from: VertexId, to: VertexId) -> bool {
        let both = Bits::single(from) | Bits::single(to);
        let finished = self.ends & both;
        let [lost_from, lost_to] =
            [from, to].map(|end| (self.options(rules, end) & !both).when(self.ends.has(end)));
        self.chosen.insert(rules.table.id(from, to));
        self.open = self.open ^ finished;
        self.ends = self.ends ^ both;
        let mut starved = self.count_down(lost_from) | self.count_down(lost_to);
        if rules.is_connected {
            // Between two bare vertices, the edge that would close the segment is the one just taken.
            let lost = self.pair(rules, self.mate(from), self.mate(to)).when(!finished.is_empty());
            starved = starved | self.count_down(lost);
        } else {
            self.set_mate(from, to);
            self.set_mate(to, from);
        }
        starved.is_empty()
    }

    /// Makes mates of a segment's ends, and returns them if that costs each an option. When no
    /// other vertex is open, they are left free to close the tour.
    #[inline(always)]
    fn pair(&mut self, rules: &Rules<C>, first: VertexId, last: VertexId) -> Bits<C> {
        let both = Bits::single(first) | Bits::single(last);
        let barred = !(self.open & !both).is_empty();
        self.set_mate(first, if barred { last } else { first });
        self.set_mate(last, if barred { first } else { last });
        both.when(barred & rules.neighbours(first).has(last))
    }

    /// Takes one from the slack of `vertices`, and returns those that had none.
    #[inline(always)]
    fn count_down(&mut self, vertices: Bits<C>) -> Bits<C> {
        self.slack.iter_mut().fold(vertices, |borrow, plane| {
            *plane = *plane ^ borrow;
            borrow & *plane
        })
    }
}
