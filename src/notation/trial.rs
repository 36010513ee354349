//! Tries cells as a tour, and remembers the failure that made the most sense.

use std::sync::Arc;

use super::reading::{Expectation, Misreading, Notation, Reading};
use crate::board::{Board, Cell, Size};
use crate::family::{Family, Kind};
use crate::tour::Tour;

/// A reading that is no tour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// How many legal moves it has, or a guess at that.
    pub sense: usize,
    pub likeness: Likeness,
    pub misreading: Misreading,
}

/// How much a failure looks like one whole tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// It may be a piece of one, or several.
    Slight,
    /// It has most of the moves, or the lines, that one would.
    Strong,
    /// It is a grid with just a slip or two, and so cannot be several.
    Slip,
}

impl Failure {
    pub const NONE: Self = Self { sense: 0, likeness: Likeness::Slight, misreading: Misreading::Nothing };
}

/// The trials of one text after another.
#[derive(Clone, Debug)]
pub struct Trial {
    pub expected: Expectation,
    pub failure: Failure,
    /// The last family, which the next tour is likely to share.
    family: Option<Arc<Family>>,
}

impl Trial {
    pub fn new(expected: Expectation) -> Self {
        Self { expected, failure: Failure::NONE, family: None }
    }

    pub fn allows(&self, notation: Notation) -> bool {
        self.expected.notation.is_none_or(|expected| expected == notation)
    }

    /// Notes a failure, if it makes more sense than any so far.
    pub fn fail<T>(&mut self, sense: usize, misreading: impl Into<Misreading>) -> Option<T> {
        if sense > self.failure.sense || self.failure.misreading == Misreading::Nothing {
            self.failure = Failure { sense, likeness: Likeness::Slight, misreading: misreading.into() };
        }
        None
    }

    /// The same for a reading whose board, or list, has so many `cells`.
    pub fn fail_on(
        &mut self,
        notation: Notation,
        cells: usize,
        sense: usize,
        misreading: impl Into<Misreading>,
    ) -> Option<Reading> {
        const SLIPS: usize = 8;
        let is_near = sense > self.failure.sense.max(5) && 3 * sense >= 2 * cells;
        self.fail::<!>(sense, misreading);
        if is_near {
            let has_slip = notation == Notation::Grid && sense + SLIPS >= cells && cells >= 3 * SLIPS;
            self.failure.likeness = if has_slip { Likeness::Slip } else { Likeness::Strong };
        }
        None
    }

    /// How many of `moves` the piece can make on a board of this size.
    pub fn legal(&self, size: Size, moves: impl Iterator<Item = [Cell; 2]>) -> usize {
        let board = Board::rectangle(size).wrapped(self.expected.wrap);
        moves.filter(|&[from, to]| board.step_between(&self.expected.piece, from, to).is_some()).count()
    }

    /// The size that is expected, or else `size`, or else the least that holds `cells` and the holes.
    pub fn size<'a>(&mut self, size: Option<Size>, cells: impl Iterator<Item = &'a Cell>) -> Option<Size> {
        self.expected.size.or(size).or_else(|| {
            let far = |[ranks, files]: [u16; 2], cell: Cell| [ranks.max(cell.rank()), files.max(cell.file())];
            let [ranks, files] = cells.copied().chain(self.expected.holes.iter().copied()).fold([0; 2], far);
            Size::new(usize::from(ranks) + 1, usize::from(files) + 1)
                .map_or_else(|error| self.fail(0, error), Some)
        })
    }

    /// Tries circuits as a tour of a board with these `holes`, beside those that are expected.
    pub fn attempt(
        &mut self,
        notation: Notation,
        size: Option<Size>,
        holes: &[Cell],
        circuits: &[Vec<Cell>],
    ) -> Option<Reading> {
        let size = self.size(size, circuits.iter().flatten())?;
        let Expectation { wrap, ref piece, kind, .. } = self.expected;
        let board = match Board::rectangle(size)
            .wrapped(wrap)
            .without(self.expected.holes.iter().chain(holes).copied())
        {
            Ok(board) => board,
            Err(error) => return self.fail(0, error),
        };
        let kind = kind.unwrap_or_else(|| match circuits {
            [path]
                if path.len() > 2 && board.step_between(piece, path[0], path[path.len() - 1]).is_some() =>
            {
                Kind::Closed
            }
            [_] => Kind::Open,
            _ => Kind::Pseudo,
        });
        self.family.take_if(|family| (family.board(), family.kind()) != (&board, kind));
        let family =
            self.family.get_or_insert_with(|| Arc::new(Family::new(board, piece.clone(), kind))).clone();
        match Tour::new(&family, circuits.iter().map(|circuit| circuit.iter().copied())) {
            Ok(tour) => Some(Reading { family, tour, notation }),
            Err(fault) => {
                let sense =
                    self.legal(size, circuits.iter().flat_map(|circuit| circuit.array_windows().copied()));
                let cells = family.board().cell_count().max(circuits.iter().map(Vec::len).sum());
                self.fail_on(notation, cells, sense, fault)
            }
        }
    }
}
