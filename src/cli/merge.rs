use std::path::PathBuf;

use super::Status;
use super::options::Database;
use super::terminal::Bar;
use tourcat::catalogue::{self, Catalogue};

/// Join the parts of a sharded build into one catalogue
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  tourcat build --shard 0/2 --db part-0.sqlite\n  tourcat build --shard 1/2 --db part-1.sqlite\n  tourcat merge part-0.sqlite part-1.sqlite --db whole.sqlite"
)]
pub struct Args {
    /// Every part, once each, in any order
    #[arg(required = true)]
    parts: Vec<PathBuf>,

    #[command(flatten)]
    database: Database,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        catalogue::merge(&self.parts, &self.database.path(), &Bar::new())?;
        super::build::summarise(&Catalogue::open(&self.database.path())?)
    }
}
