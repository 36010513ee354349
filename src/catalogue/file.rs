//! Opens a catalogue's file, and tells its format.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, ffi};

use super::error::{At, Error};
use super::functions;
use super::schema::{self, APPLICATION_ID, FORMAT};

/// How long to wait for another program's lock.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    // An absolute path is never taken for a URI or for ":memory:".
    let file = std::path::absolute(path).map_err(|_| Error::NotACatalogue(path.to_owned()))?;
    let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).at(path)?;
    connection.busy_timeout(PATIENCE).at(path)?;
    // Mending a row must not cascade into users' tables.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false).at(path)?;
    functions::add(&connection).at(path)?;
    Ok(connection)
}

/// A read-only connection, in a transaction so that it sees one state of the file throughout, and
/// the file's format; or `None` if nothing has been stored at `path`.
pub(super) fn read(path: &Path) -> Result<Option<(Connection, u32)>, Error> {
    match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        // SQLite takes a file of one byte for an empty one.
        Ok(file) if !file.is_file() || file.len() == 1 => return Err(Error::NotACatalogue(path.to_owned())),
        _ => {}
    }
    let touch = |connection: &Connection| connection.query_row("PRAGMA schema_version", [], |_| Ok(()));
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.execute_batch("BEGIN").at(path)?;
    let needs_rollback = |error: &ffi::Error| error.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK;
    match touch(&connection) {
        // Only a writer can roll back the journal of one that was killed.
        Err(error) if error.sqlite_error().is_some_and(needs_rollback) => {
            touch(&connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?).at(path)?;
        }
        other => other.at(path)?,
    }
    let format = format(&connection, path)?;
    Ok((format > 0).then_some((connection, format)))
}

/// The file's format, which is 0 if it is an empty database.
pub(super) fn format(connection: &Connection, path: &Path) -> Result<u32, Error> {
    let number = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).at(path);
    match (number("PRAGMA application_id")? as u32, number("PRAGMA user_version")? as u32) {
        (APPLICATION_ID, format @ 1..=FORMAT) => Ok(format),
        (APPLICATION_ID, format @ 1..) => Err(Error::Newer { path: path.to_owned(), format }),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        (0 | APPLICATION_ID, _)
            if number("SELECT count(digest || program_version) FROM catalogue").is_ok() =>
        {
            let format = schema::nearest_format(connection).at(path)?;
            Err(Error::Unmarked { path: path.to_owned(), mend: schema::mark(format) })
        }
        _ => Err(Error::NotACatalogue(path.to_owned())),
    }
}
