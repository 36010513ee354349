//! Chooses between a sweep and a search for each thing that is to be counted, and runs it.

use std::fmt::Display;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::census::Scale;
use super::sweeping::{self, Part, Sweepable};
use super::{CountError, Counter, Method};
use crate::board::{Cell, Group, Symmetry};
use crate::enumerate::{Collector, Estimate, Search, Shard};
use crate::family::{Family, Kind};
use crate::graph::{Adjacency, Graph, Weight};
use crate::search::{Backtrack, Problem};
use crate::sweep::{self, Budget, Census, Overrun, Weights, quotient};

/// A search examines about this many of its estimated nodes in a second.
const NODES_A_SECOND: f64 = 5e7;
/// A search that looks longer than this is not begun unless it is asked for by name.
const LONGEST_SEARCH_SECONDS: f64 = 24.0 * 3600.0;
/// Nor one longer than this for want of memory, with which a sweep might take seconds.
const LONGEST_STAND_IN_SECONDS: f64 = 3600.0;

/// Some diagrams to be counted. The family's own required symmetry plays no part.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// All of a family's, by their weight on a scale if there is one.
    All(&'a Family, Option<&'a Scale>),
    /// Those that a subgroup fixes, given its members. It is not the trivial one.
    Fixed(&'a Family, &'a Group),
}

impl Sweepable for Question<'_> {
    fn kind(&self) -> Kind {
        self.family().kind()
    }

    /// For one that [can be swept](Self::can_be_swept).
    fn parts(&self) -> Vec<Part> {
        let compiled = self.family().compile();
        let along_lines = |group: &[Symmetry]| {
            let keeping = group.iter().copied().filter(|&g| !g.is_identity() && compiled.keeps_lines(g));
            keeping.map(|g| compiled.permutation(g)).collect()
        };
        match *self {
            Self::All(family, None) => {
                let symmetries = along_lines(&family.symmetries());
                vec![Part::whole(compiled.graph, symmetries)]
            }
            Self::All(family, Some(scale)) => {
                let graph =
                    compiled.graph.clone().weighted(|edge| scale.weight(edge.map(|end| compiled.cell(end))));
                vec![Part::whole(graph, along_lines(&scale.symmetries(family)))]
            }
            Self::Fixed(_, members) => {
                let graphs = members
                    .generator()
                    .into_iter()
                    .flat_map(|g| quotient::graphs(&compiled.graph, &compiled.permutation(g)));
                graphs
                    .map(|(graph, parity)| Part { graph, symmetries: Vec::new(), only: Some(parity) })
                    .collect()
            }
        }
    }

    fn weights(&self) -> Weights {
        match self {
            Self::All(_, None) => Weights::Unused,
            Self::All(_, Some(_)) => Weights::Sum,
            Self::Fixed(..) => Weights::Parity,
        }
    }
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
                quotient::applies(family.kind(), family.board().cell_count(), members.len())
                    && members.generator().is_some()
            }
        }
    }

    fn search(self) -> Result<Search, CountError> {
        let plain = self.family().clone().with_symmetry(None);
        Ok(match self {
            Self::All(..) => Search::new(&plain)?,
            Self::Fixed(_, members) => Search::fixed_by(&plain, members)?,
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
        for question in questions {
            let may_search = self.method.is_none() && Search::fits(question.family().board()).is_ok();
            ways.push(if !question.can_be_swept() {
                Way::Search(feasible(question.search()?)?.0.into())
            } else if may_search && !question.is_narrow() {
                let search = question.search().and_then(feasible);
                match self.race(
                    question,
                    question.family(),
                    search.as_ref().ok().map(|&(_, seconds)| seconds),
                )? {
                    Some(census) => Way::Swept(census),
                    None => Way::Search(search?.0.into()),
                }
            } else {
                places.push(ways.len());
                together.push(question as &dyn Sweepable);
                Way::Swept(Census::new())
            });
        }
        if let Some(&longest) = places.last() {
            let censuses = self
                .sweep(&together, f64::INFINITY)
                .map_err(|overrun| self.refusal(questions[longest].family(), overrun))?;
            places.into_iter().zip(censuses).for_each(|(place, census)| ways[place] = Way::Swept(census));
        }
        Ok(ways)
    }

    /// The tours of a graph that has no symmetry to use. `name` says what they are.
    pub(crate) fn count_graph(&self, graph: Graph, name: &dyn Display) -> Result<BigUint, CountError> {
        let method = if graph.len() == 1 { Some(Method::Search) } else { self.method };
        let may_search = Backtrack::takes(&graph)
            && method.map_or_else(|| !graph.is_narrow(), |method| method == Method::Search);
        let search = may_search.then(|| Backtrack::new(Problem::plain(graph.clone())));
        let swept = match (method, &search) {
            (Some(Method::Search), None) => return Err(CountError::GraphTooLarge),
            (Some(Method::Search), _) => None,
            _ => self.race(
                &graph,
                name,
                search.as_ref().and_then(|search| seconds(search.estimate(Shard::WHOLE))),
            )?,
        };
        let searched = || {
            search.iter().map(|search| search.count(Shard::WHOLE, self.progress).diagrams).sum::<u64>().into()
        };
        Ok(swept.map_or_else(searched, |census| census.into_values().sum()))
    }

    /// Whether a sweep that looks quicker than `seconds` shows a graph to have no tour.
    pub(crate) fn proves_empty(&self, graph: &Graph, seconds: f64) -> bool {
        const MOST_VERTICES: usize = 100_000;
        let swept = (graph.len() <= MOST_VERTICES).then(|| self.sweep(&[graph], seconds));
        matches!(swept, Some(Ok(censuses)) if censuses[0].values().all(|count| count.bits() == 0))
    }

    /// Tries a sweep for as long as it looks quicker than the `search`, if there is one, whose seconds
    /// are given. It gives `None` if the search is to be made.
    fn race(
        &self,
        question: &dyn Sweepable,
        name: &dyn Display,
        search: Option<f64>,
    ) -> Result<Option<Census>, CountError> {
        match (self.sweep(&[question], search.unwrap_or(f64::INFINITY)), search) {
            (Ok(mut censuses), _) => Ok(censuses.pop()),
            (Err(overrun), None) => Err(self.refusal(name, overrun)),
            (Err(overrun @ Overrun::Memory(_)), Some(seconds)) if seconds > LONGEST_STAND_IN_SECONDS => {
                Err(CountError::SlowSearch(self.refusal(name, overrun).into()))
            }
            (Err(_), Some(_)) => Ok(None),
        }
    }

    fn sweep(&self, questions: &[&dyn Sweepable], seconds: f64) -> Result<Vec<Census>, Overrun> {
        sweeping::sweep(questions, Budget { bytes: self.memory, seconds }, self.progress)
    }

    /// The census of a search, by weighing every tour.
    pub(super) fn weigh(&self, search: &Search, scale: &Scale) -> Census {
        let collector = || -> Collector<(Weight, u64)> {
            Box::new(|tour, diagrams, weighed| {
                weighed.push((tour.moves().map(|cells| scale.weight(cells)).sum(), diagrams))
            })
        };
        let mut census = std::collections::BTreeMap::<Weight, u64>::new();
        let _ = search.run(&collector, self.progress, &mut |batch| {
            batch.items.iter().for_each(|&(weight, diagrams)| *census.entry(weight).or_default() += diagrams);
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

    fn refusal(&self, name: &dyn Display, overrun: Overrun) -> CountError {
        let family = name.to_string();
        match overrun {
            Overrun::Memory(needed) => CountError::Memory { family, needed, allowed: self.memory },
            Overrun::Time | Overrun::Width => CountError::TooWide(family),
        }
    }
}

/// A guess at a search's seconds, unless it looks hopeless.
fn seconds(estimate: Estimate) -> Option<f64> {
    Some(estimate.nodes / NODES_A_SECOND).filter(|&seconds| seconds <= LONGEST_SEARCH_SECONDS)
}

/// The search with that guess.
fn feasible(search: Search) -> Result<(Search, f64), CountError> {
    let estimate = search.estimate();
    let too_long = || CountError::TooLong { family: search.family().to_string(), nodes: estimate.nodes };
    seconds(estimate).ok_or_else(too_long).map(|seconds| (search, seconds))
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
            .filter(|&cell| board.contains(cell) && family.neighbours_of(cell).any(|to| line_of(to) < line))
            .count()
    };
    let most = sweep::MAX_SLOTS * if family.symmetric().is_some() { 4 } else { 1 };
    usize::from(length) <= most || (0..lines).all(|line| width(line) <= most)
}
