//! Enumerate, count, catalogue, draw and construct knight's tours.
//!
//! Data flows one way: a [`Family`] is searched, its tours are put in canonical form and
//! classified, and a [`Catalogue`] stores them for queries, exports and reports.
//!
//! ```
//! use tourcat::catalogue::Build;
//! use tourcat::table::Format;
//! use tourcat::{Catalogue, Family};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("tours.sqlite");
//! let record = Build::new(Family::jelliss()).run(&path, &())?;
//! assert_eq!((record.tally.distinct, record.tally.diagrams), (1245, 9862));
//!
//! let census = Catalogue::open(&path)?.table("SELECT slants, count(*) AS tours FROM tours GROUP BY 1")?;
//! assert_eq!(census.render(Format::Csv), "slants,tours\n4,70\n6,304\n8,537\n10,288\n12,46\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each group uses only the groups above it.
pub mod machine;
#[doc(hidden)]
pub mod ordered;
pub mod progress;
mod random;
#[doc(hidden)]
pub mod words;

mod graph;

mod search;
mod sweep;

pub mod board;

pub mod family;

pub mod tour;

pub mod classify;
pub mod notation;

pub mod enumerate;

pub mod construct;
pub mod count;

pub mod network;
pub mod published;
pub mod table;

pub mod draw;

pub mod catalogue;

pub mod output;

pub mod check;
pub mod export;
pub mod identify;

pub mod report;
pub mod site;

pub use catalogue::Catalogue;
pub use enumerate::Search;
pub use family::{Family, Kind};
pub use tour::Tour;

/// The version of this program.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
