//! The search at one width of bitboard, behind an interface that hides the width.

use std::ops::ControlFlow;

use super::backtrack::{Backtrack, Origin};
use super::edges::EdgeId;
use super::explorer::Explorer;
use super::partial::Partial;
use super::representative::Tie;
use super::tree::{Node, Survey, Tree};

/// A subtree of the search, by the edges at its root.
pub struct Unit {
    origin: Origin,
    edges: Vec<u64>,
    ties: Vec<Tie>,
}

/// Some tours of one origin, each as `width` words of edges, with the symmetries still to be tried on them.
pub struct Finds<'a> {
    pub origin: Origin,
    pub ties: &'a mut [Tie],
    pub edges: &'a [u64],
    pub width: usize,
}

/// Searches one unit after another, and keeps its memo between them.
pub type Worker<'a> = Box<dyn FnMut(Unit, &mut dyn FnMut(Finds) -> ControlFlow<()>) -> ControlFlow<()> + 'a>;

pub trait Engine: Sync {
    fn survey(&self, beam: usize) -> Survey;

    /// From now on it looks ahead at every node near the top, which pays if few of them lead to tours.
    fn expect_dead_ends(&mut self);

    /// The subtrees at `depth`, in order.
    fn units(&self, depth: usize) -> Box<dyn Iterator<Item = Unit> + Send + '_>;

    /// One whose memo suits a search of about so many `nodes`.
    fn worker(&self, nodes: f64) -> Worker<'_>;

    /// Whether so many `branchings` find a tour, or that there is none.
    fn gets_under_way(&self, branchings: u64) -> bool;
}

/// The engine with the narrowest bitboards that hold the graph.
pub fn engine(search: &Backtrack) -> Box<dyn Engine + '_> {
    let table = &search.table;
    match (table.order.len(), table.edges.len(), table.neighbours.iter().map(Vec::len).max()) {
        (..=64, ..=128, Some(..=8)) => Box::new(Tree::<1, 2, 3>::new(search)),
        (..=64, ..=256, Some(..=16)) => Box::new(Tree::<1, 4, 4>::new(search)),
        (..=128, ..=256, Some(..=8)) => Box::new(Tree::<2, 4, 3>::new(search)),
        (..=128, ..=512, Some(..=16)) => Box::new(Tree::<2, 8, 4>::new(search)),
        (_, ..=1024, Some(..=16)) => Box::new(Tree::<4, 16, 4>::new(search)),
        _ => Box::new(Tree::<4, { Backtrack::MAX_EDGES / 64 }, 8>::new(search)),
    }
}

impl<const C: usize, const M: usize, const P: usize> Engine for Tree<'_, C, M, P> {
    fn survey(&self, beam: usize) -> Survey {
        Tree::survey(self, beam)
    }

    fn expect_dead_ends(&mut self) {
        self.is_barren = true;
    }

    fn units(&self, depth: usize) -> Box<dyn Iterator<Item = Unit> + Send + '_> {
        let unit = |Node { partial, origin, ties }: Node<C, M, P>| Unit {
            origin,
            edges: partial.chosen.0.into(),
            ties,
        };
        Box::new(Tree::units(self, depth).map(unit))
    }

    fn worker(&self, nodes: f64) -> Worker<'_> {
        let mut memory: Option<(usize, Explorer<C, M>)> = None;
        Box::new(move |Unit { origin, edges, ties }, harvest| {
            let rules = &self.rules[origin.position];
            memory.take_if(|(position, _)| *position != origin.position);
            let (_, explorer) = memory.get_or_insert_with(|| (origin.position, Explorer::new(nodes)));
            let taken = (0..)
                .zip(&rules.table.edges)
                .filter(|&(id, _): &(EdgeId, _)| super::edges::holds(&edges, id));
            let partial = Partial::root(rules, origin.ends)
                .and_then(|root| {
                    taken.into_iter().try_fold(root, |partial, (_, &edge)| partial.with_edge(rules, edge))
                })
                .expect("the unit's edges were taken before");
            self.starts(Node { partial, origin, ties }).try_for_each(|mut start| {
                explorer.complete(rules, &start.partial, &mut |edges| {
                    harvest(Finds { origin, ties: &mut start.ties, edges, width: M })
                })
            })
        })
    }

    /// It begins just as the search will, since even another size of memo would change its luck.
    fn gets_under_way(&self, mut branchings: u64) -> bool {
        let mut roots = Tree::units(self, 0).peekable();
        while let Some(position) = roots.peek().map(|root| root.origin.position) {
            let mut explorer = Explorer::new(f64::INFINITY);
            while let Some(root) = roots.next_if(|root| root.origin.position == position) {
                match explorer.has_completion(&self.rules[position], &root.partial, &mut branchings) {
                    Some(false) => {}
                    verdict => return verdict.is_some(),
                }
            }
        }
        true
    }
}
