use std::io::Write;

use super::options::TableOptions;
use super::terminal::note;
use super::{Status, usage};
use tourcat::board::{Piece, Size, Step};
use tourcat::construct::magic::{Square, Torus};
use tourcat::notation::numbered_board;
use tourcat::table::{Format, Table, TableWriter, Value};
use tourcat::words::join;

/// Make magic squares by step-sidestep tours of an odd torus
///
/// Each square has its middle number in the centre, and is oriented by Frénicle's rule. The step and
/// sidestep are given as they lie in that orientation.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat magic --board 7x7 --piece knight\n  tourcat magic --board 5x5 --step 1,1 --sidestep 0,-1"
)]
pub struct Args {
    /// A square of odd side
    #[arg(long, value_name = "NxN", default_value = "5x5")]
    board: Size,

    /// Only squares whose step and sidestep are both moves of this piece
    #[arg(long, conflicts_with = "step")]
    piece: Option<Piece>,

    /// Make the one tour with this step: files to the right, then ranks up
    #[arg(long, value_name = "X,Y", requires = "sidestep", allow_hyphen_values = true, value_parser = step)]
    step: Option<Step>,

    /// The move to make when the step is blocked
    #[arg(long, value_name = "X,Y", requires = "step", allow_hyphen_values = true, value_parser = step)]
    sidestep: Option<Step>,

    #[command(flatten)]
    table: TableOptions,
}

fn step(text: &str) -> Result<Step, &'static str> {
    let parts = text.trim().trim_matches(['(', ')']).split_once(',');
    parts
        .and_then(|(x, y)| Some(Step::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
        .ok_or("write two whole numbers, as in 1,-2")
}

const COLUMNS: [&str; 7] = ["piece", "step", "sidestep", "magic", "sum", "numbers", "cells"];

fn row(square: &Square) -> [Value<'static>; 7] {
    let magic = square.sums.magic();
    let sum = (magic >= tourcat::classify::Magic::Magic).then_some(square.sums.ranks[0]);
    let [piece, step, sidestep] =
        [Value::text(square.family.piece()), Value::text(square.step), Value::text(square.sidestep)];
    [
        piece,
        step,
        sidestep,
        magic.name().into(),
        sum.into(),
        join(square.numbers(), " ").into(),
        Value::text(&square.tour),
    ]
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        let (torus, format) = (Torus::new(self.board).or_else(usage)?, self.table.format);
        self.table.destination.write(|out| {
            let squares: Box<dyn Iterator<Item = Square>> =
                match self.step.zip(self.sidestep).map(|(step, sidestep)| torus.square(step, sidestep)) {
                    Some(square) if format == Format::Table => {
                        let square = square?;
                        writeln!(out, "{}", numbered_board(&square.tour))?;
                        return Ok(
                            Table::new(COLUMNS[..5].iter().copied(), [row(&square)]).write_fields(out)?
                        );
                    }
                    Some(square) => Box::new(std::iter::once(square?)),
                    None => Box::new(torus.magic_squares(self.piece.as_ref()).or_else(usage)?),
                };
            let mut writer = TableWriter::new(format, &COLUMNS, out);
            let mut squares = squares.peekable();
            if squares.peek().is_none() {
                note!("There is no such square.");
            }
            squares.try_for_each(|square| writer.row(&row(&square)))?;
            Ok(writer.finish()?)
        })?;
        Ok(Status::Done)
    }
}
