//! What can go wrong with a catalogue.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::count::CountError;
use crate::enumerate::{Shard, TooManyCells};
use crate::family::Family;
use crate::words::{bytes, roughly};

/// Why a catalogue could not be built or read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("there is no catalogue at {0}")]
    Missing(PathBuf),
    #[error("{0} is not a tourcat catalogue, and has been left as it is")]
    NotACatalogue(PathBuf),
    /// `mend` is SQL that gives it the mark again.
    #[error(
        "{path} has a catalogue's tables but not its mark, as after a restore from a dump, and has been left as it is"
    )]
    Unmarked { path: PathBuf, mend: String },
    #[error(
        "{path} has format {format}, from a newer tourcat, and has been left as it is: upgrade tourcat to read it"
    )]
    Newer { path: PathBuf, format: u32 },
    #[error("{path} holds {held}, not {wanted}, and has been left as it is")]
    OtherFamily { path: PathBuf, held: String, wanted: String },
    /// Building this shard of this family mends it.
    #[error("{path} has been altered ({cause})")]
    Altered { path: PathBuf, cause: String, family: Box<Family>, shard: Shard },
    /// No build mends it.
    #[error("{path} is damaged ({cause}): move the file away, and build the catalogue again")]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "something that has been added to {path} is in the way ({cause}), and the file is as it was: \
         drop or rename that, or build into another file"
    )]
    Hindered { path: PathBuf, cause: String },
    #[error("{path} is as it was, because {cause}: {advice}")]
    WouldLose { path: PathBuf, cause: String, advice: &'static str },
    #[error(
        "{0} is locked by another program, and is unchanged: try again when that has finished or closed it"
    )]
    Locked(PathBuf),
    #[error("cannot use {path} ({cause}): {advice}")]
    Storage { path: PathBuf, cause: String, advice: &'static str },
    #[error("interrupted: the catalogue is as it was")]
    Interrupted,
    #[error(
        "the {family} are too many to store: about {} distinct tours would take {} of {resource}, and {} is free",
        roughly(*tours), bytes(*needed), bytes(*free as f64)
    )]
    TooBig { family: String, tours: f64, resource: &'static str, needed: f64, free: u64 },
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error(transparent)]
    Count(#[from] CountError),
    #[error("the {0} method is only for the whole of the closed knight's tours of 6x6")]
    MethodNeedsJelliss(&'static str),
    #[error("nothing was stored, because the methods disagree: {0}")]
    Disagreement(String),
    #[error("cannot merge: {0}")]
    Parts(String),
    #[error("cannot merge: {0}")]
    PartsMissing(String),
    #[error("a site holds at most {most} tours, and {chosen} are chosen")]
    TooManyForSite { chosen: u64, most: u64 },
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
        let (path, (code, cause)) = (path.to_owned(), code_and_message(error));
        let advice = match code {
            Some(ErrorCode::NotADatabase) => return Self::NotACatalogue(path),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => return Self::Locked(path),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                "see that its disk, and that of TMPDIR, has room; no change has been made"
            }
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                "see that its folder exists, and that you may write to the folder and the file"
            }
            Some(ErrorCode::OutOfMemory) => "more memory is needed",
            Some(ErrorCode::Unknown | ErrorCode::ConstraintViolation) => {
                return Self::Hindered { path, cause };
            }
            _ => return Self::Damaged { path, cause },
        };
        Self::Storage { path, cause, advice }
    }
}

/// SQLite's code for an error, if it is SQLite's, and its message without the statement.
pub(super) fn code_and_message(error: &rusqlite::Error) -> (Option<ErrorCode>, String) {
    match error {
        rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
        other => (other.sqlite_error_code(), other.to_string()),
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
