//! A board's symmetries as a group of permutations of its cells.

use std::ops::Deref;
use std::sync::Arc;

use super::{Board, Cell, Symmetry, Transform};
use crate::graph::orbit;

/// Some symmetries that form a group, with the identity first.
///
/// On a narrow board, different symmetries may move every cell alike: on one rank, the half turn is
/// also a reflection. They are then *names* of one member, which goes by the least of them. What
/// sort of symmetry a member is depends on all its names, so only the group can tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    members: Vec<Symmetry>,
    /// The names of the identity.
    kernel: Arc<[Symmetry]>,
}

impl Board {
    /// The rotations, reflections and shifts that keep the board's holes.
    pub fn symmetries(&self) -> Group {
        let (size, wrap) = (self.size(), self.wrap());
        let may_turn_sideways = size.is_square() && wrap.joins_files() == wrap.joins_ranks();
        let span = |joined: bool, side: u16| 0..if joined { side } else { 1 };
        let shifts = span(wrap.joins_ranks(), size.ranks()).flat_map(|ranks| {
            span(wrap.joins_files(), size.files()).map(move |files| Cell::new(files, ranks))
        });
        let mut members: Vec<Symmetry> = Transform::ALL
            .iter()
            .filter(|transform| may_turn_sideways || !transform.turns_sideways())
            .flat_map(|&transform| {
                shifts.clone().map(move |by| Symmetry::centred(transform, size).shifted(by))
            })
            .filter(|g| self.holes().iter().all(|&hole| !self.contains(g.apply(hole))))
            .collect();
        let moves_nothing = |g: &Symmetry| self.cells().all(|cell| g.apply(cell) == cell);
        let kernel: Arc<[Symmetry]> =
            members.iter().copied().filter(|g| g.is_identity() || moves_nothing(g)).collect();
        members.retain(|&g| kernel[1..].iter().all(|idle| g < idle.then(g)));
        Group { members, kernel }
    }

    /// The most symmetries that a board of this size and wrap has. It takes no time to tell.
    pub fn most_symmetries(&self) -> usize {
        let shifts = |joined: bool, side: u16| if joined { usize::from(side) } else { 1 };
        let (size, wrap) = (self.size(), self.wrap());
        Transform::ALL.len()
            * shifts(wrap.joins_files(), size.files())
            * shifts(wrap.joins_ranks(), size.ranks())
    }
}

impl Deref for Group {
    type Target = [Symmetry];

    fn deref(&self) -> &[Symmetry] {
        &self.members
    }
}

impl Group {
    /// The members that pass `test`, which must be a subgroup.
    pub fn subgroup(&self, test: impl Fn(Symmetry) -> bool) -> Self {
        Self { members: self.iter().copied().filter(|&g| test(g)).collect(), kernel: self.kernel.clone() }
    }

    /// The least subgroup that has all of `generators`, with its members in order.
    pub fn generated_by(&self, generators: &[Symmetry]) -> Self {
        let members =
            orbit([self[0]], |g| generators.iter().map(move |&generator| self.product(g, generator)));
        Self { members: members.into_iter().collect(), kernel: self.kernel.clone() }
    }

    /// A member whose powers are all the others, if there is one.
    pub fn generator(&self) -> Option<Symmetry> {
        self.iter().copied().find(|&g| self.generated_by(&[g]).len() == self.len())
    }

    /// The members that map the tours fixed by `subgroup` onto one another.
    pub fn normaliser(&self, subgroup: &Self) -> Self {
        self.subgroup(|by| subgroup.iter().all(|&g| subgroup.contains(&self.conjugate(g, by))))
    }

    /// The member that is `g` followed by `h`.
    pub fn product(&self, g: Symmetry, h: Symmetry) -> Symmetry {
        self.names(g.then(h)).min().expect("the identity is in the kernel")
    }

    /// The member that does to the image of a tour under `by` what `g` does to the tour.
    pub fn conjugate(&self, g: Symmetry, by: Symmetry) -> Symmetry {
        self.product(by.inverse().then(g), by)
    }

    /// The members, other than the identity, that are reflections in a line.
    pub fn mirrors(&self) -> impl Iterator<Item = Symmetry> + Clone {
        self.named(Symmetry::is_mirror)
    }

    /// Those that are half turns.
    pub fn half_turns(&self) -> impl Iterator<Item = Symmetry> + Clone {
        self.named(|name| name.transform() == Transform::Rotate180)
    }

    /// Those that are anticlockwise quarter turns, and have order 4.
    pub fn quarter_turns(&self) -> impl Iterator<Item = Symmetry> + Clone {
        self.named(|name| name.transform() == Transform::Rotate90)
            .filter(|&g| !self.product(g, g).is_identity())
    }

    fn named(&self, sort: fn(Symmetry) -> bool) -> impl Iterator<Item = Symmetry> + Clone {
        self[1..].iter().copied().filter(move |&g| self.names(g).any(sort))
    }

    fn names(&self, g: Symmetry) -> impl Iterator<Item = Symmetry> {
        [g].into_iter().chain(self.kernel[1..].iter().map(move |idle| idle.then(g)))
    }
}
