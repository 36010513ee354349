//! The squares-and-diamonds method for the chessboard.
//!
//! The four nets are its *systems*: in each quadrant, a system is one square or one diamond. The
//! knight tours the systems in turn, a quadrant at a time. Slants lead only between squares and
//! diamonds, so if both ends are in systems of one shape, one system must be toured in two parts.

use std::collections::HashSet;
use std::fmt;

use super::{Classic, validated};
use crate::board::{Cell, Size};
use crate::classify::{Net, Nets};
use crate::family::{Family, Kind};
use crate::random::Random;
use crate::tour::Tour;

/// How the systems of the two ends are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Case {
    /// One is of squares and the other of diamonds.
    OppositeShapes,
    /// They are the two systems of one shape.
    SameShape,
    /// They are one system, in different quadrants.
    SameSystem,
    /// They are one square or diamond.
    SameQuadrant,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OppositeShapes => "opposite shapes: tour each system whole, and the end's system last",
            Self::SameShape => {
                "same shape, other hand: leave the third system early, tour the fourth, and come back"
            }
            Self::SameSystem => "same system: leave it early, tour the other three, and come back",
            Self::SameQuadrant => {
                "same system and quadrant: leave it early, tour the other three, and come back"
            }
        })
    }
}

/// When a system that is toured in two parts may be left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    /// Wherever that breaks off the fewest squares and diamonds.
    Tidily,
    /// Before its first quadrant is complete.
    AtOnce,
}

/// A tour by the method.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The tour.
    pub tour: Tour,
    /// The case of its ends.
    pub case: Case,
    nets: Nets,
}

impl Solution {
    /// Each run within one system, by name, cut where it changes quadrant.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Vec<&[Cell]>)> {
        self.tour.cells().chunk_by(|&a, &b| self.nets.net(a) == self.nets.net(b)).map(|run| {
            let name = match self.nets.net(run[0]) {
                Net::L => "left-hand diamonds (L)",
                Net::P => "right-hand diamonds (P)",
                Net::E => "left-hand squares (E)",
                Net::A => "right-hand squares (A)",
            };
            (name, run.chunk_by(|&a, &b| quadrant(a) == quadrant(b)).collect())
        })
    }
}

/// Whether the method is for this family: the knight's tours of 8x8, with any ends.
pub fn suits(family: &Family) -> bool {
    family.kind() != Kind::Pseudo
        && family.symmetric().is_none()
        && family.restrictions().is_empty()
        && family.whole(family.kind()) == Family::knight(CHESSBOARD, family.kind())
}

const CHESSBOARD: Size = Size::square(8);

fn quadrant(cell: Cell) -> u16 {
    Classic::SquaresAndDiamonds.region(cell)
}

/// The tour that breaks off the fewest squares and diamonds, for a family that the method
/// [`suits`]. There is one unless both ends are required and have one colour.
pub fn solve(family: &Family, leaving: Leaving, seed: u64) -> Option<Solution> {
    const MOST_BREAKS: u32 = 4;
    let (board, nets) = (family.board(), Nets::of(family).filter(|_| suits(family))?);
    let (ends, mut random) = (family.ends(), Random::new(seed));
    // A closed tour ends with a slant, and a corner has none.
    let usual = if family.kind() == Kind::Closed { Cell::new(3, 3) } else { board.first_cell() };
    let start = ends.from.or(ends.to).unwrap_or(usual);
    let is_diamond = |cell: Cell| matches!(nets.net(cell), Net::L | Net::P);
    let can_end = |&end: &Cell| match (ends.from, ends.to) {
        (Some(_), Some(to)) => end == to,
        _ => {
            is_diamond(end) != is_diamond(start)
                && (family.kind() == Kind::Open || board.step_between(family.piece(), start, end).is_some())
        }
    };
    let other_colour = |end: &Cell| (end.file() + end.rank() + start.file() + start.rank()) % 2 == 1;
    let mut candidates: Vec<Cell> = board.cells().filter(other_colour).filter(can_end).collect();
    candidates.sort_by_cached_key(|_| random.word());
    let mut neighbours: Vec<Vec<Cell>> =
        board.cells().map(|cell| board.neighbours(family.piece(), cell)).collect();
    neighbours.iter_mut().for_each(|cells| cells.sort_by_cached_key(|_| random.word()));

    let mut attempts = (0..=MOST_BREAKS).flat_map(|breaks| candidates.iter().map(move |&end| (breaks, end)));
    let (mut path, case) = attempts.find_map(|(breaks, end)| {
        let (first, last) = (nets.net(start), nets.net(end));
        let other = |net: Net| Net::ALL[3 - net as usize];
        let across = if is_diamond(start) { [Net::E, Net::A] } else { [Net::L, Net::P] };
        let both_ways = |order: fn([Net; 4]) -> Vec<Net>| {
            [across, [across[1], across[0]]].map(|[x, y]| order([first, other(first), x, y])).to_vec()
        };
        let (case, orders) = match (is_diamond(start) == is_diamond(end), first == last) {
            (false, _) => (Case::OppositeShapes, vec![vec![first, other(last), other(first), last]]),
            (true, false) => (Case::SameShape, both_ways(|[a, b, x, y]| vec![a, x, b, y, b])),
            (true, true) if quadrant(start) == quadrant(end) => {
                (Case::SameQuadrant, both_ways(|[a, b, x, y]| vec![a, x, b, y, a]))
            }
            (true, true) => (Case::SameSystem, both_ways(|[a, b, x, y]| vec![a, x, b, y, a])),
        };
        orders.iter().find_map(|order| {
            let mut walk = Walk {
                nets,
                leaving,
                neighbours: &neighbours,
                end,
                path: vec![start],
                failures: HashSet::new(),
            };
            walk.extend(bit(start), order, breaks).then_some((walk.path, case))
        })
    })?;
    if !ends.allow(start, path[path.len() - 1]) {
        path.reverse();
    }
    Some(Solution { tour: validated(family, [path]), case, nets })
}

fn bit(cell: Cell) -> u64 {
    1 << CHESSBOARD.index(cell)
}

struct Walk<'a> {
    nets: Nets,
    leaving: Leaving,
    neighbours: &'a [Vec<Cell>],
    end: Cell,
    path: Vec<Cell>,
    failures: HashSet<(u64, Cell, usize, u32)>,
}

impl Walk<'_> {
    /// Completes the path through the systems of `order`, the first of which it is in, leaving a
    /// square or diamond unfinished at most `breaks` times.
    fn extend(&mut self, visited: u64, order: &[Net], breaks: u32) -> bool {
        let (nets, at) = (self.nets, self.path[self.path.len() - 1]);
        if at == self.end || !self.failures.insert((visited, at, order.len(), breaks)) {
            return at == self.end && visited == u64::MAX;
        }
        let left =
            || CHESSBOARD.cells().filter(|&cell| visited & bit(cell) == 0 && nets.net(cell) == order[0]);
        let shape_is_unfinished = left().any(|cell| quadrant(cell) == quadrant(at));
        let comes_back = order[1..].contains(&order[0]);
        if comes_back && self.leaving == Leaving::AtOnce && left().count() <= 12 {
            return false;
        }
        let may_leave = comes_back || left().next().is_none();
        // A system that is to be left early is left as soon as it can be.
        let stages = [&order[1..], order].into_iter().skip(usize::from(!may_leave || order.len() == 1));
        for (stage, &next) in stages
            .flat_map(|stage| self.neighbours[CHESSBOARD.index(at)].iter().map(move |next| (stage, next)))
        {
            let breaks_off =
                shape_is_unfinished && (stage.len() < order.len() || quadrant(next) != quadrant(at));
            if visited & bit(next) == 0 && nets.net(next) == stage[0] && breaks >= breaks_off.into() {
                self.path.push(next);
                if self.extend(visited | bit(next), stage, breaks - u32::from(breaks_off)) {
                    return true;
                }
                self.path.pop();
            }
        }
        false
    }
}
