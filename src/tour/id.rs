//! Permanent labels. `docs/schema.md` specifies them, and no release may change them.

use std::fmt;

use crate::family::Family;
use crate::words::join;

/// `t` and then the first 80 bits of a BLAKE3 hash, in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 21]);

impl Id {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is made from text")
    }
}

impl TryFrom<&str> for Id {
    type Error = std::array::TryFromSliceError;

    /// Any text of an id's length passes.
    fn try_from(text: &str) -> Result<Self, Self::Error> {
        text.as_bytes().try_into().map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Makes the ids of one board, piece and kind.
#[derive(Clone, Debug)]
pub struct IdScheme(blake3::Hasher);

impl IdScheme {
    /// The scheme for a family. Required ends, symmetry and pattern play no part.
    pub fn new(family: &Family) -> Self {
        let board = family.board();
        let (size, holes, wrap) = (board.size(), join(board.holes(), ","), board.wrap());
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!("{size};{holes};{wrap};{};{};", family.piece().figures(), family.kind()).as_bytes(),
        );
        Self(hasher)
    }

    /// The id of the tour whose canonical form, under the board's full group, prints as `cells`.
    pub fn id(&self, cells: &str) -> Id {
        let mut id = [b't'; 21];
        id[1..]
            .copy_from_slice(&self.0.clone().update(cells.as_bytes()).finalize().to_hex().as_bytes()[..20]);
        Id(id)
    }
}
