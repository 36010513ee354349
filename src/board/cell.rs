//! Cells, their algebraic names, and the steps between them.

use std::fmt::{self, NumBuffer};
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use super::BoardError;

/// One cell of a board. Cells order by rank, then file: a1, b1, … a2, ….
///
/// ```
/// use tourcat::board::Cell;
/// assert_eq!("AB12".parse(), Ok(Cell::new(27, 11)));
/// assert_eq!(Cell::new(2, 3).to_string(), "c4");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    /// The bottom left corner.
    pub const A1: Self = Self::new(0, 0);

    /// The cell on `file` and `rank`, both counted from 0 at the bottom left.
    pub const fn new(file: u16, rank: u16) -> Self {
        Self((rank as u32) << 16 | file as u32)
    }

    /// The file, from 0 at the left.
    pub const fn file(self) -> u16 {
        self.0 as u16
    }

    /// The rank, from 0 at the bottom.
    pub const fn rank(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// Appends the cell's name: [`fmt::Display`] without the formatter's cost.
    #[inline]
    pub fn push_name(self, text: &mut String) {
        push_file_name(self.file(), text);
        match self.rank() {
            rank @ 0..9 => text.push(char::from(b'1' + rank as u8)),
            rank => text.push_str((u32::from(rank) + 1).format_into(&mut NumBuffer::new())),
        }
    }

    /// The cell with the file `letters` (in either case) and the rank `digits`.
    pub fn from_parts(letters: &str, digits: &str) -> Option<Self> {
        let file = letters.bytes().try_fold(0u16, |file, letter| {
            let place = letter.to_ascii_lowercase().checked_sub(b'a').filter(|&p| p < 26)?;
            file.checked_mul(26)?.checked_add(u16::from(place) + 1)
        })?;
        let rank: u16 = digits.parse().ok()?;
        Some(Self::new(file.checked_sub(1)?, rank.checked_sub(1)?))
    }
}

/// Appends the letters of a file: a … z, aa, ab, ….
#[inline]
pub fn push_file_name(file: u16, text: &mut String) {
    if file >= 26 {
        push_file_name(file / 26 - 1, text);
    }
    text.push(char::from(b'a' + (file % 26) as u8));
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.push_name(&mut name);
        f.pad(&name)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = BoardError;

    #[inline]
    fn from_str(name: &str) -> Result<Self, BoardError> {
        if let [file @ b'a'..=b'z', rank @ b'1'..=b'9'] = *name.as_bytes() {
            return Ok(Self::new((file - b'a').into(), (rank - b'1').into()));
        }
        let name = name.trim();
        name.find(|c: char| c.is_ascii_digit())
            .and_then(|digits| Self::from_parts(&name[..digits], &name[digits..]))
            .ok_or_else(|| BoardError::CellName(name.to_owned()))
    }
}

/// A displacement: so many files to the right and ranks up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// Ranks up.
    pub ranks: i32,
    /// Files to the right.
    pub files: i32,
}

impl Step {
    /// The step `files` to the right and `ranks` up.
    pub const fn new(files: i32, ranks: i32) -> Self {
        Self { ranks, files }
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.files) * i64::from(other.files) + i64::from(self.ranks) * i64::from(other.ranks)
    }

    /// The signed area between two steps: positive if `other` turns anticlockwise from `self`.
    pub fn cross(self, other: Self) -> i64 {
        self.dot(Self::new(other.ranks, -other.files))
    }
}

impl Neg for Step {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.files, -self.ranks)
    }
}

impl Add for Step {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.files + other.files, self.ranks + other.ranks)
    }
}

impl Sub for Cell {
    type Output = Step;

    /// The step from `other` to `self` that crosses no edge of the board.
    fn sub(self, other: Self) -> Step {
        Step::new(
            i32::from(self.file()) - i32::from(other.file()),
            i32::from(self.rank()) - i32::from(other.rank()),
        )
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.files, self.ranks)
    }
}
