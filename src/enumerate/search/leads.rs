//! Where a search breaks a family's symmetry, and whether it is worth doing early.

use crate::board::Cell;
use crate::family::{Ends, Family, Kind, Symmetric};

/// Whether the family is so large that no search of it will ever be finished, by Bethe's estimate of
/// the ways to give each cell two moves, for each pair of ends. That is high for tours, but has no
/// long odds to miss, as a survey has.
pub fn is_endless(family: &Family) -> bool {
    const ENDLESS: f64 = 1e19;
    let ways = |cell: Cell| {
        let moves = family.board().neighbours(family.piece(), cell).len().max(2) as f64;
        (moves - 1.0) * (1.0 - 2.0 / moves).powf(moves / 2.0 - 1.0)
    };
    let copies = match family.symmetric() {
        None => 1,
        Some(Symmetric::Any | Symmetric::HalfTurn | Symmetric::Mirror) => 2,
        Some(Symmetric::QuarterTurn | Symmetric::Direct) => 4,
        Some(Symmetric::Octonary) => 8,
    };
    let Ends { from, to } = family.ends();
    let free_ends = [from, to].into_iter().filter(|end| family.kind() == Kind::Open && end.is_none());
    let ends: f64 = free_ends.map(|_| family.board().cell_count() as f64).product();
    family.pattern().is_none()
        && ends * family.board().cells().map(ways).product::<f64>() > ENDLESS.powi(copies)
}

/// Whole orbits of cells at which to break the symmetry. Cells on a long side have few moves, and
/// those near its middle are out of the way before the sweep's second half, where the memo pays.
pub fn leads(family: &Family) -> Vec<Cell> {
    const ENOUGH: usize = 8;
    let (board, group) = (family.board(), family.symmetries());
    if group.len() > ENOUGH {
        return Vec::new();
    }
    let size = board.size();
    let mut cells: Vec<Cell> = board.cells().collect();
    cells.sort_by_key(|cell| match board.sweeps_by_files() {
        true => (cell.rank(), (2 * cell.file() + 1).abs_diff(size.files())),
        false => (cell.file(), (2 * cell.rank() + 1).abs_diff(size.ranks())),
    });
    let mut leads = Vec::new();
    for cell in cells {
        if leads.len() >= ENOUGH {
            break;
        }
        for image in group.iter().map(|g| g.apply(cell)) {
            if !leads.contains(&image) {
                leads.push(image);
            }
        }
    }
    leads
}
