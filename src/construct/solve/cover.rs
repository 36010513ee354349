//! Covers a wide board with circuits, and merges them into one tour.
//!
//! The cover is a matching problem, solved by alternating paths: first within small tiles, so that
//! nearly all the paths are short. Two circuits merge where a move of each makes a rhomb with two
//! unused moves, as Vandermonde did it. Required moves are put in first, and never removed.
//! Where none does, the cover is shaken and tried again.

use std::cell::LazyCell;
use std::ops::Range;

use super::links::Links;
use super::{Deadline, Reason, Sought};
use crate::graph::{Colours, Graph, Kind, Vertex};
use crate::random::Random;

/// How often a cover is shaken before a new one is made.
const SHAKES: usize = 300;
/// A shake looks at no more vertices than this.
const SHAKE_REACH: usize = 400;

/// Makes a cover for each of `attempts`. The later ones choose among more starts. Vertices are in one
/// tile if they have the same number in `tiles`.
pub fn seek(
    graph: &Graph,
    tiles: &[u32],
    attempts: Range<usize>,
    random: &mut Random,
    deadline: Deadline,
) -> Sought {
    let (required, is_open, colours) =
        (&graph.ends, graph.kind == Kind::Open, LazyCell::new(|| Colours::new(graph)));
    let free = graph.vertices().take_while(|_| is_open && required.is_empty());
    let mut starts: Vec<Vertex> = free.filter(|&start| graph.may_end_at(&colours, &[start])).collect();
    // Those with the fewest edges gain most by being an end.
    starts.sort_by_key(|&start| graph.neighbours(start).len());
    if is_open && required.is_empty() && starts.is_empty() {
        return Err(Some(Reason::NoCover));
    }
    for attempt in attempts.take_while(|_| !deadline.has_passed()) {
        let start = (!starts.is_empty()).then(|| starts[random.below(starts.len().min(attempt + 1))]);
        let ends: Vec<Vertex> = required.iter().copied().chain(start).collect();
        let mut cover = Cover::new(graph, &ends, random);
        // An end that is not chosen falls where the cover comes up short.
        match cover.fill(tiles, usize::from(is_open && ends.len() == 1), deadline) {
            true if cover.merge(ends.first().copied(), deadline) => {
                return Ok(cover.links.walk(ends.first().copied().unwrap_or(0)).collect());
            }
            // With two colours, the alternating paths miss nothing.
            false if start.is_none() && colours.excess().is_some() && !deadline.has_passed() => {
                return Err(Some(Reason::NoCover));
            }
            _ => {}
        }
    }
    Err(None)
}

/// How an alternating path arrives at a vertex. Removals sort first, to make room for the additions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// By a move to be removed, so it needs another.
    Seeker,
    /// By a move to be added, so it must give one up unless it is in want.
    Giver,
}

struct Cover<'a> {
    graph: &'a Graph,
    random: &'a mut Random,
    links: Links,
    /// How many more moves each vertex should have.
    wants: Vec<u8>,
    /// For each vertex and role, the last alternating search that reached it, and from where.
    reached: Vec<[(u32, Vertex); 2]>,
    searches: u32,
    queue: Vec<Vertex>,
    path: Vec<(Role, Vertex, Vertex)>,
}

impl<'a> Cover<'a> {
    fn new(graph: &'a Graph, ends: &[Vertex], random: &'a mut Random) -> Self {
        let mut wants = vec![2; graph.len()];
        ends.iter().for_each(|&end| wants[end as usize] = 1);
        let mut links = Links::new(graph);
        for [a, b] in graph.required_edges() {
            links.add(a, b);
            [a, b].iter().for_each(|&end| wants[end as usize] -= 1);
        }
        Self {
            graph,
            random,
            links,
            wants,
            reached: vec![[(0, 0); 2]; graph.len()],
            searches: 0,
            queue: Vec::new(),
            path: Vec::new(),
        }
    }

    /// Adds moves until no more than `spare` are wanted.
    fn fill(&mut self, tiles: &[u32], spare: usize, deadline: Deadline) -> bool {
        let graph = self.graph;
        for vertex in graph.vertices() {
            let home = tiles[vertex as usize];
            while self.wants[vertex as usize] > 0
                && self.augment(vertex, usize::MAX, |_, next| tiles[next as usize] == home)
            {}
            if vertex % 4096 == 0 && deadline.has_passed() {
                return false;
            }
        }
        let (mut wanted, mut stuck): (usize, usize) =
            (self.wants.iter().map(|&wants| usize::from(wants)).sum(), 0);
        // Near partners are paired off first, so that few paths are left to cross the board.
        for reach in [SHAKE_REACH, 30 * SHAKE_REACH, usize::MAX] {
            for vertex in graph.vertices() {
                while wanted > spare
                    && self.wants[vertex as usize] > 0
                    && !deadline.has_passed()
                    && self.augment(vertex, reach, |_, _| true)
                {
                    wanted -= 2;
                }
                stuck += usize::from(self.wants[vertex as usize]) * usize::from(reach == usize::MAX);
                if stuck > spare {
                    return false;
                }
            }
        }
        true
    }

    /// Gives `start` one more move, by a shortest path of moves to add and to remove in turn that
    /// ends at another vertex in want. It adds only moves that are `allowed`.
    fn augment(&mut self, start: Vertex, reach: usize, allowed: impl Fn(Vertex, Vertex) -> bool) -> bool {
        self.searches += 1;
        self.queue.clear();
        self.queue.push(start);
        self.reach(Role::Seeker, start, start);
        let mut head = 0;
        while let Some(&at) = self.queue.get(head).filter(|_| head < reach) {
            head += 1;
            let neighbours = self.graph.neighbours(at);
            let (later, first) = neighbours.split_at(self.random.below(neighbours.len()));
            for &next in first.iter().chain(later) {
                if self.links.has(at, next) || !allowed(at, next) || !self.reach(Role::Giver, next, at) {
                    continue;
                }
                if self.wants[next as usize] > u8::from(next == start) && self.flip(start, next) {
                    return true;
                }
                for freed in self.removable(next).into_iter().flatten() {
                    if self.reach(Role::Seeker, freed, next) {
                        self.queue.push(freed);
                    }
                }
            }
        }
        false
    }

    /// The vertex's neighbours in the cover, but for those that it is required to have.
    #[inline]
    fn removable(&self, vertex: Vertex) -> [Option<Vertex>; 2] {
        self.links.of(vertex).map(|link| link.filter(|&next| !self.graph.requires([vertex, next])))
    }

    /// Notes the way to `vertex`, unless this search has reached it in that role.
    #[inline]
    fn reach(&mut self, role: Role, vertex: Vertex, from: Vertex) -> bool {
        let reached = &mut self.reached[vertex as usize][role as usize];
        let is_new = reached.0 != self.searches;
        if is_new {
            *reached = (self.searches, from);
        }
        is_new
    }

    /// Takes the path that the search found to `end`, unless it uses a move twice, which it can
    /// only on a board without two colours.
    fn flip(&mut self, start: Vertex, end: Vertex) -> bool {
        let (mut path, mut role) = (std::mem::take(&mut self.path), Role::Giver);
        let mut at = end;
        path.clear();
        while role == Role::Giver || at != start {
            let before = self.reached[at as usize][role as usize].1;
            path.push((role, at.min(before), at.max(before)));
            (at, role) = (before, if role == Role::Giver { Role::Seeker } else { Role::Giver });
        }
        path.sort_unstable();
        let is_simple = path.array_windows().all(|[a, b]| a != b);
        for &(role, a, b) in path.iter().filter(|_| is_simple) {
            if role == Role::Seeker { self.links.remove(a, b) } else { self.links.add(a, b) }
        }
        [start, end].iter().for_each(|&vertex| self.wants[vertex as usize] -= u8::from(is_simple));
        self.path = path;
        is_simple
    }

    /// Merges everything into one circuit, or into the path from `end`.
    fn merge(&mut self, end: Option<Vertex>, deadline: Deadline) -> bool {
        for _ in (0..SHAKES).take_while(|_| !deadline.has_passed()) {
            let mut pieces = Pieces::new(self.graph, &self.links, end);
            let mut loose: Vec<Vertex> = self.graph.vertices().collect();
            while pieces.count > 1 {
                let before = pieces.count;
                loose.iter().for_each(|&vertex| self.merge_at(vertex, &mut pieces));
                let largest = pieces.largest();
                loose.retain(|&vertex| pieces.find(vertex) != largest);
                if pieces.count == before {
                    break;
                }
            }
            if pieces.count == 1 {
                return true;
            }
            loose.sort_by_cached_key(|&vertex| pieces.find(vertex));
            let roots: Vec<(u32, Vertex)> =
                loose.iter().map(|&vertex| (pieces.find(vertex), vertex)).collect();
            for piece in roots.chunk_by(|a, b| a.0 == b.0) {
                let (_, vertex) = piece[self.random.below(piece.len())];
                self.shake(vertex);
            }
        }
        false
    }

    fn merge_at(&mut self, vertex: Vertex, pieces: &mut Pieces) {
        let graph = self.graph;
        for &other in graph.neighbours(vertex) {
            if pieces.find(other) == pieces.find(vertex) {
                continue;
            }
            let (ours, theirs) =
                (self.removable(vertex).into_iter().flatten(), self.removable(other).into_iter().flatten());
            let mut opposite = ours.flat_map(|a| theirs.clone().map(move |b| (a, b)));
            if let Some((a, b)) = opposite.find(|(a, b)| graph.neighbours(*a).contains(b)) {
                self.links.remove(vertex, a);
                self.links.remove(other, b);
                self.links.add(vertex, other);
                self.links.add(a, b);
                pieces.join(vertex, other);
            }
        }
    }

    /// Takes a move away near `vertex`, and mends the cover another way if it can.
    fn shake(&mut self, mut vertex: Vertex) {
        // A piece may be mostly required edges, which cannot be shaken.
        let is_loose = |vertex: &Vertex| self.graph.neighbours(*vertex).len() > 2;
        if self.graph.requires([vertex, self.graph.neighbours(vertex)[0]]) {
            vertex = self.links.walk(vertex).find(is_loose).unwrap_or(vertex);
        }
        for _ in 0..self.random.below(3) {
            let neighbours = self.graph.neighbours(vertex);
            vertex = neighbours[self.random.below(neighbours.len())];
        }
        let Some(other) = self.removable(vertex)[self.random.below(2)] else { return };
        self.links.remove(vertex, other);
        [vertex, other].iter().for_each(|&end| self.wants[end as usize] += 1);
        if !self.augment(vertex, SHAKE_REACH, |from, to| {
            (from, to) != (vertex, other) && (to, from) != (vertex, other)
        }) {
            self.links.add(vertex, other);
            [vertex, other].iter().for_each(|&end| self.wants[end as usize] -= 1);
        }
    }
}

/// The circuits and the path of a cover, as disjoint sets.
struct Pieces {
    piece_of: Vec<u32>,
    parents: Vec<u32>,
    sizes: Vec<usize>,
    count: usize,
}

impl Pieces {
    fn new(graph: &Graph, links: &Links, end: Option<Vertex>) -> Self {
        let (mut piece_of, mut sizes) = (vec![u32::MAX; graph.len()], Vec::new());
        for start in end.into_iter().chain(graph.vertices()) {
            if piece_of[start as usize] == u32::MAX {
                let size =
                    links.walk(start).map(|vertex| piece_of[vertex as usize] = sizes.len() as u32).count();
                sizes.push(size);
            }
        }
        Self { piece_of, parents: (0..sizes.len() as u32).collect(), count: sizes.len(), sizes }
    }

    #[inline]
    fn find(&mut self, vertex: Vertex) -> u32 {
        let mut piece = self.piece_of[vertex as usize];
        while self.parents[piece as usize] != piece {
            self.parents[piece as usize] = self.parents[self.parents[piece as usize] as usize];
            piece = self.parents[piece as usize];
        }
        piece
    }

    fn join(&mut self, a: Vertex, b: Vertex) {
        let mut roots = [self.find(a) as usize, self.find(b) as usize];
        roots.sort_by_key(|&root| self.sizes[root]);
        self.parents[roots[0]] = roots[1] as u32;
        self.sizes[roots[1]] += self.sizes[roots[0]];
        self.count -= 1;
    }

    fn largest(&self) -> u32 {
        (0..self.sizes.len()).max_by_key(|&piece| self.sizes[piece]).unwrap_or(0) as u32
    }
}
