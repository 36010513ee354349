//! Finds one tour of a family, or the reason that there is none.
//!
//! A narrow board gets a complete search that is linear in its length. Any other is covered with
//! circuits, which are then merged; if that stalls on a board small enough, the general search decides.

mod cover;
mod graph;
mod narrow;

use std::time::{Duration, Instant};

use graph::Graph;

use super::validated;
use crate::enumerate::{Search, TooManyCells};
use crate::family::{Family, Kind, Obstruction};
use crate::random::Random;
use crate::tour::{Canonicaliser, Tour};

/// How the quest for a tour ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Here is one.
    Found(Tour),
    /// There is none.
    Impossible(Reason),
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
/// # Ok::<(), tourcat::enumerate::TooManyCells>(())
/// ```
pub fn solve(family: &Family, seed: u64, deadline: Deadline) -> Result<Outcome, TooManyCells> {
    const TRIES_BEFORE_SEARCH: usize = 40;
    if let Some(obstruction) = family.obstruction() {
        return Ok(Outcome::Impossible(Reason::Theorem(obstruction)));
    }
    let mut random = Random::new(seed);
    if family.kind() == Kind::Pseudo || family.symmetric().is_some() || family.board().cell_count() < 3 {
        return search(family, seed, deadline);
    }
    let graph = Graph::new(family);
    let path = if narrow::suits(&graph) {
        narrow::seek(&graph, &mut random, deadline)
    } else {
        let searchable = Search::fits(family.board()).is_ok();
        match cover::seek(
            &graph,
            if searchable { TRIES_BEFORE_SEARCH } else { usize::MAX },
            &mut random,
            deadline,
        ) {
            Err(None) if searchable => return search(family, seed, deadline),
            other => other,
        }
    };
    Ok(match path {
        Ok(mut cells) => {
            if !family.ends().allow(cells[0], cells[cells.len() - 1]) {
                cells.reverse();
            }
            Outcome::Found(validated(family, [cells]))
        }
        Err(reason) => reason.map_or(Outcome::GaveUp, Outcome::Impossible),
    })
}

/// A tour's cells; or why there is none, if that is known.
type Sought = Result<Vec<crate::board::Cell>, Option<Reason>>;

/// The seed picks one of the first few tours, and its orientation.
fn search(family: &Family, seed: u64, deadline: Deadline) -> Result<Outcome, TooManyCells> {
    const CHOICES: usize = 64;
    let (mut random, mut last) = (Random::new(seed), None);
    let mut to_skip = if seed == 0 { 0 } else { random.below(CHOICES) };
    let flow = Search::new(family)?.visit_until(&|| deadline.has_passed(), |tour| {
        last = Some(tour.clone());
        to_skip.checked_sub(1).map_or(std::ops::ControlFlow::Break(()), |fewer| {
            to_skip = fewer;
            std::ops::ControlFlow::Continue(())
        })
    });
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
