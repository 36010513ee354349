//! Exact counts, without listing the tours where a sweep is quicker.

mod burnside;
mod census;
mod error;
mod graphs;
mod ledger;
mod question;
mod recipe;
mod strategy;
mod sweeping;

use std::collections::BTreeMap;
use std::path::Path;

use census::Scale;
pub use census::{By, Class};
pub use error::CountError;
pub use ledger::{Ledger, LedgerError, Standing, Subtotal};
use num_bigint::BigUint;
use recipe::Runner;
use strategy::Purpose;

use crate::board::{Cell, Direction};
use crate::family::{Ends, Family, Kind};
use crate::progress::Progress;
use crate::sweep::{Cost, Sequel};
use crate::words::keywords;

keywords! {
    /// A way to count.
    pub enum Method {
        /// Sweep a frontier across the board: for narrow boards, however many tours they have.
        Sweep = "sweep",
        /// Find every tour: for any board of up to 256 cells, if its tours are few.
        Search = "search",
    }
}

/// What a count would take, usually to within a factor of two.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The method that most of the time would go to.
    pub method: Method,
    /// With the threads that there are, on a recent processor.
    pub seconds: f64,
    /// At the peak.
    pub memory_bytes: f64,
    /// At the peak, in the scratch folder.
    pub disk_bytes: f64,
    /// Why it would not be begun.
    pub refusal: Option<CountError>,
}

impl Estimate {
    pub(crate) fn new(
        method: Method,
        Cost { seconds, memory_bytes, disk_bytes }: Cost,
        refusal: Option<CountError>,
    ) -> Self {
        Self { method, seconds, memory_bytes, disk_bytes, refusal }
    }
}

/// A family's totals under each convention.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Sets of moves on the fixed board.
    pub diagrams: BigUint,
    /// Diagrams with a direction of travel, which required ends decide. Pseudotours have none.
    pub directed: Option<BigUint>,
    /// Diagrams up to the family's symmetries, if they were asked for.
    pub distinct: Option<BigUint>,
}

impl Count {
    /// The totals that go with so many of a family's diagrams.
    pub fn of(family: &Family, diagrams: BigUint, distinct: Option<BigUint>) -> Self {
        Self::new(
            family.kind(),
            family.ends().are_free() && family.board().cell_count() > 1,
            diagrams,
            distinct,
        )
    }

    /// `is_reversible` says whether a tour has two directions: it has moves, and no required end.
    pub(crate) fn new(kind: Kind, is_reversible: bool, diagrams: BigUint, distinct: Option<BigUint>) -> Self {
        Self {
            directed: (kind != Kind::Pseudo).then(|| &diagrams << u8::from(is_reversible)),
            diagrams,
            distinct,
        }
    }
}

/// How to count.
///
/// ```
/// use tourcat::count::Counter;
/// use tourcat::{Family, Kind};
/// let family = Family::knight("3x40".parse()?, Kind::Closed);
/// assert_eq!(Counter::default().count(&family)?.diagrams.to_string(), "11010065269439104");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    /// The method to use, or else whichever looks quicker.
    pub method: Option<Method>,
    /// The most bytes that a sweep may hold.
    pub memory: u64,
    /// The folder for what does not fit in those, or else a temporary one.
    pub scratch: Option<&'a Path>,
    /// The lines that a sweep takes one after another, or else the shorter ones.
    pub direction: Option<Direction>,
    /// Whether to count distinct tours too.
    pub distinct: bool,
    /// Who is told how it is going.
    pub progress: &'a dyn Progress,
}

impl Default for Counter<'_> {
    fn default() -> Self {
        Self {
            method: None,
            memory: crate::machine::spare_memory(),
            scratch: None,
            direction: None,
            distinct: false,
            progress: &(),
        }
    }
}

impl Counter<'_> {
    /// The totals of one family.
    pub fn count(&self, family: &Family) -> Result<Count, CountError> {
        Runner::new(self, None, Sequel::None).totals(family, &self.recipe(family, None, Purpose::COUNT)?)
    }

    /// The totals of several families, as from [`count_each`](Self::count_each).
    pub fn count_all(&self, families: &[Family]) -> Result<Vec<Count>, CountError> {
        self.count_each(families)?.collect()
    }

    /// The totals of several families, each as soon as it is known. Boards that differ only in length
    /// share their sweep if the shorter come first. It fails at once if the last is beyond reach.
    pub fn count_each<'f>(
        &'f self,
        families: &'f [Family],
    ) -> Result<impl Iterator<Item = Result<Count, CountError>> + 'f, CountError> {
        let purpose = Purpose { sequel: sequel(families), ..Purpose::COUNT };
        let estimate = (families.len() > 1).then(|| self.estimate_of(families, purpose)).transpose()?;
        let seconds =
            estimate.map(|estimate| estimate.refusal.map_or(Ok(estimate.seconds), Err)).transpose()?;
        let mut runner = Runner::new(self, seconds, purpose.sequel);
        Ok(families.iter().map(move |family| runner.totals(family, &self.recipe(family, None, purpose)?)))
    }

    /// What [`count_each`](Self::count_each) would take.
    pub fn estimate(&self, families: &[Family]) -> Result<Estimate, CountError> {
        self.estimate_of(families, Purpose { sequel: sequel(families), ..Purpose::ESTIMATE })
    }

    fn estimate_of(&self, families: &[Family], purpose: Purpose) -> Result<Estimate, CountError> {
        /// Of a long run, only a few boards are sized up, each for those before it. An odd stride takes
        /// both parities in turn.
        const SAMPLES: usize = 12;
        let (mut shared, mut rest, mut longest) = (Cost::default(), Cost::default(), None::<Estimate>);
        for run in families.rchunks((families.len() / SAMPLES) | 1) {
            let recipe = self.recipe(&run[run.len() - 1], None, purpose)?;
            let ([trunks, parts], estimate) = (recipe.costs(), recipe.estimate());
            shared = Cost { seconds: shared.seconds.max(trunks.seconds), ..shared.then(trunks) };
            rest = rest.then(Cost { seconds: parts.seconds * run.len() as f64, ..parts });
            let outweighs = |known: &Estimate| {
                known.refusal.is_some() || (estimate.refusal.is_none() && known.seconds >= estimate.seconds)
            };
            longest = longest.filter(outweighs).or(Some(estimate));
        }
        let (method, refusal) =
            longest.map_or((Method::Sweep, None), |longest| (longest.method, longest.refusal));
        Ok(Estimate::new(method, shared.then(rest), refusal))
    }

    /// The diagrams in each class that has any; by start, at every cell.
    pub fn census(&self, family: &Family, by: By) -> Result<BTreeMap<Class, BigUint>, CountError> {
        if by == By::Start {
            let (starts, families) = self.starts(family)?;
            let counts = Self { distinct: false, ..*self }.count_all(&families)?;
            return Ok(starts
                .into_iter()
                .map(|(cell, place)| (Class::Start(cell), counts[place].diagrams.clone()))
                .collect());
        }
        let scale = Scale::new(family, by).ok_or(CountError::NoNets(by))?;
        let census = Runner::new(self, None, Sequel::None)
            .census(&self.recipe(family, Some(&scale), Purpose::COUNT)?, &scale)?;
        Ok(scale.classes(family, &census))
    }

    /// What a [`census`](Self::census) would take.
    pub fn estimate_census(&self, family: &Family, by: By) -> Result<Estimate, CountError> {
        if by == By::Start {
            return Self { distinct: false, ..*self }.estimate(&self.starts(family)?.1);
        }
        let scale = Scale::new(family, by).ok_or(CountError::NoNets(by))?;
        Ok(self.recipe(family, Some(&scale), Purpose::ESTIMATE)?.estimate())
    }

    /// Each cell that a tour might start from, with its place among the families that start from one cell of each orbit.
    fn starts(&self, family: &Family) -> Result<(BTreeMap<Cell, usize>, Vec<Family>), CountError> {
        let Ends { from: None, to } = family.ends() else { return Err(CountError::NoStarts) };
        if family.obstruction().is_none() {
            self.admit(family)?;
        }
        let (board, group, mut starts, mut families) =
            (family.board(), family.symmetries(), BTreeMap::new(), Vec::new());
        for cell in board.cells().filter(|&cell| Some(cell) != to || board.cell_count() == 1) {
            if !starts.contains_key(&cell) {
                starts.extend(group.iter().map(|g| (g.apply(cell), families.len())));
                families.push(
                    family
                        .clone()
                        .with_ends(Ends { from: Some(cell), to })
                        .map_err(|_| CountError::NoStarts)?,
                );
            }
        }
        Ok((starts, families))
    }
}

fn sequel(families: &[Family]) -> Sequel {
    let is_one_board = families.iter().all(|family| family.board().size() == families[0].board().size());
    if is_one_board { Sequel::None } else { Sequel::Possible }
}
