//! The sets of diagrams that one sweep or one search can count.

use super::CountError;
use super::census::Scale;
use super::sweeping::{self, Sweep};
use crate::board::{Cell, Direction, Group};
use crate::enumerate::Search;
use crate::family::{Compiled, Family};
use crate::graph::Adjacency;
use crate::sweep::{self, Overrun, Plan, Trunk, Weights, quotient};

/// Some diagrams to be counted. The family's own required symmetry plays no part.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// All of a family's, by their weight on a scale if there is one.
    All(&'a Family, Option<&'a Scale>),
    /// Those that a subgroup fixes, given its members. It is not the trivial one.
    Fixed(&'a Family, &'a Group),
}

/// The plan for [`Question::All`].
pub fn plan(
    family: &Family,
    compiled: &Compiled,
    scale: Option<&Scale>,
    trunk: Trunk,
) -> Result<Plan, Overrun> {
    let group = scale.map_or_else(|| family.symmetries().to_vec(), |scale| scale.symmetries(family));
    let along_lines = group.into_iter().filter(|&g| compiled.keeps_or_reverses_lines(g));
    let symmetries = Vec::from_iter(along_lines.map(|g| compiled.permutation(g)));
    let Some(scale) = scale else {
        return sweeping::plan(&compiled.graph, &symmetries, Weights::Unused, trunk);
    };
    let graph = compiled.graph.clone().weighted(|edge| scale.weight(edge.map(|end| compiled.cell(end))));
    sweeping::plan(&graph, &symmetries, Weights::Sum, trunk)
}

impl Question<'_> {
    pub fn family(&self) -> &Family {
        let (Self::All(family, _) | Self::Fixed(family, _)) = self;
        family
    }

    /// What is to be done, for messages.
    pub fn job(self) -> String {
        match self {
            Self::All(family, Some(scale)) => format!("a census by {} of the {family}", scale.by()),
            _ => format!("counting the {}", self.family()),
        }
    }

    pub fn can_be_swept(self) -> bool {
        let cells = self.family().board().cell_count();
        match self {
            Self::All(..) => cells > 1,
            Self::Fixed(family, members) => {
                members.generator().is_some() && quotient::applies(family.kind(), cells, members.len())
            }
        }
    }

    /// For one that [can be swept](Self::can_be_swept).
    pub fn sweep(self, direction: Direction, trunk: Trunk) -> Result<Sweep, Overrun> {
        let compiled = self.family().compile_along(direction);
        match self {
            Self::All(family, scale) => plan(family, &compiled, scale, trunk).map(Sweep::from),
            Self::Fixed(_, members) => {
                let g = members.generator().expect("the group is cyclic");
                Sweep::fixed_by(&compiled.graph, &compiled.permutation(g), trunk)
            }
        }
    }

    pub fn search(self) -> Result<Search, CountError> {
        let plain = self.family().clone().with_symmetry(None);
        Ok(match self {
            Self::All(..) => Search::new(&plain)?,
            Self::Fixed(_, members) => Search::fixed_by(&plain, members)?,
        })
    }
}

/// Whether the board might be narrow enough to sweep. It takes no memory, and little time if it is
/// not. The cells of a line that have a move to an earlier one must all be in one frontier, or in
/// that of a quotient by the required symmetry.
pub fn may_be_narrow(family: &Family, direction: Direction) -> bool {
    let (board, size) = (family.board(), family.board().size());
    let by_files = direction == Direction::Files;
    let (lines, length) = if by_files { (size.files(), size.ranks()) } else { (size.ranks(), size.files()) };
    let width = |line: u16| {
        let cells =
            (0..length).map(|along| if by_files { Cell::new(line, along) } else { Cell::new(along, line) });
        cells
            .filter(|&cell| {
                board.contains(cell) && family.neighbours_of(cell).any(|to| direction.line(to) < line)
            })
            .count()
    };
    let most = sweep::MAX_SLOTS * if family.symmetric().is_some() { 4 } else { 1 };
    usize::from(length) <= most || (0..lines).all(|line| width(line) <= most)
}
