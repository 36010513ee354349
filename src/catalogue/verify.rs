//! Holds a catalogue to what a fresh build would store.

use super::columns::{self, COLUMNS};
use super::compare::{self, Difference};
use super::contents::Contents;
use super::error::{At, Error};
use super::recorder::Recorder;
use super::{Catalogue, FORMAT, Record, build, schema, sql};
use crate::enumerate::Search;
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
    /// What [`table`](Self::table) is for a fault in SQLite's own structures, which no build mends.
    pub const FILE: &str = "file";

    fn of_table(table: &str, departure: Departure, detail: String) -> Self {
        Self { table: table.to_owned(), number: None, departure, detail }
    }
}

impl Catalogue {
    /// Whether [`verify`](Self::verify) can tell that no tour is missing. It cannot in a part that
    /// another version made, since that may have cut the search differently.
    pub fn can_be_searched_again(&self) -> bool {
        self.record.is_complete() || self.record.program_version == crate::VERSION
    }

    /// Searches the family afresh, recomputes every row from its cells, and reports each difference.
    pub fn verify(&self, progress: &dyn Progress, report: &mut Findings) -> Result<(), Error> {
        let (path, connection, record) = (&self.path, &self.connection, &self.record);
        progress.begin("checking the file", 0);
        let departures = schema::departures(connection, self.format).at(path)?;
        for object in &departures {
            let departure = if object.stored_as.is_some() { Departure::Altered } else { Departure::Missing };
            report(Finding::of_table(&object.name, departure, format!("the whole {}", object.sort)))?;
        }
        if departures.iter().any(|object| object.sort == "table") {
            return Ok(());
        }
        self.check_file(report)?;

        let contents = match self.can_be_searched_again() {
            true => build::search(&record.family, record.shard, None, progress)?,
            false => self.stored_tours()?,
        };
        let totals = compare::differences(
            connection,
            path,
            &contents,
            progress,
            |Difference { number, stored, right }| {
                let cells =
                    |row: Option<&[Value]>| join(row.map(|row| &row[columns::column_of("cells")]), "");
                let (departure, detail) = match (stored, right) {
                    (Some(stored), Some(right)) => (Departure::Altered, alterations(record, stored, right)),
                    (None, _) => (Departure::Missing, cells(right)),
                    (_, None) => (Departure::Extra, cells(stored)),
                };
                Ok(report(Finding { number: Some(number), ..Finding::of_table("tours", departure, detail) })?)
            },
        )?;

        let fresh = Record {
            program_version: record.program_version.clone(),
            ..totals.record(&contents, record.methods.clone())
        };
        // Another version may word its definitions otherwise.
        let is_ours = record.program_version == crate::VERSION && self.format == FORMAT;
        for mut right in contents
            .small_tables(&totals, &fresh)
            .into_iter()
            .filter(|right| is_ours || right.name != "column_definitions")
        {
            // An older format has only the first columns.
            let width = schema::width(right.name, self.format).at(path)?;
            right.table.columns.truncate(width);
            right.table.rows.iter_mut().for_each(|row| row.truncate(width));
            for (departure, detail) in
                differences(&sql::stored(connection, right.name, &right.table).at(path)?, &right.table)
            {
                if departure != Departure::Extra || !right.takes_users_rows {
                    report(Finding::of_table(right.name, departure, detail))?;
                }
            }
        }
        Ok(())
    }

    /// The stored tours, less any that is no tour.
    fn stored_tours(&self) -> Result<Contents, Error> {
        let Record { family, shard, .. } = &self.record;
        Search::fits(family.board())?;
        let (mut recorder, mut records) = (Recorder::new(family), Vec::new());
        self.each_row("SELECT cells FROM tours", |row| {
            Tour::parse(family, &row[0].to_string())
                .iter()
                .for_each(|tour| recorder.record(tour, &mut records));
            Ok(())
        })?;
        Ok(Contents::from_records(family, *shard, records))
    }

    /// SQLite's own check of our tables. It looks every row up in the index, so the cache is made
    /// to hold that. A user's index may need a function that we lack, and then no index is checked.
    fn check_file(&self, report: &mut Findings) -> Result<(), Error> {
        const ROWS_IN_A_KIB: u64 = 24;
        let cache = |kib: u64| {
            self.connection.execute_batch(&format!("PRAGMA cache_size = -{}", kib.clamp(2000, 1 << 20)))
        };
        cache(self.record.tally.distinct / ROWS_IN_A_KIB).at(&self.path)?;
        for table in
            ["catalogue", "tours", "angle_cases", "orientations", "cell_images", "column_definitions"]
        {
            let check = |pragma: &str| sql::table(&self.connection, &format!("PRAGMA {pragma}({table})"));
            let complaints = check("integrity_check").or_else(|_| check("quick_check")).at(&self.path)?.rows;
            for complaint in
                complaints.iter().map(|row| row[0].to_string()).filter(|complaint| complaint != "ok")
            {
                report(Finding::of_table(Finding::FILE, Departure::Altered, complaint))?;
            }
        }
        cache(0).at(&self.path)
    }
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
