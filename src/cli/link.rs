use std::io;
use std::ops::ControlFlow;

use anyhow::{bail, ensure};
use num_bigint::BigUint;

use super::options::{Database, ReadingOptions, TableOptions};
use super::source::{Chosen, Source};
use super::terminal::{Bar, note};
use super::{Status, usage};
use tourcat::board::Cell;
use tourcat::catalogue::Filter;
use tourcat::construct::link::{self, Cuts, LinkError, Linker, Linking, Seen};
use tourcat::family::{Family, Kind};
use tourcat::output::Output;
use tourcat::progress::Progress;
use tourcat::table::{Table, TableWriter, Value};

/// Link a pseudotour's circuits into tours, or close an open tour
///
/// A simple linking deletes one move from each circuit. `tourcat draw --linked-from` shows its polygon.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat link collini --count\n  tourcat link squares-and-diamonds --symmetric half-turn --limit 3\n  tourcat solve --board 8x8 | tourcat link -"
)]
#[command(mut_arg("kind", |kind| kind.help("The kind of tour to make [default: closed]")))]
pub struct Args {
    /// squares-and-diamonds, collini, numbers or ids in the catalogue, or files [default: the whole catalogue]
    #[arg(value_name = "NAME|NUMBER|ID|FILE")]
    sources: Vec<Source>,

    /// Print only how many linkings each has
    #[arg(long)]
    count: bool,

    /// Delete two moves from each circuit
    #[arg(long)]
    double: bool,

    /// List one linking of each distinct tour, or with --count, count those too
    #[arg(long)]
    distinct: bool,

    /// Stop after this many linkings
    #[arg(long, value_name = "N", conflicts_with = "count")]
    limit: Option<u64>,

    #[command(flatten)]
    database: Database,

    #[command(flatten)]
    table: TableOptions,

    #[command(flatten)]
    reading: ReadingOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let options = &self.reading.family.tours;
        if options.kind == Some(Kind::Pseudo) || options.pattern.is_some() {
            return usage(
                "a linking is a tour, closed or open: to link the pseudotours of a pattern, build their catalogue and give it with --db",
            );
        }
        let chosen = self.chosen()?;
        for one in &chosen {
            let plain_closing = !(self.count || self.double || self.distinct || options.symmetric.is_some())
                && self.family(one)?.kind() == Kind::Closed;
            match one.tour.kind() {
                Kind::Closed => bail!(
                    "{} is a closed tour already: linking takes a pseudotour or an open tour",
                    one.origin
                ),
                Kind::Open if !plain_closing => {
                    return usage(
                        "an open tour can only be closed: leave out --count, --double, --distinct, --symmetric, --kind and the ends",
                    );
                }
                _ => {}
            }
        }
        self.table
            .destination
            .write(|out| if self.count { self.counts(&chosen, out) } else { self.list(&chosen, out) })
    }

    fn chosen(&self) -> anyhow::Result<Vec<Chosen>> {
        const MOST: u64 = 1_000_000;
        // The other options describe the tours that are to be made.
        let reading = self.reading.of_board();
        Source::refuse_idle_options(&self.sources, &self.database, &reading)?;
        if !self.sources.is_empty() {
            return Source::all(&self.sources, &self.database, &reading);
        }
        let catalogue = self.database.open()?;
        let record = catalogue.record();
        ensure!(
            record.family.kind() != Kind::Closed,
            "{} holds {}: name a pseudotour, such as collini, or a catalogue of them with --db",
            catalogue.path().display(),
            record.title()
        );
        ensure!(record.tally.distinct <= MOST, "at most {MOST} are linked at once: give their numbers");
        Chosen::from_catalogue(&catalogue, &Filter::default(), &reading)
    }

    /// The tours that are wanted from `one`.
    fn family(&self, one: &Chosen) -> anyhow::Result<Family> {
        let options = &self.reading.family.tours;
        let family = one.family.whole(options.kind(Kind::Closed)).with_ends(options.ends()?)?;
        Ok(family.with_restrictions(self.reading.restrictions()?)?.with_symmetry(options.symmetric))
    }

    fn cuts(&self) -> Cuts {
        if self.double { Cuts::Double } else { Cuts::Simple }
    }

    fn counts(&self, chosen: &[Chosen], out: &mut Output) -> anyhow::Result<Status> {
        let distinct = self.distinct || self.reading.family.tours.symmetric.is_some();
        let bar = Bar::new();
        bar.begin("counting", if chosen.len() > 1 { chosen.len() as u64 } else { 0 });
        let row = |one: &Chosen| {
            let family = self.family(one)?;
            let (linker, mut row) =
                (Linker::new(&family, &one.tour, self.cuts())?, vec![Value::text(&one.origin)]);
            if distinct {
                let (diagrams, distinct) = linker.tally()?;
                row.extend([diagrams.into(), distinct.into()]);
            } else {
                row.push(BigUint::from(linker.count()?).into());
            }
            bar.advance(1);
            Ok(row)
        };
        let columns = ["pseudotour", "diagrams"].into_iter().chain(distinct.then_some("distinct_tours"));
        let table = Table::new(columns, chosen.iter().map(row).collect::<anyhow::Result<Vec<_>>>()?);
        drop(bar);
        table.write(self.table.format, out)?;
        Ok(Status::Done)
    }

    fn list(&self, chosen: &[Chosen], out: &mut Output) -> anyhow::Result<Status> {
        let mut writer = TableWriter::new(
            self.table.format,
            &["source", "polygon", "deleted", "inserted", "linking", "cells"],
            out,
        );
        let (limit, mut written, mut status) = (self.limit.unwrap_or(u64::MAX), 0, Status::Done);
        let mut seen = self.distinct.then(Seen::default);
        for one in chosen.iter().filter(|_| limit > 0) {
            let mut write = |linking: Linking| -> ControlFlow<io::Result<()>> {
                written += 1;
                let row = [
                    one.origin.as_str().into(),
                    spell(linking.polygon, [' ', ' ']),
                    spell(linking.deleted.as_flattened(), ['-', ' ']),
                    spell(linking.inserted.as_flattened(), ['-', ' ']),
                    written.into(),
                    spell(linking.tour.cells(), [' ', ' ']),
                ];
                match writer.row(&row) {
                    Ok(()) if written < limit => ControlFlow::Continue(()),
                    stopped => ControlFlow::Break(stopped),
                }
            };
            let family = self.family(one)?;
            let flow = match (one.tour.kind(), &mut seen) {
                (Kind::Open, _) => Ok(link::close(&family, &one.tour, &mut write).unwrap_or_else(|| {
                    let (why, outcome) =
                        family.obstruction().map_or((String::new(), Status::GaveUp), |why| {
                            (format!(", and none can: {why}"), Status::Failed)
                        });
                    note!("No linkage polygon was found that closes {}{why}.", one.origin);
                    status = outcome;
                    ControlFlow::Continue(())
                })),
                (_, Some(seen)) => Linker::new(&family, &one.tour, self.cuts())?.visit_distinct(seen, write),
                (_, None) => Linker::new(&family, &one.tour, self.cuts())?.visit(write),
            };
            if let Err(LinkError::GaveUp) = flow {
                note!("{}: {}.", one.origin, LinkError::GaveUp);
                status = Status::GaveUp;
                continue;
            }
            if let ControlFlow::Break(stopped) = flow? {
                stopped?;
                break;
            }
        }
        writer.finish()?;
        if written == 0 && limit > 0 && status == Status::Done {
            note!("There is no such linking.");
        }
        Ok(status)
    }
}

/// The names of some cells, with each of two separators in turn between them.
fn spell(cells: &[Cell], separators: [char; 2]) -> Value<'static> {
    let mut text = String::with_capacity(4 * cells.len());
    for (cell, &separator) in cells.iter().zip(separators.iter().cycle()) {
        cell.push_name(&mut text);
        text.push(separator);
    }
    text.pop().map(|_| text).into()
}
