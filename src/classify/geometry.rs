//! What a tour looks like as lines: its turns and its crossings.

use crate::board::{Board, Cell, Piece, Step};
use crate::family::Kind;
use crate::tour::Tour;

/// The six angles between two knight's moves, to the nearest degree.
pub const TURN_DEGREES: [u32; 6] = [37, 53, 90, 127, 143, 180];

/// The moves that cross a move with a given step: where they start, from its start, and with
/// which steps.
type Crossers = Vec<(Step, u32)>;

/// Measures tours on a board where every move is one straight line.
///
/// A move is taken in whichever direction is *forward*: one of the latter half of the piece's steps.
#[derive(Clone, Debug)]
pub(super) struct Geometry {
    board: Board,
    piece: Piece,
    /// For each forward step. Of two moves that cross, only the earlier lists the other.
    crossers: Vec<Crossers>,
    /// For each cell, the tour's forward steps from it, as bits.
    leaving: Vec<u32>,
}

impl Geometry {
    pub fn new(board: &Board, piece: &Piece) -> Option<Self> {
        board.has_distinct_steps(piece).then(|| Self {
            crossers: (0..forward(piece).len()).map(|step| crossers(piece, step)).collect(),
            leaving: vec![0; board.size().area()],
            board: board.clone(),
            piece: piece.clone(),
        })
    }

    /// How often a knight's tour turns through each of [`TURN_DEGREES`].
    pub fn turns(&self, tour: &Tour) -> Option<[u32; 6]> {
        let mut turns = self.piece.is_knight().then_some([0; 6])?;
        for circuit in tour.circuits() {
            let mut steps = circuit.array_windows().map(|&cells| self.step(cells));
            let closing =
                (tour.kind() != Kind::Open).then(|| self.step([circuit[circuit.len() - 1], circuit[0]]));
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
        let size = self.board.size();
        self.leaving.fill(0);
        tour.moves().for_each(|[from, to]| {
            let step = self.step([from, to]);
            let (start, step) = if step > -step { (from, step) } else { (to, -step) };
            self.leaving[size.index(start)] |=
                1 << forward(&self.piece).iter().filter(|&&other| other < step).count();
        });
        let mut crossings = 0;
        for &cell in tour.cells() {
            let mut steps = self.leaving[size.index(cell)];
            while steps != 0 {
                for &(offset, crossing) in &self.crossers[steps.trailing_zeros() as usize] {
                    // A cell has two moves at most.
                    let met = self
                        .board
                        .offset(cell, offset)
                        .map_or(0, |other| self.leaving[size.index(other)] & crossing);
                    crossings += u64::from(met != 0) + u64::from(met & met.wrapping_sub(1) != 0);
                }
                steps &= steps - 1;
            }
        }
        crossings
    }

    #[inline]
    fn step(&self, [from, to]: [Cell; 2]) -> Step {
        match self.board.wrap().joins_files() {
            false => to - from,
            true => self.board.step_between(&self.piece, from, to).expect("a tour is made of moves"),
        }
    }
}

fn forward(piece: &Piece) -> &[Step] {
    &piece.steps()[piece.steps().len() / 2..]
}

fn crossers(piece: &Piece, index: usize) -> Crossers {
    let (step, reach) = (forward(piece)[index], i32::from(piece.reach()));
    let offsets =
        (0..=step.ranks).flat_map(|ranks| (-2 * reach..=2 * reach).map(move |files| Step::new(files, ranks)));
    let crossing_at = |offset: Step| {
        let later = forward(piece)
            .iter()
            .enumerate()
            .filter(|&(other, _)| (offset, other) > (Step::default(), index));
        later.filter(|&(_, &other)| interiors_meet(step, offset, other)).map(|(other, _)| 1 << other).sum()
    };
    offsets.map(|offset| (offset, crossing_at(offset))).filter(|&(_, steps)| steps != 0).collect()
}

/// Whether the line along `step` from the origin and the line along `other` from `start` share a
/// point that is an end of neither.
fn interiors_meet(step: Step, start: Step, other: Step) -> bool {
    let opposite = |a: i64, b: i64| a.signum() * b.signum() < 0;
    let end = start + other;
    if step.cross(start) == 0 && step.cross(end) == 0 {
        let (near, far) = (step.dot(start).min(step.dot(end)), step.dot(start).max(step.dot(end)));
        return near < step.dot(step) && far > 0;
    }
    opposite(step.cross(start), step.cross(end)) && opposite(other.cross(-start), other.cross(step + -start))
}
