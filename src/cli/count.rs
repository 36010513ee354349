use std::io::Write;
use std::ops::RangeInclusive;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::graph::GraphOption;
use super::keyword::{self, keyword};
use super::options::{Destination, TourOptions, explain_if_empty};
use super::terminal::{Bar, note};
use super::{Status, usage};
use tourcat::board::Size;
use tourcat::count::{By, Class, Counter, Method};
use tourcat::family::{Family, Kind};
use tourcat::table::{Format, Table, Value};

/// Count a family's tours exactly, without listing them
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat count --board 6x10 --distinct\n  tourcat count --board 8x6 --by slants\n  tourcat count --board 3x1..100 --format bfile"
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

    /// How to write the counts
    #[arg(long, ignore_case = true, default_value = "table", value_parser = layouts())]
    format: Layout,

    #[command(flatten)]
    destination: Destination,

    /// Ranks by files; either may be a range, as in 3x1..100 [default: 6x6]
    #[arg(long, value_name = "RxF", value_parser = boards, help_heading = "Family")]
    board: Option<Boards>,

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

/// One size, or a run of them, each with the side that varies.
#[derive(Clone, Debug)]
struct Boards(Vec<(usize, Size)>);

fn boards(text: &str) -> Result<Boards, String> {
    const LONGEST_RUN: usize = 5000;
    if !text.contains("..") {
        return text
            .parse()
            .map(|size: Size| Boards(vec![(size.files().into(), size)]))
            .map_err(|error| format!("{error}"));
    }
    let side = |side: &str| -> Option<RangeInclusive<usize>> {
        let (first, last) = side.split_once("..").unwrap_or((side, side));
        Some(first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
            .filter(|range| !range.is_empty())
    };
    let sides = text.split_once(['x', 'X', '×']).and_then(|(ranks, files)| side(ranks).zip(side(files)));
    let sizes: Result<_, _> = match sides {
        Some((ranks, files)) if ranks.end().max(files.end()) > &LONGEST_RUN => {
            return Err(format!("a range goes up to {LONGEST_RUN} at most"));
        }
        Some((ranks, files)) if ranks.start() == ranks.end() => {
            files.map(|n| Size::new(*ranks.start(), n).map(|size| (n, size))).collect()
        }
        Some((ranks, files)) if files.start() == files.end() => {
            ranks.map(|n| Size::new(n, *files.start()).map(|size| (n, size))).collect()
        }
        _ => return Err("write one side as a rising range, as in 3x1..100".into()),
    };
    sizes.map(Boards).map_err(|error| error.to_string())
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
        if matches!(self.format, Layout::BFile) && (self.by.is_some() || self.board.is_none()) {
            return usage(
                "a b-file is a sequence of totals: give a range such as --board 3x1..100, and no --by",
            );
        }
        if let Layout::Table(format) = self.format
            && let Some(tours) = self.graph.family(&self.tours)?
        {
            return self.destination.write(|out| {
                let count = tours.count(&self.counter(&Bar::new()))?;
                Table::new(["diagrams", "directed"], [[count.diagrams.into(), count.directed.into()]])
                    .write(format, out)?;
                Ok(Status::Done)
            });
        }
        let sizes = self
            .board
            .as_ref()
            .map_or(vec![None], |boards| boards.0.iter().map(|&(_, size)| Some(size)).collect());
        let usual = if self.by == Some(By::Start) { Kind::Open } else { Kind::Closed };
        let families: Vec<Family> =
            sizes.into_iter().map(|size| self.tours.family(size, usual)).collect::<Result<_, _>>()?;
        if self.by.is_some() && families.len() > 1 {
            return usage("a census is of one board: give --by without a range");
        }
        self.destination.write(|out| {
            let table = self.table(&families)?;
            match self.format {
                Layout::Table(format) => table.write(format, out)?,
                Layout::BFile => {
                    for ((index, _), row) in self.board.iter().flat_map(|boards| &boards.0).zip(&table.rows) {
                        writeln!(out, "{index} {}", row[if self.distinct { 3 } else { 1 }])?;
                    }
                }
            }
            self.explain(&families);
            Ok(Status::Done)
        })
    }

    /// Says what was counted, where the columns do not.
    fn explain(&self, families: &[Family]) {
        let last = &families[families.len() - 1];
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

    fn counter<'a>(&self, progress: &'a Bar) -> Counter<'a> {
        let memory = self.memory.unwrap_or_else(tourcat::machine::spare_memory);
        Counter { method: self.method, memory, distinct: self.distinct, progress }
    }

    fn table(&self, families: &[Family]) -> anyhow::Result<Table> {
        let bar = Bar::new();
        let counter = self.counter(&bar);
        if let Some(by) = self.by {
            let class = |class: Class| match class {
                Class::Slants(slants) => slants.into(),
                Class::Angles(code) => code.map(Value::text).into(),
                Class::Start(cell) => Value::text(cell),
            };
            let rows = counter
                .census(&families[0], by)?
                .into_iter()
                .map(|(of, diagrams)| [class(of), diagrams.into()]);
            return Ok(Table::new([by.name(), "diagrams"], rows));
        }
        let rows = families.iter().zip(counter.count_all(families)?).map(|(family, count)| {
            [Value::text(family.board().size()), count.diagrams.into(), count.directed.into()]
                .into_iter()
                .chain(count.distinct.map(Value::from))
        });
        Ok(Table::new(
            ["board", "diagrams", "directed"].into_iter().chain(self.distinct.then_some("distinct_tours")),
            rows,
        ))
    }
}
