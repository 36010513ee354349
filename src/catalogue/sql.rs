//! Between SQLite's values and a table's.

use std::fmt::Write;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, Row, ToSql};

use crate::table::{Table, Value};
use crate::words::join;

impl<'a> From<ValueRef<'a>> for Value<'a> {
    /// A blob becomes its SQL literal.
    #[inline]
    fn from(value: ValueRef<'a>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(integer) => Self::Integer(integer),
            ValueRef::Real(real) => Self::Real(real),
            // The strict check is several times quicker.
            ValueRef::Text(text) => {
                Self::Text(str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Into::into))
            }
            ValueRef::Blob(bytes) => {
                let mut literal = String::from("x'");
                bytes.iter().for_each(|byte| _ = write!(literal, "{byte:02x}"));
                (literal + "'").into()
            }
        }
    }
}

impl ToSql for Value<'_> {
    #[inline]
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => parameter.assign_null(),
            Self::Integer(integer) => parameter.assign_int(*integer),
            Self::Big(big) => parameter.assign_transient_text(big.to_string()),
            Self::Real(real) => parameter.assign_real(*real),
            Self::Text(text) => parameter.assign_transient_text(text),
        }
    }
}

/// The values of a row.
#[inline]
pub(super) fn values<'a>(row: &'a Row) -> impl Iterator<Item = Value<'a>> {
    (0..row.as_ref().column_count()).map(|column| row.get_ref_unwrap(column).into())
}

/// The whole result of a query.
pub(super) fn table(connection: &Connection, sql: &str) -> rusqlite::Result<Table> {
    let mut statement = connection.prepare(sql)?;
    let columns = statement.column_names().map(String::from).collect();
    let rows = statement.query_map([], |row| Ok(values(row).map(Value::into_owned).collect()))?;
    Ok(Table { columns, rows: rows.collect::<Result<_, _>>()? })
}

/// The stored rows of a small table, in the columns that `like` has.
pub(super) fn stored(connection: &Connection, name: &str, like: &Table) -> rusqlite::Result<Table> {
    table(connection, &format!("SELECT {} FROM {name} ORDER BY rowid", join(&like.columns, ", ")))
}

/// Text as an SQL literal.
pub(super) fn quoted(text: impl std::fmt::Display) -> String {
    format!("'{}'", text.to_string().replace('\'', "''"))
}

/// A name in SQL. Unlike one in double quotes, it is never taken for a string.
pub fn identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}
