//! A way into an endless search whose usual order begins with a dead end too long to get through.
//!
//! Such dead ends are a matter of luck: with the vertices in another order, or other ends first, tours
//! mostly come at once. Trials are measured in branchings, so the same order wins on every run.

use std::ops::ControlFlow;

use super::backtrack::Backtrack;
use super::engine::engine;
use crate::graph::{Graph, Vertex};
use crate::random::Random;

/// How many other orders are tried before the usual one is taken after all.
const RESTARTS: u64 = 32;
/// A trial takes about a tenth of a second.
const TRIAL_BRANCHINGS: u64 = 1 << 16;

/// The same search in an order that gets under way, if this one does not. `pause` is called between
/// trials, and may stop them.
pub fn restart(
    search: &Backtrack,
    mut pause: impl FnMut() -> ControlFlow<()>,
) -> ControlFlow<(), Option<Backtrack>> {
    let gets_under_way = |search: &Backtrack| {
        let mut engine = engine(search);
        engine.expect_dead_ends();
        engine.gets_under_way(TRIAL_BRANCHINGS)
    };
    if search.problem.is_endless && !gets_under_way(search) {
        for other in (0..RESTARTS).map(|seed| shuffled(search, Random::new(seed))) {
            pause()?;
            if gets_under_way(&other) {
                return ControlFlow::Continue(Some(other));
            }
        }
    }
    ControlFlow::Continue(None)
}

/// Vertices are shuffled only within bands an edge or two deep, so that the search still sweeps the
/// graph. In each band, those with few edges come first.
pub fn shuffled(search: &Backtrack, mut random: Random) -> Backtrack {
    let graph = &search.problem.graph;
    let mut order: Vec<Vertex> = graph.vertices().collect();
    for band in order.chunks_mut(band(graph) * (1 + random.below(2))) {
        random.draw(band, band.len());
        band.sort_by_key(|&vertex| graph.neighbours(vertex).len());
    }
    let mut other = Backtrack::in_order(search.problem.clone(), order);
    let first = random.below(other.origins.len());
    other.origins.rotate_left(first);
    other
}

/// The vertices in as many lines as an edge spans, if the last line is next to the first.
fn band(graph: &Graph) -> usize {
    let (lines, count) = (&graph.lines, graph.lines.last().map_or(1, |last| last + 1));
    let spans = graph.edges().map(|(from, arc)| lines[arc.to as usize] - lines[from as usize]);
    let longest = lines.chunk_by(u32::eq).map(<[u32]>::len).max().unwrap_or(1);
    longest * spans.map(|span| span.min(count - span)).max().unwrap_or(1).max(1) as usize
}
