//! What can go wrong with a catalogue.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::count::CountError;
use crate::enumerate::TooManyCells;
use crate::words::{bytes, roughly};

/// Why a catalogue could not be built or read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("there is no catalogue at {0}: `tourcat build` makes one, and --db names another")]
    Missing(PathBuf),
    #[error("{0} is not a tourcat catalogue, and has been left as it is: name another file with --db")]
    NotACatalogue(PathBuf),
    #[error(
        "{path} has format {format}, from a newer tourcat, and has been left as it is: upgrade tourcat to read it"
    )]
    Newer { path: PathBuf, format: u32 },
    #[error("{path} holds {held}, and has been left as it is: name another file with --db for {wanted}")]
    OtherFamily { path: PathBuf, held: String, wanted: String },
    #[error(
        "{path} is damaged ({cause}): `tourcat build` restores altered rows, and if it cannot, move the file away and build again"
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{0} is locked by another program, and is unchanged: try again when that has finished or closed it"
    )]
    Locked(PathBuf),
    #[error("cannot use {path} ({cause}): {advice}")]
    Storage { path: PathBuf, cause: String, advice: &'static str },
    #[error("interrupted: the catalogue is as it was")]
    Interrupted,
    #[error(
        "the {family} are too many to store: about {} distinct tours would take {} of {resource}, and {} is free. \
         Use `tourcat count` for totals, `tourcat enumerate` to stream them, or --symmetric or --shard for a part",
        roughly(*tours), bytes(*needed), bytes(*free as f64)
    )]
    TooBig { family: String, tours: f64, resource: &'static str, needed: f64, free: u64 },
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error(transparent)]
    Count(#[from] CountError),
    #[error("the {0} method is only for the whole of the closed knight's tours of 6x6: leave out --method")]
    MethodNeedsJelliss(&'static str),
    #[error("nothing was stored, because the methods disagree: {0}")]
    Disagreement(String),
    #[error(
        "{path} is a part made by tourcat {version}, and only that version knows which tours it should hold"
    )]
    OtherVersion { path: PathBuf, version: String },
    #[error("cannot merge: {0}")]
    Parts(String),
    /// A fault in the user's SQL or filter.
    #[error("{0}")]
    Query(String),
    #[error("{0}")]
    NoSuchTour(String),
    #[error(transparent)]
    Output(#[from] std::io::Error),
}

impl Error {
    /// Words an error of SQLite's about the file at `path`.
    pub(super) fn sqlite(path: &Path, error: &rusqlite::Error) -> Self {
        let (path, cause) = (path.to_owned(), error.to_string());
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return Self::NotACatalogue(path),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => return Self::Locked(path),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                "see that its disk, and that of TMPDIR, has room; no change has been made"
            }
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                "see that its folder exists, and that you may write to the folder and the file"
            }
            Some(ErrorCode::OutOfMemory) => "more memory is needed",
            _ => return Self::Damaged { path, cause },
        };
        Self::Storage { path, cause, advice }
    }
}

/// Attaches the catalogue's path to SQLite's errors.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for rusqlite::Result<T> {
    #[inline]
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| Error::sqlite(path, &error))
    }
}
