//! The names of a tour's symmetry.

use crate::board::Group;
use crate::family::{Kind, Symmetric};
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
    /// The type of `tour`, given its stabiliser: the group of all the symmetries that fix it.
    pub fn of(tour: &Tour, stabiliser: &Group) -> Option<Self> {
        let (cells, has) = (tour.cells(), |sort: Symmetric| !sort.positions(stabiliser).is_empty());
        Some(match **stabiliser {
            [_, g] if has(Symmetric::HalfTurn) => match tour.kind() {
                Kind::Closed if tour.neighbours(g.apply(cells[0]))[1] == Some(g.apply(cells[1])) => {
                    Self::Eulerian
                }
                Kind::Closed => Self::Bergholtian,
                _ => Self::HalfTurn,
            },
            [_, g] if has(Symmetric::Mirror) => match cells.iter().any(|&cell| g.apply(cell) == cell) {
                true => Self::Murraian,
                false => Self::Sulian,
            },
            [_, _, _, _] if has(Symmetric::QuarterTurn) => Self::Oblique,
            [_, _, _, _] if has(Symmetric::Direct) => Self::Direct,
            [_, _] | [_, _, _, _] => Self::Shift,
            _ => return None,
        })
    }
}
