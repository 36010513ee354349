//! What users add to a catalogue stays, and is no cause for alarm.

use crate::support::Desk;

const ADDITIONS: &str = "CREATE TABLE notes (number INTEGER REFERENCES tours ON DELETE CASCADE, note TEXT);
    INSERT INTO notes VALUES (5, 'mine');
    CREATE VIEW noted AS SELECT id, note, star FROM notes JOIN tours USING (number);
    CREATE INDEX by_slants ON tours (slants);
    ALTER TABLE tours ADD COLUMN star INTEGER;
    UPDATE tours SET star = 1, slants = 99 WHERE number = 5";

#[test]
fn a_rebuild_keeps_what_users_have_added() {
    let desk = Desk::built();
    desk.edit(ADDITIONS);
    desk.ok("build");
    desk.ok("verify");
    assert_eq!(desk.rows("query 'SELECT * FROM noted'"), ["t043206b63c753b4ab140,mine,1"]);
    let before = desk.bytes("tours.sqlite");
    desk.ok("build");
    assert!(desk.bytes("tours.sqlite") == before, "a rebuild with nothing to mend writes nothing");
}

const NOTES: &str = "ALTER TABLE tours ADD note; UPDATE tours SET note = 'on ' || id";
const TRUE_NOTES: &str = "query \"SELECT count(*), count(note), sum(note = 'on ' || id) FROM tours\"";

/// Runs the command in backticks that a failing command advises.
fn follow_advice(desk: &Desk, command: &str) {
    let run = desk.run(command);
    let advice = run
        .err
        .split('`')
        .nth(1)
        .filter(|_| run.code == 1)
        .unwrap_or_else(|| panic!("{command}: {}", run.err));
    match advice.strip_prefix("sqlite3 tours.sqlite ") {
        Some(sql) => desk.edit(sql.trim_matches('\'')),
        None => _ = desk.ok(advice.strip_prefix("tourcat ").unwrap()),
    }
}

#[test]
fn notes_follow_their_tours() {
    for (change, noted) in [
        ("ALTER TABLE tours RENAME TO t; ALTER TABLE t RENAME TO Tours", 1245),
        ("DELETE FROM tours WHERE number <= 10; UPDATE tours SET number = number - 10", 1235),
        ("UPDATE tours SET number = -number; UPDATE tours SET number = 1246 + number", 1245),
        ("UPDATE tours SET number = 2000, cells = 'a1' WHERE number = 7", 1245),
        ("ALTER TABLE tours DROP COLUMN crossings", 1245),
        // As pandas replaces a table.
        (
            "CREATE TABLE t AS SELECT number - 1 AS `index`, *, 1 AS more FROM tours ORDER BY id; DROP TABLE tours; \
             CREATE TABLE tours AS SELECT * FROM t; CREATE INDEX ix ON tours (`index`); DROP TABLE t",
            1245,
        ),
        (
            "CREATE TABLE t AS SELECT note, cells FROM tours; DROP TABLE tours; CREATE TABLE tours AS SELECT * FROM t",
            1245,
        ),
    ] {
        let desk = Desk::built();
        desk.edit(&format!("{NOTES}; {change}"));
        if change.contains("RENAME") {
            desk.ok("verify");
            desk.ok("build");
        } else {
            follow_advice(&desk, "verify");
        }
        desk.ok("verify");
        assert_eq!(desk.rows(TRUE_NOTES), [format!("1245,{noted},{noted}")], "{change}");
    }
}

#[test]
fn notes_follow_tours_that_share_an_id() {
    let desk = Desk::new();
    desk.ok("build --board 5x5 --from a1");
    desk.edit("ALTER TABLE tours ADD note; UPDATE tours SET note = cells; DELETE FROM tours WHERE number < 3; UPDATE tours SET number = number - 2");
    follow_advice(&desk, "export -o csv");
    assert_eq!(desk.rows("query 'SELECT count(*) - count(note), sum(note != cells) FROM tours'"), ["2,0"]);
}

#[test]
fn a_build_that_would_lose_a_value_changes_nothing() {
    for (change, words, remedy) in [
        (format!("{NOTES}; UPDATE tours SET id = 'x', cells = 'y' WHERE number = 7"), "your column note", "DELETE FROM tours WHERE number = 7"),
        (
            "PRAGMA foreign_keys = OFF; CREATE TABLE n (tour REFERENCES tours); INSERT INTO n VALUES (2000); UPDATE tours SET number = 2000 WHERE number = 9".into(),
            "your table n refers to tour 2000",
            "DROP TABLE n",
        ),
        ("DROP VIEW moves; CREATE TABLE moves AS SELECT 'mine'".into(), "in the way (table moves already exists)", "ALTER TABLE moves RENAME TO mine"),
        ("ALTER TABLE orientations ADD note; INSERT INTO orientations VALUES ('a', 'b', 'mine')".into(), "for a, b", "DELETE FROM orientations WHERE note NOTNULL"),
    ] {
        let desk = Desk::built();
        desk.edit(&change);
        let before = desk.bytes("tours.sqlite");
        desk.fails("build", 1, words);
        assert!(desk.bytes("tours.sqlite") == before, "{change}");
        desk.edit(&format!("PRAGMA legacy_alter_table = ON; {remedy}"));
        desk.ok("build");
        desk.ok("verify");
    }
}

#[test]
fn definitions_keep_their_notes_and_their_company() {
    let desk = Desk::built();
    desk.edit(
        "ALTER TABLE column_definitions ADD note; UPDATE column_definitions SET note = column_name;
         INSERT INTO column_definitions VALUES ('tours', 'star', 'Mine.', 'star'), ('tours', 'id', 'Mine too.', 'id')",
    );
    desk.ok("verify");
    desk.edit("DELETE FROM column_definitions WHERE rowid = 3; VACUUM");
    follow_advice(&desk, "verify");
    let sql = "SELECT count(*) - count(note), sum(note != column_name), sum(definition LIKE 'Mine%') FROM column_definitions";
    assert_eq!(desk.rows(&format!("query \"{sql}\"")), ["1,0,2"]);
}

#[test]
fn a_rebuild_that_changes_nothing_fires_no_trigger() {
    let desk = Desk::built();
    for table in ["tours", "catalogue", "angle_cases", "orientations", "cell_images", "column_definitions"] {
        for event in ["INSERT", "UPDATE", "DELETE"] {
            desk.edit(&format!("CREATE TRIGGER {table}_{event} BEFORE {event} ON {table} BEGIN SELECT raise(ABORT, 'fired'); END"));
        }
    }
    desk.ok("build");
    desk.edit("DROP TRIGGER tours_DELETE; DELETE FROM tours WHERE number = 5");
    desk.fails("build", 1, "in the way (fired)");
}

#[test]
fn virtual_tables_views_and_indexes_are_no_damage() {
    let desk = Desk::built();
    let connection = rusqlite::Connection::open(desk.path("tours.sqlite")).unwrap();
    let deterministic = rusqlite::functions::FunctionFlags::SQLITE_DETERMINISTIC;
    connection
        .create_scalar_function("floor", 1, deterministic, |call| Ok(call.get::<f64>(0)?.floor()))
        .unwrap();
    let additions = r#"CREATE VIRTUAL TABLE words USING fts5(note); INSERT INTO words VALUES ('a fine tour');
        CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (7, 1, 2);
        CREATE INDEX tens ON tours (floor(crossings / 10.0));
        CREATE VIEW twos AS SELECT number FROM tours WHERE symmetry = "binary";"#;
    connection.execute_batch(additions).unwrap();
    desk.ok("verify");
    desk.edit("PRAGMA trusted_schema = 0; SELECT count(*) FROM moves");
    connection.execute_batch("DELETE FROM tours WHERE number = 5").unwrap();
    follow_advice(&desk, "verify");
    desk.ok("verify");
    desk.write("q.sql", r#"SELECT (SELECT count(*) FROM words('fine')), (SELECT id FROM boxes WHERE low < 2), count("number"), '"' FROM twos"#);
    assert_eq!(desk.rows("query q.sql"), [r#"1,7,17,"""""#]);
    desk.fails("query 'SELECT \"nmber\" FROM twos'", 1, "no such column");
}

#[test]
fn a_catalogue_restored_from_a_dump_can_be_marked_again() {
    let desk = Desk::built();
    desk.edit("PRAGMA application_id = 0; PRAGMA user_version = 0");
    desk.fails("enumerate -o tours.sqlite", 1, "SQLite database");
    follow_advice(&desk, "build");
    desk.ok("verify");
}
