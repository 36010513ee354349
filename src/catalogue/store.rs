//! Writes a catalogue in one transaction of SQLite's.
//!
//! The file is changed in place, never replaced. So SQLite's journal and locks cover a kill, a full
//! disk and a second writer, and whatever users have added is simply left alone. Rows that are
//! already right are not written, so a rebuild usually changes nothing at all.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::contents::Contents;
use super::error::{At, Error};
use super::mend::{self, Mender};
use super::record::{self, Record};
use super::rows::Totals;
use super::{FORMAT, file, schema};
use crate::enumerate::Shard;
use crate::family::Family;
use crate::progress::Progress;

/// Refuses a file that [`store`] would refuse, before any work is done for it.
pub(super) fn check_destination(path: &Path, family: &Family, shard: Shard) -> Result<(), Error> {
    match file::read(path)? {
        Some((connection, _)) => check_holder(&connection, path, family, shard),
        None if std::path::absolute(path)?.parent().is_some_and(Path::is_dir) => Ok(()),
        None => Err(Error::Storage {
            path: path.to_owned(),
            cause: "its folder does not exist".into(),
            advice: "make the folder first",
        }),
    }
}

fn check_holder(connection: &Connection, path: &Path, family: &Family, shard: Shard) -> Result<(), Error> {
    match Record::read(connection, path)? {
        held if held.family == *family && held.shard == shard => Ok(()),
        held => Err(Error::OtherFamily {
            path: path.to_owned(),
            held: held.title(),
            wanted: record::title(family, shard),
        }),
    }
}

pub(super) fn store(
    path: &Path,
    contents: &Contents,
    methods: String,
    progress: &dyn Progress,
) -> Result<Record, Error> {
    let mut connection =
        file::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // Large pages make fewer writes, and the threads sort the index.
    let threads = rayon::current_num_threads();
    connection
        .execute_batch(&format!(
            "PRAGMA page_size = 16384; PRAGMA cache_size = -4096; PRAGMA threads = {threads}"
        ))
        .at(path)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).at(path)?;
    let _undoable = progress.undoable();
    let totals = match file::format(&transaction, path)? {
        0 => fill(&transaction, path, contents, progress)?,
        format => {
            check_holder(&transaction, path, &contents.family, contents.shard)?;
            schema::restore(&transaction, format).at(path)?;
            mend::tours(&transaction, path, contents, progress)?
        }
    };
    let record = totals.record(contents, methods);
    let tables = contents.small_tables(&totals, &record);
    tables.iter().try_for_each(|table| mend::small_table(&transaction, path, table))?;
    if progress.interrupted() {
        return Err(Error::Interrupted);
    }
    transaction.commit().at(path)?;
    Ok(record)
}

/// Makes the tables of an empty file, and fills `tours`.
fn fill(
    connection: &Connection,
    path: &Path,
    contents: &Contents,
    progress: &dyn Progress,
) -> Result<Totals, Error> {
    schema::migrate(connection, 0, FORMAT).at(path)?;
    // An index is far quicker to make after the rows than to keep up with them.
    let index = "SELECT sql FROM sqlite_schema WHERE name = 'tours_by_id'";
    let index: String = connection.query_row(index, [], |row| row.get(0)).at(path)?;
    connection.execute_batch("DROP INDEX tours_by_id").at(path)?;
    progress.begin("storing", contents.len() as u64);
    let mut mender = Mender::of_tours(connection, path)?;
    let totals = contents.each_row(progress, |row| mender.insert(row))?;
    progress.begin("indexing", 0);
    connection.execute_batch(&index).at(path)?;
    Ok(totals)
}
