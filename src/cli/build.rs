use std::io::Write;

use super::Status;
use super::keyword::keyword;
use super::options::{Database, FamilyOptions, explain_if_empty};
use super::terminal::{Bar, note};
use tourcat::catalogue::{Build, Catalogue, Method};
use tourcat::check;
use tourcat::enumerate::Shard;
use tourcat::output::Output;
use tourcat::table::printable;
use tourcat::words::{join, plural};

/// Build a catalogue, and check it against the published totals
///
/// A catalogue that is already there is mended in place, and keeps whatever you have added to it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  tourcat build\n  tourcat build --board 5x5 --kind open --db 5x5.sqlite")]
pub struct Args {
    #[command(flatten)]
    database: Database,

    /// Use just this method [default: for closed 6x6, angles and slants, checked by a count; otherwise search]
    #[arg(long, ignore_case = true, value_parser = keyword::<Method>())]
    method: Option<Method>,

    /// Build only part I of N, from 0, for `tourcat merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    family: FamilyOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let build = Build {
            family: self.family.family()?,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            method: self.method,
        };
        build.run(&self.database.path(), &Bar::new())?;
        explain_if_empty(&build.family);
        summarise(&Catalogue::open(&self.database.path())?)
    }
}

/// Prints what a newly stored catalogue holds, and how it compares with the literature.
pub fn summarise(catalogue: &Catalogue) -> anyhow::Result<Status> {
    let record = catalogue.record();
    let classes = catalogue.symmetry_classes()?;
    let mut lines =
        vec![format!("{} holds {}.", printable(&catalogue.path().to_string_lossy()), record.title())];
    let split = format!(" = {} ({})", join(classes.values(), " + "), join(classes.keys(), " + "));
    lines.push(format!(
        "{} distinct{}; {}",
        record.tally.distinct,
        if classes.is_empty() { "" } else { &split },
        plural(record.tally.diagrams, "diagram")
    ));
    if record.methods.contains(',') {
        lines.push(format!("Independent methods agree: {}.", record.methods));
    }
    let comparisons = check::totals(catalogue)?;
    let mismatches: Vec<_> = comparisons.iter().filter(|comparison| !comparison.agrees()).collect();
    lines.push(match (comparisons.len(), mismatches.len()) {
        (0, _) if !record.is_complete() => {
            "This catalogue is partial: `tourcat merge` joins the parts and checks the totals.".into()
        }
        (0, _) => "No published figure for this family is known, so none was checked.".into(),
        (all, 0) => format!("Checked against {}: no mismatch.", plural(all, "published figure")),
        (all, wrong) => format!("Checked against {}: {wrong} FAILED.", plural(all, "published figure")),
    });
    for mismatch in &mismatches {
        note!(
            "mismatch: {} {}, but {} gives {}",
            mismatch.computed,
            mismatch.subject(),
            mismatch.figure.source,
            mismatch.figure.value
        );
    }
    let mut out = Output::stdout()?;
    let printed = writeln!(out, "{}", join(lines, "\n")).and_then(|()| out.finish());
    if mismatches.is_empty() { Ok(printed.map(|()| Status::Done)?) } else { Ok(Status::Failed) }
}
