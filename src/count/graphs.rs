//! Counts the tours of a graph that has no board, and no symmetry to use.

use num_bigint::BigUint;

use super::recipe::Runner;
use super::strategy::{Purpose, Way};
use super::sweeping::{self, Sweep};
use super::{CountError, Counter, Estimate, Method};
use crate::graph::Graph;
use crate::search::{Backtrack, Problem, Shard};
use crate::sweep::{Sequel, Weights};

impl Counter<'_> {
    fn way_for(&self, graph: &Graph, job: String, purpose: Purpose) -> Result<Way<Backtrack>, CountError> {
        let search = || {
            let search = Backtrack::takes(graph).then(|| Backtrack::new(Problem::plain(graph.clone())));
            Ok(self.by_search(
                search.ok_or(CountError::GraphTooLarge)?,
                |search| search.estimate(Shard::WHOLE),
                job.clone(),
                purpose,
            ))
        };
        match graph.len() == 1 || self.method == Some(Method::Search) {
            true => search(),
            false => self.race(
                |trunk| sweeping::plan(graph, &[], Weights::Unused, trunk).map(Sweep::from),
                job.clone(),
                search,
                purpose,
            ),
        }
    }

    fn run_on_graph(&self, way: &Way<Backtrack>) -> Result<BigUint, CountError> {
        let census = Runner::new(self, None, Sequel::None)
            .run(way, |search, progress| [(0, search.count(Shard::WHOLE, progress).diagrams.into())].into());
        Ok(census?.into_values().sum())
    }

    pub(crate) fn count_graph(&self, graph: &Graph, job: String) -> Result<BigUint, CountError> {
        self.run_on_graph(&self.way_for(graph, job, Purpose::COUNT)?)
    }

    pub(crate) fn estimate_graph(&self, graph: &Graph, job: String) -> Result<Estimate, CountError> {
        let way = self.way_for(graph, job, Purpose::ESTIMATE)?;
        Ok(Estimate::new(way.method(), way.cost(), way.refusal))
    }

    /// Whether a sweep that looks quicker than `seconds` shows a graph to have no tour.
    pub(crate) fn proves_empty(&self, graph: &Graph, seconds: f64) -> bool {
        const MOST_VERTICES: usize = 100_000;
        let counter = Self { method: Some(Method::Sweep), ..*self };
        let way =
            (graph.len() <= MOST_VERTICES).then(|| counter.way_for(graph, String::new(), Purpose::ESTIMATE));
        matches!(way, Some(Ok(way)) if way.cost().seconds <= seconds && counter.run_on_graph(&way) == Ok(BigUint::ZERO))
    }
}
