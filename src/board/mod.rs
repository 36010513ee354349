//! Boards, the pieces that move on them, and their symmetries.
//!
//! Nothing here is tabulated, so a board may have millions of cells.

mod cell;
mod group;
mod piece;
mod shape;
mod size;
mod symmetry;

use std::fmt;

pub use cell::{Cell, Step, push_file_name};
pub use group::Group;
pub use piece::Piece;
pub use size::Size;
pub use symmetry::{Symmetry, Transform};

use crate::words::{join, keywords};

/// Why a board, cell or piece was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum BoardError {
    #[error("{0:?} is not a cell: write the file and then the rank, as in c4")]
    CellName(String),
    #[error("{0:?} is not a board size: write ranks by files, as in 6x8")]
    SizeName(String),
    #[error(
        "a {ranks}x{files} board is out of range: each side is 1 to {}, with at most {} cells",
        Size::MAX_SIDE,
        Size::MAX_AREA
    )]
    SizeLimit { ranks: usize, files: usize },
    #[error("the hole {0} is not on the {1} board")]
    HoleOutside(Cell, Size),
    #[error("every cell of the board is a hole")]
    NoCells,
    #[error("{0:?} is not a piece: use {names}, a leap such as 2,3, or a sum such as wazir+knight", names = Piece::names())]
    PieceName(String),
    #[error(
        "a piece combines at most {} leapers, each of at most {} cells",
        Piece::MAX_LEAPERS,
        Piece::MAX_LEAP
    )]
    PieceLimit,
    #[error(
        "line {line} of the shape is neither a title nor a rank in . and #. The marks found are {marks}: use . for a cell and # for a hole"
    )]
    ShapeMarks { line: usize, marks: String },
    #[error("line {line} of the shape has {marks} marks, and the first rank has {files}")]
    ShapeWidth { line: usize, marks: usize, files: usize },
    #[error("the shape has no ranks: draw each with . for a cell and # for a hole")]
    EmptyShape,
}

keywords! {
    /// The lines that a sweep takes one after another.
    pub enum Direction {
        /// Rank by rank, from rank 1.
        Ranks = "ranks",
        /// File by file, from file a.
        Files = "files",
    }
}

impl Direction {
    /// The number of a cell's line, from 0.
    pub(crate) fn line(self, cell: Cell) -> u16 {
        if self == Self::Files { cell.file() } else { cell.rank() }
    }
}

keywords! {
    /// Which edges of the board are joined.
    #[derive(Default)]
    pub enum Wrap {
        /// No edges are joined.
        #[default]
        Flat = "flat",
        /// The left edge is joined to the right.
        Cylinder = "cylinder",
        /// The top is also joined to the bottom.
        Torus = "torus",
    }
}

impl Wrap {
    /// Whether the last file is next to the first.
    pub fn joins_files(self) -> bool {
        self != Self::Flat
    }

    /// Whether the last rank is next to the first.
    pub fn joins_ranks(self) -> bool {
        self == Self::Torus
    }
}

/// A rectangle of cells, perhaps with holes, perhaps bent.
///
/// ```
/// use tourcat::board::{Board, Piece};
/// let board = Board::rectangle("6x6".parse()?);
/// let from_corner = board.neighbours(&Piece::knight(), "a1".parse()?);
/// assert_eq!(from_corner, ["c2".parse()?, "b3".parse()?]);
/// assert_eq!(board.symmetries().len(), 8);
/// # Ok::<(), tourcat::board::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    /// Sorted, distinct, inside `size`, and fewer than its cells.
    holes: Vec<Cell>,
    wrap: Wrap,
}

impl Board {
    /// A flat board without holes.
    pub fn rectangle(size: Size) -> Self {
        Self { size, holes: Vec::new(), wrap: Wrap::Flat }
    }

    /// The same board with its edges joined as `wrap` says.
    pub fn wrapped(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The same board with further holes.
    pub fn without(mut self, holes: impl IntoIterator<Item = Cell>) -> Result<Self, BoardError> {
        self.holes.extend(holes);
        self.holes.sort_unstable();
        self.holes.dedup();
        match self.holes.iter().find(|&&hole| !self.size.contains(hole)) {
            Some(&hole) => Err(BoardError::HoleOutside(hole, self.size)),
            None if self.cell_count() == 0 => Err(BoardError::NoCells),
            None => Ok(self),
        }
    }

    /// The enclosing rectangle.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The holes, in cell order.
    pub fn holes(&self) -> &[Cell] {
        &self.holes
    }

    /// Which edges are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Whether the board is flat and has no holes.
    pub fn is_rectangle(&self) -> bool {
        self.wrap == Wrap::Flat && self.holes.is_empty()
    }

    /// The number of cells that a tour visits.
    pub fn cell_count(&self) -> usize {
        self.size.area() - self.holes.len()
    }

    /// Whether `cell` is on the board and not a hole.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.size.contains(cell) && self.holes.binary_search(&cell).is_err()
    }

    /// The cells in cell order. There is always one.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.size.cells().filter(|&cell| self.contains(cell))
    }

    /// The direction that keeps the fewest cells half-finished at a time.
    pub fn direction(&self) -> Direction {
        // A sweep round a joined pair of edges has a front and a back.
        let front = |line: u16, goes_round: bool| u32::from(line) << u32::from(goes_round);
        match front(self.size.ranks(), self.wrap.joins_files())
            <= front(self.size.files(), self.wrap.joins_ranks())
        {
            true => Direction::Files,
            false => Direction::Ranks,
        }
    }

    /// The cells line by line.
    pub(crate) fn sweep_order(&self, direction: Direction) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.cells().collect();
        if direction == Direction::Files {
            cells.sort_unstable_by_key(|cell| (cell.file(), cell.rank()));
        }
        cells
    }

    /// The least cell.
    pub fn first_cell(&self) -> Cell {
        self.cells().next().expect("a board has a cell")
    }

    /// Where `step` leads from `cell`, be it a hole, unless it leaves the board.
    #[inline]
    pub fn offset(&self, cell: Cell, step: Step) -> Option<Cell> {
        let along = |from: u16, by: i32, side: u16, joined: bool| {
            let (to, side) = (i32::from(from) + by, i32::from(side));
            if (0..side).contains(&to) { Some(to as u16) } else { joined.then(|| to.rem_euclid(side) as u16) }
        };
        Some(Cell::new(
            along(cell.file(), step.files, self.size.files(), self.wrap.joins_files())?,
            along(cell.rank(), step.ranks, self.size.ranks(), self.wrap.joins_ranks())?,
        ))
    }

    /// The cells one move from `cell`. On a small bent board a cell may come more than once.
    #[inline]
    pub fn targets(&self, piece: &Piece, cell: Cell) -> impl Iterator<Item = Cell> {
        let reached = piece.steps().iter().filter_map(move |&step| self.offset(cell, step));
        reached.filter(move |&to| to != cell && self.contains(to))
    }

    /// The cells one move from `cell`, once each and in cell order.
    pub fn neighbours(&self, piece: &Piece, cell: Cell) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.targets(piece, cell).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Every move once, lesser cell first, in cell order.
    pub fn moves(&self, piece: &Piece) -> impl Iterator<Item = [Cell; 2]> {
        self.cells().flat_map(move |from| {
            let later = self.neighbours(piece, from).into_iter().filter(move |&to| to > from);
            later.map(move |to| [from, to])
        })
    }

    /// A step of `piece` that leads from `from` to `to`; one that crosses no edge, if there is one.
    #[inline]
    pub fn step_between(&self, piece: &Piece, from: Cell, to: Cell) -> Option<Step> {
        if piece.has_step(to - from) {
            return Some(to - from);
        }
        let leads_there = |&step: &Step| from != to && self.offset(from, step) == Some(to);
        piece.steps().iter().copied().find(leads_there)
    }

    /// Whether each joined side is more than twice as long as the piece's reach. Then a move is one
    /// step, and so one straight line, and two moves meet at most once.
    pub fn has_room_for_lines(&self, piece: &Piece) -> bool {
        let long_enough = |joined: bool, side: u16| !joined || side > 2 * piece.reach();
        long_enough(self.wrap.joins_files(), self.size.files())
            && long_enough(self.wrap.joins_ranks(), self.size.ranks())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.size)?;
        if self.wrap != Wrap::Flat {
            write!(f, " {}", self.wrap)?;
        }
        match self.holes.len() {
            0 => Ok(()),
            1..=8 => write!(f, " without {}", join(&self.holes, ",")),
            holes => write!(f, " with {holes} holes"),
        }
    }
}
