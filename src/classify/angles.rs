//! Jelliss's letters for the angles that a knight makes on the four centre cells.

use std::fmt;
use std::str::FromStr;

use crate::board::{Cell, Size, Step, Transform};
use crate::tour::Tour;

/// The knight's moves from the top left centre cell, anticlockwise from the diagonal that runs
/// through it to the top left corner. On 6x6 they go from c4 to a5, a3, b2, d2, e3, e5, d6 and b6.
/// Reflection in that diagonal reverses the list.
const ARMS: [Step; 8] = [
    Step::new(-2, 1),
    Step::new(-2, -1),
    Step::new(-1, -2),
    Step::new(1, -2),
    Step::new(2, -1),
    Step::new(2, 1),
    Step::new(1, 2),
    Step::new(-1, 2),
];

/// The order of the letters in the catalogue: two slants, then one, then none.
const CATALOGUE_ORDER: &[u8; 16] = b"acfmbdegilnohjkp";

/// The four centre cells of a board with even sides, as two diagonal pairs (c4, d3, d4, c3 on
/// 6x6), each with the transform that takes it to the first.
pub fn centre_cells(size: Size) -> [(Cell, Transform); 4] {
    let (right, top) = (size.files() / 2, size.ranks() / 2);
    [
        (Cell::new(right - 1, top), Transform::Identity),
        (Cell::new(right, top - 1), Transform::Rotate180),
        (Cell::new(right, top), Transform::FlipFiles),
        (Cell::new(right - 1, top - 1), Transform::FlipRanks),
    ]
}

/// The angle that a knight's tour makes at each centre cell that it passes through, with its three cells.
pub fn central_angles(tour: &Tour) -> impl Iterator<Item = (Angle, [Cell; 3])> {
    angles_at_centres(tour.size(), |centre| arms_at(tour, centre)).into_iter().flatten()
}

fn angles_at_centres(
    size: Size,
    arms: impl Fn(Cell) -> Option<[Cell; 2]>,
) -> [Option<(Angle, [Cell; 3])>; 4] {
    centre_cells(size).map(|(centre, transform)| {
        let arms = arms(centre)?;
        Some((Angle::between(arms.map(|arm| transform.turn(arm - centre))), [arms[0], centre, arms[1]]))
    })
}

/// The neighbours of `centre` in the tour, unless it is a hole or an end.
fn arms_at(tour: &Tour, centre: Cell) -> Option<[Cell; 2]> {
    tour.place(centre)?;
    let [before, after] = tour.neighbours(centre);
    Some([before?, after?])
}

/// One of the sixteen shapes, a to p, of two knight's moves at a centre cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Angle(u8);

impl Angle {
    /// Every angle in alphabetical order, with one way to draw it at the top left centre cell.
    pub fn all() -> impl Iterator<Item = (Self, [Step; 2])> {
        let arms = (0..4).flat_map(|row| (row..7 - row).map(move |other| [ARMS[7 - row], ARMS[other]]));
        (b'a'..).map(Self).zip(arms)
    }

    /// The angle between two different knight's moves from the top left centre cell.
    pub fn between(arms: [Step; 2]) -> Self {
        let [a, b] =
            arms.map(|arm| ARMS.iter().position(|&step| step == arm).expect("a knight's move") as u8);
        // Reflect so that the arm nearest the corner is at the end of the list, as in `all`.
        let (low, high) = (a.min(b), a.max(b));
        let (row, other) = if 7 - high <= low { (7 - high, low) } else { (low, 7 - high) };
        Self(b'a' + row * (8 - row) + other - row)
    }

    /// The letter.
    pub fn letter(self) -> char {
        self.0.into()
    }

    fn catalogue_place(self) -> u16 {
        CATALOGUE_ORDER.iter().take_while(|&&letter| letter != self.0).count() as u16
    }
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// The angles on the two central diagonals, `uv/wx`, in alphabetical order.
///
/// ```
/// use tourcat::classify::AngleCode;
/// assert_eq!("G/c".parse::<AngleCode>()?.to_string(), "cc/gg");
/// assert_eq!("gb/fa".parse::<AngleCode>()?.to_string(), "af/bg");
/// # Ok::<(), tourcat::classify::AngleCodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AngleCode([u8; 5]);

/// Text that is not an angle code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an angle code: write letters from a to p as af/bg, or c/g for cc/gg, or a for aa/aa")]
pub struct AngleCodeError(String);

impl AngleCode {
    fn new(pairs: [[Angle; 2]; 2]) -> Self {
        let [[u, v], [w, x]] = in_order(pairs);
        Self([u.0, v.0, b'/', w.0, x.0])
    }

    /// The code of a knight's tour of a board with even sides, if it passes through all four centre cells.
    pub fn of(tour: &Tour) -> Option<Self> {
        Self::from_arms(tour.size(), |centre| arms_at(tour, centre))
    }

    /// The code given the two neighbours of each centre cell.
    pub fn from_arms(size: Size, arms: impl Fn(Cell) -> Option<[Cell; 2]>) -> Option<Self> {
        let [u, v, w, x] = angles_at_centres(size, arms).map(|found| found.map(|(angle, _)| angle));
        Some(Self::new([[u?, v?], [w?, x?]]))
    }

    /// The two pairs.
    pub fn pairs(self) -> [[Angle; 2]; 2] {
        let [u, v, _, w, x] = self.0.map(Angle);
        [[u, v], [w, x]]
    }

    /// The code in full.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("a code is ASCII")
    }

    /// The code as Jelliss shortens it for a tour with this many symmetries.
    pub fn short(self, symmetry_order: usize) -> String {
        match (self.pairs(), symmetry_order) {
            ([[u, v], [w, x]], 4..) if [v, w, x] == [u; 3] => u.to_string(),
            ([[u, v], [w, x]], 2..) if u == v && w == x => format!("{u}/{w}"),
            _ => self.to_string(),
        }
    }

    /// A number that sorts codes as the catalogue does: respelled in its order of the letters.
    pub fn catalogue_place(self) -> u16 {
        let places = in_order(self.pairs().map(|pair| pair.map(Angle::catalogue_place)));
        places.as_flattened().iter().fold(0, |code, place| code << 4 | place)
    }
}

fn in_order<T: Ord + Copy>(pairs: [[T; 2]; 2]) -> [[T; 2]; 2] {
    let [one, other] = pairs.map(|[a, b]| [a.min(b), a.max(b)]);
    [one.min(other), one.max(other)]
}

impl fmt::Display for AngleCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for AngleCode {
    type Err = AngleCodeError;

    fn from_str(text: &str) -> Result<Self, AngleCodeError> {
        let letters = match *text.trim().to_ascii_lowercase().as_bytes() {
            [u] => [u; 4],
            [u, b'/', w] => [u, u, w, w],
            [u, v, b'/', w, x] => [u, v, w, x],
            _ => [0; 4],
        };
        let [u, v, w, x] = letters.map(Angle);
        let known = letters.iter().all(|letter| CATALOGUE_ORDER.contains(letter));
        known.then(|| Self::new([[u, v], [w, x]])).ok_or_else(|| AngleCodeError(text.to_owned()))
    }
}
