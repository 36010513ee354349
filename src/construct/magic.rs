//! Step-sidestep tours of an odd torus, and the magic squares that they make.
//!
//! The piece repeats its *step* for as long as that leads to a new cell, and otherwise makes its
//! *sidestep* once.

use std::collections::BTreeSet;

use super::validated;
use crate::board::{Board, BoardError, Cell, Piece, Size, Step, Symmetry, Transform, Wrap};
use crate::classify::{Magic, Sums};
use crate::family::{Family, Kind};
use crate::tour::Tour;

/// Why no square was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum MagicError {
    #[error(
        "step-sidestep squares need a square board with an odd side from 3 to {}, such as 7x7",
        Torus::MAX_SIDE
    )]
    Board,
    #[error("a torus of side over {} has too many squares to list", Torus::MAX_LISTED_SIDE)]
    TooMany,
    #[error("this step and sidestep make no tour: both are blocked after {0} cells")]
    Blocked(usize),
    #[error(transparent)]
    Piece(#[from] BoardError),
}

/// A step-sidestep tour with its middle number in the centre, and oriented by Frénicle's rule: the
/// least corner at the top left, and its lesser neighbour to its right.
#[derive(Clone, Debug)]
pub struct Square {
    /// The step, in that orientation and at its shortest.
    pub step: Step,
    /// The sidestep, likewise.
    pub sidestep: Step,
    /// The open tours of the torus by the piece that makes both.
    pub family: Family,
    /// The tour.
    pub tour: Tour,
    /// Its sums.
    pub sums: Sums,
}

impl Square {
    /// The numbers, as a page is read.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.tour.size().reading_order().filter_map(|cell| self.tour.place(cell)).map(|place| place + 1)
    }
}

/// A square torus of odd side.
#[derive(Clone, Debug)]
pub struct Torus(Board);

impl Torus {
    /// The longest side.
    pub const MAX_SIDE: u16 = 2001;
    /// The longest side for which the squares of every piece are listed.
    pub const MAX_LISTED_SIDE: u16 = 31;

    /// The torus of this size.
    pub fn new(size: Size) -> Result<Self, MagicError> {
        let suits = size.is_square() && size.files() % 2 == 1 && (3..=Self::MAX_SIDE).contains(&size.files());
        suits.then(|| Self(Board::rectangle(size).wrapped(Wrap::Torus))).ok_or(MagicError::Board)
    }

    /// The shortest step that does the same as `step`.
    pub fn shortest(&self, step: Step) -> Step {
        let side = i32::from(self.0.size().files());
        let [files, ranks] =
            [step.files, step.ranks].map(|length| (length.rem_euclid(side) + side / 2) % side - side / 2);
        Step::new(files, ranks)
    }

    /// The tour with this step and sidestep, magic or not.
    pub fn square(&self, step: Step, sidestep: Step) -> Result<Square, MagicError> {
        let (size, steps) = (self.0.size(), [step, sidestep].map(|step| self.shortest(step)));
        let go = |cell: Cell, step: Step| self.0.offset(cell, step).expect("a torus has no edge");
        let (mut cells, mut visited) = (vec![Cell::default()], vec![false; size.area()]);
        while cells.len() < size.area() {
            let at = cells[cells.len() - 1];
            visited[size.index(at)] = true;
            let next = steps.into_iter().map(|step| go(at, step)).find(|&next| !visited[size.index(next)]);
            cells.push(next.ok_or(MagicError::Blocked(cells.len()))?);
        }
        let (half, top) = (size.files() / 2, size.ranks() - 1);
        let to_centre = Cell::new(half, half) - cells[cells.len() / 2];
        cells.iter_mut().for_each(|cell| *cell = go(*cell, to_centre));

        let family = Family::new(self.0.clone(), Piece::new(steps)?, Kind::Open);
        let centred = validated(&family, [cells]);
        let corner = |g: &Symmetry| {
            [Cell::new(0, top), Cell::new(1, top)].map(|cell| centred.place(g.inverse().apply(cell)))
        };
        let g = Transform::ALL
            .iter()
            .map(|&transform| Symmetry::centred(transform, size))
            .min_by_key(corner)
            .expect("there are eight");
        let tour = validated(&family, [centred.cells().iter().map(|&cell| g.apply(cell))]);
        let [step, sidestep] = steps.map(|step| g.transform().turn(step));
        Ok(Square { step, sidestep, sums: Sums::of(&tour), family, tour })
    }

    /// The distinct magic squares, or just those whose step and sidestep are both moves of `piece`.
    pub fn magic_squares(&self, piece: Option<&Piece>) -> Result<impl Iterator<Item = Square>, MagicError> {
        let steps: BTreeSet<Step> = match piece {
            Some(piece) => piece.steps().iter().map(|&step| self.shortest(step)).collect(),
            None if self.0.size().files() > Self::MAX_LISTED_SIDE => return Err(MagicError::TooMany),
            None => self.0.cells().map(|cell| self.shortest(cell - Cell::default())).collect(),
        };
        // The two steps decide the centred square, so one pair of each eight images is enough.
        let leads = |pair: &[Step; 2]| {
            Transform::ALL.iter().all(|transform| pair.map(|step| transform.turn(step)) <= *pair)
        };
        let pairs: Vec<[Step; 2]> = steps
            .iter()
            .flat_map(|&step| steps.iter().map(move |&sidestep| [step, sidestep]))
            .filter(leads)
            .collect();
        Ok(pairs
            .into_iter()
            .filter_map(|[step, sidestep]| self.square(step, sidestep).ok())
            .filter(|square| square.sums.magic() >= Magic::Magic))
    }
}
