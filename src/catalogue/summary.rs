//! The censuses that exports, the report and the site share.

use std::collections::BTreeMap;

use super::{Catalogue, Error, column_of};
use crate::classify::SymmetryClass;
use crate::table::{Table, Value};

/// A table that sums a catalogue up by one property.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The column of `tours` that it is by.
    pub by: &'static str,
    /// That column, then `distinct_tours` and `diagrams`.
    pub table: Table,
}

const PROPERTIES: [&str; 8] =
    ["symmetry", "symmetry_type", "slants", "angles", "crossings", "circuit_lengths", "reentrant", "magic"];

impl Catalogue {
    /// The distinct tours of each class of symmetry that occurs.
    pub fn symmetry_classes(&self) -> Result<BTreeMap<SymmetryClass, u64>, Error> {
        // The symmetric tours come first, so only they are read.
        let first_asymmetric = "SELECT number FROM tours WHERE symmetry_order = 1 ORDER BY number LIMIT 1";
        let sql = format!(
            "SELECT symmetry_order, count(*) FROM tours WHERE number < coalesce(({first_asymmetric}), 1e18) GROUP BY 1"
        );
        let (mut classes, mut rest) = (BTreeMap::new(), self.record.tally.distinct);
        for row in self.table(&sql)?.rows {
            let [order, tours] = [0, 1].map(|column| row[column].as_count().unwrap_or(0));
            *classes.entry(SymmetryClass::of_order(order as usize)).or_default() += tours;
            rest = rest.saturating_sub(tours);
        }
        classes.extend((rest > 0).then_some((SymmetryClass::Asymmetric, rest)));
        Ok(classes)
    }
}

/// A value as summaries sort it: numbers by size, text by its spelling, and NULL last.
type Key = (bool, Option<u64>, String);

/// Sums up the rows of `tours` as they go by.
#[derive(Debug)]
pub struct Summariser {
    /// For each property, its column and the distinct tours and diagrams with each value.
    tallies: [(usize, BTreeMap<Key, [u64; 2]>); PROPERTIES.len()],
    diagrams: usize,
    key: Key,
}

impl Default for Summariser {
    fn default() -> Self {
        let tallies = PROPERTIES.map(|name| (column_of(name), BTreeMap::new()));
        Self { tallies, diagrams: column_of("diagrams"), key: Key::default() }
    }
}

impl Summariser {
    /// Counts one whole row.
    pub fn add(&mut self, row: &[Value]) {
        let (key, diagrams) = (&mut self.key, row[self.diagrams].as_count().unwrap_or(0));
        for (column, tally) in &mut self.tallies {
            let value = &row[*column];
            (key.0, key.1) = (*value == Value::Null, value.as_count());
            value.as_text().unwrap_or_default().clone_into(&mut key.2);
            let sums = match tally.get_mut(key) {
                Some(sums) => sums,
                None => tally.entry(key.clone()).or_default(),
            };
            *sums = [sums[0] + 1, sums[1].saturating_add(diagrams)];
        }
    }

    /// A summary by each property that applies to some tour.
    pub fn finish(self) -> impl Iterator<Item = Summary> {
        let row = |((null, number, text), [tours, diagrams]): (Key, [u64; 2])| {
            let value = (!null).then(|| number.map_or(text.into(), Value::from));
            [value.into(), tours.into(), diagrams.into()]
        };
        let applicable =
            PROPERTIES.into_iter().zip(self.tallies).filter(|(_, (_, tally))| tally.keys().any(|key| !key.0));
        applicable.map(move |(by, (_, tally))| Summary {
            by,
            table: Table::new([by, "distinct_tours", "diagrams"], tally.into_iter().map(row)),
        })
    }
}
