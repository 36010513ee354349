use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use serde_json::json;

use super::options::{Destination, FamilyOptions};
use super::terminal::note;
use super::{Status, usage};
use crate::board::Cell;
use crate::construct::solve::{Deadline, Outcome, Reason, solve};
use crate::construct::squares_and_diamonds::{self, Leaving};
use crate::construct::warnsdorff::{self, Decision, TieBreak};
use crate::family::{Ends, Family, Kind};
use crate::notation::{grid, numbered_board};
use crate::output::Output;
use crate::table::{Format, Table, Value};
use crate::tour::Tour;
use crate::words::{join, keywords};

keywords! {
    enum Method {
        /// Finds a tour, or shows that there is none.
        Auto = "auto",
        /// Warnsdorff's rule. A tie goes to the cell furthest from the centre and then to the least, or with --seed by chance.
        Warnsdorff = "warnsdorff",
        /// The four systems of the chessboard in turn.
        SquaresAndDiamonds = "squares-and-diamonds",
    }
}

keywords! {
    enum Layout {
        /// A numbered board.
        Grid = "grid",
        /// The cells in order.
        Cells = "cells",
        /// An object with the board and the cells.
        Json = "json",
    }
}

/// Find one tour, or say why there is none
///
/// It exits with 0 if a tour is found, 1 if there is none, and 3 if it gives up or the chosen method fails.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat solve --board 8x8 --from g1 --to e4\n  tourcat solve --board 8x8 --method squares-and-diamonds --from a1 --to b1 --trace\n  tourcat solve --board 7x7 --method warnsdorff --all-starts"
)]
#[command(mut_arg("kind", |kind| kind.help("The kind of tour [default: open]")))]
#[command(mut_arg("from", |from| from.help("The cell at which the tour starts, be it open or closed")))]
pub struct Args {
    /// How to seek the tour
    #[arg(long, ignore_case = true, default_value = "auto")]
    method: Method,

    /// Explain each step of the method, on standard error
    #[arg(long, conflicts_with = "all_starts")]
    trace: bool,

    /// Try every cell as the start, and map the outcomes
    #[arg(long, conflicts_with = "from")]
    all_starts: bool,

    /// Another seed gives another tour
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,

    /// How to write the tour
    #[arg(long, ignore_case = true, default_value = "grid")]
    format: Layout,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    family: FamilyOptions,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or("give a number of seconds above 0")
}

enum Attempt {
    Found(Tour),
    Impossible(Reason),
    /// The method failed, though a tour may exist.
    Failed(String),
    GaveUp,
}

keywords! {
    /// How an attempt from one start ended.
    enum FromStart {
        Found = "found",
        Failed = "method failed",
        Impossible = "impossible",
        GaveUp = "gave up",
    }
}

impl FromStart {
    fn mark(self) -> char {
        match self {
            Self::Found => '+',
            Self::Failed => 'x',
            Self::Impossible => '.',
            Self::GaveUp => '?',
        }
    }
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<Status> {
        // A closed tour has no ends, but it may be written from any cell.
        let start = self.family.tours.from;
        self.family.tours.from.take_if(|_| self.family.tours.kind == Some(Kind::Closed));
        let chessboard = (self.method == Method::SquaresAndDiamonds).then(|| crate::board::Size::square(8));
        let family = self.family.tours.family(self.family.board.or(chessboard), Kind::Open)?;
        family.whole(Kind::Open).with_ends(Ends { from: start, to: None })?;
        match self.method {
            Method::SquaresAndDiamonds if !squares_and_diamonds::suits(&family) => {
                return usage("squares and diamonds is a method for plain knight's tours of 8x8");
            }
            Method::Warnsdorff if family.kind() == Kind::Pseudo || family.symmetric().is_some() => {
                return usage("Warnsdorff's rule makes neither pseudotours nor symmetry");
            }
            Method::Auto if self.trace => {
                return usage("--trace needs --method warnsdorff or squares-and-diamonds");
            }
            _ => {}
        }
        let (mut out, deadline) = (self.destination.open()?, Deadline::after(self.timeout));
        if self.all_starts {
            let status = self.map_starts(&family, deadline, &mut out)?;
            return Ok(out.finish().map(|()| status)?);
        }
        match self.attempt(&family, start, deadline)? {
            Attempt::Found(tour) => {
                self.write(&family, &tour, &mut out)?;
                return Ok(out.finish().map(|()| Status::Done)?);
            }
            Attempt::Impossible(reason) => {
                note!("impossible: there are no {family}, because {reason}.");
                return Ok(Status::Failed);
            }
            Attempt::Failed(how) => note!("{how}"),
            Attempt::GaveUp => note!(
                "gave up after {:?}: a tour may still exist. Try a longer --timeout or another --seed.",
                self.timeout
            ),
        }
        Ok(Status::GaveUp)
    }

    fn attempt(&self, family: &Family, start: Option<Cell>, deadline: Deadline) -> anyhow::Result<Attempt> {
        let seed = self.seed.unwrap_or(0);
        let by_theorem =
            || family.obstruction().map(|obstruction| Attempt::Impossible(Reason::Theorem(obstruction)));
        let attempt = match self.method {
            Method::Auto => match solve(family, seed, deadline)? {
                Outcome::Found(tour) => Attempt::Found(tour),
                Outcome::Impossible(reason) => Attempt::Impossible(reason),
                Outcome::GaveUp => Attempt::GaveUp,
            },
            Method::Warnsdorff => by_theorem().unwrap_or_else(|| self.warnsdorff(family, start)),
            Method::SquaresAndDiamonds => {
                by_theorem().unwrap_or_else(|| self.squares_and_diamonds(family, seed))
            }
        };
        Ok(match (attempt, start) {
            (Attempt::Found(tour), Some(start)) if tour.kind() == Kind::Closed => {
                let (behind, ahead) = tour.cells().split_at(tour.place(start).unwrap_or(0));
                Attempt::Found(Tour::new(family, [[ahead, behind].concat()])?)
            }
            (attempt, _) => attempt,
        })
    }

    fn warnsdorff(&self, family: &Family, start: Option<Cell>) -> Attempt {
        let mut step = 0;
        let watch = |Decision { at, candidates, chosen }: Decision| {
            step += 1;
            if self.trace {
                note!(
                    "{step}. {at}: {} -> {chosen}",
                    join(candidates.iter().map(|(cell, onward)| format!("{cell} ({onward})")), ", ")
                );
            }
        };
        let ties = self.seed.map_or(TieBreak::Outermost, TieBreak::Random);
        warnsdorff::follow(family, start.unwrap_or(family.board().first_cell()), ties, watch).map_or_else(
            |failure| {
                let so_far = if failure.path.len() <= 1000 { format!("\n{}", join(&failure.path, " ")) } else { String::new() };
                Attempt::Failed(format!("Warnsdorff's rule fails: {failure}. That is the rule's failure, not the board's: try --method auto.{so_far}"))
            },
            Attempt::Found,
        )
    }

    fn squares_and_diamonds(&self, family: &Family, seed: u64) -> Attempt {
        let Some(solution) = squares_and_diamonds::solve(family, Leaving::Tidily, seed) else {
            return Attempt::Failed(
                "The method of squares and diamonds fails here: try --method auto.".into(),
            );
        };
        if self.trace {
            note!("The case is {}.", solution.case);
            for (number, (system, quadrants)) in (1..).zip(solution.stages()) {
                note!("{number}. {system}: {}", join(quadrants.iter().map(|cells| join(*cells, " ")), " / "));
            }
        }
        Attempt::Found(solution.tour)
    }

    fn write(&self, family: &Family, tour: &Tour, out: &mut Output) -> std::io::Result<()> {
        match self.format {
            Layout::Grid => out.write_all(numbered_board(tour).as_bytes()),
            Layout::Cells => writeln!(out, "{tour}"),
            Layout::Json => {
                let (board, wrap, piece) = (
                    family.board().size().to_string(),
                    family.board().wrap().name(),
                    family.piece().to_string(),
                );
                writeln!(
                    out,
                    "{}",
                    json!({ "board": board, "wrap": wrap, "piece": piece, "kind": tour.kind().name(), "cells": tour.to_string() })
                )
            }
        }
    }

    fn map_starts(&self, family: &Family, deadline: Deadline, out: &mut Output) -> anyhow::Result<Status> {
        const MOST_CELLS: usize = 10_000;
        let board = family.board();
        if board.cell_count() > MOST_CELLS || family.kind() == Kind::Pseudo {
            return usage(format!("--all-starts is for open and closed tours of up to {MOST_CELLS} cells"));
        }
        let outcomes = board.cells().map(|start| Ok((start, self.outcome(family, start, deadline)?)));
        let outcomes = outcomes.collect::<anyhow::Result<BTreeMap<Cell, FromStart>>>()?;
        let rows = outcomes.iter().map(|(cell, outcome)| [Value::text(cell), outcome.name().into()]);
        let table = Table::new(["start", "outcome"], rows);
        let mark =
            |cell, text: &mut String| text.push(outcomes.get(&cell).map_or('-', |outcome| outcome.mark()));
        match self.format {
            Layout::Grid => out.write_all(grid(board.size(), 1, mark).as_bytes())?,
            Layout::Cells => table.write(Format::Table, out)?,
            Layout::Json => table.write(Format::Json, out)?,
        }
        let total = |outcome: FromStart| outcomes.values().filter(|&&other| other == outcome).count();
        let key =
            FromStart::ALL.iter().map(|&outcome| format!("{} {outcome}: {}", outcome.mark(), total(outcome)));
        note!("{}", join(key, "   "));
        Ok(if total(FromStart::GaveUp) > 0 { Status::GaveUp } else { Status::Done })
    }

    fn outcome(&self, family: &Family, start: Cell, deadline: Deadline) -> anyhow::Result<FromStart> {
        let ends = Ends { from: Some(start).filter(|_| family.kind() == Kind::Open), ..family.ends() };
        let Ok(from_there) = family.clone().with_ends(ends) else { return Ok(FromStart::Impossible) };
        if deadline.has_passed() {
            return Ok(FromStart::GaveUp);
        }
        Ok(match self.attempt(&from_there, Some(start), deadline)? {
            Attempt::Found(_) => FromStart::Found,
            Attempt::Failed(_) => match solve(&from_there, 0, deadline)? {
                Outcome::Impossible(_) => FromStart::Impossible,
                _ => FromStart::Failed,
            },
            Attempt::Impossible(_) => FromStart::Impossible,
            Attempt::GaveUp => FromStart::GaveUp,
        })
    }
}
