//! Finds an order of a graph's vertices that keeps the frontier of a sweep small.
//!
//! The *frontier* of a set of vertices is their neighbours outside it. A sweep works inwards from both
//! ends of the order, and its work grows exponentially with the frontier of what it has done. The best
//! order is hard to find, so greedy ones are grown from many starts, for as long as that is cheap
//! beside the sweep itself. The result is the same on every run.

use std::collections::VecDeque;

use super::{Graph, Vertex};
use crate::random::Random;

/// What one more vertex in the frontier multiplies the work by, roughly.
const GROWTH: f64 = 3.0;
/// A greedy order is given up at a frontier that no sweep could take.
const WIDEST: usize = 48;

/// All the vertices, in a good order.
pub fn sweep_order(graph: &Graph) -> Vec<Vertex> {
    /// The least and the most effort, in vertices examined.
    const EFFORT: [f64; 2] = [2e5, 1e8];
    let mut best = breadth_first(graph, breadth_first(graph, 0)[graph.len() - 1]);
    let (mut least, mut random, mut effort) = (work(graph, &best), Random::new(0), 0);
    let given: Vec<Vertex> = graph.vertices().collect();
    if work(graph, &given) < least {
        (least, best) = (work(graph, &given), given);
    }
    for attempt in 0usize.. {
        if attempt >= 4 && effort as f64 > (least / 2.0).clamp(EFFORT[0], EFFORT[1]) {
            break;
        }
        // Some attempts begin anew, and others keep the beginning or the end of the best.
        let kept: Vec<Vertex> = match (attempt % 4, 1 + random.below(graph.len() / 2)) {
            (0, _) => vec![random.below(graph.len()) as Vertex],
            (1, _) => vec![best[graph.len() - 1]],
            (2, length) => best[..length].to_vec(),
            (_, length) => best.iter().rev().take(length).copied().collect(),
        };
        effort += 8 * graph.len();
        let Some(mut order) = greedy(graph, &kept, &mut random, &mut effort) else { continue };
        for _ in 0..2 {
            if let Some(less) = Some(work(graph, &order)).filter(|&work| work <= least) {
                (least, best) = (less, order.clone());
            }
            order.reverse();
        }
    }
    best
}

fn breadth_first(graph: &Graph, start: Vertex) -> Vec<Vertex> {
    let (mut is_seen, mut order) = (vec![false; graph.len()], Vec::with_capacity(graph.len()));
    for root in [start].into_iter().chain(graph.vertices()) {
        let mut queue = VecDeque::from([root]);
        while let Some(vertex) = queue.pop_front() {
            if !std::mem::replace(&mut is_seen[vertex as usize], true) {
                order.push(vertex);
                queue.extend(graph.neighbours(vertex).iter().filter(|&&next| !is_seen[next as usize]));
            }
        }
    }
    order
}

/// A set of vertices that grows, with its frontier.
struct Growth<'a> {
    graph: &'a Graph,
    order: Vec<Vertex>,
    /// Oldest first.
    frontier: Vec<Vertex>,
    /// Whether each vertex is in the set or its frontier.
    is_touched: Vec<bool>,
    is_inside: Vec<bool>,
    /// How many of each vertex's neighbours are not touched.
    fresh: Vec<i32>,
}

impl<'a> Growth<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (none, fresh) =
            (vec![false; graph.len()], graph.vertices().map(|vertex| graph.neighbours(vertex).len() as i32));
        Self {
            graph,
            order: Vec::new(),
            frontier: Vec::new(),
            is_touched: none.clone(),
            is_inside: none,
            fresh: fresh.collect(),
        }
    }

    fn add(&mut self, vertex: Vertex) {
        for &near in self.graph.neighbours(vertex).iter().chain([&vertex]) {
            if !std::mem::replace(&mut self.is_touched[near as usize], true) {
                self.frontier.push(near);
                self.graph.neighbours(near).iter().for_each(|&next| self.fresh[next as usize] -= 1);
            }
        }
        self.frontier.retain(|&other| other != vertex);
        self.is_inside[vertex as usize] = true;
        self.order.push(vertex);
    }

    /// By how much the frontier would grow if the vertex were added.
    fn cost(&self, vertex: Vertex) -> i32 {
        self.fresh[vertex as usize] - i32::from(self.is_touched[vertex as usize])
    }
}

/// The order that begins with `kept`, and then always adds a vertex that widens the frontier least.
/// Ties go to the oldest part of the frontier, or in some orders fall by chance.
fn greedy(graph: &Graph, kept: &[Vertex], random: &mut Random, effort: &mut usize) -> Option<Vec<Vertex>> {
    let (mut growth, chance, mut others) =
        (Growth::new(graph), [1, 4, 1 << 10][random.below(3)], graph.vertices());
    let mut kept = kept.iter().copied();
    while growth.order.len() < graph.len() && growth.frontier.len() <= WIDEST {
        let nearby =
            growth.frontier.iter().flat_map(|vertex| [vertex].into_iter().chain(graph.neighbours(*vertex)));
        let candidates =
            nearby.copied().filter(|&vertex| !growth.is_inside[vertex as usize]).inspect(|_| *effort += 1);
        let rank = |&(age, vertex): &(usize, Vertex)| (growth.cost(vertex), age / 4 + random.below(chance));
        let next = kept.next().or_else(|| candidates.enumerate().min_by_key(rank).map(|(_, vertex)| vertex));
        growth.add(next.or_else(|| others.find(|&vertex| !growth.is_inside[vertex as usize]))?);
    }
    (growth.order.len() == graph.len()).then_some(growth.order)
}

/// A measure of a sweep's work. The near half is as large as what lies beyond its frontier.
fn work(graph: &Graph, order: &[Vertex]) -> f64 {
    let (mut near, mut far, mut work) = (Growth::new(graph), Growth::new(graph), 0.0);
    let mut add = |half: &mut Growth, vertex: Vertex| {
        half.add(vertex);
        work += GROWTH.powi(half.frontier.len() as i32);
        half.frontier.len() <= WIDEST
    };
    let fits = order
        .iter()
        .all(|&vertex| 2 * near.order.len() + near.frontier.len() >= order.len() || add(&mut near, vertex))
        && order.iter().rev().all(|&vertex| near.is_touched[vertex as usize] || add(&mut far, vertex));
    if fits { work } else { f64::MAX }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Arc;

    #[test]
    fn a_shuffled_grid_is_swept_across_its_width() {
        let mut numbers: Vec<Vertex> = (0..8 * 30).collect();
        Random::new(1).draw(&mut numbers, 8 * 30);
        let pairs = (0..8 * 30).flat_map(|at| [[at, at + 8], [at, if at % 8 == 7 { 999 } else { at + 1 }]]);
        let arc = |[from, to]: [usize; 2]| {
            Some((numbers[from], Arc { to: *numbers.get(to)?, weight: 0, is_required: false }))
        };
        let graph = Graph::from_edges((0..8 * 30).collect(), pairs.filter_map(arc));
        let mut order = sweep_order(&graph);
        assert!(work(&graph, &order) <= 240.0 * GROWTH.powi(8));
        order.sort_unstable();
        assert!(order.into_iter().eq(graph.vertices()));
    }
}
