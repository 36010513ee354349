//! The file format: recognising it, migrating it, and restoring what a user has dropped.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, ffi};

use super::error::{At, Error};

/// "Tour" in ASCII, in the file's header.
const APPLICATION_ID: u32 = 0x546f_7572;

/// Migration `n` takes a file from format `n` to the next. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/001_catalogue.sql")];

/// The format that this version writes.
pub const FORMAT: u32 = MIGRATIONS.len() as u32;

/// How long to wait for another program's lock.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    // An absolute path is never taken for a URI or for ":memory:".
    let file = std::path::absolute(path).map_err(|_| Error::NotACatalogue(path.to_owned()))?;
    let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).at(path)?;
    connection.busy_timeout(PATIENCE).at(path)?;
    // A mistyped "column" must not pass for a string, and replacing a row must not cascade.
    for option in [DbConfig::SQLITE_DBCONFIG_DQS_DML, DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY] {
        connection.set_db_config(option, false).at(path)?;
    }
    Ok(connection)
}

/// A read-only connection, in a transaction so that it sees one state of the file throughout; or
/// `None` if nothing has been stored at `path`.
pub(super) fn read(path: &Path) -> Result<Option<Connection>, Error> {
    match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        // SQLite takes a file of one byte for an empty one.
        Ok(file) if !file.is_file() || file.len() == 1 => return Err(Error::NotACatalogue(path.to_owned())),
        _ => {}
    }
    let touch = |connection: &Connection| connection.query_row("PRAGMA schema_version", [], |_| Ok(()));
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.execute_batch("BEGIN").at(path)?;
    match touch(&connection) {
        // Only a writer can roll back the journal of one that was killed.
        Err(error)
            if error
                .sqlite_error()
                .is_some_and(|error| error.extended_code == ffi::SQLITE_READONLY_ROLLBACK) =>
        {
            touch(&connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?).at(path)?;
        }
        other => other.at(path)?,
    }
    Ok((format(&connection, path)? > 0).then_some(connection))
}

/// The file's format, which is 0 if it is an empty database.
pub(super) fn format(connection: &Connection, path: &Path) -> Result<u32, Error> {
    let number = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).at(path);
    match (number("PRAGMA application_id")? as u32, number("PRAGMA user_version")? as u32) {
        (APPLICATION_ID, format @ 1..=FORMAT) => Ok(format),
        (APPLICATION_ID, format @ 1..) => Err(Error::Newer { path: path.to_owned(), format }),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(Error::NotACatalogue(path.to_owned())),
    }
}

/// Brings a file from format `from` to [`FORMAT`], within the caller's transaction.
pub(super) fn migrate(connection: &Connection, from: u32) -> rusqlite::Result<()> {
    for (format, sql) in (1u32..).zip(MIGRATIONS).skip(from as usize) {
        connection.execute_batch(sql)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", format)?;
    }
    Ok(())
}

/// A table, view or index of the format.
pub(super) struct Object {
    pub sort: String,
    pub name: String,
    sql: String,
    /// Whether the file has it, in another form.
    pub is_there: bool,
}

/// The format's objects that the file lacks; and its views and indexes that differ. A table may
/// differ, since users may add columns.
pub(super) fn departures(connection: &Connection) -> rusqlite::Result<Vec<Object>> {
    let reference = Connection::open_in_memory()?;
    migrate(&reference, 0)?;
    let mut objects = reference.prepare("SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL")?;
    let mut departures = Vec::new();
    for object in objects.query_map([], |row| <(String, String, String)>::try_from(row))? {
        let (sort, name, sql) = object?;
        let lookup = "SELECT sql FROM sqlite_schema WHERE type = ?1 AND name = ?2";
        let stored: Option<String> =
            connection.query_row(lookup, [&sort, &name], |row| row.get(0)).optional()?;
        if stored.as_ref().is_none_or(|stored| sort != "table" && *stored != sql) {
            departures.push(Object { sort, name, sql, is_there: stored.is_some() });
        }
    }
    Ok(departures)
}

impl Object {
    pub fn restore(&self, connection: &Connection) -> rusqlite::Result<()> {
        connection.execute_batch(&format!("DROP {} IF EXISTS {}; {}", self.sort, self.name, self.sql))
    }
}
