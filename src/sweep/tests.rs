//! Forces the sweep down each of its paths on small graphs, and holds it to the search.

use std::path::Path;

use num_bigint::BigUint;

use super::{Errand, Overrun, Plan, Schedule, Seam, Sequel, Shares, Sweeper, Trunk, Weights};
use crate::graph::{Graph, Kind};
use crate::{Family, Search};

const AMPLE: Shares = Shares { threads: 2, group: 1 << 30, heavy_group: 1 << 30, layers: 1 << 30 };

/// A graph with the number of its tours, by the search.
fn cases() -> impl Iterator<Item = (Graph, BigUint)> {
    [
        ("6x6", "knight", Kind::Closed),
        ("5x8", "knight", Kind::Closed),
        ("5x6", "knight", Kind::Open),
        ("5x5", "knight", Kind::Open),
        ("6x6", "knight", Kind::Pseudo),
        ("4x5", "king", Kind::Closed),
    ]
    .into_iter()
    .map(|(board, piece, kind)| {
        let fields = [("board", board), ("piece", piece), ("kind", kind.name())];
        let field = |name: &str| fields.iter().find(|field| field.0 == name).map(|field| field.1.into());
        let family = Family::from_fields(field).unwrap();
        let (graph, diagrams) = (family.compile().graph, Search::new(&family).unwrap().count(&()).diagrams);
        assert!(diagrams > 100);
        (graph, diagrams.into())
    })
}

fn plans(graph: &Graph) -> [Plan; 2] {
    let with_hub = if graph.kind == Kind::Open { graph.with_hub() } else { graph.clone() };
    [Trunk::Long, Trunk::Short].map(|trunk| {
        Plan::new(Schedule::new(&with_hub, &[], trunk, Seam::Middle).unwrap(), graph.kind, Weights::Unused)
    })
}

fn total(plan: &Plan, shares: Shares, scratch: &Path) -> Result<BigUint, Overrun> {
    Ok(Sweeper::new(shares, scratch, Sequel::None, &()).count(plan)?.into_values().sum())
}

#[test]
fn layers_on_disk_give_the_same_count() {
    let scratch = tempfile::tempdir().unwrap();
    for (graph, diagrams) in cases() {
        for (plan, layers) in plans(&graph).iter().flat_map(|plan| [(plan, 0), (plan, 100)]) {
            let (shares, nowhere) = (Shares { layers, ..AMPLE }, scratch.path().join("nowhere"));
            assert_eq!(total(plan, AMPLE, &nowhere), Ok(diagrams.clone()));
            std::assert_matches!(total(plan, shares, &nowhere), Err(Overrun::Scratch(_)));
            assert_eq!(total(plan, shares, scratch.path()), Ok(diagrams.clone()));
        }
    }
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

/// The room for a group is halved until even one step does not fit, so the passes are split at every depth on the way.
#[test]
fn heavy_groups_give_the_same_count() {
    for (graph, diagrams) in cases() {
        for plan in plans(&graph) {
            let mut totals = (0..22).rev().map(|bits| {
                total(&plan, Shares { group: 1 << bits, heavy_group: 8 << bits, ..AMPLE }, Path::new(""))
            });
            assert_eq!(totals.next(), Some(Ok(diagrams.clone())));
            assert_eq!(totals.find(|total| total.as_ref() != Ok(&diagrams)), Some(Err(Overrun::Memory)));
        }
    }
}

#[test]
fn slices_add_up_to_the_whole() {
    for (graph, diagrams) in cases() {
        for plan in plans(&graph) {
            let parts = plan.schedule.parts.whole().parts();
            let errand = Errand { is_wanted: vec![true; parts.len()], uses_symmetry: false };
            let (mut known, mut sum, mut slices) = (Vec::new(), BigUint::ZERO, 0);
            let Ok(()) = Sweeper::new(AMPLE, Path::new(""), Sequel::None, &())
                .count_parts::<!>(&plan, &errand, |subtotals| {
                    sum += subtotals.values().flat_map(|census| census.values()).sum::<BigUint>();
                    known.extend(subtotals.into_keys());
                    slices += 1;
                    Ok(())
                })
                .unwrap();
            assert!(slices >= 3 && sum == diagrams && known.into_iter().eq(parts));
        }
    }
}

/// With m copies of every edge, a cycle through n vertices has m^n copies. The counts then grow through
/// every width up to several planes, in sparse vectors and in dense.
#[test]
fn counts_of_every_width_are_exact() {
    for (graph, diagrams) in cases().filter(|(graph, _)| graph.kind == Kind::Closed) {
        for copies in [2, 5] {
            let edges = graph.edges().flat_map(|edge| std::iter::repeat_n(edge, copies));
            for plan in plans(&Graph::from_edges(graph.lines.clone(), edges)) {
                let expected = &diagrams * BigUint::from(copies).pow(graph.len() as u32);
                assert_eq!(total(&plan, AMPLE, Path::new("")), Ok(expected));
            }
        }
    }
}
