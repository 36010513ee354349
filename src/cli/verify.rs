use super::options::{Database, TableOptions};
use super::terminal::{Bar, note};
use super::{Status, is_closed_pipe};
use crate::catalogue::{Departure, Finding};
use crate::check;
use crate::table::{Format, TableWriter, Value};
use crate::words::plural;

/// Recompute the catalogue, and name each row that is missing, extra or altered
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tourcat verify")]
pub struct Args {
    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let catalogue = self.database.open()?;
        let (mut faults, mut is_record_wrong) = (0u64, false);
        let written = self.table.destination.write(|out| {
            let mut writer =
                TableWriter::new(self.table.format, &["table", "number", "fault", "detail"], out);
            let mut report = |finding: Finding| {
                faults += 1;
                is_record_wrong |= finding.table == "catalogue";
                writer.row(&[
                    finding.table.into(),
                    finding.number.map(Value::Integer).into(),
                    finding.departure.name().into(),
                    finding.detail.into(),
                ])
            };
            catalogue.verify(&Bar::new(), &mut report)?;
            // Without its table, the catalogue has no totals; and that is already reported.
            let totals = if catalogue.table("SELECT 1 FROM tours LIMIT 0").is_ok() {
                check::totals(&catalogue)?
            } else {
                Vec::new()
            };
            for mismatch in totals.into_iter().filter(|comparison| !comparison.agrees()) {
                let detail = format!(
                    "{} {}, but the published figure is {}",
                    mismatch.computed,
                    mismatch.subject(),
                    mismatch.figure.value
                );
                report(Finding {
                    table: "tours".into(),
                    number: None,
                    departure: Departure::Altered,
                    detail,
                })?;
            }
            // A person is told in words that all is well, and a program by an empty table.
            if faults > 0 || self.table.format != Format::Table {
                writer.finish()?;
            }
            Ok(())
        });
        written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
        let (path, record) = (catalogue.path().display(), catalogue.record());
        match faults {
            0 => note!(
                "{path} is sound: all {} of {} were recomputed.",
                plural(record.tally.distinct, "row"),
                record.title()
            ),
            _ => note!(
                "{path} has {}. Building it again mends it, and keeps what you have added.",
                plural(faults, "fault")
            ),
        }
        if is_record_wrong {
            note!(
                "But if the family or the shard in its table catalogue has been edited, first put that back."
            );
        }
        Ok(Status::of_check(faults == 0))
    }
}
