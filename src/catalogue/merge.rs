//! Joins the parts of a sharded build.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;

use super::capacity::Capacity;
use super::columns::column_of;
use super::contents::{Contents, append};
use super::recorder::Recorder;
use super::{Catalogue, Error, Record, store};
use crate::enumerate::{Search, Shard};
use crate::progress::Progress;
use crate::words::join;

/// Stores at `path` what one build of the whole family would, given each of its parts once.
pub fn merge(parts: &[PathBuf], path: &Path, progress: &dyn Progress) -> Result<Record, Error> {
    let records: Vec<Record> =
        parts.iter().map(|part| Catalogue::open(part).map(|part| part.record)).collect::<Result<_, _>>()?;
    let Record { family, methods, .. } = check_parts(parts, &records)?;
    Search::fits(family.board())?;
    store::check_destination(path, family, Shard::WHOLE)?;
    let tours = records.iter().fold(0u64, |sum, record| sum.saturating_add(record.tally.distinct));
    Capacity::new(family, Some(path)).check(tours as f64, 1.0)?;

    progress.begin("reading", tours);
    let all = Mutex::new(Vec::new());
    parts.par_iter().zip(&records).try_for_each(|(part, record)| {
        read_part(part, record, progress, |more| {
            append(&mut all.lock().expect("appending does not panic"), more)
        })
    })?;
    progress.begin("sorting", 0);
    let contents =
        Contents::from_records(family, Shard::WHOLE, all.into_inner().expect("appending does not panic"));
    if let Some(tour) = contents.repeated() {
        return Err(Error::Parts(format!(
            "two parts hold {tour}: build them all again with one version of tourcat"
        )));
    }
    store::store(path, &contents, methods.clone(), progress)
}

/// The first record, if the parts are all of one build and each is there once.
fn check_parts<'a>(parts: &[PathBuf], records: &'a [Record]) -> Result<&'a Record, Error> {
    let refuse = |why: String| Err(Error::Parts(why));
    let Some(first) = records.first() else { return refuse("no parts were given".into()) };
    let describe = |record: &Record| format!("{}, by tourcat {}", record.title(), record.program_version);
    let mut holders: Vec<Option<&PathBuf>> = vec![None; first.shard.parts() as usize];
    for (part, record) in parts.iter().zip(records) {
        // Another version may cut the search differently.
        if (&record.family, record.shard.parts(), &record.program_version)
            != (&first.family, first.shard.parts(), &first.program_version)
        {
            return refuse(format!(
                "{} holds {}, but {} holds {}",
                part.display(),
                describe(record),
                parts[0].display(),
                describe(first)
            ));
        }
        if let Some(earlier) = holders[record.shard.index() as usize].replace(part) {
            return refuse(format!(
                "part {} is given twice, as {} and as {}",
                record.shard,
                earlier.display(),
                part.display()
            ));
        }
    }
    let missing: Vec<_> = (0..holders.len())
        .filter(|&index| holders[index].is_none())
        .map(|index| format!("{index}/{}", holders.len()))
        .collect();
    match missing.len() {
        0 => Ok(first),
        1 => Err(Error::PartsMissing(format!("part {} is missing", missing[0]))),
        count => Err(Error::PartsMissing(format!(
            "{count} parts are missing ({}{})",
            join(missing.iter().take(20), ", "),
            if count > 20 { " and more" } else { "" }
        ))),
    }
}

/// Hands on the records of a part's tours, and fails if its rows are not those that it was built with.
fn read_part(
    path: &Path,
    record: &Record,
    progress: &dyn Progress,
    keep: impl Fn(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    const BATCH_BYTES: usize = 1 << 16;
    let (mut recorder, mut records) = (Recorder::new(&record.family), Vec::new());
    let [number, cells] = ["number", "cells"].map(column_of);
    Catalogue::open(path)?.each_intact_row(progress, |row| {
        recorder.record(&record.parse(path, &row[number], &row[cells])?.1, &mut records);
        if records.len() >= BATCH_BYTES { keep(&std::mem::take(&mut records)) } else { Ok(()) }
    })?;
    keep(&records)
}
