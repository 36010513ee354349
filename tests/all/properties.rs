use proptest::prelude::*;
use tourcat::board::{Cell, Symmetry, Wrap};
use tourcat::classify::{Angle, Classifier, Magic, Net, Nets, Properties, Sums, SymmetryType, TURN_DEGREES};
use tourcat::family::Symmetric;
use tourcat::tour::Canonicaliser;
use tourcat::{Family, Kind, Search, Tour};

use crate::families::SYMMETRIC;
use crate::support::{Desk, cell, family, sample_tours, seeded};

/// The image of a tour, with each circuit written from another start and perhaps backwards.
fn rewritten(family: &Family, tour: &Tour, g: Symmetry, start: usize, backwards: bool) -> Tour {
    let circuit = |cells: &[Cell]| {
        let mut cells: Vec<Cell> = cells.iter().map(|&cell| g.apply(cell)).collect();
        let start = if tour.kind() == Kind::Open { 0 } else { start % cells.len() };
        cells.rotate_left(start);
        if backwards {
            cells.reverse();
        }
        cells
    };
    let mut circuits: Vec<_> = tour.circuits().map(circuit).collect();
    let first = start % circuits.len();
    circuits.rotate_left(first);
    Tour::new(family, circuits).unwrap()
}

fn invariants(properties: &Properties) -> impl PartialEq + std::fmt::Debug + use<> {
    let Properties { id, symmetry_type, diagrams, angles, turns, crossings, reentrant, magic, .. } =
        properties.clone();
    let slants = properties.slants.map(|slants| slants.total());
    (
        id,
        properties.fixed_by.len(),
        symmetry_type,
        diagrams,
        slants,
        angles,
        turns,
        crossings,
        properties.circuits.clone(),
        reentrant,
        magic.map(|best| best.magic),
    )
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn properties_follow_every_rewriting((family, tour) in sample_tours(), symmetry: usize, start in 0usize..300, backwards: bool) {
        let group = family.symmetries();
        let g = group[symmetry % group.len()];
        let image = rewritten(&family, &tour, g, start, backwards);
        prop_assert_eq!(Canonicaliser::new(&family).canonical(&image).clone(), tour.clone());

        let mut classifier = Classifier::new(&family);
        let (before, after) = (classifier.classify(&tour), classifier.classify(&image));
        prop_assert_eq!(invariants(&before), invariants(&after));
        prop_assert!(before.fixed_by.iter().all(|&fixing| after.fixed_by.contains(&g.inverse().then(fixing).then(g))));
        let turned_ends = before.ends.map(|[first, last]| if backwards { [last, first] } else { [first, last] }.map(|end| g.apply(end)));
        prop_assert_eq!(after.ends, turned_ends);
        if let (Some(nets), Some(before), Some(after)) = (Nets::of(&family), before.slants, after.slants) {
            for &cell in tour.cells() {
                prop_assert_eq!(before.segments[nets.net(cell) as usize], after.segments[nets.net(g.apply(cell)) as usize]);
            }
            let first = tour.cells()[0];
            prop_assert_eq!(after.odd, if nets.parity(first) == nets.parity(g.apply(first)) { before.odd } else { before.even });
        }
    }

    #[test]
    fn crossings_and_turns_match_plain_geometry((family, tour) in sample_tours()) {
        prop_assume!(family.board().wrap() == Wrap::Flat);
        let properties = Classifier::new(&family).classify(&tour);
        // On these boards, two moves that meet do so at a multiple of a sixtieth of each.
        let inner_points = |[a, b]: [Cell; 2]| -> Vec<[u16; 2]> {
            (1..60).map(|t| [a.file() * (60 - t) + b.file() * t, a.rank() * (60 - t) + b.rank() * t]).collect()
        };
        let lines: Vec<_> = tour.moves().map(inner_points).collect();
        let near = |a: [u16; 2], b: [u16; 2]| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) < 250;
        let meet = |i: usize, j: usize| near(lines[i][0], lines[j][0]) && lines[i].iter().any(|point| lines[j].contains(point));
        prop_assert_eq!(properties.crossings, Some((0..lines.len()).map(|i| (0..i).filter(|&j| meet(i, j)).count() as u64).sum()));

        let degrees = |&cell: &Cell| {
            let [a, b] = tour.neighbours(cell).map(|next| next.map(|next| next - cell));
            Some((a?.dot(b?) as f64 / 5.0).acos().to_degrees().round() as u32)
        };
        let turns = TURN_DEGREES.map(|angle| tour.cells().iter().filter(|cell| degrees(cell) == Some(angle)).count() as u32);
        prop_assert_eq!(properties.turns, family.piece().is_knight().then_some(turns));
    }
}

/// Ids are promised for ever. These were made by the recipe in docs/schema.md, which the
/// documentation's checks run in Python.
#[test]
fn ids_never_change() {
    let five = "a1 c2 e1 d3 f2 d1 b2 a4 c5 a6 b4 a2 c3 b1 a3 b5 d6 e4 f6 d5 b6 c4 a5 c6 e5 f3 d2 f1 e3 f5 d4 e6 f4 e2 c1 b3";
    let id = |fields: &str, cells: &str| {
        Classifier::new(&family(fields))
            .classify(&Tour::parse(&family(fields), cells).unwrap())
            .id
            .to_string()
    };
    assert_eq!(id("board=6x6", five), "t043206b63c753b4ab140");
    assert_eq!(id("board=6x6 symmetric=any", five), id("board=6x6", five));
    assert_ne!(id("board=6x6 kind=open", five), id("board=6x6", five));
    assert_eq!(id("board=6x6 kind=open from_cell=a1", five), id("board=6x6 kind=open", five));
    let hashed = blake3::hash(b"2x3;c1,c2;cylinder;0,1+1,1;closed;a1 b1 a2 b2").to_hex();
    assert_eq!(
        id("board=2x3 holes=c2,c1 wrap=cylinder piece=king", "b2 a2 b1 a1"),
        format!("t{}", &hashed[..20])
    );
}

#[test]
fn nets_and_angles_are_lettered_as_jelliss_has_them() {
    let family = Family::jelliss();
    let nets = Nets::of(&family).unwrap();
    let letters: String =
        family.board().size().reading_order().map(|cell| nets.net(cell)).map(Net::name).collect();
    assert_eq!(letters, "LEAPLEAPLEAPELPAELPAELPALEAPLEAPLEAP");
    let table = "b6a5 b6a3 b6b2 b6d2 b6e3 b6e5 b6d6 d6a3 d6b2 d6d2 d6e3 d6e5 e5b2 e5d2 e5e3 e3d2";
    for (letter, arms) in ('a'..).zip(table.split(' ')) {
        let steps = [&arms[..2], &arms[2..]].map(|arm| cell(arm) - cell("c4"));
        assert_eq!(Angle::between(steps).letter(), letter);
        assert_eq!(
            Angle::between(steps.map(|step| tourcat::board::Transform::Antidiagonal.turn(step))).letter(),
            letter
        );
    }
}

#[test]
fn magic_is_judged_from_the_best_start() {
    let closed = Family::jelliss();
    let mut classifier = Classifier::new(&closed);
    for tour in Search::new(&closed).unwrap().tours() {
        let from = |start| Sums::of(&rewritten(&closed, &tour, closed.symmetries()[0], start, false)).magic();
        assert_eq!(classifier.classify(&tour).magic.map(|best| best.magic), (0..36).map(from).max());
    }
    let open = closed.whole(Kind::Open);
    let (mut classifier, mut tally) = (Classifier::new(&open), [0; 5]);
    let _: std::ops::ControlFlow<!> = Search::new(&open).unwrap().visit(|tour| {
        let magic = Sums::of(tour).magic();
        assert!(
            magic == Magic::None || classifier.classify(tour).magic.map(|best| best.magic) == Some(magic)
        );
        tally[magic as usize] += 1;
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(tally[1..], [44, 0, 0, 0]);
}

#[test]
fn a_type_of_symmetry_is_what_the_option_of_that_name_requires() {
    let mut typed = 0;
    for case in SYMMETRIC.iter() {
        let mut classifier = Classifier::new(&case.family);
        for diagram in case.diagrams.iter().take(20) {
            let properties = classifier.classify(&Tour::new(&case.family, diagram.clone()).unwrap());
            let types: &[SymmetryType] = match (case.family.symmetric().unwrap(), properties.fixed_by.len()) {
                (Symmetric::Direct, 4) => &[SymmetryType::Direct],
                (Symmetric::QuarterTurn, 4) => &[SymmetryType::Oblique],
                (Symmetric::HalfTurn, 2) => {
                    &[SymmetryType::Eulerian, SymmetryType::Bergholtian, SymmetryType::HalfTurn]
                }
                (Symmetric::Mirror, 2) => &SymmetryType::ALL[..5],
                _ => continue,
            };
            assert!(types.contains(&properties.symmetry_type.unwrap()), "{}: {diagram:?}", case.family);
            typed += 1;
        }
    }
    assert!(typed > 1000, "{typed}");
}

#[test]
fn the_least_boards_follow_the_definitions() {
    let desk = Desk::new();
    assert_eq!(
        desk.column(
            "enumerate --board 1x2 --piece wazir --kind open | tourcat identify --piece wazir",
            "reentrant"
        ),
        ["1"]
    );
    for (files, has_turns) in [(3, false), (4, false), (5, true)] {
        let turns = desk.column(
            &format!("solve --board 5x{files} --wrap cylinder | tourcat identify --wrap cylinder"),
            "turns_90",
        );
        assert_eq!(turns != [""], has_turns, "{files}");
    }
}

#[test]
fn a_tour_is_shown_with_the_sums_that_are_claimed_for_it() {
    let desk = Desk::built();
    let semi_magic = desk.rows("list --where \"magic != 'none'\" --columns number");
    assert!(semi_magic.contains(&"5".to_owned()));
    for number in semi_magic {
        let field = |name: &str| desk.column(&format!("show {number}"), name).remove(0);
        let tour = Tour::parse(&Family::jelliss(), &field("cells")).unwrap();
        let claims = ["rank", "file"]
            .map(|lines| (field(&format!("{lines}_sum")), field(&format!("{lines}_sum_start"))));
        for (lines, (sum, start)) in claims.iter().enumerate().filter(|(_, (sum, _))| !sum.is_empty()) {
            let Sums { ranks, files, .. } = Sums::of(&tour.starting_at(cell(start)).unwrap());
            assert_eq!([ranks, files][lines], [sum.parse::<u64>().unwrap(); 6]);
        }
        let shown = desk.column(
            &format!("show {number} | tourcat identify"),
            if claims[0].0.is_empty() { "file_sum" } else { "rank_sum" },
        );
        assert_eq!(shown, ["111"], "{number}");
    }
}
