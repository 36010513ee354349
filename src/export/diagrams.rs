//! The file of every diagram, made on other threads while the tours are read.

use std::fmt::NumBuffer;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::sync_channel;

use crate::catalogue::{Catalogue, Error, Record, column_of};
use crate::enumerate::Search;
use crate::ordered::{self, Outlet};
use crate::table::Value;
use crate::tour::Printer;

pub const NAMES: [&str; 3] = ["number", "transform", "cells"];

/// The number, the count of diagrams, and the cells of some consecutive tours.
type Batch = Vec<[Value<'static>; 3]>;

const BATCH: usize = 512;

/// Writes the diagrams of each row of `tours` that `read` feeds in.
pub fn write_beside(
    catalogue: &Catalogue,
    out: &mut (dyn Write + Send),
    read: impl FnOnce(&mut dyn FnMut(&[Value])) -> Result<(), Error>,
) -> Result<(), Error> {
    let (record, path) = (catalogue.record(), catalogue.path());
    Search::fits(record.family.board())?;
    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel(8);
        let writer = scope.spawn(|| write(record, path, batches.into_iter(), out));
        let (columns, mut batch) = (["number", "diagrams", "cells"].map(column_of), Batch::new());
        // A batch is refused only once the writer has failed, and that is reported below.
        let was_read = read(&mut |row| {
            batch.push(columns.map(|column| row[column].clone().into_owned()));
            if batch.len() == BATCH {
                let _ = sender.send(std::mem::take(&mut batch));
            }
        });
        let _ = sender.send(batch);
        drop(sender);
        writer.join().expect("the writer does not panic").and(was_read)
    })
}

/// No field of these rows needs quoting.
fn write(
    record: &Record,
    path: &Path,
    batches: impl Iterator<Item = Batch> + Send,
    out: &mut dyn Write,
) -> Result<(), Error> {
    writeln!(out, "{}", NAMES.join(","))?;
    let transforms: &Vec<String> = &record.family.symmetries().iter().map(|g| format!(",{g},")).collect();
    let hire = || {
        let mut printer = Printer::new(&record.family);
        move |batch: Batch, outlet: &Outlet<Result<Vec<u8>, Error>>| {
            let mut lines = Vec::new();
            let printed = batch.iter().try_for_each(|[number, diagrams, cells]| {
                let (number, tour) = record.parse(path, number, cells)?;
                printer.diagrams(&tour, diagrams.as_count().unwrap_or(0), &mut lines, |symmetry, line| {
                    line.extend(number.format_into(&mut NumBuffer::new()).as_bytes());
                    line.extend(transforms[symmetry].as_bytes());
                });
                Ok(())
            });
            outlet.send(printed.map(|()| lines))
        }
    };
    let flow = ordered::run(batches, hire, |lines| {
        lines
            .and_then(|lines| Ok(out.write_all(&lines)?))
            .map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    flow.break_value().map_or(Ok(()), Err)
}
