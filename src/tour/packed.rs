//! Tours at one byte a cell, for boards of up to 256 cells.

use super::Tour;
use crate::board::{Cell, Size};
use crate::family::{Family, Kind};

/// Packs tours into byte strings of one length, which compare as the tours' cells do.
///
/// A byte is a cell's place in cell order. Each circuit of a pseudotour ends with its first cell
/// again; that is its least, so a circuit sorts before any that it is the beginning of.
#[derive(Clone, Debug)]
pub(crate) struct Packer {
    size: Size,
    cells: Vec<Cell>,
    bytes: Vec<u8>,
    width: usize,
}

impl Packer {
    pub fn new(family: &Family) -> Self {
        let size = family.board().size();
        let cells: Vec<Cell> = family.board().cells().collect();
        let mut bytes = vec![0; size.area()];
        for (byte, &cell) in cells.iter().enumerate() {
            bytes[size.index(cell)] = u8::try_from(byte).expect("a searched board has at most 256 cells");
        }
        let most_circuits = if family.kind() == Kind::Pseudo { cells.len() / 3 } else { 0 };
        Self { size, width: cells.len() + most_circuits, cells, bytes }
    }

    /// The length of every packed tour.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The byte for a cell of the board.
    #[inline]
    pub fn byte(&self, cell: Cell) -> u8 {
        self.bytes[self.size.index(cell)]
    }

    pub fn pack(&self, tour: &Tour, out: &mut Vec<u8>) {
        let end = out.len() + self.width;
        let byte = |&cell: &Cell| self.byte(cell);
        for circuit in tour.circuits() {
            out.extend(circuit.iter().map(byte));
            out.extend(circuit.first().filter(|_| tour.kind == Kind::Pseudo).map(byte));
        }
        out.resize(end, 0);
    }

    /// Undoes [`pack`](Self::pack).
    pub fn unpack(&self, mut packed: &[u8], tour: &mut Tour) {
        tour.clear();
        while tour.cells.len() < self.cells.len() {
            let length = match tour.kind {
                Kind::Pseudo => 1 + packed[1..].iter().take_while(|&&byte| byte != packed[0]).count(),
                _ => self.cells.len(),
            };
            tour.push_circuit(packed[..length].iter().map(|&byte| self.cells[usize::from(byte)]));
            packed = packed.get(length + 1..).unwrap_or_default();
        }
    }
}
