//! Theorems that show a family to be empty without a search.

use super::{Colours, Family, Kind};
use crate::board::{Cell, Wrap};

/// Why a family has no tours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Obstruction {
    #[error("{0} is cut off from the rest of the board")]
    CutOff(Cell),
    #[error("a circuit needs two moves at every cell, and {0} has fewer")]
    DeadEnd(Cell),
    #[error("{0} has only one move, so it must be an end, and there is no end left for it")]
    TooManyEnds(Cell),
    #[error(
        "every move changes colour, and the board has {more} cells of one colour and {fewer} of the other"
    )]
    Colours { more: usize, fewer: usize },
    #[error("every move changes colour, so both ends must have the commoner colour, and {0} does not")]
    EndColour(Cell),
    #[error("every move changes colour, so the ends must differ in colour, and {0} and {1} do not")]
    EndColours(Cell, Cell),
    #[error(
        "by Schwenk's theorem there is no closed knight's tour when a side is 1, 2 or 4, or on 3x6 or 3x8"
    )]
    Schwenk,
    #[error(
        "on four ranks a closed tour would alternate outer and inner cells, and so see outer cells of only one colour"
    )]
    FourRanks,
    #[error("on a board four cells wide both ends must lie on the outer lines, and {0} does not")]
    InnerEnd(Cell),
    #[error("no symmetry of that sort can map such a tour of this board onto itself")]
    Symmetry,
}

impl Family {
    /// A reason why the family is empty, if a theorem gives one. It takes time linear in the cells.
    pub fn obstruction(&self) -> Option<Obstruction> {
        let colours = Colours::new(&self.board, &self.piece);
        (self.stranded_cell(&colours))
            .or_else(|| self.colour_imbalance(&colours))
            .or_else(|| self.end_obstruction(&colours, &self.ends.cells().collect::<Vec<_>>()))
            .or_else(|| self.narrow_board(&colours))
            .or_else(|| self.lack_of_symmetry())
    }

    /// Each position of the symmetry takes a pass over the board, so a large bent one is not examined.
    fn lack_of_symmetry(&self) -> Option<Obstruction> {
        const MOST_WORK: usize = 10_000_000;
        let is_quick = self.board.wrap() == Wrap::Flat
            || self.board.most_symmetries() * self.board.size().area() <= MOST_WORK;
        (is_quick && self.subgroups().is_empty()).then_some(Obstruction::Symmetry)
    }

    fn stranded_cell(&self, colours: &Colours) -> Option<Obstruction> {
        let mut spare_ends = 2 - self.ends.cells().count();
        for cell in self.board.cells().filter(|_| self.board.cell_count() > 1 || self.kind != Kind::Open) {
            let mut targets = self.board.targets(&self.piece, cell);
            let Some(first) = targets.next() else { return Some(Obstruction::CutOff(cell)) };
            if targets.any(|other| other != first) || self.ends.cells().any(|end| end == cell) {
                continue;
            }
            match self.kind {
                Kind::Open if spare_ends > 0 => spare_ends -= 1,
                Kind::Open => return Some(Obstruction::TooManyEnds(cell)),
                _ => return Some(Obstruction::DeadEnd(cell)),
            }
        }
        let unreached = self.board.cells().find(|&cell| colours.sign(cell) == 0);
        unreached.filter(|_| self.kind != Kind::Pseudo).map(Obstruction::CutOff)
    }

    fn colour_imbalance(&self, colours: &Colours) -> Option<Obstruction> {
        let excess = colours.excess()?.unsigned_abs() as usize;
        let fewer = (self.board.cell_count() - excess) / 2;
        (excess > usize::from(self.kind == Kind::Open))
            .then_some(Obstruction::Colours { more: fewer + excess, fewer })
    }

    /// A reason why no open tour has all of `ends` among its ends.
    pub(crate) fn end_obstruction(&self, colours: &Colours, ends: &[Cell]) -> Option<Obstruction> {
        let by_colour = match (colours.excess()?, ends) {
            (0, &[a, b]) if colours.sign(a) == colours.sign(b) => Some(Obstruction::EndColours(a, b)),
            (excess, _) => {
                ends.iter().find(|&&end| colours.sign(end) * excess < 0).copied().map(Obstruction::EndColour)
            }
        };
        by_colour.or_else(|| {
            ends.iter().find(|&&end| self.are_inner_of_four(&[end])).copied().map(Obstruction::InnerEnd)
        })
    }

    /// Whether a move is one that no tour of the family can make, by the rule of four lines.
    pub(crate) fn rules_out(&self, cells: [Cell; 2]) -> bool {
        self.kind != Kind::Open && self.are_inner_of_four(&cells)
    }

    /// Whether `cells` all lie on the middle two of four lines. A knight on an outer line always moves
    /// to an inner one, so circuits have no move between inner cells. An open tour has at most one,
    /// and it needs that one to reach outer cells of both colours.
    fn are_inner_of_four(&self, cells: &[Cell]) -> bool {
        let (size, wrap) = (self.board.size(), self.board.wrap());
        let inner = |side: u16, joined: bool, line: fn(Cell) -> u16| {
            side == 4 && !joined && cells.iter().all(|&cell| matches!(line(cell), 1 | 2))
        };
        self.piece.is_knight()
            && self.board.holes().is_empty()
            && (inner(size.ranks(), wrap.joins_ranks(), Cell::rank)
                || inner(size.files(), wrap.joins_files(), Cell::file))
    }

    fn narrow_board(&self, colours: &Colours) -> Option<Obstruction> {
        if self.kind != Kind::Closed || !self.piece.is_knight() || !self.board.holes().is_empty() {
            return None;
        }
        let (ranks, files) = (self.board.size().ranks(), self.board.size().files());
        match (self.board.wrap(), ranks.min(files), ranks.max(files)) {
            (Wrap::Flat, 1 | 2 | 4, _) | (Wrap::Flat, 3, 4 | 6 | 8) => Some(Obstruction::Schwenk),
            (Wrap::Cylinder, ..) if ranks == 4 && colours.excess().is_some() => Some(Obstruction::FourRanks),
            _ => None,
        }
    }
}
