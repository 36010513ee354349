//! Lists the Hamiltonian cycles, Hamiltonian paths or disconnected 2-factors of a graph of up to 256
//! vertices, one from each orbit under a group. Any of the three is a *tour* here.
//! `docs/methods.md` gives the argument that each orbit is found exactly once.
//!
//! A [`problem`] is put in tables by [`backtrack`]. [`tree`] breaks the symmetry and cuts the work into
//! units. An [`explorer`] completes each unit's [`partial`] tour, with a [`scout`] to spare it long dead
//! ends. A [`harvest`] keeps the [`representative`] of each orbit. A search that cannot get under way may
//! [`restart`] in another order.

mod backtrack;
mod bits;
mod edges;
mod engine;
mod explorer;
mod harvest;
mod lookahead;
mod orbits;
mod partial;
mod position;
mod problem;
mod representative;
mod restart;
#[cfg(test)]
mod samples;
mod scout;
mod shard;
mod tracer;
mod tree;

use std::ops::ControlFlow;

pub use backtrack::Backtrack;
use engine::{Unit, engine};
pub use harvest::{Batch, Collector, Tally};
use harvest::{Buffers, Harvest};
pub use problem::{Generator, Invariance, Problem, is_endless};
pub use shard::{Shard, ShardError};
pub use tracer::Find;

use crate::ordered::{self, Outlet};
use crate::progress::Progress;

/// Roughly how big a search is.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Distinct tours.
    pub tours: f64,
    /// Partial tours that a search without a memo would examine.
    pub nodes: f64,
}

impl Backtrack {
    /// Estimates a shard's size in a few hundredths of a second, usually within a factor of two.
    pub fn estimate(&self, shard: Shard) -> Estimate {
        let (survey, parts) = (engine(self).survey(512), f64::from(shard.parts()));
        Estimate { tours: survey.tours / parts, nodes: survey.nodes() / parts }
    }

    /// Finds every tour of a shard, and keeps only the totals.
    pub fn count(&self, shard: Shard, progress: &dyn Progress) -> Tally {
        let mut tally = Tally::default();
        let _ = self.run::<()>(shard, &|| None, progress, &mut |batch| {
            tally += batch.tally;
            ControlFlow::Continue(())
        });
        tally
    }

    /// Hands `consume` a shard's tours in batches, in an order that does not depend on the threads.
    /// Each thread has its own collector. Empty batches come while nothing is being found.
    pub fn run<'a, T: Send>(
        &self,
        shard: Shard,
        collector: &(dyn Fn() -> Option<Collector<'a, T>> + Sync),
        progress: &dyn Progress,
        consume: &mut dyn FnMut(&mut Batch<T>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let restarted = restart::restart(self, || {
            progress.advance(0);
            consume(&mut Batch::default())
        })?;
        let (search, is_endless) = (restarted.as_ref().unwrap_or(self), self.problem.is_endless);
        let mut engine = engine(search);
        let (survey, parts) = (engine.survey(32), f64::from(shard.parts()));
        if is_endless || survey.is_barren() {
            engine.expect_dead_ends();
        }
        // Units are small enough to share out and to buffer, and large enough to pay for both.
        let for_balance = if parts > 1.0 { 500.0 * parts } else { 8.0 };
        let wanted = (survey.nodes() / 1e4).min(1e5).max(for_balance);
        // But an endless search never leaves its first live unit, and refutes a dead end sooner whole.
        let depth = if is_endless && shard == Shard::WHOLE { 0 } else { survey.depth_for(wanted) };
        let units =
            (0..).zip(engine.units(depth)).filter(|(number, _)| shard.holds(*number)).map(|(_, unit)| unit);
        let nodes = if is_endless {
            f64::INFINITY
        } else {
            survey.nodes() / parts / search.positions.len().max(1) as f64
        };

        let buffers = Buffers::new();
        let hire = || {
            let (mut worker, mut harvest) =
                (engine.worker(nodes), Harvest::new(search, &buffers, collector()));
            move |unit: Unit, outlet: &Outlet<Batch<T>>| {
                worker(unit, &mut |finds| harvest.gather(finds, outlet))?;
                harvest.deliver(outlet)
            }
        };
        progress.begin("searching", (survey.tours / parts) as u64);
        ordered::run(units, hire, |mut batch| {
            progress.advance(batch.tally.distinct);
            let flow = consume(&mut batch);
            buffers.recycle(batch.items);
            flow
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Kind;
    use crate::random::Random;

    /// GP(n, 2) has no Hamiltonian cycle just when n is 5 modulo 6, and three when it is 3 modulo 6.
    #[test]
    fn generalised_petersen_graphs_have_their_known_cycles() {
        let cycles = |n| {
            Backtrack::new(Problem::plain(samples::petersen(n, 2, Kind::Closed).0))
                .count(Shard::WHOLE, &())
                .diagrams
        };
        assert_eq!([5, 9, 10, 11, 15, 41].map(cycles), [0, 3, 30, 0, 3, 0]);
    }

    #[test]
    fn no_group_order_or_shard_changes_the_total() {
        for problem in samples::problems() {
            let plain = Problem { group: problem.group[..1].to_vec(), ..problem.clone() };
            let (all, usual) = (Backtrack::new(plain).count(Shard::WHOLE, &()), Backtrack::new(problem));
            let tally = usual.count(Shard::WHOLE, &());
            assert!(tally.diagrams == all.distinct && all.distinct > 0);
            for other in (0..3).map(|seed| restart::shuffled(&usual, Random::new(seed))) {
                assert_ne!(other.table.order, usual.table.order);
                let mut parts = Tally::default();
                (0..2).for_each(|index| parts += other.count(Shard::new(index, 2).unwrap(), &()));
                assert_eq!([other.count(Shard::WHOLE, &()), parts], [tally; 2]);
            }
        }
    }
}
