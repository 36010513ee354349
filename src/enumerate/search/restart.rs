//! A way into an endless family whose usual order begins with a dead end too long to get through.
//!
//! Such dead ends are a matter of luck: with the cells in another order, or other ends first, tours
//! mostly come at once. Trials are measured in branchings, so the same order wins on every run.

use std::ops::ControlFlow;

use super::Search;
use super::explorer::Explorer;
use super::graph::Graph;
use super::tree::Tree;
use crate::random::Random;

/// How many other orders are tried before the usual one is taken after all.
const RESTARTS: u64 = 32;
/// A trial takes about a tenth of a second.
const TRIAL_BRANCHINGS: u64 = 1 << 16;

impl Search {
    /// The same search in an order that gets under way, if this one does not. `pause` is called
    /// between trials, and may stop them.
    pub(super) fn restart(
        &self,
        mut pause: impl FnMut() -> ControlFlow<()>,
    ) -> ControlFlow<(), Option<Self>> {
        if self.is_endless && !at_width!(self.gets_under_way()) {
            for search in (0..RESTARTS).map(|seed| self.shuffled(Random::new(seed))) {
                pause()?;
                if at_width!(search.gets_under_way()) {
                    return ControlFlow::Continue(Some(search));
                }
            }
        }
        ControlFlow::Continue(None)
    }

    /// Cells are shuffled only within bands a few leaps deep, so that the search still sweeps the board.
    /// In each band, those with few moves come first.
    fn shuffled(&self, mut random: Random) -> Self {
        let (family, size) = (self.family(), self.family().board().size());
        let line = if family.board().sweeps_by_files() { size.ranks() } else { size.files() };
        let band = usize::from(line) * usize::from(family.piece().reach()) * (1 + random.below(2));
        let mut cells = family.board().sweep_order();
        for band in cells.chunks_mut(band) {
            random.draw(band, band.len());
            band.sort_by_cached_key(|&cell| family.board().neighbours(family.piece(), cell).len());
        }
        let mut search = Self::on_graph(Graph::in_order(family, cells, &[]), &[Vec::new()]);
        let first = random.below(search.origins.len());
        search.origins.rotate_left(first);
        Self { shard: self.shard, is_endless: true, ..search }
    }

    /// Whether a short trial finds a tour, or that there is none. It begins just as the search
    /// will, since even another size of memo would change its luck.
    fn gets_under_way<const C: usize, const M: usize, const P: usize>(&self) -> bool {
        let mut tree = Tree::<C, M, P>::new(self);
        tree.is_barren = true;
        let (mut roots, mut left) = (tree.units(0).peekable(), TRIAL_BRANCHINGS);
        while let Some(position) = roots.peek().map(|root| root.origin.position) {
            let mut explorer = Explorer::new(f64::INFINITY);
            while let Some(root) = roots.next_if(|root| root.origin.position == position) {
                match explorer.has_completion(&tree.rules[position], &root.partial, &mut left) {
                    Some(false) => {}
                    verdict => return verdict.is_some(),
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::enumerate::Shard;

    #[test]
    fn every_order_finds_the_same_tours() {
        for fields in [
            "board=3x12",
            "board=4x5 kind=open",
            "board=5x6 kind=pseudo",
            "board=3x5 wrap=cylinder",
            "board=6x7 symmetric=any",
            "board=5x7 kind=open symmetric=any from_cell=a1",
            "board=3x4 wrap=torus kind=open symmetric=any",
        ] {
            let usual = Search::of_fields(fields);
            let set =
                |search: &Search| search.tours().iter().map(ToString::to_string).collect::<BTreeSet<_>>();
            let (tours, tally) = (set(&usual), usual.count(&()));
            assert!(!tours.is_empty(), "{fields}");
            for seed in 0..3 {
                let other = usual.shuffled(Random::new(seed));
                assert_ne!(other.graph.cells, usual.graph.cells);
                assert_eq!((set(&other), other.count(&())), (tours.clone(), tally), "{fields}");
                let part = |index| {
                    set(&Search::of_fields(fields)
                        .shard(Shard::new(index, 2).unwrap())
                        .shuffled(Random::new(seed)))
                };
                assert_eq!(&part(0) ^ &part(1), tours, "{fields}");
            }
        }
    }
}
