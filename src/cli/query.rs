use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::options::{Database, TableOptions};
use super::terminal::Watched;
use super::{Status, input, usage};

/// Run one read-only SQL query on the catalogue
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat query \"SELECT slants, count(*) FROM tours GROUP BY 1\"\n  tourcat query \"SELECT * FROM column_definitions\" --format markdown"
)]
pub struct Args {
    /// The query [default: read it from --file, or else from standard input]
    sql: Option<String>,

    /// A file that holds the query
    #[arg(short, long, value_name = "FILE", conflicts_with = "sql")]
    file: Option<PathBuf>,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,
}

const MAX_BYTES: u64 = 16_000_000;

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let sql = match (self.sql, self.file) {
            (Some(sql), _) if sql.ends_with(".sql") && Path::new(&sql).is_file() => {
                input::read_text(sql.as_ref(), MAX_BYTES)?
            }
            (Some(sql), _) if sql != input::STDIN => sql,
            (None, None) if std::io::stdin().is_terminal() => {
                return usage("give a query, or --file, or pipe one in");
            }
            (_, file) => input::read_text(&file.unwrap_or(input::STDIN.into()), MAX_BYTES)?,
        };
        let catalogue = self.database.open()?;
        self.table.destination.write(|out| {
            Ok(catalogue.write_query(&sql, self.table.format, &mut Watched::new(out, "querying"))?)
        })?;
        Ok(Status::Done)
    }
}
