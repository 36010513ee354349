//! Every way to write a tour reads back as that tour, alone or among others.

use proptest::prelude::*;
use rayon::prelude::*;
use tourcat::board::{Board, Cell};
use tourcat::classify::Classifier;
use tourcat::notation::{Expectation, Found, Misreading, Notation, Reader, numbered_board};
use tourcat::{Family, Kind, Tour};

use crate::reference::{circuits, moves};
use crate::support::{SAMPLES, draws, sample_tours, seeded};

pub fn join(items: impl IntoIterator<Item: ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// The tour's ranks from the top, each entry written by `entry` from its place.
pub fn ranks(tour: &Tour, entry: impl Fn(usize) -> String) -> Vec<Vec<String>> {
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

pub fn expecting(family: &Family) -> Expectation {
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
