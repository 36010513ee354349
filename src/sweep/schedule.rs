//! The order in which the edges of a graph are decided.
//!
//! The vertices are split into a *near* side, a *far* side, and a *seam* between them that every route
//! from one to the other passes through. Each *half* of the sweep works inwards from its own end, and
//! has its side's edges and a share of those within the seam. A half has three stretches:
//!
//! 1. Its *trunk* takes whole lines. On a symmetric board the far trunk is step for step the beginning
//!    of the near one, and costs nothing.
//! 2. Its *approach* takes the rest of its edges at the *cut*, which is some of the seam's vertices.
//!    Their degrees are then final, and split the count into independent [parts](super::parts).
//! 3. Its *finish* takes what is left, one part at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use super::half::{Ground, Half, Heading};
use super::parts::{MAX_CUT, Parts, Symmetry};
use super::profile::Slot;
use super::rules::Overrun;
use super::transition::Step;
use crate::graph::{Adjacency, Arc, Colours, Graph, Permutation, Vertex, orbit, sorted};

/// About the lines that a [late](Seam::Late) seam leaves to itself and the far half.
const LATE_LINES: u32 = 7;

/// Where the trunks end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trunk {
    /// At the seam. That is the least work, since the halves share most and every symmetry can be used.
    Long,
    /// A line short of it, where the layer is many times smaller. In a bipartite graph the cut is then
    /// the seam's vertices of one colour. Only half of the last line is adjacent to those, so the other
    /// half, which has the largest layers, falls in the finish.
    Short,
}

/// Where the halves meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seam {
    Middle,
    /// On a long graph, a few lines from the far end. The quotients of a board differ only there, so they
    /// can share one near trunk, and the board itself can go on from it.
    Late,
}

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
    /// The slots of any hub.
    pub hub: Option<[Slot; 2]>,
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
fn split(graph: &Graph, seam: Seam) -> ([Vec<Vertex>; 2], Vec<Vertex>) {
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
    let middle = lines[lines.partition_point(is_early)];
    let first =
        if seam == Seam::Late { middle.max((lines.len() as u32).saturating_sub(LATE_LINES)) } else { middle };
    let (near, rest): (Vec<_>, Vec<_>) = proper.vertices().partition(|&vertex| line(vertex) < first);
    let (mut far, seam): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|&vertex| earliest[vertex as usize] >= first);
    far.reverse();
    ([near, far], seam)
}

impl Schedule {
    /// The schedule of `graph`, unless its frontier is too wide. The `symmetries` are a group that keeps
    /// its edges and weights, and that keeps its lines or reverses their order.
    pub fn new(graph: &Graph, symmetries: &[Permutation], trunk: Trunk, seam: Seam) -> Result<Self, Overrun> {
        let (sides, mut seam) = split(graph, seam);
        let (colours, hub) = (Colours::new(&Proper(graph)), graph.hub());
        let (colour, line) =
            (|vertex: Vertex| colours.sign(vertex as usize), |vertex: Vertex| graph.lines[vertex as usize]);
        // Where the colours are equal in number, a path has one end of each.
        let token = |edge: [Vertex; 2]| {
            (Some(sorted(edge)[1]) == hub).then(|| Slot::from(colour(sorted(edge)[0]) > 0))
        };
        let has_tokens = hub.is_some() && colours.excess() == Some(0);
        let ground = Ground { graph, token: has_tokens.then_some(&token) };
        let mut halves = [Heading::Forwards, Heading::Backwards].map(|heading| Half::new(&ground, heading));

        let mut last_lines = [&[][..]; 2];
        for ((half, side), last) in halves.iter_mut().zip(&sides).zip(&mut last_lines) {
            let mut lines = side.chunk_by(|&a, &b| line(a) == line(b));
            *last = (trunk == Trunk::Short).then(|| lines.next_back()).flatten().unwrap_or_default();
            lines.try_for_each(|line| half.retire(line.iter().copied()))?;
        }
        let mut approaches = halves.each_ref().map(|half| half.steps.len()..0);

        let is_deep = seam.iter().any(|&vertex| line(vertex) != line(seam[0]));
        let next = last_lines[0].iter().copied().min_by_key(|&vertex| halves[0].newcomers(vertex));
        let cut = match next.filter(|_| is_deep && colours.excess().is_some()) {
            // It has the colour that is adjacent to the vertex that the near half would take next anyway.
            Some(next) => choose_cut(
                seam.iter().copied().filter(|&other| colour(other) != colour(next)).collect(),
                symmetries,
                MAX_CUT,
            ),
            None => {
                let is_left =
                    |to: &&Vertex| seam.contains(to) || last_lines.iter().any(|line| line.contains(to));
                let mut candidates = seam.clone();
                candidates
                    .sort_by_cached_key(|&vertex| graph.neighbours(vertex).iter().filter(is_left).count());
                choose_cut(candidates, symmetries, MAX_CUT.min(seam.len().div_ceil(2)))
            }
        };
        let meets_cut = |vertex: &Vertex| graph.neighbours(*vertex).iter().any(|to| cut.contains(to));
        for (half, line) in halves.iter_mut().zip(last_lines) {
            half.retire(line.iter().copied().filter(meets_cut))?;
        }

        seam.extend(hub);
        let keeps = |g: &&Permutation| {
            [&cut, &seam].iter().all(|set| set.iter().all(|&vertex| set.contains(&g.apply(vertex))))
        };
        let symmetries =
            Vec::from_iter(symmetries.iter().filter(keeps).map(|g| (g, line(g.apply(0)) != line(0))));
        let owners = share_out(graph, &seam, &halves, &symmetries);
        let owner = |edge: [Vertex; 2]| {
            owners
                .get(&sorted(edge))
                .copied()
                .unwrap_or(usize::from(sorted(edge)[0] as usize >= sides[0].len()))
        };
        let at_cut = Vec::from_iter(
            cut.iter().flat_map(|&vertex| graph.neighbours(vertex).iter().map(move |&to| [vertex, to])),
        );
        let on_parts = symmetries.iter().filter_map(|&(g, swaps_halves)| {
            let places = cut
                .iter()
                .filter_map(|&vertex| cut.iter().position(|&other| other == g.apply(vertex)))
                .collect();
            let agrees = |&edge: &[Vertex; 2]| (owner(g.apply_to_pair(edge)) != owner(edge)) == swaps_halves;
            at_cut.iter().all(agrees).then_some(Symmetry { places, swaps_halves })
        });
        let (on_parts, near_edges) =
            (on_parts.collect(), at_cut.iter().copied().filter(|&edge| owner(edge) == 0).collect());

        for (number, half) in halves.iter_mut().enumerate() {
            let share = edges_within(graph, &seam).filter(|&(from, arc)| owner([from, arc.to]) == number);
            let (early, late) = share.partition(|(from, arc)| cut.contains(from) || cut.contains(&arc.to));
            half.decide(early)?;
            // The slot of a vertex with no edge in this half must not be one that is still to be used.
            cut.iter().try_for_each(|&vertex| half.slot(vertex).map(drop))?;
            approaches[number].end = half.steps.len();
            half.retire(last_lines[number].iter().copied().filter(|vertex| !meets_cut(vertex)))?;
            half.decide(late)?;
        }
        let mut slots = |&vertex: &Vertex| Ok([halves[0].slot(vertex)?, halves[1].slot(vertex)?]);
        let cut_slots = cut.iter().map(&mut slots).collect::<Result<_, _>>()?;
        let tokens = [[0, 0], [1, 1]].into_iter().filter(|_| has_tokens).map(Ok);
        let seam: Vec<_> = tokens.chain(seam.iter().map(slots)).collect::<Result<_, _>>()?;
        let (width, [near, far], [near_approach, far_approach]) =
            (halves[0].width.max(halves[1].width), halves, approaches);
        let course =
            |half: Half, approach| Course { steps: half.steps.into(), approach, is_fresh: half.is_fresh };
        Ok(Self {
            halves: [course(near, near_approach), course(far, far_approach)],
            hub: hub.and(seam.last()).copied(),
            seam,
            parts: Parts::new(cut, cut_slots, near_edges, on_parts),
            width,
            has_colours: colours.excess().is_some(),
        })
    }
}

fn edges_within<'a>(graph: &'a Graph, seam: &'a [Vertex]) -> impl Iterator<Item = (Vertex, Arc)> {
    let from = move |&from: &Vertex| {
        graph
            .arcs(from)
            .filter(move |arc| arc.to > from && seam.contains(&arc.to))
            .map(move |arc| (from, arc))
    };
    seam.iter().flat_map(from)
}

/// The half that takes each edge within the seam: the one whose frontier it widens less, or else the one
/// that has fewer. Its images go with it, or to the other half if their symmetry swaps the two.
fn share_out(
    graph: &Graph,
    seam: &[Vertex],
    halves: &[Half; 2],
    symmetries: &[(&Permutation, bool)],
) -> BTreeMap<[Vertex; 2], usize> {
    let mut owners = BTreeMap::new();
    for edge in edges_within(graph, seam).map(|(from, arc)| [from, arc.to]) {
        let burden = |half: usize| {
            (
                edge.iter().filter(|&&end| !halves[half].has(end)).count(),
                owners.values().filter(|&&owner| owner == half).count(),
            )
        };
        let less = usize::from(burden(1) < burden(0));
        let owner = *owners.entry(edge).or_insert(less);
        for &(g, swaps_halves) in symmetries {
            owners.entry(g.apply_to_pair(edge)).or_insert(owner ^ usize::from(swaps_halves));
        }
    }
    owners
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
