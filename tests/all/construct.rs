use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rayon::prelude::*;
use tourcat::board::{Cell, Size};
use tourcat::classify::Nets;
use tourcat::construct::link::{self, Cuts, Linker};
use tourcat::construct::solve::{Deadline, Outcome, solve};
use tourcat::construct::squares_and_diamonds::{self, Leaving};
use tourcat::count::{Counter, Method};
use tourcat::family::{Ends, Symmetric};
use tourcat::{Family, Kind, Search, Tour};

use crate::families::{self, Case};
use crate::reference::{Reference, circuits};
use crate::support::{Desk, cell, family};

fn is_solved(family: &Family, seed: u64) -> bool {
    match solve(family, seed, Deadline::NONE).unwrap() {
        Outcome::Found(tour) => {
            assert!(
                Tour::parse(family, &tour.to_string()).is_ok()
                    && family.ends().allow(tour.ends()[0], tour.ends()[1]),
                "{family}"
            );
            true
        }
        Outcome::Impossible(_) => false,
        _ => panic!("gave up on the {family}"),
    }
}

fn is_light(cell: Cell) -> bool {
    (cell.file() + cell.rank()) % 2 == 1
}

/// Closed tours are held to Schwenk's theorem. Starts are held to the counter on small boards, and
/// elsewhere to the colours and the rule of four ranks; a quarter of them stand for their mirror images.
#[test]
fn every_rectangle_up_to_30x30_is_solved() {
    let sizes: Vec<Size> =
        (1..=30).flat_map(|ranks| (1..=30).map(move |files| Size::new(ranks, files).unwrap())).collect();
    sizes.par_iter().for_each(|&size| {
        let (short, long) = (size.ranks().min(size.files()), size.ranks().max(size.files()));
        let odd = size.area() % 2 == 1;
        let schwenk = !(odd || [1, 2, 4].contains(&short) || (short == 3 && long < 10));
        assert_eq!(is_solved(&Family::knight(size, Kind::Closed), 0), schwenk, "{size}");

        let between = |from: Cell, to: Option<Cell>| {
            Family::knight(size, Kind::Open).with_ends(Ends { from: Some(from), to }).unwrap()
        };
        let everywhere = std::env::var_os("TOURCAT_EVERY_START").is_some() || short <= 8;
        for start in size.cells().filter(|cell| {
            everywhere
                || (2 * cell.file() < size.files() && 2 * cell.rank() < size.ranks() && size.ranks() == short)
        }) {
            let inner = |side: u16, line: u16| side == 4 && (line == 1 || line == 2);
            let exists = match size.area() {
                ..=33 => {
                    Counter { method: Some(Method::Sweep), memory: 1 << 30, ..Counter::default() }
                        .count(&between(start, None))
                        .unwrap()
                        .diagrams
                        .bits()
                        > 0
                }
                _ => {
                    !(short <= 2
                        || (odd && is_light(start))
                        || inner(size.ranks(), start.rank())
                        || inner(size.files(), start.file()))
                }
            };
            assert_eq!(is_solved(&between(start, None), 0), exists, "{size} from {start}");
        }
        let cells: Vec<Cell> = size.cells().filter(|_| short >= 6).collect();
        let picks = (1..=12)
            .filter(|_| !cells.is_empty())
            .map(|n: usize| [n * 7919, n * n * 104_729].map(|pick| cells[pick % cells.len()]));
        for [from, to] in picks.filter(|[from, to]| from != to) {
            let colours_allow =
                if odd { !is_light(from) && !is_light(to) } else { is_light(from) != is_light(to) };
            assert_eq!(is_solved(&between(from, Some(to)), 0), colours_allow, "{size} from {from} to {to}");
        }
    });
}

#[test]
fn long_and_large_boards_are_solved() {
    for fields in [
        "board=3x1000",
        "board=5x1000",
        "board=4x1000 kind=open from_cell=sa4",
        "board=1000x1000",
        "board=301x301 kind=open from_cell=a1 to_cell=ko301",
    ] {
        assert!(is_solved(&family(fields), 1), "{fields}");
    }
    for fields in [
        "board=40x40 holes=c3,c4",
        "board=4x101 wrap=cylinder",
        "board=30x30 piece=zebra",
        "board=31x31 wrap=torus",
    ] {
        assert!(is_solved(&family(fields), 1), "{fields}");
    }
}

#[test]
fn a_tour_is_found_exactly_when_there_is_one() {
    families::all().for_each(|Case { family, diagrams }| {
        let found = match solve(family, diagrams.len() as u64, Deadline::NONE).unwrap() {
            Outcome::Found(tour) => Some(Reference::new(family).normal(circuits(&tour))),
            _ => None,
        };
        assert!(found.map_or(diagrams.is_empty(), |found| diagrams.contains(&found)), "{family}");
    });
}

#[test]
fn a_long_board_with_no_open_tour_is_proved_empty() {
    for fields in
        ["board=4x50 holes=h2 kind=open", "board=26x4 holes=b8 kind=open", "board=4x400 holes=h2 kind=open"]
    {
        assert!(!is_solved(&family(fields), 0), "{fields}");
    }
}

#[test]
fn the_three_outcomes_have_their_own_exit_codes() {
    let desk = Desk::new();
    desk.fails("solve --board 7x7 --from a2", 1, "colour");
    desk.fails("solve --board 4x9 --from a2", 1, "outer");
    desk.fails("solve --board 3x8 --kind closed", 1, "Schwenk");
    desk.fails("solve --board 3x6", 1, "exhaustive");
    desk.fails("solve --board 2000x2000 --timeout 0.000001", 3, "gave up");
    desk.fails("solve --board 2000x2000 --method warnsdorff --timeout 0.000001", 3, "gave up");
    desk.fails("solve --board 18x18 --kind closed --symmetric quarter-turn", 1, "without --symmetric");
    desk.fails("solve --board 300x300 --wrap torus --symmetric mirror", 1, "without --symmetric");
    desk.fails("solve --board 8x8 --method warnsdorff --from e4 --seed 1", 3, "the rule's failure");
    assert!(desk.ok("solve --board 9x10 --kind closed --from e5 --format cells").starts_with("e5 "));
    assert_eq!(desk.ok("solve --board 9x9 --seed 4"), desk.ok("solve --board 9x9 --seed 4"));
    assert_ne!(desk.ok("solve --board 9x9 --seed 4"), desk.ok("solve --board 9x9 --seed 5"));
}

#[test]
fn warnsdorff_explains_itself() {
    let desk = Desk::new();
    assert!(
        desk.run("solve --board 8x8 --method warnsdorff --trace")
            .err
            .starts_with("1. a1: c2 (5), b3 (5) -> c2\n2. c2: e1 (3), a3 (3), e3 (7), b4 (5), d4 (7) -> a3")
    );
    assert!(
        desk.ok("solve --board 5x5 --method warnsdorff --all-starts")
            .starts_with("5 | + . + . +\n4 | . + . + .\n")
    );
    assert!(desk.ok("solve --board 6x6 --kind closed --method warnsdorff --all-starts").contains('x'));
}

#[test]
fn squares_and_diamonds_join_every_pair_of_opposite_colour() {
    let open = family("board=8x8 kind=open");
    let (nets, mut by_slants) = (Nets::of(&open).unwrap(), [0; 5]);
    for (from, to) in open
        .board()
        .cells()
        .flat_map(|from| open.board().cells().map(move |to| (from, to)))
        .filter(|&(a, b)| is_light(a) != is_light(b))
    {
        let tour = squares_and_diamonds::solve(
            &open.clone().with_ends(Ends { from: Some(from), to: Some(to) }).unwrap(),
            Leaving::Tidily,
            0,
        )
        .unwrap()
        .tour;
        assert_eq!(tour.ends(), [from, to]);
        by_slants[nets.slants(&tour).total() as usize] += 1;
    }
    assert_eq!(by_slants, [0, 0, 0, 1024, 1024]);
    assert!(squares_and_diamonds::solve(&open.whole(Kind::Closed), Leaving::Tidily, 0).is_some());
    let trace = Desk::new().run("solve --method squares-and-diamonds --from a1 --to b1 --trace").err;
    assert!(
        trace.contains("opposite shapes") && trace.contains("1. right-hand diamonds (P): a1 "),
        "{trace}"
    );
}

/// A linking is a tour that lacks just so many moves of each circuit, so the linkings can be
/// picked out from all the diagrams.
#[test]
fn linkings_are_the_tours_that_lack_so_many_moves_of_each_circuit() {
    for (board, kind) in [
        ("board=6x6", Kind::Closed),
        ("board=4x5", Kind::Open),
        ("board=3x4 piece=king", Kind::Open),
        ("board=3x4 piece=king", Kind::Closed),
    ] {
        let whole = family(board).whole(kind);
        let reference = Reference::new(&whole);
        let diagrams: Vec<Tour> =
            reference.diagrams().into_iter().map(|circuits| Tour::new(&whole, circuits).unwrap()).collect();
        let pseudotours = Search::new(&whole.whole(Kind::Pseudo)).unwrap().tours();
        let symmetric =
            Search::new(&whole.whole(Kind::Pseudo).with_symmetry(Some(Symmetric::HalfTurn))).unwrap().tours();
        let sample = |tours: &[Tour]| {
            tours.iter().step_by(tours.len().div_ceil(6).max(1)).cloned().collect::<Vec<_>>()
        };
        let from_a1 = whole
            .clone()
            .with_ends(Ends { from: (kind == Kind::Open).then(|| cell("a1")), to: None })
            .unwrap();
        for pseudotour in [sample(&pseudotours), sample(&symmetric)].concat() {
            for (cuts, family) in [Cuts::Simple, Cuts::Double]
                .into_iter()
                .flat_map(|cuts| [(cuts, whole.clone()), (cuts, from_a1.clone())])
                .chain([(Cuts::Simple, whole.clone().with_symmetry(Some(Symmetric::HalfTurn)))])
            {
                let is_linking = |tour: &&Tour| {
                    let mut lacking = vec![0; pseudotour.circuits().len()];
                    pseudotour
                        .moves()
                        .filter(|&cells| !tour.has_move(cells))
                        .for_each(|cells| lacking[pseudotour.circuit_of(cells[0])] += 1);
                    lacking.iter().all(|&lacking| lacking == cuts as usize)
                        && family.ends().cells().all(|end| tour.ends().contains(&end))
                        && family.subgroups().iter().any(|subgroup| tour.is_invariant(subgroup))
                };
                let expected: BTreeSet<_> = diagrams.iter().filter(is_linking).map(circuits).collect();
                let (linker, mut found) = (Linker::new(&family, &pseudotour, cuts).unwrap(), Vec::new());
                let _: ControlFlow<!> = linker
                    .visit(|linking| {
                        assert!(
                            linking
                                .deleted
                                .iter()
                                .all(|&cells| pseudotour.has_move(cells) && !linking.tour.has_move(cells))
                        );
                        assert!(
                            linking
                                .inserted
                                .iter()
                                .all(|&cells| !pseudotour.has_move(cells) && linking.tour.has_move(cells))
                        );
                        found.push(reference.normal(circuits(linking.tour)));
                        ControlFlow::Continue(())
                    })
                    .unwrap();
                found.sort();
                assert_eq!(linker.count(), Ok(found.len() as u128));
                assert_eq!(found, Vec::from_iter(expected), "{cuts:?} {family}: {pseudotour}");
            }
        }
    }
}

#[test]
fn the_classic_linkings_have_their_known_counts() {
    let desk = Desk::new();
    assert_eq!(desk.column("link squares-and-diamonds collini --count", "diagrams"), ["2276136", "3776"]);
    assert_eq!(
        desk.rows("link squares-and-diamonds collini --count --symmetric half-turn"),
        ["squares-and-diamonds,1104,276", "collini,0,0"]
    );
    desk.ok("build --board 8x8 --kind pseudo --symmetric octonary");
    assert_eq!(desk.rows("link --count").len(), 33);
    desk.fails("link collini --double", 1, "--symmetric half-turn");
}

#[test]
fn an_open_tour_is_closed_by_its_polygon() {
    for (fields, seed) in ["board=8x8 kind=open", "board=6x6 kind=open", "board=60x60 kind=open"]
        .into_iter()
        .flat_map(|fields| (0..5).map(move |seed| (fields, seed)))
    {
        let Ok(Outcome::Found(open)) = solve(&family(fields), seed, Deadline::NONE) else {
            panic!("{fields}")
        };
        let closed = link::close(&family(fields), &open, |linking| {
            let changed = |from: &Tour, to: &Tour| from.moves().filter(|&cells| !to.has_move(cells)).count();
            assert_eq!(
                (changed(&open, linking.tour), changed(linking.tour, &open)),
                (linking.deleted.len(), linking.inserted.len())
            );
            assert!(
                open.ends()
                    .iter()
                    .all(|end| linking.polygon.first() == Some(end) || linking.polygon.last() == Some(end))
            );
        });
        assert!(closed.is_some(), "{fields} {seed}");
    }
    Desk::new().fails("solve --board 5x5 | tourcat link -", 1, "none can");
}

#[test]
fn step_sidestep_squares_have_their_known_counts() {
    let desk = Desk::new();
    for (side, all, by_knight) in [(5, 24, 2), (7, 135, 4), (9, 81, 0), (11, 1125, 4)] {
        let squares: BTreeSet<String> =
            desk.column(&format!("magic --board {side}x{side}"), "numbers").into_iter().collect();
        assert_eq!(
            (squares.len(), desk.rows(&format!("magic --board {side}x{side} --piece knight")).len()),
            (all, by_knight)
        );
    }
    assert_eq!(desk.column("magic --board 3x3 --step 1,1 --sidestep 0,-1", "numbers"), ["2 7 6 9 5 1 4 3 8"]);
    desk.fails("magic --step 1,2 --sidestep 2,-1", 1, "blocked after 5 cells");
}
