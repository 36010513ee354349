//! Nothing is lost, whatever happens to the command or to its files.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Desk;

#[test]
fn other_files_are_refused_and_left_alone() {
    let desk = Desk::built();
    let catalogue = desk.bytes("tours.sqlite");
    desk.write("text", "my thesis ".repeat(200));
    desk.write("byte", "x");
    desk.write("cut", &catalogue[..catalogue.len() / 2]);
    desk.write("newer", &catalogue);
    rusqlite::Connection::open(desk.path("newer"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    rusqlite::Connection::open(desk.path("foreign"))
        .unwrap()
        .execute_batch("CREATE TABLE tours (x)")
        .unwrap();
    let not_ours = "is not a tourcat catalogue";
    for (name, words) in [
        ("text", not_ours),
        ("byte", not_ours),
        ("foreign", not_ours),
        ("newer", "has format 99"),
        ("cut", "is damaged"),
    ] {
        let before = desk.bytes(name);
        for command in ["build", "list", "verify"] {
            desk.fails(&format!("{command} --db {name}"), 1, &format!("{name} {words}"));
        }
        assert!(desk.bytes(name) == before, "{name}");
    }
    desk.fails("build --board 5x6", 1, "tours.sqlite holds the closed knight tours of 6x6");
    assert!(desk.bytes("tours.sqlite") == catalogue);
}

#[test]
fn a_missing_catalogue_is_not_created() {
    let desk = Desk::new();
    for command in [
        "list",
        "query 'SELECT 1'",
        "show 1",
        "verify",
        "report -o r.md",
        "export -o csv",
        "site -o site",
        "draw 1 -o a.svg",
    ] {
        desk.fails(command, 1, "`tourcat build`");
    }
    desk.fails("build --db nowhere/tours.sqlite", 1, "folder does not exist");
    assert!(desk.files().is_empty());
}

#[test]
fn awkward_paths_are_plain_files() {
    let desk = Desk::new();
    for name in ["tournée du cavalier.sqlite", ":memory:", "file:a?mode=memory"] {
        desk.ok(&format!("build --board 3x10 --db '{name}'"));
        assert!(desk.path(name).exists());
    }
    assert_eq!(
        desk.script("ln -s :memory: link; TOURCAT_DB=link tourcat build --board 3x10; test -L link").code,
        0
    );
}

#[test]
fn output_never_replaces_a_catalogue_a_link_or_a_stream() {
    let desk = Desk::built();
    let before = desk.bytes("tours.sqlite");
    desk.script(
        "ln -s tours.sqlite soft; ln tours.sqlite hard; echo old > real; chmod 662 real; ln -s real link",
    );
    // Only root, or a member of several groups, can change it.
    let _ = std::os::unix::fs::chown(desk.path("real"), None, Some(4));
    let group = desk.path("real").metadata().unwrap().gid();
    for target in ["tours.sqlite", "./soft", "hard"] {
        desk.fails(&format!("list -o {target}"), 1, "is a catalogue");
        desk.fails(&format!("enumerate -o {target}"), 1, "is a catalogue");
    }
    assert!(desk.bytes("tours.sqlite") == before);

    desk.fails("query 'SELECT absent' -o link", 1, "no such column");
    assert_eq!(desk.read("real"), "old\n");
    desk.ok("query 'SELECT 1 AS n' --format csv -o link");
    assert!(desk.path("link").is_symlink() && desk.read("real") == "n\n1\n");
    let replaced = desk.path("real").metadata().unwrap();
    assert_eq!((replaced.mode() & 0o777, replaced.gid()), (0o662, group));

    assert_eq!(
        desk.script(
            "mkfifo pipe; cat pipe & tourcat query 'SELECT 2 AS n' --format csv -o pipe; wait; test -p pipe"
        )
        .out,
        "n\n2\n"
    );
    assert_eq!(
        desk.script("tourcat query 'SELECT 3 AS n' --format csv -o /dev/stdout >> real; cat real").out,
        "n\n1\nn\n3\n"
    );
    assert!(!desk.files().iter().any(|name| name.starts_with('.')), "{:?}", desk.files());
}

#[test]
fn output_never_replaces_an_input_or_a_file_that_is_not_ours() {
    let desk = Desk::built();
    desk.script(
        "tourcat solve -o tour; ln -s tour link; echo 'SELECT 1' > q.sql; printf '...\\n.#.\\n...' > map",
    );
    for command in [
        "identify tour -o tour",
        "draw link -o tour",
        "identify -o tour < tour",
        "query q.sql -o q.sql",
        "count --shape map -o map",
    ] {
        desk.fails(command, 1, "it is an input");
    }
    desk.ok("identify tour");

    for (command, name) in [
        ("site -o out", "index.html"),
        ("site -o out", "data.js"),
        ("export -o out", "tours.csv"),
        ("export -o out", "by_slants.csv"),
        ("export -o out", "datapackage.json"),
        ("report -o out/REPORT.md", "docs/figures/nets.svg"),
    ] {
        desk.script(&format!("rm -rf out; mkdir -p out/docs/figures; echo mine > out/{name}"));
        desk.fails(command, 1, "not one that tourcat wrote");
        assert_eq!(desk.script("cat $(find out -type f)").out, "mine\n", "{command}");
    }
    desk.script("rm -r out");
    for family in ["--board 5x6", "--board 5x5 --kind open", "--board 6x6 --symmetric any"] {
        let run = desk.script(&format!("rm -f db; tourcat build {family} --db db; tourcat export -o out --db db; tourcat site -o out --db db"));
        assert_eq!(run.code, 0, "{}", run.err);
    }
    desk.ok("export -o out");
    desk.script("echo 'a row of mine' >> out/tours.csv");
    desk.fails("export -o out", 1, "not one that tourcat wrote");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_failed_write_is_not() {
    let desk = Desk::built();
    for command in [
        "enumerate --board 8x8",
        "query 'SELECT * FROM diagram_moves' --format csv",
        "query 'SELECT * FROM moves' --format json",
        "list",
    ] {
        let run = desk.script(&format!("tourcat {command} | head -n 1 > /dev/null"));
        assert_eq!((run.code, run.err.as_str()), (0, ""), "{command}");
    }
    for command in [
        "list > /dev/full",
        "show 1 -o /dev/full",
        "enumerate --limit 1 > /dev/full",
        "count --format csv > /dev/full",
        "solve > /dev/full",
    ] {
        desk.fails(command, 1, "No space left");
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_full_disk_loses_nothing() {
    let desk = Desk::built();
    desk.ok("export -o csv");
    desk.edit("DELETE FROM tours WHERE number > 5; VACUUM");
    let (catalogue, export) = (desk.bytes("tours.sqlite"), desk.bytes("csv/tours.csv"));
    let limited = |kilobytes: usize, command: &str| {
        desk.script(&format!("trap '' XFSZ; ulimit -f {kilobytes}; tourcat {command}"))
    };
    let run = limited(catalogue.len() / 1024, "build");
    assert!(run.code == 1 && run.err.contains("room"), "{}", run.err);
    assert_eq!(limited(2, "export -o csv").code, 1);
    assert_eq!(desk.rows("query 'SELECT count(*) FROM tours'"), ["5"]);
    assert!(desk.bytes("tours.sqlite") == catalogue && desk.bytes("csv/tours.csv") == export);
}

#[test]
fn a_build_that_is_stopped_while_writing_changes_nothing() {
    let desk = Desk::new();
    desk.ok("build --board 6x7");
    desk.edit("CREATE TABLE notes AS SELECT 'mine'; UPDATE tours SET crossings = 0");
    for signal in [Signal::KILL, Signal::INT, Signal::TERM] {
        let mut build = desk
            .shell("exec env --default-signal tourcat build --board 6x7")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // By the time the journal is this long, changed pages have reached the catalogue itself.
        while desk.path("tours.sqlite-journal").metadata().map_or(0, |journal| journal.len()) < 8 << 20 {
            assert!(build.try_wait().unwrap().is_none(), "the build ended before it could be stopped");
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&build), signal).unwrap();
        assert_eq!(build.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(desk.path("tours.sqlite-journal").exists(), signal == Signal::KILL);
        assert_eq!(
            desk.rows("query 'SELECT count(*), max(crossings), (SELECT * FROM notes) FROM tours'"),
            ["267183,0,mine"]
        );
    }
}

#[test]
fn builds_at_once_do_no_harm() {
    let desk = Desk::new();
    let builds: Vec<_> =
        (0..4).map(|_| desk.shell("tourcat build").stdout(Stdio::null()).spawn().unwrap()).collect();
    assert!(builds.into_iter().all(|mut build| build.wait().unwrap().success()));
    desk.ok("verify");

    let rivals = ["5x8", "3x14"].map(|board| {
        desk.shell(&format!("tourcat build --board {board} --db one 2>&1"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    });
    assert_eq!(rivals.map(|mut build| build.wait().unwrap().success()).iter().filter(|&&won| won).count(), 1);
    desk.ok("verify --db one");
}

#[test]
fn a_connection_that_is_held_open_sees_the_rebuild() {
    let desk = Desk::built();
    let held = rusqlite::Connection::open(desk.path("tours.sqlite")).unwrap();
    held.execute_batch(
        "PRAGMA journal_mode = WAL; DELETE FROM tours WHERE number = 1; CREATE TABLE notes (x)",
    )
    .unwrap();
    desk.ok("build");
    held.execute_batch("INSERT INTO notes SELECT count(*) FROM tours").unwrap();
    assert_eq!(desk.rows("query 'SELECT * FROM notes'"), ["1245"]);
}

#[test]
fn a_signal_ends_an_endless_query_and_leaves_no_file() {
    let desk = Desk::built();
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    let start =
        |script: String| desk.shell(&script).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut query =
            start(format!("exec env --default-signal tourcat query '{endless} WHERE i = 0' -o out"));
        while desk.files().len() == 1 {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&query), signal).unwrap();
        assert_eq!(query.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(desk.files(), ["tours.sqlite"]);
    }

    // Under nohup, it outlives the terminal.
    let mut query = start(format!("exec nohup tourcat query '{endless}'"));
    for signal in [Signal::HUP, Signal::TERM] {
        query.stdout.as_mut().unwrap().read_exact(&mut vec![0; 1 << 20]).unwrap();
        kill_process(Pid::from_child(&query), signal).unwrap();
    }
    assert_eq!(query.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}
