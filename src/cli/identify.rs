use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::options::{Database, ReadingOptions, TableOptions};
use super::terminal::note;
use super::{Status, input, usage};
use crate::catalogue::{self, Catalogue};
use crate::identify::{Identifier, Identity, Lookup};
use crate::notation::{Passage, Reader};
use crate::ordered::{self, Outlet};
use crate::table::{Format, Table, TableWriter, Value};
use crate::words::plural;

/// Read tours as people write them, and say what each is
///
/// If there is a catalogue and it holds the tour, its number is given too.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  echo \"a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1\" | tourcat identify\n  tourcat enumerate --limit 5 | tourcat identify --format csv"
)]
pub struct Args {
    /// Files of one tour or many [default: standard input]
    files: Vec<PathBuf>,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,

    #[command(flatten)]
    reading: ReadingOptions,
}

/// A tour's line in its file, and what it is or why it is none.
type Outcome = (Option<usize>, Result<(Identity, String), String>);

/// The columns for many tours in a terminal.
const MAIN: [&str; 11] =
    ["file", "line", "valid", "board", "kind", "id", "number", "symmetry", "slants", "angles", "fault"];

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        if self.files.is_empty() && std::io::stdin().is_terminal() {
            return usage(
                "name a file of tours, or pipe one in; `tourcat identify -` takes one that you paste",
            );
        }
        let catalogue = self.catalogue()?;
        let mut lookup = catalogue.as_ref().map(Lookup::new);
        let reader = Reader::new(self.reading.expectation()?);
        let columns: Vec<&str> =
            ["file", "line", "valid"].into_iter().chain(Identity::columns()).chain(["fault"]).collect();
        let shown: Vec<bool> =
            columns.iter().map(|name| self.table.format != Format::Table || MAIN.contains(name)).collect();
        let (mut tours, mut faults) = (0u64, 0u64);

        self.table.destination.write(|out| {
            let mut writer = TableWriter::new(self.table.format, &keep(columns.clone(), &shown), out);
            let mut first = Vec::new();
            for path in if self.files.is_empty() { vec![input::STDIN.into()] } else { self.files.clone() } {
                let name = path.display().to_string();
                self.identify_file(&path, &reader, |(line, mut outcome)| {
                    if let (Ok((identity, _)), Some(lookup)) = (&mut outcome, &mut lookup) {
                        lookup.find(identity)?;
                    }
                    let mut row: Vec<Value> = Vec::with_capacity(columns.len());
                    row.extend([name.as_str().into(), line.into(), outcome.is_ok().into()]);
                    row.extend(outcome.iter().flat_map(|(identity, cells)| identity.values(cells)));
                    row.resize(columns.len() - 1, Value::Null);
                    row.push(outcome.as_ref().err().map(String::as_str).into());
                    (tours, faults) = (tours + 1, faults + u64::from(outcome.is_err()));
                    if tours == 1 {
                        first = row.iter().cloned().map(Value::into_owned).collect();
                    }
                    Ok(writer.row(&keep(row, &shown))?)
                })?;
            }
            if tours == 1 && self.table.format == Format::Table {
                drop(writer);
                Table::new(columns.clone(), [first]).write_fields(out)?;
                return Ok(out.flush()?);
            }
            Ok(writer.finish()?)
        })?;
        if faults > 0 && tours > 1 {
            note!("{} among the {tours} read.", plural(faults, "fault"));
        }
        Ok(Status::of_check(faults == 0))
    }

    /// The catalogue, which need not exist unless it was asked for by name.
    fn catalogue(&self) -> anyhow::Result<Option<Catalogue>> {
        match self.database.open() {
            Err(error)
                if self.database.is_default()
                    && matches!(error.downcast_ref(), Some(catalogue::Error::Missing(_))) =>
            {
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }

    fn identify_file(
        &self,
        path: &std::path::Path,
        reader: &Reader,
        mut take: impl FnMut(Outcome) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let text = match input::read_tours(path) {
            Ok(text) => text,
            Err(error) => return take((None, Err(format!("{error:#}")))),
        };
        let options = &self.reading.family.tours;
        let mut identifier = Identifier::default();
        (identifier.ends, identifier.symmetric, identifier.pattern) =
            (options.ends(), options.symmetric, options.pattern);
        let hire = || {
            let (mut reader, mut identifier) = (reader.clone(), identifier.clone());
            move |passages: &[Passage], outlet: &Outlet<Vec<Outcome>>| {
                let mut found = Vec::new();
                passages.iter().for_each(|&passage| reader.read_passage(passage, &mut found));
                let outcomes = found.into_iter().map(|found| {
                    let identity = found
                        .reading
                        .map_err(|fault| fault.to_string())
                        .and_then(|reading| identifier.identify(reading));
                    (
                        Some(found.line),
                        identity
                            .map(|identity| (identity.reading.tour.to_string(), identity))
                            .map(|(cells, identity)| (identity, cells)),
                    )
                });
                outlet.send(outcomes.collect())
            }
        };
        let passages = reader.clone().passages(&text);
        let flow = ordered::run(passages.chunks(128), hire, |outcomes| {
            outcomes
                .into_iter()
                .try_for_each(&mut take)
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }
}

fn keep<T>(mut items: Vec<T>, shown: &[bool]) -> Vec<T> {
    let mut shown = shown.iter();
    items.retain(|_| shown.next() == Some(&true));
    items
}
