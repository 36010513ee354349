//! Required symmetry, as the subgroups that a tour may be invariant under.

use super::{Family, Kind, Pattern};
use crate::board::{Cell, Group, Symmetry};
use crate::graph::{Adjacency, Colours};
use crate::words::keywords;

keywords! {
    /// A symmetry that tours must have, in any position and perhaps with more.
    pub enum Symmetric {
        /// Any symmetry but the identity.
        Any = "any",
        /// A rotation by 180 degrees.
        HalfTurn = "half-turn",
        /// A rotation by 90 degrees.
        QuarterTurn = "quarter-turn",
        /// A reflection, lateral or diagonal.
        Mirror = "mirror",
        /// Two reflections that make a group of four, as those at right angles do.
        Direct = "direct",
        /// All eight symmetries of a square.
        Octonary = "octonary",
    }
}

/// A subgroup of a board's symmetries, given by generators. None give the trivial group.
pub type Subgroup = Vec<Symmetry>;

impl Symmetric {
    /// Every position of this symmetry within `group`.
    pub fn positions(self, group: &Group) -> Vec<Subgroup> {
        let alone = |g: Symmetry| vec![g];
        let mirrors: Vec<Symmetry> = group.mirrors().collect();
        let with_mirror = |g: Symmetry| mirrors.iter().map(move |&mirror| vec![g, mirror]);
        let order = |generators: &Subgroup| group.generated_by(generators).len();
        match self {
            Self::Any => group[1..].iter().copied().map(alone).collect(),
            Self::HalfTurn => group.half_turns().map(alone).collect(),
            Self::QuarterTurn => group.quarter_turns().map(alone).collect(),
            Self::Mirror => mirrors.iter().copied().map(alone).collect(),
            Self::Direct => (mirrors.iter().copied().flat_map(with_mirror))
                .filter(|pair| pair[0] < pair[1] && group.conjugate(pair[0], pair[1]) == pair[0])
                .collect(),
            Self::Octonary => (group.quarter_turns().flat_map(with_mirror))
                .filter(|pair| mirrors.contains(&group.product(pair[0], pair[1])) && order(pair) == 8)
                .collect(),
        }
    }

    /// Every position of oblique and of direct quaternary symmetry.
    pub fn quaternary_positions(group: &Group) -> Vec<Subgroup> {
        [Self::QuarterTurn.positions(group), Self::Direct.positions(group)].concat()
    }
}

impl Family {
    /// Subgroups such that each tour of the family is invariant under at least one.
    /// Those that no tour can have are left out.
    pub fn subgroups(&self) -> Vec<Subgroup> {
        let mut subgroups = match (self.symmetric, self.pattern) {
            (None | Some(Symmetric::Any | Symmetric::HalfTurn), Some(Pattern::Vandermonde)) => {
                Symmetric::quaternary_positions(&self.board.symmetries())
            }
            (Some(symmetric), _) => symmetric.positions(&self.board.symmetries()),
            (None, _) => return vec![Subgroup::new()],
        };
        let colours = Colours::new(self);
        // A path has no symmetry but reversal.
        subgroups.retain(|generators| self.kind != Kind::Open || generators.len() == 1);
        subgroups.retain(|generators| generators.iter().all(|&g| self.may_be_fixed_by(g, &colours)));
        subgroups
    }

    /// A necessary condition for `g`, which is not the identity, to map a tour onto itself.
    pub(crate) fn may_be_fixed_by(&self, g: Symmetry, colours: &Colours) -> bool {
        self.pivot_counts(g, colours).next().is_some()
    }

    /// How many *pivots*, or moves whose cells `g` exchanges, a tour that it fixes may have.
    ///
    /// It must either slide a circuit that it fixes along itself, or reverse it about two points, each
    /// a fixed cell or the middle of a pivot. An open tour can only be reversed, about one such point.
    pub(crate) fn pivot_counts(&self, g: Symmetry, colours: &Colours) -> impl Iterator<Item = usize> + use<> {
        let (board, piece, kind, first) = (&self.board, &self.piece, self.kind, self.board.first_cell());
        let is_fixed = |&cell: &Cell| g.apply(cell) == cell;
        let returns = |&cell: &Cell| g.apply(g.apply(cell)) == cell;
        let is_on_pivot = |&cell: &Cell| board.step_between(piece, cell, g.apply(cell)).is_some();
        let (fixed, can_reverse) = (board.cells().filter(is_fixed), board.cells().all(|cell| returns(&cell)));
        let can_stand = fixed.clone().flat_map(|cell| board.targets(piece, cell)).any(|cell| is_fixed(&cell));
        let order = g.orbit(first).count();
        let keeps_colour = colours.sign(self.slot(first)) == colours.sign(self.slot(g.apply(first)));
        let can_slide = (colours.excess().is_none()
            || keeps_colour == (board.cell_count() / order).is_multiple_of(2))
            && kind == Kind::Closed
            && board.cells().all(|cell| g.orbit(cell).count() == order);
        let (fixed, most) = (fixed.count(), board.cells().filter(returns).filter(is_on_pivot).count() / 2);
        (0..=most).filter(move |&pivots| match kind {
            Kind::Closed => (can_reverse && fixed + pivots == 2) || (can_slide && pivots == 0),
            Kind::Open => can_reverse && fixed + pivots == 1,
            // A circuit along a mirror may be fixed cell by cell.
            Kind::Pseudo => !can_reverse || can_stand || (fixed + pivots).is_multiple_of(2),
        })
    }
}
