//! Where a search breaks a family's symmetry.

use crate::board::{Cell, Direction};
use crate::family::Family;

/// Whole orbits of cells whose moves are decided first. Cells on a long side have few moves, so they
/// make few cases. Those near its middle are behind the search before its second half, where partial
/// tours must agree on all that is ahead for the memo to pay.
pub fn anchors(family: &Family) -> Vec<Cell> {
    const ENOUGH: usize = 8;
    let (board, group) = (family.board(), family.symmetries());
    if !(2..=ENOUGH).contains(&group.len()) {
        return Vec::new();
    }
    let size = board.size();
    let mut cells: Vec<Cell> = board.cells().collect();
    cells.sort_by_key(|cell| match board.direction() == Direction::Files {
        true => (cell.rank(), (2 * cell.file() + 1).abs_diff(size.files())),
        false => (cell.file(), (2 * cell.rank() + 1).abs_diff(size.ranks())),
    });
    let mut anchors = Vec::new();
    for cell in cells {
        if anchors.len() >= ENOUGH {
            break;
        }
        for image in group.iter().map(|g| g.apply(cell)) {
            if !anchors.contains(&image) {
                anchors.push(image);
            }
        }
    }
    anchors
}
