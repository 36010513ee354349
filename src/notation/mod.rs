//! Tours as people write them.
//!
//! Text is cut into [passages](Passage), and each into tokens. Those are tried as lists and as grids
//! until a [`Reading`] is a tour.

mod blanks;
mod flat;
mod grids;
mod lists;
mod markup;
mod matrix;
mod numbering;
mod passage;
mod reader;
mod reading;
mod tokens;
mod writer;

pub use grids::UnevenRow;
pub use markup::without_markup;
pub use passage::{Found, Passage};
pub use reader::Reader;
pub use reading::{Expectation, Misreading, Notation, Reading};
pub use writer::{grid, numbered_board};

/// A title, a note or some labels may hold this many cells or numbers, beyond a row's worth.
const STRAYS: usize = 8;
