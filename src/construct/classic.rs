//! The two pseudotours of the chessboard that have given their names to methods.

use super::{follow, validated};
use crate::board::{Cell, Size};
use crate::classify::Nets;
use crate::family::{Family, Kind};
use crate::tour::Tour;
use crate::words::keywords;

keywords! {
    /// A pseudotour of 8x8, made of straights that keep within regions of the board.
    pub enum Classic {
        /// Two squares and two diamonds in each quadrant.
        SquaresAndDiamonds = "squares-and-diamonds",
        /// Two squares and two diamonds in the central 4x4, and four circuits round the border.
        Collini = "collini",
    }
}

impl Classic {
    /// The region of the board that a cell lies in.
    pub(super) fn region(self, cell: Cell) -> u16 {
        match self {
            Self::SquaresAndDiamonds => cell.file() / 4 + 2 * (cell.rank() / 4),
            Self::Collini => [cell.file(), cell.rank()].iter().all(|line| (2..6).contains(line)).into(),
        }
    }

    /// The pseudotour, with its family.
    pub fn pseudotour(self) -> (Family, Tour) {
        let family = Family::knight(Size::square(8), Kind::Pseudo);
        let (board, nets) = (family.board(), Nets::of(&family).expect("8x8 has nets"));
        let links = |cell: Cell| {
            let stays =
                |&next: &Cell| nets.slant([cell, next]).is_none() && self.region(next) == self.region(cell);
            let mut neighbours = board.targets(family.piece(), cell).filter(stays);
            [neighbours.next(), neighbours.next()]
        };
        let circuits = board.cells().map(|cell| follow(cell, links).collect::<Vec<_>>());
        let tour = validated(&family, circuits.filter(|circuit| circuit.iter().min() == circuit.first()));
        (family, tour)
    }
}
