//! Finds one tour of a family, or the reason that there is none.
//!
//! A narrow board gets a complete search that is linear in its length. Any other is covered with
//! circuits, which are then merged; if that stalls, a quick sweep may show that there is no tour, and
//! on a board small enough the general search decides. A [`Solver`] can follow a classic method instead.

mod cover;
mod links;
mod narrow;
mod solver;

use std::time::{Duration, Instant};

pub use solver::{Method, Solver};

use super::validated;
use crate::count::Counter;
use crate::enumerate::{Search, TooManyCells};
use crate::family::{Family, FamilyError, Kind, Obstruction};
use crate::graph::{Graph, Vertex};
use crate::machine::{self, TooLittleMemory};
use crate::random::Random;
use crate::tour::{Canonicaliser, Tour};

/// How the quest for a tour ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T = Tour> {
    /// Here is one.
    Found(T),
    /// There is none.
    Impossible(Reason),
    /// A classic method failed, in this way. There may still be a tour.
    Failed(String),
    /// The time ran out before either was known.
    GaveUp,
}

/// Why there is no tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Reason {
    #[error(transparent)]
    Theorem(Obstruction),
    #[error("no set of moves gives every cell as many as a tour would")]
    NoCover,
    #[error("an exhaustive search found none")]
    Exhausted,
    #[error("a count of them comes to 0")]
    Counted,
}

/// Why no tour was sought.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum SolveError {
    #[error("a tour with a required symmetry, or a pseudotour, must be searched for; {0}")]
    NeedsSearch(TooManyCells),
    #[error(transparent)]
    Memory(#[from] TooLittleMemory),
    #[error(transparent)]
    Start(#[from] FamilyError),
    #[error("{0}")]
    Unsuited(&'static str),
}

/// When to give up.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// Never.
    pub const NONE: Self = Self(None);

    /// So long from now.
    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    /// Whether the time has come.
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Seeks a tour that obeys the family's ends. The same seed gives the same tour.
///
/// A pseudotour, or a tour with a required symmetry, comes from the general search, and has its limit.
///
/// ```
/// use tourcat::construct::solve::{Deadline, Outcome, solve};
/// use tourcat::{Family, Kind};
/// let closed = |size: &str| solve(&Family::knight(size.parse().unwrap(), Kind::Closed), 0, Deadline::NONE);
/// assert!(matches!(closed("50x50")?, Outcome::Found(_)));
/// assert!(matches!(closed("4x50")?, Outcome::Impossible(_)));
/// # Ok::<(), tourcat::construct::solve::SolveError>(())
/// ```
pub fn solve(family: &Family, seed: u64, deadline: Deadline) -> Result<Outcome, SolveError> {
    if let Some(obstruction) = family.obstruction() {
        return Ok(Outcome::Impossible(Reason::Theorem(obstruction)));
    }
    if family.kind() == Kind::Pseudo || family.symmetric().is_some() || family.board().cell_count() < 3 {
        return search(family, seed, deadline);
    }
    machine::require_memory(family.board().size().area() * (52 + 4 * family.piece().steps().len()))?;
    let (compiled, side) = (family.compile(), (4 * family.piece().reach()).next_power_of_two().max(8));
    let tile = |vertex| {
        [compiled.cell(vertex).rank(), compiled.cell(vertex).file()].map(|line| u32::from(line / side))
    };
    let tiles: Vec<u32> = compiled.graph.vertices().map(tile).map(|[rank, file]| rank << 16 | file).collect();
    let can_search = Search::fits(family.board()).is_ok();
    Ok(match seek(&compiled.graph, &tiles, can_search, seed, deadline) {
        Ok(vertices) => {
            let mut cells: Vec<_> = vertices.into_iter().map(|vertex| compiled.cell(vertex)).collect();
            drop((compiled, tiles));
            if !family.ends().allow(cells[0], cells[cells.len() - 1]) {
                cells.reverse();
            }
            Outcome::Found(validated(family, [cells]))
        }
        Err(Some(reason)) => Outcome::Impossible(reason),
        Err(None) if can_search && !deadline.has_passed() => search(family, seed, deadline)?,
        Err(None) => Outcome::GaveUp,
    })
}

/// A tour's vertices; or why there is none, if that is known.
pub(crate) type Sought = Result<Vec<Vertex>, Option<Reason>>;

/// Seeks a Hamiltonian cycle or path of a graph that no theorem rules out, and that has three vertices
/// or more. `tiles` numbers small clusters of vertices. If the caller `can_search`, it leaves that a hard case.
pub(crate) fn seek(graph: &Graph, tiles: &[u32], can_search: bool, seed: u64, deadline: Deadline) -> Sought {
    /// How many covers are made before other means are tried, and how long a sweep may then look.
    const TRIES: usize = 40;
    const SWEEP_SECONDS: f64 = 3.0;
    let mut random = Random::new(seed);
    if narrow::suits(graph) {
        return narrow::seek(graph, &mut random, deadline);
    }
    match cover::seek(graph, tiles, 0..TRIES, &mut random, deadline) {
        Err(None) if deadline.has_passed() => Err(None),
        Err(None) if Counter::default().proves_empty(graph, SWEEP_SECONDS) => Err(Some(Reason::Counted)),
        Err(None) if !can_search => cover::seek(graph, tiles, TRIES..usize::MAX, &mut random, deadline),
        sought => sought,
    }
}

/// Which of a search's first few tours a seed stands for, from 0.
pub(crate) fn choice_of(seed: u64, random: &mut Random) -> usize {
    const CHOICES: usize = 64;
    if seed == 0 { 0 } else { random.below(CHOICES) }
}

/// The seed picks one of the first few tours, and its orientation.
fn search(family: &Family, seed: u64, deadline: Deadline) -> Result<Outcome, SolveError> {
    let (mut random, mut last) = (Random::new(seed), None);
    let mut to_skip = choice_of(seed, &mut random);
    let flow = Search::new(family).map_err(SolveError::NeedsSearch)?.visit_until(
        &|| deadline.has_passed(),
        |tour| {
            last = Some(tour.clone());
            to_skip.checked_sub(1).map_or(std::ops::ControlFlow::Break(()), |fewer| {
                to_skip = fewer;
                std::ops::ControlFlow::Continue(())
            })
        },
    );
    Ok(match last {
        Some(tour) => {
            let mut canonicaliser = Canonicaliser::new(family);
            let symmetry = if seed == 0 { 0 } else { random.below(canonicaliser.group().len()) };
            Outcome::Found(validated(
                family,
                canonicaliser.image(&tour, symmetry).circuits().map(<[_]>::to_vec),
            ))
        }
        None if flow.is_break() => Outcome::GaveUp,
        None => Outcome::Impossible(Reason::Exhausted),
    })
}
