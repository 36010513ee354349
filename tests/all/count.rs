use num_bigint::BigUint;
use rayon::prelude::*;
use tourcat::board::Wrap;
use tourcat::classify::Nets;
use tourcat::count::{By, CountError, Counter, Method};
use tourcat::published::{self, Quantity};
use tourcat::{Family, Kind, Search};

use crate::families::{self, Case};
use crate::support::{Desk, family};

fn by(method: Method) -> Counter<'static> {
    Counter { method: Some(method), distinct: true, memory: 1 << 31, ..Counter::default() }
}

fn methods_agree(family: &Family) {
    assert_eq!(by(Method::Sweep).count(family), by(Method::Search).count(family), "{family}");
    if Nets::of(family).is_some() && family.symmetric().is_none() {
        for census in [By::Slants, By::Angles] {
            assert_eq!(
                by(Method::Sweep).census(family, census),
                by(Method::Search).census(family, census),
                "{family}"
            );
        }
    }
}

#[test]
fn the_sweep_matches_the_searches() {
    let is_swept = |Case { family, diagrams }: &&Case| {
        let swept = by(Method::Sweep).count(family);
        let has_few_positions = family.board().wrap() == Wrap::Flat && !family.is_pinned();
        if swept == Err(CountError::SweepCannotRequire) && family.symmetric().is_some() && !has_few_positions
        {
            return false;
        }
        assert_eq!(swept.map(|count| count.diagrams), Ok(diagrams.len().into()), "{family}");
        methods_agree(family);
        family.symmetric().is_some() && !diagrams.is_empty()
    };
    assert!(families::all().filter(is_swept).count() > 500);
}

#[test]
fn they_match_on_larger_boards_too() {
    for fields in [
        "board=6x6",
        "board=6x6 kind=pseudo",
        "board=6x6 holes=c3,c4",
        "board=4x8 kind=open",
        "board=6x6 kind=open from_cell=a1 to_cell=f1",
        "board=7x5 kind=open to_cell=c4",
        "board=7x7 holes=a1,d4,g7",
        "board=5x5 holes=c3 piece=king",
        "board=4x4 kind=open piece=king",
        "board=6x6 kind=open piece=wazir",
        "board=7x4 wrap=cylinder piece=wazir",
        "board=3x12 wrap=cylinder",
        "board=4x4 wrap=torus kind=open",
        "board=3x8 wrap=cylinder piece=wazir+dabbaba holes=a1,c1,e1,g1",
        "board=4x8 wrap=cylinder piece=wazir",
        "board=6x7 symmetric=any",
        "board=3x14 symmetric=half-turn",
        "board=6x8 piece=wazir symmetric=mirror",
        "board=5x7 kind=open symmetric=any",
    ] {
        methods_agree(&family(fields));
    }
}

#[test]
fn the_quick_published_figures_are_reproduced() {
    let mut reproduced = 0;
    for figure in published::figures().filter(|figure| figure.condition.is_none()) {
        let (family, size) = (&figure.family, figure.family.board().size());
        let width = usize::from(size.ranks().min(size.files()) * family.piece().reach())
            + 2 * usize::from(family.kind() == Kind::Open);
        let quick = match family.symmetric().is_some() || family.pattern().is_some() {
            true => Search::new(family).unwrap().estimate().nodes < 3e6,
            false => width <= 10 || (width <= 12 && size.area() <= 60),
        };
        if quick {
            let count = Counter { distinct: figure.quantity == Quantity::Distinct, ..Counter::default() }
                .count(family)
                .unwrap();
            let ours = match figure.quantity {
                Quantity::Diagrams => Some(count.diagrams),
                Quantity::Distinct => count.distinct,
                Quantity::Directed => count.directed,
            };
            assert_eq!(ours, Some(figure.value), "{} of the {family}", figure.quantity);
            reproduced += 1;
        }
    }
    assert!(reproduced > 130, "only {reproduced}");
}

#[test]
fn a_sequence_equals_its_boards_counted_alone() {
    for options in ["", " kind=open", " kind=pseudo", " wrap=cylinder piece=wazir"] {
        let families: Vec<Family> =
            (1..=14).map(|files| family(&format!("board=3x{files}{options}"))).collect();
        let alone: Vec<_> = families.iter().map(|family| by(Method::Sweep).count(family).unwrap()).collect();
        assert_eq!(by(Method::Sweep).count_all(&families).unwrap(), alone);
    }
}

/// The wazir's closed tours of 3xn number 2^(n/2 - 1), so every carry between digits is tested.
#[test]
fn counts_are_exact_at_any_size() {
    assert_eq!(
        Counter::default().count(&family("board=3x1000 piece=wazir")).unwrap().diagrams,
        BigUint::from(1u8) << 499
    );
    let desk = Desk::new();
    let bfile = desk.ok("count --board 3x1..100 --format bfile");
    assert!(bfile.starts_with("1 0\n2 0\n") && bfile.contains("\n42 107141489725900544\n"));
    let last = bfile.lines().last().unwrap().strip_prefix("100 ").unwrap();
    assert_eq!(last.len(), 46);
    assert!(desk.ok("count --board 3x100 --format json").contains(&format!(r#""diagrams":"{last}""#)));
    assert_eq!(desk.column("count --board 100x3", "diagrams"), [last]);
}

/// The search cannot take these, but no tour has more than a half turn, so Burnside's lemma ties them together.
#[test]
fn symmetric_tours_are_counted_on_long_boards() {
    let counter = Counter { distinct: true, ..Counter::default() };
    let [all, symmetric] = ["board=3x100", "board=3x100 symmetric=half-turn"]
        .map(|fields| counter.count(&family(fields)).unwrap());
    assert_eq!(symmetric.distinct.unwrap() * 2u8, symmetric.diagrams);
    assert_eq!(all.distinct.unwrap() * 4u8, all.diagrams + symmetric.diagrams);
}

#[test]
fn censuses_equal_the_catalogue() {
    let desk = Desk::built();
    for property in ["slants", "angles"] {
        let stored =
            desk.rows(&format!("query 'SELECT {property}, sum(diagrams) FROM tours GROUP BY 1 ORDER BY 1'"));
        assert_eq!(desk.rows(&format!("count --by {property} --method sweep")), stored);
    }
    desk.ok("build --board 5x5 --kind open --db open.sqlite");
    let ends = "SELECT image, count(*) FROM tours JOIN diagrams USING (number) JOIN cell_images USING (transform) \
                WHERE cell IN (start_cell, end_cell) GROUP BY 1 ORDER BY substr(image, 2), image";
    let mut counted = desk.rows("count --board 5x5 --kind open --by start --method sweep");
    counted.retain(|row| !row.ends_with(",0"));
    assert_eq!(counted, desk.rows(&format!("query '{ends}' --db open.sqlite")));
    assert_eq!(counted[0], "a1,304");
}

#[test]
fn a_small_memory_gives_the_same_count() {
    let desk = Desk::new();
    let command = "count --board 7x8 --method sweep --memory 12M --scratch .";
    assert_ne!(desk.column(&format!("{command} --estimate"), "disk_bytes"), ["0"]);
    assert_eq!(desk.column(command, "diagrams"), ["34524432316"]);
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn either_direction_gives_the_same_count() {
    let desk = Desk::new();
    for options in ["6x7", "5x6 --kind open", "6x6 --holes a1,b1 --by slants", "5x8 --distinct"] {
        let [ranks, files] =
            ["ranks", "files"].map(|way| desk.rows(&format!("count --board {options} --sweep {way}")));
        assert!(ranks == files && ranks == desk.rows(&format!("count --board {options} --method search")));
    }
    desk.fails("count --board 5x100 --sweep ranks", 1, "too wide");
}

#[test]
fn a_long_leaper_is_swept_in_an_order_of_its_own() {
    let (desk, command) = (Desk::new(), "count --board 9x10 --piece giraffe --method");
    desk.fails(&format!("{command} sweep --sweep files"), 1, "too wide");
    assert_eq!(desk.rows(&format!("{command} sweep")), ["9x10,8,16"]);
    assert_eq!(desk.rows(&format!("{command} search")), ["9x10,8,16"]);
}

#[test]
fn ranges_make_tables() {
    let desk = Desk::new();
    assert_eq!(desk.rows("count --board 5..6x5..6"), ["5x5,0,0", "5x6,8,16", "6x5,8,16", "6x6,9862,19724"]);
    assert_eq!(desk.ok("count --squares 4..6 --kind open --format bfile"), "4 0\n5 864\n6 3318960\n");
    desk.fails("count --board 5..6x5..6 --format bfile", 2, "one range");
}

#[test]
fn an_estimate_counts_nothing() {
    let desk = Desk::new();
    assert!(
        desk.ok("count --board 9x10 --estimate --format csv")
            .starts_with("method,seconds,memory_bytes,disk_bytes\nsweep,")
    );
    assert_eq!(desk.column("count --board 3x6 --wrap torus --estimate", "method"), ["sweep"]);
    assert!(desk.run("count --board 12x12 --estimate").err.contains("beyond reach"));
    desk.ok("count --board 9x10 --estimate --ledger book");
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn what_is_beyond_reach_is_refused() {
    let desk = Desk::new();
    desk.fails("count --board 12x12", 1, "beyond reach");
    desk.fails("count --board 100x100", 1, "beyond reach");
    desk.fails("count --board 6x20 --memory 5M", 1, "--memory");
    desk.fails("count --board 10x12 --by slants", 1, "a census by slants");
    desk.fails("count --board 8x8 --scratch nowhere", 1, "nowhere");
    assert_eq!(desk.rows("count --board 6x7 --memory 1M"), desk.rows("count --board 6x7"));
    desk.fails("count --board 5x5 --by slants", 2, "even");
}

#[test]
fn every_limit_on_memory_is_heeded() {
    let desk = Desk::built();
    let refuses = |limit: &str, command: &str, words: &str| {
        let run = desk.script(&format!("{limit} tourcat --threads 2 {command}"));
        assert!(
            run.code == 1 && run.err.contains(words),
            "{limit} {command}: exit {}\n{}",
            run.code,
            run.err
        );
    };
    refuses("ulimit -v 500000;", "count --board 1000x1000 --wrap torus --memory 100M", "too wide");
    refuses("ulimit -v 500000;", "count --board 1000x1000 --wrap torus --symmetric mirror", "too wide");
    for limit in [
        "ulimit -v 500000;",
        "ulimit -d 150000;",
        "SLURM_MEM_PER_NODE=150",
        "SLURM_MEM_PER_CPU=75 SLURM_CPUS_ON_NODE=2",
    ] {
        refuses(limit, "solve --board 3000x3000", "of memory");
        refuses(limit, "draw --limit 1245 --form both -o all.png", "of memory");
        let estimate =
            desk.script(&format!("{limit} tourcat --threads 2 count --board 8x10 --estimate --format csv"));
        let memory: f64 = estimate.out.rsplit(',').nth(1).unwrap().parse().unwrap();
        assert!(memory < 3.5e8, "{limit} {}", estimate.out);
    }
}
