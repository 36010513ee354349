//! The rotations, reflections and shifts that keep a board.

use std::fmt;

use super::{Cell, Size, Step};
use crate::words::keywords;

keywords! {
    /// One of the eight symmetries of a square.
    pub enum Transform {
        /// No change.
        Identity = "identity",
        /// A quarter turn anticlockwise.
        Rotate90 = "rotate90",
        /// A half turn.
        Rotate180 = "rotate180",
        /// A quarter turn clockwise.
        Rotate270 = "rotate270",
        /// Reflection in the vertical median: left and right change places.
        FlipFiles = "flip-files",
        /// Reflection in the horizontal median: top and bottom change places.
        FlipRanks = "flip-ranks",
        /// Reflection in the diagonal through a1.
        Diagonal = "diagonal",
        /// Reflection in the diagonal through the top left corner.
        Antidiagonal = "antidiagonal",
    }
}

impl Transform {
    /// Whether files and ranks change roles, and the signs that then go on each.
    #[inline]
    const fn parts(self) -> (bool, i32, i32) {
        const PARTS: [(bool, i32, i32); 8] = [
            (false, 1, 1),
            (true, -1, 1),
            (false, -1, -1),
            (true, 1, -1),
            (false, -1, 1),
            (false, 1, -1),
            (true, 1, 1),
            (true, -1, -1),
        ];
        PARTS[self as usize]
    }

    /// The image of a step.
    #[inline]
    pub fn turn(self, step: Step) -> Step {
        let (swaps, across, up) = self.parts();
        let (files, ranks) = if swaps { (step.ranks, step.files) } else { (step.files, step.ranks) };
        Step::new(across * files, up * ranks)
    }

    /// Whether this is one of the four reflections.
    pub fn reflects(self) -> bool {
        self >= Self::FlipFiles
    }

    /// Whether ranks become files, as they can only on a square.
    pub(super) fn turns_sideways(self) -> bool {
        self.parts().0
    }

    /// The transform that takes `from` to `to`. An oblique step has eight different images.
    fn taking(from: Step, to: Step) -> Self {
        *Self::ALL.iter().find(|t| t.turn(from) == to).expect("the transforms form a group")
    }

    /// Where a1 goes when the board turns on its own centre.
    fn corner(self, size: Size) -> Cell {
        let (_, across, up) = self.parts();
        let far = |sign: i32, side: u16| if sign < 0 { side - 1 } else { 0 };
        Cell::new(far(across, size.files()), far(up, size.ranks()))
    }
}

const OBLIQUE: Step = Step::new(1, 2);

/// A transform about the board's centre and then, on a bent board, a shift.
///
/// It prints as the transform's name, with any shift right and up as in `rotate180+3f1r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry {
    transform: Transform,
    /// The image of a1.
    origin: Cell,
    size: Size,
}

impl Symmetry {
    /// `transform` about the centre. Those that swap files and ranks need a square.
    pub fn centred(transform: Transform, size: Size) -> Self {
        debug_assert!(size.is_square() || !transform.turns_sideways());
        Self { transform, origin: transform.corner(size), size }
    }

    /// The same, followed by a shift right and up, by less than the board's sides.
    pub(super) fn shifted(self, by: Cell) -> Self {
        let shift = Self { transform: Transform::Identity, origin: by, ..self };
        Self { origin: shift.apply(self.origin), ..self }
    }

    /// The rotation or reflection.
    pub fn transform(self) -> Transform {
        self.transform
    }

    /// Whether it moves nothing.
    pub fn is_identity(self) -> bool {
        self.transform == Transform::Identity && self.origin == Cell::A1
    }

    /// The image of a cell.
    #[inline(always)]
    pub fn apply(self, cell: Cell) -> Cell {
        let to = (self.origin - Cell::A1) + self.transform.turn(cell - Cell::A1);
        let round = |to: i32, side: u16| {
            let side = i32::from(side);
            (to + if to < 0 { side } else { 0 } - if to >= side { side } else { 0 }) as u16
        };
        Cell::new(round(to.files, self.size.files()), round(to.ranks, self.size.ranks()))
    }

    /// This symmetry followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let transform = Transform::taking(OBLIQUE, next.transform.turn(self.transform.turn(OBLIQUE)));
        Self { transform, origin: next.apply(self.origin), ..self }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        let transform = Transform::taking(self.transform.turn(OBLIQUE), OBLIQUE);
        let unshifted = Self { transform, origin: Cell::A1, ..self }.apply(self.origin);
        let negate = Self { transform: Transform::Rotate180, origin: Cell::A1, ..self };
        Self { transform, origin: negate.apply(unshifted), ..self }
    }

    /// The images of `cell` under the powers of this symmetry, `cell` first.
    pub fn orbit(self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), move |&at| Some(self.apply(at)).filter(|&next| next != cell))
    }

    /// Whether this is a reflection in a line, rather than a glide along one.
    pub(super) fn is_mirror(self) -> bool {
        let Step { files, ranks } = self.shift();
        match self.transform {
            Transform::FlipFiles => ranks == 0,
            Transform::FlipRanks => files == 0,
            Transform::Diagonal => (files + ranks) % i32::from(self.size.files()) == 0,
            Transform::Antidiagonal => files == ranks,
            _ => false,
        }
    }

    fn shift(self) -> Step {
        let shift = self.origin - self.transform.corner(self.size);
        Step::new(
            shift.files.rem_euclid(self.size.files().into()),
            shift.ranks.rem_euclid(self.size.ranks().into()),
        )
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.transform.name())?;
        match self.shift() {
            Step { files: 0, ranks: 0 } => Ok(()),
            Step { files, ranks } => write!(f, "+{files}f{ranks}r"),
        }
    }
}
