//! Which tours are meant, and the theorems that rule a family out.

mod colours;
mod fields;
mod obstruction;
mod symmetric;

use std::fmt;

pub(crate) use colours::Colours;
pub use obstruction::Obstruction;
pub use symmetric::{Subgroup, Symmetric};

use crate::board::{Board, Cell, Group, Piece, Size, Symmetry, Wrap};
use crate::words::keywords;

keywords! {
    /// How the moves cover the board.
    pub enum Kind {
        /// One circuit through every cell.
        Closed = "closed",
        /// One path through every cell, re-entrant or not.
        Open = "open",
        /// Two or more circuits that together cover every cell.
        Pseudo = "pseudo",
    }
}

keywords! {
    /// A named sort of knight's pseudotour.
    pub enum Pattern {
        /// Every move is crossed at its midpoint by another.
        Crosspatch = "crosspatch",
        /// Four circuits that a quaternary symmetry permutes.
        Vandermonde = "vandermonde",
    }
}

/// The cells at which an open tour must start and finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends {
    /// The first cell, if it is required.
    pub from: Option<Cell>,
    /// The last cell, if it is required.
    pub to: Option<Cell>,
}

impl Ends {
    /// The cells that are required.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        self.from.into_iter().chain(self.to)
    }

    /// Whether no cell is required.
    pub fn are_free(self) -> bool {
        self == Self::default()
    }

    /// Whether a tour may run from `first` to `last`.
    pub fn allow(self, first: Cell, last: Cell) -> bool {
        self.from.is_none_or(|from| from == first) && self.to.is_none_or(|to| to == last)
    }
}

/// Why a combination of options names no family.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum FamilyError {
    #[error("only open tours have end cells: use --kind open with --from and --to")]
    EndsNeedOpen,
    #[error("{0} is not a cell of the board, {1}")]
    EndOffBoard(Cell, Board),
    #[error("an open tour cannot both start and end at {0}: for a circuit use --kind closed")]
    SameEnds(Cell),
    #[error(
        "a pattern is a sort of knight's pseudotour of a flat board: use --kind pseudo, the knight and no --wrap"
    )]
    PatternNeedsPseudo,
}

/// A board, a piece, a kind, and any required ends, symmetry or pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    board: Board,
    piece: Piece,
    kind: Kind,
    ends: Ends,
    symmetric: Option<Symmetric>,
    pattern: Option<Pattern>,
}

impl Family {
    /// Every tour of this kind.
    pub fn new(board: Board, piece: Piece, kind: Kind) -> Self {
        Self { board, piece, kind, ends: Ends::default(), symmetric: None, pattern: None }
    }

    /// The knight's tours of a flat board without holes.
    pub fn knight(size: Size, kind: Kind) -> Self {
        Self::new(Board::rectangle(size), Piece::knight(), kind)
    }

    /// The closed knight's tours of the 6x6 board, which Jelliss catalogued.
    pub fn jelliss() -> Self {
        Self::knight(Size::square(6), Kind::Closed)
    }

    /// Only the tours with these ends.
    pub fn with_ends(self, ends: Ends) -> Result<Self, FamilyError> {
        if !ends.are_free() && self.kind != Kind::Open {
            return Err(FamilyError::EndsNeedOpen);
        }
        if let Some(end) = ends.cells().find(|&end| !self.board.contains(end)) {
            return Err(FamilyError::EndOffBoard(end, self.board));
        }
        match ends.from {
            Some(end) if ends.to == ends.from && self.board.cell_count() > 1 => {
                Err(FamilyError::SameEnds(end))
            }
            _ => Ok(Self { ends, ..self }),
        }
    }

    /// Only the tours with at least this symmetry.
    pub fn with_symmetry(self, symmetric: Option<Symmetric>) -> Self {
        Self { symmetric, ..self }
    }

    /// Only the pseudotours of this pattern.
    pub fn with_pattern(self, pattern: Option<Pattern>) -> Result<Self, FamilyError> {
        let fits = self.kind == Kind::Pseudo && self.piece.is_knight() && self.board.wrap() == Wrap::Flat;
        if pattern.is_none() || fits {
            Ok(Self { pattern, ..self })
        } else {
            Err(FamilyError::PatternNeedsPseudo)
        }
    }

    /// Every tour of `kind` by the same piece on the same board.
    pub fn whole(&self, kind: Kind) -> Self {
        Self::new(self.board.clone(), self.piece.clone(), kind)
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The kind of tour.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The required ends.
    pub fn ends(&self) -> Ends {
        self.ends
    }

    /// The required symmetry.
    pub fn symmetric(&self) -> Option<Symmetric> {
        self.symmetric
    }

    /// The required pattern.
    pub fn pattern(&self) -> Option<Pattern> {
        self.pattern
    }

    /// The symmetries under which two diagrams are one tour: those of the board that keep the
    /// required ends, as a set. The identity comes first.
    pub fn symmetries(&self) -> Group {
        self.board.symmetries().subgroup(|g| self.keeps_ends(g))
    }

    /// Whether `g` maps the required ends onto themselves.
    pub fn keeps_ends(&self, g: Symmetry) -> bool {
        self.ends.cells().all(|end| self.ends.cells().any(|other| g.apply(end) == other))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, piece, kind, ends, symmetric, pattern } = self;
        match (kind, pattern) {
            (_, Some(pattern)) => write!(f, "{pattern} {piece} pseudotours of {board}")?,
            (Kind::Pseudo, _) => write!(f, "{piece} pseudotours of {board}")?,
            _ => write!(f, "{kind} {piece} tours of {board}")?,
        }
        if let Some(from) = ends.from {
            write!(f, " from {from}")?;
        }
        if let Some(to) = ends.to {
            write!(f, " to {to}")?;
        }
        symmetric.map_or(Ok(()), |symmetric| write!(f, " with {symmetric} symmetry"))
    }
}
