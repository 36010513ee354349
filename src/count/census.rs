//! The properties that tours can be counted by, as weights on their moves.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;

use crate::board::{Cell, Symmetry};
use crate::classify::{AngleCode, Nets, centre_cells};
use crate::family::Family;
use crate::graph::Weight;
use crate::sweep::Census;
use crate::words::keywords;

keywords! {
    /// What a census sorts the diagrams by.
    pub enum By {
        /// The number of slants.
        Slants = "slants",
        /// The code of the central angles.
        Angles = "angles",
        /// A cell at which an open tour ends. Each diagram is counted at both its ends.
        Start = "start",
    }
}

/// One row of a census.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// So many slants.
    Slants(u32),
    /// These central angles, or none because a centre cell is a hole or an end.
    Angles(Option<AngleCode>),
    /// An end at this cell.
    Start(Cell),
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slants(slants) => slants.fmt(f),
            Self::Angles(code) => code.map_or(Ok(()), |code| code.fmt(f)),
            Self::Start(cell) => cell.fmt(f),
        }
    }
}

impl By {
    /// The class that is written so.
    pub(super) fn class(self, text: &str) -> Option<Class> {
        Some(match self {
            Self::Slants => Class::Slants(text.parse().ok()?),
            Self::Angles => Class::Angles(text.parse().ok()),
            Self::Start => Class::Start(text.parse().ok()?),
        })
    }
}

/// Weights whose sum over a tour's moves tells its class.
#[derive(Clone, Debug)]
pub(super) enum Scale {
    /// A slant weighs 1.
    Slants(Nets),
    /// Each move at a centre cell is one bit.
    Angles(Vec<[Cell; 2]>),
}

impl Scale {
    /// The scale for slants or angles, if the family has them.
    pub fn new(family: &Family, by: By) -> Option<Self> {
        let (board, nets) = (family.board(), Nets::of(family)?);
        let centres = centre_cells(board.size()).map(|(cell, _)| cell);
        let central =
            board.moves(family.piece()).filter(|cells| cells.iter().any(|cell| centres.contains(cell)));
        Some(if by == By::Slants { Self::Slants(nets) } else { Self::Angles(central.collect()) })
    }

    pub fn by(&self) -> By {
        if matches!(self, Self::Slants(_)) { By::Slants } else { By::Angles }
    }

    pub fn weight(&self, [from, to]: [Cell; 2]) -> Weight {
        match self {
            Self::Slants(nets) => nets.slant([from, to]).is_some().into(),
            Self::Angles(moves) => {
                moves.binary_search(&[from.min(to), from.max(to)]).map_or(0, |bit| 1 << bit)
            }
        }
    }

    /// The family's symmetries that keep every move's weight.
    pub fn symmetries(&self, family: &Family) -> Vec<Symmetry> {
        match self {
            Self::Slants(_) => family.symmetries().to_vec(),
            Self::Angles(_) => Vec::new(),
        }
    }

    /// Turns counts by weight into counts by class.
    pub fn classes(&self, family: &Family, census: &Census) -> BTreeMap<Class, BigUint> {
        let mut classes = BTreeMap::new();
        for (&weight, count) in census.iter().filter(|&(_, count)| *count != BigUint::ZERO) {
            let class = match self {
                Self::Slants(_) => Class::Slants(weight),
                Self::Angles(moves) => Class::Angles(AngleCode::from_arms(family.board().size(), |centre| {
                    let taken = moves
                        .iter()
                        .enumerate()
                        .filter(|&(bit, cells)| weight >> bit & 1 == 1 && cells.contains(&centre));
                    let mut arms = taken.map(|(_, &[a, b])| if a == centre { b } else { a });
                    Some([arms.next()?, arms.next()?])
                })),
            };
            *classes.entry(class).or_default() += count;
        }
        classes
    }
}
