//! Theorems that show any graph to have no tour, in time linear in its size.

use super::{Adjacency, Colours, Kind};

/// Why a graph whose vertices are of type `V` has no tours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Obstruction<V> {
    #[error("{0}-{1} is both required and forbidden")]
    RequiredAndForbidden(V, V),
    #[error("three moves are required at {0}")]
    ThreeMoves(V),
    #[error("{0} must be an end, and two moves are required there")]
    ThroughEnd(V),
    #[error("the required moves close a circuit of {moves} through {through}")]
    Circuit { through: V, moves: usize },
    #[error("the required moves join the ends {0} and {1} too soon")]
    ShortPath(V, V),
    #[error("{0} is cut off from the rest")]
    CutOff(V),
    #[error("a circuit needs two moves at {0}, which has only one")]
    DeadEnd(V),
    #[error("{0} has only one move, so it must be an end, and there is no end left for it")]
    TooManyEnds(V),
    #[error(
        "every move changes colour, and there are {more} of one colour to visit and {fewer} of the other"
    )]
    Colours { more: usize, fewer: usize },
    #[error("every move changes colour, so both ends must have the commoner colour, and {0} does not")]
    EndColour(V),
    #[error("every move changes colour, so the ends must differ in colour, and {0} and {1} do not")]
    EndColours(V, V),
}

impl<V> Obstruction<V> {
    /// The same reason with other names for the vertices.
    pub(crate) fn map<W>(self, name: impl Fn(V) -> W) -> Obstruction<W> {
        use Obstruction::*;
        match self {
            RequiredAndForbidden(a, b) => RequiredAndForbidden(name(a), name(b)),
            ThreeMoves(a) => ThreeMoves(name(a)),
            ThroughEnd(a) => ThroughEnd(name(a)),
            Circuit { through, moves } => Circuit { through: name(through), moves },
            ShortPath(a, b) => ShortPath(name(a), name(b)),
            CutOff(a) => CutOff(name(a)),
            DeadEnd(a) => DeadEnd(name(a)),
            TooManyEnds(a) => TooManyEnds(name(a)),
            Colours { more, fewer } => Colours { more, fewer },
            EndColour(a) => EndColour(name(a)),
            EndColours(a, b) => EndColours(name(a), name(b)),
        }
    }
}

/// A reason, from degrees, connection or colours, why `graph` has no tour with these required `ends`.
pub fn obstruction<A: Adjacency>(
    graph: &A,
    colours: &Colours,
    kind: Kind,
    ends: &[A::Vertex],
) -> Option<Obstruction<A::Vertex>> {
    let (count, mut spare_ends) = (graph.vertices().count(), 2 - ends.len());
    for vertex in graph.vertices().filter(|_| count > 1 || kind != Kind::Open) {
        let mut neighbours = graph.neighbours_of(vertex);
        let Some(first) = neighbours.next() else { return Some(Obstruction::CutOff(vertex)) };
        if neighbours.any(|other| other != first) || ends.contains(&vertex) {
            continue;
        }
        match kind {
            Kind::Open if spare_ends > 0 => spare_ends -= 1,
            Kind::Open => return Some(Obstruction::TooManyEnds(vertex)),
            _ => return Some(Obstruction::DeadEnd(vertex)),
        }
    }
    let Some(excess) = colours.excess().map(|excess| excess.unsigned_abs() as usize) else {
        let unreached = graph.vertices().find(|&vertex| colours.sign(graph.slot(vertex)) == 0);
        return unreached.filter(|_| kind != Kind::Pseudo).map(Obstruction::CutOff);
    };
    match excess > usize::from(kind == Kind::Open) {
        true => Some(Obstruction::Colours { more: (count + excess) / 2, fewer: (count - excess) / 2 }),
        false => end_obstruction(graph, colours, ends),
    }
}

/// A reason, from colours, why no Hamiltonian path has all of `ends` among its ends.
pub fn end_obstruction<A: Adjacency>(
    graph: &A,
    colours: &Colours,
    ends: &[A::Vertex],
) -> Option<Obstruction<A::Vertex>> {
    let sign = |end: A::Vertex| colours.sign(graph.slot(end));
    match (colours.excess()?, ends) {
        (0, &[a, b]) if sign(a) == sign(b) => Some(Obstruction::EndColours(a, b)),
        (excess, _) => ends.iter().copied().find(|&end| sign(end) * excess < 0).map(Obstruction::EndColour),
    }
}
