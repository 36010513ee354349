//! Classifies a catalogue's contents into the rows of its tables.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use super::columns::{COLUMNS, Entry, definitions};
use super::contents::Contents;
use super::digest::{self, push_field};
use super::{Error, Record};
use crate::board::Group;
use crate::classify::Classifier;
use crate::enumerate::Tally;
use crate::enumerate::angles::Cases;
use crate::family::Family;
use crate::ordered::{self, Outlet};
use crate::progress::Progress;
use crate::table::{Table, Value};
use crate::tour::{Canonicaliser, Tour};
use crate::words::join;

/// A row of `tours`.
pub(super) type Row<'a> = [Value<'a>; COLUMNS.len()];

/// A value whose text, if any, lies in its chunk's.
enum Field {
    Null,
    Integer(i64),
    Text(Range<u32>),
}

/// Consecutive rows.
#[derive(Default)]
struct Chunk {
    text: String,
    fields: Vec<Field>,
    diagrams: u64,
    groups: BTreeSet<Group>,
}

/// What is known once every row has been made.
pub(super) struct Totals {
    tally: Tally,
    digest: String,
    /// The values of `fixed_by`.
    groups: BTreeSet<Group>,
}

/// One of the tables other than `tours`.
pub(super) struct SmallTable {
    pub name: &'static str,
    pub table: Table,
    /// The places of the columns that tell what a row is about.
    pub key: &'static [usize],
    /// Whether rows that users add are welcome.
    pub takes_users_rows: bool,
}

impl Contents {
    /// Visits the rows of `tours` in order, while other threads classify the next ones.
    pub fn each_row(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Row) -> Result<(), Error>,
    ) -> Result<Totals, Error> {
        const ROWS: usize = 256;
        let classifier = Classifier::new(&self.family);
        let hire = || {
            let (mut classifier, mut tour, mut cells) =
                (classifier.clone(), Tour::blank(&self.family), String::new());
            move |first: usize, outlet: &Outlet<Chunk>| {
                let mut chunk =
                    Chunk { fields: Vec::with_capacity(ROWS * COLUMNS.len()), ..Chunk::default() };
                for index in first..self.len().min(first + ROWS) {
                    self.unpack(index, &mut tour);
                    cells.clear();
                    tour.push_text(&mut cells);
                    let properties = classifier.classify_canonical(&tour, &cells);
                    chunk.push(Entry {
                        number: Some(index as u64 + 1),
                        cells: &cells,
                        properties: &properties,
                    });
                }
                outlet.send(chunk)
            }
        };
        let (mut hasher, mut tally, mut groups) =
            (digest::hasher(&self.family, self.shard), Tally::default(), BTreeSet::new());
        let outcome = ordered::run((0..self.len()).step_by(ROWS), hire, |mut chunk| {
            let rows = chunk.fields.as_chunks::<{ COLUMNS.len() }>().0;
            let value = |field: &Field| match *field {
                Field::Null => Value::Null,
                Field::Integer(integer) => Value::Integer(integer),
                Field::Text(Range { start, end }) => chunk.text[start as usize..end as usize].into(),
            };
            if let Err(error) = rows.iter().try_for_each(|fields| visit(&fields.each_ref().map(value))) {
                return ControlFlow::Break(error);
            }
            hasher.update(chunk.text.as_bytes());
            tally += Tally { distinct: rows.len() as u64, diagrams: chunk.diagrams };
            groups.append(&mut chunk.groups);
            progress.advance(rows.len() as u64);
            if progress.interrupted() {
                ControlFlow::Break(Error::Interrupted)
            } else {
                ControlFlow::Continue(())
            }
        });
        outcome
            .break_value()
            .map_or_else(|| Ok(Totals { tally, digest: hasher.finalize().to_string(), groups }), Err)
    }

    /// The other tables, as they should be.
    pub fn small_tables(&self, totals: &Totals, record: &Record) -> [SmallTable; 5] {
        let canonicaliser = Canonicaliser::new(&self.family);
        let group = canonicaliser.group();
        let orientations = totals.groups.iter().flat_map(|fixed_by| {
            let row = move |index: usize| [join(fixed_by.iter(), " ").into(), Value::text(group[index])];
            canonicaliser.orientations(fixed_by).into_iter().map(row)
        });
        let cells = self.family.board().cells();
        let images = group.iter().flat_map(|&g| {
            cells.clone().map(move |cell| [Value::text(g), Value::text(cell), Value::text(g.apply(cell))])
        });
        let small = |name, key, table| SmallTable { name, key, table, takes_users_rows: false };
        [
            small(
                "angle_cases",
                &[0, 2, 3][..],
                angle_cases(&self.family, (0..self.len()).map(|index| self.tour(index))),
            ),
            small("orientations", &[0, 1], Table::new(["fixed_by", "transform"], orientations)),
            small("cell_images", &[0, 1], Table::new(["transform", "cell", "image"], images)),
            SmallTable { takes_users_rows: true, ..small("column_definitions", &[0, 1], definitions()) },
            small("catalogue", &[], record.to_table()),
        ]
    }
}

/// The table `angle_cases` for these tours. Only the closed knight's tours of 6x6 have any.
pub(super) fn angle_cases(family: &Family, tours: impl Iterator<Item = Tour>) -> Table {
    let names = ["number", "pair", "at_c4", "at_d3", "eliminated", "tours"];
    if *family != Family::jelliss() {
        return Table { columns: names.map(String::from).into(), rows: Vec::new() };
    }
    let cases = Cases::derive();
    let mut showing = vec![0u64; cases.all().len()];
    for [one, other] in tours.map(|tour| cases.shown_by(&tour)) {
        showing[one] += 1;
        showing[other] += u64::from(other != one);
    }
    let rows = (1u64..).zip(cases.all()).zip(showing).map(|((number, case), tours)| {
        let [at_c4, at_d3] = case.paths.map(|path| join(path, "-").into());
        let (reason, tours) =
            (case.elimination.as_ref().map(Value::text), case.elimination.is_none().then_some(tours));
        [number.into(), join(case.pair, "").into(), at_c4, at_d3, reason.into(), tours.into()]
    });
    Table::new(names, rows)
}

impl Chunk {
    fn push(&mut self, entry: Entry) {
        for (place, column) in COLUMNS.iter().enumerate() {
            let (value, start) = ((column.value)(entry), self.text.len() as u32);
            push_field(place, &value, &mut self.text);
            self.fields.push(match value {
                Value::Null => Field::Null,
                Value::Integer(integer) => Field::Integer(integer),
                _ => Field::Text(start..self.text.len() as u32 - 1),
            });
        }
        self.diagrams += entry.properties.diagrams as u64;
        if !self.groups.contains(&entry.properties.fixed_by) {
            self.groups.insert(entry.properties.fixed_by.clone());
        }
    }
}

impl Totals {
    pub fn record(&self, contents: &Contents, methods: String) -> Record {
        let (family, shard, program_version) =
            (contents.family.clone(), contents.shard, crate::VERSION.to_owned());
        Record { family, shard, methods, program_version, tally: self.tally, digest: self.digest.clone() }
    }
}
