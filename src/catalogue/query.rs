//! Runs users' SQL, which can only read.

use std::io::Write;

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{ErrorCode, Statement};

use super::error::{At, Error};
use super::{Catalogue, sql};
use crate::table::{Format, Table, TableWriter, Value};
use crate::words::join;

const ONLY_READS: &str =
    "a query can only read: to add tables or views of your own, open the file with sqlite3";

/// Pragmas that only describe the file. Their argument, if any, is a name.
const DESCRIPTIONS: [&str; 8] = [
    "table_info",
    "table_xinfo",
    "table_list",
    "index_list",
    "index_info",
    "foreign_key_list",
    "integrity_check",
    "quick_check",
];
/// Pragmas that only read when they have no argument.
const SETTINGS: [&str; 5] = ["application_id", "user_version", "page_count", "page_size", "journal_mode"];

/// Pragmas that only affect this connection's memory.
const MEMORY: [&str; 1] = ["cache_size"];

/// A read-only connection still runs `ATTACH` and `VACUUM INTO`, which make files.
pub(super) fn authorise(context: AuthContext) -> Authorization {
    let among = |names: &[&str], name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let reads = match context.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Function { .. }
        | AuthAction::Recursive => true,
        AuthAction::Pragma { pragma_name, pragma_value } => {
            among(&DESCRIPTIONS, pragma_name)
                || among(&MEMORY, pragma_name)
                || (pragma_value.is_none() && among(&SETTINGS, pragma_name))
        }
        _ => false,
    };
    if reads { Authorization::Allow } else { Authorization::Deny }
}

impl Catalogue {
    /// The whole result of one SQL statement.
    pub fn table(&self, sql: &str) -> Result<Table, Error> {
        self.prepare(sql)?;
        sql::table(&self.connection, sql).map_err(|error| self.explain(sql, &error))
    }

    /// Writes the result of one SQL statement as its rows come, and returns how many there were.
    pub fn write_query(&self, sql: &str, format: Format, out: &mut dyn Write) -> Result<u64, Error> {
        let columns: Vec<String> = self.prepare(sql)?.column_names().map(String::from).collect();
        let mut writer = TableWriter::new(format, &columns, out);
        let rows = self.each_row(sql, |row| Ok(writer.row(row)?))?;
        writer.finish()?;
        Ok(rows)
    }

    /// Visits each row of the result of one SQL statement, and returns how many there were.
    pub fn each_row(
        &self,
        sql: &str,
        mut visit: impl FnMut(&[Value]) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let mut statement = self.prepare(sql)?;
        let (mut rows, mut count) = (statement.raw_query(), 0);
        while let Some(row) = rows.next().map_err(|error| self.explain(sql, &error))? {
            visit(&sql::values(row).collect::<Vec<_>>())?;
            count += 1;
        }
        Ok(count)
    }

    fn prepare(&self, sql: &str) -> Result<Statement<'_>, Error> {
        let statement = self.connection.prepare(sql).map_err(|error| self.explain(sql, &error))?;
        match (statement.column_count(), statement.parameter_count()) {
            _ if !statement.readonly() => Err(Error::Query(ONLY_READS.into())),
            (0, _) => Err(Error::Query("there is no query to run: give one SELECT statement".into())),
            (_, 1..) => Err(Error::Query(
                "the query has a parameter, which nothing fills: write the value into the SQL".into(),
            )),
            _ => Ok(statement),
        }
    }

    /// Words an error in `sql`, with the names that would have been right.
    fn explain(&self, sql: &str, error: &rusqlite::Error) -> Error {
        let (code, message) = match error {
            rusqlite::Error::MultipleStatement => {
                return Error::Query("give one SQL statement at a time".into());
            }
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
            other => (other.sqlite_error_code(), other.to_string()),
        };
        let names = |sql: &str| -> Result<Vec<String>, Error> {
            Ok(sql::table(&self.connection, sql)
                .at(&self.path)?
                .rows
                .iter()
                .map(|row| row[0].to_string())
                .collect())
        };
        let hint = || -> Result<String, Error> {
            let tables = names("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")?;
            if message.starts_with("no such table") {
                return Ok(format!("\nThe tables are: {}", join(tables, ", ")));
            }
            let words: Vec<&str> = sql
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty())
                .collect();
            let named = |table: &&String| words.iter().any(|word| word.eq_ignore_ascii_case(table));
            let columns = |table: &String| {
                let columns = names(&format!("SELECT name FROM pragma_table_info({})", quoted(table)))?;
                Ok(format!("\nThe columns of {table} are: {}", join(columns, ", ")))
            };
            tables
                .iter()
                .filter(|_| message.starts_with("no such column"))
                .filter(named)
                .map(columns)
                .collect()
        };
        match code {
            Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => {
                Error::Query(ONLY_READS.into())
            }
            None | Some(ErrorCode::Unknown | ErrorCode::TooBig | ErrorCode::TypeMismatch) => {
                Error::Query(format!("{message}{}", hint().unwrap_or_default()))
            }
            _ => Error::sqlite(&self.path, error),
        }
    }
}

/// Text as an SQL literal.
pub(super) fn quoted(text: impl std::fmt::Display) -> String {
    format!("'{}'", text.to_string().replace('\'', "''"))
}
