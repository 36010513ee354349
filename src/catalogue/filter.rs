//! Chooses tours by their properties.

use std::fmt;

use super::sql::quoted;
use super::{Catalogue, Error};
use crate::classify::{AngleCode, SymmetryClass};
use crate::tour::Tour;
use crate::words::join;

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

    /// The filter's tours in order, with their numbers.
    pub fn tours(&self, filter: &Filter) -> Result<Vec<(u64, Tour)>, Error> {
        let mut tours = Vec::new();
        self.each_row(&self.select("number, cells", filter)?, |row| {
            tours.push(self.record.parse(&self.path, &row[0], &row[1])?);
            Ok(())
        })?;
        Ok(tours)
    }
}
