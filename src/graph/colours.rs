//! The two-colouring of a bipartite graph.

use super::Adjacency;

/// What can be reached from the first vertex, coloured so that edges change colour if they can.
#[derive(Clone, Debug)]
pub struct Colours {
    /// By slot: 1 for the first vertex's colour, -1 for the other, 0 for one that is not reached.
    signs: Vec<i8>,
    /// The sum of the signs, if the graph is connected and bipartite.
    excess: Option<i64>,
}

impl Colours {
    pub fn new<A: Adjacency>(graph: &A) -> Self {
        let (mut signs, mut alternates) = (vec![0i8; graph.slots()], true);
        graph.vertices().take(1).for_each(|first| signs[graph.slot(first)] = 1);
        // One pass in order does nearly all the work, and keeps to the cache. Only a vertex that is
        // reached after the pass has gone by waits its turn.
        let mut late = Vec::new();
        for passing in graph.vertices() {
            late.extend((signs[graph.slot(passing)] != 0).then_some(passing));
            while let Some(vertex) = late.pop() {
                let sign = signs[graph.slot(vertex)];
                for next in graph.neighbours_of(vertex) {
                    let seen = &mut signs[graph.slot(next)];
                    alternates &= *seen != sign;
                    if *seen == 0 {
                        *seen = -sign;
                        late.extend((next < passing).then_some(next));
                    }
                }
            }
        }
        let is_bipartite = alternates && graph.vertices().all(|vertex| signs[graph.slot(vertex)] != 0);
        Self { excess: is_bipartite.then(|| signs.iter().map(|&sign| i64::from(sign)).sum()), signs }
    }

    /// 1 or -1 by the colour of the vertex in this slot, or 0 if it cannot be reached.
    pub fn sign(&self, slot: usize) -> i64 {
        self.signs[slot].into()
    }

    /// How many more vertices have the first one's colour than the other, if the colours bind.
    pub fn excess(&self) -> Option<i64> {
        self.excess
    }
}
