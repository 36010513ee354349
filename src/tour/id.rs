//! Permanent labels. `docs/schema.md` specifies them, and no release may change them.

use std::fmt;

use super::Tour;
use crate::family::Family;
use crate::words::join;

/// `t` and then the first 80 bits of a BLAKE3 hash, in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 21]);

impl Id {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is ASCII")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Makes the ids of one board, piece and kind.
#[derive(Clone, Debug)]
pub struct IdScheme {
    /// The fields that all these ids share, and then the last tour's cells.
    text: String,
    shared: usize,
}

impl IdScheme {
    /// The scheme for a family. Required ends, symmetry and pattern play no part.
    pub fn new(family: &Family) -> Self {
        let board = family.board();
        let (size, holes, wrap) = (board.size(), join(board.holes(), ","), board.wrap());
        let text = format!("{size};{holes};{wrap};{};{};", family.piece().figures(), family.kind());
        Self { shared: text.len(), text }
    }

    /// The id of a tour that is in canonical form under the board's full group.
    pub fn id(&mut self, canonical: &Tour) -> Id {
        self.text.truncate(self.shared);
        canonical.push_text(&mut self.text);
        let mut id = [b't'; 21];
        id[1..].copy_from_slice(&blake3::hash(self.text.as_bytes()).to_hex().as_bytes()[..20]);
        Id(id)
    }
}
