//! The choice between the methods that make one tour.

use std::collections::BTreeMap;

use super::{Deadline, Outcome, Reason, SolveError, solve};
use crate::board::Cell;
use crate::construct::squares_and_diamonds::{self, Leaving};
use crate::construct::warnsdorff::{self, Decision, TieBreak};
use crate::family::{Ends, Family, Kind};
use crate::machine;
use crate::words::{join, keywords};

keywords! {
    /// A way to seek one tour.
    pub enum Method {
        /// Finds a tour, or shows that there is none.
        Auto = "auto",
        /// Warnsdorff's rule. A tie goes to the cell furthest from the centre and then to the least, or with a seed by chance.
        Warnsdorff = "warnsdorff",
        /// The four systems of the chessboard in turn.
        SquaresAndDiamonds = "squares-and-diamonds",
    }
}

/// How to seek one tour.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The method.
    pub method: Method,
    /// Another seed gives another tour.
    pub seed: Option<u64>,
    /// When to give up.
    pub deadline: Deadline,
    /// Who is told of each step of a classic method.
    pub trace: Option<&'a dyn Fn(String)>,
}

impl Solver<'_> {
    /// The most cells for [`every_start`](Self::every_start).
    pub const MAX_STARTS: usize = 10_000;

    /// Seeks a tour of the family, written from `start` if that is given.
    pub fn solve(&self, family: &Family, start: Option<Cell>) -> Result<Outcome, SolveError> {
        family.whole(Kind::Open).with_ends(Ends { from: start, to: None })?;
        let family = &match family.kind() {
            Kind::Open => {
                family.clone().with_ends(Ends { from: start.or(family.ends().from), ..family.ends() })?
            }
            _ => family.clone(),
        };
        self.check_suits(family)?;
        let outcome = match self.method {
            Method::Auto => solve(family, self.seed.unwrap_or(0), self.deadline)?,
            _ if let Some(obstruction) = family.obstruction() => {
                Outcome::Impossible(Reason::Theorem(obstruction))
            }
            Method::Warnsdorff => self.warnsdorff(family, start.or(family.ends().from))?,
            Method::SquaresAndDiamonds => self.squares_and_diamonds(family),
        };
        Ok(match (outcome, start) {
            (Outcome::Found(tour), Some(start)) if tour.cells()[0] != start => {
                Outcome::Found(tour.starting_at(start).expect("the tour has the required ends"))
            }
            (outcome, _) => outcome,
        })
    }

    /// What `record` makes of the outcome from each cell. A classic method is said to fail only where
    /// a tour may exist.
    pub fn every_start<T>(
        &self,
        family: &Family,
        record: impl Fn(Outcome) -> T,
    ) -> Result<BTreeMap<Cell, T>, SolveError> {
        if family.board().cell_count() > Self::MAX_STARTS || family.kind() == Kind::Pseudo {
            return Err(SolveError::Unsuited(
                "every start is tried only for open and closed tours of up to 10000 cells",
            ));
        }
        self.check_suits(family)?;
        let complete = Self { method: Method::Auto, seed: None, ..*self };
        let outcome =
            |start: Cell| match (!self.deadline.has_passed()).then(|| self.solve(family, Some(start))) {
                None => Ok(Outcome::GaveUp),
                // The start is the required last cell.
                Some(Err(SolveError::Start(_))) => Ok(Outcome::Impossible(Reason::Exhausted)),
                Some(Ok(failed @ Outcome::Failed(_))) => match complete.solve(family, Some(start))? {
                    impossible @ Outcome::Impossible(_) => Ok(impossible),
                    _ => Ok(failed),
                },
                Some(outcome) => outcome,
            };
        family.board().cells().map(|start| Ok((start, record(outcome(start)?)))).collect()
    }

    fn check_suits(&self, family: &Family) -> Result<(), SolveError> {
        Err(SolveError::Unsuited(match self.method {
            Method::SquaresAndDiamonds if !squares_and_diamonds::suits(family) => {
                "squares and diamonds is a method for plain knight's tours of 8x8"
            }
            Method::Warnsdorff if family.kind() == Kind::Pseudo || family.symmetric().is_some() => {
                "Warnsdorff's rule makes neither pseudotours nor symmetry"
            }
            _ => return Ok(()),
        }))
    }

    fn warnsdorff(&self, family: &Family, start: Option<Cell>) -> Result<Outcome, SolveError> {
        const MOST_SHOWN: usize = 1000;
        const BYTES_A_CELL: usize = 30;
        machine::require_memory(BYTES_A_CELL * family.board().size().area())?;
        let mut step = 0u32;
        let goes_on = |Decision { at, candidates, chosen }: Decision| {
            step += 1;
            if let Some(trace) = self.trace {
                let candidates =
                    join(candidates.iter().map(|(cell, onward)| format!("{cell} ({onward})")), ", ");
                trace(format!("{step}. {at}: {candidates} -> {chosen}"));
            }
            !(step.is_multiple_of(4096) && self.deadline.has_passed())
        };
        let ties = self.seed.map_or(TieBreak::Outermost, TieBreak::Random);
        Ok(match warnsdorff::follow(family, start.unwrap_or(family.board().first_cell()), ties, goes_on) {
            Ok(tour) => Outcome::Found(tour),
            Err(_) if self.deadline.has_passed() => Outcome::GaveUp,
            Err(failure) if failure.path.len() > MOST_SHOWN => {
                Outcome::Failed(format!("Warnsdorff's rule fails: {failure}."))
            }
            Err(failure) => {
                Outcome::Failed(format!("Warnsdorff's rule fails: {failure}.\n{}", join(&failure.path, " ")))
            }
        })
    }

    fn squares_and_diamonds(&self, family: &Family) -> Outcome {
        let Some(solution) = squares_and_diamonds::solve(family, Leaving::Tidily, self.seed.unwrap_or(0))
        else {
            return Outcome::Failed("The method of squares and diamonds fails here.".into());
        };
        if let Some(trace) = self.trace {
            trace(format!("The case is {}.", solution.case));
            for (number, (system, quadrants)) in (1..).zip(solution.stages()) {
                trace(format!(
                    "{number}. {system}: {}",
                    join(quadrants.iter().map(|cells| join(*cells, " ")), " / ")
                ));
            }
        }
        Outcome::Found(solution.tour)
    }
}
