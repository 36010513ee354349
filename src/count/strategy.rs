//! Chooses between a sweep and a search for each thing that is to be counted, and runs it.

use std::ops::ControlFlow;

use super::census::Scale;
use super::graph::{Graph, Weight};
use super::sweep::{self, Budget, Census, Circuits, Overrun, Schedule, Weights};
use super::{CountError, Counter, Method, quotient};
use crate::board::{Cell, Group};
use crate::enumerate::{Encoder, Search};
use crate::family::{Family, Kind};

/// A search examines about this many of its estimated nodes in a second.
const NODES_A_SECOND: f64 = 5e7;
/// A search that looks longer than this is not begun unless it is asked for by name.
const LONGEST_SEARCH_SECONDS: f64 = 24.0 * 3600.0;
/// Nor one longer than this for want of memory, with which a sweep might take seconds.
const LONGEST_STAND_IN_SECONDS: f64 = 3600.0;
/// A sweep this narrow is never slow, so no search is surveyed.
const NARROW: usize = 12;

/// Some diagrams to be counted. The family's own required symmetry plays no part.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// All of a family's, by their weight on a scale if there is one.
    All(&'a Family, Option<&'a Scale>),
    /// Those that a subgroup fixes, given its members. It is not the trivial one.
    Fixed(&'a Family, &'a Group),
}

/// One graph to sweep, and how its circuits go into the answer to a question.
struct Part {
    graph: Graph,
    /// Only the circuits of this weight count, and they count as of weight 0.
    only: Option<Weight>,
}

impl Question<'_> {
    fn family(&self) -> &Family {
        let (Self::All(family, _) | Self::Fixed(family, _)) = self;
        family
    }

    fn can_be_swept(self) -> bool {
        match self {
            Self::All(family, _) => family.board().cell_count() > 1,
            Self::Fixed(family, members) => {
                quotient::applies(family, members.len()) && members.generator().is_some()
            }
        }
    }

    /// The graphs whose circuits answer one that [can be swept](Self::can_be_swept).
    fn parts(self) -> Vec<Part> {
        let whole = |graph| vec![Part { graph, only: None }];
        match self {
            Self::All(family, None) => whole(Graph::of_family(family, |_| 0, &family.symmetries())),
            Self::All(family, Some(scale)) => {
                whole(Graph::of_family(family, |cells| scale.weight(cells), &scale.symmetries(family)))
            }
            Self::Fixed(family, members) => {
                let generator = members.generator().into_iter();
                let graphs = generator.flat_map(|g| quotient::graphs(family, g));
                graphs.map(|(graph, parity)| Part { graph, only: Some(parity) }).collect()
            }
        }
    }

    fn weights(self) -> Weights {
        match self {
            Self::All(_, None) => Weights::Unused,
            Self::All(_, Some(_)) => Weights::Sum,
            Self::Fixed(..) => Weights::Parity,
        }
    }

    fn search(self) -> Result<Search, CountError> {
        let plain = self.family().clone().with_symmetry(None);
        Ok(match self {
            Self::All(..) => Search::new(&plain)?,
            Self::Fixed(_, members) => {
                Search::fixed_by(&plain, members, plain.symmetries().normaliser(members).to_vec())?
            }
        })
    }
}

/// How a question is to be answered.
pub enum Way {
    /// By a sweep that has been made.
    Swept(Census),
    Search(Box<Search>),
}

impl Counter<'_> {
    /// Sweeps for the questions that are best swept, and prepares searches for the rest. All must
    /// be of one sort. Sweeps that need no comparing with a search are made together.
    pub(super) fn decide(&self, questions: &[Question]) -> Result<Vec<Way>, CountError> {
        let (mut ways, mut together, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for &question in questions {
            let is_narrow =
                |part: &Part| Schedule::new(&part.graph).is_ok_and(|schedule| schedule.width <= NARROW);
            let may_search = self.method.is_none() && Search::fits(question.family().board()).is_ok();
            ways.push(if !question.can_be_swept() {
                Way::Search(feasible(question.search()?)?.0.into())
            } else if may_search && !question.parts().iter().all(is_narrow) {
                self.race(question)?
            } else {
                places.push(ways.len());
                together.push(question);
                Way::Swept(Census::new())
            });
        }
        if let Some(&longest) = together.last() {
            let censuses =
                self.sweep(&together, f64::INFINITY).map_err(|overrun| self.refusal(longest, overrun))?;
            places.into_iter().zip(censuses).for_each(|(place, census)| ways[place] = Way::Swept(census));
        }
        Ok(ways)
    }

    /// Whether a sweep that looks quicker than `seconds` shows the family to have no tour.
    pub(crate) fn proves_empty(&self, family: &Family, seconds: f64) -> bool {
        let swept = may_be_narrow(family).then(|| self.sweep(&[Question::All(family, None)], seconds));
        matches!(swept, Some(Ok(censuses)) if censuses[0].values().all(|count| count.bits() == 0))
    }

    /// Tries a sweep for as long as it looks quicker than the search.
    fn race(&self, question: Question) -> Result<Way, CountError> {
        let search = question.search().and_then(feasible);
        let seconds = search.as_ref().map_or(f64::INFINITY, |&(_, seconds)| seconds);
        match (self.sweep(&[question], seconds), search) {
            (Ok(mut censuses), _) => Ok(Way::Swept(censuses.remove(0))),
            (Err(overrun), Err(_)) => Err(self.refusal(question, overrun)),
            (Err(overrun @ Overrun::Memory(_)), Ok(_)) if seconds > LONGEST_STAND_IN_SECONDS => {
                Err(CountError::SlowSearch(self.refusal(question, overrun).into()))
            }
            (Err(_), Ok((search, _))) => Ok(Way::Search(search.into())),
        }
    }

    fn sweep(&self, questions: &[Question], seconds: f64) -> Result<Vec<Census>, Overrun> {
        let mut answers =
            self.sweep_for(questions.iter().map(Some), Circuits::One, questions[0].weights(), seconds)?;
        // Pseudotours are the covers by any number of circuits, less those by one.
        let pseudo =
            questions.iter().map(|question| Some(question).filter(|it| it.family().kind() == Kind::Pseudo));
        let covers = self.sweep_for(pseudo, Circuits::Any, questions[0].weights(), seconds)?;
        for (closed, mut covers) in answers.iter_mut().zip(covers).filter(|(_, covers)| !covers.is_empty()) {
            closed.iter().for_each(|(&weight, count)| *covers.entry(weight).or_default() -= count);
            *closed = covers;
        }
        Ok(answers)
    }

    /// The circuits or covers that answer each question that is there, from one plan.
    fn sweep_for<'a>(
        &self,
        questions: impl ExactSizeIterator<Item = Option<&'a Question<'a>>> + Send,
        circuits: Circuits,
        weights: Weights,
        seconds: f64,
    ) -> Result<Vec<Census>, Overrun> {
        let (mut answers, mut uses) = (vec![Census::new(); questions.len()], Vec::new());
        // The graphs of a long sequence are too large to hold together.
        let parts = questions.enumerate().flat_map(|(place, question)| {
            question.into_iter().flat_map(|question| question.parts()).map(move |part| (place, part))
        });
        let schedules = parts.map(|(place, part)| {
            uses.push((place, part.only));
            Schedule::new(&part.graph)
        });
        let budget = Budget { bytes: self.memory, seconds };
        // Within the pool, the many short stages need not each wake a thread and wait for it.
        let censuses = rayon::scope(|_| sweep::count(schedules, circuits, weights, budget, self.progress))?;
        for ((place, only), mut census) in uses.into_iter().zip(censuses) {
            match only {
                None => answers[place] = census,
                Some(weight) => {
                    *answers[place].entry(0).or_default() += census.remove(&weight).unwrap_or_default()
                }
            }
        }
        Ok(answers)
    }

    /// The census of a search, by weighing every tour.
    pub(super) fn weigh(&self, search: &Search, scale: &Scale) -> Census {
        let encoder = || -> Option<Encoder> {
            Some(Box::new(|tour, diagrams, out| {
                let weight: Weight = tour.moves().map(|cells| scale.weight(cells)).sum();
                out.extend((diagrams << 32 | u64::from(weight)).to_le_bytes());
            }))
        };
        let mut census = std::collections::BTreeMap::<Weight, u64>::new();
        let _ = search.run(&encoder, self.progress, &mut |batch| {
            for record in batch.bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes) {
                *census.entry(record as Weight).or_default() += record >> 32;
            }
            ControlFlow::Continue(())
        });
        census.into_iter().map(|(weight, count)| (weight, count.into())).collect()
    }

    /// The search for a family that no sweep is to count, if none is.
    pub(super) fn only_search(&self, family: &Family, can_sweep: bool) -> Result<Option<Search>, CountError> {
        match self.method {
            Some(Method::Sweep) if !can_sweep => Err(CountError::SweepCannotRequire),
            Some(Method::Search) => Ok(Some(Search::new(family)?)),
            None if !can_sweep => Ok(Some(feasible(Search::new(family)?)?.0)),
            _ => Ok(None),
        }
    }

    fn refusal(&self, question: Question, overrun: Overrun) -> CountError {
        let family = question.family().to_string();
        match overrun {
            Overrun::Memory(needed) => CountError::Memory { family, needed, allowed: self.memory },
            Overrun::Time | Overrun::Width => CountError::TooWide(family),
        }
    }
}

/// The search with a guess at its seconds, unless it looks hopeless.
fn feasible(search: Search) -> Result<(Search, f64), CountError> {
    let nodes = search.estimate().nodes;
    match nodes / NODES_A_SECOND {
        seconds if seconds <= LONGEST_SEARCH_SECONDS => Ok((search, seconds)),
        _ => Err(CountError::TooLong { family: search.family().to_string(), nodes }),
    }
}

/// Whether the board might be narrow enough to sweep. It takes no memory, and little time if it is
/// not. The cells of a line that have a move to an earlier one must all be in one frontier, or in
/// that of a quotient by the required symmetry.
pub(super) fn may_be_narrow(family: &Family) -> bool {
    let (board, size) = (family.board(), family.board().size());
    let by_files = board.sweeps_by_files();
    let (lines, length) = if by_files { (size.files(), size.ranks()) } else { (size.ranks(), size.files()) };
    let line_of = |cell: Cell| if by_files { cell.file() } else { cell.rank() };
    let width = |line: u16| {
        let cells =
            (0..length).map(|along| if by_files { Cell::new(line, along) } else { Cell::new(along, line) });
        cells
            .filter(|&cell| {
                board.contains(cell) && board.targets(family.piece(), cell).any(|to| line_of(to) < line)
            })
            .count()
    };
    let most = sweep::MAX_SLOTS * if family.symmetric().is_some() { 4 } else { 1 };
    usize::from(length) <= most || (0..lines).all(|line| width(line) <= most)
}
