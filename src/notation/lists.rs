//! Reads a list of cells by name.

use std::collections::HashSet;

use super::lines::{self, Line, Role};
use super::margins::count_by_one;
use super::moves;
use super::reading::{Misreading, Notation, Reading};
use super::tokens::{self, Token};
use super::trial::Trial;
use crate::board::Cell;

/// The tour that the cells of `lines` make. Numbers beside cells are those of steps, or the other
/// fields of a table's row. Away from the cells, they may only count the steps.
pub fn read(trial: &mut Trial, lines: &[Line]) -> Option<Reading> {
    let apart = lines.iter().filter(|line| line.role == Role::Data && line.cells == 0);
    if apart.clone().any(|line| line.numbers > 1)
        || !count_by_one(apart.flat_map(|line| tokens::numbers(line.tokens)))
    {
        return trial.fail(0, Misreading::Mixed);
    }
    let together = |lines: &[Line]| Vec::from_iter(lines.iter().flat_map(|line| line.tokens).copied());
    let count = |lines: &[Line]| lines.iter().map(|line| line.cells).sum::<usize>();
    if let Some(reading) =
        if let [line] = lines { as_list(trial, line.tokens) } else { as_list(trial, &together(lines)) }
    {
        return Some(reading);
    }
    // A title may name a cell, and so may the other fields of a row.
    let body = lines::body(lines);
    if count(body) < count(lines)
        && let Some(reading) = as_list(trial, &together(body))
    {
        return Some(reading);
    }
    let mut data = body.iter().filter(|line| line.role == Role::Data && line.cells > 0);
    data.next().filter(|_| data.next().is_none()).and_then(|row| as_field(trial, row))
}

/// The tour that is one unbroken run of the cells of a row, if no other run looks like one too.
fn as_field(trial: &mut Trial, row: &Line) -> Option<Reading> {
    const STRAYS: usize = 4;
    let runs = row.tokens.split(|&token| token.is_word() || matches!(token, Token::Number(_)));
    let runs: Vec<&[Token]> = runs.filter(|run| tokens::cells(run).next().is_some()).collect();
    let is_long = |place: &usize| runs.len() > 1 && 4 * tokens::cells(runs[*place]).count() >= row.cells;
    let (place, reading) =
        (0..runs.len()).filter(is_long).find_map(|place| Some((place, as_list(trial, runs[place])?)))?;
    let is_walk = |run: &[Token]| {
        let cells: Vec<Cell> = tokens::cells(run).collect();
        cells.len() > STRAYS
            && 4 * HashSet::<&Cell>::from_iter(&cells).len() >= 3 * cells.len()
            && 2 * trial.legal(reading.tour.size(), cells.array_windows().copied()) >= cells.len()
    };
    // In JSON, `tourcat link` prints its polygon as a run of its own.
    match !row.text.contains("\"polygon\"")
        && (0..runs.len()).any(|other| other != place && is_walk(runs[other]))
    {
        true => trial.fail(usize::MAX / 2, Misreading::Crowded),
        false => Some(reading),
    }
}

fn as_list(trial: &mut Trial, tokens: &[Token]) -> Option<Reading> {
    let cells = |tokens: &[Token]| {
        let mut cells = Vec::with_capacity(tokens.len());
        cells.extend(tokens::cells(tokens));
        cells
    };
    let in_order = |trial: &mut Trial| {
        let parts =
            if tokens.contains(&Token::Bar) { tokens } else { &[] }.split(|&token| token == Token::Bar);
        let circuits: Vec<Vec<Cell>> =
            parts.map(cells).filter(|circuit| !circuit.is_empty()).map(tidy).collect();
        let is_parted = circuits.len() > 1 && circuits.iter().all(|circuit| circuit.len() > 2);
        let parted = is_parted.then(|| trial.attempt(Notation::Cells, None, &[], &circuits)).flatten();
        parted.or_else(|| trial.attempt(Notation::Cells, None, &[], &[tidy(cells(tokens))]))
    };
    trial
        .allows(Notation::Cells)
        .then(|| in_order(trial))
        .flatten()
        .or_else(|| moves::in_twos(trial, None, &cells(tokens)))
}

/// Moves written from and to repeat each cell, and a closed tour may repeat its start.
pub fn tidy<T: PartialEq>(mut cells: Vec<T>) -> Vec<T> {
    let repeats = |(place, [a, b]): (usize, &[T; 2])| (a == b) == (place % 2 == 1);
    if cells.len() > 2 && cells.array_windows().enumerate().all(repeats) {
        cells.dedup();
    }
    if cells.len() > 3 && cells.first() == cells.last() {
        cells.pop();
    }
    cells
}
