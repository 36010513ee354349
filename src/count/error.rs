//! Why something was not counted.

use std::path::PathBuf;

use super::By;
use crate::enumerate::{Search, TooManyCells};
use crate::search::Backtrack;
use crate::sweep::Overrun;
use crate::words::{bytes, duration, roughly};

/// Why a family was not counted. Where an error has a `job`, that says what was to be done, as in
/// "counting the closed tours of…".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum CountError {
    #[error("{job} is beyond reach in {} of memory: a sweep needs {}", bytes(*allowed as f64), needed.map_or("more".into(), |needed| format!("at least {}", bytes(needed))))]
    Memory { job: String, needed: Option<f64>, allowed: u64 },
    #[error(
        "{job} is beyond reach: a sweep would take about {}, and {} of disk for what does not fit in {} of memory, but {} has {} free",
        duration(*seconds), bytes(*needed), bytes(*memory as f64), folder.display(), bytes(*free as f64)
    )]
    Disk { job: String, seconds: f64, needed: f64, memory: u64, folder: PathBuf, free: u64 },
    #[error("{job} is beyond reach: a sweep would take about {}", duration(*seconds))]
    SlowSweep { job: String, seconds: f64 },
    #[error("{0}; a search needs little memory, but would take hours")]
    SlowSearch(Box<Self>),
    #[error("{0} is beyond reach: the frontier of a sweep would be too wide")]
    TooWide(String),
    #[error("{job} is beyond reach: a search would examine about {} partial tours", roughly(*nodes))]
    TooLong { job: String, nodes: f64 },
    #[error("cannot use the scratch folder {0}")]
    Scratch(String),
    #[error("these tours can only be counted by a search, which takes up to {} cells", Search::MAX_CELLS)]
    TooManyCells(TooManyCells),
    #[error(
        "the search takes graphs of up to {} vertices and {} edges",
        Backtrack::MAX_VERTICES,
        Backtrack::MAX_EDGES
    )]
    GraphTooLarge,
    #[error("the distinct tours need the symmetric ones: {0}")]
    Distinct(Box<Self>),
    #[error("a sweep cannot require this symmetry or pattern here")]
    SweepCannotRequire,
    #[error("only knight's tours of a flat board with both sides even have {0}")]
    NoNets(By),
    #[error("a census by start needs open tours with no required start")]
    NoStarts,
}

// `#[from]` would make it the source, and its advice to use `count` would be printed too.
impl From<TooManyCells> for CountError {
    fn from(error: TooManyCells) -> Self {
        Self::TooManyCells(error)
    }
}

impl CountError {
    pub(super) fn from_overrun(overrun: Overrun, job: String, allowed: u64) -> Self {
        match overrun {
            Overrun::Memory => Self::Memory { job, needed: None, allowed },
            Overrun::Width => Self::TooWide(job),
            Overrun::Scratch(cause) => Self::Scratch(cause),
        }
    }
}
