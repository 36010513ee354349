//! Graphs that are not boards.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rayon::prelude::*;
use tourcat::Kind;
use tourcat::construct::solve::{Deadline, Outcome};
use tourcat::count::{Counter, Method};
use tourcat::enumerate::Shard;
use tourcat::network::{Network, Request, Tours};

use crate::support::{Desk, draws};

type Edge = [usize; 2];

/// In a scrambled order, so that the file gives the sweep no help.
fn edges(vertices: usize, adjacent: impl Fn(usize, usize) -> bool) -> Vec<Edge> {
    let mut edges = Vec::from_iter(
        (0..vertices).flat_map(|b| (0..b).map(move |a| [a, b])).filter(|&[a, b]| adjacent(a, b)),
    );
    edges.sort_by_key(|[a, b]| (a * 7919 + b * 104_729) % 1009);
    edges
}

fn cube(dimension: u32) -> Vec<Edge> {
    edges(1 << dimension, |a, b| (a ^ b).is_power_of_two())
}

fn lines(edges: &[Edge], line: impl Fn(usize, usize) -> String) -> String {
    edges.iter().map(|&[a, b]| line(a + 1, b + 1) + "\n").collect()
}

fn edge_list(edges: &[Edge]) -> String {
    lines(edges, |a, b| format!("{a} {b}"))
}

#[test]
fn known_counts() {
    let dodecahedron = edges(20, |a, b| {
        b == a + 10 || (b < 10 && [1, 9].contains(&(b - a))) || (a >= 10 && [2, 8].contains(&(b - a)))
    });
    let knights_box = edges(24, |a, b| {
        let mut leap = [(a % 2).abs_diff(b % 2), (a / 2 % 3).abs_diff(b / 2 % 3), (a / 6).abs_diff(b / 6)];
        leap.sort();
        leap == [0, 1, 2]
    });
    let desk = Desk::new();
    for (graph, cycles) in [(dodecahedron, "30"), (cube(4), "1344"), (knights_box, "12132")] {
        desk.write("graph", edge_list(&graph));
        for command in ["count --method sweep", "count --method search", "enumerate --count"] {
            assert_eq!(desk.column(&format!("{command} --graph graph"), "diagrams"), [cycles]);
        }
        assert_eq!(
            desk.ok("enumerate --graph graph").lines().collect::<BTreeSet<_>>().len().to_string(),
            cycles
        );
    }
    desk.write("graph", edge_list(&cube(5)));
    assert_eq!(desk.column("count --graph graph", "diagrams"), ["906545760"]);
}

#[test]
fn every_format_gives_the_same_graph() {
    let (desk, graph) = (Desk::new(), cube(4));
    for text in [
        lines(&graph, |a, b| format!("v{a} v{b} {{}}")),
        format!("# The 4-cube\n\n{}\n", lines(&graph, |a, b| format!("{a}\t{b}\r"))),
        format!("Source,Target\n{}", lines(&graph, |a, b| format!("{a},{b}"))),
        lines(&graph, |a, b| format!("{a};{b}\n{b};{a}")),
        format!("c The 4-cube\np edge 16 32\n{}", lines(&graph, |a, b| format!("e {a} {b}"))),
        format!(
            "NAME : q4\nTYPE : HCP\nDIMENSION : 16\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n{}-1\nEOF\n",
            edge_list(&graph)
        ),
    ] {
        desk.write("graph", &text);
        assert_eq!(desk.column("count --graph graph", "diagrams"), ["1344"], "{text}");
    }
    desk.write("graph", format!("p edge 17 32\n{}", lines(&graph, |a, b| format!("e {a} {b}"))));
    assert_eq!(desk.column("count --graph graph", "diagrams"), ["0"], "a vertex with no edge still counts");
}

#[test]
fn what_cannot_be_meant_is_refused() {
    let desk = Desk::new();
    desk.write("titled.txt", format!("My cube\n{}", edge_list(&cube(3))));
    desk.fails("count --graph titled.txt", 1, "line 1 is \"My cube\"");
    for text in ["(0, 0) (0, 1) {}", "a-1 b", "a|1 b", "New York Boston"] {
        desk.write("graph", text);
        desk.fails("count --graph graph", 1, "relabel");
    }
    desk.write("graph", edge_list(&cube(3)));
    for options in [
        "count --distinct",
        "count --by slants",
        "count --board 6x6",
        "enumerate --symmetric any",
        "solve --piece king",
        "solve --all-starts",
    ] {
        desk.fails(&format!("{options} --graph graph"), 2, "--graph");
    }
    desk.fails("count --graph graph --with 1-8", 2, "1-8");
    desk.fails("count --graph graph --from 9", 2, "\"9\"");
    desk.fails("count --graph graph --from 1 --kind closed", 2, "--kind open");
    desk.fails("solve --graph graph --from 1 --to 4", 1, "impossible");
}

/// The sets of edges, as bits, in which each vertex has two, or for a path two vertices have one.
fn spanning(vertices: usize, graph: &[Edge], kind: Kind) -> Vec<(u32, Vec<usize>)> {
    let sized = |set: &u32| set.count_ones() as usize == vertices - usize::from(kind == Kind::Open);
    let judge = |set: u32| {
        let (mut degrees, mut pieces) = (vec![0; vertices], Vec::from_iter(0..vertices));
        for (_, &[a, b]) in graph.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1) {
            (degrees[a], degrees[b]) = (degrees[a] + 1, degrees[b] + 1);
            let (old, new) = (pieces[a], pieces[b]);
            pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new);
        }
        let is_connected = pieces.iter().all(|&piece| piece == pieces[0]);
        let ends = Vec::from_iter((0..vertices).filter(|&vertex| degrees[vertex] == 1));
        (degrees.iter().all(|&degree| degree <= 2) && is_connected != (kind == Kind::Pseudo))
            .then_some((set, ends))
    };
    (0..1 << graph.len()).filter(sized).filter_map(judge).collect()
}

#[test]
fn every_engine_agrees_with_trying_each_set_of_edges() {
    let strategy = (4usize..=8, any::<[u32; 2]>(), proptest::sample::select(Kind::ALL), any::<[u8; 4]>());
    let has_tours = |&(vertices, chance, kind, picks): &(usize, [u32; 2], Kind, [u8; 4])| {
        let mut graph = edges(vertices, |a, b| (chance[0] | chance[1]) >> (b * (b - 1) / 2 + a) & 1 == 1);
        graph.truncate(15);
        let [with, without] =
            [0, 1].map(|pick| Some(usize::from(picks[pick] % 32)).filter(|&edge| edge < graph.len()));
        let [from, to] = [2, 3].map(|pick| {
            Some(usize::from(picks[pick] % 16)).filter(|&end| kind == Kind::Open && end < vertices)
        });
        let to = to.filter(|&to| Some(to) != from);
        let obeys = |(set, ends): &(u32, Vec<usize>)| {
            with.is_none_or(|edge| set >> edge & 1 == 1)
                && without.is_none_or(|edge| set >> edge & 1 == 0)
                && from.iter().chain(&to).all(|end| ends.contains(end))
        };
        let expected: BTreeSet<u32> =
            spanning(vertices, &graph, kind).into_iter().filter(obeys).map(|(set, _)| set).collect();

        let text =
            format!("p edge {vertices} {}\n{}", graph.len(), lines(&graph, |a, b| format!("e {a} {b}")));
        let [with, without] = [with, without]
            .map(|edge| lines(edge.map(|edge| graph[edge]).as_slice(), |a, b| format!("{a}-{b}")));
        let [from, to] = [from, to].map(|end| end.map(|end| (end + 1).to_string()));
        let request = Request { from: from.as_deref(), to: to.as_deref(), with: &with, without: &without };
        let tours = Tours::new(Network::read(&text).unwrap(), kind, request).unwrap();
        let as_set = |line: &str| {
            let circuits = line.split(" | ").map(|circuit| {
                Vec::from_iter(circuit.split(' ').map(|name| name.parse::<usize>().unwrap() - 1))
            });
            let moves = circuits.flat_map(|path| {
                Vec::from_iter(
                    (usize::from(kind == Kind::Open)..path.len())
                        .map(|step| [path[step], path[(step + path.len() - 1) % path.len()]]),
                )
            });
            moves
                .map(|[a, b]| 1 << graph.iter().position(|&edge| edge == [a.min(b), a.max(b)]).unwrap())
                .sum::<u32>()
        };
        for method in [Method::Sweep, Method::Search] {
            let count = tours.count(&Counter { method: Some(method), memory: 1 << 30, ..Counter::default() });
            assert_eq!(count.unwrap().diagrams, expected.len().into(), "{tours} by {method}\n{text}");
        }
        let mut listed = Vec::new();
        assert_eq!(
            tours.search(Shard::WHOLE).unwrap().write(None, &mut listed, &()).unwrap(),
            expected.len() as u64
        );
        assert_eq!(
            BTreeSet::from_iter(str::from_utf8(&listed).unwrap().lines().map(as_set)),
            expected,
            "{tours}\n{text}"
        );
        match tours.solve(chance[0].into(), Deadline::NONE).unwrap() {
            Outcome::Found(line) => assert!(expected.contains(&as_set(&line))),
            outcome => {
                assert!(expected.is_empty() && matches!(outcome, Outcome::Impossible(_)), "{tours}\n{text}")
            }
        }
        !expected.is_empty()
    };
    assert!(draws(strategy, 600).par_iter().filter(|case| has_tours(case)).count() > 200);
}
