//! Which tours are meant, and the theorems that rule a family out.

mod compiled;
mod fields;
mod obstruction;
mod symmetric;

use std::fmt;

pub(crate) use compiled::Compiled;
pub use fields::parse_moves;
pub use obstruction::Obstruction;
pub use symmetric::{Subgroup, Symmetric};

use crate::board::{Board, Cell, Group, Piece, Size, Symmetry, Wrap};
pub use crate::graph::Kind;
use crate::words::{join, keywords, plural};

/// The moves that every tour of a family must have, and those that none may.
pub type Restrictions = crate::graph::Restrictions<Cell>;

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
    #[error("only open tours have end cells")]
    EndsNeedOpen,
    #[error("{0} is not a cell of the board, {1}")]
    EndOffBoard(Cell, Board),
    #[error("an open tour cannot both start and end at {0}")]
    SameEnds(Cell),
    #[error("a pattern is a sort of knight's pseudotour of a flat board")]
    PatternNeedsPseudo,
    #[error("{}-{} is not a {piece}'s move on the board, {board}", cells[0], cells[1])]
    NotAMove { cells: [Cell; 2], piece: Piece, board: Board },
    #[error("{0:?} is not a list of moves: join cells by hyphens, as in b1-c3,d4-f5-e7")]
    MoveList(String),
}

/// A board, a piece, a kind, and any required ends, moves, symmetry or pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    board: Board,
    piece: Piece,
    kind: Kind,
    ends: Ends,
    restrictions: Restrictions,
    symmetric: Option<Symmetric>,
    pattern: Option<Pattern>,
}

impl Family {
    /// Every tour of this kind.
    pub fn new(board: Board, piece: Piece, kind: Kind) -> Self {
        Self {
            board,
            piece,
            kind,
            ends: Ends::default(),
            restrictions: Restrictions::default(),
            symmetric: None,
            pattern: None,
        }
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

    /// Only the tours that obey these restrictions, which must all be of moves. If they contradict one
    /// another, the family is empty.
    ///
    /// ```
    /// use tourcat::family::{Restrictions, parse_moves};
    /// use tourcat::{Family, Search};
    /// let family = Family::jelliss().with_restrictions(Restrictions::new(parse_moves("b1-c3")?, []))?;
    /// assert_eq!(Search::new(&family)?.count(&()).diagrams, 4918);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_restrictions(self, restrictions: Restrictions) -> Result<Self, FamilyError> {
        let is_move = |&[from, to]: &[Cell; 2]| {
            self.board.contains(from)
                && self.board.contains(to)
                && self.board.step_between(&self.piece, from, to).is_some()
        };
        match restrictions.required().iter().chain(restrictions.forbidden()).find(|cells| !is_move(cells)) {
            Some(&cells) => Err(FamilyError::NotAMove { cells, piece: self.piece, board: self.board }),
            None => Ok(Self { restrictions, ..self }),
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

    /// The required and the forbidden moves.
    pub fn restrictions(&self) -> &Restrictions {
        &self.restrictions
    }

    /// Whether ends or moves are named. They pin the tours to the board, and so may break its symmetry.
    pub fn is_pinned(&self) -> bool {
        !self.ends.are_free() || !self.restrictions.is_empty()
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
    /// required ends, the required moves and the forbidden moves, each as a set.
    pub fn symmetries(&self) -> Group {
        self.board.symmetries().subgroup(|g| self.is_kept_by(g))
    }

    /// Whether `g`, a symmetry of the board, is one of those.
    pub fn is_kept_by(&self, g: Symmetry) -> bool {
        self.ends.cells().all(|end| self.ends.cells().any(|other| g.apply(end) == other))
            && self.restrictions.are_kept_by(|cell| g.apply(cell))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, piece, kind, ends, restrictions, symmetric, pattern } = self;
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
        if let Some(symmetric) = symmetric {
            write!(f, " with {symmetric} symmetry")?;
        }
        f.write_str(&describe(restrictions, |cell| cell))
    }
}

/// The restrictions as the end of a sentence, given each vertex's name.
pub(crate) fn describe<V: Copy + Ord, Name: fmt::Display>(
    restrictions: &crate::graph::Restrictions<V>,
    name: impl Fn(V) -> Name,
) -> String {
    let list = |(verb, moves): (&str, &[[V; 2]])| match moves.len() {
        0 => None,
        1..=8 => {
            Some(format!(" that {verb} {}", join(moves.iter().map(|ends| join(ends.map(&name), "-")), ",")))
        }
        count => Some(format!(" that {verb} {}", plural(count, "given move"))),
    };
    join(
        [("use", restrictions.required()), ("avoid", restrictions.forbidden())].into_iter().filter_map(list),
        " and",
    )
}
