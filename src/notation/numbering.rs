//! From the numbers of a grid to the order of its cells.

use super::margins::Grid;
use super::rows::Entry;
use super::tokens::{OUTLANDISH, VACANT};
use crate::board::{Cell, Size};
use crate::words::{join, plural};

#[derive(Clone, Copy, Debug)]
struct Visit {
    number: u32,
    cell: Cell,
    starts_circuit: bool,
}

/// The cells of a grid by what they hold.
#[derive(Debug)]
pub struct Numbering {
    /// In the order of their numbers. There is at least one.
    visits: Vec<Visit>,
    /// The cells that are marked as holes.
    pub marked: Vec<Cell>,
}

impl Numbering {
    /// The numbering of a grid of this size, if any cell was visited. A 0 in one of `holes` is no visit.
    pub fn new(grid: Grid, size: Size, holes: &[Cell]) -> Option<Self> {
        let (mut visits, mut marked, mut zeros) = (Vec::with_capacity(size.area()), Vec::new(), 0);
        for (rank, row) in (0..size.ranks()).rev().zip(grid.rows()) {
            for (cell, &entry) in size.rank_cells(rank).zip(row) {
                zeros += usize::from(entry.number() == Some(0));
                match entry.number() {
                    None => marked.push(cell),
                    Some(VACANT) => {}
                    Some(number) => visits.push(Visit {
                        number,
                        cell,
                        starts_circuit: matches!(entry, Entry::Starred(_)),
                    }),
                }
            }
        }
        // Programs leave -1, or else many zeros, in the cells that they did not reach.
        if zeros > 1 || !holes.is_empty() {
            visits.retain(|visit| visit.number != 0 || (zeros == 1 && !holes.contains(&visit.cell)));
        }
        Some(Self { visits: sorted(visits)?, marked })
    }

    /// The first number, were the numbers right: 0 or 1.
    pub fn base(&self) -> u32 {
        self.visits[0].number.min(1)
    }

    pub fn visited(&self) -> usize {
        self.visits.len()
    }

    /// How many of the numbers are larger than any should be.
    pub fn too_large(&self) -> usize {
        self.visits.iter().filter(|visit| visit.number as usize > self.visits.len()).count()
    }

    /// The pairs of cells with consecutive numbers.
    pub fn moves(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.visits.array_windows().filter(|[a, b]| b.number - a.number == 1).map(|[a, b]| [a.cell, b.cell])
    }

    /// The cells with their numbers, in order.
    pub fn numbers(&self) -> Vec<(u32, Cell)> {
        self.visits.iter().map(|visit| (visit.number, visit.cell)).collect()
    }

    pub fn circuits(&self) -> Vec<Vec<Cell>> {
        let circuits = self.visits.chunk_by(|_, next| !next.starts_circuit);
        circuits.map(|circuit| circuit.iter().map(|visit| visit.cell).collect()).collect()
    }

    /// Whether the numbers count up from the base.
    pub fn is_in_order(&self) -> bool {
        (self.base()..).zip(&self.visits).all(|(number, visit)| visit.number == number)
    }

    /// What is wrong with numbers that are not in order.
    pub fn fault(&self) -> String {
        const NAMED: usize = 4;
        let (visits, wanted) = (&self.visits, self.base()..self.base() + self.visits.len() as u32);
        let surplus = visits.chunk_by(|a, b| a.number == b.number).filter_map(|same| match *same {
            [Visit { number: OUTLANDISH, cell, .. }, ..] => {
                Some(format!("{cell} has a number that no step has"))
            }
            [Visit { number, cell, .. }] => {
                (!wanted.contains(&number)).then(|| format!("{number} (at {cell}) is too large"))
            }
            [a, b] => Some(format!("{} appears twice ({} and {})", a.number, a.cell, b.cell)),
            _ => Some(format!("{} appears {}", same[0].number, plural(same.len(), "time"))),
        });
        let is_missing = |number: &u32| visits.binary_search_by_key(number, |visit| visit.number).is_err();
        let missing: Vec<u32> = wanted.clone().filter(is_missing).collect();
        let absent = match missing.len() {
            1 => format!("{} is missing", missing[0]),
            ..=NAMED => format!("{} are missing", join(&missing, ", ")),
            count => format!("{count} numbers are missing, from {}", missing[0]),
        };
        format!("{} and {absent}", join(surplus.take(NAMED), ", "))
    }
}

/// Different numbers from a full run each know their place, so only faulty ones need comparing.
fn sorted(mut visits: Vec<Visit>) -> Option<Vec<Visit>> {
    let least = *visits.iter().min_by_key(|visit| visit.number)?;
    let mut placed = vec![Visit { number: VACANT, ..least }; visits.len()];
    let fits = |&visit: &Visit| {
        let place = placed.get_mut((visit.number - least.number) as usize);
        place.is_some_and(|place| std::mem::replace(place, visit).number == VACANT)
    };
    if visits.iter().all(fits) {
        return Some(placed);
    }
    visits.sort_by_key(|visit| visit.number);
    Some(visits)
}
