use std::io::Write;

use super::Status;
use super::options::{Database, TableOptions};
use crate::catalogue::Label;
use crate::notation::numbered_board;
use crate::published;
use crate::table::Format;

/// Show one tour as a numbered board, with its properties
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat show 5")]
pub struct Args {
    /// The tour's number, or its id or the start of it
    #[arg(value_name = "NUMBER|ID")]
    label: Label,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let catalogue = self.database.open()?;
        let (number, tour) = catalogue.tour(&self.label)?;
        let mut row = catalogue.table(&format!("SELECT * FROM tours WHERE number = {number}"))?;
        let name = row.rows[0][1].as_text().and_then(published::name_of);
        row.columns.insert(2, "name".into());
        row.rows[0].insert(2, name.into());
        self.table.destination.write(|out| match self.table.format {
            Format::Table => {
                writeln!(out, "{}", numbered_board(&tour))?;
                Ok(row.write_fields(out)?)
            }
            format => Ok(row.write(format, out)?),
        })?;
        Ok(Status::Done)
    }
}
