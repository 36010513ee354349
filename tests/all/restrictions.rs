//! Required and forbidden moves through the command line. `families::RESTRICTED` holds the engines
//! to the plain search.

use std::collections::BTreeSet;

use crate::support::Desk;

const KNUTHS_LARGEST: &str = "d7-e5-g4,b4-d5-e7,b5-d4-e2,d2-e4-g5";

fn diagrams(desk: &Desk, arguments: &str) -> String {
    desk.column(arguments, "diagrams").concat()
}

#[test]
fn known_counts() {
    let desk = Desk::new();
    for command in ["count", "count --method sweep", "count --method search", "enumerate --count"] {
        assert_eq!(diagrams(&desk, &format!("{command} --with b1-c3")), "4918");
        assert_eq!(diagrams(&desk, &format!("{command} --without C3-B1")), "4944");
    }
    assert_eq!(diagrams(&desk, &format!("count --board 8x8 --with {KNUTHS_LARGEST}")), "652228612");
}

#[test]
fn a_contradiction_is_empty_and_says_why() {
    let desk = Desk::new();
    for (moves, words) in [
        ("--with c3-a2,c3-b1,c3-d1", "c3"),
        ("--with a1-b3-d4-c2-a1", "circuit"),
        ("--with b1-c3 --without c3-b1", "both"),
    ] {
        desk.fails(&format!("count --board 500x500 {moves}"), 0, words);
        desk.fails(&format!("enumerate --board 500x500 {moves}"), 0, words);
        desk.fails(&format!("solve --board 500x500 {moves}"), 1, words);
        assert_eq!(diagrams(&desk, &format!("count --board 500x500 {moves}")), "0");
    }
}

#[test]
fn what_is_no_move_is_wrong_usage() {
    let desk = Desk::new();
    desk.write("twice", ". 2 . .\n. . . 2\n1 . 3 .");
    desk.write("slip", ". . 2 .\n. . . .\n1 . . .");
    for (moves, words) in
        [("a1-b2", "a1-b2"), ("f1-h2", "f1-h2"), ("a1", "\"a1\""), ("@twice", "twice"), ("@slip", "a1 to c3")]
    {
        for command in
            ["count --with", "solve --without", "build --with", "draw --with", "link collini --without"]
        {
            // Collini's board is larger.
            if !(command.starts_with("link") || command.starts_with("draw")) || moves != "f1-h2" {
                desk.fails(&format!("{command} {moves}"), 2, words);
            }
        }
    }
}

#[test]
fn an_unfinished_tour_is_read_however_it_is_written() {
    let desk = Desk::new();
    let grid = |blank: &str, separator: &str| {
        let rows = ["......", "......", "......", ".2....", "....4.", "1.3..."];
        let entry = |c: char| if c == '.' { blank.to_owned() } else { c.to_string() };
        rows.map(|row| row.chars().map(entry).collect::<Vec<_>>().join(separator))
    };
    let labelled =
        (1..=6).rev().zip(grid(".", " ")).map(|(rank, row)| format!("{rank} {row}\n")).collect::<String>();
    let expected = diagrams(&desk, "count --with a1-b3-c1-e2");
    assert!(expected.len() > 2);
    for text in [
        "a1 b3 c1 e2".to_owned(),
        "My start\n\nA1, B3,\r\nC1, E2\r\n".into(),
        "1. a1\n2. b3\n3. c1\n4. e2".into(),
        "# pinned\nc1-e2\na1-b3-c1\n".into(),
        grid(".", " ").join("\n"),
        grid("0", "\t").join("\r\n"),
        format!("So far:\n{}\n\n", grid("-1", ", ").join("\n")),
        grid("", ",").join("\n"),
        grid("", ";").join("\n"),
        labelled + "  a b c d e f\n",
    ] {
        desk.write("start", &text);
        let run = desk.run("count --with @start --format csv");
        assert!(run.out.contains(&format!("6x6,{expected},")), "{text}\n{}{}", run.out, run.err);
    }
    desk.fails("count --board 8x8 --with @start", 2, "6x6");
}

#[test]
fn half_a_large_tour_is_completed() {
    let desk = Desk::new();
    let tour = desk.ok("solve --board 100x100 --kind closed --format cells --seed 7");
    desk.write("start", tour.split(' ').take(5000).collect::<Vec<_>>().join(" "));
    desk.ok("solve --board 100x100 --kind closed --with @start -o whole");
    desk.ok("identify whole --with @start");
    desk.fails("identify whole --without @start", 1, "not one of");
}

#[test]
fn an_unfinished_tour_is_drawn() {
    let desk = Desk::built();
    desk.write("start", "a1 b3 c1 e2");
    let picture = desk.ok("draw start");
    assert!(picture.contains("unfinished") && picture == desk.ok("draw --with a1-b3-c1-e2"));
    assert!(desk.ok("draw start --form both --board 8x8").contains("8x8"));
    desk.fails("draw --with a1-b3 --form numeric", 2, "has numbers only");
    desk.fails("draw 5 --without a1-b3", 2, "not one of");
}

#[test]
fn linkings_are_split_by_a_move() {
    let desk = Desk::new();
    let count = |options: &str| {
        diagrams(&desk, &format!("link squares-and-diamonds --count --kind open --from a1 {options}"))
            .parse::<u64>()
            .unwrap()
    };
    for chosen in ["c3-e4", "c3-e2", "d5-f4", "e5-f3"] {
        let (with, without) = (count(&format!("--with {chosen}")), count(&format!("--without {chosen}")));
        assert!(with > 0 && without > 0 && with + without == count(""), "{chosen}: {with} and {without}");
    }
    // Those that are counted by their polygons are those that are listed, each of which is checked.
    for moves in ["--with c3-e4,b6-d5 --without a3-b5", "--with b1-c3,e5-g4 --without f2-e4"] {
        for ends in ["--kind closed", "--kind open --from a1 --to d1"] {
            let listed = desk.rows(&format!("link squares-and-diamonds {ends} {moves}")).len();
            let counted = diagrams(&desk, &format!("link squares-and-diamonds --count {ends} {moves}"));
            assert!(listed > 0 && counted == listed.to_string(), "{ends} {moves}: {listed} and {counted}");
        }
    }
}

#[test]
fn a_restricted_family_is_a_catalogue_like_any_other() {
    let desk = Desk::built();
    let family = "--with b1-c3,e6-d4 --without a2-b4,f5-e3";
    desk.ok(&format!("build {family} --db one"));
    desk.ok("verify --db one");
    (0..3).for_each(|part| drop(desk.ok(&format!("build {family} --shard {part}/3 --db part{part}"))));
    desk.ok("merge part0 part1 part2 --db merged");
    desk.ok("export --db merged -o csv");
    let field = |db: &str, name: &str| {
        desk.column(&format!("query 'SELECT * FROM catalogue' --db {db}"), name).concat()
    };
    assert_eq!(field("one", "digest"), field("merged", "digest"));
    assert_eq!(field("one", "diagrams"), diagrams(&desk, &format!("count {family}")));
    assert_eq!(field("one", "with_moves"), "b1-c3,d4-e6");
    let ids = |db: &str| BTreeSet::from_iter(desk.rows(&format!("query 'SELECT id FROM tours' --db {db}")));
    assert!(ids("one").len() > 50 && ids("one").is_subset(&ids("tours.sqlite")));

    // A move that every tour has changes no row, but it changes the digest.
    desk.ok("build --with a1-b3,a1-c2,f1-e3,f1-d2,a6-b4,a6-c5,f6-e4,f6-d5 --db corners");
    assert_eq!(field("corners", "distinct_tours"), "1245");
    assert_ne!(field("corners", "digest"), field("tours.sqlite", "digest"));
    desk.fails("build --db corners", 1, "holds the closed");
}
