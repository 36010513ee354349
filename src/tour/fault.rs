//! The check that makes a sequence of cells a tour.

use std::collections::HashMap;

use super::{Tour, UNVISITED};
use crate::board::{Cell, Piece};
use crate::family::{Family, Kind};
use crate::words::plural;

/// Why some cells are not a tour. Steps count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Fault {
    #[error("{0:?} is not a cell")]
    NotACell(String),
    #[error("step {step} is {cell}, which is not on the board")]
    OffBoard { step: usize, cell: Cell },
    #[error("steps {first} and {second} are the same cell, {cell}")]
    Repeated { first: usize, second: usize, cell: Cell },
    #[error("{} to {} is not a {piece}'s move ({} to {})", steps[0], steps[1], cells[0], cells[1])]
    NotAMove { steps: [usize; 2], cells: [Cell; 2], piece: Piece },
    #[error("stops after {visited} of {cells} cells")]
    Stops { visited: usize, cells: usize },
    #[error("a circuit needs at least three cells")]
    ShortCircuit,
    #[error("has {}, where a tour has one and a pseudotour two or more", plural(.0, "circuit"))]
    Circuits(usize),
}

impl Tour {
    /// Fills in `places`, and finds the first fault if there is one.
    pub(super) fn validate(&mut self, family: &Family) -> Result<(), Fault> {
        let (board, piece) = (family.board(), family.piece());
        let check = |cells: [Cell; 2], steps: [usize; 2]| match board.step_between(piece, cells[0], cells[1])
        {
            Some(_) => Ok(()),
            None => Err(Fault::NotAMove { steps, cells, piece: piece.clone() }),
        };
        // A few cells far apart must not cost as much as the board that they span.
        let (is_short, mut few) = (self.cells.len() < board.cell_count(), HashMap::new());
        self.places = vec![UNVISITED; if is_short { 0 } else { self.size.area() }];
        for circuit in 0..self.stops.len() {
            let span = self.span(circuit);
            for place in span.clone() {
                let (cell, step) = (self.cells[place], place + 1);
                if !board.contains(cell) {
                    return Err(Fault::OffBoard { step, cell });
                }
                let noted = if is_short {
                    few.entry(cell).or_insert(UNVISITED)
                } else {
                    &mut self.places[self.size.index(cell)]
                };
                match std::mem::replace(noted, place as u32) {
                    UNVISITED if place > span.start => check([self.cells[place - 1], cell], [place, step])?,
                    UNVISITED => {}
                    first => return Err(Fault::Repeated { first: first as usize + 1, second: step, cell }),
                }
            }
        }
        if is_short {
            return Err(Fault::Stops { visited: self.cells.len(), cells: board.cell_count() });
        }
        if (self.stops.len() > 1) != (self.kind == Kind::Pseudo) {
            return Err(Fault::Circuits(self.stops.len()));
        }
        self.circuits().filter(|_| self.kind != Kind::Open).try_for_each(|circuit| match *circuit {
            [first, _, .., last] => check(
                [last, first],
                [last, first].map(|cell| self.places[self.size.index(cell)] as usize + 1),
            ),
            _ => Err(Fault::ShortCircuit),
        })
    }
}
