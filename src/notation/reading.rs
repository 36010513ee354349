//! What is expected of a text, and what it turns out to be.

use std::sync::Arc;

use crate::board::{Board, BoardError, Cell, Piece, Size, Wrap};
use crate::family::{Family, Kind};
use crate::tour::{Canonicaliser, Fault, Tour};
use crate::words::keywords;

keywords! {
    /// A way to write a tour.
    pub enum Notation {
        /// Cell names in order, as in a1 b3.
        Cells = "cells",
        /// A numbered board, top rank first, in lines or on one line.
        Grid = "grid",
        /// The cells in order, each by its number in a board read like a page.
        CellNumbers = "cell-numbers",
        /// Pairs of a row, from the top, and a column.
        RowColumn = "row-column",
        /// Pairs of a file and a rank, from the bottom left.
        FileRank = "file-rank",
        /// For each cell of a board read like a page, the number of the cell that comes next.
        Successors = "successors",
        /// The moves in any order, each as two cells: by name, by number, or by row and column.
        Moves = "moves",
    }
}

/// What is known of a tour before it is read. The rest is worked out from the text.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// The size of the board.
    pub size: Option<Size>,
    /// Its holes. If neither they nor the size are known, a grid's dashes are holes.
    pub holes: Vec<Cell>,
    /// Its joined edges.
    pub wrap: Wrap,
    /// The piece.
    pub piece: Piece,
    /// The kind. Otherwise a path whose ends are a move apart is a closed tour.
    pub kind: Option<Kind>,
    /// The notation.
    pub notation: Option<Notation>,
}

impl Default for Expectation {
    fn default() -> Self {
        Self {
            size: None,
            holes: Vec::new(),
            wrap: Wrap::Flat,
            piece: Piece::knight(),
            kind: None,
            notation: None,
        }
    }
}

/// A tour as it was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Its board, piece and kind.
    pub family: Arc<Family>,
    /// The tour, from the start and in the direction that it was written.
    pub tour: Tour,
    /// How it was written.
    pub notation: Notation,
}

/// Why some text is not a tour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Misreading {
    #[error("no tour is here: expected a numbered board, cells such as a1 b3, or pairs of coordinates")]
    Nothing,
    #[error(transparent)]
    Tour(#[from] Fault),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("{0}")]
    Numbering(String),
    #[error(
        "row {row} has {entries} entries, and the others have {usual}{}",
        word.as_ref().map_or(String::new(), |word| format!(": {word:?} is not a number"))
    )]
    UnevenRow { row: usize, entries: usize, usual: usize, word: Option<String> },
    #[error("no tour is here: no cell is visited, since every number is 0 or -1")]
    Unvisited,
    #[error("this belongs to no tour: if it is a title, put a word with it")]
    Stray,
    #[error("more than one list of cells is on this line: put each on its own")]
    Crowded,
    #[error("{0} has more than two moves")]
    Fork(Cell),
    #[error("the moves are in {0} pieces, and one stops at {1}")]
    Pieces(usize, Cell),
    #[error("the grid is {found}, and the board is {expected}")]
    OtherSize { found: Size, expected: Size },
    #[error("these {0} numbers fill no square, and are no tour of an oblong")]
    NoSize(usize),
    #[error("both cells and numbers are here: put a blank line between one tour and the next")]
    Mixed,
    #[error("{0} has no number, and the tour could go on to it")]
    Blank(Cell),
    #[error("{0}")]
    FromZero(Fault, Cell),
    #[error("it can be read as different tours")]
    Ambiguous(Vec<(Notation, Size)>),
}

/// The first of some readings, if they are all one tour.
pub(super) fn choose(mut readings: Vec<Reading>) -> Result<Reading, Misreading> {
    let canonical = |reading: &Reading| {
        // An oblong may be laid either way, unless just two of its edges are joined.
        let (board, size) = (reading.family.board(), reading.tour.size());
        let sideways =
            size.ranks() > size.files() && board.holes().is_empty() && board.wrap() != Wrap::Cylinder;
        let lay = |&cell: &Cell| if sideways { Cell::new(cell.rank(), cell.file()) } else { cell };
        let board =
            if sideways { Board::rectangle(size.transposed()).wrapped(board.wrap()) } else { board.clone() };
        let family = Family::new(board, reading.family.piece().clone(), reading.family.kind());
        let tour = Tour::new(&family, reading.tour.circuits().map(|circuit| circuit.iter().map(lay))).ok()?;
        Some(Canonicaliser::new(&family).canonical(&tour).clone())
    };
    if readings.len() > 1
        && readings.iter().map(canonical).collect::<Vec<_>>().array_windows().any(|[a, b]| a != b)
    {
        return Err(Misreading::Ambiguous(
            readings.iter().map(|reading| (reading.notation, reading.tour.size())).collect(),
        ));
    }
    Ok(readings.remove(0))
}
