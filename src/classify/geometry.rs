//! What a tour looks like as lines: its turns and its crossings.

use super::crossings::Crossings;
use crate::board::{Board, Cell, Piece, Step};
use crate::family::Kind;
use crate::tour::Tour;

/// The six angles between two knight's moves, to the nearest degree.
pub const TURN_DEGREES: [u32; 6] = [37, 53, 90, 127, 143, 180];

/// Measures tours on a board where every move is one straight line.
#[derive(Clone, Debug)]
pub(super) struct Geometry {
    board: Board,
    piece: Piece,
    crossings: Crossings,
}

impl Geometry {
    pub fn new(board: &Board, piece: &Piece) -> Option<Self> {
        let geometry =
            || Self { board: board.clone(), piece: piece.clone(), crossings: Crossings::new(board, piece) };
        board.has_room_for_lines(piece).then(geometry)
    }

    /// How often a knight's tour turns through each of [`TURN_DEGREES`].
    pub fn turns(&self, tour: &Tour) -> Option<[u32; 6]> {
        let mut turns = self.piece.is_knight().then_some([0; 6])?;
        let step = |cells| step(&self.board, &self.piece, cells);
        for circuit in tour.circuits() {
            let mut steps = circuit.array_windows().map(|&cells| step(cells));
            let closing = (tour.kind() != Kind::Open).then(|| step([circuit[circuit.len() - 1], circuit[0]]));
            let Some(mut before) = closing.or_else(|| steps.next()) else { break };
            steps.chain(closing).for_each(|step| {
                // Two knight's steps have a scalar product of -4, -3, 0, 3, 4 or 5.
                const BY_PRODUCT: [usize; 10] = [0, 1, 0, 0, 2, 0, 0, 3, 4, 5];
                turns[BY_PRODUCT[(before.dot(step) + 4) as usize]] += 1;
                before = step;
            });
        }
        Some(turns)
    }

    /// The pairs of moves whose lines meet away from their ends.
    pub fn crossings(&mut self, tour: &Tour) -> u64 {
        self.crossings.count(tour.moves().map(|cells| (cells, step(&self.board, &self.piece, cells))))
    }
}

#[inline]
fn step(board: &Board, piece: &Piece, [from, to]: [Cell; 2]) -> Step {
    match board.wrap().joins_files() {
        false => to - from,
        true => board.step_between(piece, from, to).expect("a tour is made of moves"),
    }
}
