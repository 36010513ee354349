//! Reads a tour from its moves, in any order.

use std::collections::{BTreeMap, BTreeSet};

use super::reading::{Misreading, Notation, Reading};
use super::trial::Trial;
use crate::board::{Cell, Size};
use crate::graph::follow;

/// The tour whose moves are `cells` taken in twos.
pub fn in_twos(trial: &mut Trial, size: Option<Size>, cells: &[Cell]) -> Option<Reading> {
    let (moves @ [_, _, ..], []) = cells.as_chunks() else { return None };
    let size = trial.allows(Notation::Moves).then(|| trial.size(size, cells.iter()))??;
    // Two tours in a row have every cell twice too. But then a move also leads from each two to the next.
    let is_walk = 4 * trial.legal(size, cells[1..].as_chunks().0.iter().copied()) >= 3 * (moves.len() - 1);
    let is_likely = !is_walk && 3 * BTreeSet::from_iter(cells).len() <= 2 * cells.len();
    (is_likely || trial.expected.notation.is_some()).then(|| attempt(trial, Notation::Moves, size, moves))?
}

/// The tour that has just these moves. It begins with the first, or if it is open at an end.
pub fn attempt(trial: &mut Trial, notation: Notation, size: Size, moves: &[[Cell; 2]]) -> Option<Reading> {
    let mut neighbours: BTreeMap<Cell, Vec<Cell>> = BTreeMap::new();
    for (cell, next) in moves.iter().flat_map(|&[from, to]| [(from, to), (to, from)]) {
        let known = neighbours.entry(cell).or_default();
        known.extend((known.len() < 3 && !known.contains(&next)).then_some(next));
    }
    let listed = if notation == Notation::Moves { 2 } else { 1 };
    let sense = listed * trial.legal(size, moves.iter().copied());
    let mut fail =
        |misreading| trial.fail_on(notation, listed * moves.len().max(size.area()), sense, misreading);
    if let Some((&cell, _)) = neighbours.iter().find(|(_, next)| next.len() > 2) {
        return fail(Misreading::Fork(cell));
    }
    let cells = moves.iter().map(|cells| cells[0]).chain(moves.iter().map(|cells| cells[1]));
    let ends: Vec<Cell> = cells.clone().filter(|cell| neighbours[cell].len() == 1).collect();
    let (mut seen, mut circuits) = (BTreeSet::new(), Vec::new());
    for start in ends.iter().copied().chain(cells) {
        if !seen.contains(&start) {
            circuits.push(Vec::from_iter(follow(start, |cell| {
                [0, 1].map(|side| neighbours[&cell].get(side).copied())
            })));
            seen.extend(circuits[circuits.len() - 1].iter().copied());
        }
    }
    if let (Some(&end), 2..) = (ends.first(), circuits.len()) {
        return fail(Misreading::Pieces(circuits.len(), end));
    }
    let before = trial.failure.sense;
    let reading = trial.attempt(notation, Some(size), &[], &circuits);
    trial.failure.sense *= if trial.failure.sense > before { listed } else { 1 };
    reading
}
