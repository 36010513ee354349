//! A second search, which asks only whether a partial tour has any completion.
//!
//! The explorer must keep its order, and can spend hours under one doomed partial tour. This search
//! need not, so it branches first at the vertices that have caused dead ends before, and looks ahead at
//! every step. That is slow, so its failed attempts may take only as much time as the explorer has
//! spent without finding a tour. It only ever removes subtrees that have no tour.

use std::ops::ControlFlow;

use super::edges::VertexId;
use super::lookahead::Lookahead;
use super::partial::{Partial, Rules};

/// About as many branchings as take the time of one step.
const STEP_PRICE: u64 = 128;
const FIRST_STAKE: u64 = 64;
/// The search cannot be stopped during a question, so none may take more than a moment.
const LAST_STAKE: u64 = 20_000;

pub struct Scout<const C: usize> {
    lookahead: Box<Lookahead<C>>,
    /// One more than the number of times that every way to finish each vertex has failed.
    blame: [f32; 256],
    /// The branchings whose time it may waste.
    credit: u64,
    /// The steps that it risks on one question, when it has the credit. They grow with each loss.
    stake: u64,
}

impl<const C: usize> Scout<C> {
    pub fn new() -> Self {
        Self { lookahead: Lookahead::new(), blame: [1.0; _], credit: 0, stake: FIRST_STAKE }
    }

    /// Notes that so many branchings have found nothing.
    pub fn pay(&mut self, branchings: u64) {
        self.credit += branchings;
    }

    /// Notes that tours are being found without it.
    pub fn dismiss(&mut self) {
        (self.credit, self.stake) = (0, FIRST_STAKE);
    }

    /// Whether it proves that `partial` has no completion.
    pub fn refutes<const M: usize, const P: usize>(
        &mut self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
    ) -> bool {
        let stake = if self.credit >= self.stake * STEP_PRICE { self.stake } else { 0 };
        let mut steps = stake;
        let is_refuted = self.search(rules, partial, &mut steps).is_continue();
        if !is_refuted && steps == 0 {
            self.credit -= stake * STEP_PRICE;
            self.stake = LAST_STAKE.min(self.stake + stake / 2);
        }
        is_refuted
    }

    /// Breaks at a completion, or when it has no `steps` left.
    fn search<const M: usize, const P: usize>(
        &mut self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
        steps: &mut u64,
    ) -> ControlFlow<()> {
        let Some(partial) = self.lookahead.tighten(rules, *partial) else { return ControlFlow::Continue(()) };
        let cost = |vertex: VertexId| {
            let options = self.lookahead.options(vertex).count();
            let ways = if partial.ends.has(vertex) { options } else { options * (options - 1) / 2 };
            (ways as f32 / self.blame[usize::from(vertex)], vertex)
        };
        let cheapest = partial.open.when(*steps > 0).map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, vertex)) = cheapest else { return ControlFlow::Break(()) };
        *steps -= 1;
        partial.branch(rules, vertex, |child| self.search(rules, child, steps))?;
        self.blame[usize::from(vertex)] += 1.0;
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::backtrack::Backtrack;
    use crate::search::samples;

    type Small = Partial<1, 4, 4>;

    /// The completions of `partial` by plain branching. Each node on the way is shown with its own.
    fn completions(rules: &Rules<1>, partial: &Small, show: &mut dyn FnMut(&Small, usize)) -> usize {
        let Some(vertex) = partial.next_vertex() else { return 1 };
        let mut count = 0;
        let _: ControlFlow<!> = partial.branch(rules, vertex, |child| {
            count += completions(rules, child, show);
            ControlFlow::Continue(())
        });
        show(partial, count);
        count
    }

    #[test]
    fn looking_ahead_loses_no_tour_and_scouting_finds_every_dead_end() {
        let mut foreseen = 0;
        for problem in samples::problems() {
            let search = Backtrack::new(problem);
            let (mut scout, mut tours) = (Scout::new(), 0);
            for origin in &search.origins {
                let rules = Rules::new(&search.table, &search.positions[origin.position]);
                let Some(root) = Small::root(&rules, origin.ends) else { continue };
                tours += completions(&rules, &root, &mut |partial, count| {
                    let tight = scout.lookahead.tighten(&rules, *partial);
                    foreseen += usize::from(tight.is_none());
                    assert_eq!(tight.map_or(0, |tight| completions(&rules, &tight, &mut |_, _| {})), count);
                    assert_eq!(scout.search(&rules, partial, &mut { u64::MAX }).is_continue(), count == 0);
                });
            }
            assert!(tours > 0);
        }
        assert!(foreseen > 0);
    }
}
