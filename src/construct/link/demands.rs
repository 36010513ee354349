//! What a family's required and forbidden moves demand of a linking.

use crate::board::Cell;
use crate::family::Family;
use crate::graph::{Restrictions, sorted};
use crate::tour::Tour;

type Move = [Cell; 2];

pub struct Demands<'a> {
    restrictions: &'a Restrictions<Cell>,
    pseudotour: &'a Tour,
    /// The pseudotour's moves that must go, by circuit.
    deletions: Vec<Vec<Move>>,
    /// The required moves that it lacks, each from both its ends, by the circuit of the first.
    insertions: Vec<Vec<Move>>,
}

impl<'a> Demands<'a> {
    pub fn new(family: &'a Family, pseudotour: &'a Tour) -> Self {
        let restrictions = family.restrictions();
        let by_circuit = |moves: &mut dyn Iterator<Item = Move>| {
            let mut lists = vec![Vec::new(); pseudotour.circuits().len()];
            moves.for_each(|cells| lists[pseudotour.circuit_of(cells[0])].push(cells));
            lists
        };
        let lacking = restrictions.required().iter().filter(|&&cells| !pseudotour.has_move(cells));
        Self {
            restrictions,
            pseudotour,
            deletions: by_circuit(&mut pseudotour.moves().filter(|&cells| !restrictions.allow(cells))),
            insertions: by_circuit(&mut lacking.flat_map(|&[a, b]| [[a, b], [b, a]])),
        }
    }

    /// Whether `cuts` may be all that the circuits in which they lie lose.
    pub fn allow_deletion(&self, cuts: &[Move]) -> bool {
        let is_cut = |&cells: &Move| cuts.iter().any(|&cut| sorted(cut) == sorted(cells));
        cuts.iter().all(|&cut| {
            let circuit = self.pseudotour.circuit_of(cut[0]);
            !self.restrictions.require(cut)
                && self.deletions[circuit].iter().all(is_cut)
                && self.insertions[circuit].iter().all(|[from, _]| cuts.as_flattened().contains(from))
        })
    }

    /// Whether a move may be the only one that is inserted at each of its cells.
    pub fn allow_only_insertion(&self, [a, b]: Move) -> bool {
        self.restrictions.allow([a, b])
            && self.partners(a).all(|to| to == b)
            && self.partners(b).all(|to| to == a)
    }

    /// Whether a cell may lose a move and gain none.
    pub fn allow_end(&self, cell: Cell) -> bool {
        self.partners(cell).next().is_none()
    }

    /// The cells to which moves from `cell` must be inserted.
    fn partners(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let insertions = self.insertions[self.pseudotour.circuit_of(cell)].iter();
        insertions.filter(move |[from, _]| *from == cell).map(|&[_, to]| to)
    }
}
