//! Every option is given zero, a huge value and nonsense.

use rayon::prelude::*;

use crate::support::{Desk, commands};

const VALUES: [&str; 8] =
    ["0", "-1", "18446744073709551615", "0x0", "99999x99999", "zz99999,\u{e9}\u{1}", "0/0", ""];

/// Each as it is written before its value. Those that list their values are clap's to check.
fn options_with_free_values(help: &str) -> Vec<String> {
    let lines: Vec<&str> = help.lines().map(str::trim).collect();
    let opens = |line: &str| {
        line.starts_with('-') || line.starts_with(['<', '[']) && line[1..].starts_with(char::is_uppercase)
    };
    let entries = lines.chunk_by(|_, next| !opens(next)).filter(|entry| opens(entry[0]));
    let option = |entry: &[&str]| match entry[0].split("  ").next()?.split_once("--") {
        _ if entry.join(" ").contains("[possible values") => None,
        Some((_, long)) => long.split_once(" <").map(|(long, _)| format!("--{long}=")),
        None => Some("-- ".to_owned()),
    };
    entries.filter_map(option).collect()
}

#[test]
fn no_value_of_any_option_panics_or_hangs() {
    let desk = Desk::built();
    desk.ok("solve -o tour.txt");
    let usual = |command: &str| match command {
        "build" => "--db other.sqlite",
        "query" => "'SELECT 1'",
        "show" | "draw" => "1",
        "export" | "site" | "manual" => "-o folder",
        "merge" => "tours.sqlite --db merged.sqlite",
        "identify" => "tour.txt",
        "link" => "collini --count",
        "report" | "verify" => "--db small.sqlite",
        _ => "",
    };
    desk.ok("build --board 3x10 --db small.sqlite");
    let mut lines = Vec::new();
    for (name, help) in commands() {
        let usual = usual(&name);
        for option in options_with_free_values(&help) {
            let replaced = option == "-- "
                || (option == "--db=" && usual.starts_with("--db"))
                || (option == "--output=" && usual.starts_with("-o"));
            lines.extend(
                VALUES.map(|value| format!("{name} {} {option}'{value}'", if replaced { "" } else { usual })),
            );
        }
    }
    assert!(lines.iter().any(|line| line.starts_with("count") && line.contains("--threads=")));
    lines.par_iter().for_each(|line| {
        let run = desk.script(&format!("ulimit -t 60; tourcat {line} > /dev/null"));
        let explained = run.code == 0 || !run.err.is_empty() || line.starts_with("identify");
        assert!((0..=3).contains(&run.code) && explained, "tourcat {line}: exit {}\n{}", run.code, run.err);
    });
    desk.ok("verify");
}

#[test]
fn options_that_contradict_are_wrong_usage() {
    let desk = Desk::built();
    desk.ok("build --board 3x4 --wrap cylinder --piece wazir --kind pseudo --db bent");
    for (arguments, words) in [
        ("enumerate --kind closed --from a1", "--kind open"),
        ("enumerate --from a1 --to a1", "--kind closed"),
        ("enumerate --from g1", "not a cell"),
        ("enumerate --holes z9", "z9"),
        ("enumerate --pattern crosspatch --piece king", "knight"),
        ("enumerate --shard 3/3", "N-1"),
        ("count --board 3x5..1", "range"),
        ("count --format bfile", "range"),
        ("count --pattern crosspatch --board 8x8 --method sweep", "--method search"),
        ("solve --method squares-and-diamonds --board 6x6", "8x8"),
        ("draw collini -o a.gif", ".svg"),
        ("draw collini --ring", "cylinder"),
        ("link collini --count --piece camel", "say otherwise"),
        ("magic --board 4x4", "odd"),
        ("enumerate --count --diagrams", "cannot be used with"),
        ("draw 5 --from c3 --to c4", "cannot begin or end"),
        ("draw 5 --from h8", "cannot begin or end"),
        ("draw 100 --symmetric half-turn", "not one of"),
        ("draw 5 --kind open", "say otherwise"),
        ("draw --symmetry binary --board 8x8", "say otherwise"),
        ("draw 5 --notation grid", "--notation is for files"),
        ("draw collini --db tours.sqlite", "--db is for"),
        ("link --db bent --wrap flat", "say otherwise"),
        ("link --db bent --piece knight", "say otherwise"),
    ] {
        desk.fails(arguments, 2, words);
    }
}

#[test]
fn input_past_the_limit_is_refused() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("huge")).unwrap().set_len(2_000_000_000).unwrap();
    for command in ["identify huge", "enumerate --shape huge", "query -f huge"] {
        desk.fails(command, 1, "longer than the limit");
    }
}

#[test]
fn a_file_name_cannot_work_the_terminal() {
    let desk = Desk::new();
    desk.write("a\u{1b}[2Jb", "a1 b3 c2");
    for command in
        ["draw a*b", "link a*b", "identify a*b", "list --db a*b", "build --board 3x10 --db $'c\\e'"]
    {
        let run = desk.run(command);
        let said = run.out + &run.err;
        assert!(said.contains("\\u{1b}") && !said.contains('\u{1b}'), "{command}: {said}");
    }
}
