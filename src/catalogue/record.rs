//! What a catalogue says about itself.

use std::path::Path;

use rusqlite::Connection;

use super::error::{At, Error};
use super::sql;
use crate::enumerate::{Shard, Tally};
use crate::family::Family;
use crate::table::{Table, Value};
use crate::tour::Tour;

/// The one row of the table `catalogue`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The tours that the file is for.
    pub family: Family,
    /// Which part of them it holds.
    pub shard: Shard,
    /// The methods that found them.
    pub methods: String,
    /// The version of tourcat that stored them.
    pub program_version: String,
    /// How many there are.
    pub tally: Tally,
    /// The hash of the family, the shard and the rows, in hexadecimal.
    pub digest: String,
}

impl Record {
    /// Whether every tour of the family is here.
    pub fn is_complete(&self) -> bool {
        self.shard == Shard::WHOLE
    }

    /// What the file holds, in words.
    pub fn title(&self) -> String {
        title(&self.family, self.shard)
    }

    /// The tour in a row of the catalogue at `path`, with its number.
    pub(crate) fn parse(&self, path: &Path, number: &Value, cells: &Value) -> Result<(u64, Tour), Error> {
        let damaged = |cause: String| self.altered(path, format!("in tour {number}, {cause}"));
        let (number, cells) =
            number.as_count().zip(cells.as_text()).ok_or_else(|| damaged("the row is malformed".into()))?;
        Ok((number, Tour::parse(&self.family, cells).map_err(|fault| damaged(fault.to_string()))?))
    }

    /// The error for rows that are not as they were built.
    pub(super) fn altered(&self, path: &Path, cause: String) -> Error {
        Error::Altered { path: path.to_owned(), cause, family: self.family.clone().into(), shard: self.shard }
    }

    pub(super) fn to_table(&self) -> Table {
        let [family @ .., with, without] = self.family.fields().map(|(name, value)| (name, value.into()));
        let rest = [
            ("shard", Value::text(self.shard)),
            ("complete", self.is_complete().into()),
            ("methods", Value::text(&self.methods)),
            ("program_version", Value::text(&self.program_version)),
            ("distinct_tours", self.tally.distinct.into()),
            ("diagrams", self.tally.diagrams.into()),
            ("digest", Value::text(&self.digest)),
            with,
            without,
        ];
        let (names, values): (Vec<_>, Vec<_>) =
            [("family", Value::text(&self.family))].into_iter().chain(family).chain(rest).unzip();
        Table::new(names, [values])
    }

    pub(super) fn read(connection: &Connection, path: &Path) -> Result<Self, Error> {
        let damaged = |cause: String| Error::Damaged { path: path.to_owned(), cause };
        let table =
            sql::table(connection, "SELECT * FROM catalogue").at(path).map_err(|error| match error {
                Error::Hindered { cause, .. } => damaged(cause),
                other => other,
            })?;
        let parse = || -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            let [row] = &table.rows[..] else {
                return Err(format!("it has {} rows", table.rows.len()).into());
            };
            let field = |name: &str| {
                table
                    .columns
                    .iter()
                    .position(|column| column.eq_ignore_ascii_case(name))
                    .map(|column| row[column].to_string())
            };
            let text = |name: &str| field(name).unwrap_or_default();
            let count = |name: &str| text(name).parse().map_err(|_| format!("{name} is not a count"));
            Ok(Self {
                family: Family::from_fields(field)?,
                shard: text("shard").parse()?,
                methods: text("methods"),
                program_version: text("program_version"),
                tally: Tally { distinct: count("distinct_tours")?, diagrams: count("diagrams")? },
                digest: text("digest"),
            })
        };
        parse().map_err(|cause| damaged(format!("in the table catalogue, {cause}")))
    }
}

pub(super) fn title(family: &Family, shard: Shard) -> String {
    if shard == Shard::WHOLE { format!("the {family}") } else { format!("part {shard} of the {family}") }
}
