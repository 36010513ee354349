use std::path::PathBuf;

use super::Status;
use super::options::Database;
use super::terminal::{Bar, note};
use tourcat::words::join;

/// Write the catalogue as CSV files, with their definitions and checksums
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat export -o csv")]
pub struct Args {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    database: Database,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let files = tourcat::export::export(&self.database.open()?, &self.output, &Bar::new())?;
        note!("Wrote to {}: {}.", self.output.display(), join(&files, ", "));
        if let stale @ [_, ..] = &tourcat::export::leftovers(&self.output, &files)[..] {
            note!("Note: these are there too, but are not of this catalogue: {}.", join(stale, ", "));
        }
        Ok(Status::Done)
    }
}
