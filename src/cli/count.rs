use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use num_bigint::BigUint;

use super::boards::Boards;
use super::graph::GraphOption;
use super::keyword::{self, keyword};
use super::options::{Destination, TourOptions, explain_if_empty};
use super::terminal::{Bar, note};
use super::{Status, usage};
use tourcat::board::Direction;
use tourcat::count::{By, Class, Count, Counter, Estimate, Ledger, Method, Standing, Subtotal};
use tourcat::enumerate::Shard;
use tourcat::family::{Family, Kind};
use tourcat::network::Tours;
use tourcat::table::{Format, Table, TableWriter, Value};
use tourcat::words::plural;

/// Count a family's tours exactly, without listing them
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat count --board 6x10 --distinct\n  tourcat count --board 8x6 --by slants\n  tourcat count --board 3x1..100 --format bfile\n  tourcat count --board 9x10 --estimate\n  tourcat count --board 6x12 --ledger 6x12.ledger"
)]
pub struct Args {
    /// Also count the distinct tours
    #[arg(long, conflicts_with_all = ["by", "graph"])]
    distinct: bool,

    /// Make a census of the diagrams
    #[arg(long, ignore_case = true, conflicts_with = "graph", value_parser = keyword::<By>())]
    by: Option<By>,

    /// Use this method [default: whichever looks quicker]
    #[arg(long, ignore_case = true, value_parser = keyword::<Method>())]
    method: Option<Method>,

    /// The most memory to use, as in 500M or 4G [default: 70% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<u64>,

    /// The folder for what does not fit in memory [default: a temporary one on a disk]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// Sweep in this direction, as a check [default: along the longer side]
    #[arg(long, ignore_case = true, conflicts_with = "graph", value_parser = keyword::<Direction>())]
    sweep: Option<Direction>,

    /// Only say what the count would take
    #[arg(long)]
    estimate: bool,

    /// Record each finished part in this folder, and resume from it
    #[arg(long, value_name = "DIR", conflicts_with = "distinct")]
    ledger: Option<PathBuf>,

    /// Do only share I of N of the ledger's parts, counted from 0
    #[arg(long, value_name = "I/N", requires = "ledger")]
    shard: Option<Shard>,

    /// Only count N of the ledger's rows again, without using symmetry, and fail if one differs
    #[arg(long, value_name = "N", requires = "ledger", conflicts_with_all = ["shard", "estimate"])]
    recheck: Option<NonZeroUsize>,

    /// How to write the counts
    #[arg(long, ignore_case = true, default_value = "table", value_parser = layouts())]
    format: Layout,

    #[command(flatten)]
    destination: Destination,

    /// Ranks by files; either or both may be a range, as in 3x1..100 [default: 6x6]
    #[arg(long, value_name = "RxF", value_parser = Boards::rectangles, help_heading = "Family")]
    board: Option<Boards>,

    /// The square boards with these sides, as in 5..8
    #[arg(long, value_name = "RANGE", value_parser = Boards::squares, conflicts_with_all = ["board", "graph"], help_heading = "Family")]
    squares: Option<Boards>,

    #[command(flatten)]
    tours: TourOptions,

    #[command(flatten)]
    graph: GraphOption,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Table(Format),
    BFile,
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    let bfile = PossibleValue::new("bfile")
        .help("An OEIS b-file of a range of boards: diagrams, or distinct tours with --distinct");
    let names = keyword::values::<Format>().chain([bfile]);
    PossibleValuesParser::new(names).map(|name| name.parse().map_or(Layout::BFile, Layout::Table))
}

fn memory(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let (prefix, base) =
        unit.strip_suffix("IB").map_or((unit.trim_end_matches('B'), 1000f64), |prefix| (prefix, 1024.0));
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == prefix);
    let size =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * base.powi(power as i32));
    size.filter(|&size| size >= 1e6)
        .map(|size| size as u64)
        .ok_or("give a size of 1M or more with its unit, as in 500M or 4G".into())
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        self.check()?;
        let (graph, bar) = (self.graph.family(&self.tours)?, Bar::new());
        let sizes =
            self.boards().map_or(vec![None], |boards| boards.sizes.iter().copied().map(Some).collect());
        let usual = if self.by == Some(By::Start) { Kind::Open } else { Kind::Closed };
        let sizes = sizes.into_iter().filter(|_| graph.is_none());
        let families: Vec<Family> =
            sizes.map(|size| self.tours.family(size, usual)).collect::<Result<_, _>>()?;
        let counter = Counter {
            method: self.method.or(self.sweep.map(|_| Method::Sweep)),
            memory: self.memory.unwrap_or_else(tourcat::machine::spare_memory),
            scratch: self.scratch.as_deref(),
            direction: self.sweep,
            distinct: self.distinct,
            progress: &bar,
        };
        let ledger = self.ledger.as_deref().map(|path| match &graph {
            Some(tours) => tours.ledger(path, counter),
            None => Ledger::open(path, &families[0], self.by, counter),
        });
        let (ledger, mut out) = (ledger.transpose()?, self.destination.open()?);
        let mut report = |table: Table| bar.suspend(|| table.write(self.table_format(), &mut out));
        match (&ledger, &graph, self.by) {
            (Some(ledger), ..) if self.estimate => report(estimate(ledger.estimate(self.shard)?, &bar))?,
            (None, Some(tours), _) if self.estimate => report(estimate(tours.estimate(&counter)?, &bar))?,
            (None, None, Some(by)) if self.estimate => {
                report(estimate(counter.estimate_census(&families[0], by)?, &bar))?
            }
            (None, None, None) if self.estimate => report(estimate(counter.estimate(&families)?, &bar))?,
            (Some(ledger), ..) => match (self.keep(ledger, &bar)?, &graph, self.by) {
                (None, ..) => return Ok(Status::Done),
                (Some(total), Some(tours), _) => report(of_graph(tours.totals(total.diagrams)))?,
                (Some(total), None, Some(by)) => report(census(by, total.census))?,
                (Some(total), None, None) => self.write_totals(
                    &families,
                    [Ok(Count::of(&families[0], total.diagrams, None))],
                    &bar,
                    &mut out,
                )?,
            },
            (None, Some(tours), _) => report(of_graph(Tours::count(tours, &counter)?))?,
            (None, None, Some(by)) => report(census(by, counter.census(&families[0], by)?))?,
            (None, None, None) => {
                self.write_totals(&families, counter.count_each(&families)?, &bar, &mut out)?
            }
        }
        self.destination.finish(out)?;
        bar.suspend(|| self.explain(&families));
        Ok(Status::Done)
    }

    fn boards(&self) -> Option<&Boards> {
        self.board.as_ref().or(self.squares.as_ref())
    }

    fn table_format(&self) -> Format {
        if let Layout::Table(format) = self.format { format } else { Format::Table }
    }

    /// Refuses options that make no sense together.
    fn check(&self) -> anyhow::Result<()> {
        let (is_bfile, is_range) = (
            matches!(self.format, Layout::BFile),
            self.boards().is_some_and(|boards| boards.sizes.len() > 1),
        );
        let faults = [
            (
                is_bfile
                    && (self.by.is_some() || self.boards().is_none_or(|boards| boards.indices.is_none())),
                "a b-file is a sequence of totals: give one range, such as --board 3x1..100, and no --by",
            ),
            (is_bfile && self.estimate, "an estimate is no b-file: leave out --format"),
            (is_range && self.by.is_some(), "a census is of one board: give --by without a range"),
            (is_range && self.ledger.is_some(), "a ledger is of one board: give --ledger without a range"),
            (
                self.method == Some(Method::Search) && (self.sweep.is_some() || self.scratch.is_some()),
                "--sweep and --scratch are for a sweep: leave out --method search",
            ),
            (
                self.shard.is_some() && !self.estimate && self.destination.output.is_some(),
                "a shard has no total to write: give --output to the count that has no --shard",
            ),
            (
                self.writes_into_ledger(),
                "the output could replace a file of the ledger: put it in another folder",
            ),
        ];
        faults.into_iter().find(|&(is_fault, _)| is_fault).map_or(Ok(()), |(_, message)| usage(message))?;
        self.scratch.as_ref().map_or(Ok(()), |folder| {
            tempfile::tempfile_in(folder)
                .map(drop)
                .with_context(|| format!("cannot use the scratch folder {}", folder.display()))
        })
    }

    fn writes_into_ledger(&self) -> bool {
        let is_within = || {
            let output = std::path::absolute(self.destination.output.as_ref()?).ok()?;
            let folder = output.canonicalize().unwrap_or(output).parent()?.canonicalize().ok()?;
            Some(folder == self.ledger.as_ref()?.canonicalize().ok()?)
        };
        is_within() == Some(true)
    }

    /// Works on the ledger, and gives its total if that is to be written.
    fn keep(&self, ledger: &Ledger, bar: &Bar) -> anyhow::Result<Option<Subtotal>> {
        let rechecked = match self.recheck {
            Some(rows) => Some(ledger.recheck(rows.get())?),
            None => ledger.work(self.shard).map(|()| None)?,
        };
        let standing = ledger.standing()?;
        bar.suspend(|| {
            rechecked
                .inspect(|&rows| note!("Counted {} again, and found no difference.", plural(rows, "row")));
            match standing {
                Standing::Whole(total) if self.shard.is_none() => return Ok(Some(total)),
                Standing::Whole(_) => {
                    note!("0 parts are left. The same command without --shard prints the total.")
                }
                Standing::Unfinished { left, of } if self.destination.output.is_some() => {
                    bail!("there is no total to write: {left} of {of} parts are left")
                }
                Standing::Unfinished { left, of } => note!("{left} of {of} parts are left."),
            }
            Ok(None)
        })
    }

    /// Writes each board's totals as soon as they come.
    fn write_totals(
        &self,
        families: &[Family],
        counts: impl IntoIterator<Item = Result<Count, tourcat::count::CountError>>,
        bar: &Bar,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        /// Columns are lined up only if the rows are written together, so those wait this long for each other.
        const PATIENCE: Duration = Duration::from_secs(1);
        if let Layout::BFile = self.format {
            for (index, count) in
                self.boards().and_then(|boards| boards.indices.clone()).into_iter().flatten().zip(counts)
            {
                let term = count.map(|count| count.distinct.unwrap_or(count.diagrams))?;
                bar.suspend(|| writeln!(out, "{index} {term}").and_then(|()| out.flush()))?;
            }
            return Ok(());
        }
        let columns = &["board", "diagrams", "directed", "distinct_tours"][..3 + usize::from(self.distinct)];
        let (format, start) = (self.table_format(), Instant::now());
        let mut table = TableWriter::new(format, columns, out);
        for (family, count) in families.iter().zip(counts) {
            let Count { diagrams, directed, distinct } = count?;
            let row = [Value::text(family.board().size()), diagrams.into(), directed.into(), distinct.into()];
            table.row(&row[..columns.len()])?;
            if !matches!(format, Format::Table | Format::Latex) || start.elapsed() > PATIENCE {
                bar.suspend(|| table.flush())?;
            }
        }
        Ok(bar.suspend(|| table.finish())?)
    }

    /// Says what was counted, where the columns do not.
    fn explain(&self, families: &[Family]) {
        let Some(last) = families.last().filter(|_| !self.estimate) else { return };
        let counted =
            if families.len() == 1 { format!("the {last}") } else { format!("each board up to the {last}") };
        match (self.format, self.by) {
            (Layout::BFile, _) => note!(
                "These are {}, for {counted}.",
                if self.distinct { "distinct tours" } else { "undirected diagrams" }
            ),
            (_, Some(By::Start)) => {
                note!("These are {counted}. Each diagram is counted at every end that it can start from.")
            }
            _ if *last != Family::knight(last.board().size(), Kind::Closed) => {
                note!("These counts are for {counted}.")
            }
            _ => {}
        }
        if families.len() == 1 {
            explain_if_empty(last);
        }
    }
}

fn of_graph(count: Count) -> Table {
    Table::new(["diagrams", "directed"], [[count.diagrams.into(), count.directed.into()]])
}

fn census(by: By, classes: BTreeMap<Class, BigUint>) -> Table {
    let class = |class: Class| match class {
        Class::Slants(slants) => slants.into(),
        Class::Angles(None) => Value::Null,
        _ => Value::text(class),
    };
    Table::new(
        [by.name(), "diagrams"],
        classes.into_iter().map(|(of, diagrams)| [class(of), diagrams.into()]),
    )
}

fn estimate(Estimate { method, seconds, memory_bytes, disk_bytes, refusal }: Estimate, bar: &Bar) -> Table {
    refusal.inspect(|refusal| bar.suspend(|| note!("Note: {refusal}.")));
    // More than two figures would claim too much.
    let rounded = |figure: f64| match format!("{figure:.1e}").parse::<f64>().unwrap_or(figure) {
        whole if whole.fract() == 0.0 && whole < 9e15 => Value::from(whole as u64),
        real => Value::Real(real),
    };
    let row = [Value::text(method), rounded(seconds), rounded(memory_bytes), rounded(disk_bytes)];
    Table::new(["method", "seconds", "memory_bytes", "disk_bytes"], [row])
}
