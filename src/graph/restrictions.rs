//! Required and forbidden edges.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Kind, Obstruction, follow, sorted};

/// The edges that every tour must have, and those that none may. Each list is sorted, and has each
/// edge once with its lesser end first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restrictions<V> {
    required: Arc<[[V; 2]]>,
    forbidden: Arc<[[V; 2]]>,
    /// The vertices that have two required edges, and so can have no other.
    saturated: Arc<[V]>,
}

impl<V> Default for Restrictions<V> {
    fn default() -> Self {
        Self { required: Arc::default(), forbidden: Arc::default(), saturated: Arc::default() }
    }
}

impl<V: Copy + Ord> Restrictions<V> {
    /// From edges in any order and direction. They may contradict one another.
    pub fn new(
        required: impl IntoIterator<Item = [V; 2]>,
        forbidden: impl IntoIterator<Item = [V; 2]>,
    ) -> Self {
        fn tidy<V: Ord>(edges: impl IntoIterator<Item = [V; 2]>) -> Arc<[[V; 2]]> {
            let mut edges: Vec<_> = edges.into_iter().map(sorted).collect();
            edges.sort_unstable();
            edges.dedup();
            edges.into()
        }
        let required = tidy(required);
        let mut ends = required.as_flattened().to_vec();
        ends.sort_unstable();
        let saturated = ends.chunk_by(V::eq).filter(|same| same.len() > 1).map(|same| same[0]).collect();
        Self { required, forbidden: tidy(forbidden), saturated }
    }

    /// The edges that every tour has.
    pub fn required(&self) -> &[[V; 2]] {
        &self.required
    }

    /// The edges that no tour has.
    pub fn forbidden(&self) -> &[[V; 2]] {
        &self.forbidden
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.required.is_empty() && self.forbidden.is_empty()
    }

    /// Whether an edge is required.
    pub fn require(&self, edge: [V; 2]) -> bool {
        self.required.binary_search(&sorted(edge)).is_ok()
    }

    /// Whether an edge is neither forbidden nor crowded out by the required ones.
    #[inline]
    pub fn allow(&self, edge: [V; 2]) -> bool {
        self.is_empty() || self.spare(edge)
    }

    fn spare(&self, edge: [V; 2]) -> bool {
        self.forbidden.binary_search(&sorted(edge)).is_err()
            && (edge.iter().all(|end| self.saturated.binary_search(end).is_err()) || self.require(edge))
    }

    /// Whether a permutation maps each list onto itself.
    pub fn are_kept_by(&self, image: impl Fn(V) -> V) -> bool {
        let keeps = |edges: &[[V; 2]]| {
            edges.iter().all(|edge| edges.binary_search(&sorted(edge.map(&image))).is_ok())
        };
        keeps(&self.required) && keeps(&self.forbidden)
    }

    /// The required edges as paths, and then as circuits with their first vertex again at the end.
    /// It fails at a vertex that has three.
    pub fn chains(&self) -> Result<Vec<Vec<V>>, V> {
        let mut links: BTreeMap<V, [Option<V>; 2]> = BTreeMap::new();
        for (vertex, next) in self.required.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            *links.entry(vertex).or_default().iter_mut().find(|link| link.is_none()).ok_or(vertex)? =
                Some(next);
        }
        let ends = links.iter().filter(|(_, links)| links[1].is_none());
        let starts: Vec<V> = ends.chain(&links).map(|(&vertex, _)| vertex).collect();
        let mut chains = Vec::new();
        for start in starts {
            if let Some(&[_, second]) = links.get(&start) {
                let mut chain: Vec<V> = follow(start, |vertex| links[&vertex]).collect();
                chain.iter().for_each(|vertex| _ = links.remove(vertex));
                chain.extend(second.map(|_| start));
                chains.push(chain);
            }
        }
        Ok(chains)
    }

    /// A reason why no tour of so many `vertices`, with these required `ends`, can obey them.
    pub(crate) fn contradiction(&self, vertices: usize, kind: Kind, ends: &[V]) -> Option<Obstruction<V>> {
        if let Some(&[a, b]) = self.forbidden.iter().find(|&&edge| self.require(edge)) {
            return Some(Obstruction::RequiredAndForbidden(a, b));
        }
        let contradicts = |chain: &Vec<V>| {
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            let is_whole = chain.len() - usize::from(first == last) == vertices;
            match kind {
                _ if let Some(&end) =
                    chain[1..chain.len() - 1].iter().find(|vertex| ends.contains(vertex)) =>
                {
                    Some(Obstruction::ThroughEnd(end))
                }
                Kind::Open if first != last && !is_whole && ends.contains(&first) && ends.contains(&last) => {
                    Some(Obstruction::ShortPath(first, last))
                }
                Kind::Closed if is_whole => None,
                Kind::Pseudo if !is_whole => None,
                _ => {
                    (first == last).then_some(Obstruction::Circuit { through: first, moves: chain.len() - 1 })
                }
            }
        };
        self.chains().map_or_else(
            |fork| Some(Obstruction::ThreeMoves(fork)),
            |chains| chains.iter().find_map(contradicts),
        )
    }
}
