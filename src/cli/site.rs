use std::path::PathBuf;

use super::Status;
use super::options::{Database, FilterOptions};
use super::terminal::note;
use tourcat::words::plural;

/// Write the catalogue as a web page that opens from disk
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat site -o site")]
pub struct Args {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    filter: FilterOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let tours = tourcat::site::write(&self.database.open()?, &self.filter.filter(), &self.output)?;
        note!("Wrote {}: open {}.", plural(tours, "tour"), self.output.join("index.html").display());
        Ok(Status::Done)
    }
}
