//! Puts questions to the sweep, which counts only Hamiltonian cycles and 2-factors.

use crate::graph::{Graph, Kind, Permutation, Weight};
use crate::sweep::{
    Census, Cost, Overrun, Plan, Schedule, Seam, Shares, Sweeper, Trunk, Weights, add_census, quotient,
};

/// The sweeps that together answer one question.
pub struct Sweep {
    /// With a weight, only the cycles of that weight count, and they count as of weight 0.
    plans: Vec<(Plan, Option<Weight>)>,
}

/// The plan for all the tours of a graph. The `symmetries` are a group that keeps its edges and weights.
pub fn plan(
    graph: &Graph,
    symmetries: &[Permutation],
    weights: Weights,
    trunk: Trunk,
) -> Result<Plan, Overrun> {
    let with_hub = (graph.kind == Kind::Open).then(|| graph.with_hub());
    Ok(Plan::new(
        Schedule::new(with_hub.as_ref().unwrap_or(graph), symmetries, trunk, Seam::Middle)?,
        graph.kind,
        weights,
    ))
}

impl From<Plan> for Sweep {
    fn from(plan: Plan) -> Self {
        Self { plans: vec![(plan, None)] }
    }
}

impl Sweep {
    /// For the tours that `g` fixes, where [`quotient::applies`].
    pub fn fixed_by(graph: &Graph, g: &Permutation, trunk: Trunk) -> Result<Self, Overrun> {
        let plan = |(graph, parity): (Graph, _)| {
            let schedule = Schedule::new(&graph, &[], trunk, Seam::Late)?;
            Ok((Plan::new(schedule, Kind::Closed, Weights::Parity), Some(parity)))
        };
        Ok(Self { plans: quotient::graphs(graph, g).into_iter().map(plan).collect::<Result<_, _>>()? })
    }

    pub fn is_narrow(&self) -> bool {
        self.plans.iter().all(|(plan, _)| plan.is_narrow())
    }

    pub fn foresee(&mut self) {
        self.plans.iter_mut().for_each(|(plan, _)| plan.foresee());
    }

    /// As for [`Plan::costs`].
    pub fn costs(&self, shares: Shares) -> [Cost; 2] {
        let costs = self.plans.iter().map(|(plan, _)| plan.costs(shares));
        costs.fold(Default::default(), |[trunks, parts], more| [trunks.then(more[0]), parts.then(more[1])])
    }

    pub fn run(&self, sweeper: &mut Sweeper) -> Result<Census, Overrun> {
        let mut sum = Census::new();
        for (plan, only) in &self.plans {
            let mut census = sweeper.count(plan)?;
            match only {
                None => add_census(&mut sum, census),
                Some(weight) => add_census(&mut sum, census.remove(weight).map(|count| (0, count))),
            }
        }
        Ok(sum)
    }
}
