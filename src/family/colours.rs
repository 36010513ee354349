//! The two-colouring that a piece's moves force on a board.

use std::collections::VecDeque;

use crate::board::{Board, Cell, Piece, Size};

/// What a piece reaches from the board's first cell, coloured so that moves change colour.
#[derive(Clone, Debug)]
pub(crate) struct Colours {
    size: Size,
    /// 1 for the first cell's colour, -1 for the other, 0 for a cell that is not reached.
    signs: Vec<i8>,
    /// The sum of the signs, if every cell is reached and every move changes colour.
    excess: Option<i64>,
}

impl Colours {
    pub fn new(board: &Board, piece: &Piece) -> Self {
        let size = board.size();
        let mut signs = vec![0i8; size.area()];
        let mut queue = VecDeque::from([board.first_cell()]);
        signs[size.index(queue[0])] = 1;
        let (mut reached, mut alternates) = (0, true);
        while let Some(cell) = queue.pop_front() {
            reached += 1;
            let sign = signs[size.index(cell)];
            for next in board.targets(piece, cell) {
                let seen = &mut signs[size.index(next)];
                alternates &= *seen != sign;
                if *seen == 0 {
                    *seen = -sign;
                    queue.push_back(next);
                }
            }
        }
        let balance = || signs.iter().map(|&sign| i64::from(sign)).sum();
        Self { size, excess: (alternates && reached == board.cell_count()).then(balance), signs }
    }

    /// 1 or -1 by colour, or 0 if the piece cannot get to `cell` from the first cell.
    pub fn sign(&self, cell: Cell) -> i64 {
        self.signs[self.size.index(cell)].into()
    }

    /// How many more cells have the first cell's colour than the other, if the colours bind.
    pub fn excess(&self) -> Option<i64> {
        self.excess
    }
}
