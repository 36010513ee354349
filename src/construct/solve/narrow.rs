//! A complete search along a narrow board.
//!
//! It finishes the cells in sweep order. What can follow depends only on how the few cells just
//! ahead are joined, and each such state that fails is remembered, so the time is linear in the length.
//!
//! An open tour is sought as a circuit through two more vertices, the *terminals*, which are joined to
//! each other from the start. A cell becomes an end of the tour by a move to one of them.

use std::collections::HashSet;

use super::links::Links;
use super::{Deadline, Reason, Sought};
use crate::graph::{Colours, Graph, Kind, Vertex};
use crate::random::Random;

/// No move may reach further ahead in the sweep order. It lets in the knight on five ranks.
const REACH: Vertex = 11;
/// The memory of failures is cleared at this size.
const MOST_FAILURES: usize = 14_000_000;

pub fn suits(graph: &Graph) -> bool {
    graph.vertices().all(|vertex| graph.neighbours(vertex).iter().all(|&next| next <= vertex + REACH))
}

pub fn seek(graph: &Graph, random: &mut Random, deadline: Deadline) -> Sought {
    Walk::new(graph).run(random, deadline)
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
    graph: &'a Graph,
    /// Whether each cell may be an end that is not required.
    may_end: Vec<bool>,
    /// The other end of a segment, or the cell itself if it is bare, or `FINISHED`.
    mates: Vec<Vertex>,
    /// Earlier values of `mates`.
    trail: Vec<(Vertex, Vertex)>,
    moves: Vec<[Vertex; 2]>,
}

impl<'a> Walk<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (terminal, is_open) = (graph.vertices().end, graph.kind == Kind::Open);
        let colours = (is_open && graph.ends.len() < 2).then(|| Colours::new(graph));
        let may_end = |end: Vertex| {
            let ends = [graph.ends.first().copied().unwrap_or(end), end];
            colours.as_ref().is_some_and(|colours| {
                !graph.ends.contains(&end) && graph.may_end_at(colours, &ends[..1 + graph.ends.len()])
            })
        };
        let terminals = if is_open { [terminal + 1, terminal] } else { [FINISHED; 2] };
        let (may_end, mates) =
            (graph.vertices().map(may_end).collect(), graph.vertices().chain(terminals).collect());
        let mut walk = Self { graph, may_end, mates, trail: Vec::new(), moves: Vec::new() };
        (terminal..).zip(&graph.ends).for_each(|(terminal, &end)| _ = walk.link(end, terminal));
        walk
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
                && self.graph.neighbours(cell).iter().all(|&next| self.can_finish(next, cell)))
            {
                continue;
            }
            let Some(next) = (cell..self.graph.vertices().end).find(|&vertex| self.mate(vertex) != FINISHED)
            else {
                return Ok(self.tour());
            };
            let state = self.state(next);
            if !failures.contains(&(next, state)) {
                frames.push(self.frame(next, state, random));
            }
        }
        Err(Some(Reason::Exhausted))
    }

    fn tour(&self) -> Vec<Vertex> {
        let (mut links, mut start) = (Links::new(self.graph), 0);
        for &[from, to] in self.moves.iter().rev() {
            if self.graph.vertices().contains(&to) { links.add(from, to) } else { start = from }
        }
        links.walk(start).collect()
    }

    fn free_terminals(&self) -> impl Iterator<Item = Vertex> {
        (self.graph.vertices().end..).take(2).filter(|&terminal| self.mate(terminal) != FINISHED)
    }

    /// The terminal that `cell` would move to in order to be an end, if it can be one.
    fn terminal_for(&self, cell: Vertex) -> Option<Vertex> {
        self.free_terminals().next().filter(|_| self.may_end[cell as usize])
    }

    fn mate(&self, vertex: Vertex) -> Vertex {
        self.mates[vertex as usize]
    }

    fn options(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.graph.neighbours(vertex).iter().copied().filter(|&next| self.mate(next) != FINISHED)
    }

    /// Once the cells up to `done` are finished. A required edge is taken when its earlier cell comes
    /// up, so until then both must keep room for it.
    fn can_finish(&self, vertex: Vertex, done: Vertex) -> bool {
        let due =
            self.graph.arcs(vertex).filter(|arc| arc.is_required && arc.to > done && vertex > done).count();
        let room = [self.mate(vertex) != FINISHED, self.mate(vertex) == vertex]
            .into_iter()
            .map(usize::from)
            .sum::<usize>();
        due <= room && (room == 0 || self.options(vertex).chain(self.terminal_for(vertex)).count() >= room)
    }

    /// How many terminals are free, and the mates of the cells within reach of `first`, at five bits
    /// each. A mate beyond them is a required end or a terminal.
    fn state(&self, first: Vertex) -> u64 {
        let code = |vertex: Vertex| match self.mate(vertex) {
            FINISHED => 31,
            mate if mate <= first + REACH => u64::from(mate - first),
            mate => 28 + self.graph.ends.iter().position(|&end| end == mate).unwrap_or(2) as u64,
        };
        (first..self.graph.vertices().end.min(first + REACH + 1))
            .fold(self.free_terminals().count() as u64, |state, vertex| state << 5 | code(vertex))
    }

    /// As in Warnsdorff's rule, neighbours with few moves are tried first; ties fall at random.
    fn frame(&self, cell: Vertex, state: u64, random: &mut Random) -> Frame {
        let mut options: Vec<Vertex> = self.options(cell).collect();
        options.sort_by_cached_key(|&next| {
            std::cmp::Reverse((self.graph.neighbours(next).len(), random.word()))
        });
        // The choices are tried from the last, so a cell is made an end only if nothing else will do.
        let terminal = self.terminal_for(cell);
        let mut choices: Vec<[Option<Vertex>; 2]> = match self.mate(cell) == cell {
            true => {
                let as_end =
                    options.iter().filter(|_| terminal.is_some()).map(|&next| [Some(next), terminal]);
                let pairs = (0..options.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
                as_end.chain(pairs.map(|pair| pair.map(|place| Some(options[place])))).collect()
            }
            false => terminal.iter().chain(&options).map(|&next| [Some(next), None]).collect(),
        };
        for due in self.graph.arcs(cell).filter(|arc| arc.is_required && arc.to > cell) {
            choices.retain(|choice| choice.contains(&Some(due.to)));
        }
        Frame { cell, state, choices, marks: [self.trail.len(), self.moves.len()] }
    }

    /// Adds a move, unless it would close a circuit too soon.
    fn link(&mut self, from: Vertex, to: Vertex) -> bool {
        let (a, b) = (self.mate(from), self.mate(to));
        let is_last = self.moves.len() + usize::from(self.graph.kind == Kind::Closed) == self.graph.len();
        let ends = (a != to).then_some([(a, b), (b, a)]).into_iter().flatten();
        for (vertex, mate) in [(from, FINISHED), (to, FINISHED)].into_iter().chain(ends) {
            self.trail.push((vertex, std::mem::replace(&mut self.mates[vertex as usize], mate)));
        }
        self.moves.push([from, to]);
        a != to || is_last
    }
}
