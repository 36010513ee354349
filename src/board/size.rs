//! The rectangle that a board is cut from.

use std::fmt;
use std::str::FromStr;

use super::{BoardError, Cell};

/// So many ranks by so many files, written `RxF`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    ranks: u16,
    files: u16,
}

impl Size {
    /// The longest side of any board.
    pub const MAX_SIDE: usize = 50_000;
    /// The most cells of any board.
    pub const MAX_AREA: usize = 25_000_000;

    /// A size within the limits above.
    pub fn new(ranks: usize, files: usize) -> Result<Self, BoardError> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&ranks) && sides.contains(&files) && ranks * files <= Self::MAX_AREA {
            Ok(Self { ranks: ranks as u16, files: files as u16 })
        } else {
            Err(BoardError::SizeLimit { ranks, files })
        }
    }

    /// The square of a side that is known to be small and not 0.
    pub(crate) const fn square(side: u8) -> Self {
        assert!(side > 0);
        Self { ranks: side as u16, files: side as u16 }
    }

    /// The number of ranks.
    pub const fn ranks(self) -> u16 {
        self.ranks
    }

    /// The number of files.
    pub const fn files(self) -> u16 {
        self.files
    }

    /// The number of cells, holes included.
    pub const fn area(self) -> usize {
        self.ranks as usize * self.files as usize
    }

    /// Whether there are as many ranks as files.
    pub const fn is_square(self) -> bool {
        self.ranks == self.files
    }

    /// The same rectangle on its side.
    pub const fn transposed(self) -> Self {
        Self { ranks: self.files, files: self.ranks }
    }

    /// Whether `cell` lies within the rectangle.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.file() < self.files && cell.rank() < self.ranks
    }

    /// The place of `cell` in cell order, for tables of [`area`](Self::area) entries.
    pub const fn index(self, cell: Cell) -> usize {
        cell.rank() as usize * self.files as usize + cell.file() as usize
    }

    /// Every cell of the rectangle, in cell order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.ranks).flat_map(move |rank| self.rank_cells(rank))
    }

    /// The cells of one rank, from the left.
    pub fn rank_cells(self, rank: u16) -> impl Iterator<Item = Cell> + Clone {
        (0..self.files).map(move |file| Cell::new(file, rank))
    }

    /// Every cell as a page is read: the top rank first.
    pub fn reading_order(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.ranks).rev().flat_map(move |rank| self.rank_cells(rank))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.ranks, self.files)
    }
}

impl FromStr for Size {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let (ranks, files) = text
            .split_once(['x', 'X', '×'])
            .and_then(|(ranks, files)| Some((ranks.trim().parse().ok()?, files.trim().parse().ok()?)))
            .ok_or_else(|| BoardError::SizeName(text.to_owned()))?;
        Self::new(ranks, files)
    }
}
