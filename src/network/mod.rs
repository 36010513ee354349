//! The tours of any undirected graph: counted, listed and sought by the engines that serve boards.
//!
//! ```
//! use tourcat::Kind;
//! use tourcat::count::Counter;
//! use tourcat::network::{Network, Request, Tours};
//! let tetrahedron = Network::read("a b\na c\na d\nb c\nb d\nc d")?;
//! let cycles = Tours::new(tetrahedron, Kind::Closed, Request { with: "a-b", ..Request::default() })?;
//! assert_eq!(cycles.count(&Counter::default())?.diagrams, 2u8.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod writer;

use std::fmt;
use std::io::{self, Write};
use std::ops::ControlFlow;

use std::path::Path;

use num_bigint::BigUint;
pub use read::{Network, NetworkError};
use writer::Writer;

use crate::construct::solve::{self, Deadline, Outcome, Reason};
use crate::count::{Count, CountError, Counter, Estimate, Ledger, LedgerError};
use crate::enumerate::{Listing, Shard, write_lines};
use crate::family::describe;
use crate::graph::{self, Adjacency, Colours, Graph, Indexing, Kind, Restrictions, Vertex};
use crate::progress::Progress;
use crate::random::Random;
use crate::search::{Backtrack, Collector, Find, Problem};
use crate::words::{chains, join};

/// What is required of a graph's tours, by the names of its vertices.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The first vertex of a path, or the one from which circuits are written.
    pub from: Option<&'a str>,
    /// The last vertex of a path.
    pub to: Option<&'a str>,
    /// Required edges, as in `a-b,c-d-e`.
    pub with: &'a str,
    /// Forbidden edges.
    pub without: &'a str,
}

/// Why a request names no tours of a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum RequestError {
    #[error("the graph has no vertex {0:?}")]
    NoVertex(String),
    #[error("{0:?} is not some of the graph's vertices joined by hyphens")]
    NoChain(String),
    #[error("{0}-{1} is not an edge of the graph")]
    NoEdge(String, String),
    #[error("only an open tour has a last vertex, and that cannot be its first")]
    Ends,
}

/// A graph that is larger than the search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the search takes graphs of up to {} vertices and {} edges",
    Backtrack::MAX_VERTICES,
    Backtrack::MAX_EDGES
)]
pub struct TooLarge;

/// The tours of one kind on a graph, with any required ends and edges. No two are told to be the same
/// by symmetry, so each is a diagram. One is written as its names in order, with ` | ` between circuits.
#[derive(Clone, Debug)]
pub struct Tours {
    network: Network,
    kind: Kind,
    from: Option<Vertex>,
    to: Option<Vertex>,
    restrictions: Restrictions<Vertex>,
    graph: Graph,
    /// The network's vertex for each of the graph's.
    order: Vec<Vertex>,
}

impl Tours {
    /// Those of `network` that meet the request.
    pub fn new(network: Network, kind: Kind, request: Request) -> Result<Self, RequestError> {
        let vertex =
            |name: &str| network.find(name.trim()).ok_or_else(|| RequestError::NoVertex(name.to_owned()));
        let (from, to) = (request.from.map(vertex).transpose()?, request.to.map(vertex).transpose()?);
        if to.is_some() && (kind != Kind::Open || (from == to && network.slots() > 1)) {
            return Err(RequestError::Ends);
        }
        let edges = |list: &str| {
            let edges = chains(list, |name| network.find(name)).map_err(RequestError::NoChain)?;
            match edges.iter().find(|&&edge| !network.has_edge(edge)) {
                Some(&[a, b]) => Err(RequestError::NoEdge(network.name(a).into(), network.name(b).into())),
                None => Ok(edges),
            }
        };
        let restrictions = Restrictions::new(
            [edges(request.with)?, network.fixed.clone()].concat(),
            edges(request.without)?,
        );
        let ends: Vec<Vertex> = from.into_iter().chain(to).filter(|_| kind == Kind::Open).collect();
        let compile = |order: Vec<Vertex>| {
            // Each vertex is a line by itself, so that the sweep keeps to the order.
            let (lines, indexing) = (network.vertices().collect(), Indexing::new(&network, order));
            (Graph::compile(&network, &indexing, lines, (kind, &ends), &restrictions), indexing.order)
        };
        let (graph, order) = compile(graph::sweep_order(&compile(network.vertices().collect()).0));
        Ok(Self { network, kind, from, to, restrictions, graph, order })
    }

    /// A reason why there are none, if a theorem gives one.
    pub fn obstruction(&self) -> Option<String> {
        let (graph, own) = (&self.graph, |vertex: Vertex| self.order[vertex as usize]);
        let found = self.restrictions.contradiction(
            graph.len(),
            self.kind,
            &Vec::from_iter(graph.ends.iter().copied().map(own)),
        );
        let found = found.or_else(|| {
            Some(graph::obstruction(graph, &Colours::new(graph), self.kind, &graph.ends)?.map(own))
        });
        Some(found?.map(|vertex| self.network.name(vertex)).to_string())
    }

    /// How many there are.
    pub fn count(&self, counter: &Counter) -> Result<Count, CountError> {
        let diagrams =
            self.obstruction().is_none().then(|| counter.count_graph(&self.graph, self.job())).transpose()?;
        Ok(self.totals(diagrams.unwrap_or_default()))
    }

    /// The totals that go with so many diagrams.
    pub fn totals(&self, diagrams: BigUint) -> Count {
        Count::new(self.kind, self.graph.ends.is_empty() && self.graph.len() > 1, diagrams, None)
    }

    /// What their [`count`](Self::count) would take.
    pub fn estimate(&self, counter: &Counter) -> Result<Estimate, CountError> {
        match self.obstruction() {
            Some(_) => counter.estimate(&[]),
            None => counter.estimate_graph(&self.graph, self.job()),
        }
    }

    /// The ledger of their count.
    pub fn ledger<'a>(&self, path: &Path, counter: Counter<'a>) -> Result<Ledger<'a>, LedgerError> {
        let names = Vec::from_iter(self.order.iter().map(|&vertex| self.network.name(vertex)));
        let edge = |(from, arc): (Vertex, graph::Arc)| format!("{from} {} {}", arc.to, arc.is_required);
        let fields = vec![
            ("graph", Some(blake3::hash(join(self.graph.edges().map(edge), "\n").as_bytes()).to_string())),
            ("kind", Some(self.kind.to_string())),
            (
                "ends",
                Some(join(self.graph.ends.iter().map(|&end| names[end as usize]), " "))
                    .filter(|ends| !ends.is_empty()),
            ),
        ];
        Ledger::of_graph(path, (&self.graph, &names), fields, self.job(), counter)
    }

    fn job(&self) -> String {
        format!("counting the {self}")
    }

    /// The search for one shard of them.
    pub fn search(&self, shard: Shard) -> Result<Search<'_>, TooLarge> {
        let backtrack = match self.obstruction() {
            Some(_) => None,
            None if Backtrack::takes(&self.graph) => Some(Backtrack::new(Problem::plain(self.graph.clone()))),
            None => return Err(TooLarge),
        };
        Ok(Search { tours: self, backtrack, shard })
    }

    /// Seeks one, and gives it as it is written. Only the search finds pseudotours.
    pub fn solve(&self, seed: u64, deadline: Deadline) -> Result<Outcome<String>, TooLarge> {
        let (graph, can_search) = (&self.graph, Backtrack::takes(&self.graph));
        if self.obstruction().is_none() && self.kind != Kind::Pseudo && graph.len() > 2 {
            match solve::seek(
                graph,
                &Vec::from_iter(graph.vertices().map(|vertex| vertex / 64)),
                can_search,
                seed,
                deadline,
            ) {
                Ok(vertices) => {
                    let mut line = Vec::new();
                    Writer::new(self).write(|circuit| circuit(&vertices), &mut line);
                    return Ok(Outcome::Found(String::from_utf8_lossy(line.trim_ascii_end()).into()));
                }
                Err(Some(reason)) => return Ok(Outcome::Impossible(reason)),
                Err(None) if !can_search => return Ok(Outcome::GaveUp),
                Err(None) => {}
            }
        }
        let (mut lines, wanted) = (Vec::new(), solve::choice_of(seed, &mut Random::new(seed)));
        let flow = self.search(Shard::WHOLE)?.run(&(), &mut |batch| {
            lines.extend(
                String::from_utf8_lossy(&batch.items)
                    .lines()
                    .take(wanted + 1 - lines.len())
                    .map(String::from),
            );
            if lines.len() > wanted || deadline.has_passed() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        Ok(lines.pop().map_or(
            if flow.is_break() { Outcome::GaveUp } else { Outcome::Impossible(Reason::Exhausted) },
            Outcome::Found,
        ))
    }
}

impl fmt::Display for Tours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Pseudo => f.write_str("pseudotours of the graph")?,
            kind => write!(f, "{kind} tours of the graph")?,
        }
        for (word, end) in
            [("from", self.from), ("to", self.to)].into_iter().filter(|_| self.kind == Kind::Open)
        {
            end.map_or(Ok(()), |end| write!(f, " {word} {}", self.network.name(end)))?;
        }
        f.write_str(&describe(&self.restrictions, |vertex| self.network.name(vertex)))
    }
}

/// The search for one shard of a graph's tours.
#[derive(Debug)]
pub struct Search<'a> {
    tours: &'a Tours,
    /// There is none if a theorem says that there is nothing to find.
    backtrack: Option<Backtrack>,
    shard: Shard,
}

impl Search<'_> {
    /// Finds every tour, and keeps only their number.
    pub fn count(&self, progress: &dyn Progress) -> u64 {
        self.backtrack.iter().map(|search| search.count(self.shard, progress).diagrams).sum()
    }

    /// Writes one tour a line, in a fixed order, and returns the number of lines.
    pub fn write(&self, limit: Option<u64>, out: &mut dyn Write, progress: &dyn Progress) -> io::Result<u64> {
        write_lines(Listing::Diagrams, limit, out, |consume| self.run(progress, consume))
    }

    fn run(
        &self,
        progress: &dyn Progress,
        consume: &mut dyn FnMut(&mut crate::search::Batch<u8>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let collector = || -> Option<Collector<u8>> {
            let mut writer = Writer::new(self.tours);
            Some(Box::new(move |mut find: Find, text: &mut Vec<u8>| {
                writer.write(|circuit| find.trace(circuit), text);
                true
            }))
        };
        self.backtrack.iter().try_for_each(|search| search.run(self.shard, &collector, progress, consume))
    }
}
