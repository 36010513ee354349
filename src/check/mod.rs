//! Published claims against computation.

mod claims;
mod closed_6x6;
mod constructions;
mod totals;

pub use claims::{Article, Check, Verdict};
pub use closed_6x6::chessboard_census;
pub use constructions::{bent_examples, constructions};
pub use totals::{Comparison, totals};

use crate::catalogue::{Catalogue, Error};

/// Checks each statement in Jelliss's article on the closed 6x6 tours, against their catalogue.
pub fn closed_6x6(catalogue: &Catalogue) -> Result<Article, Error> {
    let claims = include_str!("../../data/claims/closed-6x6.csv");
    Article::check(
        "Closed knight's tours of the 6x6 board",
        claims,
        &closed_6x6::compute(catalogue)?,
        Some(catalogue),
    )
}
