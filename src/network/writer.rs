//! Checks a graph's tours, and writes them by name.

use super::Tours;
use crate::graph::{Kind, Vertex};

/// Writes one tour after another, reusing its buffers.
pub struct Writer<'a> {
    tours: &'a Tours,
    /// In the network's own numbers. Only the first few may be in use.
    circuits: Vec<Vec<Vertex>>,
    /// The vertex after each, or itself at the end of a path.
    next: Vec<Vertex>,
}

impl<'a> Writer<'a> {
    pub fn new(tours: &'a Tours) -> Self {
        Self { tours, circuits: Vec::new(), next: Vec::new() }
    }

    /// Appends the line for a tour, whose circuits `trace` gives as vertices of the compiled graph.
    /// Each begins as early in the file as it can, or where it was asked to.
    pub fn write(&mut self, trace: impl FnOnce(&mut dyn FnMut(&[Vertex])), text: &mut Vec<u8>) {
        let (Tours { network, kind, from, to, order, .. }, mut count) = (self.tours, 0);
        let rank = |vertex: Vertex| (Some(vertex) != *from, Some(vertex) == *to, vertex);
        trace(&mut |vertices| {
            self.circuits.resize(self.circuits.len().max(count + 1), Vec::new());
            let circuit = &mut self.circuits[count];
            circuit.clear();
            circuit.extend(vertices.iter().map(|&vertex| order[vertex as usize]));
            let first =
                (0..circuit.len()).min_by_key(|&place| rank(circuit[place])).filter(|_| *kind != Kind::Open);
            circuit.rotate_left(first.unwrap_or(0));
            let turnable = &mut circuit[usize::from(first.is_some())..];
            if rank(turnable[turnable.len() - 1]) < rank(turnable[0]) {
                turnable.reverse();
            }
            count += 1;
        });
        self.circuits[..count].sort_unstable_by_key(|circuit| rank(circuit[0]));
        assert!(self.is_sound(count), "an engine went outside the {}", self.tours);
        for circuit in &self.circuits[..count] {
            for &vertex in circuit {
                text.extend(network.name(vertex).as_bytes());
                text.push(b' ');
            }
            text.extend(b"| ");
        }
        text.truncate(text.len() - 3);
        text.push(b'\n');
    }

    /// Whether the first `count` circuits are one of the tours.
    fn is_sound(&mut self, count: usize) -> bool {
        let (Tours { network, kind, from, to, restrictions, order, .. }, circuits) =
            (self.tours, &self.circuits[..count]);
        let (next, is_open) = (&mut self.next, *kind == Kind::Open);
        next.clear();
        next.resize(order.len(), Vertex::MAX);
        for circuit in circuits {
            circuit.array_windows().for_each(|&[a, b]| next[a as usize] = b);
            let last = circuit[circuit.len() - 1];
            next[last as usize] = if is_open { last } else { circuit[0] };
        }
        let has = |&[a, b]: &[Vertex; 2]| next[a as usize] == b || next[b as usize] == a;
        circuits.iter().map(Vec::len).sum::<usize>() == order.len()
            && (count > 1) == (*kind == Kind::Pseudo)
            && (0..).zip(next.iter()).all(|(a, &b)| (is_open && a == b) || network.has_edge([a, b]))
            && from.is_none_or(|from| from == circuits[0][0])
            && to.is_none_or(|to| next[to as usize] == to)
            && restrictions.required().iter().all(has)
            && !restrictions.forbidden().iter().any(has)
    }
}
