use proptest::prelude::*;
use rayon::prelude::*;
use tourcat::board::{Board, Cell};
use tourcat::classify::Classifier;
use tourcat::notation::{Expectation, Found, Misreading, Notation, Reader, numbered_board};
use tourcat::{Family, Kind, Tour};

use crate::reference::{circuits, moves};
use crate::support::{Desk, SAMPLES, draws, sample_tours, seeded};

fn join(items: impl IntoIterator<Item: ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// The tour's ranks from the top, each entry written by `entry` from its place.
fn ranks(tour: &Tour, entry: impl Fn(usize) -> String) -> Vec<Vec<String>> {
    let rank = |rank: u16| {
        tour.size().rank_cells(rank).map(|cell| tour.place(cell).map_or("--".into(), &entry)).collect()
    };
    (0..tour.size().ranks()).rev().map(rank).collect()
}

/// Ways to write any tour that is not a pseudotour.
fn spellings(tour: &Tour) -> Vec<String> {
    let (plain, cells) = (ranks(tour, |place| (place + 1).to_string()), tour.cells());
    let lines = |rows: &[Vec<String>], line: &dyn Fn(usize, &[String]) -> String| {
        join(rows.iter().enumerate().map(|(n, row)| line(n, row)), "\n")
    };
    let files = plain[0].len();
    let row_and_column = |cell: &Cell, base: u16| {
        format!("{}, {}", tour.size().ranks() - 1 - cell.rank() + base, cell.file() + base)
    };
    let sum = |line: &[String]| line.iter().filter_map(|entry| entry.parse::<u32>().ok()).sum::<u32>();
    let file = |file: usize| plain.iter().map(|row| row[file].clone()).collect::<Vec<_>>();
    let sums: Vec<String> = (0..files).map(|place| sum(&file(place)).to_string()).collect();
    let mut texts = vec![
        lines(&plain, &|_, row| row.join(",")),
        lines(&plain, &|_, row| format!("\"{}\"\r", row.join("\";\""))),
        lines(&plain, &|_, row| row.join("\t") + "\n"),
        lines(&ranks(tour, |place| format!("{place:03}")), &|_, row| {
            format!("│ {} │\n├──┼──┤", row.join(" │ "))
        }),
        lines(&ranks(tour, |place| format!("{}.0", place + 1)), &|_, row| {
            format!("[2027 INFO] {}", row.join(" "))
        }),
        lines(&plain, &|_, row| format!("# {} #", row.join(" "))),
        join(
            cells.iter().enumerate().map(|(step, cell)| format!("{}, {step}", row_and_column(cell, 0))),
            "\n",
        ),
        format!(
            "Figure 2: a tour of 1759, from a1\n{}\n\nFound in 3 seconds",
            lines(&plain, &|_, row| row.join(" "))
        ),
        format!(
            "\\begin{{tabular}}{{*{{{files}}}{{r}}}}\n{}\n\\end{{tabular}}",
            lines(&plain, &|_, row| row.join(" & ") + " \\\\ \\hline")
        ),
        format!(
            "| | {} |\n|{}\n{}",
            join(1..=files, " | "),
            "---|".repeat(files + 1),
            lines(&plain, &|n, row| format!("| {} | {} |", n + 1, row.join(" | ")))
        ),
        format!("[{}]", join(plain.iter().map(|row| format!("[{}]", row.join(", "))), ", ")),
        lines(&ranks(tour, |place| format!("{:.18e}", place as f64).replace('e', "e+0")), &|_, row| {
            row.join(" ")
        }),
        lines(&plain, &|_, row| format!("{} \\\\[2pt] \\cline{{1-{files}}}", row.join(" & "))),
        lines(&plain, &|_, row| format!("{} | {}", row.join(" "), sum(row))) + "\n" + &join(&sums, " "),
        lines(&plain, &|_, row| format!("{},{}", row.join(","), sum(row)))
            + &format!("\n{},{}", join(&sums, ","), sum(&sums)),
        join(
            cells
                .chunks(7)
                .enumerate()
                .map(|(line, cells)| format!(" [{}] \"{}\"", 7 * line + 1, join(cells, "\" \""))),
            "\n",
        ),
        format!(
            "\"\",{}\n{}",
            join((1..=files).map(|file| format!("\"V{file}\"")), ","),
            lines(&plain, &|n, row| format!("\"{}\",{}", n + 1, row.join(",")))
        ),
        lines(&ranks(tour, |place| format!("np.int64({place})")), &|_, row| format!("[{}]", row.join(", "))),
        format!(
            "<h1>Tour 7</h1>\n<style>td {{ width: 30px; color: #a1b3c5 }}</style>\n<TABLE border=1>\n{}\n</TABLE>",
            lines(&plain, &|_, row| format!(
                "<tr>\n\n<td class=\"c1\">{}</td></tr>",
                row.join("</td>\n<td width=30>")
            ))
            .replace("--", "&#160;")
        ),
        format!(
            "{{| class=\"wikitable\" border=1\n|+ Tour 7\n{}\n|}}",
            lines(&plain, &|_, row| format!("|-\n| width=30 | {}", row.join(" || "))).replace("--", "")
        ),
        lines(&plain, &|_, row| join(row.iter().map(|entry| format!("{entry:>4}")), "").replace("--", "  ")),
        join(cells, "").to_uppercase(),
        format!("My tour number 7\n{}", join(cells.chunks(5).map(|cells| join(cells, "-")), "-\n")),
        join(cells.iter().enumerate().map(|(step, cell)| format!("Step {}: go to {cell}", step + 1)), "\n"),
        join(
            cells
                .array_windows()
                .enumerate()
                .map(|(step, [from, to])| format!("{}. N{from} N{to}", step + 1)),
            " ",
        ),
        join(cells.iter().map(|cell| format!("({})", row_and_column(cell, 0))), " -> "),
        join(
            cells
                .iter()
                .enumerate()
                .map(|(step, cell)| format!("{}. [{}]", step + 1, row_and_column(cell, 1))),
            "\n",
        ),
    ];
    texts.extend(
        [(",", ""), ("\t", ""), (" & ", ""), (" ", "X"), (";", "NA")]
            .map(|(between, hole)| lines(&plain, &|_, row| row.join(between).replace("--", hole))),
    );
    let parted = |cell: &Cell| format!("{},{}", char::from(b'a' + cell.file() as u8), cell.rank() + 1);
    texts.extend((files <= 26).then(|| join(cells.iter().map(parted), "\n")));
    texts.extend((tour.kind() == Kind::Closed).then(|| format!("{tour} {}", cells[0])));
    texts
}

fn expecting(family: &Family) -> Expectation {
    let board = family.board();
    Expectation {
        wrap: board.wrap(),
        piece: family.piece().clone(),
        kind: Some(family.kind()),
        ..Expectation::default()
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_notation_reads_back((family, tour) in sample_tours(), board_is_given: bool) {
        let mut expected = expecting(&family);
        expected.holes = family.board().holes().into();
        expected.size = board_is_given.then_some(tour.size());
        let mut texts = vec![tour.to_string(), numbered_board(&tour)];
        texts.extend(spellings(&tour).into_iter().filter(|_| tour.kind() != Kind::Pseudo));
        let mut classifier = Classifier::new(&family);
        for text in texts {
            let found = Reader::new(expected.clone()).read_all(&text);
            prop_assert_eq!(found.len(), 1, "{:?}\n{}", found, text);
            match &found[0].reading {
                Ok(reading) => prop_assert_eq!(&reading.tour, &tour, "{}", text),
                // Pairs on a square cylinder, say, may be a tour either way round. The options must then settle it.
                Err(Misreading::Ambiguous(options)) => prop_assert!(options.len() > 1 && !family.board().is_rectangle(), "{}", text),
                Err(fault) => prop_assert!(false, "{}\n{}", fault, text),
            }
        }
        let id = classifier.classify(&tour).id;
        prop_assert_eq!(Reader::new(expected).read(&numbered_board(&tour)).map(|reading| classifier.classify(&reading.tour).id), Ok(id));
    }

    #[test]
    fn a_damaged_text_never_panics((family, tour) in sample_tours(), way: usize, edits in proptest::collection::vec((any::<usize>(), 0usize..9, "[0-9a-c |*.#,\\-\\]\n–]{0,4}"), 1..6)) {
        let texts = [spellings(&tour), vec![tour.to_string(), numbered_board(&tour)]].concat();
        let mut text: Vec<char> = texts[way % texts.len()].chars().collect();
        for (at, length, insertion) in edits {
            let at = at % (text.len() + 1);
            text.splice(at..(at + length).min(text.len()), insertion.chars());
        }
        prop_assert!(!Reader::new(expecting(&family)).read_all(&String::from_iter(text)).is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_text_panics_the_readers(text in prop_oneof![".{0,60}", "([0-9]{1,2}|[a-d][1-4]|4294967295|zzz65535|[ ,|*.#\n\\]-]| ){0,60}"]) {
        prop_assert!(!Reader::new(Expectation::default()).read_all(&text).is_empty());
        prop_assert!(Board::from_shape(&text).map_or(true, |board| board.cell_count() > 0));
    }
}

/// One tour among several in a text: which, how it is written, whether it is spoilt, and what comes before it.
type Item = (usize, usize, bool, usize);

/// The reader's rule. Whatever is put together, each tour is reported as itself or lies within a fault,
/// and nothing else is called a tour.
#[test]
fn every_number_belongs_to_a_tour_a_fault_or_a_title() {
    const BETWEEN: [&str; 6] = ["\n", "", "Another\n", "\nTour 7, from a1\n\n", "------\n", "\n\n3\n"];
    let is_plain = |family: &Family| {
        family.board().is_rectangle() && family.piece().is_knight() && family.kind() != Kind::Pseudo
    };
    let tours: Vec<&Tour> =
        SAMPLES.iter().filter(|(family, _)| is_plain(family)).map(|(_, tour)| tour).collect();
    let is_exact = |items: &&Vec<Item>| {
        let (mut text, mut written) = (String::new(), Vec::new());
        for &(which, way, is_spoilt, between) in *items {
            let tour = tours[which % tours.len()];
            // Markup takes lines away, so it is tested by itself.
            let mut ways = [spellings(tour), vec![tour.to_string(), numbered_board(tour)]].concat();
            ways.retain(|text| !text.contains("<td") && !text.contains("{|"));
            let sound = &ways[way % ways.len()];
            let spelling = if is_spoilt { spoilt(sound) } else { sound.clone() };
            text += BETWEEN[between % BETWEEN.len()];
            let middle = text.lines().count() + spelling.lines().count().div_ceil(2);
            // A spoilt text may still be a tour, if it was a label that changed.
            let alone = Reader::new(Expectation::default())
                .read_all(&spelling)
                .into_iter()
                .find_map(|found| found.reading.ok());
            let alone = alone.map(|read| read.tour);
            assert!(is_spoilt || alone.as_ref().map(Tour::cells) == Some(tour.cells()), "{spelling}");
            written.push((alone, middle));
            text += &format!("{}\n", spelling.trim_end());
        }
        let found = Reader::new(Expectation::default()).read_all(&text);
        let shown = Vec::from_iter(found.iter().map(|found| {
            (&found.lines, found.reading.as_ref().map(|read| read.notation).map_err(ToString::to_string))
        }));
        let is = |found: &Found, tour: &Option<Tour>| {
            found.reading.as_ref().ok().map(|read| read.tour.cells()) == tour.as_ref().map(Tour::cells)
        };
        for &(ref tour, line) in &written {
            let answers =
                |found: &Found| found.lines.contains(&line) && (found.reading.is_err() || is(found, tour));
            let is_between_rows =
                text.lines().nth(line - 1).is_some_and(|line| !line.contains(|c: char| c.is_ascii_digit()));
            assert!(found.iter().any(answers) || is_between_rows, "line {line} is lost: {shown:?}\n{text}");
        }
        let read = found.iter().filter(|found| found.reading.is_ok());
        assert!(
            read.clone().all(|found| written.iter().any(|(tour, _)| is(found, tour))),
            "{shown:?}\n{text}"
        );
        let has_faults = read.count() < found.len();
        let is_exact = found.len() == written.len()
            && found.iter().zip(&written).all(|(found, (tour, _))| is(found, tour));
        assert!(is_exact || has_faults, "{shown:?}\n{text}");
        is_exact
    };
    let item = (any::<usize>(), any::<usize>(), proptest::bool::weighted(0.2), any::<usize>());
    let texts = draws(proptest::collection::vec(item, 2..5), 1500);
    let exact = texts.par_iter().filter(is_exact).count();
    assert!(exact > 1000, "only {exact} were read with no needless fault");
}

/// The text with a digit near its middle changed.
fn spoilt(text: &str) -> String {
    let digits: Vec<usize> = text.match_indices(['1', '2']).map(|(at, _)| at).collect();
    let at = digits[digits.len() / 2];
    format!("{}3{}", &text[..at], &text[at + 1..])
}

#[test]
fn what_solvers_print_is_read() {
    for (family, tour) in SAMPLES
        .iter()
        .step_by(3)
        .filter(|(family, _)| family.piece().is_knight() && family.board().is_rectangle())
    {
        let (size, kind) = (tour.size(), tour.kind());
        let number = |cell: Cell| size.reading_order().position(|other| other == cell).unwrap();
        let pair = |cell: Cell| format!("{},{}", size.ranks() - cell.rank(), cell.file() + 1);
        let mut shuffled: Vec<[Cell; 2]> = tour.moves().collect();
        shuffled.sort_by_key(|cells| (number(cells[0]) * 7919 % 101, cells[1]));
        let next = |cell: Cell| tour.neighbours(cell)[1].map(number);
        let mut texts = vec![
            (
                Notation::Successors,
                join(size.reading_order().map(|cell| next(cell).map_or(-1, |next| next as i32)), ", "),
            ),
            (
                Notation::Successors,
                join(size.reading_order().map(|cell| next(cell).unwrap_or(number(cell)) + 1), " "),
            ),
            (Notation::Moves, join(shuffled.iter().map(|[a, b]| format!("{a}-{b}")), ", ")),
            (
                Notation::Moves,
                join(shuffled.iter().map(|&[a, b]| format!("move({},{}).", pair(a), pair(b))), "\n"),
            ),
            (
                Notation::Moves,
                join(shuffled.iter().map(|&[a, b]| format!("{} {}", number(a), number(b))), "\n"),
            ),
        ];
        let nodes = join(tour.cells().iter().map(|&cell| number(cell) + 1), "\n");
        let tsplib = format!(
            "NAME : k.tour\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n{nodes}\n-1\nEOF\n",
            size.area()
        );
        texts.extend((kind != Kind::Pseudo).then_some((Notation::CellNumbers, tsplib)));
        for (notation, text) in texts {
            let found = Reader::new(expecting(family)).read_all(&text);
            let [Found { reading: Ok(read), .. }] = &found[..] else { panic!("{text}\n{found:?}") };
            assert_eq!(
                (read.notation, moves(&circuits(&read.tour), kind)),
                (notation, moves(&circuits(tour), kind)),
                "{text}"
            );
        }
    }
}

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
