//! Long counts that are recorded, resumed, shared out and checked.

use std::collections::BTreeMap;

use tourcat::count::{By, Counter, Ledger, LedgerError, Standing};

use crate::families::{self, Case};
use crate::support::{Desk, family, repository};

const COUNT: &str = "count --board 6x8 --ledger book";
const TOTAL: &str = "6x8,55488142,110976284";

/// A desk with the whole ledger of closed 6x8, and the text of its rows.
fn finished() -> (Desk, String) {
    let desk = Desk::new();
    assert_eq!(desk.rows(COUNT), [TOTAL]);
    let rows = desk.read("book/parts.csv");
    assert!(rows.lines().count() > 6, "{rows}");
    (desk, rows)
}

/// A ledger's question, by field.
fn question(text: &str) -> Vec<(String, String)> {
    csv::Reader::from_reader(text.as_bytes()).into_deserialize().map(Result::unwrap).collect()
}

/// A row with its check, as `docs/ledgers.md` defines it.
fn checked(desk: &Desk, row: &str) -> String {
    let fields = question(&desk.read("book/question.csv")).into_iter();
    let text: String = fields.map(|(name, value)| format!("{name}={value}\n")).chain([row.into()]).collect();
    format!("{row},{}\n", &blake3::hash(text.as_bytes()).to_hex()[..16])
}

#[test]
fn shards_of_random_families_add_up_to_the_plain_search() {
    let has_tours = |Case { family, diagrams }: &&Case| {
        let folder = tempfile::tempdir().unwrap();
        let ledger = match Ledger::open(folder.path(), family, None, Counter::default()) {
            Err(LedgerError::NotOneSweep(_)) if family.board().cell_count() == 1 => return false,
            ledger => ledger.unwrap(),
        };
        ["2/3", "0/3", "1/3"].iter().for_each(|shard| ledger.work(Some(shard.parse().unwrap())).unwrap());
        let Standing::Whole(total) = ledger.standing().unwrap() else { panic!("{family} is unfinished") };
        assert_eq!(total.diagrams, diagrams.len().into(), "{family}");
        assert!(ledger.recheck(4).unwrap() > 0);
        !diagrams.is_empty()
    };
    assert!(families::PLAIN.iter().step_by(8).filter(has_tours).count() > 50);
}

#[test]
fn a_count_resumes_from_any_point_with_any_memory_and_threads() {
    let (desk, rows) = finished();
    for len in [0, 10, rows.len() / 3, rows.len() / 2, rows.len() - 5, rows.len() - 1, rows.len()] {
        desk.write("book/parts.csv", &rows[..len]);
        assert_eq!(desk.rows(&format!("{COUNT} --threads 1 --memory 9M")), [TOTAL]);
        let kept = &rows[..rows[..len].rfind('\n').unwrap_or(0)];
        assert!(desk.read("book/parts.csv").starts_with(kept));
    }
    assert_eq!(desk.read("book/parts.csv"), rows);
    desk.write("book/parts.csv", rows.replace('\n', "\r\n"));
    assert_eq!(desk.rows(COUNT), [TOTAL]);
}

#[test]
fn shards_print_no_total_and_may_run_together() {
    let desk = Desk::new();
    let first = desk.run(&format!("{COUNT} --shard 0/5"));
    assert!(first.code == 0 && first.out.is_empty() && first.err.contains("parts are left"), "{}", first.err);
    let shards = format!("printf '%s\\n' 1/5 2/5 3/5 4/5 4/5 1/2 | xargs -P 6 -n 1 tourcat {COUNT} --shard");
    assert_eq!(desk.script(&shards).code, 0);
    assert!(desk.run(&format!("{COUNT} --shard 3/5")).err.starts_with("0 parts are left"));
    assert_eq!(desk.rows(COUNT), [TOTAL]);
    assert!(!desk.path("book/parts.csv").exists());
}

#[test]
fn a_ledger_that_cannot_be_right_is_refused_by_name() {
    let (desk, rows) = finished();
    desk.fails("count --board 6x7 --ledger book", 1, "its board is 6x8");
    desk.fails(&format!("{COUNT} --kind open"), 1, "its kind is closed");
    desk.fails(&format!("{COUNT} --sweep ranks"), 1, "its sweep is files");
    desk.fails(&format!("{COUNT} --by slants"), 1, "its by is none");
    desk.fails(&format!("{COUNT} --distinct"), 2, "--distinct");
    desk.fails("count --board 6x6..8 --ledger book", 2, "without a range");

    let line = rows.lines().nth(2).unwrap();
    let [first, last, diagrams, _, check] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
    assert_eq!(checked(&desk, &format!("{first},{last},{diagrams},")).trim(), line);
    let wrong = format!("{first},{last},1{diagrams},");
    desk.write("book/parts.csv", rows.replace(line, &format!("{wrong},{check}")));
    desk.fails(COUNT, 1, "parts.csv, line 3 has been altered");
    desk.write("book/parts.csv", rows.clone() + &checked(&desk, &wrong));
    desk.fails(COUNT, 1, "conflicts");

    // Only counting again can tell a wrong row whose check is right.
    desk.write("book/parts.csv", rows.replace(line, checked(&desk, &wrong).trim()));
    desk.fails(&format!("{COUNT} --recheck 100000"), 1, "line 3");
    desk.write("book/parts.csv", &rows);
    assert_eq!(desk.rows(&format!("{COUNT} --recheck 100000")), [TOTAL]);
}

#[test]
fn nothing_in_a_ledgers_folder_is_lost_or_wrongly_blamed() {
    let (desk, rows) = finished();
    for name in ["book/parts.csv", "book/../book/question.csv", "book/parts-new.csv"] {
        desk.fails(&format!("{COUNT} -o {name}"), 2, "another folder");
    }
    desk.write("book/notes.csv", "mine");
    desk.write("book/parts.csv", rows.clone() + ",,,,\n");
    assert_eq!(desk.rows(COUNT), [TOTAL]);

    std::fs::remove_file(desk.path("book/question.csv")).unwrap();
    desk.fails("count --board 6x7 --ledger book", 1, "no question.csv");
    desk.write("book/parts.csv", "my notes");
    desk.fails(COUNT, 1, "no question.csv");
    assert_eq!(desk.read("book/parts.csv"), "my notes");

    desk.ok("count --holes a1,b1 --ledger holes --shard 0/2");
    desk.fails("count --ledger holes", 1, "its holes is");
    desk.fails("count --holes a1,b1 --ledger holes --recheck 1 -o total.txt", 1, "no total");
}

#[test]
fn a_ledger_takes_a_census_a_direction_or_a_graph() {
    let desk = Desk::new();
    for by in [By::Slants, By::Angles] {
        assert_eq!(
            desk.rows(&format!("count --by {by} --ledger {by}")),
            desk.rows(&format!("count --by {by}"))
        );
    }
    desk.ok("count --board 5x6 --sweep ranks --ledger across --shard 0/2");
    assert_eq!(desk.rows("count --board 5x6 --ledger across"), ["5x6,8,16"]);
    let edges = (0..16).flat_map(|a| (0..4).map(move |bit| format!("{a} {}\n", a ^ 1 << bit)));
    desk.write("cube.txt", edges.collect::<String>());
    desk.ok("count --graph cube.txt --ledger cube --shard 1/2");
    assert_eq!(desk.rows("count --graph cube.txt --ledger cube"), ["1344,2688"]);
}

/// Each row is recomputed from listed tours, by the definition of a part in `docs/ledgers.md`.
#[test]
fn the_parts_are_as_documented() {
    let desk = Desk::new();
    for (options, book) in [("", "closed"), ("--board 5x5 --kind open", "open")] {
        desk.ok(&format!("count {options} --ledger {book}"));
        let fields = BTreeMap::from_iter(question(&desk.read(&format!("{book}/question.csv"))));
        let near = Vec::from_iter(fields["near_moves"].split(' '));
        let part = |tour: &str| {
            let mut cells = Vec::from_iter(tour.split(' ').chain((book == "open").then_some("end")));
            cells.push(cells[0]);
            let moves = || cells.array_windows().flat_map(|[a, b]| [[a, b], [b, a]]);
            let digit =
                |cell| moves().filter(|&[&a, b]| a == cell && near.contains(&&*format!("{a}-{b}"))).count();
            fields["cut"].split(' ').fold(0, |part, cell| 3 * part + digit(cell))
        };
        let parts = Vec::from_iter(desk.ok(&format!("enumerate --diagrams {options}")).lines().map(part));
        let mut rows_with_tours = 0;
        for row in desk.read(&format!("{book}/parts.csv")).lines().skip(1) {
            let numbers = Vec::from_iter(row.split(',').take(3).map(|field| field.parse::<usize>().unwrap()));
            assert_eq!(
                parts.iter().filter(|part| (numbers[0]..=numbers[1]).contains(part)).count(),
                numbers[2]
            );
            rows_with_tours += usize::from(numbers[2] > 0);
        }
        assert!(rows_with_tours >= 5);
    }
}

/// These were begun by one shard, in format 1, and every later release must finish them.
#[test]
fn stored_ledgers_can_be_resumed() {
    for (name, fields) in [("closed-6x8", "board=6x8"), ("open-5x7", "board=5x7 kind=open")] {
        let (desk, family) = (Desk::new(), family(fields));
        for file in ["question.csv", "parts-0-of-2.csv"] {
            std::fs::copy(repository(&format!("tests/fixtures/ledgers/{name}/{file}")), desk.path(file))
                .unwrap();
        }
        let ledger = Ledger::open(&desk.path(""), &family, None, Counter::default()).unwrap();
        std::assert_matches!(ledger.standing().unwrap(), Standing::Unfinished { left, of } if left < of);
        ledger.work(None).unwrap();
        let expected = Counter::default().count(&family).unwrap().diagrams;
        std::assert_matches!(ledger.standing().unwrap(), Standing::Whole(total) if total.diagrams == expected);
    }
}
