//! Exact counts, without listing the tours where a sweep is quicker.

mod census;
mod graph;
mod quotient;
mod sweep;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use census::Scale;
pub use census::{By, Class};
use graph::Graph;
use num_bigint::BigUint;
use sweep::{Budget, Census, Circuits, Overrun, Schedule, Weights};

use crate::enumerate::{Encoder, Search, Tally, TooManyCells};
use crate::family::{Colours, Ends, Family, Kind, Symmetric};
use crate::progress::Progress;
use crate::words::{bytes, keywords, roughly};

keywords! {
    /// A way to count.
    pub enum Method {
        /// Sweep a frontier across the board: for narrow boards, however many tours they have.
        Sweep = "sweep",
        /// Find every tour: for any board of up to 256 cells, if its tours are few.
        Search = "search",
    }
}

/// Why a family was not counted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum CountError {
    #[error("the {family} are beyond reach: a sweep may use {} (see --memory), and needs more; it was given up at {}", bytes(*allowed as f64), bytes(*needed))]
    Memory { family: String, needed: f64, allowed: u64 },
    #[error("the {0} are beyond reach: the board is too wide for a sweep with this piece")]
    TooWide(String),
    #[error("the {family} are beyond reach: a search would examine about {} partial tours", roughly(*nodes))]
    TooLong { family: String, nodes: f64 },
    #[error(transparent)]
    TooManyCells(#[from] TooManyCells),
    #[error("distinct tours need the symmetric ones to be searched for here, but {0}")]
    Distinct(Box<Self>),
    #[error("a sweep cannot require a symmetry or a pattern: use --method search")]
    SweepCannotRequire,
    #[error("only knight's tours of a flat board with both sides even have {0}")]
    NoNets(By),
    #[error("a census by start needs --kind open, and no --from")]
    NoStarts,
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
    /// Whether to count distinct tours too.
    pub distinct: bool,
    /// Who is told how it is going.
    pub progress: &'a dyn Progress,
}

impl Default for Counter<'_> {
    fn default() -> Self {
        Self { method: None, memory: crate::machine::spare_memory(), distinct: false, progress: &() }
    }
}

/// A search examines about this many of its estimated nodes in a second.
const NODES_A_SECOND: f64 = 5e7;
/// A search that looks longer than this is not begun unless it is asked for by name.
const LONGEST_SEARCH_SECONDS: f64 = 24.0 * 3600.0;
/// A sweep this narrow is never slow, so no search is surveyed.
const NARROW: usize = 12;

enum Outcome {
    Swept(Census),
    ToSearch(Box<Search>),
}

impl Counter<'_> {
    /// The totals of one family.
    pub fn count(&self, family: &Family) -> Result<Count, CountError> {
        Ok(self.count_all(std::slice::from_ref(family))?.remove(0))
    }

    /// The totals of several families. Boards that differ only in length share one sweep, at the
    /// least memory if the shortest comes first.
    pub fn count_all(&self, families: &[Family]) -> Result<Vec<Count>, CountError> {
        let counted = |(family, outcome): (&Family, Outcome)| {
            let (diagrams, distinct) = match outcome {
                Outcome::Swept(census) => {
                    let diagrams = census.into_values().sum();
                    let distinct = self.distinct.then(|| self.burnside(family, &diagrams)).transpose();
                    (diagrams, distinct.map_err(|error| CountError::Distinct(error.into()))?)
                }
                Outcome::ToSearch(search) => {
                    let tally = search.count(self.progress);
                    (tally.diagrams.into(), self.distinct.then(|| tally.distinct.into()))
                }
            };
            let directions =
                if family.ends().are_free() && family.board().cell_count() > 1 { 2u8 } else { 1 };
            Ok(Count {
                directed: (family.kind() != Kind::Pseudo).then(|| &diagrams * directions),
                diagrams,
                distinct,
            })
        };
        families.iter().zip(self.decide(families, None)?).map(counted).collect()
    }

    /// The diagrams in each class that has any; by start, at every cell.
    pub fn census(&self, family: &Family, by: By) -> Result<BTreeMap<Class, BigUint>, CountError> {
        if by == By::Start {
            return self.by_start(family);
        }
        let scale = Scale::new(family, by).ok_or(CountError::NoNets(by))?;
        let census = match self.decide(std::slice::from_ref(family), Some(&scale))?.remove(0) {
            Outcome::Swept(census) => census,
            Outcome::ToSearch(search) => self.weigh(&search, &scale),
        };
        Ok(scale.classes(family, census))
    }

    fn by_start(&self, family: &Family) -> Result<BTreeMap<Class, BigUint>, CountError> {
        let Ends { from: None, to } = family.ends() else { return Err(CountError::NoStarts) };
        let (board, group) = (family.board(), family.symmetries());
        let leader = |cell| group.iter().map(|g| g.apply(cell)).min().unwrap_or(cell);
        let starts = || board.cells().filter(|&cell| Some(cell) != to || board.cell_count() == 1);
        let leaders: Vec<_> = starts().filter(|&cell| leader(cell) == cell).collect();
        let mut counts = BTreeMap::new();
        for start in leaders {
            let from_there =
                family.clone().with_ends(Ends { from: Some(start), to }).map_err(|_| CountError::NoStarts)?;
            counts.insert(start, Self { distinct: false, ..*self }.count(&from_there)?.diagrams);
        }
        Ok(starts().map(|cell| (Class::Start(cell), counts[&leader(cell)].clone())).collect())
    }

    /// Sweeps the families that are best swept, and prepares searches for the rest.
    fn decide(&self, families: &[Family], scale: Option<&Scale>) -> Result<Vec<Outcome>, CountError> {
        let mut outcomes = Vec::new();
        let (mut together, mut places) = (Vec::new(), Vec::new());
        for family in families {
            let plain = family.symmetric().is_none() && family.pattern().is_none();
            outcomes.push(match self.method {
                Some(Method::Sweep) if !plain => return Err(CountError::SweepCannotRequire),
                _ if family.obstruction().is_some() => Outcome::Swept(Census::new()),
                Some(Method::Search) => Outcome::ToSearch(Search::new(family)?.into()),
                _ if !plain || family.board().cell_count() == 1 => {
                    Outcome::ToSearch(feasible_search(family)?.0.into())
                }
                None if Search::fits(family.board()).is_ok() && !is_narrow(family) => {
                    self.race(family, scale)?
                }
                _ => {
                    places.push(outcomes.len());
                    together.push(family);
                    Outcome::Swept(Census::new())
                }
            });
        }
        if let Some(&longest) = together.last() {
            let censuses = self
                .sweep(&together, scale, f64::INFINITY)
                .map_err(|overrun| self.refusal(longest, overrun))?;
            places
                .into_iter()
                .zip(censuses)
                .for_each(|(place, census)| outcomes[place] = Outcome::Swept(census));
        }
        Ok(outcomes)
    }

    /// Tries a sweep for as long as it looks quicker than the search.
    fn race(&self, family: &Family, scale: Option<&Scale>) -> Result<Outcome, CountError> {
        let search = feasible_search(family);
        match self.sweep(&[family], scale, search.as_ref().map_or(f64::INFINITY, |&(_, seconds)| seconds)) {
            Ok(mut censuses) => Ok(Outcome::Swept(censuses.remove(0))),
            Err(overrun) => search
                .map(|(search, _)| Outcome::ToSearch(search.into()))
                .map_err(|_| self.refusal(family, overrun)),
        }
    }

    fn sweep(
        &self,
        families: &[&Family],
        scale: Option<&Scale>,
        seconds: f64,
    ) -> Result<Vec<Census>, Overrun> {
        let schedule = |family: &&Family| {
            Schedule::new(&match scale {
                Some(scale) => {
                    Graph::of_family(family, |cells| scale.weight(cells), &scale.symmetries(family))
                }
                None => Graph::of_family(family, |_| 0, &family.symmetries()),
            })
        };
        let (weights, budget) =
            (scale.map_or(Weights::Unused, |_| Weights::Sum), Budget { bytes: self.memory, seconds });
        let mut censuses =
            sweep::count(families.iter().map(schedule), Circuits::One, weights, budget, self.progress)?;
        // Pseudotours are the covers by any number of circuits, less those by one.
        let pseudo =
            families.iter().copied().filter(|family| family.kind() == Kind::Pseudo).collect::<Vec<_>>();
        let covers =
            sweep::count(pseudo.iter().map(schedule), Circuits::Any, weights, budget, self.progress)?;
        let closed = families.iter().zip(&mut censuses).filter(|(family, _)| family.kind() == Kind::Pseudo);
        for ((_, closed), mut covers) in closed.zip(covers) {
            closed.iter().for_each(|(&weight, count)| *covers.entry(weight).or_default() -= count);
            *closed = covers;
        }
        Ok(censuses)
    }

    /// The distinct tours by Burnside's lemma: the mean number of diagrams that a symmetry fixes.
    fn burnside(&self, family: &Family, diagrams: &BigUint) -> Result<BigUint, CountError> {
        if *diagrams == BigUint::ZERO {
            return Ok(BigUint::ZERO);
        }
        let group = family.symmetries();
        let fixed_by_others: BigUint = if quotient::applies(family) {
            let colours = Colours::new(family.board(), family.piece());
            let (graphs, parities): (Vec<_>, Vec<_>) =
                group[1..].iter().flat_map(|&g| quotient::graphs(family, g, &colours)).unzip();
            let budget = Budget { bytes: self.memory, seconds: f64::INFINITY };
            let censuses = sweep::count(
                graphs.iter().map(Schedule::new),
                Circuits::One,
                Weights::Parity,
                budget,
                self.progress,
            );
            let censuses = censuses.map_err(|overrun| self.refusal(family, overrun))?;
            censuses.iter().zip(parities).filter_map(|(census, parity)| census.get(&parity)).sum()
        } else if group.len() > 1 {
            // The diagrams of one tour are fixed as many times in all as the group has members.
            let (search, _) = feasible_search(&family.clone().with_symmetry(Some(Symmetric::Any)))?;
            let Tally { distinct, diagrams } = search.count(self.progress);
            BigUint::from(distinct) * group.len() - diagrams
        } else {
            BigUint::ZERO
        };
        Ok((diagrams + fixed_by_others) / group.len())
    }

    /// The census of a search, by weighing every tour.
    fn weigh(&self, search: &Search, scale: &Scale) -> Census {
        let encoder = || -> Option<Encoder> {
            Some(Box::new(|tour, diagrams, out| {
                let weight: u32 = tour.moves().map(|cells| scale.weight(cells)).sum();
                out.extend((diagrams << 32 | u64::from(weight)).to_le_bytes());
            }))
        };
        let mut census: BTreeMap<u32, u64> = BTreeMap::new();
        let _ = search.run(&encoder, self.progress, &mut |batch| {
            for record in batch.bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes) {
                *census.entry(record as u32).or_default() += record >> 32;
            }
            ControlFlow::Continue(())
        });
        census.into_iter().map(|(weight, count)| (weight, count.into())).collect()
    }

    fn refusal(&self, family: &Family, overrun: Overrun) -> CountError {
        match overrun {
            Overrun::Memory(needed) => {
                CountError::Memory { family: family.to_string(), needed, allowed: self.memory }
            }
            Overrun::Time | Overrun::Width => CountError::TooWide(family.to_string()),
        }
    }
}

fn is_narrow(family: &Family) -> bool {
    Schedule::new(&Graph::of_family(family, |_| 0, &[])).is_ok_and(|schedule| schedule.width <= NARROW)
}

/// The family's search and a guess at its seconds, unless it looks hopeless.
fn feasible_search(family: &Family) -> Result<(Search, f64), CountError> {
    let search = Search::new(family)?;
    let nodes = search.estimate().nodes;
    match nodes / NODES_A_SECOND {
        seconds if seconds <= LONGEST_SEARCH_SECONDS => Ok((search, seconds)),
        _ => Err(CountError::TooLong { family: family.to_string(), nodes }),
    }
}
