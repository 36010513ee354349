//! Chooses tours by their properties or labels.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use super::error::At;
use super::query::quoted;
use super::{Catalogue, Error};
use crate::classify::{AngleCode, SymmetryClass};
use crate::table::Value;
use crate::tour::{Id, Tour};
use crate::words::join;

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

/// Which tours are wanted. A tour must match one value of each list that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Classes of symmetry.
    pub symmetry: Vec<SymmetryClass>,
    /// Numbers of slants.
    pub slants: Vec<u32>,
    /// Codes of central angles.
    pub angles: Vec<AngleCode>,
    /// A further condition, in SQL.
    pub condition: Option<String>,
    /// The most tours to take, from the start.
    pub limit: Option<u64>,
}

impl Filter {
    /// Just the tour with this number.
    pub fn number(number: u64) -> Self {
        Self { condition: Some(format!("number = {number}")), ..Self::default() }
    }

    /// Each listed column with its values, in SQL.
    fn lists(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let lists: [(_, Vec<String>); 3] = [
            ("symmetry", self.symmetry.iter().map(quoted).collect()),
            ("slants", self.slants.iter().map(u32::to_string).collect()),
            ("angles", self.angles.iter().map(quoted).collect()),
        ];
        lists.into_iter().filter(|(_, values)| !values.is_empty())
    }
}

/// The clauses that follow `FROM tours`.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = self.lists().map(|(column, values)| format!("{column} IN ({})", join(values, ", ")));
        // The line break ends any comment in the condition.
        let conditions =
            join(lists.chain(self.condition.iter().map(|condition| format!("({condition}\n)"))), " AND ");
        write!(f, "{}{conditions} ORDER BY number", if conditions.is_empty() { "" } else { "WHERE " })?;
        self.limit.map_or(Ok(()), |limit| write!(f, " LIMIT {}", limit.min(i64::MAX as u64)))
    }
}

impl Catalogue {
    /// The query for `columns`, a list in SQL, of the filter's tours in order. A value that no tour
    /// of a complete catalogue has is an error.
    pub fn select(&self, columns: &str, filter: &Filter) -> Result<String, Error> {
        for (column, values) in filter.lists().filter(|_| self.record.is_complete()) {
            values.iter().try_for_each(|value| self.require(column, value))?;
        }
        Ok(format!("SELECT {columns} FROM tours {filter}"))
    }

    /// How many tours the filter chooses.
    pub fn count(&self, filter: &Filter) -> Result<u64, Error> {
        let table = self.table(&format!("SELECT count(*) FROM ({})", self.select("number", filter)?))?;
        Ok(table.rows.first().and_then(|row| row[0].as_count()).unwrap_or(0))
    }

    fn require(&self, column: &str, value: &str) -> Result<(), Error> {
        const LISTED: usize = 30;
        if !self.table(&format!("SELECT 1 FROM tours WHERE {column} = {value} LIMIT 1"))?.rows.is_empty() {
            return Ok(());
        }
        let found = self
            .table(&format!("SELECT DISTINCT {column} FROM tours WHERE {column} IS NOT NULL ORDER BY 1"))?
            .rows;
        let known = match found.len() {
            0 => format!("{column} is NULL for them all"),
            1..=LISTED => format!("the values are {}", join(found.iter().map(|row| &row[0]), ", ")),
            count => {
                format!("`tourcat query \"SELECT DISTINCT {column} FROM tours\"` lists the {count} values")
            }
        };
        Err(Error::NoSuchTour(format!("none of the {} has {column} {value}: {known}", self.record.family)))
    }

    /// The number of the tour with this label.
    pub fn number(&self, label: &Label) -> Result<u64, Error> {
        let condition = match label {
            Label::Number(number) => format!("number = {number}"),
            Label::Id(id) => format!("id BETWEEN {} AND {}", quoted(id), quoted(format!("{id}z"))),
        };
        let found =
            self.table(&format!("SELECT min(number), count(DISTINCT id) FROM tours WHERE {condition}"))?;
        match found.rows[0].iter().map(|value| value.to_string().parse()).collect::<Vec<_>>()[..] {
            [Ok(number), Ok(1)] => Ok(number),
            [_, Ok(several @ 2..)] => {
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

    /// The filter's tours in order, with their numbers.
    pub fn tours(&self, filter: &Filter) -> Result<Vec<(u64, Tour)>, Error> {
        let mut tours = Vec::new();
        self.each_row(&self.select("number, cells", filter)?, |row| {
            tours.push(self.record.parse(&self.path, &row[0], &row[1])?);
            Ok(())
        })?;
        Ok(tours)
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
