use std::fmt::Display;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::graph::GraphOption;
use super::keyword::keyword;
use super::options::{Destination, FamilyOptions, explain_if_empty};
use super::terminal::{Bar, note};
use super::{Status, usage};
use tourcat::enumerate::{Listing, Search, Shard, Tally};
use tourcat::network::Tours;
use tourcat::progress::Progress;
use tourcat::table::{Format, Table};

/// Stream a family's distinct tours, one a line, without storing them
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  tourcat enumerate --board 8x8 --limit 3\n  tourcat enumerate --board 6x7 --count"
)]
pub struct Args {
    /// Print every diagram, not just one of each tour
    #[arg(long, conflicts_with = "count")]
    diagrams: bool,

    /// Stop after this many lines
    #[arg(long, value_name = "N", conflicts_with = "count")]
    limit: Option<u64>,

    /// Visit every tour, but print only the totals
    #[arg(long)]
    count: bool,

    /// Search only part I of N, from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// How to write the totals [default: table]
    #[arg(long, ignore_case = true, value_parser = keyword::<Format>())]
    format: Option<Format>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    family: FamilyOptions,

    #[command(flatten)]
    graph: GraphOption,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        if self.format.is_some() && !self.count {
            return usage("--format is for the totals of --count: tours are always printed one a line");
        }
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if let Some(tours) = self.graph.family(&self.family.tours)? {
            return self.on_graph(&tours, shard);
        }
        let family = self.family.family()?;
        let search = family
            .obstruction()
            .is_none()
            .then(|| Search::new(&family))
            .transpose()?
            .map(|search| search.shard(shard));
        explain_if_empty(&family);
        note_if_partial(shard, &family);
        self.destination.write(|out| {
            if self.count {
                let Tally { distinct, diagrams } =
                    search.map_or(Tally::default(), |search| search.count(&Bar::new()));
                Table::new(["diagrams", "distinct_tours"], [[diagrams.into(), distinct.into()]])
                    .write(self.format.unwrap_or_default(), out)?;
            } else if let Some(search) = search {
                let listing = if self.diagrams { Listing::Diagrams } else { Listing::Distinct };
                search.write(listing, self.limit, out, &*self.progress())?;
            }
            Ok(Status::Done)
        })
    }

    fn on_graph(&self, tours: &Tours, shard: Shard) -> anyhow::Result<Status> {
        let search = tours.search(shard)?;
        note_if_partial(shard, tours);
        self.destination.write(|out| {
            if self.count {
                let diagrams = search.count(&Bar::new());
                Table::new(["diagrams"], [[diagrams.into()]]).write(self.format.unwrap_or_default(), out)?;
            } else {
                search.write(self.limit, out, &*self.progress())?;
            }
            Ok(Status::Done)
        })
    }

    /// A bar would be torn by lines on the same terminal, and cannot know where a limit falls.
    fn progress(&self) -> Box<dyn Progress> {
        let quiet =
            self.limit.is_some() || (self.destination.output.is_none() && std::io::stdout().is_terminal());
        if quiet { Box::new(Vigil::new()) } else { Box::new(Bar::new()) }
    }
}

fn note_if_partial(shard: Shard, family: &impl Display) {
    if shard != Shard::WHOLE {
        note!("Note: this is partial. It is only part {shard} of the {family}.");
    }
}

/// Stands in for a bar, and speaks once if the first tour is long in coming.
struct Vigil(Mutex<Option<Instant>>);

impl Vigil {
    const PATIENCE: Duration = Duration::from_secs(5);

    fn new() -> Self {
        Self(Mutex::new(Some(Instant::now())))
    }
}

impl Progress for Vigil {
    fn advance(&self, tours: u64) {
        let Ok(mut began) = self.0.lock() else { return };
        if began.take_if(|began| tours > 0 || began.elapsed() > Self::PATIENCE).is_some() && tours == 0 {
            note!(
                "Note: no tour yet. The search goes on until it finds one or has tried everything; \
                 `tourcat solve` seeks one by other means, within a time limit."
            );
        }
    }
}
