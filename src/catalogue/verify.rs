//! Holds a catalogue to what a fresh build would store.

use std::cmp::Ordering;

use rusqlite::{Row, Rows};

use super::columns::{self, COLUMNS};
use super::error::{At, Error};
use super::{Catalogue, Record, build, schema, sql, store};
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

impl Finding {
    fn of_table(table: &str, departure: Departure, detail: String) -> Self {
        Self { table: table.to_owned(), number: None, departure, detail }
    }

    fn of_tour(row: &[Value], departure: Departure, detail: String) -> Self {
        Self { number: Some(number(row)), ..Self::of_table("tours", departure, detail) }
    }
}

impl Catalogue {
    /// Searches the family afresh, recomputes every row from its cells, and reports each difference.
    pub fn verify(&self, progress: &dyn Progress, report: &mut Findings) -> Result<(), Error> {
        let (path, connection, record) = (&self.path, &self.connection, &self.record);
        let is_this_version = record.program_version == crate::VERSION;
        if !record.is_complete() && !is_this_version {
            return Err(Error::OtherVersion { path: path.clone(), version: record.program_version.clone() });
        }
        progress.begin("checking the file", 0);
        self.check_file(report)?;
        let departures = schema::departures(connection).at(path)?;
        for object in &departures {
            let departure = if object.is_there { Departure::Altered } else { Departure::Missing };
            report(Finding::of_table(&object.name, departure, format!("the whole {}", object.sort)))?;
        }
        if departures.iter().any(|object| object.sort == "table") {
            return Ok(());
        }

        let contents = build::search(&record.family, record.shard, None, progress)?;
        progress.begin("comparing", contents.len() as u64);
        let sql = format!("SELECT {} FROM tours ORDER BY number", columns::names());
        let mut statement = connection.prepare(&sql).at(path)?;
        let mut stored = Stored { catalogue: self, rows: statement.query([]).at(path)?, ahead: None };
        let totals = contents.each_row(record.shard, progress, |row| stored.compare(row, report))?;
        while let Some(row) = stored.next()? {
            report(Finding::of_tour(&row, Departure::Extra, cells(&row)))?;
        }

        let fresh = Record {
            program_version: record.program_version.clone(),
            ..totals.record(&record.family, record.shard, record.methods.clone())
        };
        let tables = contents.other_tables(&totals).into_iter().chain([("catalogue", fresh.to_table())]);
        // Another version may word its definitions otherwise.
        for (name, expected) in tables.filter(|(name, _)| is_this_version || *name != "column_definitions") {
            for (departure, detail) in
                differences(&store::stored(connection, name, &expected).at(path)?, &expected)
            {
                report(Finding::of_table(name, departure, detail))?;
            }
        }
        Ok(())
    }

    /// SQLite's own check. It looks every row up in the index, so the cache is made to hold that.
    fn check_file(&self, report: &mut Findings) -> Result<(), Error> {
        const ROWS_IN_A_KIB: u64 = 24;
        let cache = |kib: u64| {
            self.connection.execute_batch(&format!("PRAGMA cache_size = -{}", kib.clamp(2000, 1 << 20)))
        };
        cache(self.record.tally.distinct / ROWS_IN_A_KIB).at(&self.path)?;
        let complaints = sql::table(&self.connection, "PRAGMA integrity_check").at(&self.path)?.rows;
        for complaint in complaints.iter().map(|row| row[0].to_string()).filter(|complaint| complaint != "ok")
        {
            report(Finding::of_table("file", Departure::Altered, complaint))?;
        }
        cache(0).at(&self.path)
    }
}

/// The stored rows of `tours`, in order.
struct Stored<'a> {
    catalogue: &'a Catalogue,
    rows: Rows<'a>,
    /// One that has been read, but not yet reached.
    ahead: Option<Vec<Value<'static>>>,
}

impl Stored<'_> {
    fn next(&mut self) -> Result<Option<Vec<Value<'static>>>, Error> {
        match self.ahead.take() {
            None => Ok(self.rows.next().at(&self.catalogue.path)?.map(owned)),
            row => Ok(row),
        }
    }

    /// Reads on as far as the row that should be `expected`.
    fn compare(&mut self, expected: &[Value], report: &mut Findings) -> Result<(), Error> {
        if self.ahead.is_none() {
            match self.rows.next().at(&self.catalogue.path)? {
                Some(row) if same(row, expected) => return Ok(()),
                row => self.ahead = row.map(owned),
            }
        }
        while let Some(row) = self.next()? {
            match number(&row).cmp(&number(expected)) {
                Ordering::Less => report(Finding::of_tour(&row, Departure::Extra, cells(&row)))?,
                Ordering::Equal if row == expected => return Ok(()),
                Ordering::Equal => {
                    let altered = alterations(&self.catalogue.record, &row, expected);
                    return Ok(report(Finding::of_tour(&row, Departure::Altered, altered))?);
                }
                Ordering::Greater => {
                    self.ahead = Some(row);
                    break;
                }
            }
        }
        Ok(report(Finding::of_tour(expected, Departure::Missing, cells(expected)))?)
    }
}

fn owned(row: &Row) -> Vec<Value<'static>> {
    sql::values(row).map(Value::into_owned).collect()
}

fn cells(row: &[Value]) -> String {
    row[columns::column_of("cells")].to_string()
}

fn same(row: &Row, expected: &[Value]) -> bool {
    sql::values(row).zip(expected).all(|(stored, expected)| stored == *expected)
}

fn number(row: &[Value]) -> i64 {
    if let Value::Integer(number) = row[0] { number } else { 0 }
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
