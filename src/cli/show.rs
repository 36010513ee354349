use std::io::Write;

use super::Status;
use super::options::{Database, TableOptions};
use tourcat::catalogue::Label;
use tourcat::classify::{BestMagic, Classifier};
use tourcat::notation::numbered_board;
use tourcat::published;
use tourcat::table::Format;

/// Show one tour as a numbered board, with its properties
///
/// It is numbered from a cell that gives the ranks one sum, or failing that the files, if there is one.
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
        let magic = Classifier::new(&catalogue.record().family).classify(&tour).magic;
        // People read each start beside the sums. Programs find the catalogue's columns in their places.
        let beside_sums = row
            .columns
            .iter()
            .position(|name| name == "cells")
            .filter(|_| self.table.format == Format::Table);
        let (place, fields) = (beside_sums.unwrap_or(row.columns.len()), BestMagic::fields(magic));
        row.columns.splice(place..place, fields.iter().map(|(name, _)| name.to_string()));
        row.rows[0].splice(place..place, fields.map(|(_, value)| value.into()));
        let tour = magic.and_then(|best| tour.starting_at(best.start()?)).unwrap_or(tour);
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
