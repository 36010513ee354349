//! Particular layouts and faults, as people and programs write them.

use tourcat::Family;
use tourcat::board::Cell;
use tourcat::notation::{Expectation, Reader};

use crate::spellings::{expecting, join, ranks};
use crate::support::Desk;

#[test]
fn grids_are_read_in_ragged_and_crowded_layouts() {
    const RING: &str = "closed knight tours of 3x3 without b2";
    const SMALL: &str = "open knight tours of 3x4";
    const STAR: &str = "closed knight tours of 4x4 without a1,d1,a4,d4";
    for (text, families) in [
        ("1 4 7\n6 ■ 2\n3 8 5", vec![RING]),
        ("\t4\t7\n6\t11\t2\t9\n3\t8\t5\t12\n\t1\t10\n", vec![STAR]),
        ("    4  7\n 6 11  2  9\n 3  8  5 12\n    1 10     .\n", vec![STAR]),
        (
            "%e A001230     4  7\n%e A001230  6 11  2  9\n%e A001230  3  8  5 12\n%e A001230     1 10\n",
            vec![STAR],
        ),
        (".00.\n0000\n0000\n.00.\n    4  7\n 6 11  2  9\n 3  8  5 12\n    1 10\n", vec![STAR]),
        ("1  4  7 10    1 4 7\n8 11  2  5    6 - 2\n3  6  9 12    3 8 5", vec![SMALL, RING]),
        ("1,4,7,10,,1,4,7,10\n8,11,2,5,,12,9,2,5\n3,6,9,12,,3,6,11,8", vec![SMALL, SMALL]),
        ("1 4 7\n6 - 2\n3 8 5\n1 4 7 10\n8 11 2 5\n3 6 9 12", vec![RING, SMALL]),
        ("3 4\n1 4 7 10\n8 11 2 5\n3 6 9 12", vec![SMALL]),
        (
            "Run of 2027-01-05 12:30:01\n1\n1 4 7 10\n8 11 2 5\n3 6 9 12\n2\n1 4 7\n6 - 2\n3 8 5",
            vec![SMALL, RING],
        ),
    ] {
        let found = Reader::new(Expectation::default()).read_all(text);
        let read: Result<Vec<String>, _> =
            found.into_iter().map(|found| found.reading.map(|read| read.family.to_string())).collect();
        assert_eq!(read, Ok(families.into_iter().map(String::from).collect()), "{text}");
    }
}

#[test]
fn a_vector_that_r_has_wrapped_is_one_list() {
    let read = |text| Reader::new(Expectation::default()).read(text).map(|reading| reading.tour);
    assert_eq!(read(" [1]  1  4  7 10  8 11  2\n [8]  5  3  6  9 12\n"), read("1 4 7 10 8 11 2 5 3 6 9 12"));
    assert!(read(" [1]  1  4  7 10\n [5]  8 11  2  5\n [9]  3  6  9 12\n").is_ok());
}

#[test]
fn a_grid_wrapped_at_any_width_is_read_on_the_board_that_is_given() {
    let family = Family::jelliss();
    let tour = &tourcat::Search::new(&family).unwrap().tours()[100];
    let numbers = ranks(tour, |place| (place + 1).to_string()).concat();
    for width in 1..=numbers.len() {
        let text = join(numbers.chunks(width).map(|line| line.join(" ")), "\n");
        let expected = Expectation { size: Some(tour.size()), ..expecting(&family) };
        assert_eq!(
            Reader::new(expected).read(&text).map(|reading| reading.tour).as_ref(),
            Ok(tour),
            "{text}"
        );
    }
}

#[test]
fn a_vector_is_folded_as_its_language_folds_it() {
    let read = |text: &str| Reader::new(Expectation::default()).read(text).map(|reading| reading.tour);
    let (rows, columns) = ("1, 4, 7, 10, 8, 11, 2, 5, 3, 6, 9, 12", "1, 8, 3, 4, 11, 6, 7, 2, 9, 10, 5, 12");
    let tour = read("1 4 7 10\n8 11 2 5\n3 6 9 12").unwrap();
    for text in [
        format!("m1 <- matrix(c({rows}), ncol = 4, nrow=3, byrow=TRUE)"),
        format!("matrix(c({columns}), ncol = 4)"),
        format!("matrix(data = c({columns}), 3, 4)"),
        format!("structure(c({}L), dim = c(3L, 4L))", columns.replace(',', "L,")),
        format!("reshape([{columns}], [], 4)"),
        format!("np.array([{rows}], dtype=np.int64).reshape(-1, 4)"),
        format!("np.reshape([{columns}], (3, 4), order='F')"),
    ] {
        assert_eq!(read(&text).as_ref(), Ok(&tour), "{text}");
    }
    assert!(read(&format!("matrix(c({rows}), nrow=3, ncol=5, byrow=TRUE)")).is_err());
}

#[test]
fn a_hole_is_read_as_programs_write_it() {
    let read = |text: &str| {
        let found = Reader::new(Expectation::default()).read_all(text);
        Vec::from_iter(found.into_iter().map(|found| found.reading.map(|reading| reading.tour)))
    };
    let page = |hole: &str| {
        format!(
            "<!--[if mso]><x:H>9000</x:H><![endif]--><table><tr><td>1<td>4<td>7<tr><td><p>6</p><td>{hole}<td>2<tr><td>3<td>8<td>5<br></table>"
        )
    };
    let ring = read("1 4 7\n6 - 2\n3 8 5");
    assert!(matches!(ring[..], [Ok(_)]));
    for text in ["<br>", "<p>&nbsp;</p>", "&nbsp"].map(page).iter().map(String::as_str).chain([
        "matrix(c(1,4,7,6,NA,2,3,8,5), nrow=3, byrow=TRUE)",
        "１，４，７\n６，，２\n３，８，５",
        "[1 4 7;\n6 NaN 2;\n3 8 5]",
        "int b[3][3] = {\n{1,4,7},\n{6,X,2},\n{3,8,5}\n};",
    ]) {
        assert_eq!(read(text), ring, "{text}");
    }
}

#[test]
fn each_table_of_a_page_is_found_at_its_line() {
    let table = "<table>\n<tr><td>1<td>4<td>7<td>10\n<tr><td>8<td>11<td>2<td>5\n<tr><td>3<td>6<td>9<td>12\n</table>\n";
    let page = format!("<html>\n<p>Two tours\n{table}\n<p>and a slip\n{}</html>", table.replace("12", "13"));
    let found = Reader::new(Expectation::default()).read_all(&page);
    assert_eq!(
        Vec::from_iter(found.iter().map(|found| (*found.lines.start(), found.reading.is_ok()))),
        [(4, true), (11, false)]
    );
}

#[test]
fn faults_are_exact() {
    for (text, fault) in [
        ("1 4 7 10\n8 11 2 5\n3 6 9 2", "2 appears twice (c2 and d1) and 12 is missing"),
        ("0 3 6 9\n7 11 1 4\n2 5 8 10", "9 to 10 is not a knight's move (d3 to d1)"),
        ("1 4 7 10\n8 11 2\n3 6 9 12", "row 2 has 3 entries, and the others have 4"),
        ("a3 c2 a1 b3 d2 b1 c3 a2 c1", "stops after 9 of 12 cells"),
        ("a3 c2 a1 b3 d2 b1 a3 c2", "steps 1 and 7 are the same cell, a3"),
        ("a3 c2 a1 b3 b3 d2 b1 c3 a2 c1 d3 b2 d1", "steps 4 and 5 are the same cell, b3"),
        ("1 4 7 10\n8 0 2 5\n3 6 9 0", "stops after 10 of 12 cells"),
        ("0 3 6 9\n7 10 1 4\n2 5 8 -1\n", "stops after 11 of 12 cells"),
        ("1,4,7,10\n8,11,2,5\n3,6,9,1O", "row 3 has 3 entries, and the others have 4"),
        ("1 4 7 10\n8 11 2 5\n3 6 9 12\n13 16 14 15", "12 to 13 is not a knight's move"),
        (
            "(1,3), (3,2), (1,1),\n(2,3), (4,2), (2,1),\n(3,3), (1,1), (3,1)",
            "steps 3 and 8 are the same cell",
        ),
        ("1,4,7,10\n,9,2,5\n3,6,11,8", "a2 has no number, and the tour could go on to it"),
        ("1,4,7,10\n?,9,2,5\n3,6,11,8", "row 2 has 3 entries"),
        ("1 4 7 10\n-12 9 2 5\n3 6 11 8", "a2 has a number that no step has"),
        ("1 4 7 10 = 22\n12 9 2 5 = 28\n3 6 11 9 = 28", "9 appears twice (b2 and d1) and 8 is missing"),
        (
            "1 4 7 10\nlast 9 2 5\n3 6 11 8",
            "row 2 has 3 entries, and the others have 4: \"last\" is not a number",
        ),
        ("0 0 0\n0 0 0\n0 0 0", "no tour is here: no cell is visited"),
        ("0, 0, 0, 0", "no tour is here: no cell is visited"),
        ("a1-b3 c2-a1 b3-d2 d2-b1 b3-c1 c1-a2 a2-c3 c3-b1", "b3 has more than two moves"),
        ("Dear Sir, page 1", "no tour is here"),
        ("", "no tour is here"),
    ] {
        let found = Reader::new(Expectation::default()).read_all(text);
        let message = found[0].reading.as_ref().unwrap_err().to_string();
        assert!(found.len() == 1 && message.starts_with(fault), "{text}: {message}");
    }
}

#[test]
fn nothing_beside_a_tour_is_dropped_in_silence() {
    let (grid, list) = ("1 4 7 10\n8 11 2 5\n3 6 9 12\n", "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1\n");
    for (text, valid) in [
        (format!("{grid}\n{list}"), vec![true, true]),
        (format!("{grid}\na1 b3 c5 d7 d8\n"), vec![true, false]),
        (format!("{list}a1 b3\n"), vec![true, false]),
        (format!("{grid}17 5\n"), vec![true, false]),
        (format!("{grid}0 0 0 0\n"), vec![false]),
        (format!("{} and then {list}", list.trim()), vec![false]),
        (format!("1 2 3 4 6\n7 8 9 10 5\n11 12 13 14 15\n{grid}"), vec![false, true]),
        ("array([[1, 4, 7, 10],\n[8, 11, 2, 5],\n[3, 6, 9, 12]])\n".repeat(2), vec![true, true]),
        (grid.replace('\n', "\n+--+--+\n").repeat(2), vec![true, true]),
        ("matrix(c(1,8,3,4,11,6,7,2,9,10,5,12), 3)\n".repeat(2), vec![true, true]),
        (format!("Three tours\n{grid}{}{grid}", grid.replace("12", "13")), vec![true, false, true]),
        (format!("{list}{grid}"), vec![true, true]),
        (format!("Tour 1\n{grid}Tour 2\n{grid}-----\n{}", grid.replace("12", "13")), vec![true, true, false]),
    ] {
        let found = Reader::new(Expectation::default()).read_all(&text);
        assert_eq!(found.iter().map(|found| found.reading.is_ok()).collect::<Vec<_>>(), valid, "{text}");
    }
}

#[test]
fn two_different_readings_must_be_chosen_between() {
    let desk = Desk::new();
    desk.write("list", "1 2 3 4 5 6 7 8 9 10 11 12");
    desk.fails("identify list --piece king --wrap torus", 1, "--notation grid --board 3x4");
    assert_eq!(
        desk.column("identify list --piece king --wrap torus --notation grid --board 2x6", "board"),
        ["2x6"]
    );
}

#[test]
fn whatever_the_product_prints_reads_back() {
    for (family, hint) in [
        ("", ""),
        ("--board 5x5 --kind open", "--kind open"),
        ("--board 8x8 --pattern crosspatch", ""),
        ("--board 5x5 --holes a1", "--holes a1"),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("build {family}"));
        let numbers = |command: &str| {
            desk.column(&format!("{command} 2> /dev/null | tourcat identify {hint}"), "number")
        };
        for format in ["table", "csv", "json", "markdown", "latex"] {
            assert_eq!(
                numbers(&format!("list --limit 3 --format {format}")),
                ["1", "2", "3"],
                "{family} {format}"
            );
            assert_eq!(
                numbers(&format!("list --limit 2 --columns all --format {format}")),
                ["1", "2"],
                "{family} {format}"
            );
            assert_eq!(numbers(&format!("show 4 --format {format}")), ["4"], "{family} {format}");
            assert_eq!(
                numbers(&format!("show 4 | tourcat identify {hint} --format {format}")),
                ["4"],
                "{family} {format}"
            );
        }
        let all = numbers(&format!("enumerate --diagrams {family}"));
        assert!(
            all.iter().all(|number| !number.is_empty())
                && desk.rows("query 'SELECT count(*) FROM diagrams'") == [all.len().to_string()]
        );
        for format in ["grid", "cells", "json"] {
            assert_ne!(
                numbers(
                    &format!(
                        "solve {} --format {format}",
                        if family.is_empty() { "--kind closed" } else { family }
                    )
                    .replace("a1", "a1 --kind closed")
                ),
                [""]
            );
        }
    }
    let desk = Desk::new();
    for format in ["table", "csv", "json", "markdown", "latex"] {
        assert_eq!(
            desk.column(
                &format!("link squares-and-diamonds --limit 3 --format {format} | tourcat identify"),
                "kind"
            ),
            ["closed"; 3]
        );
        let magic = desk.column(
            &format!("magic --piece knight --format {format} | tourcat identify --wrap torus"),
            "magic",
        );
        assert_eq!(magic.len(), 2, "{format}");
        assert!(magic.iter().all(|magic| magic.contains("diagonal")), "{magic:?}");
    }
}

#[test]
fn many_tours_are_told_apart_and_one_fault_stops_nothing() {
    let desk = Desk::built();
    let tours: Vec<String> = desk.rows("list --columns cells --limit 40");
    desk.write(
        "lines",
        format!(
            "Forty tours\n{}\n{}\n{}\n",
            tours[..20].join("\n"),
            &tours[20][..50],
            tours[21..].join("\n")
        ),
    );
    let valid = desk.column("identify lines", "valid");
    assert_eq!((valid.len(), valid.iter().position(|valid| valid == "0")), (40, Some(20)));

    let grid = |number: u32| desk.ok(&format!("show {number}")).split("\n\n").next().unwrap().to_owned();
    desk.write(
        "grids",
        format!("First\n{}\n\n{}\n\n\nThird\n\n{}\n", grid(8), grid(9).replace(" 36", " 35"), grid(10)),
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", desk.read("grids").replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("=windows", utf16);
    assert_eq!(desk.column("identify grids absent =windows", "number"), ["8", "", "10", "", "8", "", "10"]);
    assert_eq!(desk.column("identify =windows", "file")[0], "'=windows");
    desk.fails("identify grids", 1, "35 appears twice");
    desk.fails("identify grids --format csv", 1, "Euler");
}

#[test]
fn the_mapping_leads_to_the_stored_tour() {
    for options in ["", "--board 5x5 --from e5"] {
        let desk = Desk::new();
        desk.ok(&format!("build {options}"));
        let family = tourcat::Catalogue::open(&desk.path("tours.sqlite")).unwrap().record().family.clone();
        let whole = family.whole(family.kind());
        for seed in 0..8 {
            let kind = if options.is_empty() { "--kind closed --from d3" } else { "--board 5x5 --from a1" };
            let written = desk.ok(&format!("solve {kind} --seed {seed} --format cells | tee tour"));
            let [number, transform, start, direction] = ["number", "transform", "start", "direction"]
                .map(|name| desk.column("identify tour", name).remove(0));
            let g = whole.symmetries().iter().copied().find(|g| g.to_string() == transform).unwrap();
            let mut cells: Vec<Cell> = written.split_whitespace().map(|name| name.parse().unwrap()).collect();
            if direction == "backwards" {
                cells.reverse();
            }
            let first = cells.iter().position(|cell| cell.to_string() == start).unwrap();
            cells.rotate_left(first);
            assert_eq!(
                [join(cells.iter().map(|&cell| g.apply(cell)), " ")],
                desk.column(&format!("show {number}"), "cells")[..]
            );
        }
    }
}
