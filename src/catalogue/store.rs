//! Writes a catalogue in one transaction of SQLite's.
//!
//! The file is changed in place, never replaced. So SQLite's journal and locks cover a kill, a full
//! disk and a second writer, and whatever users have added is simply left alone. Rows that are
//! already right are not written, so a rebuild usually changes nothing at all.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, TransactionBehavior, params_from_iter};

use super::columns::{self, COLUMNS};
use super::contents::Contents;
use super::error::{At, Error};
use super::{Record, record, schema, sql};
use crate::enumerate::Shard;
use crate::family::Family;
use crate::progress::Progress;
use crate::table::Table;
use crate::words::join;

/// Refuses a file that [`store`] would refuse, before any work is done for it.
pub(super) fn check_destination(path: &Path, family: &Family, shard: Shard) -> Result<(), Error> {
    match schema::read(path)? {
        Some(connection) => check_holder(&connection, path, family, shard),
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
    shard: Shard,
    methods: String,
    progress: &dyn Progress,
) -> Result<Record, Error> {
    let mut connection =
        schema::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // Large pages make fewer writes, and the threads sort the index.
    let threads = rayon::current_num_threads();
    connection
        .execute_batch(&format!(
            "PRAGMA page_size = 16384; PRAGMA cache_size = -4096; PRAGMA threads = {threads}"
        ))
        .at(path)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).at(path)?;
    let _undoable = progress.undoable();
    let format = schema::format(&transaction, path)?;
    if format > 0 {
        check_holder(&transaction, path, &contents.family, shard)?;
    }
    schema::migrate(&transaction, format).at(path)?;
    if format == 0 {
        // An index is far quicker to make after the rows than to keep up with them.
        transaction.execute_batch("DROP INDEX tours_by_id").at(path)?;
    }
    let (tables, others): (Vec<_>, Vec<_>) =
        schema::departures(&transaction).at(path)?.into_iter().partition(|object| object.sort == "table");
    tables.iter().try_for_each(|table| table.restore(&transaction)).at(path)?;

    progress.begin("storing", contents.len() as u64);
    let mut insert = transaction.prepare(&insertion(format > 0)).at(path)?;
    let totals = contents.each_row(shard, progress, |row| {
        (1..).zip(row).try_for_each(|(place, value)| insert.raw_bind_parameter(place, value)).at(path)?;
        insert.raw_execute().map(drop).at(path)
    })?;
    drop(insert);
    transaction
        .execute("DELETE FROM tours WHERE number < 1 OR number > ?1", [contents.len() as i64])
        .at(path)?;

    let record = totals.record(&contents.family, shard, methods);
    for (name, table) in contents.other_tables(&totals).into_iter().chain([("catalogue", record.to_table())])
    {
        replace(&transaction, name, &table).at(path)?;
    }
    progress.begin("indexing", 0);
    others.iter().try_for_each(|object| object.restore(&transaction)).at(path)?;
    if progress.interrupted() {
        return Err(Error::Interrupted);
    }
    transaction.commit().at(path)?;
    Ok(record)
}

/// Over existing rows it updates just our columns, so that any the user has added keep their values.
fn insertion(over_existing: bool) -> String {
    let (names, places) = (columns::names(), join(COLUMNS.iter().map(|_| "?"), ", "));
    let new = join(COLUMNS.iter().map(|column| format!("excluded.{}", column.name)), ", ");
    let update =
        format!("ON CONFLICT (number) DO UPDATE SET ({names}) = ({new}) WHERE ({names}) IS NOT ({new})");
    format!("INSERT INTO tours ({names}) VALUES ({places}) {}", if over_existing { &update } else { "" })
}

/// The stored rows of a small table, in the columns that `like` has.
pub(super) fn stored(connection: &Connection, name: &str, like: &Table) -> rusqlite::Result<Table> {
    sql::table(connection, &format!("SELECT {} FROM {name} ORDER BY rowid", join(&like.columns, ", ")))
}

fn replace(connection: &Connection, name: &str, table: &Table) -> rusqlite::Result<()> {
    let stored = stored(connection, name, table)?;
    let (names, places) = (join(&table.columns, ", "), join(table.columns.iter().map(|_| "?"), ", "));
    let mut update = connection
        .prepare(&format!("UPDATE OR REPLACE {name} SET ({names}) = ({places}) WHERE rowid = ?"))?;
    let mut insert = connection
        .prepare(&format!("INSERT OR REPLACE INTO {name} ({names}, rowid) VALUES ({places}, ?)"))?;
    if stored != *table {
        connection.execute(
            &format!("DELETE FROM {name} WHERE rowid NOT BETWEEN 1 AND ?"),
            [table.rows.len() as i64],
        )?;
        for (rowid, row) in (1u64..).zip(&table.rows) {
            let rowid = rowid.into();
            let values = || params_from_iter(row.iter().chain([&rowid]));
            if update.execute(values())? == 0 {
                insert.execute(values())?;
            }
        }
    }
    Ok(())
}
