//! Simple linkings, by their polygons.
//!
//! By Jelliss's theorem, the deleted and inserted moves of a simple linking make one path that
//! meets each circuit once. How such a path can go on depends only on where it is and on which
//! circuits it has met, so that is remembered.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::demands::Demands;
use super::{LinkError, Linking, alternate};
use crate::board::Cell;
use crate::construct::candidate;
use crate::family::{Family, Kind};
use crate::tour::Tour;

/// A set of circuits.
type Circuits = u128;

/// The most states that are remembered: about 1.5 GB.
const MOST_STATES: usize = 14_000_000;

/// A way on from a cell: an inserted move to `cut[0]`, and then the deleted move `cut`.
#[derive(Clone, Copy)]
struct Exit {
    circuit: Circuits,
    cut: [Cell; 2],
}

type Visitor<'v, B> = &'v mut dyn FnMut(&[Cell]) -> ControlFlow<B>;

pub struct Polygons<'a> {
    family: &'a Family,
    pseudotour: &'a Tour,
    demands: Demands<'a>,
    exits: Vec<Vec<Exit>>,
    polygon: Vec<Cell>,
    /// The number of ways to finish from a cell, with these circuits still to be met.
    known: HashMap<(Circuits, Cell), u128>,
    /// The dead ends that have been met since a polygon was last shown to a visitor.
    dead_ends: usize,
}

impl<'a> Polygons<'a> {
    pub fn new(family: &'a Family, pseudotour: &'a Tour) -> Self {
        let (board, demands) = (family.board(), Demands::new(family, pseudotour));
        let exits = |cell: Cell| {
            let neighbours = board.neighbours(family.piece(), cell).into_iter();
            neighbours
                .filter(|&next| demands.allow_only_insertion([cell, next]))
                .flat_map(|next| cuts_at(pseudotour, &demands, next))
                .collect()
        };
        Self {
            family,
            pseudotour,
            exits: board.size().cells().map(exits).collect(),
            demands,
            polygon: Vec::new(),
            known: HashMap::new(),
            dead_ends: 0,
        }
    }

    pub fn count(mut self) -> Result<u128, LinkError> {
        let ways = self
            .walk_all::<()>(None)
            .continue_value()
            .filter(|&ways| ways < u128::MAX)
            .ok_or(LinkError::TooManyToCount)?;
        Ok(if self.is_found_twice() { ways / 2 } else { ways })
    }

    pub fn visit<B>(
        mut self,
        mut visit: impl FnMut(Linking) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, LinkError> {
        let (family, pseudotour, twice) = (self.family, self.pseudotour, self.is_found_twice());
        let (mut moves, mut cells) = ([Vec::new(), Vec::new()], Vec::new());
        let mut link = |polygon: &[Cell]| {
            if twice && polygon.first() > polygon.last() {
                return ControlFlow::Continue(());
            }
            alternate(polygon, family.kind() == Kind::Closed, &mut moves);
            cells.clear();
            moves[0].iter().for_each(|&cut| pseudotour.the_long_way(cut, &mut cells));
            if !family.ends().allow(cells[0], cells[cells.len() - 1]) {
                cells.reverse();
            }
            visit(Linking {
                tour: &candidate(family, [cells.iter().copied()]),
                deleted: &moves[0],
                inserted: &moves[1],
                polygon,
            })
        };
        match self.walk_all(Some(&mut link)) {
            ControlFlow::Break(stop) => stop.map(ControlFlow::Break).ok_or(LinkError::GaveUp),
            ControlFlow::Continue(_) => Ok(ControlFlow::Continue(())),
        }
    }

    /// A path with free ends is found from each of them.
    fn is_found_twice(&self) -> bool {
        self.family.kind() == Kind::Open && self.family.ends().are_free()
    }

    /// Counts the polygons, and shows them to any visitor. It breaks with `None` if the states are too many.
    fn walk_all<B>(&mut self, mut visitor: Option<Visitor<B>>) -> ControlFlow<Option<B>, u128> {
        let (pseudotour, closed) = (self.pseudotour, self.family.kind() == Kind::Closed);
        let all = Circuits::MAX >> (Circuits::BITS as usize - pseudotour.circuits().len());
        let cuts_at = |cell| cuts_at(pseudotour, &self.demands, cell);
        let mut firsts: Vec<Exit> = match (closed, self.family.ends().cells().next()) {
            // A closed polygon is taken from the shortest circuit, in that circuit's direction.
            (true, _) => pseudotour
                .circuits()
                .min_by_key(|circuit| circuit.len())
                .into_iter()
                .flatten()
                .flat_map(|&cell| {
                    cuts_at(cell).filter(move |exit| pseudotour.neighbours(cell)[1] == Some(exit.cut[1]))
                })
                .collect(),
            (false, Some(end)) => cuts_at(end).collect(),
            (false, None) => pseudotour.cells().iter().flat_map(|&cell| cuts_at(cell)).collect(),
        };
        firsts.retain(|first| closed || self.demands.allow_end(first.cut[0]));
        let mut ways = 0u128;
        for first in firsts {
            if closed {
                self.known.clear();
            }
            self.polygon = first.cut.into();
            ways = ways.saturating_add(self.walk(all ^ first.circuit, &mut visitor)?);
        }
        ControlFlow::Continue(ways)
    }

    fn walk<B>(&mut self, unmet: Circuits, visitor: &mut Option<Visitor<B>>) -> ControlFlow<Option<B>, u128> {
        let (start, at) = (self.polygon[0], self.polygon[self.polygon.len() - 1]);
        if unmet == 0 {
            let ends_well = match self.family.kind() {
                Kind::Closed => {
                    self.family.board().step_between(self.family.piece(), at, start).is_some()
                        && self.demands.allow_only_insertion([at, start])
                }
                _ => {
                    self.family.ends().cells().all(|end| end == start || end == at)
                        && self.demands.allow_end(at)
                }
            };
            if let (true, Some(visit)) = (ends_well, visitor) {
                visit(&self.polygon).map_break(Some)?;
                self.dead_ends = 0;
            }
            return ControlFlow::Continue(ends_well.into());
        }
        if let Some(&ways) = self.known.get(&(unmet, at)).filter(|&&ways| ways == 0 || visitor.is_none()) {
            return ControlFlow::Continue(ways);
        }
        let (index, mut ways) = (self.pseudotour.size().index(at), 0u128);
        for exit in 0..self.exits[index].len() {
            let Exit { circuit, cut } = self.exits[index][exit];
            if unmet & circuit != 0 {
                self.polygon.extend(cut);
                ways = ways.saturating_add(self.walk(unmet ^ circuit, visitor)?);
                self.polygon.truncate(self.polygon.len() - 2);
            }
        }
        self.dead_ends += usize::from(ways == 0);
        match visitor {
            Some(_) if self.dead_ends == MOST_STATES => return ControlFlow::Break(None),
            None if self.known.len() == MOST_STATES => return ControlFlow::Break(None),
            Some(_) if self.known.len() == MOST_STATES => self.known.clear(),
            Some(_) if ways > 0 => {}
            _ => _ = self.known.insert((unmet, at), ways),
        }
        ControlFlow::Continue(ways)
    }
}

/// The moves that can be deleted at `cell`: backwards, then forwards.
fn cuts_at(pseudotour: &Tour, demands: &Demands, cell: Cell) -> impl Iterator<Item = Exit> {
    let circuit = 1 << pseudotour.circuit_of(cell);
    let cuts = pseudotour.neighbours(cell).into_iter().flatten().map(move |next| [cell, next]);
    cuts.filter(|&cut| demands.allow_deletion(&[cut])).map(move |cut| Exit { circuit, cut })
}
