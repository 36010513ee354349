use std::io::Write;
use std::path::Path;

use super::Status;
use super::options::{Database, Destination};
use super::terminal::note;
use crate::output::Output;
use crate::report::report;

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
                for (name, svg) in &report.figures {
                    let path = folder.join(name);
                    path.parent().map_or(Ok(()), Output::folder)?;
                    Output::save(&path, svg.as_bytes())?;
                }
            }
            out.write_all(report.markdown.as_bytes())?;
            Ok(report.failures)
        })?;
        failures.iter().for_each(|claim| note!("FAILED: {claim}"));
        Ok(Status::of_check(failures.is_empty()))
    }
}
