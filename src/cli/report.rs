use std::io::Write;
use std::path::Path;

use super::Status;
use super::options::{Database, Destination};
use super::terminal::note;
use tourcat::output::Output;
use tourcat::report::report;

/// Write a report in Markdown that checks the published claims
///
/// The pictures of the 6x6 report go to docs/figures, beside the report's file.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat report -o REPORT.md")]
pub struct Args {
    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let catalogue = self.database.open()?;
        let failures = self.destination.write(|out| {
            let report = report(&catalogue)?;
            if let Some(folder) =
                self.destination.output.as_deref().and_then(Path::parent).filter(|_| out.is_file())
            {
                // A figure's second line is its title.
                let figures = report.figures.iter();
                Output::save_all(
                    figures
                        .map(|(name, svg)| (folder.join(name), &svg[..], svg.lines().nth(1).unwrap_or(svg))),
                )?;
            }
            out.write_all(report.markdown.as_bytes())?;
            Ok(report.failures)
        })?;
        failures.iter().for_each(|claim| note!("FAILED: {claim}"));
        Ok(Status::of_check(failures.is_empty()))
    }
}
