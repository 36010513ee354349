//! A partial tour on bitboards, and the moves that it forces.
//!
//! The moves chosen so far form disjoint *segments*. A cell is *bare*, the *end* of a segment, or
//! *finished*, by whether it has no, one or two moves; bare cells and ends are *open*. The *mate*
//! of an end is the cell that it must not move to: the other end of its segment, since that would
//! close a short circuit, or in a pseudotour merely its one neighbour. Any other cell is its own
//! mate. The *options* of an open cell are its open neighbours, less its mate, and its *slack* is
//! how many more options it has than it needs. A cell with no slack is *forced*.
//!
//! An open tour is sought as a closed one whose ends are already joined.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::bundles::Bundles;
use super::graph::{Graph, Vertex};
use super::position::{Pivots, Position};
use crate::family::Kind;

/// What stays the same while a partial tour of `C` words of cells grows.
#[derive(Debug)]
pub struct Rules<'a, const C: usize> {
    pub graph: &'a Graph,
    neighbours: Box<[Bits<C>; 256]>,
    pub pivots: &'a [Pivots],
    /// `None` when every move stands alone.
    bundles: Option<&'a Bundles>,
    pub one_circuit: bool,
}

impl<'a, const C: usize> Rules<'a, C> {
    pub fn new(graph: &'a Graph, Position { bundles, pivots, .. }: &'a Position) -> Self {
        let mut neighbours = Box::new([Bits::EMPTY; 256]);
        for (set, list) in neighbours.iter_mut().zip(&graph.neighbours) {
            list.iter().for_each(|&vertex| set.insert(vertex));
        }
        let bundles = Some(bundles).filter(|bundles| !bundles.are_single());
        Self { graph, neighbours, pivots, bundles, one_circuit: graph.family.kind() != Kind::Pseudo }
    }

    #[inline(always)]
    fn neighbours(&self, vertex: Vertex) -> Bits<C> {
        self.neighbours[usize::from(vertex)]
    }
}

/// All that decides how a partial tour can be completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remainder<const C: usize> {
    pub open: Bits<C>,
    pub ends: Bits<C>,
    /// The mates of the ends in order, a byte each. A large board leaves out each pair's second.
    pub mates: u128,
}

/// A partial tour: `C` words of cells, `M` words of moves, and slacks below `2^P`.
#[derive(Clone, Copy, Debug)]
pub struct Partial<const C: usize, const M: usize, const P: usize> {
    pub chosen: Bits<M>,
    pub open: Bits<C>,
    pub ends: Bits<C>,
    /// Bit `p` of every open cell's slack, so that all cells are counted down at once.
    slack: [Bits<C>; P],
    mates: [[Vertex; 64]; C],
}

impl<const C: usize, const M: usize, const P: usize> Partial<C, M, P> {
    /// The forced moves of the empty tour, with these ends if it is open.
    pub fn root(rules: &Rules<C>, ends: Option<[Vertex; 2]>) -> Option<Self> {
        let mates = std::array::from_fn(|word| std::array::from_fn(|bit| (64 * word + bit) as Vertex));
        let mut root = Self {
            chosen: Bits::EMPTY,
            open: Bits::EMPTY,
            ends: Bits::EMPTY,
            slack: [Bits::EMPTY; P],
            mates,
        };
        for (vertex, neighbours) in rules.graph.vertices().zip(&rules.graph.neighbours) {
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

    /// With one more move, and all that it forces.
    pub fn with_move(mut self, rules: &Rules<C>, [from, to]: [Vertex; 2]) -> Option<Self> {
        (self.ensure(rules, from, to) && self.settle(rules)).then_some(self)
    }

    /// The cell to branch on, unless the tour is complete: the first open one in the sweep. That
    /// keeps the open cells together, so that remainders recur.
    #[inline(always)]
    pub fn next_cell(&self) -> Option<Vertex> {
        self.open.first()
    }

    /// Visits every way to finish the open `cell` that its forced moves do not refute.
    #[inline(always)]
    pub fn branch<B>(
        &self,
        rules: &Rules<C>,
        cell: Vertex,
        mut visit: impl FnMut(&Self) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut options = self.options(rules, cell);
        while let Some(first) = options.next() {
            let seconds = if self.ends.has(cell) { Bits::single(first) } else { options };
            let mut half = *self;
            if seconds.is_empty() || !half.take(rules, cell, first) {
                continue;
            }
            for second in seconds {
                let mut child = half;
                if child.ensure(rules, cell, second) && child.settle(rules) {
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
            // A board of one word seldom has so many ends that halving them repays the test.
            if C == 1 || mate >= end {
                (mates, count) = (mates << 8 | u128::from(mate), count + 1);
            }
        }
        // The leading 1 tells lists of different lengths apart, and on one word they have one length.
        (count < 16 + usize::from(C == 1)).then_some(Remainder { open: self.open, ends: self.ends, mates })
    }

    #[inline(always)]
    pub fn mate(&self, vertex: Vertex) -> Vertex {
        self.mates[usize::from(vertex) / 64 % C][usize::from(vertex) % 64]
    }

    #[inline(always)]
    fn set_mate(&mut self, vertex: Vertex, mate: Vertex) {
        self.mates[usize::from(vertex) / 64 % C][usize::from(vertex) % 64] = mate;
    }

    #[inline(always)]
    pub fn options(&self, rules: &Rules<C>, vertex: Vertex) -> Bits<C> {
        rules.neighbours(vertex) & self.open & !Bits::single(self.mate(vertex))
    }

    #[inline(always)]
    fn is_option(&self, rules: &Rules<C>, from: Vertex, to: Vertex) -> bool {
        self.options(rules, from).when(self.open.has(from)).has(to)
    }

    /// Takes forced moves until there are none. Like the methods below, it returns false when no
    /// tour can follow, and `self` is then meaningless.
    #[inline(always)]
    fn settle(&mut self, rules: &Rules<C>) -> bool {
        while let Some(cell) = self.slack.iter().fold(self.open, |forced, &plane| forced & !plane).first() {
            if !self.options(rules, cell).first().is_some_and(|to| self.take(rules, cell, to)) {
                return false;
            }
        }
        true
    }

    /// Takes a move between neighbours, unless it is taken already.
    #[inline(always)]
    fn ensure(&mut self, rules: &Rules<C>, from: Vertex, to: Vertex) -> bool {
        self.chosen.has(rules.graph.id(from, to))
            || (self.is_option(rules, from, to) && self.take(rules, from, to))
    }

    /// Takes an option, and the rest of its bundle.
    #[inline(always)]
    fn take(&mut self, rules: &Rules<C>, from: Vertex, to: Vertex) -> bool {
        match rules.bundles {
            None => self.link(rules, from, to),
            Some(bundles) => {
                // The copy lets the caller's state stay in registers on the plain path.
                let mut copy = *self;
                let alive = copy.link_bundle(rules, bundles, from, to);
                *self = copy;
                alive
            }
        }
    }

    #[inline(never)]
    fn link_bundle(&mut self, rules: &Rules<C>, bundles: &Bundles, from: Vertex, to: Vertex) -> bool {
        let bundle = bundles.with(rules.graph.id(from, to));
        !bundle.is_empty()
            && bundle.iter().all(|&id| {
                let [from, to] = rules.graph.moves[usize::from(id)];
                self.is_option(rules, from, to) && self.link(rules, from, to)
            })
    }

    /// Takes one option.
    #[inline(always)]
    fn link(&mut self, rules: &Rules<C>, from: Vertex, to: Vertex) -> bool {
        let both = Bits::single(from) | Bits::single(to);
        let finished = self.ends & both;
        let [lost_from, lost_to] =
            [from, to].map(|end| (self.options(rules, end) & !both).when(self.ends.has(end)));
        self.chosen.insert(rules.graph.id(from, to));
        self.open = self.open ^ finished;
        self.ends = self.ends ^ both;
        let mut starved = self.count_down(lost_from) | self.count_down(lost_to);
        if rules.one_circuit {
            // Between two bare cells, the move that would close the segment is the one just taken.
            let lost = self.pair(rules, self.mate(from), self.mate(to)).when(!finished.is_empty());
            starved = starved | self.count_down(lost);
        } else {
            self.set_mate(from, to);
            self.set_mate(to, from);
        }
        starved.is_empty()
    }

    /// Makes mates of a segment's ends, and returns them if that costs each an option. When no
    /// other cell is open, they are left free to close the tour.
    #[inline(always)]
    fn pair(&mut self, rules: &Rules<C>, first: Vertex, last: Vertex) -> Bits<C> {
        let both = Bits::single(first) | Bits::single(last);
        let barred = !(self.open & !both).is_empty();
        self.set_mate(first, if barred { last } else { first });
        self.set_mate(last, if barred { first } else { last });
        both.when(barred & rules.neighbours(first).has(last))
    }

    /// Takes one from the slack of `cells`, and returns those that had none.
    #[inline(always)]
    fn count_down(&mut self, cells: Bits<C>) -> Bits<C> {
        self.slack.iter_mut().fold(cells, |borrow, plane| {
            *plane = *plane ^ borrow;
            borrow & *plane
        })
    }
}
