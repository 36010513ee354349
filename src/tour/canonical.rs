//! The least way to write a tour, over its symmetries, starts and directions.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use super::{Tour, around};
use crate::board::{Cell, Group, Symmetry};
use crate::family::{Ends, Family, Kind};
use crate::words::keywords;

keywords! {
    /// Which way a tour is followed.
    pub enum Direction {
        /// As it is written.
        Forwards = "forwards",
        /// Against the order in which it is written.
        Backwards = "backwards",
    }
}

/// How a tour as it was written becomes its canonical form: turn it, start there, and go that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// The rotation, reflection or shift.
    pub transform: Symmetry,
    /// The cell of the written tour that becomes the first.
    pub start: Cell,
    /// The way to follow the written tour from there.
    pub direction: Direction,
}

/// One circuit, followed from one of its cells in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Route<'a> {
    circuit: &'a [Cell],
    /// Where the circuit begins among the tour's cells.
    offset: usize,
    start: usize,
    direction: Direction,
}

impl<'a> Route<'a> {
    /// Where the circuit begins among the tour's cells.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The places that the route visits in its circuit written out twice, which saves wrapping round.
    #[inline]
    pub(super) fn unwound(self) -> impl ExactSizeIterator<Item = usize> {
        let backwards = usize::from(self.direction == Direction::Backwards);
        let (first, stride) =
            (self.start + backwards * self.circuit.len(), 1usize.wrapping_sub(2 * backwards));
        (0..self.circuit.len()).map(move |step| first.wrapping_add(stride.wrapping_mul(step)))
    }

    /// The cells in order.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + 'a {
        self.unwound().map(move |place| self.circuit[place.min(place.wrapping_sub(self.circuit.len()))])
    }
}

/// Writes tours in normal and in canonical form, reusing its buffers.
///
/// The *normal form* of a diagram is its least sequence of cells over starts and directions, with
/// its circuits ordered by their least cells. The *canonical form* of a tour is the least normal
/// form among its diagrams. Both obey any required ends.
#[derive(Clone, Debug)]
pub struct Canonicaliser {
    group: Group,
    speller: Speller,
    least: Tour,
}

impl Canonicaliser {
    /// For the tours of `family`, under its symmetries.
    pub fn new(family: &Family) -> Self {
        let group = family.symmetries();
        let cells: Arc<[Cell]> = family.board().cells().collect();
        let views =
            group.iter().map(|g| g.inverse()).map(|inverse| (inverse, inverse.apply(cells[0]))).collect();
        let speller = Speller { ends: family.ends(), cells, views, written: Vec::new() };
        Self { group, speller, least: Tour::blank(family) }
    }

    /// The family's symmetries.
    pub fn group(&self) -> &Group {
        &self.group
    }

    /// The canonical form of `tour`.
    pub fn canonical(&mut self, tour: &Tour) -> &Tour {
        let index = self.least_image(tour);
        self.image(tour, index)
    }

    /// The index in [`group`](Self::group) of the first symmetry that gives the canonical form.
    pub fn least_image(&mut self, tour: &Tour) -> usize {
        let mut best = (0, self.speller.first_route(tour, self.group[0], 0));
        let mut spelt = None;
        for (index, &g) in self.group.iter().enumerate().skip(1) {
            let route = self.speller.first_route(tour, g, index);
            let front = self.group[best.0];
            let pairs = route.cells().zip(best.1.cells());
            let difference = pairs.map(|(a, b)| g.apply(a).cmp(&front.apply(b))).find(|order| order.is_ne());
            let mut order = difference.unwrap_or_else(|| route.circuit.len().cmp(&best.1.circuit.len()));
            if order == Ordering::Equal && tour.kind == Kind::Pseudo {
                if spelt.replace(best.0) != Some(best.0) {
                    self.speller.spell(tour, front, best.0, &mut self.least);
                }
                let pairs = self.speller.circuits(tour, g, index).zip(self.least.circuits());
                let mut orders = pairs
                    .map(|(route, least)| route.cells().map(|cell| g.apply(cell)).cmp(least.iter().copied()));
                order = orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal);
            }
            if order == Ordering::Less {
                best = (index, route);
            }
        }
        best.0
    }

    /// The normal form of the image of `tour` under the symmetry at `index`.
    pub fn image(&mut self, tour: &Tour, index: usize) -> &Tour {
        self.speller.spell(tour, self.group[index], index, &mut self.least);
        &self.least
    }

    /// The way from `tour` to that normal form.
    pub fn mapping(&self, tour: &Tour, index: usize) -> Mapping {
        let transform = self.group[index];
        let route = self.speller.first_route(tour, transform, index);
        Mapping { transform, start: route.circuit[route.start], direction: route.direction }
    }

    /// Visits the routes through `tour` whose images under the symmetry at `index` are the
    /// circuits of that normal form.
    #[inline]
    pub(super) fn routes<'a>(&mut self, tour: &'a Tour, index: usize, visit: impl FnMut(Route<'a>)) {
        self.speller.routes(tour, self.group[index], index, visit);
    }

    /// The indices of symmetries that give each diagram of a tour once, given all the board's
    /// symmetries that fix it: the first of each coset.
    pub fn orientations(&self, fixed_by: &[Symmetry]) -> Vec<usize> {
        let (mut kept, mut covered) = (Vec::new(), HashSet::new());
        for (index, &g) in self.group.iter().enumerate() {
            if !covered.contains(&g) {
                kept.push(index);
                covered.extend(fixed_by[1..].iter().map(|&fixing| self.group.product(fixing, g)));
            }
        }
        kept
    }
}

/// Finds the routes of normal forms.
#[derive(Clone, Debug)]
struct Speller {
    ends: Ends,
    cells: Arc<[Cell]>,
    /// For each symmetry, its inverse and the cell that it takes to the board's first.
    views: Arc<[(Symmetry, Cell)]>,
    written: Vec<bool>,
}

impl Speller {
    #[inline(always)]
    fn first_route<'a>(&self, tour: &'a Tour, g: Symmetry, index: usize) -> Route<'a> {
        if tour.kind != Kind::Open {
            return route_from(tour, self.views[index].1, g);
        }
        let [first, last] = tour.ends().map(|end| g.apply(end));
        if if self.ends.are_free() { first <= last } else { self.ends.allow(first, last) } {
            Route { circuit: &tour.cells, offset: 0, start: 0, direction: Direction::Forwards }
        } else {
            Route {
                circuit: &tour.cells,
                offset: 0,
                start: tour.cells.len() - 1,
                direction: Direction::Backwards,
            }
        }
    }

    #[inline]
    fn routes<'a>(&mut self, tour: &'a Tour, g: Symmetry, index: usize, mut visit: impl FnMut(Route<'a>)) {
        match tour.kind {
            Kind::Pseudo => self.circuits(tour, g, index).for_each(visit),
            _ => visit(self.first_route(tour, g, index)),
        }
    }

    /// The routes of a pseudotour.
    #[inline]
    fn circuits<'a>(&mut self, tour: &'a Tour, g: Symmetry, index: usize) -> impl Iterator<Item = Route<'a>> {
        self.written.clear();
        self.written.resize(tour.stops.len(), false);
        let inverse = self.views[index].0;
        let starts = self.cells.iter().map(move |&cell| inverse.apply(cell));
        let unwritten =
            starts.filter(|&start| !std::mem::replace(&mut self.written[tour.circuit_of(start)], true));
        unwritten.take(tour.stops.len()).map(move |start| route_from(tour, start, g))
    }

    fn spell(&mut self, tour: &Tour, g: Symmetry, index: usize, out: &mut Tour) {
        out.clear();
        self.routes(tour, g, index, |route| out.push_circuit(route.cells().map(|cell| g.apply(cell))));
    }
}

/// The circuit from `start`, towards the neighbour with the lesser image under `g`.
#[inline(always)]
fn route_from(tour: &Tour, start: Cell, g: Symmetry) -> Route<'_> {
    let (circuit, start) = tour.locate(start);
    let [before, after] = around(circuit, start);
    let (before, after) = (g.apply(before), g.apply(after));
    Route {
        circuit,
        offset: tour.places[tour.size.index(circuit[0])] as usize,
        start,
        direction: if after < before { Direction::Forwards } else { Direction::Backwards },
    }
}
