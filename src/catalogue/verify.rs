//! Holds a catalogue to what a fresh build would store.

use rusqlite::Row;

use super::columns::{self, COLUMNS};
use super::error::{At, Error};
use super::{Catalogue, Record, build, rows, schema, sql, store};
use crate::progress::Progress;
use crate::table::{Table, Value};
use crate::tour::Tour;
use crate::words::{join, keywords};

keywords! {
    /// How a catalogue departs from what it should be.
    pub enum Departure {
        /// It should be there, and is not.
        Missing = "missing",
        /// It is there, and should not be.
        Extra = "extra",
        /// It is there with the wrong content.
        Altered = "altered",
    }
}

/// One thing that is wrong with a catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The table, view or index; or `file`.
    pub table: String,
    /// The number of the tour, if it is about one.
    pub number: Option<i64>,
    /// What is wrong.
    pub departure: Departure,
    /// The particulars.
    pub detail: String,
}

/// Takes each finding as it is made.
type Findings<'a> = dyn FnMut(Finding) -> std::io::Result<()> + 'a;

impl Catalogue {
    /// Searches the family afresh, recomputes every row from its cells, and reports each difference.
    pub fn verify(&self, progress: &dyn Progress, report: &mut Findings) -> Result<(), Error> {
        let (path, connection, record) = (&self.path, &self.connection, &self.record);
        if !record.is_complete() && record.program_version != crate::VERSION {
            return Err(Error::Parts(format!(
                "{} is a part made by tourcat {}, and only that version knows which tours it should hold",
                path.display(),
                record.program_version
            )));
        }
        let mut note = |table: &str, number, departure, detail| {
            report(Finding { table: table.to_owned(), number, departure, detail })
        };
        progress.begin("checking the file", 0);
        // The check looks every row up in the index, which takes about 32 bytes a row.
        let cache = |kib: u64| {
            connection.execute_batch(&format!("PRAGMA cache_size = -{}", kib.clamp(2000, 1 << 20)))
        };
        cache(record.tally.distinct / 24).at(path)?;
        let integrity = sql::table(connection, "PRAGMA integrity_check").at(path)?;
        cache(0).at(path)?;
        for complaint in
            integrity.rows.iter().map(|row| row[0].to_string()).filter(|complaint| complaint != "ok")
        {
            note("file", None, Departure::Altered, complaint)?;
        }
        let departures = schema::departures(connection).at(path)?;
        for object in &departures {
            let departure =
                if self.has_object(&object.name)? { Departure::Altered } else { Departure::Missing };
            note(&object.name, None, departure, format!("the whole {}", object.sort))?;
        }
        if departures.iter().any(|object| object.sort == "table") {
            return Ok(());
        }

        let contents = build::search(&record.family, record.shard, None, progress)?;
        progress.begin("comparing", contents.len() as u64);
        let mut statement = connection
            .prepare(&format!("SELECT {} FROM tours ORDER BY number", columns::names()))
            .at(path)?;
        let mut stored = statement.query([]).at(path)?;
        // The stored row that has been read but not yet reached, as its number and what it holds.
        let mut ahead: Option<Vec<Value>> = None;
        let mut compare = |expected: Option<&[Value]>| -> Result<(), Error> {
            let wanted = expected.map_or(i64::MAX, |row| number(&row[0]));
            loop {
                let row = match ahead.take() {
                    Some(row) => Some(row),
                    None => match stored.next().at(path)? {
                        Some(row) if expected.is_some_and(|expected| same(row, expected)) => return Ok(()),
                        row => row.map(|row| sql::values(row).map(Value::into_owned).collect()),
                    },
                };
                let cells = |row: &[Value]| row[COLUMNS.len() - 1].to_string();
                match (row, expected) {
                    (Some(row), _) if expected.is_none() || number(&row[0]) < wanted => {
                        note("tours", Some(number(&row[0])), Departure::Extra, cells(&row))?
                    }
                    (Some(row), Some(expected)) if number(&row[0]) == wanted => {
                        let altered = alterations(record, &row, expected);
                        if !altered.is_empty() {
                            note("tours", Some(wanted), Departure::Altered, altered)?;
                        }
                        return Ok(());
                    }
                    (row, expected) => {
                        ahead = row;
                        return Ok(expected.map_or(Ok(()), |expected| {
                            note("tours", Some(wanted), Departure::Missing, cells(expected))
                        })?);
                    }
                }
            }
        };
        let totals = contents.each_row(progress, |row| compare(Some(row)))?;
        compare(None)?;

        let fresh = Record {
            program_version: record.program_version.clone(),
            ..totals.record(&record.family, record.shard, record.methods.clone())
        };
        for (name, expected) in
            contents.other_tables(&totals).into_iter().chain([("catalogue", fresh.to_table())])
        {
            // Another version may word its definitions otherwise.
            if name != "column_definitions" || record.program_version == crate::VERSION {
                let stored = store::stored(connection, name, &expected).at(path)?;
                differences(&stored, &expected)
                    .into_iter()
                    .try_for_each(|(departure, detail)| note(name, None, departure, detail))?;
            }
        }
        Ok(())
    }

    /// Visits the rows of `tours` in order, and then fails if they are not those of the digest.
    pub fn each_intact_row(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&[Value]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut hasher, mut text, mut unhashed) = (blake3::Hasher::new(), String::new(), 0);
        self.each_row(&format!("SELECT {} FROM tours ORDER BY number", columns::names()), |row| {
            row.iter().enumerate().for_each(|(column, value)| rows::push_field(column, value, &mut text));
            unhashed += 1;
            if unhashed == 256 {
                hasher.update(text.as_bytes());
                text.clear();
                progress.advance(std::mem::take(&mut unhashed));
            }
            visit(row)
        })?;
        match hasher.update(text.as_bytes()).finalize().to_string() == self.record.digest {
            true => Ok(()),
            false => Err(Error::Damaged {
                path: self.path.clone(),
                cause: "its rows do not match its digest".into(),
            }),
        }
    }

    fn has_object(&self, name: &str) -> Result<bool, Error> {
        self.connection
            .prepare("SELECT 1 FROM sqlite_schema WHERE name = ?1")
            .and_then(|mut lookup| lookup.exists([name]))
            .at(&self.path)
    }
}

fn same(row: &Row, expected: &[Value]) -> bool {
    sql::values(row).zip(expected).all(|(stored, expected)| stored == *expected)
}

fn number(value: &Value) -> i64 {
    if let Value::Integer(number) = *value { number } else { 0 }
}

fn alterations(record: &Record, stored: &[Value], expected: &[Value]) -> String {
    let shown = |value: &Value| if *value == Value::Null { "NULL".to_owned() } else { value.to_string() };
    let differing =
        COLUMNS.iter().zip(stored.iter().zip(expected)).filter(|(_, (stored, expected))| stored != expected);
    let describe = |(column, (stored, expected)): (&columns::Column, (&Value, &Value))| match column.name {
        "cells" => match Tour::parse(&record.family, &stored.to_string()) {
            Ok(_) => format!("cells should be {expected}"),
            Err(fault) => format!("cells is no tour ({fault})"),
        },
        name => format!("{name} is {} and should be {}", shown(stored), shown(expected)),
    };
    join(differing.map(describe), "; ")
}

/// The rows that only one of two small tables has.
fn differences(stored: &Table, expected: &Table) -> Vec<(Departure, String)> {
    let mut surplus = std::collections::BTreeMap::<String, i64>::new();
    for (table, sign) in [(stored, 1), (expected, -1)] {
        table.rows.iter().for_each(|row| *surplus.entry(join(row, ", ")).or_default() += sign);
    }
    let departure = |surplus: i64| if surplus > 0 { Departure::Extra } else { Departure::Missing };
    surplus
        .into_iter()
        .filter(|&(_, surplus)| surplus != 0)
        .map(|(row, surplus)| (departure(surplus), row))
        .collect()
}
