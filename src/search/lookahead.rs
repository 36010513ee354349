//! Sees dead ends that the search would meet only far along the graph.
//!
//! It relaxes the completion of a partial tour to a *directed* factor: a set of arcs among the open
//! vertices' options, in which each vertex has as many arcs out, and as many in, as it needs edges. Any
//! completion gives one, with an arc each way along each edge, and finding one is a bipartite matching
//! problem. So there is no completion if there is no directed factor; an arc that they all have is a
//! forced edge; and an edge that none has cannot help to hold the tour together.

use std::ops::{Index, IndexMut};

use super::bits::Bits;
use super::edges::{EdgeId, VertexId};
use super::partial::{Partial, Rules};

/// A set of vertices for each vertex.
#[derive(Clone, Copy)]
struct Table<const C: usize>([Bits<C>; 256]);

impl<const C: usize> Index<VertexId> for Table<C> {
    type Output = Bits<C>;

    fn index(&self, vertex: VertexId) -> &Bits<C> {
        &self.0[usize::from(vertex)]
    }
}

impl<const C: usize> IndexMut<VertexId> for Table<C> {
    fn index_mut(&mut self, vertex: VertexId) -> &mut Bits<C> {
        &mut self.0[usize::from(vertex)]
    }
}

/// It mends the last directed factor rather than make a new one. No verdict depends on which it holds.
pub struct Lookahead<const C: usize> {
    options: Table<C>,
    targets: Table<C>,
    sources: Table<C>,
}

impl<const C: usize> Lookahead<C> {
    pub fn new() -> Box<Self> {
        let empty = Table([Bits::EMPTY; _]);
        Box::new(Self { options: empty, targets: empty, sources: empty })
    }

    /// The partial tour with the further edges that are forced, unless it is shown to have no
    /// completion. That costs as much as some hundreds of branchings.
    #[inline(never)]
    pub fn tighten<const M: usize, const P: usize>(
        &mut self,
        rules: &Rules<C>,
        mut partial: Partial<C, M, P>,
    ) -> Option<Partial<C, M, P>> {
        loop {
            partial.open.for_each(|vertex| self.options[vertex] = partial.options(rules, vertex));
            self.find_factor(partial.open, partial.ends).then_some(())?;
            let forced = self.sift(partial.open);
            if forced.is_empty() {
                return (self.holds_together(rules, &partial) && self.has_its_pivots(rules, &partial))
                    .then_some(partial);
            }
            partial = forced
                .into_iter()
                .try_fold(partial, |partial, vertices| partial.with_edge(rules, vertices))?;
        }
    }

    /// The options of an open vertex that the last [`tighten`](Self::tighten) left.
    #[inline(always)]
    pub fn options(&self, vertex: VertexId) -> Bits<C> {
        self.options[vertex]
    }

    fn holds_together<const M: usize, const P: usize>(
        &self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
    ) -> bool {
        let links = |vertex: VertexId| self.options[vertex] | Bits::single(partial.mate(vertex));
        let reaches_all = |first| alternate(first, partial.open, Bits::single, links)[0] == partial.open;
        !rules.is_connected || partial.open.first().is_none_or(reaches_all)
    }

    fn has_its_pivots<const M: usize, const P: usize>(
        &self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
    ) -> bool {
        let is_possible = |id: EdgeId| {
            let [from, to] = rules.table.edges[usize::from(id)];
            partial.open.has(from) && self.options[from].has(to)
        };
        rules.pivots.iter().all(|pivots| pivots.allow(|id| partial.chosen.has(id), is_possible))
    }

    /// Makes a directed factor, if there is one.
    fn find_factor(&mut self, open: Bits<C>, ends: Bits<C>) -> bool {
        let (mut outward, mut inward) = (Wants([open, open & !ends]), Wants([open, open & !ends]));
        open.for_each(|vertex| self.sources[vertex] = Bits::EMPTY);
        for from in open {
            let earlier = std::mem::replace(&mut self.targets[from], Bits::EMPTY);
            for to in earlier & self.options[from] {
                if outward.vertices().has(from) && inward.vertices().has(to) {
                    self.toggle(from, to);
                    outward.meet(from);
                    inward.meet(to);
                }
            }
        }
        while let Some(from) = outward.vertices().first() {
            let Some(to) = self.augment(from, inward.vertices()) else { return false };
            outward.meet(from);
            inward.meet(to);
        }
        true
    }

    /// Gives `start` one more arc, turning others aside as need be, and returns the vertex of
    /// `wanting` that gains one.
    fn augment(&mut self, start: VertexId, wanting: Bits<C>) -> Option<VertexId> {
        let (mut taker, mut given_up) = ([0; 256], [0; 256]);
        let (mut wave, mut seekers, mut sought) = (Bits::single(start), Bits::single(start), Bits::EMPTY);
        while !wave.is_empty() {
            for seeker in std::mem::replace(&mut wave, Bits::EMPTY) {
                let fresh = self.options[seeker] & !self.targets[seeker] & !sought;
                sought = sought | fresh;
                if let Some(end) = (fresh & wanting).first() {
                    let mut from = seeker;
                    self.toggle(from, end);
                    while from != start {
                        let to = given_up[usize::from(from)];
                        self.toggle(from, to);
                        from = taker[usize::from(to)];
                        self.toggle(from, to);
                    }
                    return Some(end);
                }
                for to in fresh {
                    let displaced = self.sources[to] & !seekers;
                    taker[usize::from(to)] = seeker;
                    displaced.for_each(|other| given_up[usize::from(other)] = to);
                    (seekers, wave) = (seekers | displaced, wave | displaced);
                }
            }
        }
        None
    }

    /// Drops the options that no directed factor uses, and returns the edges that all use. One directed factor
    /// turns into another round alternating cycles, so this is a matter of strong components.
    fn sift(&mut self, open: Bits<C>) -> Vec<[VertexId; 2]> {
        let (mut left, mut forced, mut usable) = (open, Vec::new(), self.targets);
        while let Some(first) = left.first() {
            let (targets, sources, options) = (&self.targets, &self.sources, &self.options);
            let unused = |table: &Table<C>, vertex: VertexId| options[vertex] & !table[vertex];
            let ahead = alternate(first, left, |vertex| unused(targets, vertex), |vertex| sources[vertex]);
            let behind =
                alternate(first, ahead[0], |vertex| targets[vertex], |vertex| unused(sources, vertex));
            let within = ahead[1] & behind[1];
            for from in behind[0] {
                usable[from] = usable[from] | (options[from] & within);
                forced.extend((targets[from] & !within).filter(|&to| to > from).map(|to| [from, to]));
            }
            left = left & !behind[0];
        }
        self.options = usable;
        forced
    }

    #[inline(always)]
    fn toggle(&mut self, from: VertexId, to: VertexId) {
        self.targets[from] = self.targets[from] ^ Bits::single(to);
        self.sources[to] = self.sources[to] ^ Bits::single(from);
    }
}

/// The vertices that lack an arc, and those that lack two.
struct Wants<const C: usize>([Bits<C>; 2]);

impl<const C: usize> Wants<C> {
    fn vertices(&self) -> Bits<C> {
        self.0[0]
    }

    fn meet(&mut self, vertex: VertexId) {
        let level = usize::from(self.0[1].has(vertex));
        self.0[level] = self.0[level] ^ Bits::single(vertex);
    }
}

#[inline(always)]
fn image<const C: usize>(vertices: Bits<C>, step: &impl Fn(VertexId) -> Bits<C>) -> Bits<C> {
    vertices.fold(Bits::EMPTY, |image, vertex| image | step(vertex))
}

/// The vertices of `within` that `first` reaches by going `out` and `back` in turn, and the vertices between.
fn alternate<const C: usize>(
    first: VertexId,
    within: Bits<C>,
    out: impl Fn(VertexId) -> Bits<C>,
    back: impl Fn(VertexId) -> Bits<C>,
) -> [Bits<C>; 2] {
    let (mut wave, mut reached, mut between) = (Bits::single(first), Bits::EMPTY, Bits::EMPTY);
    while !wave.is_empty() {
        let middle = image(wave, &out) & !between;
        (reached, between) = (reached | wave, between | middle);
        wave = image(middle, &back) & within & !reached;
    }
    [reached, between]
}
