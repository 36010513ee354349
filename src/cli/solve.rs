use std::fmt::Display;
use std::io::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::json;

use super::graph::GraphOption;
use super::keyword::keyword;
use super::options::{Destination, FamilyOptions};
use super::terminal::{Bar, note};
use super::{Status, usage};
use tourcat::board::Size;
use tourcat::construct::solve::{Deadline, Method, Outcome, Solver};
use tourcat::family::{Family, Kind};
use tourcat::network::Tours;
use tourcat::notation::{grid, numbered_board};
use tourcat::output::Output;
use tourcat::table::{Format, Table, Value};
use tourcat::tour::Tour;
use tourcat::words::{join, keywords};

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
    #[arg(long, ignore_case = true, default_value = "auto", value_parser = keyword::<Method>())]
    method: Method,

    /// Explain each step of the method, on standard error
    #[arg(long, conflicts_with_all = ["all_starts", "graph"])]
    trace: bool,

    /// Try every cell as the start, and map the outcomes
    #[arg(long, conflicts_with_all = ["from", "graph"])]
    all_starts: bool,

    /// Another seed gives another tour
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,

    /// How to write the tour [default: grid, or for a graph cells]
    #[arg(long, ignore_case = true, value_parser = keyword::<Layout>())]
    format: Option<Layout>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    family: FamilyOptions,

    #[command(flatten)]
    graph: GraphOption,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or("give a number of seconds above 0")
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
    fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Found(_) => Self::Found,
            Outcome::Failed(_) => Self::Failed,
            Outcome::Impossible(_) => Self::Impossible,
            Outcome::GaveUp => Self::GaveUp,
        }
    }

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
        if let Some(tours) = self.graph.tours(&self.family.tours, Kind::Open)? {
            return self.on_graph(tours);
        }
        // A closed tour has no ends, but it may be written from any cell.
        let start = self.family.tours.ends()?.from;
        self.family.tours.from.take_if(|_| self.family.tours.kind == Some(Kind::Closed));
        let chessboard = (self.method == Method::SquaresAndDiamonds).then(|| Size::new(8, 8)).transpose()?;
        let family = self.family.tours.family(self.family.board.or(chessboard), Kind::Open)?;
        if self.trace && self.method == Method::Auto {
            return usage("--trace needs --method warnsdorff or squares-and-diamonds");
        }
        if self.all_starts {
            return self.destination.write(|out| self.map_starts(&family, out));
        }
        let (&Self { method, seed, trace, .. }, sought) = (&self, family.clone());
        let seek = move |deadline| {
            let tell = |line: String| note!("{line}");
            Ok(Solver { method, seed, deadline, trace: trace.then_some(&tell) }.solve(&sought, start)?)
        };
        self.report(&family, self.within_timeout(seek)?, |tour, out| self.write(&family, &tour, out))
    }

    fn on_graph(&self, tours: Tours) -> anyhow::Result<Status> {
        if self.method != Method::Auto || self.format == Some(Layout::Grid) {
            return usage("a graph has no board: leave out --method, and choose --format cells or json");
        }
        let (family, kind, seed) =
            (tours.to_string(), self.family.tours.kind(Kind::Open), self.seed.unwrap_or(0));
        let outcome = self.within_timeout(move |deadline| Ok(tours.solve(seed, deadline)?))?;
        self.report(&family, outcome, |tour, out| match self.format {
            Some(Layout::Json) => writeln!(out, "{}", json!({ "kind": kind.name(), "cells": tour })),
            _ => writeln!(out, "{tour}"),
        })
    }

    /// Writes the tour, or says why there is none.
    fn report<T>(
        &self,
        family: &impl Display,
        outcome: Outcome<T>,
        write: impl FnOnce(T, &mut Output) -> std::io::Result<()>,
    ) -> anyhow::Result<Status> {
        match outcome {
            Outcome::Found(tour) => {
                return self.destination.write(|out| Ok(write(tour, out).map(|()| Status::Done)?));
            }
            Outcome::Impossible(reason) => {
                note!("impossible: there are no {family}, because {reason}.");
                return Ok(Status::Failed);
            }
            Outcome::Failed(how) => {
                note!("{how}\nThat is the rule's failure, not the board's: try --method auto.")
            }
            Outcome::GaveUp => note!(
                "gave up after {:?}: a tour may still exist. Try a longer --timeout or another --seed.",
                self.timeout
            ),
        }
        Ok(Status::GaveUp)
    }

    /// The solver looks at its deadline only between passes over the board, and those of a huge
    /// board take seconds. So it has a thread of its own, which is not waited for.
    fn within_timeout<T: Send + 'static>(
        &self,
        seek: impl FnOnce(Deadline) -> anyhow::Result<Outcome<T>> + Send + 'static,
    ) -> anyhow::Result<Outcome<T>> {
        // A destination that cannot be written is refused before the work.
        drop(self.destination.open()?);
        let ((sender, outcome), timeout) = (channel(), self.timeout);
        let _spinner = (!self.trace).then(|| Bar::spinner("solving"));
        std::thread::spawn(move || sender.send(seek(Deadline::after(timeout))));
        match outcome.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => Ok(Outcome::GaveUp),
            outcome => outcome.expect("the solver does not panic"),
        }
    }

    fn write(&self, family: &Family, tour: &Tour, out: &mut Output) -> std::io::Result<()> {
        match self.format.unwrap_or(Layout::Grid) {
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

    fn map_starts(&self, family: &Family, out: &mut Output) -> anyhow::Result<Status> {
        let solver = Solver {
            method: self.method,
            seed: self.seed,
            deadline: Deadline::after(self.timeout),
            trace: None,
        };
        let spinner = Bar::spinner("solving");
        let outcomes = solver.every_start(family, FromStart::of)?;
        drop(spinner);
        let rows = outcomes.iter().map(|(cell, outcome)| [Value::text(cell), outcome.name().into()]);
        let table = Table::new(["start", "outcome"], rows);
        let mark =
            |cell, text: &mut String| text.push(outcomes.get(&cell).map_or('-', |outcome| outcome.mark()));
        match self.format.unwrap_or(Layout::Grid) {
            Layout::Grid => out.write_all(grid(family.board().size(), 1, mark).as_bytes())?,
            Layout::Cells => table.write(Format::Table, out)?,
            Layout::Json => table.write(Format::Json, out)?,
        }
        let total = |outcome: FromStart| outcomes.values().filter(|&&other| other == outcome).count();
        let key =
            FromStart::ALL.iter().map(|&outcome| format!("{} {outcome}: {}", outcome.mark(), total(outcome)));
        note!("{}", join(key, "   "));
        Ok(if total(FromStart::GaveUp) > 0 { Status::GaveUp } else { Status::Done })
    }
}
