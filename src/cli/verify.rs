use super::options::{Database, TableOptions};
use super::terminal::{Bar, note};
use super::{Status, advice, is_closed_pipe};
use tourcat::catalogue::{self, Departure, Finding};
use tourcat::check;
use tourcat::table::{Format, TableWriter, Value};
use tourcat::words::plural;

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
        let (mut faults, mut is_record_wrong, mut is_corrupt) = (0u64, false, false);
        let written = self.table.destination.write(|out| {
            let mut writer =
                TableWriter::new(self.table.format, &["table", "number", "fault", "detail"], out);
            let mut report = |finding: Finding| {
                faults += 1;
                is_record_wrong |= finding.table == "catalogue";
                is_corrupt |= finding.table == Finding::FILE;
                writer.row(&[
                    finding.table.into(),
                    finding.number.map(Value::Integer).into(),
                    finding.departure.name().into(),
                    finding.detail.into(),
                ])
            };
            catalogue.verify(&Bar::new(), &mut report)?;
            // Without its table or a column, the catalogue has no totals; and that is already reported.
            let totals = match check::totals(&catalogue) {
                Err(catalogue::Error::Query(_)) => Vec::new(),
                totals => totals?,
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
        let build = advice::build_command(catalogue.path(), &record.family, record.shard);
        match (faults, plural(faults, "fault")) {
            (0, _) => note!(
                "{path} is sound: all {} of {} were recomputed.",
                plural(record.tally.distinct, "row"),
                record.title()
            ),
            (_, faults) if is_corrupt => {
                note!("{path} has {faults}, and SQLite finds it corrupt. Move it away, and run `{build}`.")
            }
            (_, faults) => note!(
                "{path} has {faults}. `{build}` mends it, and keeps what you have added or else says what is in the way."
            ),
        }
        if !catalogue.can_be_searched_again() {
            note!(
                "Note: only tourcat {}, which made this part, can tell that it has the right tours.",
                record.program_version
            );
        }
        if is_record_wrong {
            note!(
                "But if the family or the shard in its table catalogue has been edited, first put that back."
            );
        }
        Ok(Status::of_check(faults == 0))
    }
}
