use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::options::{Database, ReadingOptions, TableOptions};
use super::terminal::note;
use super::{Status, advice, input, usage};
use tourcat::catalogue::{self, Catalogue};
use tourcat::identify::{Identifier, Identity, Lookup};
use tourcat::notation::{Found, Passage, Reader, without_markup};
use tourcat::ordered::{self, Outlet};
use tourcat::table::{Format, Rows, Table, TableWriter, Value};
use tourcat::words::plural;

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
        let options = &self.reading.family.tours;
        let columns: Vec<&str> =
            ["file", "line", "valid"].into_iter().chain(Identity::columns()).chain(["fault"]).collect();
        let lookup = self.catalogue()?.map(Lookup::new).map(Mutex::new);
        let clerk = Clerk {
            reader: Reader::new(self.reading.expectation()?),
            identifier: Identifier::requiring(options.ends()?, options.symmetric, options.pattern)
                .restricted(self.reading.restrictions()?),
            lookup: lookup.as_ref(),
            shown: columns
                .iter()
                .map(|name| self.table.format != Format::Table || MAIN.contains(name))
                .collect(),
        };
        let (mut tours, mut faults, mut holed, mut first) = (0, 0, false, None);
        self.table.destination.write(|out| {
            let mut writer = TableWriter::new(self.table.format, &clerk.keep(columns.clone()), out);
            let blank = writer.blank();
            for path in if self.files.is_empty() { vec![input::STDIN.into()] } else { self.files.clone() } {
                clerk.identify_file(&path, &blank, |batch| {
                    (tours, faults, first) =
                        (tours + batch.tours, faults + batch.faults, first.take().or(batch.first));
                    holed |= batch.holed;
                    Ok(writer.rows(batch.rows)?)
                })?;
            }
            match first.filter(|_| tours == 1 && self.table.format == Format::Table) {
                Some(only) => Ok(Table::new(columns.clone(), [only]).write_fields(out)?),
                None => Ok(writer.finish()?),
            }
        })?;
        if holed && options.holes.is_empty() && options.shape.is_none() {
            note!(
                "Note: marks in a grid were read as holes. If they are cells that were not visited, give --board."
            );
        }
        if faults > 0 && tours > 1 {
            note!("{} among the {tours} read.", plural(faults, "fault"));
        }
        Ok(Status::of_check(faults == 0))
    }

    /// The catalogue, which need not exist unless it was asked for by name.
    fn catalogue(&self) -> anyhow::Result<Option<Catalogue>> {
        match self.database.open() {
            Err(error)
                if self.database.named().is_none()
                    && matches!(error.downcast_ref(), Some(catalogue::Error::Missing(_))) =>
            {
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }
}

/// The rows of some consecutive tours.
struct Batch {
    rows: Rows,
    tours: u64,
    faults: u64,
    /// Whether any board has holes.
    holed: bool,
    /// The first row, with every column.
    first: Option<Vec<Value<'static>>>,
}

/// A tour's line in its file, and what it is or why it is none.
type Outcome = (Option<usize>, Result<Identity, String>);

/// Turns text into rows. Each thread has its own.
#[derive(Clone)]
struct Clerk<'a> {
    reader: Reader,
    identifier: Identifier,
    lookup: Option<&'a Mutex<Lookup>>,
    /// For each column, whether it is in the table.
    shown: Vec<bool>,
}

impl Clerk<'_> {
    fn identify_file(
        &self,
        path: &Path,
        blank: &Rows,
        mut take: impl FnMut(Batch) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let name = &path.display().to_string();
        let text = match input::read_tours(path) {
            Ok(text) => text,
            Err(error) => return take(self.batch(name, &[(None, Err(format!("{error:#}")))], blank)),
        };
        let hire = || {
            let mut clerk = self.clone();
            move |passages: Vec<Passage>, outlet: &Outlet<Result<Batch, catalogue::Error>>| {
                outlet.send(clerk.identify(&passages).map(|outcomes| clerk.batch(name, &outcomes, blank)))
            }
        };
        let text = without_markup(&text);
        let mut passages = self.reader.passages(&text);
        let batches = std::iter::from_fn(|| Some(Vec::from_iter(passages.by_ref().take(256))));
        let flow = ordered::run(batches.take_while(|batch| !batch.is_empty()), hire, |batch| {
            batch
                .map_err(Into::into)
                .and_then(&mut take)
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }

    fn identify(&mut self, passages: &[Passage]) -> Result<Vec<Outcome>, catalogue::Error> {
        let mut found = Vec::with_capacity(passages.len());
        passages.iter().for_each(|passage| self.reader.read_passage(passage, &mut found));
        let outcome = |found: Found| {
            (
                Some(*found.lines.start()),
                found
                    .reading
                    .map_err(|fault| advice::misreading(&fault))
                    .and_then(|reading| self.identifier.identify(reading)),
            )
        };
        let mut outcomes: Vec<Outcome> = found.into_iter().map(outcome).collect();
        if let Some(mut lookup) = self.lookup.map(|lookup| lookup.lock().expect("a lookup does not panic")) {
            outcomes
                .iter_mut()
                .flat_map(|(_, outcome)| outcome)
                .try_for_each(|identity| lookup.find(identity))?;
        }
        Ok(outcomes)
    }

    fn batch(&self, file: &str, outcomes: &[Outcome], blank: &Rows) -> Batch {
        let faults = outcomes.iter().filter(|(_, outcome)| outcome.is_err()).count() as u64;
        let holed = outcomes
            .iter()
            .flat_map(|(_, outcome)| outcome)
            .any(|identity| !identity.reading.family.board().holes().is_empty());
        let mut batch =
            Batch { rows: blank.blank(), tours: outcomes.len() as u64, faults, holed, first: None };
        for (line, outcome) in outcomes {
            let mut row: Vec<Value> = Vec::with_capacity(self.shown.len());
            row.extend([file.into(), (*line).into(), outcome.is_ok().into()]);
            outcome.iter().for_each(|identity| identity.push_values(&mut row));
            row.resize(self.shown.len() - 1, Value::Null);
            row.push(outcome.as_ref().err().map(String::as_str).into());
            batch.first.get_or_insert_with(|| row.iter().cloned().map(Value::into_owned).collect());
            batch.rows.push(&self.keep(row));
        }
        batch
    }

    fn keep<T>(&self, mut items: Vec<T>) -> Vec<T> {
        let mut shown = self.shown.iter();
        items.retain(|_| shown.next() == Some(&true));
        items
    }
}
