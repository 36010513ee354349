//! What Jelliss's article on the closed 6x6 tours needs computed, beyond SQL.

mod angles;
mod nets;
mod symmetric;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::claims::Results;
use crate::board::{Cell, Size};
use crate::catalogue::{Catalogue, Error, Filter};
use crate::classify::{Nets, centre_cells};
use crate::count::{By, Class, Counter};
use crate::family::{Family, Kind};
use crate::published;
use crate::tour::Tour;

/// The catalogue's tours, with their board.
struct Subject {
    family: Family,
    nets: Nets,
    centres: [Cell; 4],
    moves: Vec<[Cell; 2]>,
    tours: Vec<Tour>,
}

impl Subject {
    fn slants(&self, moves: impl Iterator<Item = [Cell; 2]>) -> usize {
        moves.filter(|&cells| self.nets.slant(cells).is_some()).count()
    }

    /// The slants at each centre cell.
    fn central_slants(&self, tour: &Tour) -> [usize; 4] {
        self.centres
            .map(|centre| self.slants(tour.neighbours(centre).into_iter().flatten().map(|arm| [centre, arm])))
    }

    fn code(&self, cell: Cell) -> u16 {
        code(self.family.board().size(), cell)
    }
}

/// Jelliss's code for a cell of a square: 0 at the centre, rising ring by ring to the corners.
fn code(size: Size, cell: Cell) -> u16 {
    let [across, up] = [cell.file(), cell.rank()].map(|line| (2 * line + 1).abs_diff(size.files()) / 2);
    across.max(up) * (across.max(up) + 1) / 2 + across.min(up)
}

/// Cells that the article names.
fn cells(names: &str) -> Vec<Cell> {
    names.split(' ').map(|name| name.parse().expect("the names are of cells")).collect()
}

pub(super) fn compute(catalogue: &Catalogue) -> Result<Results, Error> {
    let family = Family::jelliss();
    let subject = Subject {
        nets: Nets::of(&family).expect("the 6x6 board has nets"),
        centres: centre_cells(family.board().size()).map(|(cell, _)| cell),
        moves: family.board().moves(family.piece()).collect(),
        tours: catalogue.tours(&Filter::default())?.into_iter().map(|(_, tour)| tour).collect(),
        family,
    };
    let mut results = Results::default();
    symmetric::compute(&subject, &mut results)?;
    nets::compute(&subject, &mut results);
    angles::compute(&subject, &mut results);

    let fewest = Counter::default().census(&subject.family.whole(Kind::Open), By::Slants)?.pop_first();
    if let Some((Class::Slants(fewest), _)) = fewest {
        results.value("fewest_open", fewest);
    }
    let oblong = Family::knight(Size::new(8, 6).expect("8x6 is a size"), Kind::Closed);
    if let Some((Class::Slants(most), diagrams)) = Counter::default().census(&oblong, By::Slants)?.pop_last()
    {
        results.evidence("most_slants_8x6", most, format!("{diagrams} diagrams of 8x6 have {most} slants."));
    }
    let chessboard = chessboard_census();
    results.list("most_slants_8x8", chessboard.keys().last());
    results.value("total_8x8", chessboard.values().sum::<BigUint>());
    Ok(results)
}

/// The closed diagrams of the chessboard by slants, as `tourcat count` wrote them to `data/`.
pub fn chessboard_census() -> BTreeMap<u32, BigUint> {
    let row = |row: published::Row| {
        row["slants"].parse().ok().zip(row["diagrams"].parse().ok()).expect("a census is of numbers")
    };
    published::rows(include_str!("../../../data/8x8-by-slants.csv")).map(row).collect()
}
