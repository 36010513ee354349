//! Exact counts, without listing the tours where a sweep is quicker.

mod burnside;
mod census;
mod strategy;
mod sweeping;

use std::collections::BTreeMap;

use burnside::Formula;
use census::Scale;
pub use census::{By, Class};
use num_bigint::BigUint;
use strategy::{Question, Way};

use crate::enumerate::{Search, TooManyCells};
use crate::family::{Ends, Family, Kind};
use crate::progress::Progress;
use crate::search::Backtrack;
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
    #[error("the {family} are beyond reach: a sweep may use {}, and needs more; it was given up at {}", bytes(*allowed as f64), bytes(*needed))]
    Memory { family: String, needed: f64, allowed: u64 },
    #[error("{0}; a search needs little memory, but would take hours")]
    SlowSearch(Box<Self>),
    #[error("the {0} are beyond reach: the frontier of a sweep would be too wide")]
    TooWide(String),
    #[error("the {family} are beyond reach: a search would examine about {} partial tours", roughly(*nodes))]
    TooLong { family: String, nodes: f64 },
    #[error("these tours can only be counted by a search, which takes up to {} cells", Search::MAX_CELLS)]
    TooManyCells(TooManyCells),
    #[error(
        "the search takes graphs of up to {} vertices and {} edges",
        Backtrack::MAX_VERTICES,
        Backtrack::MAX_EDGES
    )]
    GraphTooLarge,
    #[error("the distinct tours need the symmetric ones: {0}")]
    Distinct(Box<Self>),
    #[error("a sweep cannot require this symmetry or pattern here")]
    SweepCannotRequire,
    #[error("only knight's tours of a flat board with both sides even have {0}")]
    NoNets(By),
    #[error("a census by start needs open tours with no required start")]
    NoStarts,
}

// `#[from]` would make it the source, and its advice to use `count` would be printed too.
impl From<TooManyCells> for CountError {
    fn from(error: TooManyCells) -> Self {
        Self::TooManyCells(error)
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

impl Counter<'_> {
    /// The totals of one family.
    pub fn count(&self, family: &Family) -> Result<Count, CountError> {
        Ok(self.count_all(std::slice::from_ref(family))?.remove(0))
    }

    /// The totals of several families. Boards that differ only in length share one sweep, at the
    /// least memory if the shortest comes first.
    pub fn count_all(&self, families: &[Family]) -> Result<Vec<Count>, CountError> {
        let mut counts = vec![None; families.len()];
        let mut known = |place: usize, [diagrams, distinct]: [BigUint; 2]| {
            let family = &families[place];
            let is_reversible = family.ends().are_free() && family.board().cell_count() > 1;
            counts[place] =
                Some(Count::new(family.kind(), is_reversible, diagrams, self.distinct.then_some(distinct)));
        };
        let tally = |search: &Search| {
            let tally = search.count(self.progress);
            [tally.diagrams.into(), tally.distinct.into()]
        };
        let (mut plain, mut by_formula) = (Vec::new(), Vec::new());
        for (place, family) in families.iter().enumerate() {
            if family.obstruction().is_some() {
                known(place, Default::default());
            } else if let Err(refusal) = self.admit(family) {
                return Err(refusal);
            } else if let Some(search) = self.only_search(family, burnside::has_formula(family))? {
                known(place, tally(&search));
            } else if family.symmetric().is_none() {
                plain.push(place);
            } else {
                by_formula.push((place, None));
            }
        }
        let questions: Vec<_> = plain.iter().map(|&place| Question::All(&families[place], None)).collect();
        for (place, way) in plain.into_iter().zip(self.decide(&questions)?) {
            match way {
                Way::Search(search) => known(place, tally(&search)),
                Way::Swept(census) => match census.into_values().sum() {
                    diagrams if self.distinct && diagrams != BigUint::ZERO => {
                        by_formula.push((place, Some(diagrams)))
                    }
                    diagrams => known(place, [diagrams, BigUint::ZERO]),
                },
            }
        }
        let totals =
            self.by_formula(by_formula.iter().map(|(place, all)| (&families[*place], all.as_ref())))?;
        by_formula.iter().zip(totals).for_each(|(&(place, _), totals)| known(place, totals));
        Ok(counts.into_iter().map(|count| count.expect("each family was counted in some way")).collect())
    }

    /// Refuses a board that is plainly beyond every method, before any memory is spent on it.
    fn admit(&self, family: &Family) -> Result<(), CountError> {
        /// About what the graph and the schedule of a sweep take for each cell, and for each of its moves.
        const BYTES: [usize; 2] = [150, 24];
        let needed =
            (family.board().cell_count() * (BYTES[0] + BYTES[1] * family.piece().steps().len())) as f64;
        match Search::fits(family.board()) {
            Err(_) if !strategy::may_be_narrow(family) => Err(CountError::TooWide(family.to_string())),
            Err(_) if needed > self.memory as f64 => {
                Err(CountError::Memory { family: family.to_string(), needed, allowed: self.memory })
            }
            _ => Ok(()),
        }
    }

    /// The diagrams and distinct tours of families, from the diagrams that subgroups fix. One that
    /// requires no symmetry comes with the number of all its diagrams.
    fn by_formula<'a>(
        &self,
        families: impl Iterator<Item = (&'a Family, Option<&'a BigUint>)>,
    ) -> Result<Vec<[BigUint; 2]>, CountError> {
        let formulas: Vec<_> =
            families.map(|(family, all)| (family, all, Formula::new(family, self.distinct))).collect();
        let questions: Vec<Question> = formulas
            .iter()
            .flat_map(|(family, all, formula)| {
                formula.terms[usize::from(all.is_some())..]
                    .iter()
                    .map(|term| Question::Fixed(family, &term.members))
            })
            .collect();
        let is_for_distinct = formulas.iter().any(|(_, all, _)| all.is_some());
        let ways = self.decide(&questions).map_err(|error| match is_for_distinct {
            true => CountError::Distinct(error.into()),
            false => error,
        })?;
        let mut counts = ways.into_iter().map(|way| match way {
            Way::Swept(census) => census.into_values().sum(),
            Way::Search(search) => search.count(self.progress).diagrams.into(),
        });
        let evaluate = |(_, all, formula): &(_, Option<&BigUint>, Formula)| {
            formula.evaluate(all.cloned().into_iter().chain(&mut counts))
        };
        Ok(formulas.iter().map(evaluate).collect())
    }

    /// The diagrams in each class that has any; by start, at every cell.
    pub fn census(&self, family: &Family, by: By) -> Result<BTreeMap<Class, BigUint>, CountError> {
        if by == By::Start {
            return self.by_start(family);
        }
        let scale = Scale::new(family, by).ok_or(CountError::NoNets(by))?;
        if family.obstruction().is_some() {
            return Ok(BTreeMap::new());
        }
        self.admit(family)?;
        let way =
            match self.only_search(family, family.symmetric().is_none() && family.pattern().is_none())? {
                Some(search) => Way::Search(search.into()),
                None => self.decide(&[Question::All(family, Some(&scale))])?.remove(0),
            };
        let census = match way {
            Way::Swept(census) => census,
            Way::Search(search) => self.weigh(&search, &scale),
        };
        Ok(scale.classes(family, census))
    }

    fn by_start(&self, family: &Family) -> Result<BTreeMap<Class, BigUint>, CountError> {
        let Ends { from: None, to } = family.ends() else { return Err(CountError::NoStarts) };
        if family.obstruction().is_none() {
            self.admit(family)?;
        }
        let (board, group) = (family.board(), family.symmetries());
        let representative = |cell| group.iter().map(|g| g.apply(cell)).min().unwrap_or(cell);
        let starts = || board.cells().filter(|&cell| Some(cell) != to || board.cell_count() == 1);
        let representatives: Vec<_> = starts().filter(|&cell| representative(cell) == cell).collect();
        let mut counts = BTreeMap::new();
        for start in representatives {
            let from_there =
                family.clone().with_ends(Ends { from: Some(start), to }).map_err(|_| CountError::NoStarts)?;
            counts.insert(start, Self { distinct: false, ..*self }.count(&from_there)?.diagrams);
        }
        Ok(starts().map(|cell| (Class::Start(cell), counts[&representative(cell)].clone())).collect())
    }
}
