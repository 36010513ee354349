//! A complete search along a narrow board.
//!
//! It finishes the cells in sweep order. What can follow depends only on how the few cells just
//! ahead are joined, and each such state that fails is remembered, so the time is linear in the length.

use std::collections::HashSet;

use super::graph::{Graph, Links, Vertex};
use super::{Deadline, Reason, Sought};
use crate::family::Kind;
use crate::random::Random;

/// No move may reach further ahead in the sweep order. It lets in the knight on five ranks.
const REACH: Vertex = 11;
/// The memory of failures is cleared at this size.
const MOST_FAILURES: usize = 14_000_000;

pub fn suits(graph: &Graph) -> bool {
    graph.vertices().all(|vertex| graph.neighbours(vertex).iter().all(|&next| next <= vertex + REACH))
}

pub fn seek(graph: &Graph, random: &mut Random, deadline: Deadline) -> Sought {
    let mut between = |ends| match Walk::new(graph, ends).run(random, deadline) {
        Err(Some(_)) => None,
        decided => Some(decided),
    };
    let required: Vec<Vertex> = graph.family.ends().cells().map(|cell| graph.vertex(cell)).collect();
    let decided = match (graph.family.kind(), &required[..]) {
        (Kind::Closed, _) => between(None),
        (_, &[from, to]) => between(Some([from, to])),
        _ => {
            let starts = if required.is_empty() { graph.possible_ends(None) } else { required.clone() };
            starts.into_iter().find_map(|from| {
                graph.possible_ends(Some(from)).into_iter().find_map(|to| between(Some([from, to])))
            })
        }
    };
    decided.unwrap_or(Err(Some(Reason::Exhausted)))
}

const FINISHED: Vertex = Vertex::MAX;

/// A cell, and the ways to finish it that are still to be tried.
struct Frame {
    cell: Vertex,
    state: u64,
    choices: Vec<[Option<Vertex>; 2]>,
    /// The lengths of the trail and of the moves before the cell was finished.
    marks: [usize; 2],
}

struct Walk<'a> {
    graph: &'a Graph<'a>,
    /// An open tour's ends, which start as the ends of one segment.
    ends: Option<[Vertex; 2]>,
    /// The other end of a segment, or the cell itself if it is bare, or `FINISHED`.
    mates: Vec<Vertex>,
    /// Earlier values of `mates`.
    trail: Vec<(Vertex, Vertex)>,
    moves: Vec<[Vertex; 2]>,
}

impl<'a> Walk<'a> {
    fn new(graph: &'a Graph, ends: Option<[Vertex; 2]>) -> Self {
        let mut mates: Vec<Vertex> = graph.vertices().collect();
        ends.into_iter().for_each(|[from, to]| mates.swap(from as usize, to as usize));
        Self { graph, ends, mates, trail: Vec::new(), moves: Vec::new() }
    }

    fn run(mut self, random: &mut Random, deadline: Deadline) -> Sought {
        let mut failures: HashSet<(Vertex, u64)> = HashSet::new();
        let mut frames = vec![self.frame(0, self.state(0), random)];
        for tick in 0u64.. {
            let Some(frame) = frames.last_mut() else { break };
            if tick % 4096 == 0 && deadline.has_passed() {
                return Err(None);
            }
            self.trail
                .drain(frame.marks[0]..)
                .rev()
                .for_each(|(vertex, mate)| self.mates[vertex as usize] = mate);
            self.moves.truncate(frame.marks[1]);
            let Some(choice) = frame.choices.pop() else {
                if failures.len() == MOST_FAILURES {
                    failures.clear();
                }
                failures.extend(frames.pop().map(|frame| (frame.cell, frame.state)));
                continue;
            };
            let cell = frame.cell;
            if !(choice.into_iter().flatten().all(|to| self.link(cell, to))
                && self.graph.neighbours(cell).iter().all(|&next| self.can_finish(next)))
            {
                continue;
            }
            let Some(next) = (cell..self.graph.vertices().end).find(|&vertex| self.mate(vertex) != FINISHED)
            else {
                let mut links = Links::new(self.graph);
                self.moves.iter().for_each(|&[a, b]| links.add(a, b));
                return Ok(links
                    .walk(self.ends.map_or(0, |ends| ends[0]))
                    .map(|vertex| self.graph.cell(vertex))
                    .collect());
            };
            let state = self.state(next);
            if !failures.contains(&(next, state)) {
                frames.push(self.frame(next, state, random));
            }
        }
        Err(Some(Reason::Exhausted))
    }

    fn mate(&self, vertex: Vertex) -> Vertex {
        self.mates[vertex as usize]
    }

    fn options(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.graph.neighbours(vertex).iter().copied().filter(|&next| self.mate(next) != FINISHED)
    }

    fn can_finish(&self, vertex: Vertex) -> bool {
        self.mate(vertex) == FINISHED
            || self.options(vertex).count() > usize::from(self.mate(vertex) == vertex)
    }

    /// The mates of the cells within reach of `first`, at five bits each. A mate beyond them is an end.
    fn state(&self, first: Vertex) -> u64 {
        let code = |vertex: Vertex| match self.mate(vertex) {
            FINISHED => 31,
            mate if mate <= first + REACH => u64::from(mate - first),
            mate => 29 + u64::from(self.ends.is_some_and(|ends| ends[0] == mate)),
        };
        (first..self.graph.vertices().end.min(first + REACH + 1))
            .fold(0, |state, vertex| state << 5 | code(vertex))
    }

    /// As in Warnsdorff's rule, neighbours with few moves are tried first; ties fall at random.
    fn frame(&self, cell: Vertex, state: u64, random: &mut Random) -> Frame {
        let mut options: Vec<Vertex> = self.options(cell).collect();
        options.sort_by_cached_key(|&next| {
            std::cmp::Reverse((self.graph.neighbours(next).len(), random.word()))
        });
        let choices = match self.mate(cell) == cell {
            true => (0..options.len())
                .flat_map(|i| (0..i).map(move |j| (i, j)))
                .map(|(i, j)| [Some(options[i]), Some(options[j])])
                .collect(),
            false => options.iter().map(|&next| [Some(next), None]).collect(),
        };
        Frame { cell, state, choices, marks: [self.trail.len(), self.moves.len()] }
    }

    /// Adds a move, unless it would close a circuit too soon.
    fn link(&mut self, from: Vertex, to: Vertex) -> bool {
        let (a, b) = (self.mate(from), self.mate(to));
        let is_last = self.moves.len() + 1 + usize::from(self.ends.is_some()) == self.graph.len();
        let ends = (a != to).then_some([(a, b), (b, a)]).into_iter().flatten();
        for (vertex, mate) in [(from, FINISHED), (to, FINISHED)].into_iter().chain(ends) {
            self.trail.push((vertex, std::mem::replace(&mut self.mates[vertex as usize], mate)));
        }
        self.moves.push([from, to]);
        a != to || is_last
    }
}
