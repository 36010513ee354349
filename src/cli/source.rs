//! Tours that are named on the command line.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, bail};

use super::options::{Database, ReadingOptions};
use super::{input, usage};
use crate::board::Wrap;
use crate::catalogue::{self, Catalogue, Filter, Label};
use crate::construct::Classic;
use crate::family::Family;
use crate::notation::Reader;
use crate::tour::Tour;

/// A classic pseudotour's name, a label in the catalogue, or else a file. `./5` is a file.
#[derive(Clone, Debug)]
pub enum Source {
    Classic(Classic),
    Label(Label),
    File(PathBuf),
}

impl FromStr for Source {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text
            .parse()
            .map(Self::Classic)
            .or_else(|_| text.parse().map(Self::Label))
            .unwrap_or_else(|_| Self::File(text.into())))
    }
}

/// A tour, and where it came from.
#[derive(Clone, Debug)]
pub struct Chosen {
    pub family: Arc<Family>,
    pub tour: Tour,
    pub number: Option<u64>,
    pub origin: String,
}

impl Chosen {
    pub fn from_catalogue(catalogue: &Catalogue, filter: &Filter) -> Result<Vec<Self>, catalogue::Error> {
        let family = Arc::new(catalogue.record().family.clone());
        let chosen = |(number, tour): (u64, Tour)| Self {
            family: family.clone(),
            tour,
            number: Some(number),
            origin: number.to_string(),
        };
        Ok(catalogue.tours(filter)?.into_iter().map(chosen).collect())
    }
}

impl Source {
    /// The tours of all `sources`, in order.
    pub fn all(
        sources: &[Self],
        database: &Database,
        reading: &ReadingOptions,
    ) -> anyhow::Result<Vec<Chosen>> {
        let catalogue = sources
            .iter()
            .any(|source| matches!(source, Self::Label(_)))
            .then(|| database.open())
            .transpose()?;
        let (expected, mut chosen) = (reading.expectation()?, Vec::new());
        for source in sources {
            match source {
                Self::Classic(classic) => {
                    let (family, tour) = classic.pseudotour();
                    chosen.push(Chosen {
                        family: family.into(),
                        tour,
                        number: None,
                        origin: classic.to_string(),
                    });
                }
                Self::Label(label) => {
                    let catalogue = catalogue.as_ref().expect("it was opened for the labels");
                    chosen.extend(Chosen::from_catalogue(
                        catalogue,
                        &Filter::number(catalogue.number(label)?),
                    )?);
                }
                Self::File(path) => {
                    let found = Reader::new(expected.clone()).read_all(&input::read_tours(path)?);
                    let alone = found.len() == 1;
                    for found in found {
                        let origin = match (alone, path == input::STDIN) {
                            (true, _) => input::name(path),
                            (false, true) => format!("line {}", found.line),
                            (false, false) => format!("{}, line {}", path.display(), found.line),
                        };
                        let read = found.reading.with_context(|| format!("{origin} is not a tour"))?;
                        chosen.push(Chosen { family: read.family, tour: read.tour, number: None, origin });
                    }
                }
            }
        }
        let contradicts = |one: &&Chosen| {
            let (board, piece) = (one.family.board(), one.family.piece());
            expected.size.is_some_and(|size| size != board.size())
                || !(expected.holes.iter().all(|hole| board.holes().contains(hole)))
                || (expected.wrap != Wrap::Flat && expected.wrap != board.wrap())
                || !(expected.piece.is_knight() || expected.piece == *piece)
        };
        match chosen.iter().find(contradicts) {
            Some(one) => usage(format!(
                "{} is one of the {}, and the family options say otherwise",
                one.origin, one.family
            )),
            None => Ok(chosen),
        }
    }

    /// The source's only tour.
    pub fn one(&self, database: &Database, reading: &ReadingOptions) -> anyhow::Result<Chosen> {
        match <[Chosen; 1]>::try_from(Self::all(std::slice::from_ref(self), database, reading)?) {
            Ok([one]) => Ok(one),
            Err(several) => bail!("one tour is wanted to link from, and {} were found", several.len()),
        }
    }
}
