//! The option that puts any graph in the place of a board.

use std::path::PathBuf;

use anyhow::Context;
use tourcat::Kind;
use tourcat::network::{Network, Request, Tours};

use super::options::TourOptions;
use super::terminal::note;
use super::{input, usage};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Family")]
pub struct GraphOption {
    /// Any undirected graph instead of a board: an edge list, DIMACS, or TSPLIB's HCP. Its vertices are then the cells
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "holes", "shape", "wrap", "piece", "symmetric", "pattern"])]
    graph: Option<PathBuf>,
}

impl GraphOption {
    /// The tours of the graph, if one is given. Their kind is `usual` unless the options say otherwise.
    pub fn tours(&self, options: &TourOptions, usual: Kind) -> anyhow::Result<Option<Tours>> {
        const MOST_BYTES: u64 = 200_000_000;
        let Some(path) = &self.graph else { return Ok(None) };
        let network =
            Network::read(&input::read_lines(path, MOST_BYTES)?).with_context(|| input::name(path))?;
        network.remarks().for_each(|remark| note!("Note: {remark}."));
        let [with, without] = &options.moves.on_graph()?;
        let request = Request { from: options.from.as_deref(), to: options.to.as_deref(), with, without };
        Tours::new(network, options.kind(usual), request).map(Some).or_else(usage)
    }

    /// The same for a command that is about all of them, and says why if there are none.
    pub fn family(&self, options: &TourOptions) -> anyhow::Result<Option<Tours>> {
        if self.graph.is_some() && options.has_ends() && options.kind(Kind::Closed) != Kind::Open {
            return Err(tourcat::family::FamilyError::EndsNeedOpen.into());
        }
        let tours = self.tours(options, Kind::Closed)?;
        if let Some((tours, reason)) = tours.as_ref().and_then(|tours| Some((tours, tours.obstruction()?))) {
            note!("There are no {tours}: {reason}.");
        }
        Ok(tours)
    }
}
