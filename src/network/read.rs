//! Reads graphs from edge lists, DIMACS files and TSPLIB's HCP files.

use std::collections::HashMap;

use crate::graph::{Adjacency, Vertex};
use crate::words::plural;

/// Why a text is no graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum NetworkError {
    #[error("line {line} {fault}")]
    Line { line: usize, fault: String },
    #[error("it has no vertex: expected two names on each line, a DIMACS file, or one of TSPLIB's HCP files")]
    Empty,
    #[error("it has more than the limit of {} vertices", Network::MAX_VERTICES)]
    TooLarge,
    #[error("it says that it has {stated} edges, and lists {listed}")]
    Miscounted { stated: usize, listed: usize },
    #[error("its list of edges does not end with -1 or EOF, so it may have been cut short")]
    Unfinished,
}

/// An undirected graph whose vertices have names. They are numbered as the file first names them.
#[derive(Clone, Debug, Default)]
pub struct Network {
    names: Vec<String>,
    numbers: HashMap<String, Vertex>,
    neighbours: Vec<Vec<Vertex>>,
    /// The edges that the file itself requires.
    pub(super) fixed: Vec<[Vertex; 2]>,
    loops: usize,
    has_weights: bool,
}

/// A line that is not blank, with its number.
type Line<'a> = (usize, &'a str);

fn fault<T>(line: usize, fault: impl Into<String>) -> Result<T, NetworkError> {
    Err(NetworkError::Line { line, fault: fault.into() })
}

impl Network {
    /// The most vertices.
    pub const MAX_VERTICES: usize = 1_000_000;

    /// Reads a graph in any of the three formats. An edge that is given twice is one edge.
    pub fn read(text: &str) -> Result<Self, NetworkError> {
        let (text, mut network) = (text.replace("\r\n", "\n"), Self::default());
        let lines = (1..).zip(
            text.split(['\n', '\r'])
                .map(|line| line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c))),
        );
        let lines: Vec<Line> =
            lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%'])).collect();
        let is_problem = |(_, line): &Line| matches!(words(line)[..], ["p" | "P", _, vertices, _] if vertices.parse::<usize>().is_ok());
        if lines.iter().any(|(_, line)| keyword(line) == "EDGE_DATA_SECTION") {
            network.read_tsplib(&lines)?;
        } else if lines.iter().any(is_problem) {
            network.read_dimacs(&lines)?;
        } else {
            network.read_edge_list(&lines)?;
        }
        for neighbours in &mut network.neighbours {
            neighbours.sort_unstable();
            neighbours.dedup();
        }
        if network.names.is_empty() { Err(NetworkError::Empty) } else { Ok(network) }
    }

    /// What the file held that plays no part in a tour.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let loops = (self.loops > 0).then(|| format!("no tour can use its {}", plural(self.loops, "loop")));
        loops.into_iter().chain(self.has_weights.then(|| "the weights of its edges play no part".to_owned()))
    }

    /// The name of a vertex.
    pub(super) fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    /// The vertex with this name.
    pub(super) fn find(&self, name: &str) -> Option<Vertex> {
        self.numbers.get(name).copied()
    }

    pub(super) fn has_edge(&self, [a, b]: [Vertex; 2]) -> bool {
        self.neighbours[a as usize].binary_search(&b).is_ok()
    }

    fn read_edge_list(&mut self, lines: &[Line]) -> Result<(), NetworkError> {
        const RELABEL: &str = "relabel the vertices, as networkx's convert_node_labels_to_integers does";
        let is_header = |(_, line): &Line| matches!(fields(line)[..], [a, b, ..] if ["source target", "from to"].contains(&&*format!("{a} {b}").to_lowercase()));
        let lines = &lines[usize::from(lines.first().is_some_and(is_header))..];
        self.has_weights = lines
            .iter()
            .all(|(_, line)| matches!(fields(line)[..], [_, _, weight] if weight.parse::<f64>().is_ok()));
        for &(number, line) in lines {
            let fields = fields(line);
            if fields.len() != 2 + usize::from(self.has_weights) {
                let found = plural(fields.len(), "word");
                return fault(
                    number,
                    format!(
                        "has {found}, where an edge has two names. Put # before a title; and if a name has a space or a comma, {RELABEL}"
                    ),
                );
            }
            let is_barred = |c: char| c.is_whitespace() || c.is_control() || ",-–|".contains(c);
            if let Some(name) = fields[..2].iter().find(|name| name.contains(is_barred)) {
                return fault(
                    number,
                    format!(
                        "has the name {name:?}, and no name may have a space, comma, hyphen or bar: {RELABEL}"
                    ),
                );
            }
            let edge = [self.vertex(fields[0])?, self.vertex(fields[1])?];
            self.join(edge);
        }
        // Such an edge would leave no tour, so it is far more likely to be a title or a header.
        if let ([(number, line), _, ..], [a, b, _, ..]) = (lines, &self.neighbours[..])
            && (&a[..], &b[..]) == (&[1], &[0])
            && self.names[..2].iter().all(|name| name.parse::<i64>().is_err())
        {
            return fault(
                *number,
                format!("is {line:?}, and no other line has those names. Put # before a title or a header"),
            );
        }
        Ok(())
    }

    fn read_dimacs(&mut self, lines: &[Line]) -> Result<(), NetworkError> {
        let (mut stated, mut listed) = (0usize, 0usize);
        for &(number, line) in lines {
            match words(line)[..] {
                ["c" | "C", ..] => {}
                ["p" | "P", _, vertices, edges]
                    if self.names.is_empty()
                        && let Ok(edges) = edges.parse() =>
                {
                    self.number_vertices(number, vertices)?;
                    stated = edges;
                }
                ["e" | "E", a, b, ref weight @ ..] if weight.len() < 2 => {
                    self.join([self.numbered(number, a)?, self.numbered(number, b)?]);
                    self.has_weights |= !weight.is_empty();
                    listed += 1;
                }
                _ => {
                    return fault(
                        number,
                        "is not a comment (c), the one problem line (p) or an undirected edge (e)",
                    );
                }
            }
        }
        // Some files list each edge both ways, and some count it so.
        let agrees = [listed, 2 * listed].contains(&stated) || listed == stated.saturating_mul(2);
        if agrees { Ok(()) } else { Err(NetworkError::Miscounted { stated, listed }) }
    }

    fn read_tsplib(&mut self, lines: &[Line]) -> Result<(), NetworkError> {
        let (mut section, mut is_by_lists, mut is_ended, mut from) = (String::new(), false, false, None);
        for &(number, line) in lines {
            let value = line.split_once(':').map_or("", |(_, value)| value.trim());
            match &keyword(line)[..] {
                "DIMENSION" if self.names.is_empty() => self.number_vertices(number, value)?,
                "EDGE_DATA_FORMAT" => is_by_lists = value.eq_ignore_ascii_case("ADJ_LIST"),
                name @ ("EDGE_DATA_SECTION" | "FIXED_EDGES_SECTION" | "FIXED_EDGES") => {
                    section = name.to_owned()
                }
                "NAME" | "COMMENT" | "TYPE" => {}
                "EOF" => is_ended = true,
                "" if !section.is_empty() => {
                    let is_fixed = section.starts_with("FIXED");
                    for word in line.split_whitespace() {
                        is_ended = word == "-1";
                        match (from.take(), (!is_ended).then(|| self.numbered(number, word)).transpose()?) {
                            (Some(_), None) if is_fixed || !is_by_lists => {
                                return fault(number, "ends the list in the middle of an edge");
                            }
                            (Some(a), Some(b)) => {
                                self.join([a, b]);
                                self.fixed.extend(is_fixed.then_some([a, b]));
                                from = (is_by_lists && !is_fixed).then_some(a);
                            }
                            (_, vertex) => from = vertex,
                        }
                    }
                }
                _ => return fault(number, "is not part of a TSPLIB file of type HCP"),
            }
        }
        if is_ended && from.is_none() { Ok(()) } else { Err(NetworkError::Unfinished) }
    }

    /// Makes so many vertices, with the names 1, 2, ….
    fn number_vertices(&mut self, line: usize, count: &str) -> Result<(), NetworkError> {
        let Ok(count) = count.parse::<usize>() else {
            return fault(line, "does not give the number of vertices");
        };
        (count <= Self::MAX_VERTICES).then_some(()).ok_or(NetworkError::TooLarge)?;
        (1..=count).try_for_each(|number| self.vertex(&number.to_string()).map(drop))
    }

    fn numbered(&self, line: usize, name: &str) -> Result<Vertex, NetworkError> {
        let number =
            name.parse::<Vertex>().ok().filter(|&number| (1..=self.names.len()).contains(&(number as usize)));
        number.map_or_else(
            || fault(line, format!("has {name:?}, and the vertices are 1 to {}", self.names.len())),
            |number| Ok(number - 1),
        )
    }

    /// The vertex with this name, which is added if it is new.
    fn vertex(&mut self, name: &str) -> Result<Vertex, NetworkError> {
        if let Some(known) = self.find(name) {
            return Ok(known);
        }
        let vertex = (self.names.len() < Self::MAX_VERTICES)
            .then_some(self.names.len() as Vertex)
            .ok_or(NetworkError::TooLarge)?;
        self.names.push(name.to_owned());
        self.numbers.insert(name.to_owned(), vertex);
        self.neighbours.push(Vec::new());
        Ok(vertex)
    }

    fn join(&mut self, [a, b]: [Vertex; 2]) {
        self.loops += usize::from(a == b);
        if a != b {
            self.neighbours[a as usize].push(b);
            self.neighbours[b as usize].push(a);
        }
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// The word with which a line of a TSPLIB file begins, in capitals.
fn keyword(line: &str) -> String {
    line.split(|c: char| !c.is_alphabetic() && c != '_').next().unwrap_or("").to_uppercase()
}

/// The names on a line of an edge list, and any weight. networkx ends the line with the edge's attributes.
fn fields(line: &str) -> Vec<&str> {
    let edge = line.split_once(" {").filter(|_| line.ends_with('}')).map_or(line, |(edge, _)| edge);
    let separator = ['\t', ';', ',']
        .into_iter()
        .find(|&sign| edge.contains(sign) && (sign != ',' || !edge.replace(", ", ",").contains(' ')));
    let fields = separator.map_or_else(|| words(edge), |sign| edge.split(sign).collect());
    Vec::from_iter(
        fields.into_iter().map(|field| field.trim().trim_matches('"')).filter(|field| !field.is_empty()),
    )
}

impl Adjacency for Network {
    type Vertex = Vertex;

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        0..self.names.len() as Vertex
    }

    fn neighbours_of(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.neighbours[vertex as usize].iter().copied()
    }

    fn slot(&self, vertex: Vertex) -> usize {
        vertex as usize
    }

    fn slots(&self) -> usize {
        self.names.len()
    }
}
