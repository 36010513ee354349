use super::options::{Database, FilterOptions, TableOptions};
use super::terminal::Watched;
use super::{Status, usage};
use tourcat::catalogue::{COLUMNS, Catalogue, identifier};
use tourcat::classify::Nets;
use tourcat::family::Kind;
use tourcat::words::join;

/// List the catalogue's tours, or those with some properties
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat list --symmetry quaternary\n  tourcat list --angles c/g --columns number,slants,cells --format csv"
)]
pub struct Args {
    /// The columns of `tours` to show, or all [default: the main ones]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,

    #[command(flatten)]
    filter: FilterOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let catalogue = self.database.open()?;
        let sql = catalogue.select(&self.columns(&catalogue)?, &self.filter.filter())?;
        self.table.destination.write(|out| {
            Ok(catalogue.write_query(&sql, self.table.format, &mut Watched::new(out, "querying"))?)
        })?;
        Ok(Status::Done)
    }

    fn columns(&self, catalogue: &Catalogue) -> anyhow::Result<String> {
        let family = &catalogue.record().family;
        if self.columns.is_empty() {
            let is_main = |name: &&str| match *name {
                "slants" | "angles" => Nets::of(family).is_some(),
                "circuit_lengths" => family.kind() == Kind::Pseudo,
                name => ["number", "id", "symmetry", "diagrams", "cells"].contains(&name),
            };
            return Ok(join(COLUMNS.iter().map(|column| column.name).filter(is_main), ", "));
        }
        // The user may have added columns.
        let known = catalogue.table("SELECT * FROM tours LIMIT 0")?.columns;
        let column = |name: &String| match known.iter().find(|known| known.eq_ignore_ascii_case(name.trim()))
        {
            Some(known) => Ok(identifier(known)),
            None if name.eq_ignore_ascii_case("all") => Ok("*".to_owned()),
            None => usage(format!("there is no column {name:?}. The columns are: {}", join(&known, ", "))),
        };
        Ok(self.columns.iter().map(column).collect::<anyhow::Result<Vec<_>>>()?.join(", "))
    }
}
