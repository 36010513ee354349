//! Theorems that show a family to be empty without a search.

use super::{Family, Kind};
use crate::board::{Cell, Wrap};
use crate::graph::{self, Colours};

/// Why a family has no tours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Obstruction {
    #[error(transparent)]
    Graph(#[from] graph::Obstruction<Cell>),
    #[error("on a board four cells wide no circuit can use {0}-{1}, which joins the inner lines")]
    InnerMove(Cell, Cell),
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
        let (ends, required) = (Vec::from_iter(self.ends.cells()), self.restrictions.required());
        (self.restrictions.contradiction(self.board.cell_count(), self.kind, &ends))
            .or_else(|| graph::obstruction(self, &Colours::new(self), self.kind, &ends))
            .map(Obstruction::Graph)
            .or_else(|| ends.iter().copied().find(|&end| self.bars_end(end)).map(Obstruction::InnerEnd))
            .or_else(|| self.narrow_board())
            .or_else(|| {
                required
                    .iter()
                    .find(|&&cells| self.rules_out(cells))
                    .map(|&[a, b]| Obstruction::InnerMove(a, b))
            })
            .or_else(|| self.lack_of_symmetry())
    }

    /// Each position of the symmetry takes a pass over the board, so a large bent one is not examined.
    fn lack_of_symmetry(&self) -> Option<Obstruction> {
        const MOST_WORK: usize = 10_000_000;
        let is_quick = self.board.wrap() == Wrap::Flat
            || self.board.most_symmetries() * self.board.size().area() <= MOST_WORK;
        (is_quick && self.subgroups().is_empty()).then_some(Obstruction::Symmetry)
    }

    /// Whether the *rule of four lines* holds. A knight on an outer line of four always moves to an
    /// inner one, and the two sorts of cell are equally many. So circuits have no move between inner
    /// cells, and an open tour has at most one. On a chequered board it needs that one, to reach outer
    /// cells of both colours, and then its ends are outer cells.
    pub(super) fn has_four_lines(&self) -> bool {
        self.are_inner_of_four(&[])
    }

    /// Whether that rule excludes a move.
    pub(super) fn rules_out(&self, cells: [Cell; 2]) -> bool {
        self.kind != Kind::Open && self.are_inner_of_four(&cells)
    }

    /// Whether it keeps a cell from being an end.
    pub(super) fn bars_end(&self, cell: Cell) -> bool {
        self.is_chequered() && self.are_inner_of_four(&[cell])
    }

    /// For a board whose ranks are not joined.
    fn is_chequered(&self) -> bool {
        !self.board.wrap().joins_files() || self.board.size().files().is_multiple_of(2)
    }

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

    fn narrow_board(&self) -> Option<Obstruction> {
        if self.kind != Kind::Closed || !self.piece.is_knight() || !self.board.holes().is_empty() {
            return None;
        }
        let (ranks, files) = (self.board.size().ranks(), self.board.size().files());
        match (self.board.wrap(), ranks.min(files), ranks.max(files)) {
            (Wrap::Flat, 1 | 2 | 4, _) | (Wrap::Flat, 3, 4 | 6 | 8) => Some(Obstruction::Schwenk),
            (Wrap::Cylinder, ..) if ranks == 4 && self.is_chequered() => Some(Obstruction::FourRanks),
            _ => None,
        }
    }
}
