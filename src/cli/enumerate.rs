use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::options::{Destination, FamilyOptions, explain_if_empty};
use super::terminal::{Bar, note};
use super::{Status, usage};
use crate::enumerate::{Listing, Search, Shard, Tally};
use crate::progress::Progress;
use crate::table::{Format, Table};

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
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    family: FamilyOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        if self.format.is_some() && !self.count {
            return usage("--format is for the totals of --count: tours are always printed one a line");
        }
        let (family, shard) = (self.family.family()?, self.shard.unwrap_or(Shard::WHOLE));
        let search = family
            .obstruction()
            .is_none()
            .then(|| Search::new(&family))
            .transpose()?
            .map(|search| search.shard(shard));
        explain_if_empty(&family);
        if shard != Shard::WHOLE {
            note!("Note: this is partial. It is only part {shard} of the {family}.");
        }
        self.destination.write(|out| {
            if self.count {
                let Tally { distinct, diagrams } =
                    search.map_or(Tally::default(), |search| search.count(&Bar::new()));
                Table::new(["diagrams", "distinct_tours"], [[diagrams.into(), distinct.into()]])
                    .write(self.format.unwrap_or_default(), out)?;
            } else if let Some(search) = search {
                // A bar would be torn by lines on the same terminal, and cannot know where a limit falls.
                let quiet = self.limit.is_some()
                    || (self.destination.output.is_none() && std::io::stdout().is_terminal());
                let progress: Box<dyn Progress> =
                    if quiet { Box::new(Vigil::new()) } else { Box::new(Bar::new()) };
                search.write(
                    if self.diagrams { Listing::Diagrams } else { Listing::Distinct },
                    self.limit,
                    out,
                    &*progress,
                )?;
            }
            Ok(Status::Done)
        })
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
