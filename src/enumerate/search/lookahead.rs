//! Sees dead ends that the search would meet only far along the board.
//!
//! Let every open cell *point* at as many of its options as it needs moves, and be pointed at by as
//! many. Any completion gives such a pointing, with a pointer each way along each move, and finding
//! one is a matching problem. So there is no completion if there is no pointing; a pointer that all
//! pointings have is a forced move; and a move that none has cannot help to hold the tour together.

use std::ops::{Index, IndexMut};

use super::bits::Bits;
use super::graph::{MoveId, Vertex};
use super::partial::{Partial, Rules};

/// A set of cells for each cell.
#[derive(Clone, Copy)]
struct Table<const C: usize>([Bits<C>; 256]);

impl<const C: usize> Index<Vertex> for Table<C> {
    type Output = Bits<C>;

    fn index(&self, cell: Vertex) -> &Bits<C> {
        &self.0[usize::from(cell)]
    }
}

impl<const C: usize> IndexMut<Vertex> for Table<C> {
    fn index_mut(&mut self, cell: Vertex) -> &mut Bits<C> {
        &mut self.0[usize::from(cell)]
    }
}

/// It mends the last pointing rather than make a new one. No verdict depends on which it holds.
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

    /// The partial tour with the further moves that are forced, unless it is shown to have no
    /// completion. That costs as much as some hundreds of branchings.
    #[inline(never)]
    pub fn tighten<const M: usize, const P: usize>(
        &mut self,
        rules: &Rules<C>,
        mut partial: Partial<C, M, P>,
    ) -> Option<Partial<C, M, P>> {
        loop {
            partial.open.for_each(|cell| self.options[cell] = partial.options(rules, cell));
            self.point(partial.open, partial.ends).then_some(())?;
            let forced = self.sift(partial.open);
            if forced.is_empty() {
                return (self.holds_together(rules, &partial) && self.has_its_pivots(rules, &partial))
                    .then_some(partial);
            }
            partial =
                forced.into_iter().try_fold(partial, |partial, cells| partial.with_move(rules, cells))?;
        }
    }

    /// The options of an open cell that the last [`tighten`](Self::tighten) left.
    #[inline(always)]
    pub fn options(&self, cell: Vertex) -> Bits<C> {
        self.options[cell]
    }

    fn holds_together<const M: usize, const P: usize>(
        &self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
    ) -> bool {
        let links = |cell: Vertex| self.options[cell] | Bits::single(partial.mate(cell));
        let reaches_all = |first| alternate(first, partial.open, Bits::single, links)[0] == partial.open;
        !rules.one_circuit || partial.open.first().is_none_or(reaches_all)
    }

    fn has_its_pivots<const M: usize, const P: usize>(
        &self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
    ) -> bool {
        let is_possible = |id: MoveId| {
            let [from, to] = rules.graph.moves[usize::from(id)];
            partial.open.has(from) && self.options[from].has(to)
        };
        rules.pivots.iter().all(|pivots| pivots.allow(|id| partial.chosen.has(id), is_possible))
    }

    /// Makes a pointing, if there is one.
    fn point(&mut self, open: Bits<C>, ends: Bits<C>) -> bool {
        let (mut outward, mut inward) = (Wants([open, open & !ends]), Wants([open, open & !ends]));
        open.for_each(|cell| self.sources[cell] = Bits::EMPTY);
        for from in open {
            let earlier = std::mem::replace(&mut self.targets[from], Bits::EMPTY);
            for to in earlier & self.options[from] {
                if outward.cells().has(from) && inward.cells().has(to) {
                    self.toggle(from, to);
                    outward.meet(from);
                    inward.meet(to);
                }
            }
        }
        while let Some(from) = outward.cells().first() {
            let Some(to) = self.augment(from, inward.cells()) else { return false };
            outward.meet(from);
            inward.meet(to);
        }
        true
    }

    /// Gives `start` one more pointer, turning others aside as need be, and returns the cell of
    /// `wanting` that gains one.
    fn augment(&mut self, start: Vertex, wanting: Bits<C>) -> Option<Vertex> {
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

    /// Drops the options that no pointing uses, and returns the moves that all use. One pointing
    /// turns into another round alternating cycles, so this is a matter of strong components.
    fn sift(&mut self, open: Bits<C>) -> Vec<[Vertex; 2]> {
        let (mut left, mut forced, mut usable) = (open, Vec::new(), self.targets);
        while let Some(first) = left.first() {
            let (targets, sources, options) = (&self.targets, &self.sources, &self.options);
            let unused = |table: &Table<C>, cell: Vertex| options[cell] & !table[cell];
            let ahead = alternate(first, left, |cell| unused(targets, cell), |cell| sources[cell]);
            let behind = alternate(first, ahead[0], |cell| targets[cell], |cell| unused(sources, cell));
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
    fn toggle(&mut self, from: Vertex, to: Vertex) {
        self.targets[from] = self.targets[from] ^ Bits::single(to);
        self.sources[to] = self.sources[to] ^ Bits::single(from);
    }
}

/// The cells that lack a pointer, and those that lack two.
struct Wants<const C: usize>([Bits<C>; 2]);

impl<const C: usize> Wants<C> {
    fn cells(&self) -> Bits<C> {
        self.0[0]
    }

    fn meet(&mut self, cell: Vertex) {
        let level = usize::from(self.0[1].has(cell));
        self.0[level] = self.0[level] ^ Bits::single(cell);
    }
}

#[inline(always)]
fn image<const C: usize>(cells: Bits<C>, step: &impl Fn(Vertex) -> Bits<C>) -> Bits<C> {
    cells.fold(Bits::EMPTY, |image, cell| image | step(cell))
}

/// The cells of `within` that `first` reaches by going `out` and `back` in turn, and the cells between.
fn alternate<const C: usize>(
    first: Vertex,
    within: Bits<C>,
    out: impl Fn(Vertex) -> Bits<C>,
    back: impl Fn(Vertex) -> Bits<C>,
) -> [Bits<C>; 2] {
    let (mut wave, mut reached, mut between) = (Bits::single(first), Bits::EMPTY, Bits::EMPTY);
    while !wave.is_empty() {
        let middle = image(wave, &out) & !between;
        (reached, between) = (reached | wave, between | middle);
        wave = image(middle, &back) & within & !reached;
    }
    [reached, between]
}
