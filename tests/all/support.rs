//! Running the command, and making sample tours.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::TempDir;
use tourcat::board::Cell;
use tourcat::{Family, Search, Tour};

/// A folder in which to run `tourcat`.
pub struct Desk(TempDir);

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the 6x6 catalogue in `tours.sqlite`.
    pub fn built() -> Self {
        let desk = Self::new();
        desk.ok("build");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let names =
            self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = names.collect();
        names.sort();
        names
    }

    /// A shell script, with `tourcat` on the path.
    pub fn shell(&self, script: &str) -> Command {
        let folder = Path::new(env!("CARGO_BIN_EXE_tourcat")).parent().unwrap();
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env_remove("TOURCAT_DB");
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command
    }

    pub fn script(&self, script: &str) -> Run {
        let output = self.shell(script).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Run {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        };
        assert!(!run.err.contains("panicked"), "{script}: {}", run.err);
        run
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.script(&format!("tourcat {arguments}"))
    }

    /// The output of a command that must succeed.
    pub fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "tourcat {arguments}: {}{}", run.out, run.err);
        run.out
    }

    /// Runs a command that must end with `code` and say `words`.
    pub fn fails(&self, arguments: &str, code: i32, words: &str) {
        let Run { code: found, out, err } = self.run(arguments);
        assert!(
            found == code && (err.contains(words) || out.contains(words)),
            "tourcat {arguments}: exit {found}\n{out}{err}"
        );
    }

    /// The rows of a command's CSV, without the header.
    pub fn rows(&self, arguments: &str) -> Vec<String> {
        self.ok(&format!("{arguments} --format csv")).lines().skip(1).map(String::from).collect()
    }

    /// The named column of a command's CSV.
    pub fn column(&self, arguments: &str, name: &str) -> Vec<String> {
        let text = self.run(&format!("{arguments} --format csv")).out;
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let column = reader
            .headers()
            .unwrap()
            .iter()
            .position(|header| header == name)
            .unwrap_or_else(|| panic!("{arguments}: {text}"));
        reader.records().map(|record| record.unwrap()[column].to_owned()).collect()
    }

    /// Changes `tours.sqlite` as another program would.
    pub fn edit(&self, sql: &str) {
        rusqlite::Connection::open(self.path("tours.sqlite")).unwrap().execute_batch(sql).unwrap();
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1245),
        failure_persistence: None,
        max_global_rejects: 1 << 20,
        ..Config::default()
    }
}

/// So many values of a strategy, the same on every run, for a test that tallies its cases.
pub fn draws<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(Config { max_local_rejects: u32::MAX, ..seeded(0) });
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// A family from fields such as `board=5x5 kind=open`.
pub fn family(fields: &str) -> Family {
    let field = |name: &str| {
        fields.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('=')).map(String::from)
    };
    Family::from_fields(field).unwrap()
}

pub fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

/// A few dozen tours of each of many families.
pub static SAMPLES: LazyLock<Vec<(Family, Tour)>> = LazyLock::new(|| {
    let families = [
        "board=6x6",
        "board=6x6 symmetric=any",
        "board=3x8 kind=open symmetric=any",
        "board=6x6 kind=pseudo",
        "board=5x5 kind=open",
        "board=3x10",
        "board=6x8",
        "board=8x8 kind=open",
        "board=8x8 kind=pseudo symmetric=direct",
        "board=10x10 symmetric=quarter-turn",
        "board=3x28",
        "board=5x5 holes=a1",
        "board=6x6 holes=a1,f1",
        "board=3x7 wrap=cylinder",
        "board=5x5 wrap=torus",
        "board=4x4 wrap=torus kind=pseudo",
        "board=6x6 piece=wazir",
        "board=4x4 piece=king",
        "board=4x5 piece=wazir+dabbaba kind=open",
    ];
    let sample = |fields: &str| {
        let (family, mut tours) = (family(fields), Vec::new());
        let _ = Search::new(&family).unwrap().visit(|tour| {
            tours.push(tour.clone());
            if tours.len() < 1200 {
                std::ops::ControlFlow::Continue(())
            } else {
                std::ops::ControlFlow::Break(())
            }
        });
        assert!(!tours.is_empty(), "{fields}");
        let whole = family.whole(family.kind());
        tours
            .iter()
            .step_by(tours.len().div_ceil(30))
            .map(|tour| (whole.clone(), tour.clone()))
            .collect::<Vec<_>>()
    };
    families.into_iter().flat_map(sample).collect()
});

pub fn sample_tours() -> impl Strategy<Value = (Family, Tour)> {
    (0..SAMPLES.len()).prop_map(|index| SAMPLES[index].clone())
}

/// Each command's name and short help.
pub fn commands() -> Vec<(String, String)> {
    let help = |command: &str| Desk::new().script(&format!("COLUMNS=100 tourcat {command} -h")).out;
    let root = help("");
    let listed =
        root.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|&name| !["", "help"].contains(&name));
    let commands = Vec::from_iter(names.map(|name| (name.to_owned(), help(name))));
    assert!(commands.len() > 15, "{root}");
    commands
}
