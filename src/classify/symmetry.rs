//! The names of a tour's symmetry.

use crate::board::{Symmetry, Transform};
use crate::family::Kind;
use crate::tour::Tour;
use crate::words::keywords;

keywords! {
    /// A tour's symmetry by the order of its group.
    pub enum SymmetryClass {
        /// Order 8.
        Octonary = "octonary",
        /// Order 4.
        Quaternary = "quaternary",
        /// Order 2.
        Binary = "binary",
        /// Order 1.
        Asymmetric = "asymmetric",
        /// Any other order, on a bent board.
        Other = "other",
    }
}

impl SymmetryClass {
    /// The class of a group of this order.
    pub fn of_order(order: usize) -> Self {
        match order {
            1 => Self::Asymmetric,
            2 => Self::Binary,
            4 => Self::Quaternary,
            8 => Self::Octonary,
            _ => Self::Other,
        }
    }
}

keywords! {
    /// The sort of a binary or quaternary symmetry.
    pub enum SymmetryType {
        /// A half turn that keeps a closed tour's direction of travel.
        Eulerian = "eulerian",
        /// A half turn that reverses it.
        Bergholtian = "bergholtian",
        /// A half turn of an open tour or pseudotour.
        HalfTurn = "half-turn",
        /// A mirror with no cell on its axis.
        Sulian = "sulian",
        /// A mirror with a cell on its axis.
        Murraian = "murraian",
        /// A quarter turn.
        Oblique = "oblique",
        /// Two mirrors.
        Direct = "direct",
        /// On a bent board, a shift or glide that none of these describes.
        Shift = "shift",
    }
}

impl SymmetryType {
    /// The type of `tour`, given all the symmetries that fix it, the identity first.
    pub fn of(tour: &Tour, group: &[Symmetry]) -> Option<Self> {
        match *group {
            [_, g] => Some(Self::of_involution(tour, g)),
            [_, _, _, _] if group.iter().any(|g| g.transform() == Transform::Rotate90) => Some(Self::Oblique),
            [_, _, _, _] if group.iter().filter(|g| g.is_mirror()).count() >= 2 => Some(Self::Direct),
            [_, _, _, _] => Some(Self::Shift),
            _ => None,
        }
    }

    /// The type of one symmetry of order 2 that fixes `tour`.
    pub fn of_involution(tour: &Tour, g: Symmetry) -> Self {
        let cells = tour.cells();
        match g.transform() {
            Transform::Rotate180 if tour.kind() != Kind::Closed => Self::HalfTurn,
            Transform::Rotate180 if tour.neighbours(g.apply(cells[0]))[1] == Some(g.apply(cells[1])) => {
                Self::Eulerian
            }
            Transform::Rotate180 => Self::Bergholtian,
            _ if !g.is_mirror() => Self::Shift,
            _ if cells.iter().any(|&cell| g.apply(cell) == cell) => Self::Murraian,
            _ => Self::Sulian,
        }
    }
}
