//! The top of the search tree, where symmetry is broken and the work is cut into units.

use std::ops::ControlFlow;

use super::backtrack::{Backtrack, Origin};
use super::edges::{EdgeId, VertexId};
use super::lookahead::Lookahead;
use super::partial::{Partial, Rules};
use super::representative::Tie;
use crate::random::Random;

/// A partial tour that may still be completed to the representative of its orbit.
#[derive(Clone, Debug)]
pub struct Node<const C: usize, const M: usize, const P: usize> {
    pub partial: Partial<C, M, P>,
    pub origin: Origin,
    pub ties: Vec<Tie>,
}

/// The estimated size of a search.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Partial tours at each depth.
    levels: Vec<f64>,
    /// Distinct tours. Among 2-factors, Hamiltonian cycles count too.
    pub tours: f64,
}

impl Survey {
    pub fn nodes(&self) -> f64 {
        self.levels.iter().sum()
    }

    pub fn is_barren(&self) -> bool {
        1000.0 * self.tours < self.nodes()
    }

    /// The least depth with `units` nodes, or else the one with the most.
    pub fn depth_for(&self, units: f64) -> usize {
        let widest = self.levels.iter().copied().fold(0.0, f64::max);
        self.levels.iter().position(|&nodes| nodes >= units.min(widest)).unwrap_or(0)
    }
}

/// A search at one width of bitboard.
pub struct Tree<'a, const C: usize, const M: usize, const P: usize> {
    search: &'a Backtrack,
    /// The rules for each position of the required symmetry.
    pub rules: Vec<Rules<'a, C>>,
    /// Whether so few branches end in tours that it pays to look ahead at every node.
    pub is_barren: bool,
}

impl<'a, const C: usize, const M: usize, const P: usize> Tree<'a, C, M, P> {
    pub fn new(search: &'a Backtrack) -> Self {
        Self {
            search,
            is_barren: false,
            rules: search.positions.iter().map(|position| Rules::new(&search.table, position)).collect(),
        }
    }

    /// Estimates the tree by following a random sample of `beam` nodes down each level, which is
    /// Rubinstein's stochastic enumeration. The sample is the same on every run.
    pub fn survey(&self, beam: usize) -> Survey {
        let (mut survey, mut random, mut weight) = (Survey::default(), Random::new(0), 1.0);
        let mut origins = self.search.origins.clone();
        weight *= sample(&mut origins, 4 * beam, &mut random);
        let mut level: Vec<_> = origins.iter().flat_map(|&origin| self.roots(origin)).collect();
        while !level.is_empty() {
            survey.levels.push(weight * level.len() as f64);
            survey.tours += weight * level.iter().filter(|node| node.partial.open.is_empty()).count() as f64;
            weight *= sample(&mut level, beam, &mut random);
            level = level.iter().flat_map(|node| self.children(node)).collect();
        }
        survey
    }

    /// The roots of disjoint subtrees that hold every representative: the nodes at `depth`, in order.
    pub fn units(&self, depth: usize) -> impl Iterator<Item = Node<C, M, P>> + Send {
        let roots = self.search.origins.iter().flat_map(|&origin| self.roots(origin));
        self.descend(roots, self.is_barren.then(Lookahead::new), move |_, level| level == depth)
    }

    /// The nodes under `unit` at which the explorer takes over. It does not prune by ties, since two
    /// partial tours with the same remainder may have different ones. So this descends until the
    /// anchors are finished and few ties are left, and those are then settled tour by tour.
    pub fn starts(&self, unit: Node<C, M, P>) -> impl Iterator<Item = Node<C, M, P>> {
        let vertices = self.search.table.order.len();
        let crowded =
            move |node: &Node<C, M, P>| node.ties.len() >= 4 && 3 * node.partial.open.count() > 2 * vertices;
        // Without the memo, a dead end among these nodes would be met again under each of them.
        let lookahead = (self.is_barren || (C > 1 && crowded(&unit))).then(Lookahead::new);
        self.descend(std::iter::once(unit), lookahead, move |node, _| {
            self.search.problem.is_endless || (self.anchor(node).is_none() && !crowded(node))
        })
    }

    /// The first nodes under `tops` that are tours or `deep_enough` at their level, in order,
    /// less the dead ends that a `lookahead` sees.
    fn descend(
        &self,
        mut tops: impl Iterator<Item = Node<C, M, P>>,
        mut lookahead: Option<Box<Lookahead<C>>>,
        deep_enough: impl Fn(&Node<C, M, P>, usize) -> bool,
    ) -> impl Iterator<Item = Node<C, M, P>> {
        let mut stack = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let (node, level): (Node<C, M, P>, _) = stack.pop().or_else(|| Some((tops.next()?, 0)))?;
                let rules = &self.rules[node.origin.position];
                if lookahead.as_mut().is_some_and(|ahead| ahead.tighten(rules, node.partial).is_none()) {
                    continue;
                }
                if node.partial.open.is_empty() || deep_enough(&node, level) {
                    return Some(node);
                }
                stack.extend(self.children(&node).into_iter().rev().map(|child| (child, level + 1)));
            }
        })
    }

    fn roots(&self, origin: Origin) -> Vec<Node<C, M, P>> {
        let rules = &self.rules[origin.position];
        let Some(root) = Partial::root(rules, origin.ends) else { return Vec::new() };
        let ties = self.search.ties(origin).collect::<Vec<_>>();
        let opened = self.search.openings.iter().filter_map(|edges| {
            edges.iter().try_fold(root, |partial, &vertices| partial.with_edge(rules, vertices))
        });
        opened.filter_map(|partial| self.node(partial, origin, &ties)).collect()
    }

    fn children(&self, node: &Node<C, M, P>) -> Vec<Node<C, M, P>> {
        let mut children = Vec::new();
        if let Some(vertex) = self.anchor(node).or(node.partial.next_vertex()) {
            let _: ControlFlow<!> =
                node.partial.branch(&self.rules[node.origin.position], vertex, |&child| {
                    children.extend(self.node(child, node.origin, &node.ties));
                    ControlFlow::Continue(())
                });
        }
        children
    }

    fn anchor(&self, node: &Node<C, M, P>) -> Option<VertexId> {
        self.search
            .table
            .anchors
            .iter()
            .copied()
            .find(|&anchor| !node.ties.is_empty() && node.partial.open.has(anchor))
    }

    fn node(&self, partial: Partial<C, M, P>, origin: Origin, ties: &[Tie]) -> Option<Node<C, M, P>> {
        let decided = |id: EdgeId| {
            partial.chosen.has(id)
                || !self.search.table.edges[usize::from(id)].iter().all(|&end| partial.open.has(end))
        };
        Some(Node { partial, origin, ties: self.search.group.narrow(ties, &partial.chosen.0, decided)? })
    }
}

/// Keeps at most `size` items, chosen at random, and returns how many each now stands for.
fn sample<T>(items: &mut Vec<T>, size: usize, random: &mut Random) -> f64 {
    let count = items.len();
    if count <= size {
        return 1.0;
    }
    random.draw(items, size);
    items.truncate(size);
    count as f64 / size as f64
}
