//! Tours that are valid by construction, with their canonical form and id.

mod canonical;
mod fault;
mod id;
mod membership;
mod packed;
mod printer;

use std::fmt;
use std::ops::Range;

pub use canonical::{Canonicaliser, Direction, Mapping};
pub use fault::Fault;
pub use id::{Id, IdScheme};
pub use membership::{Membership, crossing_partner};
pub(crate) use packed::Packer;
pub(crate) use printer::Printer;

use crate::board::{Cell, Group, Size, Symmetry};
use crate::family::{Ends, Family, Kind};

/// A closed tour, open tour or pseudotour: every cell of a board once, a move apart.
///
/// It prints as its cells in order, with ` | ` between circuits.
///
/// ```
/// use tourcat::{Family, Kind, Tour};
/// let family = Family::knight("3x4".parse()?, Kind::Open);
/// let tour = Tour::parse(&family, "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1")?;
/// assert_eq!(tour.moves().count(), 11);
/// assert_eq!(tour.place("a1".parse()?), Some(2));
/// assert!(Tour::parse(&family, "a3 c2 a1").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tour {
    kind: Kind,
    size: Size,
    cells: Vec<Cell>,
    /// Where each circuit stops in `cells`. An open tour counts as one circuit here.
    stops: Vec<u32>,
    /// The inverse of `cells`, by [`Size::index`], with `UNVISITED` at the holes.
    places: Vec<u32>,
}

const UNVISITED: u32 = u32::MAX;

impl Tour {
    /// The tour that visits these circuits' cells in order, if it is one of the family's board,
    /// piece and kind. Required ends, symmetry and pattern are not examined.
    pub fn new(
        family: &Family,
        circuits: impl IntoIterator<Item: IntoIterator<Item = Cell>>,
    ) -> Result<Self, Fault> {
        let mut tour = Self::unchecked(family);
        for circuit in circuits {
            tour.cells.extend(circuit);
            tour.stops.push(tour.cells.len() as u32);
        }
        tour.validate(family)?;
        Ok(tour)
    }

    /// Reads exactly what a tour prints as.
    pub fn parse(family: &Family, text: &str) -> Result<Self, Fault> {
        let mut tour = Self::unchecked(family);
        for circuit in text.split('|') {
            for name in circuit.split_ascii_whitespace() {
                tour.cells.push(name.parse().map_err(|_| Fault::NotACell(name.to_owned()))?);
            }
            tour.stops.push(tour.cells.len() as u32);
        }
        tour.validate(family)?;
        Ok(tour)
    }

    /// Room for a tour, to be filled by [`clear`](Self::clear) and [`push_circuit`](Self::push_circuit).
    pub(crate) fn blank(family: &Family) -> Self {
        Self { places: vec![UNVISITED; family.board().size().area()], ..Self::unchecked(family) }
    }

    /// Room for cells that are to be [validated](Self::validate).
    fn unchecked(family: &Family) -> Self {
        let (size, cells) =
            (family.board().size(), Vec::with_capacity(family.board().cell_count().min(1 << 12)));
        Self { kind: family.kind(), size, cells, stops: Vec::new(), places: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.cells.clear();
        self.stops.clear();
    }

    /// Appends a circuit unchecked: the caller vouches that the circuits make a tour.
    #[inline]
    pub(crate) fn push_circuit(&mut self, cells: impl Iterator<Item = Cell>) {
        let start = self.cells.len();
        self.cells.extend(cells);
        let (size, places) = (self.size, &mut self.places[..]);
        for (place, &cell) in (start as u32..).zip(&self.cells[start..]) {
            places[size.index(cell)] = place;
        }
        self.stops.push(self.cells.len() as u32);
    }

    /// Closed, open or pseudo.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell in the order of travel, circuit after circuit.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The first and last cells.
    pub fn ends(&self) -> [Cell; 2] {
        [self.cells[0], self.cells[self.cells.len() - 1]]
    }

    /// The circuits of a pseudotour, or else the whole tour.
    pub fn circuits(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        (0..self.stops.len()).map(|circuit| &self.cells[self.span(circuit)])
    }

    /// The moves in the order of travel, closing moves included.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = [Cell; 2]> {
        let (cells, mut stops) = (&self.cells[..], self.stops.iter().map(|&stop| stop as usize));
        let (mut start, mut stop) = (0, stops.next().unwrap_or(0));
        (0..cells.len() - usize::from(self.kind == Kind::Open)).map(move |place| {
            let mut next = place + 1;
            if next == stop {
                (next, start, stop) = (start, stop, stops.next().unwrap_or(0));
            }
            [cells[place], cells[next]]
        })
    }

    /// The index of `cell` in [`cells`](Self::cells), unless it is a hole or off the board.
    #[inline]
    pub fn place(&self, cell: Cell) -> Option<usize> {
        let place = if self.size.contains(cell) { self.places[self.size.index(cell)] } else { UNVISITED };
        (place != UNVISITED).then_some(place as usize)
    }

    /// The index in [`circuits`](Self::circuits) of the one through `cell`, a cell of the board.
    #[inline]
    pub fn circuit_of(&self, cell: Cell) -> usize {
        match self.kind {
            Kind::Pseudo => self.stops.partition_point(|&stop| stop <= self.places[self.size.index(cell)]),
            _ => 0,
        }
    }

    /// The cells before and after `cell`, a cell of the board. An open tour's end lacks one.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> [Option<Cell>; 2] {
        let (circuit, at) = self.locate(cell);
        let ([before, after], closed) = (around(circuit, at), self.kind != Kind::Open);
        [(closed || at > 0).then_some(before), (closed || at + 1 < circuit.len()).then_some(after)]
    }

    /// Appends the cells of a circuit, from `first` the long way round to its neighbour `last`.
    pub(crate) fn the_long_way(&self, [first, last]: [Cell; 2], cells: &mut Vec<Cell>) {
        let (circuit, at) = self.locate(first);
        if around(circuit, at)[0] == last {
            cells.extend(circuit[at..].iter().chain(&circuit[..at]));
        } else {
            cells.extend(circuit[..=at].iter().rev().chain(circuit[at + 1..].iter().rev()));
        }
    }

    /// Whether the tour moves between these two cells of the board, in either direction.
    #[inline]
    pub fn has_move(&self, [from, to]: [Cell; 2]) -> bool {
        self.neighbours(from).contains(&Some(to))
    }

    /// Whether `g`, a symmetry of the board, maps the diagram onto itself.
    pub fn is_fixed_by(&self, g: Symmetry) -> bool {
        g.is_identity() || self.moves().all(|[from, to]| self.has_move([g.apply(from), g.apply(to)]))
    }

    /// Whether every one of a subgroup's `generators` does.
    pub fn is_invariant(&self, generators: &[Symmetry]) -> bool {
        generators.iter().all(|&g| self.is_fixed_by(g))
    }

    /// The members of `group` that map the diagram onto itself.
    pub fn stabiliser(&self, group: &Group) -> Group {
        group.subgroup(|g| self.is_fixed_by(g))
    }

    /// The same tour written from `start`, if it can be: an open tour has just two starts.
    pub fn starting_at(&self, start: Cell) -> Option<Self> {
        self.between(Ends { from: Some(start), to: None })
    }

    /// The same tour written with these `ends`, if it can be. Those of a pseudotour are its first circuit's.
    pub fn between(&self, ends: Ends) -> Option<Self> {
        let cell = ends.cells().next().unwrap_or(self.cells[0]);
        let (circuit, at) = self.place(cell).map(|_| self.locate(cell))?;
        let written = |(mut cells, at): (Vec<Cell>, usize)| {
            cells.rotate_left(if self.kind == Kind::Open {
                0
            } else {
                at + usize::from(ends.from.is_none())
            });
            ends.allow(cells[0], cells[cells.len() - 1]).then_some(cells)
        };
        let backwards = || (circuit.iter().rev().copied().collect(), circuit.len() - 1 - at);
        let first = written((circuit.to_vec(), at)).or_else(|| written(backwards()))?;
        let mut tour = self.clone();
        tour.clear();
        tour.push_circuit(first.into_iter());
        let others = self.circuits().filter(|other| other[0] != circuit[0]);
        others.for_each(|other| tour.push_circuit(other.iter().copied()));
        Some(tour)
    }

    /// Appends the printed form.
    pub fn push_text(&self, text: &mut String) {
        for (number, circuit) in self.circuits().enumerate() {
            text.push_str(if number == 0 { "" } else { "| " });
            for cell in circuit {
                cell.push_name(text);
                text.push(' ');
            }
        }
        text.pop();
    }

    #[inline]
    fn span(&self, circuit: usize) -> Range<usize> {
        circuit.checked_sub(1).map_or(0, |before| self.stops[before] as usize)..self.stops[circuit] as usize
    }

    /// The circuit through `cell`, and the cell's index in it.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (&[Cell], usize) {
        let span =
            if self.kind == Kind::Pseudo { self.span(self.circuit_of(cell)) } else { 0..self.cells.len() };
        let at = self.places[self.size.index(cell)] as usize - span.start;
        (&self.cells[span], at)
    }
}

/// The cells on either side of a circuit's cell number `at`.
#[inline]
fn around(circuit: &[Cell], at: usize) -> [Cell; 2] {
    let last = circuit.len() - 1;
    [circuit[at.wrapping_sub(1).min(last)], circuit[if at == last { 0 } else { at + 1 }]]
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(4 * self.cells.len());
        self.push_text(&mut text);
        f.write_str(&text)
    }
}
