//! Reads a flat list of numbers, which does not show the shape of its board.

use super::grids::{self, are_coordinates};
use super::lists::tidy;
use super::margins::Grid;
use super::moves;
use super::reading::{Misreading, Notation, Reading, choose};
use super::rows::Entry;
use super::tokens::VACANT;
use super::trial::Trial;
use crate::board::{Cell, Size};

/// So many moves of a list are enough to rule a size of board out.
const OPENING: usize = 15;

/// The tour that `list` is, with or without step numbers, unless it can be read as different ones.
pub fn read(trial: &mut Trial, list: &[u32]) -> Option<Result<Reading, Misreading>> {
    without_steps(list).as_deref().into_iter().chain([list]).find_map(|list| {
        let mut readings = Vec::new();
        if !are_coordinates(list) {
            readings.extend(as_grid(trial, list));
            readings.extend(as_cell_numbers(trial, list));
            readings.extend(as_successors(trial, list));
            if trial.expected.size.is_none() && list.len().isqrt().pow(2) != list.len() {
                trial.fail::<!>(list.len() / 4, Misreading::NoSize(list.len()));
            }
        }
        readings.extend(as_pairs(trial, list));
        if readings.is_empty() {
            readings.extend(as_numbered_moves(trial, list));
        }
        (!readings.is_empty()).then(|| choose(readings))
    })
}

/// The list less its step numbers, if it is in twos, threes or fives with one of those first or last.
fn without_steps(list: &[u32]) -> Option<Vec<u32>> {
    let counts_up = |&(width, column): &(usize, usize)| {
        list.len() > 3 * width
            && list.len().is_multiple_of(width)
            && list[column] <= 1
            && (list[column]..).zip(list.chunks(width)).all(|(step, group)| group[column] == step)
    };
    let (width, column) = [(3, 0), (3, 2), (2, 0), (2, 1), (5, 0)].into_iter().find(counts_up)?;
    Some(
        list.iter()
            .enumerate()
            .filter(|(place, _)| place % width != column)
            .map(|(_, &number)| number)
            .collect(),
    )
}

/// The first number of a list: 0 or 1.
fn base(list: &[u32]) -> u32 {
    u32::from(!list.contains(&0))
}

fn as_grid(trial: &mut Trial, list: &[u32]) -> Vec<Reading> {
    let entries: Vec<Entry> = list.iter().copied().map(Entry::Number).collect();
    let place = |number: u32| list.iter().position(|&entry| entry == number).map(|place| place as u32);
    let opening: Vec<u32> = (base(list)..).take(OPENING + 1).filter_map(place).collect();
    let mut sizes = sizes(trial, Notation::Grid, list.len(), opening.array_windows().copied());
    sizes.retain(|size| list.len().is_multiple_of(size.files().into()));
    let attempt =
        |size: Size| grids::attempt(trial, Grid::new(&Vec::from_iter(entries.chunks(size.files().into()))));
    sizes.into_iter().filter_map(attempt).collect()
}

/// TSPLIB ends such a list with -1.
fn as_cell_numbers(trial: &mut Trial, list: &[u32]) -> Vec<Reading> {
    let (base, list) = (base(list), tidy(list.strip_suffix(&[VACANT]).unwrap_or(list).to_vec()));
    let places: Vec<u32> = list.iter().map(|number| number - base).collect();
    let area = places.len() + trial.expected.holes.len();
    let sizes = sizes(trial, Notation::CellNumbers, area, places.array_windows().copied());
    let cells = |size: Size| places.iter().map(|&place| at_place(size, place)).collect();
    sizes
        .into_iter()
        .filter_map(|size| trial.attempt(Notation::CellNumbers, Some(size), &[], &[cells(size)]))
        .collect()
}

/// A hole, and the last cell of an open tour, has itself for its successor, or a number just off the board.
fn as_successors(trial: &mut Trial, list: &[u32]) -> Vec<Reading> {
    let from_base = |base: u32| {
        let pairs = (0..).zip(list).map(move |(place, next): (u32, _)| [place, next.wrapping_sub(base)]);
        let is_off = |place: u32| place == list.len() as u32 || place == VACANT - base || place == u32::MAX;
        let pairs = pairs.filter(move |&[place, next]| next != place && !is_off(next));
        let attempt = |size: Size| {
            let mut is_reached = vec![false; list.len()];
            let is_new = |[_, next]: [u32; 2]| {
                is_reached.get_mut(next as usize).is_some_and(|was| !std::mem::replace(was, true))
            };
            let moves: Vec<[Cell; 2]> =
                pairs.clone().map(|pair| pair.map(|place| at_place(size, place))).collect();
            (moves.len() > 1 && pairs.clone().all(is_new)).then_some((size, moves))
        };
        let likely = |&(size, ref moves): &(Size, Vec<[Cell; 2]>)| {
            2 * trial.legal(size, moves.iter().copied()) > moves.len()
        };
        let boards: Vec<_> = sizes(trial, Notation::Successors, list.len(), pairs.clone())
            .into_iter()
            .filter_map(attempt)
            .collect();
        let boards: Vec<_> =
            boards.into_iter().filter(|board| trial.expected.notation.is_some() || likely(board)).collect();
        Vec::from_iter(
            boards
                .iter()
                .filter_map(|(size, moves)| moves::attempt(trial, Notation::Successors, *size, moves)),
        )
    };
    [0, 1].into_iter().flat_map(from_base).collect()
}

/// Moves in any order, each as the numbers of two cells.
fn as_numbered_moves(trial: &mut Trial, list: &[u32]) -> Vec<Reading> {
    let base = base(list);
    let places: Vec<u32> = list.iter().map(|number| number - base).collect();
    let area = places.iter().max().map_or(0, |&last| last as usize + 1);
    let area = if (area..=4 * area).contains(&(list.len() * 2 / 3)) { area } else { return Vec::new() };
    let sizes = sizes(trial, Notation::Moves, area, places.as_chunks().0.iter().copied());
    let cells = |size: Size| Vec::from_iter(places.iter().map(|&place| at_place(size, place)));
    sizes.into_iter().filter_map(|size| moves::in_twos(trial, Some(size), &cells(size))).collect()
}

/// Every way in which the list is pairs of coordinates: of the cells in order, or else of moves.
fn as_pairs(trial: &mut Trial, list: &[u32]) -> Vec<Reading> {
    let ((twos @ [_, _, ..], []), base) = (list.as_chunks::<2>(), base(list)) else { return Vec::new() };
    let pairs = || twos.iter().map(|pair| pair.map(|number| number - base));
    let side = |axis: usize| pairs().map(|pair| pair[axis] as usize + 1).max().unwrap_or(1);
    let page = trial.expected.size.or(Size::new(side(0), side(1)).ok());
    let by_rows =
        page.map(|size| (Notation::RowColumn, page, Vec::from_iter(pairs().map(|pair| on_page(size, pair)))));
    let by_files = (
        Notation::FileRank,
        None,
        Vec::from_iter(pairs().map(|[file, rank]| Cell::new(line(file), line(rank)))),
    );
    let ways: Vec<_> = by_rows.into_iter().chain([by_files]).collect();
    let in_order = |(notation, size, cells): &(Notation, Option<Size>, Vec<Cell>)| {
        trial.allows(*notation).then(|| trial.attempt(*notation, *size, &[], &[tidy(cells.clone())]))?
    };
    match Vec::from_iter(ways.iter().filter_map(in_order)) {
        none if none.is_empty() && are_coordinates(list) => {
            Vec::from_iter(ways.iter().find_map(|(_, size, cells)| moves::in_twos(trial, *size, cells)))
        }
        readings => readings,
    }
}

/// The boards to try a notation on with so many cells, the squarest and the wider first. After the
/// first, they are only those on which the first few `moves`, between places, make some sense.
fn sizes(trial: &Trial, notation: Notation, area: usize, moves: impl Iterator<Item = [u32; 2]>) -> Vec<Size> {
    if !trial.allows(notation) {
        return Vec::new();
    }
    if let Some(size) = trial.expected.size {
        return vec![size];
    }
    let ranks = (1..=area.isqrt()).rev().filter(|&ranks| area.is_multiple_of(ranks));
    let mut sizes: Vec<Size> = ranks
        .flat_map(|ranks| [Size::new(ranks, area / ranks), Size::new(area / ranks, ranks)])
        .flatten()
        .collect();
    sizes.dedup();
    let (squarest, opening) = (sizes.first().copied(), Vec::from_iter(moves.take(OPENING)));
    sizes.retain(|&size| {
        let moves = opening.iter().map(|places| places.map(|place| at_place(size, place)));
        Some(size) == squarest || 2 * trial.legal(size, moves) >= opening.len()
    });
    sizes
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
