//! A second search, which asks only whether a partial tour has any completion.
//!
//! It need keep no order, so it branches first at the cells that have caused dead ends before, and
//! looks ahead at every step. Each step is dear, and is paid for by the explorer's branchings in vain.

use std::ops::ControlFlow;

use super::graph::Vertex;
use super::lookahead::Lookahead;
use super::partial::{Partial, Rules};

/// About as many branchings as take the time of one step.
const STEP_PRICE: u64 = 128;
const FIRST_STAKE: u64 = 64;
/// The search cannot be stopped during a question, so none may take more than a moment.
const LAST_STAKE: u64 = 20_000;

pub struct Scout<const C: usize> {
    lookahead: Box<Lookahead<C>>,
    /// One more than the number of times that every way to finish each cell has failed.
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
        let cost = |cell: Vertex| {
            let options = self.lookahead.options(cell).count();
            let ways = if partial.ends.has(cell) { options } else { options * (options - 1) / 2 };
            (ways as f32 / self.blame[usize::from(cell)], cell)
        };
        let cheapest = partial.open.when(*steps > 0).map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, cell)) = cheapest else { return ControlFlow::Break(()) };
        *steps -= 1;
        partial.branch(rules, cell, |child| self.search(rules, child, steps))?;
        self.blame[usize::from(cell)] += 1.0;
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::enumerate::Search;

    type Small = Partial<1, 4, 4>;

    /// The completions of `partial` by plain branching. Each node on the way is shown with its own.
    fn completions(rules: &Rules<1>, partial: &Small, show: &mut dyn FnMut(&Small, usize)) -> usize {
        let Some(cell) = partial.next_cell() else { return 1 };
        let mut count = 0;
        let _: ControlFlow<!> = partial.branch(rules, cell, |child| {
            count += completions(rules, child, show);
            ControlFlow::Continue(())
        });
        show(partial, count);
        count
    }

    #[test]
    fn looking_ahead_loses_no_tour_and_scouting_finds_every_dead_end() {
        let mut foreseen = 0;
        for fields in [
            "board=3x12",
            "board=4x5 kind=open",
            "board=5x6 kind=pseudo",
            "board=3x4 piece=king",
            "board=3x5 wrap=cylinder",
            "board=6x7 symmetric=half-turn",
            "board=5x7 kind=open symmetric=any from_cell=a1",
            "board=3x5 wrap=torus kind=pseudo symmetric=any",
            "board=4x4 piece=king kind=pseudo symmetric=mirror",
        ] {
            let search = Search::of_fields(fields);
            let (mut scout, mut tours) = (Scout::new(), 0);
            for origin in &search.origins {
                let rules = Rules::new(&search.graph, &search.positions[origin.position]);
                let Some(root) = Small::root(&rules, origin.ends) else { continue };
                tours += completions(&rules, &root, &mut |partial, count| {
                    let tight = scout.lookahead.tighten(&rules, *partial);
                    foreseen += usize::from(tight.is_none());
                    assert_eq!(tight.map_or(0, |tight| completions(&rules, &tight, &mut |_, _| {})), count);
                    assert_eq!(scout.search(&rules, partial, &mut { u64::MAX }).is_continue(), count == 0);
                });
            }
            assert!(tours > 0, "{fields}");
        }
        assert!(foreseen > 0);
    }
}
