//! Warnsdorff's rule: always move to the cell with the fewest onward moves, unless a move is required.

use crate::board::Cell;
use crate::family::Family;
use crate::random::Random;
use crate::tour::{Membership, Tour};

/// What settles a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreak {
    /// The cell furthest from the centre of the board, and then the least cell.
    Outermost,
    /// Chance, from this seed.
    Random(u64),
}

/// One application of the rule.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    /// Where the piece stands.
    pub at: Cell,
    /// The unvisited cells that it can reach, each with its onward moves.
    pub candidates: &'a [(Cell, usize)],
    /// The one that the rule picks.
    pub chosen: Cell,
}

/// How the rule failed. It says nothing of whether a tour exists.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.describe())]
pub struct Failure {
    /// The cells that it visited.
    pub path: Vec<Cell>,
    cells: usize,
}

impl Failure {
    fn describe(&self) -> String {
        match self.path[self.path.len() - 1] {
            last if self.path.len() < self.cells => {
                format!("it comes to a dead end at {last}, after {} of {} cells", self.path.len(), self.cells)
            }
            last => {
                format!(
                    "it visits every cell, but stops at {last}, without the last cell or the moves that this tour must have"
                )
            }
        }
    }
}

/// Follows the rule from `start`, a cell of the board, for as long as `goes_on` agrees to each decision.
pub fn follow(
    family: &Family,
    start: Cell,
    ties: TieBreak,
    mut goes_on: impl FnMut(Decision) -> bool,
) -> Result<Tour, Failure> {
    let (board, piece, size) = (family.board(), family.piece(), family.board().size());
    let mut random = if let TieBreak::Random(seed) = ties { Some(Random::new(seed)) } else { None };
    let restrictions = family.restrictions();
    let neighbours = |cell: Cell| {
        let mut neighbours = board.neighbours(piece, cell);
        neighbours.retain(|&next| restrictions.allow([cell, next]));
        neighbours
    };
    let mut onward = vec![0u8; size.area()];
    board.cells().for_each(|cell| onward[size.index(cell)] = neighbours(cell).len() as u8);
    let (mut visited, mut path, mut candidates) = (vec![false; size.area()], vec![start], Vec::new());
    while let Some(&at) = path.last() {
        visited[size.index(at)] = true;
        candidates.clear();
        for next in neighbours(at) {
            onward[size.index(next)] -= 1;
            candidates.extend(
                (!visited[size.index(next)]).then_some((next, usize::from(onward[size.index(next)]))),
            );
        }
        if let Some(&due) = candidates.iter().find(|&&(next, _)| restrictions.require([at, next])) {
            candidates = vec![due];
        }
        let nearness = |cell: Cell| {
            let square = |line: u16, side: u16| (2 * u64::from(line) + 1).abs_diff(side.into()).pow(2);
            !(square(cell.file(), size.files()) + square(cell.rank(), size.ranks()))
        };
        let rank = |&&(cell, moves): &&(Cell, usize)| {
            (moves, random.as_mut().map_or_else(|| nearness(cell), Random::word))
        };
        let Some(&(chosen, _)) = candidates.iter().min_by_key(rank) else { break };
        if !goes_on(Decision { at, candidates: &candidates, chosen }) {
            break;
        }
        path.push(chosen);
    }
    let is_whole = path.len() == board.cell_count();
    let tour = is_whole.then(|| Tour::new(family, [path.iter().copied()]).ok()).flatten();
    let is_forwards = family.ends().allow(start, path[path.len() - 1]);
    tour.filter(|tour| is_forwards && Membership::new(family).admits(tour))
        .ok_or(Failure { path, cells: board.cell_count() })
}
