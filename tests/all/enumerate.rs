use std::collections::BTreeSet;

use rayon::prelude::*;
use tourcat::board::Board;
use tourcat::count::{Counter, Method};
use tourcat::enumerate::angles::Cases;
use tourcat::enumerate::{Listing, Shard, Tally, slants};
use tourcat::{Family, Search, Tour};

use crate::families::{self, Case};
use crate::reference::{Circuits, Reference, circuits};
use crate::support::{Desk, family};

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

#[test]
fn the_search_matches_the_plain_one() {
    families::all().for_each(|Case { family, diagrams }| {
        let (reference, search) = (Reference::new(family), Search::new(family).unwrap());
        let distinct = Vec::from_iter(reference.distinct(diagrams));
        assert_eq!(family.symmetries().len(), reference.group().len(), "{family}");
        let tally = Tally { distinct: distinct.len() as u64, diagrams: diagrams.len() as u64 };
        assert_eq!(search.count(&()), tally, "{family}");
        assert_eq!(sorted(search.tours()), distinct, "{family}");
        assert_eq!(listed(&search, Listing::Distinct), distinct, "{family}");
        assert!(listed(&search, Listing::Diagrams).iter().eq(diagrams), "{family}");
    });
}

/// Lines that are all tours, all different, and as many as a sweep counts, are the whole family.
#[test]
fn the_search_is_complete_at_every_width_of_bitboard() {
    for fields in [
        "board=3x24 piece=wazir",
        "board=2x40 piece=wazir kind=open",
        "board=3x22 symmetric=any",
        "board=2x33 piece=wazir wrap=cylinder kind=open",
        "board=1x140 piece=wazir+dabbaba kind=open from_cell=a1 to_cell=q1",
        "board=2x70 piece=wazir kind=open",
        "board=3x44 piece=wazir symmetric=any",
        "board=2x101 piece=wazir wrap=cylinder",
        "board=2x128 piece=wazir kind=open from_cell=ba1",
    ] {
        let family = family(fields);
        let swept =
            Counter { method: Some(Method::Sweep), ..Counter::default() }.count(&family).unwrap().diagrams;
        let mut diagrams = listed(&Search::new(&family).unwrap(), Listing::Diagrams);
        assert_eq!(swept, diagrams.len().into(), "{fields}");
        diagrams.dedup();
        assert!(
            swept == diagrams.len().into() && diagrams.len() > 50 && family.board().cell_count() > 64,
            "{fields}"
        );
    }
}

/// On these boards, a mirror moves the cells just as a shift or a half turn does.
#[test]
fn a_symmetry_has_each_of_its_names() {
    let desk = Desk::new();
    for (options, diagrams) in [
        ("--board 2x5 --wrap torus --symmetric mirror", "16"),
        ("--board 2x5 --wrap torus --symmetric direct", "6"),
        ("--board 2x6 --wrap torus --kind open --symmetric mirror", "192"),
        ("--board 1x5 --piece wazir --kind open --symmetric mirror", "1"),
    ] {
        for command in ["count", "enumerate --count"] {
            assert_eq!(desk.column(&format!("{command} {options}"), "diagrams"), [diagrams], "{options}");
        }
    }
    desk.ok("solve --board 5x2 --wrap cylinder --kind closed --symmetric mirror");
    let pseudotour = "a1 c2 b4 d5 a3 b1 d2 a4 c5 b3 | c1 a2 d4 b5 c3 d1 b2 c4 a5 d3";
    desk.write("parallel", pseudotour);
    assert_eq!(
        desk.column("identify parallel --wrap cylinder --symmetric direct", "symmetry_type"),
        ["direct"]
    );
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
    for titled in ["Cross\n=======\n", "# Fig. 1: my board\n5x5\n", "  a b c d e\n", "1 2 3 4 5\n"] {
        desk.write("map.txt", format!("{titled}{plain}"));
        assert_eq!(desk.rows("enumerate --count --shape map.txt"), ["30,15"], "{titled}");
    }
}

#[test]
fn no_rank_of_a_shape_is_dropped() {
    let ranks = "......\n".repeat(5);
    for odd in ["xxooxx", "xx.", "1 4 9 16 25 36", "xxSoxx", "------", "000000", "...... bottom", "....."] {
        for map in [format!("{ranks}{odd}\n"), format!("{odd}\n{ranks}")] {
            let error = Board::from_shape(&map).unwrap_err().to_string();
            assert!(error.starts_with("line "), "{map}: {error}");
        }
    }
    for (map, marks) in [("X..X\n....\n....\nX..X", "'.' 'X'"), ("-00-\n0000\n0000\n-00-", "'-' '0'")] {
        let error = Board::from_shape(map).unwrap_err().to_string();
        assert!(error.contains(marks) && error.contains("use . for a cell and # for a hole"), "{error}");
    }
}
