//! The order in which the edges of a graph are decided.
//!
//! The vertices are split into a *near* side, a *far* side, and a *seam* between them that every route
//! from one to the other passes through. Each *half* of the sweep works inwards from its own end, and
//! has its side's edges and a share of those within the seam. A half has three stretches:
//!
//! 1. Its *trunk* takes every line but its last. On a symmetric board the far trunk is step for step
//!    the beginning of the near one, and costs nothing.
//! 2. Its *approach* takes the rest of its edges at the *cut*, which is some of the seam's vertices.
//!    Their degrees are then final, and split the count into independent [parts](super::parts).
//! 3. Its *finish* takes what is left, one part at a time.
//!
//! In a bipartite graph the cut is the seam's vertices of one colour. Only half of a line is adjacent
//! to those, so the other half of the line, where most of the work is, falls in the finish.

use std::ops::Range;

use super::half::{Ground, Half};
use super::parts::{MAX_CUT, Parts, Symmetry};
use super::profile::Slot;
use super::rules::Overrun;
use super::transition::Step;
use crate::graph::{Adjacency, Arc, Colours, Graph, Permutation, Vertex, orbit, sorted};

/// The steps of one half.
#[derive(Debug)]
pub struct Course {
    pub steps: std::sync::Arc<[Step]>,
    /// The trunk comes before these, and the finish after.
    pub approach: Range<usize>,
    /// Whether no vertex retires.
    pub is_fresh: bool,
}

#[derive(Debug)]
pub struct Schedule {
    pub halves: [Course; 2],
    /// For each vertex of the seam and each token, its slot in each half.
    pub seam: Vec<[Slot; 2]>,
    pub parts: Parts,
    /// The most slots in use at once.
    pub width: usize,
    /// Whether the graph, less any hub, is bipartite.
    pub has_colours: bool,
}

/// A graph less its hub.
struct Proper<'a>(&'a Graph);

impl Adjacency for Proper<'_> {
    type Vertex = Vertex;

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        0..self.0.lines.len() as Vertex
    }

    fn neighbours_of(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.0.neighbours_of(vertex).filter(|&next| Some(next) != self.0.hub())
    }

    fn slot(&self, vertex: Vertex) -> usize {
        vertex as usize
    }

    fn slots(&self) -> usize {
        self.0.len()
    }
}

/// The vertices of each side in the order of their half, and those of the seam in order, less any hub.
fn split(graph: &Graph) -> ([Vec<Vertex>; 2], Vec<Vertex>) {
    let (proper, line) = (Proper(graph), |vertex: Vertex| graph.lines[vertex as usize]);
    // A vertex is far if it and all its neighbours lie at or beyond the first line that is not near.
    let earliest: Vec<u32> = proper
        .vertices()
        .map(|vertex| proper.neighbours_of(vertex).map(line).fold(line(vertex), u32::min))
        .collect();
    let lines: Vec<u32> = (0..=graph.lines.last().map_or(0, |last| last + 1)).collect();
    let is_early = |&first: &u32| {
        graph.lines.partition_point(|&line| line < first)
            < earliest.iter().filter(|&&line| line >= first).count()
    };
    let first = lines[lines.partition_point(is_early)];
    let (near, rest): (Vec<_>, Vec<_>) = proper.vertices().partition(|&vertex| line(vertex) < first);
    let (mut far, seam): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|&vertex| earliest[vertex as usize] >= first);
    far.reverse();
    ([near, far], seam)
}

impl Schedule {
    /// The schedule of `graph`, unless its frontier is too wide. The `symmetries` are a group that keeps
    /// its edges and weights.
    pub fn new(graph: &Graph, symmetries: &[Permutation]) -> Result<Self, Overrun> {
        let (sides, seam) = split(graph);
        let (colours, hub) = (Colours::new(&Proper(graph)), graph.hub());
        let colour = |vertex: Vertex| colours.sign(vertex as usize);
        // Where the colours are equal in number, a path has one end of each.
        let token = |edge: [Vertex; 2]| {
            (Some(sorted(edge)[1]) == hub).then(|| Slot::from(colour(sorted(edge)[0]) > 0))
        };
        let has_tokens = hub.is_some() && colours.excess() == Some(0);
        let ground = Ground { graph, token: has_tokens.then_some(&token) };

        // Negative for the seam's lines that are next to the near side, and positive for the far.
        let line = |vertex: Vertex| graph.lines.get(vertex as usize).map(|&line| i64::from(line));
        let middle = seam.first().iter().chain(&seam.last()).filter_map(|&&vertex| line(vertex)).sum::<i64>();
        let lean = |vertex: Vertex| line(vertex).map_or(0, |line| 2 * line - middle);
        // Both halves must number the seam's loose ends alike. Each trunk numbers its own in the order in
        // which it comes to them, so that the two are alike if a half turn exchanges them.
        let rank = |vertex: Vertex, heads_back: bool| {
            let (class, descends) = match seam.binary_search(&vertex) {
                _ if Some(vertex) == hub => (3, false),
                Ok(_) => (1 + u64::from(lean(vertex) > 0), lean(vertex) > 0),
                Err(_) => (0, heads_back),
            };
            class << 32 | u64::from(if descends { !vertex } else { vertex })
        };
        let ranks = [false, true].map(|heads_back| move |vertex| rank(vertex, heads_back));
        let mut halves = ranks.each_ref().map(|rank| Half::new(&ground, rank));

        let mut last_lines = [&[][..]; 2];
        for ((half, side), last) in halves.iter_mut().zip(&sides).zip(&mut last_lines) {
            let mut lines = side.chunk_by(|&a, &b| line(a) == line(b));
            *last = lines.next_back().unwrap_or_default();
            lines.try_for_each(|line| half.retire(line.iter().copied()))?;
        }
        let trunks = halves.each_ref().map(|half| half.steps.len());

        // The cut has the colour that is adjacent to the vertex that the near half would take next.
        let next = last_lines[0].iter().copied().min_by_key(|&vertex| halves[0].newcomers(vertex));
        let cut = match next.filter(|_| colours.excess().is_some()) {
            Some(next) => choose_cut(
                seam.iter().copied().filter(|&v| colour(v) != colour(next)).collect(),
                symmetries,
                MAX_CUT,
            ),
            None => {
                let mut candidates = seam.clone();
                let last_edges = |&v: &Vertex| {
                    graph
                        .neighbours(v)
                        .iter()
                        .filter(|to| last_lines.iter().any(|line| line.contains(to)))
                        .count()
                };
                candidates.sort_by_cached_key(last_edges);
                choose_cut(candidates, symmetries, MAX_CUT.min(seam.len().div_ceil(2)))
            }
        };
        let meets_cut = |vertex: &Vertex| graph.neighbours(*vertex).iter().any(|to| cut.contains(to));
        for (half, line) in halves.iter_mut().zip(last_lines) {
            half.retire(line.iter().copied().filter(meets_cut))?;
        }

        // An edge within the seam goes to the half whose frontier it widens less, or else to the nearer.
        let seam: Vec<Vertex> = seam.iter().copied().chain(hub).collect();
        let mut shares: [Vec<(Vertex, Arc)>; 2] = Default::default();
        for &from in &seam {
            for arc in graph.arcs(from).filter(|arc| arc.to > from && seam.contains(&arc.to)) {
                let [near, far] = halves
                    .each_ref()
                    .map(|half| [from, arc.to].iter().filter(|&&end| !half.has(end)).count());
                shares[usize::from((near, lean(from) + lean(arc.to)) > (far, 0))].push((from, arc));
            }
        }
        let is_near = |edge: [Vertex; 2]| {
            edge.iter().any(|&end| (end as usize) < sides[0].len())
                || shares[0].iter().any(|&(from, arc)| [from, arc.to] == sorted(edge))
        };
        let at_cut = |&vertex: &Vertex| graph.neighbours(vertex).iter().map(move |&to| [vertex, to]);
        let (near_edges, far_edges): (Vec<_>, Vec<_>) =
            cut.iter().flat_map(at_cut).partition(|&edge| is_near(edge));
        let on_parts = |g: &Permutation| {
            let places = cut
                .iter()
                .map(|&vertex| cut.iter().position(|&other| other == g.apply(vertex)))
                .collect::<Option<_>>()?;
            let all_go = |edges: &[[Vertex; 2]], near: bool| {
                edges.iter().all(|&edge| is_near(g.apply_to_pair(edge)) == near)
            };
            let swaps_halves = [false, true]
                .into_iter()
                .find(|&swaps| all_go(&near_edges, !swaps) && all_go(&far_edges, swaps))?;
            Some(Symmetry { places, swaps_halves })
        };
        let on_parts = symmetries.iter().filter_map(on_parts).collect();

        let mut approaches = trunks.map(|trunk| trunk..trunk);
        for (((half, line), share), approach) in
            halves.iter_mut().zip(last_lines).zip(shares).zip(&mut approaches)
        {
            let (early, late) =
                share.into_iter().partition(|(from, arc)| cut.contains(from) || cut.contains(&arc.to));
            half.decide(early)?;
            // The slot of a vertex with no edge in this half must not be one that is still to be used.
            cut.iter().try_for_each(|&vertex| half.slot(vertex).map(drop))?;
            approach.end = half.steps.len();
            half.retire(line.iter().copied().filter(|vertex| !meets_cut(vertex)))?;
            half.decide(late)?;
        }
        let mut slots = |&vertex: &Vertex| Ok([halves[0].slot(vertex)?, halves[1].slot(vertex)?]);
        let cut_slots = cut.iter().map(&mut slots).collect::<Result<_, _>>()?;
        let tokens = [[0, 0], [1, 1]].into_iter().filter(|_| has_tokens).map(Ok);
        let seam = seam.iter().map(slots).chain(tokens).collect::<Result<_, _>>()?;
        let (width, mut approaches) = (halves[0].width.max(halves[1].width), approaches.into_iter());
        Ok(Self {
            halves: halves.map(|half| Course {
                steps: half.steps.into(),
                approach: approaches.next().unwrap_or_default(),
                is_fresh: half.is_fresh,
            }),
            seam,
            parts: Parts::new(cut, cut_slots, near_edges, on_parts),
            width,
            has_colours: colours.excess().is_some(),
        })
    }
}

/// The first `most` of some vertices, with each followed by its images under the symmetries that keep them all.
fn choose_cut(candidates: Vec<Vertex>, symmetries: &[Permutation], most: usize) -> Vec<Vertex> {
    let keeps = |g: &&Permutation| candidates.iter().all(|&vertex| candidates.contains(&g.apply(vertex)));
    let (keeping, mut cut) = (Vec::from_iter(symmetries.iter().filter(keeps)), Vec::new());
    for &vertex in &candidates {
        let images = orbit([vertex], |vertex| keeping.iter().map(move |g| g.apply(vertex)));
        if !cut.contains(&vertex) && (cut.is_empty() || cut.len() + images.len() <= most) {
            cut.extend(images.into_iter().take(most));
        }
    }
    cut
}
