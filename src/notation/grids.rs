//! Reads rows as a numbered board.

use super::margins::{self, Grid, Uneven, has_numbers};
use super::numbering::Numbering;
use super::reading::{Misreading, Notation, Reading};
use super::rows::{Entry, Rows};
use super::trial::Trial;
use crate::board::Size;
use crate::tour::Fault;

/// The tour that is in `rows`, with their labels and sums.
pub fn read(trial: &mut Trial, rows: &Rows) -> Option<Result<Reading, Misreading>> {
    let entries: Vec<&[Entry]> = rows.iter().map(|(row, _)| row).collect();
    match margins::find_map(&entries, |grid| {
        attempt(trial, grid).map(|reading| unless_cut_short(trial, reading, grid))
    }) {
        // A single row is more likely a list than a board of one rank.
        Ok(found) => found.filter(|found| {
            let is_flat = found.as_ref().is_ok_and(|reading| reading.tour.size().ranks() == 1);
            !is_flat || trial.expected.size.is_some() || entries.concat().len() == 1
        }),
        Err(Uneven { row, usual }) => {
            let (uneven, text) = rows.iter().filter(|(row, _)| has_numbers(row)).nth(row)?;
            let mut words = text.split(|c: char| c.is_whitespace() || ",;|".contains(c));
            let is_its_own = |word: &&str| rows.iter().filter(|(_, text)| text.contains(word)).count() == 1;
            let word =
                words.by_ref().filter(|word| word.contains(char::is_alphabetic)).take(4).find(is_its_own);
            // A list may run over lines of any length, but a grid's rows are more often miscounted.
            let numbers: Vec<u32> = entries.concat().into_iter().filter_map(Entry::number).collect();
            let sense = if are_coordinates(&numbers) { numbers.len() / 3 } else { numbers.len() * 3 / 4 };
            let word = word.filter(|_| uneven.len() < usual).map(String::from);
            trial.fail(sense, Misreading::UnevenRow { row: row + 1, entries: uneven.len(), usual, word })
        }
    }
}

/// Coordinates are small, and the numbers of a board go up to its size.
pub fn are_coordinates(numbers: &[u32]) -> bool {
    numbers.iter().all(|&number| 2 * (number as usize) < numbers.len())
}

/// A blank that the tour could go on to may as well be a number that has been lost.
fn unless_cut_short(trial: &Trial, reading: Reading, grid: Grid) -> Result<Reading, Misreading> {
    let (board, piece) = (reading.family.board(), reading.family.piece());
    let is_next =
        |hole| reading.tour.ends().iter().any(|&end| board.step_between(piece, end, hole).is_some());
    match *board.holes() {
        [hole]
            if trial.expected.holes.is_empty()
                && is_next(hole)
                && grid.rows().any(|row| row.contains(&Entry::Blank)) =>
        {
            Err(Misreading::Blank(hole))
        }
        _ => Ok(reading),
    }
}

/// The tour that the whole of `grid` is.
pub fn attempt(trial: &mut Trial, grid: Grid) -> Option<Reading> {
    let size = Size::new(grid.rows().len(), grid.width()).map_or_else(|error| trial.fail(0, error), Some)?;
    let numbering = Numbering::new(grid, size, &trial.expected.holes)?;
    if let Some(expected) = trial.expected.size.filter(|&expected| expected != size) {
        let sense = if numbering.is_in_order() { numbering.visited() } else { 0 };
        return trial.fail_on(
            Notation::Grid,
            size.area(),
            sense,
            Misreading::OtherSize { found: size, expected },
        );
    }
    let board_is_known = trial.expected.size.is_some() || !trial.expected.holes.is_empty();
    let holes = if board_is_known { &[] } else { &numbering.marked[..] };
    // Marks down a whole side are a border or comment signs. The grid without them comes next.
    let is_border = |file: u16| holes.iter().filter(|hole| hole.file() == file).count() == grid.rows().len();
    if is_border(0) || is_border(size.files() - 1) {
        return None;
    }
    if !numbering.is_in_order() {
        let sense = trial.legal(size, numbering.moves()).saturating_sub(numbering.too_large());
        let is_best = sense > trial.failure.sense || trial.failure.misreading == Misreading::Nothing;
        let fault = is_best.then(|| Misreading::Numbering(numbering.fault()))?;
        return trial.fail_on(Notation::Grid, size.area() - holes.len(), sense, fault);
    }
    let before = trial.failure.clone();
    let reading = trial.attempt(Notation::Grid, Some(size), holes, &numbering.circuits());
    // A fault is told in the grid's own numbers.
    if numbering.base() == 0
        && trial.failure != before
        && let Misreading::Tour(fault) = &mut trial.failure.misreading
        && let Fault::NotAMove { steps, cells, .. } = fault
    {
        *steps = steps.map(|step| step - 1);
        if let ([0, 1], [zero, _]) = (*steps, *cells) {
            trial.failure.misreading = Misreading::FromZero(fault.clone(), zero);
        }
    }
    reading
}
