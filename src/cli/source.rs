//! Tours that are named on the command line.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{anyhow, bail};

use super::options::{Database, ReadingOptions};
use super::{advice, input, usage};
use tourcat::catalogue::{Catalogue, Filter, Label};
use tourcat::construct::Classic;
use tourcat::family::Family;
use tourcat::notation::{Expectation, Reader};
use tourcat::tour::Tour;

/// A classic pseudotour's name, a label in the catalogue, or else a file. `./5` is a file.
#[derive(Clone, Debug)]
pub enum Source {
    Classic(Classic),
    Label(Label),
    File(PathBuf),
}

impl FromStr for Source {
    type Err = !;

    fn from_str(text: &str) -> Result<Self, !> {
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
    /// The filter's tours, which must agree with the options.
    pub fn from_catalogue(
        catalogue: &Catalogue,
        filter: &Filter,
        reading: &ReadingOptions,
    ) -> anyhow::Result<Vec<Self>> {
        let family = Arc::new(catalogue.record().family.clone());
        require_agreement(&family, &input::name(catalogue.path()), reading)?;
        let chosen = |(number, tour): (u64, Tour)| Self {
            family: family.clone(),
            tour,
            number: Some(number),
            origin: number.to_string(),
        };
        Ok(catalogue.tours(filter)?.into_iter().map(chosen).collect())
    }
}

/// Refuses family options that are not true of tours that come with their family.
fn require_agreement(family: &Family, origin: &str, reading: &ReadingOptions) -> anyhow::Result<()> {
    let (options, board) = (&reading.family.tours, family.board());
    let Expectation { size, holes, .. } = reading.expectation()?;
    let agrees = size.is_none_or(|size| size == board.size())
        && (holes == board.holes()
            || (options.shape.is_none() && holes.iter().all(|hole| board.holes().contains(hole))))
        && options.wrap.is_none_or(|wrap| wrap == board.wrap())
        && options.piece.as_ref().is_none_or(|piece| piece == family.piece())
        && options.kind.is_none_or(|kind| kind == family.kind());
    if agrees {
        Ok(())
    } else {
        usage(format!("{origin} is of the {family}, and the family options say otherwise"))
    }
}

impl Source {
    /// Refuses an option that is for a sort of source of which there is none. No sources at all stand
    /// for the catalogue.
    pub fn refuse_idle_options(
        sources: &[Self],
        database: &Database,
        reading: &ReadingOptions,
    ) -> anyhow::Result<()> {
        if reading.notation.is_some() && !sources.iter().any(|source| matches!(source, Self::File(_))) {
            return usage("--notation is for files of tours, and none is given");
        }
        if database.db.is_some()
            && !sources.is_empty()
            && !sources.iter().any(|source| matches!(source, Self::Label(_)))
        {
            return usage("--db is for tours that are chosen by number or id, and none is");
        }
        Ok(())
    }

    /// The tours of all `sources`, in order.
    pub fn all(
        sources: &[Self],
        database: &Database,
        reading: &ReadingOptions,
    ) -> anyhow::Result<Vec<Chosen>> {
        Self::all_from(sources, database, reading, input::read_tours)
    }

    /// The same, given a way to get each file's text.
    pub fn all_from(
        sources: &[Self],
        database: &Database,
        reading: &ReadingOptions,
        mut text: impl FnMut(&Path) -> anyhow::Result<String>,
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
                    require_agreement(&family, classic.name(), reading)?;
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
                        reading,
                    )?);
                }
                Self::File(path) => {
                    let found = Reader::new(expected.clone()).read_all(&text(path)?);
                    let alone = found.len() == 1;
                    for found in found {
                        let origin = match (alone, path == input::STDIN) {
                            (true, _) => input::name(path),
                            (false, true) => format!("line {}", found.lines.start()),
                            (false, false) => format!("{}, line {}", input::name(path), found.lines.start()),
                        };
                        let read = found.reading.map_err(|fault| {
                            anyhow!("{origin} is not a tour: {}", advice::misreading(&fault))
                        })?;
                        chosen.push(Chosen { family: read.family, tour: read.tour, number: None, origin });
                    }
                }
            }
        }
        Ok(chosen)
    }

    /// The source's only tour.
    pub fn one(&self, database: &Database, reading: &ReadingOptions) -> anyhow::Result<Chosen> {
        match <[Chosen; 1]>::try_from(Self::all(std::slice::from_ref(self), database, reading)?) {
            Ok([one]) => Ok(one),
            Err(several) => bail!("one tour is wanted to link from, and {} were found", several.len()),
        }
    }
}
