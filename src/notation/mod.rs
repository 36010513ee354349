//! Tours as people write them.

mod candidates;
mod grid;
mod passage;
mod reader;
mod tokens;

pub use grid::{grid, numbered_board};
pub use passage::{Found, Passage};
pub use reader::{Expectation, Misreading, Notation, Reader, Reading};
