//! A family's tours in one SQLite file: the pipeline that writes it, and the ways to read it.

mod build;
mod capacity;
mod columns;
mod compare;
mod contents;
mod digest;
mod error;
mod file;
mod filter;
mod functions;
mod intact;
mod label;
mod mend;
mod merge;
mod query;
mod record;
mod recorder;
mod rows;
mod schema;
mod sql;
mod store;
mod summary;
mod verify;

use std::path::{Path, PathBuf};

pub use build::{Build, Method};
pub(crate) use columns::column_of;
pub use columns::{COLUMNS, Column, Entry, SqlType, definitions};
use error::At;
pub use error::Error;
pub use filter::Filter;
pub use label::Label;
pub use merge::merge;
pub use record::Record;
use rusqlite::Connection;
pub use schema::FORMAT;
pub use sql::identifier;
pub use summary::{Summariser, Summary};
pub use verify::{Departure, Finding};

/// A catalogue, open for reading. It sees the file as it was when it was opened, and a rebuild
/// that has something to change waits until it is dropped.
#[derive(Debug)]
pub struct Catalogue {
    path: PathBuf,
    connection: Connection,
    format: u32,
    record: Record,
}

impl Catalogue {
    /// Opens the catalogue at `path`. It creates nothing.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut connection, format) = file::read(path)?.ok_or_else(|| Error::Missing(path.to_owned()))?;
        let record = Record::read(&connection, path)?;
        connection.authorizer(Some(query::authorise)).at(path)?;
        Ok(Self { path: path.to_owned(), connection, format, record })
    }

    /// What the catalogue says about itself.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
