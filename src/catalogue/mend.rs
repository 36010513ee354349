//! Brings a catalogue's rows to what they should be, and writes only those that differ.
//!
//! Users may add columns to our tables. Their values belong to what a row is about, and not to its
//! number, so a row is never given to another tour: it is moved to its own tour's number. If a row
//! with such values has no place to go, nothing is changed.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Connection, Statement, params_from_iter};

use super::columns::{COLUMNS, column_of};
use super::compare::{self, Difference};
use super::contents::Contents;
use super::error::{At, Error};
use super::rows::{SmallTable, Totals};
use super::schema::Declaration;
use super::sql::{self, identifier};
use crate::progress::Progress;
use crate::table::Value;
use crate::words::join;

/// Writes the rows of one of our tables.
pub(super) struct Mender<'a> {
    connection: &'a Connection,
    path: &'a Path,
    table: &'static str,
    insert: Statement<'a>,
    update: Statement<'a>,
    /// The columns that users have added, and can write to.
    added: Vec<Declaration>,
}

impl<'a> Mender<'a> {
    /// For the table in which we have these `columns`.
    pub fn new(
        connection: &'a Connection,
        path: &'a Path,
        table: &'static str,
        columns: &[&str],
    ) -> Result<Self, Error> {
        let (names, places) = (columns.join(", "), join(columns.iter().map(|_| "?"), ", "));
        let mut added = Declaration::all(connection, table).at(path)?;
        added.retain(|column| {
            !column.is_generated && !columns.iter().any(|ours| ours.eq_ignore_ascii_case(&column.name))
        });
        // A table that a user has made again may say to replace rows that conflict.
        let insert = connection
            .prepare(&format!("INSERT OR ABORT INTO {table} ({names}) VALUES ({places})"))
            .at(path)?;
        let update = format!("UPDATE OR ABORT {table} SET ({names}) = ({places}) WHERE _rowid_ = ?");
        Ok(Self { connection, path, table, insert, update: connection.prepare(&update).at(path)?, added })
    }

    /// For the table `tours`.
    pub fn of_tours(connection: &'a Connection, path: &'a Path) -> Result<Self, Error> {
        Self::new(connection, path, "tours", &COLUMNS.map(|column| column.name))
    }

    #[inline]
    pub fn insert(&mut self, row: &[Value]) -> Result<(), Error> {
        let insert = &mut self.insert;
        (1..).zip(row).try_for_each(|(place, value)| insert.raw_bind_parameter(place, value)).at(self.path)?;
        insert.raw_execute().map(drop).at(self.path)
    }

    /// Gives our values to the row with this `rowid`, or to a new one if there is none.
    fn write(&mut self, rowid: i64, row: &[Value]) -> Result<(), Error> {
        match self
            .update
            .execute(params_from_iter(row.iter().chain([&Value::Integer(rowid)])))
            .at(self.path)?
        {
            0 => self.insert(row),
            _ => Ok(()),
        }
    }

    /// Deletes a row, unless it has a user's value. `which` says what row it is.
    fn delete(&self, rowid: i64, which: impl FnOnce() -> String) -> Result<(), Error> {
        let Self { connection, path, table, .. } = *self;
        for Declaration { name, default, .. } in &self.added {
            let (column, default) = (identifier(name), default.as_deref().unwrap_or("NULL"));
            let sql = format!(
                "SELECT 1 FROM {table} WHERE _rowid_ = ?1 AND {column} NOTNULL AND {column} IS NOT ({default})"
            );
            if connection.prepare_cached(&sql).and_then(|mut has_value| has_value.exists([rowid])).at(path)? {
                let cause = format!(
                    "the row of {table} {} does not belong there, and has a value in your column {name}",
                    which()
                );
                return Err(Error::WouldLose {
                    path: path.to_owned(),
                    cause,
                    advice: "copy what you need of that row, and delete it",
                });
            }
        }
        let mut delete =
            connection.prepare_cached(&format!("DELETE FROM {table} WHERE _rowid_ = ?1")).at(path)?;
        delete.execute([rowid]).map(drop).at(path)
    }
}

/// Mends one of the small tables.
pub(super) fn small_table(connection: &Connection, path: &Path, right: &SmallTable) -> Result<(), Error> {
    let SmallTable { name, table, key, .. } = right;
    let columns: Vec<&str> = table.columns.iter().map(String::as_str).collect();
    let mut mender = Mender::new(connection, path, name, &columns)?;
    let key_of = |row: &[Value]| join(key.iter().map(|&column| &row[column]), ", ");

    let mut stored: HashMap<String, Vec<(i64, Vec<Value>)>> = HashMap::new();
    for mut row in
        sql::table(connection, &format!("SELECT _rowid_, {} FROM {name}", columns.join(", "))).at(path)?.rows
    {
        let (rowid, row) = (compare::number(&row), row.split_off(1));
        stored.entry(key_of(&row)).or_default().push((rowid, row));
    }
    let claim = |row: &Vec<Value<'static>>| {
        let alike = stored.get_mut(&key_of(row)).filter(|alike| !alike.is_empty())?;
        Some(alike.remove(alike.iter().position(|(_, stored)| stored == row).unwrap_or(0)))
    };
    let claimed: Vec<_> = table.rows.iter().map(claim).collect();
    for (key, surplus) in stored.iter().filter(|_| !right.takes_users_rows) {
        surplus.iter().try_for_each(|(rowid, _)| mender.delete(*rowid, || format!("for {key}")))?;
    }
    table.rows.iter().zip(claimed).try_for_each(|(row, stored)| match stored {
        Some((_, stored)) if stored == *row => Ok(()),
        Some((rowid, _)) => mender.write(rowid, row),
        None => mender.insert(row),
    })
}

/// Mends the table `tours`.
pub(super) fn tours(
    connection: &Connection,
    path: &Path,
    contents: &Contents,
    progress: &dyn Progress,
) -> Result<Totals, Error> {
    let mut mender = Mender::of_tours(connection, path)?;
    // With required ends or moves, two rows may share an id.
    let marks = ["cells", "id"].map(column_of);
    let marks = &marks[..1 + usize::from(!contents.family.is_pinned())];
    let mut strays = Strays { marks, numbers: Vec::new(), by_mark: HashMap::new() };
    let mut wrong = Vec::new();
    let totals = compare::differences(connection, path, contents, progress, |difference| {
        wrong.extend(difference.right.map(|_| difference.number));
        strays.note(difference);
        Ok(())
    })?;
    refuse_references(connection, path, &strays.numbers)?;

    // Strays wait below every number that is in use.
    let floor = strays.numbers.first().map_or(0, |&least| least.min(0));
    let waiting_at = |stray: usize| floor.saturating_sub(stray as i64 + 1);
    let mut renumber =
        connection.prepare("UPDATE OR ABORT tours SET number = ?2 WHERE number = ?1").at(path)?;
    for (stray, &number) in strays.numbers.iter().enumerate() {
        renumber.execute([number, waiting_at(stray)]).at(path)?;
    }
    let mut is_waiting = vec![true; strays.numbers.len()];
    if !wrong.is_empty() {
        progress.begin("mending", contents.len() as u64);
        contents.each_row(progress, |row| {
            let number = compare::number(row);
            if wrong.binary_search(&number).is_err() {
                return Ok(());
            }
            let is_taken = strays.numbers.binary_search(&number).is_err()
                && connection
                    .prepare_cached("SELECT 1 FROM tours WHERE number = ?1")
                    .and_then(|mut find| find.exists([number]))
                    .at(path)?;
            let stray =
                strays.about(row).filter(|_| !is_taken).find(|&stray| std::mem::take(&mut is_waiting[stray]));
            mender.write(stray.map_or(number, waiting_at), row)
        })?;
    }
    for (stray, number) in strays.numbers.iter().enumerate().filter(|&(stray, _)| is_waiting[stray]) {
        mender.delete(waiting_at(stray), || format!("with the number {number}"))?;
    }
    Ok(totals)
}

/// The stored rows of `tours` that are not at their tour's number.
struct Strays<'a> {
    /// The columns that tell which tour a row is about.
    marks: &'a [usize],
    /// In order.
    numbers: Vec<i64>,
    /// The place in `numbers` of a row with each mark, by its hash.
    by_mark: HashMap<blake3::Hash, usize>,
}

impl Strays<'_> {
    fn note(&mut self, Difference { number, stored, right }: Difference) {
        let Some(stored) = stored else { return };
        // A row whose marks are blank has only its number to go by.
        let is_blank = self.marks.iter().all(|&mark| stored[mark].to_string().is_empty());
        if !right.is_some_and(|right| is_blank || self.marks.iter().any(|&mark| stored[mark] == right[mark]))
        {
            self.by_mark.extend(self.marks.iter().map(|&mark| (hash(&stored[mark]), self.numbers.len())));
            self.numbers.push(number);
        }
    }

    /// Those that are about the tour of `row`.
    fn about(&self, row: &[Value]) -> impl Iterator<Item = usize> {
        self.marks.iter().filter_map(|&mark| self.by_mark.get(&hash(&row[mark])).copied())
    }
}

fn hash(mark: &Value) -> blake3::Hash {
    blake3::hash(mark.as_text().unwrap_or_default().as_bytes())
}

/// Fails if a user's table refers to any of `numbers`, which are about to mean other tours. Nothing
/// tells whether it means the tour that has such a number, or the one that should.
fn refuse_references(connection: &Connection, path: &Path, numbers: &[i64]) -> Result<(), Error> {
    if numbers.is_empty() {
        return Ok(());
    }
    let keys = "SELECT s.name, k.`from` FROM sqlite_schema AS s, pragma_foreign_key_list(s.name) AS k \
                WHERE s.type = 'table' AND lower(k.`table`) = 'tours' AND lower(coalesce(k.`to`, 'number')) = 'number'";
    for key in sql::table(connection, keys).at(path)?.rows {
        let [table, column] = [0, 1].map(|place| identifier(&key[place].to_string()));
        let used = sql::table(connection, &format!("SELECT DISTINCT CAST({column} AS INTEGER) FROM {table}"))
            .at(path)?
            .rows;
        if let Some(number) =
            used.iter().map(|row| compare::number(row)).find(|number| numbers.binary_search(number).is_ok())
        {
            return Err(Error::WouldLose {
                path: path.to_owned(),
                cause: format!(
                    "your table {} refers to tour {number}, which would get another number",
                    key[0]
                ),
                advice: "copy that table to one that has each tour's id in place of its number, and drop it",
            });
        }
    }
    Ok(())
}
