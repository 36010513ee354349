//! Finds tours by their numbers and ids.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use super::error::At;
use super::sql::quoted;
use super::{Catalogue, Error, Filter};
use crate::table::Value;
use crate::tour::{Id, Tour};

/// A tour's number, or its id or the beginning of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// Its place in the catalogue.
    Number(u64),
    /// `t` and at least four hexadecimal digits, in lower case.
    Id(String),
}

impl FromStr for Label {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().trim_start_matches('#').to_ascii_lowercase();
        match (lower.parse(), lower.strip_prefix('t')) {
            (Ok(number), _) => Ok(Self::Number(number)),
            (_, Some(digits))
                if digits.len() >= 4 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
            {
                Ok(Self::Id(lower))
            }
            _ => Err(format!(
                "{text:?} is neither a tour's number nor its id, which is t and then at least four hexadecimal digits"
            )),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "number {number}"),
            Self::Id(id) => write!(f, "id {id}"),
        }
    }
}

impl Catalogue {
    /// The number of the tour with this label.
    pub fn number(&self, label: &Label) -> Result<u64, Error> {
        let condition = match label {
            Label::Number(number) => format!("number = {number}"),
            Label::Id(id) => format!("id BETWEEN {} AND {}", quoted(id), quoted(format!("{id}z"))),
        };
        let found =
            self.table(&format!("SELECT min(number), count(DISTINCT id) FROM tours WHERE {condition}"))?;
        match [0, 1].map(|column| found.rows[0][column].as_count()) {
            [Some(number), Some(1)] => Ok(number),
            [_, Some(several @ 2..)] => {
                Err(Error::NoSuchTour(format!("{several} tours begin with the {label}: give more of it")))
            }
            _ => Err(Error::NoSuchTour(format!(
                "no tour has the {label}: {} holds {}, whose numbers go up to {}",
                self.path.display(),
                self.record.title(),
                self.record.tally.distinct
            ))),
        }
    }

    /// The tour with this label, and its number.
    pub fn tour(&self, label: &Label) -> Result<(u64, Tour), Error> {
        Ok(self.tours(&Filter::number(self.number(label)?))?.remove(0))
    }

    /// The number of the first tour with this id.
    pub fn number_of(&self, id: Id) -> Result<Option<u64>, Error> {
        let mut lookup =
            self.connection.prepare_cached("SELECT min(number) FROM tours WHERE id = ?1").at(&self.path)?;
        lookup.query_row([id.as_str()], |row| Ok(Value::from(row.get_ref(0)?).as_count())).at(&self.path)
    }

    /// The same for every id.
    pub fn numbers_by_id(&self) -> Result<HashMap<Id, u64>, Error> {
        let mut numbers = HashMap::new();
        self.each_row("SELECT id, number FROM tours ORDER BY id, number", |row| {
            if let (Some(Ok(id)), Some(number)) = (row[0].as_text().map(Id::try_from), row[1].as_count()) {
                numbers.entry(id).or_insert(number);
            }
            Ok(())
        })?;
        Ok(numbers)
    }
}
