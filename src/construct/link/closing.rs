//! Closes an open tour by a linkage polygon between its ends, as Euler did.
//!
//! Joining the last cell to an earlier one, and deleting that one's onward move, reverses the
//! tail of the tour and gives it a new last cell. That is repeated until the ends are a move apart.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Linking, alternate};
use crate::board::Cell;
use crate::construct::validated;
use crate::family::{Family, Kind};
use crate::tour::{Membership, Tour};

/// A tour after some reversals.
struct Turned {
    parent: Option<usize>,
    /// The place of the cell that the last was joined to.
    pivot: usize,
    /// That cell, and the new last cell.
    cut: [Cell; 2],
}

/// Gives `use_it` a closed tour of `family` made from the open tour `open`, if a polygon is found.
/// The polygon runs from one end to the other, and its first move is an inserted one.
pub fn close<T>(family: &Family, open: &Tour, use_it: impl FnOnce(Linking) -> T) -> Option<T> {
    let (wanted, family) = (Membership::new(family), family.whole(Kind::Closed));
    let reversed = || validated(&family.whole(Kind::Open), [open.cells().iter().rev().copied()]);
    family.obstruction().is_none().then_some(())?;
    let (cells, polygon) = from_last_cell(&family, open).or_else(|| from_last_cell(&family, &reversed()))?;
    let mut moves = [Vec::new(), Vec::new()];
    alternate(&polygon, false, &mut moves);
    let tour = Some(validated(&family, [cells])).filter(|tour| wanted.admits(tour))?;
    Some(use_it(Linking { tour: &tour, inserted: &moves[0], deleted: &moves[1], polygon: &polygon }))
}

/// The closed tour and its polygon. The search heads for the first cell, and tries each cut once.
fn from_last_cell(family: &Family, open: &Tour) -> Option<(Vec<Cell>, Vec<Cell>)> {
    const MOST_STATES: usize = 200_000;
    let (board, piece, [first, last], count) =
        (family.board(), family.piece(), open.ends(), open.cells().len());
    let mut states = vec![Turned { parent: None, pivot: count - 1, cut: [last; 2] }];
    let (mut queue, mut tried) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::new());
    while let Some(Reverse((_, index))) = queue.pop().filter(|_| states.len() < MOST_STATES) {
        let mut history: Vec<&Turned> =
            std::iter::successors(Some(&states[index]), |state| Some(&states[state.parent?])).collect();
        history.pop();
        history.reverse();
        let reverse = |place: usize, state: &&Turned| {
            if place > state.pivot { count + state.pivot - place } else { place }
        };
        let cell_at = |place: usize| open.cells()[history.iter().rev().fold(place, reverse)];
        let end = states[index].cut[1];
        if board.step_between(piece, end, first).is_some() && !open.has_move([end, first]) {
            let mut cells = open.cells().to_vec();
            history.iter().for_each(|state| cells[state.pivot + 1..].reverse());
            return Some((
                cells,
                [last].into_iter().chain(history.iter().flat_map(|state| state.cut)).chain([first]).collect(),
            ));
        }
        let mut next = Vec::new();
        for joined in board.neighbours(piece, end).into_iter().filter(|&cell| !open.has_move([end, cell])) {
            let pivot = history.iter().fold(open.place(joined)?, reverse);
            let cut = [joined, cell_at(pivot + 1)];
            if open.has_move(cut) && tried.insert(cut) {
                let away = cut[1] - first;
                let distance = away.files.abs().max(away.ranks.abs()) as usize;
                queue.push(Reverse((
                    history.len() * usize::from(piece.reach()) + 2 * distance,
                    states.len() + next.len(),
                )));
                next.push(Turned { parent: Some(index), pivot, cut });
            }
        }
        states.extend(next);
    }
    None
}
