//! Runs users' SQL, which can only read.

use std::io::Write;

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{ErrorCode, Statement};

use super::Catalogue;
use super::error::{At, Error, code_and_message};
use super::sql::{self, identifier, quoted};
use crate::table::{Format, Table, TableWriter, Value};
use crate::words::join;

const ONLY_READS: &str =
    "a query can only read: to add tables or views of your own, open the file with sqlite3";

/// The pragmas that may have an argument: a name to describe, or the size of this connection's cache.
/// Any other argument is a setting.
const HARMLESS_ARGUMENTS: [&str; 11] = [
    "table_info",
    "table_xinfo",
    "table_list",
    "index_list",
    "index_info",
    "index_xinfo",
    "foreign_key_list",
    "foreign_key_check",
    "integrity_check",
    "quick_check",
    "cache_size",
];

/// Bars what a read-only connection would still do: make files by `ATTACH` or `VACUUM INTO`, write
/// temporary tables, change settings, and end our transaction. Writes to the catalogue are left for
/// the connection to refuse, since an R-tree prepares some even to be read.
pub(super) fn authorise(context: AuthContext) -> Authorization {
    let is_barred = match context.action {
        AuthAction::Attach { .. } | AuthAction::Detach { .. } => true,
        AuthAction::Transaction { .. } | AuthAction::Savepoint { .. } => true,
        AuthAction::Insert { .. } => context.database_name == Some("temp"),
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) } => {
            !HARMLESS_ARGUMENTS.iter().any(|known| known.eq_ignore_ascii_case(pragma_name))
        }
        _ => false,
    };
    if is_barred { Authorization::Deny } else { Authorization::Allow }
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
        let prepare = |text: &str| self.connection.prepare(text).map_err(|error| self.explain(sql, &error));
        // SQLite takes a mistyped "column" for a string. That cannot be turned off for the query
        // alone, and users' views may rely on it.
        if sql.contains('"') {
            prepare(&with_strict_names(sql))?;
        }
        let statement = prepare(sql)?;
        match (statement.column_count(), statement.parameter_count()) {
            (0, _) if !statement.readonly() => Err(Error::Query(ONLY_READS.into())),
            (0, _) => Err(Error::Query("there is no query to run: give one SELECT statement".into())),
            (_, 1..) => Err(Error::Query(
                "the query has a parameter, which nothing fills: write the value into the SQL".into(),
            )),
            _ => Ok(statement),
        }
    }

    /// Words an error in `sql`, with the names that would have been right.
    fn explain(&self, sql: &str, error: &rusqlite::Error) -> Error {
        if matches!(error, rusqlite::Error::MultipleStatement) {
            return Error::Query("give one SQL statement at a time".into());
        }
        let (code, message) = code_and_message(error);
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

/// The statement with each name that is in double quotes written as an [`identifier`].
fn with_strict_names(mut sql: &str) -> String {
    const BRACKETS: [[&str; 2]; 6] =
        [["\"", "\""], ["'", "'"], ["`", "`"], ["[", "]"], ["--", "\n"], ["/*", "*/"]];
    let mut strict = String::new();
    while let Some(first) = sql.chars().next() {
        let bracketed = BRACKETS.iter().find_map(|[open, close]| {
            Some(
                sql.strip_prefix(open)?
                    .find(close)
                    .map_or(sql.len(), |inside| open.len() + inside + close.len()),
            )
        });
        let mut end = bracketed.unwrap_or(first.len_utf8());
        // A quote within a name is doubled.
        while let Some(more) =
            sql[end..].strip_prefix('"').filter(|_| first == '"').and_then(|rest| rest.find('"'))
        {
            end += more + 2;
        }
        let (piece, rest) = sql.split_at(end);
        match piece.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
            Some(name) => strict += &identifier(&name.replace("\"\"", "\"")),
            None => strict += piece,
        }
        sql = rest;
    }
    strict
}
