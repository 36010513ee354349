//! Roget's four nets, and the slants between them.

use crate::board::{Cell, Size, Wrap};
use crate::family::{Family, Kind};
use crate::tour::Tour;
use crate::words::keywords;

keywords! {
    /// The cells that straights connect. On 8x8, L and P are the diamonds and E and A the squares.
    pub enum Net {
        /// The net of the top left corner.
        L = "L",
        /// The net of the cell to its right.
        E = "E",
        /// The net of the cell below it.
        A = "A",
        /// The net of the cell diagonally next to it.
        P = "P",
    }
}

/// The colour of a 2x2 block when the blocks are chequered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    /// Like the top left block.
    Odd,
    /// Unlike it.
    Even,
}

/// How a tour passes from net to net.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slants {
    /// Slants between odd blocks.
    pub odd: u32,
    /// Slants between even blocks.
    pub even: u32,
    /// Maximal runs within each net, in the order of [`Net`].
    pub segments: [u32; 4],
}

impl Slants {
    /// The number of slants.
    pub fn total(self) -> u32 {
        self.odd + self.even
    }
}

/// The grid that cuts a board into 2x2 blocks.
#[derive(Clone, Copy, Debug)]
pub struct Nets(Size);

impl Nets {
    /// The nets of a family that has them: the knight's, on a flat board with both sides even.
    pub fn of(family: &Family) -> Option<Self> {
        let size = family.board().size();
        let even = size.ranks().is_multiple_of(2) && size.files().is_multiple_of(2);
        (even && family.piece().is_knight() && family.board().wrap() == Wrap::Flat).then_some(Self(size))
    }

    /// The net of a cell. From one block to the next across, the letters are turned upside down;
    /// to the next down, they are swapped left for right.
    #[inline]
    pub fn net(self, cell: Cell) -> Net {
        let (across, down) = (cell.file(), self.0.ranks() - 1 - cell.rank());
        Net::ALL[usize::from((across ^ down >> 1) & 1 | (down << 1 ^ across) & 2)]
    }

    /// The parity of a knight's move if it is a slant, which crosses two grid lines.
    #[inline]
    pub fn slant(self, [from, to]: [Cell; 2]) -> Option<Parity> {
        Some(self.parity(from)).filter(|&parity| parity == self.parity(to))
    }

    /// The slants and segments of a tour.
    pub fn slants(self, tour: &Tour) -> Slants {
        let (mut odd, mut total, mut segments) = (0, 0, [0; 4]);
        tour.moves().for_each(|cells| {
            let slant = self.slant(cells);
            odd += u32::from(slant == Some(Parity::Odd));
            total += u32::from(slant.is_some());
            segments[self.net(cells[1]) as usize] += u32::from(slant.is_some());
        });
        // Each slant begins a segment. So does an open tour's start, and a circuit with no slant is one.
        for circuit in tour.circuits() {
            let net = self.net(circuit[0]);
            let begins = tour.kind() == Kind::Open || circuit.iter().all(|&cell| self.net(cell) == net);
            segments[net as usize] += u32::from(begins);
        }
        Slants { odd, even: total - odd, segments }
    }

    /// The parity of a cell's block.
    #[inline]
    pub fn parity(self, cell: Cell) -> Parity {
        let from_top = self.0.ranks() - 1 - cell.rank();
        if (cell.file() ^ from_top) & 2 == 0 { Parity::Odd } else { Parity::Even }
    }
}
