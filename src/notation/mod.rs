//! Tours as people write them.
//!
//! The reader keeps one rule: *every number and cell in the text belongs to a tour that is reported, a
//! fault that is reported, or a label or title that has been recognised.* A text is cut into
//! [passages](Passage), and nothing is lost between them. The lines of a passage are titles or data.
//! A notation makes a [`Reading`] only if it accounts for all the data, and otherwise the passage is
//! cut again, or is a fault.

mod cuts;
mod flat;
mod grids;
mod lines;
mod lists;
mod margins;
mod markup;
mod matrix;
mod moves;
mod numbering;
mod passage;
mod reader;
mod reading;
mod rows;
mod tokens;
mod trial;
mod unfinished;
mod writer;

pub use cuts::Passage;
pub use markup::without_markup;
pub use passage::Found;
pub use reader::Reader;
pub use reading::{Expectation, Misreading, Notation, Reading};
pub use unfinished::Unfinished;
pub use writer::{grid, numbered_board};
