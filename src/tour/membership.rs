//! Whether a tour has the ends, moves, symmetry and pattern that a family requires.

use super::Tour;
use crate::board::Cell;
use crate::family::{Ends, Family, Pattern, Restrictions, Subgroup, Symmetric};
use crate::graph::orbit;

/// A family's requirements beyond its board, piece and kind.
#[derive(Clone, Debug)]
pub struct Membership {
    ends: Ends,
    restrictions: Restrictions,
    pattern: Option<Pattern>,
    subgroups: Vec<Subgroup>,
    /// The groups of order four that may permute a Vandermondian pseudotour's circuits.
    quaternary: Vec<Subgroup>,
}

impl Membership {
    /// The requirements of `family`.
    pub fn new(family: &Family) -> Self {
        let quaternary = match family.pattern() {
            Some(Pattern::Vandermonde) => Symmetric::quaternary_positions(&family.board().symmetries()),
            _ => Vec::new(),
        };
        Self {
            ends: family.ends(),
            restrictions: family.restrictions().clone(),
            pattern: family.pattern(),
            subgroups: family.subgroups(),
            quaternary,
        }
    }

    /// Whether `tour` meets them, in one direction or the other.
    #[inline]
    pub fn admits(&self, tour: &Tour) -> bool {
        let [first, last] = tour.ends();
        let invariant = |subgroup: &Subgroup| tour.is_invariant(subgroup);
        let crossed = |cells| {
            let partner = crossing_partner(cells);
            tour.place(partner[0]).is_some() && tour.has_move(partner)
        };
        let patterned = match self.pattern {
            None => true,
            Some(Pattern::Crosspatch) => tour.moves().all(crossed),
            Some(Pattern::Vandermonde) => {
                tour.circuits().len() == 4
                    && self.quaternary.iter().any(|h| reaches_every_circuit(tour, h) && invariant(h))
            }
        };
        patterned
            && (self.ends.allow(first, last) || self.ends.allow(last, first))
            && self.restrictions.required().iter().all(|&cells| tour.has_move(cells))
            && !self.restrictions.forbidden().iter().any(|&cells| tour.has_move(cells))
            && self.subgroups.iter().any(invariant)
    }
}

/// The only other knight's move with the same midpoint: the second diagonal of its 2x3 rectangle.
pub fn crossing_partner([from, to]: [Cell; 2]) -> [Cell; 2] {
    [Cell::new(from.file(), to.rank()), Cell::new(to.file(), from.rank())]
}

/// Whether the images of one cell under a subgroup lie on all the circuits.
fn reaches_every_circuit(tour: &Tour, generators: &Subgroup) -> bool {
    let orbit = orbit([tour.cells()[0]], |cell| generators.iter().map(move |g| g.apply(cell)));
    (0..tour.circuits().len()).all(|circuit| orbit.iter().any(|&cell| tour.circuit_of(cell) == circuit))
}
