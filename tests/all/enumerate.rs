use std::collections::BTreeSet;

use proptest::prelude::*;
use tourcat::enumerate::angles::Cases;
use tourcat::enumerate::{Listing, Shard, Tally, slants};
use tourcat::family::Symmetric;
use tourcat::{Family, Search, Tour};

use crate::reference::{Circuits, Reference, circuits};
use crate::support::{Desk, family, seeded, small_families};

fn sorted(tours: impl IntoIterator<Item = Tour>) -> Vec<Circuits> {
    let mut tours: Vec<Circuits> = tours.into_iter().map(|tour| circuits(&tour)).collect();
    tours.sort();
    tours
}

fn listed(search: &Search, listing: Listing) -> Vec<Circuits> {
    let mut bytes = Vec::new();
    search.write(listing, None, &mut bytes, &()).unwrap();
    sorted(str::from_utf8(&bytes).unwrap().lines().map(|line| Tour::parse(search.family(), line).unwrap()))
}

#[test]
fn all_three_methods_match_the_plain_search_on_6x6() {
    let family = Family::jelliss();
    let reference = Reference::new(&family);
    let diagrams = reference.diagrams();
    let distinct = Vec::from_iter(reference.distinct(&diagrams));
    assert_eq!((distinct.len(), diagrams.len()), (1245, 9862));
    assert_eq!(sorted(Cases::derive().search().tours()), distinct);
    assert_eq!(sorted(slants::tours()), distinct);
    assert_eq!(sorted(Search::new(&family).unwrap().tours()), distinct);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_search_matches_the_plain_one(family in small_families()) {
        let (reference, search) = (Reference::new(&family), Search::new(&family).unwrap());
        let diagrams = reference.diagrams();
        let distinct = Vec::from_iter(reference.distinct(&diagrams));
        prop_assert_eq!(family.symmetries().len(), reference.group().len());
        prop_assert_eq!(search.count(&()), Tally { distinct: distinct.len() as u64, diagrams: diagrams.len() as u64 }, "{}", family);
        prop_assert_eq!(&sorted(search.tours()), &distinct);
        prop_assert_eq!(listed(&search, Listing::Distinct), distinct);
        prop_assert_eq!(listed(&search, Listing::Diagrams), Vec::from_iter(diagrams));
    }

    #[test]
    fn searching_orbits_matches_filtering(family in small_families(), symmetric in proptest::sample::select(Symmetric::ALL)) {
        let positions = symmetric.positions(&family.board().symmetries());
        let has_it = |tour: &Tour| positions.iter().any(|subgroup| tour.is_invariant(subgroup));
        let filtered = sorted(Search::new(&family).unwrap().tours().into_iter().filter(has_it));
        let search = Search::new(&family.with_symmetry(Some(symmetric))).unwrap();
        prop_assert_eq!(sorted(search.tours()), filtered, "{}", search.family());
        let diagrams = listed(&search, Listing::Diagrams);
        prop_assert_eq!(BTreeSet::from_iter(&diagrams).len() as u64, search.count(&()).diagrams);
    }
}

#[test]
fn known_totals() {
    for (fields, diagrams, distinct) in [
        ("board=5x8", 44_202, 11_056),
        ("board=8x5", 44_202, 11_056),
        ("board=6x7", 1_067_638, 267_183),
        ("board=6x6 kind=open", 3_318_960, 414_870),
        ("board=6x6 kind=pseudo", 26_374, 3397),
        ("board=5x5 holes=a1", 30, 15),
        ("board=6x6 holes=a1,f1", 51_504, 25_814),
        ("board=3x7 wrap=cylinder", 5020, 202),
        ("board=4x5 wrap=cylinder", 7432, 394),
        ("board=4x4 wrap=torus", 1344, 19),
        ("board=3x22", 14_060_048, 3_516_314),
        ("board=8x8 symmetric=half-turn", 2_432_932, 608_233),
        ("board=8x8 kind=pseudo pattern=crosspatch", 86, 19),
    ] {
        assert_eq!(
            Search::new(&family(fields)).unwrap().count(&()),
            Tally { distinct, diagrams },
            "{fields}"
        );
    }
}

#[test]
fn every_width_of_bitboard_finds_tours() {
    for fields in [
        "board=8x8",
        "board=3x40",
        "board=10x10 piece=king",
        "board=16x16",
        "board=16x16 piece=king+knight+camel",
    ] {
        let (family, mut bytes) = (family(fields), Vec::new());
        assert_eq!(
            Search::new(&family).unwrap().write(Listing::Distinct, Some(3000), &mut bytes, &()).unwrap(),
            3000
        );
        let tours: BTreeSet<_> = str::from_utf8(&bytes)
            .unwrap()
            .lines()
            .map(|line| circuits(&Tour::parse(&family, line).unwrap()))
            .collect();
        assert_eq!(tours.len(), 3000, "{fields}");
    }
    assert!(Search::new(&family("board=16x17")).is_err());
}

/// Most beginnings on these boards are dead ends that show only far along them.
#[test]
fn the_first_tours_of_long_boards_are_found() {
    for fields in [
        "board=4x30 kind=open",
        "board=5x50",
        "board=3x85 wrap=cylinder",
        "board=4x63 wrap=cylinder",
        "board=7x15 wrap=cylinder",
        "board=12x12 piece=giraffe",
        "board=7x13 wrap=cylinder piece=3,4",
        "board=16x16 piece=zebra kind=open",
        "board=16x16 wrap=cylinder piece=giraffe kind=open",
        "board=12x17 wrap=torus piece=3,4",
        "board=11x11 kind=open from_cell=c3 symmetric=half-turn",
        "board=10x10 wrap=torus piece=zebra symmetric=any",
        "board=3x29 wrap=torus kind=pseudo symmetric=half-turn",
    ] {
        let search = Search::new(&family(fields)).unwrap();
        assert_eq!(
            search.write(Listing::Distinct, Some(100), &mut Vec::new(), &()).unwrap(),
            100,
            "{fields}"
        );
    }
}

#[test]
fn shards_are_disjoint_complete_and_balanced() {
    for fields in
        ["board=5x8", "board=5x6 kind=open", "board=4x5 wrap=cylinder", "board=5x5 kind=open symmetric=any"]
    {
        let part = |index| Search::new(&family(fields)).unwrap().shard(Shard::new(index, 5).unwrap()).tours();
        assert_eq!(
            sorted((0..5).flat_map(part)),
            sorted(Search::new(&family(fields)).unwrap().tours()),
            "{fields}"
        );
    }
    let sizes = (0..8).map(|index| {
        Search::new(&family("board=6x7")).unwrap().shard(Shard::new(index, 8).unwrap()).count(&()).distinct
    });
    let (least, most) = sizes.fold((u64::MAX, 0), |(least, most), size| (least.min(size), most.max(size)));
    assert!(most < least * 3 / 2, "{least} to {most}");
}

#[test]
fn the_order_does_not_depend_on_the_threads() {
    let desk = Desk::new();
    let listing = desk.ok("enumerate --board 5x8 --diagrams --threads 1");
    assert_eq!(listing, desk.ok("enumerate --board 5x8 --diagrams --threads 5"));
    assert_eq!(
        desk.ok("enumerate --board 5x8 --diagrams --limit 7001").lines().collect::<Vec<_>>(),
        listing.lines().take(7001).collect::<Vec<_>>()
    );
}

#[test]
fn an_empty_family_says_why() {
    let desk = Desk::new();
    for (options, reason) in [
        ("--board 4x100", "Schwenk"),
        ("--board 7x7", "colour"),
        ("--board 12x12 --symmetric quarter-turn", "symmetry"),
        ("--board 3x3 --kind open", "b2"),
        ("--board 5x15 --piece king --kind pseudo --symmetric half-turn", "symmetry"),
    ] {
        let run = desk.run(&format!("enumerate --count --format csv {options}"));
        assert_eq!((run.code, run.out.as_str()), (0, "diagrams,distinct_tours\n0,0\n"));
        assert!(run.err.contains(reason), "{}", run.err);
    }
}

#[test]
fn a_shape_is_read_however_it_is_saved() {
    let desk = Desk::new();
    let plain = ".....\n.....\n.....\n.....\n#....\n";
    let spaced: String = plain.chars().flat_map(|c| [c, ';']).collect();
    for map in
        [plain.to_owned(), format!("\u{feff}No corner.\r\n\r\n{}", plain.replace('\n', "\r\n\r\n")), spaced]
    {
        desk.write("map.txt", map);
        assert_eq!(desk.rows("enumerate --count --shape map.txt"), ["30,15"]);
    }
    desk.write("map.txt", "xx..x\n.....\n");
    desk.fails("enumerate --shape map.txt", 1, "line 1");
    desk.write("map.txt", ".....\n..... bottom\n");
    desk.fails("enumerate --shape map.txt", 1, "line 2");
    desk.write("map.txt", ".....\n....\n");
    desk.fails("enumerate --shape map.txt", 1, "line 2");
}
