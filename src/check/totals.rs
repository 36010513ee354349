//! A catalogue's counts against the published ones.

use num_bigint::BigUint;

use crate::catalogue::{Catalogue, Error};
use crate::published::{self, Figure, Quantity};
use crate::words::join;

/// A published count beside ours.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// What was published.
    pub figure: Figure,
    /// What the catalogue holds.
    pub computed: BigUint,
}

impl Comparison {
    /// Whether they are equal.
    pub fn agrees(&self) -> bool {
        self.figure.value == self.computed
    }

    /// What is counted, in words.
    pub fn subject(&self) -> String {
        let noun = match self.figure.quantity {
            Quantity::Diagrams => "diagrams",
            Quantity::Distinct => "distinct tours",
            Quantity::Directed => "directed tours",
        };
        self.figure.condition.as_ref().map_or(noun.to_owned(), |condition| format!("{noun} with {condition}"))
    }
}

/// Counts the stored rows for every figure published about the catalogue's family. A part of a
/// family has none.
pub fn totals(catalogue: &Catalogue) -> Result<Vec<Comparison>, Error> {
    let record = catalogue.record();
    let figures: Vec<Figure> =
        published::figures_for(&record.family).filter(|_| record.is_complete()).collect();
    if figures.is_empty() {
        return Ok(Vec::new());
    }
    let sum = |figure: &Figure| {
        let each = match figure.quantity {
            Quantity::Distinct => "1",
            Quantity::Diagrams => "diagrams",
            Quantity::Directed => "2 * diagrams",
        };
        format!("sum({each}) FILTER (WHERE {})", figure.condition.as_deref().unwrap_or("1"))
    };
    let sums = catalogue
        .table(&format!("SELECT {} FROM tours", join(figures.iter().map(sum), ", ")))?
        .rows
        .remove(0);
    Ok(figures
        .into_iter()
        .zip(sums)
        .map(|(figure, sum)| Comparison { figure, computed: sum.as_count().unwrap_or(0).into() })
        .collect())
}
