//! What the four articles on constructions need computed.

mod bent;
mod chessboard;
mod linking;
mod squares;

pub use bent::bent_examples;
use rayon::prelude::*;

use super::Article;
use super::claims::Results;
use crate::board::{Board, Cell, Size, Wrap};
use crate::catalogue::Error;
use crate::construct::solve::{Deadline, Outcome, solve};
use crate::family::{Family, Kind};
use crate::tour::Tour;

/// Checks each statement of the sources on constructions. It takes a few seconds.
pub fn constructions() -> Result<Vec<Article>, Error> {
    type Compute = fn(&mut Results) -> Result<(), Error>;
    let articles: [(_, _, Compute); 3] = [
        (
            "Two popular articles on the chessboard",
            include_str!("../../../data/claims/chessboard.csv"),
            chessboard::compute,
        ),
        (
            "Pseudotours and simple linking",
            include_str!("../../../data/claims/linking.csv"),
            linking::compute,
        ),
        ("Bent boards", include_str!("../../../data/claims/bent-boards.csv"), |results| {
            bent::compute(results).map(|()| squares::compute(results))
        }),
    ];
    let check = |(title, claims, compute): (_, _, Compute)| {
        let mut results = Results::default();
        compute(&mut results)?;
        Article::check(title, claims, &results, None)
    };
    articles.into_par_iter().map(check).collect()
}

/// A cell that an article names.
fn cell(name: &str) -> Cell {
    name.parse().expect("the name is of a cell")
}

/// A family that an article names.
fn family(ranks: usize, files: usize, wrap: Wrap, piece: &str, kind: Kind) -> Family {
    let board = Board::rectangle(Size::new(ranks, files).expect("the board is small")).wrapped(wrap);
    Family::new(board, piece.parse().expect("the name is of a piece"), kind)
}

fn one_tour(family: &Family) -> Option<Tour> {
    if let Ok(Outcome::Found(tour)) = solve(family, 0, Deadline::NONE) { Some(tour) } else { None }
}
