//! Reads the stored rows of `tours` beside those that should be there.

use std::cmp::Ordering;
use std::path::Path;

use rusqlite::{Connection, Row};

use super::contents::Contents;
use super::error::{At, Error};
use super::rows::Totals;
use super::{columns, sql};
use crate::progress::Progress;
use crate::table::Value;

/// The stored row and the right row with one number. At least one is there, and they differ.
#[derive(Clone, Copy)]
pub(super) struct Difference<'a> {
    pub number: i64,
    pub stored: Option<&'a [Value<'a>]>,
    pub right: Option<&'a [Value<'a>]>,
}

/// Visits the differences in the order of their numbers.
pub(super) fn differences(
    connection: &Connection,
    path: &Path,
    contents: &Contents,
    progress: &dyn Progress,
    mut visit: impl FnMut(Difference) -> Result<(), Error>,
) -> Result<Totals, Error> {
    progress.begin("comparing", contents.len() as u64);
    let mut statement =
        connection.prepare(&format!("SELECT {} FROM tours ORDER BY number", columns::names())).at(path)?;
    let mut rows = statement.query([]).at(path)?;
    let owned = |row: &Row| Vec::from_iter(sql::values(row).map(Value::into_owned));
    // A stored row that has been read, but whose number has not been reached.
    let mut ahead: Option<Vec<Value>> = None;
    let totals = contents.each_row(progress, |right| {
        loop {
            if ahead.is_none() {
                match rows.next().at(path)? {
                    Some(row) if sql::values(row).zip(right).all(|(stored, right)| stored == *right) => {
                        return Ok(());
                    }
                    row => ahead = row.map(owned),
                }
            }
            let order = ahead.as_ref().map_or(Ordering::Greater, |stored| number(stored).cmp(&number(right)));
            match ahead.take_if(|_| order.is_le()) {
                Some(stored) if order.is_lt() => visit(extra(&stored))?,
                Some(stored) if stored == right => return Ok(()),
                stored => {
                    return visit(Difference {
                        number: number(right),
                        stored: stored.as_deref(),
                        right: Some(right),
                    });
                }
            }
        }
    })?;
    ahead.map_or(Ok(()), |stored| visit(extra(&stored)))?;
    while let Some(row) = rows.next().at(path)? {
        visit(extra(&owned(row)))?;
    }
    Ok(totals)
}

fn extra<'a>(stored: &'a [Value<'a>]) -> Difference<'a> {
    Difference { number: number(stored), stored: Some(stored), right: None }
}

/// The number of a row. It is the table's key, so SQLite holds it to be an integer.
pub(super) fn number(row: &[Value]) -> i64 {
    if let Value::Integer(number) = row[0] { number } else { 0 }
}
