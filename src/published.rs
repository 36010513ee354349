//! The literature's figures, from `data/`. They are compared against, and never give an answer.

use std::collections::HashMap;
use std::sync::LazyLock;

use num_bigint::BigUint;

use crate::board::Board;
use crate::classify::Classifier;
use crate::family::Family;
use crate::tour::{Id, Tour};
use crate::words::keywords;

/// One row of a data file, by column name.
pub(crate) type Row = HashMap<String, String>;

/// The rows of a file in `data/`. Tests read every one, so a fault here cannot reach a user.
pub(crate) fn rows(csv: &'static str) -> impl Iterator<Item = Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .into_deserialize()
        .map(|row| row.expect("data files are well-formed"))
}

keywords! {
    /// What a published figure counts.
    pub enum Quantity {
        /// Sets of moves on the fixed board.
        Diagrams = "diagrams",
        /// Diagrams up to symmetry.
        Distinct = "distinct",
        /// Diagrams with a direction of travel.
        Directed = "directed",
    }
}

/// A count that somebody has published.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The tours that it is about.
    pub family: Family,
    /// A condition in SQL on the `tours` table, if it counts only some of them.
    pub condition: Option<String>,
    /// The convention.
    pub quantity: Quantity,
    /// The count.
    pub value: BigUint,
    /// Who gives it, and where.
    pub source: String,
}

/// Every published count.
pub fn figures() -> impl Iterator<Item = Figure> {
    rows(include_str!("../data/published.csv")).map(|row| Figure {
        family: Family::from_fields(|name| row.get(name).cloned()).expect("a published family is valid"),
        condition: Some(row["where"].clone()).filter(|condition| !condition.is_empty()),
        quantity: row["quantity"].parse().expect("a published quantity is known"),
        value: row["value"].parse().expect("a published count is a number"),
        source: row["source"].clone(),
    })
}

/// A tour that history has named.
#[derive(Clone, Debug)]
pub struct NamedTour {
    /// What it is called.
    pub name: String,
    /// Where it is printed.
    pub source: String,
    /// Its id.
    pub id: Id,
}

/// Every named tour.
pub fn named_tours() -> &'static [NamedTour] {
    static TOURS: LazyLock<Vec<NamedTour>> = LazyLock::new(|| {
        let named = |row: Row| {
            let family =
                Family::from_fields(|name| row.get(name).cloned()).expect("a named tour's family is valid");
            let tour = Tour::parse(&family, &row["cells"]).expect("a named tour is a tour");
            NamedTour {
                name: row["name"].clone(),
                source: row["source"].clone(),
                id: Classifier::new(&family).classify(&tour).id,
            }
        };
        rows(include_str!("../data/named-tours.csv")).map(named).collect()
    });
    &TOURS
}

/// The name of the tour with this id and where it is printed, if it has one.
pub fn name_of(id: &str) -> Option<String> {
    named_tours()
        .iter()
        .find(|tour| tour.id.as_str() == id)
        .map(|tour| format!("{} ({})", tour.name, tour.source))
}

/// The published counts of one family, whichever way round its board is written.
pub fn figures_for(family: &Family) -> impl Iterator<Item = Figure> {
    let turned = (family.board().is_rectangle() && !family.is_pinned()).then(|| {
        let whole = Family::new(
            Board::rectangle(family.board().size().transposed()),
            family.piece().clone(),
            family.kind(),
        );
        whole
            .with_symmetry(family.symmetric())
            .with_pattern(family.pattern())
            .expect("the pattern suits the same kind of board")
    });
    figures().filter(move |figure| figure.family == *family || Some(&figure.family) == turned.as_ref())
}
