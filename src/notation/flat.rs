//! The readings of a flat list of numbers, which does not show the shape of its board.

use super::grids::{Entry, Grid};
use super::{Misreading, Notation, Reader, Reading, lists};
use crate::board::{Cell, Size};

/// So many cells of a list are enough to rule a size of board out.
const OPENING: usize = 16;

impl Reader {
    /// Every way in which a flat list is a grid on one line, or the cells by their numbers.
    pub(super) fn as_board_numbers(&mut self, list: &[u32]) -> Vec<Reading> {
        let mut readings = Vec::new();
        if lists::are_coordinates(list) {
            return readings;
        }
        let (base, cell_numbers) = (u32::from(!list.contains(&0)), lists::tidy(list.to_vec()));
        let entries: Vec<Entry> = list.iter().copied().map(Entry::Number).collect();
        let place = |number: u32| list.iter().position(|&entry| entry == number).map(|place| place as u32);
        let opening: Vec<u32> = (base..).take(OPENING).filter_map(place).collect();
        for size in self.sizes(Notation::Grid, list.len(), &opening) {
            let rows: Vec<&[Entry]> = entries.chunks(size.files().into()).collect();
            if rows[rows.len() - 1].len() == rows[0].len() {
                readings.extend(self.grid(Grid::new(&rows)));
            }
        }
        let places = cell_numbers.iter().map(|number| number - base);
        let opening: Vec<u32> = places.clone().take(OPENING).collect();
        for size in
            self.sizes(Notation::CellNumbers, cell_numbers.len() + self.expected.holes.len(), &opening)
        {
            let cells = places.clone().map(|place| at_place(size, place)).collect();
            readings.extend(self.attempt(Notation::CellNumbers, Some(size), &[], &[cells]));
        }
        if self.expected.size.is_none() && list.len().isqrt().pow(2) != list.len() {
            self.fail(list.len() / 4, Misreading::NoSize(list.len()));
        }
        readings
    }

    /// Every way in which a flat list is pairs of coordinates.
    pub(super) fn as_pairs(&mut self, list: &[u32]) -> Vec<Reading> {
        let (Some(pairs), mut readings) = (lists::pairs(list), Vec::new()) else { return Vec::new() };
        let side = |axis: usize| pairs.iter().map(|pair| pair[axis] as usize + 1).max().unwrap_or(1);
        let size = self.expected.size.or(Size::new(side(0), side(1)).ok());
        if let Some(size) = size.filter(|_| self.allows(Notation::RowColumn)) {
            let cells = pairs.iter().map(|&pair| on_page(size, pair)).collect();
            readings.extend(self.attempt(Notation::RowColumn, Some(size), &[], &[cells]));
        }
        if self.allows(Notation::FileRank) {
            let cells = pairs.iter().map(|&[file, rank]| Cell::new(line(file), line(rank))).collect();
            readings.extend(self.attempt(Notation::FileRank, None, &[], &[cells]));
        }
        readings
    }

    /// The boards to try a notation on with so many cells, the squarest and the wider first.
    /// After the first, they are only those on which the tour's `opening` places make some sense.
    fn sizes(&self, notation: Notation, area: usize, opening: &[u32]) -> Vec<Size> {
        if !self.allows(notation) {
            return Vec::new();
        }
        if let Some(size) = self.expected.size {
            return vec![size];
        }
        let ranks = (1..=area.isqrt()).rev().filter(|&ranks| area.is_multiple_of(ranks));
        let mut sizes: Vec<Size> = ranks
            .flat_map(|ranks| [Size::new(ranks, area / ranks), Size::new(area / ranks, ranks)])
            .flatten()
            .collect();
        sizes.dedup();
        let squarest = sizes.first().copied();
        sizes.retain(|&size| {
            let moves = opening.array_windows().map(|places| places.map(|place| at_place(size, place)));
            Some(size) == squarest || 2 * self.legal(size, moves) + 1 >= opening.len()
        });
        sizes
    }
}

/// A line's number as a cell takes it. One that is too large is off every board.
fn line(number: u32) -> u16 {
    number.try_into().unwrap_or(u16::MAX)
}

/// The cell in a row from the top and a column.
fn on_page(size: Size, [row, column]: [u32; 2]) -> Cell {
    Cell::new(line(column), (size.ranks() - 1).checked_sub(line(row)).unwrap_or(line(row)))
}

/// The cell at a place, from 0, on a board that is read like a page.
fn at_place(size: Size, place: u32) -> Cell {
    let files = u32::from(size.files());
    on_page(size, [place / files, place % files])
}
