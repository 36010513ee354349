//! Required symmetry, as the subgroups that a tour may be invariant under.

use super::{Colours, Family, Kind, Pattern};
use crate::board::{Symmetry, Transform};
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
        /// Two reflections at right angles.
        Direct = "direct",
        /// All eight symmetries of a square.
        Octonary = "octonary",
    }
}

/// A subgroup of a board's symmetries, given by generators. None give the trivial group.
pub type Subgroup = Vec<Symmetry>;

impl Symmetric {
    /// Every position of this symmetry within `group`, whose first member is the identity.
    pub fn positions(self, group: &[Symmetry]) -> Vec<Subgroup> {
        let moving = || group[1..].iter().copied();
        let turns = |by: Transform| moving().filter(move |g| g.transform() == by);
        let mirrors: Vec<Symmetry> = moving().filter(|g| g.is_mirror()).collect();
        let with_mirror = |g: Symmetry| mirrors.iter().map(move |&mirror| vec![g, mirror]);
        let product = |pair: &Subgroup| pair[0].then(pair[1]);
        match self {
            Self::Any => moving().map(|g| vec![g]).collect(),
            Self::HalfTurn => turns(Transform::Rotate180).map(|g| vec![g]).collect(),
            Self::QuarterTurn => turns(Transform::Rotate90).map(|g| vec![g]).collect(),
            Self::Mirror => mirrors.iter().map(|&g| vec![g]).collect(),
            Self::Direct => (mirrors.iter().copied().flat_map(with_mirror))
                .filter(|pair| pair[0] < pair[1] && product(pair).transform() == Transform::Rotate180)
                .collect(),
            Self::Octonary => turns(Transform::Rotate90)
                .flat_map(with_mirror)
                .filter(|pair| product(pair).is_mirror())
                .collect(),
        }
    }

    /// Every position of oblique and of direct quaternary symmetry.
    pub fn quaternary_positions(group: &[Symmetry]) -> Vec<Subgroup> {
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
        let colours = Colours::new(&self.board, &self.piece);
        // A path has no symmetry but reversal.
        subgroups.retain(|generators| self.kind != Kind::Open || generators.len() == 1);
        subgroups.retain(|generators| generators.iter().all(|&g| self.may_be_fixed_by(g, &colours)));
        subgroups
    }

    /// A necessary condition for `g`, which is not the identity, to map a tour onto itself. It
    /// must either slide the tour along itself, or reverse it about two points, each a fixed cell
    /// or the middle of a move. An open tour can only be reversed, about one such point.
    pub(crate) fn may_be_fixed_by(&self, g: Symmetry, colours: &Colours) -> bool {
        let (board, first) = (&self.board, self.board.first_cell());
        let fixed = board.cells().filter(|&cell| g.apply(cell) == cell).count();
        let reverses_a_move =
            || board.cells().any(|cell| board.step_between(&self.piece, cell, g.apply(cell)).is_some());
        let reverses_about = |points: usize| {
            board.cells().all(|cell| g.apply(g.apply(cell)) == cell)
                && (fixed == points || (fixed < points && reverses_a_move()))
        };
        let slides = || {
            let order = g.orbit(first).count();
            let keeps_colour = colours.sign(first) == colours.sign(g.apply(first));
            board.cells().all(|cell| g.orbit(cell).count() == order)
                && (colours.excess().is_none()
                    || keeps_colour == (board.cell_count() / order).is_multiple_of(2))
        };
        match self.kind {
            Kind::Closed => reverses_about(2) || slides(),
            Kind::Open => reverses_about(1),
            Kind::Pseudo => true,
        }
    }
}
