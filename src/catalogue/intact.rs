//! Reads the rows of a catalogue, and holds them to its digest.

use super::columns;
use super::digest::{hasher, push_field};
use super::error::At;
use super::rows::angle_cases;
use super::{Catalogue, Error, Filter, sql};
use crate::enumerate::Tally;
use crate::family::Family;
use crate::progress::Progress;
use crate::table::Value;

impl Catalogue {
    /// Visits the rows of `tours` in order. It then fails if they are not those of the digest, or if
    /// the totals or the angle cases, which the digest vouches for, do not follow from them.
    pub fn each_intact_row(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&[Value]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        const ROWS_AT_ONCE: u64 = 256;
        let mut hasher = hasher(&self.record.family, self.record.shard);
        let (mut text, mut tally) = (String::new(), Tally::default());
        let diagrams = columns::column_of("diagrams");
        self.each_row(&format!("SELECT {} FROM tours ORDER BY number", columns::names()), |row| {
            row.iter().enumerate().for_each(|(column, value)| push_field(column, value, &mut text));
            tally.distinct += 1;
            tally.diagrams = tally.diagrams.saturating_add(row[diagrams].as_count().unwrap_or(0));
            if tally.distinct.is_multiple_of(ROWS_AT_ONCE) {
                hasher.update(text.as_bytes());
                text.clear();
                progress.advance(ROWS_AT_ONCE);
            }
            visit(row)
        })?;
        let cause = if hasher.update(text.as_bytes()).finalize().to_string() != self.record.digest {
            "its family, shard and rows do not match its digest"
        } else if tally != self.record.tally {
            "its totals do not match its rows"
        } else if !self.has_its_angle_cases()? {
            "its angle cases do not match its rows"
        } else {
            return Ok(());
        };
        Err(self.record.altered(&self.path, cause.into()))
    }

    fn has_its_angle_cases(&self) -> Result<bool, Error> {
        let family = &self.record.family;
        let tours = if *family == Family::jelliss() { self.tours(&Filter::default())? } else { Vec::new() };
        let expected = angle_cases(family, tours.into_iter().map(|(_, tour)| tour));
        Ok(sql::stored(&self.connection, "angle_cases", &expected).at(&self.path)? == expected)
    }
}
