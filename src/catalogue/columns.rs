//! The one declaration of each stored property. Rows, filters, exports, the column reference and
//! the site all follow from it, and a test holds the migrations to it.

use crate::classify::{Net, Properties};
use crate::published;
use crate::table::{Table, Value};
use crate::words::{join, keywords};

keywords! {
    /// What a column holds when it is not NULL.
    pub enum SqlType {
        /// Whole numbers.
        Integer = "INTEGER",
        /// Text.
        Text = "TEXT",
    }
}
use SqlType::{Integer, Text};

/// A tour with all that its row is made from.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Its place in a catalogue, if it has one.
    pub number: Option<u64>,
    /// Its cells, as it prints.
    pub cells: &'a str,
    /// Its properties.
    pub properties: &'a Properties,
}

/// One column of the table `tours`.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The name in SQL and in every export.
    pub name: &'static str,
    /// The type.
    pub sql_type: SqlType,
    /// What it means, in full sentences.
    pub definition: &'static str,
    /// Its value for one tour.
    pub value: for<'a> fn(Entry<'a>) -> Value<'a>,
}

const fn column(
    name: &'static str,
    sql_type: SqlType,
    definition: &'static str,
    value: for<'a> fn(Entry<'a>) -> Value<'a>,
) -> Column {
    Column { name, sql_type, definition, value }
}

fn segments(entry: Entry, net: Net) -> Value {
    entry.properties.slants.map(|slants| slants.segments[net as usize]).into()
}

fn turns(entry: Entry, angle: usize) -> Value {
    entry.properties.turns.map(|turns| turns[angle]).into()
}

fn end(entry: Entry, which: usize) -> Value {
    entry.properties.ends.map(|ends| Value::text(ends[which])).into()
}

fn magic_sum(entry: Entry, lines: usize) -> Value {
    entry.properties.magic.and_then(|best| best.sums[lines]).map(|(sum, _)| sum).into()
}

/// The columns of `tours`, in order.
#[rustfmt::skip]
pub static COLUMNS: [Column; 31] = [
    column("number", Integer,
        "The tour's place in this catalogue, from 1: most symmetric first, then fewest slants, then by angles, then by cells.",
        |tour| tour.number.into()),
    column("id", Text,
        "The tour's permanent label, the same in every catalogue and release.",
        |tour| tour.properties.id.as_str().into()),
    column("symmetry", Text,
        "asymmetric, binary, quaternary or octonary for a symmetry_order of 1, 2, 4 or 8, and otherwise other.",
        |tour| tour.properties.symmetry().name().into()),
    column("symmetry_order", Integer,
        "How many of the board's symmetries map the diagram onto itself, the identity included.",
        |tour| tour.properties.fixed_by.len().into()),
    column("symmetry_type", Text,
        "For a half turn, eulerian if it keeps a closed tour's direction, bergholtian if it reverses it, and half-turn for other kinds. \
         For a mirror, sulian with no cell on the axis, and murraian with one. For order 4, oblique (a quarter turn) or direct (two mirrors). \
         Any other group of order 2 or 4 is shift. On a narrow board one symmetry may be of two sorts, and is called by the first.",
        |tour| tour.properties.symmetry_type.map(|sort| sort.name()).into()),
    column("fixed_by", Text,
        "The symmetries that map the stored diagram onto itself.",
        |tour| match &tour.properties.fixed_by[..] {
            [identity] => identity.transform().name().into(),
            group => join(group, " ").into(),
        }),
    column("diagrams", Integer,
        "How many diagrams of the family (sets of moves on the fixed board, undirected) are this tour.",
        |tour| tour.properties.diagrams.into()),
    column("slants", Integer,
        "The moves that cross two lines of the grid of 2x2 blocks. Only knight's tours of flat boards with both sides even have slants, segments and angles.",
        |tour| tour.properties.slants.map(|slants| slants.total()).into()),
    column("odd_slants", Integer,
        "The slants of the stored diagram between odd blocks: those chequered like the top left one.",
        |tour| tour.properties.slants.map(|slants| slants.odd).into()),
    column("even_slants", Integer,
        "The slants of the stored diagram between even blocks.",
        |tour| tour.properties.slants.map(|slants| slants.even).into()),
    column("segments_l", Integer,
        "The maximal runs of the stored diagram within net L, the net of the top left corner.",
        |tour| segments(tour, Net::L)),
    column("segments_e", Integer,
        "The same for net E, that of the cell to the corner's right.",
        |tour| segments(tour, Net::E)),
    column("segments_a", Integer,
        "The same for net A, that of the cell below the corner.",
        |tour| segments(tour, Net::A)),
    column("segments_p", Integer,
        "The same for net P, that of the cell diagonally next to the corner.",
        |tour| segments(tour, Net::P)),
    column("angles", Text,
        "Jelliss's letters for the angles on the two diagonal pairs of centre cells, as uv/wx in alphabetical order. NULL if a centre cell is a hole or an end.",
        |tour| tour.properties.angles.as_ref().map(|code| code.as_str()).into()),
    column("turns_37", Integer,
        "The cells at which a knight's two moves make an angle of 37 degrees. Turns and crossings are NULL if a joined side is at most twice as long as the longest leap: 4 cells or fewer, for the knight.",
        |tour| turns(tour, 0)),
    column("turns_53", Integer, "The same for 53 degrees.", |tour| turns(tour, 1)),
    column("turns_90", Integer, "The same for a right angle.", |tour| turns(tour, 2)),
    column("turns_127", Integer, "The same for 127 degrees.", |tour| turns(tour, 3)),
    column("turns_143", Integer, "The same for 143 degrees.", |tour| turns(tour, 4)),
    column("turns_180", Integer, "The same for a straight line.", |tour| turns(tour, 5)),
    column("crossings", Integer,
        "The pairs of moves whose lines meet away from their ends.",
        |tour| tour.properties.crossings.into()),
    column("circuits", Integer,
        "The number of circuits: 1 for a closed tour, and NULL for an open one.",
        |tour| Some(tour.properties.circuits.len()).filter(|&circuits| circuits > 0).into()),
    column("circuit_lengths", Text,
        "The moves in each circuit of a pseudotour, longest first, separated by spaces.",
        |tour| (tour.properties.circuits.len() > 1).then(|| join(&tour.properties.circuits, " ")).into()),
    column("start_cell", Text, "The first cell of the stored open tour.", |tour| end(tour, 0)),
    column("end_cell", Text, "The last cell of the stored open tour.", |tour| end(tour, 1)),
    column("reentrant", Integer,
        "1 if an open tour's ends are a move apart, and otherwise 0.",
        |tour| tour.properties.reentrant.into()),
    column("magic", Text,
        "With the cells numbered from 1: magic if the ranks share a sum and so do the files, semi-magic if only one holds, and otherwise none; \
         diagonally magic adds both long diagonals, and pandiagonal all broken ones. A closed tour is taken from its best start, and on a bent \
         board at its best shift. NULL for pseudotours and for boards with holes.",
        |tour| tour.properties.magic.map(|best| best.magic.name()).into()),
    column("rank_sum", Integer, "The sum of every rank, if some start makes them equal.", |tour| magic_sum(tour, 0)),
    column("file_sum", Integer, "The sum of every file, if some start makes them equal.", |tour| magic_sum(tour, 1)),
    column("cells", Text,
        "The canonical form: the least sequence of cells over the symmetries, starts and directions, with a bar between circuits.",
        |tour| tour.cells.into()),
];

/// The place in [`COLUMNS`] of the one with this name, which there must be.
pub fn column_of(name: &str) -> usize {
    COLUMNS.iter().position(|column| column.name == name).expect("the program knows its own columns")
}

/// The names of [`COLUMNS`], separated by commas.
pub(super) fn names() -> String {
    join(COLUMNS.iter().map(|column| column.name), ", ")
}

/// Every column of every table and view, with its definition.
pub fn definitions() -> Table {
    let header = ["table_name", "column_name", "definition"];
    let tours = COLUMNS.iter().map(|column| ["tours", column.name, column.definition].map(Value::from));
    let others = published::rows(include_str!("../../migrations/definitions.csv"));
    Table::new(header, tours.chain(others.map(|row| header.map(|name| row[name].clone().into()))))
}
