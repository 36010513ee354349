//! The tables, views and indexes of each format, and how a file is brought back to them.

use rusqlite::{Connection, OptionalExtension};

use super::sql::identifier;
use crate::words::join;

/// "Tour" in ASCII, in the file's header.
pub(super) const APPLICATION_ID: u32 = 0x546f_7572;

/// Migration `n` takes a file from format `n` to the next. A released one never changes.
const MIGRATIONS: [&str; 2] = [
    include_str!("../../migrations/001_catalogue.sql"),
    include_str!("../../migrations/002_restrictions.sql"),
];

/// The format that this version writes.
pub const FORMAT: u32 = MIGRATIONS.len() as u32;

/// The SQL that marks a file as a catalogue of this format.
pub(super) fn mark(format: u32) -> String {
    format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {format}")
}

/// Brings a file from one format to another, within the caller's transaction.
pub(super) fn migrate(connection: &Connection, from: u32, to: u32) -> rusqlite::Result<()> {
    (from..to).try_for_each(|format| {
        connection.execute_batch(&format!("{}; {}", MIGRATIONS[format as usize], mark(format + 1)))
    })
}

/// An empty catalogue of a format.
fn model(format: u32) -> rusqlite::Result<Connection> {
    let model = Connection::open_in_memory()?;
    migrate(&model, 0, format).map(|()| model)
}

/// How many columns one of our tables has in a format.
pub(super) fn width(table: &str, format: u32) -> rusqlite::Result<usize> {
    Ok(Declaration::all(&model(format)?, table)?.len())
}

/// The format whose objects are most like the file's.
pub(super) fn nearest_format(connection: &Connection) -> rusqlite::Result<u32> {
    let distance = |format| Ok((departures(connection, format)?.len(), format));
    let distances: rusqlite::Result<Vec<_>> = (1..=FORMAT).map(distance).collect();
    Ok(distances?.into_iter().min().map_or(FORMAT, |(_, format)| format))
}

/// A column, as its table declares it.
#[derive(Clone, Debug)]
pub(super) struct Declaration {
    pub name: String,
    sql_type: String,
    is_required: bool,
    /// An expression.
    pub default: Option<String>,
    /// Its place in the primary key, from 1; or 0.
    key: u32,
    pub is_generated: bool,
}

impl Declaration {
    /// Those of a table.
    pub fn all(connection: &Connection, table: &str) -> rusqlite::Result<Vec<Self>> {
        let sql = r#"SELECT name, type, "notnull", dflt_value, pk, hidden FROM pragma_table_xinfo(?1)"#;
        let declaration = |row: &rusqlite::Row| {
            let (name, sql_type, is_required, default, key, is_generated) = row.try_into()?;
            Ok(Self { name, sql_type, is_required, default, key, is_generated })
        };
        connection.prepare(sql)?.query_map([table], declaration)?.collect()
    }

    fn among<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        others.iter().find(|other| other.name.eq_ignore_ascii_case(&self.name))
    }

    /// Whether `others` have one that stores values and tells rows apart as this does.
    fn is_kept_by(&self, others: &[Self]) -> bool {
        self.among(others).is_some_and(|other| {
            other.sql_type.eq_ignore_ascii_case(&self.sql_type)
                && other.key == self.key
                && !other.is_generated
        })
    }
}

/// A table, view or index of a format, which a file lacks or has in another form.
pub(super) struct Object {
    pub sort: String,
    pub name: String,
    sql: String,
    columns: Vec<Declaration>,
    /// The sort of what has its name in the file.
    pub stored_as: Option<String>,
}

/// The objects in which the file departs from a format. Users may add columns to a table.
pub(super) fn departures(connection: &Connection, format: u32) -> rusqlite::Result<Vec<Object>> {
    let model = model(format)?;
    let mut objects = model.prepare(
        "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY type != 'table'",
    )?;
    // Names ignore case, and renaming a table quotes its name wherever it is used.
    let lookup = "SELECT type, sql FROM sqlite_schema WHERE type != 'trigger' AND name = ?1 COLLATE NOCASE";
    let plain = |sql: &str| sql.replace('"', "").to_lowercase();
    let mut departures = Vec::new();
    for object in objects.query_map([], |row| <(String, String, String)>::try_from(row))? {
        let (sort, name, sql) = object?;
        let stored: Option<(String, String)> =
            connection.query_row(lookup, [&name], |row| row.try_into()).optional()?;
        let columns = if sort == "table" { Declaration::all(&model, &name)? } else { Vec::new() };
        let is_sound = match &stored {
            Some((_, stored)) if plain(stored) == plain(&sql) => true,
            Some((stored_as, _)) if *stored_as == sort && sort == "table" => {
                let theirs = Declaration::all(connection, &name)?;
                columns.iter().all(|ours| ours.is_kept_by(&theirs))
            }
            _ => false,
        };
        if !is_sound {
            departures.push(Object { sort, name, sql, columns, stored_as: stored.map(|(sort, _)| sort) });
        }
    }
    Ok(departures)
}

/// Brings a file from format `from` to [`FORMAT`], and restores each object that departs from it.
/// Users' rows, columns, indexes and triggers stay, or else it fails.
pub(super) fn restore(connection: &Connection, from: u32) -> rusqlite::Result<()> {
    let mut dependents = connection.prepare(
        "SELECT type, name, sql FROM sqlite_schema WHERE type IN ('index', 'trigger') AND sql IS NOT NULL",
    )?;
    let dependents: Vec<(String, String, String)> =
        dependents.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    migrate(connection, from, FORMAT)?;
    // A table that is made again has lost its index, so the departures are sought afresh.
    for only_tables in [true, false] {
        let objects = departures(connection, FORMAT)?;
        if objects.is_empty() {
            break;
        }
        let mut due = objects.iter().filter(|object| (object.sort == "table") == only_tables);
        due.try_for_each(|object| object.restore(connection))?;
    }
    let mut exists =
        connection.prepare("SELECT 1 FROM sqlite_schema WHERE type = ?1 AND name = ?2 COLLATE NOCASE")?;
    for (sort, name, sql) in dependents {
        if !exists.exists([sort, name])? {
            connection.execute_batch(&sql)?;
        }
    }
    Ok(())
}

impl Object {
    fn restore(&self, connection: &Connection) -> rusqlite::Result<()> {
        let Self { sort, name, sql, .. } = self;
        match &self.stored_as {
            Some(stored_as) if stored_as == sort && sort == "table" => self.remake_table(connection),
            Some(stored_as) if stored_as == sort => {
                connection.execute_batch(&format!("DROP {sort} {name}; {sql}"))
            }
            // This fails if something of another sort has the name.
            _ => connection.execute_batch(sql),
        }
    }

    /// Gives a table our columns again, as after pandas has replaced it. Its rows and other columns stay.
    fn remake_table(&self, connection: &Connection) -> rusqlite::Result<()> {
        let (Self { name, sql, columns, .. }, stored) = (self, Declaration::all(connection, &self.name)?);
        let added: Vec<&Declaration> =
            stored.iter().filter(|column| column.among(columns).is_none()).collect();
        if let Some(column) = added.iter().find(|column| column.is_generated) {
            let cause = format!("{name} must be made again, and has the generated column {}", column.name);
            return Err(rusqlite::Error::SqliteFailure(
                rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_ERROR),
                Some(cause),
            ));
        }
        connection.execute_batch(&format!(
            "CREATE TEMP TABLE earlier AS SELECT * FROM main.{name}; DROP TABLE main.{name}; {sql}"
        ))?;
        for Declaration { name: column, sql_type, .. } in &added {
            let column = format!(
                "{} {}",
                identifier(column),
                if sql_type.is_empty() { String::new() } else { identifier(sql_type) }
            );
            connection.execute(&format!("ALTER TABLE main.{name} ADD COLUMN {column}"), [])?;
        }
        let value = |ours: &Declaration| {
            let stored = ours.among(&stored).map_or("NULL", |column| &column.name);
            match ours {
                // A row with no number of its own gets a negative one, until its tour's is known.
                _ if ours.key == 1 && ours.sql_type == "INTEGER" => format!(
                    "iif(typeof({stored}) = 'integer' AND {stored} > 0 AND count(*) OVER (PARTITION BY {stored}) = 1, {stored}, -rowid)"
                ),
                _ if ours.is_required => format!("coalesce({stored}, '')"),
                _ => stored.to_owned(),
            }
        };
        let values =
            join(columns.iter().map(value).chain(added.iter().map(|column| identifier(&column.name))), ", ");
        connection.execute_batch(&format!(
            "INSERT INTO main.{name} SELECT {values} FROM temp.earlier; DROP TABLE temp.earlier"
        ))
    }
}
