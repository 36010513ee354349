use tourcat::catalogue::{COLUMNS, definitions};

use crate::support::{Desk, repository};

#[test]
fn the_default_build_holds_the_known_figures() {
    let desk = Desk::new();
    let summary = desk.ok("build");
    assert!(
        summary.contains("1245 distinct = 5 + 17 + 1223") && summary.contains("9862 diagrams"),
        "{summary}"
    );
    for (sql, expected) in [
        ("SELECT count(*) FROM tours GROUP BY slants", "70 304 537 288 46"),
        ("SELECT count(*) FROM diagrams", "9862"),
        ("SELECT count(*) FROM moves", "44820"),
        ("SELECT count(*) FROM diagram_moves WHERE move = 'b1-c3'", "4918"),
        (
            "SELECT count(DISTINCT id), count(DISTINCT angles), min(number), max(number) FROM tours",
            "1245,693,1,1245",
        ),
        ("SELECT count(*), count(eliminated), sum(tours > 0) FROM angle_cases", "198,100,96"),
        ("SELECT tours FROM angle_cases WHERE pair = 'aa'", "70"),
    ] {
        assert_eq!(desk.rows(&format!("query \"{sql}\"")).join(" "), expected, "{sql}");
    }
}

#[test]
fn every_method_stores_the_same_content() {
    let desk = Desk::built();
    let digest = |db: &str| desk.rows(&format!("query 'SELECT digest FROM catalogue' --db {db}"));
    for method in ["angles", "slants", "search"] {
        desk.ok(&format!("build --method {method} --db {method}.sqlite --threads 3"));
        assert_eq!(digest(&format!("{method}.sqlite")), digest("tours.sqlite"));
    }
    desk.fails("build --method slants --board 5x6 --db other.sqlite", 2, "6x6");
    let rows = desk.rows("list --columns all").join("\n").replace(',', "\t") + "\n";
    let text = format!("6x6\t\tflat\tknight\tclosed\t\t\t\t\t0/1\n{rows}");
    assert_eq!(digest("tours.sqlite"), [blake3::hash(text.as_bytes()).to_string()]);
}

#[test]
fn the_migrations_match_the_declared_columns() {
    let desk = Desk::built();
    let declared: Vec<String> =
        COLUMNS.iter().map(|column| format!("{},{}", column.name, column.sql_type)).collect();
    assert_eq!(desk.rows("query \"SELECT name, type FROM pragma_table_info('tours')\""), declared);
    let mut defined: Vec<String> =
        definitions().rows.iter().map(|row| format!("{},{}", row[0], row[1])).collect();
    defined.sort();
    let all = "SELECT s.name, c.name FROM sqlite_schema AS s, pragma_table_info(s.name) AS c WHERE s.type != 'index' ORDER BY s.name || ',' || c.name";
    assert_eq!(desk.rows(&format!("query \"{all}\"")), defined);
}

#[test]
fn other_families_work_with_every_command() {
    for options in [
        "--board 5x5 --kind open",
        "--board 5x5 --from a1",
        "--board 5x5 --from a1 --to e5",
        "--kind pseudo",
        "--board 8x8 --kind pseudo --symmetric octonary",
        "--board 8x8 --pattern crosspatch",
        "--board 3x14 --symmetric half-turn",
        "--board 4x4 --wrap torus",
        "--board 5x5 --holes a1",
        "--piece wazir",
        "--board 1x1 --kind open",
    ] {
        let desk = Desk::new();
        desk.ok(&format!("build {options}"));
        for command in ["verify", "list", "show 1", "report", "export -o csv", "draw 1", "site -o site"] {
            desk.ok(command);
        }
        // The views, the export and the search all give the same diagrams.
        let mut exported: Vec<String> = desk
            .read("csv/diagrams.csv")
            .lines()
            .skip(1)
            .map(|row| row.rsplit(',').next().unwrap().to_owned())
            .collect();
        let mut listed: Vec<String> =
            desk.ok(&format!("enumerate --diagrams {options}")).lines().map(String::from).collect();
        exported.sort();
        listed.sort();
        assert_eq!(exported, listed, "{options}");
        assert_eq!(desk.rows("query 'SELECT count(*) FROM diagrams'"), [listed.len().to_string()]);
        if listed.len() < 3000 && !options.contains("1x1") {
            let sets = "SELECT count(DISTINCT moves) FROM (SELECT group_concat(move ORDER BY move) AS moves FROM diagram_moves GROUP BY number, transform)";
            assert_eq!(desk.rows(&format!("query '{sets}'")), [listed.len().to_string()], "{options}");
        }
    }
}

#[test]
fn what_does_not_apply_is_null() {
    let desk = Desk::new();
    assert!(desk.ok("build --board 5x6 --wrap cylinder --symmetric mirror").contains("No published figure"));
    assert_eq!(desk.rows("query 'SELECT count(slants), count(angles), count(start_cell), count(circuit_lengths) FROM tours'"), ["0,0,0,0"]);
    desk.fails("list --slants 4", 1, "NULL");
    desk.ok("build --kind pseudo --db pseudo.sqlite");
    let by_circuits =
        desk.rows("query 'SELECT count(*), sum(diagrams) FROM tours GROUP BY circuits' --db pseudo.sqlite");
    assert_eq!(by_circuits, ["2039,15968", "1100,8460", "227,1754", "28,180", "3,12"]);
}

#[test]
fn list_and_show_find_tours() {
    let desk = Desk::built();
    assert_eq!(desk.rows("list --symmetry BINARY --angles G/c --columns number"), ["16", "17", "18"]);
    assert_eq!(desk.rows("list --slants 4,12").len(), 116);
    assert_eq!(
        desk.rows("list --where 'slants = 12 -- most' --limit 2 --columns Number,slants"),
        ["5,12", "22,12"]
    );
    desk.fails("list --slants 5", 1, "4, 6, 8, 10, 12");
    desk.fails("list --angles q/z", 2, "angle code");
    desk.fails("list --columns slant", 2, "odd_slants");
    let five = desk.ok("show 5");
    assert!(five.contains("t043206b63c753b4ab140") && five == desk.ok("show T043206b"));
    assert!(desk.ok("show 10").contains("Euler"));
    desk.fails("show 1246", 1, "up to 1245");
}

#[test]
fn queries_only_read() {
    let desk = Desk::built();
    let before = desk.bytes("tours.sqlite");
    for sql in [
        "DELETE FROM tours",
        "CREATE TEMP TABLE t (x)",
        "ATTACH 'new.db' AS new",
        "VACUUM INTO 'new.db'",
        "PRAGMA user_version = 9",
        "COMMIT",
        "DELETE FROM tours RETURNING id",
        "CREATE TABLE temp.t AS SELECT 1",
        "CREATE TEMP VIEW v AS SELECT 1",
        "PRAGMA journal_mode = WAL",
        "PRAGMA writable_schema = 1",
    ] {
        desk.fails(&format!("query \"{sql}\""), 1, "only read");
    }
    desk.fails("query 'SELECT 1; SELECT 2'", 1, "one SQL statement");
    desk.fails("query 'SELECT \"slant\" FROM tours'", 1, "symmetry_order, symmetry_type");
    desk.fails("query 'SELECT * FROM tour'", 1, "diagram_moves");
    assert!(desk.bytes("tours.sqlite") == before && desk.files() == ["tours.sqlite"]);
    for pragma in [
        "journal_mode",
        "encoding",
        "freelist_count",
        "database_list",
        "index_xinfo(tours_by_id)",
        "compile_options",
    ] {
        assert!(!desk.rows(&format!("query 'PRAGMA {pragma}'")).is_empty(), "{pragma}");
    }
    desk.write("q.sql", "\u{feff}-- a comment\r\nSELECT 7;\r\n");
    for arguments in ["query -f q.sql", "query q.sql", "query < q.sql"] {
        assert_eq!(desk.rows(arguments), ["7"]);
    }
}

#[test]
fn text_stays_text_in_every_format() {
    let desk = Desk::built();
    desk.write(
        "q.sql",
        r"SELECT '=1+1' AS a, -2 AS b, '[x|*y*] <b> 5% \z' AS a, 9007199254740993 AS big, NULL AS n",
    );
    assert_eq!(desk.rows("query q.sql"), [r"'=1+1,-2,[x|*y*] <b> 5% \z,9007199254740993,"]);
    assert!(desk.ok("query q.sql --format markdown").contains(r"\[x\|\*y\*\] \<b\> 5% \\z"));
    assert!(
        desk.ok("query q.sql --format latex")
            .contains(r"{[}x\textbar{}{*}y{*}] \textless{}b\textgreater{} 5\% \textbackslash{}z")
    );
    let json: serde_json::Value = serde_json::from_str(&desk.ok("query q.sql --format json")).unwrap();
    assert_eq!(
        json,
        serde_json::json!([{ "a": "=1+1", "b": -2, "a:1": r"[x|*y*] <b> 5% \z", "big": "9007199254740993", "n": null }])
    );
}

#[test]
fn an_export_is_the_same_every_time_and_describes_itself() {
    let (desk, other) = (Desk::built(), Desk::new());
    other.ok("build --method slants");
    desk.ok("export -o csv");
    other.ok("export -o csv --threads 1");
    assert_eq!(desk.read("csv/datapackage.json"), other.read("csv/datapackage.json"));
    let package: serde_json::Value = serde_json::from_str(&desk.read("csv/datapackage.json")).unwrap();
    for resource in package["resources"].as_array().unwrap() {
        let text = desk.read(&format!("csv/{}", resource["path"].as_str().unwrap()));
        assert_eq!(resource["hash"], format!("blake3:{}", blake3::hash(text.as_bytes())));
        let fields = resource["schema"]["fields"].as_array().unwrap();
        assert!(
            text.lines()
                .next()
                .unwrap()
                .split(',')
                .eq(fields.iter().map(|field| field["name"].as_str().unwrap()))
        );
        assert!(fields.iter().all(|field| field["description"].is_string()));
    }
    assert_eq!(desk.read("csv/diagrams.csv").lines().count(), 9863);
}

#[test]
fn verify_names_each_fault_and_build_mends_it() {
    for (damage, finding) in [
        ("DELETE FROM tours WHERE number = 7", "tours,7,missing"),
        ("DELETE FROM tours WHERE number = 1245", "tours,1245,missing"),
        ("UPDATE tours SET number = 2000 WHERE number = 9", "tours,2000,extra"),
        ("UPDATE tours SET number = -1 WHERE number = 9", "tours,-1,extra"),
        ("UPDATE tours SET crossings = crossings + 1 WHERE number = 600", "tours,600,altered,crossings is"),
        ("UPDATE tours SET cells = replace(cells, 'c2', 'c3') WHERE number = 3", "cells is no tour"),
        (
            "UPDATE tours SET cells = (SELECT cells FROM tours WHERE number = 2) WHERE number = 3",
            "tours,3,altered",
        ),
        ("UPDATE angle_cases SET tours = 1 WHERE pair = 'oo'", "angle_cases,,extra"),
        ("DELETE FROM orientations WHERE transform = 'diagonal'", "orientations,,missing"),
        ("UPDATE catalogue SET digest = 'abc'", "catalogue,,extra"),
        ("DROP VIEW diagrams; CREATE VIEW diagrams AS SELECT 1", "diagrams,,altered"),
        ("DROP TABLE cell_images", "cell_images,,missing"),
        ("DROP TABLE tours", "tours,,missing"),
    ] {
        let desk = Desk::built();
        desk.edit(damage);
        desk.fails("verify --format csv", 1, finding);
        desk.ok("build");
        desk.ok("verify");
    }
}

#[test]
fn the_checks_fail_on_a_damaged_catalogue() {
    let desk = Desk::built();
    desk.edit("UPDATE tours SET slants = 6 WHERE number = 30");
    desk.fails("report", 1, "FAILED: Asymmetric tours with 4, 6");
    desk.fails("verify", 1, "the published figure is 60");
    for command in ["report", "export -o csv", "site -o site"] {
        desk.fails(command, 1, "do not match its digest");
    }
    assert!(!desk.path("csv/tours.csv").exists());
    for (change, cause) in
        [("catalogue SET diagrams = 9999", "totals"), ("angle_cases SET tours = tours + 1", "angle cases")]
    {
        let desk = Desk::built();
        desk.edit(&format!("UPDATE {change}"));
        desk.fails("export -o csv", 1, cause);
    }

    for (part, change) in
        [("--shard 0/2", "shard = '0/1', complete = 1"), ("--symmetric any", "symmetric = NULL")]
    {
        let desk = Desk::new();
        desk.ok(&format!("build --board 3x12 {part}"));
        desk.edit(&format!("UPDATE catalogue SET {change}"));
        desk.fails("export -o csv", 1, "do not match its digest");
        desk.fails("verify", 1, "first put that back");
    }

    let desk = Desk::new();
    desk.ok("build --board 3x10");
    desk.edit("DELETE FROM tours WHERE number = 2; CREATE TRIGGER spoil BEFORE INSERT ON tours BEGIN DELETE FROM tours WHERE number = 1; END");
    desk.fails("build --board 3x10", 1, "mismatch: 5 distinct tours");
    desk.fails("report", 1, "FAILED");
}

#[test]
fn merged_parts_equal_one_build() {
    let desk = Desk::new();
    desk.ok("build --board 5x8");
    for part in 0..3 {
        assert!(desk.ok(&format!("build --board 5x8 --shard {part}/3 --db p{part}")).contains("partial"));
    }
    desk.ok("merge p2 p0 p1 --db merged");
    for sql in ["SELECT * FROM tours", "SELECT * FROM catalogue"] {
        assert_eq!(desk.rows(&format!("query '{sql}' --db merged")), desk.rows(&format!("query '{sql}'")));
    }
    for command in ["verify", "list", "query 'SELECT 1'", "show 1", "report", "export -o csv", "site -o site"]
    {
        desk.fails(&format!("{command} --db p1"), 0, "partial");
    }

    desk.ok("build --board 5x6 --shard 1/3 --db stranger");
    desk.fails("merge p0 p2 --db bad", 1, "part 1/3 is missing");
    desk.fails("merge p0 p1 p2 ./p1 --db bad", 1, "twice, as p1 and as ./p1");
    desk.fails("merge p0 stranger p2 --db bad", 1, "stranger holds");
    desk.fails("merge p0 p1 p2 --db p0", 1, "left as it is");
    rusqlite::Connection::open(desk.path("p1"))
        .unwrap()
        .execute_batch("DELETE FROM tours WHERE number = 5")
        .unwrap();
    desk.fails("merge p0 p1 p2 --db bad", 1, "p1 has been altered");
    assert!(!desk.path("bad").exists());
}

#[test]
fn a_family_too_big_to_store_is_refused() {
    let desk = Desk::new();
    desk.fails("build --board 8x8", 1, "tourcat count");
    assert!(desk.files().is_empty());
}

/// Every later version must open this file, and give its tours the same ids. Never regenerate it.
#[test]
fn a_catalogue_of_format_1_still_opens() {
    let desk = Desk::new();
    std::fs::copy(repository("tests/fixtures/format-1.sqlite"), desk.path("tours.sqlite")).unwrap();
    let stored = desk.rows("list --columns number,id,cells");
    assert_eq!(stored.len(), 6);
    desk.ok("verify");
    desk.ok("build --board 3x10");
    assert_eq!(desk.rows("list --columns number,id,cells"), stored);
    assert_eq!(desk.rows("query 'SELECT note FROM notes'"), ["kept"]);
}

/// The values are those that the `sqlite3` program gives.
#[test]
fn mathematical_functions_are_those_of_sqlite() {
    let desk = Desk::built();
    for (calls, values) in [
        ("floor(7/2), ceil(3.5), trunc(-3.5), floor(' 3 '), floor('3.5'), floor('3x')", "3,4.0,-3.0,3,3.0,"),
        (
            "ln(0), log(-1), log(1, 5), log(100), log(10, 1000), log2(8), sqrt(-1), ln(NULL)",
            ",,,2.0,2.9999999999999996,3.0,,",
        ),
        (
            "mod(7, 3), mod(-7.5, 2), mod(1, 0), pow(2, '3'), sin(0), degrees(pi()), exp('nan')",
            "1.0,-1.5,,8.0,0.0,180.0,",
        ),
    ] {
        assert_eq!(desk.rows(&format!("query \"SELECT {calls}\"")), [values]);
    }
}
