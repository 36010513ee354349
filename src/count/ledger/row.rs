//! One line of a ledger, and what several of them come to.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use crate::count::{By, Class};
use crate::sweep::Part;
use crate::words::join;

pub const COLUMNS: [&str; 5] = ["first_part", "last_part", "diagrams", "census", "check"];

/// The tours of some parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subtotal {
    /// How many there are.
    pub diagrams: BigUint,
    /// Those of each class that has any, if it is a census.
    pub census: BTreeMap<Class, BigUint>,
}

impl Subtotal {
    pub(super) fn add(&mut self, other: &Self) {
        self.diagrams += &other.diagrams;
        other.census.iter().for_each(|(&class, count)| *self.census.entry(class).or_default() += count);
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub parts: Range<Part>,
    pub subtotal: Subtotal,
    /// Its file and line, for messages.
    pub place: String,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (parts {} to {})", self.place, self.parts.start, self.parts.end - 1)
    }
}

impl Row {
    /// Its fields. The last ties the others to the `question`, so that no change goes unseen.
    pub fn fields(&self, question: &str) -> [String; 5] {
        let census = join(self.subtotal.census.iter().map(|(class, count)| format!("{class}={count}")), " ");
        let [first, last] = [self.parts.start, self.parts.end - 1].map(|part| part.to_string());
        let diagrams = self.subtotal.diagrams.to_string();
        let check = blake3::hash(format!("{question}{first},{last},{diagrams},{census}").as_bytes());
        [first, last, diagrams, census, check.to_hex()[..16].to_owned()]
    }

    /// The row with these fields, if it is one of the `question`'s.
    pub fn read(fields: &csv::StringRecord, place: String, question: &str, by: Option<By>) -> Option<Self> {
        let (first, last): (Part, Part) = (fields.get(0)?.parse().ok()?, fields.get(1)?.parse().ok()?);
        let class = |entry: &str| {
            let (class, count) = entry.split_once('=')?;
            Some((by?.class(class)?, count.parse().ok()?))
        };
        let census = fields.get(3)?.split_whitespace().map(class).collect::<Option<_>>()?;
        let subtotal = Subtotal { diagrams: fields.get(2)?.parse().ok()?, census };
        let row = Self { parts: first..last.checked_add(1)?, subtotal, place };
        (first <= last && fields.iter().eq(&row.fields(question))).then_some(row)
    }
}

/// Rows that do not overlap, and that begin as early and reach as far as they can. No row begins in a
/// gap between them, so rows for the gaps will complete them.
pub fn disjoint(rows: &[Row]) -> Vec<&Row> {
    let (mut rows, mut end) = (Vec::from_iter(rows), 0);
    rows.sort_by_key(|row| (row.parts.start, std::cmp::Reverse(row.parts.end)));
    rows.retain(|row| (row.parts.start >= end).then(|| end = row.parts.end).is_some());
    rows
}

/// A row that cannot be true if the others are. Each gives the difference between the running totals
/// at its two ends, so every chain of rows from one end to another must give the same.
pub fn conflict(rows: &[Row]) -> Option<&Row> {
    let (mut at_end, mut totals) = (BTreeMap::<Part, Vec<&Row>>::new(), BTreeMap::<Part, BigInt>::new());
    for row in rows {
        if at_end
            .get(&row.parts.start)
            .into_iter()
            .flatten()
            .any(|other| other.parts == row.parts && other.subtotal != row.subtotal)
        {
            return Some(row);
        }
        [row.parts.start, row.parts.end].into_iter().for_each(|end| at_end.entry(end).or_default().push(row));
    }
    for &root in at_end.keys() {
        let mut reached =
            Vec::from_iter((!totals.contains_key(&root)).then_some((root, BigInt::ZERO, at_end[&root][0])));
        while let Some((end, total, by)) = reached.pop() {
            match totals.insert(end, total.clone()) {
                Some(known) if known != total => return Some(by),
                Some(_) => {}
                None => reached.extend(at_end[&end].iter().map(|&row| {
                    let diagrams = BigInt::from(row.subtotal.diagrams.clone());
                    if row.parts.start == end {
                        (row.parts.end, &total + diagrams, row)
                    } else {
                        (row.parts.start, &total - diagrams, row)
                    }
                })),
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(rows: &[(Range<Part>, u8)]) -> Vec<Row> {
        let row = |(parts, diagrams): &(Range<Part>, u8)| Row {
            parts: parts.clone(),
            subtotal: Subtotal { diagrams: (*diagrams).into(), census: BTreeMap::new() },
            place: String::new(),
        };
        rows.iter().map(row).collect()
    }

    #[test]
    fn rows_that_overlap_must_agree() {
        let overlapping = |last| rows(&[(0..5, 10), (5..9, 7), (0..3, 4), (3..9, last), (10..11, 1)]);
        assert!(conflict(&overlapping(13)).is_none());
        assert!(conflict(&overlapping(12)).is_some());
        assert_eq!(
            Vec::from_iter(disjoint(&overlapping(13)).iter().map(|row| row.parts.clone())),
            [0..5, 5..9, 10..11]
        );
    }
}
